//! The tests that drive luckstone from outside. They are one program, so that it is linked once.

mod answers;
mod ask;
mod assumptions;
mod bad_input;
mod browser;
mod catalogue;
mod commands;
mod figures;
mod formats;
mod forms;
mod games;
mod guide;
mod language;
mod limits;
mod logs;
mod publishing;
mod questions;
mod rule_checks;
mod rule_forms;
mod slips;
mod spreadsheets;
mod store;
mod stored;
mod surprises;
mod totals;
mod workdir;
