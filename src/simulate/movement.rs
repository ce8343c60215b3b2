//! Choosing between columns, and moving values between lanes.

use std::cell::OnceCell;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::buffer::{Buffer, LANES, Lane, Values};
use super::column::{Column, Lanes, Stored, by_width, working_width};
use super::frame::{Frame, kernel};
use super::mask::{Mask, Places, mask};
use super::pass::rewrite;

/// Where fewer than one lane in this many is moved, a list of them beats shuffling all.
const SPARSE: usize = 12;

/// `yes` in these lanes and `no` in the others.
pub fn select(lanes: &Mask, yes: Column, no: Column, frame: Frame) -> Column {
    let (bounds, lanes) = (yes.bounds.join(no.bounds), lanes.words());
    if bounds.single().is_some() {
        return no;
    }
    if yes.is_bits() && no.is_bits() {
        let (yes, no) = (yes.into_bits(frame), no.into_bits(frame));
        let (yes, no) = (yes.words(), no.words());
        return Column::truths(mask!(frame, |_, at| lanes[at] & yes[at] | !lanes[at] & no[at]), frame);
    }
    by_width!(working_width(bounds, [&yes, &no], frame), T => {
        let yes = yes.operand::<T>(frame);
        let yes = yes.view();
        Column::new(bounds, rewrite!(no.operand::<T>(frame), frame, |no, at| at.select(lanes, yes.at(at), no)))
    })
}

/// Some of a frame's lanes, which are to stand side by side in a frame of their own.
pub struct Selection {
    pub mask: Mask,
    frame: Frame,
    places: OnceCell<Places>,
}

impl Selection {
    pub fn new(mask: Mask, frame: Frame) -> Self {
        Self { mask, frame, places: OnceCell::new() }
    }

    /// The column's values in these lanes.
    pub fn gather(&self, column: &Column) -> Column {
        let lanes = match &column.lanes {
            Lanes::Same => Lanes::Same,
            Lanes::Truths(_) => Lanes::Bytes(self.take(&column.clone().buffer(self.frame))),
            Lanes::Bytes(values) => Lanes::Bytes(self.take(values)),
            Lanes::Shorts(values) => Lanes::Shorts(self.take(values)),
            Lanes::Ints(values) => Lanes::Ints(self.take(values)),
        };
        Column { bounds: column.bounds, lanes }
    }

    /// Puts `values` back into these lanes of `target`. With no target, the other lanes do not matter.
    pub fn scatter(&self, values: Column, target: Option<Column>) -> Column {
        let (frame, target) = (self.frame, target.unwrap_or_else(|| Column::same(values.bounds.low)));
        match &values.lanes {
            Lanes::Same => select(&self.mask, values, target, frame),
            Lanes::Truths(packed) if target.is_bits() => {
                Column::truths(self.mask.deal(packed, target.into_bits(frame).words(), frame), frame)
            }
            _ => {
                by_width!(working_width(target.bounds, [&values, &target], frame), T => self.put::<T>(values, target))
            }
        }
    }

    /// The lanes as a list, if that is the quicker way to move values of this type.
    fn places<T>(&self) -> Option<&Places> {
        let shuffles =
            self.frame.tuning.shuffles && size_of::<T>() < 4 && self.mask.count * SPARSE > self.frame.lanes;
        (!shuffles).then(|| self.places.get_or_init(|| self.mask.list(self.frame)))
    }

    fn take<T: Lane>(&self, values: &Buffer<T>) -> Buffer<T> {
        let mut taken = Buffer::spare();
        let (out, values) = (taken.own(0), &**values);
        match self.places::<T>() {
            Some(places) => out.iter_mut().zip(places.iter()).for_each(|(out, lane)| *out = values[lane]),
            None => self.shuffle::<T, true>(out, values),
        }
        taken
    }

    fn put<T: Stored>(&self, values: Column, target: Column) -> Column {
        let (frame, bounds) = (self.frame, values.bounds.join(target.bounds));
        let values = values.buffer::<T>(frame.of(self.mask.count));
        if let Some(places) = self.places::<T>() {
            let mut result = target.buffer::<T>(frame);
            let out = result.own(frame.lanes);
            places.iter().zip(&*values).for_each(|(lane, &value)| out[lane] = value);
            return Column::new(bounds, result);
        }
        let mut spread = Buffer::spare();
        self.shuffle::<T, false>(spread.own(0), &values);
        select(&self.mask, Column::new(bounds, spread), target, frame)
    }

    /// Packs these lanes together, or spreads them out again, eight lanes at a time. Any other lane
    /// of `out` is left with rubbish.
    fn shuffle<T: Lane, const PACK: bool>(&self, out: &mut Values<T>, values: &Values<T>) {
        let (size, words) = (size_of::<T>(), &self.mask.words()[..self.frame.groups()]);
        let orders = &ORDERS[usize::from(PACK)][size / 2];
        let (out, values): (&mut [u8], &[u8]) = (bytemuck::cast_slice_mut(out), bytemuck::cast_slice(values));
        kernel!(self.frame, simd => shuffle_eights::<T, PACK>(simd, out, values, words, orders));
    }
}

#[inline(always)]
fn shuffle_eights<T, const PACK: bool>(
    simd: impl Simd,
    out: &mut [u8],
    values: &[u8],
    words: &[u64],
    orders: &Orders,
) {
    let room = size_of::<Values<T>>();
    let (out, values, mut packed) = (&mut out[..room], &values[..room], 0);
    for (group, word) in words.iter().enumerate() {
        for (part, eight) in word.to_le_bytes().into_iter().enumerate() {
            let spread = 64 * group % LANES + 8 * part;
            let (from, to) = if PACK { (spread, packed % LANES) } else { (packed % LANES, spread) };
            let moved = u8x16::from_slice(simd, &values[from * size_of::<T>()..][..16])
                .swizzle_dyn(u8x16::load_array(simd, orders[usize::from(eight)]));
            moved.store_slice(&mut out[to * size_of::<T>()..][..16]);
            packed += eight.count_ones() as usize;
        }
    }
}

/// For each way to pick some of eight lanes, where each byte of the result comes from.
type Orders = [[u8; 16]; 256];

/// For spreading and for packing, lanes of one byte and of two.
static ORDERS: [[Orders; 2]; 2] = [[orders(false, 1), orders(false, 2)], [orders(true, 1), orders(true, 2)]];

const fn orders(pack: bool, size: usize) -> Orders {
    let (mut orders, mut at) = ([[0; 16]; 256], 0);
    while at < 256 * 8 * size {
        let (picked, spread) = (at / (8 * size), at % (8 * size));
        if picked >> (spread / size) & 1 != 0 {
            let packed = (picked % (1 << (spread / size))).count_ones() as usize * size + spread % size;
            let (from, to) = if pack { (spread, packed) } else { (packed, spread) };
            orders[picked][to] = from as u8;
        }
        at += 1;
    }
    orders
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::bounds::Bounds;
    use crate::simulate::{Randomness, Tuning, chance};

    #[test]
    fn gathered_lanes_go_back_to_where_they_came_from() {
        let mut bits = Randomness::new(1, "test").bits(0);
        for (lanes, percent, high) in [100, 1001, LANES].into_iter().flat_map(|lanes| {
            [3, 50, 99]
                .into_iter()
                .flat_map(move |percent| [127, 30_000, 1 << 20].map(|high| (lanes, percent, high)))
        }) {
            let (frame, mut values) = (Frame { lanes, tuning: Tuning::ALL }, Buffer::<i32>::spare());
            values.own(0).iter_mut().zip(0..).for_each(|(value, lane)| *value = lane * 7919 % high);
            let column = Column::new(Bounds { low: 0, high }, values).narrowed(frame);
            let picked = Selection::new(chance::draw(percent, 100, &mut bits, frame), frame);

            let packed = picked.gather(&column);
            let wanted = (0..lanes).filter(|&lane| picked.mask.has(lane)).map(|lane| column.lane(lane));
            assert!(
                wanted.eq((0..picked.mask.count).map(|lane| packed.lane(lane))),
                "{lanes} {percent} {high}"
            );
            let spread = picked.scatter(packed, Some(Column::same(-1)));
            let wanted = (0..lanes).map(|lane| if picked.mask.has(lane) { column.lane(lane) } else { -1 });
            assert!(wanted.eq((0..lanes).map(|lane| spread.lane(lane))), "{lanes} {percent} {high}");
        }
    }
}
