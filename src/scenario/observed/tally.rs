//! `tally`: a log short enough to type, such as `resisted = "17 of 20"` or `value = "1:3, 2:5"`.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::totals::{Entries, MOST_EVENTS, Subject};
use super::{Index, Log};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::games::Games;
use crate::request::{Item, Value};
use crate::scenario::choices::bounded;
use crate::scenario::experiment::Experiment;
use crate::text::names::{Name, fold};
use crate::text::numbers::{boolean, has_leading_zero, without_thousands};

const FORMS: &str = "write how often it came, as in \"17 of 20\"; each value with its count, as in \"1:3, 2:5\"; \
    or the values alone, as in \"4, 6, 1\"";

struct Typed<'s> {
    experiment: &'s Experiment,
    games: &'s Games,
    outcomes: Vec<Name>,
    subjects: IndexSet<Subject>,
    categories: FxHashMap<usize, Vec<String>>,
    entries: Entries,
}

pub fn read(item: &Item, experiment: &Experiment, games: &Games) -> Result<Log> {
    let (outcomes, subjects, categories, entries) = Default::default();
    let mut typed = Typed { experiment, games, outcomes, subjects, categories, entries };
    match &item.value {
        Value::Table(named) => named.iter().try_for_each(|(name, seen)| typed.add(name, seen))?,
        _ => {
            let advice = "name the outcome, as in resisted=\"17 of 20\"";
            typed.add(&experiment.sole_outcome(&item.span).map_err(|error| error.help(advice))?, item)?;
        }
    }
    if typed.entries.0.iter().all(|entry| entry.1 == 0) {
        return Err(item.span.error("this tally has no events").help(FORMS));
    }
    // Its one group names no parameter, and so counts at every point.
    let everywhere = || Index::from([(Vec::new(), [(Vec::new(), vec![0])].into())]);
    Ok(Log {
        header: item.span.clone(),
        outcomes: typed.outcomes,
        subjects: typed.subjects.into_iter().collect(),
        categories: typed.categories,
        groups: vec![(typed.entries, item.span.clone())],
        by_game: experiment.sweeps.iter().map(|sweep| (sweep.game.name().to_owned(), everywhere())).collect(),
    })
}

impl Typed<'_> {
    fn add(&mut self, name: &Name, seen: &Item) -> Result<()> {
        let texts: Vec<&str> = seen.each()?.iter().map(Item::text).collect::<Result<_>>()?;
        self.add_text(name, &texts.join(", "), &seen.span).map_err(|error| error.at(&seen.span))
    }

    fn add_text(&mut self, name: &Name, text: &str, span: &Span) -> Result<()> {
        let (column, words) = (self.categories.len(), self.experiment.words_of(name));
        if !words.is_empty() {
            for (word, count) in counted(text)? {
                let outcome = self.outcome(&Name::new(format!("{}_{word}", name.text), span.clone()))?;
                self.count(Subject::Named(column, outcome), 1, count);
                self.count(Subject::Events(column), 1, count);
            }
            self.categories.insert(column, words.into_iter().map(fold).collect());
            return Ok(());
        }
        let outcome = self.outcome(name)?;
        if let Some((hits, events)) =
            [" out of ", " of ", " in ", "/"].into_iter().find_map(|of| text.split_once(of))
        {
            let events = bounded("the number of events", events, 1, MOST_EVENTS.into())?;
            let hits = bounded("the number of times that it came", hits, 0, events)?;
            self.count(Subject::Named(column, outcome.clone()), 1, hits as u64);
            self.count(Subject::Events(column), 1, events as u64);
            self.categories.insert(column, vec![outcome]);
            return Ok(());
        }
        for (value, count) in counted(text)? {
            let number = bounded("a value", value, i32::MIN.into(), i32::MAX.into());
            let number = number.or_else(|error| boolean(value).map(i128::from).ok_or(error.help(FORMS)))?;
            self.count(Subject::Values(Some(outcome.clone())), number as i32, count);
        }
        Ok(())
    }

    /// The key of the outcome that a name stands for.
    fn outcome(&mut self, name: &Name) -> Result<String> {
        let outcome = self.experiment.outcome(name, self.games)?;
        Ok(self.outcomes.push_mut(outcome).key.clone())
    }

    fn count(&mut self, subject: Subject, value: i32, count: u64) {
        self.entries.add(self.subjects.insert_full(subject).0, value, count);
    }
}

/// Each value with its count. Commas part the values, so a number here can have none.
fn counted(text: &str) -> Result<Vec<(&str, u64)>> {
    let parts = || text.split([',', ';']).map(str::trim);
    // Where some commas have a space after them, the others may mark thousands.
    let is_mixed = text.contains(", ") && without_thousands(text) != text;
    if is_mixed || parts().any(|part| has_leading_zero(part) || part.contains(':') != text.contains(':')) {
        let error = Diagnostic::new(format!("\"{text}\" could be read in more than one way"));
        return Err(error.help("write each number with digits alone, and give every value a count, or none"));
    }
    let with_count = |part| match str::split_once(part, ':') {
        Some((value, count)) => {
            Ok((value.trim(), bounded("a count", count.trim(), 0, MOST_EVENTS.into())? as u64))
        }
        None => Ok((part, 1)),
    };
    parts().map(with_count).collect()
}
