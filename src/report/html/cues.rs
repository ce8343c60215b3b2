//! What an answer tells the form that stands beside it.

use itertools::Itertools;
use serde::Serialize;

use crate::report::answer::{Answer, Lead};
use crate::report::declared::is_proper;
use crate::report::table::{Entry, View, alone};

const MOST_DECIDING: usize = 10;
const MOST_RIVALS: usize = 6;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cues {
    /// The answer in a line.
    headline: String,
    /// Where the answer is one item out of several, the likeliest with their chances.
    rivals: Vec<String>,
    /// The parameters whose defaults move the leading figure most.
    deciding: Vec<String>,
    /// The outcomes that a log can hold.
    log_headings: Vec<String>,
    /// A log that could have come from this question.
    log_example: String,
}

impl Cues {
    pub fn of(view: &View, answer: &Answer) -> Self {
        let telling =
            view.assumptions().iter().filter(|default| default.is_telling()).sorted_by(|a, b| a.order(b));
        let deciding =
            telling.take(MOST_DECIDING).map(|default| &view.scenario.columns[default.column].name.text);

        let outcomes = view.digest.points.iter().take(1).flat_map(|point| &point.outcomes);
        let outcomes: Vec<_> = outcomes.filter(|outcome| is_proper(&outcome.name)).collect();
        let leading = view.focus.leads.first().map(|lead| lead.source_name());
        let logged = outcomes.iter().find(|outcome| Some(&*outcome.name) == leading).or(outcomes.first());
        let example = logged.map(|outcome| {
            let values = outcome.summary.max.into_iter().chain(outcome.summary.min);
            values.fold(outcome.name.clone(), |log, value| format!("{log}\n{value}"))
        });
        let opening = answer.leads.iter().take(answer.opening).map(Lead::headline).join(" ");
        Self {
            headline: if opening.is_empty() { answer.question.clone() } else { opening },
            rivals: rivals(view),
            deciding: deciding.cloned().collect(),
            log_headings: outcomes.iter().map(|outcome| outcome.name.clone()).collect(),
            log_example: example.unwrap_or_default(),
        }
    }
}

fn rivals(view: &View) -> Vec<String> {
    let list = view.focus.lists.first().filter(|list| view.focus.is_one_item && list.members.len() > 1);
    let ([point], Some(list)) = (&view.digest.points[..], list) else { return Vec::new() };
    let chance = |subject| alone(&Entry { subject, point }.first_figure());
    let told =
        list.members.iter().take(MOST_RIVALS).map(|rival| format!("{} {}", rival.heading, chance(rival)));
    let more = list.members.len().saturating_sub(MOST_RIVALS);
    told.chain((more > 0).then(|| format!("{more} more"))).collect()
}
