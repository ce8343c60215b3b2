//! Outputs that are solved together, because each would otherwise do the same work.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::roles::reads;
use super::slice::Slicer;
use crate::ir::{self, Expr, Program, Stmt, Var};

/// A value that follows from more variables than this counts as an origin itself.
const MOST_VARS: usize = 16;

/// An equivalence class of outputs, by position: they all follow from the same values by arithmetic
/// alone. It costs no more to solve than one of its members.
pub type Class = Vec<usize>;

/// Where a variable's value comes from, apart from arithmetic.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Origin {
    /// The position of a statement in the program's body, and the variables of it that count.
    stmt: usize,
    vars: Vec<Var>,
    /// Whether that statement holds a loop, or reads what came out of one.
    has_loop: bool,
}

/// The classes in groups. Those of a group come out of one statement, and need all the same code,
/// which has a loop in it. The groups that need no loop come first, as they seldom cost much.
pub fn groups(program: &Program, slicer: &Slicer) -> Vec<Vec<Class>> {
    let origins = origins(program);
    let mut classes = IndexMap::<&Origin, Class>::new();
    for (at, output) in program.outputs.iter().enumerate() {
        classes.entry(&origins[output.var]).or_default().push(at);
    }
    let classes_of = classes.keys().counts_by(|origin| origin.stmt);
    let is_alone = classes.len() == 1;
    let (mut plain, mut groups) = (Vec::new(), IndexMap::<_, Vec<Class>>::new());
    for (origin, class) in classes {
        if is_alone || !origin.has_loop {
            plain.push(vec![class]);
        } else {
            // Only a hash is kept. The code of all waiting groups would take memory by the square of their number.
            let code = (classes_of[&origin.stmt] > 1)
                .then(|| FxBuildHasher.hash_one(&slicer.needs(&origin.vars, None)[1]));
            groups.entry((origin.stmt, code)).or_default().push(class);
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
