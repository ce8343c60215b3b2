//! Turns a resolved event into a [`Program`] for one point.
//!
//! Lowering runs the rule as far as it can without dice. Parameters, words, tables and kits exist
//! only here; what depends on a draw is left behind as IR.

mod added;
mod assign;
mod call;
mod chance;
mod code;
mod compare;
mod control;
mod dispatch;
mod drawn;
mod expr;
mod kit;
mod matching;
mod member;
mod outcome;
mod play;
mod primitive;
mod remark;
mod scope;
mod stmt;
mod store;
mod value;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::domain::Setting;
use super::table::Table;
use super::tree::{Event, Node};
use crate::diagnostic::{Result, Span};
use crate::ir::{self, Program, Totals, Var, flow};
use crate::limits::Limits;
use code::Code;
use play::Play;
pub use remark::Remarks;
use scope::{Binding, Scope};
use value::{Results, Value};

/// One play of an event at one point.
#[derive(Debug)]
pub struct Lowered {
    pub program: Program,
    /// Every parameter's value, defaults included, in the signature's order.
    pub settings: Vec<Option<Setting>>,
    /// The variable that is 1 when the `until` condition holds.
    pub done: Option<Var>,
    pub totals: Totals,
    /// Those of the event itself, and not of any that it plays.
    pub remarks: Remarks,
}

/// Lowers the last of the events. `given` has an entry for each parameter that can be set.
pub fn last_event(events: &[Event], given: &[Option<Setting>], limits: &Limits) -> Result<Lowered> {
    let mut lowerer = Lowerer::new(events, events.len() - 1, limits);
    let (event, scope) = (lowerer.play.event, &mut Scope::default());
    let params = event.open_params();
    for ((at, param), setting) in params.iter().zip(given) {
        lowerer.play.given[*at] = setting.as_ref().map(Value::from);
        lowerer.settings.extend(setting.clone().map(|setting| (param.declared.name.key.as_str(), setting)));
    }
    lowerer.event_body()?;

    lowerer.results = lowerer.gather_results()?;
    event
        .added
        .values()
        .filter(|added| !added.0.declared.is_total)
        .try_for_each(|added| lowerer.add_outcome(added))?;
    let mut condition = |condition| -> Result<Var> {
        let holds = lowerer.int(condition, scope)?.truth();
        Ok(lowerer.code.store(holds))
    };
    let keep = event.given.as_ref().map(&mut condition).transpose()?;
    let done = event.until.as_ref().map(&mut condition).transpose()?;
    let totals = lowerer.totals()?;
    let outputs = lowerer.take_outputs(0);
    lowerer.insert_prologue();

    let Lowerer { code, mut settings, play, .. } = lowerer;
    let mut program = Program { vars: code.vars(), body: code.block, outputs, keep, sites: code.sites };
    let results: Vec<Var> =
        program.results().chain(done).chain(totals.sums.iter().map(|sum| sum.1)).collect();
    flow::prune(&mut program.body, results);
    let settings = params.iter().map(|param| settings.remove(param.1.declared.name.key.as_str()));
    Ok(Lowered { program, settings: settings.collect(), done, totals, remarks: play.remarks })
}

/// Those of a table's rows that meet a `where` in one of the events.
pub fn rows_where(
    events: &[Event],
    event: usize,
    (table, rows): (&Arc<Table>, &[usize]),
    condition: &Node,
    limits: &Limits,
) -> Result<Arc<[usize]>> {
    let (mut lowerer, mut kept) = (Lowerer::new(events, event, limits), Vec::new());
    for &row in rows {
        let locals = vec![Binding::Fixed(Value::Row(Arc::clone(table), row))];
        let meets = lowerer.constant(condition, &mut Scope { locals, ..Scope::default() });
        if meets.map_err(|error| error.about(&format!("the row \"{}\"", table.row_name(row))))? != 0 {
            kept.push(row);
        }
    }
    Ok(kept.into())
}

struct Lowerer<'a> {
    events: &'a [Event],
    budget: Budget<'a>,
    code: Code,
    /// The event being played: the question's own, or one that it plays in turn.
    play: Play<'a>,
    /// What the question's own event has reported, once it has been played.
    results: Results<'a>,
    /// The variables of the sums over the plays.
    sums: Range<Var>,
    /// The first value that each parameter was found to have, by key.
    settings: FxHashMap<&'a str, Setting>,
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
            results: Results::default(),
            sums: 0..0,
            settings: FxHashMap::default(),
            unrolled: 1,
            user_call: None,
        }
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
