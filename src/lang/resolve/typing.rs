//! The type of each expression, from those of its parts.

use std::sync::Arc;

use super::Resolver;
use super::scope::Local;
use crate::diagnostic::{Diagnostic, Span};
use crate::lang::ast::Name;
use crate::lang::tree::{Kind, Node, Place};
use crate::lang::types::{Sort, Type};
use crate::text::names::{advise, fold};

impl Resolver<'_> {
    pub(super) fn typed(&mut self, kind: Kind, span: &Span) -> Node {
        let event = &self.draft.event;
        let ty = match &kind {
            Kind::Nothing => Sort::Nothing.into(),
            Kind::Unknown | Kind::Hero(_) => Sort::Unknown.into(),
            Kind::Decimal(_) => Sort::Decimal.into(),
            Kind::Word(word) => Sort::Word(Arc::clone(word)).into(),
            Kind::Game(games, _) => Sort::Row(Arc::clone(games)).into(),
            Kind::Table(table) => Sort::Table(Arc::clone(table)).into(),
            Kind::Kits(set) => Sort::Kits(*set).into(),
            Kind::Kit(set, at) => Sort::Kit(*set, *at).into(),
            Kind::Play(played, _) => Sort::Played(*played).into(),
            Kind::Place(Place::Local(at)) => match &self.scope.locals[*at].1 {
                Local::Fixed(ty) | Local::Outcome(ty) => ty.clone(),
                Local::Variable(variable) => self.draft.read_variable(*variable),
            },
            Kind::Place(Place::State(at)) => self.draft.read_variable(event.states[*at].variable),
            Kind::Place(Place::Param(at)) => event.params[*at].declared.domain.ty(),
            Kind::Outcome(key) => self.outcome_type(key).unwrap_or_default(),
            Kind::List(parts) => any_of(parts).list_of(),
            Kind::Repeat(parts) => parts[0].ty.list_of(),
            Kind::Field(whole, field) => self.member(whole, field),
            Kind::Index(parts) => self.indexed(&parts[0], &parts[1]),
            Kind::Call(function, _) => event.functions[*function].returns.clone(),
            Kind::Choose(parts) => any_of(&parts[1..]),
            Kind::Match(cases) => any_of(cases.arms.iter().map(|arm| &arm.1)),
            _ => Type::number(),
        };
        Node { kind, ty, span: span.clone() }
    }

    /// The type of a table's row, a row's cell, a kit of a set, or an outcome of a played event.
    fn member(&mut self, whole: &Node, name: &Name) -> Type {
        let (mut ty, mut is_found) = (Type::default(), false);
        for sort in whole.ty.sorts() {
            let member = self.member_of(sort, name);
            is_found |= member.is_some() && *sort != Sort::Nothing;
            ty.widen(&member.unwrap_or_default());
        }
        let (events, kits) = (&self.events, &self.draft.event.kits);
        let missing = |sort: &Sort| {
            let absent = |what: &str| Diagnostic::new(format!("there is no {what} `{}` here", name.text));
            Some(match sort {
                Sort::Nothing => return None,
                Sort::Row(table) => table.no_column(&name.key),
                Sort::Table(table) => table.lookup(&name.text).err()?,
                Sort::Kits(set) => absent("kit").help_if(advise(&name.text, kits[*set].keys())),
                Sort::Played(at) => absent("outcome").help_if(advise(&name.text, events[*at].result_names())),
                _ => Diagnostic::new(format!(
                    "`{}` is not a table, a row or a played event",
                    whole.span.text()
                )),
            })
        };
        self.lints.check(&name.span, "a member", || whole.ty.sorts().filter(|_| !is_found).find_map(missing));
        if is_found { ty } else { Sort::Unknown.into() }
    }

    fn member_of(&self, whole: &Sort, name: &Name) -> Option<Type> {
        let sort = match whole {
            Sort::Unknown | Sort::Nothing => whole.clone(),
            Sort::Row(table) => Sort::Cell(Arc::clone(table), table.column(&name.key)?),
            Sort::Table(table) => table.find(&name.text).map(|_| Sort::Row(Arc::clone(table)))?,
            Sort::Kits(set) => Sort::Kit(*set, self.draft.event.kits[*set].get_index_of(&name.key)?),
            Sort::Played(at) => match self.events[*at].outcomes.get(&name.key) {
                Some(outcome) => return (!outcome.is_dropped).then(|| outcome.ty.clone()),
                None => self.events[*at]
                    .result_names()
                    .any(|known| fold(&known) == name.key)
                    .then_some(Sort::Number)?,
            },
            _ => return None,
        };
        Some(sort.into())
    }

    fn indexed(&mut self, whole: &Node, index: &Node) -> Type {
        if let Kind::Word(word) = &index.kind {
            return self.member(whole, &Name::new(&**word, index.span.clone()));
        }
        let mut sorts = Vec::new();
        for sort in whole.ty.sorts() {
            match sort {
                Sort::ListOf(element) => sorts.push((**element).clone()),
                Sort::Table(table) => sorts.push(Sort::Row(Arc::clone(table))),
                Sort::Row(table) => {
                    let named = index.ty.words().filter_map(|word| table.column(&fold(word)));
                    sorts.extend(named.map(|column| Sort::Cell(Arc::clone(table), column)));
                }
                Sort::Kits(set) => {
                    sorts.extend((0..self.draft.event.kits[*set].len()).map(|at| Sort::Kit(*set, at)))
                }
                Sort::Played(_) => sorts.push(Sort::Number),
                other => sorts.push(other.clone()),
            }
        }
        sorts.extend(index.ty.sorts().filter(|sort| matches!(sort, Sort::Nothing | Sort::Unknown)).cloned());
        sorts.into_iter().collect()
    }
}

fn any_of<'n>(nodes: impl IntoIterator<Item = &'n Node>) -> Type {
    let mut ty = Type::default();
    for node in nodes {
        ty.widen(&node.ty);
    }
    ty
}
