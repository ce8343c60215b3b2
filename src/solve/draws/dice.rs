//! Totals of fair dice.

use super::mixture::{Chances, Mixture, bounds};
use super::sums;
use crate::ir::bounds::Bounds;
use crate::ir::{FaultKind, Halt, Op, SiteId};
use crate::limits::Limit;
use crate::solve::budget::Budget;
use crate::solve::weight::{UNREACHED, flushed, is_reached};

/// Chances are held this many times too large, a power of two, so that none is subnormal.
const SCALE: f64 = (1_u128 << 100) as f64;
/// Scaled chances below this are dropped. It stands for about 1e-320.
const LEAST_KEPT: f64 = 1e-290;

/// The total of dice whose number and sides are themselves drawn.
pub fn totals(
    counts: &Chances,
    sizes: &Chances,
    lowest: i32,
    site: SiteId,
    budget: &mut Budget,
) -> Result<Chances, Halt> {
    let (count, sides) = (bounds(counts), bounds(sizes));
    let most_dice = budget.limits.get(Limit::Passes);
    if let Some(fault) =
        [count.low, count.high].iter().find_map(|&count| FaultKind::of_dice(count, sides.low, most_dice))
    {
        return Err(fault.at(site));
    } else if count.high == 0 {
        return Ok(vec![(0, counts[0].1 * sizes.iter().map(|size| size.1).sum::<f64>())]);
    }
    let high = count.high.checked_mul(sides.high - 1 + lowest).ok_or(FaultKind::Overflow.at(site))?;
    let ends = Bounds { low: count.low * lowest, high };
    budget.hold(ends.width())?;
    if let (&[(count, p)], &[(sides, q)]) = (&counts[..], &sizes[..])
        && (count == 1 || i64::from(count) / 200 > i64::from(sides).pow(2))
    {
        // For very many small dice, doubling beats adding one at a time.
        budget.spend(sides as u64)?;
        let die = (0..sides).map(|face| (face + lowest, 1.0 / f64::from(sides))).collect();
        let totals = sums::repeated(&die, count as u64, site, budget)?;
        return Ok(totals.into_iter().map(|(total, chance)| (total, chance * p * q)).collect());
    }
    budget.afford(sizes.iter().map(|size| Rolls::cost(count.high, size.0)).fold(0, u64::saturating_add))?;
    let mut mixture = Mixture::new(ends, u64::MAX, budget)?;
    for &(sides, q) in sizes {
        let mut rolls = Rolls::none(sides as usize);
        for &(count, p) in counts {
            while rolls.count < count as usize {
                budget.spend(20 + (rolls.rising.len() + rolls.sides / 2) as u64)?;
                rolls.add_one();
            }
            budget.spend(rolls.top() as u64)?;
            let totals = Mixture::Dense { first: 0, cells: rolls.cells().into() };
            mixture.add_moved(&totals, count * lowest, p * q, budget)?;
        }
    }
    Ok(mixture.finish())
}

/// The totals of some dice with faces from 0. They are symmetric, so only the rising half is kept.
/// One more die is a running sum over it, in which every term is positive and nothing cancels.
struct Rolls {
    sides: usize,
    count: usize,
    /// How many totals, from 0 up, are too small to keep.
    skipped: usize,
    rising: Vec<f64>,
    spare: Vec<f64>,
}

impl Rolls {
    fn none(sides: usize) -> Self {
        Self { sides, count: 0, skipped: 0, rising: vec![SCALE], spare: Vec::new() }
    }

    /// A little under the steps that so many dice take. Beyond 38 deviations all is too small.
    fn cost(count: i32, sides: i32) -> u64 {
        let (count, sides) = (f64::from(count), f64::from(sides - 1));
        (count * sides * (count / 5.0).min(6.0 * count.sqrt())) as u64
    }

    fn top(&self) -> usize {
        self.count * (self.sides - 1)
    }

    fn add_one(&mut self) {
        let (top, sides) = (self.top(), self.sides);
        for total in top / 2 + 1..=(top + sides - 1) / 2 {
            let mirrored = top.checked_sub(total + self.skipped);
            self.rising.push(mirrored.map_or(0.0, |at| self.rising[at]));
        }
        let (old, new, share) = (&self.rising, &mut self.spare, 1.0 / sides as f64);
        new.clear();
        new.extend(old.iter().take(sides));
        new.extend(old.iter().skip(sides).zip(old).map(|(entering, leaving)| entering - leaving));
        // Four at a time, so that the additions do not all wait for each other.
        let (mut run, (fours, rest)) = (0.0, new.as_chunks_mut::<4>());
        for four in fours {
            let [a, b, c, d] = *four;
            let sums = [a, a + b, a + b + c, (a + b) + (c + d)].map(|sum| run + sum);
            (*four, run) = (sums.map(|sum| sum * share), sums[3]);
        }
        for cell in rest {
            run += *cell;
            *cell = run * share;
        }
        let dropped = new.partition_point(|&cell| cell < LEAST_KEPT);
        new.drain(..dropped);
        std::mem::swap(&mut self.rising, &mut self.spare);
        (self.count, self.skipped) = (self.count + 1, self.skipped + dropped);
    }

    fn cells(&self) -> Vec<f64> {
        let mut cells = vec![0.0; self.top() + 1];
        for (total, &cell) in (self.skipped..).zip(&self.rising) {
            cells[total] = flushed(cell / SCALE);
            cells[self.top() - total] = cells[total];
        }
        cells
    }
}

/// `die op other`, by counting faces, so that a die of a billion sides costs no more than a coin.
pub fn compare(
    op: Op,
    sizes: &Chances,
    lowest: i32,
    others: &Chances,
    site: SiteId,
    budget: &mut Budget,
) -> Result<Chances, Halt> {
    budget.spend(8 * sizes.len() as u64 * others.len() as u64)?;
    let mut truths = [UNREACHED; 2];
    for &(sides, p) in sizes {
        if sides < 1 {
            return Err(FaultKind::NoSides.at(site));
        }
        for &(other, q) in others {
            let odds = odds(op, sides, lowest, other);
            truths = [0, 1].map(|truth| truths[truth] + p * q * odds[truth]);
        }
    }
    Ok((0..).zip(truths).filter(|truth| is_reached(truth.1)).collect())
}

/// The chances that `die op other` fails and that it holds. Either may be [`UNREACHED`]. The die has sides.
#[inline]
pub fn odds(op: Op, sides: i32, lowest: i32, other: i32) -> [f64; 2] {
    let passing = op.passing_faces(sides, lowest, other) as i32;
    let chance = |faces: i32| if faces == 0 { UNREACHED } else { f64::from(faces) / f64::from(sides) };
    [chance(sides - passing), chance(passing)]
}
