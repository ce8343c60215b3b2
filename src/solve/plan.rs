//! A slice as the solver walks it, with the regions marked that can be worked out apart.

use std::collections::BTreeSet;
use std::ops::Range;

use super::roles::{Roles, addition, note_uses, reads};
use super::table::Change;
use crate::ir::flow::{Action, Step, Uses};
use crate::ir::{Expr, Pool, SiteId, Stmt, Update, Var};

/// The most statements that are gathered into one region, and how deep such regions nest.
const LONGEST_REGION: usize = 64;
const DEEPEST_REGION: usize = 6;

pub struct Node<'s> {
    pub kind: Kind<'s>,
    /// The variables that it shares with the code around it.
    pub touched: Vec<Var>,
    pub dying: Vec<Var>,
    pub draws: bool,
}

pub enum Kind<'s> {
    /// An assignment, with an effect if it draws. `added` if it only adds to the variable.
    Set {
        var: Var,
        value: Expr,
        added: bool,
        effect: Option<Effect>,
    },
    /// Moves a variable into an array.
    Store {
        vars: Range<Var>,
        index: Var,
        from: Var,
    },
    If {
        condition: Condition,
        arms: [Vec<Node<'s>>; 2],
    },
    Loop(Box<Loop<'s>>),
    Pool {
        pool: Pool,
        body: Vec<Node<'s>>,
        effect: Effect,
    },
    Fail(SiteId),
    /// Code that draws, and that can be worked out once for each value of its keys.
    Region {
        body: Vec<Node<'s>>,
        effect: Effect,
    },
}

pub struct Loop<'s> {
    pub stmt: &'s Stmt,
    pub segments: Vec<Segment<'s>>,
    /// The segments, in runs between which no variable is alive but the loop's own. A graph has nodes
    /// for each, so that the draws of one pass add to its edges and do not multiply them.
    pub stages: Vec<Range<usize>>,
    pub counted: bool,
    pub site: SiteId,
    pub uses: Uses,
    pub roles: Roles<'s>,
}

/// A loop's body as far as the next test for leaving, and the variables that die in that test.
pub struct Segment<'s> {
    pub nodes: Vec<Node<'s>>,
    pub exit: Option<(Condition, Vec<Var>)>,
}

pub struct Condition {
    pub truth: Expr,
    /// Present if it draws.
    pub effect: Option<Effect>,
}

/// How some code depends on the state and changes it.
pub struct Effect {
    /// Which cache holds its kernels.
    pub id: usize,
    /// The variables that decide what it does.
    pub keys: Vec<Var>,
    /// Those that it overwrites, and those that it only adds to, whatever they hold.
    pub changes: Vec<Change>,
    pub dying: Vec<Var>,
    /// Whether a key is a loop's counter, so that the next pass cannot use this pass's kernels.
    pub is_per_pass: bool,
}

impl Effect {
    /// The variables that it only adds to.
    pub fn added(&self) -> impl Iterator<Item = Var> {
        self.changes.iter().filter(|change| change.added).map(|change| change.var)
    }
}

pub struct Planner {
    /// A variable that the slice does not use.
    spare: Var,
    regions: bool,
    pub effects: usize,
    /// That of the innermost loop.
    counter: Option<Var>,
}

impl Planner {
    pub fn new(spare: Var, regions: bool) -> Self {
        Self { spare, regions, effects: 0, counter: None }
    }

    pub fn block<'s>(&mut self, mut steps: &[Step<'s>], depth: usize) -> Vec<Node<'s>> {
        let mut nodes = Vec::new();
        while !steps.is_empty() {
            let length = if self.regions && depth < DEEPEST_REGION { region_length(steps) } else { 1 };
            let (region, rest) = steps.split_at(length);
            let mut body = self.step(&region[0], depth);
            body.extend(self.block(&region[1..], depth + 1));
            let is_compound = body.len() > 1
                || match region[0].action {
                    // A test of the counter goes another way at each pass, so only its arms are worth keeping.
                    Action::If(test, _) => {
                        test.draws() || self.counter.is_none_or(|counter| !test.mentions(counter))
                    }
                    Action::Loop { .. } => true,
                    _ => length > 1,
                };
            if self.regions && is_compound && body.iter().any(|node| node.draws) {
                nodes.push(self.region(region, body));
            } else {
                nodes.extend(body);
            }
            steps = rest;
        }
        nodes
    }

    fn step<'s>(&mut self, step: &Step<'s>, depth: usize) -> Vec<Node<'s>> {
        let Uses { touched, dying, .. } = step.uses.clone();
        let any_draws = |nodes: &[Node]| nodes.iter().any(|node| node.draws);
        let (kind, draws) = match &step.action {
            // The amount is drawn on its own, so that its kernel does not depend on the total.
            Action::Set(_, value)
                if let Some(Update { var, op, amount, site }) = addition(step.stmt)
                    && value.draws() =>
            {
                let value = Expr::binary(op, Expr::Var(var), Expr::Var(self.spare), site);
                return self.through_spare(
                    amount,
                    Kind::Set { var, value, added: true, effect: None },
                    &step.uses,
                );
            }
            Action::Set(var, value) => {
                (self.set(*var, value, addition(step.stmt).is_some(), &dying), value.draws())
            }
            Action::SetElement { vars, index, value } => {
                let store = Kind::Store { vars: vars.clone(), index: *index, from: self.spare };
                return self.through_spare(value, store, &step.uses);
            }
            Action::If(condition, arms) => {
                let arms = [self.block(&arms[0].steps, depth), self.block(&arms[1].steps, depth)];
                let draws = condition.draws() || arms.iter().any(|arm| any_draws(arm));
                (Kind::If { condition: self.condition(condition), arms }, draws)
            }
            &Action::Loop { ref body, counted, site } => {
                let plan = self.repetition(step, &body.steps, counted, site);
                let draws = plan.segments.iter().any(|Segment { nodes, exit }| {
                    any_draws(nodes) || exit.iter().any(|exit| exit.0.effect.is_some())
                });
                (Kind::Loop(Box::new(plan)), draws)
            }
            Action::Pool(pool, body) => {
                let effect = self.assignment(step.uses.inputs.clone(), pool.total, &dying);
                (Kind::Pool { pool: *pool, body: self.block(&body.steps, 0), effect }, true)
            }
            Action::Leave(_) => unreachable!("an exit ends a segment"),
            Action::Fail(site) => (Kind::Fail(*site), false),
        };
        vec![Node { kind, touched, dying, draws }]
    }

    fn repetition<'s>(
        &mut self,
        step: &Step<'s>,
        body: &[Step<'s>],
        counted: bool,
        site: SiteId,
    ) -> Loop<'s> {
        let roles = Roles::of(step.stmt.blocks()[0], &step.uses.inputs);
        let outer = std::mem::replace(&mut self.counter, roles.counter.as_ref().map(|counter| counter.var));
        let parts = body.split_inclusive(|step| matches!(step.action, Action::Leave(_)));
        let mut segments: Vec<Segment> = parts.map(|part| self.segment(part)).collect();
        self.counter = outer;
        let mut stages = Vec::from_iter(Some(0..segments.len()));
        if roles.states_recur(counted) {
            (segments, stages) = in_stages(segments, &step.uses);
        }
        Loop { stmt: step.stmt, segments, stages, counted, site, uses: step.uses.clone(), roles }
    }

    fn segment<'s>(&mut self, steps: &[Step<'s>]) -> Segment<'s> {
        match steps.split_last() {
            Some((Step { action: Action::Leave(condition), uses, .. }, earlier)) => Segment {
                nodes: self.block(earlier, 0),
                exit: Some((self.condition(condition), uses.dying.clone())),
            },
            _ => Segment { nodes: self.block(steps, 0), exit: None },
        }
    }

    fn set<'s>(&mut self, var: Var, value: &Expr, added: bool, dying: &[Var]) -> Kind<'s> {
        let effect = value.draws().then(|| self.assignment(reads(value), var, dying));
        Kind::Set { var, value: value.clone(), added, effect }
    }

    /// Works a value out into the spare variable, which `then` uses up.
    fn through_spare<'s>(&mut self, value: &Expr, then: Kind<'s>, uses: &Uses) -> Vec<Node<'s>> {
        let with_spare = |vars: &[Var]| [vars, &[self.spare]].concat();
        let second = Node {
            kind: then,
            touched: with_spare(&uses.touched),
            dying: with_spare(&uses.dying),
            draws: false,
        };
        let (touched, kind) = (with_spare(&reads(value)), self.set(self.spare, value, false, &[]));
        vec![Node { kind, touched, dying: Vec::new(), draws: value.draws() }, second]
    }

    fn condition(&mut self, condition: &Expr) -> Condition {
        let effect = condition.draws().then(|| self.assignment(reads(condition), self.spare, &[]));
        Condition { truth: condition.clone().truth(), effect }
    }

    fn assignment(&mut self, keys: Vec<Var>, var: Var, dying: &[Var]) -> Effect {
        let change = (!dying.contains(&var)).then_some(Change { var, added: false });
        self.effect(keys, Vec::from_iter(change), dying.to_vec())
    }

    fn effect(&mut self, keys: Vec<Var>, changes: Vec<Change>, dying: Vec<Var>) -> Effect {
        let is_per_pass = self.counter.is_some_and(|counter| keys.contains(&counter));
        self.effects += 1;
        Effect { id: self.effects - 1, keys, changes, dying, is_per_pass }
    }

    fn region<'s>(&mut self, steps: &[Step], body: Vec<Node<'s>>) -> Node<'s> {
        let [mut seen, mut inputs, mut outputs, mut dead, mut used] = [const { BTreeSet::new() }; 5];
        for Step { stmt, uses, .. } in steps {
            inputs.extend(uses.inputs.iter().filter(|var| !seen.contains(*var)));
            seen.extend(&uses.touched);
            outputs.extend(&uses.outputs);
            dead.retain(|var| uses.touched.binary_search(var).is_err());
            dead.extend(&uses.dying);
            note_uses(stmt, &mut used);
        }
        let changes: Vec<_> =
            outputs.difference(&dead).map(|&var| Change { var, added: !used.contains(&var) }).collect();
        changes.iter().filter(|change| change.added).for_each(|change| _ = inputs.remove(&change.var));
        let (touched, dying) = (Vec::from_iter(seen), Vec::from_iter(dead));
        let effect = self.effect(Vec::from_iter(inputs), changes, dying.clone());
        Node { kind: Kind::Region { body, effect }, touched, dying, draws: true }
    }
}

/// Ends a stage before each node that draws, if the stage has drawn and nothing of it is still alive.
fn in_stages<'s>(segments: Vec<Segment<'s>>, uses: &Uses) -> (Vec<Segment<'s>>, Vec<Range<usize>>) {
    let (mut shorter, mut stages, mut first) = (Vec::new(), Vec::new(), 0);
    let (mut alive, mut has_drawn) = (BTreeSet::<Var>::new(), false);
    let is_own =
        |var: &&Var| uses.inputs.binary_search(var).is_ok() || uses.outputs.binary_search(var).is_ok();
    for Segment { nodes, exit } in segments {
        let mut run = Vec::new();
        for node in nodes {
            if node.draws && has_drawn && alive.is_empty() {
                shorter.push(Segment { nodes: std::mem::take(&mut run), exit: None });
                stages.push(first..shorter.len());
                first = shorter.len();
            }
            has_drawn |= node.draws;
            alive.extend(node.touched.iter().filter(|var| !is_own(var)));
            node.dying.iter().for_each(|var| _ = alive.remove(var));
            run.push(node);
        }
        exit.iter().flat_map(|exit| &exit.1).for_each(|var| _ = alive.remove(var));
        shorter.push(Segment { nodes: run, exit });
    }
    stages.push(first..shorter.len());
    (shorter, stages)
}

/// How many steps it takes for the variables that the first one brings into being, and those
/// made from them, to be used up. They then never multiply the states of the code around.
fn region_length(steps: &[Step]) -> usize {
    let mut alive = BTreeSet::new();
    let mut length = 1;
    for (at, Step { uses, .. }) in steps.iter().enumerate().take(LONGEST_REGION) {
        if at > 0 && alive.is_empty() {
            break;
        }
        for var in &uses.dying {
            if alive.remove(var) {
                length = at + 1;
            }
        }
        alive.extend(uses.outputs.iter().filter(|var| uses.inputs.binary_search(var).is_err()).copied());
    }
    length
}
