//! The functions that the language itself provides. A user's function of the same name hides one.

use super::ast::Name;

/// Inside an overriding function, the name of the function that it overrides.
pub const BASE: &str = "base";

/// Whether this is the name of no value, as an empty cell or an absent parameter has.
pub fn is_nothing(name: &Name) -> bool {
    matches!(name.key.as_str(), "none" | "nothing")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Rn2,
    Rnd,
    Rn1,
    Dice,
    Min,
    Max,
    Abs,
    Clamp,
    /// Whether a parameter or a cell has a value.
    Given,
    /// Rolls the dice that a cell names, such as `1d6+1`.
    Roll,
    /// How many of an item this play has given so far.
    Carried,
}

const ALL: [(&str, Primitive, usize); 11] = [
    ("rn2", Primitive::Rn2, 1),
    ("rnd", Primitive::Rnd, 1),
    ("rn1", Primitive::Rn1, 2),
    ("d", Primitive::Dice, 2),
    ("min", Primitive::Min, 2),
    ("max", Primitive::Max, 2),
    ("abs", Primitive::Abs, 1),
    ("clamp", Primitive::Clamp, 3),
    ("given", Primitive::Given, 1),
    ("roll", Primitive::Roll, 1),
    ("carried", Primitive::Carried, 1),
];

impl Primitive {
    pub fn named(name: &Name) -> Option<Self> {
        ALL.iter().find(|entry| entry.0 == name.key).map(|entry| entry.1)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        ALL.iter().map(|entry| entry.0)
    }

    pub fn arity(self) -> usize {
        ALL.iter().find(|entry| entry.1 == self).map_or(0, |entry| entry.2)
    }

    pub fn is_variadic(self) -> bool {
        matches!(self, Self::Min | Self::Max)
    }
}
