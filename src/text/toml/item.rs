//! A value, which knows where it was written.

use crate::diagnostic::{Result, Source, Span};
use crate::text::names::Name;

#[derive(Clone, Debug)]
pub struct Item {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A string, a number or a truth. What it means depends on where it stands, so `3.6` stays "3.6".
    Text(String),
    List(Vec<Item>),
    Table(Vec<(Name, Item)>),
}

impl Item {
    /// The text just as it stands at `span`.
    pub fn at(span: Span) -> Self {
        Self { value: Value::Text(span.text().to_owned()), span }
    }

    /// See [`Span::alone`].
    pub fn alone(place: &str, text: &str) -> Self {
        Self::at(Span::alone(place, text))
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.span.error("expected one value here").help("remove the brackets")),
        }
    }

    pub fn name(&self) -> Result<Name> {
        Ok(Name::new(self.text()?, self.span.clone()))
    }

    /// A list's elements, or the one value.
    pub fn each(&self) -> Result<&[Item]> {
        match &self.value {
            Value::List(items) if items.is_empty() => {
                Err(self.span.error("this list is empty").help("put a value in it, or remove the line"))
            }
            Value::List(items) => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    pub fn names(&self) -> Result<Vec<Name>> {
        self.each()?.iter().map(Self::name).collect()
    }

    pub fn table(&self) -> Result<&[(Name, Item)]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self
                .span
                .error("expected a table here")
                .help("write the key in [brackets], with `name = value` lines under it")),
        }
    }

    /// Reads the text, and gives any error this item's place.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(self.text()?).map_err(|error| error.at(&self.span))
    }

    /// The text as code. It stands in the scenario itself, unless escapes have changed it.
    pub fn code(&self) -> Result<Span> {
        let (text, Span { source, start, .. }) = (self.text()?, &self.span);
        Ok(match self.span.text().find(text) {
            Some(at) => source.span(start + at..start + at + text.len()),
            None => {
                let lines_above = source.text[..*start].matches('\n').count();
                Source::new(source.name.clone(), "\n".repeat(lines_above) + text)
                    .span(lines_above..usize::MAX)
            }
        })
    }
}
