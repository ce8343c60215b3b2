//! How the figures of a column are spelt: in one unit, and to the digits that tell them apart.

use super::Cell;
use crate::report::amount::Amount;
use crate::report::number::{significant, with_commas};
use crate::report::words::{self, MOST_DECIMALS};
use crate::scenario::Style;
use crate::stats::figures::Odds;

/// Beside a figure that is not exact, among others that are.
pub const ROUGHLY: &str = "≈";
/// The most further decimals spent on telling figures apart; and on more than a few figures.
const FURTHER: usize = 2;
const FURTHER_FOR_MANY: usize = 1;
const MANY: usize = 40;

#[derive(Clone, Copy)]
pub struct Notation {
    /// None where the user chose none: a chance is then a percentage, "always" or "never".
    style: Option<Style>,
    /// The decimals that the user chose.
    digits: Option<usize>,
    decimals: usize,
    marks_simulated: bool,
}

impl Notation {
    pub fn fit<'a>(amounts: impl IntoIterator<Item = &'a Amount>) -> Self {
        Self::styled(amounts, None, None)
    }

    /// In the style and to the decimals that the user chose.
    pub fn styled<'a>(
        amounts: impl IntoIterator<Item = &'a Amount>,
        style: Option<Style>,
        digits: Option<usize>,
    ) -> Self {
        let mut notation = Self { style, digits, decimals: 0, marks_simulated: false };
        let (mut numbers, mut widest, mut has_exact, mut is_percent) = (Vec::new(), None, false, false);
        for amount in amounts {
            let Some(number) = amount.number else { continue };
            let scale = notation.scale(amount);
            numbers.push(scale * number);
            is_percent |= scale > 1.0;
            has_exact |= amount.is_exact();
            widest = amount.margin.map(|margin| (scale * margin).max(widest.unwrap_or(0.0))).or(widest);
        }
        notation.marks_simulated = has_exact && widest.is_some();
        numbers.sort_by(f64::total_cmp);
        numbers.dedup_by(|a, b| (*a - *b).abs() <= 1e-11 * a.abs());
        notation.decimals = digits.unwrap_or_else(|| match widest {
            // The digits beyond the margin are noise.
            Some(margin) if !has_exact && margin > 0.0 => decimals_for(2.0 * margin, 1).min(MOST_DECIMALS),
            _ => telling_decimals(&numbers, is_percent, widest.is_none()),
        });
        notation
    }

    /// The same notation, with a mark on each simulated figure even if none is exact.
    pub fn marked(self) -> Self {
        Self { marks_simulated: true, ..self }
    }

    fn scale(&self, amount: &Amount) -> f64 {
        let is_percent = self.style.map_or(amount.odds.is_some(), |style| style == Style::Percent);
        if is_percent { 100.0 } else { 1.0 }
    }

    pub fn spell(&self, amount: &Amount) -> Cell {
        let is_percent = self.scale(amount) > 1.0;
        let cell = |text: String| Cell { text, number: amount.number, odds: None };
        let number = match (&amount.words, amount.number) {
            // Of "none in 1,000 trials; under 0.48%", a cell has room for the bound alone.
            (Some(words), _) => return cell(words.rsplit("; ").next().unwrap_or_default().to_owned()),
            (None, None) => return Cell::default(),
            (None, Some(number)) => number,
        };
        let is_exact = amount.is_exact();
        let mut is_rough = self.marks_simulated && !is_exact;
        let remote = amount.odds.and_then(words::remote).filter(|_| self.digits.is_none());
        let text = match (self.style, amount.odds) {
            (None, Some(odds)) if let Some(word) = words::certainty(odds) => word.to_owned(),
            (None, _) if let Some(text) = remote => text,
            (Some(Style::OneIn), Some(odds)) => words::one_in(odds, self.digits),
            (Some(Style::Fraction), _) if is_exact && let Some(text) = words::fraction(number) => text,
            (Some(Style::Fraction), odds) => {
                let is_whole =
                    is_shown_in_full(number, 0) && odds.is_none_or(|odds| words::certainty(odds).is_some());
                is_rough = !(is_exact && is_whole);
                if is_rough { self.decimal(number, odds) } else { format!("{number:.0}") }
            }
            (_, Some(odds)) if is_percent => self.percent(odds),
            _ if is_percent => self.decimal(100.0 * number, None) + "%",
            (_, odds) => self.decimal(number, odds),
        };
        let text = if is_rough { format!("{ROUGHLY}{text}") } else { text };
        Cell { odds: amount.odds.filter(|_| is_percent), ..cell(text) }
    }

    pub fn spell_all(&self, amounts: &[Amount]) -> Vec<Cell> {
        amounts.iter().map(|amount| self.spell(amount)).collect()
    }

    /// A small figure keeps two digits, whatever the rest of its column has.
    fn places(&self, small: f64) -> usize {
        let is_enough = self.digits.is_some() || is_shown_in_full(small, self.decimals);
        if is_enough { self.decimals } else { self.decimals.max(decimals_for(small, 2)) }
    }

    fn percent(&self, odds: Odds) -> String {
        let places = self.places(100.0 * odds.hit.min(odds.miss));
        words::percent(odds, Some(places).filter(|&places| places <= MOST_DECIMALS || self.digits.is_some()))
    }

    fn decimal(&self, number: f64, odds: Option<Odds>) -> String {
        // Rounding must not turn a chance into an impossibility or a certainty.
        let nearest = odds.map(|odds| odds.hit.min(odds.miss)).filter(|&nearest| nearest > 0.0);
        let places = self.places(nearest.unwrap_or(number.abs()));
        match places.max(nearest.map_or(0, |nearest| decimals_for(nearest, 1))) {
            places if (places <= MOST_DECIMALS || Some(places) == self.digits) && number.abs() < 1e15 => {
                with_commas(format!("{:.places$}", number + 0.0))
            }
            _ if odds.is_some_and(|odds| odds.miss < 1e-4) => format!(">0.{}", "9".repeat(MOST_DECIMALS)),
            _ => significant(number, 4),
        }
    }
}

/// A figure by itself, as in a sentence.
pub fn alone(amount: &Amount) -> String {
    match *amount {
        Amount { number: Some(number), odds: None, words: None, margin: None | Some(0.0) } => {
            words::figure(number)
        }
        Amount { odds: Some(odds), words: None, margin: None, .. } => words::chance(odds),
        _ => Notation::fit([amount]).spell(amount).text,
    }
}

/// A figure among others in a sentence, where there is no room to give a remote chance twice.
pub fn in_passing(amount: &Amount) -> String {
    amount.odds.filter(|_| amount.words.is_none()).and_then(words::remote).unwrap_or_else(|| alone(amount))
}

/// The decimals that give a number so many significant digits.
fn decimals_for(number: f64, digits: usize) -> usize {
    if number > 0.0 { (digits as f64 - 1.0 - libm::log10(number).floor()).max(0.0) as usize } else { 0 }
}

fn scaled(number: f64, decimals: usize) -> f64 {
    number * libm::pow(10.0, decimals as f64)
}

fn is_shown_in_full(number: f64, decimals: usize) -> bool {
    let scaled = scaled(number, decimals);
    (scaled - scaled.round()).abs() <= 1e-11 * scaled.abs()
}

/// About four digits of the largest of some sorted numbers: fewer if those are all zeros, and more
/// if exact numbers that differ would otherwise read the same.
fn telling_decimals(numbers: &[f64], is_percent: bool, are_exact: bool) -> usize {
    let largest = numbers.iter().map(|number| number.abs()).fold(0.0, f64::max);
    let usual = if is_percent { decimals_for(largest, 3).max(2) } else { decimals_for(largest, 4) };
    let is_enough = |&decimals: &usize| numbers.iter().all(|&number| is_shown_in_full(number, decimals));
    if let Some(few) = (0..=usual.min(MOST_DECIMALS)).find(is_enough) {
        return few;
    }
    // A figure near an end of its range is given more digits by itself.
    let stands_out = |number: f64| {
        number.abs() < scaled(1.0, 1) / scaled(1.0, usual)
            || if is_percent { number > 99.9 } else { (0.999..1.0).contains(&number) }
    };
    let alike = |&decimals: &usize| {
        let reads_the_same =
            |pair: &&[f64]| scaled(pair[0], decimals).round() == scaled(pair[1], decimals).round();
        numbers.windows(2).filter(|pair| !stands_out(pair[0])).filter(reads_the_same).count()
    };
    let further = if numbers.len() > MANY { FURTHER_FOR_MANY } else { FURTHER };
    (usual..=usual + if are_exact { further } else { 0 }).min_by_key(alike).unwrap_or(usual)
}

/// Whether a reader could not tell two figures apart: they read the same, or differ by noise alone.
pub fn ties(a: &Amount, b: &Amount) -> bool {
    let noise = a.margin.unwrap_or(0.0) + b.margin.unwrap_or(0.0);
    a.number.zip(b.number).is_some_and(|(x, y)| (x - y).abs() <= noise || in_passing(a) == in_passing(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(amounts: &[Amount], style: Option<Style>) -> Vec<String> {
        Notation::styled(amounts, style, None).spell_all(amounts).into_iter().map(|cell| cell.text).collect()
    }

    fn chances<const N: usize>(hits: [f64; N]) -> [Amount; N] {
        hits.map(|hit| Amount::chance(Odds { hit, miss: 1.0 - hit }))
    }

    #[test]
    fn a_column_has_the_digits_that_tell_its_rows_apart() {
        let numbers = |numbers: [f64; 2]| spelt(&numbers.map(|number| Amount::number(Some(number))), None);
        assert_eq!(numbers([150.0, 2.5]), ["150.0", "2.5"]);
        assert_eq!(numbers([1e6 + 0.21, 1e6 + 0.38]), ["1,000,000.2", "1,000,000.4"]);
        assert_eq!(spelt(&chances([1.0 / 3.0, 0.333_34]), None), ["33.333%", "33.334%"]);
    }

    #[test]
    fn a_small_chance_keeps_its_digits_and_only_certainty_is_a_word() {
        let column = chances([0.0, 1.23e-6, 0.5, 1.0 - 1.23e-6, 1.0]);
        assert_eq!(spelt(&column, None), ["never", "0.00012%", "50.00%", "99.99988%", "always"]);
        assert_eq!(
            spelt(&column, Some(Style::Decimal)),
            ["0.000", "0.0000012", "0.500", "0.9999988", "1.000"]
        );
    }

    #[test]
    fn a_simulated_figure_stops_at_its_margin() {
        // The margin of a half in 10,000 trials is 1 point.
        assert_eq!(spelt(&[Amount::share(5_012, 10_000)], None), ["50%"]);
        assert_eq!(spelt(&[Amount::share(1, 4), Amount::number(Some(1.0))], None)[0], "≈25%");
    }

    #[test]
    fn a_number_that_is_no_simple_fraction_is_not_passed_off_as_one() {
        let column = chances([0.075, 1.0, std::f64::consts::FRAC_1_PI]);
        assert_eq!(spelt(&column, Some(Style::Fraction)), ["3/40", "1", "≈0.318"]);
    }
}
