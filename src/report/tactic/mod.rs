//! A tactic as a player is told it: a few rules, a grid, and the whole table in a file.

mod csv;
mod grid;
mod rules;

use super::digest::MOST_TACTICS;
use super::table::{Medium, View};
use super::{axes, words};
use crate::study::PointResult;
use crate::tactic::{ShortForm, Table, Tactic};
use crate::text::names::same;
pub use csv::{FILE, TacticFile};
pub use grid::Grid;

/// A chance that is this near to 1 is taken to be 1.
const ROUNDING: f64 = 1e-12;

pub struct Advice {
    /// "The best tactic, for the highest chance that the hero survives".
    pub heading: String,
    /// One sentence each.
    pub rules: Vec<String>,
    /// The first move, and how far the rules can be trusted.
    pub remarks: Vec<String>,
    pub grids: Vec<Grid>,
}

/// For each of the first few points that has a choice to make.
pub fn advice(view: &View) -> Vec<Advice> {
    let told = view.digest.points.iter().filter_map(|point| Some(at(view, point, point.tactic.as_ref()?)));
    let mut all: Vec<Advice> = told.collect();
    if let Some(last) = all.last_mut().filter(|_| view.digest.tally.points > MOST_TACTICS) {
        last.remarks.push(format!("Each later point has a tactic of its own; {} them all.", source(view)));
    }
    all
}

/// Where the whole table is.
fn source(view: &View) -> String {
    if view.medium == Medium::Terminal { "`--tactic` prints".into() } else { format!("{FILE} has") }
}

fn at(view: &View, point: &PointResult, tactic: &Tactic) -> Advice {
    let name = &tactic.aim.outcome.text;
    let mut declared = view.scenario.sweeps.iter().flat_map(|sweep| sweep.question.outcomes());
    let declared = declared.find(|outcome| same(&outcome.name.text, name));
    let is_chance = declared.is_some_and(|outcome| outcome.is_truth);
    let goal = match declared.filter(|outcome| outcome.word.is_none()).map(|outcome| &outcome.wording.text) {
        Some(text) if is_chance && !text.is_empty() => format!("chance that {text}"),
        _ if is_chance => format!("chance of `{name}`"),
        Some(text) if !text.is_empty() => format!("average of {text}"),
        _ => format!("average of `{name}`"),
    };
    let figure = |mean: f64| match is_chance {
        true => words::share(if mean > 1.0 - ROUNDING { 1.0 } else { mean.max(0.0) }),
        false => words::figure(mean),
    };
    let label = axes::label(view.scenario, point);
    let heading = format!(
        "{}he best tactic{}, for the {} {goal}",
        if label.is_empty() { "T".into() } else { format!("For {label}, t") },
        if tactic.is_proved { "" } else { " found" },
        if tactic.aim.is_highest { "highest" } else { "lowest" },
    );

    let is_plain = |table: &Table| table.short.rules.len() <= 2 && tactic.short_form == ShortForm::Same;
    let is_drawn = |table: &&Table| match view.medium {
        _ if view.digest.tally.points > 1 => false,
        Medium::Page => true,
        medium => medium == Medium::Terminal && !is_plain(table),
    };
    let grids =
        tactic.tables.iter().filter(is_drawn).filter_map(|table| Grid::of(table, view.medium)).collect();
    let first = tactic
        .first_move
        .filter(|&(table, _)| tactic.tables.len() > 1 || !tactic.tables[table].short.rules.is_empty());
    let mut remarks = Vec::from_iter(
        first.map(|(table, pick)| format!("The first move: {}.", rules::action(&tactic.tables[table], pick))),
    );
    let (best, source) = (figure(tactic.mean), source(view));
    remarks.extend(match tactic.short_form {
        ShortForm::Same => None,
        ShortForm::Differs(mean) if figure(mean) == best => {
            Some(format!("These rules are a short form that does about as well; {source} the whole tactic."))
        }
        ShortForm::Differs(mean) => Some(format!(
            "These rules are a short form, and give {}. The figures are for the whole tactic, which gives {best}; {source} it.",
            figure(mean)
        )),
        ShortForm::MayNeverEnd => Some(format!("No few rules are sure to end, so follow the whole tactic; {source} it.")),
    });
    let bound = figure(tactic.bound);
    remarks.extend(match tactic.is_proved {
        true => (bound != best).then(|| format!("A player who could see everything would get {bound}.")),
        false => Some(format!("It is the best found, at {best}. None can beat {bound}, which a player who could see everything would get.")),
    });
    let told = tactic.tables.iter().filter(|_| tactic.short_form != ShortForm::MayNeverEnd);
    let rules = told.flat_map(|table| rules::sentences(table, tactic.tables.len() > 1)).collect();
    Advice { heading, rules, remarks, grids }
}
