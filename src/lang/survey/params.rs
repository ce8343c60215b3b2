//! Gathers an event's parameters: its own, the shared ones that it mentions, and those of the
//! events that it plays.

use std::sync::Arc;

use super::Survey;
use super::walk::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::ast::{Event, Expr, ItemKind, Name, Param, Takes};
use crate::lang::domain::Domain;
use crate::lang::rulebook::Space;
use crate::lang::signature::{Parameter, Signature};
use crate::lang::table::Table;
use crate::text::names::{advise, suggest};
use crate::text::numbers::boolean;

impl Survey<'_> {
    /// Adds a parameter, or puts it in the place of the one that has its name.
    pub(super) fn declare(&mut self, param: &Param) -> Result<()> {
        let shared = self.book.find(Space::Value, &param.name).map(|found| &found.item.kind);
        let (doc, param) = match (&param.takes, shared) {
            (Takes::Shared, Some(ItemKind::Param(shared))) if param.doc.is_empty() => {
                (&shared.doc, &**shared)
            }
            (Takes::Shared, Some(ItemKind::Param(shared))) => (&param.doc, &**shared),
            _ => (&param.doc, param),
        };
        let parameter = Parameter {
            name: param.name.clone(),
            doc: doc.clone(),
            domain: self.domain(param)?,
            default: param.default.clone(),
            passed_on: false,
        };
        match self.found.param(&param.name.key) {
            Some(at) => self.found.params[at] = parameter,
            None => self.found.params.push(parameter),
        }
        Ok(())
    }

    fn domain(&self, param: &Param) -> Result<Domain> {
        Ok(match &param.takes {
            Takes::Numbers { low, high } => Domain::Numbers { low: *low, high: *high },
            Takes::Shared => {
                let Name { text, span, .. } = &param.name;
                let error = span.error(format!("`{text}` does not say what values it takes"));
                return Err(error.help(format!("give it a range, as in `param {text}: 1..100`")));
            }
            Takes::Bool => Domain::Bool,
            Takes::Words(words) => {
                let table = Table::of_words(&param.name.text, words.iter().map(|w| w.text.as_str()));
                Domain::Rows { rows: (0..table.len()).collect(), table }
            }
            Takes::Rows { table, listed, flagged } => {
                let table = self.table(table)?;
                let find = |name: &Name| table.lookup(&name.text).map_err(|e| e.at(&name.span));
                let mut rows: Vec<usize> = match listed {
                    Some(listed) => listed.iter().map(find).collect::<Result<_>>()?,
                    None => (0..table.len()).collect(),
                };
                if let (Some((flag, wanted)), Some(&row)) = (flagged, rows.first()) {
                    table.field(row, &flag.key).map_err(|error| error.at(&flag.span))?;
                    rows.retain(|&row| {
                        table.field(row, &flag.key).ok().and_then(boolean).unwrap_or(false) == *wanted
                    });
                }
                rows.sort_unstable();
                Domain::Rows { table, rows: rows.into() }
            }
        })
    }

    pub(super) fn table(&self, name: &Name) -> Result<Arc<Table>> {
        match self.book.find(Space::Value, name) {
            Some(definition) => definition.table().map_err(|error| error.at(&name.span)),
            None => Err(name.span.error(format!("there is no table `{}`", name.text)).help(
                suggest(&name.text, self.book.names(Space::Value).chain(["bool"])).unwrap_or_else(|| {
                    "a parameter takes a range like 1..30, `bool`, a list of words, or a table".into()
                }),
            )),
        }
    }

    /// Carries out an amendment's `drop param` and `drop outcome`.
    pub(super) fn drop_from(&mut self, layer: &Event) -> Result<()> {
        let found = &mut self.found;
        for name in &layer.dropped_params {
            let at = found.param(&name.key).ok_or_else(|| no_parameter(found, name))?;
            let dropped = found.params.remove(at);
            found.dropped_params.push(dropped);
        }
        for name in &layer.dropped_outcomes {
            let Some(at) = found.outcomes.iter().position(|known| known.name.key == name.key) else {
                let error = name.span.error(format!("there is no outcome `{}` to drop", name.text));
                return Err(error.help_if(advise(&name.text, found.outcome_names())));
            };
            found.dropped_outcomes.push(found.outcomes.remove(at).name);
        }
        Ok(())
    }

    /// Surveys a played event, and takes on the parameters that the call leaves open.
    pub(super) fn play(&mut self, name: &Name, arguments: &[(Name, Expr)]) -> Result<()> {
        let Some(event) = self.book.find(Space::Event, name) else {
            let error = name.span.error(format!("there is no event `{}`", name.text));
            return Err(error.help_if(suggest(&name.text, self.book.names(Space::Event))));
        };
        if self.guard_unchecked && !self.book.offers(name) {
            return Err(unchecked(name));
        }
        self.refuse_recursion(event, name)?;
        let key = Signature::play_key(name);
        if !self.found.plays.contains_key(&key) {
            let mut inner = Survey::new(self.book, event, self.limits);
            (inner.open, inner.depth) = (self.open.clone(), self.depth + 1);
            inner.guard_unchecked = self.guard_unchecked;
            inner.event(Place::Event)?;
            self.found.reached.push(Arc::clone(event));
            self.found.reached.extend(inner.found.reached.iter().cloned());
            self.found.plays.insert(key.clone(), inner.found);
        }
        let played = &self.found.plays[&key];
        if let Some((unknown, _)) = arguments.iter().find(|given| played.param(&given.0.key).is_none()) {
            return Err(no_parameter(played, unknown));
        }
        let open = |param: &&Parameter| {
            let key = &param.name.key;
            self.found.param(key).is_none() && arguments.iter().all(|given| given.0.key != *key)
        };
        let passed_on = |param: &Parameter| Parameter { passed_on: true, ..param.clone() };
        let taken_on: Vec<_> = played.params.iter().filter(open).map(passed_on).collect();
        self.found.params.extend(taken_on);
        Ok(())
    }
}

pub(super) fn no_parameter(event: &Signature, name: &Name) -> Diagnostic {
    let error = name.span.error(format!("`{}` has no parameter `{}`", event.name(), name.text));
    error.help_if(advise(&name.text, event.params.iter().map(|param| &param.name.text)))
}

pub(super) fn unchecked(name: &Name) -> Diagnostic {
    name.span
        .error(format!("`{}` has not been checked for this game", name.text))
        .help("`luckstone list games` shows what each game has; the vanilla games have it")
}
