//! Counts how often each value of one output comes up.

use fearless_simd::prelude::*;
use rustc_hash::FxHashMap;

use super::arithmetic::compare;
use super::buffer::{GROUP, Lane};
use super::column::{Column, Lanes};
use super::frame::{Frame, kernel};
use super::pass::Vector;
use crate::ir::Op;
use crate::ir::bounds::Bounds;

/// The values that one vector pass counts, and the most passes over bytes that still beat a histogram.
const AT_ONCE: usize = 4;
const MOST_PASSES: usize = 8;
/// The widest run of values that is kept as an array.
const MOST_BINS: u64 = 1 << 17;
/// Counters to a bin. Neighbouring lanes use different ones, so equal values do not wait in line.
const WAYS: usize = 4;
const BYTE_VALUES: usize = 256;

#[derive(Clone, Default)]
pub struct Histogram {
    /// The value of the first bin.
    first: i32,
    bins: Vec<[u64; WAYS]>,
    /// The counts of blocks that fell too far apart for the bins.
    scattered: FxHashMap<i32, u64>,
}

impl Histogram {
    pub fn add(&mut self, mut column: Column, frame: Frame) {
        let lanes = frame.lanes;
        if lanes == 0 {
            return;
        }
        if !self.covers(column.bounds) {
            column = column.tightened(frame);
        }
        if !self.covers(column.bounds) && !self.grow(column.bounds) {
            (0..lanes).for_each(|lane| *self.scattered.entry(column.lane(lane)).or_default() += 1);
            return;
        }
        if column.width().is_some() && column.bounds.width() <= (AT_ONCE * MOST_PASSES) as u64 {
            column = column.narrowed(frame);
        }
        match &column.lanes {
            Lanes::Same => self.bump(column.bounds.low, lanes),
            Lanes::Truths(mask) => {
                self.bump(0, lanes - mask.count);
                self.bump(1, mask.count);
            }
            Lanes::Bytes(values) => self.count(&values[..lanes], &column, frame),
            Lanes::Shorts(values) => self.count(&values[..lanes], &column, frame),
            Lanes::Ints(values) => self.count(&values[..lanes], &column, frame),
        }
    }

    fn count<T: Lane>(&mut self, values: &[T], column: &Column, frame: Frame) {
        let bounds = column.bounds;
        if frame.tuning.quick_tallies && self.count_from_below(values, column, frame) {
            return;
        }
        if frame.tuning.quick_tallies && bounds.width() <= BYTE_VALUES as u64 {
            return self.count_by_low_byte(values, bounds);
        }
        let (first, bins) = (self.first, &mut self.bins[..]);
        let (rounds, rest) = values.as_chunks::<WAYS>();
        for round in rounds {
            for (way, &value) in round.iter().enumerate() {
                bins[value.into().wrapping_sub(first) as u32 as usize][way] += 1;
            }
        }
        rest.iter().for_each(|&value| self.bump(value.into(), 1));
    }

    /// Counts the lowest values in vector passes, and lists the few lanes above them. That suits
    /// counts of items. Does nothing, and says so, where the values are spread out.
    fn count_from_below<T: Lane>(&mut self, values: &[T], column: &Column, frame: Frame) -> bool {
        let (bounds, mut counts, mut uncounted) = (column.bounds, Vec::new(), values.len());
        let most_passes = MOST_PASSES / size_of::<T>();
        let is_narrow = bounds.width() <= (AT_ONCE * most_passes) as u64;
        let sample = &values[..values.len().min(GROUP)];
        let low = sample.iter().filter(|&&value| (value.into().abs_diff(bounds.low) as usize) < AT_ONCE);
        if !is_narrow && 2 * low.count() < sample.len() {
            return false;
        }
        for first in (bounds.low..=bounds.high).step_by(AT_ONCE).take(most_passes) {
            let found = kernel!(frame, simd => count_from(simd, values, first));
            let counted: usize = found.iter().sum();
            counts.extend(found);
            uncounted -= counted;
            if uncounted == 0 || (!is_narrow && (uncounted * 64 < values.len() || counted < uncounted)) {
                break;
            }
        }
        if uncounted * 4 >= values.len() {
            return false;
        } else if uncounted > 0 {
            let above =
                compare(Op::Ge, column.clone(), Column::same(bounds.low + counts.len() as i32), frame);
            above.list(frame).iter().for_each(|lane| self.bump(values[lane].into(), 1));
        }
        (bounds.low..=bounds.high).zip(counts).for_each(|(value, count)| self.bump(value, count));
        true
    }

    /// For values that their low bytes tell apart. A byte needs no offset and no check as an index.
    fn count_by_low_byte<T: Lane>(&mut self, values: &[T], bounds: Bounds) {
        let byte = |value: i32| usize::from(value as u8);
        let mut ways = [[0_u32; BYTE_VALUES]; WAYS];
        let (rounds, rest) = values.as_chunks::<WAYS>();
        for round in rounds {
            ways.iter_mut().zip(round).for_each(|(counts, &value)| counts[byte(value.into())] += 1);
        }
        rest.iter().for_each(|&value| self.bump(value.into(), 1));
        for value in bounds.low..=bounds.high {
            self.bump(value, ways.iter().map(|counts| counts[byte(value)] as usize).sum());
        }
    }

    fn bump(&mut self, value: i32, by: usize) {
        self.bins[value.abs_diff(self.first) as usize][0] += by as u64;
    }

    fn covers(&self, bounds: Bounds) -> bool {
        bounds.low >= self.first && (bounds.high.abs_diff(self.first) as usize) < self.bins.len()
    }

    /// Widens the bins to cover the bounds, unless that would make too many.
    fn grow(&mut self, bounds: Bounds) -> bool {
        let wanted = match self.bins.len() {
            0 => bounds,
            len => bounds.join(Bounds { low: self.first, high: self.first + (len as i32 - 1) }),
        };
        if wanted.width() > MOST_BINS {
            return false;
        }
        let below = if self.bins.is_empty() { 0 } else { self.first.abs_diff(wanted.low) as usize };
        self.bins.splice(..0, std::iter::repeat_n([0; WAYS], below));
        self.bins.resize(wanted.width() as usize, [0; WAYS]);
        self.first = wanted.low;
        true
    }

    /// How many distinct values are held outside the bins.
    pub fn scattered_values(&self) -> usize {
        self.scattered.len()
    }

    /// Values with their counts, in no order. A value may come twice.
    pub fn entries(&self) -> impl Iterator<Item = (i32, u64)> {
        let binned =
            self.bins.iter().enumerate().map(|(at, ways)| (self.first + at as i32, ways.iter().sum()));
        binned.chain(self.scattered.iter().map(|(&value, &count)| (value, count)))
    }
}

/// How often each of the values from `first` on comes up. No value lies far below `first`.
#[inline(always)]
fn count_from<S: Simd, T: Lane>(simd: S, values: &[T], first: i32) -> [usize; AT_ONCE] {
    let (len, mut counts) = (Vector::<S, T>::LEN, [0; AT_ONCE]);
    let (whole, rest) = values.split_at(values.len() / len * len);
    // Each lane of a vector has counters of its own, which must fit in a byte.
    for batch in whole.chunks(i8::MAX as usize * len) {
        let mut counters = [Vector::<S, T>::splat(simd, T::cut(0)); AT_ONCE];
        for vector in batch.chunks_exact(len) {
            let places = Vector::<S, T>::from_slice(simd, vector) - T::cut(first);
            for (place, counter) in counters.iter_mut().enumerate() {
                *counter = places.simd_eq(T::cut(place as i32)).select(*counter + T::cut(1), *counter);
            }
        }
        for (count, counter) in counts.iter_mut().zip(counters) {
            *count += counter.as_slice().iter().fold(0, |sum, &lane| sum + lane.into()) as usize;
        }
    }
    for &value in rest {
        if let Some(count) = counts.get_mut(value.into().wrapping_sub(first) as usize) {
            *count += 1;
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distribution::Counts;
    use crate::simulate::buffer::Buffer;
    use crate::simulate::tuning::Tuning;

    #[test]
    fn close_or_mostly_equal_values_are_all_counted() {
        for (low, width) in
            [(0, 2), (3, 16), (-128, 32), (96, 32), (125, 3), (1000, 17), (i32::MAX - 4, 5), (0, 200)]
        {
            for (lanes, spread) in [(1, 1), (77, 1), (16_384, 1), (16_383, 9), (9001, 300)] {
                let value = |lane: i32| low + if lane % spread == 0 { lane / spread % width } else { 0 };
                let mut values = Buffer::<i32>::spare();
                values.own(0).iter_mut().zip(0..).for_each(|(stored, lane)| *stored = value(lane));
                let (frame, mut tally) = (Frame { lanes, tuning: Tuning::ALL }, Histogram::default());
                tally
                    .add(Column::new(Bounds { low, high: low + (width - 1) }, values).narrowed(frame), frame);
                let count = |wanted| (0..lanes as i32).filter(|&lane| value(lane) == wanted).count() as u64;
                let counts: Counts = (0..width).map(|above| (low + above, count(low + above))).collect();
                assert_eq!(
                    tally.entries().collect::<Counts>(),
                    counts,
                    "{width} values from {low}, {lanes} lanes"
                );
            }
        }
    }

    #[test]
    fn values_that_share_a_low_byte_are_counted_apart() {
        for (low, width) in [(0, 256), (0, 257), (-100, 256), (-100, 257), (200, 99), (i32::MAX - 255, 256)] {
            let (bounds, lanes) = (Bounds { low, high: low + (width - 1) }, 3 * width as usize);
            let mut values = Buffer::<i32>::spare();
            values.own(0).iter_mut().zip(0..).for_each(|(value, lane)| *value = low + lane % width);
            let mut tally = Histogram::default();
            tally.add(Column::new(bounds, values), Frame { lanes, tuning: Tuning::ALL });
            let thrice_each: Vec<_> = (bounds.low..=bounds.high).map(|value| (value, 3)).collect();
            assert_eq!(tally.entries().collect::<Vec<_>>(), thrice_each);
        }
    }
}
