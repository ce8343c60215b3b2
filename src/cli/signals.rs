//! Ctrl-C, and the signal that a write past the system's limit on file size raises.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{CANCEL, Status};

/// How long the work has to notice Ctrl-C and tidy up.
const GRACE: Duration = Duration::from_millis(600);

/// If it fails, a signal still stops the run and nothing is lost; it is only less tidy.
pub fn install() {
    // With the signal caught the write fails instead, and is reported like any other.
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::new(false.into())));

    // Parsing, sorting and a write to a full pipe do not look at the flag. Dying under them is safe,
    // since results survive a kill at any moment. An "ignore" that we inherited is left alone.
    drop(ctrlc::try_set_handler(|| {
        CANCEL.store(true, Relaxed);
        std::thread::sleep(GRACE);
        die();
    }));
}

/// Ends the process as Ctrl-C would have. A shell stops its loop only for a child that died of the signal.
pub fn die() -> ! {
    #[cfg(unix)]
    drop(signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT));
    std::process::exit(Status::Interrupted as i32)
}
