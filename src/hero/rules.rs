//! A table of rules, which finds facts in a text and draws conclusions from them.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::facts::{Facts, Scope};
use super::pattern::{self, Pattern};
use super::table::{parts, rows};

struct Condition {
    fact: String,
    line: Option<Regex>,
    is_denied: bool,
}

impl Condition {
    fn new(text: &str) -> Self {
        let claim = text.trim_start_matches('!');
        let (fact, line) = claim.split_once('=').map_or((claim, None), |(fact, line)| (fact, Some(line)));
        Self { fact: fact.to_owned(), line: line.map(pattern::line), is_denied: claim != text }
    }

    fn holds(&self, scope: &Scope) -> bool {
        let fits = |text| self.line.as_ref().is_none_or(|line| line.is_match(text));
        scope.get(&self.fact).is_some_and(fits) != self.is_denied
    }
}

struct Assignment {
    fact: String,
    formula: String,
    adds_a_line: bool,
}

impl Assignment {
    fn new(text: &str) -> Self {
        let (target, formula) = text.split_once('=').expect("a rule gives `name=text`");
        let fact = target.trim_end_matches('+');
        Self { fact: fact.to_owned(), formula: formula.to_owned(), adds_a_line: fact != target }
    }

    /// The fact's name, and its text, which is empty if something that it needs is unknown.
    fn work_out(&self, scope: &Scope) -> Option<(String, String)> {
        Some((scope.fill(&self.fact)?, scope.evaluate(&self.formula).unwrap_or_default()))
    }

    fn put(&self, facts: &mut Facts, (name, text): (String, String)) {
        if !self.adds_a_line {
            facts.insert(name, text);
        } else if !text.is_empty() {
            facts.entry(name).or_default().extend([&text, "\n"]);
        }
    }
}

/// When a match shows that the same part has been pasted once more.
enum NewCopy {
    Never,
    Always,
    Again,
}

struct Rule {
    finds: Option<Pattern>,
    when: Vec<Condition>,
    gives: Vec<Assignment>,
    new_copy: NewCopy,
}

impl Rule {
    fn new([finds, when, gives, new_copy]: [String; 4]) -> Self {
        Self {
            finds: (!finds.is_empty()).then(|| Pattern::new(&finds)),
            when: parts(&when).map(Condition::new).collect(),
            gives: parts(&gives).map(Assignment::new).collect(),
            new_copy: match new_copy.as_str() {
                "always" => NewCopy::Always,
                "again" => NewCopy::Again,
                _ => NewCopy::Never,
            },
        }
    }

    fn applies(&self, scope: &Scope) -> bool {
        self.when.iter().all(|condition| condition.holds(scope))
    }

    /// Each match's start, and its named groups.
    fn matches(&self, text: &str) -> impl Iterator<Item = (usize, Facts)> {
        self.finds.iter().flat_map(move |pattern| {
            pattern.matches(text).map(|(at, groups)| {
                let words = |name| groups.name(name).map_or("", |group| group.as_str()).split_whitespace();
                let fact = |name| (str::to_owned(name), words(name).collect::<Vec<_>>().join(" "));
                (at, pattern.group_names().map(fact).collect())
            })
        })
    }
}

pub struct Rules(Vec<Rule>);

impl Rules {
    pub fn new(table: &str) -> Self {
        Self(rows(table).map(Rule::new).collect())
    }

    /// Adds what the text shows and what follows from it. What is known already stays.
    pub fn apply(&self, text: &str, known: &mut Facts) {
        for (name, text) in self.find(text, known).into_iter().filter(|(_, text)| !text.is_empty()) {
            known.entry(name).or_insert(text);
        }
        for rule in self.0.iter().filter(|rule| rule.finds.is_none()) {
            if !rule.applies(&Scope(&[known])) {
                continue;
            }
            for assignment in &rule.gives {
                if let Some((name, text)) = assignment.work_out(&Scope(&[known]))
                    && !text.is_empty()
                    && (assignment.adds_a_line || !known.contains_key(&name))
                {
                    assignment.put(known, (name, text));
                }
            }
        }
    }

    /// What the last copy of this part of the paste gives.
    fn find(&self, text: &str, known: &Facts) -> Facts {
        let mut matches: Vec<_> = self.0.iter().map(|rule| rule.matches(text).peekable()).collect();
        let (mut copy, mut met, mut is_stale) = (Facts::new(), BTreeSet::new(), false);
        loop {
            let starts = matches.iter_mut().enumerate().filter_map(|(row, rest)| Some((rest.peek()?.0, row)));
            let Some((_, row)) = starts.min() else { return copy };
            let Some((_, groups)) = matches[row].next() else { return copy };
            let rule = &self.0[row];
            let begins_a_copy = match rule.new_copy {
                NewCopy::Never => false,
                NewCopy::Always => true,
                NewCopy::Again => !met.insert(row),
            };
            if begins_a_copy {
                (met, is_stale) = (BTreeSet::from([row]), true);
            }
            let scope = Scope(&[&groups, &copy, known]);
            if !rule.applies(&scope) || (groups.is_empty() && rule.gives.is_empty()) {
                continue;
            }
            let given: Vec<_> = rule
                .gives
                .iter()
                .filter_map(|assignment| Some((assignment, assignment.work_out(&scope)?)))
                .collect();
            if std::mem::take(&mut is_stale) {
                copy.clear();
            }
            copy.extend(groups);
            given.into_iter().for_each(|(assignment, fact)| assignment.put(&mut copy, fact));
        }
    }
}
