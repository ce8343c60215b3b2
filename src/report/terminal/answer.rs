//! An answer as lines of text.

use comfy_table::CellAlignment;
use itertools::Itertools;

use super::histogram::histogram;
use super::{tactic, unruled};
use crate::report::answer::{Answer, Lead, leads};
use crate::report::digest::Finding;
use crate::report::table::{Medium, Row, Table, View};
use crate::report::words::{printable, printable_lines};
use crate::report::{Digest, Run};

/// The whole answer, as `ask` gives it. Where every point failed it is empty, since the errors say it all.
pub fn answer(run: Run, digest: &Digest) -> String {
    if !digest.has_figures() {
        return String::new();
    }
    let title = run.scenario.title.iter().map(|title| printable(title) + "\n");
    title.collect::<String>() + &text(&View::new(run, digest, Medium::Terminal), "\n")
}

/// The answer in a few lines, as `run` gives it for each scenario.
pub fn brief(run: Run, digest: &Digest) -> String {
    let title = run.scenario.title.as_ref().map(|title| format!(": {title}")).unwrap_or_default();
    let body = text(&View::new(run, digest, Medium::Brief), "");
    let indented: String =
        body.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect();
    format!("{}\n{indented}", printable(&format!("{}{title}", run.name)))
}

/// Its first sentences alone, on one line.
pub fn headlines(run: Run, digest: &Digest) -> String {
    let view = View::new(run, digest, Medium::Brief);
    printable(&leads(&view).iter().map(Lead::headline).join(" "))
}

fn text(view: &View, gap: &str) -> String {
    let answer = Answer::new(view);
    let line = |text: &str| printable(text) + "\n";
    let mut parts = vec![line(&answer.question)];
    let finding =
        |Finding { text, is_bad }: &Finding| line(&format!("{}{text}", if *is_bad { "!! " } else { "" }));
    parts.push(answer.findings.iter().map(finding).collect());
    parts.extend(answer.advice.iter().map(tactic::rules));
    let mut defaults = answer.defaults.iter().map(|sentence| line(sentence));
    let (opening, later) = answer.leads.split_at(answer.opening.min(answer.leads.len()));
    for leads in [opening].into_iter().chain(later.chunks(1)) {
        let mut part = String::new();
        for lead in leads {
            part += &line(&lead.headline());
            part.extend((!lead.sentences.is_empty()).then(|| line(&lead.sentences.join(" "))));
        }
        part.extend(&mut defaults);
        let spread = leads.first().and_then(|lead| lead.spread);
        part.extend(spread.filter(|_| view.medium == Medium::Terminal).map(histogram));
        parts.push(part);
    }
    parts.extend(answer.pivot.iter().map(|pivot| {
        let is_said = matches!(&answer.leads[..], [lead] if lead.subject == pivot.subject)
            || pivot.columns.iter().any(|column| column.heading == pivot.subject);
        (if is_said { String::new() } else { line(&format!("{}:", pivot.subject)) }) + &draw(pivot)
    }));
    parts.extend(answer.tables.iter().map(draw));
    parts.extend(answer.advice.iter().flat_map(|advice| &advice.grids).map(tactic::grid));
    let notes = answer.notes.iter().map(|note| format!("Note: {note}"));
    let terms = answer.terms.iter().map(|(term, text)| format!("{term}: {text}"));
    let closing = notes.chain(terms).chain([answer.method]).filter(|text| !text.is_empty());
    parts.push(closing.map(|text| line(&text)).collect());
    parts.retain(|part| !part.is_empty());
    printable_lines(&parts.join(gap))
}

pub fn draw(table: &Table) -> String {
    let header = table.columns.iter().map(|column| column.heading.as_str());
    let mut drawn = unruled(header, table.rows.iter().map(Row::texts));
    let (widths, mut upper, mut first) = (drawn.column_max_content_widths(), String::new(), 0);
    for columns in table.groups() {
        // Each column has a space on either side. An upper heading that needs more pushes the next group on.
        let room: usize =
            widths[first..first + columns.len()].iter().map(|&width| usize::from(width) + 2).sum();
        let heading = format!(" {} ", printable(&columns[0].group));
        let lacking = heading.chars().count().saturating_sub(room);
        let dashes = if columns.len() > 1 { room.saturating_sub(heading.chars().count() + 1) } else { 0 };
        upper += &format!("{:<room$}", heading + &"-".repeat(dashes));
        for (at, column) in drawn.column_iter_mut().enumerate().skip(first).take(columns.len()) {
            column.set_padding((if at == first { 1 + lacking as u16 } else { 1 }, 1));
            if table.is_numeric(at) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        first += columns.len();
    }
    let upper = if table.has_two_levels() { upper.trim_end().to_owned() + "\n" } else { String::new() };
    let notes = printable(&table.notes.join(" "));
    let notes = if table.notes.is_empty() { notes } else { format!(" {notes}\n") };
    format!("{upper}{}\n{notes}", drawn.trim_fmt())
}
