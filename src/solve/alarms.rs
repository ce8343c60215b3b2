//! Alarms: variables that hold the pass on which something is next due.
//!
//! After `if turn == due { ...; due += rnd(200) }`, all the values of `due` that lie beyond the last
//! turn come to the same thing. Made equal, they no longer multiply the states.

use super::roles::Roles;
use crate::ir::{self, Expr, Op, Stmt, Var};

/// Caps each alarm just beyond its loop's last pass, where nothing else can tell the difference.
pub fn cap(body: &mut [Stmt], vars: usize, results: &[Var]) {
    let mut reads = vec![0; vars];
    results.iter().for_each(|&var| reads[var] += 1);
    body.iter().for_each(|stmt| stmt.walk(&mut |stmt| stmt.reads(&mut |var| reads[var] += 1)));
    cap_within(body, &reads);
}

/// `reads` says how often each variable is read in all.
fn cap_within(block: &mut [Stmt], reads: &[usize]) {
    for stmt in block {
        match stmt {
            Stmt::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|arm| cap_within(arm, reads))
            }
            Stmt::Loop { body, counted, .. } => {
                cap_within(body, reads);
                if *counted {
                    cap_in_loop(body, reads);
                }
            }
            _ => {}
        }
    }
}

fn cap_in_loop(body: &mut [Stmt], reads: &[usize]) {
    let clock = Roles::of(body, &[]).clock.map(|clock| (clock.var, clock.last.cloned()));
    let Some((clock, Some(Expr::Const(last @ ..2_000_000_000)))) = clock else { return };
    for stmt in body {
        let Stmt::If(condition, then, _) = stmt else { continue };
        let Some(alarm) = alarm_of(condition, clock) else { continue };
        let mut own_reads = 1;
        then.iter().for_each(|stmt| {
            stmt.walk(&mut |stmt| stmt.reads(&mut |var| own_reads += usize::from(var == alarm)))
        });
        let mut is_reset = false;
        ir::assigned(then, &mut |var| is_reset |= var == alarm);
        if is_reset && own_reads == reads[alarm] {
            then.push(Stmt::Set(alarm, Expr::safe(Op::Min, Expr::Var(alarm), Expr::Const(last + 2))));
        }
    }
}

/// The variable in a test that cannot hold while it is ahead of the clock.
fn alarm_of(condition: &Expr, clock: Var) -> Option<Var> {
    let Expr::Binary { op, left, right, .. } = condition else { return None };
    let (&Expr::Var(left), &Expr::Var(right)) = (&**left, &**right) else { return None };
    let (op, first, alarm) = if left == clock { (*op, left, right) } else { (op.mirrored(), right, left) };
    (first == clock && alarm != clock && matches!(op, Op::Eq | Op::Ge | Op::Gt)).then_some(alarm)
}
