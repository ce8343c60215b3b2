//! Value iteration in one cycle. Its moves are first copied out in the order of a sweep, which then
//! reads memory from end to end, and is many times as quick.

use std::ops::Range;

use super::mdp::Mdp;
use super::order::Component;
use crate::ir::Halt;
use crate::solve::Held;
use crate::solve::budget::Budget;

pub struct Sweep<'g> {
    mdp: &'g Mdp,
    places: usize,
    /// Each node's place in the cycle, and how many moves it has.
    nodes: Held<(u32, u32)>,
    /// What each gains at once or outside the cycle, and how many edges it has.
    moves: Held<(f64, usize)>,
    /// For the edges to other nodes of the cycle.
    targets: Held<u32>,
    chances: Held<f64>,
}

impl<'g> Sweep<'g> {
    /// `values` are 0 for these members of the cycle, and final for all other nodes.
    pub fn of(
        mdp: &'g Mdp,
        cycle: Component,
        members: &[usize],
        values: &[f64],
        allowed: impl Fn(usize) -> Range<usize>,
    ) -> Self {
        let (mut nodes, mut moves, mut targets, mut chances) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &node in members {
            let first = moves.len();
            for (at, worth) in
                allowed(node).map(|at| (at, mdp.worth(node, at, values))).filter(|own| own.1.is_finite())
            {
                let (before, elsewhere) = (targets.len(), || mdp.edges(at).filter(|edge| edge.0 != node));
                let can_stay = mdp.edges(at).any(|edge| edge.0 == node);
                let moving = if can_stay { elsewhere().map(|edge| edge.1).sum() } else { 1.0 };
                for (to, chance) in elsewhere().filter_map(|(to, chance)| Some((cycle.place(to)?, chance))) {
                    targets.push(to as u32);
                    chances.push(chance / moving);
                }
                moves.push((worth, targets.len() - before));
            }
            nodes.extend(cycle.place(node).map(|place| (place as u32, (moves.len() - first) as u32)));
        }
        let (nodes, moves, targets, chances) = (nodes.into(), moves.into(), targets.into(), chances.into());
        Self { mdp, places: cycle.len(), nodes, moves, targets, chances }
    }

    /// The value of each place, from `least` up, once no sweep moves one by more than a share. Gives
    /// nothing if that takes more than `most` steps.
    pub fn repeat(
        &self,
        least: f64,
        most: u64,
        share: f64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<f64>>, Halt> {
        let (mut values, steps) =
            (vec![least; self.places], (4 * self.moves.len() + self.targets.len()) as u64 + 20);
        budget.spend(10 * steps)?;
        for _ in 0..most / steps {
            budget.spend(steps)?;
            if !self.once(&mut values, share) {
                return Ok(Some(values));
            }
        }
        Ok(None)
    }

    /// Says whether it moved any value.
    fn once(&self, values: &mut [f64], share: f64) -> bool {
        let (mut moves, mut targets, mut chances) = (&self.moves[..], &self.targets[..], &self.chances[..]);
        let mut has_moved = false;
        for &(place, count) in &*self.nodes {
            let (own, mut best);
            ((own, moves), best) = (moves.split_at(count as usize), f64::NEG_INFINITY);
            for &(mut worth, edges) in own {
                for (&to, chance) in targets[..edges].iter().zip(&chances[..edges]) {
                    worth += chance * values[to as usize];
                }
                (targets, chances) = (&targets[edges..], &chances[edges..]);
                best = if worth > best { worth } else { best };
            }
            let old = std::mem::replace(&mut values[place as usize], best);
            has_moved |= (best - old).abs() > self.mdp.margin(best, share);
        }
        has_moved
    }
}
