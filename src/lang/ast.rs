//! Rule text as the parser leaves it.

use std::sync::Arc;

use super::doc;
use super::table::Table;
use crate::diagnostic::Span;
use crate::ir::{Aim, Op};
pub(super) use crate::text::names::Name;
use crate::text::sheet::Sheet;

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
    /// From `game` to the end of the heading.
    pub heading: Span,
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
    /// A function that is gone, and the one that does its job.
    Renamed {
        old: Name,
        new: Name,
    },
}

/// A named definition.
#[derive(Debug)]
pub struct Item {
    pub name: Name,
    pub change: Change,
    /// Whether only its own file can name it.
    pub is_private: bool,
    pub form: Form,
    pub body: Body,
    pub span: Span,
}

impl Item {
    pub fn doc(&self) -> String {
        doc::above(&self.span)
    }
}

impl Game {
    pub fn doc(&self) -> String {
        doc::above(&self.heading)
    }
}

/// What kind of definition it is. An override must be of the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Event,
    Fn { arity: usize },
    Param,
    Let,
    Var,
    Table,
    Kits,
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
pub enum Body {
    Event(Event),
    Fn {
        params: Vec<Name>,
        body: Vec<Stmt>,
    },
    Param(Box<Param>),
    /// `let` outside a function: a name for an expression, worked out at each use.
    Let(Expr),
    /// `var` outside a function: state that the functions of one play share.
    Var(Expr),
    Table(TableText),
    Kits(Vec<(Name, Kit)>),
}

impl Body {
    pub fn form(&self) -> Form {
        match self {
            Self::Event(_) => Form::Event,
            Self::Fn { params, .. } => Form::Fn { arity: params.len() },
            Self::Param(_) => Form::Param,
            Self::Let(_) => Form::Let,
            Self::Var(_) => Form::Var,
            Self::Table(_) => Form::Table,
            Self::Kits(_) => Form::Kits,
        }
    }
}

#[derive(Debug)]
pub enum TableText {
    File(Name),
    Inline(Sheet),
}

#[derive(Debug, Default)]
pub struct Event {
    pub params: Vec<Param>,
    /// The table that names every item that the event can give, and which of its rows do.
    pub items: Option<(Name, Option<Expr>)>,
    pub aim: Option<Box<Aim>>,
    pub dropped_params: Vec<Name>,
    pub dropped_outcomes: Vec<Name>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Name,
    /// What players call it, the usual way first.
    pub phrases: Vec<String>,
    pub doc: String,
    pub takes: Takes,
    pub default: Option<Expr>,
    /// What follows `from`.
    pub fill: Option<Fill>,
    /// What follows `when`: the condition on which a form shows it.
    pub applies: Option<Expr>,
}

/// The value that a hero gives a parameter.
#[derive(Clone, Debug)]
pub struct Fill {
    pub value: Expr,
    /// Each `hero.FIELD` in it.
    pub fields: Vec<Name>,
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
    Words(Arc<Table>),
    Rows(Box<Rows>),
    /// Any number of the words or rows.
    ListOf(Box<Takes>),
}

/// A table's rows: all, those listed, or those that meet a condition.
#[derive(Debug)]
pub struct Rows {
    pub table: Name,
    pub listed: Option<Vec<Name>>,
    pub condition: Option<Expr>,
    /// What follows `else`: why a row is left out.
    pub reason: Option<Expr>,
    /// `or COLUMN by PARAMETER`.
    pub short_names: Option<[Name; 2]>,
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
    /// The target is a name or `param.NAME`, perhaps with indices.
    Assign(Box<Expr>, Option<Op>, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    /// `for NAME in FIRST..LAST`.
    Count(Name, Box<[Expr; 2]>, Vec<Stmt>),
    /// `for NAME in LIST`.
    Each(Name, Expr, Vec<Stmt>),
    /// Rolls a kit, and runs the body for each item that comes of it.
    Draw {
        item: Name,
        count: Option<Name>,
        kit: Box<Kit>,
        body: Vec<Stmt>,
    },
    Give(Kit),
    Match(Match<Vec<Stmt>>),
    Choice(Vec<Arm>, Seeing),
    Break,
    Continue,
    Return(Option<Expr>),
    Outcome(Name, Box<Description>, Expr),
    Require(Expr, String),
    /// Drops the plays in which the condition fails. The text is for when it fails in all.
    Given(Expr, Option<String>),
    Remark(Remark, Vec<Expr>),
    Call(Expr),
}

/// One of the things that a player may choose to do.
#[derive(Debug)]
pub struct Arm<S = Stmt, E = Expr> {
    pub name: Name,
    /// When it is open.
    pub guard: Option<E>,
    pub body: Vec<S>,
}

/// All that a choice may depend on; none if that is the whole state.
pub type Seeing<E = Expr> = Option<Vec<E>>;

/// What stands above an `outcome` line, and what follows its `:`.
#[derive(Debug, Default)]
pub struct Description {
    pub doc: String,
    pub wording: String,
    /// Whether it begins with `whether`.
    pub is_truth: bool,
    /// The table and the column after `in`.
    pub codes: Option<[Name; 2]>,
    /// What stands after `or 0 if`.
    pub zero_means: String,
}

/// A statement that says something to the reader of the answer, and changes no figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Tries,
    WhyNot,
    Caution,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    pub fn int(number: i32, span: &Span) -> Self {
        Self { kind: ExprKind::Int(number), span: span.clone() }
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i32),
    /// The digits of a number with a decimal point, which only a chance or a claim may have.
    Decimal(String),
    Dice(Dice),
    Word(Name),
    Name(Name),
    /// `param.NAME`.
    Param(Name),
    /// `hero.FIELD`.
    Hero(Name),
    List(Vec<Expr>),
    /// `[element; length]`.
    Repeat(Box<Expr>, Box<Expr>),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Play(Name, Vec<(Name, Expr)>),
    Not(Box<Expr>),
    /// Arithmetic.
    Binary(Op, Box<Expr>, Box<Expr>),
    /// `a < b`, or a chain such as `a < b <= c`.
    Compare(Box<Expr>, Vec<(Op, Expr)>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Choose(Box<Expr>, Box<Expr>, Box<Expr>),
    In(Box<Expr>, Vec<Pattern>),
    /// `in` before a list that is not written out there.
    Among(Box<Expr>, Box<Expr>),
    Match(Box<Match<Expr>>),
    /// `choose(low..high)`.
    Chosen(Box<[Expr; 2]>, Seeing),
}

/// `3d6`, `4d6kh3` or `2d20kl1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dice {
    pub count: i32,
    pub sides: i32,
    pub keep: Option<(End, i32)>,
}

/// Which of several draws are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Debug)]
pub struct Match<T, E = Expr> {
    pub subject: E,
    /// The first arm with a pattern that fits is taken.
    pub arms: Vec<(Vec<Pattern<E>>, T)>,
}

/// The comparisons that a subject must all pass; none for `else`.
pub type Pattern<E = Expr> = Vec<(Op, E)>;

/// A recipe for random items, in the notation of the fact sheets.
#[derive(Debug)]
pub enum Kit<E = Expr> {
    /// A word, a row, another kit, or `nothing`.
    One(E),
    All(Vec<Self>),
    /// At most one of these, each with the numerator and denominator of its chance.
    OneOf(Vec<(i32, E, Self)>, Span),
    Times(E, Box<Self>),
    /// One of a table's rows, drawn by weight. The condition and the weight have the row as their last local.
    Any {
        row: Name,
        table: Box<E>,
        condition: Option<Box<E>>,
        weight: Box<E>,
    },
}
