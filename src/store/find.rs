//! From the paths on the command line to scenario files, each with the name of its results.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::failure;
use super::files::not_found;
use super::record::Record;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;

pub struct Input {
    pub path: PathBuf,
    /// The folder of its results, from the output folder, with `/` between the parts.
    pub name: String,
    /// Present if the path is the `run.json` of an earlier run.
    pub record: Option<Record>,
}

/// The scenarios that can be run, and the errors of those that cannot.
pub fn find(paths: &[PathBuf], limits: &Limits) -> (Vec<Input>, Vec<Diagnostic>) {
    let (mut inputs, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        let before = (inputs.len(), errors.len());
        if path.is_dir() {
            search(path, "", &mut BTreeSet::new(), &mut inputs, &mut errors);
        } else {
            errors.extend(one_file(path, limits).map(|input| inputs.push(input)).err());
        }
        if before == (inputs.len(), errors.len()) {
            let error = Diagnostic::new(format!("there is no scenario in {}", path.display()));
            errors.push(error.help("a scenario's name ends in .toml; `luckstone init` writes some examples"));
        }
    }
    let mut seen = BTreeSet::new();
    inputs.retain(|input| seen.insert((input.name.clone(), input.path.canonicalize().ok())));
    errors.extend(inputs.extract_if(.., |input| !is_sound(&input.name)).map(|input| {
        let error = format!(
            "{} would put its results in \"{}\", which is no folder of its own",
            input.path.display(),
            input.name
        );
        Diagnostic::new(error).help("rename the scenario")
    }));
    errors.extend(remove_clashes(&mut inputs));
    (inputs, errors)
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
    let record = has_extension(path, "json").then(|| Record::read(path, limits)).transpose()?;
    Ok(Input {
        path: path.to_owned(),
        name: record.as_ref().map_or_else(|| stem(path), |record| record.name.clone()),
        record,
    })
}

/// Hidden files and folders are passed over, and a folder is not entered again from inside itself.
fn search(
    folder: &Path,
    prefix: &str,
    above: &mut BTreeSet<PathBuf>,
    inputs: &mut Vec<Input>,
    errors: &mut Vec<Diagnostic>,
) {
    let listing = || {
        Ok::<_, std::io::Error>((
            folder.canonicalize()?,
            folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<BTreeSet<_>>>()?,
        ))
    };
    let (real, entries) = match listing() {
        Ok(listing) => listing,
        Err(error) => {
            return errors.push(failure("read", folder, &error).help("check the folder's permissions"));
        }
    };
    if !above.insert(real.clone()) {
        return;
    }
    for path in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        } else if path.is_dir() {
            search(&path, &format!("{prefix}{name}/"), above, inputs, errors);
        } else if has_extension(&path, "toml") {
            inputs.push(Input { name: format!("{prefix}{}", stem(&path)), path, record: None });
        }
    }
    above.remove(&real);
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
