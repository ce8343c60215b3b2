//! Rule text as the parser leaves it.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::ir::Op;
use crate::text::names::fold;
use crate::text::sheet::Sheet;

/// A name or a quoted word.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// The text as names are compared.
    pub key: String,
    pub span: Span,
}

impl Name {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        let text = text.into();
        Self { key: fold(&text), text, span }
    }
}

#[derive(Debug, Default)]
pub struct File {
    pub entries: Vec<Entry>,
    pub games: Vec<Game>,
}

/// `game NAME extends BASE { ... }`.
#[derive(Debug)]
pub struct Game {
    pub name: Name,
    pub base: Option<Name>,
    pub doc: String,
    pub title: Option<String>,
    pub version: Option<String>,
    pub aliases: Vec<String>,
    /// Names that it went by before its release, which are refused with a pointer to this game.
    pub formerly: Vec<String>,
    pub is_default: bool,
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub enum Entry {
    Item(Arc<Item>),
    Include(Name),
    /// The base's events that were checked for this game. It has no others.
    Offers(Vec<Name>),
}

/// A named definition.
#[derive(Debug)]
pub struct Item {
    pub name: Name,
    pub change: Change,
    pub doc: String,
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    New,
    /// Takes the place of an earlier definition.
    Override,
    /// Adds to an earlier event, table or set of kits.
    Amend,
}

#[derive(Debug)]
pub enum ItemKind {
    Event(Event),
    Fn {
        params: Vec<Name>,
        body: Vec<Stmt>,
    },
    Param(Arc<Param>),
    /// `let` outside a function: a name for an expression, worked out at each use.
    Let(Expr),
    /// `var` outside a function: state that the functions of one play share.
    Var(Expr),
    Table(TableText),
    Kits(Vec<(Name, Kit)>),
}

#[derive(Debug)]
pub enum TableText {
    File(Name),
    Inline(Sheet),
}

#[derive(Debug, Default)]
pub struct Event {
    pub params: Vec<Arc<Param>>,
    /// The table that names every item that the event can give.
    pub items: Option<Name>,
    pub dropped_params: Vec<Name>,
    pub dropped_outcomes: Vec<Name>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Name,
    pub doc: String,
    pub takes: Takes,
    pub default: Option<Expr>,
}

/// The values that a parameter takes.
#[derive(Debug)]
pub enum Takes {
    /// Whatever the parameter of this name takes that is declared outside any event.
    Shared,
    Numbers {
        low: i32,
        high: i32,
    },
    Bool,
    Words(Vec<Name>),
    /// A table's rows: all, those listed, or those in which a column is, or is not, `true`.
    Rows {
        table: Name,
        listed: Option<Vec<Name>>,
        flagged: Option<(Name, bool)>,
    },
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Let(Name, Expr),
    Var(Name, Expr),
    Assign(Name, Option<Op>, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    Count {
        counter: Name,
        first: Expr,
        last: Expr,
        body: Vec<Stmt>,
    },
    Each {
        element: Name,
        list: Expr,
        body: Vec<Stmt>,
    },
    /// Rolls a kit, and runs the body for each item that comes of it.
    Draw {
        item: Name,
        count: Option<Name>,
        kit: Kit,
        body: Vec<Stmt>,
    },
    Give(Kit),
    Match(Match<Vec<Stmt>>),
    Break,
    Return(Option<Expr>),
    Outcome {
        name: Name,
        doc: String,
        value: Expr,
    },
    Require(Expr, String),
    Call(Expr),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i32),
    /// A number with a decimal point, which only a claim may have.
    Real(f64),
    Dice {
        count: i32,
        sides: i32,
    },
    Word(Name),
    Name(Name),
    /// `param.NAME`.
    Param(Name),
    List(Vec<Expr>),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Play(Name, Vec<(Name, Expr)>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Choose(Box<Expr>, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Vec<Pattern>),
    Match(Box<Match<Expr>>),
}

#[derive(Clone, Debug)]
pub struct Match<T> {
    pub subject: Expr,
    /// The first arm with a pattern that fits is taken.
    pub arms: Vec<(Vec<Pattern>, T)>,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Is(Expr),
    /// Inclusive. `else` is the range with neither end.
    Range(Option<Expr>, Option<Expr>),
}

impl Pattern {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let ends = match self {
            Self::Is(value) => [Some(value), None],
            Self::Range(low, high) => [low.as_ref(), high.as_ref()],
        };
        ends.into_iter().flatten()
    }
}

/// A recipe for random items, in the notation of the fact sheets.
#[derive(Debug)]
pub enum Kit {
    /// A word, a row, another kit, or `nothing`.
    One(Expr),
    All(Vec<Kit>),
    /// At most one of these, each with its chance; exactly one, all alike, where none has a chance.
    OneOf(Vec<(Option<Chance>, Kit)>, Span),
    Times(Quantity, Box<Kit>),
    /// One of a table's rows, drawn by weight.
    Any {
        row: Name,
        table: Box<Expr>,
        condition: Option<Box<Expr>>,
        weight: Box<Expr>,
    },
}

#[derive(Debug)]
pub struct Chance {
    pub numerator: i32,
    pub denominator: Expr,
}

#[derive(Debug)]
pub enum Quantity {
    Exactly(Expr),
    Between(i32, i32, Span),
}
