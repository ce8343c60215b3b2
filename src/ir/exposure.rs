//! What each loop reads before setting it, which liveness must know before it enters the loop.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Stmt, Var};

#[derive(Default)]
pub struct Exposure {
    /// The variables that it may read before it has set them.
    pub reads: FxHashSet<Var>,
    /// Those that it is sure to set if it runs to its end.
    pub sets: FxHashSet<Var>,
    /// For a loop, those that it has set by the time that it can first be left.
    pub always_sets: FxHashSet<Var>,
}

/// The exposure of every loop's and pool's body, by the address of its statement.
pub type Exposures = FxHashMap<*const Stmt, Exposure>;

impl Exposure {
    /// That of a block. Those of the loops and pools in it are added to `inner`.
    pub fn of(body: &[Stmt], inner: &mut Exposures) -> Self {
        let (mut own, mut can_leave) = (Self::default(), false);
        for stmt in body {
            stmt.reads(&mut |var| own.read([&var]));
            match stmt {
                Stmt::Set(var, _) => _ = own.sets.insert(*var),
                Stmt::If(_, then, otherwise) => {
                    let (then, otherwise) = (Self::of(then, inner), Self::of(otherwise, inner));
                    own.read(then.reads.iter().chain(&otherwise.reads));
                    own.sets.extend(then.sets.intersection(&otherwise.sets));
                }
                Stmt::Loop { body, .. } => {
                    let pass = Self::of(body, inner);
                    own.read(&pass.reads);
                    own.sets.extend(&pass.always_sets);
                    inner.insert(stmt, pass);
                }
                Stmt::Pool(pool, body) => {
                    let mut draw = Self::of(body, inner);
                    draw.read([&pool.value]);
                    own.read(&draw.reads);
                    own.sets.insert(pool.total);
                    inner.insert(stmt, draw);
                }
                Stmt::Leave(_) if !can_leave => (own.always_sets, can_leave) = (own.sets.clone(), true),
                Stmt::Leave(_) | Stmt::SetElement { .. } | Stmt::Fail(_) => {}
            }
        }
        own
    }

    fn read<'v>(&mut self, vars: impl IntoIterator<Item = &'v Var>) {
        self.reads.extend(vars.into_iter().filter(|var| !self.sets.contains(var)));
    }
}
