//! Numbers as the result files write them.

use std::fmt::Write;

use itertools::Itertools;

/// The significant digits of a figure in the files for programs.
pub const FILE_DIGITS: usize = 12;
/// Seeds up to this are written in decimal. A spreadsheet would round a longer one.
const LONGEST_DECIMAL_SEED: u64 = 999_999_999_999_999;

pub fn seed(seed: u64) -> String {
    if seed <= LONGEST_DECIMAL_SEED { seed.to_string() } else { format!("{seed:#x}") }
}

/// The number to so many significant digits, without trailing zeros; scientific if tiny or huge.
pub fn significant(number: f64, digits: usize) -> String {
    let mut text = String::new();
    push_significant(&mut text, number, digits);
    text
}

pub fn push_significant(text: &mut String, number: f64, digits: usize) {
    if number == number.trunc() && number.abs() < 1e15 && digits >= 12 || number == 0.0 {
        return text.push_str(itoa::Buffer::new().format(number as i64));
    }
    let start = text.len();
    let _ = write!(text, "{:.*e}", digits - 1, number.abs());
    let (mantissa, exponent) = text[start..].split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let mut figures = [b'0'; 32];
    mantissa.bytes().filter(u8::is_ascii_digit).zip(&mut figures).for_each(|(digit, figure)| *figure = digit);
    let length = figures.iter().rposition(|&figure| figure != b'0').map_or(1, |last| last + 1);
    let figures = std::str::from_utf8(&figures).unwrap_or_default();

    text.truncate(start);
    text.push_str(if number < 0.0 { "-" } else { "" });
    if (-5..0).contains(&exponent) {
        text.push_str(&"0.0000"[..(1 - exponent) as usize]);
        return text.push_str(&figures[..length]);
    }
    let is_plain = (0..15).contains(&exponent);
    let point = if is_plain { exponent as usize + 1 } else { 1 };
    text.push_str(&figures[..point]);
    if length > point {
        text.push('.');
        text.push_str(&figures[point..length]);
    }
    if !is_plain {
        let _ = write!(text, "e{exponent}");
    }
}

/// A count, with its thousands marked: "1,234,567".
pub fn grouped(count: impl itoa::Integer) -> String {
    itoa::Buffer::new().format(count).as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// A number that is spelt already, with its thousands marked if it has five digits or more.
pub fn with_commas(mut text: String) -> String {
    let start = usize::from(text.starts_with('-'));
    let end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    if let Ok(whole @ 10_000..) = text[start..end].parse::<u64>() {
        text.replace_range(start..end, &grouped(whole));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_digits_and_no_more() {
        for (number, text) in [
            (-0.0, "0"),
            (150.0, "150"),
            (1.0 / 3.0, "0.333333333333"),
            (-2.5, "-2.5"),
            (0.000_012_5, "0.0000125"),
            (1.25e-6, "1.25e-6"),
            (0.999_999_999_999_9, "1"),
            (120.999_999_999_999_9, "121"),
            (3e20, "3e20"),
        ] {
            assert_eq!(significant(number, 12), text);
        }
        assert_eq!(significant(123_456.0, 3), "123000");
    }

    #[test]
    fn a_long_seed_is_hexadecimal() {
        assert_eq!([seed(42), seed(1 << 60)], ["42", "0x1000000000000000"]);
    }
}
