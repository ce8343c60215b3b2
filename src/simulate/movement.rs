//! Picking lanes out, and moving values between lanes.

use super::bounds::Bounds;
use super::buffer::{Buffer, GROUP, LANES, Lane, padded};
use super::column::{Column, Frame, Lanes, Operand, Stored, map};
use super::dispatch::kernel;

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
        Places::find(&self.flags, frame, |flag| flag != 0)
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
    /// All of a frame's lanes, in order.
    pub fn all(frame: Frame) -> Self {
        let mut lanes = Buffer::spare();
        let out = &mut lanes.own(0)[..padded(frame.lanes)];
        kernel!(frame.tuning, out.iter_mut().zip(0..LANES as i16).for_each(|(out, lane)| *out = lane));
        Self { lanes, len: frame.lanes }
    }

    /// The lanes whose value passes the test, in order.
    #[inline(always)]
    pub fn find<T: Copy>(values: &[T; LANES], frame: Frame, test: impl Fn(T) -> bool + Copy) -> Self {
        let mut lanes = Buffer::spare();
        let out = lanes.own(0);
        let len = kernel!(frame.tuning, list(out, values, frame.lanes, test));
        Self { lanes, len }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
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

    /// Those of `others` that stand at these positions in their list.
    pub fn among(&self, others: &Self) -> Self {
        Self { lanes: self.take(&others.lanes), len: self.len }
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

    /// Drops these lanes, which must be in order, moving the last lane into each gap.
    pub fn remove_from(&self, column: &mut Column, frame: Frame) {
        match &mut column.lanes {
            Lanes::Same => {}
            Lanes::Narrow(values) => self.swap_out(values, frame.lanes),
            Lanes::Wide(values) => self.swap_out(values, frame.lanes),
        }
    }

    pub fn remove_from_list(&self, list: &mut Self) {
        self.swap_out(&mut list.lanes, list.len);
        list.len -= self.len;
    }

    fn swap_out<T: Lane>(&self, values: &mut Buffer<T>, lanes: usize) {
        let values = values.own(lanes);
        for (gap, last) in self.iter().rev().zip((0..lanes).rev()) {
            values[gap] = values[last % LANES];
        }
    }
}

/// One bit for each lane of a group, so that a sparse list costs little more than a scan.
#[inline(always)]
fn group_bits<T: Copy>(group: &[T; GROUP], test: impl Fn(T) -> bool) -> u64 {
    const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;
    let mut bytes = [0_u8; GROUP];
    map(&mut bytes, group, |value| test(value).into());
    let eights = bytes.as_chunks::<8>().0.iter().map(|eight| u64::from_le_bytes(*eight));
    eights.rev().fold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER_LOW_BITS) >> 56)
}

#[inline(always)]
fn list<T: Copy>(
    out: &mut [i16; LANES],
    values: &[T; LANES],
    lanes: usize,
    test: impl Fn(T) -> bool + Copy,
) -> usize {
    let mut len = 0;
    for (group, first) in values.as_chunks::<GROUP>().0.iter().zip((0..lanes).step_by(GROUP)) {
        let mut bits = group_bits(group, test) & u64::MAX >> GROUP.saturating_sub(lanes - first);
        let end = len + bits.count_ones() as usize;
        // Four at a time, needed or not: a loop that ends on the data would be mispredicted.
        // The surplus never reaches past this group's own lanes, so it cannot wrap around.
        loop {
            for _ in 0..4 {
                out[len % LANES] = (first + bits.trailing_zeros() as usize) as i16;
                bits &= bits.wrapping_sub(1);
                len += 1;
            }
            if bits == 0 {
                break;
            }
        }
        len = end;
    }
    len
}
