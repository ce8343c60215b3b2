//! The rule language: text in, [`crate::ir::Program`] out.
//!
//! [`parse`] reads a file, and a [`Rulebook`] layers the files of one game. The resolver turns an
//! event into a typed tree, which is all that the later stages read: a [`Question`] takes its
//! parameters and outcomes from it, and [`lower()`] makes it a program for one point.

// Each module imports only from those on later lines.
mod ask;
mod formula;
mod unused;

mod lower;

mod question;

mod resolve;

mod tree;

mod rulebook;
mod signature;

mod namesakes;

mod definition;
mod index;

pub mod parse;

mod domain;
mod lex;
mod primitive;

pub mod notation;

pub mod ast;
mod types;

mod budget;
mod doc;
mod table;

#[cfg(test)]
pub use ask::audit;
pub use ask::{check_own_rules, of_event, of_expression};
pub use definition::{Definition, Space};
pub use domain::{Domain, Fields, Setting, SettingKey, ShortNames};
pub use formula::Formula;
pub use index::{Index, IndexedFile};
pub use lower::{Lowered, Remarks, applying, filling, lower};

pub use question::Question;
pub use resolve::{Extras, Lints};
pub use rulebook::Rulebook;
pub use signature::{Codes, DeclaredOutcome, Parameter, Signature, Wording};
pub use table::Table;
pub use unused::check_unused;
