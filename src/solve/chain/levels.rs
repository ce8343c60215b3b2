//! Solving a chain one value of its total at a time.
//!
//! The total only ever moves one way. So all the weight at one value, or level, can be followed
//! until it leaves the loop or moves to a later level, and that level never comes up again. A loop
//! with no total has one level. One that counts its passes has a level for each.

use std::collections::BTreeMap;

use super::diagonals::Link;
use super::graph::{Extent, Graph, Weight};
use super::layout::Layout;
use crate::ir::Halt;
use crate::ir::bounds::Bounds;
use crate::solve::budget::Budget;
use crate::solve::memory::Held;
use crate::solve::weight::{self, UNREACHED, flushed, is_reached};

/// Where the weight that entered a graph went.
pub struct Outflow {
    /// What left the loop.
    pub ends: Vec<Weight>,
    /// What reached the frontier, and with what totals it could.
    pub escaped: f64,
    pub at_frontier: Bounds,
    /// What was still going round when the rest no longer mattered.
    pub lost: f64,
    /// The totals that were not followed, if there are any.
    pub unfinished: Option<Bounds>,
    /// The greatest magnitude of a total that was followed.
    pub reach: i64,
    /// No less than the weight of all the passes that were made.
    pub passes: f64,
}

/// Follows the weight from `starts` until at most `floor` of it is left. Gives nothing if the
/// total does not keep to one direction, or to 32 bits. `ranks` puts the nodes in order of their states.
pub fn solve(
    graph: &Graph,
    extent: Extent,
    ranks: &[u64],
    starts: &[Weight],
    floor: f64,
    budget: &mut Budget,
) -> Result<Option<Outflow>, Halt> {
    let Some(sign) = graph.direction() else { return Ok(None) };
    let mut layout = Layout::new(graph, extent, ranks, budget)?;
    let placed = |node: u32| (node, layout.places[node as usize] as usize);
    let exits: Vec<_> =
        (0..extent.nodes as u32).filter(|&node| graph.is_exit(node as usize)).map(placed).collect();
    let frontier: Vec<_> = graph.frontier(extent).map(placed).collect();
    let mut starts: Vec<_> = starts
        .iter()
        .map(|&(node, total, weight)| (sign * i64::from(total), placed(node).1, weight))
        .collect();
    starts.sort_by_key(|start| -start.0);
    // The sweeps of cycles get a small part of the floor, so that they do not show in the last digit.
    let tolerance = floor / starts.iter().map(|start| start.2).sum::<f64>().max(floor) / 1000.0;

    let mut levels = Levels { ahead: BTreeMap::new(), spare: Vec::new(), nodes: extent.nodes };
    let (ends, at_frontier) = (Vec::new(), Bounds::ANY);
    let mut flow =
        Outflow { ends, escaped: 0.0, at_frontier, lost: 0.0, unfinished: None, reach: 0, passes: 0.0 };
    let onward = |level: i64| {
        let total = (sign * level).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        if sign > 0 { Bounds { low: total, high: i32::MAX } } else { Bounds { low: i32::MIN, high: total } }
    };
    let (mut first_escape, mut until_weighing) = (None, 0);
    while let Some(level) =
        levels.ahead.keys().next().copied().into_iter().chain(starts.last().map(|start| start.0)).min()
    {
        if until_weighing == 0 && starts.is_empty() && layout.is_unbounded {
            let left: f64 = levels.ahead.values().map(|weights| weight::total(weights)).sum();
            if left <= floor {
                (flow.lost, flow.unfinished) = (flow.lost + left, Some(onward(level)));
                first_escape.get_or_insert(level);
                break;
            }
            until_weighing = levels.ahead.len();
        }
        until_weighing = until_weighing.saturating_sub(1);
        let Ok(total) = i32::try_from(sign * level) else { return Ok(None) };
        let mut weights =
            levels.ahead.remove(&level).unwrap_or_else(|| blank(&mut levels.spare, extent.nodes));
        while let Some((_, place, weight)) = starts.pop_if(|start| start.0 == level) {
            weights[place] += weight;
        }
        flow.lost += visit(&mut layout, &mut weights, tolerance, budget)?;
        flow.passes += weight::total(&weights) * layout.longest_stay;
        flow.reach = flow.reach.max(level.abs());
        let arrived = exits.iter().map(|&(node, place)| (node, total, weights[place]));
        flow.ends.extend(arrived.filter(|end| is_reached(end.2)));
        for &(_, place) in frontier.iter().filter(|node| is_reached(weights[node.1])) {
            flow.escaped += weights[place];
            first_escape.get_or_insert(level);
        }
        if flow.escaped > floor {
            break;
        }
        levels.hand_on(level, weights, &layout, budget)?;
        budget.hold(flow.ends.len() as u64)?;
    }
    flow.at_frontier = first_escape.map_or(Bounds::ANY, onward);
    Ok(Some(flow))
}

/// Turns the weight that enters a level into that of all the visits within it. Gives what is lost.
fn visit(layout: &mut Layout, weights: &mut [f64], tolerance: f64, budget: &mut Budget) -> Result<f64, Halt> {
    budget.spend(30 + (weights.len() + 3 * layout.forward.len() / 2 + 20 * layout.cycles.len()) as u64)?;
    let follow = |links: &[Link], weights: &mut [f64]| {
        for &Link { from, to, chance } in links {
            weights[to as usize] += flushed(weights[from as usize]) * chance;
        }
    };
    let (mut links, mut lost) = (&layout.forward[..], 0.0);
    for (places, cycle) in &mut layout.cycles {
        let (earlier, later) =
            links.split_at(links.iter().take_while(|link| (link.from as usize) < places.start).count());
        follow(earlier, weights);
        lost += cycle.visit(&mut weights[places.clone()], tolerance, budget)?;
        links = later;
    }
    follow(links, weights);
    weight::flush(weights);
    Ok(lost)
}

/// The weight that waits at each place of the levels to come.
struct Levels {
    ahead: BTreeMap<i64, Held<f64>>,
    spare: Vec<Held<f64>>,
    nodes: usize,
}

impl Levels {
    /// Sends a level's visits along the edges that gain.
    fn hand_on(
        &mut self,
        level: i64,
        visits: Held<f64>,
        layout: &Layout,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        for (gain, links) in &layout.gaining {
            let next = self.ahead.entry(level + i64::from(*gain));
            let steps = links.follow(&visits, || next.or_insert_with(|| blank(&mut self.spare, self.nodes)));
            budget.spend(20 + steps as u64)?;
        }
        self.spare.push(visits);
        Ok(())
    }
}

fn blank(spare: &mut Vec<Held<f64>>, nodes: usize) -> Held<f64> {
    let mut weights = spare.pop().unwrap_or_else(|| vec![0.0; nodes].into());
    weights.fill(UNREACHED);
    weights
}
