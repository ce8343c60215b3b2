//! `manual`: the parts of the docs that are made from the rule files and the code.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::diagnostic::Result;
use crate::games::library::Library;
use crate::limits::Limits;
use crate::report::reference;
use crate::scenario::schema::schema;

/// Writes the references of events and columns and the schema, and removes the pages of topics that are gone.
pub fn write(docs: &Path, limits: &Limits) -> Result<String> {
    let (folder, library) = (docs.join("events"), Library::built_in(limits)?);
    let pages = reference::pages(&library)?;
    fs::create_dir_all(&folder)?;
    for entry in fs::read_dir(&folder)? {
        let path = entry?.path();
        if fs::read_to_string(&path).is_ok_and(|page| reference::is_ours(&page)) {
            fs::remove_file(path)?;
        }
    }
    for page in &pages {
        fs::File::create_new(folder.join(&page.file))?.write_all(page.text.as_bytes())?;
    }
    fs::write(docs.join("columns.md"), reference::columns())?;
    fs::write(docs.join("scenario.schema.json"), schema(&library)?)?;
    Ok(format!("Wrote {} pages in {}, the page on columns and the schema.\n", pages.len(), folder.display()))
}
