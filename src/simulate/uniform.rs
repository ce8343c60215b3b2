//! Unbiased draws, cut from bulk random words (Lemire, 2019).
//!
//! For n sides, a word w gives the high half of w * n, and is rejected if the low half is below
//! 2^bits mod n. The low half is then as good as a new word for the next die, provided that the
//! rejection was made for the product of all their sides (Brackett-Rozinsky and Lemire, 2024).

use super::bits::{Bits, FILL_BYTES};
use super::buffer::{Buffer, LANES, padded};
use super::column::{Frame, Stored};
use super::dispatch::kernel;
use super::movement::Places;

/// Replacing a rejected word is slow, so no more than one in this many may be.
const RARE_REJECTS: u64 = 100;

/// A lane, read as an unsigned word of random bits.
pub trait Word: Stored {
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

/// Whether dice of these sides reject few enough 16-bit words.
pub fn suits_short_words(sides: i32) -> bool {
    i16::VALUES % sides as u64 * RARE_REJECTS <= i16::VALUES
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
    /// `sides` must be at least 2.
    pub fn new(sides: i32, frame: Frame) -> Self {
        let products = std::iter::successors(Some(sides as u64), |product| {
            Some(product * sides as u64).filter(|&next| next <= W::VALUES && frame.tuning.packed_draws)
        });
        let packings = products.zip(1..).map(|(product, dice)| (product, dice, W::VALUES % product));
        let sound = packings.filter(|&(_, dice, rejects)| dice == 1 || rejects * RARE_REJECTS <= W::VALUES);
        let (product, dice_per_word, rejects) = sound.last().unwrap_or_default();
        let [sides, product, reject_below] = [sides, product as i32, rejects as i32].map(W::cut);
        Self { sides, dice_per_word, product, reject_below }
    }

    /// Sets each lane of `totals` to `start(total)` plus a draw uniform on 0..sides.
    #[inline(always)]
    pub fn roll(self, totals: &mut [W; LANES], start: impl Fn(W) -> W + Copy, bits: &mut Bits, frame: Frame) {
        let Self { sides, product, reject_below, .. } = self;
        let count = frame.lanes.div_ceil(self.dice_per_word).next_multiple_of(FILL_BYTES / size_of::<W>());
        let mut words = random_words::<W>(bits, frame.of(count));
        if reject_below != W::zeroed() {
            let rejected = Places::find_rare(&words, frame.of(count), move |word| {
                word.times(product).is_below(reject_below)
            });
            let words = words.own(0);
            rejected.iter().for_each(|lane| words[lane] = accepted_word(bits, product, reject_below));
        }
        let words = &mut words.own(0)[..count];
        kernel!(frame.tuning, {
            for totals in totals[..padded(frame.lanes)].chunks_mut(count).take(self.dice_per_word) {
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

/// In each lane, a draw uniform on 0..sides, where the sides, at least 1, differ by lane.
pub fn uneven<W: Word>(sides: &Buffer<W>, bits: &mut Bits, frame: Frame) -> Buffer<W> {
    let mut words =
        random_words::<W>(bits, frame.of(frame.lanes.next_multiple_of(FILL_BYTES / size_of::<W>())));
    let mut doubtful = Buffer::<i16>::spare();
    let (words_out, flags) = (words.own(0), doubtful.own(0));
    let lanes = padded(frame.lanes);
    // The threshold is less than the sides, so only these few lanes need it worked out.
    kernel!(frame.tuning, flag_doubtful(&mut flags[..lanes], &words_out[..], &sides[..]));
    for lane in Places::find(flags, frame, |flag| flag != 0).iter() {
        let reject_below = W::cut((W::VALUES % sides[lane].unsigned()) as i32);
        if words_out[lane].times(sides[lane]).is_below(reject_below) {
            words_out[lane] = accepted_word(bits, sides[lane], reject_below);
        }
    }
    kernel!(frame.tuning, scale(&mut words_out[..lanes], &sides[..]));
    words
}

#[inline(always)]
fn flag_doubtful<W: Word>(flags: &mut [i16], words: &[W], sides: &[W]) {
    for ((flag, word), &sides) in flags.iter_mut().zip(words).zip(sides) {
        *flag = word.times(sides).is_below(sides).into();
    }
}

#[inline(always)]
fn scale<W: Word>(words: &mut [W], sides: &[W]) {
    for (word, &sides) in words.iter_mut().zip(sides) {
        *word = word.high_product(sides);
    }
}

fn random_words<W: Word>(bits: &mut Bits, frame: Frame) -> Buffer<W> {
    let mut words = Buffer::<W>::spare();
    let out = &mut words.own(0)[..frame.lanes];
    kernel!(frame.tuning, bits.fill(bytemuck::cast_slice_mut(out)));
    out.iter_mut().for_each(|word| *word = word.little_endian());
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
    use crate::simulate::Tuning;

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
