//! The best move at every node, for a player who sees everything.
//!
//! The parts of the graph are solved from the last to the first. A lone node takes one look. A cycle
//! takes policy iteration (Howard, 1960) with elimination, or sweeps where elimination would fill in.

use std::ops::Range;

use super::mdp::{Mdp, START};
use super::order::Order;
use super::sweep::Sweep;
use crate::ir::Halt;
use crate::limits::Limit;
use crate::solve::budget::Budget;
use crate::solve::chain::{Band, Elimination, FEWEST_SWEEPS, components};

/// Worths that differ by no more than this share are tied.
pub const TIED: f64 = 1e-12;
/// A move is changed only for a gain of this share, and sweeps go on while some node gains a tenth of it.
const WORTHWHILE: f64 = 1e-13;
/// The value of a node from which no tactic is sure to end.
pub const LOST: f64 = f64::NEG_INFINITY;
/// To get out of a trap, a move that leads out more often than this is tried first.
const NO_MERE_SLIP: f64 = 0.01;
/// How often policy iteration may change moves without raising the sum of the values.
const MOST_STALLS: usize = 50;

pub struct Policy {
    /// For each node, the mean gain to come.
    pub values: Vec<f64>,
    pub moves: Vec<u32>,
    /// Whether some node can gain without end. If so the values mean nothing, but for those that are lost.
    pub is_unbounded: bool,
}

impl Policy {
    /// `allowed` gives the moves that may be made at a node.
    pub fn best(
        mdp: &Mdp,
        order: &Order,
        allowed: impl Fn(usize) -> Range<usize>,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        budget.spend(mdp.cost())?;
        let moves = mdp.firsts[..mdp.len()].to_vec();
        let policy = Self { values: vec![LOST; mdp.len()], moves, is_unbounded: false };
        let mut solver = Optimiser { mdp, order, allowed, policy, is_inside: vec![false; mdp.len()] };
        let mut worths = Vec::new();
        for part in order.parts().rev() {
            match order.nodes[part.clone()] {
                [node] => solver.lone(node as usize, &mut worths),
                _ => solver.cycle(&part, budget)?,
            }
        }
        Ok(solver.policy)
    }

    pub fn mean_gain(&self) -> f64 {
        self.values[START]
    }
}

struct Optimiser<'g, A> {
    mdp: &'g Mdp,
    order: &'g Order,
    allowed: A,
    policy: Policy,
    /// Whether each node is in the cycle at hand, and has as yet no move that leads out of it.
    is_inside: Vec<bool>,
}

impl<A: Fn(usize) -> Range<usize>> Optimiser<'_, A> {
    /// The moves that can be part of a tactic that ends, with their worths.
    #[inline]
    fn sound_moves(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let worths = (self.allowed)(node).map(move |at| (at, self.mdp.worth(node, at, &self.policy.values)));
        worths.filter(|own| own.1.is_finite())
    }

    #[inline(always)]
    fn best_worth(&self, node: usize) -> f64 {
        let mut best = LOST;
        for at in (self.allowed)(node) {
            let worth = self.mdp.worth(node, at, &self.policy.values);
            best = if worth > best && worth < f64::INFINITY { worth } else { best };
        }
        best
    }

    fn tied_moves(&self, node: usize) -> impl Iterator<Item = usize> {
        let best = self.best_worth(node);
        self.sound_moves(node).filter(move |own| !self.mdp.is_above(best, own.1, TIED)).map(|own| own.0)
    }

    #[inline]
    fn lone(&mut self, node: usize, worths: &mut Vec<f64>) {
        let (moves, Policy { values, is_unbounded, .. }) = ((self.allowed)(node), &mut self.policy);
        worths.clear();
        worths.extend(moves.clone().map(|at| self.mdp.worth(node, at, values)));
        let best =
            worths.iter().fold(LOST, |best, &own| if own > best && own.is_finite() { own } else { best });
        if best > LOST {
            *is_unbounded |= worths.contains(&f64::INFINITY);
            let is_tied = |&own: &f64| own.is_finite() && !self.mdp.is_above(best, own, TIED);
            values[node] = best;
            self.policy.moves[node] = (moves.start + worths.iter().position(is_tied).unwrap_or(0)) as u32;
        }
    }

    fn cycle(&mut self, part: &Range<usize>, budget: &mut Budget) -> Result<(), Halt> {
        let mut nodes: Vec<usize> =
            self.order.nodes[part.clone()].iter().rev().map(|&node| node as usize).collect();
        let cost =
            |&node: &usize| 8 * (self.allowed)(node).len() + self.mdp.targets((self.allowed)(node)).len();
        let sweep = nodes.iter().map(cost).sum::<usize>() as u64;
        self.drop_lost(&mut nodes, sweep, budget)?;
        for &node in &nodes {
            let pays_for_ever = |at| self.mdp.worth(node, at, &self.policy.values) == f64::INFINITY;
            self.policy.is_unbounded |= (self.allowed)(node).any(pays_for_ever);
        }
        let band = Band::of(&self.order.rows(self.mdp, part, &self.allowed).0);
        let sweep_steps = match band.cost() {
            cost if !band.fits(budget) || budget.afford(8 * cost).is_err() => u64::MAX,
            cost if cost <= FEWEST_SWEEPS * sweep => 0,
            cost => 2 * cost,
        };
        if sweep_steps == 0 || !self.sweep(part, &nodes, sweep_steps, budget)? {
            self.iterate(part, &nodes, sweep, budget)?;
        }
        if !self.policy.is_unbounded {
            self.settle_ties(part, &nodes, sweep, budget)?;
        }
        nodes.iter().for_each(|&node| self.is_inside[node] = false);
        Ok(())
    }

    /// Just one, or none if the node is lost.
    fn own_move(&self, node: usize) -> Range<usize> {
        let own = self.policy.moves[node] as usize;
        own..own + usize::from(self.policy.values[node] > LOST)
    }

    /// Keeps the nodes from which some tactic is sure to end, and gives them the moves of one.
    fn drop_lost(&mut self, nodes: &mut Vec<usize>, sweep: u64, budget: &mut Budget) -> Result<(), Halt> {
        loop {
            for &node in &*nodes {
                (self.policy.values[node], self.is_inside[node]) = (0.0, true);
            }
            let lost = self.lead_out(nodes.clone(), sweep, budget, |this, node| {
                let ways = this.sound_moves(node).map(|own| (own.0, this.chance_out(own.0)));
                ways.filter(|way| way.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|way| way.0)
            })?;
            if lost.is_empty() {
                return Ok(());
            }
            lost.iter().for_each(|&node| self.policy.values[node] = LOST);
            nodes.retain(|&node| !self.is_inside[node]);
        }
    }

    fn chance_out(&self, at: usize) -> f64 {
        self.mdp.edges(at).filter(|edge| !self.is_inside[edge.0]).map(|edge| edge.1).sum()
    }

    /// Gives nodes the ways out that can be found for them, until no more can. Gives back the others.
    fn lead_out(
        &mut self,
        mut inside: Vec<usize>,
        sweep: u64,
        budget: &mut Budget,
        way_out: impl Fn(&Self, usize) -> Option<usize>,
    ) -> Result<Vec<usize>, Halt> {
        let all = inside.len().max(1) as u64;
        loop {
            let before = inside.len();
            budget.spend(50 + 2 * sweep * before as u64 / all)?;
            inside.retain(|&node| {
                let way = way_out(self, node);
                way.inspect(|&at| (self.policy.moves[node], self.is_inside[node]) = (at as u32, false))
                    .is_none()
            });
            if inside.len() == before || inside.is_empty() {
                return Ok(inside);
            }
            inside.reverse();
        }
    }

    /// Value iteration from below. Says whether so many steps brought every node to within rounding of
    /// its best move's worth, which is also all that policy iteration shows.
    fn sweep(
        &mut self,
        part: &Range<usize>,
        nodes: &[usize],
        most: u64,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
        let sweep = Sweep::of(self.mdp, self.order, part, nodes, &self.policy.values, &self.allowed);
        let least = -self.mdp.stakes[0] * budget.limits.get(Limit::Passes) as f64;
        let Some(values) = sweep.repeat(least, most, WORTHWHILE / 10.0, budget)? else { return Ok(false) };
        for &node in nodes {
            self.policy.values[node] = self.order.within(part, node).map_or(LOST, |at| values[at]);
        }
        Ok(true)
    }

    /// Policy iteration, from moves that are sure to end. If bettering them makes a trap, that trap gains.
    fn iterate(
        &mut self,
        part: &Range<usize>,
        nodes: &[usize],
        sweep: u64,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (mdp, order) = (self.mdp, self.order);
        let (mut highest, mut stalls) = (LOST, 0);
        while stalls < MOST_STALLS {
            let (rows, leaving) = order.rows(mdp, part, |node| self.own_move(node));
            let band = Band::of(&rows);
            budget.spend(6 * sweep + 100 * part.len() as u64 + band.cells())?;
            let Some(elimination) = Elimination::new(&rows, &band, &leaving, budget)? else {
                let only_gains = |&node: &usize| {
                    let own = self.policy.moves[node] as usize;
                    mdp.gain(own) > 0.0 && mdp.edges(own).all(|edge| order.within(part, edge.0).is_some())
                };
                self.policy.is_unbounded |= nodes.iter().any(only_gains);
                return if highest == LOST { Err(Halt::TooBig(Limit::Passes)) } else { Ok(()) };
            };
            let on_leaving = |own: usize| {
                let outside = mdp.edges(own).filter(|edge| order.within(part, edge.0).is_none());
                outside.fold(mdp.gain(own), |gain, (to, chance)| gain + chance * self.policy.values[to])
            };
            let all = order.nodes[part.clone()].iter().map(|&node| node as usize);
            let mut values: Vec<f64> =
                all.clone().map(|node| self.own_move(node).map(on_leaving).sum()).collect();
            elimination.accumulate(&mut values);
            let sum: f64 = values.iter().sum();
            (highest, stalls) = (highest.max(sum), stalls + usize::from(sum <= highest));
            for (node, value) in all.zip(values) {
                self.policy.values[node] = if self.own_move(node).is_empty() { LOST } else { value };
            }
            if !self.improve(nodes) {
                break;
            }
        }
        Ok(())
    }

    /// Gives each node a better move if it has one, and says whether any had.
    fn improve(&mut self, nodes: &[usize]) -> bool {
        let mut has_changed = false;
        for &node in nodes {
            let own = self.policy.moves[node] as usize;
            let now = (own, self.mdp.worth(node, own, &self.policy.values));
            let better = |best: (_, f64), next: (_, f64)| {
                if self.mdp.is_above(next.1, best.1, WORTHWHILE) { next } else { best }
            };
            let (at, worth) = self.sound_moves(node).fold(now, better);
            (self.policy.moves[node], self.policy.values[node]) = (at as u32, worth);
            has_changed |= at != own;
        }
        has_changed
    }

    /// Gives each node the earliest of its best moves. Where those make a trap, it takes the earliest that leads out.
    fn settle_ties(
        &mut self,
        part: &Range<usize>,
        nodes: &[usize],
        sweep: u64,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        for &node in nodes {
            let first = self.tied_moves(node).next();
            first.into_iter().for_each(|first| self.policy.moves[node] = first as u32);
            self.is_inside[node] = true;
        }
        let own = |this: &Self, node: usize| {
            Some(this.policy.moves[node] as usize).filter(|&at| this.chance_out(at) > 0.0)
        };
        let mut inside = self.lead_out(nodes.to_vec(), sweep, budget, own)?;
        if inside.is_empty() {
            return Ok(());
        }
        let is_in_trap = self.traps(part);
        for (only_traps, least) in [(true, NO_MERE_SLIP), (true, 0.0), (false, 0.0)] {
            inside = self.lead_out(inside, sweep, budget, |this, node| {
                let may_change =
                    !only_traps || this.order.within(part, node).is_some_and(|at| is_in_trap[at]);
                let other = || this.tied_moves(node).find(|&at| this.chance_out(at) > least);
                own(this, node).or_else(|| may_change.then(other)?)
            })?;
        }
        // Rounding may have hidden a tie.
        let nearest = |this: &Self, node| {
            let ways = this.sound_moves(node).filter(|own| this.chance_out(own.0) > 0.0);
            ways.max_by(|a, b| a.1.total_cmp(&b.1)).map(|way| way.0)
        };
        self.lead_out(inside, sweep, budget, nearest).map(drop)
    }

    /// For each place in a part, whether the present moves always lead back to it.
    fn traps(&self, part: &Range<usize>) -> Vec<bool> {
        let ahead = |at: usize| {
            let own = self.own_move(self.order.nodes[part.start + at] as usize);
            own.flat_map(|own| self.mdp.edges(own)).map(|edge| self.order.within(part, edge.0))
        };
        let component = components(part.len(), |at| ahead(at).flatten().map(|to| to as u32));
        let mut is_trap = vec![true; part.len()];
        for (at, &own) in component.iter().enumerate() {
            is_trap[own as usize] &= ahead(at).all(|to| to.is_some_and(|to| component[to] == own));
        }
        component.iter().map(|&own| is_trap[own as usize]).collect()
    }
}
