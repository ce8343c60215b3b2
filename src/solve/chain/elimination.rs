//! Solving a cycle exactly, by taking its nodes out one at a time.
//!
//! This is Gaussian elimination in the manner of Grassmann, Taksar and Heyman (1985): a pivot is
//! the sum of the chances of going elsewhere, never 1 less the chance of staying. The nodes stay in
//! the order in which they were found, so each row fills in only a band around the diagonal.

use std::ops::Range;

use crate::ir::Halt;
use crate::solve::budget::Budget;
use crate::solve::memory::Held;
use crate::solve::weight::{add_scaled, flushed};

/// Edges by their source, each as its target and its chance.
#[derive(Default)]
pub struct Rows {
    ends: Vec<u32>,
    edges: Vec<(u32, f64)>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn edges(&self) -> usize {
        self.edges.len()
    }

    pub fn push(&mut self, to: usize, chance: f64) {
        self.edges.push((to as u32, chance));
    }

    pub fn end_row(&mut self) {
        self.ends.push(self.edges.len() as u32);
    }

    #[inline]
    pub fn of(&self, node: usize) -> &[(u32, f64)] {
        &self.edges
            [node.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..self.ends[node] as usize]
    }
}

/// The columns that each row will fill.
pub struct Band(Vec<Range<usize>>);

impl Band {
    pub fn of(rows: &Rows) -> Self {
        let mut end = 0;
        let span = |node: usize| {
            let targets = rows.of(node).iter().map(|edge| edge.0 as usize).chain([node]);
            end = targets.clone().fold(end, |end, to| end.max(to + 1));
            targets.min().unwrap_or(node)..end
        };
        Self((0..rows.len()).map(span).collect())
    }

    pub fn cells(&self) -> u64 {
        self.0.iter().map(|span| span.len() as u64).sum()
    }

    /// Whether there is the memory for eliminating.
    pub fn fits(&self, budget: &Budget) -> bool {
        budget.can_hold(self.cells() / 8 + 2 * self.0.len() as u64)
    }

    /// The steps that eliminating takes.
    pub fn cost(&self) -> u64 {
        let mut so_far = vec![0];
        for (node, span) in self.0.iter().enumerate() {
            so_far.push(so_far[node] + 6 + (span.end - node) as u64 / 4);
        }
        self.cells() * 2
            + self.0.iter().enumerate().map(|(node, span)| so_far[node] - so_far[span.start]).sum::<u64>()
    }
}

struct Row {
    /// The first column.
    first: usize,
    /// Before the diagonal: how often a visit here leads to an earlier node, before any later one.
    /// On it: the chance of then going on. After it: where it goes on to, given that it does.
    cells: Held<f64>,
}

pub struct Elimination(Vec<Row>);

impl Elimination {
    /// `leaving` is each node's chance of leaving the cycle. Gives nothing if leaving is too rare to weigh.
    pub fn new(rows: &Rows, band: &Band, leaving: &[f64], budget: &mut Budget) -> Result<Option<Self>, Halt> {
        let (mut done, mut leaving): (Vec<Row>, _) = (Vec::with_capacity(rows.len()), leaving.to_vec());
        for (node, span) in band.0.iter().enumerate() {
            let (first, mut cells, mut steps) = (span.start, vec![0.0; span.len()], 2 * span.len());
            rows.of(node).iter().for_each(|&(to, chance)| cells[to as usize - first] += chance);
            for (earlier, row) in done.iter().enumerate().skip(first) {
                let (share, onward) =
                    (flushed(cells[earlier - first]), &row.cells[earlier + 1 - row.first..]);
                if share > 0.0 {
                    add_scaled(&mut cells[earlier + 1 - first..], onward, share);
                    leaving[node] += share * leaving[earlier];
                    steps += 6 + onward.len() / 4;
                }
            }
            budget.spend(steps as u64)?;
            let going_on = leaving[node] + cells[node + 1 - first..].iter().sum::<f64>();
            if going_on < 1e-290 {
                return Ok(None);
            }
            cells[node + 1 - first..].iter_mut().for_each(|cell| *cell = flushed(*cell / going_on));
            (cells[node - first], leaving[node]) = (going_on, flushed(leaving[node] / going_on));
            done.push(Row { first, cells: cells.into() });
        }
        Ok(Some(Self(done)))
    }

    /// Turns what each node gains by one visit into all that is gained from there on, until the cycle is left.
    pub fn accumulate(&self, gains: &mut [f64]) {
        let weighed = |cells: &[f64], gains: &[f64]| cells.iter().zip(gains).map(|(a, b)| a * b).sum::<f64>();
        for (node, row) in self.0.iter().enumerate() {
            gains[node] += weighed(&row.cells, &gains[row.first..node]);
            gains[node] /= row.cells[node - row.first];
        }
        for (node, row) in self.0.iter().enumerate().rev() {
            gains[node] += weighed(&row.cells[node + 1 - row.first..], &gains[node + 1..]);
        }
    }

    /// Turns the weight that enters at each node into the weight of all the visits to it.
    pub fn visit(&self, weights: &mut [f64]) {
        for (node, row) in self.0.iter().enumerate() {
            let weight = flushed(weights[node]);
            add_scaled(&mut weights[node + 1..], &row.cells[node + 1 - row.first..], weight);
        }
        for (node, row) in self.0.iter().enumerate().rev() {
            let visits = flushed(weights[node] / row.cells[node - row.first]);
            weights[node] = visits;
            add_scaled(&mut weights[row.first..], &row.cells[..node - row.first], visits);
        }
    }
}
