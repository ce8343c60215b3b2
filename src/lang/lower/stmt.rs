//! Statements.

use super::Lowerer;
use super::member::elements;
use super::scope::{Binding, Region};
use super::store::Store;
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Op, Var};
use crate::lang::ast::Name;
use crate::lang::tree::{Declaration, Kind, Node, Place, Stmt, StmtKind};

/// Short loops are written out, so that their counter folds into the code, up to this many copies.
const MOST_COPIES: i64 = 6;

impl<'a> Lowerer<'a> {
    /// Lowers a block, whose first locals have these values.
    pub(super) fn block(
        &mut self,
        body: &'a [Stmt],
        bound: impl IntoIterator<Item = Value<'a>>,
    ) -> Result<()> {
        let outside = self.scope.locals.len();
        self.scope.locals.extend(bound.into_iter().map(Binding::Fixed));
        self.sequence(body)?;
        for binding in self.scope.locals.drain(outside..) {
            if let Binding::Assignable(store) = binding {
                self.code.forget(store.vars);
            }
        }
        Ok(())
    }

    /// Lowers statements in turn, each for the trials that have not yet stopped.
    pub(super) fn sequence(&mut self, body: &'a [Stmt]) -> Result<()> {
        let mut last_began = None;
        for (at, stmt) in body.iter().enumerate() {
            let _level = self.budget.descend(&stmt.span)?;
            if let Some(&exit) = self.scope.exits.last() {
                match self.code.known.get(&exit.flag) {
                    Some(0) => {}
                    Some(_) => break,
                    None if exit.region == (Region::Loop { leaves_at: self.code.branch_depth }) => {
                        self.leave(exit.flag)
                    }
                    None => {
                        return self.unless(exit.flag, last_began, |this| this.sequence(&body[at..]));
                    }
                }
            }
            last_began = Some(self.code.block.len());
            self.stmt(stmt)?;
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> Result<()> {
        let span = &stmt.span;
        match &stmt.kind {
            StmtKind::Let(name, node) => {
                let value = self.named(node)?;
                self.label(&name.text, &value, self.play.event.is_truth(node));
                self.scope.locals.push(Binding::Fixed(value));
            }
            StmtKind::Var(declaration) => {
                let store = self.declaration(declaration)?;
                self.scope.locals.push(Binding::Assignable(store));
            }
            StmtKind::Assign(target, op, value) => self.assign(target, *op, value, span)?,
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.int(condition)?;
                self.branch(condition, |this, taken| this.block(if taken { then } else { otherwise }, []))?;
            }
            StmtKind::While(condition, body) => self.repeat(false, span, |this, flag| {
                let goes_on = this.int(condition)?;
                this.leave_if(goes_on.not());
                this.pass(body, None, flag)
            })?,
            StmtKind::Count(counter, ends, body) => {
                let ends = [self.named_int(&ends[0])?, self.named_int(&ends[1])?];
                self.count(counter, ends, body, span)?;
            }
            StmtKind::Each(element, list, body) => {
                let value = self.named(list)?;
                self.split(value, |this, value| {
                    this.each(element, elements(value, list)?.iter().cloned(), body, span)
                })?;
            }
            StmtKind::Pass(body) => self.with_exit(Region::Pass, |this| this.block(body, []))?,
            StmtKind::Draw(kit, body) => self.draw(kit, body)?,
            StmtKind::Give(kit) => self.roll_kit(kit, &mut Self::give)?,
            StmtKind::Match(cases) => {
                self.matching(cases, &mut |this, arm| arm.map_or(Ok(()), |body| this.block(body, [])))?
            }
            StmtKind::Choice(arms, seen) => self.choice(arms, seen, span)?,
            StmtKind::Break | StmtKind::Continue => {
                // A pass lies inside its loop, and `break` ends both.
                for exit in self.scope.exits.iter().rev() {
                    self.code.set(exit.flag, Expr::Const(1));
                    if exit.region != Region::Pass || matches!(stmt.kind, StmtKind::Continue) {
                        break;
                    }
                }
            }
            StmtKind::Return(value) => self.return_from(value.as_ref())?,
            StmtKind::Outcome { outcome, layer, value: node, is_new_local } => {
                let value = self.named(node)?;
                let name = &self.play.event.outcomes[*outcome].declared.name;
                self.label(&name.text, &value, self.play.event.is_truth(node));
                self.scope.locals.extend(is_new_local.then(|| Binding::Fixed(value.clone())));
                self.outcome(*outcome, *layer, value, span, &node.span)?;
            }
            StmtKind::Require(condition, message) => {
                let condition = self.int(condition)?;
                self.fail_if(condition.not(), span, message)?;
            }
            StmtKind::Given(condition, message) => {
                let holds = self.int(condition)?.truth();
                self.given(holds, span, message.as_deref());
            }
            StmtKind::Remark(remark, texts) => self.remark(*remark, texts, span)?,
            StmtKind::Call(call) => drop(self.named(call)?),
        }
        Ok(())
    }

    pub(super) fn declaration(&mut self, declaration: &'a Declaration) -> Result<Store<'a>> {
        let Declaration { name, variable, start } = declaration;
        let first = self.expr(start)?;
        let store = self.declare(first, &self.play.event.variables[*variable], &start.span)?;
        self.label_store(&name.text, &store, self.play.event.is_truth(start));
        Ok(store)
    }

    /// The target's indices are worked out first, then the value, and the old value is read last.
    fn assign(&mut self, target: &'a Node, op: Option<Op>, value: &'a Node, span: &Span) -> Result<()> {
        let store = match (self.locate(target)?, &target.kind) {
            (Binding::Assignable(store), _) => store,
            (_, &Kind::Place(Place::Param(at)))
                if op.is_none() && self.code.branch_depth == self.play.branch_depth =>
            {
                let start = self.expr(value)?;
                return self.make_assignable(at, start);
            }
            (_, Kind::Place(Place::Param(_))) => return Err(Value::Nothing.is_not("a number", &target.span)),
            _ => {
                let error = target.span.error(format!("`{}` cannot be assigned to", target.span.text()));
                return Err(error.help("only an array has elements; declare one with `var box = [0; 4]`"));
            }
        };
        let new = match op {
            None => self.expr(value)?,
            Some(op) => {
                let (amount, old) = (self.int(value)?, self.read(&store, &target.span)?);
                let old = self.number(old, &target.span)?;
                Value::Int(self.binary(op, old, amount, span))
            }
        };
        self.write(&store, new, &value.span)
    }

    /// A loop's body, and the way out for the trials that met `break` in it.
    fn pass(&mut self, body: &'a [Stmt], counter: Option<Value<'a>>, flag: Var) -> Result<()> {
        self.block(body, counter)?;
        if self.code.known.get(&flag) != Some(&0) {
            self.leave(flag);
        }
        Ok(())
    }

    /// The counter is tested before it is raised, so that it can run up to the largest number.
    fn count(&mut self, name: &Name, [first, last]: [Expr; 2], body: &'a [Stmt], span: &Span) -> Result<()> {
        if let (&Expr::Const(first), &Expr::Const(last)) = (&first, &last) {
            let (outside, passes) = (self.unrolled, i64::from(last) - i64::from(first) + 1);
            if outside * passes <= MOST_COPIES {
                self.unrolled *= passes.max(1);
                self.each(name, (first..=last).map(Value::number), body, span)?;
                self.unrolled = outside;
                return Ok(());
            }
        }
        let any = self.binary(Op::Le, first.clone(), last.clone(), span);
        self.branch(any, |this, any| {
            if !any {
                return Ok(());
            }
            let counter = this.code.variable();
            this.code.set(counter, first.clone());
            this.label(&name.text, &Value::Int(Expr::Var(counter)), false);
            this.repeat(true, span, |this, flag| {
                let count = Expr::Var(counter);
                this.pass(body, Some(Value::Int(count.clone())), flag)?;
                this.leave_if(Expr::safe(Op::Ge, count.clone(), last.clone()));
                let next = this.binary(Op::Add, count, Expr::Const(1), span);
                this.code.set(counter, next);
                Ok(())
            })
        })
    }

    fn each(
        &mut self,
        name: &Name,
        mut elements: impl Iterator<Item = Value<'a>>,
        body: &'a [Stmt],
        span: &Span,
    ) -> Result<()> {
        self.with_exit(Region::Inline, |this| {
            elements.try_for_each(|element| {
                let _level = this.budget.descend(span)?;
                this.copy(&name.text, element, body)
            })
        })
    }
}
