//! The lanes that a piece of code runs over, and the vectors that it runs with.

use super::buffer::GROUP;
use super::tuning::Tuning;
use crate::ir::bounds::Bounds;

/// The size of a lane: 8, 16 or 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Byte,
    Short,
    Int,
}

impl Width {
    pub fn of(bounds: Bounds) -> Self {
        match bounds.high.max(!bounds.low) {
            ..0x80 => Self::Byte,
            0x80..0x8000 => Self::Short,
            _ => Self::Int,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub lanes: usize,
    pub tuning: Tuning,
}

impl Frame {
    pub fn of(self, lanes: usize) -> Self {
        Self { lanes, ..self }
    }

    pub fn groups(self) -> usize {
        self.lanes.div_ceil(GROUP)
    }

    /// The lanes, with the surplus that fills the last group.
    pub fn padded(self) -> usize {
        self.groups() * GROUP
    }

    pub fn width(self, bounds: Bounds) -> Width {
        if self.tuning.narrow_lanes { Width::of(bounds) } else { Width::Int }
    }
}

/// `kernel!(frame, simd => code)` runs `code` with the frame's vectors.
macro_rules! kernel {
    ($frame:expr, $simd:pat => $code:expr) => {
        $crate::vectors::vectorised!($frame.tuning.vectors, $simd => $code)
    };
}

pub(super) use kernel;
