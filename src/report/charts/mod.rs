//! Which charts a run deserves, and the numbers in them. The page and the workbook both draw these.

mod histogram;
mod sweep;
mod tries;

use super::amount::hits;
use super::axes::{self, spaced};
use super::number::grouped;
use super::subject::{SCARCE, Subject};
use super::table::{Entry, View};
use super::words;
use crate::scenario::Figure;
use crate::stats::interval::{self, Interval};
use crate::study::{OutcomeResult, PointResult};
pub use histogram::Histogram;

/// The points of a sweep that get charts of their own.
const MOST_POINTS: usize = 4;
/// The histograms of one point in a sweep, and of a point that stands alone.
const FEW_HISTOGRAMS: usize = 2;
const MOST_HISTOGRAMS: usize = 12;
const MOST_RANKS: usize = 400;
/// More zeros than this at the foot of a ranking are counted, not listed.
const FEW_ZEROS: usize = 10;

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
            Shape::Lines(lines) => lines.all().map(|(_, reading)| reading).collect(),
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

impl Lines {
    pub fn all(&self) -> impl Iterator<Item = &(f64, Reading)> {
        self.lines.iter().flat_map(|(_, readings)| readings)
    }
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
    /// The best first.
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
    /// A chance, from its exact figure and from its hits in so many trials. It has no text yet.
    fn of_chance(exact: Option<f64>, seen: Option<(u64, u64)>) -> Self {
        let simulated = seen.map(|(hits, trials)| hits as f64 / trials as f64);
        let interval = seen.map(|(hits, trials)| interval::of_share(hits, trials));
        Self { exact, simulated, interval, ..Self::default() }
    }

    /// The outcome's chance or its mean, whichever a reader wants first.
    fn of(entry: Entry) -> Option<Self> {
        let is_chance = entry.subject.is_chance();
        let Some(outcome) = entry.subject.at(entry.point) else {
            // An item is left out of a point at which it cannot occur.
            let text = if is_chance { "never" } else { "0" }.into();
            return Some(Self { exact: Some(entry.first_figure().number?), text, ..Self::default() });
        };
        let summary = &outcome.summary;
        let mean = summary.best_mean()?;
        let claim = summary.claim.filter(|claim| match claim.figure {
            Figure::Mean => !is_chance || summary.is_yes_or_no,
            figure => is_chance && figure == Figure::Chance,
        });
        let claim = claim.and_then(|claim| claim.value).filter(|claim| claim.is_finite());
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
        let odds = summary.odds?;
        let seen = hits(outcome).zip(summary.estimate.map(|estimate| estimate.trials));
        Some(Self {
            claim,
            text: words::unseen(summary).unwrap_or_else(|| words::chance(odds)),
            number: (!entry.subject.is_yes_or_no || outcome.is_item).then_some(mean),
            ..Self::of_chance(summary.is_exact().then_some(odds.hit), seen)
        })
    }

    pub fn best(&self) -> f64 {
        self.exact.or(self.simulated).unwrap_or(0.0)
    }
}

/// How each outcome changes over the sweep.
pub fn of_sweep(view: &View) -> Gallery {
    let mut gallery = sweep::gallery(view);
    if !view.digest.is_whole() {
        let [kept, all] = [view.digest.points.len() as u64, view.digest.tally.points].map(grouped);
        gallery.remarks.insert(0, format!("The charts cover only the first {kept} of {all} points."));
    }
    gallery
}

/// The distributions and the lists of a few points, spread over the sweep.
pub fn of_points(view: &View) -> Gallery {
    let (digest, lists) = (view.digest, &view.focus.lists);
    let has_charts = |point: &&PointResult| {
        point.failure.is_none() && (!lists.is_empty() || spread_out(view, point).next().is_some())
    };
    let chosen = spaced(digest.points.iter().filter(has_charts).collect(), MOST_POINTS);
    let most = if digest.tally.points == 1 { MOST_HISTOGRAMS } else { FEW_HISTOGRAMS };
    let (mut gallery, mut is_cut) = (Gallery::default(), false);
    if let [point] = &digest.points[..] {
        let sought = view.focus.leads.iter().chain(&view.focus.converse).filter(|lead| lead.is_sought);
        let charts = sought.take(FEW_HISTOGRAMS).filter_map(|subject| tries::chart(Entry { subject, point }));
        gallery.charts.extend(charts);
    }
    for &point in &chosen {
        let label = axes::label(view.scenario, point);
        let title = |what: &str| if label.is_empty() { what.to_owned() } else { format!("{what}: {label}") };
        let (leading, lesser): (Vec<_>, Vec<_>) = spread_out(view, point)
            .take(most)
            .partition(|(subject, _)| view.focus.leads.iter().any(|lead| lead.name == subject.name));
        let draw = |(subject, outcome): (&Subject, _)| {
            histogram::chart(title(&subject.wording), &subject.heading, outcome)
        };
        gallery.charts.extend(leading.into_iter().filter_map(draw));
        for list in lists {
            let row =
                |subject: &Subject| Some((subject.heading.clone(), Reading::of(Entry { subject, point })?));
            let rows = list.members.iter().filter_map(row).collect();
            let ranking = Ranking { headings: [list.heading.clone(), "Chance".into()], rows };
            gallery.charts.extend(ranking.chart(title(&list.title()), true, false));
        }
        gallery.charts.extend(lesser.into_iter().filter_map(draw));
        is_cut |= spread_out(view, point).count() > most;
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

/// The outcomes of which a histogram says more than a single figure does.
fn spread_out<'v>(
    view: &'v View,
    point: &PointResult,
) -> impl Iterator<Item = (&'v Subject<'v>, &'v OutcomeResult)> {
    let found = view.focus.all().filter_map(|subject| Some((subject, subject.at(point)?)));
    found.filter(|(subject, outcome)| {
        let is_scarce = subject.member.is_some() && outcome.summary.best_mean() < Some(SCARCE);
        outcome.values() > 1 && !outcome.summary.is_yes_or_no && !is_scarce
    })
}

impl Ranking {
    /// Puts the rows in order. None if there is nothing but zeros to rank.
    fn chart(mut self, title: String, is_chance: bool, is_lowest_first: bool) -> Option<Chart> {
        let (rows, mut remarks) = (&mut self.rows, Vec::new());
        rows.iter().find(|row| row.1.best() != 0.0)?;
        let sign = if is_lowest_first { 1.0 } else { -1.0 };
        rows.sort_by(|a, b| (sign * a.1.best()).total_cmp(&(sign * b.1.best())));
        let zeros = rows.iter().rev().take_while(|row| row.1.exact == Some(0.0)).count();
        if zeros > FEW_ZEROS {
            rows.truncate(rows.len() - zeros);
            remarks.push(format!("For the other {} it is exactly 0.", grouped(zeros)));
        }
        if rows.len() > MOST_RANKS {
            remarks.insert(0, format!("Only the first {MOST_RANKS} of {} are listed.", grouped(rows.len())));
            rows.truncate(MOST_RANKS);
        }
        Some(Chart { title, remarks, is_chance, shape: Shape::Ranking(self) })
    }
}
