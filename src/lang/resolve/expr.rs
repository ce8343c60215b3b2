//! Expressions.

use super::Resolver;
use super::name::{Used, dice};
use super::scope::Context;
use crate::diagnostic::{Result, Span};
use crate::ir::Op;
use crate::lang::ast::{self, Expr, ExprKind};
use crate::lang::tree::{Kind, Match, Node, Pattern, Seeing};

impl Resolver<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Result<Node> {
        self.used(expr, Used::Anyhow)
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Result<Vec<Node>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// Reads an expression that may have been left out.
    pub(super) fn optional(
        &mut self,
        expr: Option<&Expr>,
        read: impl FnOnce(&mut Self, &Expr) -> Result<Node>,
    ) -> Result<Option<Node>> {
        expr.map(|expr| read(self, expr)).transpose()
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Result<Node> {
        let node = self.expr(expr)?;
        self.lints.check_number(&node);
        Ok(node)
    }

    /// A condition. In a `where`, a bare column is one of true and false, and an empty cell false.
    pub(super) fn truth(&mut self, expr: &Expr) -> Result<Node> {
        if !matches!(self.scope.context, Context::Row(_)) {
            return self.number(expr);
        }
        let node = self.expr(expr)?;
        let is_cell = matches!(node.kind, Kind::Field(..));
        Ok(if is_cell { Node::number(Kind::Flag(node.into()), &expr.span) } else { node })
    }

    fn used(&mut self, expr: &Expr, used: Used) -> Result<Node> {
        let _level = self.budget.descend(&expr.span)?;
        let kind = self.kind(expr, used)?;
        Ok(self.typed(kind, &expr.span))
    }

    fn kind(&mut self, expr: &Expr, used: Used) -> Result<Kind> {
        let span = &expr.span;
        Ok(match &expr.kind {
            ExprKind::Int(number) => Kind::Int(*number),
            ExprKind::Decimal(digits) => Kind::Decimal(digits.as_str().into()),
            ExprKind::Dice(dice) => self::dice(*dice, span),
            ExprKind::Word(word) => Kind::Word(word.text.as_str().into()),
            ExprKind::Name(name) => self.name(name, used)?,
            ExprKind::Param(name) => self.named_param(name)?,
            ExprKind::Hero(field) => Kind::Hero(field.key.clone()),
            ExprKind::List(parts) => Kind::List(self.exprs(parts)?),
            ExprKind::Repeat(element, length) => {
                Kind::Repeat([self.expr(element)?, self.number(length)?].into())
            }
            ExprKind::Field(whole, field) => {
                Kind::Field(self.used(whole, Used::NotAsNumber)?.into(), field.clone().into())
            }
            ExprKind::Index(whole, index) => {
                Kind::Index([self.used(whole, Used::NotAsNumber)?, self.expr(index)?].into())
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, span)?,
            ExprKind::Play(event, arguments) => self.play(event, arguments)?,
            ExprKind::Not(inner) => Kind::Not(self.truth(inner)?.into()),
            ExprKind::Compare(first, links) => self.comparison(first, links)?,
            ExprKind::Binary(op, left, right) => {
                self.check_fraction(expr)?;
                Kind::Binary(*op, [self.number(left)?, self.number(right)?].into())
            }
            ExprKind::And(left, right) => Kind::And([self.truth(left)?, self.truth(right)?].into()),
            ExprKind::Or(left, right) => Kind::Or([self.truth(left)?, self.truth(right)?].into()),
            ExprKind::Choose(test, then, otherwise) => {
                Kind::Choose([self.truth(test)?, self.expr(then)?, self.expr(otherwise)?].into())
            }
            ExprKind::In(subject, patterns) => {
                let subject = self.subject(subject, patterns.iter().flatten().map(|bound| &bound.1))?;
                let patterns = self.patterns(&subject, patterns)?;
                Kind::In(subject.into(), patterns)
            }
            ExprKind::Among(subject, list) => {
                let parts = [self.expr(subject)?, self.used(list, Used::NotAsNumber)?];
                self.lints.check_compared(&parts[1].ty.elements(), &parts[0], self.scope.takes_words);
                Kind::Among(parts.into())
            }
            ExprKind::Match(cases) => Kind::Match(self.cases(cases, Self::expr)?.into()),
            ExprKind::Chosen(ends, seen) => {
                let ends = [self.number(&ends[0])?, self.number(&ends[1])?];
                Kind::Chosen(ends.into(), self.choice(seen, span)?)
            }
        })
    }

    /// Notes that there is a choice, and gives what it sees.
    pub(super) fn choice(&mut self, seen: &ast::Seeing, span: &Span) -> Result<Seeing> {
        self.draft.event.choice.get_or_insert_with(|| span.clone());
        let mut observable = |value: &Expr| match &value.kind {
            ExprKind::Name(name) if name.key == "nothing" && self.scope.find(name).is_none() => {
                Ok(Node::number(Kind::Nothing, &value.span))
            }
            _ => self.expr(value),
        };
        seen.as_ref().map(|seen| seen.iter().map(&mut observable).collect()).transpose()
    }

    fn comparison(&mut self, first: &Expr, links: &[(Op, Expr)]) -> Result<Kind> {
        let parts = || [first].into_iter().chain(links.iter().map(|link| &link.1));
        let (first, mut rest) = (self.subject(first, parts())?, Vec::<(Op, Node)>::new());
        for (op, right) in links {
            let right = self.subject(right, parts())?;
            let left = rest.last().map_or(&first, |link| &link.1);
            self.compared(left, *op, &right)?;
            self.compared(&right, *op, left)?;
            rest.push((*op, right));
        }
        Ok(match <[_; 1]>::try_from(rest) {
            Ok([(op, second)]) => Kind::Binary(op, [first, second].into()),
            Err(rest) => Kind::Chain(first.into(), rest),
        })
    }

    /// Something that is to be compared with these others.
    fn subject<'e>(&mut self, subject: &Expr, others: impl IntoIterator<Item = &'e Expr>) -> Result<Node> {
        let beside_a_word = others.into_iter().any(|other| matches!(other.kind, ExprKind::Word(_)));
        self.used(subject, if beside_a_word { Used::NotAsNumber } else { Used::Anyhow })
    }

    fn compared(&mut self, subject: &Node, op: Op, other: &Node) -> Result<()> {
        if matches!(subject.kind, Kind::Game(..)) && !matches!(op, Op::Eq | Op::Ne) {
            let error = subject.span.error("games are in no order, since a variant may build on any");
            return Err(error.help("list them, as in `game in [\"3.6\", \"5.0\"]`"));
        }
        self.lints.check_compared(&subject.ty, other, self.scope.takes_words);
        Ok(())
    }

    fn patterns(&mut self, subject: &Node, patterns: &[ast::Pattern]) -> Result<Vec<Pattern>> {
        let mut test = |&(op, ref bound): &(Op, Expr)| {
            let bound = self.expr(bound)?;
            self.compared(subject, op, &bound).map(|()| (op, bound))
        };
        patterns.iter().map(|pattern| pattern.iter().map(&mut test).collect()).collect()
    }

    pub(super) fn cases<T, U>(
        &mut self,
        cases: &ast::Match<T>,
        arm: fn(&mut Self, &T) -> Result<U>,
    ) -> Result<Match<U>> {
        let others = cases.arms.iter().flat_map(|arm| &arm.0).flatten().map(|bound| &bound.1);
        let subject = self.subject(&cases.subject, others)?;
        let mut arms = Vec::new();
        for (patterns, then) in &cases.arms {
            arms.push((self.patterns(&subject, patterns)?, arm(self, then)?));
        }
        Ok(Match { subject, arms })
    }
}
