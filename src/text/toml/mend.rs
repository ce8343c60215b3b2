//! TOML as people type it: slips that can mean only one thing are mended, and others get advice.

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Span};
use crate::text::numbers::{self, Comma};
use crate::text::plain;

pub fn line_of(span: &Span) -> std::ops::Range<usize> {
    let text = &span.source.text;
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[span.start..].find('\n').map_or(text.len(), |at| span.start + at)
}

pub fn mend_lines(text: &str, lines: impl Iterator<Item = std::ops::Range<usize>>) -> String {
    let (mut mended, mut done) = (String::new(), 0);
    for line in lines {
        mended += &text[done..line.start];
        mended += &mend(&text[line.clone()]);
        done = line.end;
    }
    mended + &text[done..]
}

/// Mends what can only mean one thing: typographic quotes and minus signs, `TRUE` and `yes`,
/// numbers with separators, and spaces in a key.
fn mend(line: &str) -> String {
    let line: String = line.chars().map(plain).collect();
    let Some((key, value, comment)) = parts(&line) else { return line };
    let quoted = |bare: &str| match numbers::boolean(bare).is_some() || is_numeric(bare) {
        true => format!("\"{bare}\""),
        false => bare.to_owned(),
    };
    let value = match value.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        Some(list) if !list.contains(['"', '\'']) => {
            format!("[{}]", list.split(',').map(|bare| quoted(bare.trim())).join(", "))
        }
        _ => quoted(value),
    };
    let key = if key.chars().all(|c| c.is_alphanumeric() || " _-".contains(c)) && key.contains(' ') {
        format!("\"{key}\"")
    } else {
        key.to_owned()
    };
    let mended = format!("{key} = {value}{comment}");
    let squeezed = |text: &str| text.replace(' ', "");
    if squeezed(&mended) == squeezed(&line) { line } else { mended }
}

/// A number, even one that will be refused as ambiguous or not whole, with a message that says so.
fn is_numeric(bare: &str) -> bool {
    !bare.contains('\'') && numbers::real(bare, Comma::Thousands).is_ok()
}

/// A line's key, its value, and its comment with the `#`.
fn parts(line: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = line.split_once('=')?;
    let comment = rest.find('#').filter(|_| !rest.contains(['"', '\'']));
    let (value, comment) = rest.split_at(comment.unwrap_or(rest.len()));
    Some((key.trim(), value.trim(), comment))
}

pub fn syntax_error(span: &Span, message: &str) -> Diagnostic {
    let line = &span.source.text[line_of(span)];
    let advice = match parts(line) {
        _ if line.starts_with("```") => "remove the ``` lines that came with the copied text".to_owned(),
        _ if message.contains("recurs") => "a scenario needs only single lists and tables".to_owned(),
        _ if message.contains("duplicate") => "each key can be set only once; remove one".to_owned(),
        Some((_, value, _)) if value.contains('\\') => {
            "write paths with `/`, or in 'single quotes'".to_owned()
        }
        Some((key, value, _)) if value.starts_with('[') && !value.contains('"') => {
            let values = value.trim_matches(['[', ']']).split(',').map(str::trim).join("\", \"");
            format!("put each value in quotes: {key} = [\"{values}\"]")
        }
        Some((key, value, _)) if !value.is_empty() && !value.contains(['"', '[', '{']) => {
            format!("put the value in quotes: {key} = \"{value}\"")
        }
        _ => "each line is `key = value`, with text in \"double quotes\" and lists in [brackets]".to_owned(),
    };
    span.error(format!("this is not valid TOML: {message}")).help(advice)
}
