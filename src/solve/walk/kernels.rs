//! Working out a draw or a region of code once for each value of its keys.
//!
//! In a fight, an attack's damage depends on armour and not on hit points. So the attack is
//! solved once for each armour class, and that one answer is applied to every state.

use std::rc::Rc;

use super::state::{Isolated, Walk, unless_overflow};
use crate::ir::{Expr, FaultKind, Halt, Op, Pool, Var};
use crate::limits::Limit;
use crate::solve::budget::{PER_HASHED, allocation};
use crate::solve::cache::Kernel;
use crate::solve::draws::{self, Chances};
use crate::solve::obstacle::Cause;
use crate::solve::plan::{Effect, Kind, Node};
use crate::solve::table::{Change, Column, Ends, Groups, States, spread};

/// Making a kernel costs about as much as taking this many states through the code.
const STATES_PER_KERNEL: usize = 32;
/// The most visits for which a region that keeps being walked is not looked at.
const LONGEST_PAUSE: usize = 16;

/// The kernels from which the length of a region's others is judged.
const SAMPLED: usize = 8;

/// The groups of a table by an effect's keys, and the kernel of each.
type Kernels = (Groups, Vec<Rc<Kernel>>);

impl Walk<'_, '_> {
    pub(super) fn draw_kernels(
        &mut self,
        value: &Expr,
        effect: &Effect,
        states: &States,
    ) -> Result<Kernels, Halt> {
        let groups = states.group(&effect.keys, self.budget)?;
        self.kernels(effect, groups, states, |walk, state| {
            let chances = draws::of(value, &|var| vec![(states.vars[var].at(state), 1.0)], walk.budget);
            Ok(ends_of(walk.budget.blame(Cause::Draw, chances)?, effect))
        })
    }

    pub(super) fn pool(
        &mut self,
        pool: &Pool,
        body: &[Node],
        effect: &Effect,
        states: &States,
    ) -> Result<States, Halt> {
        let groups = states.group(&effect.keys, self.budget)?;
        let kernels = self.kernels(effect, groups, states, |walk, state| {
            let [draws, kept] = [pool.draws, pool.kept].map(|var| states.vars[var].at(state));
            if draws as u64 > walk.budget.limits.get(Limit::Passes) {
                return Err(FaultKind::TooManyPasses.at(pool.site));
            }
            let ends =
                if draws > 0 { walk.run(body, start(effect, states, state))? } else { States::default() };
            walk.cut.mass *= f64::from(draws);
            let totals =
                draws::pool::totals(pool, &ends.chances(pool.value, walk.budget)?, draws, kept, walk.budget);
            Ok(ends_of(walk.budget.blame(Cause::Draw, totals)?, effect))
        })?;
        self.apply(&kernels, effect, states)
    }

    /// Applies a region through its kernels; or declines, where walking it is better or safer.
    pub(super) fn by_kernels(
        &mut self,
        body: &[Node],
        effect: &Effect,
        states: &States,
    ) -> Result<Option<States>, Halt> {
        let Some(groups) = self.worth_kernels(body, effect, states)? else { return Ok(None) };
        let make = |walk: &mut Self, state| {
            let ends = walk.run(body, start(effect, states, state))?;
            let column = |change: &Change| ends.vars.get(change.var).map_or(Column::same(0), Column::clone);
            Ok(Ends { columns: effect.changes.iter().map(column).collect(), chances: ends.weights })
        };
        let kernels = self.are_too_long(effect, &groups, states, make).and_then(|are_too_long| {
            (!are_too_long).then(|| self.kernels(effect, groups, states, make)).transpose()
        });
        let start = effect.added().map(|var| states.vars[var].reach()).max();
        let Some(Some(kernels)) = unless_overflow(kernels, start.is_some())? else { return Ok(None) };
        let reach = kernels.1.iter().map(|kernel| kernel.reach).max().unwrap_or(0);
        if start.is_some_and(|start| !self.may_reach(start + reach)) {
            return Ok(None);
        }
        self.apply(&kernels, effect, states).map(Some)
    }

    /// Whether applying a region's kernels would cost more than walking it did, to judge by a few of them.
    /// A kernel has an end for each combination of its draws, where a walk merges after each.
    fn are_too_long(
        &mut self,
        effect: &Effect,
        groups: &Groups,
        states: &States,
        make: impl Fn(&mut Self, usize) -> Result<Ends, Halt>,
    ) -> Result<bool, Halt> {
        let walk_cost = self.caches.of[effect.id].walk_cost;
        let Some(walk_cost) = walk_cost.filter(|_| groups.len() >= 8 * SAMPLED) else { return Ok(false) };
        let firsts = groups.firsts.iter().copied().step_by(groups.len() / SAMPLED).take(SAMPLED).collect();
        let (_, sample) = self.kernels(effect, Groups { of: Vec::new(), firsts }, states, make)?;
        let ends = sample.iter().map(|kernel| kernel.ends.chances.len()).sum::<usize>() / SAMPLED;
        let is_dearer =
            ends as u64 * (4 * groups.len() + states.len() / 2) as u64 > walk_cost * states.len() as u64;
        self.caches.of[effect.id].pause = if is_dearer { LONGEST_PAUSE } else { 0 };
        Ok(is_dearer)
    }

    /// The groups of the states by a region's keys, if their kernels will pay for themselves.
    fn worth_kernels(
        &mut self,
        body: &[Node],
        effect: &Effect,
        states: &States,
    ) -> Result<Option<Groups>, Halt> {
        // Where all states go one way, what the condition reads need not become a key.
        if let [Node { kind: Kind::If { condition, .. }, .. }] = body
            && condition.effect.is_none()
            && !states.eval(&condition.truth, self.budget)?.varies()
        {
            return Ok(None);
        }
        let cache = &mut self.caches.of[effect.id];
        cache.credit = states.len() + if effect.is_per_pass { 0 } else { cache.credit };
        if cache.pause > 0 && states.varies_in(&effect.keys) {
            cache.pause -= 1;
            return Ok(None);
        }
        let groups = states.group(&effect.keys, self.budget)?;
        let (affordable, mut key) = (cache.credit / STATES_PER_KERNEL, Vec::new());
        let is_new = |&&state: &&u32| !cache.kernels.contains_key(key_of(effect, states, state, &mut key));
        let new = groups.firsts.iter().filter(is_new).take(affordable + 1).count();
        self.budget.spend(PER_HASHED * new as u64)?;
        if new > affordable && (groups.len() > 1 || states.len() == 1) && !self.tuning.eager {
            (cache.pause, cache.refusals) = ((cache.refusals / 2).min(LONGEST_PAUSE), cache.refusals + 1);
            return Ok(None);
        }
        (cache.credit, cache.refusals) = (cache.credit.saturating_sub(new * STATES_PER_KERNEL), 0);
        Ok(Some(groups))
    }

    /// Adds an independent amount to a variable, or takes it off. Declines if that might overflow.
    pub(super) fn add_to(
        &mut self,
        var: Var,
        op: Op,
        mut amount: Chances,
        states: &States,
    ) -> Result<Option<States>, Halt> {
        let ends = draws::bounds(&amount);
        if !self.may_reach(states.vars[var].reach() + i64::from(ends.high).max(-i64::from(ends.low))) {
            return Ok(None);
        } else if op == Op::Sub {
            amount = amount.into_iter().rev().map(|(value, chance)| (-value, chance)).collect();
        }
        let (all, changes) = (states.group(&[], self.budget)?, [Change { var, added: true }]);
        spread(states, &changes, &[], (&all, &[&amount.into()]), self.array.as_mut(), self.budget).map(Some)
    }

    pub(super) fn apply(
        &mut self,
        kernels: &Kernels,
        effect: &Effect,
        states: &States,
    ) -> Result<States, Halt> {
        let (groups, kernels) = kernels;
        if kernels.iter().any(|kernel| kernel.cut.any()) {
            for (kernel, weight) in kernels.iter().zip(groups.totals(&states.weights)) {
                let mut cut = kernel.cut.clone();
                effect.added().for_each(|var| cut.shift(var, states.vars[var].bounds));
                self.cut.absorb(cut, weight);
            }
        }
        let ends: Vec<&Ends> = kernels.iter().map(|kernel| &kernel.ends).collect();
        spread(states, &effect.changes, &effect.dying, (groups, &ends), self.array.as_mut(), self.budget)
    }

    /// Each group's kernel, from the cache or from `make`, which is given one of the group's states.
    fn kernels(
        &mut self,
        effect: &Effect,
        groups: Groups,
        states: &States,
        make: impl Fn(&mut Self, usize) -> Result<Ends, Halt>,
    ) -> Result<Kernels, Halt> {
        let (mut kernels, mut key) = (Vec::with_capacity(groups.len()), Vec::new());
        self.budget.spend(100 + 2 * PER_HASHED * groups.len() as u64)?;
        for &first in &groups.firsts {
            if let Some(kernel) =
                self.caches.of[effect.id].kernels.get(key_of(effect, states, first, &mut key))
            {
                kernels.push(Rc::clone(kernel));
                continue;
            }
            let Isolated { result: ends, cut, reach } = self.isolated(|walk| make(walk, first as usize))?;
            let count = ends.chances.len();
            let size = (2 * states.vars.len() + 10 * count) as u64 + 3 * allocation(count);
            self.budget.spend(self.caches.cost_of_one_more() + size)?;
            kernels.push(self.caches.insert(effect.id, &key, Kernel::new(ends, cut, reach, &key)));
        }
        Ok((groups, kernels))
    }
}

/// One certain state, with the keys of one of these and 0 for all else.
fn start(effect: &Effect, states: &States, state: usize) -> States {
    let mut start = States::start(states.vars.len());
    effect.keys.iter().for_each(|&var| start.vars[var] = Column::same(states.vars[var].at(state)));
    start
}

/// The ends of a draw, which are all one if nothing reads its value.
fn ends_of(chances: Chances, effect: &Effect) -> Ends {
    match effect.changes.is_empty() {
        true => Ends { columns: Vec::new(), chances: vec![chances.iter().map(|entry| entry.1).sum()].into() },
        false => chances.into(),
    }
}

fn key_of<'k>(effect: &Effect, states: &States, state: u32, key: &'k mut Vec<i32>) -> &'k [i32] {
    key.clear();
    key.extend(effect.keys.iter().map(|&var| states.vars[var].at(state as usize)));
    key
}
