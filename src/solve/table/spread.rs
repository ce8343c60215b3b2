//! Sends every state of a table to each of the ends that its group has.

use super::column::Column;
use super::groups::Groups;
use super::states::{Buffer, States};
use crate::ir::bounds::Bounds;
use crate::ir::{Halt, Var};
use crate::solve::budget::{Budget, PER_HASHED, slowness};
use crate::solve::draws::Chances;
use crate::solve::memory::Held;
use crate::solve::weight::{SHORTEST_RUN, UNREACHED, add_scaled, any_reached, flush, flushed, is_reached};

/// States made at a time, before equal ones are merged, where no array will hold them.
const CHUNK: usize = 1 << 16;

/// A variable that is changed: added to, or else overwritten.
#[derive(Clone, Copy)]
pub struct Change {
    pub var: Var,
    pub added: bool,
}

/// The distinct ends that one state can come to, with a column for each [`Change`].
pub struct Ends {
    pub columns: Vec<Column>,
    pub chances: Held<f64>,
}

impl From<Chances> for Ends {
    fn from(chances: Chances) -> Self {
        let (values, chances): (_, Vec<f64>) = chances.into_iter().unzip();
        Self { columns: vec![Column::new(values)], chances: chances.into() }
    }
}

/// Also forgets `dying`. The caller has made sure that no addition overflows. It may lend an array
/// to work in, which it keeps because fresh memory is slow to come by.
pub fn spread(
    states: &States,
    changes: &[Change],
    dying: &[Var],
    (groups, ends): (&Groups, &[&Ends]),
    array: Option<&mut Held<f64>>,
    budget: &mut Budget,
) -> Result<States, Halt> {
    let mut kept = States { vars: states.vars.clone(), weights: Held::default() };
    for &var in changes.iter().map(|change| &change.var).chain(dying) {
        kept.vars[var] = Column::same(0);
    }
    let moves: u64 = groups.of.iter().map(|&group| ends[group as usize].chances.len() as u64).sum();
    budget.spend(200 + 2 * states.len() as u64)?;
    if moves == 0 {
        return Ok(States::default());
    }
    let others = Groups::new(kept.vars.iter(), states.len(), budget)?;
    let spread = Spread { states, kept, changes, groups, ends };
    let axes = spread.axes();
    let cells = axes.iter().fold(others.len() as u64, |cells, axis| cells.saturating_mul(axis.width));
    let suits_array = cells <= 16 * moves + 256 && budget.can_hold(cells / 4);
    let steps = if suits_array { slowness(cells as usize) * (cells + moves) } else { moves * PER_HASHED };
    if others.len() == states.len() {
        // No two moves can meet.
        spread.listed(0..states.len(), budget)
    } else if array.is_some()
        && let Some(result) = spread.by_rows(&others, steps, budget)?
    {
        Ok(result)
    } else if let Some(array) = array.filter(|_| suits_array) {
        budget.afford(moves / 4)?;
        budget.spend(slowness(cells as usize) * cells)?;
        match array.get_mut(..cells as usize) {
            Some(used) => used.fill(UNREACHED),
            None => *array = vec![UNREACHED; (cells + cells / 4) as usize].into(),
        }
        spread.through_array(&axes, &others, &mut array[..cells as usize], budget)
    } else {
        budget.afford(moves * PER_HASHED)?;
        spread.by_merging(budget)
    }
}

pub(super) struct Spread<'s> {
    pub states: &'s States,
    /// The columns that do not change, with 0 for the rest.
    pub kept: States,
    pub changes: &'s [Change],
    pub groups: &'s Groups,
    pub ends: &'s [&'s Ends],
}

/// A changed variable, as one dimension of an array.
struct Axis {
    lowest_start: i32,
    lowest_end: i32,
    width: u64,
}

/// The ends of one group, as steps through an array.
struct Moves<'m> {
    offsets: &'m [u32],
    chances: &'m [f64],
    are_in_a_row: bool,
}

impl Moves<'_> {
    /// Moves the weights of the first cells, along whichever is the longer run: the cells or the
    /// ends. Says how many steps that took.
    #[inline]
    fn make(&self, weights: &[f64], array: &mut [f64]) -> usize {
        let (ends, count) =
            (self.offsets.iter().map(|&offset| offset as usize).zip(self.chances), self.chances.len());
        if self.are_in_a_row && count >= weights.len().max(SHORTEST_RUN) {
            for (cell, &weight) in (self.offsets[0] as usize..).zip(weights) {
                add_scaled(&mut array[cell..], self.chances, weight);
            }
            weights.len() * (4 + count / 4)
        } else if weights.len() >= SHORTEST_RUN {
            ends.for_each(|(offset, &chance)| add_scaled(&mut array[offset..], weights, chance));
            weights.len() + count * (4 + weights.len() / 4)
        } else {
            for (cell, weight) in weights.iter().enumerate() {
                ends.clone().for_each(|(offset, chance)| array[cell + offset] += weight * chance);
            }
            weights.len() * (1 + count)
        }
    }
}

impl Spread<'_> {
    fn axes(&self) -> Vec<Axis> {
        let axis = |(at, change): (usize, &Change)| {
            let ends = self.ends.iter().filter(|ends| !ends.chances.is_empty());
            let end = ends.map(|ends| ends.columns[at].bounds).reduce(Bounds::join).expect("there are moves");
            let start = if change.added { self.states.vars[change.var].bounds } else { Bounds::exactly(0) };
            Axis { lowest_start: start.low, lowest_end: end.low, width: start.width() + end.width() - 1 }
        };
        self.changes.iter().enumerate().map(axis).collect()
    }

    fn ends_of(&self, state: usize) -> &Ends {
        self.ends[self.groups.of[state] as usize]
    }

    /// A state's cell and an end's offset simply add, so this is a convolution.
    fn through_array(
        &self,
        axes: &[Axis],
        others: &Groups,
        array: &mut [f64],
        budget: &mut Budget,
    ) -> Result<States, Halt> {
        let mut starts = others.of.clone();
        for (axis, change) in axes.iter().zip(self.changes) {
            starts.iter_mut().for_each(|start| *start *= axis.width as u32);
            let values = self.states.vars[change.var].each().filter(|_| change.added).unwrap_or_default();
            for (start, value) in starts.iter_mut().zip(values) {
                *start += value.abs_diff(axis.lowest_start);
            }
        }
        // For each group, where its offsets begin, and whether they follow one another.
        let (mut offsets, mut lists) = (Vec::new(), Vec::with_capacity(self.ends.len()));
        for ends in self.ends {
            let first = offsets.len();
            offsets.extend((0..ends.chances.len()).map(|end| {
                let place = |offset, (axis, column): (&Axis, &Column)| {
                    offset * axis.width as u32 + column.at(end).abs_diff(axis.lowest_end)
                };
                axes.iter().zip(&ends.columns).fold(0, place)
            }));
            lists.push((first, offsets[first..].is_sorted_by(|a, b| a + 1 == *b)));
        }
        budget.spend(3 * slowness(offsets.len()) * offsets.len() as u64)?;
        let mut state = 0;
        while let Some(&start) = starts.get(state) {
            let (group, follows) = (self.groups.of[state], starts[state..].iter().zip(start..));
            let is_in_run = |((cell, next), own): &((&u32, u32), &u32)| (**cell, **own) == (*next, group);
            let run = follows.zip(&self.groups.of[state..]).take_while(is_in_run).count();
            let ((first, are_in_a_row), chances) =
                (lists[group as usize], &self.ends[group as usize].chances);
            let moves = Moves { offsets: &offsets[first..][..chances.len()], chances, are_in_a_row };
            let steps = moves.make(&self.states.weights[state..][..run], &mut array[start as usize..]);
            budget.spend(slowness(array.len()) * steps as u64)?;
            state += run;
        }
        self.read_out(array, axes, others, budget)
    }

    /// The states in the cells that were reached.
    fn read_out(
        &self,
        array: &mut [f64],
        axes: &[Axis],
        others: &Groups,
        budget: &mut Budget,
    ) -> Result<States, Halt> {
        let count = array.iter().filter(|&&cell| is_reached(cell)).count();
        budget.hold(count as u64)?;
        budget.spend(self.kept.cost(count) + 2 * (count * axes.len()) as u64)?;
        let (mut sources, mut places, mut next) = (Vec::with_capacity(count), vec![0_u32; count + 1], 0);
        let row = array.len() / others.len();
        for (other, &source) in others.firsts.iter().enumerate() {
            for first in (0..row).step_by(SHORTEST_RUN) {
                let (begins, count) = (other * row + first, SHORTEST_RUN.min(row - first));
                if array[begins..].first_chunk::<SHORTEST_RUN>().is_some_and(|cells| !any_reached(cells)) {
                    continue;
                }
                for at in 0..count {
                    let cell = array[begins + at];
                    (array[next], places[next]) = (cell, (first + at) as u32);
                    next += usize::from(is_reached(cell));
                }
            }
            sources.resize(next, source);
        }
        flush(&mut array[..count]);
        places.truncate(count);
        let mut result = self.kept.pick(&sources, array[..count].to_vec(), budget)?;
        for (at, (axis, change)) in axes.iter().zip(self.changes).enumerate().rev() {
            let (width, lowest) = (axis.width as u32, axis.lowest_start.wrapping_add(axis.lowest_end));
            let peel = |place: &mut u32| {
                if at == 0 { *place } else { std::mem::replace(place, *place / width) % width }
            };
            result.vars[change.var] =
                Column::new(places.iter_mut().map(|place| lowest.wrapping_add(peel(place) as i32)).collect());
            budget.check_memory()?;
        }
        Ok(result)
    }

    /// A state for each move from these states.
    fn listed(&self, states: std::ops::Range<usize>, budget: &mut Budget) -> Result<States, Halt> {
        let count = states.clone().map(|state| self.ends_of(state).chances.len()).sum();
        budget.hold(count as u64)?;
        budget.spend(
            self.kept.cost(count) + 2 * ((count + 4 * states.len()) * (1 + self.changes.len())) as u64,
        )?;
        let (mut sources, mut weights) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for state in states.clone() {
            let weight = self.states.weights[state];
            weights.extend(self.ends_of(state).chances.iter().map(|chance| flushed(weight * chance)));
            sources.resize(weights.len(), state as u32);
        }
        let mut result = self.kept.pick(&sources, weights, budget)?;
        for (at, &Change { var, added }) in self.changes.iter().enumerate() {
            let mut values = Vec::with_capacity(count);
            for state in states.clone() {
                let (start, ends) =
                    (if added { self.states.vars[var].at(state) } else { 0 }, self.ends_of(state));
                match ends.columns[at].each() {
                    Some(each) => values.extend(each.iter().map(|end| start + end)),
                    None => {
                        values.resize(values.len() + ends.chances.len(), start + ends.columns[at].bounds.low)
                    }
                }
            }
            result.vars[var] = Column::new(values);
            budget.check_memory()?;
        }
        Ok(result)
    }

    fn by_merging(&self, budget: &mut Budget) -> Result<States, Halt> {
        let (mut buffer, mut first, mut moves) = (Buffer::default(), 0, 0);
        for state in 0..self.states.len() {
            moves += self.ends_of(state).chances.len();
            if moves >= CHUNK || state + 1 == self.states.len() {
                buffer.add(self.listed(first..state + 1, budget)?, budget)?;
                (first, moves) = (state + 1, 0);
            }
        }
        buffer.finish(budget)
    }
}
