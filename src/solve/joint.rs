//! The values that some variables can end with together.

use super::Tuning;
use super::budget::Budget;
use super::inference::CUTOFF;
use super::slice::Slicer;
use super::table::{Column, States};
use super::walk::{Walked, walk};
use crate::ir::{Halt, Program, Var};

/// The ways in which a program ends. Some may be alike.
pub struct Joint {
    states: States,
    /// One for each variable that was asked for.
    columns: Vec<Column>,
    /// Whether the tail of a loop is missing.
    pub is_cut: bool,
}

impl Joint {
    /// Runs all of the program, with every variable at 0 to begin with.
    pub fn of(program: &Program, vars: &[Var], budget: &mut Budget) -> Result<Self, Halt> {
        let slice = Slicer::new(program, false).for_values(vars);
        let Walked { states, cut, .. } =
            walk(&slice, CUTOFF, Tuning { early_exit: false, ..Tuning::ALL }, budget)?;
        let columns = slice.results.iter().filter_map(|&var| states.vars.get(var).cloned()).collect();
        Ok(Self { states, columns, is_cut: cut.any() })
    }

    /// One for each end.
    pub fn chances(&self) -> &[f64] {
        &self.states.weights
    }

    /// The value that an end gives to the variable at this position.
    #[inline]
    pub fn value(&self, end: usize, at: usize) -> i32 {
        self.columns[at].at(end)
    }
}
