//! A branch with many arms, of which a position picks one.

use super::Lowerer;
use super::code::lookup;
use crate::diagnostic::Result;
use crate::ir::{Expr, Op, Stmt};

impl Lowerer<'_> {
    /// Lowers each of so many arms, or only the one that a constant position picks. The position
    /// is always that of an arm, and has neither draws nor faults.
    pub(super) fn dispatch(
        &mut self,
        position: Expr,
        arms: usize,
        mut arm: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        if let Expr::Const(at) = position {
            return arm(self, at as usize);
        }
        let blocks = self.alternatives(arms, &mut arm)?;
        match as_lookup(&blocks, &position) {
            Some(stmt) => self.code.block.push(stmt),
            None => {
                let position = self.code.name(position);
                self.code.block.extend(tree(&position, 0, blocks));
            }
        }
        Ok(())
    }
}

/// One statement for arms that only set one variable to a constant, or only add a constant to one.
fn as_lookup(arms: &[Vec<Stmt>], position: &Expr) -> Option<Stmt> {
    let first = arms.iter().flatten().next()?;
    let &Stmt::Set(var, _) = first else { return None };

    let Some(update) = first.as_update() else {
        let value = |arm: &Vec<Stmt>| match &arm[..] {
            [Stmt::Set(set, value)] if *set == var => value.constant(),
            _ => None,
        };
        let values = arms.iter().map(value).collect::<Option<_>>()?;
        return Some(Stmt::Set(var, lookup(values, position.clone())));
    };
    let amount = |arm: &Vec<Stmt>| match &arm[..] {
        [] => Some(0),
        [stmt] => stmt.as_update().filter(|own| own.var == var && own.op == Op::Add)?.amount.constant(),
        _ => None,
    };
    let amount = lookup(arms.iter().map(amount).collect::<Option<_>>()?, position.clone());
    Some(Stmt::Set(var, Expr::binary(Op::Add, Expr::Var(var), amount, update.site)))
}

/// Halves the arms again and again, so that a trial passes few tests. They count from `first`.
fn tree(position: &Expr, first: usize, mut arms: Vec<Vec<Stmt>>) -> Vec<Stmt> {
    if arms.len() == 1 || arms.iter().all(Vec::is_empty) {
        return arms.swap_remove(0);
    }
    let upper = arms.split_off(arms.len() / 2);
    let middle = first + arms.len();
    let is_lower = Expr::safe(Op::Lt, position.clone(), Expr::Const(middle as i32));
    vec![Stmt::If(is_lower, tree(position, first, arms), tree(position, middle, upper))]
}
