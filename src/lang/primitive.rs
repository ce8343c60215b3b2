//! The functions that the language itself provides. A user's function of the same name hides one.

use std::ops::RangeInclusive;

use super::ast::End;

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
    /// Rolls the dice that a cell names, such as `1d6+1`.
    Roll,
    /// How many of an item this play has given so far.
    Carried,
}

/// The functions of a claim, which works in real numbers and makes no draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Math {
    Min,
    Max,
    Abs,
    Clamp,
    Floor,
    Ceil,
    Round,
    Trunc,
    Sqrt,
    Pow,
    Ln,
}

/// A function's name, and how many arguments it takes.
pub type Listed<F> = (&'static str, RangeInclusive<usize>, F);

pub const PRIMITIVES: [Listed<Primitive>; 14] = [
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
    ("roll", 1..=1, Primitive::Roll),
    ("carried", 1..=1, Primitive::Carried),
];

pub const MATH: [Listed<Math>; 11] = [
    ("min", 1..=usize::MAX, Math::Min),
    ("max", 1..=usize::MAX, Math::Max),
    ("abs", 1..=1, Math::Abs),
    ("clamp", 3..=3, Math::Clamp),
    ("floor", 1..=1, Math::Floor),
    ("ceil", 1..=1, Math::Ceil),
    ("round", 1..=1, Math::Round),
    ("trunc", 1..=1, Math::Trunc),
    ("sqrt", 1..=1, Math::Sqrt),
    ("pow", 2..=2, Math::Pow),
    ("ln", 1..=1, Math::Ln),
];

/// The two ways of stating a chance, whose built-in functions also take a decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Odds {
    Percent,
    OneIn,
}

pub const ODDS: [(&str, Odds); 2] = [("percent", Odds::Percent), ("one_in", Odds::OneIn)];
