//! Finding the decision process. The solver works out each transition once for each value of its keys.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::control_flow::ControlFlowGraph;
use super::locations::{self, Transition};
use super::mdp::{Kernel, Mdp, Move};
use super::{Problem, Refusal};
use crate::distribution::RAREST;
use crate::ir::{Expr, Fault, FaultKind, Halt, Program, SiteId, Stmt, Var};
use crate::limits::Limit;
use crate::solve::budget::{Budget, PER_HASHED};
use crate::solve::{Joint, Lease, RowSet};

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
pub fn mdp(problem: &Problem, body: &[Stmt], budget: &mut Budget) -> Result<Mdp, Refusal> {
    let mut attempt = |opens_loops| {
        let cfg = ControlFlowGraph::new(problem, body, opens_loops, budget)?;
        let mut builder = Builder::new(problem, &cfg, budget)?;
        match builder.run(budget) {
            Err(Refusal::Halt(Halt::TooBig(limit))) => {
                Err(Refusal::TooManyStates(limit, widest(&builder.mdp)))
            }
            done => done.map(|()| builder.mdp),
        }
    };
    match attempt(!problem.tuning.whole_loops) {
        Err(Refusal::Halt(Halt::Fault(Fault { kind: FaultKind::TooManyPasses, .. }))) => attempt(true),
        done => done,
    }
}

/// A transition, and the keys that it has been run from.
struct Memo {
    transition: Transition,
    keys: RowSet,
    /// One for each key. Those from `solved` on are yet to be filled in.
    kernels: Vec<u32>,
    solved: usize,
}

/// The positions of what the solver is asked: which key it drew, the gain, the location at the end, and
/// from there on the variables that change.
const KEY: usize = 0;
const GAIN: usize = 1;
const LOCATION: usize = 2;
const CHANGED: usize = 3;

impl Memo {
    /// Has the solver run the transition, in a program that first draws one of some keys.
    fn run(&self, problem: &Problem, batch: Range<usize>, budget: &mut Budget) -> Result<Joint, Halt> {
        let Transition { code, keys, changed, has_whole_loop } = &self.transition;
        let (gain, location, key) = (problem.gain_var(), problem.location_var(), problem.location_var() + 1);
        let [count, sides] = [1, batch.len() as i32].map(|number| Expr::Const(number).into());
        let draw = Expr::Dice { count, sides, lowest: 0, site: SiteId::NOWHERE };
        let mut body = vec![Stmt::Set(key, draw), Stmt::Set(gain, Expr::Const(0))];
        body.extend(keys.iter().enumerate().map(|(column, &var)| {
            let table = batch.clone().map(|at| self.keys.row(at)[column]).collect();
            Stmt::Set(var, Expr::Lookup { table, index: Expr::Var(key).into() })
        }));
        body.extend_from_slice(code);
        let program = Program { body, vars: key + 1, ..Program::default() };
        let asked = [&[key, gain, location], &changed[..]].concat();
        let steps = budget.left() / if *has_whole_loop { SHARE_FOR_LOOPS } else { 1 };
        match budget.within(steps, |budget| Joint::of(&program, &asked, budget)) {
            Ok(Joint { is_cut: true, .. }) | Err(Halt::TooBig(_)) if *has_whole_loop => {
                Err(FaultKind::TooManyPasses.at(SiteId::NOWHERE))
            }
            joint => joint,
        }
    }
}

struct Builder<'p> {
    problem: &'p Problem<'p>,
    mdp: Mdp,
    /// The nodes of each location's states.
    nodes: Vec<Vec<u32>>,
    memos: Vec<Memo>,
    /// For each kernel, its transition and its part of `ends`.
    kernels: Vec<(usize, Range<usize>)>,
    /// Each is a location, and then the values of the variables that its transition changes.
    ends: Vec<i32>,
    /// The state at hand, and room for a row of its values.
    vars: Vec<i32>,
    row: Vec<i32>,
}

impl<'p> Builder<'p> {
    fn new(problem: &'p Problem, cfg: &ControlFlowGraph, budget: &mut Budget) -> Result<Self, Halt> {
        let (locations, transitions) = locations::of(cfg, budget)?;
        let memo = |transition: Transition| Memo {
            keys: RowSet::new(transition.keys.len()),
            transition,
            kernels: Vec::new(),
            solved: 0,
        };
        let states = locations.iter().map(|location| RowSet::new(location.vars.len())).collect();
        Ok(Self {
            problem,
            nodes: vec![Vec::new(); locations.len()],
            mdp: Mdp { locations, states, kernels: vec![Kernel::default()], ..Mdp::default() },
            memos: transitions.into_iter().map(memo).collect(),
            kernels: vec![(0, 0..0)],
            ends: Vec::new(),
            vars: vec![0; problem.vars],
            row: Vec::new(),
        })
    }

    fn run(&mut self, budget: &mut Budget) -> Result<(), Refusal> {
        // The end has one move, which leads nowhere.
        [0, 1].into_iter().for_each(|location| _ = self.node(location));
        (self.mdp.firsts, self.mdp.moves) = (vec![0, 1], vec![Move { pick: 0, kernel: 0, first: 0 }]);
        let mut next = 1;
        while next < self.mdp.len() {
            let (first, before) = (next, self.mdp.moves.len());
            while next < self.mdp.len() && self.mdp.moves.len() < before + MOVES_AT_ONCE {
                self.add_moves(next, budget)?;
                next += 1;
            }
            budget.spend(PER_HASHED * (self.mdp.moves.len() - before) as u64 + self.memos.len() as u64)?;
            for at in 0..self.memos.len() {
                while self.memos[at].solved < self.memos[at].kernels.len() {
                    self.solve(at, budget)?;
                }
            }
            (first..next).try_for_each(|node| self.add_targets(node, budget))?;
            self.count_memory();
        }
        self.mdp.moves.push(Move { pick: 0, kernel: 0, first: self.mdp.targets.len() as u32 });
        if self.problem.tuning.skips {
            self.mdp.skip_idle_nodes();
        }
        Ok(())
    }

    /// The node of the state at hand, which is added if it is new.
    #[inline]
    fn node(&mut self, location: usize) -> u32 {
        self.row.clear();
        self.row.extend(self.mdp.locations[location].vars.iter().map(|&var| self.vars[var]));
        let (at, is_new) = self.mdp.states[location].insert(&self.row);
        if is_new {
            self.nodes[location].push(self.mdp.len() as u32);
            self.mdp.nodes.push([location as u32, at as u32]);
        }
        self.nodes[location][at]
    }

    fn add_moves(&mut self, node: usize, budget: &Budget) -> Result<(), Refusal> {
        self.mdp.load(node, &mut self.vars);
        let (location, before) = (self.mdp.location(node), self.mdp.moves.len());
        let transition = location.transition;
        match location.choice_point {
            None => self.add_move(transition, 0),
            Some(at) => {
                let choice_point = &self.problem.choices.choice_points[at];
                let [low, high] =
                    [choice_point.ends[0].value(&self.vars)?, choice_point.ends[1].value(&self.vars)?];
                budget.hold(u64::from(high.max(low).abs_diff(low)))?;
                for pick in low..=high {
                    self.vars[choice_point.pick] = pick;
                    match choice_point.guards.get(pick as usize) {
                        None => self.add_move(transition, pick),
                        Some(guard) if guard.value(&self.vars)? != 0 => {
                            self.add_move(transition + pick as usize, pick)
                        }
                        Some(_) => {}
                    }
                }
                if self.mdp.moves.len() == before {
                    return Err(Refusal::NothingOpen(at, self.mdp.state(node).collect()));
                }
            }
        }
        self.mdp.firsts.push(self.mdp.moves.len() as u32);
        Ok(())
    }

    #[inline]
    fn add_move(&mut self, transition: usize, pick: i32) {
        let memo = &mut self.memos[transition];
        self.row.clear();
        self.row.extend(memo.transition.keys.iter().map(|&var| self.vars[var]));
        let (at, is_new) = memo.keys.insert(&self.row);
        if is_new {
            memo.kernels.push(self.kernels.len() as u32);
            self.kernels.push((transition, 0..0));
            self.mdp.kernels.push(Kernel::default());
        }
        self.mdp.moves.push(Move { pick, kernel: memo.kernels[at], first: 0 });
    }

    /// Fills in some of a transition's new kernels.
    fn solve(&mut self, at: usize, budget: &mut Budget) -> Result<(), Halt> {
        let memo = &mut self.memos[at];
        let batch = memo.solved..memo.kernels.len().min(memo.solved + KEYS_AT_ONCE);
        memo.solved = batch.end;
        let (joint, changed) = (memo.run(self.problem, batch.clone(), budget)?, &memo.transition.changed);
        let chances = joint.chances();
        budget.spend(PER_CALL + 3 * PER_HASHED * chances.len() as u64)?;

        // What a location does not need is left at 0, so that ends which differ only in that are one.
        let (width, mut rows) = (2 + changed.len(), Vec::new());
        for end in 0..chances.len() {
            let needed = &self.mdp.locations[joint.value(end, LOCATION) as usize].vars;
            let value = |(at, var)| if needed.binary_search(var).is_ok() { joint.value(end, at) } else { 0 };
            rows.extend([joint.value(end, KEY), joint.value(end, LOCATION)]);
            rows.extend((CHANGED..).zip(changed).map(value));
        }
        let row = |end: usize| &rows[end * width..][..width];
        let order = (0..chances.len()).sorted_by_key(|&end| row(end)).collect_vec();
        for ends in order.chunk_by(|&a, &b| row(a)[0] == row(b)[0]) {
            let kernel = memo.kernels[batch.start + row(ends[0])[0] as usize] as usize;
            let (first, total) = (self.ends.len(), ends.iter().map(|&end| chances[end]).sum::<f64>());
            self.mdp.kernels[kernel].first = self.mdp.chances.len();
            for &end in ends {
                let gain = self.problem.sign() * f64::from(joint.value(end, GAIN));
                self.mdp.kernels[kernel].gain += gain * (chances[end] / total);
                self.mdp.greatest_loss = self.mdp.greatest_loss.max(-gain);
                self.mdp.greatest_gain = self.mdp.greatest_gain.max(gain);
            }
            for alike in ends.chunk_by(|&a, &b| row(a) == row(b)) {
                let chance = alike.iter().map(|&end| chances[end]).sum::<f64>() / total;
                self.mdp.chances.push(chance.max(RAREST));
                self.ends.extend(&row(alike[0])[1..]);
            }
            self.kernels[kernel].1 = first..self.ends.len();
        }
        self.count_memory();
        Ok(())
    }

    fn add_targets(&mut self, node: usize, budget: &mut Budget) -> Result<(), Halt> {
        let (nodes, targets) = (self.mdp.len(), self.mdp.targets.len());
        let pick = self.mdp.location(node).choice_point.map(|at| self.problem.choices.choice_points[at].pick);
        for at in self.mdp.moves(node) {
            self.mdp.load(node, &mut self.vars);
            let own = &mut self.mdp.moves[at];
            own.first = u32::try_from(self.mdp.targets.len()).map_err(|_| Halt::TooBig(Limit::States))?;
            pick.into_iter().for_each(|pick| self.vars[pick] = own.pick);
            let (transition, mut ends) = self.kernels[own.kernel as usize].clone();
            while !ends.is_empty() {
                let (location, changed) = (self.ends[ends.start], &self.memos[transition].transition.changed);
                changed.iter().zip(&self.ends[ends.start + 1..]).for_each(|(&var, &to)| self.vars[var] = to);
                ends.start += 1 + changed.len();
                let target = self.node(location as usize);
                self.mdp.targets.push(target);
            }
            if self.mdp.len() > nodes + MOVES_AT_ONCE {
                self.count_memory();
                budget.check_memory()?;
            }
        }
        let found = 6 * (self.mdp.len() - nodes) + self.mdp.targets.len() - targets;
        budget.spend(found as u64 * (PER_HASHED + self.row.len() as u64))
    }

    fn count_memory(&mut self) {
        let Mdp { states, nodes, moves, targets, kernels, chances, .. } = &self.mdp;
        let keys = states.iter().chain(self.memos.iter().map(|memo| &memo.keys)).map(RowSet::bytes);
        let lists = 4 * (targets.len() + self.ends.len()) + 8 * chances.len() + 12 * moves.len();
        let bytes = keys.sum::<usize>() + lists + NODE_BYTES * nodes.len() + 44 * kernels.len();
        self.mdp.lease = Lease::of(bytes as u64);
    }
}

/// The variables of an unfinished process, the widest first, each with the width of its range.
fn widest(mdp: &Mdp) -> Vec<(Var, u64)> {
    let spans = mdp.spans((0..mdp.len()).step_by(7)).into_iter();
    spans.map(|(var, (_, span))| (var, span.width())).sorted_by_key(|&(_, width)| Reverse(width)).collect()
}
