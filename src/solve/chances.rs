//! The distribution of one expression in one state. The parts of an expression draw
//! independently, so each is worked out alone and they are then combined.

use super::budget::{Budget, PER_SORTED, PER_STATEMENT};
use crate::ir::{DieTest, Expr, FaultKind, Halt, Op, SiteId, Var, place};
use crate::limits::Limit;

/// Every possible value in rising order, with its chance, which may have underflowed to 0.
pub type Chances = Vec<(i32, f64)>;

/// Marks a cell of a dense array that nothing has reached. Adding any chance to it, even 0,
/// clears the sign, and multiplying it by a chance does not.
pub const UNREACHED: f64 = -0.0;

pub fn of(expr: &Expr, value: &impl Fn(Var) -> i32, budget: &mut Budget) -> Result<Chances, Halt> {
    budget.spend(PER_STATEMENT / 4)?;
    match expr {
        Expr::Const(constant) => Ok(vec![(*constant, 1.0)]),
        Expr::Var(var) => Ok(vec![(value(*var), 1.0)]),
        Expr::Pick(faces, _) => {
            budget.spend(faces.len() as u64 * PER_SORTED)?;
            let counts = sorted(faces.iter().map(|&face| (face.into(), 1.0)).collect());
            Ok(counts.into_iter().map(|(face, count)| (face, count / faces.len() as f64)).collect())
        }
        Expr::Lookup { table, index } => {
            let entry = |(index, chance)| (table[place(index, table.len())], chance);
            Ok(sorted(of(index, value, budget)?.into_iter().map(entry).collect()))
        }
        Expr::Element { vars, index } => {
            let entry = |(index, chance)| (value(vars.start + place(index, vars.len())), chance);
            Ok(sorted(of(index, value, budget)?.into_iter().map(entry).collect()))
        }
        _ if let Some(DieTest { op, sides, lowest, site, other }) = expr.as_die_test() => {
            compare_die(op, &of(sides, value, budget)?, lowest, &of(other, value, budget)?, site, budget)
        }
        Expr::Binary { op, left, right, site } => {
            combine(*op, &of(left, value, budget)?, &of(right, value, budget)?, *site, budget)
        }
        Expr::Dice { count, sides, lowest, site } => {
            let (counts, sizes) = (of(count, value, budget)?, of(sides, value, budget)?);
            let mut mixture = Mixture::default();
            for (&(count, p), &(sides, q)) in pairs(&counts, &sizes) {
                let totals = dice(count, sides, *lowest, *site, budget)?;
                if counts.len() * sizes.len() == 1 {
                    return Ok(totals);
                }
                mixture.add(totals.into_iter().map(|(total, chance)| (total, chance * p * q)), budget)?;
            }
            Ok(mixture.finish())
        }
    }
}

fn pairs<'c, T>(a: &'c [T], b: &'c [T]) -> impl Iterator<Item = (&'c T, &'c T)> {
    a.iter().flat_map(move |a| b.iter().map(move |b| (a, b)))
}

fn dice(count: i32, sides: i32, lowest: i32, site: SiteId, budget: &mut Budget) -> Result<Chances, Halt> {
    if let Some(fault) = FaultKind::of_dice(count, sides, budget.limits.get(Limit::Passes)) {
        return Err(fault.at(site));
    }
    if count == 0 {
        return Ok(vec![(0, 1.0)]);
    }
    let highest = count.checked_mul(sides - 1 + lowest).ok_or(FaultKind::Overflow.at(site))?;
    budget.hold(u64::from(highest.abs_diff(count * lowest)) + 1)?;
    budget.spend(sides as u64)?;
    let die: Chances = (0..sides).map(|face| (face + lowest, 1.0 / f64::from(sides))).collect();
    repeated(&die, count as u64, site, budget)
}

/// `die op other`, by counting faces, so that a die of a billion sides costs no more than a coin.
fn compare_die(
    op: Op,
    sizes: &Chances,
    lowest: i32,
    others: &Chances,
    site: SiteId,
    budget: &mut Budget,
) -> Result<Chances, Halt> {
    budget.spend(4 * sizes.len() as u64 * others.len() as u64)?;
    let mut truths = [UNREACHED; 2];
    for (&(sides, p), &(other, q)) in pairs(sizes, others) {
        if sides < 1 {
            return Err(FaultKind::NoSides.at(site));
        }
        let passing = op.passing_faces(sides, lowest, other);
        let faces = [sides as u64 - passing, passing];
        for (truth, faces) in truths.iter_mut().zip(faces).filter(|entry| entry.1 > 0) {
            *truth += p * q * (faces as f64 / f64::from(sides));
        }
    }
    Ok(reached(0, &truths))
}

/// The total of `times` independent draws, by repeated doubling.
pub fn repeated(one: &Chances, times: u64, site: SiteId, budget: &mut Budget) -> Result<Chances, Halt> {
    if times <= 1 {
        return Ok(if times == 1 { one.clone() } else { vec![(0, 1.0)] });
    }
    let half = repeated(one, times / 2, site, budget)?;
    let even = combine(Op::Add, &half, &half, site, budget)?;
    if times.is_multiple_of(2) { Ok(even) } else { combine(Op::Add, &even, one, site, budget) }
}

fn combine(op: Op, a: &Chances, b: &Chances, site: SiteId, budget: &mut Budget) -> Result<Chances, Halt> {
    let fail = |fault: FaultKind| fault.at(site);
    let width = |chances: &Chances| u64::from(chances[chances.len() - 1].0.abs_diff(chances[0].0)) + 1;
    let is_dense = |chances: &Chances| chances.len() > 1 && width(chances) <= 8 * chances.len() as u64;
    if matches!(op, Op::Add | Op::Sub) && is_dense(a) && is_dense(b) {
        let (b_first, b_last) = (b[0].0, b[b.len() - 1].0);
        let (to_low, to_high) = if op == Op::Add { (b_first, b_last) } else { (b_last, b_first) };
        let low = op.apply(a[0].0, to_low).map_err(fail)?;
        op.apply(a[a.len() - 1].0, to_high).map_err(fail)?;
        budget.hold(width(a) + width(b))?;
        let mut second = spaced(b);
        if op == Op::Sub {
            second.reverse();
        }
        return Ok(reached(low, &convolve(&spaced(a), &second, budget)?));
    }
    // Refuse a hopeless product at once, rather than after working through the whole budget.
    budget.clone().spend((a.len() as u64 * b.len() as u64).saturating_mul(PER_SORTED))?;
    let mut mixture = Mixture::default();
    let (outer, inner, swapped) = if a.len() <= b.len() { (a, b, false) } else { (b, a, true) };
    for &(x, p) in outer {
        let apply = |&(y, q): &(i32, f64)| {
            if swapped { op.apply(y, x) } else { op.apply(x, y) }.map(|value| (value, p * q))
        };
        mixture.add(
            inner.iter().map(apply).collect::<Result<Chances, _>>().map_err(fail)?.into_iter(),
            budget,
        )?;
    }
    Ok(mixture.finish())
}

fn spaced(chances: &Chances) -> Vec<f64> {
    let first = chances[0].0;
    let mut cells = vec![UNREACHED; chances[chances.len() - 1].0.abs_diff(first) as usize + 1];
    chances.iter().for_each(|&(value, chance)| cells[value.abs_diff(first) as usize] = chance);
    cells
}

fn reached(first: i32, cells: &[f64]) -> Chances {
    let numbered = cells.iter().enumerate().filter(|cell| cell.1.is_sign_positive());
    numbered.map(|(at, &chance)| (first.wrapping_add(at as i32), chance)).collect()
}

/// Where neither side has gaps, every total is possible, and the tails that underflowed to 0 are
/// skipped. That is most of the work for thousands of dice.
fn convolve(a: &[f64], b: &[f64], budget: &mut Budget) -> Result<Vec<f64>, Halt> {
    let gapless = a.iter().chain(b).all(|cell| cell.is_sign_positive());
    let matters = |cell: &f64| if gapless { *cell > 0.0 } else { cell.is_sign_positive() };
    let (from, to) = (b.iter().position(matters).unwrap_or(0), b.iter().rposition(matters).unwrap_or(0));
    let row_cost = (to - from) as u64 / 4 + 4;
    budget.clone().spend(a.iter().filter(|cell| matters(cell)).count() as u64 * row_cost)?;
    let mut totals = vec![if gapless { 0.0 } else { UNREACHED }; a.len() + b.len() - 1];
    for (at, &p) in a.iter().enumerate().filter(|cell| matters(cell.1)) {
        budget.spend(row_cost)?;
        totals[at + from..].iter_mut().zip(&b[from..=to]).for_each(|(total, &q)| *total += p * q);
    }
    Ok(totals)
}

/// Chances that arrive in any order, with values repeated.
#[derive(Default)]
pub struct Mixture {
    entries: Chances,
    merged: usize,
}

impl Mixture {
    pub fn add(
        &mut self,
        entries: impl ExactSizeIterator<Item = (i32, f64)>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        budget.spend(entries.len() as u64 * PER_SORTED)?;
        self.entries.extend(entries);
        if self.entries.len() > 2 * self.merged + 4096 {
            self.entries = sorted(std::mem::take(&mut self.entries));
            self.merged = self.entries.len();
        }
        budget.hold(self.merged as u64)
    }

    pub fn finish(self) -> Chances {
        sorted(self.entries)
    }
}

/// Puts entries in order, and adds up those of equal value.
pub fn sorted(mut entries: Chances) -> Chances {
    entries.sort_by_key(|entry| entry.0);
    entries.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0.0 };
        same
    });
    entries
}
