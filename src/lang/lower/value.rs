//! What a name or an expression stands for during lowering.

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{Expr, Var};
use crate::lang::ast::{Kit, Name};
use crate::lang::domain::Setting;
use crate::lang::rulebook::Definition;
use crate::lang::signature::Signature;
use crate::lang::table::Table;
use crate::text::numbers::{Comma, whole};

/// Only a number can differ from trial to trial.
#[derive(Clone)]
pub enum Value<'a> {
    Int(Expr),
    Word(Rc<str>),
    Row(Arc<Table>, usize),
    Table(Arc<Table>),
    List(Rc<[Value<'a>]>),
    Kits(&'a Arc<Definition>),
    /// A kit, and the set in which its names are looked up.
    Kit(&'a Kit, &'a Arc<Definition>),
    /// The outcomes of an event that was played.
    Played(&'a Signature, Rc<[(String, Expr)]>),
    Nothing,
}

impl Value<'_> {
    pub fn number(number: i32) -> Self {
        Self::Int(Expr::Const(number))
    }

    /// What a table's cell holds: a number, a truth, a word, a list with `;` between, or nothing.
    pub fn of_cell(cell: &str) -> Self {
        let cell = cell.trim();
        if cell.is_empty() {
            Self::Nothing
        } else if cell.contains(';') {
            Self::List(cell.split(';').map(Self::of_cell).collect())
        } else if let Ok(truth) = cell.to_ascii_lowercase().parse::<bool>() {
            Self::number(truth.into())
        } else {
            let typed = || i32::try_from(whole(cell, Comma::Unknown).ok()?).ok();
            let number =
                cell.parse().ok().or_else(|| cell.starts_with(|c: char| !c.is_alphabetic()).then(typed)?);
            number.map_or_else(|| Self::Word(cell.into()), Self::number)
        }
    }

    /// The word, or the row's name.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Row(table, row) => Some(table.row_name(*row)),
            _ => None,
        }
    }

    pub fn into_int(self, span: &Span) -> Result<Expr> {
        match self {
            Self::Int(value) => Ok(value),
            other => Err(other.is_not("a number", span)),
        }
    }

    /// A number that is the same in every trial.
    pub fn into_constant(self, span: &Span) -> Result<i32> {
        match self.into_int(span)? {
            Expr::Const(number) => Ok(number),
            _ => Err(span
                .error("this must not depend on a draw or a loop")
                .help("use only numbers, parameters and tables here")),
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
            Self::Int(_) => ("a number", None),
            Self::Word(_) => {
                ("a word", Some("compare words with `==` or `match`; roll dice in a cell with `roll(...)`"))
            }
            Self::Row(..) => ("a name", Some("use one of its facts, as in `monster.mr` or `str.code`")),
            Self::Table(_) => ("a table", Some("pick a row, as in `monsters[\"Archon\"]`")),
            Self::List(_) => ("a list", Some("go through it with `for`")),
            Self::Kits(_) | Self::Kit(..) => ("a kit", Some("use it with `give` or `draw`")),
            Self::Played(..) => ("a played event", Some("pick an outcome, as in `.resisted`")),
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
        }
    }
}

#[derive(Clone)]
pub enum Binding<'a> {
    Fixed(Value<'a>),
    Assignable(Var),
}

/// A function or a loop that `return` or `break` can end. Its flag is then 1.
#[derive(Clone, Copy)]
pub struct Stop {
    pub flag: Var,
    /// For a loop of the IR, the `doubt` directly inside it, where `Leave` may stand.
    pub leaves_at: Option<usize>,
}

/// What the function being lowered has returned so far.
#[derive(Clone, Default)]
pub enum Returned<'a> {
    #[default]
    NotYet,
    /// A `return` that every trial reaches.
    Surely(Value<'a>),
    /// Some trials have returned, leaving their value, if there is one, in this variable.
    Maybe(Option<Var>),
}

/// What one function's or event's code can see.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub locals: Vec<(&'a Name, Binding<'a>)>,
    /// The function, or the set of kits, that the code belongs to.
    pub home: Option<&'a Arc<Definition>>,
    /// Whether the event's outcomes can be named, as in a scenario's expressions.
    pub sees_outcomes: bool,
    /// The function's stop, then those of the loops around the code.
    pub stops: Vec<Stop>,
    pub returned: Returned<'a>,
    /// The `doubt` at which the function was called.
    pub doubt: usize,
}

impl<'a> Scope<'a> {
    pub fn of_event() -> Self {
        Self::default()
    }

    pub fn of(home: &'a Arc<Definition>) -> Self {
        Self { home: Some(home), ..Self::default() }
    }

    pub fn bind(&mut self, name: &'a Name, binding: Binding<'a>) {
        self.locals.push((name, binding));
    }

    /// Letter case counts only between locals that differ in nothing else.
    pub fn local(&self, name: &Name) -> Option<&Binding<'a>> {
        let latest = || self.locals.iter().rev();
        let exact = latest().find(|local| local.0.text == name.text);
        exact.or_else(|| latest().find(|local| local.0.key == name.key)).map(|local| &local.1)
    }
}
