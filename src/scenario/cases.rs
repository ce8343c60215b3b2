//! A CSV of points: a column for each parameter. Our own result files are read as such too.

use std::sync::Arc;

use super::parameters::no_parameter;
use super::written::Written;
use super::{Scenario, headings};
use crate::diagnostic::{Result, Source, Span};
use crate::games::{Game, Games};
use crate::lang::ast::Name;
use crate::text::names::fold;
use crate::text::numbers::Comma;
use crate::text::sheet::{Row, Sheet};

/// Headings of columns that are there for the reader. `note` is also one of the results' own.
const REMARKS: [&str; 7] = ["notes", "comment", "comments", "remark", "remarks", "label", "description"];

pub struct Cases {
    pub header: Span,
    /// Each parameter's place in a row, and its key.
    pub params: Vec<(usize, String)>,
    /// Each row, with the one game that it is for, if it names one.
    pub rows: Vec<(Row, Option<Arc<Game>>)>,
    pub comma: Comma,
}

impl Cases {
    pub fn new(
        sheet: &Sheet,
        params: Vec<(usize, String)>,
        rows: impl Iterator<Item = Row>,
        games: &Games,
    ) -> Result<Self> {
        let game_at = position(sheet, headings::GAME).filter(|at| params.iter().all(|param| param.0 != *at));
        let with_game = |row: Row| {
            let name = game_at.map(|at| row.cell(at)).filter(|name| !name.is_empty());
            let game = name.map(|name| games.find(name).map_err(|error| error.at(&row.span))).transpose()?;
            Ok((row, game))
        };
        Ok(Self {
            header: sheet.header.span.clone(),
            params,
            rows: rows.map(with_game).collect::<Result<_>>()?,
            comma: sheet.comma,
        })
    }

    pub fn rows_for<'c>(&'c self, game: &'c Arc<Game>) -> impl Iterator<Item = &'c Row> {
        self.rows
            .iter()
            .filter(move |row| row.1.as_ref().is_none_or(|own| Arc::ptr_eq(own, game)))
            .map(|row| &row.0)
    }
}

pub fn position(sheet: &Sheet, key: &str) -> Option<usize> {
    sheet.headings().find(|heading| fold(heading.1) == key).map(|heading| heading.0)
}

/// The parameter that a heading names. In our own files `count` is a figure and `param_count` the parameter.
pub fn parameter(scenario: &Scenario, sheet: &Sheet, heading: &str) -> Option<String> {
    let key = fold(heading);
    let is_renamed =
        position(sheet, &headings::of_parameter(&key)).is_some() && headings::of_parameter(&key) != key;
    let plain = Some(key.as_str()).filter(|_| !is_renamed);
    let candidates = [plain, key.strip_prefix(headings::PARAM_PREFIX)];
    candidates.into_iter().flatten().find(|key| scenario.column(key).is_some()).map(str::to_owned)
}

pub fn read(file: &Arc<Source>, scenario: &Scenario, games: &Games) -> Result<Cases> {
    let is_known = |heading: &str| {
        let key = fold(heading);
        scenario.column(key.strip_prefix(headings::PARAM_PREFIX).unwrap_or(&key)).is_some()
            || scenario.column(&key).is_some()
            || headings::is_ours(&key)
    };
    let sheet = Sheet::read(file, is_known)?;
    let point =
        position(&sheet, headings::POINT).filter(|_| parameter(scenario, &sheet, headings::POINT).is_none());
    let mut params: Vec<(usize, String)> = Vec::new();
    for (at, heading) in sheet.headings() {
        match parameter(scenario, &sheet, heading) {
            Some(key) if params.iter().any(|param| param.1 == key) => {
                return Err(sheet
                    .header
                    .span
                    .error(format!("there are two columns \"{heading}\""))
                    .help("delete one"));
            }
            Some(key) => params.push((at, key)),
            // Settings that a row cannot have must not pass for ignored columns of a result file.
            None if headings::is_ours(&fold(heading))
                && (point.is_some() || !headings::could_be_meant(&fold(heading))) => {}
            None if sheet.rows.iter().all(|row| row.cell(at).is_empty()) && point.is_some() => {}
            None if REMARKS.contains(&fold(heading).as_str()) => {}
            None if headings::could_be_meant(&fold(heading)) => {
                let error = sheet.header.span.error(format!("`{heading}` cannot differ from row to row"));
                return Err(error.help("delete the column, and set it in the scenario"));
            }
            None => {
                let error = no_parameter(scenario, heading, games).at(&sheet.header.span);
                return Err(error.help("a column headed `note` is ignored"));
            }
        }
    }
    if sheet.rows.is_empty() {
        return Err(sheet
            .header
            .span
            .error("there are no rows under this header")
            .help("add a row for each point"));
    }
    // A result file has many rows for each point.
    let mut seen = rustc_hash::FxHashSet::default();
    let identity = |row: &Row, point: usize| -> Vec<String> {
        [0, point]
            .into_iter()
            .chain(params.iter().map(|param| param.0))
            .map(|at| row.cell(at).to_owned())
            .collect()
    };
    let rows: Vec<Row> = sheet
        .rows
        .iter()
        .filter(|row| point.is_none_or(|point| seen.insert(identity(row, point))))
        .cloned()
        .collect();
    Cases::new(&sheet, params, rows.into_iter(), games)
}

/// The games that the scenario's CSV files name in a `game` column.
pub fn games_named(written: &Written) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    for file in written.cases.iter().chain(&written.observed) {
        let Ok(sheet) = Sheet::read(file, |heading| fold(heading) == headings::GAME) else { continue };
        let Some(at) = position(&sheet, headings::GAME) else { continue };
        for row in sheet.rows.iter().filter(|row| !row.cell(at).is_empty()) {
            if names.iter().all(|known| known.text != row.cell(at)) {
                names.push(Name::new(row.cell(at), row.span.clone()));
            }
        }
    }
    names
}
