//! The functions that the language itself provides. A user's function of the same name hides one.

use std::ops::RangeInclusive;

use num_integer::gcd;

use super::ast::End;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Rn2,
    Rnd,
    Rn1,
    Dice,
    /// The sum of the best or the worst of several draws.
    Pool(End),
    Min,
    Max,
    Abs,
    Clamp,
    Sqrt,
    /// Whether a parameter or a cell has a value.
    Given,
    /// Whether the question itself gives a parameter its value.
    Asked,
    /// Whether the hero gives a parameter its value.
    FromHero,
    /// Rolls the dice that a cell names, such as `1d6+1`.
    Roll,
    /// How many of an item this play has given so far.
    Carried,
}

/// A function of a claim, which works in real numbers and makes no draws.
pub type Math = fn(&[f64]) -> f64;

/// A function's name, and how many arguments it takes.
pub type Provided<F> = (&'static str, RangeInclusive<usize>, F);

pub const PRIMITIVES: [Provided<Primitive>; 16] = [
    ("rn2", 1..=1, Primitive::Rn2),
    ("rnd", 1..=1, Primitive::Rnd),
    ("rn1", 2..=2, Primitive::Rn1),
    ("d", 2..=2, Primitive::Dice),
    ("highest", 3..=3, Primitive::Pool(End::Highest)),
    ("lowest", 3..=3, Primitive::Pool(End::Lowest)),
    ("min", 2..=usize::MAX, Primitive::Min),
    ("max", 2..=usize::MAX, Primitive::Max),
    ("abs", 1..=1, Primitive::Abs),
    ("clamp", 3..=3, Primitive::Clamp),
    ("sqrt", 1..=1, Primitive::Sqrt),
    ("given", 1..=1, Primitive::Given),
    ("asked", 1..=1, Primitive::Asked),
    ("from_hero", 1..=1, Primitive::FromHero),
    ("roll", 1..=1, Primitive::Roll),
    ("carried", 1..=1, Primitive::Carried),
];

pub const MATH: [Provided<Math>; 11] = [
    ("min", 1..=usize::MAX, |x| x.iter().copied().fold(x[0], f64::min)),
    ("max", 1..=usize::MAX, |x| x.iter().copied().fold(x[0], f64::max)),
    ("abs", 1..=1, |x| x[0].abs()),
    ("clamp", 3..=3, |x| x[0].max(x[1]).min(x[2])),
    ("floor", 1..=1, |x| x[0].floor()),
    ("ceil", 1..=1, |x| x[0].ceil()),
    ("round", 1..=1, |x| x[0].round()),
    ("trunc", 1..=1, |x| x[0].trunc()),
    ("sqrt", 1..=1, |x| x[0].sqrt()),
    ("pow", 2..=2, |x| libm::pow(x[0], x[1])),
    ("ln", 1..=1, |x| libm::log(x[0])),
];

/// The two ways of stating a chance, whose built-in functions also take a decimal or a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Odds {
    Percent,
    OneIn,
}

impl Odds {
    pub fn named(key: &str) -> Option<Self> {
        match key {
            "percent" => Some(Self::Percent),
            "one_in" => Some(Self::OneIn),
            _ => None,
        }
    }

    /// The chance that it gives for `above / below`, in its lowest terms.
    pub fn chance(self, above: i64, below: i64) -> Result<(i32, i32)> {
        let (passing, sides) = match self {
            Self::Percent => (above.clamp(0, 100 * below), 100 * below),
            Self::OneIn if above >= below => (below, above),
            Self::OneIn => {
                let error = Diagnostic::new("`one_in` needs a number of at least 1");
                return Err(error.help_if(Self::advice(above, below)));
            }
        };
        let common = gcd(passing, sides);
        Ok(((passing / common) as i32, i32::try_from(sides / common).map_err(|_| too_fine())?))
    }

    /// How to write `above / below` as a chance, if it could be one.
    pub fn advice(above: i64, below: i64) -> Option<String> {
        let common = (1..below).contains(&above).then(|| gcd(above, below))?;
        let (above, below) = (above / common, below / common);
        let odds = if above == 1 { below.to_string() } else { format!("{below}/{above}") };
        Some(format!("for a chance of {above} in {below}, write `one_in({odds})`"))
    }
}

pub fn too_fine() -> Diagnostic {
    Diagnostic::new("this chance has too many digits for one die of 2147483647 sides")
        .help("round it, or join two chances with `&&`")
}
