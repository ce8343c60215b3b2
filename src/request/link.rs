//! A request as the end of an address: `#event=throne&game=3.6&luck=0`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Item, Key, Request, Word};

const PLACE: &str = "the link";
const MOST_PARTS: usize = 1000;
/// All that wikis and chat programs might take for markup, or for the end of an address.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b',').remove(b'/').remove(b':');

impl Request {
    /// Reads a whole address, or the part from its `#` on. A `+` is a plus, and not a space.
    /// A key's name always means the key; a parameter of that name is written `param.NAME`.
    pub fn from_link(link: &str) -> Self {
        let mut request = Self::default();
        let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
        for (at, part) in fragment.split('&').filter(|part| !part.is_empty()).enumerate() {
            let as_written = || Item::alone(PLACE, part).span;
            if at == MOST_PARTS {
                let error = as_written().error(format!("this link has more than {MOST_PARTS} parts"));
                request.errors = vec![error.help("give several values with commas between, or as a range")];
                break;
            }
            match percent_decode_str(part).decode_utf8() {
                Ok(text) => request.add(&Word::Setting(Item::alone(PLACE, &text).span), |_| true),
                Err(_) => {
                    let error = as_written().error("this part of the link is damaged");
                    request.errors.push(error.help("copy the whole link again"));
                }
            }
        }
        request.require_subject(&Item::alone(PLACE, fragment).span, "a link begins like #event=resist");
        request
    }

    /// The part of an address from its `#` on.
    pub fn to_link(&self) -> String {
        let part = |(key, entry, value): (Key, Option<&str>, String)| {
            let name = match entry {
                Some(name) if key == Key::Params && Key::called(name).is_none() => name.to_owned(),
                Some(name) => format!("{}.{name}", key.word()),
                None => key.name().to_owned(),
            };
            format!("{}={}", utf8_percent_encode(&name, ESCAPED), utf8_percent_encode(&value, ESCAPED))
        };
        format!("#{}", self.words().into_iter().map(part).collect::<Vec<_>>().join("&"))
    }
}
