//! The short form of a table, in sentences.

use itertools::Itertools;

use crate::ir::bounds::Bounds;
use crate::report::words;
use crate::tactic::{Column, Rule, Table};

/// A rule's name for something, as a reader would say it.
pub fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

/// "cast", or "choose 5 for stake".
pub fn action(table: &Table, pick: i32) -> String {
    match &table.name {
        _ if !table.arms.is_empty() => table.text(pick),
        Some(name) => format!("choose {pick} for {}", spoken(name)),
        None => format!("choose {pick}"),
    }
}

/// Those of one choice, which must say which it is if there are others.
pub fn sentences(table: &Table, has_others: bool) -> Vec<String> {
    let short = &table.short;
    let mut rules: Vec<&Rule> = short.rules.iter().collect();
    rules.sort_by_key(|rule| rule.pick);
    let mut said: Vec<String> = rules
        .iter()
        .map(|rule| format!("{} if {}", action(table, rule.pick), condition(table, rule)))
        .collect();
    let last = action(table, short.otherwise);
    said.push(match (said.is_empty(), short.overreaches && !table.arms.is_empty()) {
        (true, false) => format!("always {last}"),
        (true, true) => format!("{last} whenever that can be done"),
        (false, false) => format!("otherwise {last}"),
        (false, true) => format!("otherwise, or if that cannot be done, {last}"),
    });
    if short.overreaches && table.arms.is_empty() {
        said.push("where a number is not allowed, take the nearest that is".into());
    }
    if has_others && table.name.is_none() {
        said[0] = format!("at the choice on line {}, {}", table.line, said[0]);
    }
    said.iter().map(|said| words::sentence(said)).collect()
}

fn condition(table: &Table, rule: &Rule) -> String {
    let tests = rule.ranges.iter().enumerate().filter(|range| *range.1 != Bounds::ANY);
    tests.map(|(at, &range)| test(&table.columns[at], range)).join(" and ")
}

/// "hp is under 8". A range that holds only one of the cells which come up is told by that cell.
fn test(column: &Column, range: Bounds) -> String {
    let cells: Vec<i32> = column.cells.iter().copied().filter(|&cell| range.contains(cell)).collect();
    let name = spoken(&column.name);
    if let ([holds], true) = (&cells[..], column.words == ["no", "yes"]) {
        return match name.split_once(' ') {
            _ if *holds == 1 => name,
            Some((verb @ ("is" | "has" | "can" | "was"), rest)) => format!("{verb} not {rest}"),
            _ => format!("not {name}"),
        };
    }
    let values = match (range.low, range.high) {
        _ if !column.words.is_empty() => cells.iter().map(|&cell| column.text(cell)).join(" or "),
        _ if let [only] = cells[..] => column.text(only),
        (i32::MIN, high) => format!("under {}", high + 1),
        (low, i32::MAX) => format!("at least {low}"),
        (low, high) => format!("{low} to {high}"),
    };
    format!("{name} is {}", if values.is_empty() { "of no account" } else { &values })
}
