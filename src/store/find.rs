//! From the paths on the command line to scenario files, each with the name of its results.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use same_file::is_same_file;
use walkdir::{DirEntry, WalkDir};

use super::files::{not_found, read};
use super::{failure, read_record};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::hero;
use crate::limits::Limits;
use crate::report::record::Record;
use crate::text::files::among;

pub struct Input {
    pub path: PathBuf,
    /// The folder of its results, from the output folder, with `/` between the parts.
    pub name: String,
    /// Present if the path is the `run.json` of an earlier run.
    pub record: Option<Record>,
}

impl Input {
    /// The name of the scenario's own file.
    pub fn file(&self) -> String {
        let on_disk = || self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.record.as_ref().map_or_else(on_disk, |record| record.file.clone())
    }

    pub fn source(&self, limits: &Limits) -> Result<Arc<Source>> {
        self.open(&self.file(), limits)
    }

    /// The file at a path from the scenario's folder.
    pub fn open(&self, path: &str, limits: &Limits) -> Result<Arc<Source>> {
        match &self.record {
            Some(record) => among(&record.inputs, path),
            None => read(self.path.with_file_name(path), limits),
        }
    }
}

/// The scenarios that can be run, and the errors of those that cannot.
pub fn find(paths: &[PathBuf], limits: &Limits) -> (Vec<Input>, Vec<Diagnostic>) {
    let found = paths.iter().flat_map(|path| expand(path)).flat_map(|path| scenarios_at(&path, limits));
    let (mut inputs, mut errors): (Vec<Input>, Vec<Diagnostic>) = found.partition_result();
    let mut seen = BTreeMap::new();
    inputs.retain(|input| {
        let namesake = seen.insert(input.name.clone(), input.path.clone());
        !namesake.is_some_and(|other| is_same_file(other, &input.path).unwrap_or(false))
    });
    for Input { path, name, .. } in inputs.extract_if(.., |input| !is_sound(&input.name)) {
        let error =
            format!("{} would put its results in \"{name}\", which is no folder of its own", path.display());
        errors.push(Diagnostic::new(error).help("rename the scenario"));
    }
    errors.extend(remove_clashes(&mut inputs));
    (inputs, errors)
}

fn scenarios_at(path: &Path, limits: &Limits) -> Vec<Result<Input>> {
    if !path.is_dir() {
        return vec![one_file(path, limits)];
    }
    let is_hero = |input: &Input| read(&input.path, limits).is_ok_and(|text| hero::is_kept_in(&text));
    let mut found: Vec<_> = search(path).filter_ok(|input| !is_hero(input)).collect();
    if found.is_empty() {
        let error = Diagnostic::new(format!("there is no scenario in {}", path.display()));
        found.push(Err(error.help("a scenario's name ends in .toml; `luckstone init` writes some examples")));
    }
    found
}

/// Windows' shells leave `*` and `?` to the program. A pattern that matches nothing stays as it is.
fn expand(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|_| !path.exists()).map(|text| text.replace('[', "[[]"));
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let found = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    let found: Vec<PathBuf> = found.into_iter().flatten().flatten().collect();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn one_file(path: &Path, limits: &Limits) -> Result<Input> {
    if !path.exists() {
        return Err(not_found(path));
    }
    let record = has_extension(path, "json").then(|| read_record(path, limits)).transpose()?;
    let name = record.as_ref().map_or_else(|| stem(path), |record| record.name.clone());
    Ok(Input { path: path.to_owned(), name, record })
}

/// Hidden files and folders are passed over, and a folder is not entered again from inside itself.
fn search(folder: &Path) -> impl Iterator<Item = Result<Input>> {
    let is_hidden = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(move |entry| !is_hidden(entry)).filter_map(move |entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir() && has_extension(entry.path(), "toml")).then(|| {
            let below = entry.path().strip_prefix(folder).unwrap_or(entry.path()).with_extension("");
            let name = below.iter().map(|part| part.to_string_lossy()).join("/");
            Ok(Input { name, path: entry.into_path(), record: None })
        }),
        // A dead link is no loss, unless it was meant for a scenario.
        Err(error) => {
            let path = error.path().filter(|path| path.is_dir() || has_extension(path, "toml"))?;
            let is_shown = !stem(path).starts_with('.');
            let error = failure("read", path, error.io_error().filter(|_| is_shown)?);
            Some(Err(error.help("check its permissions, and where it leads if it is a link")))
        }
    })
}

/// Whether the name stays inside the output folder, on any system.
fn is_sound(name: &str) -> bool {
    let is_plain =
        |part: &str| matches!(Path::new(part).components().next(), Some(std::path::Component::Normal(_)));
    name.split('/').all(|part| is_plain(part) && !part.starts_with('.') && !part.contains(['\\', '\0']))
}

/// Takes out the scenarios whose result folders would be the same, or one inside the other.
/// Letter case does not count, as on some disks it does not.
fn remove_clashes(inputs: &mut Vec<Input>) -> Vec<Diagnostic> {
    let mut order: Vec<(String, usize)> =
        inputs.iter().enumerate().map(|(at, input)| (input.name.to_lowercase() + "/", at)).collect();
    order.sort();
    let (mut clashing, mut errors) = (BTreeSet::new(), Vec::new());
    for (place, (outer, first)) in order.iter().enumerate() {
        for (_, second) in order[place + 1..].iter().take_while(|inner| inner.0.starts_with(outer)) {
            let [a, b] = [first, second].map(|&at| inputs[at].path.display());
            let error =
                format!("{a} and {b} would both write in the result folder \"{}\"", inputs[*first].name);
            errors
                .push(Diagnostic::new(error).help("rename one, or run them with different `--out` folders"));
            clashing.extend([*first, *second]);
        }
    }
    let mut places = 0..;
    inputs.retain(|_| places.next().is_some_and(|at| !clashing.contains(&at)));
    errors
}
