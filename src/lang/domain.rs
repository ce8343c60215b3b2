//! The values that a parameter takes, and the one that it has at a point.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::table::Table;
use super::types::{Sort, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::names::{Name, advise, fold, listed, same, suggest};
use crate::text::numbers::{self, Comma};

/// Among more rows than this, three letters are too likely to be meant as something else.
const MOST_ROWS_WITH_CODES: usize = 40;

/// How a list is written.
const BETWEEN_NAMES: &str = "|";
const NO_NAMES: &str = "none";

/// What is known of the hero: each field's key, and its value as a table's cell would hold it.
pub type Fields = BTreeMap<String, String>;

/// What a value of one parameter shares with its equals alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SettingKey {
    Position(i64),
    Names(BTreeSet<String>),
}

/// A parameter's value.
#[derive(Clone, Debug)]
pub enum Setting {
    Int(i32),
    Bool(bool),
    /// A word, or the name of a row in a table of facts.
    Row(Arc<Table>, usize),
    /// A list, or a name that may be short. They stand as typed until the point is lowered.
    Names(Arc<[String]>),
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Row(table, row) => table.row_name(*row).fmt(f),
            Self::Names(names) if names.is_empty() => NO_NAMES.fmt(f),
            Self::Names(names) => names.join(BETWEEN_NAMES).fmt(f),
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
    /// The same, where a value is a list, or where its meaning depends on the point.
    Names {
        table: Arc<Table>,
        rows: Arc<[usize]>,
        is_list: bool,
        short: Option<ShortNames>,
    },
}

/// The rows' short names, each of which holds only within its row's group.
#[derive(Clone, Debug)]
pub struct ShortNames {
    pub column: usize,
    /// The column of the groups, and the parameter of the same name that says which is meant.
    pub groups: usize,
    pub by: Name,
}

impl Domain {
    /// What a name takes that a scenario uses and nothing declares. True and false are numbers too.
    pub const ANY_NUMBER: Self = Self::Numbers { low: i32::MIN, high: i32::MAX };

    pub(super) fn ty(&self) -> Type {
        let Some((table, _)) = self.rows() else { return Type::number() };
        let row = Sort::Row(Arc::clone(table));
        [if self.is_list() { Sort::ListOf(row.into()) } else { row }, Sort::Nothing].into_iter().collect()
    }

    /// The table, and those of its rows that can be named.
    pub fn rows(&self) -> Option<(&Arc<Table>, &[usize])> {
        match self {
            Self::Rows { table, rows } | Self::Names { table, rows, .. } => Some((table, rows)),
            _ => None,
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::Names { is_list: true, .. })
    }

    pub fn short_names(&self) -> Option<&ShortNames> {
        if let Self::Names { short, .. } = self { short.as_ref() } else { None }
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
            Self::Rows { table, .. } => Ok(Setting::Row(Arc::clone(table), self.row(name, text, comma, "")?)),
            Self::Names { is_list: false, .. } => Ok(Setting::Names([text.to_owned()].into())),
            Self::Names { table, short, .. } => {
                let is_name =
                    |part: &&str| !part.is_empty() && (!same(part, NO_NAMES) || table.find(part).is_some());
                let names: Vec<_> = text.split(BETWEEN_NAMES).map(str::trim).filter(is_name).collect();
                match short {
                    Some(_) => Ok(Setting::Names(names.into_iter().map(str::to_owned).collect())),
                    None => self.look_up(name, &names, ""),
                }
            }
        }
    }

    /// What these names mean where the short ones are of this group. A list is put in the table's order.
    pub(super) fn look_up(&self, name: &str, names: &[&str], group: &str) -> Result<Setting> {
        let rows = names.iter().map(|text| self.row(name, text, Comma::Thousands, group));
        let rows = Vec::from_iter(rows.collect::<Result<BTreeSet<_>>>()?);
        match (self.rows(), &rows[..]) {
            (Some((table, _)), _) if self.is_list() => {
                Ok(Setting::Names(rows.iter().map(|&row| table.row_name(row).to_owned()).collect()))
            }
            (Some((table, _)), &[row]) => Ok(Setting::Row(Arc::clone(table), row)),
            _ => Err(Diagnostic::new(self.advice(name))),
        }
    }

    fn row(&self, name: &str, text: &str, comma: Comma, group: &str) -> Result<usize> {
        let refusal = || Diagnostic::new(format!("{name} cannot be \"{text}\""));
        let (table, rows) = self.rows().filter(|found| !found.1.is_empty()).ok_or_else(refusal)?;
        let in_group = |short: &ShortNames| {
            let rows = rows.iter().filter(|&&row| same(table.cell(row, short.groups), group));
            let shortest = |row| Some(table.cell(row, short.column)).filter(|cell| !cell.is_empty());
            rows.map(|&row| (shortest(row).unwrap_or(table.row_name(row)), row)).collect::<Vec<_>>()
        };
        let nearby = self.short_names().map(in_group).unwrap_or_default();
        let by_short_name = nearby.iter().find(|short| same(short.0, text)).map(|short| short.1);
        let as_number = || table.find(&numbers::whole(text, comma).ok()?.to_string());
        match by_short_name.or_else(|| table.find(text)).or_else(as_number).or_else(|| by_code(table, text)) {
            Some(row) if rows.binary_search(&row).is_ok() => Ok(row),
            Some(_) => Err(refusal().help(self.advice(name))),
            None => {
                let in_full = || rows.iter().map(|&row| table.row_name(row));
                let nearest = match self.short_names().filter(|_| !nearby.is_empty()) {
                    Some(ShortNames { by, .. }) => {
                        let short = || nearby.iter().map(|short| short.0);
                        let all = || format!("with {} = {group}, the names are {}", by.text, listed(short()));
                        let in_group = short().chain(nearby.iter().map(|short| table.row_name(short.1)));
                        Some(suggest(text, in_group).unwrap_or_else(all))
                    }
                    None => advise(text, in_full()),
                };
                Err(refusal().help(nearest.unwrap_or_else(|| self.advice(name))))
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

    /// A value's place in the order that ranges follow. A list has none, and nor has a short name.
    pub fn position(&self, setting: &Setting) -> Option<i64> {
        match setting {
            Setting::Int(number) => Some((*number).into()),
            Setting::Bool(truth) => Some((*truth).into()),
            Setting::Row(_, row) => Some(self.rows()?.1.partition_point(|earlier| earlier < row) as i64),
            Setting::Names(_) => None,
        }
    }

    pub fn key(&self, setting: &Setting) -> SettingKey {
        let names = || SettingKey::Names(setting.to_string().split(BETWEEN_NAMES).map(fold).collect());
        self.position(setting).map_or_else(names, SettingKey::Position)
    }

    pub fn of_key(&self, key: &SettingKey) -> Setting {
        match key {
            SettingKey::Position(position) => self.at(*position),
            SettingKey::Names(names) => Setting::Names(names.iter().cloned().collect()),
        }
    }

    /// The first and last positions.
    pub fn positions(&self) -> (i64, i64) {
        match self {
            Self::Numbers { low, high } => ((*low).into(), (*high).into()),
            Self::Bool => (0, 1),
            Self::Rows { rows, .. } | Self::Names { rows, .. } => (0, rows.len() as i64 - 1),
        }
    }

    /// The value at one of [`Self::positions`].
    pub fn at(&self, position: i64) -> Setting {
        match self {
            Self::Numbers { .. } => Setting::Int(position as i32),
            Self::Bool => Setting::Bool(position != 0),
            Self::Rows { table, rows } | Self::Names { table, rows, .. } => {
                Setting::Row(Arc::clone(table), rows[position as usize])
            }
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
            Self::Names { table, rows, is_list, short } => {
                let one = Self::Rows { table: Arc::clone(table), rows: Arc::clone(rows) };
                let short =
                    short.as_ref().map(|short| format!(", or its short name within `{}`", short.by.text));
                let list = if *is_list { "names with | between them, each " } else { "" };
                write!(f, "{list}{one}{}", short.unwrap_or_default())
            }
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
