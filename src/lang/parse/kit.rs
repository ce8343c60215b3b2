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
use crate::lang::ast::{Chance, Expr, ExprKind, Kit, Quantity};
use crate::lang::lex::Kind;

impl Parser<'_> {
    pub(super) fn kit(&mut self) -> Result<Kit> {
        let mut parts = Vec::new();
        loop {
            let start = self.peek().span.clone();
            parts.push(match self.option()? {
                (None, term) => term,
                option => Kit::OneOf(vec![option], self.since(&start)),
            });
            if !self.eat("+") {
                return Ok(Kit::All(parts));
            }
            self.skip_breaks();
        }
    }

    fn option(&mut self) -> Result<(Option<Chance>, Kit)> {
        let mut chance = None;
        if self.spelling(1) == "/" {
            let numerator = self.int()?;
            self.bump();
            chance = Some(Chance { numerator, denominator: self.postfix()? });
        }
        Ok((chance, self.nested(Self::term)?))
    }

    fn term(&mut self) -> Result<Kit> {
        let start = self.peek().span.clone();
        let quantity = match self.peek().kind {
            Kind::Int(_) if self.spelling(1) == ".." => {
                let low = self.int()?;
                self.bump();
                Quantity::Between(low, self.int()?, self.since(&start))
            }
            Kind::Int(_) => {
                let kind = ExprKind::Int(self.int()?);
                Quantity::Exactly(Expr { kind, span: start })
            }
            Kind::Dice(_) => Quantity::Exactly(self.primary()?),
            Kind::Name
                if matches!(self.ahead(1).kind, Kind::Word(_) | Kind::Name)
                    && self.peek().dice().is_some() =>
            {
                Quantity::Exactly(self.primary()?)
            }
            Kind::Symbol("{") => {
                self.bump();
                let quantity = self.expr()?;
                self.expect("}")?;
                Quantity::Exactly(quantity)
            }
            _ => return self.contents(),
        };
        Ok(Kit::Times(quantity, self.contents()?.into()))
    }

    fn contents(&mut self) -> Result<Kit> {
        let start = self.peek().span.clone();
        if self.eat("(") {
            let group = self.kit()?;
            self.expect(")")?;
            Ok(group)
        } else if self.eat("[") {
            let options = self.commas(Self::option)?;
            self.expect("]")?;
            if options.iter().any(|option| option.0.is_some() != options[0].0.is_some()) {
                let error = self.since(&start).error("only some of these have a chance");
                return Err(error.help("give each a chance, or none to make them equally likely"));
            }
            Ok(Kit::OneOf(options, self.since(&start)))
        } else if self.spelling(2) == "in" && self.eat("any") {
            let row = self.name()?;
            self.bump();
            let table = self.postfix()?.into();
            let condition = self.condition()?.map(Box::new);
            self.expect("by")?;
            Ok(Kit::Any { row, table, condition, weight: self.postfix()?.into() })
        } else if matches!(self.peek().kind, Kind::Name | Kind::Word(_)) {
            Ok(Kit::One(self.postfix()?))
        } else {
            Err(self.expected("an item in double quotes, or a kit"))
        }
    }
}
