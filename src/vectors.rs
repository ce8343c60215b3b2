//! Choosing the processor's vector instructions, for both engines.

/// `vectorised!(is_wide, simd => code)` compiles `code` once for each kind of processor, and runs the
/// one with the widest vectors, or the plainest unless `is_wide`. All that `code` calls must be
/// `#[inline(always)]`, to be compiled with it.
///
/// No version fuses or reorders floats, so all give the same result. Of the x86 levels only two are
/// compiled, because each adds much to the time of a build.
macro_rules! vectorised {
    ($is_wide:expr, $simd:pat => $code:expr) => {{
        let level = fearless_simd::Level::new();
        cfg_select! {
            target_arch = "x86_64" => match level.as_avx2().filter(|_| $is_wide) {
                Some(avx2) => $crate::vectors::vectorised!(@with avx2, $simd => $code),
                None => {
                    let sse2 = level.as_sse2().expect("every x86-64 has SSE2");
                    $crate::vectors::vectorised!(@with sse2, $simd => $code)
                }
            },
            _ => fearless_simd::dispatch!(
                if $is_wide { level } else { fearless_simd::Level::baseline() },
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

pub(crate) use vectorised;

/// The lowest and the highest of some values, of which there is at least one.
pub fn extremes<T: Copy + Ord>(values: &[T], is_wide: bool) -> (T, T) {
    vectorised!(is_wide, _ => {
        let (mut low, mut high) = (values[0], values[0]);
        for &value in values {
            (low, high) = (low.min(value), high.max(value));
        }
        (low, high)
    })
}
