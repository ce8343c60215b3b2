//! Conditions that drop the plays that fail them: a rule's `given`, and a scenario's.

use super::Lowerer;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{self, Expr, Stmt, Var, flow};

impl Lowerer<'_> {
    /// A rule's `given`.
    pub(super) fn given(&mut self, holds: Expr, span: &Span, message: Option<&str>) {
        if holds == Expr::Const(1) {
            return;
        }
        let unworded = || span.error("never: no play meets this `given`").help("loosen it");
        self.if_none_fits.get_or_insert_with(|| message.map_or_else(unworded, Diagnostic::new));
        self.keep_if(holds);
    }

    pub(super) fn keep_if(&mut self, holds: Expr) {
        let keep = *self.keep.get_or_insert_with(|| self.code.variable());
        self.code.block.push(Stmt::Set(keep, holds));
    }
}

/// Ends a play at the first condition that it fails. What it then leaves unset is 0.
pub fn end_dropped_plays(body: Vec<Stmt>, keep: Var, results: &[Var]) -> Vec<Stmt> {
    let body = guarded(body, keep, false);
    let unset = flow::annotate(&body, results.iter().copied()).uses.inputs;
    let start = |var| Stmt::Set(var, Expr::Const((var == keep).into()));
    unset.into_iter().map(start).chain(body).collect()
}

/// The block, with all that follows a statement that may drop the play under a test of `keep`.
fn guarded(block: Vec<Stmt>, keep: Var, is_loop: bool) -> Vec<Stmt> {
    let mut runs = vec![Vec::new()];
    for stmt in block {
        let may_drop = ir::may_set(std::slice::from_ref(&stmt), |var| var == keep);
        let last = runs.len() - 1;
        runs[last].push(match stmt {
            Stmt::If(condition, then, otherwise) if may_drop => {
                Stmt::If(condition, guarded(then, keep, false), guarded(otherwise, keep, false))
            }
            Stmt::Loop { body, counted, site } if may_drop => {
                Stmt::Loop { body: guarded(body, keep, true), counted, site }
            }
            plain => plain,
        });
        match (may_drop, is_loop) {
            (true, true) => runs[last].push(Stmt::Leave(Expr::Var(keep).not())),
            (true, false) => runs.push(Vec::new()),
            _ => {}
        }
    }
    let first = runs.remove(0);
    first.into_iter().chain(runs.into_iter().map(|run| Stmt::If(Expr::Var(keep), run, Vec::new()))).collect()
}
