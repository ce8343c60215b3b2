//! A request as the fields of a form, each of which is typed as it would be after `ask`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Key, Request, Shape};
use crate::diagnostic::{Diagnostic, Span};
use crate::text::names::{Name, fold};

/// A key's field, or one parameter's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct FieldName {
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub param: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Field {
    #[serde(flatten)]
    pub name: FieldName,
    /// A table's entries, and several paths, stand one on each line.
    pub text: String,
    /// Whether the text is only an example, and not what anyone asked for.
    #[serde(default, rename = "isExample", skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub is_example: bool,
}

impl FieldName {
    pub fn new(key: Key, param: Option<&str>) -> Self {
        Self { key: key.name().to_owned(), param: param.map(str::to_owned) }
    }

    /// The parameter's key, or else the key's name.
    pub fn word(&self) -> String {
        fold(self.param.as_ref().unwrap_or(&self.key))
    }
}

impl Request {
    /// A blank field is left out. Errors lie in a text that is named for the field's key.
    pub fn from_form(fields: &[Field]) -> Self {
        let mut request = Self::default();
        for Field { name, text, .. } in fields.iter().filter(|field| !field.text.trim().is_empty()) {
            let Some(key) = Key::named(&name.key) else {
                request.errors.push(Diagnostic::new(format!("there is no key `{}`", name.key)));
                continue;
            };
            let whole = Span::alone(key.name(), text);
            let added = match (&name.param, key.shape()) {
                (Some(param), _) => request.add_entry(key, Name::alone(key.name(), param), &whole),
                (None, Shape::One | Shape::List | Shape::Path) => request.add_value(key, &whole),
                (None, _) => lines(&whole).try_for_each(|line| request.add_value(key, &line)),
            };
            request.errors.extend(added.err());
        }
        request.require_subject(&Span::alone(Key::Expr.name(), ""), "write an expression, or pick an event");
        request
    }

    pub fn to_form(&self) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        for (key, entry, value) in self.words() {
            let (param, text) = match entry {
                Some(entry) if key != Key::Params => (None, format!("{entry}={}", value.replace('\n', " "))),
                param => (param, value),
            };
            let name = FieldName::new(key, param);
            match fields.last_mut().filter(|last| last.name == name) {
                Some(last) => last.text += &format!("\n{text}"),
                None => fields.push(Field { name, text, is_example: false }),
            }
        }
        fields
    }

    /// The field that an error is about, in a request that was read from a form. None for an
    /// error in another text, such as a rule file.
    pub fn field_of(&self, error: &Diagnostic) -> Option<FieldName> {
        let source = &error.place()?.source;
        let key = Key::named(&source.name)?;
        let params = if key == Key::Params { self.params() } else { &[] };
        let param = params.iter().find(|(name, item)| {
            Arc::ptr_eq(&name.span.source, source) || Arc::ptr_eq(&item.span.source, source)
        });
        Some(FieldName::new(key, param.map(|(name, _)| name.text.as_str())))
    }
}

/// The lines that are not blank.
fn lines(whole: &Span) -> impl Iterator<Item = Span> {
    let each = whole.text().split_inclusive('\n').scan(0, |start, line| {
        let from = std::mem::replace(start, *start + line.len());
        Some(whole.source.span(from..from + line.trim_end().len()))
    });
    each.filter(|line| !line.text().is_empty())
}
