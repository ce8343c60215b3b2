//! Long arrays, kept in plain memory and read or written one lane at a time.
//!
//! Their elements have no columns. Each trial has cells of its own, which stay where they are when
//! lanes are gathered, and which only an active lane writes to. So no scope saves or moves them.

use super::buffer::{Buffer, GROUP, GROUPS};
use super::cells::{Cells, Target};
use super::column::{Column, Stored, by_width};
use super::frame::{Frame, Width, kernel};
use super::layout::Layout;
use super::mask::Mask;
use crate::ir::bounds::Bounds;

pub struct Memory {
    arrays: Vec<Cells>,
    trials: usize,
    /// Each lane's trial.
    pub trial_of: Column,
}

impl Memory {
    pub fn new(layout: &Layout) -> Self {
        let arrays = layout.arrays.iter().map(|array| Cells::new(array.vars.len(), array.is_flags));
        Self { arrays: arrays.collect(), trials: 0, trial_of: Column::same(0) }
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
        self.arrays[array].read(self.target(array, places, frame.lanes, frame), frame)
    }

    /// Writes to the cells that [`Self::read`] reads, but only for the active lanes.
    pub fn write(
        &mut self,
        array: usize,
        places: Column,
        value: Column,
        active: Option<&Mask>,
        frame: Frame,
    ) {
        let target = self.target(array, places, active.map_or(frame.lanes, |active| active.count), frame);
        self.arrays[array].write(target, value, active, frame);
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
        self.arrays[array].fill(first, values, &trials, frame);
    }

    /// The cells at these places, of which so many are wanted.
    fn target(&self, array: usize, places: Column, wanted: usize, frame: Frame) -> Target {
        match places.bounds.single() {
            Some(place) if wanted == self.trials => Target::Element(place as usize),
            _ => Target::Each(by_width!(Width::of(places.bounds).max(Width::Short), T => {
                self.addresses::<T>(self.arrays[array].len, places, frame)
            })),
        }
    }

    fn addresses<T: Stored>(&self, len: usize, places: Column, frame: Frame) -> Buffer<i32> {
        let (places, trials) = (places.buffer::<T>(frame), self.trial_of.clone().buffer::<i16>(frame));
        let mut addresses = Buffer::spare();
        let out = &mut addresses.own(0)[..frame.padded()];
        kernel!(frame, _ => locate(out, len as i32, &places[..], &trials[..]));
        out[frame.lanes..].fill(0);
        addresses
    }
}

#[inline(always)]
fn locate<T: Stored>(out: &mut [i32], len: i32, places: &[T], trials: &[i16]) {
    for ((out, &place), &trial) in out.iter_mut().zip(places).zip(trials) {
        *out = Cells::address(len, place.into(), trial.into());
    }
}
