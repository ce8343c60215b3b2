//! All that can happen, whatever is chosen: a Markov decision process.
//!
//! A node is a state at a location. It has a move for each thing that can be chosen there, or else
//! just one. A move gains something, and leads to other nodes by chance.

use std::collections::BTreeMap;
use std::ops::Range;

use super::locations::Location;
use crate::ir::Var;
use crate::ir::bounds::Bounds;
use crate::solve::{Lease, RowSet};

/// The node before it is the end.
pub const START: usize = 1;

#[derive(Clone, Copy)]
pub struct Move {
    /// The number, or the arm's position.
    pub pick: i32,
    pub kernel: u32,
    /// Where its targets begin.
    pub first: u32,
}

/// What the moves that run one transition from the same keys have in common.
#[derive(Clone, Copy, Default)]
pub struct Kernel {
    /// The mean. More is better, whichever way the aim goes.
    pub gain: f64,
    /// Where its chances begin.
    pub first: usize,
}

#[derive(Default)]
pub struct Mdp {
    pub locations: Vec<Location>,
    /// Those of each location.
    pub states: Vec<RowSet>,
    /// Each node's location, and its position among the states there.
    pub nodes: Vec<[u32; 2]>,
    /// Where each node's moves begin. Like `moves`, it has one entry more, for the end of the last.
    pub firsts: Vec<u32>,
    pub moves: Vec<Move>,
    pub targets: Vec<u32>,
    pub kernels: Vec<Kernel>,
    pub chances: Vec<f64>,
    /// Of any one move.
    pub greatest_loss: f64,
    pub greatest_gain: f64,
    pub lease: Lease,
}

impl Mdp {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The steps that looking at every move takes.
    pub fn cost(&self) -> u64 {
        (200 + 10 * self.len() + 5 * self.moves.len() + 2 * self.targets.len()) as u64
    }

    pub fn location(&self, node: usize) -> &Location {
        &self.locations[self.nodes[node][0] as usize]
    }

    #[inline(always)]
    pub fn state(&self, node: usize) -> impl Iterator<Item = (Var, i32)> {
        let [location, row] = self.nodes[node].map(|at| at as usize);
        self.locations[location].vars.iter().copied().zip(self.states[location].row(row).iter().copied())
    }

    /// For each variable of some nodes, how many of them have it, and the range of its values.
    pub fn spans(&self, nodes: impl Iterator<Item = usize>) -> BTreeMap<Var, (u64, Bounds)> {
        let mut spans = BTreeMap::new();
        for (var, value) in nodes.flat_map(|node| self.state(node)) {
            let (count, span) = spans.entry(var).or_insert((0, Bounds::exactly(value)));
            (*count, *span) = (*count + 1, span.join(Bounds::exactly(value)));
        }
        spans
    }

    /// Gives some variables the values that they have at a node.
    #[inline(always)]
    pub fn load(&self, node: usize, vars: &mut [i32]) {
        self.state(node).for_each(|(var, value)| vars[var] = value);
    }

    #[inline(always)]
    pub fn moves(&self, node: usize) -> Range<usize> {
        self.firsts[node] as usize..self.firsts[node + 1] as usize
    }

    /// What can be chosen at a node.
    pub fn picks(&self, node: usize) -> impl Iterator<Item = i32> {
        self.moves[self.moves(node)].iter().map(|own| own.pick)
    }

    /// The nodes that some moves lead to.
    #[inline(always)]
    pub fn targets(&self, moves: Range<usize>) -> &[u32] {
        &self.targets[self.moves[moves.start].first as usize..self.moves[moves.end].first as usize]
    }

    /// The nodes that one move leads to, each with its chance.
    #[inline(always)]
    pub fn edges(&self, at: usize) -> impl Iterator<Item = (usize, f64)> {
        let chances = &self.chances[self.kernels[self.moves[at].kernel as usize].first..];
        self.targets(at..at + 1).iter().zip(chances).map(|(&to, &chance)| (to as usize, chance))
    }

    #[inline(always)]
    pub fn gain(&self, at: usize) -> f64 {
        self.kernels[self.moves[at].kernel as usize].gain
    }

    /// The mean gain to come, for one who makes this move whenever at this node, given that of the
    /// others. It is infinite if the move never leads elsewhere.
    #[inline(always)]
    pub fn worth(&self, node: usize, at: usize, values: &[f64]) -> f64 {
        let (mut worth, mut leaving, mut can_stay) = (self.gain(at), 0.0, false);
        for (to, chance) in self.edges(at) {
            if to == node {
                can_stay = true;
            } else {
                (worth, leaving) = (worth + chance * values[to], leaving + chance);
            }
        }
        match can_stay {
            true if leaving == 0.0 && worth == 0.0 => f64::NEG_INFINITY,
            true => worth / leaving,
            false => worth,
        }
    }

    /// A share of a worth. Where gains and losses can cancel, even a worth of 0 has some rounding in it.
    #[inline(always)]
    pub fn margin(&self, worth: f64, share: f64) -> f64 {
        let (loss, gain) = (self.greatest_loss, self.greatest_gain);
        share * (worth.abs() + loss.min(gain) / 100.0 + loss * 1e-18)
    }

    /// Whether one worth is above another by more than this share.
    #[inline(always)]
    pub fn is_above(&self, worth: f64, other: f64, share: f64) -> bool {
        worth - other > self.margin(worth, share)
    }

    /// Lets every move skip the nodes that only hand on to another.
    pub fn skip_idle_nodes(&mut self) {
        let mut onward: Vec<u32> = (0..self.len() as u32).collect();
        for node in (0..self.len()).rev() {
            let moves = self.moves(node);
            if let &[to] = self.targets(moves.clone())
                && self.location(node).choice_point.is_none()
                && self.gain(moves.start) == 0.0
            {
                onward[node] = onward[to as usize];
            }
        }
        self.targets.iter_mut().for_each(|to| *to = onward[*to as usize]);
    }

    /// Lets each move that can lead to a lost node lead nowhere else.
    pub fn cut_off(&mut self, is_lost: impl Fn(usize) -> bool) {
        for moves in self.moves.windows(2) {
            let targets = &mut self.targets[moves[0].first as usize..moves[1].first as usize];
            if let Some(&lost) = targets.iter().find(|&&to| is_lost(to as usize)) {
                targets.fill(lost);
            }
        }
    }
}
