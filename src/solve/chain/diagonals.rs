//! Edges that are followed again and again, packed for vectors.
//!
//! Most loops move a few numbers by small steps, so nodes that lie side by side lead to nodes that
//! do. Such a run of edges is part of one diagonal of the chain's matrix.

use crate::solve::weight::{SHORTEST_RUN, add_products, is_reached};

/// The places of an edge's two ends, and its chance.
pub type Link = (u32, u32, f64);

pub struct Diagonals {
    /// Where edges begin, in rising order.
    sources: Vec<u32>,
    runs: Vec<Run>,
    scattered: Vec<Link>,
}

struct Run {
    from: usize,
    to: usize,
    chances: Box<[f64]>,
}

impl Diagonals {
    /// The links are in order of their sources.
    pub fn new(mut links: Vec<Link>) -> Self {
        let sources = links.chunk_by(|a, b| a.0 == b.0).map(|links| links[0].0).collect();
        let (mut runs, mut scattered) = (Vec::new(), Vec::new());
        links.sort_by_key(|link| link.1.wrapping_sub(link.0));
        for run in links.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == (b.0, b.1)) {
            if run.len() < SHORTEST_RUN {
                scattered.extend(run);
            } else {
                let chances = run.iter().map(|link| link.2).collect();
                runs.push(Run { from: run[0].0 as usize, to: run[0].1 as usize, chances });
            }
        }
        runs.sort_by_key(|run| run.from);
        scattered.sort_by_key(|link: &Link| link.0);
        Self { sources, runs, scattered }
    }

    /// Adds what the weights send along the edges to `next`, which is asked for only if they send any.
    /// Says how many steps that took.
    pub fn follow<'n>(&self, weights: &[f64], next: impl FnOnce() -> &'n mut [f64]) -> usize {
        let mut reached =
            self.sources.iter().map(|&node| node as usize).filter(|&node| is_reached(weights[node]));
        let Some(first) = reached.next() else { return self.sources.len() };
        let (last, next) = (reached.next_back().unwrap_or(first), next());
        let mut steps = self.runs.len() + self.sources.len() / 2;
        for Run { from, to, chances } in self.runs.iter().take_while(|run| run.from <= last) {
            if from + chances.len() > first {
                add_products(&mut next[*to..], &weights[*from..], chances);
                steps += 4 + chances.len() / 2;
            }
        }
        let link = |node: usize| self.scattered.partition_point(|link| (link.0 as usize) < node);
        let scattered = &self.scattered[link(first)..link(last + 1)];
        for &(from, to, chance) in scattered {
            next[to as usize] += weights[from as usize] * chance;
        }
        steps + scattered.len()
    }
}
