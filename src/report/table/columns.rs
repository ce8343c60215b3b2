//! The columns of figures for a list of outcomes at points: which there are, and their cells.

use super::notation::Notation;
use super::{Cell, Column, Medium, Row, Table, View};
use crate::report::amount::Amount;
use crate::report::axes::Place;
use crate::report::subject::{Kind, Subject};
use crate::report::{digest, words};
use crate::scenario::{Figure, Level, Repetition};
use crate::stats::figures::Odds;
use crate::study::{PointResult, Summary};

/// One outcome at one point, which a row tells of.
#[derive(Clone, Copy)]
pub struct Entry<'e> {
    pub subject: &'e Subject<'e>,
    pub point: &'e PointResult,
}

impl<'e> Entry<'e> {
    pub fn amount(&self, figure: Figure) -> Amount {
        match self.subject.at(self.point) {
            Some(outcome) => Amount::of(figure, outcome, self.point),
            None if self.subject.member.is_some() && self.point.failure.is_none() => {
                Amount::of_absent(figure)
            }
            None => Amount::default(),
        }
    }

    pub fn first_figure(&self) -> Amount {
        self.amount(self.subject.first_figure())
    }

    /// What one try and many are called, where it is worth saying how many it takes.
    pub fn tries(&self) -> Option<[&'e str; 2]> {
        let declared = self.point.remarks.tries.as_ref().map(|words| words.each_ref().map(String::as_str));
        match self.subject.kind {
            Kind::Tries => declared.or(Some(["try", "tries"])),
            _ => declared.filter(|_| self.subject.is_sought),
        }
    }

    fn summary(&self) -> Option<&Summary> {
        self.subject.at(self.point).map(|outcome| &outcome.summary)
    }

    pub fn is_troubled(&self) -> bool {
        digest::has_failed(self.point) || self.summary().is_some_and(digest::is_troubled)
    }
}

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

/// A table in the making, a column at a time.
pub struct Draft<'d> {
    pub view: &'d View<'d>,
    pub table: Table,
}

impl<'d> Draft<'d> {
    pub fn new(view: &'d View, keys: Vec<String>, rows: impl Iterator<Item = Vec<Place>>) -> Self {
        let rows = rows.map(|places| Row { places, cells: Vec::new(), is_troubled: false }).collect();
        Self {
            view,
            table: Table { columns: keys.into_iter().map(Column::new).collect(), rows, ..Table::default() },
        }
    }

    /// A column with nothing in it is left out.
    pub fn push(&mut self, heading: &str, cells: Vec<Cell>) {
        if cells.iter().any(|cell| !cell.text.is_empty()) {
            let label = self.view.scenario.labels.of(heading);
            self.table.columns.push(Column::new(label.unwrap_or(heading)));
            self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.push(cell));
        }
    }

    pub fn push_amounts(&mut self, heading: &str, amounts: &[Amount]) {
        let notation = Notation::fit(amounts.iter(), None, None);
        amounts.iter().for_each(|amount| self.table.note_source(amount));
        self.push(heading, amounts.iter().map(|amount| notation.spell(amount)).collect());
    }

    /// Adds the columns of one entry for each row, and says how many there were.
    pub fn figures(&mut self, entries: &[Entry], detail: Detail) -> usize {
        let before = self.table.columns.len();
        self.table
            .rows
            .iter_mut()
            .zip(entries)
            .for_each(|(row, entry)| row.is_troubled |= entry.is_troubled());
        let is_repeated = entries.iter().any(|entry| entry.subject.plays.is_some());
        let is_certain = |entry: &Entry| {
            entry.subject.kind == Kind::Chance
                || entry.summary().is_none_or(|summary| summary.sd == Some(0.0))
        };
        let is_fixed = entries.iter().all(is_certain) && !self.view.digest.has_draws;
        let is_all_repeated = entries.iter().all(|entry| entry.subject.plays.is_some());
        self.first_figure(entries, true, if is_all_repeated { "At least once" } else { "Chance" }, detail);
        self.first_figure(entries, false, if is_fixed { "Value" } else { "Mean" }, detail);

        let of = |figure: Figure, is_wanted: &dyn Fn(&Entry) -> bool| -> Vec<Amount> {
            entries
                .iter()
                .map(|entry| if is_wanted(entry) { entry.amount(figure) } else { Amount::default() })
                .collect()
        };
        let is_chance = |entry: &Entry| entry.subject.kind == Kind::Chance;
        let is_many = |entry: &Entry| entry.summary().is_some_and(|summary| !summary.is_yes_or_no);
        if detail >= Detail::Listed && entries.iter().any(|entry| is_chance(entry) && is_many(entry)) {
            self.push_amounts("Mean number", &of(Figure::Mean, &is_chance));
        }
        let can_be_none =
            |entry: &Entry| entry.amount(Figure::Chance).odds.is_some_and(|odds| odds.miss > 0.0);
        let has_any = |entry: &Entry| {
            !is_chance(entry) && (entry.subject.plays.is_some() || entry.subject.member.is_some())
        };
        if (is_repeated || detail == Detail::Full)
            && entries.iter().any(|entry| has_any(entry) && can_be_none(entry))
        {
            self.push_amounts(
                if is_repeated { "At least once" } else { "Any at all" },
                &of(Figure::Chance, &has_any),
            );
        }
        if detail == Detail::Full {
            let is_capped = matches!(self.view.scenario.repetition, Repetition::Until { max_tries: Some(_) });
            let is_wait = |entry: &Entry| entry.subject.kind == Kind::Tries && !is_capped;
            let is_count = |entry: &Entry| !is_chance(entry) && !is_wait(entry);
            let is_sought = |entry: &Entry| is_chance(entry) && entry.tries().is_some();
            let mut units = entries.iter().filter_map(|entry| Some(entry.tries()?[1]));
            let unit = units.next().filter(|&first| units.all(|other| other == first)).unwrap_or("tries");
            let levels = words::levels(self.view.scenario);
            for &level in levels.iter().filter(|_| !entries.iter().all(is_certain)) {
                self.push_amounts(&quantile_heading(level), &of(Figure::Quantile(level), &is_count));
            }
            for &level in levels.iter().filter(|_| self.view.digest.has_draws) {
                let tries = of(Figure::Tries(level), &is_sought)
                    .into_iter()
                    .zip(of(Figure::Quantile(level), &is_wait));
                let tries: Vec<_> = tries.map(|(a, b)| if a.number.is_some() { a } else { b }).collect();
                self.push_amounts(&format!("{} for {level}%", words::capitalised(unit)), &tries);
            }
        }
        self.verdicts(entries);
        self.table.columns.len() - before
    }

    /// The best figure of the chances or of the counts, and what stands beside it.
    fn first_figure(&mut self, entries: &[Entry], of_chances: bool, heading: &str, detail: Detail) {
        let is_ours = |entry: &&Entry| (entry.subject.kind == Kind::Chance) == of_chances;
        let each = |amount: &dyn Fn(&Entry) -> Option<Amount>| -> Vec<Amount> {
            entries
                .iter()
                .map(|entry| Some(entry).filter(is_ours).and_then(amount).unwrap_or_default())
                .collect()
        };
        let best = each(&|entry| Amount::excuse(entry.point).or(Some(entry.first_figure())));
        self.push_amounts(heading, &best);
        if detail == Detail::Least {
            return;
        }
        let uncertain = |amount: &Amount| {
            amount.odds.filter(|&odds| words::certainty(odds).is_none() && amount.words.is_none())
        };
        let beside = |text: &dyn Fn(&Amount, Odds) -> Option<String>| -> Vec<Cell> {
            let cell = |amount: &Amount| {
                Some(Cell { text: text(amount, uncertain(amount)?)?, number: amount.number, odds: None })
            };
            best.iter().map(|amount| cell(amount).unwrap_or_default()).collect()
        };
        let fractions = beside(&|amount, odds| words::fraction(odds.hit).filter(|_| amount.margin.is_none()));
        let given = fractions.iter().filter(|cell| cell.number.is_some()).count();
        let is_each_a_fraction = given == best.iter().filter_map(uncertain).count();
        if is_each_a_fraction
            || detail == Detail::Full && fractions.iter().any(|cell| words::is_short_fraction(&cell.text))
        {
            self.push("Fraction", fractions);
        }
        if !is_each_a_fraction
            && best.iter().all(|amount| amount.margin.is_none())
            && best.iter().filter_map(uncertain).any(|odds| odds.hit < 0.1)
        {
            self.push("Odds", beside(&|_, odds| (odds.hit <= 0.5).then(|| words::one_in(odds, None))));
        }
        if self.view.medium == Medium::Published || !self.view.digest.has_draws {
            return;
        }
        let simulated = each(&|entry| {
            let outcome = entry.subject.at(entry.point).filter(|outcome| outcome.summary.is_exact())?;
            Some(Amount { words: None, ..Amount::simulated(of_chances, outcome) })
        });
        let notation = Notation::fit(simulated.iter(), None, None);
        let beside_exact = |amount: &Amount| match amount.odds.and_then(words::certainty) {
            Some(_) if amount.number == Some(0.0) => Cell { number: amount.number, ..Cell::text("not seen") },
            Some(_) => Cell { number: amount.number, ..Cell::text("every time") },
            None => notation.spell(amount),
        };
        self.push("Simulated", simulated.iter().map(beside_exact).collect());
        let margin = |amount: &Amount| {
            let margin = amount.margin.filter(|&margin| margin > 0.0 && amount.words.is_none())?;
            Some(Cell { number: Some(margin), ..Cell::text(words::margin(margin, of_chances)) })
        };
        self.push("95% interval", best.iter().map(|amount| margin(amount).unwrap_or_default()).collect());
    }

    fn verdicts(&mut self, entries: &[Entry]) {
        let each = |cell: &dyn Fn(&Entry, &Summary) -> Option<Cell>| -> Vec<Cell> {
            let cell = |entry: &Entry| cell(entry, entry.summary()?);
            entries.iter().map(|entry| cell(entry).unwrap_or_default()).collect()
        };
        let is_share = |entry: &Entry| entry.subject.kind == Kind::Chance && entry.subject.is_yes_or_no;
        let differences = each(&|entry, summary| match summary.difference {
            Some(found) => Some(Cell {
                number: Some(found.value),
                ..Cell::text(words::difference(found, is_share(entry)))
            }),
            None => entry.point.is_baseline.then(|| Cell { number: Some(0.0), ..Cell::text("baseline") }),
        });
        self.push("Difference", differences);
        let claimed = |entry: &Entry| {
            let Some(claim) = entry.summary().and_then(|summary| summary.claim) else {
                return Amount::default();
            };
            let is_chance = claim.figure == Figure::Chance || claim.figure == Figure::Mean && is_share(entry);
            match claim.value {
                Some(hit @ 0.0..=1.0) if is_chance => Amount::chance(Odds { hit, miss: 1.0 - hit }),
                Some(value) if is_chance => {
                    let words = Some(format!("{}%", words::figure(100.0 * value)).into());
                    Amount { words, ..Amount::number(Some(value)) }
                }
                value => Amount::number(value),
            }
        };
        let of = entries
            .iter()
            .find_map(|entry| Some(entry.summary()?.claim?.figure))
            .filter(|&of| of != Figure::Mean);
        let heading = of.map_or("Claimed".to_owned(), |of| format!("Claimed {}", words::figure_name(of)));
        // The quantiles and the chance have their columns already.
        if let Some(of @ (Figure::Sd | Figure::Min | Figure::Max | Figure::Quantile(Level::P05))) = of {
            let found: Vec<_> = entries.iter().map(|entry| entry.amount(of)).collect();
            self.push_amounts(&words::capitalised(&words::figure_name(of)), &found);
        }
        let claimed: Vec<_> = entries.iter().map(claimed).collect();
        let notation = Notation::fit(claimed.iter(), None, None);
        self.push(&heading, claimed.iter().map(|amount| notation.spell(amount)).collect());
        self.push("The claim", each(&|_, summary| Some(Cell::text(words::claim_briefly(summary)))));
        self.push(
            "The log is",
            each(&|_, summary| Some(Cell::text(words::fit_briefly(summary.fit.as_ref()?)))),
        );
    }
}

fn quantile_heading(level: Level) -> String {
    if level == Level::MEDIAN { "Median".to_owned() } else { format!("{level}% at most") }
}
