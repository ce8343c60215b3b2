//! Branches and loops, and how `break`, `continue` and `return` become flags.
//!
//! The IR can leave a loop only from the top level of its body, and has no other jump. So
//! each of those sets a flag, and what follows them is put under a test of that flag, or, where the
//! shape allows, into the arm that did not set it.

use super::Lowerer;
use super::scope::{Exit, Region};
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{self, Expr, Stmt, Var};

impl<'a> Lowerer<'a> {
    /// Lowers `inside` into a block of its own, which may or may not run.
    pub(super) fn in_own_block<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Stmt>, T)> {
        let outside = std::mem::take(&mut self.code.block);
        self.code.branch_depth += 1;
        let result = inside(self)?;
        self.code.branch_depth -= 1;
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
        let mut arms = self.alternatives(2, &mut |this, at| arm(this, at == 0))?;
        let (otherwise, then) = (arms.remove(1), arms.remove(0));
        self.code.block.push(Stmt::If(condition, then, otherwise));
        Ok(())
    }

    /// Lowers so many arms, of which each trial runs one. What all of them agree on stays known.
    pub(super) fn alternatives(
        &mut self,
        count: usize,
        arm: &mut impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<Vec<Vec<Stmt>>> {
        let before = self.code.known.clone();
        let mut blocks = vec![self.in_own_block(|this| arm(this, 0))?.0];
        for at in 1..count {
            let agreed = std::mem::replace(&mut self.code.known, before.clone());
            blocks.push(self.in_own_block(|this| arm(this, at))?.0);
            self.code.known.retain(|var, value| agreed.get(var) == Some(value));
        }
        Ok(blocks)
    }

    /// A [`Self::branch`] whose arms give values.
    pub(super) fn choose(
        &mut self,
        condition: Expr,
        span: &Span,
        mut arm: impl FnMut(&mut Self, bool) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        self.gather(|this, phi| {
            this.branch(condition, |this, taken| {
                arm(this, taken).and_then(|value| this.put(phi, value, span))
            })
        })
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
        let just_breaks =
            |last: &mut Stmt| matches!(last, Stmt::If(..)) && last.blocks() == [&sets_it[..], &[]];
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

    /// Lowers an IR loop. `pass` lowers one pass, with the loop's exit in scope.
    pub(super) fn repeat(
        &mut self,
        counted: bool,
        span: &Span,
        pass: impl FnOnce(&mut Self, Var) -> Result<()>,
    ) -> Result<()> {
        let flag = self.code.variable();
        self.code.block.push(Stmt::Set(flag, Expr::Const(0)));
        // A later pass starts from what an earlier one left, so nothing is known inside.
        let mut known = std::mem::take(&mut self.code.known);
        self.code.known.insert(flag, 0);
        self.scope.exits.push(Exit { flag, region: Region::Loop { leaves_at: self.code.branch_depth + 1 } });
        let (body, ()) = self.in_own_block(|this| pass(this, flag))?;
        self.scope.exits.pop();
        if !known.is_empty() {
            ir::assigned(&body, &mut |var| _ = known.remove(&var));
        }
        self.code.known = known;
        let site = self.site(span, None);
        self.code.block.push(Stmt::Loop { body, counted, site });
        Ok(())
    }

    /// Lowers straight code with an exit in scope: the copies of a loop's body, or one pass.
    pub(super) fn with_exit(
        &mut self,
        region: Region,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let flag = self.code.variable();
        self.code.set(flag, Expr::Const(0));
        self.scope.exits.push(Exit { flag, region });
        inside(self)?;
        self.scope.exits.pop();
        self.code.known.remove(&flag);
        Ok(())
    }
}

/// The one arm at the end of `block` that is reached exactly when `flag` has not been set.
fn open_end(block: &mut [Stmt], flag: Var) -> Option<&mut Vec<Stmt>> {
    let (Stmt::If(_, then, otherwise), earlier) = block.split_last_mut()? else { return None };
    let sets_it = Stmt::Set(flag, Expr::Const(1));
    let may_set = |block: &[Stmt]| ir::may_set(block, |var| var == flag);
    let open = match (then.contains(&sets_it), otherwise.contains(&sets_it)) {
        _ if may_set(earlier) => return None,
        (true, false) => otherwise,
        (false, true) => then,
        _ => return None,
    };
    if may_set(open) { open_end(open, flag) } else { Some(open) }
}
