//! A few rules that a player can keep in mind, and that come as near to a table as so few can.
//!
//! A tree of tests is grown as in dtControl (Ashok and others, 2020), with each state weighted by its
//! visits and by what a wrong move there loses. It is then pruned, and each leaf becomes a rule.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::mdp::Mdp;
use super::rules::{Rule, Short, nearest};
use super::seeing::ProperPolicy;
use super::table::Table;
use crate::ir::bounds::Bounds;

const MOST_LEAVES: usize = 12;
const DEEPEST: usize = 8;
/// The most states that are looked at, and the most numbers that the rules choose among.
const MOST_STATES: usize = 3000;
const MOST_PICKS: usize = 12;
/// As shares of the mean: what it counts for to differ from the table in every play, even at no loss,
/// and what one more leaf must save.
const FOR_DIFFERING: f64 = 0.02;
const FOR_A_LEAF: f64 = 0.0005;

/// `nodes` are those that come up, each with its row of the table.
pub fn of(mdp: &Mdp, found: &ProperPolicy, table: &Table, nodes: &[(usize, usize)]) -> Short {
    let mut visits = vec![0.0; table.picks.len()];
    nodes.iter().for_each(|&(node, row)| visits[row] += found.occupancy.visits[node]);
    let total: f64 = visits.iter().sum();
    let is_open = |node, pick| mdp.picks(node).contains(&pick);
    let picks = candidates(table, &visits);
    let is_always_open = |&pick: &i32| nodes.iter().all(|&(node, _)| is_open(node, pick));
    let fallback =
        (!table.arms.is_empty()).then(|| picks.iter().copied().find(is_always_open).unwrap_or(picks[0]));

    let (sample, mut states) = (sample(&visits), Vec::new());
    let mut places = vec![None; visits.len()];
    for &(row, _) in &sample {
        places[row] = Some(states.len());
        states.push(State { cells: table.row(row), losses: vec![0.0; picks.len()] });
    }
    let (values, scale) = (&found.policy.values, found.policy.mean_gain().abs().max(1e-9));
    for (node, at) in nodes.iter().filter_map(|&(node, row)| Some((node, places[row]?))) {
        let (own, (row, weight)) = (found.policy.move_at(node), sample[at]);
        let share = (found.occupancy.visits[node] / visits[row]).max(1e-9) * weight.max(1e-9 * total);
        for (loss, &pick) in states[at].losses.iter_mut().zip(&picks) {
            let other = nearest(mdp, node, pick, fallback);
            let lost = (mdp.worth(node, own, values) - mdp.worth(node, other, values)) / scale;
            let lost = if lost.is_finite() { lost } else { 1.0 };
            // A rule that is right only because its arm is shut would mislead.
            let is_right = other == own && (fallback.is_none() || mdp.moves[own].pick == pick);
            *loss += if is_right { 0.0 } else { share * (lost + FOR_DIFFERING / total) };
        }
    }
    states.iter_mut().flat_map(|state| &mut state.losses).for_each(|loss| *loss = loss.max(0.0));

    let trees = grow(&mut states, &mut vec![Bounds::ANY; table.columns.len()], &picks, DEEPEST);
    let cost =
        |tree: &Tree| if tree.loss == 0.0 { -1.0 } else { tree.loss + FOR_A_LEAF * tree.leaves.len() as f64 };
    let leaves = trees.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|tree| tree.leaves);
    let mut rules = merged(leaves.unwrap_or_default());
    let commonest = || {
        picks.iter().rev().copied().max_by_key(|&pick| rules.iter().filter(|rule| rule.pick == pick).count())
    };
    let otherwise = fallback.or_else(commonest).unwrap_or(0);
    rules.retain(|rule| rule.pick != otherwise);
    let mut short = Short { rules, otherwise, overreaches: false };
    short.overreaches = nodes.iter().any(|&(node, row)| !is_open(node, short.pick(table.row(row))));
    short
}

/// The picks that the rules choose among, the commonest first. `visits` are those of each row.
fn candidates(table: &Table, visits: &[f64]) -> Vec<i32> {
    let mut shares = BTreeMap::new();
    table.picks.iter().zip(visits).for_each(|(&pick, visits)| *shares.entry(pick).or_insert(0.0) += visits);
    let commonest = shares.keys().sorted_by(|a, b| f64::total_cmp(&shares[b], &shares[a]));
    // The ends stand for as little and as much as is allowed.
    let ends = shares.keys().take(1).chain(shares.keys().last());
    commonest.take(MOST_PICKS.max(table.arms.len())).chain(ends).copied().unique().collect()
}

/// Some rows, each with the visits that it stands for. If they are many, they are taken at even steps of the visits.
fn sample(visits: &[f64]) -> Vec<(usize, f64)> {
    if visits.len() <= MOST_STATES {
        return visits.iter().copied().enumerate().collect();
    }
    let (step, mut so_far) = (visits.iter().sum::<f64>() / MOST_STATES as f64, 0.5_f64);
    let steps = |(row, visits): (usize, &f64)| {
        let before = so_far.floor();
        so_far += visits / step;
        (so_far.floor() > before).then(|| (row, step * (so_far.floor() - before)))
    };
    visits.iter().enumerate().filter_map(steps).collect()
}

struct State<'t> {
    cells: &'t [i32],
    /// For each pick.
    losses: Vec<f64>,
}

#[derive(Clone)]
struct Tree {
    loss: f64,
    leaves: Vec<Rule>,
}

/// Trees for the states within some ranges: the best that was found of each size, the smallest first.
fn grow(states: &mut [State], ranges: &mut [Bounds], picks: &[i32], depth: usize) -> Vec<Tree> {
    let sums = (0..picks.len()).map(|at| states.iter().map(|state| state.losses[at]).sum::<f64>());
    let (loss, pick) =
        sums.zip(picks).min_by(|a, b| a.0.total_cmp(&b.0)).map_or((0.0, 0), |best| (best.0, *best.1));
    let mut trees = vec![Tree { loss, leaves: vec![Rule { ranges: ranges.to_vec(), pick }] }];
    let Some((column, least)) = (loss > 0.0 && depth > 0).then(|| best_test(states, ranges.len())).flatten()
    else {
        return trees;
    };
    states.sort_by_key(|state| state.cells[column]);
    let (whole, (below, above)) =
        (ranges[column], states.split_at_mut(states.partition_point(|state| state.cells[column] < least)));
    ranges[column] = Bounds { high: least - 1, ..whole };
    let below = grow(below, ranges, picks, depth - 1);
    ranges[column] = Bounds { low: least, ..whole };
    let above = grow(above, ranges, picks, depth - 1);
    ranges[column] = whole;
    for size in 2..=MOST_LEAVES {
        let pairs = below.iter().cartesian_product(&above);
        let pairs = pairs.filter(|(a, b)| a.leaves.len() + b.leaves.len() == size);
        let best = pairs.map(|(a, b)| (a.loss + b.loss, a, b)).min_by(|a, b| a.0.total_cmp(&b.0));
        let better = best.filter(|best| best.0 < trees[trees.len() - 1].loss);
        trees.extend(better.map(|(loss, a, b)| Tree { loss, leaves: [&a.leaves[..], &b.leaves].concat() }));
    }
    trees
}

/// The column and the least value of the upper side that part the states best. The measure is the
/// harmonic sum of a side's losses, which for two picks is Gini's impurity.
fn best_test(states: &mut [State], columns: usize) -> Option<(usize, i32)> {
    let mut best: Option<(f64, usize, i32)> = None;
    for column in 0..columns {
        states.sort_by_key(|state| state.cells[column]);
        let impurities = |states: &mut dyn Iterator<Item = &State>| {
            let mut sums = Vec::new();
            let with = |state: &State| {
                sums.resize(state.losses.len(), 0.0);
                sums.iter_mut().zip(&state.losses).for_each(|(sum, loss)| *sum += loss);
                1.0 / sums.iter().map(|sum: &f64| 1.0 / sum).sum::<f64>()
            };
            states.map(with).collect::<Vec<f64>>()
        };
        let (below, above) = (impurities(&mut states.iter()), impurities(&mut states.iter().rev()));
        for at in (1..states.len()).filter(|&at| states[at - 1].cells[column] < states[at].cells[column]) {
            let impurity = below[at - 1] + above[states.len() - 1 - at];
            if best.is_none_or(|best| impurity < best.0 * (1.0 - 1e-9)) {
                best = Some((impurity, column, states[at].cells[column]));
            }
        }
    }
    best.map(|best| (best.1, best.2))
}

/// Joins the rules that have one pick and lie side by side.
fn merged(mut rules: Vec<Rule>) -> Vec<Rule> {
    let joined = |a: &Rule, b: &Rule| {
        let mut differing = (0..a.ranges.len()).filter(|&at| a.ranges[at] != b.ranges[at]);
        let at = differing.next().filter(|_| a.pick == b.pick && differing.next().is_none())?;
        let mut both = a.clone();
        both.ranges[at] = a.ranges[at].join(b.ranges[at]);
        (both.ranges[at].width() == a.ranges[at].width() + b.ranges[at].width()).then_some(both)
    };
    loop {
        let mut pairs = (0..rules.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let Some((first, second, both)) =
            pairs.find_map(|(a, b)| Some((a, b, joined(&rules[a], &rules[b])?)))
        else {
            return rules;
        };
        rules[first] = both;
        rules.remove(second);
    }
}
