//! Tables of facts. A row is known by its first cell.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use csv::StringRecord;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::text::names::{Name, advise, fold};
use crate::text::numbers::{Comma, boolean, whole};
use crate::text::sheet::{Row, Sheet};

/// The usual heading of the first column.
const NAME: &str = "name";
/// The column of other names for a row, with `;` between them.
const ALIASES: &str = "aliases";
/// The column that names a row to copy, for the cells left empty.
const LIKE: &str = "like";
/// In an amendment an empty cell changes nothing, and this one empties the old cell.
const CLEARED: &str = "-";

/// What a cell holds, or one entry of a cell that has several with `;` between them.
pub enum Cell<'t> {
    Empty,
    Number(i32),
    Word(&'t str),
}

impl<'t> Cell<'t> {
    pub fn of(entry: &'t str) -> Self {
        let entry = entry.trim();
        let number = match entry.chars().next() {
            None => return Self::Empty,
            Some(first) if first.is_alphabetic() => (0..)
                .zip(["false", "true"])
                .find(|truth| entry.eq_ignore_ascii_case(truth.1))
                .map(|truth| truth.0),
            Some(_) => whole(entry, Comma::Unknown).ok().and_then(|number| number.try_into().ok()),
        };
        number.map_or(Self::Word(entry), Self::Number)
    }

    /// What it counts as where a number is needed. `yes` stays a word elsewhere, so that it can be
    /// compared with one; a lone `y` or `n` is too likely to be a monster's letter.
    pub fn number(&self) -> Option<i32> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Word(word) if word.len() > 1 && word.starts_with(char::is_alphabetic) => {
                boolean(word).map(i32::from)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub name: String,
    /// What its author should know, though it could be read.
    pub warning: Option<Diagnostic>,
    columns: IndexSet<String, FxBuildHasher>,
    rows: Vec<StringRecord>,
    /// Rows by the keys of their names and aliases. A row's own name wins over another's alias.
    index: FxHashMap<String, usize>,
}

/// A name as rows are found by it. Unlike a hyphen, a minus sign counts.
fn key(name: &str) -> String {
    let is_negative = name.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_numeric));
    if is_negative { format!("-{}", fold(name)) } else { fold(name) }
}

impl Table {
    pub fn empty(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A table of one column. Each row comes as its name, then any aliases.
    pub fn of_names<S: AsRef<str>>(name: &str, rows: impl Iterator<Item = impl AsRef<[S]>>) -> Arc<Self> {
        let mut table = Self::empty(name);
        table.columns.insert(NAME.into());
        for names in rows {
            let at = table.push(names.as_ref()[..1].into());
            names.as_ref()[1..].iter().for_each(|alias| table.alias(alias.as_ref(), at));
        }
        Arc::new(table)
    }

    /// Reads a file of our own, which needs none of the care that [`Sheet`] takes.
    pub fn of_clean_file(name: &str, file: &Source) -> csv::Result<Self> {
        let (mut table, mut reader) = (Self::empty(name), csv::Reader::from_reader(file.text.as_bytes()));
        table.columns.extend(reader.headers()?.iter().map(fold));
        let aliases = table.column(ALIASES);
        for row in reader.records() {
            let at = table.push(row?);
            let aliases = aliases.map_or("", |column| table.cell(at, column)).to_owned();
            table.alias(&aliases, at);
        }
        Ok(table)
    }

    fn push(&mut self, cells: StringRecord) -> usize {
        self.index.insert(key(&cells[0]), self.rows.len());
        self.rows.push(cells);
        self.rows.len() - 1
    }

    fn alias(&mut self, aliases: &str, row: usize) {
        for alias in aliases.split(';').filter(|alias| !alias.is_empty()) {
            self.index.entry(key(alias)).or_insert(row);
        }
    }

    /// Adds the sheet's new rows and columns, and puts its cells over those of rows already here.
    pub fn merge(&mut self, sheet: &Sheet) -> Result<()> {
        let sources = self.merge_columns(sheet)?;
        let earlier = self.rows.len();
        sheet.rows().try_for_each(|row| self.merge_row(&row?, &sources, sheet.comma, earlier))
    }

    /// Gives, for each column of the table, the sheet's column that goes into it.
    fn merge_columns(&mut self, sheet: &Sheet) -> Result<Vec<Option<usize>>> {
        let (old, header) = (self.columns.len(), &sheet.header.span);
        let has_names = sheet.headings().any(|heading| self.column(&fold(heading.1)) == Some(0));
        let mut sources = vec![None; old];
        for (count, (from, heading)) in sheet.headings().enumerate() {
            let key = fold(heading);
            let near = |known: &&String| key.len() > 3 && strsim::osa_distance(known, &key) == 1;
            if let (None, Some(known)) = (self.column(&key), self.columns.iter().take(old).find(near)) {
                let error = format!("`{}` has no column \"{heading}\"", self.name);
                return Err(header.error(error).help(format!("did you mean \"{known}\"?")));
            }
            let to = if count == 0 && old > 0 && !has_names { 0 } else { self.columns.insert_full(key).0 };
            sources.resize(self.columns.len(), None);
            if let Some(twin) = sources[to].replace(from) {
                let error =
                    format!("\"{}\" and \"{heading}\" name one column twice", sheet.header.cell(twin));
                return Err(header.error(error).help("letter case does not count; rename or delete one"));
            }
        }
        if old == 0 && self.column(NAME).is_some_and(|column| column > 0) {
            let warning =
                format!("the first column, \"{}\", names the rows of `{}`", self.columns[0], self.name);
            self.warning =
                Some(header.error(warning).help("move the column \"name\" to the front to use that"));
        }
        Ok(sources)
    }

    fn merge_row(
        &mut self,
        row: &Row,
        sources: &[Option<usize>],
        comma: Comma,
        earlier: usize,
    ) -> Result<()> {
        let cell = |to: Option<usize>| to.and_then(|to| sources[to]).map_or("", |from| row.cell(from));
        let (name, like) = (cell(Some(0)), cell(self.column(LIKE)));
        if name.is_empty() {
            return Err(row.span.error("this row has no name").help("fill in its first cell"));
        }
        let at = match self.find(name) {
            Some(at) if at < earlier => at,
            Some(at) if key(self.row_name(at)) == key(name) => {
                return Err(row.span.error(format!("\"{name}\" is listed twice")).help("remove one"));
            }
            _ => self.push(vec![name].into()),
        };
        let model =
            if like.is_empty() { at } else { self.lookup(like).map_err(|error| error.at(&row.span))? };
        let merged = (0..self.columns.len()).map(|column| match cell(Some(column)) {
            _ if column == 0 => self.row_name(at).to_owned(),
            "" => self.cell(model, column).to_owned(),
            CLEARED => String::new(),
            text if text.contains(',') => {
                whole(text, comma).map_or(text.to_owned(), |whole| whole.to_string())
            }
            text => text.to_owned(),
        });
        self.rows[at] = merged.collect();
        for column in [self.column(ALIASES), self.column(NAME).filter(|&column| column > 0)] {
            self.alias(cell(column), at);
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(String::as_str)
    }

    pub fn column(&self, key: &str) -> Option<usize> {
        self.columns.get_index_of(key)
    }

    /// The column that a rule names.
    pub fn named_column(&self, name: &Name) -> Result<usize> {
        self.column(&name.key).ok_or_else(|| self.no_column(&name.key).at(&name.span))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.get(&key(name)).copied()
    }

    pub fn lookup(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            Diagnostic::new(format!("there is no \"{name}\" in `{}`", self.name))
                .help_if(advise(name, self.names()))
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|row| &row[0])
    }

    pub fn row_name(&self, row: usize) -> &str {
        self.cell(row, 0)
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).unwrap_or_default()
    }

    /// All that a column holds, with its lists taken apart.
    pub fn entries(&self, column: usize) -> impl Iterator<Item = &str> {
        let entries = (0..self.len()).flat_map(move |row| self.cell(row, column).split(';'));
        entries.map(str::trim).filter(|entry| !entry.is_empty())
    }

    /// A row's cell by the column's name.
    pub fn field(&self, row: usize, key: &str) -> Result<&str> {
        Ok(self.cell(row, self.column(key).ok_or_else(|| self.no_column(key))?))
    }

    pub fn no_column(&self, key: &str) -> Diagnostic {
        Diagnostic::new(format!("`{}` has no column \"{key}\" in this game", self.name))
            .help_if(advise(key, self.columns()))
    }
}

/// Each table is read once, so it is the same as itself alone.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
