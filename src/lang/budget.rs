//! The limits on how large and how deep a rule may grow as its functions are written out.

use std::rc::Rc;

use crate::diagnostic::{Result, Span};
use crate::limits::{Limit, Limits};

pub struct Budget<'a> {
    limits: &'a Limits,
    operations_left: u64,
    /// Each level that is open holds a clone of it.
    levels: Rc<()>,
}

/// One level of nesting, which is open until this is dropped.
#[must_use]
pub struct Level {
    _counted: Rc<()>,
}

impl<'a> Budget<'a> {
    /// Enough to go so many times through the largest program allowed.
    pub fn new(passes: u64, limits: &'a Limits) -> Self {
        Self { limits, operations_left: passes * limits.get(Limit::ProgramSize), levels: Rc::default() }
    }

    pub fn spend(&mut self, operations: usize, span: &Span) -> Result<()> {
        self.operations_left = self.operations_left.checked_sub(operations as u64).ok_or_else(|| {
            let error = self.limits.exceeded(Limit::ProgramSize).at(span);
            error.help("each call of a function makes a copy of it; a loop does not")
        })?;
        Ok(())
    }

    /// Goes one level deeper, at the cost of one operation.
    pub fn descend(&mut self, span: &Span) -> Result<Level> {
        self.spend(1, span)?;
        self.limits
            .check_inlined_depth(Rc::strong_count(&self.levels) as u64)
            .map_err(|error| error.at(span))?;
        Ok(Level { _counted: Rc::clone(&self.levels) })
    }
}
