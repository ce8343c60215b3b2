//! A search that is a throw of dice, such as "3d6 >= 15".

use super::propose::{self, checked};
use super::query::NamedGame;
use super::suggestion::{Suggestion, not_used};
use super::terms::Language;
use crate::games::library::Library;
use crate::request::{Key, Request};

/// The expression among the tokens, and whether it is most of them.
pub fn suggestion(
    library: &Library,
    language: &Language,
    tokens: &[String],
    games: &[NamedGame],
) -> Option<(Suggestion, bool)> {
    let is_sign = |token: &str| !token.contains(char::is_alphanumeric) && !token.is_empty();
    let tokens = tokens.iter().map(|token| token.trim_end_matches(['?', '.']).trim_start_matches(','));
    let tokens: Vec<_> =
        tokens.filter(|token| is_sign(token) || !language.meaning(token).is_empty()).collect();
    let draw = tokens.iter().position(|token| has_draw(token))?;
    let mut spans: Vec<_> =
        (0..=draw).flat_map(|start| (draw + 1..=tokens.len()).map(move |end| start..end)).collect();
    spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
    spans.into_iter().find_map(|span| {
        let (expression, mut request) = (tokens[span.clone()].join(" "), Request::default());
        let expression = expression.trim_end_matches(',');
        request.set(Key::Expr, expression);
        request.add_rules(&library.rule_files);
        propose::set_games(&mut request, games);
        checked(library, &request).ok()?;
        let others = [&tokens[..span.start], &tokens[span.end..]];
        let remarks = not_used(others.iter().filter(|words| !words.is_empty()).map(|words| words.join(" ")));
        let suggestion = Suggestion {
            question: format!("What comes of {expression}?"),
            event: None,
            request,
            remarks: remarks.into_iter().collect(),
            borrowed: Vec::new(),
        };
        Some((suggestion, 2 * span.len() >= tokens.len()))
    })
}

/// `2d6`, `d%` or a call such as `rnd(6)`.
fn has_draw(token: &str) -> bool {
    let token = format!(" {token}").to_lowercase();
    token.as_bytes().windows(3).any(|three| match *three {
        [before, b'd', b'0'..=b'9' | b'%'] => !before.is_ascii_alphabetic(),
        [_, name, b'('] => name.is_ascii_alphanumeric(),
        _ => false,
    })
}
