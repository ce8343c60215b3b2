//! A table of states, each with its weight.

use super::column::Column;
use super::groups::Groups;
use crate::distribution::sorted;
use crate::ir::bounds::Bounds;
use crate::ir::{Expr, Halt, Var, place};
use crate::solve::budget::{Budget, PER_SORTED};
use crate::solve::draws::Chances;
use crate::solve::memory::Held;
use crate::solve::weight::flushed;

/// A state stays in the table even when its weight underflows to 0, since it is still possible.
#[derive(Clone, Debug, Default)]
pub struct States {
    pub vars: Held<Column>,
    pub weights: Held<f64>,
}

impl States {
    /// One certain state, with every variable at 0.
    pub fn start(vars: usize) -> Self {
        Self { vars: vec![Column::same(0); vars].into(), weights: vec![1.0].into() }
    }

    /// One certain state, with the values on which all these agree, and 0 for the others.
    pub fn common(&self) -> Self {
        let common = |column: &Column| Column::same(column.bounds.single().unwrap_or(0));
        Self { vars: self.vars.iter().map(common).collect(), weights: vec![1.0].into() }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn mass(&self) -> f64 {
        self.weights.iter().sum()
    }

    pub fn varying(&self) -> impl Iterator<Item = Var> {
        (0..self.vars.len()).filter(|&var| self.vars[var].varies())
    }

    pub fn ranges(&self) -> Vec<Bounds> {
        self.vars.iter().map(|column| column.bounds).collect()
    }

    pub fn varies_in(&self, vars: &[Var]) -> bool {
        vars.iter().any(|&var| self.vars[var].varies())
    }

    /// The steps that making `count` states like these takes.
    pub fn cost(&self, count: usize) -> u64 {
        let varying = self.varying().count() as u64;
        (count as u64 + 50) * (1 + varying) + 3 * self.vars.len() as u64
    }

    /// One variable's values, each with its total weight.
    pub fn chances(&self, var: Var, budget: &mut Budget) -> Result<Chances, Halt> {
        budget.spend(self.len() as u64 * PER_SORTED / 2)?;
        Ok(sorted((0..self.len()).map(|state| (self.vars[var].at(state), self.weights[state])).collect()))
    }

    /// An expression that has no draws, in every state.
    pub fn eval(&self, expr: &Expr, budget: &mut Budget) -> Result<Column, Halt> {
        let column = match expr {
            Expr::Const(value) => return Ok(Column::same(*value)),
            Expr::Var(var) => return Ok(self.vars[*var].clone()),
            Expr::Binary { op, left, right, site } => {
                Column::binary(*op, &self.eval(left, budget)?, &self.eval(right, budget)?)
                    .map_err(|fault| fault.at(*site))?
            }
            Expr::Lookup { table, index } => {
                self.eval(index, budget)?.map(|index| table[place(index, table.len())])
            }
            Expr::Element { vars, index } => {
                let index = self.eval(index, budget)?;
                let column = |index| &self.vars[vars.start + place(index, vars.len())];
                match index.each() {
                    None => column(index.bounds.low).clone(),
                    Some(each) => Column::new(
                        each.iter().enumerate().map(|(state, &at)| column(at).at(state)).collect(),
                    ),
                }
            }
            Expr::Dice { .. } | Expr::Pick(..) => unreachable!("draws go through kernels"),
        };
        budget.spend(column.each().map_or(10, |values| 60 + values.len() as u64))?;
        Ok(column)
    }

    /// Forgets these variables, and says whether that may have made some states equal.
    pub fn forget(&mut self, vars: &[Var]) -> bool {
        let forget =
            |varied, &var: &Var| varied | std::mem::replace(&mut self.vars[var], Column::same(0)).varies();
        !self.weights.is_empty() && vars.iter().fold(false, forget)
    }

    /// A table of these columns, which is given up as soon as they take too much memory.
    pub fn of(
        columns: impl ExactSizeIterator<Item = Column>,
        weights: Vec<f64>,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let (mut vars, weights) = (Vec::with_capacity(columns.len()), weights.into());
        for column in columns {
            if column.varies() {
                budget.check_memory()?;
            }
            vars.push(column);
        }
        Ok(Self { vars: vars.into(), weights })
    }

    /// These states, with new weights.
    pub fn pick(&self, states: &[u32], weights: Vec<f64>, budget: &Budget) -> Result<Self, Halt> {
        Self::of(self.vars.iter().map(|column| column.pick(states)), weights, budget)
    }

    /// The states for which `test` gives 0, and the others.
    pub fn partition(self, test: &[i32], budget: &mut Budget) -> Result<[Self; 2], Halt> {
        budget.spend(self.cost(self.len()) + self.cost(0))?;
        let (mut order, mut ends) = ([vec![0; self.len()], vec![0; self.len()]], [0, 0]);
        for (state, &truth) in test.iter().enumerate() {
            // Writing to both lists spares a branch that could not be foreseen.
            (order[0][ends[0]], order[1][ends[1]]) = (state as u32, state as u32);
            ends = [ends[0] + usize::from(truth == 0), ends[1] + usize::from(truth != 0)];
        }
        let side = |side: usize| {
            let members = &order[side][..ends[side]];
            self.pick(members, members.iter().map(|&state| self.weights[state as usize]).collect(), budget)
        };
        Ok([side(0)?, side(1)?])
    }

    pub fn concat(mut parts: Vec<Self>, budget: &Budget) -> Result<Self, Halt> {
        parts.retain(|part| !part.is_empty());
        if parts.len() < 2 {
            return Ok(parts.pop().unwrap_or_default());
        }
        let column = |var| {
            Column::concat(parts.iter().map(move |part: &Self| (&part.vars[var] as &Column, part.len())))
        };
        let weights: Vec<&[f64]> = parts.iter().map(|part| &part.weights[..]).collect();
        Self::of((0..parts[0].vars.len()).map(column), weights.concat(), budget)
    }

    /// Each of these with each of an independent table, whose varying columns it takes on.
    pub fn product(&self, other: &Self, budget: &mut Budget) -> Result<Self, Halt> {
        let count = self.len() as u64 * other.len() as u64;
        budget.hold(count)?;
        budget.spend(self.cost(count as usize) + other.cost(count as usize))?;
        let ours: Vec<u32> =
            (0..self.len() as u32).flat_map(|state| std::iter::repeat_n(state, other.len())).collect();
        let weights = self.weights.iter().flat_map(|p| other.weights.iter().map(move |q| flushed(p * q)));
        let column = |(var, own): (Var, &Column)| match other.vars.get(var) {
            Some(theirs) if theirs.varies() => {
                Column::concat(std::iter::repeat_n((theirs, other.len()), self.len()))
            }
            _ => own.pick(&ours),
        };
        Self::of(self.vars.iter().enumerate().map(column), weights.collect(), budget)
    }

    pub fn group(&self, vars: &[Var], budget: &mut Budget) -> Result<Groups, Halt> {
        Groups::new(vars.iter().map(|&var| &self.vars[var]), self.len(), budget)
    }

    /// Adds up the weights of equal states.
    pub fn merge(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        if self.len() < 2 {
            return Ok(());
        }
        let groups = Groups::new(self.vars.iter(), self.len(), budget)?;
        if groups.len() < self.len() {
            budget.spend(self.len() as u64 + self.cost(groups.len()))?;
            *self = self.pick(&groups.firsts, groups.totals(&self.weights), budget)?;
        }
        Ok(())
    }
}

/// States that arrive a few at a time. They are merged whenever they have doubled.
#[derive(Default)]
pub struct Buffer {
    parts: Vec<States>,
    /// The room that the parts take, and that they took when last merged.
    size: usize,
    merged: usize,
}

impl Buffer {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn add(&mut self, more: States, budget: &mut Budget) -> Result<(), Halt> {
        if more.is_empty() {
            return Ok(());
        }
        self.size += more.len() + more.vars.len();
        self.parts.push(more);
        if self.size > 2 * self.merged + (1 << 16) {
            let all = std::mem::take(self).finish(budget)?;
            *self = Self { size: all.len(), merged: all.len(), parts: vec![all] };
        }
        Ok(())
    }

    /// All the states, equal ones still apart.
    pub fn unmerged(self, budget: &Budget) -> Result<States, Halt> {
        States::concat(self.parts, budget)
    }

    pub fn finish(self, budget: &mut Budget) -> Result<States, Halt> {
        budget.spend(2 * self.size as u64)?;
        let mut all = self.unmerged(budget)?;
        all.merge(budget).map(|()| all)
    }
}
