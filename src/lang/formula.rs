//! Formulas in real arithmetic, as a wiki page would write them: `mr / (112 - monster_level)`.

use super::ast::{Expr, Name};
use super::domain::Setting;

use super::question::Question;
use super::resolve::{Context, Resolver};
use super::signature::Parameter;
use super::table::Cell;
use super::tree::{Kind, Node, Place};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Op;
use crate::limits::Limits;
use crate::text::numbers::{Comma, real};

#[derive(Debug)]
pub struct Formula {
    root: Node,
    params: Vec<Name>,
    pub warnings: Vec<Diagnostic>,
}

/// What the names in a formula stand for at one point. A figure comes before a setting.
struct Point<'v> {
    params: &'v [Name],
    setting: &'v dyn Fn(&Name) -> Option<Setting>,
    figure: &'v dyn Fn(&Name) -> Option<f64>,
}

impl Formula {
    /// Checks a formula over some figures and the parameters of a question, which is asked of one
    /// game or of several.
    pub fn new(formula: &Expr, questions: &[&Question], figures: &[Name], limits: &Limits) -> Result<Self> {
        let Question { book, signature, .. } = questions[0];
        let mut resolver = Resolver::new(book, &signature.event, Context::Claim, limits);
        let params = questions.iter().rev().flat_map(|question| &question.signature.params);
        let figures: Vec<_> = figures.iter().map(Parameter::free).collect();
        let (root, params) = resolver.formula(formula, figures.iter().chain(params))?;
        resolver.lints.enforce()?;
        Ok(Self { root, params, warnings: resolver.lints.warnings() })
    }

    /// Its value at the point where the parameters have these settings.
    pub fn at(&self, setting: &dyn Fn(&Name) -> Option<Setting>) -> Result<f64> {
        self.with_figures(setting, &|_| None)
    }

    pub fn with_figures(
        &self,
        setting: &dyn Fn(&Name) -> Option<Setting>,
        figure: &dyn Fn(&Name) -> Option<f64>,
    ) -> Result<f64> {
        Point { params: &self.params, setting, figure }.value(&self.root)
    }
}

impl Point<'_> {
    fn value(&self, node: &Node) -> Result<f64> {
        if let Some(figure) = self.name(node).and_then(self.figure) {
            return Ok(figure);
        }
        let value = |part: &Node| self.value(part);
        let holds = |part: &Node| value(part).map(|value| value != 0.0);
        let decimal =
            |text: &str| real(text, Comma::Unknown).map(|real| real.value).map_err(|_| not_a_number(node));
        Ok(match (&node.kind, self.setting(node)?) {
            (_, Some(Setting::Int(number))) | (&Kind::Int(number), _) => number.into(),
            (_, Some(Setting::Bool(truth))) => truth.into(),
            (_, Some(Setting::Row(..) | Setting::Names(_))) => return Err(not_a_number(node)),
            (Kind::Decimal(digits), _) => decimal(digits)?,
            (Kind::Field(whole, field), _) => {
                let Some(Setting::Row(table, row)) = self.setting(whole)? else {
                    return Err(not_a_number(node));
                };
                let cell = table.field(row, &field.key).map_err(|error| error.at(&field.span))?;
                Cell::of(cell).number().map_or_else(|| decimal(cell), |number| Ok(number.into()))?
            }
            (Kind::Not(inner), _) => (!holds(inner)?).into(),
            (Kind::And(parts), _) => (holds(&parts[0])? && holds(&parts[1])?).into(),
            (Kind::Or(parts), _) => (holds(&parts[0])? || holds(&parts[1])?).into(),
            (Kind::Choose(parts), _) => value(&parts[if holds(&parts[0])? { 1 } else { 2 }])?,
            (Kind::Binary(op, parts), _) => self.binary(*op, &parts[0], &parts[1])?,
            (Kind::Chain(first, links), _) => {
                let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                let each = lefts.zip(links).map(|(left, (op, right))| self.binary(*op, left, right));
                each.product::<Result<f64>>()?
            }
            (Kind::Math(math, arguments), _) => {
                math(&arguments.iter().map(value).collect::<Result<Vec<_>>>()?)
            }
            _ => {
                let error = node.span.error("a formula cannot contain this");
                return Err(error.help("it is arithmetic over the parameters, with no draws"));
            }
        })
    }

    fn binary(&self, op: Op, left: &Node, right: &Node) -> Result<f64> {
        Ok(match (self.setting(left)?, &left.kind, &right.kind) {
            (Some(Setting::Row(table, row)), _, Kind::Word(word)) => {
                apply(op, row as f64, table.lookup(word).map_err(|error| error.at(&right.span))? as f64)
            }
            (_, Kind::Word(_), Kind::Place(_)) if op.compares() => self.binary(op.mirrored(), right, left)?,
            _ => apply(op, self.value(left)?, self.value(right)?),
        })
    }

    fn name(&self, node: &Node) -> Option<&Name> {
        if let Kind::Place(Place::Param(param)) = node.kind { Some(&self.params[param]) } else { None }
    }

    /// The setting of the parameter that the node names, if it names one.
    fn setting(&self, node: &Node) -> Result<Option<Setting>> {
        let Some(name) = self.name(node).filter(|name| (self.figure)(name).is_none()) else {
            return Ok(None);
        };
        let absent = || node.span.error(format!("`{}` has no value at this point", name.text));
        (self.setting)(name)
            .map(Some)
            .ok_or_else(|| absent().help("give it under [params]").on_page("give it a value"))
    }
}

fn apply(op: Op, a: f64, b: f64) -> f64 {
    match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Rem => a % b,
        _ => a.partial_cmp(&b).map_or(op == Op::Ne, |order| op.apply(order as i32, 0) == Ok(1)).into(),
    }
}

fn not_a_number(part: &Node) -> Diagnostic {
    let error = part.span.error(format!("`{}` is not a number", part.span.text()));
    error.help("use one of its facts, as in `monster.mr`, or compare it with a word")
}
