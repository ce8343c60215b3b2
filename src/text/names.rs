//! Names that match whatever their case and spacing, and suggestions for those that do not.

use super::plain;
use crate::diagnostic::Span;

/// A name or a quoted word, and where it stands.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// The text as names are compared.
    pub key: String,
    pub span: Span,
}

impl Name {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        let text = text.into();
        Self { key: fold(&text), text, span }
    }

    /// See [`Span::alone`].
    pub fn alone(place: &str, text: &str) -> Self {
        Self::new(text, Span::alone(place, text))
    }
}

/// The form in which names are compared: lower case, with one `_` between words.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let mut gap = false;
    for character in name.chars().map(plain) {
        if character.is_whitespace() || matches!(character, '-' | '_') {
            gap = true;
            continue;
        }
        if std::mem::take(&mut gap) && !folded.is_empty() {
            folded.push('_');
        }
        match character.is_ascii() {
            true => folded.push(character.to_ascii_lowercase()),
            false => folded.extend(character.to_lowercase()),
        }
    }
    folded
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub fn same(a: &str, b: &str) -> bool {
    a == b || fold(a) == fold(b)
}

/// "Did you mean" with the known name nearest to `name`, if one is near enough.
pub fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let typed = fold(name);
    if typed.len() > 100 {
        return None;
    }
    let near = (typed.chars().count() / 3).max(1);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        let edits = strsim::osa_distance(&typed, &candidate);
        let part = typed.len() >= 4 && candidate.contains(&typed);
        let whole = candidate.len() >= 3 && typed.starts_with(&candidate);
        if edits <= near && edits < typed.len() {
            Some(edits)
        } else {
            (part || whole).then_some(near + edits)
        }
    };
    let scored =
        known.into_iter().filter_map(|known| Some((distance(known.as_ref())?, known.as_ref().to_owned())));
    scored.min().map(|(_, nearest)| format!("did you mean \"{nearest}\"?"))
}

/// The nearest name, or else the choices if they are few enough to read.
pub fn advise<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let known: Vec<S> = known.into_iter().collect();
    let few = (1..=25).contains(&known.len());
    suggest(name, &known).or_else(|| few.then(|| format!("the choices are {}", listed(&known))))
}

/// "a, b and c".
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_separators_do_not_count() {
        assert!(same(" Gold\u{a0} Golem ", "gold_golem"));
        assert!(same("Woodland–elf", "woodland elf"));
        assert!(!same("goldgolem", "gold golem"));
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(suggest("lcuk", ["xl", "luck"]).unwrap(), "did you mean \"luck\"?");
        assert_eq!(suggest("banana", ["xl", "luck"]), None);
    }
}
