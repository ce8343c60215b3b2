//! Long arrays, kept in plain memory and read or written one lane at a time.
//!
//! Their elements have no columns. Each trial has cells of its own, which stay where they are when
//! lanes are gathered, and which only an active lane changes. So no scope saves or moves them.

use super::arithmetic::nonzero;
use super::buffer::{Buffer, GROUP, GROUPS};
use super::cells::{Cells, Patch, Target};
use super::column::{Column, Stored, by_width, extremes};
use super::flags;
use super::frame::{Frame, Width, kernel};
use super::layout::Layout;
use super::mask::Mask;
use super::movement::select;
use crate::ir::bounds::Bounds;

pub struct Memory<'p> {
    layout: &'p Layout,
    arrays: Vec<Cells>,
    trials: usize,
    /// Each lane's trial.
    pub trial_of: Column,
}

impl<'p> Memory<'p> {
    pub fn new(layout: &'p Layout) -> Self {
        let arrays = layout
            .arrays
            .iter()
            .map(|array| Cells::new(array.vars.len().div_ceil(array.per_cell())))
            .collect();
        Self { layout, arrays, trials: 0, trial_of: Column::same(0) }
    }

    /// Makes ready for a frame of new trials. The cells keep what earlier ones left in them.
    pub fn begin(&mut self, frame: Frame) {
        if !self.arrays.is_empty() {
            let mut trials = Buffer::<i16>::spare();
            trials.own(0)[..frame.lanes].iter_mut().zip(0..).for_each(|(trial, lane)| *trial = lane);
            self.trial_of = Column::new(Bounds { low: 0, high: frame.lanes as i32 - 1 }, trials);
            self.trials = frame.lanes;
            self.arrays.iter_mut().for_each(|cells| cells.make_room(frame.groups()));
        }
    }

    pub fn read(&self, array: usize, places: Column, frame: Frame) -> Column {
        let (cells, target) = (&self.arrays[array], self.target(array, &places, frame));
        if self.layout.arrays[array].is_flags {
            flags::read(cells, &target, places, frame)
        } else {
            cells.read(&target, frame).tightened(frame)
        }
    }

    /// Writes to the elements that [`Self::read`] reads, but only for the active lanes.
    pub fn write(
        &mut self,
        array: usize,
        places: Column,
        value: Column,
        active: Option<&Mask>,
        frame: Frame,
    ) {
        let (target, cells) = (self.target(array, &places, frame), &mut self.arrays[array]);
        if self.layout.arrays[array].is_flags {
            let active = active.cloned().unwrap_or_else(|| Mask::uniform(true, frame));
            let raised = nonzero(value, frame).zip(&active, frame, |raised, active| raised & active);
            let lowered = active.zip(&raised, frame, |active, raised| active & !raised);
            flags::write(cells, &target, places.clone(), true, &raised, frame);
            flags::write(cells, &target, places, false, &lowered, frame);
        } else if let Some(active) = active {
            cells.write(&target, select(active, value, cells.read(&target, frame), frame), frame);
        } else {
            cells.write(&target, value, frame);
        }
    }

    /// Sets the elements from `first` on, for the active lanes.
    pub fn fill(&mut self, array: usize, first: usize, values: &[i32], active: Option<&Mask>, frame: Frame) {
        let active = active.cloned().unwrap_or_else(|| Mask::uniform(true, frame));
        let mut trials = [0; GROUPS];
        if frame.lanes == self.trials {
            trials[..frame.groups()].copy_from_slice(&active.words()[..frame.groups()]);
        } else {
            for trial in active.list(frame).iter().map(|lane| self.trial_of.lane(lane) as usize) {
                trials[trial / GROUP] |= 1 << (trial % GROUP);
            }
        }
        let cells = &mut self.arrays[array];
        if self.layout.arrays[array].is_flags {
            cells.fill(first / flags::PER_CELL, &flags::patches(first, values), &trials, frame);
        } else {
            let patches: Vec<_> = values.iter().map(|&value| Patch { bits: !0, value }).collect();
            cells.widen(extremes(values, frame));
            cells.fill(first, &patches, &trials, frame);
        }
    }

    /// The cells of the elements at these places.
    fn target(&self, array: usize, places: &Column, frame: Frame) -> Target {
        let (len, shift) = (self.arrays[array].len as i32, self.layout.arrays[array].per_cell().ilog2());
        match places.bounds.single() {
            Some(place) if frame.lanes == self.trials => Target::Place(place as usize >> shift),
            _ => Target::Each(by_width!(Width::of(places.bounds).max(Width::Short), T => {
                self.addresses::<T>(len, shift, places.clone(), frame)
            })),
        }
    }

    fn addresses<T: Stored>(&self, len: i32, shift: u32, places: Column, frame: Frame) -> Buffer<i32> {
        let (places, trials) = (places.buffer::<T>(frame), self.trial_of.clone().buffer::<i16>(frame));
        let mut addresses = Buffer::spare();
        let out = &mut addresses.own(0)[..frame.padded()];
        kernel!(frame, _ => locate(out, len, shift, &places[..], &trials[..]));
        out[frame.lanes..].fill(0);
        addresses
    }
}

#[inline(always)]
fn locate<T: Stored>(out: &mut [i32], len: i32, shift: u32, places: &[T], trials: &[i16]) {
    for ((out, &place), &trial) in out.iter_mut().zip(places).zip(trials) {
        *out = Cells::address(len, place.into() >> shift, trial.into());
    }
}
