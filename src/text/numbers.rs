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

/// A number as it was written: `digits` times ten to the `power`.
struct Decimal {
    digits: String,
    power: i64,
    is_percent: bool,
    /// Whether its one mark, read here as a decimal mark, could as well group thousands.
    ambiguous_mark: Option<char>,
}

impl Decimal {
    fn read(text: &str, comma: Comma) -> Option<Self> {
        let text = text.chars().map(plain).filter(|&c| c != '_').collect::<String>().to_lowercase();
        let text = text.trim().trim_start_matches('\'');
        let (text, is_percent) = text.strip_suffix('%').map_or((text, false), |rest| (rest.trim_end(), true));
        let sign = if text.starts_with('-') { "-" } else { "" };
        let text = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start();
        if let Some(hex) = text.strip_prefix("0x") {
            let digits = format!("{sign}{}", u64::from_str_radix(hex, 16).ok()?);
            return Some(Self { digits, power: 0, is_percent, ambiguous_mark: None });
        }
        let (figure, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let exponent = i64::from(exponent.parse::<i16>().ok()?);
        let (mut integer, mut fraction, mut ambiguous_mark) = (figure, "", None);
        if let Some(at) = figure.rfind(['.', ',']) {
            let (before, mark, after) = (&figure[..at], char::from(figure.as_bytes()[at]), &figure[at + 1..]);
            // Nobody groups the thousands of a percentage, or of a figure with an exponent.
            let could_group = (after.len() == 3 && (1..=3).contains(&before.len()))
                && !(before.starts_with('0') || is_percent || exponent != 0);
            if !(before.contains(mark) || could_group && (mark, comma) == (',', Comma::Thousands)) {
                (integer, fraction, ambiguous_mark) = (before, after, could_group.then_some(mark));
            }
        }
        let digits = ungrouped(integer)? + fraction;
        let power = exponent - fraction.len() as i64 - if is_percent { 2 } else { 0 };
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| Self {
            digits: format!("{sign}{digits}"),
            power,
            is_percent,
            ambiguous_mark,
        })
    }
}

/// The digits without their separators, if those fall where thousands do.
fn ungrouped(integer: &str) -> Option<String> {
    let groups: Vec<&str> = integer.split(['.', ',', ' ', '\'']).collect();
    let in_threes = groups[1..].iter().all(|group| group.len() == 3);
    let led = groups.len() == 1 || (1..=3).contains(&groups[0].len());
    (in_threes && led).then(|| groups.concat())
}

fn ambiguous(text: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "\"{text}\" is ambiguous: the mark may be a thousands separator or a decimal mark"
    ))
    .help("write the number with digits alone")
}

/// Reads a whole number: `-5`, `+5`, `5.0`, `5,0`, `1e6`, `1_000`, `1,000`, `1.000.000`, `0x2a`.
pub fn whole(text: &str, comma: Comma) -> Result<i128> {
    let text = text.trim();
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    let not_whole = || Diagnostic::new(format!("\"{text}\" is not a whole number"));
    let written = Decimal::read(text, comma).filter(|written| !written.is_percent).ok_or_else(not_whole)?;
    let significant = written.digits.trim_end_matches('0');
    if written.ambiguous_mark.is_some() {
        return Err(ambiguous(text));
    } else if matches!(significant, "" | "-") {
        return Ok(0);
    }
    let zeros = (written.digits.len() - significant.len()) as i64;
    let scale = 10_i128.checked_pow(u32::try_from(written.power + zeros).map_err(|_| not_whole())?);
    let number = significant.parse::<i128>().ok().zip(scale).and_then(|(digits, by)| digits.checked_mul(by));
    number.ok_or_else(|| Diagnostic::new(format!("{text} is too large")))
}

/// Whether it begins as the `000` of `1,000` does, and as no number of its own would.
pub fn has_leading_zero(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', _, ..])
}

/// Whether there are three numbers or more, and they keep rising or keep falling.
pub fn is_series<T: Ord>(numbers: &[T]) -> bool {
    numbers.len() > 2 && (numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b))
}

/// The text without those commas that stand where a thousands separator could.
pub fn without_thousands(text: &str) -> String {
    let (mut joined, mut may_go_on) = (String::new(), false);
    for (at, part) in text.split(',').enumerate() {
        let goes_on = may_go_on && part.bytes().take_while(u8::is_ascii_digit).count() == 3;
        joined.extend([if at == 0 || goes_on { "" } else { "," }, part]);
        let last = &part[part.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        may_go_on = goes_on && last == part || (1..=3).contains(&last.len()) && !last.starts_with('0');
    }
    joined
}

/// A number that need not be whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Real {
    /// A percentage is already divided by 100.
    pub value: f64,
    /// What its last digit counts: 0.01 for `0.25` and for `25%`.
    pub unit: f64,
    pub is_percent: bool,
}

/// Reads all that [`whole`] does, and also `0.25`, `0,25` and `25%`. A lone point is a decimal mark.
pub fn real(text: &str, comma: Comma) -> Result<Real> {
    let unreadable = || Diagnostic::new(format!("\"{}\" is not a number", text.trim()));
    let Decimal { digits, power, is_percent, ambiguous_mark } =
        Decimal::read(text, comma).ok_or_else(unreadable)?;
    let scaled =
        |digits: &str| format!("{digits}e{power}").parse().ok().filter(|size: &f64| size.is_finite());
    let (value, unit) = scaled(&digits).zip(scaled("1")).ok_or_else(unreadable)?;
    if ambiguous_mark == Some(',') { Err(ambiguous(text)) } else { Ok(Real { value, unit, is_percent }) }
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
    fn spellings_of_other_numbers() {
        for (text, value, unit) in [
            ("33,333%", 0.33333, 1e-5),
            ("33,3 %", 0.333, 1e-3),
            ("1.000", 1.0, 1e-3),
            ("1,500", 1500.0, 1.0),
            ("-.5", -0.5, 0.1),
            ("2,5e-3", 0.0025, 1e-4),
        ] {
            let found = real(text, Comma::Thousands).unwrap();
            assert_eq!((found.value, found.unit), (value, unit), "{text}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for (text, cause) in [
            ("1.000", "ambiguous"),
            ("1,000", "ambiguous"),
            ("1,5", "not a whole"),
            ("100%", "not a whole"),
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
