//! Runs a kernel with the widest vectors that this processor has.
//!
//! Kernels are plain loops that the compiler vectorises. Each is `#[inline(always)]`, so that a
//! copy of it is compiled into every version of [`widest`]. They work in integers, or in floats
//! that are exact, so every version gives the same result.

use super::Tuning;

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn widest<R, F: FnOnce() -> R>(kernel: F) -> R {
    kernel()
}

#[inline(always)]
pub fn run<R>(tuning: Tuning, kernel: impl FnOnce() -> R) -> R {
    if tuning.vectors { widest(kernel) } else { kernel() }
}

/// `kernel!(tuning, code)` compiles `code` once for each kind of processor.
macro_rules! kernel {
    ($tuning:expr, $code:expr) => {
        $crate::simulate::dispatch::run(
            $tuning,
            #[inline(always)]
            || $code,
        )
    };
}

pub(super) use kernel;
