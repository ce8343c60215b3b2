//! Which arrays of a program are kept in memory, and how many trials are then played at a time.
//! Both are part of what a seed means.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::buffer::{GROUP, LANES};
use super::flags;
use super::tuning::Tuning;
use crate::ir::flow::{Action, Block, Step, Uses};
use crate::ir::{Expr, Program, Stmt, Var};

/// Up to this many numbers, or flags, a vector pass for each element beats going lane by lane.
const LONGEST_IN_COLUMNS: [usize; 2] = [64, 16];
/// The trials that are played together keep about this many bits, so as to stay in the cache.
const CACHED_BITS: usize = 1 << 22;
/// Each step has a cost of its own to spread, so this many are played if they fit in that many bits.
const FEWEST_TRIALS: usize = 2048;
const MOST_BITS: usize = 1 << 26;
/// The bits that a number, and a flag, are taken to need.
const BITS: [usize; 2] = [16, 1];

pub struct Array {
    pub vars: Range<Var>,
    /// Whether all that it is ever given is a yes or a no.
    pub is_flags: bool,
}

impl Array {
    pub fn per_cell(&self) -> usize {
        if self.is_flags { flags::PER_CELL } else { 1 }
    }
}

pub struct Layout {
    pub arrays: Vec<Array>,
    /// For each variable, its array's position.
    array_of: Vec<Option<u32>>,
    /// The values of each run of statements that set neighbouring elements to constants, by the
    /// address of its first, which alone is left among the steps.
    constants: FxHashMap<usize, Vec<i32>>,
}

impl Layout {
    /// Takes the long arrays out of the body's columns, so that no step has work to do for each of
    /// their elements.
    pub fn new(program: &Program, body: &mut Block, tuning: Tuning) -> Self {
        let mut arrays = arrays(program, tuning);
        arrays.retain(|array| {
            !tuning.shuffles || array.vars.len() > LONGEST_IN_COLUMNS[usize::from(array.is_flags)]
        });
        let mut array_of = vec![None; arrays.last().map_or(0, |last| last.vars.end)];
        arrays.iter().zip(0..).for_each(|(array, at)| array_of[array.vars.clone()].fill(Some(at)));
        let mut layout = Self { arrays, array_of, constants: FxHashMap::default() };
        layout.take_from(body);
        layout
    }

    fn take_from(&mut self, block: &mut Block) {
        self.forget(&mut block.uses);
        let mut run: Option<(usize, Var)> = None;
        block.steps.retain_mut(|step| {
            self.forget(&mut step.uses);
            match &mut step.action {
                Action::If(_, arms) => arms.iter_mut().for_each(|arm| self.take_from(arm)),
                Action::Loop { body, .. } | Action::Pool(_, body) => self.take_from(body),
                _ => {}
            }
            let earlier = run.take();
            let &Stmt::Set(var, Expr::Const(value)) = step.stmt else { return true };
            let Some((_, place)) = self.find(var) else { return true };
            let first =
                earlier.filter(|run| place > 0 && run.1 + 1 == var).map_or(address(step), |run| run.0);
            self.constants.entry(first).or_default().push(value);
            run = Some((first, var));
            first == address(step)
        });
    }

    fn forget(&self, Uses { inputs, outputs, dying, touched }: &mut Uses) {
        for vars in [inputs, outputs, dying, touched] {
            vars.retain(|&var| self.find(var).is_none());
        }
    }

    /// The position of the array that a variable belongs to, and its place there.
    #[inline]
    pub fn find(&self, var: Var) -> Option<(usize, usize)> {
        let array = (*self.array_of.get(var)?)? as usize;
        Some((array, var - self.arrays[array].vars.start))
    }

    /// What a step that sets an element to a constant gives to it and to those after it.
    pub fn constants(&self, step: &Step) -> &[i32] {
        &self.constants[&address(step)]
    }

    /// The most trials that are played at a time.
    pub fn trials(&self) -> usize {
        let bits: usize =
            self.arrays.iter().map(|array| array.vars.len() * BITS[usize::from(array.is_flags)]).sum();
        let fitting = |room: usize| room / bits.max(1);
        fitting(CACHED_BITS)
            .max(FEWEST_TRIALS)
            .min(fitting(MOST_BITS))
            .next_power_of_two()
            .clamp(GROUP, LANES)
    }
}

fn arrays(program: &Program, tuning: Tuning) -> Vec<Array> {
    let mut arrays: Vec<_> =
        program.arrays().into_iter().map(|vars| Array { vars, is_flags: tuning.narrow_lanes }).collect();
    let mut note = |stmt: &Stmt| {
        let Some(var) = stmt.sets().next() else { return };
        let at = arrays.partition_point(|array| array.vars.end <= var);
        if let Some(array) = arrays.get_mut(at).filter(|array| array.vars.contains(&var)) {
            array.is_flags &= stmt.expr().is_some_and(Expr::is_truth);
        }
    };
    program.body.iter().for_each(|stmt| stmt.walk(&mut note));
    arrays
}

fn address(step: &Step) -> usize {
    std::ptr::from_ref(step.stmt).addr()
}
