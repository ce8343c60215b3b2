//! Runs a program over one block of trials.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::arithmetic;
use super::bits::Bits;
use super::column::Column;
use super::frame::Frame;
use super::lookup::look_up;
use super::mask::Mask;
use super::memory::Memory;
use super::movement::Selection;
use super::registers::Registers;
use super::script::Script;
use crate::ir::flow::{Action, Block, Step};
use crate::ir::{Expr, FaultKind, Halt, NESTED_PASSES, Op, SiteId, Update, Var};
use crate::limits::{Limit, Limits};

/// Passes or dice between looks at the flag that cancels.
const POLL_EVERY: u64 = 64;

pub struct Machine<'p> {
    pub script: &'p Script<'p>,
    cancel: &'p AtomicBool,
    pub bits: Bits,
    pub registers: Registers,
    pub memory: Memory<'p>,
    pub frame: Frame,
    /// The lanes whose trials really are here, while an arm or a loop runs over all. Never empty.
    pub active: Option<Mask>,
    pub most_passes: u64,
    /// The passes of all loops in these trials.
    passes: u64,
    /// The statements that have been run, as a measure of work.
    pub steps: u64,
}

impl<'p> Machine<'p> {
    pub fn new(script: &'p Script<'p>, bits: Bits, limits: &Limits, cancel: &'p AtomicBool) -> Self {
        Self {
            script,
            cancel,
            bits,
            registers: Registers::new(script.program.vars),
            memory: Memory::new(&script.layout),
            frame: Frame { lanes: 0, tuning: script.tuning },
            active: None,
            most_passes: limits.get(Limit::Passes),
            passes: 0,
            steps: 0,
        }
    }

    /// Plays this many trials. Gives the outputs of those that are kept, and their number.
    pub fn play(&mut self, trials: usize) -> Result<(Vec<Column>, usize), Halt> {
        (self.frame.lanes, self.passes) = (trials, 0);
        self.memory.begin(self.frame);
        self.check_cancel()?;
        self.run(&self.script.body)?;
        let mut outputs: Vec<Column> =
            self.script.program.outputs.iter().map(|output| self.read(output.var)).collect();
        let mut kept = trials;
        if let Some(keep) = self.script.program.keep {
            let lanes = Selection::new(arithmetic::nonzero(self.read(keep), self.frame), self.frame);
            outputs.iter_mut().for_each(|output| *output = lanes.gather(output));
            kept = lanes.mask.count;
        }
        Ok((outputs, kept))
    }

    pub fn run(&mut self, block: &Block) -> Result<(), Halt> {
        block.steps.iter().try_for_each(|step| self.step(step))
    }

    #[inline]
    pub fn step(&mut self, step: &Step) -> Result<(), Halt> {
        self.steps += 1;
        match &step.action {
            _ if let Some(Update { var, op, amount, site }) = step.stmt.as_update()
                && self.is_column(var) =>
            {
                let amount = self.eval(amount)?;
                self.update(var, op, amount, site)?;
            }
            Action::Set(var, Expr::Const(_)) if let Some((array, first)) = self.script.layout.find(*var) => {
                let values = self.script.layout.constants(step);
                self.memory.fill(array, first, values, self.active.as_ref(), self.frame);
            }
            Action::Set(var, value) => {
                let value = self.eval(value)?;
                self.set(*var, value);
            }
            Action::SetElement { vars, index, value } => self.set_element(vars, *index, value)?,
            Action::Pool(pool, body) => self.pool(pool, body)?,
            Action::If(condition, arms) => self.branch(condition, arms)?,
            Action::Loop { body, site, .. } => self.repeat(body, &step.uses, *site)?,
            Action::Leave(_) => unreachable!("a loop handles its own exits"),
            Action::Fail(site) => return Err(FaultKind::Raised.at(*site)),
        }
        self.release(&step.uses.dying);
        Ok(())
    }

    /// `var = var op amount`. The old column is given up, so that its buffer can be reused.
    ///
    /// An addition can spare the idle lanes as it goes, which saves putting them back afterwards. One
    /// of two single values does not, so that its result is a single value too.
    #[inline]
    fn update(&mut self, var: Var, op: Op, amount: Column, site: SiteId) -> Result<(), Halt> {
        let spares = matches!(op, Op::Add | Op::Sub)
            && !self.registers.is_saved(var)
            && (amount.varies() || self.registers.get(var).is_some_and(Column::varies));
        if !spares {
            self.registers.save(var);
        }
        let old = self.registers.lend(var);
        let new = match &self.active {
            Some(active) if spares => self.add_where(active, op, old, amount, site)?,
            _ => self.binary(op, old, amount, site)?,
        };
        self.registers.put_back(var, new);
        Ok(())
    }

    #[inline]
    pub fn release(&mut self, vars: &[Var]) {
        vars.iter().for_each(|&var| self.registers.set(var, None));
    }

    #[inline]
    pub fn read(&self, var: Var) -> Column {
        self.registers.get(var).cloned().unwrap_or_else(|| {
            let (array, place) = self.script.layout.find(var).expect("a variable is set before it is read");
            self.memory.read(array, Column::same(place as i32), self.frame)
        })
    }

    #[inline]
    pub fn set(&mut self, var: Var, value: Column) {
        match self.script.layout.find(var) {
            None => self.registers.set(var, Some(value)),
            Some((array, place)) => {
                self.memory.write(array, Column::same(place as i32), value, self.active.as_ref(), self.frame)
            }
        }
    }

    /// Whether a variable is held as a column, and not in memory.
    #[inline]
    pub fn is_column(&self, var: Var) -> bool {
        self.script.layout.find(var).is_none()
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
            Expr::Pick(faces, site) => {
                let place = self.dice(Column::same(1), Column::same(faces.len() as i32), 0, *site)?;
                Ok(look_up(faces, place, self.frame))
            }
            Expr::Lookup { table, index } => self.eval(index).map(|index| look_up(table, index, self.frame)),
            Expr::Element { vars, index } => self.eval(index).map(|index| self.element(vars, index)),
            Expr::Const(_) | Expr::Var(_) => self.eval(expr),
        }
    }

    #[inline]
    pub fn binary(&self, op: Op, left: Column, right: Column, site: SiteId) -> Result<Column, Halt> {
        arithmetic::binary(op, left, right, self.frame, self.active.as_ref()).map_err(|fault| fault.at(site))
    }

    /// `a op b` in these lanes, and `a` in the others. `op` adds or subtracts.
    pub fn add_where(
        &self,
        lanes: &Mask,
        op: Op,
        a: Column,
        b: Column,
        site: SiteId,
    ) -> Result<Column, Halt> {
        arithmetic::add_where(lanes, op, a, b, self.frame, self.active.as_ref())
            .map_err(|fault| fault.at(site))
    }

    /// Counts one more pass, of a loop that makes at least `passes`.
    #[inline]
    pub fn count_pass(&mut self, passes: u64, site: SiteId) -> Result<(), Halt> {
        self.passes += 1;
        self.poll(self.passes)?;
        if passes > self.most_passes || self.passes > NESTED_PASSES * self.most_passes {
            return Err(FaultKind::TooManyPasses.at(site));
        }
        Ok(())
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
