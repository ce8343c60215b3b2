//! Results as plain text.

mod answer;
mod histogram;
mod tactic;

use comfy_table::{Table, presets};
use itertools::Itertools;

use super::words::{self, printable, printable_lines};
use super::{Run, number};
use crate::study::Trace;
pub use answer::{answer, brief, draw, headlines};

/// Columns with nothing in them are left out.
pub fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.collect();
    let used: Vec<_> = (0..header.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    let rows = rows.iter().map(|row| used.iter().map(|&at| row[at].as_str()));
    unruled(used.iter().map(|&at| header[at]), rows).trim_fmt()
}

fn unruled<'t>(
    header: impl Iterator<Item = &'t str>,
    rows: impl Iterator<Item = impl Iterator<Item = &'t str>>,
) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header.map(printable));
    table.add_rows(rows.map(|row| row.map(printable)));
    table
}

/// One trial, draw by draw. An error that ended it is left to the caller.
pub fn trace(run: Run, trace: &Trace) -> String {
    let rows = trace.rolls.iter().map(|(span, roll)| {
        let faces = format!("{}..{}", roll.lowest, i64::from(roll.sides) - 1 + i64::from(roll.lowest));
        let of = if roll.count == 1 { faces } else { format!("{} x {faces}", roll.count) };
        let code: String = span.text().split_whitespace().join(" ").chars().take(60).collect();
        vec![format!("{span:?}"), code, of, roll.total.to_string()]
    });
    let header = ["where", "draw", "from", "gave"];
    let draws = if trace.rolls.is_empty() { " no draws".to_owned() } else { table(&header, rows) };
    let (question, seed) = (words::question(run.scenario), number::seed(run.settings.seed));
    let mut text = format!("One trial of {question}; seed {seed}\n\n{draws}\n");
    if trace.is_cut_short {
        text += " ... later draws are not shown\n";
    }
    if let Ok((outcomes, is_kept)) = &trace.end {
        text += "\n";
        text.extend(outcomes.iter().map(|(name, value)| format!("{name} = {value}\n")));
        text += if *is_kept { "" } else { "`given` does not keep this trial.\n" };
    }
    printable_lines(&text)
}
