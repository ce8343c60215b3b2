//! The rule language: text in, [`crate::ir::Program`] out.
//!
//! [`parse`] reads a file, a [`Rulebook`] layers the files of one game, a [`Question`] works out
//! an event's parameters and outcomes, and [`lower`] turns it into a program for one point.

pub mod ast;
mod domain;
mod lex;
mod lower;
pub mod parse;
mod primitive;
pub mod real;
mod rulebook;
mod signature;
mod survey;
mod table;

pub use domain::{Domain, Setting};
pub use lower::{Lowered, lower};
pub use rulebook::{Definition, Rulebook, Space};
pub use signature::{Extras, Parameter, Question, Signature};
pub use survey::{check_own_rules, of_event, of_expression};
pub use table::Table;
