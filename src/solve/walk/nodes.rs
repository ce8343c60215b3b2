//! One node at a time, on one table of states.

use std::ops::Range;

use super::state::Walk;
use crate::ir::{DieTest, FaultKind, Halt, Var, place};
use crate::solve::budget::{Budget, PER_STATEMENT};
use crate::solve::draws::dice;
use crate::solve::plan::{Condition, Kind, Node};
use crate::solve::table::{Column, States};
use crate::solve::weight::{UNREACHED, flushed, is_reached};

impl Walk<'_, '_> {
    pub(super) fn node(&mut self, node: &Node, mut states: States) -> Result<States, Halt> {
        self.budget.spend(PER_STATEMENT / 2)?;
        let dying = &node.dying;
        match &node.kind {
            Kind::Set { value, effect: Some(effect), .. } => {
                let kernels = self.draw_kernels(value, effect, &states)?;
                self.apply(&kernels, effect, &states)
            }
            Kind::Set { var, value, added, effect: None } => {
                let values = states.eval(value, self.budget)?;
                self.reach = self.reach.max(if *added { values.reach() } else { 0 });
                // Adding to a variable cannot make two states equal; overwriting it can.
                let overwritten = std::mem::replace(&mut states.vars[*var], values).varies() && !added;
                self.forget(states, dying, overwritten)
            }
            Kind::Store { vars, index, from } => {
                self.store(vars, *index, *from, &mut states)?;
                self.forget(states, dying, true)
            }
            Kind::If { condition, arms: [then, otherwise] } => {
                let [no, yes] = self.split(condition, states)?;
                let (mut yes, mut no) = (self.run(then, yes)?, self.run(otherwise, no)?);
                if yes.is_empty() || no.is_empty() {
                    return self.forget(if yes.is_empty() { no } else { yes }, dying, false);
                }
                yes.forget(dying);
                no.forget(dying);
                self.budget.spend(no.cost(yes.len() + no.len()) / 2)?;
                self.forget(States::concat(vec![yes, no], self.budget)?, &[], true)
            }
            Kind::Loop(plan) => self.repeat(plan, states),
            Kind::Pool { pool, body, effect } => self.pool(pool, body, effect, &states),
            Kind::Fail(site) => Err(FaultKind::Raised.at(*site)),
            Kind::Region { body, .. } => self.run(body, states),
        }
    }

    pub(super) fn forget(
        &mut self,
        mut states: States,
        dying: &[Var],
        may_repeat: bool,
    ) -> Result<States, Halt> {
        if states.forget(dying) | may_repeat {
            states.merge(self.budget)?;
        }
        Ok(states)
    }

    fn store(&mut self, vars: &Range<Var>, index: Var, from: Var, states: &mut States) -> Result<(), Halt> {
        let (index, len) = (states.vars[index].clone(), vars.len());
        for at in place(index.bounds.low, len)..=place(index.bounds.high, len) {
            self.budget.spend(PER_STATEMENT + 3 * states.len() as u64)?;
            let source = |state| if place(index.at(state), len) == at { from } else { vars.start + at };
            let values = (0..states.len()).map(|state| states.vars[source(state)].at(state));
            states.vars[vars.start + at] = Column::new(values.collect());
        }
        Ok(())
    }

    /// The states in which the condition can fail, and those in which it can hold.
    pub(super) fn split(&mut self, condition: &Condition, states: States) -> Result<[States; 2], Halt> {
        let Some(effect) = &condition.effect else {
            let truths = states.eval(&condition.truth, self.budget)?;
            return match truths.each() {
                Some(truths) => states.partition(truths, self.budget),
                None if truths.bounds.low == 0 => Ok([states, States::default()]),
                None => Ok([States::default(), states]),
            };
        };
        let odds: Vec<[f64; 2]> = match condition.truth.as_die_test() {
            Some(DieTest { op, sides, lowest, site, other }) if !sides.draws() && !other.draws() => {
                let (sides, other) = (states.eval(sides, self.budget)?, states.eval(other, self.budget)?);
                let cases = if sides.varies() || other.varies() { states.len() } else { 1 };
                self.budget.spend(8 * cases as u64)?;
                if sides.bounds.low < 1 {
                    return Err(FaultKind::NoSides.at(site));
                }
                (0..cases).map(|state| dice::odds(op, sides.at(state), lowest, other.at(state))).collect()
            }
            _ => {
                let (groups, kernels) = self.draw_kernels(&condition.truth, effect, &states)?;
                let odds = |&group: &u32| {
                    let (ends, mut odds) = (&kernels[group as usize].ends, [UNREACHED; 2]);
                    for (end, &chance) in ends.chances.iter().enumerate() {
                        odds[ends.columns[0].at(end) as usize] = chance;
                    }
                    odds
                };
                groups.of[..if groups.len() == 1 { 1 } else { states.len() }].iter().map(odds).collect()
            }
        };
        self.budget.spend(if odds.len() == 1 {
            states.cost(0) + 2 * states.len() as u64
        } else {
            3 * states.cost(states.len())
        })?;
        Ok([scaled(&states, &odds, 0, self.budget)?, scaled(&states, &odds, 1, self.budget)?])
    }
}

/// The states that can give a truth, weighted by its chance. `odds` has one entry for all, or one for each.
fn scaled(states: &States, odds: &[[f64; 2]], truth: usize, budget: &Budget) -> Result<States, Halt> {
    let weigh = |(weight, odds): (&f64, &[f64; 2])| flushed(weight * odds[truth]);
    let mut weights: Vec<f64> = states.weights.iter().zip(odds.iter().cycle()).map(weigh).collect();
    if odds.iter().all(|odds| is_reached(odds[truth])) {
        return Ok(States { vars: states.vars.clone(), weights: weights.into() });
    }
    let members: Vec<u32> =
        (0..).zip(&weights).filter(|state| is_reached(*state.1)).map(|state| state.0).collect();
    weights.retain(|&weight| is_reached(weight));
    states.pick(&members, weights, budget)
}
