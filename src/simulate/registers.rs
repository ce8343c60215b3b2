//! The variables' columns, with a record of what they held before the current arm or loop.
//!
//! A write that may spoil the idle lanes first *saves* the old column, once in each scope. One that
//! spares them needs no saving, so a variable is put back in order once, however deep its scope lies.

use super::column::Column;
use crate::ir::Var;

pub struct Registers {
    /// A variable has no column while nothing will read it.
    columns: Vec<Option<Column>>,
    /// For each variable, the depth of the innermost scope that has saved it.
    saved_at: Vec<usize>,
    saved: Vec<Saved>,
    /// For each open scope, where its part of `saved` begins.
    scopes: Vec<usize>,
}

struct Saved {
    var: Var,
    column: Option<Column>,
    was_saved_at: usize,
}

impl Registers {
    pub fn new(vars: usize) -> Self {
        Self { columns: vec![None; vars], saved_at: vec![0; vars], saved: Vec::new(), scopes: Vec::new() }
    }

    #[inline]
    pub fn get(&self, var: Var) -> Option<&Column> {
        self.columns[var].as_ref()
    }

    #[inline]
    pub fn set(&mut self, var: Var, column: Option<Column>) {
        self.save(var);
        self.columns[var] = column;
    }

    /// Takes a column out, to be changed in its own buffer.
    #[inline]
    pub fn lend(&mut self, var: Var) -> Column {
        self.columns[var].take().expect("a variable is set before it is read")
    }

    /// Unless the variable is saved, its idle lanes must hold what they did.
    #[inline]
    pub fn put_back(&mut self, var: Var, column: Column) {
        self.columns[var] = Some(column);
    }

    #[inline]
    pub fn is_saved(&self, var: Var) -> bool {
        self.saved_at[var] == self.scopes.len()
    }

    #[inline]
    pub fn save(&mut self, var: Var) {
        if !self.is_saved(var) {
            let was_saved_at = std::mem::replace(&mut self.saved_at[var], self.scopes.len());
            self.saved.push(Saved { var, column: self.columns[var].clone(), was_saved_at });
        }
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(self.saved.len());
    }

    /// Replaces what the current scope has saved of these variables by `merge(now, saved)`.
    pub fn resave(&mut self, vars: &[Var], merge: impl Fn(Column, Option<Column>) -> Column) {
        for saved in &mut self.saved[*self.scopes.last().expect("a scope is open")..] {
            if vars.binary_search(&saved.var).is_ok()
                && let Some(now) = self.columns[saved.var].clone()
            {
                saved.column = Some(merge(now, saved.column.take()));
            }
        }
    }

    /// Puts back what the scope saved, except that each of `outputs` becomes `merge(now, saved)`. With
    /// no `merge`, which suits a scope that had no idle lanes of its own, the outputs stay as they are.
    pub fn close_scope(&mut self, outputs: &[Var], merge: Option<&dyn Fn(Column, Option<Column>) -> Column>) {
        let first = self.scopes.pop().expect("a scope is open");
        let mut kept = first;
        for at in first..self.saved.len() {
            let Saved { var, was_saved_at, .. } = self.saved[at];
            let (before, now) = (self.saved[at].column.take(), self.columns[var].take());
            self.saved_at[var] = was_saved_at;
            let Some(now) = now.filter(|_| outputs.binary_search(&var).is_ok()) else {
                self.columns[var] = before;
                continue;
            };
            // A merge spares the idle lanes of the scope around. Failing that, that scope saves it.
            let spares = merge.is_some() && before.is_some();
            if !spares && !self.is_saved(var) {
                self.saved_at[var] = self.scopes.len();
                self.saved[kept] = Saved { var, column: before.clone(), was_saved_at };
                kept += 1;
            }
            self.columns[var] = Some(if let Some(merge) = merge { merge(now, before) } else { now });
        }
        self.saved.truncate(kept);
    }
}
