//! `where`: a condition on a row's figures and parameters, which chooses the rows that people read.

use super::experiment::Experiment;
use super::figure::{Figure, Level};
use crate::diagnostic::{Result, Source};
use crate::lang::Formula;
use crate::request::Item;
use crate::text::names::Name;

#[derive(Debug)]
pub struct Filter {
    pub text: String,
    pub formula: Formula,
}

impl Filter {
    pub(super) fn read(item: &Item, experiment: &Experiment, levels: &[Level]) -> Result<Self> {
        let text = item.text()?;
        let code = match without_percentages(text) {
            plain if plain == text => item.code()?,
            plain => Source::new("where", plain).span(0..usize::MAX),
        };
        let figures = Figure::USUAL.into_iter().chain(Figure::added_by(levels)).map(Figure::name);
        let outcomes = experiment.all_outcomes().map(str::to_owned);
        let names: Vec<_> = figures.chain(outcomes).map(|name| Name::new(name, item.span.clone())).collect();
        Ok(Self { text: text.to_owned(), formula: experiment.formula(&code, &names)? })
    }
}

/// `5%` as `5 / 100`. A `%` that has something to divide by stays a remainder.
fn without_percentages(text: &str) -> String {
    let mut parts = text.split('%');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |before, after| {
        let has_a_divisor =
            after.trim_start().starts_with(|next: char| next.is_alphanumeric() || next == '(');
        let is_a_percentage =
            before.trim_end().ends_with(|last: char| last.is_ascii_digit()) && !has_a_divisor;
        before + if is_a_percentage { " / 100" } else { "%" } + after
    })
}
