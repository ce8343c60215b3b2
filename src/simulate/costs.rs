//! Rough costs, in units of one lane's 16-bit addition, for choosing between masking and gathering.
//!
//! They are part of what a seed means: the choice decides which lanes get which random bits.

use rustc_hash::FxHashMap;

use crate::ir::flow::{Action, Block};
use crate::ir::{Expr, Op};

const DIE: u64 = 6;
const DIVISION: u64 = 6;
const BRANCH: u64 = 3;
/// Passes that a loop is taken to make.
const PASSES: u64 = 3;
const SCAN: u64 = 3;
const LIST: u64 = 12;
const MOVE: u64 = 12;
/// What starting a gather costs, however few its lanes.
const SETUP: u64 = 2000;
const MOST: u64 = 1 << 30;

/// The cost of running a block over one lane, by the address of its steps.
#[derive(Default)]
pub struct Costs(FxHashMap<usize, u64>);

impl Costs {
    pub fn of(body: &Block) -> Self {
        let mut costs = Self::default();
        costs.weigh(body);
        costs
    }

    fn weigh(&mut self, block: &Block) -> u64 {
        let mut total = 0;
        for step in &block.steps {
            total += step.stmt.expr().map_or(0, of_expr);
            total += match &step.action {
                Action::If(_, arms) => BRANCH + (self.weigh(&arms[0]) + self.weigh(&arms[1])) * 2 / 3,
                Action::Loop { body, .. } | Action::Pool(_, body) => PASSES * self.weigh(body),
                Action::Leave(_) => BRANCH,
                Action::SetElement { vars, .. } => BRANCH * vars.len() as u64,
                Action::Set(..) | Action::Fail(_) => 0,
            };
        }
        self.0.insert(block.steps.as_ptr() as usize, total.min(MOST));
        total.min(MOST)
    }

    pub fn get(&self, block: &Block) -> u64 {
        self.0.get(&(block.steps.as_ptr() as usize)).copied().unwrap_or(0)
    }
}

fn of_expr(expr: &Expr) -> u64 {
    let mut cost = 0;
    expr.walk(&mut |part| {
        cost += match part {
            Expr::Binary { op: Op::Div | Op::Rem | Op::Root, .. } | Expr::Lookup { .. } => DIVISION,
            Expr::Binary { .. } => 1,
            Expr::Element { vars, .. } => BRANCH * vars.len() as u64,
            Expr::Dice { count, .. } if let Expr::Const(count) = **count => DIE * count.clamp(0, 1000) as u64,
            Expr::Dice { .. } | Expr::Pick(..) => 5 * DIE,
            Expr::Const(_) | Expr::Var(_) => 0,
        }
    });
    cost
}

/// The cost of picking some of a frame's lanes, and moving so many columns to or from them.
pub fn of_gathering(lanes: usize, picked: usize, columns: usize) -> u64 {
    SETUP + lanes as u64 * SCAN + picked as u64 * (LIST + MOVE * columns as u64)
}
