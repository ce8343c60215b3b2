//! One variable's values across the lanes.

use super::Tuning;
use super::bounds::Bounds;
use super::buffer::{Buffer, Lane, padded};
use super::dispatch::kernel;

/// The lanes that a piece of code runs over.
#[derive(Clone, Copy)]
pub struct Frame {
    pub lanes: usize,
    pub tuning: Tuning,
}

impl Frame {
    pub fn is_narrow(self, bounds: Bounds) -> bool {
        self.tuning.narrow_lanes && bounds.is_narrow()
    }

    pub fn of(self, lanes: usize) -> Self {
        Self { lanes, ..self }
    }
}

#[derive(Clone)]
pub enum Lanes {
    /// Every lane holds the one value within the bounds, so nothing is stored.
    Same,
    Narrow(Buffer<i16>),
    Wide(Buffer<i32>),
}

#[derive(Clone)]
pub struct Column {
    /// They hold for every lane of the frame, even one that is masked off.
    pub bounds: Bounds,
    pub lanes: Lanes,
}

/// A lane type that a [`Column`] can be stored in.
pub trait Stored: Lane {
    fn wrap(buffer: Buffer<Self>) -> Lanes;
    fn unwrap(lanes: Lanes) -> Result<Buffer<Self>, Lanes>;
}

impl Stored for i16 {
    fn wrap(buffer: Buffer<Self>) -> Lanes {
        Lanes::Narrow(buffer)
    }

    fn unwrap(lanes: Lanes) -> Result<Buffer<Self>, Lanes> {
        if let Lanes::Narrow(buffer) = lanes { Ok(buffer) } else { Err(lanes) }
    }
}

impl Stored for i32 {
    fn wrap(buffer: Buffer<Self>) -> Lanes {
        Lanes::Wide(buffer)
    }

    fn unwrap(lanes: Lanes) -> Result<Buffer<Self>, Lanes> {
        if let Lanes::Wide(buffer) = lanes { Ok(buffer) } else { Err(lanes) }
    }
}

/// A column in one lane type, as a kernel takes it.
#[derive(Clone)]
pub enum Operand<T: Lane> {
    Same(T),
    Each(Buffer<T>),
}

impl Column {
    pub fn same(value: i32) -> Self {
        Self { bounds: Bounds::exactly(value), lanes: Lanes::Same }
    }

    pub fn new<T: Stored>(bounds: Bounds, buffer: Buffer<T>) -> Self {
        Self { bounds, lanes: if bounds.low == bounds.high { Lanes::Same } else { T::wrap(buffer) } }
    }

    pub fn lane(&self, lane: usize) -> i32 {
        match &self.lanes {
            Lanes::Same => self.bounds.low,
            Lanes::Narrow(values) => values[lane].into(),
            Lanes::Wide(values) => values[lane],
        }
    }

    /// The bounds must fit in `T`.
    #[inline]
    pub fn operand<T: Stored>(self, frame: Frame) -> Operand<T> {
        match self.lanes {
            Lanes::Same => Operand::Same(T::cut(self.bounds.low)),
            _ => Operand::Each(self.buffer(frame)),
        }
    }

    /// The bounds must fit in `T`.
    #[inline]
    pub fn buffer<T: Stored>(self, frame: Frame) -> Buffer<T> {
        let low = self.bounds.low;
        T::unwrap(self.lanes).unwrap_or_else(|other| converted(&other, low, frame))
    }

    /// The same column with the narrowest bounds, found by looking at every lane.
    pub fn tightened(self, frame: Frame) -> Self {
        let bounds = match &self.lanes {
            Lanes::Narrow(values) if frame.lanes > 0 => {
                kernel!(frame.tuning, extremes(&values[..frame.lanes]))
            }
            Lanes::Wide(values) if frame.lanes > 0 => kernel!(frame.tuning, extremes(&values[..frame.lanes])),
            _ => return self,
        };
        bounds.single().map_or(Self { bounds, ..self }, Self::same)
    }
}

fn converted<T: Lane>(lanes: &Lanes, same: i32, frame: Frame) -> Buffer<T> {
    let mut buffer = Buffer::spare();
    let out = &mut buffer.own(0)[..padded(frame.lanes)];
    match lanes {
        Lanes::Same => kernel!(frame.tuning, out.fill(T::cut(same))),
        Lanes::Narrow(values) => kernel!(frame.tuning, map(out, &values[..], |value| T::cut(value.into()))),
        Lanes::Wide(values) => kernel!(frame.tuning, map(out, &values[..], T::cut)),
    }
    buffer
}

#[inline(always)]
pub fn map<A: Copy, R>(out: &mut [R], values: &[A], f: impl Fn(A) -> R) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = f(value);
    }
}

#[inline(always)]
fn extremes<T: Lane>(values: &[T]) -> Bounds {
    let (mut low, mut high) = (values[0], values[0]);
    for &value in values {
        (low, high) = (low.min(value), high.max(value));
    }
    Bounds { low: low.into(), high: high.into() }
}
