//! Where the random bits come from, and so what a seed means.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::buffer::{Buffer, Lane};
use super::frame::{Frame, kernel};

/// Generators that take turns, so that one's multiplication overlaps the next's.
pub const GENERATORS: usize = 4;

/// The randomness of one point of one run.
#[derive(Clone, Copy, Debug)]
pub struct Randomness {
    seed: u64,
    point: u64,
}

impl Randomness {
    /// `point` names the event, the game and the parameters, and not a place in a sweep, so that
    /// a point keeps its counts when the sweep around it changes.
    pub fn new(seed: u64, point: &str) -> Self {
        Self { seed, point: point.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte))) }
    }

    /// A generator with every bit of its state hashed. Neighbouring or jumped states correlate.
    pub fn generator(self, block: u64, index: u64) -> Pcg64Mcg {
        let word = |word| u128::from(mix(mix(mix(mix(word) ^ self.seed) ^ self.point) ^ block));
        Pcg64Mcg::new(word(2 * index) << 64 | word(2 * index + 1))
    }

    pub(super) fn bits(self, block: u64) -> Bits {
        let bulk = std::array::from_fn(|index| self.generator(block, index as u64));
        Bits { bulk, spare: self.generator(block, GENERATORS as u64), used: false }
    }
}

/// One step of SplitMix64, written out because a library's hasher may change.
fn mix(state: u64) -> u64 {
    let mut z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

pub struct Bits {
    bulk: [Pcg64Mcg; GENERATORS],
    spare: Pcg64Mcg,
    used: bool,
}

impl Bits {
    /// Hands `take` one output of each generator, for each of some places to put results in.
    #[inline(always)]
    pub fn rounds<P>(&mut self, places: impl Iterator<Item = P>, mut take: impl FnMut(P, [u64; GENERATORS])) {
        let [mut a, mut b, mut c, mut d] = self.bulk.clone();
        for place in places {
            take(place, [a.next_u64(), b.next_u64(), c.next_u64(), d.next_u64()]);
        }
        (self.bulk, self.used) = ([a, b, c, d], true);
    }

    /// A buffer that begins with at least this many random bytes, in little-endian order.
    pub fn bytes<T: Lane>(&mut self, count: usize, frame: Frame) -> Buffer<T> {
        let mut buffer = Buffer::spare();
        let outputs: &mut [u64] = bytemuck::cast_slice_mut(buffer.own(0));
        let rounds = &mut outputs.as_chunks_mut().0[..count.div_ceil(8 * GENERATORS)];
        kernel!(frame, _ => self.rounds(rounds.iter_mut(), |round, outputs| *round = outputs.map(u64::to_le)));
        buffer
    }

    /// Bits for replacing a rejected word.
    #[inline(always)]
    pub fn spare(&mut self) -> u32 {
        self.spare.next_u32()
    }

    pub fn were_used(&self) -> bool {
        self.used
    }
}
