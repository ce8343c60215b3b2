//! `match` and `in`.

use indexmap::IndexSet;

use super::Lowerer;
use super::code::{join, lookup};
use super::compare::fixed;
use super::member::elements;
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Op};
use crate::lang::tree::{Match, Node, Pattern};

/// From this many arms on, a table of the subject's values is quicker than testing each in turn.
const MANY_ARMS: usize = 3;
const LONGEST_TABLE: i64 = 1024;

/// A pattern whose bounds have been worked out.
type Tests<'a> = Vec<(Op, Value<'a>, &'a Span)>;
/// Lowers one arm, or with none, what follows the error of finding no arm.
type LowerArm<'l, 'a, T> = dyn FnMut(&mut Lowerer<'a>, Option<&'a T>) -> Result<()> + 'l;

impl<'a> Lowerer<'a> {
    pub(super) fn patterns(&mut self, patterns: &'a [Pattern]) -> Result<Vec<Tests<'a>>> {
        let mut test = |(op, bound): &'a (Op, Node)| Ok((*op, self.named(bound)?, &bound.span));
        patterns.iter().map(|pattern| pattern.iter().map(&mut test).collect()).collect()
    }

    /// Whether the subject, which must be safe to use again, fits any of the patterns.
    pub(super) fn fits(&mut self, subject: &Value<'a>, span: &Span, patterns: &[Tests<'a>]) -> Result<Expr> {
        if matches!(subject, Value::Drawn(..)) && are_fixed(patterns) {
            return self.tabulate(subject, span, |option| fixed_fits(option, span, patterns).map(i32::from));
        }
        let mut any = Expr::Const(0);
        for (count, tests) in (1..).zip(patterns) {
            let mut all = Expr::Const(1);
            for (op, bound, bound_span) in tests {
                let holds = self.compare(*op, (subject.clone(), span), (bound.clone(), bound_span))?;
                all = join(Op::Min, all, holds);
            }
            any = join(Op::Max, any, all);
            if count % 16 == 0 {
                // A long list must not make a deep tree.
                any = self.code.name(any);
            }
        }
        Ok(any)
    }

    /// `subject in list`.
    pub(super) fn among(&mut self, [subject, list]: &'a [Node; 2]) -> Result<Expr> {
        let (value, lists) = (self.named(subject)?, self.named(list)?);
        let found = self.split_values(lists, &list.span, |this, one| {
            let test = |element: &Value<'a>| vec![(Op::Eq, element.clone(), &list.span)];
            let patterns: Vec<_> = elements(one, list)?.iter().map(test).collect();
            this.fits(&value, &subject.span, &patterns).map(Value::Int)
        })?;
        self.number(found, &list.span)
    }

    pub(super) fn match_values(&mut self, cases: &'a Match<Node>) -> Result<Value<'a>> {
        self.gather(|this, phi| {
            this.matching(cases, &mut |this, arm| match arm {
                Some(arm) => this.expr(arm).and_then(|value| this.put(phi, value, &arm.span)),
                None => {
                    // The phi must be set on every path, even one that has ended in an error.
                    this.hold(phi, Expr::Const(0));
                    Ok(())
                }
            })
        })
    }

    pub(super) fn matching<T>(&mut self, cases: &'a Match<T>, arm: &mut LowerArm<'_, 'a, T>) -> Result<()> {
        let (subject, span) = (self.named(&cases.subject)?, &cases.subject.span);
        let Some((position, taken)) = self.arms_by_table(&subject, cases)? else {
            return self.arms_in_turn(&subject, span, &cases.arms, arm);
        };
        let mut arms = IndexSet::new();
        let table = taken.into_iter().map(|at| arms.insert_full(at).0 as i32).collect();
        self.dispatch(lookup(table, position), arms.len(), |this, at| {
            arm(this, Some(&cases.arms[arms[at]].1))
        })
    }

    /// The arm that each value of a drawn subject takes, if the patterns are fixed and they are few
    /// enough to list.
    fn arms_by_table<T>(
        &mut self,
        subject: &Value<'a>,
        cases: &'a Match<T>,
    ) -> Result<Option<(Expr, Vec<usize>)>> {
        let is_many_way = matches!(subject, Value::Int(Expr::Var(_))) && cases.arms.len() >= MANY_ARMS;
        if !is_many_way && !matches!(subject, Value::Drawn(..)) {
            return Ok(None);
        }
        let known = self.code.known.clone();
        let (effects, arms) = self.in_own_block(|this| {
            cases.arms.iter().map(|arm| this.patterns(&arm.0)).collect::<Result<Vec<_>>>()
        })?;
        self.code.known = known;
        if !effects.is_empty() || !arms.iter().all(|patterns| are_fixed(patterns)) {
            return Ok(None);
        }
        let span = &cases.subject.span;
        let arm_for = |option: &Value<'a>| {
            for (at, patterns) in arms.iter().enumerate() {
                if fixed_fits(option, span, patterns)? {
                    return Ok(at);
                }
            }
            Err(span.error(no_arm(if is_many_way { subject } else { option }, span)))
        };
        let candidates = match subject {
            Value::Int(number) => self.candidates(number, &arms, span),
            drawn => Some(drawn.clone()),
        };
        let candidates = candidates.filter(|drawn| match drawn {
            Value::Drawn(_, options) => options.iter().any(|option| arm_for(option).is_ok()),
            _ => false,
        });
        candidates.map(|drawn| self.each_option(&drawn, span, arm_for)).transpose()
    }

    /// A number as one of the values that the patterns can tell apart.
    fn candidates(&mut self, number: &Expr, arms: &[Vec<Tests<'a>>], span: &Span) -> Option<Value<'a>> {
        let ends = arms.iter().flatten().flatten().map(|test| test.1.constant(span).ok().map(i64::from));
        let (ends, bounds) = (ends.collect::<Option<Vec<_>>>()?, self.code.bounds(number));
        let [least, most] = [bounds.low, bounds.high].map(i64::from);
        let (mut low, high) =
            ((ends.iter().min()? - 1).clamp(least, most), (ends.iter().max()? + 1).clamp(least, most));
        if least >= 0 && high < LONGEST_TABLE / 16 {
            // Counting from 0 saves a subtraction.
            low = 0;
        }
        if high - low >= LONGEST_TABLE {
            return None;
        }
        let mut position = number.clone();
        if least < low {
            position = self.binary(Op::Max, position, Expr::Const(low as i32), span);
        }
        if most > high {
            position = self.binary(Op::Min, position, Expr::Const(high as i32), span);
        }
        position = self.binary(Op::Sub, position, Expr::Const(low as i32), span);
        let values = (low..=high).map(|value| Value::number(value.max(least) as i32));
        Some(Value::drawn(self.code.name(position), values.collect()))
    }

    fn arms_in_turn<T>(
        &mut self,
        subject: &Value<'a>,
        span: &Span,
        mut arms: &'a [(Vec<Pattern>, T)],
        arm: &mut LowerArm<'_, 'a, T>,
    ) -> Result<()> {
        while let Some(((patterns, then), others)) = arms.split_first() {
            let patterns = self.patterns(patterns)?;
            let fits = self.fits(subject, span, &patterns)?;
            if fits != Expr::Const(0) {
                return self.branch(fits, |this, fits| match fits {
                    true => arm(this, Some(then)),
                    false => {
                        let _level = this.budget.descend(span)?;
                        this.arms_in_turn(subject, span, others, arm)
                    }
                });
            }
            arms = others;
        }
        if let Value::Nothing = subject {
            return Err(subject.is_not("a value", span));
        }
        self.fail(span, &no_arm(subject, span))?;
        arm(self, None)
    }
}

fn are_fixed(patterns: &[Tests]) -> bool {
    patterns.iter().flatten().all(|test| test.1.identity().is_some())
}

fn fixed_fits(option: &Value, span: &Span, patterns: &[Tests]) -> Result<bool> {
    for tests in patterns {
        let holds = tests.iter().map(|(op, bound, at)| fixed(*op, (option, span), (bound, at), true));
        if holds.product::<Result<i32>>()? == 1 {
            return Ok(true);
        }
    }
    Ok(false)
}

fn no_arm(subject: &Value, span: &Span) -> String {
    let shown = match subject {
        Value::Int(Expr::Const(number)) => number.to_string(),
        other => other.text().unwrap_or(span.text()).to_owned(),
    };
    format!("no arm of this `match` fits {shown}; add one, or end with `else =>`")
}
