//! Outputs that are solved together, because each would otherwise do the same work.

use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::roles::reads;
use super::slice::{Needs, Slicer};
use crate::ir::{self, Expr, Program, Stmt, Var};

/// A value that follows from more variables than this counts as an origin itself.
const MOST_VARS: usize = 16;

/// An equivalence class of outputs, by position: they all follow from the same values by arithmetic
/// alone. It costs no more to solve than one of its members.
pub type Class = Vec<usize>;

/// Classes that come out of one statement and need all the same code, which has a loop in it; or one class.
pub struct Group {
    pub classes: Vec<Class>,
    /// What was found of that code in comparing them.
    pub needs: Needs,
}

impl Group {
    pub fn alone(class: Class) -> Self {
        Self { classes: vec![class], needs: Needs::default() }
    }
}

/// Where a variable's value comes from, apart from arithmetic.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Origin {
    /// The position of a statement in the program's body, and the variables of it that count.
    stmt: usize,
    vars: Vec<Var>,
    /// Whether that statement holds a loop, or reads what came out of one.
    has_loop: bool,
}

/// The groups that need no loop come first, as they seldom cost much.
pub fn groups(program: &Program, slicer: &Slicer) -> VecDeque<Group> {
    let origins = origins(program);
    let mut classes = IndexMap::<&Origin, Class>::new();
    for (at, output) in program.outputs.iter().enumerate() {
        classes.entry(&origins[output.var]).or_default().push(at);
    }
    let is_alone = classes.len() == 1;
    let (mut plain, mut groups) = (Vec::new(), IndexMap::new());
    for (origin, class) in classes {
        if is_alone || !origin.has_loop {
            plain.push(Group::alone(class));
        } else {
            let needs = slicer.extended(Needs::default(), &origin.vars, None);
            let key = (origin.stmt, FxBuildHasher.hash_one(needs.places()));
            groups.entry(key).or_insert(Group { classes: Vec::new(), needs }).classes.push(class);
        }
    }
    plain.into_iter().chain(groups.into_values()).collect()
}

fn origins(program: &Program) -> Vec<Origin> {
    let mut origins = vec![Origin::default(); program.vars];
    for (at, stmt) in program.body.iter().enumerate() {
        let mut has_loop = false;
        stmt.walk(&mut |stmt| {
            has_loop |= matches!(stmt, Stmt::Loop { .. });
            stmt.reads(&mut |var| has_loop |= origins[var].has_loop);
        });
        match stmt {
            Stmt::Set(var, value) if let Some(origin) = shared_origin(value, &origins) => {
                origins[*var] = origin
            }
            _ => ir::assigned(std::slice::from_ref(stmt), &mut |var| {
                origins[var] =
                    Origin { stmt: at, vars: vec![var], has_loop: has_loop || origins[var].has_loop }
            }),
        }
    }
    origins
}

/// The origin of a value that draws nothing, and reads only what came out of one statement.
fn shared_origin(value: &Expr, origins: &[Origin]) -> Option<Origin> {
    let read: Vec<&Origin> = reads(value).into_iter().map(|var| &origins[var]).collect();
    let &&Origin { stmt, has_loop, .. } = read.first()?;
    let vars: BTreeSet<Var> = read.iter().flat_map(|origin| &origin.vars).copied().collect();
    let is_shared =
        !value.draws() && read.iter().all(|origin| origin.stmt == stmt) && vars.len() <= MOST_VARS;
    is_shared.then(|| Origin { stmt, vars: Vec::from_iter(vars), has_loop })
}
