//! The figures that sum up an outcome, which a pivot or a claim can name.

use std::fmt;

use crate::diagnostic::{Diagnostic, Result};
use crate::request::Item;
use crate::text::names::{advise, fold};

const MOST_LEVELS: usize = 100;

/// A chance at which a quantile or a number of tries is read, in parts per million.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u32);

impl Level {
    pub const P05: Self = Self(50_000);
    pub const MEDIAN: Self = Self(500_000);
    pub const P95: Self = Self(950_000);
    /// Those that every summary has.
    pub const USUAL: [Self; 3] = [Self::P05, Self::MEDIAN, Self::P95];

    pub fn chance(self) -> f64 {
        f64::from(self.0) / 1e6
    }

    fn of_percent(text: &str) -> Option<Self> {
        let parts = text.trim().parse::<f64>().ok()? * 1e4;
        let is_sound = (parts - parts.round()).abs() < 1e-6 && (1.0..1e6).contains(&parts.round());
        is_sound.then(|| Self(parts.round() as u32))
    }

    fn read(text: &str) -> Result<Self> {
        match Self::of_percent(text.trim_end_matches('%')) {
            // It could be a share or a percentage.
            Some(level) if level.0 < 10_000 && !text.ends_with('%') => {
                let error = Diagnostic::new(format!("the quantile {text} is ambiguous"));
                Err(error.help(format!(
                    "write {0} for {0}%, or \"{level}%\" if you mean that",
                    Self(100 * level.0)
                )))
            }
            Some(level) => Ok(level),
            None => Err(Diagnostic::new(format!("a quantile cannot be \"{text}\""))
                .help("write a percentage above 0 and under 100, with at most four decimals: 90 or 99.9")),
        }
    }

    /// The key `quantiles`.
    pub(super) fn read_all(item: &Item) -> Result<Vec<Self>> {
        if let Some(extra) = item.each()?.get(MOST_LEVELS) {
            let error = extra.span.error(format!("there are more than {MOST_LEVELS} quantiles"));
            return Err(error.help("`at_most` in the distribution gives the level of every value"));
        }
        item.each()?.iter().map(|level| level.read(Self::read)).collect()
    }
}

/// In percent, without the sign.
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f64::from(self.0) / 1e4).fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Mean,
    /// Of being other than 0.
    Chance,
    Sd,
    Min,
    Max,
    /// The smallest value that the outcome stays at or under with this chance.
    Quantile(Level),
    /// The fewest tries that give this chance of a success.
    Tries(Level),
    Difference,
}

impl Figure {
    /// Those that need no `quantiles`.
    pub const USUAL: [Self; 11] = [
        Self::Mean,
        Self::Chance,
        Self::Sd,
        Self::Min,
        Self::Quantile(Level::P05),
        Self::Quantile(Level::MEDIAN),
        Self::Quantile(Level::P95),
        Self::Max,
        Self::Tries(Level::MEDIAN),
        Self::Tries(Level::P95),
        Self::Difference,
    ];

    pub fn read(text: &str) -> Result<Self> {
        let name = fold(text);
        let level = |prefix: &str| name.strip_prefix(prefix).and_then(Level::of_percent);
        let usual = Self::USUAL.into_iter().find(|figure| figure.name() == name);
        usual.or(level("p").map(Self::Quantile)).or(level("tries_").map(Self::Tries)).ok_or_else(|| {
            let error = Diagnostic::new(format!("figure cannot be \"{text}\""));
            error.help_if(advise(text, Self::USUAL.map(Self::name)))
        })
    }

    /// Its heading in the summary.
    pub fn name(self) -> String {
        match self {
            Self::Mean => "mean".into(),
            Self::Chance => "chance".into(),
            Self::Sd => "sd".into(),
            Self::Min => "min".into(),
            Self::Max => "max".into(),
            Self::Quantile(Level::MEDIAN) => "median".into(),
            Self::Quantile(level) if level.0 < 100_000 => format!("p0{level}"),
            Self::Quantile(level) => format!("p{level}"),
            Self::Tries(level) => format!("tries_{level}"),
            Self::Difference => "difference".into(),
        }
    }

    pub fn level(self) -> Option<Level> {
        match self {
            Self::Quantile(level) | Self::Tries(level) => Some(level),
            _ => None,
        }
    }

    /// The figures that these levels add to the usual ones: the quantiles, then the tries.
    pub fn added_by(levels: &[Level]) -> impl Iterator<Item = Self> {
        let of_kind = |kind: fn(Level) -> Self| levels.iter().copied().map(kind);
        of_kind(Self::Quantile).chain(of_kind(Self::Tries)).filter(|figure| !Self::USUAL.contains(figure))
    }
}
