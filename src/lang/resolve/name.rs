//! What a bare name means. The order of the search is a promise to users: a built-in name comes
//! last in their code, so that a new one breaks nobody.

use std::sync::Arc;

use super::Resolver;
use super::param::no_parameter;
use super::scope::Context;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::lang::ast::{Body, Dice, Form, Name};
use crate::lang::definition::{Definition, Space};
use crate::lang::domain::Setting;
use crate::lang::notation;
use crate::lang::primitive::Primitive;

use crate::lang::tree::{Declaration, Kind, Node, Place};

use crate::text::names::{fold, suggest};

/// What the code around a name shows of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Used {
    Anyhow,
    /// Before `.` or `[`, or beside a word. So it is no free name of a scenario's.
    NotAsNumber,
}

impl Resolver<'_> {
    pub(super) fn name(&mut self, name: &Name, used: Used) -> Result<Kind> {
        if let Some(found) = self.nearby(name)? {
            return Ok(found);
        }
        let (book, context) = (self.book, self.scope.context.clone());
        let own = book.find_own(Space::Value, name);
        let shared = book.find(Space::Value, name);
        // A function's own file knows nothing of the parameters of the events that will call it.
        let before_params = if name.span.source.built_in { shared } else { own }
            .filter(|found| context == Context::Definition && found.item.form != Form::Param);
        if before_params.is_none()
            && let Some(param) = self.own_param(name)?
        {
            return Ok(self.param(param));
        }
        let is_number = used == Used::Anyhow;
        let definition = match context {
            Context::Claim => return Err(no_parameter(&self.draft.event, name)),
            Context::Expression if is_number => own,
            Context::Scenario => shared.filter(|found| !found.is_built_in()),
            _ => shared,
        };
        if let Some(definition) = definition {
            return self.shared(definition, name);
        }
        let is_supplied = self.supplied.iter().any(|supplied| supplied.key == name.key);
        // Standalone from any event, a name such as `d1r` may yet be a parameter.
        let is_standalone = self.draft.context == Context::Standalone;
        if let Some(named) =
            notation::dice(&name.text).filter(|_| is_number && !is_supplied && !is_standalone)
        {
            return Ok(dice(named.map_err(|error| error.at(&name.span))?, &name.span));
        }
        let game =
            book.own_game.as_ref().filter(|_| !name.span.source.built_in).or(book.built_in_game.as_ref());
        match (name.key.as_str(), &context, game) {
            (_, Context::Expression, _) if is_number => Ok(self.free_param(name, None)),
            ("none" | "nothing", ..) => Ok(Kind::Nothing),
            (_, Context::Scenario, _) if is_number => Ok(self.free_param(name, Some(self.unknown(name)))),
            _ if is_standalone => Ok(Kind::Unknown),
            ("game", _, Some(Setting::Row(games, row))) => Ok(Kind::Game(Arc::clone(games), *row)),
            (_, Context::Row(table), _) => Err(table.no_column(&name.key).at(&name.span)),
            _ => Err(self.unknown(name)),
        }
    }

    /// A column of the row at hand, a local, a kit of the same set, or an outcome.
    fn nearby(&mut self, name: &Name) -> Result<Option<Kind>> {
        if let Context::Row(table) = &self.scope.context
            && table.column(&name.key).is_some()
        {
            // In a `where`, the row is the first local.
            let row = self.typed(Kind::Place(Place::Local(0)), &name.span);
            return Ok(Some(Kind::Field(row.into(), name.clone().into())));
        }
        if let Some(at) = self.scope.find(name) {
            return Ok(Some(Kind::Place(Place::Local(at))));
        }
        if let Some(set) = self.scope.kits
            && let Some(at) = self.draft.event.kits[set].get_index_of(&name.key)
        {
            return Ok(Some(Kind::Kit(set, at)));
        }
        if self.scope.context != Context::Scenario {
            return Ok(None);
        }
        if self.is_total(&name.key) {
            self.scope.total = Some(name.span.clone());
        }
        match self.outcome_type(&name.key) {
            None if self.draft.event.outcomes.contains_key(&name.key) => Err(self.unchecked(name)),
            found => Ok(found.map(|_| Kind::Outcome(name.key.clone()))),
        }
    }

    /// `param.NAME`.
    pub(super) fn named_param(&mut self, name: &Name) -> Result<Kind> {
        let param = match (self.own_param(name)?, self.book.find(Space::Value, name)) {
            (Some(param), _) => param,
            (None, Some(shared)) if shared.item.form == Form::Param => self.shared_param(shared, name)?,
            _ if self.draft.context == Context::Standalone => return Ok(Kind::Unknown),
            _ => return Err(no_parameter(&self.draft.event, name)),
        };
        Ok(self.param(param))
    }

    /// Something that is defined outside any function.
    fn shared(&mut self, definition: &Arc<Definition>, name: &Name) -> Result<Kind> {
        Ok(match definition.item.form {
            Form::Param => self.shared_param(definition, name).map(|param| self.param(param))?,
            Form::Var => Kind::Place(Place::State(self.state(definition, name)?)),
            Form::Table => {
                self.draft.reach(definition, 0);
                Kind::Table(self.table(name)?)
            }
            Form::Kits => Kind::Kits(self.kits(definition, name)?),
            _ => self.call_definition(definition, name, Vec::new())?,
        })
    }

    /// The position of a shared `var`.
    fn state(&mut self, definition: &Arc<Definition>, used: &Name) -> Result<usize> {
        self.refuse_recursion(definition, used)?;
        let at = self.draft.event.states.len();
        if let Some(known) = self.draft.reach(definition, at) {
            return Ok(known);
        }
        let variable = self.variable(&definition.item.name, 0);
        let name = definition.item.name.clone();
        self.draft.event.states.push(Declaration { name, variable, start: Node::int(0, &used.span) });
        if let Body::Var(start) = &definition.item.body {
            let start = self.enter(definition, used, |this| this.expr(start))?;
            self.draft.widen_variable(variable, &start.ty);
            self.draft.event.states[at].start = start;
        }
        Ok(at)
    }

    /// The position of the `var` that is declared with this name.
    pub(super) fn variable(&mut self, name: &Name, instance: usize) -> usize {
        let entry = self.draft.inferred.variables.entry((std::ptr::from_ref(name), instance));
        let at = entry.index();
        entry.or_default();
        at
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        let event = &self.draft.event;
        let near = self.scope.locals.iter().map(|local| &local.0.key).chain(event.params.keys()).cloned();
        let results = event.result_names().map(|result| fold(&result));
        let advice = notation::advantage(&name.text, "1d20")
            .or_else(|| suggest(&name.text, near.chain(results)))
            .or_else(|| self.book.advise(Space::Value, name));
        let error = name.span.error(format!("there is nothing called `{}` here", name.text));
        error.help(advice.unwrap_or_else(|| match self.scope.context {
            Context::Scenario => "`luckstone show EVENT` lists the outcomes and parameters".into(),
            _ => "declare it with `let`, `var` or `param`".into(),
        }))
    }
}

pub(super) fn dice(Dice { count, sides, keep }: Dice, span: &Span) -> Kind {
    let int = |number| Node::int(number, span);
    match keep {
        None => Kind::Primitive(Primitive::Dice, vec![int(count), int(sides)]),
        Some((end, kept)) => {
            let die = Node::number(Kind::Primitive(Primitive::Rnd, vec![int(sides)]), span);
            Kind::Primitive(Primitive::Pool(end), vec![int(kept), int(count), die])
        }
    }
}
