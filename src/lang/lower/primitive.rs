//! The functions that the language itself provides, as IR.

use super::Lowerer;
use super::code::lookup;
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::Expr::{self, Const};
use crate::ir::{self, Op, Pool, Stmt};
use crate::lang::ast::{Dice, End};
use crate::lang::notation;
use crate::lang::primitive::Primitive;
use crate::lang::tree::{Kind, Node, Place};

/// Dice as a cell names them, such as `2d4+1d6+1`.
#[derive(Clone, Default)]
struct DiceSum {
    dice: Vec<(i32, i32)>,
    bonus: i32,
}

impl<'a> Lowerer<'a> {
    /// The resolver has seen that the arguments are as many as the function takes.
    pub(super) fn primitive(
        &mut self,
        primitive: Primitive,
        arguments: &'a [Node],
        span: &Span,
    ) -> Result<Expr> {
        let (first, first_span) = (self.expr(&arguments[0])?, &arguments[0].span);
        let first = match primitive {
            Primitive::Given => {
                return self
                    .tabulate(&first, first_span, |value| Ok((!matches!(value, Value::Nothing)).into()));
            }
            Primitive::Asked | Primitive::FromHero => {
                let Kind::Place(Place::Param(at)) = arguments[0].kind else {
                    return Err(first_span.error("this is no parameter").help("write it like `asked(luck)`"));
                };
                let key = self.play.event.params[at].declared.name.key.as_str();
                let holds = if primitive == Primitive::Asked {
                    self.play.given[at].is_some()
                } else {
                    self.filled.contains(key)
                };
                return Ok(Const(holds.into()));
            }
            Primitive::Roll => return self.roll(first, first_span),
            Primitive::Carried => {
                let count = self.split_values(first, first_span, |this, item| {
                    this.item(&item, first_span)
                        .map(|item| item.var)
                        .map(|var| Value::Int(this.code.read(var)))
                })?;
                return self.number(count, first_span);
            }
            _ => self.number(first, first_span)?,
        };
        Ok(match primitive {
            Primitive::Rn2 => self.dice(Const(1), first, 0, span),
            Primitive::Rnd => self.dice(Const(1), first, 1, span),
            Primitive::Rn1 => {
                let (sides, lowest) = self.pair(first, &arguments[1])?;
                let die = self.dice(Const(1), sides, 0, span);
                self.binary(Op::Add, die, lowest, span)
            }
            Primitive::Dice => {
                let (count, sides) = self.pair(first, &arguments[1])?;
                self.dice(count, sides, 1, span)
            }
            Primitive::Pool(end) => self.pool(end, first, &arguments[1..], span)?,
            Primitive::Min | Primitive::Max => {
                let (op, mut best) = (if primitive == Primitive::Min { Op::Min } else { Op::Max }, first);
                for (count, next) in (1..).zip(&arguments[1..]) {
                    let (so_far, next) = self.pair(best, next)?;
                    best = self.binary(op, so_far, next, span);
                    if count % 16 == 0 {
                        best = self.code.name(best);
                    }
                }
                best
            }
            Primitive::Abs => {
                let value = self.code.name(first);
                let negated = self.binary(Op::Sub, Const(0), value.clone(), span);
                self.binary(Op::Max, value, negated, span)
            }
            Primitive::Clamp => {
                let value = self.code.name(first);
                let (low, high) = (self.named_int(&arguments[1])?, self.named_int(&arguments[2])?);
                let crossed = self.binary(Op::Gt, low.clone(), high.clone(), span);
                let message =
                    "`clamp` was given a low end above its high end; use `min` and `max` if that is meant";
                self.fail_if(crossed, span, message)?;
                let raised = self.binary(Op::Max, value, low, span);
                self.binary(Op::Min, raised, high, span)
            }
            Primitive::Sqrt => self.binary(Op::Root, first, Const(0), span),
            Primitive::Given
            | Primitive::Asked
            | Primitive::FromHero
            | Primitive::Roll
            | Primitive::Carried => first,
        })
    }

    pub(super) fn dice(&mut self, count: Expr, sides: Expr, lowest: i32, span: &Span) -> Expr {
        match (&count, &sides) {
            (Const(0), Const(_)) => Const(0),
            (Const(count @ 1..), Const(1)) => Const(count * lowest),
            _ => Expr::Dice { count: count.into(), sides: sides.into(), lowest, site: self.site(span, None) },
        }
    }

    /// `highest(kept, draws, draw)`, of which the last two are still to be lowered.
    fn pool(&mut self, end: End, kept: Expr, rest: &'a [Node], span: &Span) -> Result<Expr> {
        let (kept, draws) = (self.code.name(kept), self.named_int(&rest[0])?);
        let message = "the number of draws kept must lie between 0 and the number made";
        self.fail_outside(&kept, (0, i32::MAX), span, message)?;
        let too_many = self.binary(Op::Gt, kept.clone(), draws.clone(), span);
        self.fail_if(too_many, span, message)?;

        let (kept, draws, first_own) = (self.code.store(kept), self.code.store(draws), self.code.vars());
        let occasions = self.occasions();
        let (body, value) =
            self.in_own_block(|this| this.int(&rest[1]).map(|value| this.code.store(value)))?;
        let mut is_independent = self.occasions() == occasions;
        ir::assigned(&body, &mut |var| {
            is_independent &= var >= first_own && !self.play.owns(var) && Some(var) != self.keep;
        });
        if !is_independent {
            let error = rest[1].span.error("these draws must be independent, but this one changes something");
            return Err(error.help(
                "keep shared `var`s, parameters, `choose`, `given` and `give` out of it, or write a loop",
            ));
        }
        let (total, highest, site) = (self.code.variable(), end == End::Highest, self.site(span, None));
        self.code.block.push(Stmt::Pool(Pool { total, value, draws, kept, highest, site }, body));
        Ok(Expr::Var(total))
    }

    /// Rolls a cell such as `2d4`, `1d6+1` or `3`.
    fn roll(&mut self, cell: Value<'a>, span: &Span) -> Result<Expr> {
        if let Value::Int(number) = cell {
            return Ok(number);
        }
        let (position, options) = self.each_option(&cell, span, |option| DiceSum::of(option, span))?;
        let each =
            |part: &dyn Fn(&DiceSum) -> i32| lookup(options.iter().map(part).collect(), position.clone());
        let mut sum = Const(0);
        for at in 0..options.iter().map(|option| option.dice.len()).max().unwrap_or(0) {
            let term = |option: &DiceSum| option.dice.get(at).copied().unwrap_or((0, 1));
            let dice = self.dice(each(&|option| term(option).0), each(&|option| term(option).1), 1, span);
            sum = self.binary(Op::Add, sum, dice, span);
        }
        Ok(self.binary(Op::Add, sum, each(&|option| option.bonus), span))
    }
}

impl DiceSum {
    fn of(cell: &Value, span: &Span) -> Result<Self> {
        let Value::Word(text) = cell else {
            return Ok(Self { bonus: cell.constant(span)?, ..Self::default() });
        };
        let not_dice =
            || span.error(format!("\"{text}\" is not dice")).help("write them like 2d4, 1d6+1 or 1d8-1");
        let (mut sum, terms) = (Self::default(), text.replace(' ', "").replace("+-", "-").replace('-', "+-"));
        for term in terms.trim_start_matches('+').splitn(16, '+') {
            match (term.parse::<i32>(), notation::dice(term)) {
                (Ok(bonus), _) => sum.bonus = sum.bonus.checked_add(bonus).ok_or_else(not_dice)?,
                (_, Some(Ok(Dice { count, sides, keep: None }))) => sum.dice.push((count, sides)),
                _ => return Err(not_dice()),
            }
        }
        Ok(sum)
    }
}
