//! Long arrays, kept in plain memory and read or written one lane at a time.
//!
//! Their elements have no columns. Each trial has cells of its own, which stay where they are when
//! lanes are gathered, and which only an active lane writes to. So no scope saves or moves them.

use std::ops::Range;

use super::buffer::{Buffer, LANES, Lane};
use super::column::{Column, Stored, by_width};
use super::frame::{Frame, Width};
use super::mask::Mask;
use super::pass::map;
use crate::ir::bounds::Bounds;
use crate::ir::{Program, Var};

/// Fewer trials are played at a time if they would need more cells than this, but not fewer than that.
const MOST_CELLS: usize = 1 << 21;
const FEWEST_TRIALS: usize = 64;

/// Which variables are kept in memory.
#[derive(Default)]
pub struct Addresses {
    /// Each variable's row of cells. The elements of an array have theirs in order.
    rows: Vec<Option<u32>>,
    count: usize,
}

impl Addresses {
    /// Those of the arrays that are longer than this.
    pub fn new(program: &Program, longer_than: usize) -> Self {
        let mut arrays = program.arrays();
        arrays.retain(|vars| vars.len() > longer_than);
        let mut addresses = Self::default();
        for Range { start, end } in arrays {
            addresses.rows.resize(start, None);
            addresses.rows.extend((addresses.count as u32..).take(end - start).map(Some));
            addresses.count += end - start;
        }
        addresses
    }

    #[inline]
    pub fn row(&self, var: Var) -> Option<usize> {
        self.rows.get(var).copied().flatten().map(|row| row as usize)
    }

    /// The most trials that are played at a time. It is part of what a seed means.
    pub fn trials(&self) -> usize {
        (MOST_CELLS / self.count.max(1)).next_power_of_two().clamp(FEWEST_TRIALS, LANES)
    }
}

pub struct Memory {
    rows: usize,
    /// The cells in a row, one for each trial.
    trials: usize,
    /// They hold for every cell, and decide the cells' width.
    bounds: Bounds,
    cells: Vec<i32>,
    /// Each lane's trial.
    pub trial_of: Column,
}

impl Memory {
    pub fn new(addresses: &Addresses) -> Self {
        let (bounds, trial_of) = (Bounds::exactly(0), Column::same(0));
        Self { rows: addresses.count, trials: 0, bounds, cells: Vec::new(), trial_of }
    }

    /// Makes ready for a frame of new trials. The cells keep what earlier ones left in them.
    pub fn begin(&mut self, frame: Frame) {
        if self.rows > 0 {
            let mut trials = Buffer::<i16>::spare();
            trials.own(0)[..frame.lanes].iter_mut().zip(0..).for_each(|(trial, lane)| *trial = lane);
            self.trial_of = Column::new(Bounds { low: 0, high: frame.lanes as i32 - 1 }, trials);
            self.trials = frame.lanes;
            self.cells.resize(self.words(Width::of(self.bounds)), 0);
        }
    }

    fn words(&self, width: Width) -> usize {
        by_width!(width, T => (self.rows * self.trials * size_of::<T>()).div_ceil(size_of::<i32>()))
    }

    /// Each lane's cell in the row that is so many `places` after `row`.
    pub fn read(&self, row: usize, places: Column, frame: Frame) -> Column {
        by_width!(Width::of(self.bounds), T => self.read_as::<T>(row, places, frame)).tightened(frame)
    }

    fn read_as<T: Stored>(&self, row: usize, places: Column, frame: Frame) -> Column {
        let cells: &[T] = &bytemuck::cast_slice(&self.cells)[row * self.trials..];
        let mut values = Buffer::spare();
        let out = &mut values.own(0)[..frame.lanes];
        if let Some(place) = places.bounds.single().filter(|_| frame.lanes == self.trials) {
            out.copy_from_slice(&cells[place as usize * self.trials..][..self.trials]);
        } else {
            let cell_of = self.cell_of(places, frame);
            out.iter_mut().enumerate().for_each(|(lane, value)| *value = cells[cell_of(lane)]);
        }
        Column::new(self.bounds, values)
    }

    /// Writes to the cells that [`Self::read`] reads, but only for the active lanes.
    pub fn write(&mut self, row: usize, places: Column, value: Column, active: Option<&Mask>, frame: Frame) {
        let fits = Width::of(value.bounds) <= Width::of(self.bounds);
        let value = if fits { value } else { value.tightened(frame) };
        self.widen(value.bounds);
        by_width!(Width::of(self.bounds), T => self.write_as::<T>(row, places, value, active, frame));
    }

    fn write_as<T: Stored>(
        &mut self,
        row: usize,
        places: Column,
        value: Column,
        active: Option<&Mask>,
        frame: Frame,
    ) {
        let (values, trials) = (value.buffer::<T>(frame), self.trials);
        let whole_row = places.bounds.single().filter(|_| frame.lanes == trials && active.is_none());
        if let Some(place) = whole_row {
            let cells = &mut bytemuck::cast_slice_mut(&mut self.cells)[(row + place as usize) * trials..];
            return cells[..trials].copy_from_slice(&values[..trials]);
        }
        let cell_of = self.cell_of(places, frame);
        let cells = &mut bytemuck::cast_slice_mut(&mut self.cells)[row * trials..];
        let write = |lane: usize| cells[cell_of(lane)] = values[lane];
        match active {
            Some(active) => active.list(frame).iter().for_each(write),
            None => (0..frame.lanes).for_each(write),
        }
    }

    fn cell_of(&self, places: Column, frame: Frame) -> impl Fn(usize) -> usize + use<> {
        let (places, trial_of) = (places.buffer::<i32>(frame), self.trial_of.clone().buffer::<i16>(frame));
        let trials = self.trials;
        move |lane| places[lane % LANES] as usize * trials + trial_of[lane % LANES] as usize
    }

    fn widen(&mut self, bounds: Bounds) {
        let old = Width::of(self.bounds);
        self.bounds = self.bounds.join(bounds);
        if let new = Width::of(self.bounds)
            && new > old
        {
            let mut cells = vec![0; self.words(new)];
            by_width!(old, Old => by_width!(new, New => copy::<Old, New>(&self.cells, &mut cells)));
            self.cells = cells;
        }
    }
}

fn copy<Old: Lane, New: Lane>(from: &[i32], to: &mut [i32]) {
    map(bytemuck::cast_slice_mut(to), bytemuck::cast_slice(from), |value: Old| New::cut(value.into()));
}
