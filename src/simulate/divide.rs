//! Division that vectorises, which the processor's own integer division does not.

use std::marker::PhantomData;

use super::buffer::Lane;

/// Divides by a constant with a multiplication and a shift (Granlund and Montgomery, 1994).
///
/// With b bits of magnitude in a lane and 2^l the first power of two not below the divisor d,
/// the factor is 2^(b + l) / d rounded up. It errs by less than 2^l in 2^(b + l), which cannot
/// carry a magnitude of up to 2^b past a multiple of d.
#[derive(Clone, Copy)]
pub struct Reciprocal<T> {
    factor: u32,
    shift: u32,
    divisor: i32,
    lane: PhantomData<T>,
}

impl<T: Lane> Reciprocal<T> {
    const MAGNITUDE_BITS: u32 = 8 * size_of::<T>() as u32 - 1;

    pub fn new(divisor: i32) -> Self {
        let size = u64::from(divisor.unsigned_abs().max(1));
        let shift = Self::MAGNITUDE_BITS + size.next_power_of_two().trailing_zeros();
        Self { factor: (1_u64 << shift).div_ceil(size) as u32, shift, divisor, lane: PhantomData }
    }

    #[inline(always)]
    pub fn divide(self, dividend: T) -> T {
        let dividend: i32 = dividend.into();
        let size = if Self::MAGNITUDE_BITS < 16 {
            dividend.unsigned_abs().wrapping_mul(self.factor) >> self.shift
        } else {
            ((u64::from(dividend.unsigned_abs()) * u64::from(self.factor)) >> self.shift) as u32
        } as i32;
        T::cut(if (dividend ^ self.divisor) < 0 { size.wrapping_neg() } else { size })
    }
}

/// Divides in floats, whose rounding is too fine to carry a quotient past a whole number: `f32` for
/// 16-bit numbers, and `f64` for 32-bit ones. Adding 1.5 * 2^23, or 1.5 * 2^52, then leaves the
/// integer in the low bits.
#[inline(always)]
pub fn in_floats<T: Lane>(a: T, b: T) -> T {
    let (a, b): (i32, i32) = (a.into(), b.into());
    T::cut(if size_of::<T>() < 4 {
        ((a as f32 / b as f32).trunc() + (3 << 22) as f32).to_bits() as i32
    } else {
        ((f64::from(a) / f64::from(b)).trunc() + (3_u64 << 51) as f64).to_bits() as i32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_quotients_are_exact_for_every_dividend() {
        for divisor in [1, 2, 3, 7, 10, 255, 1000, 16385, i16::MAX, -2, -3, -999, i16::MIN] {
            let reciprocal = Reciprocal::<i16>::new(divisor.into());
            for dividend in i16::MIN..=i16::MAX {
                assert_eq!(reciprocal.divide(dividend), dividend / divisor);
                assert_eq!(in_floats(dividend, divisor), dividend / divisor);
            }
        }
    }

    #[test]
    fn wide_quotients_are_exact_around_the_furthest_multiples() {
        for divisor in [1, 3, 7, 1000, 65537, (1 << 30) + 1, i32::MAX, -3, i32::MIN] {
            for end in [i32::MIN, 0, i32::MAX] {
                for dividend in (-2..=2).map(|off| (end / divisor * divisor).saturating_add(off)).chain([end])
                {
                    assert_eq!(Reciprocal::<i32>::new(divisor).divide(dividend), dividend / divisor);
                    assert_eq!(in_floats(dividend, divisor), dividend / divisor);
                }
            }
        }
    }
}
