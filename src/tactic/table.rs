//! A tactic in the rule's own terms: for each choice, the states that come up and what to do in them.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Problem;
use super::mdp::Mdp;
use super::rules::Short;
use super::seeing::ProperPolicy;
use crate::ir::{Expr, Halt, Observable, Var};
use crate::solve::RowSet;

/// The cell of a value that does not exist, or no longer matters, where a choice is made.
pub const ABSENT: i32 = i32::MIN;

#[derive(Debug)]
pub struct Table {
    /// What the rule calls the number that is chosen, if it has a name for it.
    pub name: Option<String>,
    pub line: usize,
    /// None, if a number is chosen.
    pub arms: Vec<String>,
    /// The values that differ from one state to another.
    pub columns: Vec<Column>,
    /// For each state, a cell for each column.
    pub(super) rows: RowSet,
    pub picks: Vec<i32>,
    pub short: Short,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    /// What its cells stand for; none if they are plain numbers.
    pub words: Vec<String>,
    /// Those that come up, in order.
    pub cells: Vec<i32>,
}

impl Column {
    pub fn text(&self, cell: i32) -> String {
        let number = || if cell == ABSENT { String::new() } else { cell.to_string() };
        self.words.get(cell as usize).cloned().unwrap_or_else(number)
    }
}

impl Table {
    pub fn row(&self, at: usize) -> &[i32] {
        self.rows.row(at)
    }

    /// An arm's name, or a number.
    pub fn text(&self, pick: i32) -> String {
        self.arms.get(pick as usize).cloned().unwrap_or_else(|| pick.to_string())
    }
}

/// Works out the cells of a choice's table at any of its nodes.
pub struct Reader<'g> {
    mdp: &'g Mdp,
    /// For each choice point of any choice, the value of each column.
    cells: Vec<Vec<Expr>>,
    vars: Vec<i32>,
    row: Vec<i32>,
}

impl Reader<'_> {
    pub fn row(&mut self, node: usize) -> Result<&[i32], Halt> {
        self.mdp.load(node, &mut self.vars);
        self.row.clear();
        for cell in self.mdp.location(node).choice_point.iter().flat_map(|&at| &self.cells[at]) {
            self.row.push(cell.value(&self.vars)?);
        }
        Ok(&self.row)
    }
}

/// A table that has no short form yet.
pub struct Draft<'g> {
    pub table: Table,
    pub reader: Reader<'g>,
    /// The nodes that come up, each with its row.
    pub nodes: Vec<(usize, usize)>,
}

/// The table of a choice, unless it never comes up. It shows only what has a name, if that is enough.
pub fn of<'g>(
    problem: &Problem,
    mdp: &'g Mdp,
    found: &ProperPolicy,
    choice: usize,
) -> Result<Option<Draft<'g>>, Halt> {
    let nodes = found.occupancy.reached().filter(|&node| problem.choice_at(mdp, node) == Some(choice));
    let nodes: Vec<usize> = nodes.collect();
    if nodes.is_empty() {
        return Ok(None);
    }
    let own = &problem.choices.all[choice];
    let mut choice_points =
        problem.choices.choice_points.iter().filter(|choice_point| choice_point.choice == choice);
    let chosen = choice_points.find_map(|choice_point| problem.observable_of(choice_point.pick));
    let draft = |shows_all| {
        let (columns, mut reader) = columns(problem, mdp, choice, &nodes, shows_all)?;
        let (mut rows, mut picks, mut placed) = (RowSet::new(columns.len()), Vec::new(), Vec::new());
        for &node in &nodes {
            let (row, is_new) = rows.insert(reader.row(node)?);
            picks.extend(is_new.then(|| found.pick(mdp, node)));
            placed.push((node, row));
        }
        let (name, line, arms) = (chosen.map(|it| it.name.clone()), own.span.line(), own.arms.clone());
        let table = Table { name, line, arms, columns, rows, picks, short: Short::default() };
        Ok(Draft { table, reader, nodes: placed })
    };
    let named = draft(false)?;
    let is_enough = named.nodes.iter().all(|&(node, row)| named.table.picks[row] == found.pick(mdp, node));
    if is_enough { Ok(Some(named)) } else { draft(true).map(Some) }
}

/// The values that differ among some nodes of a choice.
fn columns<'g>(
    problem: &Problem,
    mdp: &'g Mdp,
    choice: usize,
    nodes: &[usize],
    shows_all: bool,
) -> Result<(Vec<Column>, Reader<'g>), Halt> {
    let choice_points = &problem.choices.choice_points;
    let mut all = IndexMap::<String, (Observable, Vec<Expr>)>::new();
    for location in &mdp.locations {
        let Some(at) = location.choice_point.filter(|&at| choice_points[at].choice == choice) else {
            continue;
        };
        let mut names = FxHashSet::default();
        for observable in choice_points[at]
            .seen
            .clone()
            .unwrap_or_else(|| observables(problem, at, &location.vars, shows_all))
        {
            let numbered = (2..).map(|number| format!("{} {number}", observable.name));
            let name =
                [observable.name.clone()].into_iter().chain(numbered).find(|name| names.insert(name.clone()));
            let absent = || (observable.clone(), vec![Expr::Const(ABSENT); choice_points.len()]);
            all.entry(name.unwrap_or_default()).or_insert_with(absent).1[at] = observable.value.clone();
        }
    }
    let reader = |all: &IndexMap<_, (_, Vec<Expr>)>| Reader {
        mdp,
        cells: (0..choice_points.len())
            .map(|at| all.values().map(|column| column.1[at].clone()).collect())
            .collect(),
        vars: vec![0; problem.vars],
        row: Vec::new(),
    };
    let (mut found, mut whole) = (vec![FxHashSet::default(); all.len()], reader(&all));
    for &node in nodes {
        found.iter_mut().zip(whole.row(node)?).for_each(|(found, &cell)| _ = found.insert(cell));
    }
    let (mut found, mut columns) = (found.into_iter(), Vec::new());
    all.retain(|name, (observable, _)| {
        let cells = found.next().into_iter().flatten().sorted().collect_vec();
        let words = match cells.strip_prefix(&[ABSENT]).unwrap_or(&cells) {
            [] | [_] => return false,
            _ if observable.is_word => problem.choices.words.clone(),
            [0, 1] if observable.is_truth => vec!["no".into(), "yes".into()],
            _ => Vec::new(),
        };
        columns.push(Column { name: name.clone(), words, cells });
        true
    });
    Ok((columns, reader(&all)))
}

/// What can be said of the state at a choice point, at which these variables matter.
fn observables(problem: &Problem, at: usize, state: &[Var], shows_all: bool) -> Vec<Observable> {
    let choice_point = &problem.choices.choice_points[at];
    let plain = |name: &str, value| Observable { name: name.into(), value, is_word: false, is_truth: false };
    let (mut observables, mut vars) = (Vec::new(), vec![0; problem.vars]);
    for &var in state {
        let unnamed = || shows_all.then(|| plain("unnamed", Expr::Var(var)));
        observables.extend(problem.observable_of(var).cloned().or_else(unnamed));
    }
    let is_fixed = |observable: &&Observable| {
        let mut is_fixed = true;
        observable.value.reads(&mut |_| is_fixed = false);
        is_fixed
    };
    observables.extend(choice_point.counters.iter().filter(is_fixed).cloned());
    for (&var, &value) in choice_point.known.iter().filter(|(var, _)| !state.contains(var)).sorted() {
        vars[var] = value;
        let fixed = |observable: &Observable| {
            Some(Observable { value: Expr::Const(observable.value.value(&vars).ok()?), ..observable.clone() })
        };
        observables.extend(problem.observable_of(var).and_then(fixed));
    }
    let earlier =
        problem.choices.choice_points[..at].iter().filter(|other| other.choice == choice_point.choice);
    observables.extend(shows_all.then(|| plain("call", Expr::Const(1 + earlier.count() as i32))));
    observables
}
