//! A die that is only compared with a number, as in `rn2(107) < 30`, decided from one random byte.
//!
//! For a chance of k in n, write 256 k = q n + r. A byte below q says yes, and one above it no.
//! The one byte in 256 that equals q leaves it to a further draw of r in n. That is exactly k in n,
//! from half the bits of a 16-bit draw, and for a die of any size.

use super::bits::{Bits, FILL_BYTES};
use super::bounds::Bounds;
use super::buffer::{Buffer, LANES, padded};
use super::column::{Column, Frame, map};
use super::dispatch::kernel;
use super::movement::Places;
use crate::ir::Op;

/// `die op other` in each lane, for a die of these sides whose faces count up from `lowest`.
pub fn compare(op: Op, sides: i32, lowest: i32, other: i32, bits: &mut Bits, frame: Frame) -> Column {
    let (passing, sides) = (op.passing_faces(sides, lowest, other), sides as u64);
    if passing == 0 || passing == sides {
        return Column::same((passing > 0).into());
    }
    let (quotient, rest) = ((256 * passing / sides) as u8, 256 * passing % sides);
    let (mut random, mut truths) = (Buffer::<i16>::spare(), Buffer::<i16>::spare());
    let bytes: &mut [u8; LANES] = &mut bytemuck::cast_slice_mut(random.own(0)).as_chunks_mut().0[0];
    let out = truths.own(0);
    kernel!(frame.tuning, {
        bits.fill(&mut bytes[..frame.lanes.next_multiple_of(FILL_BYTES)]);
        map(&mut out[..padded(frame.lanes)], bytes, move |byte| (byte < quotient).into());
    });
    if rest > 0 {
        for lane in Places::find_rare(bytes, frame, move |byte| byte == quotient).iter() {
            out[lane] = (u64::from(bits.spare_draw(sides as u32)) < rest).into();
        }
    }
    Column::new(Bounds::TRUTH, truths)
}
