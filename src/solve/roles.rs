//! The parts that variables play in a piece of code. They decide which methods can solve it.

use std::collections::BTreeSet;

use crate::ir::{self, Expr, Op, Stmt, Update, Var};

pub fn addition(stmt: &Stmt) -> Option<Update<'_>> {
    stmt.as_update().filter(Update::is_addition)
}

/// The variables that an expression reads, in rising order.
pub fn reads(expr: &Expr) -> Vec<Var> {
    let mut vars = Vec::new();
    expr.reads(&mut |var| vars.push(var));
    vars.sort_unstable();
    vars.dedup();
    vars
}

/// Notes the variables that a statement, or one inside it, uses in any way but by adding to them.
pub fn note_uses(stmt: &Stmt, used: &mut BTreeSet<Var>) {
    stmt.walk(&mut |stmt| match addition(stmt) {
        Some(addition) => addition.amount.reads(&mut |var| _ = used.insert(var)),
        None => stmt.mentions(&mut |var| _ = used.insert(var)),
    });
}

/// The variables that a loop carries from one pass to the next.
pub struct Roles<'s> {
    /// All whose value a pass takes over from the one before and may change.
    pub carried: Vec<Var>,
    /// Those of them that it only adds to, so that a pass does the same whatever they hold.
    pub totals: Vec<Var>,
    pub counter: Option<Counter<'s>>,
}

/// An induction variable: one that every pass moves by the same step and that the loop reads. No state can then
/// come round again.
pub struct Counter<'s> {
    pub var: Var,
    pub step: i32,
    /// The value at which it ends the loop, if it rises to one.
    pub last: Option<&'s Expr>,
    /// All that the loop asks of it, such as `turn >= 600`. While these keep their values, the
    /// passes are alike. None if it is used in some other way.
    pub guards: Option<Vec<&'s Expr>>,
    /// The changing variables that it is compared with.
    pub timers: Vec<Var>,
}

impl<'s> Roles<'s> {
    /// Whether the loop's states come round again, once its one total, if it has any, is left out.
    pub fn states_recur(&self, counted: bool) -> bool {
        !counted && self.counter.is_none() && self.totals.len() <= 1
    }

    pub fn of(body: &'s [Stmt], inputs: &[Var]) -> Self {
        let (mut used, mut set) = (BTreeSet::new(), Vec::new());
        body.iter().for_each(|stmt| note_uses(stmt, &mut used));
        ir::assigned(body, &mut |var| set.push(var));
        set.sort_unstable();
        let times_set =
            |var: Var| set.partition_point(|&set| set <= var) - set.partition_point(|&set| set < var);
        let carried: Vec<Var> = inputs.iter().copied().filter(|&var| times_set(var) > 0).collect();
        let counter = body.iter().rev().find_map(|stmt| match addition(stmt)? {
            Update { var, op, amount: &Expr::Const(amount @ 1..), .. }
                if times_set(var) == 1 && used.contains(&var) =>
            {
                let step = if op == Op::Add { amount } else { -amount };
                Some(Counter::new(var, step, stmt, body, &|var| times_set(var) == 0))
            }
            _ => None,
        });
        Self { totals: carried.iter().copied().filter(|var| !used.contains(var)).collect(), carried, counter }
    }
}

impl<'s> Counter<'s> {
    fn new(var: Var, step: i32, tick: &Stmt, body: &'s [Stmt], is_fixed: &dyn Fn(Var) -> bool) -> Self {
        let is_steady = |expr: &Expr| !expr.draws() && reads(expr).into_iter().all(is_fixed);
        let last = body.iter().find_map(|stmt| match stmt {
            Stmt::Leave(Expr::Binary { op: Op::Ge | Op::Gt, left, right, .. })
                if step == 1 && **left == Expr::Var(var) && is_steady(right) =>
            {
                Some(&**right)
            }
            _ => None,
        });
        let mut counter = Self { var, step, last, guards: Some(Vec::new()), timers: Vec::new() };
        for stmt in body.iter().filter(|stmt| !std::ptr::eq(*stmt, tick)) {
            stmt.walk(&mut |stmt| {
                match stmt {
                    Stmt::SetElement { index, .. } if *index == var => counter.guards = None,
                    Stmt::Pool(pool, _) if [pool.value, pool.draws, pool.kept].contains(&var) => {
                        counter.guards = None
                    }
                    _ => {}
                }
                stmt.expr().into_iter().for_each(|expr| counter.note(expr, is_fixed));
            });
        }
        counter
    }

    fn note(&mut self, expr: &'s Expr, is_fixed: &dyn Fn(Var) -> bool) {
        match expr {
            _ if !expr.mentions(self.var) => {}
            Expr::Var(_) | Expr::Element { .. } => self.guards = None,
            _ if !expr.draws() && reads(expr).into_iter().all(|var| var == self.var || is_fixed(var)) => {
                self.guards.iter_mut().for_each(|guards| guards.push(expr));
            }
            Expr::Binary { op, left, right, .. }
                if let (&Expr::Var(a), &Expr::Var(b), true) = (&**left, &**right, op.compares()) =>
            {
                self.guards = None;
                self.timers.push(if a == self.var { b } else { a });
            }
            Expr::Binary { left, right, .. } | Expr::Dice { count: left, sides: right, .. } => {
                self.note(left, is_fixed);
                self.note(right, is_fixed);
            }
            Expr::Lookup { index, .. } => self.note(index, is_fixed),
            Expr::Const(_) | Expr::Pick(..) => {}
        }
    }
}
