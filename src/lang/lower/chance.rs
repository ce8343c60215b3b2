//! A decimal as a chance: `percent(4.5)`, `one_in(25.6)`.

use super::Lowerer;
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Op};
use crate::lang::primitive::{Odds, too_fine};
use crate::lang::tree::Node;
use crate::text::numbers::{Comma, real};

/// A float tells apart all decimals of this many digits.
const MOST_DIGITS: i32 = 15;

impl<'a> Lowerer<'a> {
    /// A whole number goes to the rules' own function; a decimal becomes one die.
    pub(super) fn chance(&mut self, odds: Odds, function: usize, node: &'a Node) -> Result<Value<'a>> {
        let (argument, span) = (self.named(node)?, &node.span);
        let is_written = |value: &Value| matches!(value, Value::Decimal(_) | Value::Word(_));
        let is_decimal = match &argument {
            Value::Drawn(_, options) => options.iter().any(is_written),
            fixed => is_written(fixed),
        };
        if !is_decimal {
            return self.call(function, vec![argument], span);
        }
        let passing = self.tabulate(&argument, span, |option| Ok(fraction(odds, option, span)?.0))?;
        let sides = self.tabulate(&argument, span, |option| Ok(fraction(odds, option, span)?.1))?;
        let die = self.dice(Expr::Const(1), sides, 0, span);
        Ok(Value::Int(self.binary(Op::Lt, die, passing, span)))
    }
}

/// The chance in its lowest terms.
fn fraction(odds: Odds, value: &Value, span: &Span) -> Result<(i32, i32)> {
    let (digits, scale) = match value {
        Value::Decimal(text) | Value::Word(text) => {
            let number = real(text, Comma::Unknown).map_err(|error| error.at(span))?;
            let (scale, most) = ((1.0 / number.unit).round().max(1.0), 10_f64.powi(MOST_DIGITS));
            let digits = (number.value * scale).round() * if number.is_percent { 100.0 } else { 1.0 };
            if digits.abs() >= most || scale >= most {
                return Err(too_fine().at(span));
            }
            (digits as i64, scale as i64)
        }
        whole => (whole.constant(span)?.into(), 1),
    };
    odds.chance(digits, scale).map_err(|error| error.at(span))
}
