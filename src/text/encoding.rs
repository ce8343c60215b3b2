//! Bytes to text, whichever way an editor or a spreadsheet saved them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Diagnostic, Result};

/// Decodes UTF-8, UTF-16 or Windows-1252, and makes every line end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Diagnostic::new("this is a workbook or a document, not a text file")
            .help("save it as CSV or as plain text"));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    match text {
        Some(text) if !text.contains('\0') => {
            let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
            if !text.contains('\r') {
                return Ok(text.to_owned());
            }
            Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
        }
        _ => Err(Diagnostic::new("this is not text in UTF-8, UTF-16 or Windows-1252")
            .help("save the file as UTF-8")),
    }
}

/// Our files begin with ASCII, so a zero among the first two bytes gives UTF-16 away.
fn guess(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, _, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "für – x\ny\n";
        let units = || "für – x\r\ny\r\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
            b"f\xfcr \x96 x\ry\r".to_vec(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), text);
        }
    }

    #[test]
    fn a_workbook_is_named_as_such() {
        assert!(decode(b"PK\x03\x04....").unwrap_err().message().contains("workbook"));
    }
}
