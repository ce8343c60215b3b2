//! What can go wrong while a program runs, and where.

use super::{Expr, NESTED_PASSES, Program, Stmt};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{Limit, Limits};

/// The place in a rule that an operation came from.
#[derive(Clone, Debug)]
pub struct Site {
    pub span: Span,
    /// The message for a fault here. A [`super::Stmt::Fail`] has one.
    pub label: Option<String>,
}

/// A position in [`Program::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteId(pub u32);

impl SiteId {
    pub const NOWHERE: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Overflow,
    ZeroDivisor,
    NegativeRoot,
    NoSides,
    NegativeDice,
    TooManyDice,
    TooManyPasses,
    Raised,
}

impl FaultKind {
    pub fn at(self, site: SiteId) -> Halt {
        Halt::Fault(Fault { kind: self, site })
    }

    /// What is wrong with rolling these dice, if anything. No dice at all need no sides.
    pub fn of_dice(count: i32, sides: i32, most_dice: u64) -> Option<Self> {
        match u64::try_from(count) {
            Err(_) => Some(Self::NegativeDice),
            Ok(0) => None,
            Ok(_) if sides < 1 => Some(Self::NoSides),
            Ok(count) => (count > most_dice).then_some(Self::TooManyDice),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub site: SiteId,
}

/// Why an engine gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The rule is at fault.
    Fault(Fault),
    /// The rule may be sound, but the job is over this limit.
    TooBig(Limit),
    /// The scenario's `given` can never hold.
    NeverKept,
    /// The scenario's `until` can never hold.
    NeverDone,
    Cancelled,
}

impl Program {
    /// A fault among constants, in code that every trial runs. Finding it takes no trial.
    pub fn certain_fault(&self, limits: &Limits) -> Option<Halt> {
        let fault = |part: &Expr| match part {
            Expr::Binary { op, left, right, site } => {
                Some(op.apply(left.constant()?, right.constant()?).err()?.at(*site))
            }
            Expr::Dice { count, sides, site, .. } => {
                let most = limits.get(Limit::Passes);
                Some(FaultKind::of_dice(count.constant()?, sides.constant()?, most)?.at(*site))
            }
            _ => None,
        };
        let mut found = None;
        for expr in self.body.iter().filter_map(Stmt::expr) {
            expr.walk(&mut |part| found = found.or_else(|| fault(part)));
        }
        found
    }
}

impl Halt {
    pub fn explain(self, program: &Program, limits: &Limits) -> Diagnostic {
        let Fault { kind, site } = match self {
            Self::Fault(fault) => fault,
            Self::TooBig(limit) => return limits.exceeded(limit),
            Self::NeverKept => {
                return Diagnostic::new("never: the `given` condition cannot hold").help("loosen it");
            }
            Self::NeverDone => {
                return Diagnostic::new(
                    "never: the `until` condition cannot hold, so there is no number of tries",
                )
                .help("loosen it, or set `max_tries`");
            }
            Self::Cancelled => return Diagnostic::new("interrupted"),
        };
        let site = program.sites.get(site.0 as usize);
        let error = match kind {
            _ if let Some(label) = site.and_then(|site| site.label.clone()) => Diagnostic::new(label),
            FaultKind::Overflow => Diagnostic::new("overflow: the result does not fit in 32 bits")
                .help("values must stay within -2147483648..2147483647; divide sooner, or cap them"),
            FaultKind::ZeroDivisor => {
                Diagnostic::new("division by zero").help("test the divisor with `if` first")
            }
            FaultKind::NegativeRoot => Diagnostic::new("the square root of a negative number")
                .help("use `sqrt(max(0, n))`, or test the number with `if` first"),
            FaultKind::NoSides => {
                Diagnostic::new("a die with no sides").help("rn2, rnd, rn1 and d need at least 1 side")
            }
            FaultKind::NegativeDice => {
                Diagnostic::new("a negative number of dice").help("use `max(0, n)` for the number")
            }
            FaultKind::TooManyDice => {
                limits.exceeded(Limit::Passes).about("too many dice, each of which is a pass")
            }
            FaultKind::TooManyPasses => {
                limits.exceeded(Limit::Passes).about("this loop runs too long, or never ends").help(format!(
                    "see that its condition can change; nested loops share {NESTED_PASSES} times the limit"
                ))
            }
            FaultKind::Raised => Diagnostic::new("the rule fails here"),
        };
        match site {
            Some(site) => error.at(&site.span),
            None => error,
        }
    }
}
