//! The phrases that every answer is made of.

mod figures;
mod names;
mod question;
mod verdicts;

pub use figures::*;
pub use names::*;
pub use question::*;
pub use verdicts::*;
