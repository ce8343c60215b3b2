//! The best move at every node, for a player who sees everything.
//!
//! The components of the graph are solved from the last to the first. A lone node takes one look. A
//! cycle takes policy iteration (Howard, 1960) with elimination, or sweeps where elimination would fill in.

use std::ops::Range;

use super::mdp::{Mdp, START};
use super::order::{Component, Order};
use super::sweep::Sweep;
use super::tuning::Tuning;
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
const LIKELY_EXIT: f64 = 0.01;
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
        tuning: Tuning,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        budget.spend(mdp.cost())?;
        let moves = mdp.firsts[..mdp.len()].to_vec();
        let mut policy = Self { values: vec![LOST; mdp.len()], moves, is_unbounded: false };
        let (mut worths, mut is_inside) = (Vec::new(), vec![false; mdp.len()]);
        for component in order.components().rev() {
            if component.len() == 1 {
                let node = component.node(0);
                policy.solve_lone(mdp, node, allowed(node), &mut worths);
            } else {
                CycleSolver::new(mdp, component, &allowed, &mut policy, &mut is_inside)
                    .solve(tuning, budget)?;
            }
        }
        Ok(policy)
    }

    pub fn mean_gain(&self) -> f64 {
        self.values[START]
    }

    #[inline]
    pub fn move_at(&self, node: usize) -> usize {
        self.moves[node] as usize
    }

    /// Just one, or none if the node is lost.
    fn moves_at(&self, node: usize) -> Range<usize> {
        self.move_at(node)..self.move_at(node) + usize::from(self.values[node] > LOST)
    }

    /// `worths` is room to work in.
    #[inline]
    fn solve_lone(&mut self, mdp: &Mdp, node: usize, moves: Range<usize>, worths: &mut Vec<f64>) {
        worths.clear();
        worths.extend(moves.clone().map(|at| mdp.worth(node, at, &self.values)));
        let best =
            worths.iter().fold(LOST, |best, &own| if own > best && own.is_finite() { own } else { best });
        if best > LOST {
            let is_tied = |&own: &f64| own.is_finite() && !mdp.is_above(best, own, TIED);
            self.is_unbounded |= worths.contains(&f64::INFINITY);
            self.values[node] = best;
            self.moves[node] = (moves.start + worths.iter().position(is_tied).unwrap_or(0)) as u32;
        }
    }
}

/// Fills in a policy for one cycle, once it is final for all that the cycle leads to.
struct CycleSolver<'c, A> {
    mdp: &'c Mdp,
    cycle: Component<'c>,
    allowed: A,
    policy: &'c mut Policy,
    /// The cycle's nodes that are not known to be lost, the last first.
    nodes: Vec<usize>,
    /// The steps that one look at all its moves takes.
    cost: u64,
    /// Whether each node is in the cycle, and has as yet no move that leads out of it.
    is_inside: &'c mut [bool],
}

impl<'c, A: Fn(usize) -> Range<usize>> CycleSolver<'c, A> {
    fn new(
        mdp: &'c Mdp,
        cycle: Component<'c>,
        allowed: A,
        policy: &'c mut Policy,
        is_inside: &'c mut [bool],
    ) -> Self {
        let cost = cycle
            .nodes()
            .map(&allowed)
            .map(|moves| (8 * moves.len() + mdp.targets(moves).len()) as u64)
            .sum();
        Self { mdp, cycle, allowed, policy, nodes: cycle.nodes().rev().collect(), cost, is_inside }
    }

    fn solve(mut self, tuning: Tuning, budget: &mut Budget) -> Result<(), Halt> {
        self.drop_lost(budget)?;
        for &node in &self.nodes {
            let pays_for_ever = |at| self.mdp.worth(node, at, &self.policy.values) == f64::INFINITY;
            self.policy.is_unbounded |= (self.allowed)(node).any(pays_for_ever);
        }
        let band = Band::of(&self.cycle.rows(self.mdp, &self.allowed).0);
        let sweep_steps = match band.cost() {
            _ if !tuning.sweeps => 0,
            _ if tuning.eager => 1000 * self.cost,
            cost if !band.fits(budget) || budget.afford(8 * cost).is_err() => u64::MAX,
            cost if cost <= FEWEST_SWEEPS * self.cost => 0,
            cost => 2 * cost,
        };
        if sweep_steps == 0 || !self.iterate_values(sweep_steps, budget)? {
            self.iterate_policies(budget)?;
        }
        if !self.policy.is_unbounded {
            self.settle_ties(budget)?;
        }
        self.nodes.iter().for_each(|&node| self.is_inside[node] = false);
        Ok(())
    }

    /// The moves that can be part of a tactic that ends, with their worths.
    #[inline]
    fn sound_moves(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let worths = (self.allowed)(node).map(move |at| (at, self.mdp.worth(node, at, &self.policy.values)));
        worths.filter(|(_, worth)| worth.is_finite())
    }

    fn tied_moves(&self, node: usize) -> impl Iterator<Item = usize> {
        let best = self.sound_moves(node).map(|(_, worth)| worth).fold(LOST, f64::max);
        self.sound_moves(node).filter(move |own| !self.mdp.is_above(best, own.1, TIED)).map(|own| own.0)
    }

    /// Keeps the nodes from which some tactic is sure to end, and gives them the moves of one.
    fn drop_lost(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        loop {
            for &node in &self.nodes {
                (self.policy.values[node], self.is_inside[node]) = (0.0, true);
            }
            let lost = self.lead_out(self.nodes.clone(), budget, |this, node| {
                let ways = this.sound_moves(node).map(|(at, _)| (at, this.chance_out(at)));
                highest(ways.filter(|&(_, chance)| chance > 0.0))
            })?;
            if lost.is_empty() {
                return Ok(());
            }
            lost.iter().for_each(|&node| self.policy.values[node] = LOST);
            self.nodes.retain(|&node| !self.is_inside[node]);
        }
    }

    fn chance_out(&self, at: usize) -> f64 {
        self.mdp.edges(at).filter(|&(to, _)| !self.is_inside[to]).map(|(_, chance)| chance).sum()
    }

    /// Gives nodes the ways out that can be found for them, until no more can. Gives back the others.
    fn lead_out(
        &mut self,
        mut inside: Vec<usize>,
        budget: &mut Budget,
        way_out: impl Fn(&Self, usize) -> Option<usize>,
    ) -> Result<Vec<usize>, Halt> {
        let all = inside.len().max(1) as u64;
        loop {
            let before = inside.len();
            budget.spend(50 + 2 * self.cost * before as u64 / all)?;
            inside.retain(|&node| {
                let Some(at) = way_out(self, node) else { return true };
                (self.policy.moves[node], self.is_inside[node]) = (at as u32, false);
                false
            });
            if inside.len() == before || inside.is_empty() {
                return Ok(inside);
            }
            inside.reverse();
        }
    }

    /// Value iteration from below. Says whether so many steps brought every node to within rounding of
    /// its best move's worth, which is also all that policy iteration shows.
    fn iterate_values(&mut self, most: u64, budget: &mut Budget) -> Result<bool, Halt> {
        let sweep = Sweep::of(self.mdp, self.cycle, &self.nodes, &self.policy.values, &self.allowed);
        let least = -self.mdp.greatest_loss * budget.limits.get(Limit::Passes) as f64;
        let Some(values) = sweep.repeat(least, most, WORTHWHILE / 10.0, budget)? else { return Ok(false) };
        for &node in &self.nodes {
            self.policy.values[node] = self.cycle.place(node).map_or(LOST, |at| values[at]);
        }
        Ok(true)
    }

    /// Policy iteration, from moves that are sure to end. If bettering them makes a trap, that trap gains.
    fn iterate_policies(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let (mdp, cycle) = (self.mdp, self.cycle);
        let (mut best_sum, mut stalls) = (LOST, 0);
        while stalls < MOST_STALLS {
            let (rows, leaving) = cycle.rows(mdp, |node| self.policy.moves_at(node));
            let band = Band::of(&rows);
            budget.spend(6 * self.cost + 100 * cycle.len() as u64 + band.cells())?;
            let Some(elimination) = Elimination::new(&rows, &band, &leaving, budget)? else {
                let only_gains = |at| mdp.gain(at) > 0.0 && cycle.exits(mdp, at).next().is_none();
                self.policy.is_unbounded |=
                    self.nodes.iter().any(|&node| only_gains(self.policy.move_at(node)));
                return if best_sum == LOST { Err(Halt::TooBig(Limit::Passes)) } else { Ok(()) };
            };
            let on_leaving = |at| {
                cycle
                    .exits(mdp, at)
                    .fold(mdp.gain(at), |gain, (to, chance)| gain + chance * self.policy.values[to])
            };
            let mut values: Vec<f64> =
                cycle.nodes().map(|node| self.policy.moves_at(node).map(on_leaving).sum()).collect();
            elimination.accumulate(&mut values);
            let sum: f64 = values.iter().sum();
            (best_sum, stalls) = (best_sum.max(sum), stalls + usize::from(sum <= best_sum));
            for (node, value) in cycle.nodes().zip(values) {
                self.policy.values[node] = if self.policy.values[node] > LOST { value } else { LOST };
            }
            if !self.improve() {
                break;
            }
        }
        Ok(())
    }

    /// Gives each node a better move if it has one, and says whether any had.
    fn improve(&mut self) -> bool {
        let mut has_changed = false;
        for &node in &self.nodes {
            let own = self.policy.move_at(node);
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
    fn settle_ties(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        for &node in &self.nodes {
            let first = self.tied_moves(node).next().unwrap_or(self.policy.move_at(node));
            (self.policy.moves[node], self.is_inside[node]) = (first as u32, true);
        }
        let own = |this: &Self, node| Some(this.policy.move_at(node)).filter(|&at| this.chance_out(at) > 0.0);
        let mut inside = self.lead_out(self.nodes.clone(), budget, own)?;
        if inside.is_empty() {
            return Ok(());
        }
        let is_in_trap = self.traps();
        for (only_traps, least) in [(true, LIKELY_EXIT), (true, 0.0), (false, 0.0)] {
            inside = self.lead_out(inside, budget, |this, node| {
                let may_change = !only_traps || this.cycle.place(node).is_some_and(|at| is_in_trap[at]);
                let other = || this.tied_moves(node).find(|&at| this.chance_out(at) > least);
                own(this, node).or_else(|| may_change.then(other)?)
            })?;
        }
        // Rounding may have hidden a tie.
        let nearest =
            |this: &Self, node| highest(this.sound_moves(node).filter(|&(at, _)| this.chance_out(at) > 0.0));
        self.lead_out(inside, budget, nearest).map(drop)
    }

    /// For each place in the cycle, whether the present moves always lead back to it.
    fn traps(&self) -> Vec<bool> {
        let ahead = |at| {
            let edges = self.policy.moves_at(self.cycle.node(at)).flat_map(|own| self.mdp.edges(own));
            edges.map(|(to, _)| self.cycle.place(to))
        };
        let component = components(self.cycle.len(), |at| ahead(at).flatten().map(|to| to as u32));
        let mut is_trap = vec![true; self.cycle.len()];
        for (at, &own) in component.iter().enumerate() {
            is_trap[own as usize] &= ahead(at).all(|to| to.is_some_and(|to| component[to] == own));
        }
        component.iter().map(|&own| is_trap[own as usize]).collect()
    }
}

/// The last of the moves that have the highest score.
fn highest(scored: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}
