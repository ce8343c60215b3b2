//! Rule text to tokens.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Result, Source, Span};
use crate::text::plain;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Name,
    /// Wide enough for the 2147483648 of the most negative number.
    Int(i64),
    Real(f64),
    Dice {
        count: i32,
        sides: i32,
    },
    Word(String),
    Symbol(&'static str),
    /// A line of a table, which begins with `|`.
    TableRow,
    /// The end of a line, or `;`.
    Break,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// The `##` lines just above it.
    pub doc: String,
}

/// Longer symbols come first.
const SYMBOLS: [&str; 29] = [
    "..", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "=>", "+", "-", "*", "/", "%", "<", ">", "=", "!",
    "?", ":", ",", ".", "(", ")", "[", "]", "{", "}",
];

/// The tokens of `text`, the last being [`Kind::End`].
pub fn tokens(text: &Span) -> Result<Vec<Token>> {
    let mut lexer = Lexer {
        source: &text.source,
        rest: text.start..text.end,
        tokens: Vec::new(),
        doc: String::new(),
        open: Vec::new(),
    };
    while let Some(next) = lexer.peek() {
        lexer.step(next)?;
    }
    lexer.push(Kind::End, text.end);
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    source: &'a Arc<Source>,
    rest: Range<usize>,
    tokens: Vec<Token>,
    doc: String,
    /// Brackets not yet closed. Directly inside `(` or `[`, the end of a line ends nothing.
    open: Vec<&'static str>,
}

impl<'a> Lexer<'a> {
    fn step(&mut self, next: char) -> Result<()> {
        let start = self.rest.start;
        let line_begins = self.tokens.last().is_some_and(|last| last.kind == Kind::Break);
        let kind = match next {
            '#' => {
                self.comment();
                return Ok(());
            }
            '\n' | ';' if next == ';' || matches!(self.open.last(), None | Some(&"{")) => {
                self.rest.start += 1;
                Kind::Break
            }
            '|' if line_begins && !self.text().starts_with("||") => {
                self.take_while(|c| c != '\n');
                Kind::TableRow
            }
            '"' => self.word()?,
            '0'..='9' => self.number()?,
            _ if next.is_whitespace() => {
                self.bump();
                self.take_while(|c| c == ' ');
                return Ok(());
            }
            _ if next.is_alphabetic() || next == '_' => {
                self.take_while(|c| c.is_alphanumeric() || c == '_');
                Kind::Name
            }
            _ => self.symbol(next)?,
        };
        self.push(kind, start);
        Ok(())
    }

    fn comment(&mut self) {
        let line = self.take_while(|c| c != '\n');
        let own_line = self.tokens.last().is_none_or(|last| last.kind == Kind::Break);
        if let Some(doc) = line.strip_prefix("##").filter(|_| own_line) {
            self.doc += doc.trim();
            self.doc.push('\n');
        }
    }

    fn word(&mut self) -> Result<Kind> {
        let start = self.rest.start;
        self.bump();
        let word = self.take_while(|c| c != '"' && c != '\n');
        if self.peek() != Some('"') {
            return Err(self.since(start).error("this quote is never closed").help("add a `\"`"));
        }
        self.bump();
        Ok(Kind::Word(word.to_owned()))
    }

    fn number(&mut self) -> Result<Kind> {
        let start = self.rest.start;
        let first = self.digits();
        let kind = match self.text().as_bytes() {
            [b'd' | b'D', b'0'..=b'9', ..] => {
                self.bump();
                let dice = first.parse().ok().zip(self.digits().parse().ok());
                dice.map(|(count, sides)| Kind::Dice { count, sides })
            }
            [b'.', b'0'..=b'9', ..] => {
                self.bump();
                format!("{first}.{}", self.digits()).parse().ok().map(Kind::Real)
            }
            _ => first.parse().ok().filter(|&size: &i64| size <= 1 << 31).map(Kind::Int),
        };
        if !self.take_while(char::is_alphanumeric).is_empty() {
            let span = self.since(start);
            return Err(span
                .error(format!("`{}` is neither a number nor a name", span.text()))
                .help("write numbers in full, dice as `2d6` or `d(2, x)`, and products with `*`"));
        }
        kind.ok_or_else(|| too_large(&self.since(start)))
    }

    fn digits(&mut self) -> String {
        self.take_while(|c| c.is_ascii_digit() || c == '_').replace('_', "")
    }

    fn symbol(&mut self, next: char) -> Result<Kind> {
        let start = self.rest.start;
        let ahead = || self.text().chars().map(plain);
        let is_next =
            |symbol: &&str| symbol.starts_with(next) && symbol.chars().eq(ahead().take(symbol.len()));
        let Some(symbol) = SYMBOLS.into_iter().find(is_next) else {
            self.bump();
            let advice = match next {
                '&' => "\"and\" is written `&&`",
                '|' => "\"or\" is written `||`",
                '\'' => "words go in double quotes",
                '×' => "\"times\" is written `*`",
                _ => "the operators are + - * / % < <= > >= == != && || ! and ? :",
            };
            return Err(self.since(start).error(format!("{next:?} has no meaning here")).help(advice));
        };
        symbol.chars().for_each(|_| self.bump());
        match symbol {
            "(" | "[" | "{" => self.open.push(symbol),
            ")" | "]" | "}" => drop(self.open.pop()),
            _ => {}
        }
        Ok(Kind::Symbol(symbol))
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let doc = if kind == Kind::Break { String::new() } else { std::mem::take(&mut self.doc) };
        self.tokens.push(Token { kind, span: self.since(start), doc: doc.trim().to_owned() });
    }

    fn text(&self) -> &'a str {
        &self.source.text[self.rest.clone()]
    }

    fn peek(&self) -> Option<char> {
        self.text().chars().next().map(plain)
    }

    fn bump(&mut self) {
        self.rest.start += self.text().chars().next().map_or(0, char::len_utf8);
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let text = self.text();
        let length = text.find(|c| !wanted(plain(c))).unwrap_or(text.len());
        self.rest.start += length;
        &text[..length]
    }

    fn since(&self, start: usize) -> Span {
        self.source.span(start..self.rest.start)
    }
}

pub fn too_large(span: &Span) -> crate::diagnostic::Diagnostic {
    span.error(format!("{} is too large: it would overflow 32 bits", span.text()))
        .help("numbers go up to 2147483647")
}
