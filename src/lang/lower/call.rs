//! Calls: a function is written out in each place that calls it.

use super::Lowerer;
use super::scope::{Exit, Region, Scope};
use super::store::Phi;
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir;
use crate::ir::Expr::Const;
use crate::lang::tree::{Function, Node, Stmt, StmtKind};

impl<'a> Lowerer<'a> {
    /// Calls one of the event's functions with arguments that are safe to use again.
    pub(super) fn call(
        &mut self,
        function: usize,
        arguments: Vec<Value<'a>>,
        span: &'a Span,
    ) -> Result<Value<'a>> {
        let function = &self.play.event.functions[function];
        for (name, value) in function.arguments.iter().zip(&arguments) {
            self.label(&name.text, value, false);
        }
        let scope = &mut Scope::with_locals(arguments);
        self.within(span, |this| {
            this.in_scope(scope, |this| match &function.body[..] {
                [Stmt { kind: StmtKind::Return(Some(value)), .. }] => this.expr(value),
                _ => this.inline(function),
            })
        })
    }

    /// Lowers what is used at `span`, so that errors in built-in code point at the user's call.
    pub(super) fn within<T>(
        &mut self,
        span: &'a Span,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.user_call;
        self.user_call = if span.source.built_in { outer } else { Some(span) };
        let result = inside(self).map_err(|error| error.at(span));
        self.user_call = outer;
        result
    }

    fn inline(&mut self, function: &'a Function) -> Result<Value<'a>> {
        let (start, flag) = (self.code.block.len(), self.code.variable());
        self.code.known.insert(flag, 0);
        self.scope.exits.push(Exit { flag, region: Region::Inline });
        self.scope.returned = Phi::at(self.code.branch_depth);
        self.block(&function.body, [])?;

        if self.scope.may_have_returned {
            let (name, held) = (&function.name, self.scope.returned.var);
            if held.is_some() && self.code.known.get(&flag) != Some(&1) {
                let message = format!("`{}` can end without a value; add a last `return`", name.text);
                self.unless(flag, None, |this| this.fail(&name.span, &message))?;
            }
            let cleared = held.into_iter().chain([flag]).map(|var| ir::Stmt::Set(var, Const(0)));
            self.code.block.splice(start..start, cleared);
        }
        self.code.known.remove(&flag);
        let returned = std::mem::take(&mut self.scope.returned);
        Ok(self.take(returned))
    }

    pub(super) fn return_from(&mut self, value: Option<&'a Node>) -> Result<()> {
        if let Some(node) = value {
            let value = self.expr(node)?;
            let mut returned = std::mem::take(&mut self.scope.returned);
            self.put(&mut returned, value, &node.span)?;
            self.scope.returned = returned;
        }
        if self.scope.returned.is_sure_at(self.code.branch_depth) {
            self.code.known.extend(self.scope.exits.iter().map(|exit| (exit.flag, 1)));
        } else {
            self.scope.may_have_returned = true;
            self.scope.exits.iter().for_each(|exit| self.code.set(exit.flag, Const(1)));
        }
        Ok(())
    }
}
