//! `report.html`: one scenario on a page that needs no script and no network. The templates escape all text.

mod index;
mod plot;
mod scale;
mod tables;

use askama::Template;
use indexmap::IndexSet;

use super::charts::{self, Chart, Gallery, Shape};
use super::number::grouped;
use super::{Digest, Run, Tally, shortened, words};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::catalogue;
use crate::study::{OutcomeResult, PointResult};
pub use index::{Entry, INDEX, is_ours, write_index};

pub const FILE: &str = "report.html";

/// The bytes that each of the two galleries may fill. With the table's, they keep a page under 300 KB.
const SWEEP_BYTES: usize = 120_000;
const POINT_BYTES: usize = 80_000;
/// The entries of a list of failures, logs or notes, and the characters of each.
const MOST_LISTED: usize = 12;
const MOST_CHARACTERS: usize = 400;
/// With no more outcomes than this, a lone point's figures head the page.
const MOST_HEADLINES: usize = 8;

impl From<askama::Error> for Diagnostic {
    fn from(error: askama::Error) -> Self {
        Self::new(format!("cannot make the page: {error}")).help("leave `html` out of `--format`")
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'p> {
    title: &'p str,
    question: String,
    effort: String,
    badges: Vec<Badge>,
    headlines: Vec<Headline>,
    findings: Vec<List>,
    notes: List,
    sections: Vec<Section>,
    table: tables::Summary,
    assumptions: Vec<(&'static str, String)>,
}

/// A verdict, and the class that colours it.
struct Badge {
    text: String,
    tone: &'static str,
}

struct Headline {
    name: String,
    figure: String,
    detail: String,
}

struct List {
    heading: &'static str,
    entries: Vec<String>,
}

struct Section {
    heading: &'static str,
    remarks: Vec<String>,
    /// Rendered, and so escaped already.
    figures: Vec<String>,
}

pub fn report(run: Run, digest: &Digest) -> Result<String> {
    let heading = if digest.tally.points == 1 { "In detail" } else { "Point by point" };
    let mut sections = vec![
        section("Over the sweep", charts::of_sweep(run, digest), SWEEP_BYTES)?,
        section(heading, charts::of_points(run, digest), POINT_BYTES)?,
    ];
    sections.retain(|section| !section.figures.is_empty() || !section.remarks.is_empty());
    let page = Page {
        title: run.title(),
        question: words::question(run.scenario),
        effort: words::effort(run),
        badges: badges(&digest.tally),
        headlines: headlines(digest),
        findings: findings(run, digest),
        notes: notes(digest),
        sections,
        table: tables::Summary::new(run, digest),
        assumptions: assumptions(run, digest),
    };
    Ok(page.render()?)
}

fn section(heading: &'static str, gallery: Gallery, mut room: usize) -> Result<Section> {
    let (mut figures, mut remarks) = (Vec::new(), gallery.remarks);
    for chart in &gallery.charts {
        let figure = figure(chart)?;
        if let Some(left) = room.checked_sub(figure.len()) {
            room = left;
            figures.push(figure);
        }
    }
    if let left_out @ 1.. = gallery.charts.len() - figures.len() {
        remarks.push(format!("Charts left out to keep this page small: {left_out}."));
    }
    Ok(Section { heading, remarks, figures })
}

fn figure(chart: &Chart) -> askama::Result<String> {
    match &chart.shape {
        Shape::Lines(lines) => plot::of_lines(chart, lines).render(),
        Shape::Histogram(histogram) => plot::of_histogram(chart, histogram).render(),
        Shape::Heat(heat) => tables::HeatMap::new(chart, heat).render(),
        Shape::Ranking(ranking) => tables::Ranks::new(chart, ranking).render(),
    }
}

fn badges(tally: &Tally) -> Vec<Badge> {
    // Each kind of verdict is put into words by a tally of that kind alone.
    let blank = Tally { points: tally.points, outcomes: tally.outcomes, ..Tally::default() };
    let (claims_held, claims_failed) = (tally.claims_held, tally.claims_failed);
    let kinds = [
        (Tally { disagree: tally.disagree, ..blank }, "bad"),
        (Tally { failed_points: tally.failed_points, ..blank }, "bad"),
        (Tally { agree: tally.agree, ..blank }, "good"),
        (Tally { claims_held, claims_failed, ..blank }, if claims_failed > 0 { "bad" } else { "good" }),
        (Tally { logs_tested: tally.logs_tested, logs_rejected: tally.logs_rejected, ..blank }, "plain"),
    ];
    let badges = kinds.into_iter().map(|(kind, tone)| Badge { text: kind.verdicts(), tone });
    badges.filter(|badge| !badge.text.is_empty()).collect()
}

fn headlines(digest: &Digest) -> Vec<Headline> {
    let [point] = &digest.points[..] else { return Vec::new() };
    let is_few = point.outcomes.len() <= MOST_HEADLINES;
    let is_telling =
        |outcome: &&OutcomeResult| is_few || (!outcome.is_item && outcome.summary.sd != Some(0.0));
    let told = point.outcomes.iter().filter(is_telling).take(MOST_HEADLINES);
    told.filter_map(|outcome| {
        let summary = &outcome.summary;
        let (mean, odds) = summary.best_mean().zip(summary.odds)?;
        let source = if summary.is_exact() { "exact" } else { "simulated" };
        let (figure, detail) = match (words::unseen(summary), summary.quantiles) {
            (Some(unseen), _) if summary.is_yes_or_no => {
                (if odds.hit == 0.0 { "not seen" } else { "every time" }.into(), unseen)
            }
            _ if words::is_chance(summary) => {
                (words::percent(odds, None), format!("{source}; {}", words::one_in(odds, None)))
            }
            (_, Some([low, _, high])) if low < high => {
                (words::figure(mean), format!("{source} mean; at least 90% from {low} to {high}"))
            }
            _ if summary.is_exact() && summary.sd == Some(0.0) => (words::figure(mean), "always".into()),
            _ => (words::figure(mean), format!("{source} mean")),
        };
        Some(Headline { name: outcome.name.clone(), figure, detail })
    })
    .collect()
}

/// What went wrong, how the points differ from the baseline, and what the log says.
fn findings(run: Run, digest: &Digest) -> Vec<List> {
    let at = |point: &PointResult, text: String| match words::label(run.scenario, point) {
        label if label.is_empty() => text,
        label => format!("{label}: {text}"),
    };
    let outcomes =
        || digest.all().flat_map(|point| point.outcomes.iter().map(move |outcome| (point, outcome)));
    let failures =
        digest.all().filter_map(|point| Some(at(point, point.failure.as_ref()?.error().one_line())));
    let fits = outcomes()
        .filter_map(|(point, outcome)| Some(at(point, words::fit_in_full(outcome.summary.fit.as_ref()?))));

    let of = |point, outcome: &OutcomeResult, text: String| at(point, format!("{}, {text}", outcome.name));
    let claims = outcomes()
        .filter(|(_, outcome)| outcome.summary.claim.is_some_and(|claim| claim.holds == Some(false)))
        .map(|(point, outcome)| of(point, outcome, format!("claimed {}", words::claim(&outcome.summary))));
    let compared =
        || outcomes().filter(|(point, outcome)| !point.is_baseline && outcome.summary.difference.is_some());
    let differences =
        compared().map(|(point, outcome)| of(point, outcome, words::difference(&outcome.summary, point)));
    // The first few of many differences would be an arbitrary choice; the table has them.
    let listed = if compared().count() <= MOST_LISTED { MOST_LISTED } else { 0 };
    let lists = [
        list("Failed points", digest.tally.failed_points, failures),
        list("Claims that fail", digest.tally.claims_failed, claims),
        list("Against the baseline", 0, differences.take(listed)),
        list("The log", digest.tally.logs_tested, fits),
    ];
    lists.into_iter().filter(|list| !list.entries.is_empty()).collect()
}

fn notes(digest: &Digest) -> List {
    let sound = digest.all().filter(|point| point.failure.is_none()).flat_map(|point| &point.outcomes);
    let notes: IndexSet<_> = sound.flat_map(|outcome| &outcome.summary.notes).collect();
    list("Notes", notes.len() as u64, notes.into_iter().cloned())
}

fn list(heading: &'static str, count: u64, entries: impl Iterator<Item = String>) -> List {
    let mut entries: Vec<_> =
        entries.take(MOST_LISTED).map(|entry| shortened(&entry, MOST_CHARACTERS).into_owned()).collect();
    if let more @ 1.. = count.saturating_sub(entries.len() as u64) {
        entries.push(format!("… and {} more in summary.csv", grouped(more)));
    }
    List { heading, entries }
}

fn assumptions(run: Run, digest: &Digest) -> Vec<(&'static str, String)> {
    let [given, assumed] = words::assumptions(run.scenario, &digest.points);
    let mut entries = vec![("Given", given), ("By default", assumed)];
    entries.extend(run.held_fixed().into_iter().map(|held| ("Held fixed", held)));
    for sweep in &run.scenario.sweeps {
        let changes = catalogue::changes(&sweep.question.signature, &sweep.game);
        if !changes.is_empty() {
            entries.push(("Changed", format!("{}: {}", sweep.game.title(), changes.join(" "))));
        }
    }
    entries.retain(|entry| !entry.1.is_empty());
    entries
}
