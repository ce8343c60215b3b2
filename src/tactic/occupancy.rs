//! How often the plays visit each node, when each node has one move.

use super::mdp::{Mdp, START};
use super::order::Order;
use crate::ir::Halt;
use crate::solve::budget::Budget;
use crate::solve::chain::{Cycle, ENDLESS};

pub struct Occupancy {
    reached: Vec<u32>,
    /// The mean number of visits to each node.
    pub visits: Vec<f64>,
    pub mean_gain: f64,
}

impl Occupancy {
    /// Gives nothing if a play might never end. A share of up to `tolerance` may be lost in each cycle.
    pub fn of(
        mdp: &Mdp,
        whole: &Order,
        moves: &[u32],
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Halt> {
        let own = |node: usize| moves[node] as usize;
        let only_own = |node| own(node)..own(node) + 1;
        let order = whole.narrowed(mdp, only_own, budget)?;
        let (mut visits, mut mean_gain) = (vec![0.0; mdp.len()], 0.0);
        visits[START] = 1.0;
        for component in order.components() {
            let (first, exits) = (component.node(0), |node| component.exits(mdp, own(node)));
            if component.len() > 1 {
                let (rows, leaving) = component.rows(mdp, only_own);
                if leaving.iter().all(|&chance| chance == 0.0) {
                    return Ok(None);
                }
                let mut weights: Vec<f64> = component.nodes().map(|node| visits[node]).collect();
                match Cycle::new(rows, leaving, budget).visit(&mut weights, tolerance, budget) {
                    Err(ENDLESS) => return Ok(None),
                    lost => lost?,
                };
                component.nodes().zip(weights).for_each(|(node, weight)| visits[node] = weight);
            } else if mdp.edges(own(first)).any(|(to, _)| to == first) {
                let Some(leaving) = exits(first).map(|(_, chance)| chance).reduce(|a, b| a + b) else {
                    return Ok(None);
                };
                visits[first] /= leaving;
            }
            for node in component.nodes() {
                mean_gain += visits[node] * mdp.gain(own(node));
                exits(node).for_each(|(to, chance)| visits[to] += visits[node] * chance);
            }
        }
        Ok(Some(Self { reached: order.nodes, visits, mean_gain }))
    }

    /// The nodes that a play can reach, in order.
    pub fn reached(&self) -> impl Iterator<Item = usize> {
        self.reached.iter().map(|&node| node as usize)
    }
}
