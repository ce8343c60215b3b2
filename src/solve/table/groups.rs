//! States sorted into groups that agree on some columns.

use rustc_hash::FxHashMap;

use super::column::Column;
use crate::ir::Halt;
use crate::solve::budget::{Budget, PER_HASHED};

const UNSEEN: u32 = u32::MAX;

/// Groups are numbered in order of first appearance, so sums never depend on a hash's order.
pub struct Groups {
    /// Each state's group.
    pub of: Vec<u32>,
    /// Each group's first state.
    pub firsts: Vec<u32>,
}

impl Groups {
    /// Groups `len` states. Their values are read as the digits of one number, which indexes an
    /// array if it is small enough, and is hashed if not.
    pub fn new<'c>(
        columns: impl Iterator<Item = &'c Column>,
        len: usize,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let columns: Vec<_> = columns.filter_map(|column| Some((column.each()?, column.bounds))).collect();
        if columns.is_empty() {
            return Ok(Self { of: vec![0; len], firsts: vec![0; len.min(1)] });
        }
        let span = columns.iter().fold(1, |span: u64, column| span.saturating_mul(column.1.width()));
        if span <= (32 * len as u64 + 256).min(1 << 24) {
            budget.spend(40 + (len * (4 + columns.len())) as u64 / 2 + span / 8)?;
            let mut keys = vec![0_u32; len];
            for (values, bounds) in columns {
                let (width, low) = (bounds.width() as u32, bounds.low);
                for (key, value) in keys.iter_mut().zip(values) {
                    *key = key.wrapping_mul(width).wrapping_add(value.wrapping_sub(low) as u32);
                }
            }
            return Ok(Self::by_array(keys, span as usize));
        }
        budget.hold(len as u64 / 2)?;
        let (mut keys, mut span) = (vec![0_u64; len], 1_u64);
        for (values, bounds) in columns {
            budget.spend(len as u64)?;
            if span.checked_mul(bounds.width()).is_none() {
                let so_far = Self::by_hashing(&keys, budget)?;
                (keys, span) = (so_far.of.into_iter().map(u64::from).collect(), so_far.firsts.len() as u64);
            }
            for (key, value) in keys.iter_mut().zip(values) {
                *key = *key * bounds.width() + u64::from(value.abs_diff(bounds.low));
            }
            span *= bounds.width();
        }
        Self::by_hashing(&keys, budget)
    }

    pub fn len(&self) -> usize {
        self.firsts.len()
    }

    /// Each group's sum of its states' weights.
    pub fn totals(&self, weights: &[f64]) -> Vec<f64> {
        let mut totals = vec![0.0; self.len()];
        self.of.iter().zip(weights).for_each(|(&group, weight)| totals[group as usize] += weight);
        totals
    }

    fn by_array(mut keys: Vec<u32>, span: usize) -> Self {
        let (mut table, mut firsts) = (vec![UNSEEN; span], Vec::with_capacity(span.min(keys.len())));
        for (state, key) in keys.iter_mut().enumerate() {
            *key = number(&mut table[*key as usize], state, &mut firsts);
        }
        Self { of: keys, firsts }
    }

    fn by_hashing(keys: &[u64], budget: &mut Budget) -> Result<Self, Halt> {
        budget.spend(100 + keys.len() as u64 * PER_HASHED / 2)?;
        let mut table = FxHashMap::with_capacity_and_hasher(keys.len().min(1 << 16), Default::default());
        let mut firsts = Vec::new();
        let numbered = |(state, &key)| number(table.entry(key).or_insert(UNSEEN), state, &mut firsts);
        let of = keys.iter().enumerate().map(numbered).collect();
        // A table that has outgrown the cache is several times slower.
        budget.spend(firsts.len().saturating_sub(1 << 16) as u64 * 5 * PER_HASHED)?;
        Ok(Self { of, firsts })
    }
}

#[inline(always)]
fn number(group: &mut u32, state: usize, firsts: &mut Vec<u32>) -> u32 {
    if *group == UNSEEN {
        *group = firsts.len() as u32;
        firsts.push(state as u32);
    }
    *group
}
