//! Kits: each choice becomes a draw and its branches, with the code for an item in each.

use num_integer::{gcd, lcm};

use super::Lowerer;
use super::member::elements;
use super::scope::{Binding, Scope};
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::Expr::Const;
use crate::ir::{Expr, Op};
use crate::lang::tree::{Kit, Node, Stmt};

const MANY_OPTIONS: usize = 5;
const MOST_FACES: i64 = 4096;

/// What to do with an item: it gets the item, how many, and where the item is named.
pub type Receive<'r, 'a> = dyn FnMut(&mut Lowerer<'a>, Value<'a>, Expr, &Span) -> Result<()> + 'r;

impl<'a> Lowerer<'a> {
    /// `draw item, count from kit { body }`.
    pub(super) fn draw(&mut self, kit: &'a Kit, body: &'a [Stmt]) -> Result<()> {
        // The body keeps its own scope, even for an item that comes out of a named kit.
        let mut scope = self.scope.clone();
        self.roll_kit(kit, &mut |this, item, count, _| {
            let count = Value::Int(this.code.name(count));
            this.in_scope(&mut scope, |this| this.block(body, [count, item]))
        })?;
        self.scope = scope;
        Ok(())
    }

    pub(super) fn roll_kit(&mut self, kit: &'a Kit, receive: &mut Receive<'_, 'a>) -> Result<()> {
        match kit {
            Kit::One(item) => {
                let value = self.named(item)?;
                self.unpack(value, &item.span, receive)
            }
            Kit::All(parts) => parts.iter().try_for_each(|part| self.roll_kit(part, receive)),
            Kit::OneOf(options, span) => {
                let weights = self.weights(options, span)?;
                self.pick(&weights, span, &mut |this, picked| match options.get(picked) {
                    Some((_, _, option)) => this.roll_kit(option, receive),
                    None => Ok(()),
                })
            }
            Kit::Times(quantity, contents) => {
                let times = self.named_int(quantity)?;
                self.roll_kit(contents, &mut |this, item, count, span| {
                    let count = this.binary(Op::Mul, times.clone(), count, span);
                    receive(this, item, count, span)
                })
            }
            Kit::Any { table, condition, weight, .. } => {
                let rows = elements(self.expr(table)?, table)?;
                let weigh = |row: &Value<'a>| self.weigh(row.clone(), condition.as_deref(), weight);
                let weights = possible(rows.iter().map(weigh).collect::<Result<_>>()?);
                if weights.is_empty() || weights.iter().map(|entry| entry.1).sum::<i64>() > i32::MAX.into() {
                    let error = weight.span.error("these weights cannot be drawn by");
                    return Err(error.help("they must add up to between 1 and 2147483647"));
                }
                self.pick(&weights, &table.span, &mut |this, picked| {
                    this.unpack(rows[picked].clone(), &table.span, receive)
                })
            }
        }
    }

    fn unpack(&mut self, value: Value<'a>, span: &Span, receive: &mut Receive<'_, 'a>) -> Result<()> {
        let _level = self.budget.descend(span)?;
        match value {
            Value::Nothing => Ok(()),
            Value::Kit(kit) => self.in_scope(&mut Scope::default(), |this| this.roll_kit(kit, receive)),
            Value::Drawn(..) => self.split(value, |this, option| this.unpack(option, span, receive)),
            item => receive(self, item, Const(1), span),
        }
    }

    fn weigh(&mut self, row: Value<'a>, condition: Option<&'a Node>, weight: &'a Node) -> Result<i64> {
        self.scope.locals.push(Binding::Fixed(row));
        let mut constant = |node: &'a Node| self.constant(node);
        let counts = condition.map(&mut constant).transpose()? != Some(0);
        let found = if counts { constant(weight)? } else { 0 };
        self.scope.locals.pop();
        if found < 0 {
            return Err(weight.span.error("a weight cannot be negative").help("use `max(0, ...)`"));
        }
        Ok(found.into())
    }

    /// Each option's position and weight over a common denominator, then what is left over.
    fn weights(&mut self, options: &'a [(i32, Node, Kit)], span: &Span) -> Result<Vec<(usize, i64)>> {
        let unsound = |what: &str| span.error(format!("these chances {what}")).help("correct the fractions");
        let mut fractions = Vec::new();
        let mut whole = 1;
        for (above, below, _) in options {
            let (numerator, denominator) = (i64::from(*above), i64::from(self.constant(below)?));
            if !(0..=denominator).contains(&numerator) || denominator == 0 {
                return Err(unsound("must each lie between 0 and 1"));
            }
            whole = lcm(whole, denominator);
            if whole > i32::MAX.into() {
                return Err(unsound("need a common denominator that is too large"));
            }
            fractions.push((numerator, denominator));
        }
        let mut weights: Vec<i64> = fractions.iter().map(|(above, below)| whole / below * above).collect();
        let left_over = whole - weights.iter().sum::<i64>();
        if left_over < 0 {
            return Err(unsound("add up to more than 1"));
        }
        weights.push(left_over);
        Ok(possible(weights))
    }

    /// Draws one of the positions by weight: among many with one die that has a face for each unit
    /// of weight, and else by two-way draws that halve the weight as nearly as they can.
    fn pick(
        &mut self,
        weights: &[(usize, i64)],
        span: &Span,
        picked: &mut dyn FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        if let [(only, _)] = weights {
            return picked(self, *only);
        }
        let total: i64 = weights.iter().map(|entry| entry.1).sum();
        let unit = weights.iter().fold(0, |unit, entry| gcd(unit, entry.1));
        if weights.len() >= MANY_OPTIONS && total / unit <= MOST_FACES {
            let faces = (0..)
                .zip(weights)
                .flat_map(|(face, entry)| std::iter::repeat_n(face, (entry.1 / unit) as usize));
            let die = Expr::Pick(faces.collect(), self.site(span, None));
            let face = self.code.name(die);
            return self.dispatch(face, weights.len(), |this, at| picked(this, weights[at].0));
        }
        let (mut split, mut lower) = (1, weights[0].1);
        while split + 1 < weights.len() && 2 * lower + weights[split].1 < total {
            lower += weights[split].1;
            split += 1;
        }
        let common = gcd(lower, total);
        let die = self.dice(Const(1), Const((total / common) as i32), 0, span);
        let in_lower = Expr::safe(Op::Lt, die, Const((lower / common) as i32));
        let (low, high) = weights.split_at(split);
        let _level = self.budget.descend(span)?;
        self.branch(in_lower, |this, lower| this.pick(if lower { low } else { high }, span, picked))
    }
}

/// The weights that are not 0, each after its position.
fn possible(weights: Vec<i64>) -> Vec<(usize, i64)> {
    weights.into_iter().enumerate().filter(|entry| entry.1 > 0).collect()
}
