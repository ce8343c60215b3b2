//! Operators over columns. Where the bounds rule out a fault, no lane is checked.

use super::bounds::Bounds;
use super::buffer::{Buffer, Lane, padded};
use super::column::{Column, Frame, Operand, Stored, map};
use super::dispatch::kernel;
use super::divide;
use super::movement::Mask;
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
    if let Some(bounds) = Bounds::of(op, a.bounds, b.bounds).filter(|bounds| bounds.is_narrow()) {
        return Ok(unchecked(op, a, b, bounds, frame));
    }
    // Bounds drift outward in a loop, so a look at the lanes often finds that they fit after all.
    let (a, b) = (a.tightened(frame), b.tightened(frame));
    match Bounds::of(op, a.bounds, b.bounds) {
        Some(bounds) => Ok(unchecked(op, a, b, bounds, frame)),
        None => checked(op, a, b, frame, active),
    }
}

/// An operation that is known not to fail, with these bounds on its result.
#[inline]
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
    } else if frame.is_narrow(bounds.join(a.bounds).join(b.bounds)) {
        Column::new(bounds, apply::<i16>(op, a.operand(frame), b.operand(frame), frame))
    } else {
        Column::new(bounds, apply::<i32>(op, a.operand(frame), b.operand(frame), frame))
    }
}

fn apply<T: Stored>(op: Op, a: Operand<T>, b: Operand<T>, frame: Frame) -> Buffer<T> {
    match op {
        Op::Add => zip(a, b, frame, T::plus),
        Op::Sub => zip(a, b, frame, T::minus),
        Op::Mul => zip(a, b, frame, T::times),
        Op::Min => zip(a, b, frame, T::min),
        Op::Max => zip(a, b, frame, T::max),
        Op::Lt => zip(a, b, frame, |a, b| (a < b).into()),
        Op::Le => zip(a, b, frame, |a, b| (a <= b).into()),
        Op::Gt => zip(a, b, frame, |a, b| (a > b).into()),
        Op::Ge => zip(a, b, frame, |a, b| (a >= b).into()),
        Op::Eq => zip(a, b, frame, |a, b| (a == b).into()),
        Op::Ne => zip(a, b, frame, |a, b| (a != b).into()),
        Op::Root => zip(a, b, frame, |a, _| T::cut(f64::from(a.into()).sqrt() as i32)),
        Op::Div => match b {
            Operand::Same(divisor) if frame.tuning.reciprocals => {
                let reciprocal = divide::Reciprocal::<T>::new(divisor.into());
                zip(a, b, frame, move |a, _| reciprocal.divide(a))
            }
            _ => zip(a, b, frame, divide::in_floats),
        },
        Op::Rem => {
            let quotients = Operand::Each(apply(Op::Div, a.clone(), b.clone(), frame));
            apply(Op::Sub, a, Operand::Each(apply(Op::Mul, quotients, b, frame)), frame)
        }
    }
}

/// Works in the first operand's own buffer if nothing else holds it, which spares the cache.
#[inline(always)]
fn zip<T: Lane>(a: Operand<T>, b: Operand<T>, frame: Frame, f: impl Fn(T, T) -> T + Copy) -> Buffer<T> {
    let (lanes, tuning) = (padded(frame.lanes), frame.tuning);
    let a = match a {
        Operand::Each(mut a) if a.is_unique() => {
            let out = &mut a.own(0)[..lanes];
            match b {
                Operand::Each(b) => kernel!(tuning, update(out, &b[..], f)),
                Operand::Same(b) => kernel!(tuning, out.iter_mut().for_each(move |a| *a = f(*a, b))),
            }
            return a;
        }
        shared => shared,
    };
    let mut result = Buffer::spare();
    let out = &mut result.own(0)[..lanes];
    match (&a, &b) {
        (Operand::Each(a), Operand::Each(b)) => kernel!(tuning, pairs(out, &a[..], &b[..], f)),
        (Operand::Each(a), &Operand::Same(b)) => kernel!(tuning, map(out, &a[..], move |a| f(a, b))),
        (&Operand::Same(a), Operand::Each(b)) => kernel!(tuning, map(out, &b[..], move |b| f(a, b))),
        (&Operand::Same(a), &Operand::Same(b)) => out.fill(f(a, b)),
    }
    result
}

#[inline(always)]
fn update<T: Copy>(out: &mut [T], b: &[T], f: impl Fn(T, T) -> T) {
    for (a, &b) in out.iter_mut().zip(b) {
        *a = f(*a, b);
    }
}

#[inline(always)]
fn pairs<T: Copy>(out: &mut [T], a: &[T], b: &[T], f: impl Fn(T, T) -> T) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = f(a, b);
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
