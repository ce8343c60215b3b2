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
mod row_set;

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
use seeing::ProperPolicy;
pub use short::Rule;
pub use table::{ABSENT, Column, Table};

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
    /// How many variables the program has.
    vars: usize,
    /// What turns the aim into a gain, and back.
    sign: f64,
}

impl Problem<'_> {
    fn choice_at(&self, mdp: &Mdp, node: usize) -> Option<usize> {
        mdp.location(node).occasion.map(|at| self.choices.occasions[at].choice)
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
    (choices, aim): (&Choices, &Aim),
    also_read: impl IntoIterator<Item = Var>,
    limits: &Limits,
    cancel: &AtomicBool,
) -> Result<Tactic, Diagnostic> {
    let problem = Problem { choices, vars: program.vars, sign: if aim.is_highest { 1.0 } else { -1.0 } };
    let results: Vec<Var> = program.results().chain(also_read).collect();
    let budget = || Budget::new(limits.get(Limit::SolverSteps), limits, cancel);
    let mut attempt = || {
        let output = program.outputs.iter().find(|output| fold(&output.name) == aim.outcome.key);
        let (mdp, order, found, bound, is_proved) =
            best(&problem, program, output.ok_or(Refusal::NoOutcome)?.var, &mut budget())?;
        let [mean, bound] = [found.policy.mean_gain(), bound].map(|gain| problem.sign * gain + 0.0);
        lookup::write(&problem, (&mdp, &found), program, &results, &mut budget())?;
        let (tables, first_move, short_form) = describe(&problem, (&mdp, &order), &found, &mut budget())?;
        Ok(Tactic { aim: aim.clone(), mean, bound, is_proved, tables, first_move, short_form })
    };
    attempt().map_err(|refusal: Refusal| refusal.explain(&problem, aim, program, limits))
}

/// The graph, its order and the tactic, the bound on its gain, and whether it is proved to be the best.
fn best(
    problem: &Problem,
    program: &Program,
    aim: Var,
    budget: &mut Budget,
) -> Result<(Mdp, Order, ProperPolicy, f64, bool), Refusal> {
    let mut mdp = explore::mdp(problem, &gains::body(program, problem.choices, aim, budget)?, budget)?;
    let mut solve = |mdp: &Mdp| {
        let order = Order::new(mdp, budget)?;
        Policy::best(mdp, &order, |node| mdp.moves(node), budget).map(|policy| (order, policy))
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
            let (found, is_proved) = seeing::search(problem, (&mdp, &order), policy, budget)?;
            Ok((mdp, order, found, bound, is_proved))
        }
    }
}

type Description = (Vec<Table>, Option<(usize, i32)>, ShortForm);

fn describe(
    problem: &Problem,
    (mdp, order): (&Mdp, &Order),
    found: &ProperPolicy,
    budget: &mut Budget,
) -> Result<Description, Halt> {
    let (mut tables, mut moves, mut first_move) = (Vec::new(), found.policy.moves.clone(), None);
    let (mean, first) = (found.policy.mean_gain(), first_move_of(problem, mdp, found));
    for choice in 0..problem.choices.all.len() {
        let Some(mut draft) = table::of(problem, mdp, found, choice)? else { continue };
        draft.table.short = short::of(mdp, found, mean, &draft);
        let table::Draft { table, mut reader, .. } = draft;
        for node in (0..mdp.len()).filter(|&node| problem.choice_at(mdp, node) == Some(choice)) {
            moves[node] = table.short.move_at(mdp, node, reader.row(node)?, !table.arms.is_empty()) as u32;
        }
        first_move =
            first_move.or(first.filter(|first| first.0 == choice).map(|first| (tables.len(), first.1)));
        tables.push(table);
    }
    let is_same = |node| moves[node] == found.policy.moves[node];
    let short_form = match found.occupancy.reached().all(is_same) {
        true => ShortForm::Same,
        false => Occupancy::of(mdp, order, &moves, 1e-6 * mean.abs().clamp(1e-9, 1.0), budget)?
            .map_or(ShortForm::MayNeverEnd, |occupancy| {
                ShortForm::Differs(problem.sign * occupancy.mean_gain)
            }),
    };
    Ok((tables, first_move, short_form))
}

/// The choice that comes first and its pick, if those are the same in every play.
fn first_move_of(problem: &Problem, mdp: &Mdp, found: &ProperPolicy) -> Option<(usize, i32)> {
    let (mut is_met, mut ahead, mut first) = (vec![false; mdp.len()], vec![START], None);
    while let Some(node) = ahead.pop() {
        let own = found.policy.move_at(node);
        match problem.choice_at(mdp, node).map(|choice| (choice, mdp.moves[own].pick)) {
            Some(made) if *first.get_or_insert(made) != made => return None,
            Some(_) => {}
            None => ahead.extend(
                mdp.edges(own).map(|edge| edge.0).filter(|&to| !std::mem::replace(&mut is_met[to], true)),
            ),
        }
    }
    first
}
