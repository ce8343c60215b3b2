//! Unbiased draws, cut from bulk random words (Lemire, 2019).
//!
//! For n sides, a word w gives the high half of w * n, and is rejected if the low half is below
//! 2^bits mod n. The low half is then as good as a new word for the next die, provided that the
//! rejection was made for the product of all their sides (Brackett-Rozinsky and Lemire, 2024).

use fearless_simd::prelude::*;

use super::bits::Bits;
use super::buffer::{Buffer, Lane, Values};
use super::frame::{Frame, kernel};
use super::mask::Mask;
use super::pass::{View, lanes_where};

/// Replacing a rejected word costs as much as making this many.
const REJECT_COST: u64 = 16;

/// Where dice differ by lane, too many 16-bit words need a second look if those of one word have
/// more sides than this in all.
pub const MOST_UNEVEN_SIDES: i32 = 512;

/// Words are peeled in multiples of this many, which fill whole vectors.
const WORDS_AT_ONCE: usize = 16;

/// A lane, read as an unsigned word of random bits.
pub trait Word: Lane {
    const VALUES: u64;
    fn high_product(self, other: Self) -> Self;
    fn is_below(self, other: Self) -> bool;
    fn unsigned(self) -> u64;
    fn little_endian(self) -> Self;
}

macro_rules! word {
    ($lane:ty, $unsigned:ty, $double:ty) => {
        impl Word for $lane {
            const VALUES: u64 = 1 << <$lane>::BITS;
            #[inline(always)]
            fn high_product(self, other: Self) -> Self {
                ((<$double>::from(self as $unsigned) * <$double>::from(other as $unsigned)) >> <$lane>::BITS)
                    as Self
            }
            #[inline(always)]
            fn is_below(self, other: Self) -> bool {
                (self as $unsigned) < other as $unsigned
            }
            #[inline(always)]
            fn unsigned(self) -> u64 {
                (self as $unsigned).into()
            }
            #[inline(always)]
            fn little_endian(self) -> Self {
                Self::from_le(self)
            }
        }
    };
}

word!(i16, u16, u32);
word!(i32, u32, u64);

/// Whether dice of these sides are cheaper to cut from 16-bit words than from 32-bit ones.
pub fn suits_short_words(sides: i32) -> bool {
    i16::VALUES % sides as u64 * REJECT_COST <= i16::VALUES
}

/// How dice of one size are cut from words.
#[derive(Clone, Copy)]
pub struct Packing<W> {
    sides: W,
    dice_per_word: usize,
    /// The product of the sides of a word's dice, wrapped.
    product: W,
    reject_below: W,
}

impl<W: Word> Packing<W> {
    /// Packs as many dice as fit, but gives one up while its rejects cost more than that would.
    /// `sides` must be at least 2.
    pub fn new(sides: i32, frame: Frame) -> Self {
        let (mut product, mut dice) = (sides as u64, 1);
        while frame.tuning.packed_draws && product * sides as u64 <= W::VALUES {
            (product, dice) = (product * sides as u64, dice + 1);
        }
        while W::VALUES % product * REJECT_COST * (dice - 1) > W::VALUES {
            (product, dice) = (product / sides as u64, dice - 1);
        }
        let (dice_per_word, rejects) = (dice as usize, W::VALUES % product);
        let [sides, product, reject_below] = [sides, product as i32, rejects as i32].map(W::cut);
        Self { sides, dice_per_word, product, reject_below }
    }

    /// Sets each lane of `totals` to `start(total)` plus a draw uniform on 0..sides.
    #[inline(always)]
    pub fn roll(self, totals: &mut Values<W>, start: impl Fn(W) -> W + Copy, bits: &mut Bits, frame: Frame) {
        let Self { sides, product, reject_below, .. } = self;
        let count = frame.lanes.div_ceil(self.dice_per_word).next_multiple_of(WORDS_AT_ONCE);
        let mut words = random_words::<W>(bits, frame.of(count));
        if reject_below != W::zeroed() {
            let rejected =
                low_halves_below(&words, View::Same(product), View::Same(reject_below), frame.of(count));
            let words = words.own(0);
            for lane in rejected.list(frame.of(count)).iter() {
                words[lane] = accepted_word(bits, product, reject_below);
            }
        }
        let words = &mut words.own(0)[..count];
        kernel!(frame, _ => {
            for totals in totals[..frame.padded()].chunks_mut(count).take(self.dice_per_word) {
                peel(totals, words, sides, start);
            }
        });
    }
}

#[inline(always)]
fn peel<W: Word>(totals: &mut [W], words: &mut [W], sides: W, start: impl Fn(W) -> W) {
    for (total, word) in totals.iter_mut().zip(words) {
        *total = start(*total).plus(word.high_product(sides));
        *word = word.times(sides);
    }
}

/// In each lane, a draw uniform on 0..sides, where the sides differ by lane, from 1 to `most`.
pub fn uneven<W: Word>(sides: &Buffer<W>, most: i32, bits: &mut Bits, frame: Frame) -> Buffer<W> {
    let dice_per_word =
        if frame.tuning.packed_draws { MOST_UNEVEN_SIDES.ilog(most.max(2)).max(1) } else { 1 };
    let count = frame.lanes.div_ceil(dice_per_word as usize).next_multiple_of(WORDS_AT_ONCE).min(frame.lanes);
    let (mut products, mut words) = (sides.clone(), random_words::<W>(bits, frame.of(count)));
    for more in sides[count..frame.lanes].chunks(count) {
        let products = products.own(count);
        kernel!(frame, _ => multiply(products, more));
    }
    // The threshold is less than the product, so only these few words need it worked out.
    let doubtful = low_halves_below(&words, View::of(&products), View::of(&products), frame.of(count));
    let (words, mut draws) = (words.own(0), Buffer::spare());
    for word in doubtful.list(frame.of(count)).iter() {
        let reject_below = W::cut((W::VALUES % products[word].unsigned()) as i32);
        if words[word].times(products[word]).is_below(reject_below) {
            words[word] = accepted_word(bits, products[word], reject_below);
        }
    }
    for (draws, sides) in draws.own(0)[..frame.lanes].chunks_mut(count).zip(sides.chunks(count)) {
        kernel!(frame, _ => peel_uneven(draws, words, sides));
    }
    draws
}

/// The lanes in which the low half of `word * factor` is below `limit`.
fn low_halves_below<W: Word>(words: &Buffer<W>, factor: View<W>, limit: View<W>, frame: Frame) -> Mask {
    let words = View::of(words);
    lanes_where!(W, frame, |at| {
        let sign = W::cut((W::VALUES / 2) as i32);
        (words.at(at) * factor.at(at) + sign).simd_lt(limit.at(at) + sign)
    })
}

#[inline(always)]
fn multiply<W: Word>(products: &mut [W], factors: &[W]) {
    products.iter_mut().zip(factors).for_each(|(product, &factor)| *product = product.times(factor));
}

#[inline(always)]
fn peel_uneven<W: Word>(draws: &mut [W], words: &mut [W], sides: &[W]) {
    for ((draw, word), &sides) in draws.iter_mut().zip(words).zip(sides) {
        (*draw, *word) = (word.high_product(sides), word.times(sides));
    }
}

fn random_words<W: Word>(bits: &mut Bits, frame: Frame) -> Buffer<W> {
    let mut words = bits.bytes::<W>(frame.lanes * size_of::<W>(), frame);
    words.own(0)[..frame.lanes].iter_mut().for_each(|word| *word = word.little_endian());
    words
}

fn accepted_word<W: Word>(bits: &mut Bits, product: W, reject_below: W) -> W {
    loop {
        let word = W::cut(bits.spare() as i32);
        if !word.times(product).is_below(reject_below) {
            return word;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulate::tuning::Tuning;

    /// Lanes that share a word must not share their luck.
    #[test]
    fn uneven_draws_are_uniform_and_independent() {
        let mut bits = crate::simulate::Randomness::new(1, "test").bits(0);
        let (frame, mut sides) = (Frame { lanes: 90, tuning: Tuning::ALL }, Buffer::<i16>::spare());
        sides.own(0).iter_mut().zip(0..).for_each(|(sides, lane)| *sides = 1 + lane % 7);
        // Three dice are cut from each of 32 words. These have 6, 3 and 7 sides.
        let (lanes, rounds, mut seen) = ([5, 37, 69], 126_000, [0; 126]);
        for _ in 0..rounds {
            let draws = uneven(&sides, 7, &mut bits, frame);
            assert!((0..frame.lanes).all(|lane| (0..sides[lane]).contains(&draws[lane])));
            seen[lanes.iter().fold(0, |tuple, &lane| tuple * sides[lane] + draws[lane]) as usize] += 1;
        }
        assert!(seen.iter().all(|count| (860..1140).contains(count)), "{seen:?}");
    }

    /// Over all 65,536 words, those accepted must give every tuple of faces equally often.
    #[test]
    fn packed_draws_are_exactly_uniform() {
        for sides in [2, 3, 4, 6, 7, 20, 21, 100, 107, 255, 256, 1000] {
            let packing = Packing::<i16>::new(sides, Frame { lanes: 1, tuning: Tuning::ALL });
            let mut seen = vec![0; (sides as usize).pow(packing.dice_per_word as u32)];
            for mut word in (i16::MIN..=i16::MAX)
                .filter(|w| !w.wrapping_mul(packing.product).is_below(packing.reject_below))
            {
                let mut tuple = 0;
                for _ in 0..packing.dice_per_word {
                    tuple = tuple * sides as usize + word.high_product(packing.sides) as usize;
                    word = word.wrapping_mul(packing.sides);
                }
                seen[tuple] += 1;
            }
            assert!(seen.iter().all(|&count| count == 65_536 / seen.len()), "{sides} sides");
        }
    }
}
