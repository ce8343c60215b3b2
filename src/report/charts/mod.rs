//! Which charts a run deserves, and the numbers in them. The page and the workbook both draw these.

mod histogram;
mod sweep;

use super::number::grouped;
use super::{Digest, Run, words};
use crate::stats::interval::{self, Interval};
use crate::study::{OutcomeResult, PointResult};
pub use histogram::Histogram;

/// The points of a sweep that get charts of their own.
const MOST_POINTS: usize = 4;
/// The histograms of one point in a sweep, and of a point that stands alone.
const FEW_HISTOGRAMS: usize = 2;
const MOST_HISTOGRAMS: usize = 12;
/// With more items than this at a point, they are ranked.
const FEW_ITEMS: usize = 2;
const MOST_RANKS: usize = 400;
/// More zeros than this at the foot of a ranking are counted, not listed.
const FEW_ZEROS: usize = 10;
/// Of an item with a lower mean than this, the question is whether there is any, not how many.
const SCARCE: f64 = 1.5;

/// Charts, and sentences on what they leave out.
#[derive(Default)]
pub struct Gallery {
    pub charts: Vec<Chart>,
    pub remarks: Vec<String>,
}

pub struct Chart {
    pub title: String,
    /// How the numbers were thinned or grouped, if they were.
    pub remarks: Vec<String>,
    /// Whether the figures are chances, from 0 to 1.
    pub is_chance: bool,
    pub shape: Shape,
}

impl Chart {
    pub fn readings(&self) -> Vec<&Reading> {
        match &self.shape {
            Shape::Lines(lines) => {
                lines.lines.iter().flat_map(|line| &line.1).map(|entry| &entry.1).collect()
            }
            Shape::Heat(heat) => heat.rows.iter().flat_map(|row| &row.1).flatten().collect(),
            Shape::Ranking(ranking) => ranking.rows.iter().map(|row| &row.1).collect(),
            Shape::Histogram(histogram) => histogram.bars.iter().map(|bar| &bar.reading).collect(),
        }
    }
}

pub enum Shape {
    Lines(Lines),
    Heat(Heat),
    Ranking(Ranking),
    Histogram(Histogram),
}

pub struct Lines {
    pub across: String,
    /// Each line's name, and its readings in rising order of the swept value.
    pub lines: Vec<(String, Vec<(f64, Reading)>)>,
}

pub struct Heat {
    pub across: String,
    pub down: String,
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Option<Reading>>)>,
}

pub struct Ranking {
    /// What is ranked, and by which figure.
    pub headings: [String; 2],
    /// Highest first.
    pub rows: Vec<(String, Reading)>,
}

/// A mean or a chance, as each engine found it.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub exact: Option<f64>,
    pub simulated: Option<f64>,
    pub interval: Option<Interval>,
    pub claim: Option<f64>,
    /// The best figure in words.
    pub text: String,
    /// The mean number, beside an item's chance.
    pub number: Option<f64>,
}

impl Reading {
    /// With `is_chance`, of the outcome being other than 0; else of its mean.
    fn of(outcome: &OutcomeResult, is_chance: bool) -> Option<Self> {
        let summary = &outcome.summary;
        let (mean, odds) = summary.best_mean().zip(summary.odds)?;
        let claim = summary.claim.and_then(|claim| claim.value).filter(|claim| claim.is_finite());
        if !is_chance {
            return Some(Self {
                exact: summary.exact_mean,
                simulated: summary.estimate.map(|estimate| estimate.mean),
                interval: summary.estimate.and_then(|estimate| estimate.interval()),
                claim,
                text: words::figure(mean),
                number: None,
            });
        }
        let seen = summary.estimate.and_then(|estimate| {
            let hits = match &outcome.counts {
                Some(counts) => estimate.trials - counts.count_of(0),
                None if summary.is_yes_or_no => (estimate.mean * estimate.trials as f64).round() as u64,
                None if !summary.is_exact() => (odds.hit * estimate.trials as f64).round() as u64,
                None => return None,
            };
            Some((hits, estimate.trials))
        });
        Some(Self {
            exact: summary.is_exact().then_some(odds.hit),
            simulated: seen.map(|(hits, trials)| hits as f64 / trials as f64),
            interval: seen.map(|(hits, trials)| interval::of_share(hits, trials)),
            claim: claim.filter(|_| summary.is_yes_or_no),
            text: words::unseen(summary).unwrap_or_else(|| words::percent(odds, None)),
            number: outcome.is_item.then_some(mean),
        })
    }

    pub fn best(&self) -> f64 {
        self.exact.or(self.simulated).unwrap_or(0.0)
    }
}

/// How each outcome changes over the sweep.
pub fn of_sweep(run: Run, digest: &Digest) -> Gallery {
    let mut gallery = sweep::gallery(run.scenario, &digest.points);
    if (digest.points.len() as u64) < digest.tally.points {
        let [kept, all] = [digest.points.len() as u64, digest.tally.points].map(grouped);
        gallery.remarks.insert(0, format!("The charts cover only the first {kept} of {all} points."));
    }
    gallery
}

/// The distributions and the items of a few points, spread over the sweep.
pub fn of_points(run: Run, digest: &Digest) -> Gallery {
    let is_single = digest.tally.points == 1;
    let has_charts = |point: &&PointResult| has_many_items(point) || spread_out(point).next().is_some();
    let candidates: Vec<_> = digest.points.iter().filter(has_charts).collect();
    let chosen = spaced(candidates, MOST_POINTS);
    let most = if is_single { MOST_HISTOGRAMS } else { FEW_HISTOGRAMS };
    let (mut gallery, mut is_cut) = (Gallery::default(), false);
    for point in &chosen {
        let label = words::label(run.scenario, point);
        let title = |what: &str| if label.is_empty() { what.to_owned() } else { format!("{what}: {label}") };
        if has_many_items(point) {
            let items = point.outcomes.iter().filter(|outcome| outcome.is_item);
            let rows = items.filter_map(|item| Some((item.name.clone(), Reading::of(item, true)?)));
            gallery.charts.push(ranking(title("Items"), true, ["item", "any at all"], rows.collect()));
        }
        let drawn = spread_out(point).take(most);
        gallery.charts.extend(drawn.filter_map(|outcome| histogram::chart(title(&outcome.name), outcome)));
        is_cut |= spread_out(point).count() > most;
    }
    if !chosen.is_empty() && (chosen.len() as u64) < digest.tally.points {
        let all = grouped(digest.tally.points);
        gallery.remarks.push(format!("These are {} of the {all} points.", chosen.len()));
    }
    if is_cut {
        gallery.remarks.push(format!("Only the first {most} outcomes that vary are drawn."));
    }
    gallery
}

fn has_many_items(point: &PointResult) -> bool {
    point.outcomes.iter().filter(|outcome| outcome.is_item).count() > FEW_ITEMS
}

/// The outcomes of which a histogram says more than a single figure does.
fn spread_out(point: &PointResult) -> impl Iterator<Item = &OutcomeResult> {
    let is_ranked = has_many_items(point);
    point.outcomes.iter().filter(move |outcome| {
        let is_scarce = outcome.is_item && outcome.summary.best_mean() < Some(SCARCE);
        outcome.values() > 1
            && !outcome.summary.is_yes_or_no
            && !(is_scarce && (is_ranked || outcome.values() <= 4))
    })
}

fn ranking(title: String, is_chance: bool, headings: [&str; 2], mut rows: Vec<(String, Reading)>) -> Chart {
    rows.sort_by(|a, b| b.1.best().total_cmp(&a.1.best()));
    let is_nothing = |reading: &Reading| reading.exact == Some(0.0);
    let zeros = rows.iter().rev().take_while(|row| is_nothing(&row.1)).count();
    let zeros = (zeros > FEW_ZEROS && zeros < rows.len()).then(|| {
        rows.truncate(rows.len() - zeros);
        format!("For the other {} it is exactly 0.", grouped(zeros as u64))
    });
    let cut = (rows.len() > MOST_RANKS)
        .then(|| format!("Only the highest {MOST_RANKS} of {} are listed.", grouped(rows.len() as u64)));
    rows.truncate(MOST_RANKS);
    let shape = Shape::Ranking(Ranking { headings: headings.map(str::to_owned), rows });
    Chart { title, remarks: cut.into_iter().chain(zeros).collect(), is_chance, shape }
}

/// At most `most` of the entries, which must be 2 or more: the first, the last, and others evenly between.
fn spaced<T>(entries: Vec<T>, most: usize) -> Vec<T> {
    let count = entries.len();
    if count <= most {
        return entries;
    }
    let mut wanted = (0..most).map(|at| at * (count - 1) / (most - 1)).peekable();
    entries.into_iter().enumerate().filter_map(|(at, entry)| wanted.next_if_eq(&at).map(|_| entry)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn thinning_keeps_both_ends() {
        assert_eq!(super::spaced((0..10).collect(), 4), [0, 3, 6, 9]);
        assert_eq!(super::spaced(vec![5, 6], 4), [5, 6]);
    }
}
