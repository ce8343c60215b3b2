//! A CSV of points: a column for each parameter. Our own result files are read as such too.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::experiment::Experiment;
use super::figure::Figure;
use super::headings;
use super::parameters::no_parameter;
use crate::diagnostic::{Result, Source, Span};
use crate::games::{Game, Games};
use crate::limits::{Limit, Limits};
use crate::text::names::{Name, fold};
use crate::text::numbers::{Comma, whole};
use crate::text::sheet::{Row, Sheet};

/// Headings of columns that are there for the reader. The last is pandas' for its row numbers.
pub const REMARKS: [&str; 9] =
    ["note", "notes", "comment", "comments", "remark", "remarks", "label", "description", "unnamed:_0"];

pub struct Cases {
    pub header: Span,
    /// Each parameter's place in a row, and its key.
    pub params: Vec<(usize, String)>,
    /// Each column of claims, with what its heading says after `claim`.
    pub claims: Vec<(usize, Name)>,
    /// Each row, with the one game that it is for, if it names one.
    pub rows: Vec<(Row, Option<Arc<Game>>)>,
    pub comma: Comma,
}

impl Cases {
    pub fn rows_for<'c>(&'c self, game: &'c Arc<Game>) -> impl Iterator<Item = &'c Row> {
        self.rows
            .iter()
            .filter(move |row| row.1.as_ref().is_none_or(|own| Arc::ptr_eq(own, game)))
            .map(|row| &row.0)
    }
}

/// A sheet's `game` column, which sorts the rows for the scenario's games from the rest.
pub struct GameColumn {
    pub at: Option<usize>,
    /// Each spelling met, with its game if the scenario has that.
    spellings: FxHashMap<String, Option<Arc<Game>>>,
    /// The first row for another game, and how many there are.
    passed_over: Option<(Span, u64)>,
}

/// Which of the scenario's games a row is for.
pub enum RowGames {
    All,
    One(Arc<Game>),
    Other,
}

impl GameColumn {
    pub fn of(sheet: &Sheet, params: &[(usize, String)]) -> Self {
        let at = position(sheet, headings::GAME).filter(|at| params.iter().all(|param| param.0 != *at));
        Self { at, spellings: FxHashMap::default(), passed_over: None }
    }

    pub fn games_of(&mut self, row: &Row, experiment: &Experiment, games: &Games) -> Result<RowGames> {
        let Some(name) = self.at.map(|at| row.cell(at)).filter(|name| !name.is_empty()) else {
            return Ok(RowGames::All);
        };
        if !self.spellings.contains_key(name) {
            let game = games.find(name).map_err(|error| error.at(&row.span))?;
            let is_played = experiment.sweeps.iter().any(|sweep| Arc::ptr_eq(&sweep.game, &game));
            self.spellings.insert(name.to_owned(), is_played.then_some(game));
        }
        Ok(self.spellings[name].clone().map_or_else(
            || {
                self.passed_over.get_or_insert_with(|| (row.span.clone(), 0)).1 += 1;
                RowGames::Other
            },
            RowGames::One,
        ))
    }

    pub fn notice(&self) -> Option<String> {
        self.passed_over.as_ref().map(|(first, rows)| {
            format!(
                "rows for games that the scenario lacks are not used: {rows} in all, the first at {first:?}"
            )
        })
    }
}

pub fn position(sheet: &Sheet, key: &str) -> Option<usize> {
    sheet.headings().find(|heading| fold(heading.1) == key).map(|heading| heading.0)
}

/// The parameter that a heading names. In our own files `count` is a figure and `param_count` the parameter.
pub fn parameter(experiment: &Experiment, sheet: &Sheet, heading: &str) -> Option<String> {
    let key = fold(heading);
    let is_renamed =
        position(sheet, &headings::of_parameter(&key)).is_some() && headings::of_parameter(&key) != key;
    let plain = Some(key.as_str()).filter(|_| !is_renamed);
    let candidates = [plain, key.strip_prefix(headings::PARAM_PREFIX)];
    candidates.into_iter().flatten().find(|key| experiment.column(key).is_some()).map(str::to_owned)
}

pub fn read(
    file: &Arc<Source>,
    experiment: &mut Experiment,
    games: &Games,
    limits: &Limits,
) -> Result<Cases> {
    let is_known = |heading: &str| {
        let key = fold(heading);
        experiment.column(key.strip_prefix(headings::PARAM_PREFIX).unwrap_or(&key)).is_some()
            || experiment.column(&key).is_some()
            || headings::is_ours(&key)
            || claimed(heading).is_some()
    };
    let sheet = Sheet::read(file, is_known)?;
    let point = position(&sheet, headings::POINT)
        .filter(|_| parameter(experiment, &sheet, headings::POINT).is_none());
    let (mut params, mut claims) = (Vec::<(usize, String)>::new(), Vec::new());
    for (at, heading) in sheet.headings() {
        match parameter(experiment, &sheet, heading) {
            Some(key) if params.iter().any(|param| param.1 == key) => {
                return Err(sheet
                    .header
                    .span
                    .error(format!("there are two columns \"{heading}\""))
                    .help("delete one"));
            }
            Some(key) => params.push((at, key)),
            None if let Some(subject) = claimed(heading).filter(|_| point.is_none()) => {
                claims.push((at, Name::new(subject, sheet.header.span.clone())));
            }
            None if point.is_some() && Figure::read(heading).is_ok() => {}
            // Settings that a row cannot have must not pass for ignored columns of a result file.
            None if headings::is_ours(&fold(heading))
                && (point.is_some() || !headings::could_be_meant(&fold(heading))) => {}
            None if point.is_some() && sheet.rows().flatten().all(|row| row.cell(at).is_empty()) => {}
            None if REMARKS.contains(&fold(heading).as_str()) => {}
            None if headings::could_be_meant(&fold(heading)) => {
                let error = sheet.header.span.error(format!("`{heading}` cannot differ from row to row"));
                return Err(error.help("delete the column, and set it in the scenario"));
            }
            None => {
                let error = no_parameter(experiment, heading, games).at(&sheet.header.span);
                if !sheet.header.cells.iter().any(is_known) || whole(heading, sheet.comma).is_ok() {
                    return Err(error.help(
                        "the first row is a header that names parameters, with a row under it for each point",
                    ));
                }
                return Err(
                    error.help("a column headed `note` is ignored, and one headed `claim` is checked")
                );
            }
        }
    }
    if sheet.rows().next().is_none() {
        return Err(sheet
            .header
            .span
            .error("there are no rows under this header")
            .help("add a row for each point"));
    }
    let mut game_column = GameColumn::of(&sheet, &params);
    let identifying: Vec<usize> = position(&sheet, headings::SCENARIO)
        .filter(|_| point.is_some())
        .into_iter()
        .chain(point)
        .chain(game_column.at)
        .chain(params.iter().map(|param| param.0))
        .collect();
    let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
    for row in sheet.rows() {
        let row = row?;
        // A result file has many rows for each point.
        if point.is_some() && !seen.insert(joined(&row, &identifying)) {
            continue;
        }
        let game = match game_column.games_of(&row, experiment, games)? {
            RowGames::Other => continue,
            RowGames::One(game) => Some(game),
            RowGames::All => None,
        };
        if rows.len() as u64 >= limits.get(Limit::Points) {
            return Err(limits.exceeded(Limit::Points).at(&row.span));
        }
        rows.push((row, game));
    }
    experiment.notices.extend(sheet.notices().into_iter().chain(game_column.notice()));
    experiment.inputs.note_used(&sheet, identifying.into_iter().chain(claims.iter().map(|claim| claim.0)));
    let cases = Cases { header: sheet.header.span.clone(), params, claims, rows, comma: sheet.comma };
    let points: usize = experiment.sweeps.iter().map(|sweep| cases.rows_for(&sweep.game).count()).sum();
    if points as u64 > limits.get(Limit::Points) {
        return Err(limits.exceeded(Limit::Points).about(&format!("{points} points")).at(&cases.header));
    }
    Ok(cases)
}

/// The outcome that a heading like `claim_resisted` names; empty for `claim` alone.
fn claimed(heading: &str) -> Option<String> {
    let key = fold(heading);
    let (first, rest) = key.split_once(['_', '.']).unwrap_or((&key, ""));
    let is_result = !rest.is_empty() && headings::is_ours(&key);
    (["claim", "claims", "claimed"].contains(&first) && !is_result).then(|| rest.to_owned())
}

/// Some cells of a row as one key.
pub fn joined(row: &Row, columns: &[usize]) -> String {
    columns.iter().flat_map(|&at| [row.cell(at), "\0"]).collect()
}
