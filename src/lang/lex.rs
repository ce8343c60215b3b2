//! Rule text to tokens.

use std::ops::Range;
use std::sync::Arc;

use super::ast::Dice;
use super::notation::{self, too_large};
use crate::diagnostic::{Result, Source, Span};
use crate::limits::{Limit, Limits};
use crate::text::plain;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Name,
    /// Wide enough for the 2147483648 of the most negative number.
    Int(i64),
    Decimal(String),
    Dice(Dice),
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
}

impl Token {
    /// The dice that it is, or that it may name.
    pub fn dice(&self) -> Option<Dice> {
        notation::dice(self.span.text())?.ok()
    }
}

/// Longer symbols come first.
const SYMBOLS: [&str; 30] = [
    "..", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "=>", "+", "-", "*", "/", "%", "<", ">", "=",
    "!", "?", ":", ",", ".", "(", ")", "[", "]", "{", "}",
];

/// An operation seldom takes more tokens than this, so a longer text is past `program_size`.
const TOKENS_IN_AN_OPERATION: u64 = 3;

/// The tokens of `text`, the last being [`Kind::End`].
pub fn tokens(text: &Span, limits: &Limits) -> Result<Vec<Token>> {
    let mut lexer = Lexer {
        source: &text.source,
        rest: text.start..text.end,
        tokens: Vec::new(),
        open: Vec::new(),
        cells: 0,
    };
    let most = TOKENS_IN_AN_OPERATION * limits.get(Limit::ProgramSize);
    while let Some(next) = lexer.peek() {
        lexer.step(next)?;
        if (lexer.tokens.len() + lexer.cells) as u64 > most {
            let error = limits.exceeded(Limit::ProgramSize).about("these rules are too long");
            return Err(error.at(&lexer.since(lexer.rest.start)));
        }
    }
    lexer.push(Kind::End, text.end);
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    source: &'a Arc<Source>,
    rest: Range<usize>,
    tokens: Vec<Token>,
    /// Brackets not yet closed. Directly inside `(` or `[`, the end of a line ends nothing.
    open: Vec<&'static str>,
    /// The cells of the tables so far, which count as tokens.
    cells: usize,
}

impl<'a> Lexer<'a> {
    fn step(&mut self, next: char) -> Result<()> {
        let start = self.rest.start;
        let line_begins = self.tokens.last().is_some_and(|last| last.kind == Kind::Break);
        let kind = match next {
            '#' => {
                self.rest_of_line();
                return Ok(());
            }
            '\n' | ';' if next == ';' || matches!(self.open.last(), None | Some(&"{")) => {
                self.rest.start += 1;
                Kind::Break
            }
            '|' if line_begins && !self.text().starts_with("||") => {
                self.cells += self.rest_of_line().matches('|').count();
                Kind::TableRow
            }
            '"' | '\'' => self.word(next)?,
            '0'..='9' | 'd' | 'D' if let Some(dice) = self.dice() => Kind::Dice(dice?),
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

    /// Single quotes serve inside a shell's double ones.
    fn word(&mut self, quote: char) -> Result<Kind> {
        let start = self.rest.start;
        self.bump();
        let word = self.take_while(|c| c != quote && c != '\n');
        if self.peek() != Some(quote) {
            return Err(self
                .since(start)
                .error("this quote is never closed")
                .help(format!("add a `{quote}`")));
        }
        self.bump();
        Ok(Kind::Word(word.to_owned()))
    }

    fn number(&mut self) -> Result<Kind> {
        let start = self.rest.start;
        let first = self.digits();
        let kind = match self.text().as_bytes() {
            [b'.', b'0'..=b'9', ..] => {
                self.bump();
                Some(Kind::Decimal(format!("{first}.{}", self.digits())))
            }
            _ => first.parse().ok().filter(|&size: &i64| size <= 1 << 31).map(Kind::Int),
        };
        if !self.take_while(char::is_alphanumeric).is_empty() {
            let span = self.since(start);
            return Err(span
                .error(format!("`{}` is neither a number nor a name", span.text()))
                .help("write numbers in full, dice as `2d6`, `4d6kh3` or `d(2, x)`, advantage as `2d20kh1`, and products with `*`"));
        }
        kind.ok_or_else(|| too_large(self.since(start).text()).at(&self.since(start)))
    }

    /// Dice that could not be a name. Whether `d8` is one is for the resolver to say.
    fn dice(&mut self) -> Option<Result<Dice>> {
        let (dice, length) = notation::leading(self.text())?;
        let (start, text) = (self.rest.start, &self.text()[..length]);
        if text.starts_with(char::is_alphabetic) && !text.contains(['%', '!']) {
            return None;
        }
        self.rest.start += length;
        Some(dice.map_err(|error| error.at(&self.since(start))))
    }

    fn digits(&mut self) -> String {
        self.take_while(|c| c.is_ascii_digit() || c == '_').replace('_', "")
    }

    fn symbol(&mut self, next: char) -> Result<Kind> {
        let start = self.rest.start;
        let after = self.text().chars().nth(1).map(plain);
        let is_next = |symbol: &&str| match *symbol.as_bytes() {
            [first, second] => next == char::from(first) && after == Some(second.into()),
            _ => next == char::from(symbol.as_bytes()[0]),
        };
        let Some(symbol) = SYMBOLS.into_iter().find(is_next) else {
            self.bump();
            let advice = match next {
                '&' => "\"and\" is written `&&`",
                '|' => "\"or\" is written `||`",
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
        self.tokens.push(Token { kind, span: self.since(start) });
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

    fn rest_of_line(&mut self) -> &'a str {
        let text = self.text();
        let line = &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())];
        self.rest.start += line.len();
        line
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let text = self.text();
        let ascii = text.bytes().take_while(|&byte| byte.is_ascii() && wanted(byte.into())).count();
        let length = text[ascii..].find(|c| !wanted(plain(c))).map_or(text.len(), |more| ascii + more);
        self.rest.start += length;
        &text[..length]
    }

    fn since(&self, start: usize) -> Span {
        Span { source: Arc::clone(self.source), start, end: self.rest.start }
    }
}
