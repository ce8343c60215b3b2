//! The command line: the only code that prints, or picks an exit code.

mod args;
mod ask;
mod browse;
mod changes;
mod console;
mod diff;
mod hero;
mod init;
mod job;
mod joint;
mod manual;
mod play;
mod preview;
mod question;
mod run;
mod signals;

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::{CommandFactory, Parser};

use crate::diagnostic::{Diagnostic, Result};
use crate::games::library::Library;
use crate::limits::Limits;
use crate::report::Tally;
use crate::report::words::printable_lines;
use crate::scenario::schema::schema;
use args::{Cli, Command};

/// Set by Ctrl-C.
static CANCEL: AtomicBool = AtomicBool::new(false);

/// How a command ended. The worst of several counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Disagreed = 1,
    Failed = 2,
    Interrupted = 130,
}

impl Status {
    fn of(tally: &Tally, strict: bool) -> Self {
        if tally.failed_points > 0 {
            Self::Failed
        } else if tally.disagree > 0 || (strict && tally.claims_failed + tally.logs_rejected > 0) {
            Self::Disagreed
        } else {
            Self::Done
        }
    }
}

/// Runs the `luckstone` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    signals::install();
    let limits = cli.limits_over(Limits::default());
    let result =
        pool(&cli, &limits).map_err(Vec::from).and_then(|pool| pool.install(|| dispatch(&cli, &limits)));
    let status = match result {
        _ if CANCEL.load(Relaxed) => signals::die(),
        Ok(status) => status,
        Err(_) if console::is_closed() => Status::Done,
        Err(errors) => console::errors(&errors),
    };
    ExitCode::from(status as u8)
}

fn pool(cli: &Cli, limits: &Limits) -> Result<rayon::ThreadPool> {
    crate::host::pool(cli.threads.map_or(0, usize::from), limits)
}

fn dispatch(cli: &Cli, limits: &Limits) -> Result<Status, Vec<Diagnostic>> {
    let text = match &cli.command {
        Command::Run(flags) => return run::run(cli, flags, limits),
        Command::Check { paths } => return Ok(run::check(cli, paths, limits)),
        Command::Diff(flags) => return diff::diff(flags, limits),
        Command::Ask(flags) => return ask::ask(flags, limits),
        Command::Search { words, flags } => browse::search(words, flags, limits)?,
        Command::List { what, flags } => browse::list(what, flags, limits)?,
        Command::Show { event, flags, rule } => browse::show(event, flags, *rule, limits)?,
        Command::Hero { file } => hero::hero(file, limits)?,
        Command::Init { folder } => init::init(folder)?,
        Command::Schema => schema(&Library::built_in(limits)?)?,
        Command::Manual { docs } => manual::write(docs, limits)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "luckstone", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
        Command::Man => man_page().map_err(Diagnostic::from)?,
    };
    console::print(&printable_lines(&text))?;
    Ok(Status::Done)
}

/// One page, with a section for each command.
fn man_page() -> std::io::Result<String> {
    let (mut command, mut page) = (Cli::command(), Vec::new());
    command.build();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    let mut text = String::from_utf8_lossy(&page).into_owned();
    for inner in command.get_subcommands().filter(|inner| inner.get_name() != "help" && !inner.is_hide_set())
    {
        let (man, mut section) = (clap_mangen::Man::new(inner.clone()), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_options_section(&mut section)?;
        let section = String::from_utf8_lossy(&section).replace(".SH", ".SS");
        text += &format!(".SH \"LUCKSTONE {}\"\n{section}", inner.get_name().to_uppercase());
    }
    Ok(text)
}
