//! A slice as the solver walks it, with the stretches marked that can be worked out apart.

use std::collections::BTreeSet;

use crate::ir::flow::{Action, Step};
use crate::ir::{Expr, Pool, SiteId, Stmt, Update, Var};

/// The most statements that are gathered into one stretch, and how deep such stretches nest.
const LONGEST_STRETCH: usize = 64;
const DEEPEST_STRETCH: usize = 6;

pub enum Node {
    /// An assignment with no draw in it.
    Set {
        var: Var,
        value: Expr,
        added: bool,
        dying: Vec<Var>,
    },
    /// Moves the spare variable into an array.
    Store {
        vars: std::ops::Range<Var>,
        index: Var,
        dying: Vec<Var>,
    },
    Pool {
        pool: Pool,
        body: Vec<Node>,
        shape: Shape,
    },
    /// An assignment that draws. It writes the one variable of `shape.written`.
    Draw {
        value: Expr,
        shape: Shape,
    },
    If {
        condition: Condition,
        arms: [Vec<Node>; 2],
        dying: Vec<Var>,
    },
    Loop {
        body: Vec<Node>,
        counted: bool,
        site: SiteId,
        dying: Vec<Var>,
    },
    Leave {
        condition: Condition,
        dying: Vec<Var>,
    },
    Fail(SiteId),
    /// Code that draws, and that can be worked out once for each value of its keys.
    Stretch {
        body: Vec<Node>,
        shape: Shape,
    },
}

pub struct Condition {
    pub truth: Expr,
    pub reads: Vec<Var>,
    /// Present if it draws.
    pub shape: Option<Shape>,
}

/// How some code depends on the state and changes it.
pub struct Shape {
    /// Which cache holds its kernels.
    pub id: usize,
    /// The variables that decide what it does.
    pub keys: Vec<Var>,
    /// Those that it only adds to, so that its effect is the same whatever they hold.
    pub added: Vec<Var>,
    pub written: Vec<Var>,
    pub dying: Vec<Var>,
}

pub struct Planner {
    /// A variable that the slice does not use.
    pub spare: Var,
    pub stretches: bool,
    pub shapes: usize,
}

impl Planner {
    pub fn block(&mut self, mut steps: &[Step], depth: usize) -> Vec<Node> {
        let mut nodes = Vec::new();
        while !steps.is_empty() {
            let length = if self.stretches && depth < DEEPEST_STRETCH { stretch_length(steps) } else { 1 };
            let (stretch, rest) = steps.split_at(length);
            let mut body = Vec::new();
            if let Action::SetElement { value, .. } = stretch[0].action {
                body.push(match value.draws() {
                    true => Node::Draw {
                        value: value.clone(),
                        shape: self.reading(value, self.spare, Vec::new()),
                    },
                    false => {
                        Node::Set { var: self.spare, value: value.clone(), added: false, dying: Vec::new() }
                    }
                });
            }
            body.push(self.step(&stretch[0], depth));
            body.extend(self.block(&stretch[1..], depth + 1));
            let compound = length > 1 || matches!(stretch[0].action, Action::If(..) | Action::Loop { .. });
            if self.stretches && compound && stretch.iter().any(|step| draws(step.stmt)) {
                nodes.push(Node::Stretch { body, shape: self.shape(stretch) });
            } else {
                nodes.extend(body);
            }
            steps = rest;
        }
        nodes
    }

    fn step(&mut self, step: &Step, depth: usize) -> Node {
        let dying = step.uses.dying.clone();
        match &step.action {
            Action::Set(var, value) if !value.draws() => {
                Node::Set { var: *var, value: (*value).clone(), added: addition(step.stmt).is_some(), dying }
            }
            Action::Set(var, value) => match addition(step.stmt).filter(|_| self.stretches) {
                Some(Update { op, amount, site, .. }) => {
                    let sum = Expr::binary(op, Expr::Var(*var), Expr::Var(self.spare), site);
                    let draw = Node::Draw {
                        value: amount.clone(),
                        shape: self.reading(amount, self.spare, Vec::new()),
                    };
                    let add = Node::Set {
                        var: *var,
                        value: sum,
                        added: true,
                        dying: [dying, vec![self.spare]].concat(),
                    };
                    Node::Stretch { body: vec![draw, add], shape: self.shape(std::slice::from_ref(step)) }
                }
                None => Node::Draw { value: (*value).clone(), shape: self.reading(value, *var, dying) },
            },
            Action::SetElement { vars, index, .. } => {
                Node::Store { vars: vars.clone(), index: *index, dying }
            }
            Action::Pool(pool, body) => {
                let mut shape = self.reading(&Expr::Const(0), pool.total, dying);
                shape.keys.clone_from(&step.uses.inputs);
                Node::Pool { pool: *pool, body: self.block(&body.steps, 0), shape }
            }
            Action::If(condition, arms) => Node::If {
                condition: self.condition(condition),
                arms: [self.block(&arms[0].steps, depth), self.block(&arms[1].steps, depth)],
                dying,
            },
            Action::Loop { body, counted, site } => {
                Node::Loop { body: self.block(&body.steps, 0), counted: *counted, site: *site, dying }
            }
            Action::Leave(condition) => Node::Leave { condition: self.condition(condition), dying },
            Action::Fail(site) => Node::Fail(*site),
        }
    }

    fn condition(&mut self, condition: &Expr) -> Condition {
        let shape = condition.draws().then(|| self.reading(condition, self.spare, Vec::new()));
        Condition { truth: condition.clone().truth(), reads: reads(condition), shape }
    }

    fn reading(&mut self, value: &Expr, into: Var, dying: Vec<Var>) -> Shape {
        self.shapes += 1;
        Shape { id: self.shapes - 1, keys: reads(value), added: Vec::new(), written: vec![into], dying }
    }

    fn shape(&mut self, steps: &[Step]) -> Shape {
        let [mut seen, mut inputs, mut outputs, mut dead, mut used] = [const { BTreeSet::new() }; 5];
        for Step { stmt, uses, .. } in steps {
            inputs.extend(uses.inputs.iter().filter(|var| !seen.contains(*var)));
            seen.extend(&uses.touched);
            outputs.extend(&uses.outputs);
            dead.retain(|var| uses.touched.binary_search(var).is_err());
            dead.extend(&uses.dying);
            stmt.walk(&mut |stmt| note_uses(stmt, &mut used));
        }
        let (added, written): (Vec<Var>, _) = outputs.difference(&dead).partition(|var| !used.contains(var));
        let keys = inputs.into_iter().filter(|var| added.binary_search(var).is_err()).collect();
        self.shapes += 1;
        Shape { id: self.shapes - 1, keys, added, written, dying: dead.into_iter().collect() }
    }
}

fn addition(stmt: &Stmt) -> Option<Update<'_>> {
    stmt.as_update().filter(Update::is_addition)
}

/// Notes the variables that a statement uses in any way but by adding to them.
fn note_uses(stmt: &Stmt, used: &mut BTreeSet<Var>) {
    if let Some(addition) = addition(stmt) {
        return used.extend(reads(addition.amount));
    } else if let Stmt::Pool(pool, _) = stmt {
        used.insert(pool.value);
    }
    used.extend(stmt.sets());
    stmt.reads(&mut |var| _ = used.insert(var));
}

fn reads(expr: &Expr) -> Vec<Var> {
    let mut vars = Vec::new();
    expr.reads(&mut |var| vars.push(var));
    vars.sort_unstable();
    vars.dedup();
    vars
}

fn draws(stmt: &Stmt) -> bool {
    let mut found = false;
    stmt.walk(&mut |stmt| found |= stmt.expr().is_some_and(Expr::draws));
    found
}

/// How many steps it takes for the variables that the first one brings into being, and those
/// made from them, to be used up. They then never multiply the states of the code around.
fn stretch_length(steps: &[Step]) -> usize {
    let mut alive = BTreeSet::new();
    let mut length = 1;
    for (at, Step { action, uses, .. }) in steps.iter().enumerate().take(LONGEST_STRETCH) {
        if matches!(action, Action::Leave(_)) || (at > 0 && alive.is_empty()) {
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
