//! The disk: finding and reading input files, and replacing a scenario's results as a set.

mod files;
mod find;
mod folder;
mod record;
mod staging;

use std::path::Path;

use crate::diagnostic::Diagnostic;
pub use files::Files;
pub use find::{Input, find};
pub use folder::{create_new, replace_own_file};
pub use record::Record;
pub use staging::Staging;

fn failure(doing: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot {doing} {}: {error}", path.display()))
}

fn write_failure(path: &Path, error: &std::io::Error) -> Diagnostic {
    failure("write", path, error)
        .help("see that the folder can be written to and the disk has room, or choose another with `--out`")
}
