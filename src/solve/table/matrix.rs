//! A spread that only overwrites variables, as a product of matrices.
//!
//! A blow takes the hero from some hit points to others, whatever the monster has left. So the weights of
//! all the states with those hit points move together, as one row.

use super::column::Column;
use super::groups::Groups;
use super::spread::Spread;
use super::states::States;
use crate::ir::Halt;
use crate::solve::budget::Budget;
use crate::solve::memory::Held;
use crate::solve::weight::{UNREACHED, add_scaled, flushed, is_reached};

impl Spread<'_> {
    /// `others` groups the states by what does not change. Declines if that takes more than `most` steps.
    pub(super) fn by_rows(
        &self,
        others: &Groups,
        most: u64,
        budget: &mut Budget,
    ) -> Result<Option<States>, Halt> {
        let (width, ends) = (others.len(), self.ends.iter().map(|ends| ends.chances.len()).sum::<usize>());
        let steps = ends as u64 * (8 + width as u64 / 4) + 2 * self.states.len() as u64;
        if steps > most || self.changes.iter().any(|change| change.added) {
            return Ok(None);
        }
        let lists = self.ends.iter().filter(|ends| !ends.chances.is_empty());
        let column = |at| {
            Column::concat(lists.clone().map(move |ends| (&ends.columns[at] as &Column, ends.chances.len())))
        };
        let columns: Vec<Column> = (0..self.changes.len()).map(column).collect();
        let targets = Groups::new(columns.iter(), ends, budget)?;
        let cells = (self.ends.len() + targets.len()) as u64 * width as u64;
        if steps + 2 * cells > most || !budget.can_hold(cells / 4) {
            return Ok(None);
        }
        budget.spend(steps + 2 * cells)?;

        let [mut before, mut after] =
            [self.ends.len(), targets.len()].map(|rows| Held::from(vec![UNREACHED; rows * width]));
        for ((&group, &other), weight) in
            self.groups.of.iter().zip(&others.of).zip(self.states.weights.iter())
        {
            before[group as usize * width + other as usize] += weight;
        }
        let mut target = targets.of.iter();
        for (row, ends) in before.chunks(width).zip(self.ends) {
            for (&chance, &target) in ends.chances.iter().zip(&mut target) {
                add_scaled(&mut after[target as usize * width..], row, chance);
            }
        }

        let (mut sources, mut places, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for (row, &place) in after.chunks(width).zip(&targets.firsts) {
            for (&weight, &source) in row.iter().zip(&others.firsts).filter(|cell| is_reached(*cell.0)) {
                sources.push(source);
                weights.push(flushed(weight));
            }
            places.resize(sources.len(), place);
        }
        budget.hold(sources.len() as u64)?;
        budget.spend(self.kept.cost(sources.len()) + (sources.len() * columns.len()) as u64)?;
        let mut result = self.kept.pick(&sources, weights, budget)?;
        for (change, column) in self.changes.iter().zip(&columns) {
            result.vars[change.var] = column.pick(&places);
        }
        Ok(Some(result))
    }
}
