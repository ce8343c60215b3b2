//! Formulas in real arithmetic, as a wiki page would write them: `mr / (112 - monster_level)`.

use super::ast::{Expr, ExprKind, Name, Pattern};
use super::domain::Setting;
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::text::names::{advise, same};

const FUNCTIONS: [&str; 11] =
    ["min", "max", "abs", "clamp", "floor", "ceil", "round", "trunc", "sqrt", "pow", "ln"];

/// Works out a formula. `param` gives a parameter's value, or the error for having none.
pub fn evaluate(formula: &Expr, param: &dyn Fn(&Name) -> Result<Setting>) -> Result<f64> {
    let value = |part: &Expr| evaluate(part, param);
    let truth = |holds: bool| f64::from(u8::from(holds));
    Ok(match &formula.kind {
        ExprKind::Int(number) => (*number).into(),
        ExprKind::Real(number) => *number,
        ExprKind::Name(name) | ExprKind::Param(name) => match param(name)? {
            Setting::Int(number) => number.into(),
            Setting::Bool(holds) => truth(holds),
            Setting::Row(..) => return Err(not_a_number(formula)),
        },
        ExprKind::Field(whole, field) => {
            let Some(Setting::Row(table, row)) = setting(whole, param)? else {
                return Err(not_a_number(formula));
            };
            let cell = table.field(row, &field.key).map_err(|error| error.at(&field.span))?;
            let flag = cell.parse().ok().map(truth);
            cell.parse::<i32>().ok().map(f64::from).or(flag).ok_or_else(|| not_a_number(formula))?
        }
        ExprKind::Negate(inner) => -value(inner)?,
        ExprKind::Not(inner) => truth(value(inner)? == 0.0),
        ExprKind::And(left, right) => truth(value(left)? != 0.0 && value(right)? != 0.0),
        ExprKind::Or(left, right) => truth(value(left)? != 0.0 || value(right)? != 0.0),
        ExprKind::Choose(test, then, otherwise) => value(if value(test)? != 0.0 { then } else { otherwise })?,
        ExprKind::Binary(op, left, right) => match (&right.kind, setting(left, param)?) {
            (ExprKind::Word(word), Some(Setting::Row(table, row))) => {
                let other = table.lookup(&word.text).map_err(|error| error.at(&word.span))?;
                apply(*op, row as f64, other as f64)
            }
            _ => apply(*op, value(left)?, value(right)?),
        },
        ExprKind::Call(name, arguments) => {
            call(name, &arguments.iter().map(value).collect::<Result<Vec<_>>>()?)?
        }
        _ => {
            let error = formula.span.error("a claim cannot contain this");
            return Err(error.help("it is arithmetic over the parameters, with no draws"));
        }
    })
}

/// Visits every parameter that a formula names.
pub fn names<'e>(formula: &'e Expr, visit: &mut impl FnMut(&'e Name)) {
    let parts: Vec<&Expr> = match &formula.kind {
        ExprKind::Name(name) | ExprKind::Param(name) => return visit(name),
        ExprKind::Field(inner, _) | ExprKind::Negate(inner) | ExprKind::Not(inner) => vec![inner],
        ExprKind::Binary(_, a, b) | ExprKind::And(a, b) | ExprKind::Or(a, b) => vec![a, b],
        ExprKind::Choose(a, b, c) => vec![a, b, c],
        ExprKind::Call(_, arguments) => arguments.iter().collect(),
        ExprKind::In(a, patterns) => patterns.iter().flat_map(Pattern::exprs).chain([&**a]).collect(),
        _ => Vec::new(),
    };
    parts.into_iter().for_each(|part| names(part, visit));
}

fn setting(expr: &Expr, param: &dyn Fn(&Name) -> Result<Setting>) -> Result<Option<Setting>> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Param(name) => param(name).map(Some),
        _ => Ok(None),
    }
}

fn apply(op: Op, a: f64, b: f64) -> f64 {
    let holds = match op {
        Op::Add => return a + b,
        Op::Sub => return a - b,
        Op::Mul => return a * b,
        Op::Div => return a / b,
        Op::Rem => return a % b,
        Op::Min => return a.min(b),
        Op::Max => return a.max(b),
        Op::Lt => a < b,
        Op::Le => a <= b,
        Op::Gt => a > b,
        Op::Ge => a >= b,
        Op::Eq => a == b,
        Op::Ne => a != b,
        Op::Root => return a.sqrt().floor(),
    };
    u8::from(holds).into()
}

fn call(name: &Name, arguments: &[f64]) -> Result<f64> {
    Ok(match (name.key.as_str(), arguments) {
        ("min", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::min),
        ("max", [first, rest @ ..]) => rest.iter().copied().fold(*first, f64::max),
        ("clamp", [x, low, high]) => x.max(*low).min(*high),
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("round", [x]) => x.round(),
        ("trunc", [x]) => x.trunc(),
        ("sqrt", [x]) => x.sqrt(),
        ("ln", [x]) => libm::log(*x),
        ("pow", [x, power]) => libm::pow(*x, *power),
        (known, _) if FUNCTIONS.iter().any(|function| same(function, known)) => {
            let error = format!("`{}` does not take {} arguments", name.text, arguments.len());
            return Err(name.span.error(error).help("add or remove arguments to match"));
        }
        _ => {
            let error = name.span.error(format!("a claim cannot call `{}`", name.text));
            return Err(error.help_if(advise(&name.text, FUNCTIONS)));
        }
    })
}

fn not_a_number(part: &Expr) -> crate::diagnostic::Diagnostic {
    let error = part.span.error(format!("`{}` is not a number", part.span.text()));
    error.help("use one of its facts, as in `monster.mr`, or compare it with a word")
}
