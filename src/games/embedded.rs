//! The rule files and tables inside the binary.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::lang::{Index, IndexedFile};
use crate::text::{Load, beside};

/// The folders whose files each declare a game, in the order in which games are listed.
const GAME_FOLDERS: [&str; 2] = ["vanilla/", "variants/"];

#[derive(rust_embed::Embed)]
#[folder = "src/games/rules"]
pub struct Embedded;

/// As `build.rs` wrote it.
pub static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let lines = include_str!(concat!(env!("OUT_DIR"), "/rules.index")).lines();
    lines.filter_map(|line| line.split_once(' ')).map(|(path, keys)| (path, IndexedFile::new(keys))).collect()
});

fn source(path: &str) -> Option<Arc<Source>> {
    let Cow::Borrowed(bytes) = Embedded::get(path)?.data else { return None };
    Some(Source::built_in(path, str::from_utf8(bytes).ok()?))
}

pub fn game_files() -> impl Iterator<Item = Arc<Source>> {
    let in_folder = |folder: &'static str| Embedded::iter().filter(move |path| path.starts_with(folder));
    GAME_FOLDERS.into_iter().flat_map(in_folder).filter_map(|path| source(&path))
}

impl Load for Embedded {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>> {
        let path = beside(&from.name, path);
        source(&path).ok_or_else(|| Diagnostic::new(format!("there is no built-in file {path}")))
    }
}
