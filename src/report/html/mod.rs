//! An answer as HTML that needs no script and no network: in fragments for any page, and whole as
//! `report.html`. The templates escape all text.

mod cues;
mod index;
mod plot;
mod scale;
mod tables;
mod tactic;

use askama::Template;
use itertools::Itertools;
use serde::Serialize;

use super::answer::Answer;
use super::charts::{self, Chart, Gallery, Shape};
use super::declared::is_opposite;
use super::digest::Finding;
use super::table::{Medium, View};
use super::{Digest, Run, words};
use crate::diagnostic::{Diagnostic, Result};
use cues::Cues;
pub use index::{INDEX, is_ours, write_index};

pub const FILE: &str = "report.html";

/// The bytes that each of the two galleries may fill. With the tables', they keep a page under 300 KB.
const SWEEP_BYTES: usize = 110_000;
const POINT_BYTES: usize = 70_000;
const TABLE_BYTES: usize = 50_000;
/// The verdicts on a log that stand at the head of an answer.
const MOST_VERDICTS: usize = 3;

impl From<askama::Error> for Diagnostic {
    fn from(error: askama::Error) -> Self {
        Self::new(format!("cannot make the page: {error}")).help("leave `html` out of `--format`")
    }
}

/// The parts of one run's answer, in the order that they are read. Any may be empty. They belong
/// inside an element of the class `answer`, under `templates/answer.css` and `templates/plot.css`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fragments {
    /// The question, the findings, the leading sentences, and how the figures were found.
    pub lead: String,
    pub pivot: String,
    pub charts: String,
    pub tables: String,
    /// The notes, the defaults, and what is held fixed.
    pub terms: String,
    pub cues: Cues,
}

#[derive(Template)]
#[template(path = "lead.html")]
struct LeadTemplate<'l> {
    answer: &'l Answer<'l>,
    verdicts: Vec<Finding>,
}

#[derive(Template)]
#[template(path = "terms.html")]
struct TermsTemplate<'t> {
    answer: &'t Answer<'t>,
}

#[derive(Template)]
#[template(path = "section.html")]
struct SectionTemplate<'s> {
    heading: &'s str,
    remarks: Vec<String>,
    /// Rendered, and so escaped already.
    figures: Vec<String>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct PageTemplate<'p> {
    title: &'p str,
    parts: Fragments,
    is_alone: bool,
}

impl Fragments {
    /// A table is cut where it would fill more than `table_bytes`.
    pub fn new(run: Run, digest: &Digest, table_bytes: usize) -> Result<Self> {
        let view = View::new(run, digest, Medium::Page);
        let (mut answer, verdicts) = (Answer::new(&view), verdicts(digest));
        for lead in &mut answer.leads {
            lead.sentences.retain(|said| verdicts.iter().all(|verdict| !verdict.text.ends_with(said)));
        }
        let answer = &answer;
        let heading = if digest.tally.points == 1 { "In detail" } else { "Point by point" };
        let grids = answer.advice.iter().flat_map(|advice| &advice.grids);
        let galleries = [
            section("The whole tactic", grids.map(|grid| tactic::MoveTable { grid }))?,
            gallery("Over the sweep", charts::of_sweep(&view), SWEEP_BYTES)?,
            gallery(heading, charts::of_points(&view), POINT_BYTES)?,
        ];
        let tables = |heading, tables: &[_], is_asked_for| {
            section(
                heading,
                tables.iter().map(|table| tables::FigureTable::new(table, is_asked_for, table_bytes)),
            )
        };
        let is_lesser = digest.tally.points == 1 && !view.focus.leads.is_empty();
        let is_asked_for = run.scenario.ranking.is_some() || run.scenario.baseline.is_some();
        let [lead, pivot, charts, tables, terms] = [
            LeadTemplate { answer, verdicts }.render()?,
            tables(answer.pivot.as_ref().map_or("", |pivot| &pivot.subject), answer.pivot.as_slice(), true)?,
            galleries.concat(),
            tables(if is_lesser { "Other outcomes" } else { "The figures" }, &answer.tables, is_asked_for)?,
            TermsTemplate { answer }.render()?,
        ]
        .map(|fragment| words::printable_lines(fragment.trim()));
        Ok(Self { lead, pivot, charts, tables, terms, cues: Cues::of(&view, answer) })
    }
}

/// How a lone point's log fits, the worst outcome first.
fn verdicts(digest: &Digest) -> Vec<Finding> {
    let [point] = &digest.points[..] else { return Vec::new() };
    let tested =
        point.outcomes.iter().filter_map(|outcome| Some((&outcome.name, outcome.summary.fit.as_ref()?)));
    let mut fits: Vec<_> = tested.filter(|(name, _)| !is_opposite(name)).collect();
    fits.sort_by(|a, b| a.1.p_value.total_cmp(&b.1.p_value));
    let told = fits.iter().take(MOST_VERDICTS).map(|(name, fit)| {
        let name = if fits.len() > 1 { format!("`{name}`: ") } else { String::new() };
        Finding { text: name + &words::fit_in_full(fit), is_bad: fit.is_rejected() }
    });
    told.collect()
}

pub fn report(run: Run, digest: &Digest, is_alone: bool) -> Result<String> {
    // A page that stands alone has no scenario file to be named after.
    let is_nameless = is_alone && run.scenario.title.is_none();
    let title = if is_nameless { "What are the odds?" } else { run.title() };
    let parts = Fragments::new(run, digest, TABLE_BYTES)?;
    Ok(PageTemplate { title: &words::printable(title), parts, is_alone }.render()?)
}

fn section(heading: &str, figures: impl Iterator<Item = impl Template>) -> askama::Result<String> {
    SectionTemplate {
        heading,
        remarks: Vec::new(),
        figures: figures.map(|figure| figure.render()).try_collect()?,
    }
    .render()
}

fn gallery(heading: &str, gallery: Gallery, mut room: usize) -> askama::Result<String> {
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
    SectionTemplate { heading, remarks, figures }.render()
}

fn figure(chart: &Chart) -> askama::Result<String> {
    match &chart.shape {
        Shape::Lines(lines) => plot::of_lines(chart, lines).render(),
        Shape::Histogram(histogram) => plot::of_histogram(chart, histogram).render(),
        Shape::Heat(heat) => tables::HeatMap::new(chart, heat).render(),
        Shape::Ranking(ranking) => tables::Ranks::new(chart, ranking).render(),
    }
}
