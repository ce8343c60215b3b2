//! The definitions that share one name, and which of them the code in each file means by it.

use std::sync::Arc;

use super::ast::{Change, Item};
use super::definition::{Definition, Space, Visibility};
use crate::diagnostic::{Diagnostic, Result, Source};

#[derive(Clone, Default)]
pub struct Namesakes {
    pub all: Vec<Arc<Definition>>,
    /// If a function of this name is gone, the one that does its job.
    pub renamed_to: Option<String>,
}

impl Namesakes {
    pub fn in_space(&self, space: Space) -> impl Iterator<Item = &Arc<Definition>> {
        self.all.iter().filter(move |found| Space::of(&found.item) == space)
    }

    /// What the name means to the code in this file.
    pub fn find(&self, space: Space, code: &Source) -> Option<&Arc<Definition>> {
        self.in_space(space).filter(|found| found.is_visible_to(code)).max_by_key(|found| found.visibility)
    }

    /// Adds a definition, or lays it over the one that it changes.
    pub fn define(&mut self, item: &Arc<Item>, game: &str) -> Result<&Arc<Definition>> {
        let name = &item.name;
        let found = self.find(Space::of(item), &item.span.source).cloned();
        let definition = |earlier| Definition::new(Arc::clone(item), game, earlier);
        match (found, item.change) {
            (Some(first), Change::New) if first.visibility >= Visibility::of(item) => {
                let advice =
                    format!("it is also at {:?}; rename one, or write `override`", first.item.name.span);
                Err(name.span.error(format!("`{}` is defined twice", name.text)).help(advice))
            }
            (_, Change::New) => Ok(self.all.push_mut(definition(None))),
            (Some(earlier), _) if earlier.item.form != item.form => Err(misfit(item, &earlier.item)),
            (Some(earlier), _) => {
                let at = self.all.iter().take_while(|other| !Arc::ptr_eq(other, &earlier)).count();
                self.all[at] = definition(Some(earlier));
                Ok(&self.all[at])
            }
            (None, _) => Err(name.span.error(format!("there is no `{}` to override or amend", name.text))),
        }
    }
}

/// The error for an override that the code which used `earlier` could not use in its place.
fn misfit(item: &Item, earlier: &Item) -> Diagnostic {
    let heading = earlier.span.text().split(['{', '\n']).next().unwrap_or_default().trim();
    let error = format!("this cannot take the place of `{}`", earlier.name.text);
    item.name.span.error(error).help(format!("it must have the same form as `{heading}`"))
}
