//! Runs a program over one batch of trials.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::bits::Bits;
use super::bounds::Bounds;
use super::column::{Column, Frame};
use super::costs::Costs;
use super::movement::Mask;
use super::{Tuning, arithmetic};
use crate::ir::flow::{Action, Block, Step};
use crate::ir::{Expr, FaultKind, Halt, Op, Program, SiteId, Update, Var};
use crate::limits::{Limit, Limits};

/// Passes or dice between looks at the flag that cancels.
const POLL_EVERY: u64 = 64;

pub struct Machine<'p> {
    program: &'p Program,
    body: &'p Block<'p>,
    pub costs: &'p Costs,
    cancel: &'p AtomicBool,
    pub bits: Bits,
    /// A variable has no column while nothing will read it.
    pub registers: Vec<Option<Column>>,
    /// Columns put aside while an arm or a loop runs.
    pub saved: Vec<Option<Column>>,
    pub frame: Frame,
    /// The lanes whose trials really are here, while an arm or a loop runs over all. Never empty.
    pub active: Option<Mask>,
    pub most_passes: u64,
    /// The passes of all loops in this batch.
    pub passes: u64,
}

impl<'p> Machine<'p> {
    pub fn new(
        program: &'p Program,
        body: &'p Block<'p>,
        costs: &'p Costs,
        bits: Bits,
        tuning: Tuning,
        limits: &Limits,
        cancel: &'p AtomicBool,
    ) -> Self {
        Self {
            program,
            body,
            costs,
            cancel,
            bits,
            registers: vec![None; program.vars],
            saved: Vec::new(),
            frame: Frame { lanes: 0, tuning },
            active: None,
            most_passes: limits.get(Limit::Passes),
            passes: 0,
        }
    }

    /// Plays this many trials. Gives the outputs of those that are kept, and their number.
    pub fn batch(&mut self, trials: usize) -> Result<(Vec<Column>, usize), Halt> {
        (self.frame.lanes, self.passes) = (trials, 0);
        self.check_cancel()?;
        self.run(self.body)?;
        let mut outputs: Vec<Column> =
            self.program.outputs.iter().map(|output| self.read(output.var)).collect();
        let mut kept = trials;
        if let Some(keep) = self.program.keep {
            let places = Mask::new(self.read(keep), self.frame).list(self.frame);
            outputs.iter_mut().for_each(|output| *output = places.gather(output));
            kept = places.len;
        }
        self.program.results().for_each(|var| self.registers[var] = None);
        Ok((outputs, kept))
    }

    pub fn run(&mut self, block: &Block) -> Result<(), Halt> {
        block.steps.iter().try_for_each(|step| self.step(step))
    }

    #[inline]
    pub fn step(&mut self, step: &Step) -> Result<(), Halt> {
        match &step.action {
            _ if let Some(Update { var, op, amount, site }) = step.stmt.as_update() => {
                let amount = self.eval(amount)?;
                self.update(var, op, amount, site)?;
            }
            Action::Set(var, value) => self.registers[*var] = Some(self.eval(value)?),
            Action::SetElement { vars, index, value } => {
                let value = self.eval(value)?;
                self.set_element(vars, &self.read(*index), &value);
            }
            Action::Pool(pool, body) => self.pool(pool, body)?,
            Action::If(condition, arms) => self.branch(condition, arms)?,
            Action::Loop { body, site, .. } => self.repeat(body, &step.uses, *site)?,
            Action::Leave(_) => unreachable!("a loop handles its own exits"),
            Action::Fail(site) => return Err(FaultKind::Raised.at(*site)),
        }
        self.release(&step.uses.dying);
        Ok(())
    }

    /// `var = var op right`. The old column is given up, so that its buffer can be reused.
    #[inline]
    pub fn update(&mut self, var: Var, op: Op, right: Column, site: SiteId) -> Result<(), Halt> {
        let old = self.registers[var].take().expect("a variable is set before it is read");
        self.registers[var] = Some(self.binary(op, old, right, site)?);
        Ok(())
    }

    #[inline]
    pub fn release(&mut self, vars: &[Var]) {
        vars.iter().for_each(|&var| self.registers[var] = None);
    }

    #[inline]
    pub fn read(&self, var: Var) -> Column {
        self.registers[var].clone().expect("a variable is set before it is read")
    }

    #[inline(always)]
    pub fn eval(&mut self, expr: &Expr) -> Result<Column, Halt> {
        match expr {
            Expr::Const(value) => Ok(Column::same(*value)),
            Expr::Var(var) => Ok(self.read(*var)),
            _ => self.eval_compound(expr),
        }
    }

    fn eval_compound(&mut self, expr: &Expr) -> Result<Column, Halt> {
        match expr {
            _ if let Some(test) = expr.as_die_test() => self.die_test(&test),
            Expr::Binary { op, left, right, site } => {
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                self.binary(*op, left, right, *site)
            }
            Expr::Dice { count, sides, lowest, site } => {
                let (count, sides) = (self.eval(count)?, self.eval(sides)?);
                self.dice(count, sides, *lowest, *site)
            }
            Expr::Pick(faces, _) => self.pick(faces),
            Expr::Lookup { table, index } => self.eval(index).map(|index| self.look_up(table, index)),
            Expr::Element { vars, index } => self.eval(index).map(|index| self.element(vars, &index)),
            Expr::Const(_) | Expr::Var(_) => self.eval(expr),
        }
    }

    /// A condition's value as 0 or 1.
    #[inline]
    pub fn truth(&mut self, condition: &Expr) -> Result<Column, Halt> {
        let value = self.eval(condition)?;
        match value.bounds.join(Bounds::TRUTH) == Bounds::TRUTH {
            true => Ok(value),
            false => self.binary(Op::Ne, value, Column::same(0), SiteId::NOWHERE),
        }
    }

    #[inline]
    pub fn binary(&self, op: Op, left: Column, right: Column, site: SiteId) -> Result<Column, Halt> {
        arithmetic::binary(op, left, right, self.frame, self.active.as_ref()).map_err(|fault| fault.at(site))
    }

    /// Now and then, as `count` rises, stops if the run was cancelled.
    #[inline]
    pub fn poll(&self, count: u64) -> Result<(), Halt> {
        if count % POLL_EVERY == POLL_EVERY - 1 { self.check_cancel() } else { Ok(()) }
    }

    fn check_cancel(&self) -> Result<(), Halt> {
        if self.cancel.load(Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }
}
