//! One long array's cells, for all the trials of a frame.
//!
//! They lie in tiles of 64 trials, within which those of one element stand side by side. So an
//! element is read for all trials a vector at a time, and neighbouring lanes stay within a few
//! pages whichever elements they want. A cell is as narrow as its values allow, and a flag's is one bit.

use super::arithmetic::nonzero;
use super::buffer::{Buffer, GROUP, Lane};
use super::column::{Column, Stored, by_width, extremes};
use super::frame::{Frame, Width, kernel};
use super::mask::{Mask, Words, mask};
use super::pass::map;
use crate::ir::bounds::Bounds;

pub struct Cells {
    pub len: usize,
    is_flags: bool,
    /// They hold for every cell, and decide the cells' width.
    bounds: Bounds,
    words: Vec<u64>,
}

/// A cell for each lane.
pub enum Target {
    /// That of this element, where the lanes are the trials.
    Element(usize),
    /// That at the lane's [`Cells::address`].
    Each(Buffer<i32>),
}

impl Cells {
    pub fn new(len: usize, is_flags: bool) -> Self {
        Self { len, is_flags, bounds: Bounds::exactly(0), words: Vec::new() }
    }

    /// It wraps, since the surplus lanes of a frame hold anything.
    #[inline(always)]
    pub fn address(len: i32, place: i32, trial: i32) -> i32 {
        let within = trial & (GROUP as i32 - 1);
        (trial - within).times(len).plus(place.times(GROUP as i32)).plus(within)
    }

    pub fn make_room(&mut self, tiles: usize) {
        let bits = if self.is_flags { 1 } else { by_width!(Width::of(self.bounds), T => T::BITS) };
        self.words.resize(tiles * self.len * bits as usize, 0);
    }

    pub fn read(&self, target: Target, frame: Frame) -> Column {
        if !self.is_flags {
            return by_width!(Width::of(self.bounds), T => self.read_as::<T>(target, frame)).tightened(frame);
        }
        let (words, len) = (&self.words[..], self.len);
        let flag = |&cell: &i32| words[cell as u32 as usize / GROUP] >> (cell as usize % GROUP) & 1;
        let flags = match target {
            Target::Element(place) => mask!(frame, |_, tile| words[tile * len + place]),
            Target::Each(cells) => {
                let groups = cells.as_chunks::<GROUP>().0;
                mask!(frame, |_, group| {
                    let mut word = 0;
                    for cell in groups[group].iter().rev() {
                        word = 2 * word + flag(cell);
                    }
                    word
                })
            }
        };
        Column::truths(flags, frame)
    }

    fn read_as<T: Stored>(&self, target: Target, frame: Frame) -> Column {
        let (all, mut values) = (bytemuck::cast_slice::<_, T>(&self.words), Buffer::spare());
        let out = &mut values.own(0)[..frame.padded()];
        match target {
            Target::Element(place) => {
                let rows = all.as_chunks::<GROUP>().0[place..].iter().step_by(self.len);
                out.as_chunks_mut().0.iter_mut().zip(rows).for_each(|(out, row)| *out = *row);
            }
            Target::Each(cells) => {
                for (out, cells) in out.as_chunks_mut::<8>().0.iter_mut().zip(cells.as_chunks::<8>().0) {
                    map(out, cells, |cell| all[cell as u32 as usize]);
                }
            }
        }
        Column::new(self.bounds, values)
    }

    /// A [`Target::Element`] is only for when every lane is active.
    pub fn write(&mut self, target: Target, value: Column, active: Option<&Mask>, frame: Frame) {
        if self.is_flags {
            return self.write_flags(target, nonzero(value, frame), active, frame);
        }
        let fits = Width::of(value.bounds) <= Width::of(self.bounds);
        let value = if fits { value } else { value.tightened(frame) };
        self.widen(value.bounds);
        by_width!(Width::of(self.bounds), T => self.write_as::<T>(target, value.buffer(frame), active, frame));
    }

    fn write_flags(&mut self, target: Target, flags: Mask, active: Option<&Mask>, frame: Frame) {
        let words = &mut self.words[..];
        let cells = match target {
            Target::Element(place) => {
                let rows = words[place..].iter_mut().step_by(self.len);
                return rows.zip(flags.words()).for_each(|(row, flags)| *row = *flags);
            }
            Target::Each(cells) => cells,
        };
        let (groups, all) = (cells.as_chunks::<GROUP>().0, Mask::uniform(true, frame));
        let lanes = active.unwrap_or(&all).words()[..frame.groups()].iter().zip(flags.words());
        kernel!(frame, _ => for ((&active, &flags), cells) in lanes.zip(groups) {
            for_each_cell(active & flags, cells, |cell| words[cell / GROUP] |= 1 << (cell % GROUP));
            for_each_cell(active & !flags, cells, |cell| words[cell / GROUP] &= !(1 << (cell % GROUP)));
        });
    }

    fn write_as<T: Lane>(&mut self, target: Target, values: Buffer<T>, active: Option<&Mask>, frame: Frame) {
        let (all, values) = (bytemuck::cast_slice_mut::<_, T>(&mut self.words), &*values);
        match (target, active) {
            (Target::Element(place), _) => {
                let rows = all.as_chunks_mut::<GROUP>().0[place..].iter_mut().step_by(self.len);
                rows.zip(values.as_chunks().0).for_each(|(row, values)| *row = *values);
            }
            (Target::Each(cells), Some(active)) => {
                let cells = &*cells;
                active.list(frame).iter().for_each(|lane| all[cells[lane] as u32 as usize] = values[lane]);
            }
            (Target::Each(cells), None) => {
                cells[..frame.lanes]
                    .iter()
                    .zip(values)
                    .for_each(|(&cell, &value)| all[cell as u32 as usize] = value);
            }
        }
    }

    /// Sets the elements from `first` on, for these trials.
    pub fn fill(&mut self, first: usize, values: &[i32], trials: &Words, frame: Frame) {
        let len = self.len;
        if self.is_flags {
            let tiles = self.words.chunks_mut(len).zip(trials);
            return kernel!(frame, _ => for (tile, &trials) in tiles {
                for (row, &flag) in tile[first..].iter_mut().zip(values) {
                    *row = *row & !trials | -i64::from(flag) as u64 & trials;
                }
            });
        }
        self.widen(extremes(values, frame));
        by_width!(Width::of(self.bounds), T => {
            let tiles = bytemuck::cast_slice_mut::<_, T>(&mut self.words).as_chunks_mut::<GROUP>().0.chunks_mut(len).zip(trials);
            kernel!(frame, _ => for (tile, &trials) in tiles.filter(|tile| *tile.1 != 0) {
                let chosen: [T; GROUP] = std::array::from_fn(|trial| -((trials >> trial & 1) as T));
                for (row, &value) in tile[first..].iter_mut().zip(values) {
                    for (cell, chosen) in row.iter_mut().zip(chosen) {
                        *cell = *cell & !chosen | value as T & chosen;
                    }
                }
            })
        });
    }

    fn widen(&mut self, bounds: Bounds) {
        let old = Width::of(self.bounds);
        self.bounds = self.bounds.join(bounds);
        if let new = Width::of(self.bounds)
            && new > old
        {
            by_width!(old, Old => by_width!(new, New => self.words = widened::<Old, New>(&self.words)));
        }
    }
}

#[inline(always)]
fn for_each_cell(mut lanes: u64, cells: &[i32; GROUP], mut visit: impl FnMut(usize)) {
    while lanes != 0 {
        visit(cells[lanes.trailing_zeros() as usize % GROUP] as u32 as usize);
        lanes &= lanes - 1;
    }
}

fn widened<Old: Lane, New: Lane>(words: &[u64]) -> Vec<u64> {
    let mut wider = vec![0; words.len() * size_of::<New>() / size_of::<Old>()];
    map(bytemuck::cast_slice_mut(&mut wider), bytemuck::cast_slice(words), |value: Old| {
        New::cut(value.into())
    });
    wider
}
