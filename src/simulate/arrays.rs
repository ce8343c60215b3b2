//! Arrays, read and written at a place that differs from lane to lane. Each element of a short
//! one is a column, and takes a pass.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::column::{Column, by_width, working_width};
use super::counters::{Bump, Counters};
use super::frame::Frame;
use super::lookup::clamped;
use super::machine::Machine;
use super::pass::rewrite;
use crate::ir::bounds::Bounds;
use crate::ir::{Expr, Halt, Op, Var};

impl Machine<'_> {
    pub(super) fn element(&self, vars: &Range<Var>, index: Column) -> Column {
        let (frame, places) = (self.frame, clamped(index, vars.len(), self.frame));
        if let Some((array, _)) = self.script.layout.find(vars.start) {
            return self.memory.read(array, places, frame);
        }
        let (places, element) = (places.narrowed(frame), |at| self.read(vars.start + at as usize));
        let Bounds { low, high } = places.bounds;
        (low + 1..=high).fold(element(low), |found, at| replace_at(&places, at, element(at), found, frame))
    }

    pub(super) fn set_element(&mut self, vars: &Range<Var>, index: Var, value: &Expr) -> Result<(), Halt> {
        let (frame, places) = (self.frame, clamped(self.read(index), vars.len(), self.frame));
        if let Some((array, _)) = self.script.layout.find(vars.start) {
            let value = self.eval(value)?;
            self.memory.write(array, places, value, self.active.as_ref(), frame);
            return Ok(());
        }
        let (reach, var) = (places.bounds, |at| vars.start + at as usize);
        if let Expr::Binary { op: op @ (Op::Add | Op::Sub), left, right, site } = value
            && let Expr::Element { vars: read, index: place } = &**left
            && (read, &**place) == (vars, &Expr::Var(index))
            && places.varies()
        {
            let amount = self.eval(right)?.narrowed(frame);
            let bump = |at| Bump {
                window: Bounds::exactly(at),
                var: var(at),
                op: *op,
                amount: amount.clone(),
                site: *site,
            };
            return self
                .bump(Counters { tested: places, bumps: (reach.low..=reach.high).map(bump).collect() });
        }
        let value = self.eval(value)?;
        if let Some(at) = reach.single() {
            self.registers.set(var(at), Some(value));
            return Ok(());
        }
        let (places, value) = (self.parked(places), value.narrowed(frame));
        for at in reach.low..=reach.high {
            let old = self.registers.lend(var(at));
            self.registers.put_back(var(at), replace_at(&places, at, value.clone(), old, frame));
        }
        Ok(())
    }
}

/// `new` in the lanes whose index is `place`, and `old` in the others.
fn replace_at(index: &Column, place: i32, new: Column, old: Column, frame: Frame) -> Column {
    let bounds = new.bounds.join(old.bounds);
    by_width!(working_width(bounds.join(index.bounds), [&new, &old], frame), T => {
        let (index, new) = (index.clone().operand::<T>(frame), new.operand::<T>(frame));
        let (index, new, place) = (index.view(), new.view(), place as T);
        Column::new(bounds, rewrite!(old.operand::<T>(frame), frame, |old, at| index.at(at).simd_eq(place).select(new.at(at), old)))
    })
}
