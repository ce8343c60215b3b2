//! Tokens to a syntax tree, by recursive descent. Each file here heads its part of the grammar.
//!
//! Only the words in [`RESERVED`] are closed to users. The others (`match`, `give`, `table` and
//! so on) mean something only where a name could not stand, so adding one breaks no rule file.

mod advice;
mod choice;
mod expr;
mod item;
mod kit;
mod param;
mod stmt;

use std::sync::Arc;

use super::ast::{Expr, File, Name};
use super::lex::{self, Kind, Token};
use super::notation;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::ir::Aim;
use crate::limits::{Limit, Limits};

const RESERVED: [&str; 14] = [
    "let", "var", "if", "else", "while", "for", "in", "break", "fn", "return", "param", "outcome", "true",
    "false",
];

pub fn file(source: &Arc<Source>, limits: &Limits) -> Result<File> {
    Parser::new(&source.span(0..source.text.len()), limits)?.file()
}

/// Parses a stretch of text that holds one expression and nothing else.
pub fn expression(text: &Span, limits: &Limits) -> Result<Expr> {
    let mut parser = Parser::new(text, limits)?;
    let expr = parser.value()?;
    parser.skip_breaks();
    match parser.peek().kind {
        Kind::End => Ok(expr),
        _ => Err(parser.expected("an operator or the end of the expression")),
    }
}

/// Parses a stretch of text that holds an aim and nothing else.
pub fn aim(text: &Span, limits: &Limits) -> Result<Aim> {
    let mut parser = Parser::new(text, limits)?;
    let aim = parser.aim()?;
    parser.skip_breaks();
    if parser.peek().kind == Kind::End { Ok(aim) } else { Err(choice::misworded(text)) }
}

struct Parser<'a> {
    tokens: Vec<Token>,
    at: usize,
    depth: u64,
    limits: &'a Limits,
    /// After a parameter's `from`, the hero's fields that have been named so far.
    hero_fields: Option<Vec<Name>>,
}

impl<'a> Parser<'a> {
    fn new(text: &Span, limits: &'a Limits) -> Result<Self> {
        Ok(Self { tokens: lex::tokens(text, limits)?, at: 0, depth: 0, limits, hero_fields: None })
    }

    fn peek(&self) -> &Token {
        self.ahead(0)
    }

    fn ahead(&self, by: usize) -> &Token {
        &self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    /// The span of the next token.
    fn here(&self) -> Span {
        self.peek().span.clone()
    }

    /// Moves past the next token, and gives its span.
    fn bump(&mut self) -> Span {
        let span = self.here();
        self.at += 1;
        span
    }

    /// The last token taken.
    fn last(&self) -> &Token {
        &self.tokens[self.at.clamp(1, self.tokens.len()) - 1]
    }

    /// From `start` to the last token taken.
    fn since(&self, start: &Span) -> Span {
        start.to(&self.last().span)
    }

    /// The symbol or bare name that stands so far ahead; empty for any other token.
    fn spelling(&self, by: usize) -> &str {
        let token = self.ahead(by);
        match token.kind {
            Kind::Symbol(symbol) => symbol,
            Kind::Name => token.span.text(),
            _ => "",
        }
    }

    fn sees(&self, spelling: &str) -> bool {
        self.spelling(0) == spelling
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let seen = self.sees(spelling);
        self.at += usize::from(seen);
        seen
    }

    /// Takes an unreserved keyword, unless what follows shows it to be a user's own name.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let next = self.ahead(1);
        let apart = next.span.start > self.peek().span.end;
        let opens = match next.kind {
            Kind::Name => self.spelling(1) != "in",
            Kind::Int(_) | Kind::Dice(_) | Kind::Word(_) => true,
            Kind::Symbol("(" | "[" | "{" | "!") => apart,
            _ => false,
        };
        opens && self.eat(keyword)
    }

    fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("`{spelling}`"))) }
    }

    /// What follows this symbol or word, if it comes next.
    fn after<T>(&mut self, spelling: &str, one: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.eat(spelling).then(|| one(self)).transpose()
    }

    /// Something between the bracket that comes next and `close`.
    ///
    /// A call of its own at each level would fill a browser's stack before the limit on nesting.
    #[inline(always)]
    fn enclosed<T>(&mut self, one: impl FnOnce(&mut Self) -> Result<T>, close: &str) -> Result<T> {
        self.bump();
        let inside = one(self)?;
        self.expect(close)?;
        Ok(inside)
    }

    fn skip_breaks(&mut self) {
        while self.peek().kind == Kind::Break {
            self.at += 1;
        }
    }

    fn name(&mut self) -> Result<Name> {
        if self.peek().kind != Kind::Name || RESERVED.contains(&self.spelling(0)) {
            return Err(self.expected("a name"));
        }
        let span = self.bump();
        Ok(Name::new(span.text().to_owned(), span))
    }

    fn word(&mut self) -> Result<Name> {
        match self.peek().kind.clone() {
            Kind::Word(word) => Ok(Name::new(word, self.bump())),
            _ => Err(self.expected("text in double quotes")),
        }
    }

    fn name_or_word(&mut self) -> Result<Name> {
        if self.peek().kind == Kind::Name { self.name() } else { self.word() }
    }

    /// An integer literal, with its sign.
    fn int(&mut self) -> Result<i32> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let Kind::Int(size) = self.peek().kind else { return Err(self.expected("a whole number")) };
        let span = self.bump();
        i32::try_from(sign * size).map_err(|_| notation::too_large(span.text()).at(&span))
    }

    /// One or more of something, with commas between.
    fn commas<T>(&mut self, mut one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut all = vec![one(self)?];
        while self.eat(",") {
            self.skip_breaks();
            if matches!(self.spelling(0), ")" | "]") {
                break;
            }
            all.push(one(self)?);
        }
        Ok(all)
    }

    /// Any number of something, with commas between, and then `close`.
    fn until<T>(&mut self, close: &str, one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let all = if self.sees(close) { Vec::new() } else { self.commas(one)? };
        self.expect(close)?;
        Ok(all)
    }

    /// `{`, then whatever `line` takes, a line at a time, then `}`.
    fn braces<T>(&mut self, mut line: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.skip_breaks();
        let (open, mut lines) = (self.here(), Vec::new());
        self.expect("{")?;
        self.nested(|parser| {
            loop {
                parser.skip_breaks();
                if parser.eat("}") {
                    return Ok(lines);
                }
                if parser.peek().kind == Kind::End {
                    return Err(open.error("this `{` is never closed").help("add a `}`"));
                }
                lines.push(line(parser)?);
                if !parser.eat(",") {
                    parser.end_of_line()?;
                }
            }
        })
    }

    fn end_of_line(&self) -> Result<()> {
        let ended = matches!(self.peek().kind, Kind::Break | Kind::End | Kind::Symbol("}"));
        let after_block = self.last().kind == Kind::Symbol("}");
        if ended || after_block { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// Runs `inside` one level deeper, and restores the depth whatever it has added.
    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.deepen()?;
        let parsed = inside(self);
        self.depth = depth;
        parsed
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > self.limits.get(Limit::Nesting) {
            let error = self.limits.exceeded(Limit::Nesting).at(&self.peek().span);
            return Err(error.help("or name some of the parts with `let`"));
        }
        Ok(())
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let token = self.peek();
        let found = match token.kind {
            Kind::End => "the end of the text".to_owned(),
            Kind::Break if token.span.text() == "\n" => "the end of the line".to_owned(),
            _ => format!("`{}`", token.span.text()),
        };
        token.span.error(format!("expected {wanted}, found {found}")).help(self.advice())
    }
}
