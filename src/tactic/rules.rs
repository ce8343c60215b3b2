//! The short form of a tactic, as rules on the cells of its table.

use super::mdp::Mdp;
use crate::ir::bounds::Bounds;

/// No two of its rules fit one state.
#[derive(Debug, Default)]
pub struct Short {
    pub rules: Vec<Rule>,
    /// What to do where no rule fits, or where a rule's arm is shut.
    pub otherwise: i32,
    /// Whether it ever names a pick that is not open. Of numbers, the nearest is then taken.
    pub overreaches: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// For each column.
    pub ranges: Vec<Bounds>,
    pub pick: i32,
}

impl Short {
    pub(super) fn pick(&self, row: &[i32]) -> i32 {
        let fits = |rule: &&Rule| rule.ranges.iter().zip(row).all(|(range, &cell)| range.contains(cell));
        self.rules.iter().find(fits).map_or(self.otherwise, |rule| rule.pick)
    }

    /// The move that it makes at a node which has these cells.
    pub fn move_at(&self, mdp: &Mdp, node: usize, row: &[i32], has_arms: bool) -> usize {
        nearest(mdp, node, self.pick(row), has_arms.then_some(self.otherwise))
    }
}

/// The move with this pick. Failing that it is the arm to fall back on, or the first; or the nearest number.
pub fn nearest(mdp: &Mdp, node: usize, pick: i32, fallback: Option<i32>) -> usize {
    let (moves, find) = (mdp.moves(node), |pick| mdp.moves(node).find(|&at| mdp.moves[at].pick == pick));
    match fallback {
        Some(fallback) => find(pick).or_else(|| find(fallback)).unwrap_or(moves.start),
        None => moves.start + crate::ir::place(pick.saturating_sub(mdp.moves[moves.start].pick), moves.len()),
    }
}
