//! Input files, from the disk.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use super::{failure, folder_of};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limit, Limits};
use crate::text::encoding;
use crate::text::names::suggest;

/// A file's text, in whatever encoding it was saved.
pub fn read(path: impl AsRef<Path>, limits: &Limits) -> Result<Arc<Source>> {
    let path = path.as_ref();
    let name = path.display().to_string();
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => not_found(path),
        _ => failure("read", path, &error).help("check the file's permissions"),
    };
    // Opening a pipe or a device could wait for ever.
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(Diagnostic::new(format!("{name} is not an ordinary file")).help("name a text file"));
    }
    read_from(&name, std::fs::File::open(path).map_err(unreadable)?, limits)
}

/// The text of a stream, which is read no further than the limit on a file's size.
pub fn read_from(name: &str, stream: impl Read, limits: &Limits) -> Result<Arc<Source>> {
    let (most, mut bytes) = (limits.get(Limit::FileSize), Vec::new());
    let read = stream.take(most + 1).read_to_end(&mut bytes);
    read.map_err(|error| failure("read", Path::new(name), &error))?;
    if bytes.len() as u64 > most {
        return Err(limits.exceeded(Limit::FileSize).about(name));
    }
    let text = encoding::decode(&bytes).map_err(|error| error.about(name))?;
    Ok(Source::new(name, text))
}

pub fn not_found(path: &Path) -> Diagnostic {
    let entries = folder_of(path).read_dir().into_iter().flatten().flatten();
    let neighbours = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let nearest = suggest(&path.file_name().unwrap_or_default().to_string_lossy(), neighbours);
    let advice = "check the path; one in a scenario starts from the scenario's folder";
    Diagnostic::new(format!("there is no file or folder {}", path.display()))
        .help(nearest.unwrap_or(advice.into()))
}
