//! Standard output, standard error and the progress bar.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{CANCEL, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::Output;

/// The bar's steps to a point, so that a long point shows progress within itself.
const STEPS_PER_POINT: f64 = (1_u64 << 32) as f64;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of standard output has gone, as `head` does. That is no error.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Relaxed)
}

/// Standard output for a stream of data. A write to a closed pipe fails, so that the work stops.
pub fn data<'o>() -> Output<'o> {
    Box::new(Stdout)
}

pub fn print(text: &str) -> Result<()> {
    match Stdout.write_all(text.as_bytes()).and_then(|()| Stdout.flush()) {
        Err(_) if is_closed() => Ok(()),
        written => Ok(written?),
    }
}

/// If standard error cannot be written to, there is nowhere left to say so.
fn complain(text: &str) {
    drop(writeln!(anstream::stderr(), "{text}"));
}

pub fn note(text: &str) {
    complain(&format!("note: {text}"));
}

pub fn warn(text: &str) {
    complain(&format!("warning: {text}"));
}

pub fn errors(errors: &[Diagnostic]) -> Status {
    errors.iter().for_each(|error| complain(&(error.coloured() + "\n")));
    if errors.is_empty() { Status::Done } else { Status::Failed }
}

struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if CANCEL.load(Relaxed) {
            return Err(io::Error::other("interrupted"));
        }
        io::stdout().write(bytes).map_err(failed_write)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(failed_write)
    }
}

fn failed_write(error: io::Error) -> io::Error {
    IS_CLOSED.fetch_or(error.kind() == ErrorKind::BrokenPipe, Relaxed);
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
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
