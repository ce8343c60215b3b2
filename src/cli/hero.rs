//! `hero`: what a paste says about the player's hero.

use std::path::Path;

use super::console;
use crate::diagnostic::{Diagnostic, Result};
use crate::hero::{Hero, Reading};
use crate::limits::Limits;
use crate::report::words::printable;
use crate::store;

pub fn hero(file: &Path, limits: &Limits) -> Result<String, Vec<Diagnostic>> {
    let source = match file.to_str() {
        Some("-") => store::read_from("standard input", std::io::stdin(), limits)?,
        _ => store::read(file, limits)?,
    };
    let Reading { hero, notes } = Hero::read(&source, limits)?;
    hero.warnings().iter().for_each(|warning| console::warn(warning));
    notes.iter().for_each(|note| console::note(&printable(note)));
    Ok(hero.to_string())
}
