//! Independent variables, held in tables of their own until the code brings them together.
//!
//! Two draws of 4,000 values each are then two tables of 4,000 states, not one of 16 million. If
//! all that the code does with them is add them, they are never joined at all.

use super::state::Walk;
use crate::ir::{Expr, Halt, Var};
use crate::solve::draws::{self, Chances};
use crate::solve::obstacle::Cause;
use crate::solve::plan::{Kind, Node};
use crate::solve::table::{Column, States};

/// Tables are joined without a second thought if they make fewer states than this.
const SMALL: u64 = 2048;

/// The product of some tables. No variable varies in more than one.
struct Factors {
    /// It also holds the true value of each variable that varies in none.
    main: States,
    others: Vec<States>,
}

impl Factors {
    /// The tables in which some of these variables vary.
    fn involved(&self, vars: &[Var]) -> impl Iterator<Item = &States> {
        self.others.iter().chain([&self.main]).filter(move |table| table.varies_in(vars))
    }

    fn are_costly_to_join(&self, vars: &[Var], small: u64) -> bool {
        !self.others.is_empty()
            && self.involved(vars).count() > 1
            && self.involved(vars).fold(1, |size: u64, table| size.saturating_mul(table.len() as u64))
                >= small
    }
}

impl Walk<'_, '_> {
    pub(super) fn run(&mut self, nodes: &[Node], states: States) -> Result<States, Halt> {
        let mut factors = Factors { main: states, others: Vec::new() };
        self.advance(nodes, &mut factors)?;
        factors.others.iter().try_fold(factors.main, |all, table| match all.is_empty() {
            true => Ok(all),
            false => all.product(table, self.budget),
        })
    }

    fn advance(&mut self, nodes: &[Node], factors: &mut Factors) -> Result<(), Halt> {
        for node in nodes {
            if factors.main.is_empty() {
                break;
            }
            let is_costly = factors.are_costly_to_join(&node.touched, self.tuning.threshold(SMALL));
            match &node.kind {
                Kind::Region { body, effect } => {
                    let (mut applied, mut count) = (false, 0);
                    if !is_costly {
                        self.on_table(node, factors, |walk, table| {
                            let spread = walk.by_kernels(body, effect, &table)?;
                            (applied, count) = (spread.is_some(), table.len() as u64);
                            Ok(spread.unwrap_or(table))
                        })?;
                    }
                    if !applied {
                        let began = self.budget.spent();
                        self.advance(body, factors)?;
                        self.caches.of[effect.id].walk_cost =
                            (self.budget.spent() - began).checked_div(count);
                    }
                }
                Kind::Set { var, value, added, .. }
                    if is_costly && self.combine(node, *var, value, *added, factors)? => {}
                _ => self.on_table(node, factors, |walk, table| walk.node(node, table))?,
            }
        }
        Ok(())
    }

    /// Joins the tables that a node needs, and runs a job on them alone.
    fn on_table(
        &mut self,
        node: &Node,
        factors: &mut Factors,
        job: impl FnOnce(&mut Self, States) -> Result<States, Halt>,
    ) -> Result<(), Halt> {
        let Factors { main, others } = factors;
        self.budget.spend((others.len() * node.touched.len()) as u64)?;
        let needed: Vec<States> = others.extract_if(.., |table| table.varies_in(&node.touched)).collect();
        let is_apart = self.tuning.factors
            && (node.draws || !needed.is_empty())
            && main.len() > 1
            && !main.varies_in(&node.touched);
        let mut table = if is_apart { main.common() } else { std::mem::take(main) };
        for other in needed {
            table = table.product(&other, self.budget)?;
        }
        if !is_apart {
            *main = job(self, table)?;
            return Ok(());
        }
        self.budget.spend(table.cost(0))?;
        // A variable that is only carried along may lose all its values but one to a cut.
        let changed: Vec<Var> = table.varying().chain(node.touched.iter().copied()).collect();
        let apart = self.isolated(|walk| job(walk, table))?;
        self.reach = self.reach.max(apart.reach);
        if apart.cut.any() {
            self.cut.absorb(apart.cut, main.mass());
        }
        factors.take_in(apart.result, &changed);
        Ok(())
    }

    /// Works out an assignment without a join, by taking each table that it uses up as a draw.
    /// Says whether that could be done.
    fn combine(
        &mut self,
        node: &Node,
        var: Var,
        value: &Expr,
        added: bool,
        factors: &mut Factors,
    ) -> Result<bool, Halt> {
        let is_used_up = |read: Var| (read == var || node.dying.contains(&read)) && is_read_once(value, read);
        let (mut loose, mut bound): (Vec<(Var, Chances)>, _) = (Vec::new(), Vec::new());
        for table in factors.involved(&node.touched) {
            match table.varying().collect::<Vec<_>>()[..] {
                [only] if is_used_up(only) => loose.push((only, table.chances(only, self.budget)?)),
                ref vars => bound.extend(vars.iter().filter(|var| node.touched.contains(var)).copied()),
            }
        }
        let read = |read: Var| match loose.iter().find(|loose| loose.0 == read) {
            Some(loose) => loose.1.clone(),
            None => vec![(factors.main.vars[read].bounds.low, 1.0)],
        };
        let mut result = match value {
            _ if bound.is_empty() => {
                let chances = draws::of(value, &read, self.budget);
                let (values, weights): (_, Vec<f64>) =
                    self.budget.blame(Cause::Combinations, chances)?.into_iter().unzip();
                let mut result = States { weights: weights.into(), ..States::start(factors.main.vars.len()) };
                result.vars[var] = Column::new(values);
                self.reach = self.reach.max(if added { result.vars[var].reach() } else { 0 });
                result
            }
            Expr::Binary { op, left, right, .. } if added && bound == [var] => {
                let amount =
                    draws::of(if **left == Expr::Var(var) { right } else { left }, &read, self.budget)?;
                let table = factors.involved(&bound).next().expect("the variable varies in some table");
                let Some(result) = self.add_to(var, *op, amount, table)? else { return Ok(false) };
                result
            }
            _ => return Ok(false),
        };
        factors.others.retain(|table| !table.varies_in(&node.touched));
        if factors.main.varies_in(&node.touched) {
            factors.main = factors.main.common();
        }
        factors.main.forget(&node.dying);
        result = self.forget(result, &node.dying, false)?;
        factors.take_in(result, &[var]);
        Ok(true)
    }
}

impl Factors {
    /// Takes in a table that holds the newest values of `changed`.
    fn take_in(&mut self, table: States, changed: &[Var]) {
        if table.is_empty() {
            self.main = table;
            return;
        }
        for &var in changed {
            self.main.vars[var] = Column::same(table.vars[var].bounds.single().unwrap_or(0));
        }
        if table.varying().next().is_some() {
            self.others.push(table);
        } else if let mass = table.mass()
            && mass != 1.0
        {
            self.main.weights.iter_mut().for_each(|weight| *weight *= mass);
        }
    }
}

/// Whether an expression reads a variable in one place, and not as part of an array.
fn is_read_once(expr: &Expr, var: Var) -> bool {
    let (mut plainly, mut in_all) = (0, 0);
    expr.walk(&mut |part| plainly += usize::from(*part == Expr::Var(var)));
    expr.reads(&mut |read| in_all += usize::from(read == var));
    (plainly, in_all) == (1, 1)
}
