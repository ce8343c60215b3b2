//! A tactic's grid as a coloured table.

use askama::Template;

use super::tables::spanning;
use crate::report::tactic::Grid;

/// The colours of the picks, each a class in `answer.css`.
const COLOURS: usize = 6;
/// With more columns than this, only every so many is labelled.
const MOST_LABELS: usize = 20;

#[derive(Template)]
#[template(path = "tactic.html")]
pub struct MoveTable<'m> {
    pub grid: &'m Grid,
}

impl MoveTable<'_> {
    fn labels(&self) -> Vec<(&str, usize)> {
        spanning(&self.grid.columns, self.grid.columns.len().div_ceil(MOST_LABELS).max(1))
    }

    /// The runs of like cells in a row: the class, the sign, the columns that it spans, and their range.
    fn runs(&self, cells: &[Option<usize>]) -> Vec<(String, &str, usize, String)> {
        let (grid, mut first) = (self.grid, 0);
        let run = |run: &[Option<usize>]| {
            let [low, high] = [first, first + run.len() - 1].map(|at| grid.columns[at].as_str());
            let [low, high] =
                [low.split("..").next(), high.rsplit("..").next()].map(Option::unwrap_or_default);
            first += run.len();
            let class = run[0].map(|pick| match grid.picks[pick].1 {
                Some(_) => format!("m{}", pick % COLOURS),
                None => format!("h{}", 10 * pick / grid.picks.len()),
            });
            let range = if low == high { low.to_owned() } else { format!("{low} to {high}") };
            (class.unwrap_or_default(), run[0].map_or("", |pick| &grid.picks[pick].0), run.len(), range)
        };
        cells.chunk_by(|a, b| a == b && grid.columns.len() > MOST_LABELS).map(run).collect()
    }
}
