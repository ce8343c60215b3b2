//! Arrays, read and written at a place that differs from lane to lane. Each element is a column.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::buffer::Buffer;
use super::column::{Column, Stored, by_width, working_width};
use super::counters::{Bump, Counters};
use super::frame::Frame;
use super::lookup::clamped;
use super::machine::Machine;
use super::pass::rewrite;
use crate::ir::bounds::Bounds;
use crate::ir::{Expr, Halt, Op, Var};

/// Up to this many elements, a vector pass for each beats going lane by lane.
const MOST_PASSES: u64 = 64;

impl Machine<'_> {
    pub(super) fn element(&self, vars: &Range<Var>, index: Column) -> Column {
        let (frame, index) = (self.frame, clamped(index, vars.len(), self.frame).narrowed(self.frame));
        let (Bounds { low, high }, element) = (index.bounds, |at| self.read(vars.start + at as usize));
        if self.suits_passes(index.bounds) {
            return (low + 1..=high)
                .fold(element(low), |found, at| replace_at(&index, at, element(at), found, frame));
        }
        let (elements, mut found): (Vec<Column>, _) =
            ((low..=high).map(element).collect(), Buffer::<i32>::spare());
        for (lane, found) in found.own(0)[..frame.lanes].iter_mut().enumerate() {
            *found = elements[(index.lane(lane) - low) as usize].lane(lane);
        }
        Column::new(Bounds::ANY, found).tightened(frame)
    }

    pub(super) fn set_element(&mut self, vars: &Range<Var>, index: Var, value: &Expr) -> Result<(), Halt> {
        let (frame, places) = (self.frame, clamped(self.read(index), vars.len(), self.frame));
        let (reach, var) = (places.bounds, |at| vars.start + at as usize);
        if let Expr::Binary { op: op @ (Op::Add | Op::Sub), left, right, site } = value
            && let Expr::Element { vars: read, index: place } = &**left
            && (read, &**place) == (vars, &Expr::Var(index))
            && places.varies()
            && self.suits_passes(reach)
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
        let mut elements: Vec<Column> =
            (reach.low..=reach.high).map(|at| self.registers.lend(var(at))).collect();
        if self.suits_passes(reach) {
            let replace = |(old, at)| replace_at(&places, at, value.clone(), old, frame);
            elements = elements.into_iter().zip(reach.low..).map(replace).collect();
        } else {
            let bounds = elements.iter().fold(value.bounds, |bounds, old| bounds.join(old.bounds));
            elements = by_width!(frame.width(bounds), T => store_each::<T>(elements, reach.low, &places, &value, frame));
        }
        elements.into_iter().zip(reach.low..).for_each(|(new, at)| self.registers.put_back(var(at), new));
        Ok(())
    }

    fn suits_passes(&self, places: Bounds) -> bool {
        places.width() <= if self.frame.tuning.shuffles { MOST_PASSES } else { 1 }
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

/// Stores each lane's value in the element that it names, if that is one of these, from `first` on.
fn store_each<T: Stored>(
    elements: Vec<Column>,
    first: i32,
    places: &Column,
    value: &Column,
    frame: Frame,
) -> Vec<Column> {
    let mut stored: Vec<(Bounds, Buffer<T>)> =
        elements.into_iter().map(|old| (old.bounds.join(value.bounds), old.buffer(frame))).collect();
    let mut outs: Vec<_> = stored.iter_mut().map(|element| element.1.own(frame.lanes)).collect();
    for lane in 0..frame.lanes {
        if let Some(out) = outs.get_mut((places.lane(lane) - first) as usize) {
            out[lane] = T::cut(value.lane(lane));
        }
    }
    stored.into_iter().map(|(bounds, buffer)| Column::new(bounds, buffer)).collect()
}
