//! Applies kernels to states: every state goes to each of its kernel's ends.

use std::rc::Rc;

use super::budget::{Budget, PER_SORTED, PER_STATE};
use super::chances::UNREACHED;
use super::kernel::Kernel;
use super::plan::Shape;
use super::states::{Groups, Pile, States, Values};
use crate::ir::{Halt, Var};

/// States made at a time, before equal ones are merged, where no array will hold them.
const CHUNK: usize = 1 << 16;

/// The caller has made sure that no addition overflows.
pub fn spread(
    states: &States,
    shape: &Shape,
    groups: &Groups,
    kernels: &[Rc<Kernel>],
    dense: bool,
    budget: &mut Budget,
) -> Result<States, Halt> {
    let changed =
        shape.added.iter().map(|&var| (var, true)).chain(shape.written.iter().map(|&var| (var, false)));
    let changed: Vec<_> = changed.filter(|(var, _)| !shape.dying.contains(var)).collect();
    let is_kept = |var: &Var| !shape.dying.contains(var) && changed.iter().all(|change| change.0 != *var);
    let kept: Vec<Var> = (0..states.vars.len()).filter(is_kept).collect();
    let spread = Spread { states, groups, kernels, changed, kept };

    let moves: u64 = groups.of.iter().map(|&group| kernels[group as usize].states.len() as u64).sum();
    budget.spend(moves + PER_STATE * states.bulk(states.len()))?;
    if moves == 0 {
        return Ok(States::default());
    }
    let (axes, others) = (spread.axes(), states.group(spread.kept.iter().copied()));
    let cells =
        axes.iter().try_fold(others.firsts.len() as u64, |cells, axis| cells.checked_mul(axis.width as u64));
    let result = match cells.filter(|&cells| dense && cells <= 8 * moves + 256 && budget.can_hold(cells / 4))
    {
        Some(cells) => {
            budget.spend(cells)?;
            spread.through_array(&axes, &others, cells as usize)
        }
        None => {
            budget.clone().spend(moves * PER_SORTED)?;
            spread.by_merging(budget)?
        }
    };
    budget.hold(result.bulk(result.len())).map(|()| result)
}

struct Spread<'s> {
    states: &'s States,
    groups: &'s Groups,
    kernels: &'s [Rc<Kernel>],
    /// Each variable that changes, and whether it is added to rather than overwritten.
    changed: Vec<(Var, bool)>,
    kept: Vec<Var>,
}

/// A changed variable, as one dimension of an array.
struct Axis {
    var: Var,
    added: bool,
    lowest_start: i64,
    lowest_change: i64,
    width: usize,
}

impl Spread<'_> {
    fn axes(&self) -> Vec<Axis> {
        let axis = |&(var, added): &(Var, bool)| {
            let ends = self.kernels.iter().filter(|kernel| !kernel.states.is_empty());
            let ranges = ends.map(|kernel| kernel.states.vars[var].range());
            let change = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
            let start = if added { self.states.vars[var].range() } else { (0, 0) };
            let width = (start.1 - start.0 + change.1 - change.0 + 1) as usize;
            Axis { var, added, lowest_start: start.0, lowest_change: change.0, width }
        };
        self.changed.iter().map(axis).collect()
    }

    /// A state's cell and a kernel's offsets simply add, so this is a convolution.
    fn through_array(&self, axes: &[Axis], others: &Groups, cells: usize) -> States {
        let mut starts: Vec<usize> = others.of.iter().map(|&group| group as usize).collect();
        for axis in axes {
            let values = if axis.added { &self.states.vars[axis.var] } else { &Values::Same(0) };
            for (state, start) in starts.iter_mut().enumerate() {
                *start = *start * axis.width + (i64::from(values.at(state)) - axis.lowest_start) as usize;
            }
        }
        let (mut moves, mut bounds) = (Vec::new(), vec![0]);
        for ends in self.kernels.iter().map(|kernel| &kernel.states) {
            let place =
                |end, axis: &Axis| (i64::from(ends.vars[axis.var].at(end)) - axis.lowest_change) as usize;
            let offset = |end| axes.iter().fold(0, |offset, axis| offset * axis.width + place(end, axis));
            moves.extend(ends.weights.iter().enumerate().map(|(end, &chance)| (offset(end), chance)));
            bounds.push(moves.len());
        }
        let mut array = vec![UNREACHED; cells];
        for ((start, &group), weight) in starts.into_iter().zip(&self.groups.of).zip(&self.states.weights) {
            for &(offset, chance) in &moves[bounds[group as usize]..bounds[group as usize + 1]] {
                array[start + offset] += weight * chance;
            }
        }

        let reached = array.iter().enumerate().filter(|cell| cell.1.is_sign_positive());
        let (mut places, weights): (Vec<u32>, Vec<f64>) =
            reached.map(|(place, &weight)| (place as u32, weight)).unzip();
        let mut result = States { weights, ..States::start(self.states.vars.len()) };
        for axis in axes.iter().rev() {
            let (width, lowest) = (axis.width as u32, axis.lowest_start + axis.lowest_change);
            let peel = |place: &mut u32| {
                (lowest + i64::from(std::mem::replace(place, *place / width) % width)) as i32
            };
            result.vars[axis.var] = Values::new(places.iter_mut().map(peel).collect());
        }
        places.iter_mut().for_each(|place| *place = others.firsts[*place as usize]);
        self.kept.iter().for_each(|&var| result.vars[var] = self.states.vars[var].pick(&places));
        result
    }

    fn by_merging(&self, budget: &mut Budget) -> Result<States, Halt> {
        let ends_of = |state: u32| &self.kernels[self.groups.of[state as usize] as usize].states;
        let mut moves = (0..self.states.len() as u32)
            .flat_map(|state| (0..ends_of(state).len()).map(move |end| (state, end)));
        let mut pile = Pile::default();
        loop {
            let (sources, ends): (Vec<u32>, Vec<usize>) = moves.by_ref().take(CHUNK).unzip();
            if sources.is_empty() {
                return Ok(pile.finish());
            }
            let each =
                || sources.iter().zip(&ends).map(|(&state, &end)| (state as usize, ends_of(state), end));
            let weights =
                each().map(|(state, ends, end)| self.states.weights[state] * ends.weights[end]).collect();
            let mut chunk = States { weights, ..States::start(self.states.vars.len()) };
            self.kept.iter().for_each(|&var| chunk.vars[var] = self.states.vars[var].pick(&sources));
            for &(var, added) in &self.changed {
                let start = |state| if added { self.states.vars[var].at(state) } else { 0 };
                chunk.vars[var] = Values::new(
                    each().map(|(state, ends, end)| start(state) + ends.vars[var].at(end)).collect(),
                );
            }
            budget.spend(PER_SORTED * chunk.bulk(chunk.len()))?;
            pile.add(chunk);
            budget.hold(pile.bulk())?;
        }
    }
}
