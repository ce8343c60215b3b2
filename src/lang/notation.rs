//! Dice as players write them.
//!
//! ```text
//! dice  = [INT] "d" (INT | "%" | "F") [again] [keep]
//! again = ("!" | "!!" | "r" | "ro") [INT]
//! keep  = ("kh" | "kl" | "k" | "dl" | "dh" | "d") [INT]
//! ```
//!
//! `F` and `again` are refused with the thing to write, as is `adv`.

use super::ast::Dice;
use super::ast::End::{self, Highest, Lowest};
use crate::diagnostic::{Diagnostic, Result};

/// Each mark, and the end that is kept. One that begins with `d` counts the dice that are dropped.
const KEEPS: [(&str, End); 6] =
    [("kh", Highest), ("kl", Lowest), ("k", Highest), ("dl", Highest), ("dh", Lowest), ("d", Highest)];

/// The dice that the text begins with, if it does, and how many bytes they take. An error has no place yet.
pub fn leading(text: &str) -> Option<(Result<Dice>, usize)> {
    let mut rest = Rest(text);
    let count = rest.number();
    rest.eat("d").then_some(())?;
    // Without a count, `df` is a name, and `d%3` a remainder.
    let is_fudge = (count.is_some() || rest.0.starts_with('F')) && rest.eat("f");
    let is_remainder = |after: &str| after.trim_start().starts_with(|c| "0123456789(".contains(c));
    let sides = match is_fudge {
        true => 3,
        false if rest.eat("%") => (count.is_some() || !is_remainder(rest.0)).then_some(100)?,
        false => rest.number()?,
    };
    let count = count.unwrap_or(1);
    // `3d6!=10` is a comparison.
    let explodes =
        (!rest.0.starts_with("!=") || rest.0.starts_with("!==")) && (rest.eat("!!") || rest.eat("!"));
    let explodes_on = explodes.then(|| rest.number().unwrap_or(sides));
    let rerolls_on = (!explodes && (rest.eat("ro") || rest.eat("r"))).then(|| rest.number().unwrap_or(1));
    let keep = KEEPS.into_iter().find(|keep| rest.eat(keep.0)).map(|(mark, end)| {
        let number = rest.number().unwrap_or(1);
        (end, if mark.starts_with('d') { count - number } else { number })
    });
    if rest.0.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let text = &text[..text.len() - rest.0.len()];

    // How to write these dice, given how to write the sum of so many of them.
    let spell =
        |sum: &dyn Fn(i64) -> String| keep.map_or(sum(count), |(end, kept)| pool(end, kept, count, &sum(1)));
    let refuse = |what: String, sum: &dyn Fn(i64) -> String| {
        Diagnostic::new(format!("`{text}` is not a way to write dice here"))
            .help(format!("{what}, write `{}`", spell(sum)))
    };
    let dice = if is_fudge {
        Err(refuse("for dice that each show -1, 0 or 1".into(), &|n| format!("({n}d3 - {})", 2 * n)))
    } else if let Some(face) = explodes_on {
        let what = format!("for exploding dice, where each roll of {face} or more adds another");
        Err(refuse(what, &|n| format!("exploding({n}, {sides}, {face})")))
    } else if let Some(face) = rerolls_on {
        let once = format!("to reroll once each die that shows {face} or less");
        let always = spell(&|n| format!("({n}d{} + {})", sides - face, n * face));
        let until = (face < sides).then(|| format!("to reroll it until it shows more, write `{always}`"));
        Err(refuse(once, &|n| format!("rerolled({n}, {sides}, {face})")).help_if(until))
    } else if count.max(sides).max(keep.map_or(0, |keep| keep.1)) > i32::MAX.into() {
        Err(too_large(text))
    } else {
        Ok(Dice {
            count: count as i32,
            sides: sides as i32,
            keep: keep.map(|(end, kept)| (end, kept as i32)),
        })
    };
    Some((dice, text.len()))
}

/// The dice that the whole text is, if it is.
pub fn dice(text: &str) -> Option<Result<Dice>> {
    leading(text).filter(|found| found.1 == text.len()).map(|found| found.0)
}

/// If the word asks for the better or the worse of two rolls, how to write that.
pub fn advantage(word: &str, roll: &str) -> Option<String> {
    let (end, which, mark) = match word.to_ascii_lowercase().as_str() {
        "adv" | "advantage" => (Highest, "better", "kh"),
        "dis" | "disadv" | "disadvantage" => (Lowest, "worse", "kl"),
        _ => return None,
    };
    let meant = match dice(roll) {
        Some(Ok(Dice { count: 1, sides, keep: None })) => format!("2d{sides}{mark}1"),
        _ => pool(end, 1, 2, roll),
    };
    Some(format!("for the {which} of two rolls of `{roll}`, write `{meant}`, and leave out `{word}`"))
}

/// Whether a word is about dice, as `d20` and `adv` are.
pub fn is_word(word: &str) -> bool {
    dice(word).is_some() || advantage(word, "").is_some()
}

fn pool(end: End, kept: i64, count: i64, draw: &str) -> String {
    format!("{}({kept}, {count}, {draw})", if end == Highest { "highest" } else { "lowest" })
}

pub fn too_large(text: &str) -> Diagnostic {
    Diagnostic::new(format!("{text} is too large: it would overflow 32 bits"))
        .help("numbers go up to 2147483647")
}

/// What is left of the text.
struct Rest<'t>(&'t str);

impl Rest<'_> {
    fn eat(&mut self, letters: &str) -> bool {
        let found =
            self.0.split_at_checked(letters.len()).filter(|parts| parts.0.eq_ignore_ascii_case(letters));
        found.map(|parts| self.0 = parts.1).is_some()
    }

    /// A number beyond 32 bits is only known to be too large.
    fn number(&mut self) -> Option<i64> {
        self.0.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
        let rest = self.0.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        let digits = self.0[..self.0.len() - rest.len()].replace('_', "");
        self.0 = rest;
        Some(digits.parse::<i32>().map_or(1 << 31, i64::from))
    }
}
