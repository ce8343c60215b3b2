//! Sums of independent draws. Nothing is subtracted, so the tails keep their relative accuracy,
//! which a Fourier transform would lose.

use num_integer::gcd;

use super::mixture::{Chances, Mixture, bounds, reached, spaced};
use crate::ir::bounds::Bounds;
use crate::ir::{FaultKind, Halt, Op, SiteId};
use crate::solve::budget::{Budget, PER_SORTED};
use crate::solve::weight::{UNREACHED, add_scaled, is_reached};

/// A product below this is left out of a sum: it is 1e-15 of the rarest chance that gets a row.
const NEGLIGIBLE: f64 = 1e-315;

/// `a + b` or `a - b`.
pub fn sum(op: Op, a: &Chances, b: &Chances, site: SiteId, budget: &mut Budget) -> Result<Chances, Halt> {
    let ends = Bounds::of(op, bounds(a), bounds(b)).ok_or(FaultKind::Overflow.at(site))?;
    // Both are counted in strides from the end that gives the lowest result.
    let stride = gcd(stride(a), stride(b)).max(1);
    let counted = |from: i32, entry: &(i32, f64)| ((entry.0.abs_diff(from) / stride) as i32, entry.1);
    if (ends.width() - 1) / u64::from(stride) > i32::MAX as u64 {
        return pairwise(op, a, b, site, budget);
    }
    budget.spend(4 * (a.len() + b.len()) as u64)?;
    let first: Chances = a.iter().map(|entry| counted(a[0].0, entry)).collect();
    let second: Chances = match op {
        Op::Sub => b.iter().rev().map(|entry| counted(bounds(b).high, entry)).collect(),
        _ => b.iter().map(|entry| counted(b[0].0, entry)).collect(),
    };
    let (short, long) = if first.len() <= second.len() { (first, second) } else { (second, first) };
    let mut totals = match is_dense(&long) && is_dense(&short) {
        true => reached(0, &convolve(&spaced(&short), &spaced(&long), budget)?),
        false => scatter(&short, long, budget)?,
    };
    totals.iter_mut().for_each(|entry| entry.0 = ends.low.wrapping_add(entry.0.wrapping_mul(stride as i32)));
    Ok(totals)
}

/// `a op b`, for each value of the one with each of the other.
pub fn pairwise(
    op: Op,
    a: &Chances,
    b: &Chances,
    site: SiteId,
    budget: &mut Budget,
) -> Result<Chances, Halt> {
    let pairs = a.len() as u64 * b.len() as u64;
    let mut mixture =
        Mixture::new(Bounds::of(op, bounds(a), bounds(b)).unwrap_or(Bounds::ANY), pairs, budget)?;
    budget.afford(pairs.saturating_mul(mixture.cost() + 3))?;
    let (outer, inner, swapped) = if a.len() <= b.len() { (a, b, false) } else { (b, a, true) };
    let mut row = Vec::with_capacity(inner.len());
    for &(x, p) in outer {
        budget.spend(3 * inner.len() as u64)?;
        for &(y, q) in inner {
            let value = if swapped { op.apply(y, x) } else { op.apply(x, y) };
            row.push((value.map_err(|fault| fault.at(site))?, p * q));
        }
        mixture.add(row.drain(..), budget)?;
    }
    Ok(mixture.finish())
}

/// The total of `times` independent draws. It is doubled where that is cheaper than adding the
/// draws one by one, as it is unless their values are scattered.
pub fn repeated(one: &Chances, times: u64, site: SiteId, budget: &mut Budget) -> Result<Chances, Halt> {
    let ends = [bounds(one).low, bounds(one).high].map(|end| i64::from(end).saturating_mul(times as i64));
    Bounds::checked(ends[0], ends[1]).ok_or(FaultKind::Overflow.at(site))?;
    let Some(top) = times.checked_ilog2() else { return Ok(vec![(0, 1.0)]) };
    let mut total = one.clone();
    for bit in (0..top).rev() {
        let (made, wanted) = (times >> (bit + 1), times >> bit);
        let [doubling, adding] =
            [cost(&total, &total, budget), cost(&total, one, budget).saturating_mul(2 * made)];
        // Each later round costs about twice the one before, or more.
        let rounds = if total.len() > 1000 { 1 << bit } else { 1 };
        budget.afford(doubling.min(adding / 2).saturating_mul(rounds))?;
        let mut missing = wanted - made;
        if doubling <= adding {
            total = sum(Op::Add, &total, &total, site, budget)?;
            missing -= made;
        }
        for _ in 0..missing {
            total = sum(Op::Add, &total, one, site, budget)?;
        }
    }
    Ok(total)
}

/// Roughly the steps that [`sum`] takes.
fn cost(a: &Chances, b: &Chances, budget: &Budget) -> u64 {
    let stride = u64::from(gcd(stride(a), stride(b)).max(1));
    let [a_cells, b_cells] = [a, b].map(|side| (bounds(side).width() - 1) / stride + 1);
    let [a_len, b_len] = [a, b].map(|side| side.len() as u64);
    let [a_live, b_live] = [a, b].map(|side| side.iter().filter(|entry| entry.1 > 0.0).count() as u64);
    let ends = Bounds { low: 0, high: (a_cells + b_cells).min(i32::MAX as u64) as i32 };
    8 * (a_len + b_len)
        + match a_cells <= 8 * a_len && b_cells <= 8 * b_len {
            true => a_live * b_live / 5,
            false if Mixture::suits_array(ends, a_len * b_len, budget) => a_len * b_len,
            false => (a_len * b_len).saturating_mul(PER_SORTED),
        }
}

fn is_dense(chances: &Chances) -> bool {
    bounds(chances).width() <= 8 * chances.len() as u64
}

/// The greatest number that divides all the gaps between values; 0 if there is only one value.
fn stride(chances: &Chances) -> u32 {
    let mut stride = 0;
    for pair in chances.windows(2) {
        stride = gcd(stride, pair[1].0.abs_diff(pair[0].0));
        if stride == 1 {
            break;
        }
    }
    stride
}

/// Adds a moved copy of the long list for each entry of the short one. Both start from 0.
fn scatter(short: &Chances, long: Chances, budget: &mut Budget) -> Result<Chances, Halt> {
    let pairs = short.len() as u64 * long.len() as u64;
    let mut totals =
        Mixture::new(Bounds { low: 0, high: bounds(short).high + bounds(&long).high }, pairs, budget)?;
    let long = if is_dense(&long) && matches!(totals, Mixture::Dense { .. }) {
        budget.afford(pairs / 4)?;
        Mixture::Dense { first: 0, cells: spaced(&long).into() }
    } else {
        budget.afford(pairs.saturating_mul(totals.cost()))?;
        Mixture::sparse(long)
    };
    short.iter().try_for_each(|&(value, chance)| totals.add_moved(&long, value, chance, budget))?;
    Ok(totals.finish())
}

/// Where neither side has gaps, every total is possible, and the products that are negligible are
/// skipped. That is most of the work for thousands of dice.
fn convolve(a: &[f64], b: &[f64], budget: &mut Budget) -> Result<Vec<f64>, Halt> {
    budget.hold((a.len() + b.len()) as u64)?;
    let gapless = a.iter().chain(b).all(|&cell| is_reached(cell));
    let (from_start, from_end) = (peaks(b.iter()), peaks(b.iter().rev()));
    let row = |p: f64| match gapless {
        _ if !is_reached(p) || (gapless && p == 0.0) => 0..0,
        true => {
            let least = (NEGLIGIBLE * 1e20) / p * 1e-20;
            let skipped = |peaks: &[f64]| peaks.partition_point(|&peak| peak < least || peak == 0.0);
            skipped(&from_start)..b.len() - skipped(&from_end)
        }
        false => 0..b.len(),
    };
    let rows: Vec<_> = a.iter().map(|&p| row(p)).collect();
    budget.afford(rows.iter().map(|row| row.len() as u64 / 4).sum())?;
    let mut totals = vec![if gapless { 0.0 } else { UNREACHED }; a.len() + b.len() - 1];
    for (at, row) in rows.into_iter().enumerate().filter(|row| !row.1.is_empty()) {
        budget.spend(10 + row.len() as u64 / 4)?;
        add_scaled(&mut totals[at + row.start..], &b[row], a[at]);
    }
    Ok(totals)
}

/// The greatest so far, at each cell.
fn peaks<'c>(cells: impl Iterator<Item = &'c f64>) -> Vec<f64> {
    let mut peak = 0.0;
    cells
        .map(|cell| {
            peak = cell.max(peak);
            peak
        })
        .collect()
}
