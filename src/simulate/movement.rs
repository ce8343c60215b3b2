//! Picking lanes out, and moving values between lanes.

use super::bounds::Bounds;
use super::buffer::{Buffer, LANES, Lane, padded};
use super::column::{Column, Frame, Lanes, Operand, Stored, map};
use super::dispatch::kernel;
use super::scan;

/// Some of a frame's lanes: 1 in each of them, 0 in the rest.
#[derive(Clone)]
pub struct Mask {
    flags: Buffer<i16>,
    pub count: usize,
}

impl Mask {
    /// The lanes in which a column of 0s and 1s holds 1.
    pub fn new(truths: Column, frame: Frame) -> Self {
        let flags = truths.buffer::<i16>(frame);
        let count =
            kernel!(frame.tuning, flags[..frame.lanes].iter().fold(0, |sum: i16, &flag| sum.plus(flag)));
        Self { flags, count: count as usize }
    }

    /// As [`Self::new`], where the number of 1s is known.
    pub fn counted(truths: Column, count: usize, frame: Frame) -> Self {
        Self { flags: truths.buffer(frame), count }
    }

    pub fn has(&self, lane: usize) -> bool {
        self.flags[lane] != 0
    }

    pub fn column(&self) -> Column {
        Column::new(Bounds::TRUTH, self.flags.clone())
    }

    pub fn list(&self, frame: Frame) -> Places {
        match self.count * 28 > frame.lanes {
            true => Places::scan::<i16, 8>(&self.flags, frame, |flag| flag != 0),
            false => Places::find(&self.flags, frame, |flag| flag != 0),
        }
    }

    /// `yes` in these lanes and `no` in the others.
    pub fn select(&self, yes: Column, no: Column, frame: Frame) -> Column {
        let bounds = yes.bounds.join(no.bounds);
        match bounds.single() {
            Some(value) => Column::same(value),
            None if frame.is_narrow(bounds) => Column::new(bounds, self.blend::<i16>(yes, no, frame)),
            None => Column::new(bounds, self.blend::<i32>(yes, no, frame)),
        }
    }

    fn blend<T: Stored>(&self, yes: Column, no: Column, frame: Frame) -> Buffer<T> {
        let mut result = no.buffer::<T>(frame);
        let out = &mut result.own(frame.lanes)[..padded(frame.lanes)];
        match yes.operand::<T>(frame) {
            Operand::Same(yes) => {
                kernel!(frame.tuning, overwrite(out, &self.flags[..], &self.flags[..], move |_| yes))
            }
            Operand::Each(yes) => kernel!(frame.tuning, overwrite(out, &self.flags[..], &yes[..], |yes| yes)),
        }
        result
    }
}

/// Written as arithmetic, because a conditional store would not vectorise.
#[inline(always)]
fn overwrite<T: Lane, S: Copy>(out: &mut [T], flags: &[i16], source: &[S], value: impl Fn(S) -> T) {
    for ((out, &flag), &source) in out.iter_mut().zip(flags).zip(source) {
        *out = out.plus(value(source).minus(*out).times(T::cut(flag.into())));
    }
}

/// A list of lanes.
#[derive(Clone)]
pub struct Places {
    lanes: Buffer<i16>,
    pub len: usize,
}

impl Places {
    /// The lanes whose value passes the test, in order.
    #[inline(always)]
    pub fn find<T: Copy>(values: &[T; LANES], frame: Frame, test: impl Fn(T) -> bool + Copy) -> Self {
        Self::scan::<T, 4>(values, frame, test)
    }

    /// As [`Self::find`], and quicker if no more than about one lane in a hundred passes.
    #[inline(always)]
    pub fn find_rare<T: Copy>(values: &[T; LANES], frame: Frame, test: impl Fn(T) -> bool + Copy) -> Self {
        Self::scan::<T, 2>(values, frame, test)
    }

    #[inline(always)]
    fn scan<T: Copy, const AT_ONCE: usize>(
        values: &[T; LANES],
        frame: Frame,
        test: impl Fn(T) -> bool + Copy,
    ) -> Self {
        let mut lanes = Buffer::spare();
        let out = lanes.own(0);
        let len = kernel!(frame.tuning, scan::list::<T, AT_ONCE>(out, values, frame.lanes, test));
        Self { lanes, len }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.lanes[..self.len].iter().map(|&lane| lane as usize % LANES)
    }

    /// The column's values in these lanes, side by side.
    pub fn gather(&self, column: &Column) -> Column {
        let lanes = match &column.lanes {
            Lanes::Same => Lanes::Same,
            Lanes::Narrow(values) => Lanes::Narrow(self.take(values)),
            Lanes::Wide(values) => Lanes::Wide(self.take(values)),
        };
        Column { bounds: column.bounds, lanes }
    }

    fn take<T: Lane>(&self, values: &[T; LANES]) -> Buffer<T> {
        let mut taken = Buffer::spare();
        map(&mut taken.own(0)[..self.len], &self.lanes[..], |lane| values[lane as usize % LANES]);
        taken
    }

    /// Puts `values` into these lanes of `target`. With no target, the other lanes do not matter.
    pub fn scatter(&self, values: Column, target: Option<Column>, frame: Frame) -> Column {
        let target = target.unwrap_or_else(|| Column::same(values.bounds.low));
        let bounds = target.bounds.join(values.bounds);
        match bounds.single() {
            Some(_) => target,
            None if frame.is_narrow(bounds) => Column::new(bounds, self.put::<i16>(values, target, frame)),
            None => Column::new(bounds, self.put::<i32>(values, target, frame)),
        }
    }

    fn put<T: Stored>(&self, values: Column, target: Column, frame: Frame) -> Buffer<T> {
        let mut result = target.buffer::<T>(frame);
        let out = result.own(frame.lanes);
        match values.operand::<T>(frame.of(self.len)) {
            Operand::Same(value) => self.iter().for_each(|lane| out[lane] = value),
            Operand::Each(values) => self.iter().zip(&*values).for_each(|(lane, &value)| out[lane] = value),
        }
        result
    }
}
