//! Where the random bits come from, and so what a seed means.

use rand::Rng;
use rand::distr::{Distribution, Uniform};
use rand_pcg::Pcg64Mcg;

/// Generators that take turns, so that one's multiplication overlaps the next's.
const GENERATORS: usize = 4;

/// The bytes that [`Bits::fill`] makes at a time.
pub const FILL_BYTES: usize = 8 * GENERATORS;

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
    /// Fills a multiple of [`FILL_BYTES`], in little-endian order.
    #[inline(always)]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.used = true;
        let mut bulk = self.bulk.clone();
        for round in bytes.as_chunks_mut::<FILL_BYTES>().0 {
            for (output, generator) in round.as_chunks_mut::<8>().0.iter_mut().zip(&mut bulk) {
                *output = generator.next_u64().to_le_bytes();
            }
        }
        self.bulk = bulk;
    }

    /// Bits for replacing a rejected word.
    #[inline(always)]
    pub fn spare(&mut self) -> u32 {
        self.spare.next_u32()
    }

    /// A draw uniform on 0..sides, from the same source.
    #[inline]
    pub fn spare_draw(&mut self, sides: u32) -> u32 {
        Uniform::new(0, sides).map_or(0, |die| die.sample(&mut self.spare))
    }

    pub fn were_used(&self) -> bool {
        self.used
    }
}
