//! The disk: finding and reading input files, and replacing a scenario's results as a set.

mod files;
mod find;
mod folder;
mod results;

use std::path::Path;

use crate::diagnostic::Diagnostic;
pub use files::Files;
pub use find::{Input, find};
pub use folder::{Folder, create_new, is_marked};
pub use results::{ResultSet, is_intact, read_record};

fn failure(doing: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot {doing} {}: {error}", path.display()))
}

fn write_failure(path: &Path, error: &std::io::Error) -> Diagnostic {
    failure("write", path, error)
        .help("see that the folder can be written to and the disk has room, or choose another with `--out`")
}
