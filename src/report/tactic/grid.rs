//! A table as a grid. One value runs across, and the others that bear on the pick run down.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::rules::spoken;
use crate::ir::bounds::Bounds;
use crate::report::table::Medium;
use crate::tactic::Table;

/// A table with more states than this is not looked at.
const MOST_STATES: usize = 50_000;
/// With more columns than this, neighbours that agree are joined.
const MOST_APART: usize = 20;

pub struct Grid {
    pub across: String,
    pub down: Vec<String>,
    pub columns: Vec<String>,
    /// The labels of each, and its cells. A cell is a position in `picks`, or none if that state never comes up.
    pub rows: Vec<(Vec<String>, Vec<Option<usize>>)>,
    /// The sign of each, and what it stands for if it is not a number.
    pub picks: Vec<(String, Option<String>)>,
}

impl Grid {
    /// Gives nothing if no value bears on the pick, or the medium has too little room.
    pub(super) fn of(table: &Table, medium: Medium) -> Option<Self> {
        let (most_rows, most_columns) = if medium == Medium::Page { (110, 130) } else { (30, 28) };
        let mut down = (table.picks.len() <= MOST_STATES).then(|| telling(table))?;
        let widest = (0..down.len()).rev().max_by_key(|&at| table.columns[down[at]].cells.len())?;
        let (wide, picks) =
            (down.remove(widest), Vec::from_iter(BTreeSet::from_iter(table.picks.iter().copied())));
        let across = &table.columns[wide];
        let mut rows: BTreeMap<Vec<i32>, BTreeMap<i32, usize>> = BTreeMap::new();
        for (at, pick) in table.picks.iter().enumerate() {
            let row = rows.entry(down.iter().map(|&column| table.row(at)[column]).collect()).or_default();
            row.insert(table.row(at)[wide], picks.binary_search(pick).ok()?);
        }
        if rows.len() > most_rows {
            return None;
        }
        let mut columns: Vec<([i32; 2], Vec<Option<usize>>)> = Vec::new();
        let may_join = across.cells.len() > MOST_APART && across.words.is_empty();
        for &cell in &across.cells {
            let own: Vec<_> = rows.values().map(|row| row.get(&cell).copied()).collect();
            let agrees = |other: &[Option<usize>]| {
                own.iter().zip(other).all(|(a, b)| a.zip(*b).is_none_or(|(a, b)| a == b))
            };
            match columns.last_mut().filter(|last| may_join && agrees(&last.1)) {
                Some((ends, joined)) => {
                    ends[1] = cell;
                    joined.iter_mut().zip(own).for_each(|(joined, own)| *joined = joined.or(own));
                }
                None => columns.push(([cell; 2], own)),
            }
        }
        let heading =
            |[low, high]: [i32; 2]| if low == high { across.text(low) } else { format!("{low}..{high}") };
        let row = |(at, cells): (usize, &Vec<i32>)| {
            let labels = down.iter().zip(cells).map(|(&column, &cell)| table.columns[column].text(cell));
            (labels.collect(), columns.iter().map(|column| column.1[at]).collect())
        };
        (columns.len() <= most_columns).then(|| Self {
            across: spoken(&across.name),
            down: down.iter().map(|&column| spoken(&table.columns[column].name)).collect(),
            columns: columns.iter().map(|column| heading(column.0)).collect(),
            rows: rows.keys().enumerate().map(row).collect(),
            picks: signs(table, &picks),
        })
    }

    /// "c = cast, f = fight", and what a blank is.
    pub fn legend(&self) -> String {
        let meant = self.picks.iter().filter_map(|(sign, arm)| Some(format!("{sign} = {}", arm.as_ref()?)));
        let has_blanks = self.rows.iter().any(|row| row.1.contains(&None));
        meant.chain(has_blanks.then(|| "a blank never comes up".into())).join("; ")
    }
}

/// The columns that the short form tests, and those without which the pick cannot be told.
fn telling(table: &Table) -> Vec<usize> {
    let mut kept: Vec<usize> = (0..table.columns.len()).collect();
    for dropped in (0..table.columns.len()).rev() {
        let (others, mut picks) =
            (Vec::from_iter(kept.iter().copied().filter(|&at| at != dropped)), FxHashMap::default());
        let is_told = |(at, pick): (usize, &i32)| {
            *picks.entry(Vec::from_iter(others.iter().map(|&column| table.row(at)[column]))).or_insert(*pick)
                == *pick
        };
        let is_tested = table.short.rules.iter().any(|rule| rule.ranges[dropped] != Bounds::ANY);
        if !is_tested && table.picks.iter().enumerate().all(is_told) {
            kept = others;
        }
    }
    kept
}

/// An arm's sign is the first letter of the first of its longer words that no other arm has, or else its number.
fn signs(table: &Table, picks: &[i32]) -> Vec<(String, Option<String>)> {
    let mut taken = BTreeSet::new();
    let sign = |&pick: &i32| {
        let Some(arm) = table.arms.get(pick as usize) else { return (pick.to_string(), None) };
        let is_own = |word: &&str| {
            table.arms.iter().filter(|arm| arm.split(' ').any(|other| other == *word)).count() == 1
        };
        let first = arm.split(' ').filter(is_own).min_by_key(|word| word.len() <= 2).unwrap_or_default();
        let letter = first.chars().filter(char::is_ascii_alphabetic).find(|&letter| taken.insert(letter));
        (letter.map_or_else(|| (pick + 1).to_string(), String::from), Some(arm.clone()))
    };
    picks.iter().map(sign).collect()
}
