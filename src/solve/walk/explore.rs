//! Finding a loop's graph of states, and solving the loop on it.

use itertools::Itertools;

use super::state::{Isolated, LEAST_WEIGHT, Walk, unless_overflow};
use crate::ir::bounds::Bounds;
use crate::ir::{Halt, Var};
use crate::limits::Limit;
use crate::solve::budget::{Budget, CACHED, PER_HASHED};
use crate::solve::chain::{self, Edge, Extent, Graph, Weight};
use crate::solve::cut::{Cut, Tail};
use crate::solve::memory::{Lease, STATE_BYTES};
use crate::solve::plan::Loop;
use crate::solve::table::{Buffer, Column, RowSet, States};

/// The most states that are taken through the loop's body at a time.
const BATCH: usize = 1024;
/// The steps after which a graph that is still growing is first asked whether the rest matters.
const FIRST_LOOK: u64 = 100_000;
/// A graph whose rest no longer matters may still grow to this many times its steps so far, since a
/// closed graph leaves no doubt about errors and extremes.
const CLOSING_EFFORT: u64 = 4;

/// A graph, and the state that each of its nodes stands for.
pub struct Explorer<'l> {
    plan: &'l Loop<'l>,
    pub graph: Graph,
    pub exits: Vec<u32>,
    /// The variables that tell states apart.
    vars: Vec<Var>,
    /// For each node, their values and then its [`Self::stage`], which is -1 if it has none.
    rows: RowSet,
    /// The values of all other variables.
    common: States,
    /// The variable that is left out of the states, and whose gains the edges carry.
    total: Option<Var>,
    /// What inner loops cut from one pass, at the most, and how far its additions reach.
    pub inner_cut: Cut,
    pub reach: i64,
    /// The most that one stage has moved the total.
    gain: i64,
    lease: Lease,
}

impl<'l> Explorer<'l> {
    /// The loop's counter, if it has one, stands still at its value in `entry`.
    pub fn new(plan: &'l Loop<'l>, entry: &States, total: Option<Var>) -> Self {
        let changing = entry.varying().chain(plan.roles.carried.iter().chain(&plan.uses.outputs).copied());
        let vars = changing.filter(|&var| Some(var) != total).sorted_unstable().dedup().collect_vec();
        let mut common = entry.common();
        total.into_iter().for_each(|total| common.vars[total] = Column::same(0));
        let rows = RowSet::new(vars.len() + 1);
        let (graph, exits, inner_cut, reach, gain, lease) = Default::default();
        Self { plan, graph, exits, vars, rows, common, total, inner_cut, reach, gain, lease }
    }

    /// Each state's node, which is added if it is new.
    pub fn number(
        &mut self,
        states: &States,
        stage: Option<usize>,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Halt> {
        if states.is_empty() {
            return Ok(Vec::new());
        }
        let groups = states.group(&self.vars, budget)?;
        let hashing = if self.graph.len() > CACHED / 2 { 4 * PER_HASHED } else { PER_HASHED };
        budget
            .spend(groups.len() as u64 * (2 * hashing + 4 * self.vars.len() as u64) + states.len() as u64)?;
        let (mut row, known) = (Vec::new(), self.graph.len());
        let mut node_of = |&state: &u32| {
            row.clear();
            row.extend(self.vars.iter().map(|&var| states.vars[var].at(state as usize)));
            row.push(stage.map_or(-1, |stage| stage as i32));
            let (node, is_new) = self.rows.insert(&row);
            if is_new {
                self.graph.add_node(stage.is_none());
                self.exits.extend(stage.is_none().then_some(node as u32));
            }
            node as u32
        };
        let nodes: Vec<u32> = groups.firsts.iter().map(&mut node_of).collect();
        self.lease = Lease::of(self.bytes());
        budget.spend(6 * hashing * (self.graph.len() - known) as u64)?;
        Ok(groups.of.iter().map(|&group| nodes[group as usize]).collect())
    }

    /// The stage of the pass that a node is about to begin; none if it has left the loop.
    fn stage(&self, node: usize) -> Option<usize> {
        self.rows.row(node)[self.vars.len()].try_into().ok()
    }

    /// The states of some nodes. Each comes with an amount to add to `shifted`, and a weight.
    pub fn states(&self, nodes: &[Weight], shifted: Option<Var>, budget: &Budget) -> Result<States, Halt> {
        let column = |(var, common): (Var, &Column)| match self.vars.binary_search(&var) {
            Ok(at) => Column::new(nodes.iter().map(|node| self.rows.row(node.0 as usize)[at]).collect()),
            Err(_) => common.clone(),
        };
        let weights = nodes.iter().map(|node| node.2).collect();
        let mut states = States::of(self.common.vars.iter().enumerate().map(column), weights, budget)?;
        if let Some(var) = shifted {
            let sums =
                nodes.iter().enumerate().map(|(state, node)| states.vars[var].at(state).wrapping_add(node.1));
            states.vars[var] = Column::new(sums.collect());
        }
        Ok(states)
    }

    /// The total, unless nothing reads it after the loop. One level then does for all its values.
    fn counted_total(&self) -> Option<Var> {
        self.total.filter(|total| self.plan.uses.outputs.contains(total))
    }

    /// The values that some nodes have at one place in their rows.
    fn bounds(&self, at: usize, nodes: impl Iterator<Item = u32>) -> Bounds {
        let values = nodes.map(|node| Bounds::exactly(self.rows.row(node as usize)[at]));
        values.reduce(Bounds::join).unwrap_or(Bounds::ANY)
    }

    /// Numbers that sort the nodes by stage and then by row, with the widest variable changing fastest.
    fn ranks(&self) -> Vec<u64> {
        let width = |at| self.bounds(at, 0..self.graph.len() as u32).width();
        let digits = (0..self.vars.len()).map(|at| (width(at), at)).sorted_unstable().collect_vec();
        let rank = |node| {
            digits.iter().fold(self.stage(node).map_or(0, |stage| stage as u64 + 1), |rank, &(width, at)| {
                rank.wrapping_mul(width).wrapping_add(self.rows.row(node)[at] as u64)
            })
        };
        (0..self.graph.len()).map(rank).collect()
    }

    /// A tail that holds these nodes, with the total anywhere within `total`.
    fn tail(&self, nodes: &[u32], at_exit: bool, total: Bounds) -> Option<Tail> {
        let range = |&var: &Var| match self.vars.binary_search(&var) {
            _ if Some(var) == self.total => (var, total),
            Ok(at) => (var, self.bounds(at, nodes.iter().copied())),
            Err(_) => (var, self.common.vars[var].bounds),
        };
        let ranges = self.plan.uses.touched.iter().map(range).collect();
        (!nodes.is_empty()).then_some(Tail { of: self.plan.stmt, at_exit, ranges })
    }

    /// Where the total can have been when a pass began, given where it is in the middle of it.
    fn before_pass(&self, total: Bounds) -> Bounds {
        let gain = (self.gain * self.plan.stages.len() as i64).min(i32::MAX.into()) as i32;
        Bounds { low: total.low.saturating_sub(gain), high: total.high.saturating_add(gain) }
    }

    /// Its memory, with the spare room of growing lists. Laying it out for solving takes no more than as much again.
    fn bytes(&self) -> u64 {
        32 * self.graph.extent().edges as u64 + self.graph.len() as u64 * (96 + 8 * self.vars.len() as u64)
    }
}

impl Walk<'_, '_> {
    /// Solves a loop as a chain, or declines if its graph is too big or its total goes both ways.
    pub(super) fn by_graph(&mut self, plan: &Loop, entry: &States) -> Result<Option<States>, Halt> {
        let total = plan.roles.totals.first().copied();
        let (mut explorer, began) = (Explorer::new(plan, entry, total), self.budget.spent());
        let counted = explorer.counted_total();
        let start = |state| counted.map_or(0, |total| entry.vars[total].at(state));
        let nodes = explorer.number(entry, Some(0), self.budget)?;
        let starts: Vec<Weight> =
            (0..entry.len()).map(|state| (nodes[state], start(state), entry.weights[state])).collect();
        let floor = (entry.mass() * self.cutoff).max(LEAST_WEIGHT);
        // The plain method may yet do with less, so it is left half of the budget.
        let (most, mut allowed) = (self.budget.left() / 2, self.tuning.threshold(FIRST_LOOK));
        let flow = loop {
            if !self.grow(&mut explorer, began, allowed.min(most))? {
                return Ok(None);
            }
            let extent = explorer.graph.extent();
            if explorer.graph.is_closed() || explorer.graph.first_escape(&starts, self.budget)? <= floor {
                let spent = self.budget.spent() - began;
                if !self.grow(&mut explorer, began, (spent * CLOSING_EFFORT).min(most))? {
                    return Ok(None);
                }
                let extent = if explorer.graph.is_closed() { explorer.graph.extent() } else { extent };
                let flow =
                    chain::solve(&explorer.graph, extent, &explorer.ranks(), &starts, floor, self.budget)?;
                match flow {
                    Some(flow) if flow.escaped > floor => {}
                    flow => break flow.map(|flow| (flow, extent)),
                }
            }
            if allowed >= most {
                return Ok(None);
            }
            allowed = 2 * (self.budget.spent() - began);
        };
        flow.map_or(Ok(None), |(flow, extent)| self.ends_of_chain(entry, explorer, flow, extent))
    }

    /// The states in which a solved chain ends, once what it cut has been noted.
    fn ends_of_chain(
        &mut self,
        entry: &States,
        mut explorer: Explorer,
        flow: chain::Outflow,
        extent: Extent,
    ) -> Result<Option<States>, Halt> {
        let most_passes = self.budget.limits.get(Limit::Passes) as i64 * explorer.plan.stages.len() as i64;
        let uncounted = explorer.total.filter(|_| explorer.counted_total().is_none());
        let reach = uncounted.map_or(flow.reach, |total| {
            entry.vars[total].reach() + most_passes.saturating_mul(explorer.gain).min(1 << 40)
        });
        if explorer.total.is_some() && !self.may_reach(reach + explorer.reach) {
            return Ok(None);
        }
        let exits = &explorer.exits[..explorer.exits.partition_point(|&node| (node as usize) < extent.nodes)];
        // A tail goes on from the start of a pass, so it must hold the last such node before the frontier.
        let starts = (0..extent.nodes as u32).filter(|&node| explorer.stage(node as usize) == Some(0));
        let open: Vec<u32> = explorer.graph.frontier(extent).collect();
        let is_mid_pass = open.iter().any(|&node| explorer.stage(node as usize) != Some(0));
        let (open, at_frontier) = match is_mid_pass {
            true => (starts.collect(), explorer.before_pass(flow.at_frontier)),
            false => (open, flow.at_frontier),
        };
        let tails = [
            flow.unfinished.and_then(|total| explorer.tail(exits, true, total)),
            explorer.tail(&open, false, at_frontier),
        ];
        tails.into_iter().flatten().for_each(|tail| self.cut.add_tail(tail));
        self.cut.mass += flow.escaped + flow.lost;
        let mut ends = explorer.states(&flow.ends, explorer.total, self.budget)?;
        match explorer.total {
            Some(total) => explorer.inner_cut.shift(total, Bounds::ANY),
            None => self.reach = self.reach.max(explorer.reach),
        }
        self.cut.absorb(explorer.inner_cut, flow.passes);
        ends.forget(&explorer.plan.uses.dying);
        Ok(Some(ends))
    }

    /// Explores until the graph is whole or `allowed` steps have gone since `began`.
    fn grow(&mut self, explorer: &mut Explorer, began: u64, allowed: u64) -> Result<bool, Halt> {
        while !explorer.graph.is_closed()
            && (self.budget.spent() - began < allowed || explorer.graph.extent().explored == 0)
        {
            if !self.explore(explorer)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Finds the edges of all the nodes that have none yet. Says whether the graph is still of use.
    pub(super) fn explore(&mut self, explorer: &mut Explorer) -> Result<bool, Halt> {
        let Extent { explored, nodes, .. } = explorer.graph.extent();
        for first in (explored..nodes).step_by(BATCH) {
            let batch = self.explore_batch(explorer, first..nodes.min(first + BATCH));
            let is_sound = match unless_overflow(batch, explorer.total.is_some()) {
                Err(Halt::TooBig(_)) => false,
                found => found?.is_some(),
            };
            if !is_sound
                || !self.budget.can_hold(explorer.bytes() / STATE_BYTES)
                || explorer.graph.direction().is_none()
            {
                self.budget.cause = None;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn explore_batch(&mut self, explorer: &mut Explorer, nodes: std::ops::Range<usize>) -> Result<(), Halt> {
        let mut inside: Vec<_> =
            nodes.clone().filter_map(|node| Some((explorer.stage(node)?, node as u32))).collect();
        inside.sort_unstable();
        let mut edges = Vec::new();
        for alike in inside.chunk_by(|a, b| a.0 == b.0) {
            let starts: Vec<Weight> = alike.iter().map(|node| (node.1, 0, 1.0)).collect();
            self.explore_stage(explorer, alike[0].0, &starts, &mut edges)?;
        }
        explorer.graph.add_edges(nodes.end, &edges);
        Ok(())
    }

    /// Takes some nodes through a stage together, with a further column that says where each began.
    fn explore_stage(
        &mut self,
        explorer: &mut Explorer,
        stage: usize,
        starts: &[Weight],
        edges: &mut Vec<(u32, Edge)>,
    ) -> Result<(), Halt> {
        let (plan, mut states, mut left) =
            (explorer.plan, explorer.states(starts, None, self.budget)?, Buffer::default());
        let (segments, next) = (&plan.segments[plan.stages[stage].clone()], (stage + 1) % plan.stages.len());
        let origin = states.vars.len();
        let origins = Column::new(starts.iter().map(|node| node.0 as i32).collect());
        states.vars = states.vars.iter().cloned().chain([origins]).collect();
        self.budget.spend(300 + states.cost(states.len()))?;
        let Isolated { result: mut staying, cut, reach } =
            self.isolated(|walk| walk.segments(plan, segments, states, &mut left))?;
        if next == 0 && !staying.is_empty() {
            let is_dead = |var: &&Var| plan.uses.inputs.binary_search(var).is_err();
            staying.forget(&plan.uses.touched.iter().filter(is_dead).copied().collect::<Vec<_>>());
            if let Some(counter) = &plan.roles.counter {
                staying.vars[counter.var] = explorer.common.vars[counter.var].clone();
            }
        }
        let total = explorer.counted_total();
        for (ends, stage) in [(staying, Some(next)), (left.unmerged(self.budget)?, None)] {
            self.budget.hold((edges.len() + ends.len()) as u64)?;
            self.budget.spend(10 * ends.len() as u64)?;
            let moved = explorer.total.and_then(|total| ends.vars.get(total)).map_or(0, Column::reach);
            explorer.gain = explorer.gain.max(moved);
            let targets = explorer.number(&ends, stage, self.budget)?;
            edges.extend(targets.into_iter().enumerate().map(|(end, to)| {
                let gain = total.map_or(0, |total| ends.vars[total].at(end));
                (ends.vars[origin].at(end) as u32, Edge { to, gain, chance: ends.weights[end] })
            }));
        }
        let worst = explorer.inner_cut.mass.max(cut.mass);
        explorer.inner_cut.absorb(cut, 0.0);
        (explorer.inner_cut.mass, explorer.reach) = (worst, explorer.reach.max(reach));
        Ok(())
    }
}
