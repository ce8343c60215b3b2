//! One variable's values across the lanes.

use fearless_simd::prelude::*;

use super::buffer::{Buffer, Lane};
use super::frame::{Frame, Width, kernel};
use super::mask::Mask;
use super::pass::{Operand, map, rewrite};
use crate::ir::bounds::Bounds;

#[derive(Clone)]
pub enum Lanes {
    /// Every lane holds the one value within the bounds, so nothing is stored.
    Same,
    /// 1 in the lanes of the mask, and 0 in the others. There are some of each.
    Truths(Mask),
    Bytes(Buffer<i8>),
    Shorts(Buffer<i16>),
    Ints(Buffer<i32>),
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

macro_rules! stored {
    ($type:ty, $variant:ident) => {
        impl Stored for $type {
            fn wrap(buffer: Buffer<Self>) -> Lanes {
                Lanes::$variant(buffer)
            }

            fn unwrap(lanes: Lanes) -> Result<Buffer<Self>, Lanes> {
                if let Lanes::$variant(buffer) = lanes { Ok(buffer) } else { Err(lanes) }
            }
        }
    };
}

stored!(i8, Bytes);
stored!(i16, Shorts);
stored!(i32, Ints);

/// `by_width!(width, T => code)` runs `code` with `T` as the lane type of that width.
macro_rules! by_width {
    ($width:expr, $lane:ident => $code:expr) => {
        match $width {
            $crate::simulate::frame::Width::Byte => {
                type $lane = i8;
                $code
            }
            $crate::simulate::frame::Width::Short => {
                type $lane = i16;
                $code
            }
            $crate::simulate::frame::Width::Int => {
                type $lane = i32;
                $code
            }
        }
    };
}

pub(super) use by_width;

/// The width in which to work on these columns, for values within these bounds. It is the narrowest
/// that will do, but 16-bit columns are not cut down to bytes for the sake of one pass.
#[inline]
pub fn working_width(bounds: Bounds, [a, b]: [&Column; 2], frame: Frame) -> Width {
    let narrowest = a.width().into_iter().chain(b.width()).min().unwrap_or(Width::Byte);
    frame.width(bounds.join(a.bounds).join(b.bounds)).max(narrowest.min(Width::Short))
}

impl Column {
    pub fn same(value: i32) -> Self {
        Self { bounds: Bounds::exactly(value), lanes: Lanes::Same }
    }

    pub fn new<T: Stored>(bounds: Bounds, buffer: Buffer<T>) -> Self {
        Self { bounds, lanes: if bounds.low == bounds.high { Lanes::Same } else { T::wrap(buffer) } }
    }

    pub fn truths(mask: Mask, frame: Frame) -> Self {
        match mask.count {
            0 => Self::same(0),
            count if count == frame.lanes => Self::same(1),
            _ => Self { bounds: Bounds::TRUTH, lanes: Lanes::Truths(mask) },
        }
    }

    pub fn varies(&self) -> bool {
        self.bounds.single().is_none()
    }

    /// The width of its lanes, if it is stored as numbers.
    pub fn width(&self) -> Option<Width> {
        match self.lanes {
            Lanes::Same | Lanes::Truths(_) => None,
            Lanes::Bytes(_) => Some(Width::Byte),
            Lanes::Shorts(_) => Some(Width::Short),
            Lanes::Ints(_) => Some(Width::Int),
        }
    }

    /// Whether it is all 0s and 1s, and needs no pass to be read as a mask.
    pub fn is_bits(&self) -> bool {
        self.bounds.join(Bounds::TRUTH) == Bounds::TRUTH && self.width().is_none()
    }

    /// The lanes that hold 1, in a column that [`Self::is_bits`].
    pub fn into_bits(self, frame: Frame) -> Mask {
        if let Lanes::Truths(mask) = self.lanes { mask } else { Mask::uniform(self.bounds.low != 0, frame) }
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> i32 {
        match &self.lanes {
            Lanes::Same => self.bounds.low,
            Lanes::Truths(mask) => mask.has(lane).into(),
            Lanes::Bytes(values) => values[lane].into(),
            Lanes::Shorts(values) => values[lane].into(),
            Lanes::Ints(values) => values[lane],
        }
    }

    /// Values that do not fit in `T` wrap round.
    #[inline]
    pub fn operand<T: Stored>(self, frame: Frame) -> Operand<T> {
        match self.lanes {
            Lanes::Same => Operand::Same(T::cut(self.bounds.low)),
            _ => Operand::Each(self.buffer(frame)),
        }
    }

    /// Values that do not fit in `T` wrap round.
    #[inline]
    pub fn buffer<T: Stored>(self, frame: Frame) -> Buffer<T> {
        let low = self.bounds.low;
        T::unwrap(self.lanes).unwrap_or_else(|other| converted(&other, low, frame))
    }

    /// The same column in the narrowest lanes, for when many passes will read it.
    pub fn narrowed(self, frame: Frame) -> Self {
        match self.lanes {
            Lanes::Same => self,
            _ => by_width!(frame.width(self.bounds), T => Self::new(self.bounds, self.buffer::<T>(frame))),
        }
    }

    /// The same column with the narrowest bounds, found by looking at every lane.
    pub fn tightened(self, frame: Frame) -> Self {
        let bounds = match &self.lanes {
            Lanes::Same | Lanes::Truths(_) => return self,
            Lanes::Bytes(values) => extremes(&values[..frame.lanes], frame),
            Lanes::Shorts(values) => extremes(&values[..frame.lanes], frame),
            Lanes::Ints(values) => extremes(&values[..frame.lanes], frame),
        };
        bounds.single().map_or(Self { bounds, ..self }, Self::same)
    }
}

fn converted<T: Lane>(lanes: &Lanes, same: i32, frame: Frame) -> Buffer<T> {
    match lanes {
        Lanes::Same => rewrite!(Operand::Same(T::cut(same)), frame, |same, _| same),
        Lanes::Truths(mask) => {
            let mask = mask.words();
            rewrite!(Operand::Same(T::cut(0)), frame, |zero, at| at.select(
                mask,
                SimdBase::splat(at.simd, T::cut(1)),
                zero
            ))
        }
        Lanes::Bytes(values) => resized(values, frame),
        Lanes::Shorts(values) => resized(values, frame),
        Lanes::Ints(values) => resized(values, frame),
    }
}

fn resized<A: Lane, T: Lane>(values: &Buffer<A>, frame: Frame) -> Buffer<T> {
    let mut buffer = Buffer::spare();
    let out = &mut buffer.own(0)[..frame.padded()];
    kernel!(frame, _ => map(out, &values[..], |value| T::cut(value.into())));
    buffer
}

/// The lowest and the highest of some values, of which there is at least one.
pub fn extremes<T: Lane>(values: &[T], frame: Frame) -> Bounds {
    let (low, high) = crate::vectors::extremes(values, frame.tuning.vectors);
    Bounds { low: low.into(), high: high.into() }
}
