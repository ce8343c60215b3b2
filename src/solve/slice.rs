//! The part of a program that some variables depend on.
//!
//! Solved whole, an inventory's dozens of counters would multiply into one huge joint
//! distribution. Solved one slice at a time, they only add up.

use std::iter::Peekable;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Expr, Pool, Program, Stmt, Var};

/// A program of its own, with its variables numbered afresh.
pub struct Slice {
    pub body: Vec<Stmt>,
    pub vars: usize,
    /// The new names of the variables that were asked for.
    pub results: Vec<Var>,
    /// The steps that making it and planning it take.
    pub cost: u64,
    /// The places of the program's statements that it holds.
    places: Vec<usize>,
}

impl Slice {
    /// About the memory that it takes, with its plan.
    pub fn bytes(&self) -> u64 {
        900 * self.places.len() as u64
    }
}

/// A statement of the program. They are listed in the order of the text.
struct Place<'p> {
    stmt: &'p Stmt,
    parent: Option<usize>,
    depth: u64,
    /// Where its second arm begins, and where its last statement is followed by the next.
    middle: usize,
    end: usize,
    /// The `Leave` statements of a loop.
    exits: Vec<usize>,
    /// Whether it could fail or never end, and no slice has yet been searched with it.
    is_unchecked: bool,
}

pub struct Slicer<'p> {
    places: Vec<Place<'p>>,
    /// For each variable, the places that set it.
    setters: Vec<Vec<usize>>,
    enabled: bool,
    /// The places from here on have been offered for a search.
    offered: usize,
}

impl<'p> Slicer<'p> {
    pub fn new(program: &'p Program, enabled: bool) -> Self {
        let mut slicer =
            Self { places: Vec::new(), setters: vec![Vec::new(); program.vars], enabled, offered: 0 };
        slicer.list(&program.body, None, 1);
        slicer.offered = slicer.places.len();
        slicer
    }

    fn list(&mut self, block: &'p [Stmt], parent: Option<usize>, depth: u64) {
        for stmt in block {
            let (at, is_unchecked) = (self.places.len(), stmt.expr().is_none_or(Expr::can_fail));
            self.places.push(Place {
                stmt,
                parent,
                depth,
                middle: 0,
                end: 0,
                exits: Vec::new(),
                is_unchecked,
            });
            stmt.sets().for_each(|var| self.setters[var].push(at));
            if let (Stmt::Leave(_), Some(parent)) = (stmt, parent) {
                self.places[parent].exits.push(at);
            }
            let [first, second] = stmt.blocks();
            self.list(first, Some(at), depth + 1);
            self.places[at].middle = self.places.len();
            self.list(second, Some(at), depth + 1);
            self.places[at].end = self.places.len();
        }
    }

    pub fn for_values(&self, vars: &[Var]) -> Slice {
        self.slice(vars, None)
    }

    /// A slice that holds code which could fail and has not been searched, while there is any.
    pub fn for_errors(&mut self) -> Option<Slice> {
        self.offered = self.places[..self.offered].iter().rposition(|place| place.is_unchecked)?;
        Some(self.slice(&[], Some(self.offered)))
    }

    /// The statements of a slice that cannot fail, or that another slice has been searched with.
    pub fn searched(&self, slice: &Slice) -> FxHashSet<*const Stmt> {
        let mut stmts = Vec::new();
        slice.body.iter().for_each(|stmt| stmt.walk(&mut |stmt| stmts.push(std::ptr::from_ref(stmt))));
        let with_places = stmts.into_iter().zip(&slice.places);
        with_places.filter(|found| !self.places[*found.1].is_unchecked).map(|found| found.0).collect()
    }

    /// Notes that a slice's code needs no further search for errors.
    pub fn clear(&mut self, slice: &Slice) {
        slice.places.iter().for_each(|&at| self.places[at].is_unchecked = false);
    }

    /// The variables and the places that some results, or a place, depend on. Both are in order.
    pub fn needs(&self, results: &[Var], root: Option<usize>) -> [Vec<usize>; 2] {
        let (mut vars, mut places) = (FxHashSet::default(), FxHashSet::default());
        let mut new_vars = results.to_vec();
        let mut new_places: Vec<usize> =
            if self.enabled { Vec::from_iter(root) } else { (0..self.places.len()).collect() };
        while !new_vars.is_empty() || !new_places.is_empty() {
            new_places.extend(
                new_vars.drain(..).filter(|&var| vars.insert(var)).flat_map(|var| &self.setters[var]),
            );
            while let Some(at) = new_places.pop() {
                let Place { stmt, parent, exits, .. } = &self.places[at];
                if places.insert(at) {
                    new_places.extend(exits.iter().chain(parent));
                    stmt.mentions(&mut |var| new_vars.push(var));
                }
            }
        }
        let [mut vars, mut places] = [vars, places].map(Vec::from_iter);
        vars.sort_unstable();
        places.sort_unstable();
        [vars, places]
    }

    fn slice(&self, results: &[Var], root: Option<usize>) -> Slice {
        let [vars, places] = self.needs(results, root);
        // The order is kept, so that an array's variables stay side by side.
        let names = Names(vars.iter().copied().zip(0..).collect());
        let body = self.copy(&mut places.iter().copied().peekable(), self.places.len(), &names);
        let results: Vec<Var> = results.iter().map(|&var| names.var(var)).collect();
        let cost = places.iter().map(|&at| 200 + 50 * self.places[at].depth).sum();
        Slice { body, vars: vars.len(), results, cost, places }
    }

    /// Copies the kept statements that come before `end`.
    fn copy(&self, kept: &mut Peekable<impl Iterator<Item = usize>>, end: usize, names: &Names) -> Vec<Stmt> {
        let mut block = Vec::new();
        while let Some(at) = kept.next_if(|&at| at < end) {
            let place = &self.places[at];
            let [first, second] = [place.middle, place.end].map(|end| self.copy(kept, end, names));
            block.push(match place.stmt {
                Stmt::Set(var, value) => Stmt::Set(names.var(*var), names.expr(value)),
                Stmt::SetElement { vars, index, value } => Stmt::SetElement {
                    vars: names.run(vars),
                    index: names.var(*index),
                    value: names.expr(value),
                },
                Stmt::If(condition, ..) => Stmt::If(names.expr(condition), first, second),
                &Stmt::Loop { counted, site, .. } => Stmt::Loop { body: first, counted, site },
                Stmt::Pool(pool, _) => {
                    let [total, value, draws, kept] =
                        [pool.total, pool.value, pool.draws, pool.kept].map(|var| names.var(var));
                    Stmt::Pool(Pool { total, value, draws, kept, ..*pool }, first)
                }
                Stmt::Leave(condition) => Stmt::Leave(names.expr(condition)),
                Stmt::Fail(site) => Stmt::Fail(*site),
            });
        }
        block
    }
}

struct Names(FxHashMap<Var, Var>);

impl Names {
    fn var(&self, var: Var) -> Var {
        self.0[&var]
    }

    fn run(&self, vars: &Range<Var>) -> Range<Var> {
        self.var(vars.start)..self.var(vars.start) + vars.len()
    }

    fn expr(&self, expr: &Expr) -> Expr {
        let mut renamed = expr.clone();
        self.rename(&mut renamed);
        renamed
    }

    fn rename(&self, expr: &mut Expr) {
        match expr {
            Expr::Const(_) | Expr::Pick(..) => {}
            Expr::Var(var) => *var = self.var(*var),
            Expr::Lookup { index, .. } => self.rename(index),
            Expr::Element { vars, index } => {
                *vars = self.run(vars);
                self.rename(index);
            }
            Expr::Binary { left, right, .. } | Expr::Dice { count: left, sides: right, .. } => {
                [left, right].into_iter().for_each(|part| self.rename(part))
            }
        }
    }
}
