//! Expressions.

use std::sync::Arc;

use super::Resolver;
use super::name::{Used, dice};
use super::scope::{Context, Scope};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::Op;
use crate::lang::ast::{self, Expr, ExprKind, Name};
use crate::lang::tree::{Kind, Match, Node, Pattern, Seeing};
use crate::lang::types::{Sort, Type};
use crate::text::names::{advise, fold};

impl Resolver<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Node> {
        self.used(expr, Used::Anyhow, scope)
    }

    pub(super) fn number(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Node> {
        let node = self.expr(expr, scope)?;
        self.lints.check_number(&node);
        Ok(node)
    }

    /// A condition. In a `where`, a bare column is one of true and false, and an empty cell false.
    pub(super) fn truth(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Node> {
        if !matches!(scope.context, Context::Row(_)) {
            return self.number(expr, scope);
        }
        let node = self.expr(expr, scope)?;
        let is_cell = matches!(node.kind, Kind::Field(..));
        Ok(if is_cell { Node::number(Kind::Flag(node.into()), &expr.span) } else { node })
    }

    fn used(&mut self, expr: &Expr, used: Used, scope: &mut Scope) -> Result<Node> {
        let _level = self.budget.descend(&expr.span)?;
        let (kind, ty) = self.any_expr(expr, used, scope)?;
        Ok(Node { kind, ty, span: expr.span.clone() })
    }

    fn any_expr(&mut self, expr: &Expr, used: Used, scope: &mut Scope) -> Result<(Kind, Type)> {
        let span = &expr.span;
        let number = match &expr.kind {
            ExprKind::Int(number) => Kind::Int(*number),
            ExprKind::Decimal(digits) => {
                return Ok((Kind::Decimal(digits.as_str().into()), Sort::Decimal.into()));
            }
            ExprKind::Dice(dice) => self::dice(*dice, span),
            ExprKind::Word(word) => {
                let word: Arc<str> = word.text.as_str().into();
                return Ok((Kind::Word(Arc::clone(&word)), Sort::Word(word).into()));
            }
            ExprKind::Name(name) => return self.name(name, used, scope),
            ExprKind::Param(name) => return self.named_param(name, scope),
            ExprKind::Hero(field) => return Ok((Kind::Hero(field.key.clone()), Sort::Unknown.into())),
            ExprKind::List(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.expr(part, scope)).collect::<Result<_>>()?;
                let ty = any_of(&parts).list_of();
                return Ok((Kind::List(parts), ty));
            }
            ExprKind::Repeat(element, length) => {
                let parts = [self.expr(element, scope)?, self.number(length, scope)?];
                let ty = parts[0].ty.list_of();
                return Ok((Kind::Repeat(parts.into()), ty));
            }
            ExprKind::Field(whole, field) => {
                let whole = self.used(whole, Used::NotAsNumber, scope)?;
                let ty = self.member(&whole, field);
                return Ok((Kind::Field(whole.into(), field.clone().into()), ty));
            }
            ExprKind::Index(whole, index) => {
                let parts = [self.used(whole, Used::NotAsNumber, scope)?, self.expr(index, scope)?];
                let ty = self.indexed(&parts[0], &parts[1]);
                return Ok((Kind::Index(parts.into()), ty));
            }
            ExprKind::Call(name, arguments) => return self.call(name, arguments, span, scope),
            ExprKind::Play(event, arguments) => return self.play(event, arguments, scope),
            ExprKind::Not(inner) => Kind::Not(self.truth(inner, scope)?.into()),
            ExprKind::Compare(first, links) => self.comparison(first, links, scope)?,
            ExprKind::Binary(op, left, right) => {
                self.check_fraction(expr, scope)?;
                Kind::Binary(*op, [self.number(left, scope)?, self.number(right, scope)?].into())
            }
            ExprKind::And(left, right) => {
                Kind::And([self.truth(left, scope)?, self.truth(right, scope)?].into())
            }
            ExprKind::Or(left, right) => {
                Kind::Or([self.truth(left, scope)?, self.truth(right, scope)?].into())
            }
            ExprKind::Choose(test, then, otherwise) => {
                let parts = [self.truth(test, scope)?, self.expr(then, scope)?, self.expr(otherwise, scope)?];
                let ty = any_of(&parts[1..]);
                return Ok((Kind::Choose(parts.into()), ty));
            }
            ExprKind::In(subject, patterns) => {
                let subject =
                    self.subject(subject, patterns.iter().flatten().map(|bound| &bound.1), scope)?;
                let patterns = self.patterns(&subject, patterns, scope)?;
                Kind::In(subject.into(), patterns)
            }
            ExprKind::Among(subject, list) => {
                let parts = [self.expr(subject, scope)?, self.used(list, Used::NotAsNumber, scope)?];
                self.lints.check_compared(&parts[1].ty.elements(), &parts[0], scope.takes_words);
                Kind::Among(parts.into())
            }
            ExprKind::Match(cases) => {
                let cases = self.cases(cases, scope, Self::expr)?;
                let ty = any_of(cases.arms.iter().map(|arm| &arm.1));
                return Ok((Kind::Match(cases.into()), ty));
            }
            ExprKind::Chosen(ends, seen) => {
                let ends = [self.number(&ends[0], scope)?, self.number(&ends[1], scope)?];
                Kind::Chosen(ends.into(), self.choice(seen, span, scope)?)
            }
        };
        Ok((number, Type::number()))
    }

    /// Notes that there is a choice, and gives what it sees.
    pub(super) fn choice(&mut self, seen: &ast::Seeing, span: &Span, scope: &mut Scope) -> Result<Seeing> {
        self.draft.event.choice.get_or_insert_with(|| span.clone());
        let mut observable = |value: &Expr| match &value.kind {
            ExprKind::Name(name) if name.key == "nothing" && scope.find(name).is_none() => {
                Ok(Node::number(Kind::Nothing, &value.span))
            }
            _ => self.expr(value, scope),
        };
        seen.as_ref().map(|seen| seen.iter().map(&mut observable).collect()).transpose()
    }

    fn comparison(&mut self, first: &Expr, links: &[(Op, Expr)], scope: &mut Scope) -> Result<Kind> {
        let parts = || [first].into_iter().chain(links.iter().map(|link| &link.1));
        let (first, mut rest) = (self.subject(first, parts(), scope)?, Vec::<(Op, Node)>::new());
        for (op, right) in links {
            let right = self.subject(right, parts(), scope)?;
            let left = rest.last().map_or(&first, |link| &link.1);
            self.compared(left, *op, &right, scope)?;
            self.compared(&right, *op, left, scope)?;
            rest.push((*op, right));
        }
        Ok(match <[_; 1]>::try_from(rest) {
            Ok([(op, second)]) => Kind::Binary(op, [first, second].into()),
            Err(rest) => Kind::Chain(first.into(), rest),
        })
    }

    /// Something that is to be compared with these others.
    fn subject<'e>(
        &mut self,
        subject: &Expr,
        others: impl IntoIterator<Item = &'e Expr>,
        scope: &mut Scope,
    ) -> Result<Node> {
        let beside_a_word = others.into_iter().any(|other| matches!(other.kind, ExprKind::Word(_)));
        self.used(subject, if beside_a_word { Used::NotAsNumber } else { Used::Anyhow }, scope)
    }

    fn compared(&mut self, subject: &Node, op: Op, other: &Node, scope: &Scope) -> Result<()> {
        if matches!(subject.kind, Kind::Game(_)) && !matches!(op, Op::Eq | Op::Ne) {
            let error = subject.span.error("games are in no order, since a variant may build on any");
            return Err(error.help("list them, as in `game in [\"3.6\", \"5.0\"]`"));
        }
        self.lints.check_compared(&subject.ty, other, scope.takes_words);
        Ok(())
    }

    fn patterns(
        &mut self,
        subject: &Node,
        patterns: &[ast::Pattern],
        scope: &mut Scope,
    ) -> Result<Vec<Pattern>> {
        let mut test = |&(op, ref bound): &(Op, Expr)| {
            let bound = self.expr(bound, scope)?;
            self.compared(subject, op, &bound, scope).map(|()| (op, bound))
        };
        patterns.iter().map(|pattern| pattern.iter().map(&mut test).collect()).collect()
    }

    pub(super) fn cases<T, U>(
        &mut self,
        cases: &ast::Match<T>,
        scope: &mut Scope,
        arm: fn(&mut Self, &T, &mut Scope) -> Result<U>,
    ) -> Result<Match<U>> {
        let others = cases.arms.iter().flat_map(|arm| &arm.0).flatten().map(|bound| &bound.1);
        let subject = self.subject(&cases.subject, others, scope)?;
        let mut arms = Vec::new();
        for (patterns, then) in &cases.arms {
            arms.push((self.patterns(&subject, patterns, scope)?, arm(self, then, scope)?));
        }
        Ok(Match { subject, arms })
    }

    /// The type of a table's row, a row's cell, a kit of a set, or an outcome of a played event.
    fn member(&mut self, whole: &Node, name: &Name) -> Type {
        let (mut ty, mut is_found) = (Type::default(), false);
        for sort in whole.ty.sorts() {
            let member = self.member_of(sort, name);
            is_found |= member.is_some() && *sort != Sort::Nothing;
            ty.widen(&member.unwrap_or_default());
        }
        let (events, kits) = (&self.events, &self.draft.event.kits);
        let missing = |sort: &Sort| {
            let absent = |what: &str| Diagnostic::new(format!("there is no {what} `{}` here", name.text));
            Some(match sort {
                Sort::Nothing => return None,
                Sort::Row(table) => table.no_column(&name.key),
                Sort::Table(table) => table.lookup(&name.text).err()?,
                Sort::Kits(set) => absent("kit").help_if(advise(&name.text, kits[*set].keys())),
                Sort::Played(at) => absent("outcome").help_if(advise(&name.text, events[*at].result_names())),
                _ => Diagnostic::new(format!(
                    "`{}` is not a table, a row or a played event",
                    whole.span.text()
                )),
            })
        };
        self.lints.check(&name.span, "a member", || whole.ty.sorts().filter(|_| !is_found).find_map(missing));
        if is_found { ty } else { Sort::Unknown.into() }
    }

    fn member_of(&self, whole: &Sort, name: &Name) -> Option<Type> {
        let sort = match whole {
            Sort::Unknown | Sort::Nothing => whole.clone(),
            Sort::Row(table) => Sort::Cell(Arc::clone(table), table.column(&name.key)?),
            Sort::Table(table) => table.find(&name.text).map(|_| Sort::Row(Arc::clone(table)))?,
            Sort::Kits(set) => Sort::Kit(*set, self.draft.event.kits[*set].get_index_of(&name.key)?),
            Sort::Played(at) => match self.events[*at].outcomes.get(&name.key) {
                Some(outcome) => return (!outcome.is_dropped).then(|| outcome.ty.clone()),
                None => self.events[*at]
                    .result_names()
                    .any(|known| fold(&known) == name.key)
                    .then_some(Sort::Number)?,
            },
            _ => return None,
        };
        Some(sort.into())
    }

    fn indexed(&mut self, whole: &Node, index: &Node) -> Type {
        if let Kind::Word(word) = &index.kind {
            return self.member(whole, &Name::new(&**word, index.span.clone()));
        }
        let mut sorts = Vec::new();
        for sort in whole.ty.sorts() {
            match sort {
                Sort::ListOf(element) => sorts.push((**element).clone()),
                Sort::Table(table) => sorts.push(Sort::Row(Arc::clone(table))),
                Sort::Row(table) => {
                    let named = index.ty.words().filter_map(|word| table.column(&fold(word)));
                    sorts.extend(named.map(|column| Sort::Cell(Arc::clone(table), column)));
                }
                Sort::Kits(set) => {
                    sorts.extend((0..self.draft.event.kits[*set].len()).map(|at| Sort::Kit(*set, at)))
                }
                Sort::Played(_) => sorts.push(Sort::Number),
                other => sorts.push(other.clone()),
            }
        }
        sorts.extend(index.ty.sorts().filter(|sort| matches!(sort, Sort::Nothing | Sort::Unknown)).cloned());
        sorts.into_iter().collect()
    }
}

fn any_of<'n>(nodes: impl IntoIterator<Item = &'n Node>) -> Type {
    let mut ty = Type::default();
    for node in nodes {
        ty.widen(&node.ty);
    }
    ty
}
