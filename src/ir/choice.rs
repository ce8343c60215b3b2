//! The choices that a rule leaves to the player. They stand beside a program, not in it, and are
//! settled before an engine sees it.

use rustc_hash::FxHashMap;

use super::{Expr, Halt, Stmt, Var, place};
use crate::diagnostic::Span;
use crate::text::names::Name;

/// The outcome whose mean a tactic is to make as high, or as low, as it can.
#[derive(Clone, Debug)]
pub struct Aim {
    pub is_highest: bool,
    pub outcome: Name,
}

#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub all: Vec<Choice>,
    pub choice_points: Vec<ChoicePoint>,
    /// The variables that the rule has names for. Each reads one variable.
    pub named: Vec<Observable>,
    /// What the values of the observables that are words stand for.
    pub words: Vec<String>,
}

/// One `choose` in the text of a rule.
#[derive(Clone, Debug)]
pub struct Choice {
    pub span: Span,
    /// None, if a number is chosen.
    pub arms: Vec<String>,
}

/// One place in the program where a choice is made. There it has the stand-in `pick = 0`.
/// None of its expressions draws.
#[derive(Clone, Debug, PartialEq)]
pub struct ChoicePoint {
    pub choice: usize,
    /// Gets the number, or the arm's position. Nothing else sets it.
    pub pick: Var,
    /// The least and the most that it can get.
    pub ends: [Expr; 2],
    /// Whether each arm is open.
    pub guards: Vec<Expr>,
    /// What follows `seeing`.
    pub seen: Option<Vec<Observable>>,
    /// The counters of the loops around it that were written out.
    pub counters: Vec<Observable>,
    /// The variables whose values here were known in lowering, and so may never be read.
    pub known: FxHashMap<Var, i32>,
}

/// A value by which a player can tell one state from another.
#[derive(Clone, Debug, PartialEq)]
pub struct Observable {
    pub name: String,
    pub value: Expr,
    pub is_word: bool,
    /// Whether the rule writes it as a yes or a no. It may yet hold other numbers.
    pub is_truth: bool,
}

impl Choices {
    /// The position of the choice point that a statement stands in for.
    pub fn choice_point_at(&self, stmt: &Stmt) -> Option<usize> {
        if let Stmt::Set(var, _) = stmt { self.choice_point_of(*var) } else { None }
    }

    pub fn choice_point_of(&self, pick: Var) -> Option<usize> {
        self.choice_points.binary_search_by_key(&pick, |choice_point| choice_point.pick).ok()
    }
}

impl ChoicePoint {
    /// Visits the variables that decide what is open and what is seen.
    pub fn reads(&self, visit: &mut impl FnMut(Var)) {
        let seen = self.seen.iter().flatten().map(|observable| &observable.value);
        self.ends.iter().chain(&self.guards).chain(seen).for_each(|expr| expr.reads(visit));
    }
}

impl Expr {
    /// The value of an expression that does not draw.
    pub fn value(&self, vars: &[i32]) -> Result<i32, Halt> {
        Ok(match self {
            Self::Const(value) => *value,
            Self::Var(var) => vars[*var],
            Self::Binary { op, left, right, site } => {
                op.apply(left.value(vars)?, right.value(vars)?).map_err(|fault| fault.at(*site))?
            }
            Self::Lookup { table, index } => table[place(index.value(vars)?, table.len())],
            Self::Element { vars: run, index } => vars[run.start + place(index.value(vars)?, run.len())],
            Self::Dice { .. } | Self::Pick(..) => unreachable!("a draw has no one value"),
        })
    }
}
