//! Tables, read at a place that differs from lane to lane.

use fearless_simd::prelude::*;

use super::arithmetic::unchecked;
use super::buffer::{Buffer, GROUP, Lane};
use super::column::{Column, Stored, by_width, extremes};
use super::frame::{Frame, Width, kernel};
use super::pass::{Operand, rewrite};
use crate::ir::bounds::Bounds;
use crate::ir::{Op, place};

/// The entries that one shuffle can choose among.
const PIECE: usize = 16;
/// A longer table is read lane by lane.
const MOST_SHUFFLED: usize = 8 * PIECE;

pub fn look_up<E: Lane>(table: &[E], index: Column, frame: Frame) -> Column {
    let index = clamped(index, table.len(), frame);
    let entries = &table[index.bounds.low as usize..=index.bounds.high as usize];
    let bounds = extremes(entries, frame);
    let shuffles = frame.tuning.shuffles && entries.len() <= MOST_SHUFFLED;
    match frame.width(bounds) {
        _ if let Some(entry) = bounds.single() => Column::same(entry),
        Width::Byte if shuffles => Column::new(bounds, shuffled(entries, 0, index, frame)),
        Width::Short if shuffles => {
            let index = index.narrowed(frame);
            let [low, high] = [0, 8].map(|shift| shuffled(entries, shift, index.clone(), frame));
            let mut joined = Buffer::spare();
            let out = &mut joined.own(0)[..frame.padded()];
            kernel!(frame, _ => join_bytes(out, &low[..], &high[..]));
            Column::new(bounds, joined)
        }
        width => by_width!(width, T => Column::new(bounds, match Width::of(index.bounds) {
            Width::Int => one_by_one::<E, i32, T>(table, index, frame),
            _ => one_by_one::<E, i16, T>(table, index, frame),
        })),
    }
}

/// The [`place`] that an index names in each lane.
pub fn clamped(index: Column, len: usize, frame: Frame) -> Column {
    let Bounds { low, high } = index.bounds;
    let [first, last] = [low, high].map(|end| place(end, len) as i32);
    let index =
        unchecked(Op::Max, index, Column::same(first), Bounds { low: first, high: high.max(first) }, frame);
    unchecked(Op::Min, index, Column::same(last), Bounds { low: first, high: last }, frame)
}

/// One byte of each lane's entry. `entries` begins at the lowest index.
fn shuffled<E: Lane>(entries: &[E], shift: u32, index: Column, frame: Frame) -> Buffer<i8> {
    let mut pieces = [[[0_i8; PIECE]; GROUP / PIECE]; MOST_SHUFFLED / PIECE];
    for (piece, entries) in pieces.iter_mut().zip(entries.chunks(PIECE)) {
        piece[0].iter_mut().zip(entries).for_each(|(byte, &entry)| *byte = (entry.into() >> shift) as i8);
        *piece = [piece[0]; _];
    }
    let (pieces, first) = (&pieces[..entries.len().div_ceil(PIECE)], index.bounds.low as i8);
    let index: Operand<i8> = index.operand(frame);
    rewrite!(index, frame, |index, at| read_pieces(at.simd, pieces, index - first))
}

/// Each piece stands several times over, to fill a vector of any size.
#[inline(always)]
fn read_pieces<S: Simd>(simd: S, pieces: &[[[i8; PIECE]; GROUP / PIECE]], mut places: S::i8s) -> S::i8s {
    let (within, mut entries) = ((places & (PIECE as i8 - 1)).to_bytes(), places);
    for piece in pieces {
        let piece = S::i8s::from_slice(simd, &piece.as_flattened()[..S::i8s::LEN]);
        entries = places.simd_gt(-1).select(piece.swizzle_dyn_within_blocks(within), entries);
        places -= PIECE as i8;
    }
    entries
}

#[inline(always)]
fn join_bytes(out: &mut [i16], low: &[i8], high: &[i8]) {
    for ((out, &low), &high) in out.iter_mut().zip(low).zip(high) {
        *out = i16::from(high) << 8 | i16::from(low as u8);
    }
}

/// Eight at a time, so that the reads overlap and are written together.
fn one_by_one<E: Lane, I: Stored, T: Lane>(table: &[E], index: Column, frame: Frame) -> Buffer<T> {
    let (mut index, mut entries) = (index.buffer::<I>(frame), Buffer::spare());
    let lanes = frame.lanes.next_multiple_of(8);
    index.own(frame.lanes)[frame.lanes..lanes].fill(I::cut(0));
    for (out, places) in
        entries.own(0)[..lanes].as_chunks_mut::<8>().0.iter_mut().zip(index.as_chunks::<8>().0)
    {
        let mut eight = [T::cut(0); 8];
        for (entry, &place) in eight.iter_mut().zip(places) {
            *entry = T::cut(table[place.into() as usize].into());
        }
        *out = eight;
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulate::Tuning;

    #[test]
    fn tables_of_every_length_and_width_are_read_right() {
        let frame = Frame { lanes: 1001, tuning: Tuning::ALL };
        for len in [2, 16, 17, 128, 129, 400] {
            for (low, span) in [(-3, 500), (1, 15), (250, 120)] {
                for largest in [127, 32_767, 1 << 20] {
                    let table: Vec<i32> =
                        (0..len).map(|at| (at * 7919) % (2 * largest + 2) - largest - 1).collect();
                    let mut index = Buffer::<i32>::spare();
                    index.own(0).iter_mut().zip(0..).for_each(|(index, lane)| *index = low + lane % span);
                    let index = Column::new(Bounds { low, high: low + span - 1 }, index);
                    let found = look_up(&table, index.clone(), frame);
                    let is_right = |lane| found.lane(lane) == table[place(index.lane(lane), table.len())];
                    assert!((0..frame.lanes).all(is_right), "{len} entries up to {largest}, from {low}");
                }
            }
        }
    }
}
