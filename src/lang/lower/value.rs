//! What an expression stands for during lowering.

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::Expr;
use crate::lang::domain::Setting;
use crate::lang::table::{Cell, Table};
use crate::lang::tree::{ByName, Event, Kit, NamedKit};
use crate::text::names::fold;
use crate::text::numbers::{Comma, whole};

/// The outcomes and items of a play, each with its name.
pub type Results<'a> = ByName<(String, Value<'a>)>;

#[derive(Clone)]
pub enum Value<'a> {
    Int(Expr),
    Decimal(Arc<str>),
    Word(Arc<str>),
    Row(Arc<Table>, usize),
    Table(Arc<Table>),
    List(Rc<[Value<'a>]>),
    Kits(&'a ByName<NamedKit>),
    Kit(&'a Kit),
    Played(&'a Event, Rc<Results<'a>>),
    Nothing,
    /// One of these options, none of which depends on a draw. The expression gives its position,
    /// always within them, and has neither draws nor faults.
    Drawn(Expr, Rc<[Value<'a>]>),
}

impl<'a> Value<'a> {
    pub fn number(number: i32) -> Self {
        Self::Int(Expr::Const(number))
    }

    pub fn drawn(position: Expr, options: Rc<[Self]>) -> Self {
        match position {
            Expr::Const(at) => options[at as usize].clone(),
            _ => Self::Drawn(position, options),
        }
    }

    /// What a table's cell holds: a number, a truth, a word, a list with `;` between, or nothing.
    pub fn of_cell(cell: &str) -> Self {
        match Cell::of(cell) {
            Cell::Empty => Self::Nothing,
            Cell::Number(number) => Self::number(number),
            Cell::Word(list) if list.contains(';') => {
                Self::List(list.split(';').map(Self::of_cell).collect())
            }
            Cell::Word(word) => Self::Word(word.into()),
        }
    }

    pub fn rows(table: &Arc<Table>) -> impl Iterator<Item = Self> {
        (0..table.len()).map(|row| Self::Row(Arc::clone(table), row))
    }

    /// The word, or the row's name.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Row(table, row) => Some(table.row_name(*row)),
            _ => None,
        }
    }

    /// The part of it that differs from trial to trial.
    pub fn expr_mut(&mut self) -> Option<&mut Expr> {
        match self {
            Self::Int(expr) | Self::Drawn(expr, _) => Some(expr),
            _ => None,
        }
    }

    /// A text that it shares with its equals alone; none if it depends on a draw.
    pub fn identity(&self) -> Option<String> {
        Some(match self {
            Self::Int(Expr::Const(number)) => number.to_string(),
            Self::Decimal(digits) => digits.to_string(),
            Self::Word(word) => format!("{:?}", fold(word)),
            Self::Row(table, row) => format!("{:p}[{row}]", *table),
            Self::Table(table) => format!("{:p}", *table),
            Self::List(parts) => {
                format!("{:?}", parts.iter().map(Self::identity).collect::<Option<Vec<_>>>()?)
            }
            Self::Kits(set) => format!("{:p}", *set),
            Self::Kit(kit) => format!("{:p}", *kit),
            Self::Nothing => String::new(),
            Self::Int(_) | Self::Played(..) | Self::Drawn(..) => return None,
        })
    }

    /// The number that it is in every trial.
    pub fn constant(&self, span: &Span) -> Result<i32> {
        match self {
            Self::Int(Expr::Const(number)) => Ok(*number),
            Self::Word(word) if let Some(number) = Cell::Word(word).number() => Ok(number),
            Self::Int(_) | Self::Drawn(..) => Err(span
                .error("this must not depend on a draw or a loop")
                .help("use only numbers, parameters and tables here")),
            other => Err(other.is_not("a number", span)),
        }
    }

    /// The error for finding this value at `span` where something else is needed.
    pub fn is_not(&self, wanted: &str, span: &Span) -> Diagnostic {
        let text = span.text();
        let (found, advice) = match self {
            Self::Nothing => {
                let error = span.error(format!("`{text}` has no value"));
                return error.help("give the parameter or fill in the cell, or test it with `given(...)`");
            }
            Self::Decimal(_) => {
                let error = span.error("rules work in whole numbers, as the game does");
                return error.help("write a chance of 0.25 as `percent(25)` or `rn2(100) < 25`; `percent` and `one_in` also take a decimal");
            }
            Self::Word(word) if word.ends_with(char::is_numeric) && !word.contains(char::is_alphabetic) => {
                let cause = whole(word, Comma::Unknown).err();
                return cause
                    .unwrap_or_else(|| Diagnostic::new(format!("{word} is too large")))
                    .about(text)
                    .at(span);
            }
            Self::Int(_) => ("a number", None),
            Self::Word(_) => {
                ("a word", Some("compare words with `==` or `match`; roll dice in a cell with `roll(...)`"))
            }
            Self::Row(..) => ("a name", Some("use one of its facts, as in `monster.mr` or `str.code`")),
            Self::Table(_) => ("a table", Some("pick a row, as in `monsters[\"Archon\"]`")),
            Self::List(_) => ("a list", Some("pick an element, as in `box[0]`, or go through it with `for`")),
            Self::Kits(_) | Self::Kit(..) => ("a kit", Some("use it with `give` or `draw`")),
            Self::Played(..) => ("a played event", Some("pick an outcome, as in `.resisted`")),
            Self::Drawn(_, options) => return options[0].is_not(wanted, span),
        };
        span.error(format!("`{text}` is {found}, where {wanted} is needed")).help_if(advice.map(Into::into))
    }
}

impl From<&Setting> for Value<'_> {
    fn from(setting: &Setting) -> Self {
        match setting {
            Setting::Int(number) => Self::number(*number),
            Setting::Bool(truth) => Self::number((*truth).into()),
            Setting::Row(table, row) => Self::Row(Arc::clone(table), *row),
            Setting::Names(names) => {
                Self::List(names.iter().map(|name| Self::Word(name.as_str().into())).collect())
            }
        }
    }
}
