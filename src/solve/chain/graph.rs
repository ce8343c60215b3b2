//! A loop's states as the nodes of a graph, with an edge for each way in which a pass can go.

use crate::ir::{Fault, FaultKind, Halt, SiteId};
use crate::solve::budget::Budget;
use crate::solve::weight::{UNREACHED, flushed, is_reached};

/// Some weight can never leave the chain. The caller knows which loop that is.
pub const ENDLESS: Halt = Halt::Fault(Fault { kind: FaultKind::TooManyPasses, site: SiteId::NOWHERE });

/// A node, a value of the loop's total, and a weight.
pub type Weight = (u32, i32, f64);

#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub to: u32,
    /// What the pass adds to the loop's total.
    pub gain: i32,
    pub chance: f64,
}

/// How far a graph had grown at some time.
#[derive(Clone, Copy)]
pub struct Extent {
    pub nodes: usize,
    /// The nodes before this one have their edges.
    pub explored: usize,
    pub edges: usize,
}

/// Nodes are numbered, and get their edges, in the order in which they are found.
#[derive(Default)]
pub struct Graph {
    /// Whether each node has left the loop. Such a node has no edges.
    is_exit: Vec<bool>,
    /// Where each explored node's edges end.
    ends: Vec<u32>,
    edges: Vec<Edge>,
    /// Whether some edge lowers the total, and whether some raises it.
    can_fall: bool,
    can_rise: bool,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.is_exit.len()
    }

    pub fn extent(&self) -> Extent {
        Extent { nodes: self.len(), explored: self.ends.len(), edges: self.edges.len() }
    }

    pub fn is_exit(&self, node: usize) -> bool {
        self.is_exit[node]
    }

    /// The nodes that were still inside the loop, with no edges yet.
    pub fn frontier(&self, extent: Extent) -> impl Iterator<Item = u32> {
        (extent.explored..extent.nodes).filter(|&node| !self.is_exit[node]).map(|node| node as u32)
    }

    pub fn is_closed(&self) -> bool {
        self.frontier(self.extent()).next().is_none()
    }

    /// 1 if the total never falls, or else -1 if it never rises.
    pub fn direction(&self) -> Option<i64> {
        match (self.can_fall, self.can_rise) {
            (false, _) => Some(1),
            (true, false) => Some(-1),
            (true, true) => None,
        }
    }

    /// The node must have been explored.
    #[inline]
    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges
            [node.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..self.ends[node] as usize]
    }

    pub fn add_node(&mut self, is_exit: bool) -> u32 {
        self.is_exit.push(is_exit);
        self.len() as u32 - 1
    }

    /// Gives the nodes up to `explored` their edges, each of which comes with its source.
    pub fn add_edges(&mut self, explored: usize, edges: &[(u32, Edge)]) {
        let first = self.ends.len();
        let mut places = vec![0; explored - first];
        edges.iter().for_each(|edge| places[edge.0 as usize - first] += 1);
        let mut end = self.edges.len() as u32;
        for place in &mut places {
            (*place, end) = (end, end + *place);
            self.ends.push(end);
        }
        self.edges.resize(end as usize, Edge::default());
        for &(from, edge) in edges {
            let place = &mut places[from as usize - first];
            (self.edges[*place as usize], *place) = (edge, *place + 1);
            self.can_fall |= edge.gain < 0;
            self.can_rise |= edge.gain > 0;
        }
    }

    /// Moves the weights along one edge each, into `next`, and says how many steps that took.
    pub fn step(&self, weights: &[f64], next: &mut Vec<f64>) -> u64 {
        next.clear();
        next.resize(self.len(), UNREACHED);
        let mut steps = 20 + self.len();
        for (node, &weight) in weights.iter().enumerate().filter(|node| is_reached(*node.1)) {
            let (edges, weight) = (self.edges(node), flushed(weight));
            edges.iter().for_each(|edge| next[edge.to as usize] += weight * edge.chance);
            steps += 2 + edges.len();
        }
        steps as u64
    }

    /// The weight that reaches the frontier without ever going back to an earlier node. It is
    /// quickly found, and all that reaches the frontier is no less.
    pub fn first_escape(&self, starts: &[Weight], budget: &mut Budget) -> Result<f64, Halt> {
        budget.spend((2 * self.len() + self.edges.len()) as u64)?;
        let mut weights = vec![0.0; self.len()];
        starts.iter().for_each(|&(node, _, weight)| weights[node as usize] += weight);
        for node in 0..self.ends.len() {
            let weight = flushed(weights[node]);
            self.edges(node).iter().for_each(|edge| weights[edge.to as usize] += weight * edge.chance);
        }
        Ok(self.frontier(self.extent()).map(|node| weights[node as usize]).sum())
    }
}
