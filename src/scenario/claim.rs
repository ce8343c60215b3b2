//! Someone's figure or formula for an outcome's mean.

use super::Scenario;
use super::parameters::no_parameter;
use crate::diagnostic::Result;
use crate::games::Games;
use crate::lang::ast::{Expr, Name};
use crate::lang::{Setting, parse, real};
use crate::limits::Limits;
use crate::request::Item;
use crate::text::numbers::{self, Comma};
use crate::text::plain;

/// A formula must match to this many parts in one, which leaves room for rounding alone.
const FORMULA_TOLERANCE: f64 = 1e-9;

#[derive(Debug)]
pub struct Claim {
    pub outcome: Name,
    says: Says,
}

#[derive(Debug)]
enum Says {
    Figure(Claimed),
    Formula(Expr),
}

/// What is claimed at one point, and the means that would bear it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claimed {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Claimed {
    fn within(value: f64, margin: f64) -> Self {
        let margin = margin + FORMULA_TOLERANCE * value.abs();
        Self { value, low: value - margin, high: value + margin }
    }
}

impl Claim {
    pub(super) fn read(
        outcome: &Name,
        item: &Item,
        scenario: &Scenario,
        games: &Games,
        limits: &Limits,
    ) -> Result<Self> {
        let outcome = scenario.outcome(outcome, games)?;
        if let Some(figure) = figure(item.text()?) {
            return Ok(Self { outcome, says: Says::Figure(figure) });
        }
        let formula = parse::expression(&item.code()?, limits)?;
        let mut unknown = None;
        real::names(&formula, &mut |name| {
            unknown = unknown.or(Some(name).filter(|name| scenario.column(&name.key).is_none()))
        });
        match unknown {
            Some(name) => Err(no_parameter(scenario, &name.text, games).at(&name.span)),
            None => Ok(Self { outcome, says: Says::Formula(formula) }),
        }
    }

    /// The claim at a point; none where the formula gives no number, as in dividing by zero.
    pub fn at(&self, param: impl Fn(&Name) -> Option<Setting>) -> Result<Option<Claimed>> {
        let formula = match &self.says {
            Says::Figure(figure) => return Ok(Some(*figure)),
            Says::Formula(formula) => formula,
        };
        let absent = |name: &Name| {
            name.span
                .error(format!("`{}` has no value at this point", name.text))
                .help("give it under [params]")
        };
        let value = real::evaluate(formula, &|name| param(name).ok_or_else(|| absent(name)))?;
        Ok(value.is_finite().then(|| Claimed::within(value, 0.0)))
    }
}

/// A bare figure (`0.28`, `7.5%`, `1 in 39`) stands for everything that rounds to it.
fn figure(text: &str) -> Option<Claimed> {
    let rounded = |text: &str| {
        numbers::real(text, Comma::Thousands).ok().map(|real| Claimed::within(real.value, real.unit / 2.0))
    };
    let text: String = text.chars().map(plain).collect::<String>().to_lowercase();
    let Some((one, many)) = text.split_once(" in ") else { return rounded(&text) };
    let (one, many) = (rounded(one)?.value, rounded(many).filter(|many| many.low > 0.0)?);
    Some(Claimed { value: one / many.value, low: one / many.high, high: one / many.low })
}

#[cfg(test)]
mod tests {
    use super::figure;

    #[test]
    fn a_figure_is_judged_to_its_digits() {
        for (text, inside, outside) in [
            ("19.7%", 0.19658, 0.1964),
            ("33,333%", 1.0 / 3.0, 0.33334),
            ("0.28", 0.284, 0.286),
            ("0,280", 0.2804, 0.281),
            ("150", 150.4, 150.6),
            ("1,500", 1500.4, 1.5),
            ("1 in 39", 1.0 / 39.4, 1.0 / 39.6),
            ("2.5e-3", 0.00254, 0.00256),
        ] {
            let claim = figure(text).unwrap();
            let holds = |mean| (claim.low..=claim.high).contains(&mean);
            assert!(holds(inside) && !holds(outside), "{text}");
        }
        assert_eq!(figure("1/3"), None);
    }
}
