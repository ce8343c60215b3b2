//! Sets of lanes, as one bit for each.

use fearless_simd::Simd;

use super::buffer::{Buffer, GROUP, GROUPS, LANES};
use super::frame::{Frame, kernel};

/// A word of bits for each group. The first lane has the lowest bit.
pub type Words = [u64; GROUPS];

/// Some of a frame's lanes, and none past its end.
#[derive(Clone)]
pub struct Mask {
    bits: Buffer<i8>,
    pub count: usize,
}

/// `mask!(frame, |simd, group| word)` makes a mask in one kernel, a word for each group in turn.
macro_rules! mask {
    ($frame:expr, |$simd:pat_param, $group:pat_param| $word:expr) => {{
        let mut mask = $crate::simulate::mask::Mask::unwritten();
        $crate::simulate::frame::kernel!($frame, $simd => mask.write($frame, #[inline(always)] move |$group| $word));
        mask
    }};
}

pub(super) use mask;

impl Mask {
    #[inline(always)]
    pub fn unwritten() -> Self {
        Self { bits: Buffer::spare(), count: 0 }
    }

    /// Bits past the frame's end are dropped.
    #[inline(always)]
    pub fn write(&mut self, frame: Frame, mut word_of: impl FnMut(usize) -> u64) {
        let (words, mut count) =
            (&mut bytemuck::cast_slice_mut(self.bits.own(0))[..frame.groups().min(GROUPS)], 0);
        for (group, word) in words.iter_mut().enumerate() {
            *word = word_of(group);
            count += word.count_ones() as usize;
        }
        if let Some(last) = words.last_mut() {
            let surplus = *last & !(u64::MAX >> (frame.padded() - frame.lanes));
            *last ^= surplus;
            count -= surplus.count_ones() as usize;
        }
        self.count = count;
    }

    /// Every lane, or none.
    pub fn uniform(every: bool, frame: Frame) -> Self {
        mask!(frame, |_, _| if every { u64::MAX } else { 0 })
    }

    /// Applies a bitwise function to two masks.
    #[inline]
    pub fn zip(&self, other: &Self, frame: Frame, f: impl Fn(u64, u64) -> u64 + Copy) -> Self {
        let (a, b) = (self.words(), other.words());
        mask!(frame, |_, group| f(a[group], b[group]))
    }

    #[inline(always)]
    pub fn words(&self) -> &Words {
        &bytemuck::cast_slice(&self.bits[..]).as_chunks().0[0]
    }

    pub fn has(&self, lane: usize) -> bool {
        self.words()[lane / GROUP] >> (lane % GROUP) & 1 != 0
    }

    /// Deals the bits of `packed`, in order, to these lanes. The others have theirs from `rest`.
    pub fn deal(&self, packed: &Self, rest: &Words, frame: Frame) -> Self {
        let (lanes, packed, mut dealt) = (self.words(), packed.words(), 0);
        mask!(frame, |simd, group| {
            let [low, high] = [0, 1].map(|on| u128::from(packed[(dealt / GROUP + on) % GROUPS]));
            let next = ((high << GROUP | low) >> (dealt % GROUP)) as u64;
            dealt += lanes[group].count_ones() as usize;
            deposit(simd, next, lanes[group]) | rest[group] & !lanes[group]
        })
    }

    pub fn list(&self, frame: Frame) -> Places {
        let mut lanes = Buffer::spare();
        let (out, words) = (&mut lanes.own(0)[..], &self.words()[..frame.groups()]);
        match self.count * GROUP / frame.lanes.max(1) {
            _ if self.count == 0 => {}
            0 => kernel!(frame, _ => list::<2>(out, words)),
            1..3 => kernel!(frame, _ => list::<4>(out, words)),
            _ => kernel!(frame, _ => list::<8>(out, words)),
        }
        Places { lanes, len: self.count }
    }
}

/// Puts the low bits of `bits`, in order, at the places that are set in `places`.
#[inline(always)]
fn deposit(simd: impl Simd, mut bits: u64, mut places: u64) -> u64 {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(avx2) => deposit_at_once(avx2, bits, places),
        _ => {
            let mut word = 0;
            while places != 0 {
                word |= (bits & 1) << places.trailing_zeros();
                (bits, places) = (bits >> 1, places & (places - 1));
            }
            word
        }
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn deposit_at_once(_avx2: Avx2, bits: u64, places: u64) -> u64 {
        std::arch::x86_64::_pdep_u64(bits, places)
    }
);

/// Lanes are written `AT_ONCE` at a time, needed or not, because a loop that ends on the data is
/// mispredicted.
#[inline(always)]
fn list<const AT_ONCE: usize>(out: &mut [i16], words: &[u64]) {
    let mut len = 0;
    for (group, &(mut bits)) in words.iter().enumerate() {
        let end = len + bits.count_ones() as usize;
        loop {
            for place in &mut out[len..len + AT_ONCE] {
                *place = (group * GROUP + bits.trailing_zeros() as usize) as i16;
                bits &= bits.wrapping_sub(1);
            }
            len += AT_ONCE;
            if bits == 0 {
                break;
            }
        }
        len = end;
    }
}

/// A list of lanes, in rising order.
pub struct Places {
    lanes: Buffer<i16>,
    len: usize,
}

impl Places {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.lanes[..self.len].iter().map(|&lane| lane as usize % LANES)
    }
}
