//! Nodes that can all reach each other, and how often each is visited.
//!
//! A narrow cycle is eliminated at once. A wide one is swept: each node in turn hands its weight
//! on, until next to none is left. That is quick if the weight drifts one way. If the sweeps come
//! to cost a good part of what eliminating would, it is eliminated after all.

use super::elimination::{Band, Elimination, Rows};
use super::graph::ENDLESS;
use crate::ir::Halt;
use crate::solve::budget::Budget;
use crate::solve::weight::{flushed, is_reached, total};

/// A cycle is eliminated at once if that costs no more than this many sweeps.
pub const FEWEST_SWEEPS: u64 = 60;

pub struct Cycle {
    rows: Rows,
    /// Each node's chance of leaving.
    leaving: Vec<f64>,
    band: Band,
    /// The steps that sweeps may still take; none if eliminating is out of reach.
    sweep_steps: Option<u64>,
    eliminated: Option<Elimination>,
}

impl Cycle {
    pub fn new(rows: Rows, leaving: Vec<f64>, budget: &Budget) -> Self {
        let band = Band::of(&rows);
        let (cost, sweep) = (band.cost(), (rows.edges() + 3 * rows.len()) as u64);
        let is_in_reach = band.fits(budget) && budget.afford(cost + cost / 4).is_ok();
        let sweep_steps = is_in_reach.then_some(if cost <= FEWEST_SWEEPS * sweep { 0 } else { cost / 4 });
        Self { rows, leaving, band, sweep_steps, eliminated: None }
    }

    /// Turns the weight that enters at each node into the weight of all the visits to it. Gives the
    /// weight that was left going round, which is at most `tolerance` of what entered.
    pub fn visit(&mut self, weights: &mut [f64], tolerance: f64, budget: &mut Budget) -> Result<f64, Halt> {
        if !weights.iter().any(|&weight| is_reached(weight)) {
            return Ok(0.0);
        }
        // If one node is reached, all are.
        weights.iter_mut().for_each(|weight| *weight = weight.abs());
        let mut visits = Vec::new();
        if self.sweep_steps != Some(0) {
            visits.resize(weights.len(), 0.0);
            if let Some(lost) = self.sweep(weights, &mut visits, tolerance, budget)? {
                weights.copy_from_slice(&visits);
                return Ok(lost);
            }
        }
        if self.eliminated.is_none() {
            self.eliminated = Elimination::new(&self.rows, &self.band, &self.leaving, budget)?;
        }
        budget.spend(self.band.cells() / 2 + 12 * weights.len() as u64)?;
        self.eliminated.as_ref().ok_or(ENDLESS)?.visit(weights);
        weights.iter_mut().zip(visits).for_each(|(weight, swept)| *weight += swept);
        Ok(0.0)
    }

    /// Gives the weight that is left, unless its steps ran out first.
    fn sweep(
        &mut self,
        weights: &mut [f64],
        visits: &mut [f64],
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Option<f64>, Halt> {
        let floor = total(weights) * tolerance;
        // A node with this little is passed over, as all of those together are within the floor.
        let least = flushed(floor / weights.len() as f64);
        while self.sweep_steps != Some(0) {
            let mut edges = 0;
            for node in 0..weights.len() {
                let weight = weights[node];
                if flushed(weight) > least {
                    (weights[node], visits[node]) = (0.0, visits[node] + weight);
                    for &(to, chance) in self.rows.of(node) {
                        weights[to as usize] += weight * chance;
                    }
                    edges += self.rows.of(node).len();
                }
            }
            let (left, steps) = (total(weights), (edges + 3 * weights.len()) as u64);
            budget.spend(steps)?;
            if left <= floor || edges == 0 {
                return Ok(Some(left));
            }
            self.sweep_steps = self.sweep_steps.map(|sweep_steps| sweep_steps.saturating_sub(steps));
        }
        Ok(None)
    }
}
