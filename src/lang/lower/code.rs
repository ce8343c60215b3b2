//! The IR being written, and what is known of its variables so far.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::ir::bounds::Bounds;
use crate::ir::{Expr, Op, Site, Stmt, Var};

#[derive(Default)]
pub struct Code {
    /// The innermost block.
    pub block: Vec<Stmt>,
    pub sites: Vec<Site>,
    /// The assignable variables whose value here is the same in every trial.
    pub known: FxHashMap<Var, i32>,
    /// How many branches and loops stand around the innermost block.
    pub branch_depth: usize,
    /// For each variable that is set only once, the bounds of its value.
    fixed: Vec<Option<Bounds>>,
}

impl Code {
    pub fn vars(&self) -> usize {
        self.fixed.len()
    }

    /// A new variable that may be set more than once.
    pub fn variable(&mut self) -> Var {
        self.variables(1).start
    }

    pub fn variables(&mut self, count: usize) -> Range<Var> {
        let first = self.fixed.len();
        self.fixed.resize(first + count, None);
        first..first + count
    }

    pub fn set(&mut self, var: Var, value: Expr) {
        match value {
            Expr::Const(constant) => self.known.insert(var, constant),
            _ => self.known.remove(&var),
        };
        self.block.push(Stmt::Set(var, value));
    }

    pub fn forget(&mut self, vars: Range<Var>) {
        vars.for_each(|var| _ = self.known.remove(&var));
    }

    pub fn read(&self, var: Var) -> Expr {
        self.known.get(&var).map_or(Expr::Var(var), |&constant| Expr::Const(constant))
    }

    /// A variable that holds the value, and will go on holding it.
    pub fn store(&mut self, value: Expr) -> Var {
        self.store_at(self.block.len(), value)
    }

    /// As [`Self::store`], but worked out ahead of the statements from `position` on.
    pub fn store_at(&mut self, position: usize, value: Expr) -> Var {
        if let Expr::Var(var) = value
            && self.fixed[var].is_some()
        {
            return var;
        }
        let var = self.set_once(self.bounds(&value));
        self.block.insert(position, Stmt::Set(var, value));
        var
    }

    /// A new variable that only one statement will set, to a value within these bounds.
    pub fn set_once(&mut self, bounds: Bounds) -> Var {
        self.fixed.push(Some(bounds));
        self.fixed.len() - 1
    }

    /// Works the value out now, so that it can be used again and again without new draws.
    pub fn name(&mut self, value: Expr) -> Expr {
        match value {
            Expr::Const(_) => value,
            _ => Expr::Var(self.store(value)),
        }
    }

    /// Bounds that the value is sure to keep, which spare most indices a check.
    pub fn bounds(&self, value: &Expr) -> Bounds {
        value.bounds(&|var| self.fixed[var].unwrap_or(Bounds::ANY))
    }
}

/// The entry of a table at a position that is always within it, and has neither draws nor faults.
pub fn lookup(table: Vec<i32>, position: Expr) -> Expr {
    let only = |wanted: i32| {
        let mut others = (0..).zip(&table).filter(|entry| *entry.1 != 1 - wanted);
        others.next().filter(|entry| *entry.1 == wanted && others.next().is_none()).map(|entry| entry.0)
    };
    match position {
        Expr::Const(at) => Expr::Const(table[at as usize]),
        _ if table.iter().all(|&entry| entry == table[0]) => Expr::Const(table[0]),
        _ if (0..).zip(&table).all(|(at, &entry)| at == entry) => position,
        Expr::Lookup { table: inner, index } => {
            lookup(inner.iter().map(|&at| table[crate::ir::place(at, table.len())]).collect(), *index)
        }
        _ if let Some(at) = only(1) => Expr::safe(Op::Eq, position, Expr::Const(at)),
        _ if let Some(at) = only(0) => Expr::safe(Op::Ne, position, Expr::Const(at)),
        _ => Expr::Lookup { table: table.into(), index: position.into() },
    }
}

/// "And" (`Min`) or "or" (`Max`) of two truths that have neither draws nor faults.
pub fn join(op: Op, a: Expr, b: Expr) -> Expr {
    match (a, b) {
        (Expr::Const(truth), other) | (other, Expr::Const(truth)) => {
            if (truth != 0) == (op == Op::Min) {
                other
            } else {
                Expr::Const(truth)
            }
        }
        (a, b) => Expr::safe(op, a, b),
    }
}
