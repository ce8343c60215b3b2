//! A graph rearranged for solving.
//!
//! The edges that add nothing to the total are laid out so that, but for those within a cycle, all
//! lead forward. The others are sorted by what they add. They are followed at every level, so nodes
//! with neighbouring states get neighbouring places, which makes long [`Diagonals`] of those edges.

use std::collections::BTreeMap;
use std::ops::Range;

use super::components::components;
use super::cycle::Cycle;
use super::diagonals::{Diagonals, Link};
use super::elimination::Rows;
use super::graph::{ENDLESS, Edge, Extent, Graph};
use crate::ir::Halt;
use crate::solve::budget::Budget;

#[derive(Default)]
pub struct Layout {
    /// Each node's place.
    pub places: Vec<u32>,
    /// Each with the places of its nodes. They are in order of place, as are `forward`.
    pub cycles: Vec<(Range<usize>, Cycle)>,
    pub forward: Vec<Link>,
    /// Each size of gain, and its edges.
    pub gaining: Vec<(u32, Diagonals)>,
    /// Whether the total can grow without end.
    pub is_unbounded: bool,
    /// The most passes that one visit stands for, since a node's edges to itself are taken out.
    pub longest_stay: f64,
}

impl Layout {
    /// Fails if some nodes can never lead out of the loop.
    pub fn new(graph: &Graph, extent: Extent, ranks: &[u64], budget: &mut Budget) -> Result<Self, Halt> {
        budget.spend(300 + 60 * extent.nodes as u64 + 15 * extent.edges as u64)?;
        let edges = |node: usize| if node < extent.explored { graph.edges(node) } else { &[][..] };
        let mut component = components(extent.nodes, |node| edges(node).iter().map(|edge| edge.to));
        let (mut layout, mut has_gains) = (Self { longest_stay: 1.0, ..Self::default() }, false);
        let mut is_trap = vec![false; extent.nodes];
        (0..extent.explored).for_each(|node| is_trap[component[node] as usize] = !graph.is_exit(node));
        for node in 0..extent.explored {
            for edge in edges(node) {
                let stays = component[edge.to as usize] == component[node];
                is_trap[component[node] as usize] &= stays;
                has_gains |= edge.gain != 0;
                layout.is_unbounded |= stays && edge.gain != 0;
            }
        }
        if is_trap.contains(&true) {
            return Err(ENDLESS);
        }
        let mut nodes: Vec<usize> = (0..extent.nodes).collect();
        if has_gains {
            let level = |node| edges(node).iter().filter(|edge| edge.gain == 0).map(|edge| edge.to);
            component = components(extent.nodes, level);
        }
        nodes.sort_by_key(|&node| component[node]);
        if has_gains {
            // The longest path to each component, and its size. A cycle's nodes keep their order.
            let (mut depths, mut sizes) = (vec![0; extent.nodes], vec![0; extent.nodes]);
            for &node in &nodes {
                let own = component[node] as usize;
                sizes[own] += 1;
                for edge in edges(node).iter().filter(|edge| edge.gain == 0) {
                    let next = component[edge.to as usize] as usize;
                    depths[next] = depths[next].max(depths[own] + u32::from(next != own));
                }
            }
            nodes.sort_by_cached_key(|&node| match component[node] as usize {
                own if sizes[own] == 1 => (depths[own], false, ranks[node]),
                own => (depths[own], true, own as u64),
            });
        }
        layout.places = vec![0; extent.nodes];
        nodes.iter().zip(0..).for_each(|(&node, place)| layout.places[node] = place);
        let mut gaining = BTreeMap::new();
        for members in nodes.chunk_by(|&a, &b| component[a] == component[b]) {
            layout.add_component(members, edges, &mut gaining, budget)?;
        }
        layout.gaining = gaining.into_iter().map(|(gain, links)| (gain, Diagonals::new(links))).collect();
        Ok(layout)
    }

    fn add_component<'g>(
        &mut self,
        members: &[usize],
        edges: impl Fn(usize) -> &'g [Edge],
        gaining: &mut BTreeMap<u32, Vec<Link>>,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let first = self.places[members[0]] as usize;
        let (places, mut rows, mut leaving) = (first..first + members.len(), Rows::default(), Vec::new());
        for &node in members {
            let moves = edges(node).iter().filter(|edge| edge.gain != 0 || edge.to as usize != node);
            let (moving, mut leaves) = (moves.clone().map(|edge| edge.chance).sum::<f64>(), 0.0);
            if moving < 1e-290 && !edges(node).is_empty() {
                return Err(ENDLESS);
            }
            for edge in moves {
                self.longest_stay = self.longest_stay.max(1.0 / moving);
                let (to, chance) = (self.places[edge.to as usize], edge.chance / moving);
                let link = Link { from: self.places[node], to, chance };
                match edge.gain {
                    0 if places.contains(&(to as usize)) => {
                        rows.push(to as usize - first, chance);
                        continue;
                    }
                    0 => self.forward.push(link),
                    gain => gaining.entry(gain.unsigned_abs()).or_default().push(link),
                }
                leaves += chance;
            }
            if members.len() > 1 {
                rows.end_row();
                leaving.push(leaves);
            }
        }
        self.cycles.extend((members.len() > 1).then(|| (places, Cycle::new(rows, leaving, budget))));
        Ok(())
    }
}
