//! Turns a resolved event into a [`Program`] for one point.
//!
//! Lowering runs the rule as far as it can without dice. Parameters, words, tables and kits exist
//! only here; what depends on a draw is left behind as IR.

mod added;
mod assign;
mod call;
mod chance;
mod choice;
mod code;
mod compare;
mod control;
mod dispatch;
mod drawn;
mod expr;
mod given;
mod kit;
mod matching;
mod member;
mod outcome;
mod param;
mod play;
mod primitive;
mod remark;
mod scope;
mod stmt;
mod store;
mod value;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::Budget;
use super::domain::{Fields, Setting};
use super::question::Question;
use super::signature::Reasons;
use super::table::Table;
use super::tree::{Event, Selection};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{self, Choices, Program, Totals, Var, flow};
use crate::limits::Limits;
use choice::FoundChoices;
use code::Code;
use play::Play;
pub use remark::Remarks;
use scope::Scope;
use value::{Results, Value};

static NO_HERO: Fields = Fields::new();

/// One play of an event at one point.
#[derive(Debug)]
pub struct Lowered {
    pub program: Program,
    /// These must be settled before the program is run.
    pub choices: Choices,
    /// Every parameter's value, defaults included, in the signature's order.
    pub settings: Vec<Option<Setting>>,
    /// Whether the hero gave each of those.
    pub filled: Vec<bool>,
    /// Present if the rule itself drops plays: the error for its dropping all.
    pub if_none_fits: Option<Diagnostic>,
    /// The variable that is 1 when the `until` condition holds.
    pub done: Option<Var>,
    pub totals: Totals,
    /// Those of the event itself, and not of any that it plays.
    pub remarks: Remarks,
}

/// One play of the question at a point. `given` has an entry for each of its parameters.
pub fn lower(question: &Question, given: &[Option<Setting>], limits: &Limits) -> Result<Lowered> {
    let mut lowerer = Lowerer::at_point(question, given, limits);
    let event = lowerer.play.event;
    lowerer.event_body()?;

    lowerer.results = lowerer.gather_results()?;
    for added in event.added.values().filter(|added| !added.0.declared.is_total) {
        lowerer.add_outcome(added)?;
    }
    if let Some(given) = &event.given {
        let holds = lowerer.int(given)?.truth();
        lowerer.keep_if(holds);
    }
    let done = event.until.as_ref().map(|until| lowerer.int(until)).transpose()?;
    let done = done.map(|holds| lowerer.code.store(holds.truth()));
    if let (Some(aim), Some(_), Some(_)) = (&event.aim, &event.choice, lowerer.keep) {
        let error = aim.outcome.span.error("an aim cannot go with a `given`, which drops plays");
        return Err(error.help("the best tactic would be to have bad plays dropped; leave `given` out"));
    }
    let totals = lowerer.totals()?;
    let outputs = lowerer.take_outputs(0);
    lowerer.insert_prologue();

    let Lowerer { code, mut settings, filled, play, keep, if_none_fits, choices, .. } = lowerer;
    let choices = choices.finish();
    let mut program = Program { vars: code.vars(), body: code.block, outputs, keep, sites: code.sites };
    let results: Vec<Var> =
        program.results().chain(done).chain(totals.sums.iter().map(|sum| sum.1)).collect();
    if let Some(keep) = keep.filter(|_| if_none_fits.is_some()) {
        program.body = given::end_dropped_plays(program.body, keep, &results);
    }
    // A stand-in for a choice does not show what the choice reads.
    if choices.choice_points.is_empty() {
        flow::prune(&mut program.body, results);
    }
    let keys = event.open_params().into_iter().map(|param| param.1.declared.name.key.as_str());
    let (settings, filled) = keys.map(|key| (settings.remove(key), filled.contains(key))).unzip();
    Ok(Lowered { program, choices, settings, filled, if_none_fits, done, totals, remarks: play.remarks })
}

/// For each parameter, whether a form should show it at this point. Where in doubt, it should.
pub fn applying(question: &Question, given: &[Option<Setting>], limits: &Limits) -> Vec<bool> {
    let fails = |when| matches!(Lowerer::at_point(question, given, limits).constant(when), Ok(0));
    let params = question.event().open_params();
    params.iter().map(|param| !param.1.applies.as_ref().is_some_and(fails)).collect()
}

/// For each parameter, what the hero gives it at this point, whether or not the event can be played there.
pub fn filling(
    question: &Question,
    given: &[Option<Setting>],
    limits: &Limits,
) -> Vec<Option<Result<Setting>>> {
    let params = question.event().open_params().into_iter();
    let filled = params.map(|(at, param)| {
        let (mut lowerer, name) = (Lowerer::at_point(question, given, limits), &param.declared.name);
        let setting = lowerer.param(at, &name.span).map(|_| lowerer.settings.remove(name.key.as_str()));
        setting.transpose().filter(|_| lowerer.filled.contains(name.key.as_str()))
    });
    filled.collect()
}

/// Those of a table's rows that meet a `where` in one of the events, and why the others do not.
pub fn select(
    events: &[Event],
    event: usize,
    (table, rows): (&Arc<Table>, &[usize]),
    Selection { condition, reason }: &Selection,
    limits: &Limits,
) -> Result<(Arc<[usize]>, Arc<Reasons>)> {
    let (mut lowerer, mut kept, mut reasons) =
        (Lowerer::new(events, event, limits), Vec::new(), Reasons::default());
    for &row in rows {
        lowerer.scope = Scope::with_locals([Value::Row(Arc::clone(table), row)]);
        let in_row = |error: Diagnostic| error.about(&format!("the row \"{}\"", table.row_name(row)));
        if lowerer.constant(condition).map_err(in_row)? != 0 {
            kept.push(row);
        } else if let Some(reason) = reason {
            reasons.insert(row, lowerer.text(reason).map_err(in_row)?);
        }
    }
    Ok((kept.into(), reasons.into()))
}

struct Lowerer<'a> {
    events: &'a [Event],
    budget: Budget<'a>,
    code: Code,
    /// The event being played: the question's own, or one that it plays in turn.
    play: Play<'a>,
    /// That of the function or event whose code is being lowered.
    scope: Scope<'a>,
    /// What the question's own event has reported, once it has been played.
    results: Results<'a>,
    /// The variables of the sums over the plays.
    sums: Range<Var>,
    /// The first value that each parameter was found to have, by key.
    settings: FxHashMap<&'a str, Setting>,
    hero: &'a Fields,
    /// The keys of the parameters that the hero has filled.
    filled: FxHashSet<&'a str>,
    /// Whether the error in hand is only that a field of the hero's is not known.
    lacks_a_field: bool,
    /// The variable that is 0 once the play has been dropped, if it can be.
    keep: Option<Var>,
    if_none_fits: Option<Diagnostic>,
    /// Whether the event has a choice, without which no value needs a name.
    has_choices: bool,
    choices: FoundChoices,
    /// How many copies of the present code the unrolled loops around it make.
    unrolled: i64,
    /// The user's call that led into the built-in code being lowered, where faults should point.
    user_call: Option<&'a Span>,
}

impl<'a> Lowerer<'a> {
    fn new(events: &'a [Event], event: usize, limits: &'a Limits) -> Self {
        Self {
            events,
            budget: Budget::new(1, limits),
            code: Code::default(),
            play: Play::new(&events[event], 0),
            scope: Scope::default(),
            results: Results::default(),
            sums: 0..0,
            settings: FxHashMap::default(),
            hero: &NO_HERO,
            filled: FxHashSet::default(),
            lacks_a_field: false,
            keep: None,
            if_none_fits: None,
            has_choices: events[event].choice.is_some(),
            choices: FoundChoices::default(),
            unrolled: 1,
            user_call: None,
        }
    }

    /// `given` has an entry for each of the question's parameters.
    fn at_point(question: &'a Question, given: &[Option<Setting>], limits: &'a Limits) -> Self {
        let (events, hero) = (&question.events, &question.extras.hero);
        let mut lowerer = Self { hero, ..Self::new(events, events.len() - 1, limits) };
        for ((at, param), setting) in lowerer.play.event.open_params().into_iter().zip(given) {
            (lowerer.play.given[at], lowerer.play.is_open[at]) = (setting.as_ref().map(Value::from), true);
            // Names are noted once they have been looked up.
            let setting = setting.clone().filter(|setting| !matches!(setting, Setting::Names(_)));
            lowerer.settings.extend(setting.map(|setting| (param.declared.name.key.as_str(), setting)));
        }
        lowerer
    }

    fn site(&mut self, span: &Span, label: Option<String>) -> ir::SiteId {
        let span = self.user_call.filter(|_| span.source.built_in).unwrap_or(span).clone();
        self.code.sites.push(ir::Site { span, label });
        ir::SiteId(self.code.sites.len() as u32 - 1)
    }

    /// An error at once if this code is sure to run; else one for the engines to meet.
    fn fail(&mut self, span: &Span, message: &str) -> Result<()> {
        if self.code.branch_depth == 0 {
            return Err(span.error(message));
        }
        let site = self.site(span, Some(message.to_owned()));
        self.code.block.push(ir::Stmt::Fail(site));
        Ok(())
    }

    fn fail_if(&mut self, condition: ir::Expr, span: &Span, message: &str) -> Result<()> {
        self.branch(condition, |this, holds| if holds { this.fail(span, message) } else { Ok(()) })
    }
}
