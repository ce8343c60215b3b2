//! Putting a tactic into the program, as tables that both engines can read.
//!
//! They form a trie, with a level for each value that is looked at. A state that is not in it ends in a fault.

use super::Problem;
use super::mdp::Mdp;
use super::seeing::ProperPolicy;
use crate::ir::bounds::Bounds;
use crate::ir::{Expr, Halt, Op, Program, Site, SiteId, Stmt, Var, flow};
use crate::solve::budget::Budget;

/// A value that spreads wider than this, or lies farther out than its square, is looked at in parts.
const WIDEST: i32 = 2048;
/// The last level holds each pick less 1, or else this, to which 1 cannot be added.
const MISSING: i32 = i32::MAX;
const NO_MOVE: &str = "the tactic has no move for a state that came up";

/// Replaces the stand-ins. `results` are the variables that are read afterwards.
pub fn write(
    problem: &Problem,
    mdp: &Mdp,
    found: &ProperPolicy,
    program: &mut Program,
    results: &[Var],
    budget: &mut Budget,
) -> Result<(), Halt> {
    let choice_points = &problem.choices.choice_points;
    let (mut nodes, mut vars) = (vec![Vec::new(); choice_points.len()], vec![0; problem.vars]);
    for node in found.occupancy.reached() {
        mdp.location(node).choice_point.into_iter().for_each(|at| nodes[at].push(node));
    }
    let mut lookups = Vec::new();
    for (choice_point, nodes) in choice_points.iter().zip(nodes) {
        let state = nodes.first().map_or(&[][..], |&node| &mdp.location(node).vars);
        let mut keys: Vec<(Expr, Vec<i32>)> = match &choice_point.seen {
            Some(seen) => seen.iter().map(|observable| (observable.value.clone(), Vec::new())).collect(),
            None => state.iter().map(|&var| (Expr::Var(var), Vec::new())).collect(),
        };
        for &node in &nodes {
            mdp.load(node, &mut vars);
            for (key, values) in &mut keys {
                values.push(key.value(&vars)?);
            }
        }
        let picks: Vec<i32> = nodes.iter().map(|&node| found.pick(mdp, node)).collect();
        let (span, site) =
            (problem.choices.all[choice_point.choice].span.clone(), SiteId(program.sites.len() as u32));
        program.sites.push(Site { span, label: Some(NO_MOVE.into()) });
        lookups.push(trie(keys, &picks, site, budget)?);
    }
    replace(&mut program.body, &|var| problem.choices.choice_point_of(var).map(|at| lookups[at].clone()));
    flow::prune(&mut program.body, results.iter().copied());
    Ok(())
}

fn replace(block: &mut [Stmt], lookup: &impl Fn(Var) -> Option<Expr>) {
    for stmt in block {
        match stmt {
            Stmt::Set(var, value) if let Some(lookup) = lookup(*var) => *value = lookup,
            Stmt::If(_, then, otherwise) => {
                replace(then, lookup);
                replace(otherwise, lookup);
            }
            Stmt::Loop { body, .. } => replace(body, lookup),
            _ => {}
        }
    }
}

fn bounds(values: &[i32]) -> Bounds {
    values.iter().copied().map(Bounds::exactly).reduce(Bounds::join).unwrap_or(Bounds::exactly(0))
}

fn clamped(value: Expr, Bounds { low, high }: Bounds) -> Expr {
    Expr::safe(Op::Min, Expr::safe(Op::Max, value, Expr::Const(low)), Expr::Const(high))
}

/// The pick that goes with the values of the keys. Each key comes with its value for each pick.
fn trie(
    mut keys: Vec<(Expr, Vec<i32>)>,
    picks: &[i32],
    site: SiteId,
    budget: &mut Budget,
) -> Result<Expr, Halt> {
    let mut levels = Vec::new();
    while let Some((key, values)) = keys.pop() {
        let Bounds { low, high } = bounds(&values);
        if low < high
            && (high.abs_diff(low) >= WIDEST as u32 * 2 || low.unsigned_abs() > WIDEST.pow(2) as u32)
        {
            for op in [Op::Div, Op::Rem] {
                let part = values.iter().map(|&value| op.apply(value, WIDEST).unwrap_or(0)).collect();
                keys.push((Expr::binary(op, key.clone(), Expr::Const(WIDEST), site), part));
            }
        } else if low < high {
            // The values beyond either end get an entry too.
            levels.push((key, values, Bounds { low: low - 1, high: high + 1 }));
        }
    }
    levels.sort_by_key(|level| std::cmp::Reverse(level.2.width()));

    // Each level has a row for each way to it. Its first row is for the ways that the tactic lacks.
    let (mut places, mut size, mut index) = (vec![0; picks.len()], 1, Expr::Const(0));
    for (key, values, span) in levels {
        let (width, mut rows, mut table) = (span.width() as usize, 1, vec![-span.low; size]);
        for (place, value) in places.iter_mut().zip(values) {
            if table[*place] == -span.low {
                (table[*place], rows) = (((rows * width) as i32).wrapping_sub(span.low), rows + 1);
            }
            *place = table[*place].wrapping_add(value) as usize;
        }
        size = rows * width;
        budget.hold(if size < 1 << 30 { size as u64 / 8 } else { u64::MAX })?;
        let row = match table[..] {
            [only] => Expr::Const(only),
            _ => Expr::Lookup { table: table.into(), index: index.into() },
        };
        index = Expr::binary(Op::Add, row, clamped(key, span), site);
    }
    let mut table = vec![MISSING; size];
    places.iter().zip(picks).for_each(|(&place, pick)| table[place] = pick.wrapping_sub(1));
    let entry = Expr::Lookup { table: table.into(), index: index.into() };
    Ok(clamped(Expr::binary(Op::Add, entry, Expr::Const(1), site), bounds(picks)))
}
