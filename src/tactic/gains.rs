//! The part of a program that bears on a tactic, with the aim turned into gains along the way.
//!
//! Going backwards, the aim is a weighted sum of variables. Each assignment to one of those passes
//! its weight on, or else is a gain. So a total is no part of the state, however large it grows.

use std::collections::BTreeMap;

use crate::ir::{Choices, Expr, Halt, Op, Program, SiteId, Stmt, Var};
use crate::solve::budget::{Budget, PER_STATEMENT};

/// What each variable counts for in the aim, from some place on.
type Weights = BTreeMap<Var, i32>;

/// A body that adds up the aim in the variable after the program's last. It keeps every choice, and
/// whatever can fail by the rule's own word or go on for ever.
pub fn body(program: &Program, choices: &Choices, aim: Var, budget: &mut Budget) -> Result<Vec<Stmt>, Halt> {
    let is_kept = vec![false; program.vars];
    let mut gains = Gains { choices, is_kept, has_kept_more: true, visited: 0 };
    loop {
        gains.has_kept_more = false;
        let (mut weights, mut last) = (Weights::new(), Vec::new());
        gains.add(&Expr::Var(aim), 1, &mut weights, &mut last);
        let body = gains.block(&program.body, &mut weights, &Weights::new());
        budget.spend(std::mem::take(&mut gains.visited) * PER_STATEMENT)?;
        if !gains.has_kept_more {
            return Ok([body, last].concat());
        }
    }
}

struct Gains<'c> {
    choices: &'c Choices,
    /// Whether each variable must be part of the state. Such a one has no weight.
    is_kept: Vec<bool>,
    has_kept_more: bool,
    visited: u64,
}

impl Gains<'_> {
    fn keep(&mut self, var: Var) {
        self.has_kept_more |= !std::mem::replace(&mut self.is_kept[var], true);
    }

    /// Where two ways meet, a variable can have a weight only if it has the same on both.
    fn meet(&mut self, ours: &Weights, theirs: &Weights) {
        let differing = ours.keys().chain(theirs.keys()).filter(|var| ours.get(var) != theirs.get(var));
        differing.for_each(|&var| self.keep(var));
    }

    fn is_needed(&mut self, stmt: &Stmt, weights: &Weights) -> bool {
        let mut is_needed = false;
        stmt.walk(&mut |stmt| {
            self.visited += 1;
            is_needed |= matches!(stmt, Stmt::Fail(_) | Stmt::Loop { counted: false, .. })
                || self.choices.choice_point_at(stmt).is_some()
                || stmt.sets().any(|var| self.is_kept[var] || weights.contains_key(&var));
        });
        is_needed || matches!(stmt, Stmt::Leave(_))
    }

    fn block(&mut self, block: &[Stmt], weights: &mut Weights, on_leaving: &Weights) -> Vec<Stmt> {
        let mut kept = Vec::new();
        for stmt in block.iter().rev() {
            weights.retain(|&var, weight| *weight != 0 && !self.is_kept[var]);
            if let Some(at) = self.choices.choice_point_at(stmt) {
                let choice_point = &self.choices.choice_points[at];
                choice_point.reads(&mut |var| self.keep(var));
                self.keep(choice_point.pick);
            }
            match stmt {
                Stmt::Set(var, value) if !self.is_kept[*var] => {
                    if let Some(weight) = weights.remove(var) {
                        self.add(value, weight, weights, &mut kept);
                    }
                }
                _ if self.is_needed(stmt, weights) => {
                    stmt.mentions(&mut |var| self.keep(var));
                    kept.push(self.inside(stmt, weights, on_leaving));
                }
                _ => {}
            }
        }
        weights.retain(|&var, weight| *weight != 0 && !self.is_kept[var]);
        kept.reverse();
        kept
    }

    fn inside(&mut self, stmt: &Stmt, weights: &mut Weights, on_leaving: &Weights) -> Stmt {
        let mut other = weights.clone();
        let [first, second] = stmt.blocks();
        let kept = match stmt {
            Stmt::If(condition, ..) => {
                let then = self.block(first, weights, on_leaving);
                Stmt::If(condition.clone(), then, self.block(second, &mut other, on_leaving))
            }
            &Stmt::Loop { counted, site, .. } => {
                Stmt::Loop { body: self.block(first, &mut other, weights), counted, site }
            }
            Stmt::Pool(pool, _) => Stmt::Pool(*pool, self.block(first, &mut other, weights)),
            Stmt::Leave(_) => {
                other.clone_from(on_leaving);
                stmt.clone()
            }
            _ => stmt.clone(),
        };
        self.meet(weights, &other);
        kept
    }

    /// Counts a value so many times towards the aim.
    fn add(&mut self, value: &Expr, weight: i32, weights: &mut Weights, kept: &mut Vec<Stmt>) {
        let sign = |op| if op == Op::Sub { -1 } else { 1 };
        match value {
            Expr::Const(0) => {}
            &Expr::Var(var)
                if !self.is_kept[var]
                    && let Some(sum) = weight.checked_add(weights.get(&var).map_or(0, |&own| own)) =>
            {
                weights.insert(var, sum);
            }
            &Expr::Binary { op: op @ (Op::Add | Op::Sub), ref left, ref right, .. }
                if let Some(signed) = weight.checked_mul(sign(op)) =>
            {
                self.add(left, weight, weights, kept);
                self.add(right, signed, weights, kept);
            }
            Expr::Binary { op: Op::Mul, left, right, .. }
                if let (&Expr::Const(factor), other) | (other, &Expr::Const(factor)) =
                    (&**left, &**right)
                    && let Some(product) = weight.checked_mul(factor) =>
            {
                self.add(other, product, weights, kept);
            }
            _ => {
                value.reads(&mut |var| self.keep(var));
                let (gain, nowhere) = (self.is_kept.len(), SiteId::NOWHERE);
                let amount = match weight {
                    1 => value.clone(),
                    _ => Expr::binary(Op::Mul, value.clone(), Expr::Const(weight), nowhere),
                };
                kept.push(Stmt::Set(gain, Expr::binary(Op::Add, Expr::Var(gain), amount, nowhere)));
            }
        }
    }
}
