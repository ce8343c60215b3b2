//! A run's answer in sentences and tables. The terminal, the page and the workbook only lay it out.

mod assumed;
mod caption;
mod extremes;
mod lead;
mod method;

use indexmap::IndexSet;

use super::digest::Finding;
use super::focus::Focus;
use super::table::{Medium, Table, View};
use super::tactic::{self, Advice};
use super::words::Origin;
use super::{axes, digest, focus, words};
use crate::games::catalogue;
use crate::study::{Summary, Verdict};
pub use assumed::cautions;
pub use caption::Caption;
pub use lead::Lead;

/// The most notes, and the most failed points that are named.
const MOST_LISTED: usize = 8;
const MOST_CHARACTERS: usize = 400;
/// The leading outcomes of a sweep that get a sentence each.
const MOST_RANGES: usize = 3;

pub struct Answer<'a> {
    /// "resist in NetHack 5.0, with monster = Archon".
    pub question: String,
    pub findings: Vec<Finding>,
    /// What to do, where there is a choice.
    pub advice: Vec<Advice>,
    pub leads: Vec<Lead<'a>>,
    /// How many of those are read before the defaults.
    pub opening: usize,
    /// What came from the hero; then the defaults that change the leading figure, with what it could be.
    pub defaults: Vec<String>,
    pub pivot: Option<Table>,
    pub tables: Vec<Table>,
    /// Why each of the first few failed points did.
    pub failures: Vec<String>,
    pub notes: Vec<String>,
    /// What was taken for granted, under such headings as "Held fixed".
    pub terms: Vec<(&'static str, String)>,
    /// How the figures were found.
    pub method: String,
}

impl<'a> Answer<'a> {
    pub fn new(view: &'a View) -> Self {
        let given = words::typed(&words::fixed(view.scenario, &view.digest.points, Origin::Question));
        let (defaults, slight_defaults) = assumed::sentences(view);
        let defaults = assumed::of_hero(view).into_iter().chain(defaults).collect();
        let (pivot, tally) = (view.grid(), &view.digest.tally);
        let is_text = matches!(view.medium, Medium::Brief | Medium::Terminal);
        let is_judged = tally.claims_held + tally.claims_failed + tally.logs_tested > 0;
        let wants_tables = pivot.is_none() || !is_text || is_judged && tally.points > 1;
        Self {
            question: format!("{} in {}", view.scenario.event, words::setting(view.scenario, &given)),
            findings: findings(view),
            advice: tactic::advice(view),
            leads: leads(view),
            opening: 1 + view.focus.next.len(),
            defaults,
            tables: if wants_tables { view.tables(view.medium == Medium::Workbook) } else { Vec::new() },
            pivot,
            failures: failures(view),
            notes: notes(view),
            terms: terms(view, slight_defaults),
            method: method::line(view),
        }
    }
}

pub fn leads<'l>(view: &'l View) -> Vec<Lead<'l>> {
    let Focus { leads, converse, next, .. } = &view.focus;
    let of_list = leads.is_empty().then(|| lead::of_list(view)).flatten();
    let told: Vec<_> = match &view.digest.points[..] {
        [point] => {
            let subjects = leads.iter().chain(converse).chain(next);
            subjects.filter_map(|subject| lead::at_point(view, subject, point)).collect()
        }
        _ if view.digest.is_whole() && !leads.is_empty() => {
            leads.iter().chain(next).take(MOST_RANGES).filter_map(|lead| extremes::lead(view, lead)).collect()
        }
        _ => Vec::new(),
    };
    of_list.into_iter().chain(told).collect()
}

fn findings(view: &View) -> Vec<Finding> {
    let mut tally = view.digest.tally;
    // A lone point's claims and logs are told beside its outcomes.
    if tally.points == 1 {
        (tally.claims_held, tally.claims_failed, tally.logs_tested) = (0, 0, 0);
    }
    let bad = |text| Finding { text, is_bad: true };
    let disagreements = view.digest.all().flat_map(|point| {
        let disagrees =
            |summary: &Summary| summary.verdict == Verdict::Disagrees && !summary.notes.is_empty();
        let outcomes = point.outcomes.iter().filter(move |outcome| disagrees(&outcome.summary));
        outcomes.map(|outcome| match axes::label(view.scenario, point) {
            label if label.is_empty() => format!("they disagree on `{}`", outcome.name),
            label => format!("they disagree on `{}` at {label}", outcome.name),
        })
    });
    let mut findings = tally.findings();
    let second = findings.len().min(1);
    findings.splice(second..second, disagreements.take(MOST_LISTED).map(bad));
    findings.iter_mut().for_each(|finding| finding.text = words::sentence(&finding.text));
    findings.extend(cautions(view).into_iter().map(bad));
    findings
}

fn failures(view: &View) -> Vec<String> {
    let failed = view.digest.all().filter(|point| digest::has_failed(point) || view.digest.tally.points == 1);
    let told = failed.filter_map(|point| {
        let (label, error) = (axes::label(view.scenario, point), point.failure.as_ref()?.error().one_line());
        let text = if label.is_empty() { error } else { format!("{label}: {error}") };
        Some(words::shortened(&text, MOST_CHARACTERS).into_owned())
    });
    told.take(MOST_LISTED).collect()
}

fn notes(view: &View) -> Vec<String> {
    let sound = view.digest.sound().flat_map(|point| &point.outcomes);
    // A point with no items has one nameless outcome, whose note says no more than the answer does.
    let sound = sound.filter(|outcome| !outcome.name.is_empty() || !focus::gives_items(view.scenario));
    let notes: IndexSet<_> = sound.flat_map(|outcome| &outcome.summary.notes).collect();
    let more = notes.len().saturating_sub(MOST_LISTED);
    let more = (more > 0).then(|| format!("The column `note` of the CSV has {more} more."));
    let told = notes.iter().take(MOST_LISTED).map(|note| words::shortened(note, MOST_CHARACTERS));
    let told = told.map(|note| words::sentence(&note));
    let with_zeros = view.focus.all().filter(|subject| subject.has_void_zero && view.digest.tally.points > 1);
    let zeros = with_zeros.map(|it| format!("{}: {} Its figures count those zeros.", it.heading, it.gloss));
    told.chain(more).chain(zeros).collect()
}

fn terms(view: &View, defaults: String) -> Vec<(&'static str, String)> {
    let mut terms = Vec::new();
    if !defaults.is_empty() && view.medium != Medium::Brief {
        terms.push(("By default", defaults + "."));
    }
    terms.extend(words::held_fixed(view.scenario).into_iter().map(|held| ("Held fixed", held)));
    for sweep in view.scenario.sweeps.iter().filter(|_| view.medium == Medium::Page) {
        let changes = catalogue::changes(&sweep.question.signature, &sweep.game);
        if !changes.is_empty() {
            terms.push(("Changed", format!("{}: {}", sweep.game.title(), changes.join(" "))));
        }
    }
    terms
}
