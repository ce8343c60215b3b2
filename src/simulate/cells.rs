//! One long array's cells, for all the trials of a frame.
//!
//! They lie in tiles of 64 trials, within which those of one place stand side by side. So a place
//! is read for all trials a vector at a time, and neighbouring lanes stay within a few pages
//! whichever places they want. A cell is as narrow as its values allow.

use super::buffer::{Buffer, GROUP, Lane};
use super::column::{Column, by_width};
use super::frame::{Frame, Width, kernel};
use super::mask::Words;
use super::pass::map;
use crate::ir::bounds::Bounds;

/// Lanes are taken in runs of this many, since the compiler unrolls no loop that checks an index.
const AT_ONCE: usize = 8;

pub struct Cells {
    /// How many each trial has.
    pub len: usize,
    /// They hold for every cell, and decide the cells' width.
    bounds: Bounds,
    words: Vec<u64>,
}

/// A cell for each lane.
pub enum Target {
    /// That at this place, where the lanes are the trials.
    Place(usize),
    /// That at the lane's [`Cells::address`].
    Each(Buffer<i32>),
}

/// What some of a cell's bits are to become.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    pub bits: i32,
    pub value: i32,
}

impl Cells {
    pub fn new(len: usize) -> Self {
        Self { len, bounds: Bounds::exactly(0), words: Vec::new() }
    }

    /// It wraps, since the surplus lanes of a frame hold anything.
    #[inline(always)]
    pub fn address(len: i32, place: i32, trial: i32) -> i32 {
        let within = trial & (GROUP as i32 - 1);
        (trial - within).times(len).plus(place.times(GROUP as i32)).plus(within)
    }

    pub fn make_room(&mut self, tiles: usize) {
        self.words.resize(tiles * self.len * by_width!(Width::of(self.bounds), T => T::BITS as usize), 0);
    }

    pub fn read(&self, target: &Target, frame: Frame) -> Column {
        by_width!(Width::of(self.bounds), T => Column::new(self.bounds, self.gather::<T>(target, frame)))
    }

    pub fn write(&mut self, target: &Target, value: Column, frame: Frame) {
        let fits = Width::of(value.bounds) <= Width::of(self.bounds);
        let value = if fits { value } else { value.tightened(frame) };
        self.widen(value.bounds);
        by_width!(Width::of(self.bounds), T => {
            self.scatter::<T>(target, &value.buffer(frame), frame, |_, value| value)
        });
    }

    /// `T` must be the cells' own width.
    pub fn gather<T: Lane>(&self, target: &Target, frame: Frame) -> Buffer<T> {
        let (all, mut values) = (bytemuck::cast_slice::<_, T>(&self.words), Buffer::spare());
        let out = &mut values.own(0)[..frame.padded()];
        match target {
            Target::Place(place) => {
                let rows = all.as_chunks::<GROUP>().0[*place..].iter().step_by(self.len);
                out.as_chunks_mut().0.iter_mut().zip(rows).for_each(|(out, row)| *out = *row);
            }
            Target::Each(cells) => {
                for (out, cells) in
                    out.as_chunks_mut::<AT_ONCE>().0.iter_mut().zip(cells.as_chunks::<AT_ONCE>().0)
                {
                    map(out, cells, |cell| all[cell as u32 as usize]);
                }
            }
        }
        values
    }

    /// Makes each lane's cell `new(cell, value)`. `T` must be the cells' own width.
    pub fn scatter<T: Lane>(
        &mut self,
        target: &Target,
        values: &Buffer<T>,
        frame: Frame,
        new: impl Fn(T, T) -> T,
    ) {
        let all = bytemuck::cast_slice_mut::<_, T>(&mut self.words);
        match target {
            Target::Place(place) => {
                let rows = all.as_chunks_mut::<GROUP>().0[*place..].iter_mut().step_by(self.len);
                for (row, &values) in rows.zip(values.as_chunks::<GROUP>().0) {
                    *row = std::array::from_fn(|trial| new(row[trial], values[trial]));
                }
            }
            Target::Each(cells) => {
                let mut change = |cells: &[i32], values: &[T]| {
                    for (&cell, &value) in cells.iter().zip(values) {
                        let cell = &mut all[cell as u32 as usize];
                        *cell = new(*cell, value);
                    }
                };
                let (runs, rest) = cells[..frame.lanes].as_chunks::<AT_ONCE>();
                runs.iter()
                    .zip(values.as_chunks::<AT_ONCE>().0)
                    .for_each(|(cells, values)| change(cells, values));
                change(rest, &values[frame.lanes - rest.len()..]);
            }
        }
    }

    /// Patches the cells from `first` on, for these trials.
    pub fn fill(&mut self, first: usize, patches: &[Patch], trials: &Words, frame: Frame) {
        let len = self.len;
        by_width!(Width::of(self.bounds), T => {
            let tiles = bytemuck::cast_slice_mut::<_, T>(&mut self.words).as_chunks_mut::<GROUP>().0.chunks_mut(len).zip(trials);
            kernel!(frame, _ => for (tile, &trials) in tiles.filter(|tile| *tile.1 != 0) {
                let chosen: [T; GROUP] = std::array::from_fn(|trial| -((trials >> trial & 1) as T));
                for (row, &Patch { bits, value }) in tile[first..].iter_mut().zip(patches) {
                    for (cell, &chosen) in row.iter_mut().zip(&chosen) {
                        *cell ^= (*cell ^ value as T) & bits as T & chosen;
                    }
                }
            })
        });
    }

    /// Lets the cells hold these values too.
    pub fn widen(&mut self, bounds: Bounds) {
        let old = Width::of(self.bounds);
        self.bounds = self.bounds.join(bounds);
        if let new = Width::of(self.bounds)
            && new > old
        {
            by_width!(old, Old => by_width!(new, New => self.words = widened::<Old, New>(&self.words)));
        }
    }
}

fn widened<Old: Lane, New: Lane>(words: &[u64]) -> Vec<u64> {
    let mut wider = vec![0; words.len() * size_of::<New>() / size_of::<Old>()];
    map(bytemuck::cast_slice_mut(&mut wider), bytemuck::cast_slice(words), |value: Old| {
        New::cut(value.into())
    });
    wider
}
