//! `index.html`: the scenarios of a batch, each with its verdicts and a link.

use askama::Template;

use super::{Badge, FILE, badges};
use crate::diagnostic::Result;
use crate::report::batch::Outline;
use crate::report::rows::Sheet;
use crate::report::{Output, write_whole};

pub const INDEX: &str = "index.html";

/// Near the top of each page, from `base.html`.
const MARK: &str = r#"<meta name="generator" content="luckstone "#;

/// Whether a file that begins so is one of our pages.
pub fn is_ours(start: &str) -> bool {
    start.lines().take(8).any(|line| line.starts_with(MARK))
}

pub struct Entry<'e> {
    /// The path of its result folder from the index.
    pub name: &'e str,
    pub outline: &'e Outline,
    /// Without a page, the link is to its summary.
    pub has_page: bool,
}

impl Entry<'_> {
    fn link(&self) -> String {
        let encoded = self.name.bytes().map(|byte| match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/' => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        });
        format!(
            "{}/{}",
            encoded.collect::<String>(),
            if self.has_page { FILE } else { Sheet::Summary.file() }
        )
    }

    fn badges(&self) -> Vec<Badge> {
        badges(&self.outline.tally)
    }
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index<'i> {
    title: &'static str,
    count: usize,
    /// The entries by the folder that they are in.
    groups: indexmap::IndexMap<&'i str, Vec<&'i Entry<'i>>>,
}

pub fn write_index(entries: &[Entry], output: Output) -> Result<()> {
    let mut index = Index { title: "What are the odds?", count: entries.len(), groups: Default::default() };
    for entry in entries {
        let folder = entry.name.rsplit_once('/').map_or("", |split| split.0);
        index.groups.entry(folder).or_default().push(entry);
    }
    index.groups.sort_keys();
    write_whole(output, index.render()?.as_bytes())
}
