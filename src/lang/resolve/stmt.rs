//! Statements.

use super::Resolver;
use super::scope::{Context, Local};
use crate::diagnostic::Result;
use crate::lang::ast::{self, ExprKind, Name};
use crate::lang::tree::{Arm, Declaration, Kind, Node, Place, Stmt, StmtKind};
use crate::lang::types::{Sort, Type};

impl Resolver<'_> {
    pub(super) fn sequence(&mut self, body: &[ast::Stmt]) -> Result<Vec<Stmt>> {
        let resolve = |stmt: &ast::Stmt| {
            let _level = self.budget.descend(&stmt.span)?;
            Ok(Stmt { kind: self.stmt(stmt)?, span: stmt.span.clone() })
        };
        body.iter().map(resolve).collect()
    }

    /// A block, with these names bound in it.
    fn block(&mut self, body: &[ast::Stmt], bound: &[(&Name, Type)]) -> Result<Vec<Stmt>> {
        let outside = self.scope.locals.len();
        bound.iter().for_each(|(name, ty)| self.scope.bind(name, Local::Fixed(ty.clone())));
        let body = self.sequence(body)?;
        self.scope.keep(outside);
        Ok(body)
    }

    fn loop_body(&mut self, body: &[ast::Stmt], bound: &[(&Name, Type)]) -> Result<Vec<Stmt>> {
        let outside = self.scope.continues.replace(false);
        let body = self.block(body, bound)?;
        Ok(match std::mem::replace(&mut self.scope.continues, outside) {
            Some(true) => vec![Stmt { span: body[0].span.clone(), kind: StmtKind::Pass(body) }],
            _ => body,
        })
    }

    fn stmt(&mut self, stmt: &ast::Stmt) -> Result<StmtKind> {
        use ast::StmtKind as Written;
        let misplaced = |keyword: &str, place: &str, help: &str| {
            Err(stmt.span.error(format!("`{keyword}` outside {place}")).help(help))
        };
        let in_function = self.scope.context == Context::Definition;
        Ok(match &stmt.kind {
            Written::Let(name, value) => {
                let value = self.expr(value)?;
                self.scope.bind(name, Local::Fixed(value.ty.clone()));
                StmtKind::Let(name.clone(), value)
            }
            Written::Var(name, start) => {
                let (start, variable) = (self.expr(start)?, self.variable(name, self.scope.instance));
                self.draft.widen_variable(variable, &start.ty);
                self.scope.bind(name, Local::Variable(variable));
                StmtKind::Var(Declaration { name: name.clone(), variable, start })
            }
            Written::Assign(target, op, value) => {
                let target = self.target(target)?;
                let value = if op.is_some() { self.number(value) } else { self.expr(value) }?;
                self.assign(&target, op.map_or_else(|| value.ty.clone(), |_| Type::number()))?;
                if let Kind::Place(Place::Param(_)) = target.kind {
                    self.lints.check_word(&target.ty, &value);
                }
                StmtKind::Assign(target.into(), *op, value)
            }
            Written::If(test, then, otherwise) => {
                StmtKind::If(self.number(test)?, self.block(then, &[])?, self.block(otherwise, &[])?)
            }
            Written::While(test, body) => StmtKind::While(self.number(test)?, self.loop_body(body, &[])?),
            Written::Count(counter, ends, body) => {
                let ends = [self.number(&ends[0])?, self.number(&ends[1])?];
                let body = self.loop_body(body, &[(counter, Type::number())])?;
                StmtKind::Count(counter.clone(), ends.into(), body)
            }
            Written::Each(element, list, body) => {
                let list = self.expr(list)?;
                let body = self.loop_body(body, &[(element, list.ty.elements())])?;
                StmtKind::Each(element.clone(), list, body)
            }
            Written::Draw { item, count, kit, body } => {
                let (kit, items) = self.kit_and_items(kit)?;
                let bound = [(count.as_ref().unwrap_or(item), Type::number()), (item, items)];
                StmtKind::Draw(kit.into(), self.block(body, &bound)?)
            }
            Written::Give(kit) => StmtKind::Give(self.give(kit, &stmt.span)?.into()),
            Written::Match(cases) => StmtKind::Match(self.cases(cases, |this, body| this.block(body, &[]))?),
            Written::Choice(arms, seen) => {
                let seen = self.choice(seen, &stmt.span)?;
                let arm = |ast::Arm { name, guard, body }: &ast::Arm| {
                    let guard = self.optional(guard.as_ref(), Self::number)?;
                    Ok(Arm { name: name.clone(), guard, body: self.block(body, &[])? })
                };
                StmtKind::Choice(arms.iter().map(arm).collect::<Result<_>>()?, seen)
            }
            Written::Break | Written::Continue if self.scope.continues.is_none() => {
                return misplaced(stmt.span.text(), "a loop", "in a function, use `return`");
            }
            Written::Return(_) if !in_function => {
                return misplaced("return", "a function", "an event reports with `outcome`");
            }
            Written::Outcome(..) if in_function => {
                return misplaced("outcome", "an event", "a function answers with `return`");
            }
            Written::Break => StmtKind::Break,
            Written::Continue => {
                self.scope.continues = Some(true);
                StmtKind::Continue
            }
            Written::Return(value) => {
                let value = self.optional(value.as_ref(), Self::expr)?;
                let ty = value.as_ref().map_or_else(|| Sort::Nothing.into(), |value| value.ty.clone());
                self.scope.returns.widen(&ty);
                StmtKind::Return(value)
            }
            Written::Outcome(name, description, value) => {
                let is_new_local = !matches!(&value.kind, ExprKind::Name(itself) if itself.key == name.key);
                let value = self.expr(value)?;
                if is_new_local {
                    self.scope.bind(name, Local::Outcome(value.ty.clone()));
                }
                let (outcome, layer) = (self.outcome(name, description, &value)?, self.draft.layer);
                StmtKind::Outcome { outcome, layer, value, is_new_local }
            }
            Written::Require(test, message) => StmtKind::Require(self.number(test)?, message.clone()),
            Written::Given(test, message) => StmtKind::Given(self.number(test)?, message.clone()),
            Written::Remark(remark, texts) => StmtKind::Remark(*remark, self.exprs(texts)?),
            Written::Call(call) => StmtKind::Call(self.expr(call)?),
        })
    }

    /// What stands before `=`. Naming a `var` there is no use of its value.
    fn target(&mut self, target: &ast::Expr) -> Result<Node> {
        match &target.kind {
            ExprKind::Name(name) if let Some(at) = self.scope.find(name) => {
                Ok(Node::number(Kind::Place(Place::Local(at)), &target.span))
            }
            _ => self.expr(target),
        }
    }

    /// Notes that something of this type is put in the target, if that can be done.
    fn assign(&mut self, target: &Node, ty: Type) -> Result<()> {
        let variable = match &target.kind {
            Kind::Index(parts) => return self.assign(&parts[0], ty.list_of()),
            Kind::Place(Place::Local(at)) if let Local::Variable(variable) = self.scope.locals[*at].1 => {
                variable
            }
            Kind::Place(Place::State(state)) => self.draft.event.states[*state].variable,
            Kind::Place(Place::Param(param)) => {
                self.draft.event.params[*param].is_assigned = true;
                return Ok(());
            }
            Kind::Unknown => return Ok(()),
            _ => {
                let text = target.span.text();
                let error = target.span.error(format!("`{text}` cannot be assigned to"));
                return Err(error.help(format!(
                    "only a `var` or a parameter can; copy it first with `var copy = {text}`"
                )));
            }
        };
        self.draft.widen_variable(variable, &ty);
        Ok(())
    }
}
