//! An error, with the field or the stretch of text at which the page marks it.

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Span};
use crate::request::FieldName;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Problem {
    message: String,
    help: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<FieldName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Place>,
}

/// `from` and `to` count UTF-16 units, as JavaScript does.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Place {
    source: String,
    line: usize,
    from: usize,
    to: usize,
}

impl Problem {
    pub fn new(error: &Diagnostic, field: Option<FieldName>) -> Self {
        let place = error.place().filter(|span| !span.source.built_in).map(Place::of);
        Self { message: error.message().to_owned(), help: error.advice_on_page().to_vec(), field, place }
    }

    /// For errors that have no field.
    pub fn each(errors: &[Diagnostic]) -> Vec<Self> {
        errors.iter().map(|error| Self::new(error, None)).collect()
    }
}

impl Place {
    fn of(span: &Span) -> Self {
        let from = span.source.text[..span.start].encode_utf16().count();
        let first_line = span.text().lines().next().unwrap_or_default();
        let to = from + first_line.encode_utf16().count();
        Self { source: span.source.name.clone(), line: span.line(), from, to }
    }
}

impl From<Diagnostic> for Vec<Problem> {
    fn from(error: Diagnostic) -> Self {
        vec![Problem::new(&error, None)]
    }
}
