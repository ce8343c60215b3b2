//! The best tactic for a player who cannot tell some states apart.
//!
//! Such states share an observation, and must share a move. Local search gives a good tactic soon.
//! Branch and bound (after Andriushchenko and others, 2022) then looks for a better one: no
//! tactic beats the best policy that keeps to the moves which have been fixed so far.

use std::ops::Range;

use super::mdp::Mdp;
use super::occupancy::Occupancy;
use super::order::Order;
use super::policy::{LOST, Policy, TIED};
use super::{Problem, Refusal, Tuning};
use crate::ir::Halt;
use crate::limits::Limit;
use crate::solve::RowSet;
use crate::solve::budget::Budget;

/// Visits only weigh one thing against another, so they need few digits.
const TOLERANCE: f64 = 1e-4;
/// What a node that is never visited counts for, so that its observation still gets a sensible move.
const UNVISITED: f64 = 1e-100;
/// Branch and bound may take one in so many of the steps that are left, and so may the settling of ties.
const SHARE_FOR_PROOF: u64 = 8;

/// A policy that is sure to end, and how its plays go.
pub struct ProperPolicy {
    pub policy: Policy,
    pub occupancy: Occupancy,
}

impl ProperPolicy {
    fn of(mdp: &Mdp, order: &Order, policy: Policy, budget: &mut Budget) -> Result<Option<Self>, Halt> {
        let occupancy = Occupancy::of(mdp, order, &policy.moves, TOLERANCE, budget)?;
        Ok(occupancy.map(|occupancy| Self { policy, occupancy }))
    }

    pub fn pick(&self, mdp: &Mdp, node: usize) -> i32 {
        mdp.moves[self.policy.move_at(node)].pick
    }
}

/// Gives a tactic, and whether it is proved to be the best. `all_seeing` is the best policy.
pub fn search(
    problem: &Problem,
    mdp: &Mdp,
    order: &Order,
    all_seeing: Policy,
    budget: &mut Budget,
) -> Result<(ProperPolicy, bool), Refusal> {
    let observations = Observations::of(problem, mdp)?;
    let root = ProperPolicy::of(mdp, order, all_seeing, budget)?.ok_or(Halt::TooBig(Limit::Passes))?;
    let fixed = vec![None; observations.nodes.len()];
    let mut search =
        Search { mdp, order, tuning: problem.tuning, observations, fixed, best: None, floor: LOST };
    if search.conflict(&root).is_none() {
        return Ok((root, true));
    }
    let is_finished = |result| match result {
        Err(Halt::TooBig(_)) => Ok(false),
        result => result.map(|()| true),
    };
    if problem.tuning.local_search {
        is_finished(search.local_search(root, budget))?;
        search.fixed.fill(None);
    }
    let proof = |budget: &mut Budget| search.branch(budget).map(drop);
    let is_proved = is_finished(budget.within(budget.left() / SHARE_FOR_PROOF, proof))?;
    if is_proved {
        is_finished(budget.within(budget.left() / SHARE_FOR_PROOF, |budget| search.settle_ties(budget)))?;
    }
    let failure = if is_proved { Refusal::NeverEnds } else { Halt::TooBig(Limit::SolverSteps).into() };
    Ok((search.best.ok_or(failure)?, is_proved))
}

struct Observations {
    /// The observation of each node at a choice with `seeing`.
    of: Vec<Option<u32>>,
    /// The nodes of each. Their moves are alike, one for one.
    nodes: Vec<Vec<usize>>,
}

impl Observations {
    fn of(problem: &Problem, mdp: &Mdp) -> Result<Self, Refusal> {
        let choice_points = &problem.choices.choice_points;
        let width = choice_points.iter().flat_map(|choice_point| &choice_point.seen).map(Vec::len).max();
        let mut observations = Self { of: vec![None; width.map_or(0, |_| mdp.len())], nodes: Vec::new() };
        let (mut keys, mut vars) = (RowSet::new(1 + width.unwrap_or(0)), vec![0; problem.vars]);
        let mut row = Vec::new();
        for node in 0..observations.of.len() {
            let Some(at) = mdp.location(node).choice_point else { continue };
            let Some(seen) = &choice_points[at].seen else { continue };
            mdp.load(node, &mut vars);
            row.clear();
            row.push(choice_points[at].choice as i32);
            for observable in seen {
                row.push(observable.value.value(&vars)?);
            }
            row.resize(1 + width.unwrap_or(0), 0);
            let (observation, is_new) = keys.insert(&row);
            if is_new {
                observations.nodes.push(Vec::new());
            } else if !mdp.picks(node).eq(mdp.picks(observations.nodes[observation][0])) {
                return Err(Refusal::BlindGuard(at));
            }
            observations.of[node] = Some(observation as u32);
            observations.nodes[observation].push(node);
        }
        Ok(observations)
    }
}

/// A move that an observation could be given, by its position, and what that promises to gain.
struct Change {
    observation: usize,
    at: usize,
    promise: f64,
}

struct Search<'g> {
    mdp: &'g Mdp,
    order: &'g Order,
    tuning: Tuning,
    observations: Observations,
    /// For each observation, the position among its moves of the only one that is allowed.
    fixed: Vec<Option<usize>>,
    best: Option<ProperPolicy>,
    /// What a tactic must beat.
    floor: f64,
}

impl Search<'_> {
    fn allowed(&self, node: usize) -> Range<usize> {
        let all = self.mdp.moves(node);
        let fixed = self.observations.of[node].and_then(|observation| self.fixed[observation as usize]);
        fixed.map_or(all.clone(), |at| all.start + at..all.start + at + 1)
    }

    /// The best policy that keeps to what is fixed, if it beats the floor.
    fn relaxed(&self, budget: &mut Budget) -> Result<Option<ProperPolicy>, Halt> {
        let policy = Policy::best(self.mdp, self.order, |node| self.allowed(node), self.tuning, budget)?;
        if policy.mean_gain() == LOST || !self.mdp.is_above(policy.mean_gain(), self.floor, TIED) {
            return Ok(None);
        }
        budget.spend(self.mdp.cost())?;
        ProperPolicy::of(self.mdp, self.order, policy, budget)
    }

    /// Each node that is reached and has an observation, with that and the position of its move.
    fn observed(&self, found: &ProperPolicy) -> impl Iterator<Item = (usize, usize, usize)> {
        found.occupancy.reached().filter_map(|node| {
            let observation = (*self.observations.of.get(node)?)? as usize;
            Some((node, observation, found.policy.move_at(node) - self.mdp.moves(node).start))
        })
    }

    /// For each move of an observation, what its nodes would gain by making it once, weighted by visits.
    fn scores(&self, found: &ProperPolicy, observation: usize) -> Vec<f64> {
        let (nodes, values) = (&self.observations.nodes[observation], &found.policy.values);
        let mut scores = vec![0.0; self.mdp.moves(nodes[0]).len()];
        for &node in nodes.iter().filter(|&&node| values[node] > LOST) {
            for (score, at) in scores.iter_mut().zip(self.mdp.moves(node)) {
                let worth = Some(self.mdp.worth(node, at, values)).filter(|worth| worth.is_finite());
                *score += found.occupancy.visits[node].max(UNVISITED) * worth.unwrap_or(-1e30);
            }
        }
        scores
    }

    /// The earliest of the best.
    fn favourite(&self, scores: &[f64], weight: f64) -> usize {
        let best = scores.iter().copied().fold(LOST, f64::max);
        scores.iter().position(|score| !self.mdp.is_above(best / weight, score / weight, TIED)).unwrap_or(0)
    }

    /// Gives every observation its favourite move, again and again. Where that does harm, it changes only
    /// those that promise most.
    fn local_search(&mut self, root: ProperPolicy, budget: &mut Budget) -> Result<(), Halt> {
        let mut changes = self.changes(&root);
        drop(root);
        while !changes.is_empty() {
            let before = self.fixed.clone();
            changes.iter().for_each(|change| self.fixed[change.observation] = Some(change.at));
            match self.relaxed(budget)? {
                Some(found) => {
                    (self.floor, changes) = (found.policy.mean_gain(), self.changes(&found));
                    self.best = Some(found);
                }
                None if self.best.is_none() => break,
                None => {
                    self.fixed = before;
                    changes.truncate(changes.iter().filter(|change| change.promise > 0.0).count() / 2);
                }
            }
        }
        Ok(())
    }

    /// The observations whose favourite move is not the one fixed, the most promising first.
    fn changes(&self, found: &ProperPolicy) -> Vec<Change> {
        let change = |(observation, nodes): (usize, &Vec<usize>)| {
            let weight = nodes.iter().map(|&node| found.occupancy.visits[node].max(UNVISITED)).sum();
            let scores = self.scores(found, observation);
            let (at, now) = (self.favourite(&scores, weight), self.fixed[observation]);
            let promise = now.map_or(0.0, |now| scores[at] - scores[now]);
            let is_real = self.mdp.is_above(self.floor + promise, self.floor, TIED);
            (now != Some(at)).then_some(Change {
                observation,
                at,
                promise: if is_real { promise } else { 0.0 },
            })
        };
        let mut changes: Vec<_> = self.observations.nodes.iter().enumerate().filter_map(change).collect();
        changes.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        changes
    }

    /// The most visited of the observations in which the plays make more than one move.
    fn conflict(&self, found: &ProperPolicy) -> Option<usize> {
        let count = self.fixed.len();
        let (mut first, mut differs, mut visits) = (vec![None; count], vec![false; count], vec![0.0; count]);
        for (node, observation, at) in self.observed(found) {
            differs[observation] |= *first[observation].get_or_insert(at) != at;
            visits[observation] += found.occupancy.visits[node];
        }
        (0..count).rev().filter(|&at| differs[at]).max_by(|&a, &b| f64::total_cmp(&visits[a], &visits[b]))
    }

    /// Tries all the tactics that keep to what is fixed. Says whether one beat the floor.
    fn branch(&mut self, budget: &mut Budget) -> Result<bool, Halt> {
        let Some(found) = self.relaxed(budget)? else { return Ok(false) };
        let Some(observation) = self.conflict(&found) else {
            (self.floor, self.best) = (found.policy.mean_gain(), Some(found));
            return Ok(true);
        };
        let mut moves: Vec<_> = self.scores(&found, observation).into_iter().enumerate().collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        drop(found);
        let mut has_beaten = false;
        for (at, _) in moves {
            self.fixed[observation] = Some(at);
            has_beaten |= self.branch(budget)?;
        }
        self.fixed[observation] = None;
        Ok(has_beaten)
    }

    /// Gives each observation in turn the earliest move that some tactic as good as the best has.
    fn settle_ties(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let least = self.floor - 2.0 * self.mdp.margin(self.floor, TIED) - f64::MIN_POSITIVE;
        let mut taken = self.taken_by_best();
        for observation in 0..self.fixed.len() {
            let Some(now) = taken[observation] else { continue };
            for at in 0..=now {
                (self.fixed[observation], self.floor) = (Some(at), least);
                if at < now && self.branch(budget)? {
                    taken = self.taken_by_best();
                    break;
                }
            }
        }
        Ok(())
    }

    /// The move of each observation that the best tactic comes to.
    fn taken_by_best(&self) -> Vec<Option<usize>> {
        let mut taken = vec![None; self.fixed.len()];
        for (_, observation, at) in self.best.iter().flat_map(|best| self.observed(best)) {
            taken[observation] = Some(at);
        }
        taken
    }
}
