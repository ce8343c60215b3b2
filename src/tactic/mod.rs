//! Settles a program's choices by the best tactic. What is left is an ordinary program.
//!
//! [`gains`] keeps the code that bears on the aim, [`locations`] cuts it up at the choices, and [`explore`]
//! makes it a Markov decision process. [`policy`] finds the best moves, and [`seeing`] those that a player
//! can find. [`lookup`] writes them into the program, and [`table`] and [`short`] put them in the
//! rule's terms.

// Each module imports only from those on later lines, and from this one.
mod lookup;
mod refusal;
mod short;
mod table;

mod rules;
mod seeing;

mod policy;

mod occupancy;
mod sweep;

mod explore;
mod order;

mod mdp;

mod locations;

mod control_flow;
mod gains;
mod tuning;

use std::sync::atomic::AtomicBool;

use crate::diagnostic::Diagnostic;
use crate::ir::{Aim, Choices, Halt, Observable, Program, Var};
use crate::limits::{Limit, Limits};
use crate::solve::budget::Budget;
use crate::text::names::fold;
use mdp::{Mdp, START};
use occupancy::Occupancy;
use order::Order;
use policy::{LOST, Policy};
use refusal::Refusal;
pub use rules::Rule;
use seeing::ProperPolicy;
use table::Draft;
pub use table::{ABSENT, Column, Table};
pub use tuning::Tuning;

#[derive(Debug)]
pub struct Tactic {
    pub aim: Aim,
    /// Of the aim, in one play.
    pub mean: f64,
    /// The best mean for a player who sees everything.
    pub bound: f64,
    /// Whether it is sure to be the best, and not only the best that was found.
    pub is_proved: bool,
    /// One for each choice that comes up.
    pub tables: Vec<Table>,
    /// A table and a pick, if every play that comes to a choice begins with those.
    pub first_move: Option<(usize, i32)>,
    pub short_form: ShortForm,
}

/// How a player fares who follows the short forms of all the tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShortForm {
    /// They say what the tables do.
    Same,
    /// They give this mean.
    Differs(f64),
    MayNeverEnd,
}

struct Problem<'p> {
    choices: &'p Choices,
    aim: &'p Aim,
    /// How many variables the program has.
    vars: usize,
    tuning: Tuning,
}

impl Problem<'_> {
    /// What turns the aim into a gain, and back.
    fn sign(&self) -> f64 {
        if self.aim.is_highest { 1.0 } else { -1.0 }
    }

    /// It follows the program's own variables, and adds up what a transition gains.
    fn gain_var(&self) -> Var {
        self.vars
    }

    /// It gets the location at which a transition ends.
    fn location_var(&self) -> Var {
        self.vars + 1
    }

    fn choice_at(&self, mdp: &Mdp, node: usize) -> Option<usize> {
        mdp.location(node).choice_point.map(|at| self.choices.choice_points[at].choice)
    }

    /// A variable under its first name.
    fn observable_of(&self, var: Var) -> Option<&Observable> {
        self.choices.named.iter().find(|observable| observable.value.mentions(var))
    }
}

/// Puts a look-up in the place of each choice. `also_read` are the variables that are read after the
/// program has run, besides its outputs.
pub fn settle(
    program: &mut Program,
    question: (&Choices, &Aim),
    also_read: impl IntoIterator<Item = Var>,
    limits: &Limits,
    cancel: &AtomicBool,
) -> Result<Tactic, Diagnostic> {
    settle_tuned(program, question, also_read, limits, cancel, Tuning::ALL)
}

pub fn settle_tuned(
    program: &mut Program,
    (choices, aim): (&Choices, &Aim),
    also_read: impl IntoIterator<Item = Var>,
    limits: &Limits,
    cancel: &AtomicBool,
    tuning: Tuning,
) -> Result<Tactic, Diagnostic> {
    let problem = Problem { choices, aim, vars: program.vars, tuning };
    let results: Vec<Var> = program.results().chain(also_read).collect();
    let budget = || Budget::new(limits.get(Limit::SolverSteps), limits, cancel);
    let mut attempt = || {
        let best = best(&problem, program, &mut budget())?;
        lookup::write(&problem, &best.mdp, &best.found, program, &results, &mut budget())?;
        Ok(describe(&problem, &best, &mut budget())?)
    };
    attempt().map_err(|refusal: Refusal| refusal.explain(&problem, program, limits))
}

struct Best {
    mdp: Mdp,
    order: Order,
    found: ProperPolicy,
    /// The mean gain of a player who sees everything.
    bound: f64,
    is_proved: bool,
}

fn best(problem: &Problem, program: &Program, budget: &mut Budget) -> Result<Best, Refusal> {
    let aimed_at = program.outputs.iter().find(|output| fold(&output.name) == problem.aim.outcome.key);
    let body = gains::body(program, problem.choices, aimed_at.ok_or(Refusal::NoOutcome)?.var, budget)?;
    let mut mdp = explore::mdp(problem, &body, budget)?;
    let mut solve = |mdp: &Mdp| {
        let order = Order::new(mdp, problem.tuning, budget)?;
        Policy::best(mdp, &order, |node| mdp.moves(node), problem.tuning, budget)
            .map(|policy| (order, policy))
    };
    let (mut order, mut policy) = solve(&mdp)?;
    if policy.is_unbounded {
        // The gains without end may lie only beyond moves that risk never ending.
        mdp.cut_off(|node| policy.values[node] == LOST);
        (order, policy) = solve(&mdp)?;
    }
    match policy.mean_gain() {
        LOST => Err(Refusal::NeverEnds),
        _ if policy.is_unbounded => Err(Refusal::Unbounded),
        bound => {
            let (found, is_proved) = seeing::search(problem, &mdp, &order, policy, budget)?;
            Ok(Best { mdp, order, found, bound, is_proved })
        }
    }
}

fn describe(problem: &Problem, best: &Best, budget: &mut Budget) -> Result<Tactic, Halt> {
    let &Best { ref mdp, ref order, ref found, bound, is_proved } = best;
    let (mut tables, mut short_moves, mut first_move) = (Vec::new(), found.policy.moves.clone(), None);
    let first = first_move_of(problem, mdp, found);
    for choice in 0..problem.choices.all.len() {
        let Some(Draft { mut table, mut reader, nodes }) = table::of(problem, mdp, found, choice)? else {
            continue;
        };
        table.short = short::of(mdp, found, &table, &nodes);
        for node in (0..mdp.len()).filter(|&node| problem.choice_at(mdp, node) == Some(choice)) {
            short_moves[node] =
                table.short.move_at(mdp, node, reader.row(node)?, !table.arms.is_empty()) as u32;
        }
        if let Some((_, pick)) = first.filter(|first| first.0 == choice) {
            first_move = Some((tables.len(), pick));
        }
        tables.push(table);
    }
    // Adding 0 turns -0 into 0.
    let [mean, bound] = [found.policy.mean_gain(), bound].map(|gain| problem.sign() * gain + 0.0);
    let short_form = if found.occupancy.reached().all(|node| short_moves[node] == found.policy.moves[node]) {
        ShortForm::Same
    } else {
        let short = Occupancy::of(mdp, order, &short_moves, 1e-6 * mean.abs().clamp(1e-9, 1.0), budget)?;
        short.map_or(ShortForm::MayNeverEnd, |short| ShortForm::Differs(problem.sign() * short.mean_gain))
    };
    Ok(Tactic { aim: problem.aim.clone(), mean, bound, is_proved, tables, first_move, short_form })
}

/// The choice that comes first and its pick, if those are the same in every play.
fn first_move_of(problem: &Problem, mdp: &Mdp, found: &ProperPolicy) -> Option<(usize, i32)> {
    let (mut is_met, mut ahead, mut first) = (vec![false; mdp.len()], vec![START], None);
    while let Some(node) = ahead.pop() {
        if let Some(choice) = problem.choice_at(mdp, node) {
            let made = (choice, found.pick(mdp, node));
            if *first.get_or_insert(made) != made {
                return None;
            }
        } else {
            let targets = mdp.edges(found.policy.move_at(node)).map(|(to, _)| to);
            ahead.extend(targets.filter(|&to| !std::mem::replace(&mut is_met[to], true)));
        }
    }
    first
}
