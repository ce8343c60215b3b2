//! Chances in arrays, where "impossible" must stay apart from "too small for a float".

use crate::vectors::vectorised;

/// Marks a cell that nothing has reached. Adding any chance to it, even 0, clears the sign, and
/// multiplying it by a chance does not.
pub const UNREACHED: f64 = -0.0;

/// Fewer cells in a row than this are not worth vectors.
pub const SHORTEST_RUN: usize = 8;

#[inline(always)]
pub fn is_reached(cell: f64) -> bool {
    cell.is_sign_positive()
}

#[inline(always)]
pub fn any_reached(cells: &[f64]) -> bool {
    is_reached(f64::from_bits(cells.iter().fold(u64::MAX, |all, cell| all & cell.to_bits())))
}

/// Rounds a subnormal weight to 0, because processors are many times slower on those.
#[inline(always)]
pub fn flushed(weight: f64) -> f64 {
    if weight < f64::MIN_POSITIVE { 0.0_f64.copysign(weight) } else { weight }
}

pub fn flush(weights: &mut [f64]) {
    vectorised!(true, _ => for weight in weights {
        *weight = flushed(*weight);
    });
}

/// The sum of some weights, in running totals that do not wait for each other.
pub fn total(weights: &[f64]) -> f64 {
    vectorised!(true, _ => {
        let ((rounds, rest), mut totals) = (weights.as_chunks::<16>(), [0.0; 16]);
        for round in rounds {
            add_each(&mut totals, round, 1.0);
        }
        totals.iter().chain(rest).sum()
    })
}

/// Adds `scale` times each of `cells` to `totals`. No cell depends on another and nothing is fused,
/// so the result is the same with vectors of any width.
#[inline]
pub fn add_scaled(totals: &mut [f64], cells: &[f64], scale: f64) {
    if cells.len() < 32 { add_each(totals, cells, scale) } else { add_wide(totals, cells, scale) }
}

fn add_wide(totals: &mut [f64], cells: &[f64], scale: f64) {
    vectorised!(true, _ => add_each(totals, cells, scale));
}

#[inline(always)]
fn add_each(totals: &mut [f64], cells: &[f64], scale: f64) {
    totals.iter_mut().zip(cells).for_each(|(total, cell)| *total += scale * cell);
}

/// Adds the product of each weight and its chance to `totals`. Like [`add_scaled`], it fuses nothing.
pub fn add_products(totals: &mut [f64], weights: &[f64], chances: &[f64]) {
    vectorised!(true, _ => for ((total, weight), chance) in totals.iter_mut().zip(weights).zip(chances) {
        *total += weight * chance;
    });
}
