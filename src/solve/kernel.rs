//! Kernels: what a draw or a stretch of code does, worked out once for each value of its keys.
//!
//! In a fight, an attack's damage depends on armour and not on hit points. So the attack is
//! solved once for each armour class, and that one answer is applied to every state.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::chances;
use super::plan::{Node, Shape};
use super::spread::spread;
use super::states::{Groups, States, Values};
use super::walk::{Cut, Walk};
use crate::ir::{Expr, Fault, FaultKind, Halt, Pool};
use crate::limits::Limit;

/// Making a kernel costs about as much as taking this many states through the code.
const STATES_PER_KERNEL: usize = 32;

/// When the caches hold this many states, they are emptied.
const MOST_CACHED: usize = 1 << 21;

pub struct Kernel {
    /// Where one certain state ends up. Variables that are only added to started from 0.
    pub states: States,
    cut: Cut,
    /// How far from its start any of those came on the way.
    reach: i64,
}

#[derive(Default)]
pub struct Cache {
    kernels: FxHashMap<Vec<i32>, Rc<Kernel>>,
    /// The states that have come by, less the cost of the kernels made. Kernels are made only
    /// from this credit, so keys that never recur can at worst double the work.
    credit: usize,
}

impl Walk<'_, '_> {
    pub fn draw(&mut self, value: &Expr, shape: &Shape, states: &States) -> Result<States, Halt> {
        let (groups, kernels) = self.draw_kernels(value, shape, states)?;
        spread(states, shape, &groups, &kernels, self.tuning.dense, self.budget)
    }

    pub fn pool(
        &mut self,
        pool: &Pool,
        body: &[Node],
        shape: &Shape,
        states: &States,
    ) -> Result<States, Halt> {
        let groups = states.group(shape.keys.iter().copied());
        let kernels = self.kernels(shape, &groups, states, |walk, mut start| {
            let (draws, kept) = (start.vars[pool.draws].at(0), start.vars[pool.kept].at(0));
            if draws as u64 > walk.budget.limits.get(Limit::Passes) {
                return Err(FaultKind::TooManyPasses.at(pool.site));
            }
            let ends = if draws > 0 { walk.run(body, start.clone())? } else { States::default() };
            walk.cut.mass *= f64::from(draws);
            let one = (0..ends.len()).map(|end| (ends.vars[pool.value].at(end), ends.weights[end]));
            let totals =
                super::pool::totals(pool, &chances::sorted(one.collect()), draws, kept, walk.budget)?;
            let values;
            (values, start.weights) = totals.into_iter().unzip();
            start.vars[pool.total] = Values::new(values);
            Ok(start)
        })?;
        self.note_cuts(&groups, &kernels, states);
        spread(states, shape, &groups, &kernels, self.tuning.dense, self.budget)
    }

    pub fn draw_kernels(
        &mut self,
        value: &Expr,
        shape: &Shape,
        states: &States,
    ) -> Result<(Groups, Vec<Rc<Kernel>>), Halt> {
        let groups = states.group(shape.keys.iter().copied());
        let kernels = self.kernels(shape, &groups, states, |walk, mut start| {
            let chances = chances::of(value, &|var| start.vars[var].at(0), walk.budget)?;
            let values;
            (values, start.weights) = chances.into_iter().unzip();
            start.vars[shape.written[0]] = Values::new(values);
            Ok(start)
        })?;
        Ok((groups, kernels))
    }

    /// Applies a stretch through its kernels; or declines, where walking it is better or safer.
    pub fn by_kernels(
        &mut self,
        body: &[Node],
        shape: &Shape,
        states: &States,
    ) -> Result<Option<States>, Halt> {
        // All states go one way here, so what the condition reads need not become a key.
        if let [Node::If { condition, .. }] = body
            && condition.shape.is_none()
            && condition.reads.iter().all(|&var| !states.vars[var].varies())
        {
            return Ok(None);
        }
        self.pay_for(states)?;
        let groups = states.group(shape.keys.iter().copied());
        let cache = &mut self.caches[shape.id];
        cache.credit += states.len();
        let mut key = Vec::new();
        let is_new = |&&state: &&u32| !cache.kernels.contains_key(key_of(shape, states, state, &mut key));
        let cost = STATES_PER_KERNEL * groups.firsts.iter().filter(is_new).count();
        if cost > cache.credit && (groups.firsts.len() > 1 || states.len() == 1) {
            return Ok(None);
        }
        cache.credit = cache.credit.saturating_sub(cost);

        // Counting from 0 can overflow where the true values do not, and the other way round.
        let kernels = match self.kernels(shape, &groups, states, |walk, start| walk.run(body, start)) {
            Err(Halt::Fault(Fault { kind: FaultKind::Overflow, .. })) if !shape.added.is_empty() => {
                return Ok(None);
            }
            kernels => kernels?,
        };
        let starts =
            shape.added.iter().map(|&var| states.vars[var].range()).map(|(low, high)| high.max(-low));
        let reach = starts.max().unwrap_or(0) + kernels.iter().map(|kernel| kernel.reach).max().unwrap_or(0);
        if !shape.added.is_empty() && reach > i32::MAX.into() {
            return Ok(None);
        }
        self.reach = self.reach.max(reach);
        self.note_cuts(&groups, &kernels, states);
        spread(states, shape, &groups, &kernels, self.tuning.dense, self.budget).map(Some)
    }

    fn note_cuts(&mut self, groups: &Groups, kernels: &[Rc<Kernel>], states: &States) {
        if kernels.iter().any(|kernel| kernel.cut.any) {
            let lost = groups
                .of
                .iter()
                .zip(&states.weights)
                .map(|(&group, weight)| weight * kernels[group as usize].cut.mass);
            self.cut = Cut { any: true, mass: self.cut.mass + lost.sum::<f64>() };
        }
    }

    /// Each group's kernel, from the cache or from `make`, which is given the state to start from.
    fn kernels(
        &mut self,
        shape: &Shape,
        groups: &Groups,
        states: &States,
        make: impl Fn(&mut Self, States) -> Result<States, Halt>,
    ) -> Result<Vec<Rc<Kernel>>, Halt> {
        let (mut kernels, mut key, mut held) = (Vec::with_capacity(groups.firsts.len()), Vec::new(), 0);
        self.budget.spend(10 * groups.firsts.len() as u64)?;
        for &first in &groups.firsts {
            let cached = self.caches[shape.id].kernels.get(key_of(shape, states, first, &mut key)).cloned();
            let kernel = match cached {
                Some(kernel) => kernel,
                None => self.make_kernel(shape, &key, states.vars.len(), &make)?,
            };
            held += kernel.size();
            self.budget.hold(held as u64 / 4)?;
            kernels.push(kernel);
        }
        Ok(kernels)
    }

    fn make_kernel(
        &mut self,
        shape: &Shape,
        key: &[i32],
        vars: usize,
        make: impl Fn(&mut Self, States) -> Result<States, Halt>,
    ) -> Result<Rc<Kernel>, Halt> {
        self.budget.spend(100 + vars as u64)?;
        let mut start = States::start(vars);
        shape.keys.iter().zip(key).for_each(|(&var, &value)| start.vars[var] = Values::Same(value));
        let outside = (std::mem::take(&mut self.cut), std::mem::take(&mut self.reach));
        let made = make(self, start);
        let (cut, reach) = (self.cut, self.reach);
        (self.cut, self.reach) = outside;
        let kernel = Rc::new(Kernel { states: made?, cut, reach });

        if self.cached_states > MOST_CACHED {
            self.caches.iter_mut().for_each(|cache| cache.kernels.clear());
            self.cached_states = 0;
        }
        self.cached_states += kernel.size();
        self.caches[shape.id].kernels.insert(key.to_vec(), Rc::clone(&kernel));
        Ok(kernel)
    }
}

impl Kernel {
    /// Its memory, in states.
    fn size(&self) -> usize {
        self.states.len() + 2 * self.states.vars.len() + 10
    }
}

fn key_of<'k>(shape: &Shape, states: &States, state: u32, key: &'k mut Vec<i32>) -> &'k [i32] {
    key.clear();
    key.extend(shape.keys.iter().map(|&var| states.vars[var].at(state as usize)));
    key
}
