//! The columns of figures for a list of outcomes at points: which there are, and their cells.

use itertools::Itertools;

use super::{Cell, Entry, Medium, Notation, Table, View};
use crate::report::amount::Amount;
use crate::report::subject::Measure;
use crate::report::words;
use crate::scenario::{Figure, Level, Repetition};
use crate::stats::figures::Odds;

/// How many figures an outcome gets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Detail {
    /// Its chance or its mean, and the verdicts that the user asked for.
    Least,
    /// Also the odds, the simulated figure and an item's mean number.
    Listed,
    /// Also its quantiles or its tries.
    Full,
}

/// Adds the columns of figures to a table that has a row for each entry.
pub fn add(table: &mut Table, view: &View, entries: &[Entry], detail: Detail) {
    table.rows.iter_mut().zip(entries).for_each(|(row, entry)| row.is_troubled |= entry.is_troubled());
    let is_fixed = entries.iter().all(has_no_spread) && !view.digest.has_draws;
    let is_all_repeated = entries.iter().all(|entry| entry.subject.plays.is_some());
    let mut columns = FigureColumns { table, view, entries, detail };
    columns.first_figure(true, if is_all_repeated { "At least once" } else { "Chance" });
    columns.first_figure(false, if is_fixed { "Value" } else { "Mean" });
    columns.second_figure();
    if detail == Detail::Full {
        columns.levels();
    }
    columns.verdicts();
}

struct FigureColumns<'c> {
    table: &'c mut Table,
    view: &'c View<'c>,
    entries: &'c [Entry<'c>],
    detail: Detail,
}

impl FigureColumns<'_> {
    fn push(&mut self, heading: &str, cells: Vec<Cell>) {
        self.table.push(self.view, heading, cells);
    }

    /// A column of one figure, for the entries that should have it.
    fn push_figure(&mut self, heading: &str, figure: Figure, is_wanted: impl Fn(&Entry) -> bool) {
        let amounts = each(self.entries, |entry| is_wanted(entry).then(|| entry.amount(figure)));
        self.table.push_amounts(self.view, heading, &amounts);
    }

    /// The best figure of the chances or of the counts, and what stands beside it.
    fn first_figure(&mut self, of_chances: bool, heading: &str) {
        let is_ours = |entry: &Entry| entry.subject.is_chance() == of_chances;
        let best = each(self.entries, |entry| is_ours(entry).then(|| entry.figure_or_failure()));
        self.table.push_amounts(self.view, heading, &best);
        if self.detail == Detail::Least {
            return;
        }
        self.fractions_and_odds(&best);
        if self.view.medium == Medium::Published || !self.view.digest.has_draws {
            return;
        }
        let simulated = each(self.entries, |entry| {
            let outcome = entry.subject.at(entry.point).filter(|outcome| outcome.summary.is_exact())?;
            is_ours(entry).then(|| Amount { words: None, ..Amount::simulated(of_chances, outcome) })
        });
        let notation = Notation::fit(&simulated);
        let beside_exact = |amount: &Amount| match amount.odds {
            Some(Odds { hit: 0.0, .. }) => Cell::figure("not seen", 0.0),
            Some(Odds { hit, miss: 0.0 }) => Cell::figure("every time", hit),
            _ => notation.spell(amount),
        };
        self.push("Simulated", simulated.iter().map(beside_exact).collect());
        let margins = each(&best, |amount| {
            let margin = amount.margin.filter(|&margin| margin > 0.0 && amount.words.is_none())?;
            Some(Cell::figure(words::margin(margin, of_chances), margin))
        });
        self.push("95% interval", margins);
    }

    fn fractions_and_odds(&mut self, chances: &[Amount]) {
        let uncertain = || chances.iter().filter_map(Amount::uncertain);
        let fractions = each(chances, |chance| {
            let odds = chance.uncertain().filter(|_| chance.is_exact())?;
            Some(Cell::figure(words::fraction(odds.hit)?, odds.hit))
        });
        let is_each_a_fraction =
            fractions.iter().filter_map(|cell| cell.number).count() == uncertain().count();
        let is_any_short = fractions.iter().any(|cell| words::is_short_fraction(&cell.text));
        if is_each_a_fraction || self.detail == Detail::Full && is_any_short {
            self.push("Fraction", fractions);
        }
        if !is_each_a_fraction
            && chances.iter().all(Amount::is_exact)
            && uncertain().any(|odds| odds.hit < 0.1)
        {
            let one_in =
                |odds: Odds| (odds.hit <= 0.5).then(|| Cell::figure(words::one_in(odds, None), odds.hit));
            self.push("Odds", each(chances, |chance| one_in(chance.uncertain()?)));
        }
    }

    /// The mean number beside an item's chance, and the chance of any beside a count.
    fn second_figure(&mut self) {
        let entries = self.entries;
        let is_chance = |entry: &Entry| entry.subject.is_chance();
        let is_many = |entry: &Entry| entry.summary().is_some_and(|summary| !summary.is_yes_or_no);
        let is_repeated = |entry: &Entry| entry.subject.plays.is_some();
        let is_a_number_of =
            |entry: &Entry| !is_chance(entry) && (is_repeated(entry) || entry.subject.member.is_some());
        let can_be_none =
            |entry: &Entry| entry.amount(Figure::Chance).odds.is_some_and(|odds| odds.miss > 0.0);
        let has_many = entries.iter().any(|entry| is_chance(entry) && is_many(entry));
        let has_none = entries.iter().any(|entry| is_a_number_of(entry) && can_be_none(entry));
        if has_many && self.detail >= Detail::Listed {
            self.push_figure("Mean number", Figure::Mean, is_chance);
        }
        if has_none && entries.iter().any(is_repeated) {
            self.push_figure("At least once", Figure::Chance, is_a_number_of);
        } else if has_none && self.detail == Detail::Full {
            self.push_figure("Any at all", Figure::Chance, is_a_number_of);
        }
    }

    /// The quantiles, and the tries for each chance.
    fn levels(&mut self) {
        let (view, entries) = (self.view, self.entries);
        let is_capped = matches!(view.scenario.repetition, Repetition::Until { max_tries: Some(_) });
        let is_wait = |entry: &Entry| entry.subject.measure == Measure::Tries && !is_capped;
        let is_count = |entry: &Entry| !entry.subject.is_chance() && !is_wait(entry);
        let levels = words::levels(view.scenario);
        for &level in levels.iter().filter(|_| !entries.iter().all(has_no_spread)) {
            let heading = if level == Level::MEDIAN { "Median".into() } else { format!("{level}% at most") };
            self.push_figure(&heading, Figure::Quantile(level), is_count);
        }
        let unit = entries.iter().filter_map(Entry::tries).map(|[_, many]| many).all_equal_value();
        let unit = words::capitalised(unit.unwrap_or("tries"));
        for &level in levels.iter().filter(|_| view.digest.has_draws) {
            let tries = each(entries, |entry| match entry.subject.is_chance() {
                true => entry.tries().map(|_| entry.amount(Figure::Tries(level))),
                false => is_wait(entry).then(|| entry.amount(Figure::Quantile(level))),
            });
            self.table.push_amounts(view, &format!("{unit} for {level}%"), &tries);
        }
    }

    fn verdicts(&mut self) {
        let entries = self.entries;
        let differences = each(entries, |entry| match entry.summary()?.difference {
            Some(found) => {
                Some(Cell::figure(words::difference(found, entry.subject.is_share()), found.value))
            }
            None => entry.point.is_baseline.then(|| Cell::figure("baseline", 0.0)),
        });
        self.push("Difference", differences);
        let claim = entries.iter().find_map(|entry| entry.summary()?.claim);
        let of = claim.map_or(Figure::Mean, |claim| claim.figure);
        // The quantiles and the chance have their columns already.
        if let Figure::Sd | Figure::Min | Figure::Max | Figure::Quantile(Level::P05) = of {
            self.push_figure(&words::capitalised(&words::figure_name(of)), of, |_| true);
        }
        let heading =
            if of == Figure::Mean { "Claimed".into() } else { format!("Claimed {}", words::figure_name(of)) };
        let claimed = each(entries, claimed);
        self.push(&heading, Notation::fit(&claimed).spell_all(&claimed));
        let verdict = |entry: &Entry| entry.summary().map(words::claim_briefly).map(Cell::text);
        self.push("The claim", each(entries, verdict));
        let fit = |entry: &Entry| entry.summary()?.fit.as_ref().map(words::fit_briefly).map(Cell::text);
        self.push("The log is", each(entries, fit));
    }
}

/// A cell or an amount for each row, blank where it has none.
fn each<R, T: Default>(rows: &[R], cell: impl Fn(&R) -> Option<T>) -> Vec<T> {
    rows.iter().map(|row| cell(row).unwrap_or_default()).collect()
}

fn has_no_spread(entry: &Entry) -> bool {
    entry.subject.is_chance() || entry.summary().is_none_or(|summary| summary.sd == Some(0.0))
}

fn claimed(entry: &Entry) -> Option<Amount> {
    let claim = entry.summary()?.claim?;
    let is_chance =
        claim.figure == Figure::Chance || claim.figure == Figure::Mean && entry.subject.is_share();
    Some(match claim.value? {
        hit @ 0.0..=1.0 if is_chance => Amount::chance(Odds { hit, miss: 1.0 - hit }),
        value if is_chance => {
            Amount { number: Some(value), ..Amount::in_words(&words::claimed_chance(value)) }
        }
        value => Amount::number(Some(value)),
    })
}
