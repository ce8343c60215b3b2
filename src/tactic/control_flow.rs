//! A body as steps that lead to one another, so that a play can be taken up at any choice.

use std::collections::BTreeSet;

use super::Problem;
use crate::ir::{Expr, Halt, Stmt, Var, flow};
use crate::solve::budget::{Budget, PER_STATEMENT};

pub type Vars = BTreeSet<Var>;

/// Each says which steps follow it.
#[derive(Clone, Copy)]
pub enum Step<'b> {
    End,
    /// A statement that is left whole.
    Do(&'b Stmt, usize),
    Branch(&'b Expr, [usize; 2]),
    /// The head of a loop.
    Head(usize),
    Choose {
        choice_point: usize,
        next: usize,
    },
}

pub struct ControlFlowGraph<'b> {
    pub problem: &'b Problem<'b>,
    /// The end is the first.
    pub steps: Vec<Step<'b>>,
    pub start: usize,
    /// The variables whose values matter before each step. The gain is not among them.
    pub live: Vec<Vars>,
    /// Whether every loop that might not end is taken apart, and not only those with a choice in them.
    pub opens_loops: bool,
}

impl<'b> ControlFlowGraph<'b> {
    pub fn new(
        problem: &'b Problem,
        body: &'b [Stmt],
        opens_loops: bool,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let mut cfg = Self { problem, steps: vec![Step::End], start: 0, live: Vec::new(), opens_loops };
        cfg.start = cfg.block(body, 0, 0);
        cfg.live = vec![Vars::new(); cfg.steps.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for at in 0..cfg.steps.len() {
                let live = cfg.live_before(cfg.steps[at]);
                budget.spend((10 + live.len() as u64) * PER_STATEMENT)?;
                has_grown |= live.len() > cfg.live[at].len();
                cfg.live[at] = live;
            }
            budget.hold(cfg.live.iter().map(|live| live.len() as u64 / 4).sum())?;
        }
        Ok(cfg)
    }

    /// Gives the block's first step. `exit` follows the loop that it stands in.
    fn block(&mut self, block: &'b [Stmt], mut next: usize, exit: usize) -> usize {
        for stmt in block.iter().rev() {
            let step = match stmt {
                _ if let Some(choice_point) = self.problem.choices.choice_point_at(stmt) => {
                    Step::Choose { choice_point, next }
                }
                Stmt::Leave(condition) => Step::Branch(condition, [exit, next]),
                Stmt::If(condition, then, otherwise) if self.is_opened(stmt) => {
                    Step::Branch(condition, [then, otherwise].map(|arm| self.block(arm, next, exit)))
                }
                Stmt::Loop { body, .. } if self.is_opened(stmt) => {
                    let head = self.steps.len();
                    self.steps.push(Step::End);
                    (self.steps[head], next) = (Step::Head(self.block(body, head, next)), head);
                    continue;
                }
                _ => Step::Do(stmt, next),
            };
            next = self.steps.len();
            self.steps.push(step);
        }
        next
    }

    /// Whether a statement is taken apart. The branches that lead to a choice's arms are.
    fn is_opened(&self, stmt: &Stmt) -> bool {
        let mut is_opened = matches!(stmt, Stmt::If(condition, ..) if self.arm_tested(condition).is_some());
        stmt.walk(&mut |stmt| is_opened |= self.problem.choices.choice_point_at(stmt).is_some());
        is_opened || self.opens_loops && has_uncounted_loop(stmt)
    }

    /// The variable that holds the arm, if that is all that a condition reads.
    fn arm_tested(&self, condition: &Expr) -> Option<Var> {
        let Expr::Binary { left, right, .. } = condition else { return None };
        let (&Expr::Var(pick), Expr::Const(_)) = (&**left, &**right) else { return None };
        let choice_point = &self.problem.choices.choice_points[self.problem.choices.choice_point_of(pick)?];
        (!choice_point.guards.is_empty()).then_some(pick)
    }

    /// The first step of an arm, from the step that follows its choice.
    pub fn arm(&self, mut at: usize, pick: Var, arm: i32) -> usize {
        while let Step::Branch(condition @ Expr::Binary { op, right, .. }, [yes, no]) = self.steps[at]
            && let Expr::Const(other) = **right
            && self.arm_tested(condition) == Some(pick)
        {
            at = if op.apply(arm, other) == Ok(1) { yes } else { no };
        }
        at
    }

    fn live_before(&self, step: Step) -> Vars {
        let mut live = Vars::new();
        match step {
            Step::End => {}
            Step::Head(next) => live.clone_from(&self.live[next]),
            Step::Do(stmt, next) => {
                let uses = flow::annotate(std::slice::from_ref(stmt), self.live[next].iter().copied()).uses;
                live.extend(self.live[next].iter().filter(|var| uses.touched.binary_search(var).is_err()));
                live.extend(uses.inputs.iter().filter(|&&var| var != self.problem.gain_var()));
            }
            Step::Branch(condition, [yes, no]) => {
                live.extend(self.live[yes].union(&self.live[no]));
                condition.reads(&mut |var| _ = live.insert(var));
            }
            Step::Choose { choice_point, next } => {
                let choice_point = &self.problem.choices.choice_points[choice_point];
                live.extend(self.live[next].iter().filter(|&&var| var != choice_point.pick));
                choice_point.reads(&mut |var| _ = live.insert(var));
            }
        }
        live
    }
}

/// Whether a statement is, or holds, a loop that might not end.
pub fn has_uncounted_loop(stmt: &Stmt) -> bool {
    let mut has_one = false;
    stmt.walk(&mut |stmt| has_one |= matches!(stmt, Stmt::Loop { counted: false, .. }));
    has_one
}
