//! The calls between the engine and `web/src/engine/worker.ts`. Only bytes cross, so they need no
//! generated bindings, and building the page needs no tool but Cargo.

#![allow(unsafe_code, reason = "naming an import or an export counts as unsafe; there is no unsafe block")]

use std::sync::{Mutex, PoisonError};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Hands over a text, which the page copies at once: the reply, or the message of a panic.
    safe fn say(address: *const u8, length: usize);
    safe fn progress(share: f64);
}

static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Makes room for a task, which the page writes there before it calls [`serve`].
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut input = INPUT.lock().unwrap_or_else(PoisonError::into_inner);
    *input = vec![0; length];
    input.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn serve() {
    let tell = |text: String| say(text.as_ptr(), text.len());
    std::panic::set_hook(Box::new(move |panic| tell(panic.to_string())));
    let input = std::mem::take(&mut *INPUT.lock().unwrap_or_else(PoisonError::into_inner));
    tell(super::serve(&input, &|share| progress(share)));
}
