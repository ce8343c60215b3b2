//! What a bare name means. The order of the search is a promise to users: a built-in name comes
//! last in their code, so that a new one breaks nobody.

use std::sync::Arc;

use super::Resolver;
use super::param::no_parameter;
use super::scope::{Context, Local, Scope};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::lang::ast::{Body, Dice, Form, Name};
use crate::lang::definition::Definition;
use crate::lang::domain::Setting;
use crate::lang::namesakes::Space;
use crate::lang::notation;
use crate::lang::primitive::Primitive;
use crate::lang::table::Table;
use crate::lang::tree::{Declaration, Kind, Node, Place};
use crate::lang::types::{Sort, Type};
use crate::text::names::suggest;

/// What the code around a name shows of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Used {
    Anyhow,
    /// Before `.` or `[`, or beside a word. So it is no free name of a scenario's.
    NotAsNumber,
}

impl Resolver<'_> {
    pub(super) fn name(&mut self, name: &Name, used: Used, scope: &mut Scope) -> Result<(Kind, Type)> {
        if let Some(found) = self.nearby(name, scope)? {
            return Ok(found);
        }
        let (book, context) = (self.book, scope.context.clone());
        let own = book.find_own(Space::Value, name);
        let shared = book.find(Space::Value, name);
        // A function's own file knows nothing of the parameters of the events that will call it.
        let before_params = if name.span.source.built_in { shared } else { own }
            .filter(|found| context == Context::Definition && found.item.form != Form::Param);
        if before_params.is_none()
            && let Some(param) = self.own_param(name)?
        {
            return Ok(self.param(param, scope));
        }
        let is_number = used == Used::Anyhow;
        let definition = match context {
            Context::Claim => return Err(no_parameter(&self.draft.event, name)),
            Context::Expression if is_number => own,
            Context::Scenario => shared.filter(|found| !found.is_built_in()),
            _ => shared,
        };
        if let Some(definition) = definition {
            return self.shared(definition, name, scope);
        }
        let is_supplied = self.supplied.iter().any(|supplied| supplied.key == name.key);
        // Standalone from any event, a name such as `d1r` may yet be a parameter.
        let is_standalone = self.draft.context == Context::Standalone;
        if let Some(named) =
            notation::dice(&name.text).filter(|_| is_number && !is_supplied && !is_standalone)
        {
            return Ok((dice(named.map_err(|error| error.at(&name.span))?, &name.span), Type::number()));
        }
        let game =
            book.own_game.as_ref().filter(|_| !name.span.source.built_in).or(book.built_in_game.as_ref());
        match (name.key.as_str(), &context, game) {
            (_, Context::Expression, _) if is_number => {
                let param = self.free_param(name, None);
                Ok(self.param(param, scope))
            }
            ("none" | "nothing", ..) => Ok((Kind::Nothing, Sort::Nothing.into())),
            (_, Context::Scenario, _) if is_number => {
                let param = self.free_param(name, Some(self.unknown(name, scope)));
                Ok(self.param(param, scope))
            }
            _ if is_standalone => Ok((Kind::Nothing, Sort::Unknown.into())),
            ("game", _, Some(game @ Setting::Row(games, _))) => {
                Ok((Kind::Game(game.clone()), Sort::Row(Arc::clone(games)).into()))
            }
            (_, Context::Row(table), _) => Err(table.no_column(&name.key).at(&name.span)),
            _ => Err(self.unknown(name, scope)),
        }
    }

    /// A column of the row at hand, a local, a kit of the same set, or an outcome.
    fn nearby(&mut self, name: &Name, scope: &mut Scope) -> Result<Option<(Kind, Type)>> {
        if let Context::Row(table) = &scope.context
            && let Some(column) = table.column(&name.key)
        {
            return Ok(Some(cell_of_row(table, column, name)));
        }
        if let Some(at) = scope.find(name) {
            let ty = match &scope.locals[at].1 {
                Local::Fixed(ty) | Local::Outcome(ty) => ty.clone(),
                Local::Variable(variable) => self.draft.read_variable(*variable),
            };
            return Ok(Some((Kind::Place(Place::Local(at)), ty)));
        }
        if let Some(set) = scope.kits
            && let Some(at) = self.draft.event.kits[set].get_index_of(&name.key)
        {
            return Ok(Some((Kind::Kit(set, at), Sort::Kit(set, at).into())));
        }
        if self.is_total(&name.key) {
            scope.total = Some(name.span.clone());
        }
        match self.outcome_type(&name.key).filter(|_| scope.context == Context::Scenario) {
            None if scope.context == Context::Scenario
                && self.draft.event.outcomes.contains_key(&name.key) =>
            {
                Err(self.unchecked(name))
            }
            found => Ok(found.map(|ty| (Kind::Outcome(name.key.clone()), ty))),
        }
    }

    /// `param.NAME`.
    pub(super) fn named_param(&mut self, name: &Name, scope: &mut Scope) -> Result<(Kind, Type)> {
        let param = match (self.own_param(name)?, self.book.find(Space::Value, name)) {
            (Some(param), _) => param,
            (None, Some(shared)) if shared.item.form == Form::Param => self.shared_param(shared, name)?,
            _ if self.draft.context == Context::Standalone => {
                return Ok((Kind::Nothing, Sort::Unknown.into()));
            }
            _ => return Err(no_parameter(&self.draft.event, name)),
        };
        Ok(self.param(param, scope))
    }

    fn param(&self, param: usize, scope: &mut Scope) -> (Kind, Type) {
        scope.reads.insert(param);
        (Kind::Place(Place::Param(param)), self.draft.event.params[param].declared.domain.ty())
    }

    /// Something that is defined outside any function.
    fn shared(
        &mut self,
        definition: &Arc<Definition>,
        name: &Name,
        scope: &mut Scope,
    ) -> Result<(Kind, Type)> {
        Ok(match definition.item.form {
            Form::Param => {
                let param = self.shared_param(definition, name)?;
                self.param(param, scope)
            }
            Form::Var => {
                let state = self.state(definition, name)?;
                let ty = self.draft.read_variable(self.draft.event.states[state].variable);
                (Kind::Place(Place::State(state)), ty)
            }
            Form::Table => {
                let table = self.table(name)?;
                self.draft.reach(definition, 0);
                (Kind::Table(Arc::clone(&table)), Sort::Table(table).into())
            }
            Form::Kits => {
                let set = self.kits(definition, name)?;
                (Kind::Kits(set), Sort::Kits(set).into())
            }
            _ => self.call_definition(definition, name, Vec::new(), scope)?,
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
            let start =
                self.enter(definition, used, |this| this.expr(start, &mut Scope::of(Context::Definition)))?;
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

    fn unknown(&self, name: &Name, scope: &Scope) -> Diagnostic {
        let event = &self.draft.event;
        let near = scope.locals.iter().map(|local| &local.0.key).chain(event.params.keys()).cloned();
        let results = event.result_names().map(|result| crate::text::names::fold(&result));
        let advice = notation::advantage(&name.text, "1d20")
            .or_else(|| suggest(&name.text, near.chain(results)))
            .or_else(|| self.book.advise(Space::Value, name));
        let error = name.span.error(format!("there is nothing called `{}` here", name.text));
        error.help(advice.unwrap_or_else(|| match scope.context {
            Context::Scenario => "`luckstone show EVENT` lists the outcomes and parameters".into(),
            _ => "declare it with `let`, `var` or `param`".into(),
        }))
    }
}

/// A column's name in a `where`, which stands for that cell of the first local.
fn cell_of_row(table: &Arc<Table>, column: usize, name: &Name) -> (Kind, Type) {
    let ty = Sort::Row(Arc::clone(table)).into();
    let row = Node { kind: Kind::Place(Place::Local(0)), ty, span: name.span.clone() };
    (Kind::Field(row.into(), name.clone().into()), Sort::Cell(Arc::clone(table), column).into())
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
