//! Someone's figure or formula for an outcome's mean, or for another figure of it.

use std::sync::Arc;

use super::cases::Cases;
use super::experiment::Experiment;
use super::figure::Figure;
use super::sweep::Point;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::Game;
use crate::lang::{Formula, Setting};
use crate::request::{Item, Value};
use crate::text::names::Name;
use crate::text::numbers::{self, Comma};
use crate::text::plain;
use crate::text::sheet::Row;

/// A formula must match to this many parts in one, which leaves room for rounding alone.
const FORMULA_TOLERANCE: f64 = 1e-9;

#[derive(Debug)]
pub struct Claim {
    pub outcome: Name,
    pub figure: Figure,
    reach: Reach,
}

#[derive(Debug)]
enum Reach {
    Everywhere(Says),
    /// For each game, what each of its rows of `cases` says.
    ByRow(Vec<(Arc<Game>, Vec<Option<Says>>)>),
}

#[derive(Debug)]
enum Says {
    Figure(Claimed),
    Formula(Formula),
}

/// What a claim comes to at one point.
#[derive(Clone, Copy, Debug)]
pub enum Stated {
    Number(Claimed),
    /// Its formula divides by zero, say.
    NoNumber,
}

/// What is claimed at one point, and the figures that would bear it out.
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

    /// A chance of "0" or "1" means 0% or 100%, and not whatever is nearer to that than to the other.
    pub fn as_chance(self) -> Self {
        let is_whole = self.high - self.low >= 1.0 && (self.value == 0.0 || self.value == 1.0);
        if is_whole { Self::within(self.value, 0.005) } else { self }
    }
}

impl Claim {
    /// An entry of `[claims]`.
    pub(super) fn read(name: &Name, item: &Item, experiment: &Experiment) -> Result<Self> {
        let (outcome, figure) = subject(name, experiment)?;
        let says = Says::read(item, Comma::Thousands, experiment)?;
        Ok(Self { outcome, figure, reach: Reach::Everywhere(says) })
    }

    /// One of [`Cases::claims`]. An empty cell claims nothing.
    pub(super) fn read_column(
        (at, name): &(usize, Name),
        cases: &Cases,
        experiment: &Experiment,
    ) -> Result<Self> {
        let (outcome, figure) = match name.key.is_empty() {
            true => {
                let advice = "head the column `claim_` and the outcome's name, as in `claim_resisted`";
                (experiment.sole_outcome(&name.span, advice)?, Figure::Mean)
            }
            false => subject(name, experiment)?,
        };
        let says = |row: &Row| {
            let cell = Item { value: Value::Text(row.cell(*at).to_owned()), span: row.span.clone() };
            let read = || Says::read(&cell, cases.comma, experiment);
            (!row.cell(*at).is_empty()).then(read).transpose()
        };
        let rows =
            |game: &Arc<Game>| Ok((Arc::clone(game), cases.rows_for(game).map(says).collect::<Result<_>>()?));
        let by_row = experiment.sweeps.iter().map(|sweep| rows(&sweep.game)).collect::<Result<_>>()?;
        Ok(Self { outcome, figure, reach: Reach::ByRow(by_row) })
    }

    pub(super) fn warnings(&self) -> &[Diagnostic] {
        if let Reach::Everywhere(Says::Formula(formula)) = &self.reach { &formula.warnings } else { &[] }
    }

    /// None where the point's row claims nothing.
    pub fn at(&self, point: &Point, param: impl Fn(&Name) -> Option<Setting>) -> Result<Option<Stated>> {
        let says = match &self.reach {
            Reach::Everywhere(says) => Some(says),
            Reach::ByRow(games) => {
                let rows = games.iter().find(|rows| Arc::ptr_eq(&rows.0, &point.sweep.game));
                rows.and_then(|rows| rows.1[point.case].as_ref())
            }
        };
        Ok(match says {
            None => None,
            Some(Says::Figure(figure)) => Some(Stated::Number(*figure)),
            Some(Says::Formula(formula)) => match formula.at(&param)? {
                value if value.is_finite() => Some(Stated::Number(Claimed::within(value, 0.0))),
                _ => Some(Stated::NoNumber),
            },
        })
    }
}

/// What a claim is about: `damage` for its mean, `damage.p90`, or `p90` if there is one outcome.
fn subject(name: &Name, experiment: &Experiment) -> Result<(Name, Figure)> {
    let no_outcome = match experiment.outcome(name) {
        Ok(outcome) => return Ok((outcome, Figure::Mean)),
        Err(error) => error,
    };
    let (outcome, figure) = match (Figure::read(&name.text), name.text.split_once('.')) {
        (Ok(figure), _) => {
            let advice = format!("name the outcome too, as in `OUTCOME.{}`", figure.name());
            (experiment.sole_outcome(&name.span, &advice)?, figure)
        }
        (_, Some((outcome, figure))) => (
            experiment.outcome(&Name::new(outcome, name.span.clone()))?,
            Figure::read(figure).map_err(|error| error.at(&name.span))?,
        ),
        (_, None) => return Err(no_outcome),
    };
    match figure {
        Figure::Difference => Err(name.span.error("a difference cannot be claimed").help("claim the mean")),
        _ => Ok((outcome, figure)),
    }
}

impl Says {
    fn read(item: &Item, comma: Comma, experiment: &Experiment) -> Result<Self> {
        match figure(item.text()?, comma) {
            Some(figure) => Ok(Self::Figure(figure)),
            None => experiment.formula(&item.code()?, &[]).map(Self::Formula),
        }
    }
}

/// A bare figure (`0.28`, `7.5%`, `1 in 39`) stands for everything that rounds to it.
fn figure(text: &str, comma: Comma) -> Option<Claimed> {
    let rounded =
        |text: &str| numbers::real(text, comma).ok().map(|real| Claimed::within(real.value, real.unit / 2.0));
    let text: String = text.chars().map(plain).collect::<String>().to_lowercase();
    let Some((one, many)) = text.split_once(" in ") else { return rounded(&text) };
    let (one, many) = (rounded(one)?.value, rounded(many).filter(|many| many.low > 0.0)?);
    Some(Claimed { value: one / many.value, low: one / many.high, high: one / many.low })
}

#[cfg(test)]
mod tests {
    use super::{Comma, figure};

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
            let claim = figure(text, Comma::Thousands).unwrap();
            let holds = |mean| (claim.low..=claim.high).contains(&mean);
            assert!(holds(inside) && !holds(outside), "{text}");
        }
        assert_eq!(figure("1/3", Comma::Thousands), None);
    }
}
