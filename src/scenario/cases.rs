//! A CSV of points: a column for each parameter. Our own result files are read as such too.

use std::sync::Arc;

use itertools::chain;
use rustc_hash::{FxHashMap, FxHashSet};

use super::experiment::Experiment;
use super::figure::Figure;
use super::headings;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::games::Game;
use crate::limits::Limit;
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
    pub rows: Vec<GameRow>,
    pub comma: Comma,
}

/// A row, with the one game that it is for, if it names one.
pub struct GameRow {
    pub row: Row,
    pub game: Option<Arc<Game>>,
}

impl GameRow {
    pub fn is_for(&self, game: &Arc<Game>) -> bool {
        self.game.as_ref().is_none_or(|own| Arc::ptr_eq(own, game))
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

impl GameColumn {
    pub fn of(sheet: &Sheet, params: &[(usize, String)]) -> Self {
        let at = sheet.column(headings::GAME).filter(|at| params.iter().all(|param| param.0 != *at));
        Self { at, spellings: FxHashMap::default(), passed_over: None }
    }

    /// None for a row of a game that is not played.
    pub fn keep(&mut self, row: Row, experiment: &Experiment) -> Result<Option<GameRow>> {
        let Some(name) = self.at.map(|at| row.cell(at)).filter(|name| !name.is_empty()) else {
            return Ok(Some(GameRow { row, game: None }));
        };
        if !self.spellings.contains_key(name) {
            let game = experiment.games.find(name).map_err(|error| error.at(&row.span))?;
            let is_played = experiment.sweeps.iter().any(|sweep| Arc::ptr_eq(&sweep.game, &game));
            self.spellings.insert(name.to_owned(), is_played.then_some(game));
        }
        let Some(game) = self.spellings[name].clone() else {
            self.passed_over.get_or_insert((row.span, 0)).1 += 1;
            return Ok(None);
        };
        Ok(Some(GameRow { row, game: Some(game) }))
    }

    pub fn notice(&self) -> Option<String> {
        let (first, rows) = self.passed_over.as_ref()?;
        Some(format!(
            "rows for games that the scenario lacks are not used: {rows} in all, the first at {first:?}"
        ))
    }
}

/// The parameter that a heading names. In our own files `count` is a figure and `param_count` the parameter.
pub fn parameter(experiment: &Experiment, sheet: &Sheet, heading: &str) -> Option<String> {
    let key = fold(heading);
    let is_renamed =
        sheet.column(&headings::of_parameter(&key)).is_some() && headings::of_parameter(&key) != key;
    let plain = Some(key.as_str()).filter(|_| !is_renamed);
    let candidates = [plain, key.strip_prefix(headings::PARAM_PREFIX)];
    candidates.into_iter().flatten().find(|key| experiment.column(key).is_some()).map(str::to_owned)
}

impl Cases {
    pub fn read(file: &Arc<Source>, experiment: &mut Experiment) -> Result<Self> {
        let sheet = Sheet::read(file, |heading| is_known(heading, experiment))?;
        // Only our own result files have this column.
        let point = sheet
            .column(headings::POINT)
            .filter(|_| parameter(experiment, &sheet, headings::POINT).is_none());
        let mut cases = Self::of_headings(&sheet, experiment, point.is_some())?;
        if sheet.rows().next().is_none() {
            return Err(cases
                .header
                .error("there are no rows under this header")
                .help("add a row for each point"));
        }
        let mut game_column = GameColumn::of(&sheet, &cases.params);
        let scenario = point.and(sheet.column(headings::SCENARIO));
        let params = cases.params.iter().map(|param| param.0);
        let identifying: Vec<usize> = chain!(scenario, point, game_column.at, params).collect();
        let (limits, mut seen) = (&experiment.limits, FxHashSet::default());
        for row in sheet.rows() {
            let row = row?;
            // A result file has many rows for each point.
            if point.is_some() && !seen.insert(row.joined(&identifying)) {
                continue;
            }
            let Some(kept) = game_column.keep(row, experiment)? else { continue };
            if cases.rows.len() as u64 >= limits.get(Limit::Points) {
                return Err(limits.exceeded(Limit::Points).at(&kept.row.span));
            }
            cases.rows.push(kept);
        }
        experiment.notices.extend(sheet.notices().into_iter().chain(game_column.notice()));
        experiment.inputs.note_used(&sheet, chain!(identifying, cases.claims.iter().map(|claim| claim.0)));
        let points: usize = experiment.sweeps.iter().map(|sweep| cases.rows_for(&sweep.game).count()).sum();
        if points as u64 > limits.get(Limit::Points) {
            return Err(limits.exceeded(Limit::Points).about(&format!("{points} points")).at(&cases.header));
        }
        Ok(cases)
    }

    /// With its columns, and no rows yet.
    fn of_headings(sheet: &Sheet, experiment: &Experiment, is_results: bool) -> Result<Self> {
        let header = sheet.header.span.clone();
        let (mut params, mut claims) = (Vec::<(usize, String)>::new(), Vec::new());
        for (at, heading) in sheet.headings() {
            let key = fold(heading);
            match parameter(experiment, sheet, heading) {
                Some(key) if params.iter().any(|param| param.1 == key) => {
                    return Err(two_columns(sheet, heading));
                }
                Some(key) => params.push((at, key)),
                None if !is_results && let Some(outcome) = claimed(heading) => {
                    claims.push((at, Name::new(outcome, header.clone())));
                }
                // Settings that a row cannot have must not pass for ignored columns of a result file.
                None if !is_results && headings::could_be_meant(&key) => {
                    let error = header.error(format!("`{heading}` cannot differ from row to row"));
                    return Err(error.help("delete the column, and set it in the scenario"));
                }
                None if headings::is_ours(&key) || REMARKS.contains(&key.as_str()) => {}
                None if is_results && Figure::read(heading).is_ok() => {}
                None if is_results && sheet.rows().flatten().all(|row| row.cell(at).is_empty()) => {}
                None => {
                    let is_header = sheet.header.cells.iter().any(|cell| is_known(cell, experiment));
                    let advice = if is_header && whole(heading, sheet.comma).is_err() {
                        "a column headed `note` is ignored, and one headed `claim` is checked"
                    } else {
                        "the first row is a header that names parameters, with a row under it for each point"
                    };
                    return Err(experiment.no_parameter(heading).at(&header).help(advice));
                }
            }
        }
        Ok(Self { header, params, claims, rows: Vec::new(), comma: sheet.comma })
    }

    pub fn rows_for<'c>(&'c self, game: &'c Arc<Game>) -> impl Iterator<Item = &'c Row> {
        self.rows.iter().filter(move |row| row.is_for(game)).map(|kept| &kept.row)
    }
}

fn is_known(heading: &str, experiment: &Experiment) -> bool {
    let key = fold(heading);
    experiment.column(key.strip_prefix(headings::PARAM_PREFIX).unwrap_or(&key)).is_some()
        || experiment.column(&key).is_some()
        || headings::is_ours(&key)
        || claimed(heading).is_some()
}

pub fn two_columns(sheet: &Sheet, heading: &str) -> Diagnostic {
    sheet.header.span.error(format!("there are two columns \"{heading}\"")).help("delete one")
}

/// The outcome that a heading like `claim_resisted` names; empty for `claim` alone.
fn claimed(heading: &str) -> Option<String> {
    let key = fold(heading);
    let (first, rest) = key.split_once(['_', '.']).unwrap_or((&key, ""));
    let is_result = !rest.is_empty() && headings::is_ours(&key);
    (["claim", "claims", "claimed"].contains(&first) && !is_result).then(|| rest.to_owned())
}
