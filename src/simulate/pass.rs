//! One pass over a frame's lanes, a vector at a time.

use fearless_simd::prelude::*;

use super::buffer::{Buffer, GROUP, GROUPS, Lane};
use super::mask::Words;

pub type Vector<S, T> = <T as fearless_simd::SimdIntElement>::Native<S>;
type Flags<S, T> = <Vector<S, T> as SimdBase<S>>::Mask;

/// Where a pass has got to.
#[derive(Clone, Copy)]
pub struct At<S> {
    pub simd: S,
    group: usize,
    offset: usize,
}

impl<S: Simd> At<S> {
    /// `yes` in the lanes of a mask, and `no` in the others.
    #[inline(always)]
    pub fn select<V: SimdBase<S>>(self, mask: &Words, yes: V, no: V) -> V {
        V::Mask::from_bitmask(self.simd, mask[self.group % GROUPS] >> self.offset).select(yes, no)
    }
}

/// A column in one lane type, as a pass takes it.
pub enum Operand<T: Lane> {
    Same(T),
    Each(Buffer<T>),
}

impl<T: Lane> Operand<T> {
    #[inline(always)]
    pub fn view(&self) -> View<'_, T> {
        match self {
            Self::Same(value) => View::Same(*value),
            Self::Each(values) => View::of(values),
        }
    }

    /// A buffer for results: its own if nothing else holds it, which spares the cache. If not, the
    /// operand is given back, to be read.
    #[inline(always)]
    pub fn into_target(self) -> (Buffer<T>, Option<Self>) {
        match self {
            Self::Each(values) if values.is_unique() => (values, None),
            shared => (Buffer::spare(), Some(shared)),
        }
    }
}

#[derive(Clone, Copy)]
pub enum View<'a, T> {
    Same(T),
    Each(&'a [[T; GROUP]; GROUPS]),
}

impl<'a, T: Lane> View<'a, T> {
    #[inline(always)]
    pub fn of(values: &'a Buffer<T>) -> Self {
        Self::Each(&values.as_chunks().0.as_chunks().0[0])
    }

    /// The compiler lifts the choice out of the loop, so one pass serves both kinds.
    #[inline(always)]
    pub fn at<S: Simd>(self, at: At<S>) -> Vector<S, T> {
        match self {
            Self::Same(value) => SimdBase::splat(at.simd, value),
            Self::Each(groups) => {
                SimdBase::from_slice(at.simd, &groups[at.group % GROUPS][at.offset..][..Vector::<S, T>::LEN])
            }
        }
    }
}

/// Writes `new(old, at)` for each vector, where `old` comes from `source`, or else from `out` itself.
#[inline(always)]
pub fn write<S: Simd, T: Lane>(
    simd: S,
    out: &mut [T],
    source: Option<View<T>>,
    new: impl Fn(Vector<S, T>, At<S>) -> Vector<S, T>,
) {
    let len = Vector::<S, T>::LEN;
    for (group, out) in out.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        for part in 0..GROUP / len {
            let (at, out) = (At { simd, group, offset: part * len }, &mut out[part * len..][..len]);
            let old = match source {
                Some(source) => source.at(at),
                None => SimdBase::from_slice(simd, out),
            };
            new(old, at).store_slice(out);
        }
    }
}

/// A bit for each lane of a group.
#[inline(always)]
pub fn test<S: Simd, T: Lane>(simd: S, group: usize, holds: impl Fn(At<S>) -> Flags<S, T>) -> u64 {
    let (len, mut bits) = (Vector::<S, T>::LEN, 0);
    for part in 0..GROUP / len {
        bits |= holds(At { simd, group, offset: part * len }).to_bitmask() << (part * len);
    }
    bits
}

/// A pass that the compiler vectorises by itself, and whose lanes may change their size.
#[inline(always)]
pub fn map<A: Copy, R>(out: &mut [R], values: &[A], f: impl Fn(A) -> R) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = f(value);
    }
}

/// `rewrite!(operand, frame, |old, at| new)` gives a buffer with `new` for each vector of the operand.
macro_rules! rewrite {
    ($operand:expr, $frame:expr, |$old:pat_param, $at:pat_param| $new:expr) => {{
        let (mut result, source) = $operand.into_target();
        let (out, source) = (&mut result.own(0)[..$frame.padded()], source.as_ref().map(|source| source.view()));
        $crate::simulate::frame::kernel!($frame, simd => {
            $crate::simulate::pass::write(simd, out, source, #[inline(always)] move |$old, $at| $new)
        });
        result
    }};
}

/// `lanes_where!(T, frame, |at| flags)` gives the mask of a comparison between vectors of `T`.
macro_rules! lanes_where {
    ($lane:ty, $frame:expr, |$at:pat_param| $holds:expr) => {
        $crate::simulate::mask::mask!($frame, |simd, group| {
            $crate::simulate::pass::test::<_, $lane>(
                simd,
                group,
                #[inline(always)]
                move |$at| $holds,
            )
        })
    };
}

pub(super) use {lanes_where, rewrite};
