//! Errors that name a place in the user's text and a way out.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// How many bytes of a line, from an error's place on, go to the renderer.
const MOST_SHOWN: usize = 10_000;

/// A named text: a scenario, a rule file, a table or a command line.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: Cow<'static, str>,
    /// Whether it ships with luckstone. Errors prefer to point at what the user wrote.
    pub built_in: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into().into(), built_in: false })
    }

    pub fn built_in(name: impl Into<String>, text: &'static str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), built_in: true })
    }

    /// The stretch of these bytes, widened to whole characters.
    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.ceil_char_boundary(bytes.end.clamp(start, self.text.len()));
        Span { source: Arc::clone(self), start, end }
    }
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// A text that is part of no longer one. Errors call its place `place`.
    pub fn alone(place: &str, text: &str) -> Self {
        Source::new(place, text).span(0..text.len())
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.start..self.end]
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, later: &Span) -> Span {
        self.source.span(self.start..later.end)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self)
    }

    pub fn line(&self) -> usize {
        1 + self.source.text[..self.start].matches('\n').count()
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

/// What is wrong with some input, where it is, and how to mend it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    message: String,
    span: Option<Span>,
    help: Vec<String>,
    /// The same advice for the web page, which has no flags and no shell.
    help_on_page: Vec<String>,
}

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, help: Vec::new(), help_on_page: Vec::new() }
    }

    /// Gives the error a place, unless it has one in the user's text already.
    pub(crate) fn at(mut self, span: &Span) -> Self {
        if self.span.as_ref().is_none_or(|old| old.source.built_in && !span.source.built_in) {
            self.span = Some(span.clone());
        }
        self
    }

    pub(crate) fn help(self, advice: impl Into<String>) -> Self {
        self.help_if(Some(advice.into()))
    }

    pub(crate) fn help_if(mut self, advice: Option<String>) -> Self {
        self.help.extend(advice.clone());
        self.help_on_page.extend(advice);
        self
    }

    /// Words the last advice for the web page.
    pub(crate) fn on_page(mut self, advice: impl Into<String>) -> Self {
        self.help_on_page.pop();
        self.help_on_page.push(advice.into());
        self
    }

    /// Says what the error is about, ahead of the message.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    /// What is wrong, without the place or the advice.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn advice(&self) -> &[String] {
        &self.help
    }

    pub(crate) fn advice_on_page(&self) -> &[String] {
        &self.help_on_page
    }

    pub(crate) fn place(&self) -> Option<&Span> {
        self.span.as_ref()
    }

    /// The message, its line and the advice on one line, for a cell of a table.
    pub(crate) fn one_line(&self) -> String {
        let place = self.span.as_ref().map_or_else(String::new, |span| {
            let file = span.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
            format!(" ({file}:{})", span.line())
        });
        let help: String = self.help.iter().map(|advice| format!("; {advice}")).collect();
        format!("{}{place}{help}", self.message)
    }

    /// The whole report, in a terminal's colours.
    pub(crate) fn coloured(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(self.message.as_str()));
        if let Some(span) = &self.span {
            // The renderer indexes all that it is given, which for a large file takes gigabytes.
            let text = &span.source.text;
            let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let end = text[span.start..].find(['\r', '\n']).map_or(text.len(), |at| span.start + at);
            let end = text.ceil_char_boundary(end.min(span.start + MOST_SHOWN));
            let snippet = Snippet::source(&text[start..end])
                .line_start(span.line())
                .path(span.source.name.as_str())
                .annotation(AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start));
            group = group.element(snippet);
        }
        let help = self.help.iter().map(|advice| Level::HELP.message(advice.as_str()));
        renderer.render(&[group.elements(help)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(error: Diagnostic) -> Self {
        vec![error]
    }
}
