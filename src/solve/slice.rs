//! The part of a program that one variable depends on.
//!
//! Solved whole, an inventory's dozens of counters would multiply into one huge joint
//! distribution. Solved one slice at a time, they only add up.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Expr, Pool, Program, Stmt, Var};

/// A program of its own, with its variables numbered afresh.
#[derive(Default)]
pub struct Slice {
    pub body: Vec<Stmt>,
    pub vars: usize,
    pub value: Option<Var>,
    pub keep: Option<Var>,
}

pub struct Slicer<'p> {
    program: &'p Program,
    enabled: bool,
    size: u64,
    /// The statements that could fail, or never end, and that no slice has held yet.
    risky: Vec<&'p Stmt>,
    covered: FxHashSet<*const Stmt>,
}

impl<'p> Slicer<'p> {
    pub fn new(program: &'p Program, enabled: bool) -> Self {
        let (mut risky, mut size) = (Vec::new(), 0);
        for stmt in &program.body {
            stmt.walk(&mut |stmt| {
                size += 1;
                if stmt.expr().is_none_or(Expr::can_fail) {
                    risky.push(stmt);
                }
            });
        }
        Self { program, enabled, size, risky, covered: FxHashSet::default() }
    }

    /// The steps that making a slice takes.
    pub fn cost(&self) -> u64 {
        20 * self.size
    }

    pub fn for_value(&mut self, var: Var) -> Slice {
        self.slice(Some(var), self.program.keep, None)
    }

    /// A slice that holds code which could fail and was in no earlier slice, while there is any.
    pub fn for_errors(&mut self) -> Option<Slice> {
        loop {
            let stmt = self.risky.pop()?;
            if !self.covered.contains(&std::ptr::from_ref(stmt)) {
                return Some(self.slice(None, None, Some(stmt)));
            }
        }
    }

    fn slice(&mut self, value: Option<Var>, keep: Option<Var>, root: Option<&Stmt>) -> Slice {
        let mut cut = Cut {
            needed: vec![!self.enabled; self.program.vars],
            grew: true,
            root,
            names: FxHashMap::default(),
        };
        let assigned = root.and_then(|root| if let Stmt::Set(var, _) = root { Some(*var) } else { None });
        [value, keep, assigned].into_iter().flatten().for_each(|var| cut.needed[var] = true);
        while std::mem::take(&mut cut.grew) {
            cut.mark(&self.program.body);
        }
        cut.names = (0..self.program.vars).filter(|&var| cut.needed[var]).zip(0..).collect();
        let body = cut.copy(&self.program.body, &mut self.covered);
        let (value, keep) = (value.map(|var| cut.rename(var)), keep.map(|var| cut.rename(var)));
        Slice { body, vars: cut.names.len(), value, keep }
    }
}

struct Cut<'r> {
    needed: Vec<bool>,
    grew: bool,
    /// A statement to keep whatever it sets.
    root: Option<&'r Stmt>,
    names: FxHashMap<Var, Var>,
}

impl Cut<'_> {
    fn is_root(&self, stmt: &Stmt) -> bool {
        self.root.is_some_and(|root| std::ptr::eq(root, stmt))
    }

    /// Marks what the block's kept statements read, and says whether there are any.
    fn mark(&mut self, block: &[Stmt]) -> bool {
        let mut any = false;
        for stmt in block.iter().rev() {
            let kept = self.is_root(stmt)
                | match stmt {
                    Stmt::Set(var, _) => self.needed[*var],
                    Stmt::SetElement { vars, .. } => self.needed[vars.clone()].contains(&true),
                    Stmt::Pool(pool, body) => self.mark(body) | self.needed[pool.total],
                    Stmt::If(_, then, otherwise) => self.mark(then) | self.mark(otherwise),
                    Stmt::Loop { body, .. } => self.mark(body),
                    Stmt::Leave(_) | Stmt::Fail(_) => false,
                };
            if kept {
                any = true;
                self.need(stmt);
                if let Stmt::Loop { body, .. } = stmt {
                    body.iter()
                        .filter(|inner| matches!(inner, Stmt::Leave(_)))
                        .for_each(|exit| self.need(exit));
                }
            }
        }
        any
    }

    fn need(&mut self, stmt: &Stmt) {
        let mut need = |var: Var| self.grew |= !std::mem::replace(&mut self.needed[var], true);
        stmt.reads(&mut need);
        if let Stmt::Pool(pool, _) = stmt {
            [pool.total, pool.value].into_iter().for_each(need);
        }
    }

    fn copy(&mut self, block: &[Stmt], covered: &mut FxHashSet<*const Stmt>) -> Vec<Stmt> {
        let mut kept = Vec::new();
        for stmt in block {
            kept.push(match stmt {
                Stmt::Set(var, value) if self.needed[*var] => {
                    Stmt::Set(self.rename(*var), self.renamed(value))
                }
                Stmt::SetElement { vars, index, value } if self.needed[vars.start] => Stmt::SetElement {
                    vars: self.rename_all(vars),
                    index: self.rename(*index),
                    value: self.renamed(value),
                },
                Stmt::Pool(pool, body) if self.needed[pool.total] => {
                    let [total, value, draws, kept] =
                        [pool.total, pool.value, pool.draws, pool.kept].map(|var| self.rename(var));
                    Stmt::Pool(Pool { total, value, draws, kept, ..*pool }, self.copy(body, covered))
                }
                Stmt::If(condition, then, otherwise) => {
                    let (then, otherwise) = (self.copy(then, covered), self.copy(otherwise, covered));
                    if then.is_empty() && otherwise.is_empty() && !self.is_root(stmt) {
                        continue;
                    }
                    Stmt::If(self.renamed(condition), then, otherwise)
                }
                Stmt::Loop { body, counted, site } if self.is_root(stmt) || self.mark(body) => {
                    Stmt::Loop { body: self.copy(body, covered), counted: *counted, site: *site }
                }
                Stmt::Leave(condition) => Stmt::Leave(self.renamed(condition)),
                Stmt::Fail(_) if self.is_root(stmt) => stmt.clone(),
                _ => continue,
            });
            covered.insert(stmt);
        }
        kept
    }

    fn rename(&self, var: Var) -> Var {
        self.names[&var]
    }

    fn rename_all(&self, vars: &std::ops::Range<Var>) -> std::ops::Range<Var> {
        self.rename(vars.start)..self.rename(vars.start) + vars.len()
    }

    fn renamed(&mut self, expr: &Expr) -> Expr {
        match expr {
            Expr::Const(_) | Expr::Pick(..) => expr.clone(),
            Expr::Lookup { table, index } => {
                Expr::Lookup { table: table.clone(), index: self.renamed(index).into() }
            }
            Expr::Element { vars, index } => {
                Expr::Element { vars: self.rename_all(vars), index: self.renamed(index).into() }
            }
            Expr::Var(var) => Expr::Var(self.rename(*var)),
            Expr::Binary { op, left, right, site } => {
                Expr::binary(*op, self.renamed(left), self.renamed(right), *site)
            }
            Expr::Dice { count, sides, lowest, site } => Expr::Dice {
                count: self.renamed(count).into(),
                sides: self.renamed(sides).into(),
                lowest: *lowest,
                site: *site,
            },
        }
    }
}
