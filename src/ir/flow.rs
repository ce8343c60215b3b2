//! Liveness: which variables each statement needs, changes and is the last to use.
//!
//! The simulator uses it to move only what a branch or a loop touches, and the solver to merge
//! states that differ only in what will never be read again. It takes one backward walk, in which
//! a statement costs as much as the variables that it shares with the code around it.

use rustc_hash::FxHashSet;

use super::exposure::{Exposure, Exposures};
use super::{Expr, Pool, SiteId, Stmt, Var};

/// How a region of code uses variables. Each list is in rising order.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// Those that it mentions and whose earlier value matters.
    pub inputs: Vec<Var>,
    /// Those that it may set and that are read afterwards.
    pub outputs: Vec<Var>,
    /// Those of `touched` that are not read afterwards.
    pub dying: Vec<Var>,
    /// All that it mentions, but for those that live and die within one of its parts.
    pub touched: Vec<Var>,
}

#[derive(Debug)]
pub struct Block<'p> {
    pub steps: Vec<Step<'p>>,
    /// Empty for the body of a loop or a pool, whose own step has them.
    pub uses: Uses,
}

#[derive(Debug)]
pub struct Step<'p> {
    pub stmt: &'p Stmt,
    pub action: Action<'p>,
    pub uses: Uses,
}

/// A [`Stmt`] whose inner blocks are annotated too.
#[derive(Debug)]
pub enum Action<'p> {
    Set(Var, &'p Expr),
    SetElement { vars: std::ops::Range<Var>, index: Var, value: &'p Expr },
    If(&'p Expr, Box<[Block<'p>; 2]>),
    Loop { body: Box<Block<'p>>, counted: bool, site: SiteId },
    Pool(Pool, Box<Block<'p>>),
    Leave(&'p Expr),
    Fail(SiteId),
}

/// Annotates a program's body, after which only `results` are read. It leaves out the
/// assignments that nothing reads and that cannot fail, and the branches left empty.
pub fn annotate(body: &[Stmt], results: impl IntoIterator<Item = Var>) -> Block<'_> {
    let mut liveness = Liveness { live: results.into_iter().collect(), ..Liveness::default() };
    Exposure::of(body, &mut liveness.exposures);
    liveness.block(body)
}

/// Drops from a body what [`annotate`] leaves out.
pub fn prune(body: &mut Vec<Stmt>, results: impl IntoIterator<Item = Var>) {
    *body = annotate(body, results).statements();
}

impl Block<'_> {
    fn statements(&self) -> Vec<Stmt> {
        let statement = |step: &Step| match &step.action {
            Action::If(condition, arms) => {
                Stmt::If((*condition).clone(), arms[0].statements(), arms[1].statements())
            }
            &Action::Loop { ref body, counted, site } => {
                Stmt::Loop { body: body.statements(), counted, site }
            }
            Action::Pool(pool, body) => Stmt::Pool(*pool, body.statements()),
            _ => step.stmt.clone(),
        };
        self.steps.iter().map(statement).collect()
    }
}

struct Mention {
    var: Var,
    /// Whether it was live when the walk, going backwards, came to it.
    live_after: bool,
    set: bool,
}

#[derive(Default)]
struct Liveness {
    live: FxHashSet<Var>,
    /// Those of the statements that the walk is inside, the last statement's first.
    mentions: Vec<Mention>,
    /// The inputs of the second arms whose first arms the walk is inside. An engine that runs both
    /// arms in turn must hear that the first one uses these, even for its own ends.
    awaited: FxHashSet<Var>,
    exposures: Exposures,
}

impl Liveness {
    fn mention(&mut self, var: Var, set: bool, live_before: bool) {
        let live_after = if live_before { !self.live.insert(var) } else { self.live.remove(&var) };
        self.mentions.push(Mention { var, live_after, set });
    }

    /// Sums up the mentions from `start` on, and keeps those that matter to the code around.
    fn close(&mut self, start: usize) -> Uses {
        let mut own = self.mentions.split_off(start);
        own.sort_by_key(|mention| mention.var);
        own.dedup_by(|earlier, last| {
            last.set |= earlier.var == last.var && earlier.set;
            earlier.var == last.var
        });
        let those = |test: &dyn Fn(&Mention) -> bool| own.iter().filter(|m| test(m)).map(|m| m.var).collect();
        let uses = Uses {
            inputs: those(&|mention| self.live.contains(&mention.var)),
            outputs: those(&|mention| mention.set && mention.live_after),
            dying: those(&|mention| !mention.live_after),
            touched: those(&|_| true),
        };
        own.retain(|Mention { var, live_after, .. }| {
            *live_after || self.live.contains(var) || self.awaited.contains(var)
        });
        self.mentions.append(&mut own);
        uses
    }

    fn block<'p>(&mut self, body: &'p [Stmt]) -> Block<'p> {
        let start = self.mentions.len();
        Block { steps: self.steps(body, &[]), uses: self.close(start) }
    }

    fn steps<'p>(&mut self, body: &'p [Stmt], on_leaving: &[Var]) -> Vec<Step<'p>> {
        let mut steps: Vec<_> = body.iter().rev().filter_map(|stmt| self.step(stmt, on_leaving)).collect();
        steps.reverse();
        steps
    }

    fn step<'p>(&mut self, stmt: &'p Stmt, on_leaving: &[Var]) -> Option<Step<'p>> {
        let start = self.mentions.len();
        let action = match stmt {
            Stmt::Set(var, value) => {
                if !self.live.contains(var) && !value.can_fail() {
                    return None;
                }
                self.mention(*var, true, false);
                Action::Set(*var, value)
            }
            Stmt::SetElement { vars, index, value } => {
                if !vars.clone().any(|var| self.live.contains(&var)) && !value.can_fail() {
                    return None;
                }
                vars.clone().for_each(|var| self.mention(var, true, true));
                Action::SetElement { vars: vars.clone(), index: *index, value }
            }
            Stmt::If(condition, then, otherwise) => {
                let arms = self.arms(then, otherwise);
                if arms.iter().all(|arm| arm.steps.is_empty()) && !condition.can_fail() {
                    return None;
                }
                Action::If(condition, Box::new(arms))
            }
            Stmt::Loop { body, counted, site } => {
                Action::Loop { body: self.passes(stmt, body), counted: *counted, site: *site }
            }
            Stmt::Pool(pool, body) => {
                self.mention(pool.total, true, false);
                self.mention(pool.value, false, true);
                Action::Pool(*pool, self.passes(stmt, body))
            }
            Stmt::Leave(condition) => {
                self.live.extend(on_leaving);
                Action::Leave(condition)
            }
            Stmt::Fail(site) => Action::Fail(*site),
        };
        stmt.reads(&mut |var| self.mention(var, false, true));
        Some(Step { stmt, action, uses: self.close(start) })
    }

    /// Walks each arm from what is live after both. Only what both overwrite is dead before them.
    fn arms<'p>(&mut self, then: &'p [Stmt], otherwise: &'p [Stmt]) -> [Block<'p>; 2] {
        let otherwise = self.arm(otherwise);
        let newly_awaited: Vec<Var> =
            otherwise.uses.inputs.iter().copied().filter(|&var| self.awaited.insert(var)).collect();
        let arms = [self.arm(then), otherwise];
        newly_awaited.iter().for_each(|var| _ = self.awaited.remove(var));
        for var in arms[0].uses.outputs.iter().filter(|var| arms[1].uses.outputs.binary_search(var).is_ok()) {
            self.live.remove(var);
        }
        self.live.extend(arms.iter().flat_map(|arm| &arm.uses.inputs));
        arms
    }

    /// Walks a block, and puts back what was live after it.
    fn arm<'p>(&mut self, body: &'p [Stmt]) -> Block<'p> {
        let arm = self.block(body);
        self.live.extend(&arm.uses.touched);
        arm.uses.dying.iter().for_each(|var| _ = self.live.remove(var));
        arm
    }

    /// Walks a body that runs over and over, so that what one pass reads is live after the last.
    fn passes<'p>(&mut self, stmt: &Stmt, body: &'p [Stmt]) -> Box<Block<'p>> {
        let exposure = self.exposures.remove(&std::ptr::from_ref(stmt)).unwrap_or_default();
        let mut on_leaving: Vec<Var> = exposure.sets.into_iter().collect();
        on_leaving.retain(|var| self.live.contains(var));
        on_leaving.iter().for_each(|&var| self.mention(var, false, !exposure.always_sets.contains(&var)));
        exposure.reads.into_iter().for_each(|var| self.mention(var, false, true));
        Box::new(Block { steps: self.steps(body, &on_leaving), uses: Uses::default() })
    }
}
