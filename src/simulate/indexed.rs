//! Tables and arrays, read and written at a place that differs from lane to lane.

use std::ops::Range;

use super::arithmetic;
use super::bounds::Bounds;
use super::buffer::Buffer;
use super::column::{Column, Stored, map};
use super::machine::Machine;
use super::movement::Mask;
use crate::ir::{Op, Var, place};

impl Machine<'_> {
    pub(super) fn look_up(&self, table: &[i32], index: Column) -> Column {
        let entries = table[places(&index, table.len())].iter().map(|&entry| Bounds::exactly(entry));
        let bounds = entries.reduce(Bounds::join).expect("a table has entries");
        match bounds.single() {
            Some(entry) => Column::same(entry),
            None if self.frame.is_narrow(bounds) => Column::new(bounds, self.entries::<i16>(table, index)),
            None => Column::new(bounds, self.entries::<i32>(table, index)),
        }
    }

    fn entries<T: Stored>(&self, table: &[i32], index: Column) -> Buffer<T> {
        let (index, mut entries) = (index.buffer::<i32>(self.frame), Buffer::spare());
        let out = &mut entries.own(0)[..self.frame.lanes];
        map(out, &index[..], |index| T::cut(table[place(index, table.len())]));
        entries
    }

    pub(super) fn element(&self, vars: &Range<Var>, index: &Column) -> Column {
        let places = places(index, vars.len());
        let first = self.read(vars.start + places.start);
        places.skip(1).fold(first, |earlier, at| {
            self.lanes_where(index, Op::Ge, at).select(self.read(vars.start + at), earlier, self.frame)
        })
    }

    pub(super) fn set_element(&mut self, vars: &Range<Var>, index: &Column, value: &Column) {
        let places = places(index, vars.len());
        for at in places.clone() {
            let test = match (at == places.start, at + 1 == places.end) {
                (true, true) => None,
                (true, false) => Some(Op::Le),
                (false, true) => Some(Op::Ge),
                (false, false) => Some(Op::Eq),
            };
            let old = self.registers[vars.start + at].take().expect("an array is set before it is used");
            self.registers[vars.start + at] = Some(match test {
                Some(op) => self.lanes_where(index, op, at).select(value.clone(), old, self.frame),
                None => value.clone(),
            });
        }
    }

    fn lanes_where(&self, index: &Column, op: Op, at: usize) -> Mask {
        let at = Column::same(at as i32);
        Mask::new(arithmetic::unchecked(op, index.clone(), at, Bounds::TRUTH, self.frame), self.frame)
    }
}

/// The places, of so many, that some lane may name.
fn places(index: &Column, len: usize) -> Range<usize> {
    place(index.bounds.low, len)..place(index.bounds.high, len) + 1
}
