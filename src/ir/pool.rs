//! The sum of the best or the worst of several independent draws.

use std::collections::BTreeMap;

use super::{FaultKind, Halt, SiteId, Var};

/// Runs a body `draws` times, and sets `total` to the sum of the `kept` highest or lowest of the
/// values that `value` had after each run. The draws count as passes.
///
/// `kept` lies between 0 and `draws`. The body may read outer variables, but sets only its own,
/// and carries none from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    pub total: Var,
    pub value: Var,
    pub draws: Var,
    pub kept: Var,
    pub highest: bool,
    pub site: SiteId,
}

/// One trial's draws so far, as a count of each value.
#[derive(Clone, Default)]
pub struct Hand(BTreeMap<i32, i32>);

impl Pool {
    /// Adds a draw to a hand, which forgets the values that can no longer be kept.
    pub fn deal(&self, hand: &mut Hand, value: i32, kept: i32) {
        *hand.0.entry(value).or_default() += 1;
        if hand.0.len() > kept as usize {
            _ = if self.highest { hand.0.pop_first() } else { hand.0.pop_last() };
        }
    }

    /// The kept values are added up from the best on, and the sum must fit all the way.
    pub fn total_of(&self, mut hand: Hand, mut kept: i32) -> Result<i32, Halt> {
        let mut total = 0;
        while let Some((value, count)) = if self.highest { hand.0.pop_last() } else { hand.0.pop_first() } {
            total = self.add(total, value, count.min(kept))?;
            kept -= count.min(kept);
        }
        Ok(total)
    }

    /// `total + value * count`.
    pub fn add(&self, total: i32, value: i32, count: i32) -> Result<i32, Halt> {
        let sum = i64::from(total) + i64::from(value) * i64::from(count);
        sum.try_into().map_err(|_| FaultKind::Overflow.at(self.site))
    }
}
