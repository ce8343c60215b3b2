//! What the rules have gathered so far: names, each with a text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::table::ENTRIES;

pub type Facts = BTreeMap<String, String>;

/// Every spelling in the lists, as the fact `list[spelling]`.
static LISTS: LazyLock<Facts> = LazyLock::new(|| {
    let spelt = ENTRIES.iter().flat_map(|entry| entry.spellings.iter().map(move |shown| (entry, shown)));
    spelt.map(|(entry, shown)| (format!("{}[{shown}]", entry.list), entry.name.clone())).collect()
});

static MENTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{?(\w+)\}?").expect("the expression is sound"));

/// The facts that a rule sees, the nearest first.
pub struct Scope<'f>(pub &'f [&'f Facts]);

impl Scope<'_> {
    /// An empty fact hides those behind it.
    pub fn get(&self, name: &str) -> Option<&str> {
        let nearest = self.0.iter().find_map(|facts| facts.get(name)).or_else(|| LISTS.get(name));
        nearest.map(String::as_str).filter(|text| !text.is_empty())
    }

    /// The text with each `$name` filled in, if all are known.
    pub fn fill(&self, text: &str) -> Option<String> {
        let mut is_whole = true;
        let filled = MENTION.replace_all(text, |mention: &Captures| {
            let fact = self.get(&mention[1]);
            is_whole &= fact.is_some();
            fact.unwrap_or_default().to_owned()
        });
        is_whole.then(|| filled.into_owned())
    }

    /// What a rule gives: a name looked up in a list, a sum, or plain text.
    pub fn evaluate(&self, formula: &str) -> Option<String> {
        let filled = self.fill(formula)?;
        if formula.ends_with(']') {
            self.get(&filled).map(str::to_owned)
        } else if formula.contains(" + ") {
            let terms = filled.split(" + ").map(|term| term.parse::<i32>().ok().map(i64::from));
            terms.sum::<Option<i64>>().map(|sum| sum.to_string())
        } else {
            Some(filled)
        }
    }
}
