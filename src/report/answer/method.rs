//! The quiet line that says how the figures were found.

use crate::report::amount::Amount;
use crate::report::number::{self, grouped};
use crate::report::table::{ROUGHLY, View};
use crate::report::words;
use crate::study::Summary;

fn summaries<'v>(view: &'v View) -> impl Iterator<Item = &'v Summary> {
    let outcomes = view.digest.all().flat_map(|point| &point.outcomes);
    outcomes.map(|outcome| &outcome.summary).filter(|summary| summary.best_mean().is_some())
}

pub fn line(view: &View) -> String {
    let has_exact = summaries(view).any(|summary| summary.exact_mean.is_some());
    let has_simulated = summaries(view).any(|summary| summary.exact_mean.is_none());
    let (tally, effort) = (&view.digest.tally, effort(view));
    if !has_exact && !has_simulated {
        return String::new();
    } else if !view.digest.has_draws {
        return "Nothing here is left to chance.".into();
    } else if !has_exact {
        return format!("The figures are simulated ({effort}).");
    }
    let source = match has_simulated {
        true => format!("Figures marked {ROUGHLY} or ± are simulated, and the others are exact."),
        false if summaries(view).all(Summary::is_exact) => "The figures are exact.".to_owned(),
        false => "The means are exact.".to_owned(),
    };
    let check = match (tally.disagree, tally.agree, gave(view)) {
        (0, 0, _) if summaries(view).all(|summary| summary.trials.is_none()) => return source,
        (0, 1.., Some(figure)) => format!("gave {figure}, a match"),
        (0, 1.., None) => "matches them".to_owned(),
        (1.., ..) => "does NOT match them".to_owned(),
        _ => return format!("{source} The simulation had {effort}."),
    };
    format!("{source} A simulation of the same rule ({effort}) {check}.")
}

/// What the trials gave for the first figure of a lone point.
fn gave(view: &View) -> Option<String> {
    let ([point], [lead], None) = (&view.digest.points[..], &view.focus.leads[..], &view.focus.converse)
    else {
        return None;
    };
    let is_open = |summary: &Summary| summary.is_exact() && !words::is_certain(summary);
    let outcome = lead.at(point).filter(|outcome| is_open(&outcome.summary))?;
    let simulated = Amount::simulated(lead.is_chance(), outcome);
    let number = simulated.number.filter(|_| simulated.words.is_none())?;
    Some(simulated.odds.map_or_else(|| words::figure(number), |odds| words::percent(odds, None)))
}

/// "1,000,000 trials, seed 42".
pub fn effort(view: &View) -> String {
    let (settings, counted) = (view.run.settings, || summaries(view).filter_map(|summary| summary.trials));
    let (fewest, most) = counted().min().zip(counted().max()).unwrap_or((settings.trials, settings.trials));
    let has_given = view.digest.all().any(|point| point.drops_plays) && fewest < settings.trials;
    let from = if fewest == most { String::new() } else { format!("{} to ", grouped(fewest)) };
    let (trials, kept) = (words::counted(most, "trial", "trials"), if has_given { " kept" } else { "" });
    format!("{from}{trials}{kept}, seed {}", number::seed(settings.seed))
}
