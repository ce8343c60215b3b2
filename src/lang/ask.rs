//! Makes a [`Question`] of an event or an expression, or says what is wrong with it.

use std::sync::Arc;

use super::ast::{self, Body, Change, Expr, ExprKind, Form, Item, Name, Remark, Stmt, StmtKind};
use super::definition::Definition;
use super::domain::Domain;
use super::lower;
use super::question::Question;
use super::resolve::{Context, Extras, Resolver};
use super::rulebook::Rulebook;
use super::signature::{Parameter, Signature};
use super::tree::{Event, TypedOutcome};
use crate::diagnostic::Result;

use crate::limits::Limits;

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
    if let (Some(choice), None) = (&event.choice, &event.aim) {
        return Err(choice
            .error("there is a choice, but no aim to say what is best")
            .help("give the event a line like `aim highest won`, or the scenario `aim = \"highest won\"`"));
    }
    if let (None, Some(aim)) = (&event.choice, &extras.aim) {
        let error = aim.outcome.span.error("there is an aim, but the event has no choice to make");
        return Err(error.help("leave `aim` out, or ask an event that has `choose` in its rule"));
    }
    Ok(())
}

/// Leaves an event's parameters and its items with the rows that meet their `where`.
fn narrow_domains(events: &mut [Event], event: usize, limits: &Limits) -> Result<()> {
    for at in 0..events[event].params.len() {
        let param = &events[event].params[at];
        let (kept, reasons) = match (param.declared.domain.rows(), &param.selection, param.origin) {
            (Some(_), _, Some((played, theirs))) => {
                let Parameter { domain, reasons, .. } = &events[played].params[theirs].declared;
                (domain.rows().map_or_else(Arc::default, |rows| rows.1.into()), Arc::clone(reasons))
            }
            (Some(rows), Some(selection), _) => lower::select(events, event, rows, selection, limits)?,
            _ => continue,
        };
        let param = &mut events[event].params[at].declared;
        if let Domain::Rows { rows, .. } | Domain::Names { rows, .. } = &mut param.domain {
            (*rows, param.reasons) = (kept, reasons);
        }
    }
    let Event { items, item_selection, .. } = &events[event];
    if let (Some((table, rows)), Some(selection)) = (&items.listed, item_selection) {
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
pub fn audit(book: &Rulebook, event: &Arc<Definition>) -> Result<super::Lints> {
    let limits = Limits::default();
    let mut resolver = Resolver::new(book, event, Context::Event, &limits);
    resolver.lints.covers_built_in_code = true;
    resolver.event(&Extras::default()).map(|()| resolver.lints)
}
