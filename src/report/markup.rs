//! Tables for a wiki page or a Markdown file, ready to paste.

use itertools::{Itertools, izip};

use super::answer::{Caption, cautions};
use super::number::significant;
use super::table::{Row, Table, View};
use super::words;
use crate::games::catalogue::linked_tables;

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
                _ if character.is_control() => escaped.push(' '),
                (_, '_' | '\'') if in_word => escaped.push(character),
                (_, '&') => escaped += "&amp;",
                (_, '<') => escaped += "&lt;",
                (_, '>') => escaped += "&gt;",
                // A bare address would become a link, and take the escapes after it into its target.
                (Self::Wiki, ':') if next == '/' || in_word && !next.is_ascii_digit() => escaped += "&#58;",
                (Self::Markdown, ':') if next == '/' => escaped += "\\:",
                (Self::Markdown, '.') if ends_with_www(&text[..at]) => escaped += "\\.",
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

    /// Each table with its caption, then its notes, and what the event warns of and holds fixed.
    pub fn tables(self, view: &View, tables: &[Table]) -> String {
        let linked = match self {
            Self::Wiki => {
                view.scenario.sweeps.iter().flat_map(|sweep| linked_tables(&sweep.question.book)).collect()
            }
            Self::Markdown => Vec::new(),
        };
        let has_a_page = |text: &str| {
            linked.iter().any(|table| table.find(text).is_some_and(|row| table.row_name(row) == text))
        };
        let tables = tables.iter().map(|table| self.table(table, &Caption::new(view, table), &has_a_page));
        let held = words::held_fixed(view.scenario).into_iter().map(|held| format!("Held fixed: {held}"));
        tables.chain(cautions(view).into_iter().chain(held).map(|text| self.paragraph(&text))).join("\n")
    }

    /// One table, with its notes. In a wiki, a row's or a column's name that has a page links to it.
    pub fn table(self, table: &Table, caption: &Caption, has_a_page: &dyn Fn(&str) -> bool) -> String {
        let drawn =
            if self == Self::Wiki { wiki(table, caption, has_a_page) } else { markdown(table, caption) };
        [drawn].into_iter().chain(table.notes.iter().map(|note| self.paragraph(note))).join("\n")
    }

    fn paragraph(self, text: &str) -> String {
        self.escape(&text.replace('`', "")) + "\n"
    }
}

fn ends_with_www(text: &str) -> bool {
    text.get(text.len().saturating_sub(3)..).is_some_and(|last| last.eq_ignore_ascii_case("www"))
}

fn wiki(table: &Table, caption: &Caption, has_a_page: &dyn Fn(&str) -> bool) -> String {
    let escape = |text: &str| match Markup::Wiki.escape(text) {
        // A colon in a link would name a category, a file or another wiki.
        plain if plain == text && !text.contains([':', '#', '/', '%']) && has_a_page(text) => {
            format!("[[{text}]]")
        }
        escaped => escaped,
    };
    let mut text = format!("{{| class=\"wikitable sortable\"\n|+ {}", escape(&caption.main));
    if !caption.small_print.is_empty() {
        text += &format!("<br /><small>{}</small>", escape(&caption.small_print));
    }
    let heading = |at: usize, span: &str| {
        let is_numeric = table.rows.iter().any(|row| sort_keys(row).nth(at).flatten().is_some());
        let attributes = [span, if is_numeric { "data-sort-type=\"number\" " } else { "" }].concat();
        let bar = if attributes.is_empty() { "" } else { "| " };
        format!("{attributes}{bar}{}", escape(&table.columns[at].heading))
    };
    let (mut upper, mut lower, mut first) = (Vec::new(), Vec::new(), 0);
    for columns in table.groups() {
        match &columns[0] {
            _ if !table.has_two_levels() => upper.push(heading(first, "")),
            column if column.group.is_empty() => upper.push(heading(first, "rowspan=\"2\" ")),
            column => {
                upper.push(format!("colspan=\"{}\" | {}", columns.len(), escape(&column.group)));
                lower.extend((first..first + columns.len()).map(|at| heading(at, "")));
            }
        }
        first += columns.len();
    }
    for level in [upper, lower].iter().filter(|level| !level.is_empty()) {
        text += &format!("\n|-\n! {}", level.join(" !! "));
    }
    let needs_keys = needs_sort_keys(table);
    for row in &table.rows {
        let cell = |(text, key, &needs_key): (_, Option<f64>, _)| match key.filter(|_| needs_key) {
            Some(key) => format!("data-sort-value=\"{}\" | {}", sort_value(key), escape(text)),
            None => escape(text),
        };
        text +=
            &format!("\n|-\n| {}", izip!(row.texts(), sort_keys(row), &needs_keys).map(cell).join(" || "));
    }
    text + "\n|}\n"
}

/// A chance near 1 keeps the digits that set it apart from certainty.
fn sort_value(key: f64) -> String {
    significant(key, if (0.999..1.0).contains(&key) || key.abs() >= 1e4 { 12 } else { 6 })
}

fn sort_keys(row: &Row) -> impl Iterator<Item = Option<f64>> {
    let of_places = row.places.iter().map(|place| place.position.map(|position| position as f64));
    of_places.chain(row.cells.iter().map(|cell| cell.number))
}

/// MediaWiki sorts a column as text, unless all of its cells are plain numbers.
fn needs_sort_keys(table: &Table) -> Vec<bool> {
    let mut needs = vec![false; table.columns.len()];
    for row in &table.rows {
        needs.iter_mut().zip(row.texts()).for_each(|(needs, text)| *needs |= text.parse::<f64>().is_err());
    }
    needs
}

fn markdown(table: &Table, caption: &Caption) -> String {
    let escape = |text: &str| Markup::Markdown.escape(text);
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text =
        format!("**{}** {}", escape(caption.main.trim()), escape(&caption.small_print)).trim_end().to_owned();
    text += &format!("\n\n{}|", line(table.columns.iter().map(|column| escape(&column.flat())).collect()));
    text.extend((0..table.columns.len()).map(|at| if table.is_numeric(at) { "--:|" } else { "---|" }));
    text.push('\n');
    text.extend(table.rows.iter().map(|row| line(row.texts().map(escape).collect())));
    text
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

    #[test]
    fn a_bare_address_stays_text() {
        assert_eq!(Markdown.escape("https://a.org/b_ www.c.org"), r"https\://a.org/b\_ www\.c.org");
        assert_eq!(Wiki.escape("http://a.org mailto:b St:18"), "http&#58;//a.org mailto&#58;b St:18");
    }
}
