//! A batch's joint `summary.csv` and `index.html`, kept in step with its scenarios' own results.

use std::fs::File;
use std::path::Path;

use super::console::Console;
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::report::csv::{self, Dialect};
use crate::report::record::Record;
use crate::report::rows::Listing;
use crate::report::{Output, batch, html};
use crate::store::{self, Folder};

pub struct Joint<'j> {
    pub out: &'j Path,
    pub limits: &'j Limits,
    pub console: &'j Console,
}

/// What the joint files need of one scenario.
struct Member {
    name: String,
    record: Record,
    has_page: bool,
}

impl Joint<'_> {
    /// Whether the output folder is some scenario's own, and so has no room for joint files.
    pub fn is_displaced(&self) -> bool {
        store::is_marked(&self.out.join(Record::FILE), Record::is_ours)
    }

    /// The scenarios of the batch that was last written here.
    pub fn earlier_members(&self) -> Vec<String> {
        let path = self.out.join(Listing::Summary.file());
        let is_joint = store::is_marked(&path, csv::is_ours) && !self.is_displaced();
        let summary = is_joint.then(|| File::open(path).ok()).flatten();
        summary.map(|file| batch::scenarios_in(file, |name| self.out.join(name).is_dir())).unwrap_or_default()
    }

    /// Holds the output folder, unless the joint files in it could not be replaced.
    pub fn hold(&self, with_index: bool) -> Result<Folder> {
        let folder = Folder::hold(self.out, &|text| self.console.note(text))?;
        folder.check(Listing::Summary.file(), csv::is_ours)?;
        if with_index || self.has_index() {
            folder.check(html::INDEX, html::is_ours)?;
        }
        Ok(folder)
    }

    fn has_index(&self) -> bool {
        store::is_marked(&self.out.join(html::INDEX), html::is_ours)
    }

    /// Joins the results that these scenarios have on the disk, and gives the number of rows.
    pub fn write(&self, names: &[String], dialect: Dialect) -> Result<u64> {
        let folder = self.hold(false)?;
        let members: Vec<Member> = names.iter().filter_map(|name| self.member(name)).collect();
        let replace = |name: &str, write: &dyn Fn(Output) -> Result<()>| {
            write(Box::new(folder.draft(name)?))
                .map_err(|error| error.about(&self.out.join(name).display().to_string()))?;
            folder.sync(name).and_then(|()| folder.rename_in(name))
        };
        let dialects: Vec<Dialect> = members.iter().map(|member| member.record.output.dialect).collect();
        let open =
            |at: usize| Ok(File::open(self.out.join(&members[at].name).join(Listing::Summary.file()))?);
        replace(Listing::Summary.file(), &|output| batch::join_summaries(&dialects, open, dialect, output))?;
        // An earlier index is renewed even if no page was asked for, since pages that it links to may be gone.
        if self.has_index() || members.iter().any(|member| member.has_page) {
            let entries = members.iter().map(|Member { name, record, has_page }| html::Entry {
                name,
                outline: &record.outline,
                has_page: *has_page,
            });
            let entries: Vec<_> = entries.collect();
            folder.check(html::INDEX, html::is_ours)?;
            replace(html::INDEX, &|output| html::write_index(&entries, output))?;
        }
        Ok(members.iter().map(|member| member.record.outline.tally.outcomes).sum())
    }

    fn member(&self, name: &str) -> Option<Member> {
        let folder = self.out.join(name);
        let record = store::read_record(&folder.join(Record::FILE), self.limits).ok();
        let Some(mut record) =
            record.filter(|record| store::is_intact(&folder, record, Listing::Summary.file()))
        else {
            self.console.warn(&format!("{name} has no whole results, so the joint files leave it out"));
            return None;
        };
        record.inputs.clear();
        let has_page =
            record.results.iter().any(|file| file == html::FILE) && folder.join(html::FILE).is_file();
        Some(Member { name: name.to_owned(), record, has_page })
    }
}
