//! The variables that hold values: behind what can be assigned to, and for what a branch gives.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Var};
use crate::lang::types::{Sort, Type};
use crate::text::names::{advise, fold};

/// A run of variables, or the part of one that some indices have picked.
#[derive(Clone)]
pub struct Store<'a> {
    pub vars: Range<Var>,
    /// Where the part begins in the run.
    pub offset: Expr,
    /// The part's length, then that of each list inside it. Empty for a single value.
    pub lengths: Vec<usize>,
    /// If it holds words or rows, the variables give their positions among these.
    pub words: Option<Rc<Words<'a>>>,
}

pub struct Words<'a> {
    pub options: Rc<[Value<'a>]>,
    positions: FxHashMap<String, i32>,
}

impl<'a> Words<'a> {
    /// All that a variable of this type can hold. Rows come first, so that a word names its row.
    pub fn of(ty: &Type) -> Self {
        let rows = ty.sorts().filter_map(|sort| if let Sort::Row(table) = sort { Some(table) } else { None });
        let words = ty.words().map(|word| Value::Word(word.into()));
        let may_be_empty = ty.sorts().any(|sort| matches!(sort, Sort::Nothing | Sort::Cell(..)));
        let (mut options, mut positions) = (Vec::new(), FxHashMap::default());
        for option in rows.flat_map(Value::rows).chain(words).chain(may_be_empty.then_some(Value::Nothing)) {
            positions.entry(option.text().map(fold).unwrap_or_default()).or_insert_with(|| {
                options.push(option);
                options.len() as i32 - 1
            });
        }
        Self { options: options.into(), positions }
    }

    pub fn position(&self, value: &Value, span: &Span) -> Result<i32> {
        let text = match value {
            Value::Nothing => "",
            _ => value.text().ok_or_else(|| value.is_not("a word, as this began with one,", span))?,
        };
        let by_alias = || match self.options.first() {
            Some(Value::Row(table, _)) => table.find(text).map(|row| row as i32),
            _ => None,
        };
        self.positions.get(&fold(text)).copied().or_else(by_alias).ok_or_else(|| {
            let known = self.options.iter().filter_map(Value::text);
            span.error(format!("this cannot be \"{text}\"")).help_if(advise(text, known))
        })
    }
}

/// Fixed values, each once, by their identities.
pub type Options<'a> = IndexMap<String, Value<'a>, FxBuildHasher>;

/// A φ node, as in SSA form. It gathers the one value that the arms of a branch, or the
/// `return`s of a function, give.
#[derive(Clone, Default)]
pub struct Phi<'a> {
    /// The `branch_depth` of the code that wants the value.
    branch_depth: usize,
    /// A value that every trial gave.
    pub sure: Option<Value<'a>>,
    pub var: Option<Var>,
    pub has_numbers: bool,
    pub options: Options<'a>,
}

impl Phi<'_> {
    pub fn at(branch_depth: usize) -> Self {
        Self { branch_depth, ..Self::default() }
    }

    pub fn is_sure_at(&self, branch_depth: usize) -> bool {
        self.branch_depth == branch_depth
    }
}
