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
        let first = &arguments[0];
        Ok(match primitive {
            Primitive::Rn2 | Primitive::Rnd => {
                let sides = self.int(first)?;
                self.dice(Const(1), sides, (primitive == Primitive::Rnd).into(), span)
            }
            Primitive::Rn1 => {
                let (sides, lowest) = self.operands(first, &arguments[1])?;
                let die = self.dice(Const(1), sides, 0, span);
                self.binary(Op::Add, die, lowest, span)
            }
            Primitive::Dice => {
                let (count, sides) = self.operands(first, &arguments[1])?;
                self.dice(count, sides, 1, span)
            }
            Primitive::Pool(end) => self.pool(end, arguments, span)?,
            Primitive::Min => self.extreme(Op::Min, arguments, span)?,
            Primitive::Max => self.extreme(Op::Max, arguments, span)?,
            Primitive::Abs => {
                let value = self.named_int(first)?;
                let negated = self.binary(Op::Sub, Const(0), value.clone(), span);
                self.binary(Op::Max, value, negated, span)
            }
            Primitive::Clamp => self.clamp(arguments, span)?,
            Primitive::Sqrt => self.int(first).map(|square| self.binary(Op::Root, square, Const(0), span))?,
            Primitive::Given => {
                let value = self.expr(first)?;
                self.tabulate(&value, &first.span, |option| Ok((!matches!(option, Value::Nothing)).into()))?
            }
            Primitive::Asked => {
                let at = self.parameter(first)?;
                Const(self.play.given[at].is_some().into())
            }
            Primitive::FromHero => {
                let name = &self.play.event.params[self.parameter(first)?].declared.name;
                Const(self.filled.contains(name.key.as_str()).into())
            }
            Primitive::Roll => self.expr(first).and_then(|cell| self.roll(cell, &first.span))?,
            Primitive::Carried => self.carried(first)?,
        })
    }

    /// The position of the parameter that an argument names, once it has been given its value.
    fn parameter(&mut self, argument: &'a Node) -> Result<usize> {
        self.expr(argument)?;
        match argument.kind {
            Kind::Place(Place::Param(at)) => Ok(at),
            _ => Err(argument.span.error("this is no parameter").help("write it like `asked(luck)`")),
        }
    }

    fn extreme(&mut self, op: Op, arguments: &'a [Node], span: &Span) -> Result<Expr> {
        let mut best = self.int(&arguments[0])?;
        for (count, next) in (1..).zip(&arguments[1..]) {
            let (so_far, next) = self.pair(best, next)?;
            best = self.binary(op, so_far, next, span);
            if count % 16 == 0 {
                // A long list must not make a deep tree.
                best = self.code.name(best);
            }
        }
        Ok(best)
    }

    fn clamp(&mut self, arguments: &'a [Node], span: &Span) -> Result<Expr> {
        let value = self.named_int(&arguments[0])?;
        let (low, high) = (self.named_int(&arguments[1])?, self.named_int(&arguments[2])?);
        let crossed = self.binary(Op::Gt, low.clone(), high.clone(), span);
        let message = "`clamp` was given a low end above its high end; use `min` and `max` if that is meant";
        self.fail_if(crossed, span, message)?;
        let raised = self.binary(Op::Max, value, low, span);
        Ok(self.binary(Op::Min, raised, high, span))
    }

    fn carried(&mut self, argument: &'a Node) -> Result<Expr> {
        let (item, span) = (self.expr(argument)?, &argument.span);
        let count = self.split_values(item, span, |this, item| {
            let counter = this.item(&item, span)?.var;
            Ok(Value::Int(this.code.read(counter)))
        })?;
        self.number(count, span)
    }

    pub(super) fn dice(&mut self, count: Expr, sides: Expr, lowest: i32, span: &Span) -> Expr {
        match (&count, &sides) {
            (Const(0), Const(_)) => Const(0),
            (Const(count @ 1..), Const(1)) => Const(count * lowest),
            _ => Expr::Dice { count: count.into(), sides: sides.into(), lowest, site: self.site(span, None) },
        }
    }

    /// `highest(kept, draws, draw)`.
    fn pool(&mut self, end: End, arguments: &'a [Node], span: &Span) -> Result<Expr> {
        let (kept, draws) = (self.named_int(&arguments[0])?, self.named_int(&arguments[1])?);
        let message = "the number of draws kept must lie between 0 and the number made";
        self.fail_outside(&kept, (0, i32::MAX), span, message)?;
        let too_many = self.binary(Op::Gt, kept.clone(), draws.clone(), span);
        self.fail_if(too_many, span, message)?;

        let (kept, draws, first_own) = (self.code.store(kept), self.code.store(draws), self.code.vars());
        let (draw, choice_points) = (&arguments[2], self.choice_points());
        let (body, value) = self.in_own_block(|this| this.int(draw).map(|value| this.code.store(value)))?;
        let is_outer = |var| var < first_own || self.play.owns(var) || Some(var) == self.keep;
        if self.choice_points() != choice_points || ir::may_set(&body, is_outer) {
            let error = draw.span.error("these draws must be independent, but this one changes something");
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
