//! Names as a person would write them, and users' text made fit to show.

use std::borrow::Cow;

use itertools::Itertools;

use crate::lang::Setting;
use crate::scenario::Scenario;
use crate::study::OutcomeResult;
pub use crate::text::names::capitalised;

/// Words of two letters that are English. Any other is taken for an abbreviation.
const SHORT_WORDS: [&str; 18] = [
    "an", "as", "at", "be", "by", "do", "go", "if", "in", "is", "it", "my", "no", "of", "on", "or", "to",
    "up",
];

/// A longer list is cut short in a sentence.
const MOST_NAMES: usize = 6;

/// The scenario's label for a name; else `monster_level` as "Monster level", and `spell_ac` as "Spell AC".
pub fn heading(scenario: &Scenario, name: &str) -> String {
    scenario.labels.of(name).map_or_else(|| humane(name), str::to_owned)
}

/// As [`heading`], in the middle of a sentence.
pub fn mid_sentence(scenario: &Scenario, name: &str) -> String {
    scenario.labels.of(name).map_or_else(|| spaced_out(name), str::to_owned)
}

/// A parameter's value without what keeps a spreadsheet from changing it: "18/50" for `St:18/50`.
pub fn spoken(setting: &Setting) -> String {
    if let Setting::Names(names) = setting
        && names.len() > MOST_NAMES
    {
        return format!("{} and {} more", names[0], names.len() - 1);
    }
    let name = setting.to_string();
    match name.rsplit_once(':') {
        Some((_, number)) if number.starts_with(|first: char| first.is_ascii_digit()) => number.to_owned(),
        _ => name,
    }
}

/// One value of an outcome: the name of its row if it is a code, and otherwise the number.
pub fn value(outcome: &OutcomeResult, value: i32) -> String {
    let row = outcome.codes.as_ref().and_then(|codes| codes.row(value));
    row.map_or_else(|| value.to_string(), |row| spoken(&row))
}

fn humane(name: &str) -> String {
    if name.len() == 1 { name.to_owned() } else { capitalised(&spaced_out(name)) }
}

fn spaced_out(name: &str) -> String {
    let word = |word: &str| match word.len() == 2 && !SHORT_WORDS.contains(&word) {
        true => word.to_uppercase(),
        false => word.to_owned(),
    };
    name.split('_').map(word).join(" ")
}

/// The text with a small first letter, unless it begins with an abbreviation.
pub fn uncapitalised(text: &str) -> String {
    let mut characters = text.chars();
    match (characters.next(), characters.as_str()) {
        (Some(first), rest) if !rest.starts_with(char::is_uppercase) => {
            first.to_lowercase().chain(rest.chars()).collect()
        }
        _ => text.to_owned(),
    }
}

/// The text with a capital and a full stop.
pub fn sentence(text: &str) -> String {
    with_stop(&capitalised(text))
}

pub fn with_stop(text: &str) -> String {
    text.to_owned() + if text.is_empty() || text.ends_with(['.', '?', '!']) { "" } else { "." }
}

/// The text, or its first `most` characters and an ellipsis.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// One line of a user's text, with nothing in it that could steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// As [`printable`], for text of several lines.
pub fn printable_lines(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_heading_has_no_underscores_and_spells_out_its_abbreviations() {
        let headings = ["monster_level", "xl", "spell_ac", "str_to_hit", "n"].map(super::humane);
        assert_eq!(headings, ["Monster level", "XL", "Spell AC", "Str to hit", "n"]);
    }
}
