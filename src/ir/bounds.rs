//! The least and the greatest of a set of values.
//!
//! In both engines every column carries bounds. From those of its operands, an operation knows
//! whether it can fail, how much room its result needs, and often the result itself.

use super::{Expr, Op, Var, place};

/// More entries of a table than this are not searched for their bounds.
const MOST_SEARCHED: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i32,
    pub high: i32,
}

impl Bounds {
    pub const TRUTH: Self = Self { low: 0, high: 1 };
    pub const ANY: Self = Self { low: i32::MIN, high: i32::MAX };

    pub fn exactly(value: i32) -> Self {
        Self { low: value, high: value }
    }

    /// The bounds, if they fit in 32 bits.
    pub fn checked(low: i64, high: i64) -> Option<Self> {
        Some(Self { low: low.try_into().ok()?, high: high.try_into().ok()? })
    }

    pub fn single(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn width(self) -> u64 {
        u64::from(self.high.abs_diff(self.low)) + 1
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Whether `a op b` is `a` itself.
    #[inline]
    pub fn keeps_first(op: Op, a: Self, b: Self) -> bool {
        match op {
            Op::Add | Op::Sub => b.single() == Some(0),
            Op::Mul | Op::Div => b.single() == Some(1),
            Op::Min => a.high <= b.low,
            Op::Max => a.low >= b.high,
            Op::Ne => a == Self::TRUTH && b.single() == Some(0),
            _ => false,
        }
    }

    /// Bounds on `a op b`; none if some operands within these bounds would fail.
    #[inline]
    pub fn of(op: Op, a: Self, b: Self) -> Option<Self> {
        let [a_low, a_high, b_low, b_high] = [a.low, a.high, b.low, b.high].map(i64::from);
        let corners = |f: fn(i64, i64) -> i64| {
            let [p, q, r, s] = [f(a_low, b_low), f(a_low, b_high), f(a_high, b_low), f(a_high, b_high)];
            Self::checked(p.min(q).min(r).min(s), p.max(q).max(r).max(s))
        };
        let truth = |always: bool, never: bool| Some(Self { low: always.into(), high: (!never).into() });
        let (equal, apart) = (a == b && a.low == a.high, a.high < b.low || b.high < a.low);
        match op {
            Op::Add => Self::checked(a_low + b_low, a_high + b_high),
            Op::Sub => Self::checked(a_low - b_high, a_high - b_low),
            Op::Mul => corners(|a, b| a * b),
            Op::Div | Op::Rem if b.contains(0) => None,
            Op::Div => corners(|a, b| a / b),
            Op::Rem => {
                let most = b_low.abs().max(b_high.abs()) - 1;
                Self::checked(a_low.clamp(-most, 0), a_high.clamp(0, most))
            }
            Op::Root => Some(Self { low: a.low.checked_isqrt()?, high: a.high.isqrt() }),
            Op::Min => Some(Self { low: a.low.min(b.low), high: a.high.min(b.high) }),
            Op::Max => Some(Self { low: a.low.max(b.low), high: a.high.max(b.high) }),
            Op::Lt => truth(a.high < b.low, a.low >= b.high),
            Op::Le => truth(a.high <= b.low, a.low > b.high),
            Op::Gt => truth(a.low > b.high, a.high <= b.low),
            Op::Ge => truth(a.low >= b.high, a.high < b.low),
            Op::Eq => truth(equal, apart),
            Op::Ne => truth(apart, equal),
        }
    }

    /// Bounds on those results of `a op b` that are not faults.
    pub fn saturated(op: Op, a: Self, b: Self) -> Self {
        let corners = |apply: fn(i32, i32) -> i32| {
            let all =
                [apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)];
            all.map(Self::exactly).into_iter().reduce(Self::join)
        };
        let bounds = match op {
            Op::Add => corners(i32::saturating_add),
            Op::Sub => corners(i32::saturating_sub),
            Op::Mul => corners(i32::saturating_mul),
            Op::Div | Op::Rem if b.low == 0 && b.high > 0 => Self::of(op, a, Self { low: 1, ..b }),
            Op::Root => Self::of(op, Self { low: a.low.max(0), high: a.high.max(0) }, b),
            _ => Self::of(op, a, b),
        };
        bounds.unwrap_or(Self::ANY)
    }

    /// The faces, from `lowest` up, of a die with so many sides.
    pub fn faces(self, lowest: i32) -> Self {
        Self { low: lowest, high: self.high.max(1) - 1 + lowest }
    }

    /// Bounds on those totals of some dice that are not faults.
    fn of_dice(count: Self, sides: Self, lowest: i32) -> Self {
        Self::saturated(Op::Mul, Self { low: count.low.max(0), high: count.high.max(0) }, sides.faces(lowest))
    }
}

impl Expr {
    /// Bounds on the values that it gives when it does not fail, from those of the variables.
    pub fn bounds(&self, read: &impl Fn(Var) -> Bounds) -> Bounds {
        self.bounds_with(read, &mut |_, _, _| {})
    }

    /// As [`Self::bounds`], and shows `visit` each operation and roll with the bounds of its two operands.
    pub fn bounds_with(
        &self,
        read: &impl Fn(Var) -> Bounds,
        visit: &mut impl FnMut(&Self, Bounds, Bounds),
    ) -> Bounds {
        let hull = |all: &mut dyn Iterator<Item = Bounds>| all.reduce(Bounds::join).unwrap_or(Bounds::ANY);
        let mut of = |part: &Self| part.bounds_with(read, visit);
        let places = |index: Bounds, len| place(index.low, len)..=place(index.high, len);
        match self {
            Self::Const(value) => Bounds::exactly(*value),
            Self::Var(var) => read(*var),
            Self::Pick(faces, _) => hull(&mut faces.iter().map(|&face| Bounds::exactly(face.into()))),
            Self::Lookup { table, index } => match &table[places(of(index), table.len())] {
                entries if entries.len() > MOST_SEARCHED => Bounds::ANY,
                entries => hull(&mut entries.iter().copied().map(Bounds::exactly)),
            },
            Self::Element { vars, index } => {
                hull(&mut places(of(index), vars.len()).map(|at| read(vars.start + at)))
            }
            Self::Binary { op, left, right, .. } => {
                let (a, b) = (of(left), of(right));
                visit(self, a, b);
                Bounds::saturated(*op, a, b)
            }
            Self::Dice { count, sides, lowest, .. } => {
                let (count, sides) = (of(count), of(sides));
                visit(self, count, sides);
                Bounds::of_dice(count, sides, *lowest)
            }
        }
    }
}
