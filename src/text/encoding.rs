//! Bytes to text, whichever way an editor or a spreadsheet saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::diagnostic::{Diagnostic, Result};

/// Where short text fits several code pages, the detector leans to this country's: Windows-1252.
const COUNTRY: &[u8] = b"uk";

/// Decodes a file, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let encoding = match bytes {
        // The detector leaves out UTF-16, which must be read even without its byte-order mark.
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(Some(COUNTRY), Utf8Detection::Allow)
        }
    };
    let (text, _, is_damaged) = encoding.decode(bytes);
    if is_damaged || text.contains('\0') {
        return Err(Diagnostic::new("this is not plain text")
            .help("save a workbook as CSV, and any other file as text in UTF-8"));
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}
