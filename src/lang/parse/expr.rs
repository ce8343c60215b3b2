//! Expressions, with C's precedence, except that comparisons form chains as in mathematics.
//!
//! ```text
//! expr    = binary ["?" expr ":" expr]
//! binary  = unary {OPERATOR unary | "in" "[" pattern,* "]"}
//! unary   = {"-" | "+" | "!"} primary {"." NAME | "[" expr "]"}
//! primary = INT | DECIMAL | DICE | WORD | "true" | "false" | NAME ["(" expr,* ")"] | "param" "." NAME
//!         | "(" expr ")" | "[" expr,* "]" | "[" expr ";" expr "]"
//!         | "play" NAME "(" (NAME ":" expr),* ")" | match | chosen
//! match   = "match" expr "{" {(pattern,+ | "else") "=>" ARM} "}"
//! pattern = binary | [binary] ".." [binary]
//! ```

use super::Parser;
use crate::diagnostic::{Result, Span};
use crate::ir::Op;
use crate::lang::ast::{Expr, ExprKind, Match, Pattern};
use crate::lang::lex::Kind;

#[derive(Clone, Copy)]
enum Infix {
    Op(Op),
    Compare(Op),
    And,
    Or,
    In,
}

fn infix(spelling: &str) -> Option<(u8, Infix)> {
    Some(match spelling {
        "||" => (1, Infix::Or),
        "&&" => (2, Infix::And),
        "==" => (3, Infix::Compare(Op::Eq)),
        "!=" => (3, Infix::Compare(Op::Ne)),
        "<" => (3, Infix::Compare(Op::Lt)),
        "<=" => (3, Infix::Compare(Op::Le)),
        ">" => (3, Infix::Compare(Op::Gt)),
        ">=" => (3, Infix::Compare(Op::Ge)),
        "in" => (4, Infix::In),
        "+" => (5, Infix::Op(Op::Add)),
        "-" => (5, Infix::Op(Op::Sub)),
        "*" => (6, Infix::Op(Op::Mul)),
        "/" => (6, Infix::Op(Op::Div)),
        "%" => (6, Infix::Op(Op::Rem)),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let then = parser.value()?;
            parser.skip_breaks();
            parser.expect(":")?;
            let (start, otherwise) = (condition.span.clone(), parser.value()?);
            Ok(parser.node(&start, ExprKind::Choose(condition.into(), then.into(), otherwise.into())))
        })
    }

    /// Operators that bind tighter than `floor`. Each one deepens the tree, so each counts.
    fn binary(&mut self, floor: u8) -> Result<Expr> {
        let depth = self.depth;
        let start = self.here();
        let mut left = self.unary()?;
        while let Some((level, infix)) = infix(self.spelling(0)).filter(|found| found.0 > floor) {
            self.bump();
            self.skip_breaks();
            self.deepen()?;
            let kind = match infix {
                Infix::Op(op) => ExprKind::Binary(op, left.into(), self.binary(level)?.into()),
                Infix::Compare(op) => ExprKind::Compare(left.into(), self.links(op, level, &start)?),
                Infix::And => ExprKind::And(left.into(), self.binary(level)?.into()),
                Infix::Or => ExprKind::Or(left.into(), self.binary(level)?.into()),
                Infix::In if self.eat("[") => ExprKind::In(left.into(), self.until("]", Self::pattern)?),
                Infix::In => ExprKind::Among(left.into(), self.postfix()?.into()),
            };
            left = self.node(&start, kind);
        }
        self.depth = depth;
        Ok(left)
    }

    /// What follows the first operator of a comparison that began at `start`.
    fn links(&mut self, first: Op, level: u8, start: &Span) -> Result<Vec<(Op, Expr)>> {
        let (mut middle, mut links) = (self.here(), vec![(first, self.binary(level)?)]);
        while let Some((_, Infix::Compare(op))) = infix(self.spelling(0)) {
            let (so_far, shared, operator) = (self.since(start), self.since(&middle), self.bump());
            self.skip_breaks();
            self.deepen()?;
            middle = self.here();
            links.push((op, self.binary(level)?));
            if [first, op].contains(&Op::Ne) || (first == Op::Eq) != (op == Op::Eq) {
                let rest = self.since(&operator);
                let [so_far, shared, rest] = [&so_far, &shared, &rest].map(Span::text);
                return Err(self
                    .since(start)
                    .error("these comparisons can be read in two ways")
                    .help(format!("to compare the yes or no of the first, write `({so_far}) {rest}`"))
                    .help(format!(
                        "if both must hold, join them with `&&`; any dice in `{shared}` need a name first, from \
                         `let` or an outcome, or they are rolled twice"
                    )));
            }
        }
        Ok(links)
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.here();
        let kind = if self.sees("-") && matches!(self.ahead(1).kind, Kind::Int(_)) {
            ExprKind::Int(self.int()?)
        } else if self.eat("-") {
            ExprKind::Binary(Op::Sub, Expr::int(0, &start).into(), self.nested(Self::unary)?.into())
        } else if self.eat("!") {
            ExprKind::Not(self.nested(Self::unary)?.into())
        } else if self.eat("+") {
            return self.nested(Self::unary);
        } else {
            return self.postfix();
        };
        Ok(self.node(&start, kind))
    }

    pub(super) fn postfix(&mut self) -> Result<Expr> {
        let depth = self.depth;
        let start = self.here();
        let mut expr = self.primary()?;
        loop {
            let adjacent = self.peek().span.start == self.since(&start).end;
            let kind = if self.eat(".") {
                ExprKind::Field(expr.into(), self.name()?)
            } else if adjacent && self.sees("[") {
                ExprKind::Index(expr.into(), self.enclosed(Self::expr, "]")?.into())
            } else {
                self.depth = depth;
                return Ok(expr);
            };
            self.deepen()?;
            expr = self.node(&start, kind);
        }
    }

    pub(super) fn primary(&mut self) -> Result<Expr> {
        let start = self.here();
        let kind = match &self.peek().kind {
            Kind::Int(_) => ExprKind::Int(self.int()?),
            Kind::Decimal(digits) => self.literal(ExprKind::Decimal(digits.clone())),
            Kind::Dice(dice) => self.literal(ExprKind::Dice(*dice)),
            Kind::Word(_) => ExprKind::Word(self.word()?),
            Kind::Name => self.named()?,
            Kind::Symbol("[") => self.enclosed(Self::list, "]")?,
            Kind::Symbol("(") => return self.enclosed(Self::expr, ")"),
            _ => return Err(self.expected("a value")),
        };
        Ok(self.node(&start, kind))
    }

    fn list(&mut self) -> Result<ExprKind> {
        let mut elements = if self.sees("]") { Vec::new() } else { self.commas(Self::expr)? };
        if elements.len() == 1 && self.peek().kind == Kind::Break {
            self.bump();
            return Ok(ExprKind::Repeat(elements.remove(0).into(), self.expr()?.into()));
        }
        Ok(ExprKind::List(elements))
    }

    fn literal(&mut self, kind: ExprKind) -> ExprKind {
        self.bump();
        kind
    }

    fn named(&mut self) -> Result<ExprKind> {
        for (truth, spelling) in [(0, "false"), (1, "true")] {
            if self.spelling(0).eq_ignore_ascii_case(spelling) {
                return Ok(self.literal(ExprKind::Int(truth)));
            }
        }
        if self.eat("param") {
            self.expect(".")?;
            return Ok(ExprKind::Param(self.name()?));
        }
        if self.hero_fields.is_some() && self.eat("hero") {
            let field = self.expect(".").and_then(|()| self.name())?;
            self.hero_fields.get_or_insert_default().push(field.clone());
            return Ok(ExprKind::Hero(field));
        }
        if self.spelling(1) != "{" && self.eat_keyword("match") {
            return Ok(ExprKind::Match(self.arms(Self::expr)?.into()));
        }
        if self.ahead(1).kind == Kind::Name && self.eat_keyword("play") {
            let event = self.name()?;
            self.expect("(")?;
            let argument = |parser: &mut Self| {
                let name = parser.name()?;
                parser.expect(":")?;
                Ok((name, parser.expr()?))
            };
            return Ok(ExprKind::Play(event, self.until(")", argument)?));
        }
        let name = self.name()?;
        if self.eat("(") { self.call(name) } else { Ok(ExprKind::Name(name)) }
    }

    /// What follows the word `match`.
    pub(super) fn arms<T>(&mut self, arm: fn(&mut Self) -> Result<T>) -> Result<Match<T>> {
        let subject = self.expr()?;
        let arms = self.braces(|parser| {
            let patterns =
                if parser.eat("else") { vec![Pattern::new()] } else { parser.commas(Self::pattern)? };
            parser.expect("=>")?;
            Ok((patterns, arm(parser)?))
        })?;
        Ok(Match { subject, arms })
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let low = if self.sees("..") { None } else { Some(self.binary(0)?) };
        if !self.eat("..") {
            return Ok(low.map(|value| (Op::Eq, value)).into_iter().collect());
        }
        let high = if matches!(self.spelling(0), "," | "]" | "=>") { None } else { Some(self.binary(0)?) };
        Ok(low.map(|low| (Op::Ge, low)).into_iter().chain(high.map(|high| (Op::Le, high))).collect())
    }

    pub(super) fn node(&self, start: &Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }
}
