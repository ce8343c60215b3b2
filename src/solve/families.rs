//! Outputs that are solved together, because each would otherwise do the same work.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::roles::reads;
use super::slice::Slicer;
use crate::ir::{self, Expr, Program, Stmt, Var};

/// A value that follows from more variables than this counts as an origin itself.
const MOST_VARS: usize = 16;

/// Outputs, by position, that all follow from the same values by arithmetic alone. A family costs
/// no more to solve than one of its members.
pub type Family = Vec<usize>;

/// Where a variable's value comes from, apart from arithmetic.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Origin {
    /// The position of a statement in the program's body, and the variables of it that count.
    stmt: usize,
    vars: Vec<Var>,
}

/// The families in clans. Those of a clan all come out of one statement, and need all the same code,
/// which has a loop in it. The clans that need no loop come first, as they seldom cost much.
pub fn clans(program: &Program, slicer: &Slicer) -> Vec<Vec<Family>> {
    let origins = origins(program);
    let mut families = IndexMap::<&Origin, Family>::new();
    for (at, output) in program.outputs.iter().enumerate() {
        families.entry(&origins[output.var]).or_default().push(at);
    }
    let (mut plain, mut clans) = (Vec::new(), IndexMap::<_, Vec<Family>>::new());
    for (origin, family) in families {
        match slicer.code_with_a_loop(&origin.vars) {
            Some(code) => clans.entry((origin.stmt, FxBuildHasher.hash_one(code))).or_default().push(family),
            None => plain.push(vec![family]),
        }
    }
    plain.into_iter().chain(clans.into_values()).collect()
}

fn origins(program: &Program) -> Vec<Origin> {
    let mut origins: Vec<Origin> =
        (0..program.vars).map(|var| Origin { stmt: usize::MAX, vars: vec![var] }).collect();
    for (at, stmt) in program.body.iter().enumerate() {
        match stmt {
            Stmt::Set(var, value) if let Some(origin) = shared_origin(value, &origins) => {
                origins[*var] = origin
            }
            _ => ir::assigned(std::slice::from_ref(stmt), &mut |var| {
                origins[var] = Origin { stmt: at, vars: vec![var] }
            }),
        }
    }
    origins
}

/// The origin of a value that draws nothing, and reads only what came out of one statement.
fn shared_origin(value: &Expr, origins: &[Origin]) -> Option<Origin> {
    let read: Vec<&Origin> = reads(value).into_iter().map(|var| &origins[var]).collect();
    let stmt = read.first()?.stmt;
    let vars: BTreeSet<Var> = read.iter().flat_map(|origin| &origin.vars).copied().collect();
    let is_shared =
        !value.draws() && read.iter().all(|origin| origin.stmt == stmt) && vars.len() <= MOST_VARS;
    is_shared.then(|| Origin { stmt, vars: Vec::from_iter(vars) })
}
