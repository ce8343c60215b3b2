//! Finding the graph. The solver works out each passage once for each value of its keys.

use std::collections::BTreeMap;
use std::ops::Range;

use super::flowchart::Flowchart;
use super::graph::{Graph, Kernel, Move};
use super::keys::Keys;
use super::stations::{self, Passage};
use super::{Problem, Stop};
use crate::distribution::RAREST;
use crate::ir::{Expr, Fault, FaultKind, Halt, Program, SiteId, Stmt};
use crate::limits::Limit;
use crate::solve::budget::{Budget, PER_HASHED};
use crate::solve::{Joint, Lease};

/// About the most moves that are found at a time, and the most keys that the solver is given.
const MOVES_AT_ONCE: usize = 1 << 14;
const KEYS_AT_ONCE: usize = 1 << 10;
/// The steps that one call of the solver takes, whatever it is given.
const PER_CALL: u64 = 10_000;
/// One call gets one in so many of the steps that are left, if its loops can be opened instead.
const SHARE_FOR_LOOPS: u64 = 20;
/// With what solving needs for it.
const NODE_BYTES: usize = 64;

/// The solver takes the loops that have no choice in them. If one has a tail or a trap, they too
/// become part of the graph, where a tail needs no cut and a trap can be avoided.
pub fn graph(problem: &Problem, body: &[Stmt], budget: &mut Budget) -> Result<Graph, Stop> {
    let mut attempt = |opens_loops| {
        let chart = Flowchart::new(body, problem.choices, problem.vars, opens_loops, budget)?;
        let mut explorer = Explorer::new(problem, &chart, budget)?;
        explorer.has_opened_loops = opens_loops;
        match explorer.run(budget) {
            Err(Stop::Halt(Halt::TooBig(limit))) => Err(Stop::TooManyStates(limit, explorer.widest())),
            done => done.map(|()| explorer.graph),
        }
    };
    match attempt(false) {
        Err(Stop::Halt(Halt::Fault(Fault { kind: FaultKind::TooManyPasses, .. }))) => attempt(true),
        done => done,
    }
}

/// A passage, and the keys that it has been run from.
struct Cache {
    passage: Passage,
    keys: Keys,
    /// One for each key. Those from `solved` on are yet to be filled in.
    kernels: Vec<u32>,
    solved: usize,
}

struct Explorer<'p> {
    problem: &'p Problem<'p>,
    has_opened_loops: bool,
    graph: Graph,
    /// The nodes of each station's states.
    nodes: Vec<Vec<u32>>,
    caches: Vec<Cache>,
    /// For each kernel, its passage and its part of `ends`.
    kernels: Vec<(usize, Range<usize>)>,
    /// Each is a station, and then the values of the variables that its passage changes.
    ends: Vec<i32>,
    /// The state at hand, and room for a row of its values.
    vars: Vec<i32>,
    row: Vec<i32>,
}

impl<'p> Explorer<'p> {
    fn new(problem: &'p Problem, chart: &Flowchart, budget: &mut Budget) -> Result<Self, Halt> {
        let (stations, passages) = stations::of(chart, budget)?;
        let cache = |passage: Passage| Cache {
            keys: Keys::new(passage.keys.len()),
            passage,
            kernels: Vec::new(),
            solved: 0,
        };
        let states = stations.iter().map(|station| Keys::new(station.vars.len())).collect();
        Ok(Self {
            problem,
            has_opened_loops: false,
            nodes: vec![Vec::new(); stations.len()],
            graph: Graph { stations, states, kernels: vec![Kernel::default()], ..Graph::default() },
            caches: passages.into_iter().map(cache).collect(),
            kernels: vec![(0, 0..0)],
            ends: Vec::new(),
            vars: vec![0; problem.vars],
            row: Vec::new(),
        })
    }

    fn run(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        // The end has one move, which leads nowhere.
        [0, 1].into_iter().for_each(|station| _ = self.node(station));
        (self.graph.firsts, self.graph.moves) = (vec![0, 1], vec![Move { pick: 0, kernel: 0, first: 0 }]);
        let mut next = 1;
        while next < self.graph.len() {
            let (first, before) = (next, self.graph.moves.len());
            while next < self.graph.len() && self.graph.moves.len() < before + MOVES_AT_ONCE {
                self.add_moves(next, budget)?;
                next += 1;
            }
            budget.spend(PER_HASHED * (self.graph.moves.len() - before) as u64 + self.caches.len() as u64)?;
            for at in 0..self.caches.len() {
                while self.caches[at].solved < self.caches[at].kernels.len() {
                    self.solve(at, budget)?;
                }
            }
            (first..next).try_for_each(|node| self.add_targets(node, budget))?;
            self.count_memory();
        }
        self.graph.moves.push(Move { pick: 0, kernel: 0, first: self.graph.targets.len() as u32 });
        self.graph.skip_idle_nodes();
        Ok(())
    }

    /// The node of the state at hand, which is added if it is new.
    #[inline]
    fn node(&mut self, station: usize) -> u32 {
        self.row.clear();
        self.row.extend(self.graph.stations[station].vars.iter().map(|&var| self.vars[var]));
        let (at, is_new) = self.graph.states[station].number(&self.row);
        if is_new {
            self.nodes[station].push(self.graph.len() as u32);
            self.graph.nodes.push([station as u32, at as u32]);
        }
        self.nodes[station][at]
    }

    fn add_moves(&mut self, node: usize, budget: &Budget) -> Result<(), Stop> {
        self.graph.load(node, &mut self.vars);
        let (station, before) = (self.graph.station(node), self.graph.moves.len());
        let passage = station.passages[0];
        match station.occasion {
            None => self.add_move(passage, 0),
            Some(at) => {
                let occasion = &self.problem.choices.occasions[at];
                let [low, high] = [occasion.ends[0].value(&self.vars)?, occasion.ends[1].value(&self.vars)?];
                budget.hold(u64::from(high.max(low).abs_diff(low)))?;
                for pick in low..=high {
                    self.vars[occasion.pick] = pick;
                    match occasion.guards.get(pick as usize) {
                        None => self.add_move(passage, pick),
                        Some(guard) if guard.value(&self.vars)? != 0 => {
                            self.add_move(passage + pick as usize, pick)
                        }
                        Some(_) => {}
                    }
                }
                if self.graph.moves.len() == before {
                    return Err(Stop::NothingOpen(at, self.graph.state(node).collect()));
                }
            }
        }
        self.graph.firsts.push(self.graph.moves.len() as u32);
        Ok(())
    }

    #[inline]
    fn add_move(&mut self, passage: usize, pick: i32) {
        let cache = &mut self.caches[passage];
        self.row.clear();
        self.row.extend(cache.passage.keys.iter().map(|&var| self.vars[var]));
        let (at, is_new) = cache.keys.number(&self.row);
        if is_new {
            cache.kernels.push(self.kernels.len() as u32);
            self.kernels.push((passage, 0..0));
            self.graph.kernels.push(Kernel::default());
        }
        self.graph.moves.push(Move { pick, kernel: cache.kernels[at], first: 0 });
    }

    /// Fills in some of a passage's new kernels, by a program that draws one of their keys.
    fn solve(&mut self, at: usize, budget: &mut Budget) -> Result<(), Halt> {
        let Cache { passage, keys, kernels, solved } = &mut self.caches[at];
        let batch = *solved..kernels.len().min(*solved + KEYS_AT_ONCE);
        *solved = batch.end;
        let [gain, station, origin] = [0, 1, 2].map(|after| self.problem.vars + after);
        let [count, sides] = [1, batch.len() as i32].map(|number| Expr::Const(number).into());
        let draw = Expr::Dice { count, sides, lowest: 0, site: SiteId::NOWHERE };
        let mut body = vec![Stmt::Set(origin, draw), Stmt::Set(gain, Expr::Const(0))];
        body.extend(passage.keys.iter().enumerate().map(|(column, &var)| {
            let table = batch.clone().map(|key| keys.row(key)[column]).collect();
            Stmt::Set(var, Expr::Lookup { table, index: Expr::Var(origin).into() })
        }));
        body.extend_from_slice(&passage.code);
        let program = Program { body, vars: origin + 1, ..Program::default() };
        let (asked, mut may_open) = ([&[origin, gain, station], &passage.changed[..]].concat(), false);
        for stmt in program.body.iter().filter(|_| !self.has_opened_loops) {
            stmt.walk(&mut |stmt| may_open |= matches!(stmt, Stmt::Loop { counted: false, .. }));
        }
        let steps = budget.left() / if may_open { SHARE_FOR_LOOPS } else { 1 };
        let joint = match budget.within(steps, |budget| Joint::of(&program, &asked, budget)) {
            Ok(Joint { is_cut: true, .. }) | Err(Halt::TooBig(_)) if may_open => {
                Err(FaultKind::TooManyPasses.at(SiteId::NOWHERE))
            }
            joint => joint,
        }?;
        let chances = joint.chances();
        budget.spend(PER_CALL + 3 * PER_HASHED * chances.len() as u64)?;

        // What a station does not need is left at 0, so that ends which differ only in that are one.
        let (width, mut rows) = (2 + passage.changed.len(), Vec::new());
        for end in 0..chances.len() {
            let needed = &self.graph.stations[joint.value(end, 2) as usize].vars;
            let value = |(at, var)| if needed.binary_search(var).is_ok() { joint.value(end, at) } else { 0 };
            rows.extend([joint.value(end, 0), joint.value(end, 2)]);
            rows.extend((3..).zip(&passage.changed).map(value));
        }
        let row = |end: usize| &rows[end * width..][..width];
        let mut order: Vec<usize> = (0..chances.len()).collect();
        order.sort_by_key(|&end| row(end));
        for ends in order.chunk_by(|&a, &b| row(a)[0] == row(b)[0]) {
            let kernel = kernels[batch.start + row(ends[0])[0] as usize] as usize;
            let (first, total) = (self.ends.len(), ends.iter().map(|&end| chances[end]).sum::<f64>());
            self.graph.kernels[kernel].first = self.graph.chances.len();
            for &end in ends {
                let gain = self.problem.sign * f64::from(joint.value(end, 1));
                self.graph.kernels[kernel].gain += gain * (chances[end] / total);
                self.graph.stakes = [self.graph.stakes[0].max(-gain), self.graph.stakes[1].max(gain)];
            }
            for alike in ends.chunk_by(|&a, &b| row(a) == row(b)) {
                let chance = alike.iter().map(|&end| chances[end]).sum::<f64>() / total;
                self.graph.chances.push(chance.max(RAREST));
                self.ends.extend(&row(alike[0])[1..]);
            }
            self.kernels[kernel].1 = first..self.ends.len();
        }
        self.count_memory();
        Ok(())
    }

    fn add_targets(&mut self, node: usize, budget: &mut Budget) -> Result<(), Halt> {
        let (nodes, targets) = (self.graph.len(), self.graph.targets.len());
        let pick = self.graph.station(node).occasion.map(|at| self.problem.choices.occasions[at].pick);
        for at in self.graph.moves(node) {
            self.graph.load(node, &mut self.vars);
            let own = &mut self.graph.moves[at];
            own.first = u32::try_from(self.graph.targets.len()).map_err(|_| Halt::TooBig(Limit::States))?;
            pick.into_iter().for_each(|pick| self.vars[pick] = own.pick);
            let (passage, mut ends) = self.kernels[own.kernel as usize].clone();
            while !ends.is_empty() {
                let (station, changed) = (self.ends[ends.start], &self.caches[passage].passage.changed);
                changed.iter().zip(&self.ends[ends.start + 1..]).for_each(|(&var, &to)| self.vars[var] = to);
                ends.start += 1 + changed.len();
                let target = self.node(station as usize);
                self.graph.targets.push(target);
            }
            if self.graph.len() > nodes + MOVES_AT_ONCE {
                self.count_memory();
                budget.check_memory()?;
            }
        }
        let found = 6 * (self.graph.len() - nodes) + self.graph.targets.len() - targets;
        budget.spend(found as u64 * (PER_HASHED + self.row.len() as u64))
    }

    fn count_memory(&mut self) {
        let Graph { states, nodes, moves, targets, kernels, chances, .. } = &self.graph;
        let keys = states.iter().chain(self.caches.iter().map(|cache| &cache.keys)).map(Keys::bytes);
        let lists = 4 * (targets.len() + self.ends.len()) + 8 * chances.len() + 12 * moves.len();
        let bytes = keys.sum::<usize>() + lists + NODE_BYTES * nodes.len() + 44 * kernels.len();
        self.graph.lease = Lease::of(bytes as u64);
    }

    /// The variables that have spread widest so far, each with the count of values from its least to its most.
    fn widest(&self) -> Vec<(usize, u64)> {
        let mut spans = BTreeMap::new();
        for (var, value) in (0..self.graph.len()).step_by(7).flat_map(|node| self.graph.state(node)) {
            let [low, high] = spans.entry(var).or_insert([value; 2]);
            (*low, *high) = (value.min(*low), value.max(*high));
        }
        let mut widths: Vec<_> =
            spans.into_iter().map(|(var, [low, high])| (var, 1 + u64::from(high.abs_diff(low)))).collect();
        widths.sort_by_key(|width| std::cmp::Reverse(width.1));
        widths
    }
}
