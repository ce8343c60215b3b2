//! Storage for one value in each lane: shared until written to, and recycled while still in cache.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::thread::LocalKey;

use fearless_simd::SimdIntElement;

/// Trials in a block. A power of two, so that masking an index proves it in range.
pub const LANES: usize = 16_384;

/// Kernels work on multiples of this many lanes. What the surplus lanes hold is never used.
pub const GROUP: usize = 64;

/// The groups in a block.
pub const GROUPS: usize = LANES / GROUP;

/// The lanes of a buffer. A vector that begins at the last lane of a block still fits.
pub type Values<T> = [T; LANES + GROUP];

/// The bytes of spare buffers that a thread keeps, of each width.
const MOST_SPARE: usize = 24 << 20;

#[repr(align(64))]
pub struct Aligned<T>(Values<T>);

type Spares<T> = RefCell<Vec<Rc<Aligned<T>>>>;

/// `i8`, `i16` or `i32`. Arithmetic wraps: the caller knows from the bounds that lanes in use do not.
pub trait Lane: bytemuck::Pod + SimdIntElement + Into<i32> {
    fn cut(value: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn spares() -> &'static LocalKey<Spares<Self>>;
}

macro_rules! lane {
    ($type:ty) => {
        impl Lane for $type {
            #[inline(always)]
            fn cut(value: i32) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
            #[inline(always)]
            fn spares() -> &'static LocalKey<Spares<Self>> {
                thread_local!(static SPARES: Spares<$type> = const { RefCell::new(Vec::new()) });
                &SPARES
            }
        }
    };
}

lane!(i8);
lane!(i16);
lane!(i32);

#[derive(Clone)]
pub struct Buffer<T: Lane>(Rc<Aligned<T>>);

impl<T: Lane> Buffer<T> {
    /// A buffer that holds whatever its last user left.
    #[inline]
    pub fn spare() -> Self {
        Self(T::spares().with_borrow_mut(Vec::pop).unwrap_or_else(Self::allocate))
    }

    #[cold]
    fn allocate() -> Rc<Aligned<T>> {
        Rc::new(Aligned([T::zeroed(); _]))
    }

    #[inline]
    pub fn is_unique(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    /// The lanes, to write to. If they are shared, the first `lanes` are copied first.
    #[inline]
    pub fn own(&mut self, lanes: usize) -> &mut Values<T> {
        if !self.is_unique() {
            let mut copy = Self::spare();
            copy.own(0)[..lanes].copy_from_slice(&self[..lanes]);
            *self = copy;
        }
        &mut Rc::get_mut(&mut self.0).expect("it has just been made unique").0
    }
}

impl<T: Lane> Deref for Buffer<T> {
    type Target = Values<T>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0.0
    }
}

impl<T: Lane> Drop for Buffer<T> {
    #[inline]
    fn drop(&mut self) {
        if self.is_unique() {
            T::spares().with_borrow_mut(|spares| {
                if spares.len() * size_of::<Values<T>>() < MOST_SPARE {
                    spares.push(Rc::clone(&self.0));
                }
            });
        }
    }
}
