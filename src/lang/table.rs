//! Tables of facts. A row is known by its first cell.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::text::names::{advise, fold};
use crate::text::sheet::{Row, Sheet};

/// The column of other names for a row, with `;` between them.
const ALIASES: &str = "aliases";
/// The column that names a row to copy, for the cells left empty.
const LIKE: &str = "like";
/// In an amendment an empty cell changes nothing, and this one empties the old cell.
const CLEARED: &str = "-";

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub name: String,
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    /// Rows by folded name and alias. A row's own name wins over another's alias.
    index: FxHashMap<String, usize>,
}

impl Table {
    pub fn empty(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A table of one column.
    pub fn of_words<'a>(name: &str, words: impl Iterator<Item = &'a str>) -> Arc<Self> {
        let rows: Vec<_> = words.map(|word| vec![word.to_owned()]).collect();
        let index = rows.iter().enumerate().map(|(at, row)| (fold(&row[0]), at)).collect();
        Arc::new(Self { name: name.to_owned(), columns: vec!["name".into()], rows, index })
    }

    /// Adds the sheet's new rows and columns, and puts its cells over those of rows already here.
    /// With `strict`, a new column is taken for a misspelling if it is close to an old one.
    pub fn merge(&mut self, sheet: &Sheet, strict: bool) -> Result<()> {
        let mut targets = Vec::new();
        for (from, heading) in sheet.headings() {
            let key = fold(heading);
            let near = |old: &&String| strict && key.len() > 3 && strsim::osa_distance(old, &key) == 1;
            if let (None, Some(old)) = (self.column(&key), self.columns.iter().find(near)) {
                let error = format!("`{}` has no column \"{heading}\"", self.name);
                return Err(sheet.header.span.error(error).help(format!("did you mean \"{old}\"?")));
            }
            let to = if targets.is_empty() && !self.columns.is_empty() { Some(0) } else { None };
            targets.push((
                from,
                to.or(self.column(&key)).unwrap_or_else(|| {
                    self.columns.push(key);
                    self.columns.len() - 1
                }),
            ));
        }
        let earlier = self.rows.len();
        sheet.rows().try_for_each(|row| self.merge_row(&row?, &targets, earlier))
    }

    fn merge_row(&mut self, row: &Row, targets: &[(usize, usize)], earlier: usize) -> Result<()> {
        let cell = |to: Option<usize>| {
            targets.iter().find(|target| Some(target.1) == to).map_or("", |target| row.cell(target.0))
        };
        let (name, like, aliases) = (cell(Some(0)), cell(self.column(LIKE)), cell(self.column(ALIASES)));
        if name.is_empty() {
            return Err(row.span.error("this row has no name").help("fill in its first cell"));
        }
        let at = match self.find(name) {
            Some(at) if at < earlier => at,
            Some(at) if fold(self.row_name(at)) == fold(name) => {
                return Err(row.span.error(format!("\"{name}\" is listed twice")).help("remove one"));
            }
            _ => {
                self.index.insert(fold(name), self.rows.len());
                self.rows.push(vec![name.to_owned()]);
                self.rows.len() - 1
            }
        };
        if !like.is_empty() {
            let model = self.lookup(like).map_err(|error| error.at(&row.span))?;
            let copied = self.rows[model][1..].to_vec();
            self.rows[at].splice(1.., copied);
        }
        self.rows[at].resize(self.columns.len(), String::new());
        for &(from, to) in targets[1..].iter().filter(|target| !row.cell(target.0).is_empty()) {
            self.rows[at][to] = if row.cell(from) == CLEARED { "" } else { row.cell(from) }.to_owned();
        }
        for alias in aliases.split(';').filter(|alias| !alias.is_empty()) {
            self.index.entry(fold(alias)).or_insert(at);
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn column(&self, key: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == key)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.index.get(&fold(name)).copied()
    }

    pub fn lookup(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            Diagnostic::new(format!("there is no \"{name}\" in `{}`", self.name))
                .help_if(advise(name, self.names()))
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|row| row[0].as_str())
    }

    pub fn row_name(&self, row: usize) -> &str {
        &self.rows[row][0]
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", String::as_str)
    }

    /// A row's cell by the column's name.
    pub fn field(&self, row: usize, key: &str) -> Result<&str> {
        let column = self.column(key).ok_or_else(|| {
            Diagnostic::new(format!("`{}` has no column \"{key}\" in this game", self.name))
                .help_if(advise(key, &self.columns))
        })?;
        Ok(self.cell(row, column))
    }
}
