//! The steps at which a play is stopped and its state looked at, and the code between them.
//!
//! Every choice is a station. So is the place before a draw, and that after it, so that the draws of
//! a turn add to the graph's edges and do not multiply them, and each reads as little as it can.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::flowchart::{Flowchart, Step, Vars};
use crate::ir::{self, Expr, Halt, Stmt, Var, flow};
use crate::solve::budget::{Budget, PER_STATEMENT};

/// The most branches, one inside another, in the code from a station.
const DEEPEST: usize = 32;

pub struct Station {
    /// The variables that make up a state here.
    pub vars: Vec<Var>,
    pub occasion: Option<usize>,
    /// The passage that leads on, or one for each arm of a choice. The end has none.
    pub passages: Vec<usize>,
}

/// The code from one station to the next. It leaves that one's position in the variable after the gain.
pub struct Passage {
    pub code: Vec<Stmt>,
    /// The variables that decide what it does.
    pub keys: Vec<Var>,
    /// Those that it may set, and that some station needs.
    pub changed: Vec<Var>,
}

/// The end is the first station, and the start is the second.
pub fn of(chart: &Flowchart, budget: &mut Budget) -> Result<(Vec<Station>, Vec<Passage>), Halt> {
    let (mut stops, mut stations, mut passages) = (IndexSet::from([0, chart.start]), Vec::new(), Vec::new());
    while let Some(&at) = stops.get_index(stations.len()) {
        let (occasion, starts) = match chart.steps[at] {
            Step::End => (None, Vec::new()),
            Step::Choose { occasion, next } => {
                let ir::Occasion { pick, ref guards, .. } = chart.choices.occasions[occasion];
                let arms = 0..guards.len().max(1) as i32;
                (Some(occasion), arms.map(|arm| chart.arm(next, pick, arm)).collect())
            }
            _ => (None, vec![at]),
        };
        let first = passages.len();
        for start in starts {
            let (passed, needed) = Default::default();
            let mut writer = Writer { chart, start, stops: &mut stops, passed, needed };
            let code = writer.code(start, Trail::default());
            budget.spend(20 * PER_STATEMENT * writer.passed.len() as u64)?;
            passages.push(writer.passage(code));
        }
        let vars = chart.live[at].iter().copied().collect();
        stations.push(Station { vars, occasion, passages: (first..passages.len()).collect() });
    }
    Ok((stations, passages))
}

struct Writer<'w> {
    chart: &'w Flowchart<'w>,
    start: usize,
    /// The steps of the stations.
    stops: &'w mut IndexSet<usize>,
    passed: FxHashSet<usize>,
    /// The variables of the stations at which it stops.
    needed: Vars,
}

/// What has been done on the way to a step.
#[derive(Clone, Default)]
struct Trail {
    has_drawn: bool,
    keys: Vars,
    set: Vars,
    /// The variables that are new since the start and depend on a draw. To stop while one is alive
    /// would multiply the states.
    drawn: Vars,
    depth: usize,
}

impl Writer<'_> {
    fn code(&mut self, mut at: usize, mut trail: Trail) -> Vec<Stmt> {
        let mut code = Vec::new();
        while trail.depth < DEEPEST && self.passed.insert(at) {
            match self.chart.steps[at] {
                Step::Head(next) => at = next,
                Step::Do(stmt, next) if self.takes(stmt, at, &mut trail) => {
                    code.push(stmt.clone());
                    at = next;
                }
                Step::Branch(condition, arms)
                    if self.takes(&Stmt::Leave(condition.clone()), at, &mut trail) =>
                {
                    trail.depth += 1;
                    let [then, otherwise] = arms.map(|arm| self.code(arm, trail.clone()));
                    code.push(Stmt::If(condition.clone(), then, otherwise));
                    return code;
                }
                _ => break,
            }
        }
        self.needed.extend(&self.chart.live[at]);
        code.push(Stmt::Set(self.chart.gain + 1, Expr::Const(self.stops.insert_full(at).0 as i32)));
        code
    }

    /// Adds a step's statement to the trail, unless it is better to stop before it.
    fn takes(&self, stmt: &Stmt, at: usize, trail: &mut Trail) -> bool {
        let (live, mut reads, mut draws) = (&self.chart.live[at], Vars::new(), false);
        stmt.walk(&mut |stmt| {
            stmt.reads(&mut |var| reads.extend(live.get(&var)));
            draws |= stmt.expr().is_some_and(Expr::draws);
        });
        let keys = &reads - &trail.set;
        let is_apart = match trail.has_drawn {
            true => draws || !keys.is_subset(&trail.keys),
            false if draws => !trail.keys.is_subset(&keys),
            // Where a key has just been used up, many states become one.
            false => {
                !keys.is_subset(&trail.keys)
                    && !trail.keys.is_subset(live)
                    && !trail.set.is_disjoint(&trail.keys)
            }
        };
        if is_apart && trail.drawn.is_disjoint(live) {
            return false;
        }
        let is_drawn = draws || !reads.is_disjoint(&trail.drawn);
        ir::assigned(std::slice::from_ref(stmt), &mut |var| {
            trail.set.insert(var);
            trail.drawn.extend((is_drawn && !self.chart.live[self.start].contains(&var)).then_some(var));
        });
        trail.keys.extend(keys);
        trail.has_drawn |= draws;
        true
    }

    fn passage(&self, code: Vec<Stmt>) -> Passage {
        let mut set = Vars::new();
        ir::assigned(&code, &mut |var| _ = set.insert(var));
        let changed: Vec<Var> = set.intersection(&self.needed).copied().collect();
        let mut keys =
            flow::annotate(&code, changed.iter().copied().chain([self.chart.gain + 1])).uses.inputs;
        keys.retain(|var| self.chart.live[self.start].contains(var));
        Passage { code, keys, changed }
    }
}
