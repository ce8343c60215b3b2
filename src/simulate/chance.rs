//! A die that is only compared with a number, as in `rn2(107) < 30`, decided from a few random bits.
//!
//! Write the chance in binary. A lane tosses a coin for each digit in turn, and its answer is the
//! digit at which the coin first comes up heads. Digit i is so chosen with a chance of 2^-i, which
//! adds up to exactly the chance wanted, for a die of any size. One random word tosses 64 coins.

use super::bits::{Bits, GENERATORS};
use super::buffer::{Buffer, GROUP, GROUPS};
use super::frame::{Frame, kernel};
use super::mask::{Mask, Words, mask};

/// The digits that are tossed for in one round.
const DIGITS: usize = GENERATORS;

/// Each lane, with a chance of `passing` in `sides`, which is more than 0 and less than 1.
///
/// All lanes toss one round. The one lane in 16 that is left goes on in a smaller frame.
pub fn draw(passing: u64, sides: u64, bits: &mut Bits, frame: Frame) -> Mask {
    if 2 * passing == sides {
        let coins = bits.bytes::<i8>(8 * frame.groups(), frame);
        let coins: &[u64] = bytemuck::cast_slice(&coins[..]);
        return mask!(frame, |_, group| u64::from_le(coins[group]));
    }
    if frame.lanes <= GROUP {
        let word = draw_one_group(passing, sides, bits, frame.lanes);
        return mask!(frame, |_, _| word);
    }
    let ((digits, rest), mut words) = (next_digits(passing, sides), Buffer::<i8>::spare());
    let words: &mut [Words] = bytemuck::cast_slice_mut(words.own(0)).as_chunks_mut::<GROUPS>().0;
    let [passed, undecided, ..] = words else { unreachable!("a buffer has room for eight masks") };
    let groups = passed.iter_mut().zip(&mut *undecided).take(frame.groups());
    kernel!(frame, _ => bits.rounds(groups, move |(passed, undecided), coins| (*passed, *undecided) = toss(digits, coins)));
    let (passed, undecided) = (&*passed, &*undecided);
    match (rest > 0)
        .then(|| mask!(frame, |_, group| undecided[group]))
        .filter(|undecided| undecided.count > 0)
    {
        Some(undecided) => undecided.deal(&draw(rest, sides, bits, frame.of(undecided.count)), passed, frame),
        None => mask!(frame, |_, group| passed[group]),
    }
}

/// So few lanes are not worth moving: they toss until all are decided.
fn draw_one_group(mut passing: u64, sides: u64, bits: &mut Bits, lanes: usize) -> u64 {
    let (mut passed, mut undecided) = (0, u64::MAX >> (GROUP - lanes));
    while undecided != 0 && passing > 0 {
        let (digits, rest) = next_digits(passing, sides);
        bits.rounds(0..1, |_, coins| {
            let (passes, goes_on) = toss(digits, coins);
            (passed, undecided, passing) = (passed | undecided & passes, undecided & goes_on, rest);
        });
    }
    passed
}

/// The first digits of a chance, each as a word of its own, and the chance that the others make.
fn next_digits(passing: u64, sides: u64) -> ([u64; DIGITS], u64) {
    let (digits, rest) = ((passing << DIGITS) / sides, (passing << DIGITS) % sides);
    (std::array::from_fn(|place| (digits >> (DIGITS - 1 - place) & 1).wrapping_neg()), rest)
}

/// The lanes whose first heads falls on a 1, and those with no heads.
#[inline(always)]
fn toss(digits: [u64; DIGITS], coins: [u64; DIGITS]) -> (u64, u64) {
    let (mut passed, mut undecided) = (0, u64::MAX);
    for (digit, heads) in digits.into_iter().zip(coins) {
        passed |= undecided & heads & digit;
        undecided &= !heads;
    }
    (passed, undecided)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulate::{Randomness, Tuning};

    /// Some of these chances lie wholly in the digits that only a smaller frame tosses for.
    #[test]
    fn lanes_pass_as_often_as_they_should() {
        let mut bits = Randomness::new(1, "test").bits(0);
        for (passing, sides) in
            [(1, 2), (3, 8), (30, 107), (1, 20), (19, 20), (1, 5000), (1, 1 << 13), (1 << 30, (1 << 31) - 1)]
        {
            for lanes in [37, 100, 8191] {
                let (frame, rounds) = (Frame { lanes, tuning: Tuning::ALL }, 4_000_000 / lanes);
                let passed: usize = (0..rounds).map(|_| draw(passing, sides, &mut bits, frame).count).sum();
                let chance = passing as f64 / sides as f64;
                let expected = (rounds * lanes) as f64 * chance;
                let errors = (passed as f64 - expected) / (expected * (1.0 - chance)).sqrt();
                assert!(errors.abs() < 4.0, "{passing} in {sides}, {lanes} lanes: {errors} standard errors");
            }
        }
    }
}
