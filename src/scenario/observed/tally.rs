//! `tally`: a log short enough to type, such as `resisted = "17 of 20"` or `value = "1:3, 2:5"`.

use super::totals::{Entries, MOST_EVENTS, Subject, Subjects};
use super::{Index, Log};
use crate::diagnostic::{Diagnostic, Result};
use crate::request::{Item, Value};
use crate::scenario::experiment::Experiment;
use crate::scenario::scalars::bounded;
use crate::text::names::{Name, fold};
use crate::text::numbers::{boolean, has_leading_zero, without_thousands};

const FORMS: &str = "write how often it came, as in \"17 of 20\"; each value with its count, as in \"1:3, 2:5\"; \
    or the values alone, as in \"4, 6, 1\"";

pub fn read(item: &Item, experiment: &Experiment) -> Result<Log> {
    // Its one group names no parameter, and so counts at every point.
    let everywhere = || Index::from([(Vec::new(), [(Vec::new(), vec![0])].into())]);
    let mut log = Log {
        header: item.span.clone(),
        subjects: Subjects::default(),
        categories: Default::default(),
        groups: vec![(Entries::default(), item.span.clone())],
        by_game: experiment.sweeps.iter().map(|sweep| (sweep.game.name().to_owned(), everywhere())).collect(),
    };
    let mut add = |name: &Name, seen: &Item| {
        log.add_tally(name, seen, experiment).map_err(|error| error.at(&seen.span))
    };
    match &item.value {
        Value::Table(named) => named.iter().try_for_each(|(name, seen)| add(name, seen))?,
        _ => {
            let advice = "name the outcome, as in resisted=\"17 of 20\"";
            add(&experiment.sole_outcome(&item.span, advice)?, item)?;
        }
    }
    let (Entries(counts), _) = &log.groups[0];
    if counts.iter().all(|&(_, count)| count == 0) {
        return Err(item.span.error("this tally has no events").help(FORMS));
    }
    Ok(log)
}

impl Log {
    fn add_tally(&mut self, name: &Name, seen: &Item, experiment: &Experiment) -> Result<()> {
        let text = seen.each()?.iter().map(Item::text).collect::<Result<Vec<_>>>()?.join(", ");
        let (column, words) = (self.categories.len(), experiment.words_of(name));
        let mut add = |subject: Subject, outcome: Option<&Name>, value: i32, count: u64| {
            self.groups[0].0.add(self.subjects.number(subject, || outcome.cloned()), value, count);
        };
        if !words.is_empty() {
            for (word, count) in counted(&text)? {
                let outcome =
                    experiment.outcome(&Name::new(format!("{}_{word}", name.text), seen.span.clone()))?;
                add(Subject::Named(column, outcome.key.clone()), Some(&outcome), 1, count);
                add(Subject::Events(column), None, 1, count);
            }
            self.categories.insert(column, words.into_iter().map(fold).collect());
            return Ok(());
        }
        let outcome = experiment.outcome(name)?;
        if let Some((hits, events)) =
            [" out of ", " of ", " in ", "/"].into_iter().find_map(|of| text.split_once(of))
        {
            let events = bounded("the number of events", events, 1..=MOST_EVENTS)?;
            let hits = bounded("the number of times that it came", hits, 0..=events)?;
            add(Subject::Named(column, outcome.key.clone()), Some(&outcome), 1, hits);
            add(Subject::Events(column), None, 1, events);
            self.categories.insert(column, vec![outcome.key]);
            return Ok(());
        }
        for (value, count) in counted(&text)? {
            let number = bounded("a value", value, i32::MIN..=i32::MAX);
            let number = number.or_else(|error| boolean(value).map(i32::from).ok_or(error.help(FORMS)))?;
            add(Subject::Values(Some(outcome.key.clone())), Some(&outcome), number, count);
        }
        Ok(())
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
        Some((value, count)) => Ok((value.trim(), bounded("a count", count.trim(), 0..=MOST_EVENTS)?)),
        None => Ok((part, 1)),
    };
    parts().map(with_count).collect()
}
