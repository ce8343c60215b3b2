//! The values that a parameter takes, and the one that it has at a point.

use std::fmt;
use std::sync::Arc;

use super::table::Table;
use super::types::{Sort, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::names::{advise, fold, listed};
use crate::text::numbers::{self, Comma};

/// Among more rows than this, three letters are too likely to be meant as something else.
const MOST_ROWS_WITH_CODES: usize = 40;

/// A parameter's value.
#[derive(Clone, Debug)]
pub enum Setting {
    Int(i32),
    Bool(bool),
    /// A word, or the name of a row in a table of facts.
    Row(Arc<Table>, usize),
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Row(table, row) => table.row_name(*row).fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Domain {
    Numbers {
        low: i32,
        high: i32,
    },
    Bool,
    /// These rows of a table, in the table's order.
    Rows {
        table: Arc<Table>,
        rows: Arc<[usize]>,
    },
}

impl Domain {
    /// What a name takes that a scenario uses and nothing declares. True and false are numbers too.
    pub const ANY_NUMBER: Self = Self::Numbers { low: i32::MIN, high: i32::MAX };

    pub(super) fn ty(&self) -> Type {
        match self {
            Self::Rows { table, .. } => [Sort::Row(Arc::clone(table)), Sort::Nothing].into_iter().collect(),
            _ => Type::number(),
        }
    }

    /// Reads what a user wrote for the parameter called `name`.
    pub fn read(&self, name: &str, text: &str, comma: Comma) -> Result<Setting> {
        let text = text.trim();
        let refusal = || Diagnostic::new(format!("{name} cannot be \"{text}\""));
        match self {
            Self::Numbers { low: i32::MIN, high: i32::MAX }
                if text.starts_with(char::is_alphabetic)
                    && let Some(truth) = numbers::boolean(text) =>
            {
                Ok(Setting::Bool(truth))
            }
            Self::Numbers { .. } => {
                let number = numbers::whole(text, comma).map_err(|error| error.about(name));
                self.number(name, number.map_err(|error| error.help(self.advice(name)))?)
            }
            Self::Bool => {
                numbers::boolean(text).map(Setting::Bool).ok_or_else(|| refusal().help(self.advice(name)))
            }
            Self::Rows { table, rows } => {
                let as_number = || table.find(&numbers::whole(text, comma).ok()?.to_string());
                match table.find(text).or_else(as_number).or_else(|| by_code(table, text)) {
                    Some(row) if rows.binary_search(&row).is_ok() => Ok(Setting::Row(Arc::clone(table), row)),
                    _ if rows.is_empty() => Err(refusal()),
                    Some(_) => Err(refusal().help(self.advice(name))),
                    None => {
                        let nearest = advise(text, rows.iter().map(|&row| table.row_name(row)));
                        Err(refusal().help(nearest.unwrap_or_else(|| self.advice(name))))
                    }
                }
            }
        }
    }

    /// Checks a number that is meant for the parameter called `name`.
    pub fn number(&self, name: &str, number: i128) -> Result<Setting> {
        match (self, i32::try_from(number)) {
            (Self::Numbers { low, high }, Ok(number)) if (*low..=*high).contains(&number) => {
                Ok(Setting::Int(number))
            }
            (Self::Numbers { .. }, _) => {
                Err(Diagnostic::new(format!("{name} cannot be {number}: it is out of range"))
                    .help(self.advice(name)))
            }
            _ => self.read(name, &number.to_string(), Comma::Thousands),
        }
    }

    /// A value's place in the order that ranges follow.
    pub fn position(&self, setting: &Setting) -> i64 {
        match (self, setting) {
            (Self::Rows { rows, .. }, Setting::Row(_, row)) => {
                rows.partition_point(|earlier| earlier < row) as i64
            }
            (_, Setting::Int(number)) => (*number).into(),
            (_, Setting::Bool(truth)) => (*truth).into(),
            (_, Setting::Row(_, row)) => *row as i64,
        }
    }

    /// The first and last positions.
    pub fn positions(&self) -> (i64, i64) {
        match self {
            Self::Numbers { low, high } => ((*low).into(), (*high).into()),
            Self::Bool => (0, 1),
            Self::Rows { rows, .. } => (0, rows.len() as i64 - 1),
        }
    }

    /// The value at one of [`Self::positions`].
    pub fn at(&self, position: i64) -> Setting {
        match self {
            Self::Numbers { .. } => Setting::Int(position as i32),
            Self::Bool => Setting::Bool(position != 0),
            Self::Rows { table, rows } => Setting::Row(Arc::clone(table), rows[position as usize]),
        }
    }

    fn advice(&self, name: &str) -> String {
        format!("{name} takes {self}")
    }
}

/// The one row that begins with these three letters, as the games write `Val` and `Law`.
fn by_code(table: &Table, code: &str) -> Option<usize> {
    let is_code = code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_code && table.len() <= MOST_ROWS_WITH_CODES).then_some(())?;
    let mut found = (0..table.len()).filter(|&row| fold(table.row_name(row)).starts_with(&fold(code)));
    found.next().filter(|_| found.next().is_none())
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers { low: i32::MIN, high: i32::MAX } => write!(f, "any 32-bit whole number"),
            Self::Numbers { low, high: i32::MAX } => write!(f, "{low} or more"),
            Self::Numbers { low: i32::MIN, high } => write!(f, "{high} or less"),
            Self::Numbers { low, high } => write!(f, "{low}..{high}"),
            Self::Bool => write!(f, "true or false"),
            Self::Rows { rows, .. } if rows.is_empty() => write!(f, "nothing in this game"),
            Self::Rows { table, rows } if rows.len() <= 15 => {
                write!(f, "{}", listed(rows.iter().map(|&row| table.row_name(row))).replace(" and ", " or "))
            }
            Self::Rows { table, rows } => {
                let (first, last) = (table.row_name(rows[0]), table.row_name(rows[rows.len() - 1]));
                write!(f, "one of {} {} ({first} .. {last})", rows.len(), table.name.replace('_', " "))
            }
        }
    }
}
