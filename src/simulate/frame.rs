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

/// `kernel!(frame, simd => code)` compiles `code` once for each kind of processor, and runs the one
/// with the widest vectors. All that `code` calls must be `#[inline(always)]`, to be compiled with it.
///
/// Kernels work in integers, or in floats that are exact, so every version gives the same result.
/// Of the x86 levels only two are compiled, because each adds much to the time of a build.
macro_rules! kernel {
    ($frame:expr, $simd:pat => $code:expr) => {{
        let level = fearless_simd::Level::new();
        cfg_select! {
            target_arch = "x86_64" => match level.as_avx2().filter(|_| $frame.tuning.vectors) {
                Some(avx2) => $crate::simulate::frame::kernel!(@with avx2, $simd => $code),
                None => {
                    let sse2 = level.as_sse2().expect("every x86-64 has SSE2");
                    $crate::simulate::frame::kernel!(@with sse2, $simd => $code)
                }
            },
            _ => fearless_simd::dispatch!(
                if $frame.tuning.vectors { level } else { fearless_simd::Level::baseline() },
                $simd => $code
            ),
        }
    }};
    (@with $token:ident, $simd:pat => $code:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || $code,
        )
    }};
}

pub(super) use kernel;
