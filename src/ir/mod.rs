//! The one small language that both engines run.
//!
//! A [`Program`] is a rule for one point of a sweep, with its parameters folded in and its
//! functions inlined. All that is left is integer arithmetic, dice, branches and loops.

pub mod bounds;
mod choice;
mod exposure;
mod fault;
pub mod flow;
mod op;
mod plays;
mod pool;

use std::ops::Range;
use std::sync::Arc;

pub use choice::{Aim, Choice, ChoicePoint, Choices, Observable};
pub use fault::{Fault, FaultKind, Halt, Site, SiteId};
pub use op::Op;
pub use plays::{Plays, Totals};
pub use pool::{Hand, Pool};

/// All the loops of one trial together may make this many times the limit on passes.
pub const NESTED_PASSES: u64 = 20;

/// A variable, by number. It is always set before it is read.
pub type Var = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Const(i32),
    Var(Var),
    Binary {
        op: Op,
        left: Box<Expr>,
        right: Box<Expr>,
        site: SiteId,
    },
    /// The sum of `count` dice, each uniform on `sides` values from `lowest` (0 or 1) up.
    Dice {
        count: Box<Expr>,
        sides: Box<Expr>,
        lowest: i32,
        site: SiteId,
    },
    /// One of these numbers, each place in the list being equally likely. There are at least two.
    Pick(Arc<[i16]>, SiteId),
    /// The entry at a [`place`] in a table, which is not empty.
    Lookup {
        table: Arc<[i32]>,
        index: Box<Expr>,
    },
    /// The variable at a [`place`] in a run of them, all of which have been set.
    Element {
        vars: Range<Var>,
        index: Box<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Set(Var, Expr),
    /// Sets the variable at a [`place`] in a run of them, all of which have been set.
    SetElement {
        vars: Range<Var>,
        index: Var,
        value: Expr,
    },
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// Repeats its body until a [`Stmt::Leave`] in it. A `counted` loop is sure to end.
    Loop {
        body: Vec<Stmt>,
        counted: bool,
        site: SiteId,
    },
    /// A pool, and the body that makes each of its draws.
    Pool(Pool, Vec<Stmt>),
    /// Ends the loop if the condition holds. It stands directly in the loop's body, never deeper.
    Leave(Expr),
    /// An error that the rule itself raises; the site's label is the message.
    Fail(SiteId),
}

/// The place that an index names among `len`, counting from 0. An index outside names the nearer
/// end, so a rule that can give one must check it first.
#[inline(always)]
pub fn place(index: i32, len: usize) -> usize {
    (index.max(0) as usize).min(len - 1)
}

/// An assignment of the form `var = var op amount`, which changes a variable where it stands.
#[derive(Clone, Copy)]
pub struct Update<'e> {
    pub var: Var,
    pub op: Op,
    pub amount: &'e Expr,
    pub site: SiteId,
}

impl Update<'_> {
    /// Whether it adds or takes off an amount that does not depend on the variable.
    pub fn is_addition(&self) -> bool {
        matches!(self.op, Op::Add | Op::Sub) && !self.amount.mentions(self.var)
    }
}

/// One die compared with something else: `die op other`.
pub struct DieTest<'e> {
    pub op: Op,
    pub sides: &'e Expr,
    pub lowest: i32,
    pub site: SiteId,
    pub other: &'e Expr,
}

/// A variable that is reported.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub name: String,
    pub var: Var,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub body: Vec<Stmt>,
    /// How many variables there are.
    pub vars: usize,
    pub outputs: Vec<Output>,
    /// If there is one, only the trials that leave this variable at 1 count.
    pub keep: Option<Var>,
    pub sites: Vec<Site>,
}

impl Program {
    /// The variables that are read when the body has run.
    pub fn results(&self) -> impl Iterator<Item = Var> {
        self.outputs.iter().map(|output| output.var).chain(self.keep)
    }

    /// The runs of variables that are read or set at a place, in order. No two overlap.
    pub fn arrays(&self) -> Vec<Range<Var>> {
        let mut arrays = Vec::new();
        let mut note = |stmt: &Stmt| {
            if let Stmt::SetElement { vars, .. } = stmt {
                arrays.push(vars.clone());
            }
            if let Some(expr) = stmt.expr() {
                expr.walk(&mut |part| {
                    if let Expr::Element { vars, .. } = part {
                        arrays.push(vars.clone());
                    }
                });
            }
        };
        self.body.iter().for_each(|stmt| stmt.walk(&mut note));
        arrays.sort_by_key(|vars| vars.start);
        arrays.dedup();
        arrays
    }
}

impl Expr {
    pub fn binary(op: Op, left: Self, right: Self, site: SiteId) -> Self {
        Self::Binary { op, left: Box::new(left), right: Box::new(right), site }
    }

    /// An operation that cannot fail, and so needs no site.
    pub fn safe(op: Op, left: Self, right: Self) -> Self {
        debug_assert!(!op.can_fail());
        Self::binary(op, left, right, SiteId::NOWHERE)
    }

    pub fn constant(&self) -> Option<i32> {
        if let Self::Const(value) = *self { Some(value) } else { None }
    }

    /// Visits this expression and every part of it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Binary { left, right, .. } | Self::Dice { count: left, sides: right, .. } => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Lookup { index, .. } | Self::Element { index, .. } => index.walk(visit),
            Self::Const(_) | Self::Var(_) | Self::Pick(..) => {}
        }
    }

    /// Visits every variable that is read.
    pub fn reads(&self, visit: &mut impl FnMut(Var)) {
        self.walk(&mut |part| match part {
            Self::Var(var) => visit(*var),
            Self::Element { vars, .. } => vars.clone().for_each(&mut *visit),
            _ => {}
        });
    }

    fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any(|part| match part {
            Self::Var(read) => *read == var,
            Self::Element { vars, .. } => vars.contains(&var),
            _ => false,
        })
    }

    pub fn draws(&self) -> bool {
        self.any(|part| matches!(part, Self::Dice { .. } | Self::Pick(..)))
    }

    /// Whether working it out could end in a fault. If unsure, says yes.
    pub fn can_fail(&self) -> bool {
        self.any(|part| match part {
            Self::Binary { op, .. } => op.can_fail(),
            Self::Dice { count, sides, .. } => {
                !matches!((&**count, &**sides), (Self::Const(1), Self::Const(1..)))
            }
            _ => false,
        })
    }

    /// Both engines can settle such a test without finding out which face came up.
    #[inline]
    pub fn as_die_test(&self) -> Option<DieTest<'_>> {
        let Self::Binary { op, left, right, .. } = self else { return None };
        [(*op, left, right), (op.mirrored(), right, left)].into_iter().find_map(|(op, die, other)| {
            match &**die {
                Self::Dice { count, sides, lowest, site }
                    if op.compares() && matches!(**count, Self::Const(1)) =>
                {
                    Some(DieTest { op, sides, lowest: *lowest, site: *site, other })
                }
                _ => None,
            }
        })
    }

    /// Whether its value is sure to be 0 or 1.
    pub fn is_truth(&self) -> bool {
        match self {
            Self::Const(value) => matches!(value, 0 | 1),
            Self::Binary { op: Op::Min | Op::Max, left, right, .. } => left.is_truth() && right.is_truth(),
            Self::Binary { op, .. } => op.compares(),
            _ => false,
        }
    }

    /// 1 where the value is not 0, else 0.
    pub fn truth(self) -> Self {
        match self {
            Self::Const(value) => Self::Const((value != 0).into()),
            truth if truth.is_truth() => truth,
            other => Self::safe(Op::Ne, other, Self::Const(0)),
        }
    }

    /// 1 where the value is 0, else 0.
    pub fn not(self) -> Self {
        match self {
            Self::Const(value) => Self::Const((value == 0).into()),
            Self::Binary { op, left, right, site } if op.compares() => {
                Self::Binary { op: op.negated(), left, right, site }
            }
            Self::Binary { op: op @ (Op::Min | Op::Max), left, right, .. }
                if left.is_truth() && right.is_truth() =>
            {
                Self::safe(if op == Op::Min { Op::Max } else { Op::Min }, left.not(), right.not())
            }
            other => Self::safe(Op::Eq, other, Self::Const(0)),
        }
    }
}

impl Stmt {
    /// Visits this statement and every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.blocks().into_iter().flatten().for_each(|inner| inner.walk(visit));
    }

    /// The blocks directly inside it: two arms, a body and nothing, or nothing at all.
    pub fn blocks(&self) -> [&[Self]; 2] {
        match self {
            Self::If(_, then, otherwise) => [then, otherwise],
            Self::Loop { body, .. } | Self::Pool(_, body) => [body, &[]],
            _ => [&[], &[]],
        }
    }

    /// The statement's own expression, not those of statements inside it.
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Set(_, expr)
            | Self::SetElement { value: expr, .. }
            | Self::If(expr, ..)
            | Self::Leave(expr) => Some(expr),
            Self::Loop { .. } | Self::Pool(..) | Self::Fail(_) => None,
        }
    }

    /// Visits the variables that it reads before any statement inside it runs.
    pub fn reads(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Self::SetElement { vars, index, .. } => vars.clone().chain([*index]).for_each(&mut *visit),
            Self::Pool(pool, _) => [pool.draws, pool.kept].into_iter().for_each(&mut *visit),
            _ => {}
        }
        if let Some(expr) = self.expr() {
            expr.reads(visit);
        }
    }

    /// Visits the variables that it names itself, and not through statements inside it.
    pub fn mentions(&self, visit: &mut impl FnMut(Var)) {
        self.reads(visit);
        match self {
            Self::Set(var, _) => visit(*var),
            Self::Pool(pool, _) => [pool.total, pool.value].into_iter().for_each(visit),
            _ => {}
        }
    }

    /// The variables that it may set itself, and not through statements inside it.
    pub fn sets(&self) -> Range<Var> {
        match self {
            Self::Set(var, _) | Self::Pool(Pool { total: var, .. }, _) => *var..var + 1,
            Self::SetElement { vars, .. } => vars.clone(),
            _ => 0..0,
        }
    }

    #[inline]
    pub fn as_update(&self) -> Option<Update<'_>> {
        let &Self::Set(var, Expr::Binary { op, ref left, ref right, site }) = self else { return None };
        let amount = match (&**left, &**right) {
            (&Expr::Var(own), amount) if own == var && !op.compares() => amount,
            (amount, &Expr::Var(own)) if own == var && op == Op::Add => amount,
            _ => return None,
        };
        Some(Update { var, op, amount, site })
    }
}

/// Visits every variable that `block` may set.
pub fn assigned(block: &[Stmt], visit: &mut impl FnMut(Var)) {
    for stmt in block {
        stmt.walk(&mut |stmt| stmt.sets().for_each(&mut *visit));
    }
}

/// Whether `block` may set a variable that passes the test.
pub fn may_set(block: &[Stmt], test: impl Fn(Var) -> bool) -> bool {
    let mut found = false;
    assigned(block, &mut |var| found |= test(var));
    found
}
