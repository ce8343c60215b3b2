//! Running code for only some of the lanes.
//!
//! Cheap or common code is *masked*: it runs over all lanes, and its results are kept in the active
//! ones. Costly or rare code is *gathered*: its lanes are packed together, run alone and put back.
//! The choice depends on the rule and on how many lanes take part, never on timing.

use super::arithmetic::nonzero;
use super::column::Column;
use super::frame::Frame;
use super::machine::Machine;
use super::mask::Mask;
use super::movement::{Selection, select};
use crate::ir::Var;

/// What to go back to at the end of an arm or a loop.
pub struct Scope {
    frame: Frame,
    active: Option<Mask>,
    /// The lanes that were gathered, and the trial of each lane before that.
    gathered: Option<(Selection, Column)>,
}

/// How a condition divides the active lanes.
pub enum Split {
    /// It holds in all of them, or in none.
    Alike(bool),
    /// It holds in these, and fails in some others.
    Some(Mask),
}

impl Machine<'_> {
    pub(super) fn split(&self, condition: Column) -> Split {
        if let Some(value) = condition.bounds.single() {
            return Split::Alike(value != 0);
        }
        let mut holds = nonzero(condition, self.frame);
        if let Some(active) = &self.active {
            holds = holds.zip(active, self.frame, |holds, active| holds & active);
        }
        if holds.count == 0 || holds.count == self.active_lanes() {
            Split::Alike(holds.count > 0)
        } else {
            Split::Some(holds)
        }
    }

    /// The active lanes, less these.
    pub(super) fn all_but(&self, lanes: &Mask) -> Mask {
        match &self.active {
            Some(active) => lanes.zip(active, self.frame, |lanes, active| active & !lanes),
            None => lanes.zip(lanes, self.frame, |lanes, _| !lanes),
        }
    }

    pub(super) fn active_lanes(&self) -> usize {
        self.active.as_ref().map_or(self.frame.lanes, |active| active.count)
    }

    /// Goes on in the same frame, with these lanes active.
    pub(super) fn mask(&mut self, lanes: Option<Mask>) -> Scope {
        self.registers.open_scope();
        Scope { frame: self.frame, active: std::mem::replace(&mut self.active, lanes), gathered: None }
    }

    /// Makes these lanes the frame. Of the variables that the code touches, it gets its inputs.
    pub(super) fn gather(&mut self, lanes: Mask, inputs: &[Var], touched: &[Var]) -> Scope {
        let (scope, lanes) = (self.mask(None), Selection::new(lanes, self.frame));
        for &var in touched {
            let input = self.registers.get(var).filter(|_| inputs.binary_search(&var).is_ok());
            self.registers.set(var, input.map(|column| lanes.gather(column)));
        }
        self.frame.lanes = lanes.mask.count;
        let trial_of = lanes.gather(&self.memory.trial_of);
        Scope { gathered: Some((lanes, std::mem::replace(&mut self.memory.trial_of, trial_of))), ..scope }
    }

    /// Ends a scope. Its lanes keep their values of `outputs`, and all else is as it was.
    pub(super) fn close(&mut self, scope: Scope, outputs: &[Var]) {
        let (frame, inside) = (scope.frame, self.active_lanes());
        let active = std::mem::replace(&mut self.active, scope.active);
        self.frame = frame;
        match (scope.gathered, active.filter(|_| inside < self.active_lanes())) {
            (Some((lanes, trial_of)), _) => {
                self.memory.trial_of = trial_of;
                self.registers.close_scope(outputs, Some(&|now, before| lanes.scatter(now, before)))
            }
            (None, Some(lanes)) => self
                .registers
                .close_scope(outputs, Some(&|now, before| merged(Some(&lanes), now, before, frame))),
            (None, None) => self.registers.close_scope(outputs, None),
        }
    }

    /// The choice that the costs make, unless the tuning leaves only one way.
    pub(super) fn gathers(&self, is_cheaper: bool) -> bool {
        let tuning = self.frame.tuning;
        !tuning.masking || (tuning.gathering && is_cheaper)
    }

    /// How many of these variables differ from lane to lane.
    pub(super) fn varying(&self, vars: &[Var]) -> usize {
        vars.iter().filter(|&&var| self.registers.get(var).is_some_and(Column::varies)).count()
    }
}

/// `now` in the active lanes, and in the others what they held before, if anything.
pub fn merged(active: Option<&Mask>, now: Column, before: Option<Column>, frame: Frame) -> Column {
    match active.zip(before) {
        Some((active, before)) => select(active, now, before, frame),
        None => now,
    }
}
