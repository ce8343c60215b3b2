//! The IR being written, and what is known of its variables so far.

use rustc_hash::FxHashMap;

use crate::ir::{Expr, Site, Stmt, Var};

#[derive(Default)]
pub struct Code {
    /// The innermost block.
    pub block: Vec<Stmt>,
    pub sites: Vec<Site>,
    /// The assignable variables whose value here is the same in every trial.
    pub known: FxHashMap<Var, i32>,
    /// How many branches and loops stand around the innermost block.
    pub doubt: usize,
    assignable: Vec<bool>,
}

impl Code {
    pub fn vars(&self) -> usize {
        self.assignable.len()
    }

    /// A new variable that may be set more than once.
    pub fn variable(&mut self) -> Var {
        self.assignable.push(true);
        self.assignable.len() - 1
    }

    pub fn set(&mut self, var: Var, value: Expr) {
        match value {
            Expr::Const(constant) => self.known.insert(var, constant),
            _ => self.known.remove(&var),
        };
        self.block.push(Stmt::Set(var, value));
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
            && !self.assignable[var]
        {
            return var;
        }
        self.assignable.push(false);
        let var = self.assignable.len() - 1;
        self.block.insert(position, Stmt::Set(var, value));
        var
    }

    /// Works the value out now, so that it can be used again and again without new draws.
    pub fn name(&mut self, value: Expr) -> Expr {
        match value {
            Expr::Const(_) => value,
            _ => Expr::Var(self.store(value)),
        }
    }
}
