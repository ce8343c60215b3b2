//! The definitions that share one name, and which of them the code in each file can see.

use std::sync::Arc;

use super::ast::{Change, Form, Item};
use super::definition::Definition;
use crate::diagnostic::{Result, Source};

/// Names in different spaces do not clash: `rnl` is both an event and a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Event,
    Function,
    Value,
}

impl Space {
    pub(super) fn of(item: &Item) -> Self {
        match item.form {
            Form::Event => Self::Event,
            Form::Fn { .. } => Self::Function,
            _ => Self::Value,
        }
    }
}

/// In order of precedence: a later one hides an earlier one from the code that can see both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// A built-in definition, or a user's override of one.
    Public,
    /// A user's own, which built-in code cannot see.
    Users,
    /// One that only its own file can see.
    Private,
}

pub type Visible = (Visibility, Arc<Definition>);

#[derive(Clone, Default)]
pub struct Namesakes {
    pub all: Vec<Visible>,
    /// If a function of this name is gone, the one that does its job.
    pub renamed_to: Option<String>,
}

impl Namesakes {
    /// What the name means to the code in this file.
    pub fn find(&self, space: Space, code: &Source) -> Option<&Visible> {
        self.position(space, code).map(|at| &self.all[at])
    }

    fn position(&self, space: Space, code: &Source) -> Option<usize> {
        let is_seen = |&at: &usize| {
            let (visibility, Definition { item, .. }) = (self.all[at].0, &*self.all[at].1);
            let file = &item.span.source;
            Space::of(item) == space
                && match visibility {
                    Visibility::Public => true,
                    Visibility::Users => !code.built_in,
                    Visibility::Private => file.built_in == code.built_in && file.name == code.name,
                }
        };
        (0..self.all.len()).filter(is_seen).max_by_key(|&at| self.all[at].0)
    }

    /// Adds a definition, or lays it over the one that it changes.
    pub fn define(&mut self, item: &Arc<Item>, game: &str) -> Result<&Visible> {
        let (name, file) = (&item.name, &item.span.source);
        let visibility = match (item.is_private, file.built_in) {
            (true, _) => Visibility::Private,
            (_, true) => Visibility::Public,
            _ => Visibility::Users,
        };
        match (self.position(Space::of(item), file), item.change) {
            (Some(at), Change::New) if self.all[at].0 >= visibility => {
                let first = &self.all[at].1.item.name.span;
                let advice = format!("it is also at {first:?}; rename one, or write `override`");
                Err(name.span.error(format!("`{}` is defined twice", name.text)).help(advice))
            }
            (_, Change::New) => {
                Ok(self.all.push_mut((visibility, Definition::new(Arc::clone(item), game, None))))
            }
            (Some(at), _) => {
                self.all[at].1 =
                    Definition::new(Arc::clone(item), game, Some(check_fit(item, &self.all[at].1)?));
                Ok(&self.all[at])
            }
            (None, _) => Err(name.span.error(format!("there is no `{}` to override or amend", name.text))),
        }
    }
}

/// Gives back `earlier`, if the code which used it can use `item` in its place.
fn check_fit(item: &Item, earlier: &Arc<Definition>) -> Result<Arc<Definition>> {
    if item.form == earlier.item.form {
        return Ok(Arc::clone(earlier));
    }
    let heading = earlier.item.span.text().split(['{', '\n']).next().unwrap_or_default().trim();
    let error = format!("this cannot take the place of `{}`", earlier.item.name.text);
    Err(item.name.span.error(error).help(format!("it must have the same form as `{heading}`")))
}
