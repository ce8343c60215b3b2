//! Branches and loops, and how `break` and `return` become flags.
//!
//! The IR can leave a loop only from the top level of its body, and has no other jump. So `break`
//! and `return` set a flag, and what follows them is put under a test of that flag, or, where the
//! shape allows, into the arm that did not set it.

use super::Lowerer;
use super::value::{Scope, Stop, Value};
use crate::diagnostic::{Result, Span};
use crate::ir::{self, Expr, Stmt, Var};

impl<'a> Lowerer<'a> {
    /// Lowers `inside` into a block of its own, which may or may not run.
    pub(super) fn apart<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Stmt>, T)> {
        let outside = std::mem::take(&mut self.code.block);
        self.code.doubt += 1;
        let result = inside(self)?;
        self.code.doubt -= 1;
        Ok((std::mem::replace(&mut self.code.block, outside), result))
    }

    /// Lowers `arm(true)` and `arm(false)`, or only the one that a constant condition takes.
    pub(super) fn branch(
        &mut self,
        condition: Expr,
        mut arm: impl FnMut(&mut Self, bool) -> Result<()>,
    ) -> Result<()> {
        if let Expr::Const(value) = condition {
            return arm(self, value != 0);
        }
        let before = self.code.known.clone();
        let (then, ()) = self.apart(|this| arm(this, true))?;
        let after_then = std::mem::replace(&mut self.code.known, before);
        let (otherwise, ()) = self.apart(|this| arm(this, false))?;
        self.code.known.retain(|var, value| after_then.get(var) == Some(value));
        self.code.block.push(Stmt::If(condition, then, otherwise));
        Ok(())
    }

    /// A [`Self::branch`] whose arms give values.
    pub(super) fn choose(
        &mut self,
        condition: Expr,
        span: &Span,
        mut arm: impl FnMut(&mut Self, bool) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        if let Expr::Const(value) = condition {
            return arm(self, value != 0);
        }
        let result = self.code.variable();
        self.branch(condition, |this, taken| {
            let value = drawn_number(arm(this, taken)?, span)?;
            this.code.set(result, value);
            Ok(())
        })?;
        let value = self.code.read(result);
        self.code.known.remove(&result);
        Ok(Value::Int(value))
    }

    /// Lowers `rest` to run only while `flag` is 0. The flag was 0 before the statements from
    /// `since` on, if that is known.
    pub(super) fn unless(
        &mut self,
        flag: Var,
        since: Option<usize>,
        mut rest: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.branch(Expr::Var(flag), |this, stopped| {
            this.code.known.insert(flag, stopped.into());
            if stopped { Ok(()) } else { rest(this) }
        })?;
        let block = &mut self.code.block;
        if let (Some(since), Some((Stmt::If(_, _, rest), earlier))) = (since, block.split_last_mut())
            && let Some(open) = open_end(&mut earlier[since..], flag)
        {
            open.append(rest);
            block.pop();
        }
        Ok(())
    }

    /// Leaves the loop here in the trials that have set its flag.
    pub(super) fn leave(&mut self, flag: Var) {
        let sets_it = [Stmt::Set(flag, Expr::Const(1))];
        let just_breaks = |last: &mut Stmt| matches!(last, Stmt::If(_, then, otherwise) if *then == sets_it && otherwise.is_empty());
        let condition = match self.code.block.pop_if(just_breaks) {
            Some(Stmt::If(condition, ..)) => condition,
            _ => self.code.read(flag),
        };
        self.leave_if(condition);
        self.code.known.insert(flag, 0);
    }

    pub(super) fn leave_if(&mut self, condition: Expr) {
        if condition != Expr::Const(0) {
            self.code.block.push(Stmt::Leave(condition));
        }
    }

    /// Lowers an IR loop. `pass` lowers one pass, with the loop's stop in scope.
    pub(super) fn repeat(
        &mut self,
        counted: bool,
        span: &Span,
        scope: &mut Scope<'a>,
        pass: impl FnOnce(&mut Self, &mut Scope<'a>, Var) -> Result<()>,
    ) -> Result<()> {
        let flag = self.code.variable();
        self.code.block.push(Stmt::Set(flag, Expr::Const(0)));
        // A later pass starts from what an earlier one left, so nothing is known inside.
        let mut known = std::mem::take(&mut self.code.known);
        self.code.known.insert(flag, 0);
        scope.stops.push(Stop { flag, leaves_at: Some(self.code.doubt + 1) });
        let (body, ()) = self.apart(|this| pass(this, scope, flag))?;
        scope.stops.pop();
        ir::assigned(&body, &mut |var| {
            known.remove(&var);
        });
        self.code.known = known;
        let site = self.site(span, None);
        self.code.block.push(Stmt::Loop { body, counted, site });
        Ok(())
    }

    /// Lowers copies of a loop's body, one after another, with a stop for `break` in scope.
    pub(super) fn unroll(
        &mut self,
        scope: &mut Scope<'a>,
        copies: impl FnOnce(&mut Self, &mut Scope<'a>) -> Result<()>,
    ) -> Result<()> {
        let flag = self.code.variable();
        self.code.set(flag, Expr::Const(0));
        scope.stops.push(Stop { flag, leaves_at: None });
        copies(self, scope)?;
        scope.stops.pop();
        self.code.known.remove(&flag);
        Ok(())
    }
}

/// A value that a draw chooses must be a number.
pub(super) fn drawn_number(value: Value, span: &Span) -> Result<Expr> {
    match value {
        Value::Int(_) | Value::Nothing => value.into_int(span),
        _ => Err(span
            .error("only a number can depend on a draw")
            .help("use the word inside each branch, or pick it with `draw NAME from [...] { ... }`")),
    }
}

/// The one arm at the end of `block` that is reached exactly when `flag` has not been set.
fn open_end(block: &mut [Stmt], flag: Var) -> Option<&mut Vec<Stmt>> {
    let (Stmt::If(_, then, otherwise), earlier) = block.split_last_mut()? else { return None };
    let sets_it = Stmt::Set(flag, Expr::Const(1));
    let open = match (then.contains(&sets_it), otherwise.contains(&sets_it)) {
        _ if may_set(earlier, flag) => return None,
        (true, false) => otherwise,
        (false, true) => then,
        _ => return None,
    };
    if may_set(open, flag) { open_end(open, flag) } else { Some(open) }
}

fn may_set(block: &[Stmt], flag: Var) -> bool {
    let mut found = false;
    ir::assigned(block, &mut |var| found |= var == flag);
    found
}
