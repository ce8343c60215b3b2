//! A long array of flags, which keeps eight to a cell of one byte.
//!
//! Whole bytes go to and from memory, and vector passes pick out the bits. That takes half as long
//! as shifting each lane's bit into place.

use fearless_simd::prelude::*;

use super::buffer::{Buffer, GROUP};
use super::cells::{Cells, Patch, Target};
use super::column::Column;
use super::frame::Frame;
use super::mask::Mask;
use super::pass::{View, lanes_where, rewrite};

pub const PER_CELL: usize = 8;

pub fn read(cells: &Cells, target: &Target, places: Column, frame: Frame) -> Column {
    let (bytes, places) = (cells.gather::<i8>(target, frame), places.operand::<i8>(frame));
    let (bytes, places) = (View::of(&bytes), places.view());
    let raised = lanes_where!(i8, frame, |at| {
        let bit = bit_of(at.simd, places.at(at));
        (bytes.at(at) & bit).simd_eq(bit)
    });
    Column::truths(raised, frame)
}

/// Gives these lanes' flags one value.
pub fn write(cells: &mut Cells, target: &Target, places: Column, value: bool, lanes: &Mask, frame: Frame) {
    match value {
        _ if lanes.count == 0 => {}
        true => cells.scatter(target, &bits(places, lanes, frame), frame, |byte, bit| byte | bit),
        false => cells.scatter(target, &bits(places, lanes, frame), frame, |byte, bit| byte & !bit),
    }
}

/// What gives these values to the flags from `first` on, for the cells from that flag's on.
pub fn patches(first: usize, values: &[i32]) -> Vec<Patch> {
    let mut patches = vec![Patch::default(); (first % PER_CELL + values.len()).div_ceil(PER_CELL)];
    for (&value, place) in values.iter().zip(first % PER_CELL..) {
        let patch = &mut patches[place / PER_CELL];
        patch.bits |= 1 << (place % PER_CELL);
        patch.value |= value << (place % PER_CELL);
    }
    patches
}

/// In these lanes, the bit that the place has in its cell. In the others, none.
fn bits(places: Column, lanes: &Mask, frame: Frame) -> Buffer<i8> {
    let lanes = lanes.words();
    rewrite!(places.operand::<i8>(frame), frame, |places, at| {
        at.select(lanes, bit_of(at.simd, places), SimdBase::splat(at.simd, 0))
    })
}

#[inline(always)]
fn bit_of<S: Simd>(simd: S, places: S::i8s) -> S::i8s {
    const BITS: [[i8; PER_CELL]; GROUP / PER_CELL] = [[1, 2, 4, 8, 16, 32, 64, i8::MIN]; _];
    let bits = S::i8s::from_slice(simd, &BITS.as_flattened()[..S::i8s::LEN]);
    bits.swizzle_dyn_within_blocks((places & (PER_CELL as i8 - 1)).to_bytes())
}
