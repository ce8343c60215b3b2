//! The answer to `ask`: sentences and histograms for one point, a table for a sweep.

use super::histogram::histogram;
use super::{notes, printable, summary_table, table};
use crate::report::{Digest, Run, number, words};
use crate::scenario::Repetition;
use crate::stats::figures::Odds;
use crate::study::{OutcomeResult, PointResult, Verdict};

/// The rows of a sweep's table.
const LONG_TABLE: usize = 2000;
/// With more items than this, they are ranked in a table and get no histograms.
const FEW_ITEMS: usize = 2;

pub fn answer(run: Run, digest: &Digest) -> String {
    let mut text = run.scenario.title.iter().map(|title| printable(title) + "\n").collect::<String>();
    text += &(printable(&words::question(run.scenario)) + "\n");
    let [given, assumed] = words::assumptions(run.scenario, &digest.points);
    for (lead, params) in
        [("with", given), ("assuming", assumed)].into_iter().filter(|line| !line.1.is_empty())
    {
        text += &format!("{lead} {}\n", printable(&params));
    }
    text += "\n";
    text += &match &digest.points[..] {
        [point] => one_point(run, point),
        _ => summary_table(run, digest, LONG_TABLE, "rows; `--format csv` prints them all"),
    };
    text += &notes(digest);
    let closing = [words::effort(run), trials_used(run, digest), digest.tally.verdicts()];
    text + "\n" + &closing.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ") + "\n"
}

/// How many trials counted, where `given` or `precision` made them fewer than were asked for.
fn trials_used(run: Run, digest: &Digest) -> String {
    let [point] = &digest.points[..] else { return String::new() };
    let verb = if run.scenario.precision.is_empty() { "kept" } else { "used" };
    let used = point.outcomes[0].summary.trials.filter(|&used| used < run.settings.trials);
    used.map(|used| format!("{} {verb}", number::grouped(used))).unwrap_or_default()
}

fn one_point(run: Run, point: &PointResult) -> String {
    let is_plain = |outcome: &&OutcomeResult| {
        outcome.is_item && outcome.summary.claim.is_none() && outcome.summary.fit.is_none()
    };
    let mut items: Vec<_> = point.outcomes.iter().filter(is_plain).collect();
    let is_ranked = items.len() > FEW_ITEMS;
    let told = point
        .outcomes
        .iter()
        .filter(|outcome| !(is_ranked && is_plain(outcome)) && outcome.summary.verdict != Verdict::Failed);
    let mut text: String = told.map(|told| outcome(run, told)).collect();
    if is_ranked {
        let hit = |item: &OutcomeResult| item.summary.odds.map_or(0.0, |odds| odds.hit);
        items.sort_by(|a, b| hit(b).total_cmp(&hit(a)));
        let row = |item: &OutcomeResult| {
            let one_in = item
                .summary
                .odds
                .filter(|_| words::unseen(&item.summary).is_none())
                .map(|odds| words::one_in(odds, None));
            let mean = item.summary.best_mean().map(words::figure);
            vec![
                item.name.clone(),
                words::chance(&item.summary),
                one_in.unwrap_or_default(),
                mean.unwrap_or_default(),
            ]
        };
        text += &format!(
            "\n{}\n",
            table(
                ["item", "any at all", "odds", "mean number"].map(str::to_owned).to_vec(),
                items.into_iter().map(row)
            )
        );
    }
    text
}

fn outcome(run: Run, outcome: &OutcomeResult) -> String {
    let (name, summary) = (printable(&outcome.name), &outcome.summary);
    let (Some(mean), Some(odds)) = (summary.best_mean(), summary.odds) else { return String::new() };
    let [_, bounds] = words::simulated(outcome);
    let bounds = if summary.is_exact() || bounds.is_empty() {
        String::new()
    } else {
        format!(" (95% interval {bounds})")
    };
    // Under `until` a try is a play, so the word cannot also mean a whole trial.
    let counts_tries = matches!(run.scenario.repetition, Repetition::Until { .. });
    let odds_and_tries = format!(
        "or {}.{}",
        words::one_in(odds, None),
        if counts_tries { String::new() } else { tries(odds) }
    );
    let mut text = match (words::unseen(summary), summary.quantiles) {
        (Some(unseen), _) if summary.is_yes_or_no => format!("{name}: {unseen}.\n"),
        _ if words::is_chance(summary) => {
            format!("{name}: {}{bounds}, {odds_and_tries}\n", words::chance(summary))
        }
        _ if summary.sd == Some(0.0) && summary.is_exact() => {
            let how_often = if words::is_cut(summary) { "almost always" } else { "always" };
            format!("{name}: {how_often} {}.\n", words::figure(mean))
        }
        (_, quantiles) => {
            let [low, median, high] = quantiles.unwrap_or_default();
            let any = (outcome.is_item && odds.miss > 0.0)
                .then(|| format!("  Any at all: {}, {odds_and_tries}\n", words::chance(summary)));
            let spread = format!("median {median}, 5% at most {low}, 95% at most {high}");
            format!(
                "{name}: mean {}{bounds}, {spread}.\n{}{}",
                words::figure(mean),
                any.unwrap_or_default(),
                histogram(outcome)
            )
        }
    };
    if summary.claim.is_some() {
        text += &format!("  The claim of {}.\n", words::claim(summary));
    }
    text.extend(summary.fit.iter().map(|fit| format!("  {}\n", words::fit_in_full(fit))));
    text
}

fn tries(odds: Odds) -> String {
    let [half, most] = [0.5, 0.95].map(|level| odds.tries(level).unwrap_or(1.0));
    let unit = if half == 1.0 { "try" } else { "tries" };
    format!(" It takes {} {unit} for a 50% chance, and {} for 95%.", words::figure(half), words::figure(most))
}
