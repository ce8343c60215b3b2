//! Numbers and booleans as people type them.

use super::names::fold;
use super::plain;
use crate::diagnostic::{Diagnostic, Result};

/// What a lone comma before three digits, as in `1,000`, means where the text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comma {
    Thousands,
    /// A file separated by semicolons or tabs may well use decimal commas.
    Unknown,
}

/// Reads a whole number: `-5`, `+5`, `5.0`, `5,0`, `1e6`, `1_000`, `1,000`, `1.000.000`, `0x2a`.
pub fn whole(text: &str, comma: Comma) -> Result<i128> {
    let text = text.trim();
    let not_whole = || Diagnostic::new(format!("\"{text}\" is not a whole number"));
    let too_large = || Diagnostic::new(format!("{text} is too large"));

    let cleaned = text.chars().map(plain).collect::<String>().to_lowercase();
    let cleaned = cleaned.trim().trim_start_matches('\'');
    let sign = if cleaned.starts_with('-') { -1 } else { 1 };
    let unsigned = cleaned.strip_prefix(['-', '+']).unwrap_or(cleaned).trim_start();
    if let Some(hex) = unsigned.strip_prefix("0x") {
        let size = u64::from_str_radix(&hex.replace('_', ""), 16).map_err(|_| not_whole())?;
        return Ok(sign * i128::from(size));
    }
    let (figure, exponent) = match unsigned.split_once('e') {
        Some((figure, exponent)) => (figure, exponent.parse::<i16>().map_err(|_| not_whole())?),
        None => (unsigned, 0),
    };
    let (integer, fraction) = match decimal_mark(figure, comma) {
        Mark::At(mark) => (&figure[..mark], &figure[mark + 1..]),
        Mark::Ambiguous(mark) if exponent != 0 => (&figure[..mark], &figure[mark + 1..]),
        Mark::Ambiguous(_) => {
            return Err(Diagnostic::new(format!(
                "\"{text}\" is ambiguous: the mark may be a thousands separator or a decimal mark"
            ))
            .help("write the number with digits alone"));
        }
        Mark::Absent => (figure, ""),
    };
    let digits = ungrouped(integer).ok_or_else(not_whole)? + fraction;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(not_whole());
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(0);
    }
    let zeros = (digits.len() - significant.len()) as i64;
    let shift = i64::from(exponent) + zeros - fraction.len() as i64;
    let shift = u32::try_from(shift).map_err(|_| not_whole())?;
    let size = significant.parse::<i128>().ok().zip(10_i128.checked_pow(shift));
    let size = size.and_then(|(digits, scale)| digits.checked_mul(scale)).ok_or_else(too_large)?;
    Ok(sign * size)
}

enum Mark {
    Absent,
    At(usize),
    Ambiguous(usize),
}

fn decimal_mark(figure: &str, comma: Comma) -> Mark {
    let Some(at) = figure.rfind(['.', ',']) else { return Mark::Absent };
    let (before, mark, after) = (&figure[..at], &figure[at..=at], &figure[at + 1..]);
    let could_group = after.len() == 3
        && (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && before.bytes().all(|byte| byte.is_ascii_digit());
    if before.contains(mark) || (could_group && mark == "," && comma == Comma::Thousands) {
        Mark::Absent
    } else if could_group {
        Mark::Ambiguous(at)
    } else {
        Mark::At(at)
    }
}

/// The digits without their separators, if those fall where thousands do.
fn ungrouped(integer: &str) -> Option<String> {
    let groups: Vec<&str> = integer.split(['.', ',', ' ', '\'']).collect();
    let in_threes = groups[1..].iter().all(|group| group.len() == 3);
    let led = groups.len() == 1 || (1..=3).contains(&groups[0].len());
    (in_threes && led).then(|| groups.concat().replace('_', ""))
}

/// Reads `true`, `yes`, `1` and their opposites, also as German and French spreadsheets save them.
pub fn boolean(text: &str) -> Option<bool> {
    match fold(text).as_str() {
        "true" | "yes" | "y" | "t" | "on" | "wahr" | "vrai" => Some(true),
        "false" | "no" | "n" | "f" | "off" | "falsch" | "faux" => Some(false),
        _ => match whole(text, Comma::Unknown) {
            Ok(bit @ 0..=1) => Some(bit == 1),
            _ => None,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_whole_numbers() {
        for (text, number) in [
            (" +5 ", 5),
            ("−13", -13),
            ("5.0", 5),
            ("5,00", 5),
            ("0.000", 0),
            ("1e6", 1_000_000),
            ("2.500E+03", 2500),
            ("1,000", 1000),
            ("1.000.000", 1_000_000),
            ("1\u{202f}000", 1000),
            ("1,000.00", 1000),
            ("1.000,00", 1000),
            ("0x2A", 42),
        ] {
            assert_eq!(whole(text, Comma::Thousands).unwrap(), number, "{text}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for (text, cause) in [
            ("1.000", "ambiguous"),
            ("1,000", "ambiguous"),
            ("1,5", "not a whole"),
            ("1 2", "not a whole"),
            ("3.4.3", "not a whole"),
            ("--1", "not a whole"),
            ("", "not a whole"),
            ("1e99", "too large"),
        ] {
            assert!(whole(text, Comma::Unknown).unwrap_err().message().contains(cause), "{text}");
        }
    }
}
