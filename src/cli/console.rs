//! Standard output, standard error and the progress bar.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{CANCEL, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::{Digest, Output};

/// The bar's steps to a point, so that a long point shows progress within itself.
const STEPS_PER_POINT: f64 = (1_u64 << 32) as f64;
/// The distinct errors of failed points that are shown for one scenario.
const MOST_FAILURES: usize = 5;

#[derive(Default)]
pub struct Console {
    is_closed: AtomicBool,
}

impl Console {
    /// Whether the reader of standard output has gone, as `head` does. That is no error.
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    /// Standard output for a stream of data. A write to a closed pipe fails, so that the work stops.
    pub fn data(&self) -> Output<'_> {
        Box::new(self)
    }

    pub fn print(&self, text: &str) -> Result<()> {
        match self.data().write_all(text.as_bytes()).and_then(|()| self.data().flush()) {
            Err(_) if self.is_closed() => Ok(()),
            written => Ok(written?),
        }
    }

    /// If standard error cannot be written to, there is nowhere left to say so.
    fn complain(&self, text: &str) {
        drop(writeln!(anstream::stderr(), "{text}"));
    }

    pub fn note(&self, text: &str) {
        self.complain(&format!("note: {text}"));
    }

    pub fn warn(&self, text: &str) {
        self.complain(&format!("warning: {text}"));
    }

    pub fn errors(&self, errors: &[Diagnostic]) -> Status {
        errors.iter().for_each(|error| self.complain(&(error.coloured() + "\n")));
        if errors.is_empty() { Status::Done } else { Status::Failed }
    }

    /// Reports each kind of failure among a run's points once.
    pub fn failures(&self, digest: &Digest, label: impl Fn(&crate::study::PointResult) -> String) {
        let mut seen = rustc_hash::FxHashSet::default();
        let failed = digest.all().filter_map(|point| Some((point, point.failure.as_ref()?.error())));
        let distinct = failed.filter(|(_, error)| seen.insert(error.message())).take(MOST_FAILURES);
        let placed = |(point, error): (_, &Diagnostic)| match (digest.tally.points, label(point)) {
            (1, _) => error.clone(),
            (_, label) => error.clone().about(&format!("at point {} ({label})", point.number)),
        };
        self.errors(&distinct.map(placed).collect::<Vec<_>>());
    }

    fn watch<T>(&self, result: io::Result<T>) -> io::Result<T> {
        let error = match result {
            Err(error) if error.kind() != ErrorKind::Interrupted => error,
            fine => return fine,
        };
        self.is_closed.fetch_or(error.kind() == ErrorKind::BrokenPipe, Relaxed);
        Err(io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
    }
}

impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if CANCEL.load(Relaxed) {
            return Err(io::Error::other("interrupted"));
        }
        self.watch(io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.watch(io::stdout().flush())
    }
}

/// A bar on standard error, which hides itself where that is no terminal and clears itself when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(label: &str, points: u64, is_wanted: bool) -> Self {
        let length = (points as f64 * STEPS_PER_POINT) as u64;
        let bar = if is_wanted { ProgressBar::new(length) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(bar.with_style(style).with_message(label.to_owned()).with_finish(ProgressFinish::AndClear))
    }

    /// Prints without spoiling the bar.
    pub fn above(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }

    pub fn advance(&self, points: f64) {
        self.0.inc((points * STEPS_PER_POINT) as u64);
    }
}
