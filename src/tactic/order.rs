//! The nodes that can be reached, in an order in which only the moves within a cycle lead back.

use std::ops::Range;

use itertools::Itertools;

use super::mdp::{Mdp, START};
use super::tuning::Tuning;
use crate::ir::Halt;
use crate::solve::budget::Budget;
use crate::solve::chain::{Rows, components, each_component};

/// About the most nodes of a cycle from which its shape is judged.
const MOST_SAMPLED: usize = 2000;

pub struct Order {
    pub nodes: Vec<u32>,
    /// Each node's position among those.
    places: Vec<u32>,
    /// Where each component begins, and where the last one ends.
    starts: Vec<u32>,
}

impl Order {
    pub fn new(mdp: &Mdp, tuning: Tuning, budget: &mut Budget) -> Result<Self, Halt> {
        let mut order = Self::as_found(mdp, |node| mdp.moves(node), budget)?;
        for cycle in order.cycles().into_iter().filter(|_| tuning.arranging) {
            budget.spend(200 * cycle.len() as u64)?;
            let arranged = order.component(cycle.clone()).arranged(mdp);
            order.nodes[cycle.clone()].copy_from_slice(&arranged);
            order.place(cycle);
        }
        Ok(order)
    }

    /// The order of the nodes that some moves reach. Its cycles are arranged as this one's are.
    pub fn narrowed(
        &self,
        mdp: &Mdp,
        moves: impl Fn(usize) -> Range<usize>,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let mut order = Self::as_found(mdp, moves, budget)?;
        for cycle in order.cycles() {
            order.nodes[cycle.clone()].sort_by_cached_key(|&node| self.places[node as usize]);
            order.place(cycle);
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

    pub fn components(&self) -> impl DoubleEndedIterator<Item = Component<'_>> {
        self.spans().map(|span| self.component(span))
    }

    fn spans(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize)
    }

    /// The spans of the components whose order can matter.
    fn cycles(&self) -> Vec<Range<usize>> {
        self.spans().filter(|span| span.len() > 2).collect()
    }

    #[inline]
    fn component(&self, span: Range<usize>) -> Component<'_> {
        Component { first: span.start, nodes: &self.nodes[span], places: &self.places }
    }

    fn place(&mut self, span: Range<usize>) {
        span.for_each(|place| self.places[self.nodes[place] as usize] = place as u32);
    }
}

/// A strongly connected component: a cycle, or a lone node. Its places count from 0.
#[derive(Clone, Copy)]
pub struct Component<'o> {
    nodes: &'o [u32],
    /// The positions in the whole order, of every node and of the first here.
    places: &'o [u32],
    first: usize,
}

impl Component<'_> {
    pub fn len(self) -> usize {
        self.nodes.len()
    }

    pub fn nodes(self) -> impl DoubleEndedIterator<Item = usize> {
        self.nodes.iter().map(|&node| node as usize)
    }

    #[inline]
    pub fn node(self, place: usize) -> usize {
        self.nodes[place] as usize
    }

    /// None, for a node outside.
    #[inline]
    pub fn place(self, node: usize) -> Option<usize> {
        Some((self.places[node] as usize).wrapping_sub(self.first)).filter(|&place| place < self.len())
    }

    /// The edges of a move that lead out.
    #[inline]
    pub fn exits(self, mdp: &Mdp, at: usize) -> impl Iterator<Item = (usize, f64)> {
        mdp.edges(at).filter(move |&(to, _)| self.place(to).is_none())
    }

    /// The inner edges of some moves, and each node's chance of leaving. One without a move just leaves.
    pub fn rows(self, mdp: &Mdp, moves: impl Fn(usize) -> Range<usize>) -> (Rows, Vec<f64>) {
        let (mut rows, mut leaving) = (Rows::default(), Vec::with_capacity(self.len()));
        for moves in self.nodes().map(moves) {
            let mut leaves = if moves.is_empty() { 1.0 } else { 0.0 };
            for (to, chance) in moves.flat_map(|own| mdp.edges(own)) {
                match self.place(to) {
                    Some(place) => rows.push(place, chance),
                    None => leaves += chance,
                }
            }
            rows.end_row();
            leaving.push(leaves);
        }
        (rows, leaving)
    }

    /// The nodes, sorted by their widest variable in the direction of its drift. That makes the band narrow
    /// for elimination, and lets a sweep carry weight a long way.
    fn arranged(self, mdp: &Mdp) -> Vec<u32> {
        let sample = (0..self.len()).step_by(1 + self.len() / MOST_SAMPLED);
        let spans = mdp.spans(sample.clone().map(|at| self.node(at))).into_iter();
        let widest = spans.max_by_key(|&(_, (count, span))| count * span.width()).map(|(var, _)| var);
        let level = |node| mdp.state(node).find(|&(var, _)| Some(var) == widest).map_or(0, |own| own.1);
        let levels: &[i64] = &self.nodes().map(|node| level(node).into()).collect_vec();
        let inside = |at: usize| {
            let edges = mdp.moves(self.node(at)).flat_map(|own| mdp.edges(own));
            edges.filter_map(|(to, chance)| Some((self.place(to)?, chance)))
        };
        let rise = |at| {
            inside(at).map(|(to, chance)| chance * (levels[to] - levels[at]).signum() as f64).sum::<f64>()
        };
        let direction = if sample.map(rise).sum::<f64>() < 0.0 { -1 } else { 1 };
        let stages = components(self.len(), |at| {
            inside(at).filter(move |&(to, _)| levels[to] == levels[at]).map(|(to, _)| to as u32)
        });
        let ranked = (0..self.len()).map(|at| (direction * levels[at], stages[at], self.nodes[at]));
        ranked.sorted_unstable().map(|(_, _, node)| node).collect()
    }
}
