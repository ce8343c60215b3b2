//! The changes between two runs, as text, CSV or tables to publish.

use itertools::Itertools;

use super::figures::Shift;
use crate::diagnostic::Result;
use crate::report::amount::Amount;
use crate::report::answer::Caption;
use crate::report::axes::Place;
use crate::report::csv::{Dialect, Writer};
use crate::report::markup::Markup;
use crate::report::number::{grouped, significant};
use crate::report::rows::Datum;
use crate::report::table::{Cell, Column, Notation, ROUGHLY, Row, Table};
use crate::report::{Output, terminal, words, write_whole};

/// The rows of each table in a terminal.
const MOST_SHOWN: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "native", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Csv,
    Wiki,
    #[cfg_attr(feature = "native", value(alias = "md"))]
    Markdown,
}

/// Which runs have a row, in the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Both,
    OnlyOld,
    OnlyNew,
}

pub struct ChangedRow {
    pub presence: Presence,
    /// The scenario, the point and the outcome.
    pub place: [String; 3],
    pub shift: Shift,
}

pub struct Report {
    /// Those of the two folders.
    names: [String; 2],
    matched: u64,
    has_noise: bool,
    changes: Vec<ChangedRow>,
}

impl Report {
    /// Of two changes of one size, that comes first whose figure moved by the greater share.
    pub fn new(names: [String; 2], matched: u64, has_noise: bool, mut changes: Vec<ChangedRow>) -> Self {
        changes.sort_by_cached_key(|ChangedRow { presence, shift, .. }| {
            let [old, new] = shift.amounts.each_ref().map(|amount| amount.or_zero());
            let sizes = [
                significant(shift.size, 9).parse().unwrap_or(0.0),
                (new - old).abs() / (old.abs() + new.abs()).max(f64::MIN_POSITIVE),
            ];
            // The bits of a positive number sort as it does.
            (*presence, std::cmp::Reverse(sizes.map(f64::to_bits)))
        });
        Self { names, matched, has_noise, changes }
    }

    pub fn is_quiet(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn write(&self, format: Format, dialect: Dialect, output: Output) -> Result<()> {
        let markup = match format {
            Format::Csv => return self.write_csv(dialect, output),
            Format::Text => None,
            Format::Wiki => Some(Markup::Wiki),
            Format::Markdown => Some(Markup::Markdown),
        };
        let mut paragraphs = Vec::new();
        for changes in self.changes.chunk_by(|a, b| a.presence == b.presence) {
            let caption = Caption { main: self.heading(changes), small_print: String::new() };
            paragraphs.push(match markup {
                Some(markup) => markup.table(&table(changes, usize::MAX), &caption, &|_| false),
                None => words::printable(&caption.main) + "\n" + &terminal::draw(&table(changes, MOST_SHOWN)),
            });
        }
        let closing = self.closing();
        paragraphs
            .push(markup.map_or_else(|| words::printable(&closing), |markup| markup.escape(&closing)) + "\n");
        write_whole(output, paragraphs.join("\n").as_bytes())
    }

    fn heading(&self, changes: &[ChangedRow]) -> String {
        let ([old, new], rows) = (&self.names, words::counted(changes.len(), "row", "rows"));
        match changes[0].presence {
            Presence::Both => format!("From {old} to {new}, {rows} changed. The largest change is first."),
            Presence::OnlyOld => format!("Only {old} has {rows}."),
            Presence::OnlyNew => format!("Only {new} has {rows}."),
        }
    }

    fn closing(&self) -> String {
        let compared = words::counted(self.matched, "row was", "rows were");
        let noise = match self.is_quiet() {
            _ if !self.has_noise => ", all exactly".to_owned(),
            true => ". Some were simulated, and a change within their noise does not show".to_owned(),
            false => format!(
                ". A figure marked {ROUGHLY} was simulated, and a change within its noise does not show"
            ),
        };
        format!("{}{compared} compared{noise}.", if self.is_quiet() { "Nothing changed. " } else { "" })
    }

    fn write_csv(&self, dialect: Dialect, output: Output) -> Result<()> {
        let places = ["change", "scenario", "point", "outcome", "figure"];
        let figures = ["old", "new", "old_method", "new_method", "size"];
        let mut writer = Writer::new(dialect, &[places, figures].concat(), output)?;
        let method = |amount: &Amount| match (amount.number, amount.margin) {
            (None, _) => amount.words.as_deref().unwrap_or_default().to_owned(),
            (_, None) => "exact".into(),
            (_, Some(_)) => "simulated".into(),
        };
        for ChangedRow { presence, place: [scenario, point, outcome], shift } in &self.changes {
            let change = ["changed", "only old", "only new"][*presence as usize];
            let mut cells = [change, scenario, point, outcome, &shift.figure].map(Datum::text).to_vec();
            cells.extend(shift.amounts.iter().map(|amount| Datum::real(amount.number)));
            cells.extend(shift.amounts.iter().map(|amount| Datum::text(method(amount))));
            cells.push(Datum::real((*presence == Presence::Both).then_some(shift.size)));
            writer.row(&cells)?;
        }
        writer.finish()
    }
}

/// Rows that are all in the same runs.
fn table(changes: &[ChangedRow], most: usize) -> Table {
    let sides = [0..2, 0..1, 1..2][changes[0].presence as usize].clone();
    let headings = ["Scenario", "Point", "Outcome", "Figure"].iter().chain(&["Old", "New"][sides.clone()]);
    let row = |ChangedRow { place, shift, .. }: &ChangedRow| {
        let places = place.iter().chain([&shift.figure]).map(|text| Place::named(text, text.clone()));
        Row::new(places.collect(), cells(&shift.amounts[sides.clone()]))
    };
    let cut = (changes.len() > most)
        .then(|| format!("These are the first {}; `--format csv` prints them all.", grouped(most)));
    Table {
        columns: headings.map(|&heading| Column::new(heading)).collect(),
        rows: changes.iter().take(most).map(row).collect(),
        notes: cut.into_iter().collect(),
        ..Table::default()
    }
}

/// With as many decimals as it takes to tell them apart.
fn cells(amounts: &[Amount]) -> Vec<Cell> {
    let spelt = |digits| Notation::styled(amounts, None, digits).marked().spell_all(amounts);
    let differ =
        |cells: &Vec<Cell>| cells.iter().map(|cell| cell.text.trim_start_matches(ROUGHLY)).all_unique();
    [None].into_iter().chain((1..=12).map(Some)).map(spelt).find(differ).unwrap_or_else(|| spelt(None))
}
