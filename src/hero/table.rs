//! The tables of `games/rules/tables/hero/`, whose README says how they are written.

use std::sync::LazyLock;

use crate::text::names::fold;

macro_rules! table {
    ($name:literal) => {
        include_str!(concat!("../games/rules/tables/hero/", $name, ".csv"))
    };
}
pub(super) use table;

/// The rows under the header. Cells that are missing at the end are empty.
pub fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [String; N]> {
    let reader = csv::ReaderBuilder::new().flexible(true).comment(Some(b'#')).from_reader(table.as_bytes());
    reader.into_records().map(|row| {
        let row = row.expect("a built-in table is CSV");
        std::array::from_fn(|column| row.get(column).unwrap_or_default().to_owned())
    })
}

/// The parts of a cell that holds a list.
pub fn parts(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(';').map(str::trim).filter(|part| !part.is_empty())
}

/// A name in one of the lists.
#[derive(Debug)]
pub struct Entry {
    pub list: String,
    pub name: String,
    /// The name itself, and every other way in which it is shown.
    pub spellings: Vec<String>,
}

pub static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let listed = [table!("names"), table!("weapons"), table!("items")].into_iter().flat_map(rows);
    // The rules put a label before each strength. Its first alias is the bare figure.
    let strengths = rows(table!("../strengths")).map(|[labelled, aliases]| {
        let bare = parts(&aliases).next().unwrap_or_default().to_owned();
        ["strengths".to_owned(), bare, format!("{labelled};{aliases}")]
    });
    let plain =
        rows(table!("plain-artifacts")).map(|[name]| ["plain_artifacts".to_owned(), name, String::new()]);
    let entry = |[list, name, aliases]: [String; 3]| {
        let spellings = parts(&name).chain(parts(&aliases)).map(str::to_owned).collect();
        Entry { list, name, spellings }
    };
    listed.chain(strengths).chain(plain).map(entry).collect()
});

/// The names that a field can take.
#[derive(Debug)]
pub struct Choices {
    names: Vec<&'static str>,
    by_spelling: rustc_hash::FxHashMap<String, &'static str>,
}

impl Choices {
    pub(super) fn of(list: &str) -> Self {
        let entries = || ENTRIES.iter().filter(|entry| entry.list == list);
        let spelt = |entry: &'static Entry| entry.spellings.iter().map(|shown| (fold(shown), &*entry.name));
        Self {
            names: entries().map(|entry| &*entry.name).collect(),
            by_spelling: entries().flat_map(spelt).collect(),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.iter().copied()
    }

    pub(super) fn find(&self, text: &str) -> Option<&'static str> {
        self.by_spelling.get(&fold(text)).copied()
    }
}
