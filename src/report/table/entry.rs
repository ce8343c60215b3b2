//! One outcome at one point, which a row, a sentence or a mark on a chart tells of.

use crate::report::amount::Amount;
use crate::report::digest;
use crate::report::subject::{Measure, Subject};
use crate::scenario::Figure;
use crate::study::{PointResult, Summary};

#[derive(Clone, Copy)]
pub struct Entry<'e> {
    pub subject: &'e Subject<'e>,
    pub point: &'e PointResult,
}

impl<'e> Entry<'e> {
    pub fn summary(&self) -> Option<&'e Summary> {
        self.subject.at(self.point).map(|outcome| &outcome.summary)
    }

    pub fn amount(&self, figure: Figure) -> Amount {
        let is_listed = self.subject.member.is_some();
        match self.subject.at(self.point) {
            Some(outcome) => Amount::of(figure, outcome, self.point),
            None if is_listed && self.point.failure.is_none() => Amount::of_absent(figure),
            None => Amount::default(),
        }
    }

    pub fn first_figure(&self) -> Amount {
        self.amount(self.subject.first_figure())
    }

    /// Its first figure, or why the point has none.
    pub fn figure_or_failure(&self) -> Amount {
        Amount::of_failure(self.point).unwrap_or_else(|| self.first_figure())
    }

    /// What one try and many are called, where it is worth saying how many it takes.
    pub fn tries(&self) -> Option<[&'e str; 2]> {
        let declared = self.point.remarks.tries.as_ref().map(|words| words.each_ref().map(String::as_str));
        match self.subject.measure {
            Measure::Tries => declared.or(Some(["try", "tries"])),
            _ => declared.filter(|_| self.subject.is_sought),
        }
    }

    pub fn is_troubled(&self) -> bool {
        digest::has_failed(self.point) || self.summary().is_some_and(digest::is_troubled)
    }
}
