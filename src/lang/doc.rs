//! The `##` lines that describe what stands below them.

use crate::diagnostic::Span;
use crate::text::plain;

/// Empty unless the span is the first thing on its line.
pub fn above(span: &Span) -> String {
    let is_blank = |character: char| character != '\n' && plain(character).is_whitespace();
    let Some(before) = span.source.text[..span.start].trim_end_matches(is_blank).strip_suffix('\n') else {
        return String::new();
    };
    let lines = before.rsplit('\n').map(|line| line.trim_start_matches(is_blank));
    let comments = lines.take_while(|line| line.chars().next().is_none_or(|first| plain(first) == '#'));
    let mut doc: Vec<&str> = comments.filter_map(|line| line.strip_prefix("##")).map(str::trim).collect();
    doc.reverse();
    doc.join("\n").trim().to_owned()
}
