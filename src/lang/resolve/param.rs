//! An event's parameters: its own, the shared ones that it mentions, those of the events that it
//! plays, and a scenario's free names.

use std::sync::Arc;

use super::Resolver;
use super::scope::{Context, Local};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::ast::{self, Body, Name, Takes};
use crate::lang::definition::Definition;
use crate::lang::signature::Parameter;
use crate::lang::tree::{Event, Kind, Node, Param, Place};
use crate::text::names::advise;

impl Resolver<'_> {
    /// Reads a formula over these parameters, and gives their names by position.
    pub fn formula<'p>(
        &mut self,
        formula: &ast::Expr,
        params: impl Iterator<Item = &'p Parameter>,
    ) -> Result<(Node, Vec<Name>)> {
        for param in params {
            self.add_param(param.clone());
        }
        let root = self.in_context(Context::Claim, |this| this.number(formula))?;
        Ok((root, self.draft.event.params.values().map(|param| param.declared.name.clone()).collect()))
    }

    /// Adds a parameter, or puts it in the place of the one that has its name.
    fn add_param(&mut self, declared: Parameter) -> usize {
        let draft = &mut self.draft;
        let known = draft.event.params.get_full(&declared.name.key).filter(|old| !draft.free.remove(&old.0));
        let order = known.map_or(draft.placed, |(_, _, old)| old.order);
        draft.placed += 1;
        let key = declared.name.key.clone();
        draft.event.params.insert_full(key, Param::new(declared, order)).0
    }

    pub(super) fn declare(&mut self, param: &ast::Param) -> Result<usize> {
        let shared = matches!(param.takes, Takes::Shared).then(|| self.book.shared_param(&param.name));
        let model = shared.flatten().unwrap_or(param);
        let (domain, selection) = self.domain(&model.name, &model.takes)?;
        let at = self.add_param(Parameter {
            phrases: if param.phrases.is_empty() { &model.phrases } else { &param.phrases }.clone(),
            doc: if param.doc.is_empty() { &model.doc } else { &param.doc }.clone(),
            domain,
            default: model.default.clone(),
            fill: param.fill.as_ref().or(model.fill.as_ref()).cloned(),
            applies: param.applies.as_ref().or(model.applies.as_ref()).cloned(),
            ..Parameter::free(&model.name)
        });
        self.draft.event.params[at].selection = selection;
        Ok(at)
    }

    /// Takes on a parameter that is declared outside any event.
    pub(super) fn shared_param(&mut self, shared: &Arc<Definition>, used: &Name) -> Result<usize> {
        let Body::Param(param) = &shared.item.body else { return Err(no_parameter(&self.draft.event, used)) };
        self.draft.reach(shared, 0);
        self.enter(shared, used, |this| {
            let at = this.declare(param)?;
            this.default(at).map(|()| at)
        })
    }

    /// Reads the code in a parameter's declaration, which may name the others.
    pub(super) fn default(&mut self, at: usize) -> Result<()> {
        let Parameter { domain, default, fill, applies, .. } = self.draft.event.params[at].declared.clone();
        self.in_context(Context::Event, |this| {
            this.scope.default_of = Some(at);
            if let Some(short) = domain.short_names() {
                this.named_param(&short.by)?;
            }
            let value = |this: &mut Self, value: &ast::Expr| {
                this.expr(value).inspect(|value| this.lints.check_word(&domain.ty(), value))
            };
            let default = this.optional(default.as_ref(), value)?;
            let fill = this.optional(fill.as_ref().map(|fill| &fill.value), value)?;
            let applies = this.optional(applies.as_ref(), Self::number)?;
            let param = &mut this.draft.event.params[at];
            (param.default, param.fill, param.applies) = (default, fill, applies);
            Ok(())
        })
    }

    /// The parameter of this name, if one is declared. Reading one that was only being passed on
    /// makes it this event's own, with all that its default needs.
    pub(super) fn own_param(&mut self, name: &Name) -> Result<Option<usize>> {
        let found = self.draft.event.params.get_index_of(&name.key);
        let Some(at) = found.filter(|at| !self.draft.free.contains(at)) else { return Ok(None) };
        if std::mem::take(&mut self.draft.event.params[at].is_passed_on) {
            self.default(at)?;
        }
        Ok(Some(at))
    }

    /// This event's parameter for one that a played event has.
    pub(super) fn take_over(&mut self, event: usize, theirs: usize) -> Result<usize> {
        let declared = &self.events[event].params[theirs].declared;
        let known = self.draft.event.params.get_index_of(&declared.name.key);
        if let Some(ours) = known.filter(|ours| !self.draft.free.contains(ours)) {
            return Ok(ours);
        }
        let ours = self.add_param(declared.clone());
        let param = &mut self.draft.event.params[ours];
        (param.origin, param.is_passed_on) = (Some((event, theirs)), known.is_none());
        known.map_or(Ok(()), |_| self.default(ours)).map(|()| ours)
    }

    /// A name that a scenario uses as a number of its own, unless something comes to declare it.
    pub(super) fn free_param(&mut self, name: &Name, if_misspelt: Option<Diagnostic>) -> Kind {
        let at = self.draft.event.params.get_index_of(&name.key).unwrap_or_else(|| {
            let at = self.add_param(Parameter { if_misspelt, ..Parameter::free(name) });
            self.draft.free.insert(at);
            at
        });
        self.param(at)
    }

    /// A use of the parameter at this position.
    pub(super) fn param(&mut self, at: usize) -> Kind {
        self.scope.reads.insert(at);
        Kind::Place(Place::Param(at))
    }

    /// The free names that nothing has declared go last, in their order.
    pub(super) fn settle_free_params(&mut self) {
        for at in self.draft.free.drain() {
            self.draft.event.params[at].order += self.draft.placed;
        }
        self.draft.placed *= 2;
    }

    /// Notes that a call of `callee` reads a parameter, which a local of that name will not change.
    pub(super) fn note_read(&mut self, param: usize, callee: &Name) {
        self.scope.reads.insert(param);
        let name = &self.draft.event.params[param].declared.name;
        let hiding =
            self.scope.find(name).filter(|&at| !matches!(self.scope.locals[at].1, Local::Outcome(_)));
        if hiding.is_some() && !callee.span.source.built_in {
            let (callee_name, name) = (&callee.text, &name.text);
            let warning =
                format!("`{callee_name}` uses the parameter `{name}`, not the `{name}` declared here");
            let advice = format!(
                "to change the parameter itself, write `param.{name} = ...`; or else rename this one"
            );
            self.lints.check(&callee.span, name, || Some(Diagnostic::new(warning).help(advice)));
        }
    }
}

pub(super) fn no_parameter(event: &Event, name: &Name) -> Diagnostic {
    let known = event.open_params().into_iter().map(|param| &param.1.declared.name.text);
    let error = name.span.error(format!("`{}` has no parameter `{}`", event.name(), name.text));
    error.help_if(advise(&name.text, known))
}
