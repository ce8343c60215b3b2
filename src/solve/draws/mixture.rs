//! Lists of chances, and adding them up as they arrive in any order.

use crate::distribution::sorted;
use crate::ir::Halt;
use crate::ir::bounds::Bounds;
use crate::solve::budget::{Budget, PER_SORTED, slowness};
use crate::solve::memory::{Held, Lease};
use crate::solve::weight::{UNREACHED, add_scaled, flush, flushed, is_reached};

/// Every possible value in rising order, with its chance, which may have underflowed to 0.
pub type Chances = Vec<(i32, f64)>;

/// The list must not be empty.
pub fn bounds(chances: &[(i32, f64)]) -> Bounds {
    Bounds { low: chances[0].0, high: chances[chances.len() - 1].0 }
}

/// A cell for every value from the first to the last.
pub fn spaced(chances: &[(i32, f64)]) -> Vec<f64> {
    let mut cells = vec![UNREACHED; bounds(chances).width() as usize];
    chances.iter().for_each(|&(value, chance)| cells[value.abs_diff(chances[0].0) as usize] = chance);
    cells
}

/// The cells that were reached, the first of all being that of the value `first`.
pub fn reached(first: i32, cells: &[f64]) -> Chances {
    let numbered = cells.iter().enumerate().filter(|cell| is_reached(*cell.1));
    numbered.map(|(at, &chance)| (first.wrapping_add(at as i32), flushed(chance))).collect()
}

pub enum Mixture {
    Dense {
        first: i32,
        cells: Held<f64>,
    },
    /// The entries are sorted whenever they have doubled.
    Sparse {
        entries: Chances,
        merged: usize,
        lease: Lease,
    },
}

impl Mixture {
    /// Room for about `count` entries, whose values all lie within `bounds`.
    pub fn new(bounds: Bounds, count: u64, budget: &mut Budget) -> Result<Self, Halt> {
        if Self::suits_array(bounds, count, budget) {
            budget.spend(bounds.width() * slowness(bounds.width() as usize))?;
            Ok(Self::Dense { first: bounds.low, cells: vec![UNREACHED; bounds.width() as usize].into() })
        } else {
            Ok(Self::sparse(Vec::new()))
        }
    }

    pub fn sparse(entries: Chances) -> Self {
        Self::Sparse { lease: Lease::on(&entries), entries, merged: 0 }
    }

    pub fn suits_array(bounds: Bounds, count: u64, budget: &Budget) -> bool {
        bounds.width() <= count.saturating_mul(16) && budget.can_hold(bounds.width() / 4)
    }

    /// The steps that adding one entry takes.
    pub fn cost(&self) -> u64 {
        if matches!(self, Self::Dense { .. }) { 2 } else { PER_SORTED }
    }

    pub fn add(
        &mut self,
        more: impl ExactSizeIterator<Item = (i32, f64)>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        budget.spend(more.len() as u64 * self.cost())?;
        match self {
            Self::Dense { first, cells } => {
                more.for_each(|(value, chance)| cells[value.abs_diff(*first) as usize] += chance);
                Ok(())
            }
            Self::Sparse { entries, merged, lease } => {
                entries.extend(more);
                if entries.len() > 2 * *merged + 4096 {
                    *entries = sorted(std::mem::take(entries));
                    *merged = entries.len();
                }
                *lease = Lease::on(entries);
                budget.hold(entries.len() as u64 / 4)
            }
        }
    }

    /// Adds all of another, with its values raised by `shift` and its chances scaled.
    pub fn add_moved(
        &mut self,
        other: &Self,
        shift: i32,
        scale: f64,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let moved = |&(value, chance): &(i32, f64)| (value.wrapping_add(shift), chance * scale);
        match (self, other) {
            (Self::Dense { first, cells }, Self::Dense { first: from, cells: more }) => {
                budget.spend(10 + more.len() as u64 / 4)?;
                add_scaled(&mut cells[from.wrapping_add(shift).abs_diff(*first) as usize..], more, scale);
                Ok(())
            }
            (this, Self::Dense { first, cells }) => {
                this.add(reached(*first, cells).iter().map(moved), budget)
            }
            (this, Self::Sparse { entries, .. }) => this.add(entries.iter().map(moved), budget),
        }
    }

    /// Merges what has arrived, and says how many entries or cells that leaves.
    pub fn tidy(&mut self) -> usize {
        match self {
            Self::Dense { cells, .. } => {
                flush(cells);
                cells.len()
            }
            Self::Sparse { entries, merged, .. } => {
                *entries = sorted(std::mem::take(entries));
                *merged = entries.len();
                *merged
            }
        }
    }

    pub fn finish(self) -> Chances {
        match self {
            Self::Dense { first, cells } => reached(first, &cells),
            Self::Sparse { entries, .. } => sorted(entries),
        }
    }
}
