//! Operators over columns. Where the bounds rule out a fault, no lane is checked.

use fearless_simd::prelude::*;

use super::buffer::{Buffer, Lane};
use super::column::{Column, Stored, by_width, working_width};
use super::divide::{Reciprocal, in_floats};
use super::frame::{Frame, Width, kernel};
use super::mask::Mask;
use super::movement::select;
use super::pass::{Operand, lanes_where, map, rewrite};
use crate::ir::bounds::Bounds;
use crate::ir::{FaultKind, Op};

/// A fault counts only in a lane that `active` lets through.
#[inline]
pub fn binary(
    op: Op,
    a: Column,
    b: Column,
    frame: Frame,
    active: Option<&Mask>,
) -> Result<Column, FaultKind> {
    if let (Some(a), Some(b)) = (a.bounds.single(), b.bounds.single()) {
        return op.apply(a, b).map(Column::same);
    }
    match with_bounds(op, a, b, frame) {
        (a, b, Some(bounds)) => Ok(unchecked(op, a, b, bounds, frame)),
        (a, b, None) => checked(op, a, b, frame, active),
    }
}

/// The operands, and the bounds of the result unless it may fail. Bounds drift outward in a loop, so
/// before lanes are widened or checked, a look at them often finds that they fit after all.
#[inline]
pub fn with_bounds(op: Op, a: Column, b: Column, frame: Frame) -> (Column, Column, Option<Bounds>) {
    let bounds = Bounds::of(op, a.bounds, b.bounds);
    if bounds.is_some_and(|bounds| a.width().max(b.width()).is_none_or(|width| Width::of(bounds) <= width)) {
        return (a, b, bounds);
    }
    let (a, b) = (a.tightened(frame), b.tightened(frame));
    let bounds = Bounds::of(op, a.bounds, b.bounds);
    (a, b, bounds)
}

/// An operation that is known not to fail, with these bounds on its result.
pub fn unchecked(op: Op, a: Column, b: Column, bounds: Bounds, frame: Frame) -> Column {
    if let Some(value) = bounds.single() {
        Column::same(value)
    } else if let (Some(a), Some(b)) = (a.bounds.single(), b.bounds.single()) {
        Column::same(op.apply(a, b).unwrap_or(bounds.low))
    } else if Bounds::keeps_first(op, a.bounds, b.bounds) {
        a
    } else if matches!(op, Op::Add | Op::Mul | Op::Min | Op::Max)
        && Bounds::keeps_first(op, b.bounds, a.bounds)
    {
        b
    } else if bounds.join(Bounds::TRUTH) == Bounds::TRUTH && a.is_bits() && b.is_bits() {
        Column::truths(logic(op, &a.into_bits(frame), &b.into_bits(frame), frame), frame)
    } else if op.compares() {
        Column::truths(compare(op, a, b, frame), frame)
    } else {
        match (op, working_width(bounds, [&a, &b], frame)) {
            (Op::Div | Op::Rem | Op::Root, Width::Int) => Column::new(bounds, divide::<i32>(op, a, b, frame)),
            (Op::Div | Op::Rem | Op::Root, _) => Column::new(bounds, divide::<i16>(op, a, b, frame)),
            (_, width) => {
                by_width!(width, T => Column::new(bounds, apply::<T>(op, a.operand(frame), b.operand(frame), frame)))
            }
        }
    }
}

/// `a op b` in these lanes, and `a` in the others. `op` adds or subtracts.
pub fn add_where(
    lanes: &Mask,
    op: Op,
    a: Column,
    b: Column,
    frame: Frame,
    active: Option<&Mask>,
) -> Result<Column, FaultKind> {
    let (a, b, bounds) = with_bounds(op, a, b, frame);
    let Some(bounds) = bounds.map(|bounds| bounds.join(a.bounds)) else {
        return binary(op, a, select(lanes, b, Column::same(0), frame), frame, active);
    };
    let lanes = lanes.words();
    Ok(by_width!(working_width(bounds, [&a, &b], frame), T => {
        let (a, b) = (a.operand::<T>(frame), b.operand::<T>(frame));
        let b = b.view();
        Column::new(bounds, match op {
            Op::Add => rewrite!(a, frame, |a, at| at.select(lanes, a + b.at(at), a)),
            _ => rewrite!(a, frame, |a, at| at.select(lanes, a - b.at(at), a)),
        })
    }))
}

/// The lanes in which the comparison `a op b` holds.
pub fn compare(op: Op, a: Column, b: Column, frame: Frame) -> Mask {
    if matches!(op, Op::Gt | Op::Ge) {
        return compare(op.mirrored(), b, a, frame);
    }
    by_width!(working_width(a.bounds, [&a, &b], frame), T => {
        let (a, b) = (a.operand::<T>(frame), b.operand::<T>(frame));
        let (a, b) = (a.view(), b.view());
        match op {
            Op::Lt => lanes_where!(T, frame, |at| a.at(at).simd_lt(b.at(at))),
            Op::Le => lanes_where!(T, frame, |at| a.at(at).simd_le(b.at(at))),
            Op::Eq => lanes_where!(T, frame, |at| a.at(at).simd_eq(b.at(at))),
            _ => lanes_where!(T, frame, |at| a.at(at).simd_ne(b.at(at))),
        }
    })
}

/// The lanes that do not hold 0.
pub fn nonzero(column: Column, frame: Frame) -> Mask {
    if column.is_bits() { column.into_bits(frame) } else { compare(Op::Ne, column, Column::same(0), frame) }
}

/// An operation from truths to a truth, by its table.
fn logic(op: Op, a: &Mask, b: &Mask, frame: Frame) -> Mask {
    let row = |a, b| if op.apply(a, b) == Ok(1) { u64::MAX } else { 0 };
    let (neither, second, first, both) = (row(0, 0), row(0, 1), row(1, 0), row(1, 1));
    a.zip(b, frame, |a, b| a & (b & both | !b & first) | !a & (b & second | !b & neither))
}

fn apply<T: Lane>(op: Op, a: Operand<T>, b: Operand<T>, frame: Frame) -> Buffer<T> {
    let b = b.view();
    match op {
        Op::Add => rewrite!(a, frame, |a, at| a + b.at(at)),
        Op::Sub => rewrite!(a, frame, |a, at| a - b.at(at)),
        Op::Mul => rewrite!(a, frame, |a, at| a * b.at(at)),
        Op::Min => rewrite!(a, frame, |a, at| a.min(b.at(at))),
        Op::Max => rewrite!(a, frame, |a, at| a.max(b.at(at))),
        _ => unreachable!("comparisons and divisions have their own passes"),
    }
}

/// Quotients, remainders and roots, for which vectors of integers have no instruction.
fn divide<T: Stored>(op: Op, a: Column, b: Column, frame: Frame) -> Buffer<T> {
    let (a, mut result) = (a.buffer::<T>(frame), Buffer::spare());
    let out = &mut result.own(0)[..frame.padded()];
    match b.bounds.single() {
        _ if op == Op::Root => {
            kernel!(frame, _ => map(out, &a[..], |a| T::cut(f64::from(a.into()).sqrt() as i32)))
        }
        Some(divisor) if frame.tuning.reciprocals => {
            let reciprocal = Reciprocal::<T>::new(divisor);
            kernel!(frame, _ => map(out, &a[..], move |a| reciprocal.divide(a)));
        }
        _ => {
            let b = b.clone().buffer::<T>(frame);
            kernel!(frame, _ => quotients(out, &a[..], &b[..]));
        }
    }
    if op != Op::Rem {
        return result;
    }
    let (a, b) = (Operand::Each(a), b.operand::<T>(frame));
    let (a, b) = (a.view(), b.view());
    rewrite!(Operand::Each(result), frame, |quotient, at| a.at(at) - quotient * b.at(at))
}

#[inline(always)]
fn quotients<T: Lane>(out: &mut [T], a: &[T], b: &[T]) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = in_floats(a, b);
    }
}

/// Lane by lane, for when the bounds allow a fault.
#[cold]
fn checked(op: Op, a: Column, b: Column, frame: Frame, active: Option<&Mask>) -> Result<Column, FaultKind> {
    let (a, b) = (a.buffer::<i32>(frame), b.buffer::<i32>(frame));
    let mut result = Buffer::<i32>::spare();
    for (lane, out) in result.own(0)[..frame.lanes].iter_mut().enumerate() {
        *out = match op.apply(a[lane], b[lane]) {
            Ok(value) => value,
            Err(fault) if active.is_none_or(|active| active.has(lane)) => return Err(fault),
            Err(_) => 0,
        };
    }
    Ok(Column::new(Bounds::ANY, result).tightened(frame))
}
