//! The best few of many draws, counted face by face.
//!
//! Going down from the best face, all that matters is how many draws have shown a better one and
//! what they add up to. Once enough have, the rest cannot count. So no hand is ever listed.

use super::mixture::{Chances, Mixture};
use crate::ir::bounds::Bounds;
use crate::ir::{Halt, Pool};
use crate::solve::budget::Budget;
use crate::solve::weight::flushed;

/// The totals of the best `kept` of so many draws from `one`.
pub fn totals(
    pool: &Pool,
    one: &Chances,
    draws: i32,
    kept: i32,
    budget: &mut Budget,
) -> Result<Chances, Halt> {
    if kept == 0 {
        return Ok(vec![(0, 1.0)]);
    }
    let mut faces = one.clone();
    if !pool.highest {
        faces.reverse();
    }
    let Some(&(best, _)) = faces.last() else { return Ok(Vec::new()) };
    let mut worse = vec![0.0];
    faces.iter().for_each(|face| worse.push(worse[worse.len() - 1] + face.1));
    // Room for the sums of `count` draws that are all as good as `face`.
    let room = |count: i32, face: i32, entries: u64, budget: &mut Budget| {
        let ends = [pool.add(0, face, count)?, pool.add(0, best, count)?].map(Bounds::exactly);
        Mixture::new(ends[0].join(ends[1]), entries, budget)
    };
    budget.afford((faces.len() as u64 - 1).saturating_mul(5 * (kept as u64).pow(2)))?;
    let hands = (faces.len() as u64).saturating_pow(kept as u32).min(1 << 20);
    let mut done = room(kept, faces[0].0, hands.max(faces.len() as u64 * kept as u64), budget)?;
    // The sums so far, by how many draws are better than the face in hand.
    let mut placed = vec![Mixture::Dense { first: 0, cells: vec![1.0].into() }];
    for (at, &(face, chance)) in faces.iter().enumerate().rev() {
        let (mut next, mut held) = (Vec::new(), 0);
        for count in 0..if at == 0 { 0 } else { kept } {
            held += placed.get_mut(count as usize).map_or(0, Mixture::tidy) as u64;
            next.push(room(count, face, held, budget)?);
        }
        for (sums, better) in placed.iter().zip(0..) {
            let (left, wanted) = ((draws - better) as usize, (kept - better) as usize);
            budget.spend(8 * left as u64)?;
            let showing = binomial(left, chance, worse[at]);
            for (count, into) in next.iter_mut().skip(better as usize).enumerate() {
                into.add_moved(sums, face.wrapping_mul(count as i32), showing[count], budget)?;
            }
            done.add_moved(sums, face.wrapping_mul(wanted as i32), showing[wanted..].iter().sum(), budget)?;
        }
        placed = next;
    }
    Ok(done.finish())
}

/// The chance of each number of successes, at odds of `yes` to `no`. It is worked outward from the
/// likeliest, so that nothing overflows.
fn binomial(tries: usize, yes: f64, no: f64) -> Vec<f64> {
    let share = if no == 0.0 { 1.0 } else { yes / (yes + no) };
    let mode = (((tries + 1) as f64 * share) as usize).min(tries);
    let mut chances = vec![0.0; tries + 1];
    chances[mode] = 1.0;
    for count in mode..tries {
        chances[count + 1] =
            flushed(chances[count] * (yes / no * (tries - count) as f64 / (count + 1) as f64));
    }
    for count in (0..mode).rev().filter(|_| no > 0.0) {
        chances[count] =
            flushed(chances[count + 1] * (no / yes * (count + 1) as f64 / (tries - count) as f64));
    }
    let total: f64 = chances.iter().sum();
    chances.iter().map(|chance| flushed(chance / total)).collect()
}
