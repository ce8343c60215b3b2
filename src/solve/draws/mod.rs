//! The distribution of one expression. Its parts draw independently, so each is worked out alone
//! and they are then combined.

pub mod dice;
mod mixture;
pub mod pool;
pub mod sums;

use super::budget::{Budget, PER_SORTED, PER_STATEMENT, allocation};
use super::memory::Lease;
use crate::distribution::sorted;
use crate::ir::{DieTest, Expr, Halt, Op, Var, place};
pub use mixture::{Chances, bounds};

/// `read` gives a variable's chances. One that is not certain must be read only once.
pub fn of(expr: &Expr, read: &impl Fn(Var) -> Chances, budget: &mut Budget) -> Result<Chances, Halt> {
    let chances = of_parts(expr, read, budget)?;
    budget.spend(PER_STATEMENT / 2 + allocation(chances.len())).map(|()| chances)
}

fn of_parts(expr: &Expr, read: &impl Fn(Var) -> Chances, budget: &mut Budget) -> Result<Chances, Halt> {
    let mut both = |a, b| {
        let a = of(a, read, budget)?;
        let _lease = Lease::on(&a);
        Ok((a, of(b, read, budget)?))
    };
    match expr {
        Expr::Const(constant) => Ok(vec![(*constant, 1.0)]),
        Expr::Var(var) => Ok(read(*var)),
        Expr::Pick(faces, _) => {
            budget.spend(faces.len() as u64 * PER_SORTED)?;
            let counts = sorted(faces.iter().map(|&face| (face.into(), 1.0)).collect());
            Ok(counts.into_iter().map(|(face, count)| (face, count / faces.len() as f64)).collect())
        }
        Expr::Lookup { table, index } => {
            mapped(of(index, read, budget)?, |index| table[place(index, table.len())], budget)
        }
        Expr::Element { vars, index } => {
            mapped(of(index, read, budget)?, |index| read(vars.start + place(index, vars.len()))[0].0, budget)
        }
        _ if let Some(DieTest { op, sides, lowest, site, other }) = expr.as_die_test() => {
            let (sides, other) = both(sides, other)?;
            dice::compare(op, &sides, lowest, &other, site, budget)
        }
        Expr::Binary { op, left, right, site } => {
            let (left, right) = both(left, right)?;
            match op {
                Op::Add | Op::Sub if left.len().min(right.len()) > 1 => {
                    sums::sum(*op, &left, &right, *site, budget)
                }
                _ => sums::pairwise(*op, &left, &right, *site, budget),
            }
        }
        Expr::Dice { count, sides, lowest, site } => {
            let (count, sides) = both(count, sides)?;
            dice::totals(&count, &sides, *lowest, *site, budget)
        }
    }
}

fn mapped(chances: Chances, map: impl Fn(i32) -> i32, budget: &mut Budget) -> Result<Chances, Halt> {
    budget.spend(chances.len() as u64 * PER_SORTED)?;
    Ok(sorted(chances.into_iter().map(|(value, chance)| (map(value), chance)).collect()))
}
