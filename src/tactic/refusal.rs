//! Why there is no tactic.

use itertools::Itertools;

use super::Problem;
use crate::diagnostic::Diagnostic;
use crate::ir::{Halt, Program, Var};
use crate::limits::{Limit, Limits};

/// The most variables that a message names.
const MOST_NAMED: usize = 5;

pub enum Refusal {
    Halt(Halt),
    /// The point does not have the outcome that is aimed at.
    NoOutcome,
    /// At this choice point, in this state.
    NothingOpen(usize, Vec<(Var, i32)>),
    /// At this choice point, states that look alike differ in what is open.
    BlindGuard(usize),
    NeverEnds,
    Unbounded,
    /// With the variables that spread widest, and over how many values.
    TooManyStates(Limit, Vec<(Var, u64)>),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl Refusal {
    pub(super) fn explain(self, problem: &Problem, program: &Program, limits: &Limits) -> Diagnostic {
        let (choices, outcome) = (problem.choices, &problem.aim.outcome);
        let choice = |at: usize| &choices.all[choices.choice_points[at].choice];
        let too_big = |limit| limits.exceeded(limit).about("too big to find the best tactic");
        match self {
            Self::Halt(Halt::TooBig(limit)) => too_big(limit),
            Self::Halt(halt) => halt.explain(program, limits),
            Self::NoOutcome => outcome
                .span
                .error(format!("the aim is `{}`, which the rule does not work out here", outcome.text))
                .help("report it whatever the parameters are, or aim at another outcome"),
            Self::NothingOpen(at, state) => {
                let mut vars = vec![0; problem.vars];
                let said = |&(var, value): &(Var, i32)| {
                    vars[var] = value;
                    let observable = problem.observable_of(var)?;
                    let cell = observable.value.value(&vars).ok()?;
                    let text = if observable.is_word {
                        choices.words[cell as usize].clone()
                    } else {
                        cell.to_string()
                    };
                    Some(format!("`{}` is {text}", observable.name))
                };
                let said = state.iter().filter_map(said).take(MOST_NAMED).join(", ");
                let when = if said.is_empty() { said } else { format!(" when {said}") };
                match choice(at).arms.is_empty() {
                    true => Diagnostic::new(format!("no number is open{when}, as the range is empty"))
                        .help("test the ends with `if` first"),
                    false => Diagnostic::new(format!("no arm is open{when}"))
                        .help("add an arm with no `if`, or make the choice only where one is open"),
                }
                .at(&choice(at).span)
            }
            Self::BlindGuard(at) => choice(at)
                .span
                .error("what is open here depends on something that the choice cannot see")
                .help(
                    "a player knows what can be done: put all that a guard or the range reads after `seeing`",
                ),
            Self::NeverEnds => choice(0)
                .span
                .error("no tactic is sure to end: whatever is chosen, a play may go on for ever")
                .help("see that some arm leads out of each loop, or give the loop a last pass"),
            Self::Unbounded => outcome
                .span
                .error(format!(
                    "the aim has no bound: going on for longer always makes `{}` better",
                    outcome.text
                ))
                .help("give going on a price or a risk, or give the loop a last pass"),
            Self::TooManyStates(limit, widest) => {
                let said = |&(var, width): &(Var, u64)| {
                    Some(format!("`{}` ({width})", problem.observable_of(var)?.name))
                };
                let said = widest.iter().filter(|own| own.1 > 2).filter_map(said).take(MOST_NAMED).join(", ");
                let help = format!("or let these have fewer values, since their counts multiply: {said}");
                too_big(limit).help_if((!said.is_empty()).then_some(help))
            }
        }
    }
}
