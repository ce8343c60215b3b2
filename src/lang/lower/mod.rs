//! Turns a [`Question`] into a [`Program`] for one point.
//!
//! Lowering runs the rule as far as it can without dice. Parameters, words, tables and kits exist
//! only here; what depends on a draw is left behind as IR.

mod call;
mod code;
mod compare;
mod control;
mod expr;
mod kit;
mod play;
mod stmt;
mod value;

use rustc_hash::FxHashMap;

use super::domain::Setting;
use super::rulebook::Rulebook;
use super::signature::Question;
use crate::diagnostic::{Result, Span};
use crate::ir::{self, Output, Program, Var, flow};
use crate::limits::{Limit, Limits};
use code::Code;
use play::Play;
use value::{Binding, Scope, Value};

/// One play of an event at one point.
#[derive(Debug)]
pub struct Lowered {
    pub program: Program,
    /// Every parameter's value, defaults included, in the signature's order.
    pub settings: Vec<Option<Setting>>,
    /// The variable that is 1 when the `until` condition holds.
    pub done: Option<Var>,
}

/// Lowers a question. `given` has an entry for each of its parameters.
pub fn lower(question: &Question, given: &[Option<Setting>], limits: &Limits) -> Result<Lowered> {
    let signature = &question.signature;
    let named = signature.params.iter().zip(given);
    let given = named.filter_map(|(param, value)| Some((param.name.key.as_str(), value.as_ref()?.into())));
    let mut lowerer = Lowerer {
        book: &question.book,
        limits,
        code: Code::default(),
        play: Play::new(signature, given.collect(), 0),
        settings: FxHashMap::default(),
        depth: 0,
        work: 0,
        unrolled: 1,
        user_call: None,
    };
    lowerer.event_body()?;

    let mut scope = Scope { sees_outcomes: true, ..Scope::of_event() };
    let mut outcomes = lowerer.play.results();
    for (name, value) in &question.extras.outcomes {
        let value = lowerer.int(value, &mut scope)?;
        let value = lowerer.code.name(value);
        scope.bind(name, Binding::Fixed(Value::Int(value.clone())));
        outcomes.push((name.text.clone(), value));
    }
    let mut condition = |condition| -> Result<Var> {
        let holds = lowerer.int(condition, &mut scope)?.truth();
        Ok(lowerer.code.store(holds))
    };
    let keep = question.extras.given.as_ref().map(&mut condition).transpose()?;
    let done = question.extras.until.as_ref().map(&mut condition).transpose()?;
    let mut output = |(name, value)| Output { name, var: lowerer.code.store(value) };
    let outputs = outcomes.into_iter().map(&mut output).collect();

    let Lowerer { code, play, mut settings, .. } = lowerer;
    let vars = code.vars();
    let body = play.prologue.into_iter().chain(code.block).collect();
    let mut program = Program { body, vars, outputs, keep, sites: code.sites };
    let results: Vec<Var> = program.results().chain(done).collect();
    flow::prune(&mut program.body, results);
    let settings = signature.params.iter().map(|param| settings.remove(&param.name.key));
    Ok(Lowered { program, settings: settings.collect(), done })
}

struct Lowerer<'a> {
    book: &'a Rulebook,
    limits: &'a Limits,
    code: Code,
    /// The event being played: the question's own, or one that it plays in turn.
    play: Play<'a>,
    /// The first value that each parameter was found to have.
    settings: FxHashMap<String, Setting>,
    depth: u64,
    work: u64,
    /// How many copies of the present code the unrolled loops around it make.
    unrolled: i64,
    /// The user's call that led into the built-in code being lowered, where faults should point.
    user_call: Option<&'a Span>,
}

impl Lowerer<'_> {
    /// Runs `inside` one level deeper, within the limits on nesting and size.
    fn nested<T>(&mut self, span: &Span, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.work += 1;
        if self.work > self.limits.get(Limit::ProgramSize) {
            let error = self.limits.exceeded(Limit::ProgramSize).at(span);
            return Err(error.help("each call of a function makes a copy of it; a loop does not"));
        }
        self.depth += 1;
        self.limits.check_inlined_depth(self.depth).map_err(|error| error.at(span))?;
        let lowered = inside(self);
        self.depth -= 1;
        lowered
    }

    fn site(&mut self, span: &Span, label: Option<String>) -> ir::SiteId {
        let span = self.user_call.filter(|_| span.source.built_in).unwrap_or(span).clone();
        self.code.sites.push(ir::Site { span, label });
        ir::SiteId(self.code.sites.len() as u32 - 1)
    }

    /// An error at once if this code is sure to run; else one for the engines to meet.
    fn fail(&mut self, span: &Span, message: String) -> Result<()> {
        if self.code.doubt == 0 {
            return Err(span.error(message));
        }
        let site = self.site(span, Some(message));
        self.code.block.push(ir::Stmt::Fail(site));
        Ok(())
    }
}
