//! Edges that are followed again and again, packed for vectors.
//!
//! Most loops move a few numbers by small steps, so nodes that lie side by side lead to nodes that
//! do. Such a run of edges is part of one diagonal of the chain's matrix.

use crate::solve::weight::{SHORTEST_RUN, add_products, is_reached};

/// An edge, by the places of its ends.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: u32,
    pub to: u32,
    pub chance: f64,
}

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
        let sources = links.chunk_by(|a, b| a.from == b.from).map(|links| links[0].from).collect();
        let (mut runs, mut scattered) = (Vec::new(), Vec::new());
        links.sort_by_key(|link| link.to.wrapping_sub(link.from));
        for run in links.chunk_by(|a, b| (a.from + 1, a.to + 1) == (b.from, b.to)) {
            if run.len() < SHORTEST_RUN {
                scattered.extend(run);
            } else {
                let chances = run.iter().map(|link| link.chance).collect();
                runs.push(Run { from: run[0].from as usize, to: run[0].to as usize, chances });
            }
        }
        runs.sort_by_key(|run| run.from);
        scattered.sort_by_key(|link: &Link| link.from);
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
        let link = |node: usize| self.scattered.partition_point(|link| (link.from as usize) < node);
        let scattered = &self.scattered[link(first)..link(last + 1)];
        for &Link { from, to, chance } in scattered {
            next[to as usize] += weights[from as usize] * chance;
        }
        steps + scattered.len()
    }
}
