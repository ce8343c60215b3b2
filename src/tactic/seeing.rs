//! The best tactic for a player who cannot tell some states apart.
//!
//! Such states share a view, and must share a move. Changing views while that helps gives a good
//! tactic soon. Branch and bound (after Andriushchenko and others, 2022) then looks for a better one:
//! no tactic beats the best policy that keeps to the moves which have been fixed so far.

use std::ops::Range;

use super::graph::Graph;
use super::keys::Keys;
use super::order::{Order, Plays};
use super::policy::{LOST, Policy, TIED};
use super::{Problem, Stop};
use crate::ir::Halt;
use crate::limits::Limit;
use crate::solve::budget::Budget;

/// Visits only weigh one thing against another, so they need few digits.
const TOLERANCE: f64 = 1e-4;
/// What a node that is never visited counts for, so that its view still gets a sensible move.
const UNVISITED: f64 = 1e-100;
/// Branch and bound may take one in so many of the steps that are left, and so may the settling of ties.
const SHARE_FOR_PROOF: u64 = 8;

/// A policy that is sure to end.
pub struct Found {
    pub policy: Policy,
    pub plays: Plays,
}

/// Gives a tactic, and whether it is proved to be the best. `all_seeing` is the best policy.
pub fn search(
    problem: &Problem,
    (graph, order): (&Graph, &Order),
    all_seeing: Policy,
    budget: &mut Budget,
) -> Result<(Found, bool), Stop> {
    let views = Views::of(problem, graph)?;
    let root = Found::of(graph, order, all_seeing, budget)?.ok_or(Halt::TooBig(Limit::Passes))?;
    let fixed = vec![None; views.nodes.len()];
    let mut search = Search { graph, order, views, fixed, best: None, floor: LOST };
    if search.dispute(&root).is_none() {
        return Ok((root, true));
    }
    let is_finished = |result| match result {
        Err(Halt::TooBig(_)) => Ok(false),
        result => result.map(|()| true),
    };
    is_finished(search.climb(root, budget))?;
    let proof = |budget: &mut Budget| search.branch(budget).map(drop);
    let is_proved = is_finished(budget.within(budget.left() / SHARE_FOR_PROOF, proof))?;
    if is_proved {
        is_finished(budget.within(budget.left() / SHARE_FOR_PROOF, |budget| search.settle_ties(budget)))?;
    }
    let failure = if is_proved { Stop::NeverEnds } else { Halt::TooBig(Limit::SolverSteps).into() };
    Ok((search.best.ok_or(failure)?, is_proved))
}

impl Found {
    fn of(graph: &Graph, order: &Order, policy: Policy, budget: &mut Budget) -> Result<Option<Self>, Halt> {
        Ok(Plays::of(graph, order, &policy.moves, TOLERANCE, budget)?.map(|plays| Self { policy, plays }))
    }
}

struct Views {
    /// The view of each node at a choice with `seeing`.
    of: Vec<Option<u32>>,
    /// The nodes of each. Their moves are alike, one for one.
    nodes: Vec<Vec<usize>>,
}

impl Views {
    fn of(problem: &Problem, graph: &Graph) -> Result<Self, Stop> {
        let occasions = &problem.choices.occasions;
        let width = occasions.iter().flat_map(|occasion| &occasion.seen).map(Vec::len).max();
        let mut views = Self { of: vec![None; width.map_or(0, |_| graph.len())], nodes: Vec::new() };
        let (mut keys, mut vars) = (Keys::new(1 + width.unwrap_or(0)), vec![0; problem.vars]);
        let picks = |node| graph.moves[graph.moves(node)].iter().map(|own| own.pick);
        let mut row = Vec::new();
        for node in 0..views.of.len() {
            let Some(at) = graph.station(node).occasion else { continue };
            let Some(seen) = &occasions[at].seen else { continue };
            graph.load(node, &mut vars);
            row.clear();
            row.push(occasions[at].choice as i32);
            seen.iter()
                .try_for_each(|observable| observable.value.value(&vars).map(|value| row.push(value)))?;
            row.resize(1 + width.unwrap_or(0), 0);
            let (view, is_new) = keys.number(&row);
            if is_new {
                views.nodes.push(Vec::new());
            } else if !picks(node).eq(picks(views.nodes[view][0])) {
                return Err(Stop::BlindGuard(at));
            }
            views.of[node] = Some(view as u32);
            views.nodes[view].push(node);
        }
        Ok(views)
    }
}

struct Search<'g> {
    graph: &'g Graph,
    order: &'g Order,
    views: Views,
    /// For each view, the position among its moves of the only one that is allowed.
    fixed: Vec<Option<usize>>,
    best: Option<Found>,
    /// What a tactic must beat.
    floor: f64,
}

impl Search<'_> {
    fn allowed(&self, node: usize) -> Range<usize> {
        let all = self.graph.moves(node);
        let fixed = self.views.of[node].and_then(|view| self.fixed[view as usize]);
        fixed.map_or(all.clone(), |at| all.start + at..all.start + at + 1)
    }

    /// The best policy that keeps to what is fixed, if it beats the floor.
    fn relaxed(&self, budget: &mut Budget) -> Result<Option<Found>, Halt> {
        let policy = Policy::best(self.graph, self.order, |node| self.allowed(node), budget)?;
        if policy.mean_gain() == LOST || !self.graph.is_above(policy.mean_gain(), self.floor, TIED) {
            return Ok(None);
        }
        budget.spend(self.graph.cost())?;
        Found::of(self.graph, self.order, policy, budget)
    }

    /// The position of a node's move among those that it has.
    fn taken(&self, found: &Found, node: usize) -> usize {
        found.policy.moves[node] as usize - self.graph.moves(node).start
    }

    /// For each of a view's moves, what its nodes would gain by making it once, weighted by their visits.
    fn scores(&self, found: &Found, view: usize) -> Vec<f64> {
        let (nodes, values) = (&self.views.nodes[view], &found.policy.values);
        let mut scores = vec![0.0; self.graph.moves(nodes[0]).len()];
        for &node in nodes.iter().filter(|&&node| values[node] > LOST) {
            for (score, at) in scores.iter_mut().zip(self.graph.moves(node)) {
                let worth = Some(self.graph.worth(node, at, values)).filter(|worth| worth.is_finite());
                *score += found.plays.visits[node].max(UNVISITED) * worth.unwrap_or(-1e30);
            }
        }
        scores
    }

    /// The earliest of the best.
    fn favourite(&self, scores: &[f64], weight: f64) -> usize {
        let best = scores.iter().copied().fold(LOST, f64::max);
        scores.iter().position(|score| !self.graph.is_above(best / weight, score / weight, TIED)).unwrap_or(0)
    }

    /// Gives every view its favourite move, again and again. Where that does harm, it changes only those
    /// that promise most.
    fn climb(&mut self, root: Found, budget: &mut Budget) -> Result<(), Halt> {
        let climbed = self.climb_from(root, budget);
        self.fixed.fill(None);
        self.floor = self.best.as_ref().map_or(LOST, |best| best.policy.mean_gain());
        climbed
    }

    fn climb_from(&mut self, root: Found, budget: &mut Budget) -> Result<(), Halt> {
        let mut changes = self.changes(&root);
        drop(root);
        while !changes.is_empty() {
            let before = self.fixed.clone();
            changes.iter().for_each(|&(_, view, at)| self.fixed[view] = Some(at));
            match self.relaxed(budget)? {
                Some(found) => {
                    (self.floor, changes) = (found.policy.mean_gain(), self.changes(&found));
                    self.best = Some(found);
                }
                None if self.best.is_none() => break,
                None => {
                    self.fixed = before;
                    changes.truncate(changes.iter().filter(|change| change.0 > 0.0).count() / 2);
                }
            }
        }
        Ok(())
    }

    /// The views whose favourite move is not the one fixed, each with its promise, the greatest first.
    fn changes(&self, found: &Found) -> Vec<(f64, usize, usize)> {
        let change = |(view, nodes): (usize, &Vec<usize>)| {
            let weight = nodes.iter().map(|&node| found.plays.visits[node].max(UNVISITED)).sum();
            let scores = self.scores(found, view);
            let (at, now) = (self.favourite(&scores, weight), self.fixed[view]);
            let promise = now.map_or(0.0, |now| scores[at] - scores[now]);
            let is_real = self.graph.is_above(self.floor + promise, self.floor, TIED);
            (now != Some(at)).then_some((if is_real { promise } else { 0.0 }, view, at))
        };
        let mut changes: Vec<_> = self.views.nodes.iter().enumerate().filter_map(change).collect();
        changes.sort_by(|a, b| b.0.total_cmp(&a.0));
        changes
    }

    /// The most visited of the views in which the plays make more than one move.
    fn dispute(&self, found: &Found) -> Option<usize> {
        let mut tallies = vec![(None, false, 0.0); self.views.nodes.len()];
        for node in found.plays.reached.iter().map(|&node| node as usize) {
            if let Some(&Some(view)) = self.views.of.get(node) {
                let ((first, is_disputed, visits), taken) =
                    (&mut tallies[view as usize], self.taken(found, node));
                *is_disputed |= *first.get_or_insert(taken) != taken;
                *visits += found.plays.visits[node];
            }
        }
        let disputed = tallies.iter().enumerate().rev().filter(|tally| tally.1.1);
        disputed.max_by(|a, b| f64::total_cmp(&a.1.2, &b.1.2)).map(|tally| tally.0)
    }

    /// Tries all the tactics that keep to what is fixed. Says whether one beat the floor.
    fn branch(&mut self, budget: &mut Budget) -> Result<bool, Halt> {
        let Some(found) = self.relaxed(budget)? else { return Ok(false) };
        let Some(view) = self.dispute(&found) else {
            (self.floor, self.best) = (found.policy.mean_gain(), Some(found));
            return Ok(true);
        };
        let mut moves: Vec<_> = self.scores(&found, view).into_iter().enumerate().collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        drop(found);
        let mut has_beaten = false;
        for (at, _) in moves {
            self.fixed[view] = Some(at);
            has_beaten |= self.branch(budget)?;
        }
        self.fixed[view] = None;
        Ok(has_beaten)
    }

    /// Gives each view in turn the earliest move that some tactic as good as the best has.
    fn settle_ties(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let least = self.floor - 2.0 * self.graph.margin(self.floor, TIED) - f64::MIN_POSITIVE;
        let mut taken = self.taken_by_best();
        for view in 0..self.fixed.len() {
            let Some(now) = taken[view] else { continue };
            for at in 0..=now {
                (self.fixed[view], self.floor) = (Some(at), least);
                if at < now && self.branch(budget)? {
                    taken = self.taken_by_best();
                    break;
                }
            }
        }
        Ok(())
    }

    /// The move of each view that the best tactic comes to.
    fn taken_by_best(&self) -> Vec<Option<usize>> {
        let mut taken = vec![None; self.fixed.len()];
        if let Some(best) = &self.best {
            for node in best.plays.reached.iter().map(|&node| node as usize) {
                self.views.of[node]
                    .into_iter()
                    .for_each(|view| taken[view as usize] = Some(self.taken(best, node)));
            }
        }
        taken
    }
}
