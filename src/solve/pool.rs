//! The best few of many draws, counted face by face.
//!
//! Going down from the best face, all that matters is how many draws have shown a better one and
//! what they add up to. Once enough have, the rest cannot count. So no hand is ever listed.

use super::budget::Budget;
use super::chances::{Chances, Mixture};
use crate::ir::{Halt, Pool};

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
    let mut worse = Vec::new();
    faces.iter().fold(0.0, |sum, face| {
        worse.push(sum);
        sum + face.1
    });
    budget.hold(kept as u64)?;
    let (mut placed, mut done) = (vec![vec![(0, 1.0)]], Mixture::default());
    for (at, &(face, chance)) in faces.iter().enumerate().rev() {
        let mut next: Vec<Mixture> = (0..kept).map(|_| Mixture::default()).collect();
        for (sums, better) in placed.iter().zip(0..) {
            let (left, wanted) = (draws - better, kept - better);
            budget.spend(4 * left as u64)?;
            let showing = binomial(left as usize, chance, worse[at]);
            let enough = showing[wanted as usize..].iter().sum();
            for count in if at == 0 { wanted } else { 0 }..=wanted {
                let (into, share) = match count == wanted {
                    true => (&mut done, enough),
                    false => (&mut next[(better + count) as usize], showing[count as usize]),
                };
                let moved =
                    sums.iter().map(|&(sum, weight)| Ok((pool.add(sum, face, count)?, weight * share)));
                into.add(moved.collect::<Result<Chances, Halt>>()?.into_iter(), budget)?;
            }
        }
        placed = next.into_iter().map(Mixture::finish).collect();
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
        chances[count + 1] = chances[count] * (yes * (tries - count) as f64 / (no * (count + 1) as f64));
    }
    for count in (0..mode).rev().filter(|_| no > 0.0) {
        chances[count] = chances[count + 1] * (no * (count + 1) as f64 / (yes * (tries - count) as f64));
    }
    let total: f64 = chances.iter().sum();
    chances.iter().map(|chance| chance / total).collect()
}
