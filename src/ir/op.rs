//! The operators, and the one definition of what each gives.

use super::FaultKind;

/// `&&` and `||` are not here: they become branches, or `Min` and `Max` of truths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Min,
    Max,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    /// The square root of the first operand, rounded down. The second is always 0.
    Root,
}

impl Op {
    /// Division rounds toward zero, as in the game: -2 over 3 is 0, not -1.
    #[inline]
    pub fn apply(self, a: i32, b: i32) -> Result<i32, FaultKind> {
        let value = match self {
            Self::Div | Self::Rem if b == 0 => return Err(FaultKind::ZeroDivisor),
            Self::Root => return a.checked_isqrt().ok_or(FaultKind::NegativeRoot),
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => a.checked_div(b),
            Self::Rem => Some(a.wrapping_rem(b)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Lt => Some((a < b).into()),
            Self::Le => Some((a <= b).into()),
            Self::Gt => Some((a > b).into()),
            Self::Ge => Some((a >= b).into()),
            Self::Eq => Some((a == b).into()),
            Self::Ne => Some((a != b).into()),
        };
        value.ok_or(FaultKind::Overflow)
    }

    /// How many faces of a die, counted up from `lowest`, make `face op other` hold.
    #[inline]
    pub fn passing_faces(self, sides: i32, lowest: i32, other: i32) -> u64 {
        let (sides, face) = (i64::from(sides), i64::from(other) - i64::from(lowest));
        let (below, up_to) = (face.clamp(0, sides), (face + 1).clamp(0, sides));
        let by_order = [(-1, below), (0, up_to - below), (1, sides - up_to)];
        by_order.iter().filter(|(order, _)| self.apply(*order, 0) == Ok(1)).map(|faces| faces.1 as u64).sum()
    }

    pub fn can_fail(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Rem | Self::Root)
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Lt | Self::Le | Self::Gt | Self::Ge | Self::Eq | Self::Ne)
    }

    /// The comparison that holds when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            other => other,
        }
    }

    /// The comparison that gives the same answer with its operands swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            other => other,
        }
    }
}
