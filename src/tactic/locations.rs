//! A control-flow automaton. Its locations are the steps at which a play is stopped and its state looked
//! at, and its transitions are the code between them.
//!
//! Every choice is a location. So is the place before a draw, and that after it, so that the draws of
//! a turn add to the graph's edges and do not multiply them, and each reads as little as it can.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::control_flow::{ControlFlowGraph, Step, Vars, has_uncounted_loop};
use crate::ir::{self, Expr, Halt, Stmt, Var, flow};
use crate::solve::budget::{Budget, PER_STATEMENT};

/// The most branches, one inside another, in the code from a location.
const DEEPEST: usize = 32;

pub struct Location {
    /// The variables that make up a state here.
    pub vars: Vec<Var>,
    pub choice_point: Option<usize>,
    /// The transition that leads on. At a choice, those of the later arms follow it. The end has none.
    pub transition: usize,
}

/// The code from one location to the next.
pub struct Transition {
    pub code: Vec<Stmt>,
    /// The variables that decide what it does.
    pub keys: Vec<Var>,
    /// Those that it may set, and that some location needs.
    pub changed: Vec<Var>,
    /// Whether it holds a loop that could have been taken apart.
    pub has_whole_loop: bool,
}

/// The end is the first location, and the start is the second.
pub fn of(cfg: &ControlFlowGraph, budget: &mut Budget) -> Result<(Vec<Location>, Vec<Transition>), Halt> {
    let (mut cut_points, mut locations, mut transitions) =
        (IndexSet::from([0, cfg.start]), Vec::new(), Vec::new());
    while let Some(&at) = cut_points.get_index(locations.len()) {
        let (choice_point, starts) = match cfg.steps[at] {
            Step::End => (None, Vec::new()),
            Step::Choose { choice_point, next } => {
                let ir::ChoicePoint { pick, ref guards, .. } =
                    cfg.problem.choices.choice_points[choice_point];
                let arms = 0..guards.len().max(1) as i32;
                (Some(choice_point), arms.map(|arm| cfg.arm(next, pick, arm)).collect())
            }
            _ => (None, vec![at]),
        };
        let vars = cfg.live[at].iter().copied().collect();
        locations.push(Location { vars, choice_point, transition: transitions.len() });
        for start in starts {
            let (passed, needed) = Default::default();
            let mut writer = Writer { cfg, start, cut_points: &mut cut_points, passed, needed };
            let code = writer.code(start, Path::default());
            budget.spend(20 * PER_STATEMENT * writer.passed.len() as u64)?;
            transitions.push(writer.transition(code));
        }
    }
    Ok((locations, transitions))
}

struct Writer<'w> {
    cfg: &'w ControlFlowGraph<'w>,
    start: usize,
    /// The steps of the locations.
    cut_points: &'w mut IndexSet<usize>,
    passed: FxHashSet<usize>,
    /// The variables of the locations at which it stops.
    needed: Vars,
}

/// What has been done on the way to a step.
#[derive(Clone, Default)]
struct Path {
    has_drawn: bool,
    keys: Vars,
    set: Vars,
    /// The variables that are new since the start and depend on a draw. To stop while one is alive
    /// would multiply the states.
    drawn: Vars,
    depth: usize,
}

impl Writer<'_> {
    fn code(&mut self, mut at: usize, mut path: Path) -> Vec<Stmt> {
        let mut code = Vec::new();
        while path.depth < DEEPEST && self.passed.insert(at) {
            match self.cfg.steps[at] {
                Step::Head(next) => at = next,
                Step::Do(stmt, next) if self.takes(stmt, at, &mut path) => {
                    code.push(stmt.clone());
                    at = next;
                }
                Step::Branch(condition, arms)
                    if self.takes(&Stmt::Leave(condition.clone()), at, &mut path) =>
                {
                    path.depth += 1;
                    let [then, otherwise] = arms.map(|arm| self.code(arm, path.clone()));
                    code.push(Stmt::If(condition.clone(), then, otherwise));
                    return code;
                }
                _ => break,
            }
        }
        self.needed.extend(&self.cfg.live[at]);
        let (location, _) = self.cut_points.insert_full(at);
        code.push(Stmt::Set(self.cfg.problem.location_var(), Expr::Const(location as i32)));
        code
    }

    /// Adds a step's statement to the path, unless it is better to stop before it.
    fn takes(&self, stmt: &Stmt, at: usize, path: &mut Path) -> bool {
        let (live, mut reads, mut draws) = (&self.cfg.live[at], Vars::new(), false);
        stmt.walk(&mut |stmt| {
            stmt.reads(&mut |var| reads.extend(live.get(&var)));
            draws |= stmt.expr().is_some_and(Expr::draws);
        });
        let keys = &reads - &path.set;
        let is_apart = match path.has_drawn {
            true => draws || !keys.is_subset(&path.keys),
            false if draws => !path.keys.is_subset(&keys),
            // Where a key has just been used up, many states become one.
            false => {
                !keys.is_subset(&path.keys) && !path.keys.is_subset(live) && !path.set.is_disjoint(&path.keys)
            }
        };
        if self.cfg.problem.tuning.draw_locations && is_apart && path.drawn.is_disjoint(live) {
            return false;
        }
        let is_drawn = draws || !reads.is_disjoint(&path.drawn);
        ir::assigned(std::slice::from_ref(stmt), &mut |var| {
            path.set.insert(var);
            path.drawn.extend((is_drawn && !self.cfg.live[self.start].contains(&var)).then_some(var));
        });
        path.keys.extend(keys);
        path.has_drawn |= draws;
        true
    }

    fn transition(&self, code: Vec<Stmt>) -> Transition {
        let mut set = Vars::new();
        ir::assigned(&code, &mut |var| _ = set.insert(var));
        let changed: Vec<Var> = set.intersection(&self.needed).copied().collect();
        let results = changed.iter().copied().chain([self.cfg.problem.location_var()]);
        let mut keys = flow::annotate(&code, results).uses.inputs;
        keys.retain(|var| self.cfg.live[self.start].contains(var));
        let has_whole_loop = !self.cfg.opens_loops && code.iter().any(has_uncounted_loop);
        Transition { code, keys, changed, has_whole_loop }
    }
}
