//! A search that is a throw of dice, such as "3d6 >= 15".

use super::propose::{self, sound};
use super::query::NamedGame;
use super::suggestion::{Suggestion, not_used};
use super::terms::Language;
use crate::games::library::Library;
use crate::request::{Key, Request};

/// The expression among the pieces, and whether it is most of them.
pub fn suggestion(
    library: &Library,
    language: &Language,
    pieces: &[String],
    games: &[NamedGame],
) -> Option<(Suggestion, bool)> {
    let is_sign = |piece: &str| !piece.contains(char::is_alphanumeric) && !piece.is_empty();
    let pieces = pieces.iter().map(|piece| piece.trim_end_matches(['?', '.']).trim_start_matches(','));
    let pieces: Vec<_> =
        pieces.filter(|piece| is_sign(piece) || !language.meaning(piece).is_empty()).collect();
    let draw = pieces.iter().position(|piece| has_draw(piece))?;
    let mut spans: Vec<_> =
        (0..=draw).flat_map(|start| (draw + 1..=pieces.len()).map(move |end| start..end)).collect();
    spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
    spans.into_iter().find_map(|span| {
        let (expression, mut request) = (pieces[span.clone()].join(" "), Request::default());
        request.set(Key::Expr, expression.trim_end_matches(','));
        request.add_rules(&library.rule_files);
        propose::set_games(&mut request, games);
        sound(library, &request).ok()?;
        let others = [&pieces[..span.start], &pieces[span.end..]];
        let remarks = not_used(others.iter().filter(|words| !words.is_empty()).map(|words| words.join(" ")));
        let question = format!("What comes of {}?", expression.trim_end_matches(','));
        Some((
            Suggestion {
                question,
                event: None,
                request,
                remarks: remarks.into_iter().collect(),
                borrowed: Vec::new(),
            },
            2 * span.len() >= pieces.len(),
        ))
    })
}

/// `2d6`, `d%` or a call such as `rnd(6)`.
fn has_draw(piece: &str) -> bool {
    let piece = format!(" {piece}").to_lowercase();
    piece.as_bytes().windows(3).any(|three| match *three {
        [before, b'd', b'0'..=b'9' | b'%'] => !before.is_ascii_alphabetic(),
        [_, name, b'('] => name.is_ascii_alphanumeric(),
        _ => false,
    })
}
