//! Kits: recipes for random items.
//!
//! ```text
//! kit      = [chance] term {"+" [chance] term}
//! chance   = INT "/" postfix
//! term     = [quantity] (postfix | "(" kit ")" | "[" ([chance] term),+ "]" | any)
//! quantity = INT | INT ".." INT | DICE | "{" expr "}"
//! any      = "any" NAME "in" postfix ["where" expr] "by" postfix
//! ```

use super::Parser;
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::lang::ast::{Dice, Expr, ExprKind, Kit};
use crate::lang::lex::Kind;

impl Parser<'_> {
    pub(super) fn kit(&mut self) -> Result<Kit> {
        let mut parts = Vec::new();
        loop {
            let start = self.here();
            parts.push(match self.option()? {
                (None, term) => term,
                (Some((above, below)), term) => Kit::OneOf(vec![(above, below, term)], self.since(&start)),
            });
            if !self.eat("+") {
                return Ok(Kit::All(parts));
            }
            self.skip_breaks();
        }
    }

    /// A term, after the numerator and denominator of its chance if it has one.
    fn option(&mut self) -> Result<(Option<(i32, Expr)>, Kit)> {
        let mut chance = None;
        if self.spelling(1) == "/" {
            let numerator = self.int()?;
            self.bump();
            chance = Some((numerator, self.postfix()?));
        }
        Ok((chance, self.nested(Self::term)?))
    }

    fn term(&mut self) -> Result<Kit> {
        let start = self.here();
        let is_before_item = matches!(self.ahead(1).kind, Kind::Word(_) | Kind::Name);
        let quantity = match self.peek().kind {
            Kind::Int(_) if self.spelling(1) == ".." => {
                let below = self.int()?.saturating_sub(1);
                self.bump();
                let die = Dice { count: 1, sides: self.int()?.saturating_sub(below), keep: None };
                let [die, below] =
                    [ExprKind::Dice(die), ExprKind::Int(below)].map(|kind| self.node(&start, kind).into());
                self.node(&start, ExprKind::Binary(Op::Add, die, below))
            }
            Kind::Int(_) | Kind::Dice(_) => self.primary()?,
            Kind::Name if is_before_item && self.peek().dice().is_some() => self.primary()?,
            Kind::Symbol("{") => self.enclosed(Self::expr, "}")?,
            _ => return self.contents(),
        };
        Ok(Kit::Times(quantity, self.contents()?.into()))
    }

    fn contents(&mut self) -> Result<Kit> {
        let start = self.here();
        if self.sees("(") {
            self.enclosed(Self::kit, ")")
        } else if self.eat("[") {
            let options = self.commas(Self::option)?;
            self.expect("]")?;
            if options.iter().any(|option| option.0.is_some() != options[0].0.is_some()) {
                let error = self.since(&start).error("only some of these have a chance");
                return Err(error.help("give each a chance, or none to make them equally likely"));
            }
            let (span, alike) = (self.since(&start), options.len() as i32);
            let options = options.into_iter().map(|(chance, term)| match chance {
                Some((above, below)) => (above, below, term),
                None => (1, Expr::int(alike, &span), term),
            });
            Ok(Kit::OneOf(options.collect(), span))
        } else if self.spelling(2) == "in" && self.eat("any") {
            let row = self.name()?;
            self.bump();
            let table = self.postfix()?.into();
            let condition = self.after("where", Self::expr)?.map(Box::new);
            self.expect("by")?;
            Ok(Kit::Any { row, table, condition, weight: self.postfix()?.into() })
        } else if matches!(self.peek().kind, Kind::Name | Kind::Word(_)) {
            Ok(Kit::One(self.postfix()?))
        } else {
            Err(self.expected("an item in double quotes, or a kit"))
        }
    }
}
