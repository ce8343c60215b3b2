//! Pushes states through a plan.

use super::Tuning;
use super::budget::{Budget, PER_STATE, PER_STATEMENT};
use super::kernel::Cache;
use super::plan::{Condition, Node, Planner};
use super::slice::Slice;
use super::states::{Pile, States, Values};
use crate::distribution::MOST_UNASSIGNED;
use crate::ir::{FaultKind, Halt, SiteId, Var, flow, place};
use crate::limits::Limit;

/// Below this, a weight has too few bits left to go on shrinking.
const FAINT: f64 = 1e-310;
/// How far a loop is followed when all that enters it is that faint.
const FAINT_PASSES: u64 = 1000;

/// What has been cut from the tails of loops.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cut {
    /// Whether anything was, even of a weight that underflowed.
    pub any: bool,
    pub mass: f64,
}

pub struct Walk<'w, 'p> {
    pub budget: &'w mut Budget<'p>,
    pub tuning: Tuning,
    /// A `while` loop is cut when this share of what entered it is left.
    cutoff: f64,
    pub cut: Cut,
    /// The greatest magnitude that adding to a variable has given.
    pub reach: i64,
    pub caches: Vec<Cache>,
    pub cached_states: usize,
}

/// The states at the end of a slice.
pub fn walk(slice: &Slice, cutoff: f64, tuning: Tuning, budget: &mut Budget) -> Result<(States, Cut), Halt> {
    let body = flow::annotate(&slice.body, slice.value.into_iter().chain(slice.keep));
    let mut planner = Planner { spare: slice.vars, stretches: tuning.stretches, shapes: 0 };
    let nodes = planner.block(&body.steps, 0);
    let caches = std::iter::repeat_with(Cache::default).take(planner.shapes).collect();
    let mut walk = Walk { budget, tuning, cutoff, cut: Cut::default(), reach: 0, caches, cached_states: 0 };
    let states = walk.run(&nodes, States::start(slice.vars + 1))?;
    Ok((states, walk.cut))
}

impl Walk<'_, '_> {
    pub fn run(&mut self, nodes: &[Node], states: States) -> Result<States, Halt> {
        nodes.iter().try_fold(states, |states, node| self.node(node, states))
    }

    fn node(&mut self, node: &Node, mut states: States) -> Result<States, Halt> {
        if states.is_empty() {
            return Ok(states);
        }
        self.budget.spend(PER_STATEMENT + states.vars.len() as u64)?;
        match node {
            &Node::Set { ref var, ref value, added, ref dying } => {
                let values = states.eval(value)?;
                if added {
                    let (low, high) = values.range();
                    self.reach = self.reach.max(-low).max(high);
                }
                if values.varies() {
                    self.pay_for(&states)?;
                }
                // Adding to a variable cannot make two states equal; overwriting it can.
                let overwritten = std::mem::replace(&mut states.vars[*var], values).varies() && !added;
                self.forget(states, dying, overwritten)
            }
            Node::Store { vars, index, dying } => {
                let (index, values) =
                    (states.vars[*index].clone(), states.vars.pop().expect("the spare is last"));
                states.vars.push(Values::Same(0));
                for (at, var) in vars.clone().enumerate() {
                    self.pay_for(&states)?;
                    let source = |state| {
                        if place(index.at(state), vars.len()) == at { &values } else { &states.vars[var] }
                    };
                    states.vars[var] =
                        Values::new((0..states.len()).map(|state| source(state).at(state)).collect());
                }
                self.forget(states, dying, true)
            }
            Node::Pool { pool, body, shape } => self.pool(pool, body, shape, &states),
            Node::Draw { value, shape } => self.draw(value, shape, &states),
            Node::If { condition, arms: [then, otherwise], dying } => {
                let (yes, no) = self.split(condition, states)?;
                let both = !yes.is_empty() && !no.is_empty();
                let (yes, no) = (self.run(then, yes)?, self.run(otherwise, no)?);
                let mut all = self.forget(yes, dying, false)?;
                all.append(self.forget(no, dying, false)?);
                self.forget(all, &[], both)
            }
            Node::Loop { body, counted, site, dying } => self.repeat(body, *counted, *site, dying, states),
            Node::Leave { .. } => unreachable!("a loop handles its own exits"),
            Node::Fail(site) => Err(FaultKind::Raised.at(*site)),
            Node::Stretch { body, shape } => match self.by_kernels(body, shape, &states)? {
                Some(states) => Ok(states),
                None => self.run(body, states),
            },
        }
    }

    pub fn pay_for(&mut self, states: &States) -> Result<(), Halt> {
        self.budget.spend(PER_STATE * states.bulk(states.len()))
    }

    fn forget(&mut self, mut states: States, dying: &[Var], may_repeat: bool) -> Result<States, Halt> {
        if !states.is_empty() && (states.forget(dying) | may_repeat) {
            self.pay_for(&states)?;
            states.merge();
            self.budget.hold(states.bulk(states.len()))?;
        }
        Ok(states)
    }

    /// The states in which the condition can hold, and those in which it can fail.
    fn split(&mut self, condition: &Condition, states: States) -> Result<(States, States), Halt> {
        let mut sides = [const { (Vec::new(), Vec::new()) }; 2];
        let mut put = |state: usize, truth: i32, chance: f64| {
            let (members, weights) = &mut sides[usize::from(truth != 0)];
            members.push(state as u32);
            weights.push(states.weights[state] * chance);
        };
        if let Some(shape) = &condition.shape {
            let (groups, kernels) = self.draw_kernels(&condition.truth, shape, &states)?;
            for (state, &group) in groups.of.iter().enumerate() {
                let truths = &kernels[group as usize].states;
                (0..truths.len())
                    .for_each(|at| put(state, truths.vars[shape.written[0]].at(at), truths.weights[at]));
            }
        } else {
            match states.eval(&condition.truth)? {
                Values::Same(0) => return Ok((States::default(), states)),
                Values::Same(_) => return Ok((states, States::default())),
                Values::Each(truths) => {
                    truths.into_iter().enumerate().for_each(|(state, truth)| put(state, truth, 1.0))
                }
            }
        }
        self.pay_for(&states)?;
        let [no, yes] = sides.map(|(members, weights)| states.pick(&members, weights));
        Ok((yes, no))
    }

    fn repeat(
        &mut self,
        body: &[Node],
        counted: bool,
        site: SiteId,
        dying: &[Var],
        mut states: States,
    ) -> Result<States, Halt> {
        let (entered, most_passes) = (states.mass(), self.budget.limits.get(Limit::Passes));
        let (mut left, mut halfway) = (Pile::default(), entered);
        for pass in 1.. {
            for node in body {
                states = match node {
                    Node::Leave { condition, dying: spent } if !states.is_empty() => {
                        self.budget.spend(2 * PER_STATEMENT)?;
                        let (mut leaving, staying) = self.split(condition, states)?;
                        if !leaving.is_empty() {
                            leaving.forget(dying);
                            left.add(leaving);
                            self.budget.hold(left.bulk())?;
                        }
                        self.forget(staying, spent, false)?
                    }
                    _ => self.node(node, states)?,
                };
            }
            if states.is_empty() {
                break;
            }
            self.budget.spend(1 + states.len() as u64 / 4)?;
            let mass = states.mass();
            if pass == most_passes / 2 {
                halfway = mass;
            }
            let share = if pass > most_passes { MOST_UNASSIGNED } else { self.cutoff };
            if pass > most_passes && (counted || mass >= halfway * (1.0 - 1e-9)) {
                return Err(FaultKind::TooManyPasses.at(site));
            } else if !counted
                && mass <= (entered * share).max(FAINT)
                && (entered > FAINT || pass > FAINT_PASSES)
            {
                self.cut = Cut { any: true, mass: self.cut.mass + mass };
                break;
            } else if pass > most_passes {
                return Err(Halt::TooBig(Limit::Passes));
            }
        }
        Ok(left.finish())
    }
}
