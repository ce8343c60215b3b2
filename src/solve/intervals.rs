//! Interval analysis: runs code on ranges in place of values.
//!
//! That is cheap, and errs only towards "possible". It shows that code cannot fail, that a variable
//! will not change again, and where the states that were cut from a loop could have ended.

use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::cut::Tail;
use super::slice::Slice;
use crate::ir::bounds::Bounds;
use crate::ir::{self, Expr, FaultKind, Halt, Op, Pool, Stmt, Var};
use crate::limits::Limit;

/// After this much work a loop is no longer run to a fixed point, which nesting would multiply.
const MOST_WORK: u64 = 2_000_000;
const STEPS_PER_WORK: u64 = 30;
/// A total that is still below this when its tail is cut cannot overflow with a chance of 1e-300.
const FAR_FROM_OVERFLOW: i32 = 1 << 26;

/// A range for each variable; none where no trial comes.
pub type Ranges = Option<Vec<Bounds>>;

/// The ranges of [`ALL`] trials, and of those that were [`CUT`]: that have been through a [`Tail`].
type Flow = [Ranges; 2];
pub const ALL: usize = 0;
pub const CUT: usize = 1;

#[derive(Default)]
pub struct IntervalAnalysis<'t> {
    pub tails: &'t [Tail],
    /// The statements whose risks to all trials have been settled in some other way.
    pub searched: FxHashSet<*const Stmt>,
    /// The limit on passes and on dice.
    pub most_passes: u64,
    /// Until this much work is done, counted loops are followed pass by pass.
    pub unrolling: u64,
    /// The statements run so far, and the like.
    pub work: u64,
    /// Whether some trial might fail or never end, and whether one that was cut might fail.
    pub risks: [bool; 2],
}

impl IntervalAnalysis<'_> {
    /// The ranges of all trials and of the cut ones at the end of a slice.
    pub fn of_slice(&mut self, slice: &Slice, budget: &mut Budget) -> Result<Flow, Halt> {
        self.most_passes = budget.limits.get(Limit::Passes);
        self.run(&slice.body, vec![Bounds::exactly(0); slice.vars], budget).map(|[end, _]| end)
    }

    /// The ranges of all trials and of the cut ones at the end of a block, and on leaving it.
    pub fn run(&mut self, body: &[Stmt], start: Vec<Bounds>, budget: &mut Budget) -> Result<[Flow; 2], Halt> {
        let mut left = Flow::default();
        let end = self.block(body, [Some(start), None], &mut left);
        budget.spend(self.work * STEPS_PER_WORK).map(|()| [end, left])
    }

    fn block(&mut self, body: &[Stmt], flow: Flow, left: &mut Flow) -> Flow {
        body.iter()
            .fold(flow, |flow, stmt| if flow == [None, None] { flow } else { self.stmt(stmt, flow, left) })
    }

    fn stmt(&mut self, stmt: &Stmt, mut flow: Flow, left: &mut Flow) -> Flow {
        self.work += 1;
        match stmt {
            Stmt::Set(var, _) => self.each(&mut flow, stmt, |ranges, value| ranges[*var] = value),
            Stmt::SetElement { vars, .. } => self.each(&mut flow, stmt, |ranges, value| {
                ranges[vars.clone()].iter_mut().for_each(|range| *range = range.join(value))
            }),
            Stmt::If(condition, then, otherwise) => {
                let [no, yes] = self.split(stmt, condition, flow);
                return join(self.block(then, yes, left), self.block(otherwise, no, left));
            }
            Stmt::Leave(condition) => {
                let [no, yes] = self.split(stmt, condition, flow);
                *left = join(std::mem::take(left), yes);
                return no;
            }
            Stmt::Loop { body, counted, .. } => return self.repeat(stmt, body, *counted, flow),
            Stmt::Pool(pool, body) => return self.pool(stmt, pool, body, flow),
            Stmt::Fail(_) => {
                [ALL, CUT].into_iter().for_each(|side| self.note(stmt, side, flow[side].take().is_some()))
            }
        }
        flow
    }

    fn note(&mut self, stmt: &Stmt, side: usize, may_fail: bool) {
        self.risks[side] |= may_fail && (side == CUT || !self.searched.contains(&std::ptr::from_ref(stmt)));
    }

    /// Hands the range of a statement's expression to `apply`, on each side of the flow.
    fn each(&mut self, flow: &mut Flow, stmt: &Stmt, mut apply: impl FnMut(&mut Vec<Bounds>, Bounds)) {
        for (side, ranges) in flow.iter_mut().enumerate() {
            let Some((ranges, expr)) = ranges.as_mut().zip(stmt.expr()) else { continue };
            let (value, may_fail) = evaluate(expr, ranges, self.most_passes, side == CUT);
            self.note(stmt, side, may_fail);
            apply(ranges, value);
        }
    }

    /// Where the condition fails, and where it holds.
    fn split(&mut self, stmt: &Stmt, condition: &Expr, mut flow: Flow) -> [Flow; 2] {
        self.each(&mut flow, stmt, |_, _| {});
        self.work += 2 + flow[ALL].as_ref().map_or(0, Vec::len) as u64 / 32;
        [(flow.clone(), false), (flow, true)]
            .map(|(flow, holds)| flow.map(|ranges| narrow(ranges?, condition, holds)))
    }

    fn repeat(&mut self, stmt: &Stmt, body: &[Stmt], counted: bool, mut flow: Flow) -> Flow {
        let mut left = Flow::default();
        for tail in self.tails.iter().filter(|tail| std::ptr::eq(tail.of, stmt)) {
            let mut ranges = flow[ALL].clone();
            if let Some(ranges) = &mut ranges {
                tail.ranges.iter().for_each(|&(var, range)| ranges[var] = range);
            }
            self.risks[CUT] |=
                tail.ranges.iter().any(|range| range.1.high == i32::MAX && !is_far_from_overflow(range.1));
            let into = if tail.at_exit { &mut left } else { &mut flow };
            *into = join(std::mem::take(into), [None, ranges]);
        }
        let mut passes = 0;
        while counted && self.work < self.unrolling && flow != [None, None] {
            (flow, passes) = (self.block(body, flow, &mut left), passes + 1);
        }
        self.note(stmt, ALL, flow[ALL].is_some() || passes > self.most_passes);
        if flow == [None, None] {
            return left;
        }
        let head = self.fixed_point(body, flow);
        self.block(body, head, &mut left);
        left
    }

    /// Ranges that hold at the start of every pass. A bound that keeps moving is given up (widening),
    /// and one more pass then wins back those that the loop's own tests impose (narrowing).
    fn fixed_point(&mut self, body: &[Stmt], entry: Flow) -> Flow {
        let mut head = entry.clone();
        for round in 0.. {
            if self.work > MOST_WORK {
                head[CUT] = if self.tails.is_empty() {
                    None
                } else {
                    join(head.clone(), [None, head[ALL].clone()])[CUT].take()
                };
                head.iter_mut()
                    .flatten()
                    .for_each(|ranges| ir::assigned(body, &mut |var| ranges[var] = Bounds::ANY));
                break;
            }
            let next = join(entry.clone(), self.block(body, head.clone(), &mut Flow::default()));
            let mut wider = join(head.clone(), next.clone());
            if wider == head {
                return next;
            }
            for (wider, old) in wider.iter_mut().zip(&head).filter(|_| round >= 2) {
                for (range, old) in wider.iter_mut().flatten().zip(old.iter().flatten()) {
                    range.low = if range.low < old.low { i32::MIN } else { range.low };
                    range.high = if range.high > old.high { i32::MAX } else { range.high };
                }
            }
            head = wider;
        }
        head
    }

    fn pool(&mut self, stmt: &Stmt, pool: &Pool, body: &[Stmt], flow: Flow) -> Flow {
        let drawn = self.block(body, flow.clone(), &mut Flow::default());
        let mut flow = join(flow, drawn.clone());
        // One draw may have been cut and the others not.
        let value = drawn.iter().flatten().map(|ranges| ranges[pool.value]).reduce(Bounds::join);
        for (side, ranges) in flow.iter_mut().enumerate() {
            let Some(ranges) = ranges else { continue };
            let value = value.unwrap_or(Bounds::exactly(0));
            let is_too_long = i64::from(ranges[pool.draws].high) > self.most_passes as i64;
            self.note(stmt, side, is_too_long || Bounds::of(Op::Mul, value, ranges[pool.kept]).is_none());
            ranges[pool.total] = Bounds::saturated(Op::Mul, value, ranges[pool.kept]);
        }
        flow
    }
}

fn join(mut a: Flow, b: Flow) -> Flow {
    for (ours, theirs) in a.iter_mut().zip(b) {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) => ours.iter_mut().zip(theirs).for_each(|(a, b)| *a = a.join(b)),
            (ours @ None, theirs) => *ours = theirs,
            (Some(_), None) => {}
        }
    }
    a
}

/// The range of an expression, unless it might fail.
pub fn of(expr: &Expr, ranges: &[Bounds]) -> Option<Bounds> {
    let (value, may_fail) = evaluate(expr, ranges, u64::MAX, false);
    (!may_fail).then_some(value)
}

/// The range of an expression, and whether it might fail. If `lenient`, it is overlooked that a count
/// with no known bound could overflow by adding.
fn evaluate(expr: &Expr, ranges: &[Bounds], most_dice: u64, lenient: bool) -> (Bounds, bool) {
    let mut may_fail = false;
    let value = expr.bounds_with(&|var| ranges[var], &mut |part, a, b| {
        may_fail |= match *part {
            Expr::Binary { op: Op::Add | Op::Sub, .. }
                if lenient && is_far_from_overflow(a) && is_far_from_overflow(b) =>
            {
                false
            }
            Expr::Binary { op, .. } => Bounds::of(op, a, b).is_none(),
            Expr::Dice { lowest, .. } => {
                [a.low, a.high].iter().any(|&count| FaultKind::of_dice(count, b.low, most_dice).is_some())
                    || Bounds::of(Op::Mul, a, b.faces(lowest)).is_none()
            }
            _ => false,
        }
    });
    (value, may_fail)
}

fn is_far_from_overflow(range: Bounds) -> bool {
    range.low < FAR_FROM_OVERFLOW && range.high > -FAR_FROM_OVERFLOW
}

/// The ranges within which a condition holds, or fails.
fn narrow(mut ranges: Vec<Bounds>, condition: &Expr, holds: bool) -> Ranges {
    let read = |expr: &Expr, ranges: &[Bounds]| expr.bounds(&|var| ranges[var]);
    let value = read(condition, &ranges);
    if if holds { value.single() == Some(0) } else { !value.contains(0) } {
        return None;
    }
    match condition {
        &Expr::Var(var) => limit(&mut ranges, var, if holds { Op::Ne } else { Op::Eq }, Bounds::exactly(0))?,
        Expr::Binary { op, left, right, .. } if op.compares() => {
            let op = if holds { *op } else { op.negated() };
            for (side, op, other) in [(left, op, right), (right, op.mirrored(), left)] {
                if let Expr::Var(var) = **side {
                    let other = read(other, &ranges);
                    limit(&mut ranges, var, op, other)?;
                }
            }
        }
        Expr::Binary { op, left, right, .. }
            if *op == if holds { Op::Min } else { Op::Max } && condition.is_truth() =>
        {
            return narrow(narrow(ranges, left, holds)?, right, holds);
        }
        _ => {}
    }
    Some(ranges)
}

/// Narrows a variable to where `var op other` can hold, if it can.
fn limit(ranges: &mut [Bounds], var: Var, op: Op, other: Bounds) -> Option<()> {
    let [mut low, mut high, other_low, other_high] =
        [ranges[var].low, ranges[var].high, other.low, other.high].map(i64::from);
    match op {
        Op::Lt | Op::Le => high = high.min(other_high - i64::from(op == Op::Lt)),
        Op::Gt | Op::Ge => low = low.max(other_low + i64::from(op == Op::Gt)),
        Op::Eq => (low, high) = (low.max(other_low), high.min(other_high)),
        _ if other_low == other_high => {
            (low, high) = (low + i64::from(low == other_low), high - i64::from(high == other_low))
        }
        _ => {}
    }
    ranges[var] = Bounds::checked(low, high).filter(|_| low <= high)?;
    Some(())
}
