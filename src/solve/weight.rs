//! Chances in arrays, where "impossible" must stay apart from "too small for a float".

/// Marks a cell that nothing has reached. Adding any chance to it, even 0, clears the sign, and
/// multiplying it by a chance does not.
pub const UNREACHED: f64 = -0.0;

#[inline(always)]
pub fn is_reached(cell: f64) -> bool {
    cell.is_sign_positive()
}

/// Rounds a subnormal weight to 0, because processors are many times slower on those.
#[inline(always)]
pub fn flushed(weight: f64) -> f64 {
    if weight < f64::MIN_POSITIVE { 0.0_f64.copysign(weight) } else { weight }
}

/// The sum of some weights, in four running totals that do not wait for each other.
pub fn total(weights: &[f64]) -> f64 {
    let (fours, rest) = weights.as_chunks::<4>();
    let totals = fours.iter().fold([0.0; 4], |totals, four| [0, 1, 2, 3].map(|at| totals[at] + four[at]));
    totals.iter().chain(rest).sum()
}

/// Adds `scale` times each of `cells` to `totals`. No cell depends on another and nothing is fused,
/// so the result is the same with vectors of any width.
#[inline]
pub fn add_scaled(totals: &mut [f64], cells: &[f64], scale: f64) {
    if cells.len() < 32 { add_each(totals, cells, scale) } else { add_wide(totals, cells, scale) }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add_wide(totals: &mut [f64], cells: &[f64], scale: f64) {
    add_each(totals, cells, scale);
}

#[inline(always)]
fn add_each(totals: &mut [f64], cells: &[f64], scale: f64) {
    totals.iter_mut().zip(cells).for_each(|(total, cell)| *total += scale * cell);
}
