//! `index.html`: the scenarios of a batch, each with its verdicts and a link.

use askama::Template;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::FILE;
use crate::diagnostic::Result;
use crate::report::batch::Member;
use crate::report::rows::Listing;
use crate::report::{Output, words, write_whole};

pub const INDEX: &str = "index.html";

/// What is encoded in the path of a link.
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

/// Near the top of each page, from `base.html`.
const MARK: &str = r#"<meta name="generator" content="luckstone "#;

/// Whether a file that begins so is one of our pages.
pub fn is_ours(start: &str) -> bool {
    start.lines().take(8).any(|line| line.starts_with(MARK))
}

impl Member {
    /// Without a page, the link is to its summary.
    fn link(&self) -> String {
        let file = if self.has(FILE) { FILE } else { Listing::Summary.file() };
        format!("{}/{file}", utf8_percent_encode(&self.name, NOT_IN_PATH))
    }
}

#[derive(Template)]
#[template(path = "index.html")]
struct IndexTemplate<'i> {
    title: &'static str,
    count: usize,
    /// The entries by the folder that they are in.
    groups: indexmap::IndexMap<&'i str, Vec<&'i Member>>,
}

pub fn write_index(entries: &[Member], output: Output) -> Result<()> {
    let mut index =
        IndexTemplate { title: "What are the odds?", count: entries.len(), groups: Default::default() };
    for entry in entries {
        let folder = entry.name.rsplit_once('/').map_or("", |split| split.0);
        index.groups.entry(folder).or_default().push(entry);
    }
    index.groups.sort_keys();
    write_whole(output, words::printable_lines(&index.render()?).as_bytes())
}
