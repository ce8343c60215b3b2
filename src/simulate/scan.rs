//! Lists the lanes that pass a test, 64 at a time.

use super::buffer::{GROUP, LANES};
use super::column::map;

/// One bit for each lane of a group. The compiler will not find the instruction for this alone.
#[inline(always)]
fn group_bits<T: Copy>(group: &[T; GROUP], test: impl Fn(T) -> bool) -> u64 {
    let mut bytes = [0_i8; GROUP];
    map(&mut bytes, group, |value| -i8::from(test(value)));
    let quarters =
        bytes.as_chunks::<16>().0.iter().map(|quarter| wide::i8x16::from_array(*quarter).to_bitmask());
    quarters.rev().fold(0, |bits, quarter| bits << 16 | u64::from(quarter))
}

/// Writes the lanes to `out`, and gives their number.
///
/// They are written `AT_ONCE` at a time, needed or not, because a loop that ends on the data is
/// mispredicted. `AT_ONCE` divides a group, so the surplus never passes the group's own lanes.
#[inline(always)]
pub fn list<T: Copy, const AT_ONCE: usize>(
    out: &mut [i16; LANES],
    values: &[T; LANES],
    lanes: usize,
    test: impl Fn(T) -> bool + Copy,
) -> usize {
    const { assert!(GROUP.is_multiple_of(AT_ONCE)) };
    let mut len = 0;
    for (group, first) in values.as_chunks::<GROUP>().0.iter().zip((0..lanes).step_by(GROUP)) {
        let mut bits = group_bits(group, test) & (u64::MAX >> GROUP.saturating_sub(lanes - first));
        let end = len + bits.count_ones() as usize;
        loop {
            for place in &mut out[len.min(LANES - AT_ONCE)..][..AT_ONCE] {
                *place = (first + bits.trailing_zeros() as usize) as i16;
                bits &= bits.wrapping_sub(1);
            }
            len += AT_ONCE;
            if bits == 0 {
                break;
            }
        }
        len = end;
    }
    len
}
