//! Results as plain text.

mod answer;
mod histogram;

use comfy_table::{Table, presets};

use super::{Digest, Run, words};
use crate::study::{OutcomeResult, PointResult, Trace, Verdict};
pub use answer::answer;

/// The rows of a scenario's table after a run.
const SHORT_TABLE: usize = 8;

/// Columns with nothing in them are left out.
pub fn table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.collect();
    let is_used: Vec<bool> = (0..header.len()).map(|at| rows.iter().any(|row| !row[at].is_empty())).collect();
    let used = |row: Vec<String>| -> Vec<String> {
        row.into_iter().zip(&is_used).filter(|cell| *cell.1).map(|cell| printable(&cell.0)).collect()
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(used(header)).add_rows(rows.into_iter().map(used));
    table.trim_fmt()
}

/// A user's text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn is_troubled(outcome: &OutcomeResult) -> bool {
    let summary = &outcome.summary;
    matches!(summary.verdict, Verdict::Disagrees | Verdict::Failed)
        || summary.claim.is_some_and(|claim| claim.holds == Some(false))
}

/// At most `most` rows of the summary, in order. Those with something wrong get a place first.
fn summary_table(run: Run, digest: &Digest, most: usize, rest_is: &str) -> String {
    let all = digest.all().flat_map(|point| point.outcomes.iter().map(move |outcome| (point, outcome)));
    let mut rows: Vec<(usize, (&PointResult, &OutcomeResult))> = all.enumerate().collect();
    rows.sort_by_key(|row| !is_troubled(row.1.1));
    rows.truncate(most);
    rows.sort_by_key(|row| row.0);
    let shown = rows.iter().map(|(_, (point, outcome))| words::summary_row(run, point, outcome));
    let mut text = table(words::summary_header(run), shown) + "\n";
    if let hidden @ 1.. = digest.tally.outcomes - rows.len() as u64 {
        text += &format!(" ... and {} more {rest_is}\n", super::number::grouped(hidden));
    }
    text
}

/// What the notes say, once each.
fn notes(digest: &Digest) -> String {
    let sound = digest.all().filter(|point| point.failure.is_none());
    let notes: indexmap::IndexSet<_> =
        sound.flat_map(|point| &point.outcomes).flat_map(|outcome| &outcome.summary.notes).collect();
    notes.iter().take(SHORT_TABLE).map(|note| format!(" note: {}\n", printable(note))).collect()
}

/// A scenario's results in brief.
pub fn brief(run: Run, digest: &Digest) -> String {
    let title = run.scenario.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
    let heading = [
        format!("{}{title}", run.name),
        format!("{}; {}", words::question(run.scenario), words::effort(run)),
    ];
    let table = summary_table(run, digest, SHORT_TABLE, "in summary.csv");
    let verdicts = Some(digest.tally.verdicts())
        .filter(|verdicts| !verdicts.is_empty() && digest.tally.outcomes > SHORT_TABLE as u64);
    let verdicts = verdicts.map(|verdicts| format!(" {verdicts}\n")).unwrap_or_default();
    format!("{}\n{}\n{table}{}{verdicts}", printable(&heading[0]), printable(&heading[1]), notes(digest))
}

/// One trial, draw by draw. An error that ended it is left to the caller.
pub fn trace(run: Run, trace: &Trace) -> String {
    let rows = trace.rolls.iter().map(|(span, roll)| {
        let faces = format!("{}..{}", roll.lowest, i64::from(roll.sides) - 1 + i64::from(roll.lowest));
        let of = if roll.count == 1 { faces } else { format!("{} x {faces}", roll.count) };
        let code: String =
            span.text().split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect();
        vec![format!("{span:?}"), code, of, roll.total.to_string()]
    });
    let header = ["where", "draw", "from", "gave"].map(str::to_owned).to_vec();
    let draws = if trace.rolls.is_empty() { " no draws".to_owned() } else { table(header, rows) };
    let mut text = format!(
        "One trial of {}; seed {}\n\n{draws}\n",
        words::question(run.scenario),
        super::number::seed(run.settings.seed)
    );
    if trace.is_cut_short {
        text += " ... later draws are not shown\n";
    }
    if let Ok((outcomes, is_kept)) = &trace.end {
        text += "\n";
        text.extend(outcomes.iter().map(|(name, value)| format!("{name} = {value}\n")));
        text += if *is_kept { "" } else { "`given` does not keep this trial.\n" };
    }
    text
}
