//! A first figure for a lone point whose answer is slow to come. It goes to standard error, and no result depends on it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::host;
use crate::limits::Limit;
use crate::report::{Digest, Run, terminal};
use crate::study::{Settings, Study};

const WAIT: Duration = Duration::from_millis(600);
const TRIALS: u64 = 100_000;
/// A point that is solved within these steps is slow only for its trials, or for a slow machine.
const SOLVER_STEPS: u64 = 30_000_000;

/// Does the work. If that takes long, `show` is given the headlines of a short simulation meanwhile.
pub fn beside<T>(run: Run, show: impl FnOnce(String) + Send, work: impl FnOnce() -> T) -> T {
    let (is_done, (working, waiting)) = (&AtomicBool::new(false), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if waiting.recv_timeout(WAIT) == Err(RecvTimeoutError::Timeout) {
                headlines(run, is_done).filter(|_| !is_done.load(Relaxed)).map(show);
            }
        });
        let done = work();
        is_done.store(true, Relaxed);
        drop(working);
        done
    })
}

fn headlines(run: Run, cancel: &AtomicBool) -> Option<String> {
    let settings = &mut Settings { trials: run.settings.trials.min(TRIALS), ..run.settings.clone() };
    settings.limits.set(Limit::SolverSteps, SOLVER_STEPS);
    let (run, mut digest) = (Run { settings, ..run }, Digest::new(run.scenario));
    let study = Study::new(run.scenario, settings, cancel, &|_| {});
    let pool = host::pool(1, &settings.limits).ok()?;
    pool.install(|| study.run(&mut |point| digest.add(run.scenario, point))).ok()?;
    let is_exact = digest.all().flat_map(|point| &point.outcomes).all(|outcome| outcome.summary.is_exact());
    (!is_exact).then(|| terminal::headlines(run, &digest)).filter(|said| !said.is_empty())
}
