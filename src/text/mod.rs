//! Text as people type and save it: encodings, names, numbers, CSV and TOML.

pub mod encoding;
pub mod files;
pub mod names;
pub mod numbers;
mod row;
pub mod sheet;
pub mod summaries;
pub mod toml;

use std::sync::Arc;

use crate::diagnostic::{Result, Source};

/// A way to get the files that a text names, so that nothing below `store` touches the disk.
pub trait Load: Sync {
    /// The text at `path`, which is relative to the file `from`.
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>>;
}

/// The plain character behind one that a word processor or a web page put in its place.
#[inline]
pub fn plain(character: char) -> char {
    match character {
        '\0'..='\x7f' => character,
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '‘' | '’' | '‚' => '\'',
        '−' | '–' | '—' | '‐' | '‑' => '-',
        // The full-width forms of East Asian keyboards.
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        '\u{200b}' | '\u{feff}' => ' ',
        other if other.is_whitespace() => ' ',
        other => other,
    }
}

/// `path` as seen from the folder of the file named `from`, with `.` and `..` worked out.
pub fn beside(from: &str, path: &str) -> String {
    let mut parts: Vec<&str> = from.split(['/', '\\']).collect();
    parts.pop();
    if path.starts_with('/') {
        parts.clear();
    }
    for part in path.split(['/', '\\']) {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, "" | "." | "..")) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
