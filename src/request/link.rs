//! A request as the end of an address: `#event=throne&game=3.6&luck=0`.
//! A file that it names travels in a part of its own, as in `file.my.rules=TEXT`.
//! Those that luckstone writes stand between two marks, so that one which was cut short shows it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Key, Request};
use crate::diagnostic::{Diagnostic, Result, Span};

const PLACE: &str = "the link";
const COPY_IT: &str = "copy it again, from its start to its end";
const FILE: &str = "file.";
/// These have no `=`, so that they can be no key or parameter.
const BEGIN: &str = "begin";
const END: &str = "end";
/// As in `example:xl,hp`: the values that are only an example, and give way to the hero on the page.
const EXAMPLE: &str = "example:";
const MOST_PARTS: usize = 1000;
/// Every browser takes an address of this length.
const MOST_BYTES: usize = 500_000;
/// All that wikis and chat programs might take for markup, or for the end of an address.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b',').remove(b'/').remove(b':');

impl Request {
    /// Reads a whole address, or the part from its `#` on. A `+` is a plus, and not a space.
    /// A key's name always means the key; a parameter of that name is written `param.NAME`.
    pub fn from_link(link: &str) -> Self {
        let (mut request, mut files) = (Self::default(), Vec::new());
        let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim_end();
        if let Err(error) = check_length(fragment).and(check_whole(fragment)) {
            return Self::unreadable(error);
        }
        let is_setting =
            |part: &&str| !part.is_empty() && *part != BEGIN && !is_end(part) && examples(part).is_none();
        for (at, part) in fragment.split('&').filter(is_setting).enumerate() {
            let as_written = || Span::alone(PLACE, part);
            if at == MOST_PARTS {
                let error = as_written().error(format!("this link has more than {MOST_PARTS} parts"));
                request.errors = vec![error.help("give several values with commas between, or as a range")];
                break;
            }
            match percent_decode_str(part).decode_utf8() {
                Ok(ref text)
                    if let Some((path, text)) = text.strip_prefix(FILE).and_then(|it| it.split_once('=')) =>
                {
                    files.push((path.to_owned(), text.to_owned()));
                }
                Ok(text) => request.add_word(PLACE, &text),
                Err(_) => {
                    let error = as_written().error("this part of the link is damaged");
                    request.errors.push(error.help(COPY_IT));
                }
            }
        }
        request.carry(files);
        // Each link that luckstone writes has a seed, and in those a comma between numbers makes a list.
        if request.get(Key::Seed).is_some() {
            request.ambiguous_lists.clear();
        }
        request.require_subject(&Span::alone(PLACE, fragment), "a link begins like #event=resist");
        request
    }

    /// The part of an address from its `#` on, with no files in it.
    pub fn to_bare_link(&self) -> String {
        self.link_with([])
    }

    /// The same with the files that it carries.
    pub fn to_link(&self) -> Result<String> {
        self.to_example_link(&[])
    }

    /// The same, saying that these of its parameters and keys are only an example.
    pub fn to_example_link(&self, examples: &[String]) -> Result<String> {
        let mark = (!examples.is_empty())
            .then(|| format!("{EXAMPLE}{}", utf8_percent_encode(&examples.join(","), ESCAPED)));
        let files = self.files.iter().map(|(path, file)| part(&format!("{FILE}{path}"), &file.text));
        let link = self.link_with(files.chain(mark));
        check_length(&link).map(|()| link)
    }

    /// The parameters and keys that a link says are only an example.
    pub fn examples_in(link: &str) -> Vec<String> {
        let names = link.split('&').filter_map(examples).flat_map(|names| names.split(','));
        names.map(|name| percent_decode_str(name).decode_utf8_lossy().into_owned()).collect()
    }

    fn link_with(&self, others: impl IntoIterator<Item = String>) -> String {
        let word = |(key, entry, value): (Key, Option<&str>, String)| match entry {
            Some(name) if key == Key::Params && Key::called(name).is_none() => part(name, &value),
            Some(name) => part(&format!("{}.{name}", key.word()), &value),
            None => part(key.name(), &value),
        };
        let parts: Vec<_> = self.words().into_iter().map(word).chain(others).collect();
        format!("#{BEGIN}&{}&{END}", parts.join("&"))
    }
}

fn part(name: &str, value: &str) -> String {
    let part = format!("{}={}", utf8_percent_encode(name, ESCAPED), utf8_percent_encode(value, ESCAPED));
    // Programs that find links in a text end one at two dots with a sign after them.
    "-_,:"
        .chars()
        .fold(part, |part, sign| part.replace(&format!("..{sign}"), &format!("..%{:X}", sign as u8)))
}

fn examples(part: &str) -> Option<&str> {
    part.strip_prefix(EXAMPLE).filter(|names| !names.contains('='))
}

/// A link may have picked up the punctuation of the sentence that it stood in.
fn is_end(part: &str) -> bool {
    part.trim_end_matches(['.', ',', ';', '!', '?', ')', ']', '>']) == END
}

fn check_whole(fragment: &str) -> Result<()> {
    let has_begun =
        fragment.split('&').next() == Some(BEGIN) || !fragment.is_empty() && BEGIN.starts_with(fragment);
    if !has_begun || fragment.split('&').any(is_end) {
        return Ok(());
    }
    Err(Diagnostic::new(format!("this link is incomplete: a whole one ends with `&{END}`")).help(COPY_IT))
}

fn check_length(link: &str) -> Result<()> {
    if link.len() <= MOST_BYTES {
        return Ok(());
    }
    let error = Diagnostic::new(format!("this link is too long: it has more than {MOST_BYTES} characters"));
    Err(error
        .help("share the files themselves, or the run.json of a run, which holds them all")
        .on_page("ask for its files, or for its run.json, and drop them on this page"))
}
