//! Tables for a wiki page or a Markdown file, ready to paste.

use std::io::{BufWriter, Write};

use super::{Output, Run, Stream, words};
use crate::diagnostic::Result;
use crate::study::PointResult;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Wiki,
    Markdown,
}

impl Markup {
    /// Text that shows as itself, whatever markup it holds.
    pub fn escape(self, text: &str) -> String {
        let mut escaped = String::new();
        let mut previous = ' ';
        for (at, character) in text.char_indices() {
            let next = text[at + character.len_utf8()..].chars().next().unwrap_or(' ');
            let in_word = previous.is_alphanumeric() && next.is_alphanumeric();
            match (self, character) {
                (_, '\n' | '\r') => escaped.push(' '),
                (_, '_' | '\'') if in_word => escaped.push(character),
                (_, '&') => escaped += "&amp;",
                (_, '<') => escaped += "&lt;",
                (_, '>') => escaped += "&gt;",
                (Self::Wiki, ':') if next == '/' => escaped += "&#58;",
                (Self::Wiki, '|' | '!' | '[' | ']' | '{' | '}' | '\'' | '~' | '_') => {
                    escaped += &format!("&#{};", u32::from(character))
                }
                (Self::Markdown, '|' | '\\' | '*' | '_' | '`' | '[' | ']' | '~' | '$') => {
                    escaped.extend(['\\', character])
                }
                _ => escaped.push(character),
            }
            previous = character;
        }
        escaped
    }

    pub fn head(self, caption: &str, header: &[String]) -> String {
        let (caption, cells) = (self.escape(caption), self.cells(header));
        match self {
            Self::Wiki => {
                format!("{{| class=\"wikitable sortable\"\n|+ {caption}\n! {}\n", cells.join(" !! "))
            }
            Self::Markdown => {
                format!("**{caption}**\n\n| {} |\n|{}\n", cells.join(" | "), "---|".repeat(cells.len()))
            }
        }
    }

    pub fn row(self, cells: &[String]) -> String {
        match self {
            Self::Wiki => format!("|-\n| {}\n", self.cells(cells).join(" || ")),
            Self::Markdown => format!("| {} |\n", self.cells(cells).join(" | ")),
        }
    }

    pub fn foot(self) -> &'static str {
        if self == Self::Wiki { "|}\n" } else { "" }
    }

    fn cells(self, cells: &[String]) -> Vec<String> {
        cells.iter().map(|cell| self.escape(cell)).collect()
    }
}

/// `summary.wiki` or `summary.md`.
pub struct Summary<'r> {
    run: Run<'r>,
    markup: Markup,
    output: BufWriter<Output<'r>>,
}

impl<'r> Summary<'r> {
    pub fn new(run: Run<'r>, markup: Markup, output: Output<'r>) -> Result<Self> {
        let question = format!("{}; {}", words::question(run.scenario), words::effort(run));
        let caption =
            run.scenario.title.as_ref().map_or(question.clone(), |title| format!("{title} ({question})"));
        let mut output = BufWriter::new(output);
        output.write_all(markup.head(&caption, &words::summary_header(run)).as_bytes())?;
        Ok(Self { run, markup, output })
    }
}

impl Stream for Summary<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        let mut rows = point
            .outcomes
            .iter()
            .map(|outcome| self.markup.row(&words::summary_row(self.run, point, outcome)));
        Ok(rows.try_for_each(|row| self.output.write_all(row.as_bytes()))?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.output.write_all(self.markup.foot().as_bytes())?;
        Ok(self.output.flush()?)
    }
}

#[cfg(test)]
mod tests {
    use super::Markup::*;

    #[test]
    fn a_users_text_cannot_break_out_of_its_cell() {
        assert_eq!(
            Wiki.escape("a || {{b}} <i>\n''c''"),
            "a &#124;&#124; &#123;&#123;b&#125;&#125; &lt;i&gt; &#39;&#39;c&#39;&#39;"
        );
        assert_eq!(Markdown.escape("St:18/** | [x](y)"), r"St:18/\*\* \| \[x\](y)");
        assert_eq!(Wiki.escape("spell_ac of SLASH'EM"), "spell_ac of SLASH'EM");
    }
}
