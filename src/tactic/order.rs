//! The nodes that can be reached, in an order in which only the moves within a cycle lead back.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::mdp::{Mdp, START};
use crate::ir::Halt;
use crate::ir::bounds::Bounds;
use crate::solve::budget::Budget;
use crate::solve::chain::{Cycle, ENDLESS, Rows, components, each_component};

/// About the most nodes of a cycle from which its shape is judged.
const MOST_SAMPLED: usize = 2000;

pub struct Order {
    pub nodes: Vec<u32>,
    /// Each node's position among those.
    places: Vec<u32>,
    /// Where each strongly connected part begins, and where the last one ends.
    starts: Vec<u32>,
}

impl Order {
    pub fn new(mdp: &Mdp, budget: &mut Budget) -> Result<Self, Halt> {
        let mut order = Self::as_found(mdp, |node| mdp.moves(node), budget)?;
        for part in order.cycles() {
            budget.spend(200 * part.len() as u64)?;
            order.arrange(mdp, part);
        }
        Ok(order)
    }

    /// The order of the nodes that some moves reach. Its cycles are arranged as this one's are.
    fn narrowed(
        &self,
        mdp: &Mdp,
        moves: impl Fn(usize) -> Range<usize>,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let mut order = Self::as_found(mdp, moves, budget)?;
        for part in order.cycles() {
            order.nodes[part.clone()].sort_by_cached_key(|&node| self.places[node as usize]);
            order.place(part);
        }
        Ok(order)
    }

    /// `moves` gives those that may be made at a node.
    fn as_found(mdp: &Mdp, moves: impl Fn(usize) -> Range<usize>, budget: &mut Budget) -> Result<Self, Halt> {
        let (mut nodes, mut starts, mut edges) = (Vec::new(), vec![0], 0);
        let ahead = |node| mdp.targets(moves(node)).iter().copied();
        each_component(mdp.len(), [START], ahead, |members| {
            nodes.extend_from_slice(members);
            starts.push(nodes.len() as u32);
            edges += members.iter().map(|&node| ahead(node as usize).len()).sum::<usize>();
        });
        budget.spend((300 + mdp.len() + 40 * nodes.len() + 4 * edges) as u64)?;
        nodes.reverse();
        let starts = starts.iter().rev().map(|end| nodes.len() as u32 - end).collect();
        let mut order = Self { nodes, places: vec![u32::MAX; mdp.len()], starts };
        order.place(0..order.nodes.len());
        Ok(order)
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
    }

    fn cycles(&self) -> Vec<Range<usize>> {
        self.parts().filter(|part| part.len() > 2).collect()
    }

    fn place(&mut self, part: Range<usize>) {
        part.for_each(|place| self.places[self.nodes[place] as usize] = place as u32);
    }

    /// A node's position within a part, if it is in it.
    #[inline]
    pub fn within(&self, part: &Range<usize>, node: usize) -> Option<usize> {
        Some((self.places[node] as usize).wrapping_sub(part.start)).filter(|&at| at < part.len())
    }

    /// Sorts a part by its widest variable, in the direction of its drift. That makes its band narrow
    /// for elimination, and lets a sweep carry weight a long way.
    fn arrange(&mut self, mdp: &Mdp, part: Range<usize>) {
        let nodes: Vec<usize> = self.nodes[part.clone()].iter().map(|&node| node as usize).collect();
        let sample = (0..nodes.len()).step_by(1 + nodes.len() / MOST_SAMPLED);
        let mut spans = FxHashMap::default();
        for (var, value) in sample.clone().flat_map(|at| mdp.state(nodes[at])) {
            let (count, span) = spans.entry(var).or_insert((0, Bounds::exactly(value)));
            (*count, *span) = (*count + 1, span.join(Bounds::exactly(value)));
        }
        let widest = spans.into_iter().max_by_key(|&(var, (count, span))| (count * span.width(), var));
        let level = |node| mdp.state(node).find(|own| Some(own.0) == widest.map(|widest| widest.0));
        let levels: Vec<i64> = nodes.iter().map(|&node| level(node).map_or(0, |own| own.1.into())).collect();
        let inside = |at: usize| {
            let edges = mdp.moves(nodes[at]).flat_map(|own| mdp.edges(own));
            edges.filter_map(|(to, chance)| Some((self.within(&part, to)?, chance)))
        };
        let rise = |at| {
            inside(at).map(|(to, chance)| chance * (levels[to] - levels[at]).signum() as f64).sum::<f64>()
        };
        let direction = if sample.map(rise).sum::<f64>() < 0.0 { -1 } else { 1 };
        let levels = &levels;
        let stages = components(nodes.len(), |at| {
            inside(at).filter(move |edge| levels[edge.0] == levels[at]).map(|edge| edge.0 as u32)
        });
        let mut sorted: Vec<_> =
            (0..nodes.len()).map(|at| (direction * levels[at], stages[at], nodes[at])).collect();
        sorted.sort_unstable();
        self.nodes[part.clone()].iter_mut().zip(sorted).for_each(|(node, sorted)| *node = sorted.2 as u32);
        self.place(part);
    }

    /// The edges of some moves within a part, and each node's chance of leaving it. One without a move just leaves.
    pub fn rows(
        &self,
        mdp: &Mdp,
        part: &Range<usize>,
        moves: impl Fn(usize) -> Range<usize>,
    ) -> (Rows, Vec<f64>) {
        let (mut rows, mut leaving) = (Rows::default(), Vec::with_capacity(part.len()));
        for &node in &self.nodes[part.clone()] {
            let moves = moves(node as usize);
            let mut leaves = if moves.is_empty() { 1.0 } else { 0.0 };
            for (to, chance) in moves.flat_map(|own| mdp.edges(own)) {
                match self.within(part, to) {
                    Some(at) => rows.push(at, chance),
                    None => leaves += chance,
                }
            }
            rows.end_row();
            leaving.push(leaves);
        }
        (rows, leaving)
    }
}

/// How the plays go when each node has one move.
pub struct Occupancy {
    /// The nodes that they can reach, in order.
    pub reached: Vec<u32>,
    /// The mean number of visits to each node.
    pub visits: Vec<f64>,
    pub mean_gain: f64,
}

impl Occupancy {
    /// Gives nothing if they might never end. A share of up to `tolerance` may be lost in each cycle.
    pub fn of(
        mdp: &Mdp,
        whole: &Order,
        moves: &[u32],
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Halt> {
        let own = |node: usize| moves[node] as usize;
        let order = whole.narrowed(mdp, |node| own(node)..own(node) + 1, budget)?;
        let (mut visits, mut mean_gain) = (vec![0.0; mdp.len()], 0.0);
        visits[START] = 1.0;
        for part in order.parts() {
            let nodes = order.nodes[part.clone()].iter().map(|&node| node as usize);
            let leaving = |node| mdp.edges(own(node)).filter(|edge| order.within(&part, edge.0).is_none());
            let first = order.nodes[part.start] as usize;
            if part.len() > 1 {
                let (rows, leaving) = order.rows(mdp, &part, |node| own(node)..own(node) + 1);
                if leaving.iter().all(|&chance| chance == 0.0) {
                    return Ok(None);
                }
                let mut weights: Vec<f64> = nodes.clone().map(|node| visits[node]).collect();
                match Cycle::new(part.clone(), rows, leaving, budget).visit(&mut weights, tolerance, budget) {
                    Err(ENDLESS) => return Ok(None),
                    lost => lost?,
                };
                nodes.clone().zip(weights).for_each(|(node, weight)| visits[node] = weight);
            } else if mdp.edges(own(first)).any(|edge| edge.0 == first) {
                let Some(chance) = leaving(first).map(|edge| edge.1).reduce(|a, b| a + b) else {
                    return Ok(None);
                };
                visits[first] /= chance;
            }
            for node in nodes {
                mean_gain += visits[node] * mdp.gain(own(node));
                leaving(node).for_each(|(to, chance)| visits[to] += visits[node] * chance);
            }
        }
        Ok(Some(Self { reached: order.nodes, visits, mean_gain }))
    }
}
