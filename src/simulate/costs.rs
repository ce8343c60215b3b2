//! Rough costs, in units of one lane's 16-bit addition, for choosing between masking and gathering.
//!
//! They are part of what a seed means: the choice decides which lanes get which random bits.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::Layout;
use crate::ir::flow::{Action, Block};
use crate::ir::{DieTest, Expr, Op, Var};

const DIE: u64 = 7;
const CHANCE: u64 = 4;
const DIVISION: u64 = 6;
const BRANCH: u64 = 1;
/// Passes that a loop is taken to make.
const PASSES: u64 = 3;
/// Moving a column by shuffles, for each lane of the frame.
const SHUFFLE: u64 = 3;
/// Listing one lane, or moving one of its values.
const MOVE: u64 = 12;
/// What starting a gather costs, however few its lanes.
const SETUP: u64 = 2000;
const MOST: u64 = 1 << 30;
/// Reading or writing a cell of a long array.
const ACCESS: u64 = 2 * MOVE;

/// The cost of running a block over one lane, by the address of its steps.
#[derive(Default)]
pub struct Costs(FxHashMap<usize, u64>);

impl Costs {
    pub fn of(body: &Block, layout: &Layout) -> Self {
        let mut costs = Self::default();
        costs.weigh(body, layout);
        costs
    }

    fn weigh(&mut self, block: &Block, layout: &Layout) -> u64 {
        let mut total = 0;
        for step in &block.steps {
            total += step.stmt.expr().map_or(0, |expr| of_expr(expr, layout));
            total += match &step.action {
                Action::If(_, arms) => {
                    BRANCH + (self.weigh(&arms[0], layout) + self.weigh(&arms[1], layout)) * 2 / 3
                }
                Action::Loop { body, .. } | Action::Pool(_, body) => PASSES * self.weigh(body, layout),
                Action::Leave(_) => BRANCH,
                Action::SetElement { vars, .. } => of_element(vars, layout),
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

fn of_expr(expr: &Expr, layout: &Layout) -> u64 {
    let of_expr = |part| of_expr(part, layout);
    match expr {
        _ if let Some(DieTest { sides: Expr::Const(_), other: Expr::Const(_), .. }) = expr.as_die_test() => {
            CHANCE
        }
        Expr::Const(_) | Expr::Var(_) => 0,
        Expr::Binary { op, left, right, .. } => {
            of_expr(left)
                + of_expr(right)
                + if matches!(op, Op::Div | Op::Rem | Op::Root) { DIVISION } else { 1 }
        }
        Expr::Dice { count, sides, .. } => {
            let dice = if let Expr::Const(count) = **count { count.clamp(0, 1000) as u64 } else { 5 };
            of_expr(count) + of_expr(sides) + DIE * dice
        }
        Expr::Pick(faces, _) => DIE + of_look_up(faces.len()),
        Expr::Lookup { table, index } => of_expr(index) + of_look_up(table.len()),
        Expr::Element { vars, index } => of_expr(index) + of_element(vars, layout),
    }
}

fn of_element(vars: &Range<Var>, layout: &Layout) -> u64 {
    if layout.find(vars.start).is_some() { ACCESS } else { vars.len() as u64 }
}

fn of_look_up(entries: usize) -> u64 {
    (2 + entries as u64 / 16).min(MOVE)
}

/// The cost of picking some of a frame's lanes, and moving so many columns to or from them.
pub fn of_gathering(lanes: usize, picked: usize, columns: usize) -> u64 {
    let [lanes, picked, columns] = [lanes, picked, columns].map(|count| count as u64);
    SETUP + (lanes * SHUFFLE * columns).min(lanes + picked * MOVE * (1 + columns))
}
