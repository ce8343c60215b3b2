//! The disk: finding and reading input files, and replacing a scenario's results as a set.

mod files;
mod find;
mod folder;
mod new_file;
mod results;
mod stored;

use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
pub use files::{read, read_from};
pub use find::{Input, find};
pub use folder::{Folder, is_marked};
pub use new_file::NewFile;
pub use results::{ResultSet, is_intact, read_joint_record, read_record};
pub use stored::{Stored, find_results, read_listing};

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The way from a folder to a file, both of which exist, with `/` between the parts.
/// It is absolute only if there is no other, as between two of Windows' drives.
pub fn relative_path(folder: &Path, file: &Path) -> Result<String> {
    let whole = |path: &Path| path.canonicalize().map_err(|error| failure("find", path, &error));
    let file = whole(folder_of(file))?.join(file.file_name().unwrap_or_default());
    let path = pathdiff::diff_paths(&file, whole(folder)?).unwrap_or(file);
    Ok(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

fn failure(doing: &str, path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot {doing} {}: {error}", path.display()))
}

fn write_failure(path: &Path, error: &std::io::Error) -> Diagnostic {
    failure("write", path, error)
        .help("see that the folder can be written to and the disk has room, or choose another with `--out`")
}
