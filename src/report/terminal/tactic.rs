//! A tactic as lines of text.

use comfy_table::CellAlignment;

use super::unruled;
use crate::report::tactic::{Advice, Grid};
use crate::report::words::printable;

pub fn rules(advice: &Advice) -> String {
    let rules = advice.rules.iter().map(|rule| format!("  {rule}"));
    let remarks = Some(advice.remarks.join(" ")).filter(|remarks| !remarks.is_empty());
    let lines = [format!("{}:", advice.heading)].into_iter().chain(rules).chain(remarks);
    lines.map(|line| printable(&line) + "\n").collect()
}

pub fn grid(grid: &Grid) -> String {
    let rows = grid.rows.iter().map(|(labels, cells)| {
        let signs = cells.iter().map(|cell| cell.map_or("", |pick| &grid.picks[pick].0));
        labels.iter().map(String::as_str).chain(signs)
    });
    let mut drawn = unruled(grid.down.iter().chain(&grid.columns).map(String::as_str), rows);
    for (at, column) in drawn.column_iter_mut().enumerate() {
        column.set_padding((1, (at < grid.down.len()).into())).set_cell_alignment(CellAlignment::Right);
    }
    let indent: u16 =
        drawn.column_max_content_widths()[..grid.down.len()].iter().map(|width| width + 2).sum();
    let [across, legend] = [&grid.across, &grid.legend()].map(|text| printable(text));
    let legend = if legend.is_empty() { legend } else { format!(" {legend}.\n") };
    format!("The whole tactic:\n{} {across}\n{}\n{legend}", " ".repeat(indent.into()), drawn.trim_fmt())
}
