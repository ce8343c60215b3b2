//! Liveness: which variables each statement needs, changes and is the last to use.
//!
//! The simulator uses it to move only what a branch or a loop touches, and the solver to merge
//! states that differ only in what will never be read again.

use std::collections::BTreeSet;

use super::{Expr, SiteId, Stmt, Var};

type Vars = BTreeSet<Var>;

/// How a stretch of code uses variables. Each list is in rising order.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// Those that it mentions and whose earlier value matters.
    pub inputs: Vec<Var>,
    /// Those that it may set and that are read afterwards.
    pub outputs: Vec<Var>,
    /// Those that it mentions and that are not read afterwards.
    pub dying: Vec<Var>,
    /// All that it mentions.
    pub touched: Vec<Var>,
}

#[derive(Debug)]
pub struct Block<'p> {
    pub steps: Vec<Step<'p>>,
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
    If(&'p Expr, Box<[Block<'p>; 2]>),
    Loop { body: Box<Block<'p>>, counted: bool, site: SiteId },
    Leave(&'p Expr),
    Fail(SiteId),
}

/// Annotates a program's body, after which only `results` are read.
pub fn annotate(body: &[Stmt], results: impl IntoIterator<Item = Var>) -> Block<'_> {
    annotate_block(body, &mut results.into_iter().collect(), &Vars::new())
}

/// `live` comes in as what is live after the block and goes out as what is live before it.
fn annotate_block<'p>(body: &'p [Stmt], live: &mut Vars, on_leaving: &Vars) -> Block<'p> {
    let mut uses = uses_ahead_of(body, live);
    let mut steps: Vec<_> = body.iter().rev().map(|s| annotate_step(s, live, on_leaving)).collect();
    steps.reverse();
    uses.inputs = uses.touched.iter().copied().filter(|var| live.contains(var)).collect();
    Block { steps, uses }
}

fn annotate_step<'p>(stmt: &'p Stmt, live: &mut Vars, on_leaving: &Vars) -> Step<'p> {
    if matches!(stmt, Stmt::Leave(_)) {
        live.extend(on_leaving);
    }
    let mut uses = uses_ahead_of(std::slice::from_ref(stmt), live);
    let action = match stmt {
        Stmt::Set(var, expr) => {
            live.remove(var);
            Action::Set(*var, expr)
        }
        Stmt::If(condition, then, otherwise) => {
            let mut live_otherwise = live.clone();
            let then = annotate_block(then, live, on_leaving);
            let otherwise = annotate_block(otherwise, &mut live_otherwise, on_leaving);
            live.extend(live_otherwise);
            Action::If(condition, Box::new([then, otherwise]))
        }
        Stmt::Loop { body, counted, site } => {
            let after = std::mem::take(live);
            step_back(body, live, &after);
            let body = Box::new(annotate_block(body, live, &after));
            Action::Loop { body, counted: *counted, site: *site }
        }
        Stmt::Leave(condition) => Action::Leave(condition),
        Stmt::Fail(site) => Action::Fail(*site),
    };
    read(stmt, live);
    uses.inputs = uses.touched.iter().copied().filter(|var| live.contains(var)).collect();
    Step { stmt, action, uses }
}

/// All of a stretch's [`Uses`] but its inputs, given what is live after it.
fn uses_ahead_of(body: &[Stmt], live: &Vars) -> Uses {
    let (mut touched, mut outputs) = (Vec::new(), Vec::new());
    for stmt in body {
        stmt.walk(&mut |stmt| {
            if let Stmt::Set(var, _) = stmt {
                touched.push(*var);
                outputs.extend(live.get(var));
            }
            if let Some(expr) = stmt.expr() {
                expr.reads(&mut |var| touched.push(var));
            }
        });
    }
    for vars in [&mut touched, &mut outputs] {
        vars.sort_unstable();
        vars.dedup();
    }
    let dying = touched.iter().copied().filter(|var| !live.contains(var)).collect();
    Uses { inputs: Vec::new(), outputs, dying, touched }
}

/// Turns what is live after `body` into what is live before it. One pass is enough for a loop:
/// whatever a later pass reads before setting it, the first pass reads too.
fn step_back(body: &[Stmt], live: &mut Vars, on_leaving: &Vars) {
    for stmt in body.iter().rev() {
        match stmt {
            Stmt::Set(var, _) => {
                live.remove(var);
            }
            Stmt::If(_, then, otherwise) => {
                let mut live_otherwise = live.clone();
                step_back(then, live, on_leaving);
                step_back(otherwise, &mut live_otherwise, on_leaving);
                live.extend(live_otherwise);
            }
            Stmt::Loop { body, .. } => {
                let after = std::mem::take(live);
                step_back(body, live, &after);
            }
            Stmt::Leave(_) => live.extend(on_leaving),
            Stmt::Fail(_) => {}
        }
        read(stmt, live);
    }
}

fn read(stmt: &Stmt, live: &mut Vars) {
    if let Some(expr) = stmt.expr() {
        expr.reads(&mut |var| {
            live.insert(var);
        });
    }
}

/// Drops the assignments that nothing reads and that cannot fail, and the branches left empty.
pub fn prune(body: &mut Vec<Stmt>, results: impl IntoIterator<Item = Var>) {
    prune_block(body, &mut results.into_iter().collect(), &Vars::new());
}

fn prune_block(body: &mut Vec<Stmt>, live: &mut Vars, on_leaving: &Vars) {
    body.reverse();
    body.retain_mut(|stmt| {
        let needed = match stmt {
            Stmt::Set(var, expr) => live.remove(var) || expr.can_fail(),
            Stmt::If(condition, then, otherwise) => {
                let mut live_otherwise = live.clone();
                prune_block(then, live, on_leaving);
                prune_block(otherwise, &mut live_otherwise, on_leaving);
                live.extend(live_otherwise);
                !then.is_empty() || !otherwise.is_empty() || condition.can_fail()
            }
            Stmt::Loop { body, .. } => {
                let after = std::mem::take(live);
                step_back(body, live, &after);
                prune_block(body, live, &after);
                true
            }
            Stmt::Leave(_) => {
                live.extend(on_leaving);
                true
            }
            Stmt::Fail(_) => true,
        };
        if needed {
            read(stmt, live);
        }
        needed
    });
    body.reverse();
}
