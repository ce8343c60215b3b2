//! An event with a scenario's additions, in one game, checked and ready for any point.

use std::sync::Arc;

use super::ast::{self, Body, Change, Expr, ExprKind, Form, Item, Name, Remark, Stmt, StmtKind};
use super::definition::Definition;
use super::domain::{Domain, Setting};
use super::lower::{self, Lowered};
use super::resolve::{Context, Extras, Lints, Resolver};
use super::rulebook::Rulebook;
use super::signature::{DeclaredOutcome, Signature};
use super::tree::{Event, TypedOutcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Aim;
use crate::limits::Limits;
use crate::text::names::same;

#[derive(Debug)]
pub struct Question {
    pub book: Arc<Rulebook>,
    pub signature: Signature,
    pub extras: Extras,
    /// The outcomes that the scenario adds.
    pub added: Vec<DeclaredOutcome>,
    /// What is likely to be a mistake in the user's code, though the question can be asked.
    pub warnings: Vec<Diagnostic>,
    /// All that was checked in that code. Whether it is denied depends on the other games that are asked.
    pub lints: Lints,
    /// The event comes last, after those that it plays.
    events: Vec<Event>,
}

impl Question {
    /// The scenario's aim, or else the rule's. Whatever has a choice has one.
    pub fn aim(&self) -> Option<&Aim> {
        self.events.last()?.aim.as_ref()
    }

    /// The outcomes of one play, but for its items.
    pub fn outcomes(&self) -> impl Iterator<Item = &DeclaredOutcome> {
        self.signature.outcomes.iter().chain(&self.added)
    }

    /// Whether the scenario works this outcome out from totals over the plays.
    pub fn is_total(&self, name: &str) -> bool {
        self.added.iter().any(|added| added.is_total && same(&added.name.text, name))
    }
}

/// The question that a named event asks.
pub fn of_event(
    book: &Arc<Rulebook>,
    event: &Arc<Definition>,
    extras: Extras,
    limits: &Limits,
) -> Result<Question> {
    ask(book, event, Context::Event, extras, limits)
}

/// The question that one expression asks: its free names are parameters, its outcome `value`, and
/// it can be tried any number of times.
pub fn of_expression(
    book: &Arc<Rulebook>,
    value: &Expr,
    extras: Extras,
    limits: &Limits,
) -> Result<Question> {
    let span = value.span.clone();
    let name = Name::new("value", span.clone());
    let kind = StmtKind::Outcome(name, Box::default(), value.clone());
    let word = |text| Expr { kind: ExprKind::Word(Name::new(text, span.clone())), span: span.clone() };
    let tries = StmtKind::Remark(Remark::Tries, vec![word("try"), word("tries")]);
    let body = [kind, tries].map(|kind| Stmt { kind, span: span.clone() }).into();
    let event = ast::Event { body, ..ast::Event::default() };
    let item = Item {
        name: Name::new(span.text(), span.clone()),
        change: Change::New,
        is_private: false,
        form: Form::Event,
        body: Body::Event(event),
        span,
    };
    ask(book, &Definition::new(item.into(), "", None), Context::Expression, extras, limits)
}

/// One play of the question at a point. `given` has an entry for each of its parameters.
pub fn lower(question: &Question, given: &[Option<Setting>], limits: &Limits) -> Result<Lowered> {
    lower::last_event(&question.events, given, &question.extras.hero, limits)
}

/// For each parameter, whether a form should show it at this point. Where in doubt, it should.
pub fn applying(question: &Question, given: &[Option<Setting>], limits: &Limits) -> Vec<bool> {
    lower::applying(&question.events, given, &question.extras.hero, limits)
}

/// For each parameter, what the hero gives it at this point, whether or not the event can be played there.
pub fn filling(
    question: &Question,
    given: &[Option<Setting>],
    limits: &Limits,
) -> Vec<Option<Result<Setting>>> {
    lower::filling(&question.events, given, &question.extras.hero, limits)
}

/// Checks the user's events and functions, whether or not a scenario comes to use them.
pub fn check_own_rules(book: &Rulebook, limits: &Limits) -> Result<()> {
    let mut functions = None;
    for definition in book.by_users() {
        let resolver = |context| Resolver::new(book, definition, context, limits);
        match definition.item.form {
            Form::Event => resolver(Context::Event).event(&Extras::default())?,
            Form::Fn { arity } => {
                functions
                    .get_or_insert_with(|| resolver(Context::Standalone))
                    .standalone_function(definition, arity)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn ask(
    book: &Arc<Rulebook>,
    event: &Arc<Definition>,
    context: Context,
    extras: Extras,
    limits: &Limits,
) -> Result<Question> {
    let mut resolver = Resolver::new(book, event, context, limits);
    (resolver.supplied, resolver.guards_unchecked) = (&extras.supplied, book.is_partly_checked());
    resolver.event(&extras)?;
    let Resolver { mut events, lints, .. } = resolver;
    (0..events.len()).try_for_each(|event| narrow_domains(&mut events, event, limits))?;
    let event = &events[events.len() - 1];
    if event.kept_outcomes().next().is_none() && !event.items.are_given {
        let error = event.definition.item.name.span.error("this event has no outcome");
        return Err(error.help("end it with a line like `outcome total = 2d6`"));
    }
    check_choices(event, &extras)?;
    let added = event.added.values().flat_map(|added| added.0.reported()).collect();
    let (book, signature, warnings) = (Arc::clone(book), signature(event), lints.warnings());
    Ok(Question { book, signature, extras, added, warnings, lints, events })
}

fn check_choices(event: &Event, extras: &Extras) -> Result<()> {
    match (&event.choice, &event.aim, &extras.aim) {
        (Some(choice), None, _) => Err(choice
            .error("there is a choice, but no aim to say what is best")
            .help("give the event a line like `aim highest won`, or the scenario `aim = \"highest won\"`")),
        (None, _, Some(aim)) => Err(aim
            .outcome
            .span
            .error("there is an aim, but the event has no choice to make")
            .help("leave `aim` out, or ask an event that has `choose` in its rule")),
        _ => Ok(()),
    }
}

/// Leaves an event's parameters and its items with the rows that meet their `where`.
fn narrow_domains(events: &mut [Event], event: usize, limits: &Limits) -> Result<()> {
    for at in 0..events[event].params.len() {
        let param = &events[event].params[at];
        let (kept, reasons) = match (param.declared.domain.rows(), &param.selection, param.origin) {
            (Some(_), _, Some((played, theirs))) => {
                let theirs = &events[played].params[theirs].declared;
                (
                    theirs.domain.rows().map_or_else(Arc::default, |rows| rows.1.into()),
                    Arc::clone(&theirs.reasons),
                )
            }
            (Some(rows), Some(selection), _) => lower::select(events, event, rows, selection, limits)?,
            _ => continue,
        };
        let param = &mut events[event].params[at].declared;
        if let Domain::Rows { rows, .. } | Domain::Names { rows, .. } = &mut param.domain {
            (*rows, param.reasons) = (kept, reasons);
        }
    }
    if let (Some((table, rows)), Some(selection)) =
        (&events[event].items.listed, &events[event].item_selection)
    {
        let (rows, _) = lower::select(events, event, (table, rows), selection, limits)?;
        events[event].items.listed = Some((Arc::clone(table), rows));
    }
    Ok(())
}

fn signature(event: &Event) -> Signature {
    let params: Vec<_> = event.open_params().iter().map(|param| param.1.declared.clone()).collect();
    let dropped = event.outcomes.values().filter(|outcome| outcome.is_dropped);
    Signature {
        event: Arc::clone(&event.definition),
        positions: params.iter().map(|param| param.name.key.clone()).zip(0..).collect(),
        params,
        outcomes: event.kept_outcomes().flat_map(TypedOutcome::reported).collect(),
        dropped_outcomes: dropped.map(|outcome| outcome.declared.name.clone()).collect(),
        reached: event.reached.clone(),
        items: event.items.clone(),
    }
}

/// All that was checked in an event's built-in code.
#[cfg(test)]
pub fn audit(book: &Rulebook, event: &Arc<Definition>) -> Result<Lints> {
    let limits = Limits::default();
    let mut resolver = Resolver::new(book, event, Context::Event, &limits);
    resolver.lints.covers_built_in_code = true;
    resolver.event(&Extras::default()).map(|()| resolver.lints)
}
