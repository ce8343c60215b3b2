//! A request as one line for a shell.

use std::borrow::Cow;

use super::{Key, Request};
use crate::diagnostic::Diagnostic;

impl Request {
    /// What follows `luckstone ask` on a line, as an event's example gives it.
    pub fn from_line(line: &str) -> Self {
        let refusal = |message: String| Self::unreadable(Diagnostic::new(message));
        let Some(arguments) = shlex::split(line) else {
            return refusal(format!("a quote is left open in {line}"));
        };
        let mut arguments = arguments.iter().map(String::as_str);
        let (mut flags, mut settings) = (Vec::new(), Vec::new());
        let question = arguments.next().unwrap_or_default();
        while let Some(argument) = arguments.next() {
            let Some(flag) = argument.strip_prefix("--") else {
                settings.push(argument.to_owned());
                continue;
            };
            match flag.split_once('=').or_else(|| Some((flag, arguments.next()?))) {
                Some((flag, value)) if let Some(key) = Key::called(flag) => {
                    flags.push((key, value.to_owned()))
                }
                _ => return refusal(format!("`--{flag}` is not a key with a value")),
            }
        }
        Self::from_ask(question, &flags, &settings)
    }

    /// The whole command.
    pub fn to_line(&self) -> String {
        let mut arguments = vec!["luckstone".to_owned(), "ask".to_owned()];
        for (key, entry, value) in self.words() {
            let word = key.word();
            match (key, entry) {
                (Key::Event | Key::Expr, _) => {
                    let is_plain =
                        self.would_be_an_event(&value) == (key == Key::Event) && !value.starts_with("--");
                    let name = if is_plain { String::new() } else { format!("{word}=") };
                    arguments.insert(2, name + &quoted(&value));
                }
                (Key::Params, Some(name)) => {
                    let prefix = if Key::called(name).is_some() { "param." } else { "" };
                    arguments.push(format!("{prefix}{}={}", quoted(name), quoted(&value)));
                }
                (Key::Game | Key::Seed | Key::Trials | Key::Method | Key::Raw, _) => {
                    arguments.push(format!("{word}={}", quoted(&value)));
                }
                (_, Some(name)) => arguments.push(format!("--{word} {}", quoted(&format!("{name}={value}")))),
                (_, None) => arguments.push(format!("--{word} {}", quoted(&value))),
            }
        }
        arguments.join(" ")
    }
}

/// Every shell takes double quotes. Single ones are for what some shell would change within them.
fn quoted(text: &str) -> Cow<'_, str> {
    let is_bare = |c: char| c.is_alphanumeric() || "_-+.,/:=%".contains(c);
    if !text.is_empty() && text.chars().all(is_bare) {
        text.into()
    } else if text.replace("!=", "").contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", text.replace('\'', "'\\''")).into()
    } else {
        format!("\"{text}\"").into()
    }
}
