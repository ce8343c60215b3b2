//! An event with every name resolved, and every expression given a type.
//!
//! A function sees the parameters of the event that calls it, so each event holds its own copy of
//! all that it reaches, and its nodes refer to those by position.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::ast::{self, Name, Remark};
use super::definition::Definition;

use super::primitive::{Math, Odds, Primitive};
use super::signature::{DeclaredOutcome, Items, Parameter, Word, Wording};
use super::table::Table;
use super::types::{Sort, Type};
use crate::diagnostic::Span;
use crate::ir::{Aim, Op};

/// Things in order, by the keys of their names.
pub type ByName<T> = IndexMap<String, T, FxBuildHasher>;

#[derive(Debug)]
pub struct Event {
    pub definition: Arc<Definition>,
    pub params: ByName<Param>,
    pub body: Vec<Stmt>,
    pub outcomes: ByName<TypedOutcome>,
    pub items: Items,
    /// What a row of the table of items must meet to be one.
    pub item_selection: Option<Selection>,
    pub functions: Vec<Function>,
    /// The `var`s outside any function.
    pub states: Vec<Declaration>,
    pub kits: Vec<ByName<NamedKit>>,
    /// All that each `var` is ever given.
    pub variables: Vec<Type>,
    /// Every definition that it uses, in order of first use.
    pub reached: Vec<Arc<Definition>>,
    /// What a scenario adds to each play.
    pub added: ByName<(TypedOutcome, Node)>,
    /// What each `total(...)` among those adds up.
    pub summed: Vec<Node>,
    pub given: Option<Node>,
    pub until: Option<Node>,
    pub aim: Option<Aim>,
    /// The first `choose` in its code.
    pub choice: Option<Span>,
}

impl Event {
    pub fn new(definition: &Arc<Definition>) -> Self {
        Self {
            definition: Arc::clone(definition),
            params: ByName::default(),
            body: Vec::new(),
            outcomes: ByName::default(),
            items: Items::default(),
            item_selection: None,
            functions: Vec::new(),
            states: Vec::new(),
            kits: Vec::new(),
            variables: Vec::new(),
            reached: Vec::new(),
            added: ByName::default(),
            summed: Vec::new(),
            given: None,
            until: None,
            aim: None,
            choice: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.definition.item.name.text
    }

    /// The parameters that can be set, each with its position, in the order that users see.
    pub fn open_params(&self) -> Vec<(usize, &Param)> {
        let mut open: Vec<_> = self.params.values().enumerate().filter(|param| !param.1.is_dropped).collect();
        open.sort_by_key(|param| param.1.order);
        open
    }

    /// Whether some of its code is plainly a yes or a no.
    pub fn is_truth(&self, node: &Node) -> bool {
        let Kind::Call(function, _) = node.kind else {
            return node.is_condition() || matches!(node.span.text(), "true" | "false");
        };
        let last = self.functions[function].body.last().map(|last| &last.kind);
        matches!(last, Some(StmtKind::Return(Some(value))) if self.is_truth(value))
    }

    pub fn kept_outcomes(&self) -> impl Iterator<Item = &TypedOutcome> {
        self.outcomes.values().filter(|outcome| !outcome.is_dropped)
    }

    /// Every name under which one of its results can be read.
    pub fn result_names(&self) -> impl Iterator<Item = String> {
        let outcomes = self.kept_outcomes().chain(self.added.values().map(|added| &added.0));
        let named = outcomes.flat_map(|outcome| {
            [outcome.declared.name.text.clone()]
                .into_iter()
                .chain(outcome.words.keys().map(|word| outcome.flag(word)))
        });
        named.chain(self.items.names().map(str::to_owned))
    }
}

#[derive(Debug)]
pub struct Param {
    pub declared: Parameter,
    pub order: usize,
    pub default: Option<Node>,
    /// What a hero gives it.
    pub fill: Option<Node>,
    /// When a form shows it.
    pub applies: Option<Node>,
    pub selection: Option<Selection>,
    /// The played event that it was taken over from, and its position there.
    pub origin: Option<(usize, usize)>,
    /// Whether only a played event reads it, and so works out its default.
    pub is_passed_on: bool,
    /// Whether an amendment took it away. It keeps its default.
    pub is_dropped: bool,
    /// Whether the rule changes it as it goes.
    pub is_assigned: bool,
}

impl Param {
    pub fn new(declared: Parameter, order: usize) -> Self {
        Self {
            declared,
            order,
            default: None,
            fill: None,
            applies: None,
            selection: None,
            origin: None,
            is_passed_on: false,
            is_dropped: false,
            is_assigned: false,
        }
    }
}

/// A `where`. The row is the one local of its code.
#[derive(Debug)]
pub struct Selection {
    pub condition: Node,
    /// Why a row that fails it is left out.
    pub reason: Option<Node>,
}

#[derive(Debug)]
pub struct TypedOutcome {
    pub declared: DeclaredOutcome,
    pub ty: Type,
    /// For an outcome of words, each word's key and its spelling. Empty for a number.
    pub words: ByName<String>,
    pub is_dropped: bool,
}

impl TypedOutcome {
    pub fn new(name: &Name, doc: &str, wording: Wording, value: &Node) -> Self {
        let declared = DeclaredOutcome {
            name: name.clone(),
            doc: doc.to_owned(),
            wording,
            written: value.span.clone(),
            is_truth: value.is_condition(),
            is_total: false,
            word: None,
        };
        Self { declared, ty: value.ty.clone(), words: ByName::default(), is_dropped: false }
    }

    /// The name of the yes-or-no outcome for one of its words.
    pub fn flag(&self, word_key: &str) -> String {
        format!("{}_{word_key}", self.declared.name.text)
    }

    /// As results have it: itself, or a yes or a no for each of its words.
    pub fn reported(&self) -> Vec<DeclaredOutcome> {
        let name = &self.declared.name;
        let flag = |(key, text): (&String, &String)| DeclaredOutcome {
            name: Name::new(self.flag(key), name.span.clone()),
            is_truth: true,
            word: Some(Word { outcome: name.clone(), text: text.clone() }),
            ..self.declared.clone()
        };
        if self.words.is_empty() {
            vec![self.declared.clone()]
        } else {
            self.words.iter().map(flag).collect()
        }
    }
}

/// A `fn`, or a `let` outside any function. Its arguments are its first locals.
#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub arguments: Vec<Name>,
    pub body: Vec<Stmt>,
    pub returns: Type,
    /// The parameters that it reads, itself or through others.
    pub reads: IndexSet<usize, FxBuildHasher>,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    /// A position in [`Event::variables`].
    pub variable: usize,
    pub start: Node,
}

#[derive(Debug)]
pub struct NamedKit {
    pub kit: Kit,
    /// The words, rows and other kits that it names.
    pub leaves: Type,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// A statement that names a value puts it next among the locals, until its block ends.
#[derive(Debug)]
pub enum StmtKind {
    Let(Name, Node),
    Var(Declaration),
    /// The target is a [`Kind::Place`], perhaps with indices.
    Assign(Box<Node>, Option<Op>, Node),
    If(Node, Vec<Stmt>, Vec<Stmt>),
    While(Node, Vec<Stmt>),
    Count(Name, Box<[Node; 2]>, Vec<Stmt>),
    Each(Name, Node, Vec<Stmt>),
    /// The whole body of a loop that has a `continue`.
    Pass(Vec<Stmt>),
    /// The body's first locals are the count and the item.
    Draw(Box<Kit>, Vec<Stmt>),
    Give(Box<Kit>),
    Match(Match<Vec<Stmt>>),
    Choice(Vec<Arm>, Seeing),
    Break,
    Continue,
    Return(Option<Node>),
    Outcome {
        outcome: usize,
        /// Which amendment of the event it stands in.
        layer: usize,
        value: Node,
        is_new_local: bool,
    },
    Require(Node, String),
    Given(Node, Option<String>),
    Remark(Remark, Vec<Node>),
    Call(Node),
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
}

impl Node {
    pub fn number(kind: Kind, span: &Span) -> Self {
        Self { kind, ty: Type::number(), span: span.clone() }
    }

    /// Whether it may come from a table, where a list of one looks like any other value.
    pub fn may_be_cell(&self) -> bool {
        matches!(self.kind, Kind::Field(..) | Kind::Index(..) | Kind::Hero(_))
            || self.ty.sorts().any(|sort| matches!(sort, Sort::Cell(..)))
    }

    pub fn is_condition(&self) -> bool {
        match self.kind {
            Kind::Binary(op, _) => op.compares(),
            _ => matches!(
                self.kind,
                Kind::Not(_) | Kind::And(_) | Kind::Or(_) | Kind::In(..) | Kind::Among(_) | Kind::Chain(..)
            ),
        }
    }

    pub fn int(number: i32, span: &Span) -> Self {
        Self::number(Kind::Int(number), span)
    }
}

#[derive(Debug)]
pub enum Kind {
    Nothing,
    /// A name in a function that is checked apart from any event, one of which may yet declare it.
    Unknown,
    Int(i32),
    Decimal(Arc<str>),
    Word(Arc<str>),
    /// The table of games, and the row of this one.
    Game(Arc<Table>, usize),
    Table(Arc<Table>),
    Kits(usize),
    Kit(usize, usize),
    Place(Place),
    /// A field of the hero's, by its key.
    Hero(String),
    /// An outcome of the play, by its key, in one of a scenario's additions.
    Outcome(String),
    /// The sum over the plays of one of the things that the event has `summed`.
    Total(usize),
    List(Vec<Node>),
    /// An element and a length.
    Repeat(Box<[Node; 2]>),
    Field(Box<Node>, Box<Name>),
    Index(Box<[Node; 2]>),
    Call(usize, Vec<Node>),
    /// A call of this function, unless the argument proves to be a decimal.
    Chance(Odds, usize, Box<Node>),
    Primitive(Primitive, Vec<Node>),
    Math(Math, Vec<Node>),
    /// A cell, read as true or false.
    Flag(Box<Node>),
    /// An event, by its place in the tree, and a value for each of its parameters.
    Play(usize, Vec<(usize, Argument)>),
    Not(Box<Node>),
    Binary(Op, Box<[Node; 2]>),
    /// Several comparisons that must all hold, each with the value before it.
    Chain(Box<Node>, Vec<(Op, Node)>),
    And(Box<[Node; 2]>),
    Or(Box<[Node; 2]>),
    Choose(Box<[Node; 3]>),
    In(Box<Node>, Vec<Pattern>),
    /// A value, and a list that may hold it.
    Among(Box<[Node; 2]>),
    Match(Box<Match<Node>>),
    Chosen(Box<[Node; 2]>, Seeing),
}

/// Where a value is kept.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Local(usize),
    State(usize),
    Param(usize),
}

#[derive(Debug)]
pub enum Argument {
    Given(Node),
    /// The value of this parameter of the caller's.
    Inherited(usize),
}

pub type Arm = ast::Arm<Stmt, Node>;
pub type Seeing = ast::Seeing<Node>;
pub type Match<T> = ast::Match<T, Node>;
pub type Pattern = ast::Pattern<Node>;
pub type Kit = ast::Kit<Node>;
