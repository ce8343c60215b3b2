//! The caps that turn a runaway job into a quick refusal.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;

/// One thing that is capped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    FileSize,
    Nesting,
    Points,
    ProgramSize,
    Passes,
    Values,
    States,
    SolverSteps,
}

struct Terms {
    name: &'static str,
    unit: &'static str,
    default: u64,
    /// The most that the program can honour.
    ceiling: u64,
}

impl Limit {
    pub const ALL: [Self; 8] = [
        Self::FileSize,
        Self::Nesting,
        Self::Points,
        Self::ProgramSize,
        Self::Passes,
        Self::Values,
        Self::States,
        Self::SolverSteps,
    ];

    fn terms(self) -> Terms {
        const BILLION: u64 = 1_000_000_000;
        let (name, unit, default, ceiling) = match self {
            Self::FileSize => ("file_size", "bytes in a file", 32_000_000, 2 * BILLION),
            Self::Nesting => ("nesting", "levels of nesting", 500, 10_000),
            Self::Points => ("points", "points in a sweep", 1_000_000, BILLION),
            Self::ProgramSize => ("program_size", "operations after inlining", 1_000_000, BILLION),
            Self::Passes => ("passes", "passes of a loop", 2_500_000, 2 * BILLION),
            Self::Values => ("values", "distinct values of an outcome", 4_000_000, BILLION),
            Self::States => ("states", "solver states", 8_000_000, BILLION),
            Self::SolverSteps => ("solver_steps", "solver steps", 3 * BILLION, BILLION * BILLION),
        };
        Terms { name, unit, default, ceiling }
    }

    pub fn name(self) -> &'static str {
        self.terms().name
    }

    pub fn ceiling(self) -> u64 {
        self.terms().ceiling
    }
}

/// The limits of one run: the defaults, but for those that the user changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits(BTreeMap<Limit, u64>);

impl Limits {
    pub fn get(&self, limit: Limit) -> u64 {
        self.0.get(&limit).map_or(limit.terms().default, |&set| set.clamp(1, limit.ceiling()))
    }

    pub fn set(&mut self, limit: Limit, value: u64) {
        self.0.insert(limit, value);
    }

    /// The refusal for going past `limit`.
    pub fn exceeded(&self, limit: Limit) -> Diagnostic {
        let Terms { name, unit, .. } = limit.terms();
        Diagnostic::new(format!("over the limit of {} {unit}", self.get(limit)))
            .help(format!("raise the limit with `--limit {name}=N`"))
            .on_page("ask for less, or take the question to the command, which can raise the limit")
    }

    /// Calls add their nesting to their caller's, so inlined code may go deeper than any one text.
    pub fn check_inlined_depth(&self, depth: u64) -> Result<(), Diagnostic> {
        if depth > 4 * self.get(Limit::Nesting) { Err(self.exceeded(Limit::Nesting)) } else { Ok(()) }
    }

    /// Bytes of stack that a thread needs for the deepest nesting allowed.
    pub fn stack_size(&self) -> usize {
        (8 << 20) + self.get(Limit::Nesting) as usize * (48 << 10)
    }
}
