//! A batch's joint `summary.csv` and `index.html`, kept in step with its scenarios' own results.

use std::fs::File;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::console::Console;
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::report::csv::Dialect;
use crate::report::record::{JointRecord, Record};
use crate::report::rows::Listing;
use crate::report::{Destination, batch, html};
use crate::store::{self, Folder, ResultSet};

/// The joint files are renewed even after Ctrl-C, for the scenarios that finished.
static NEVER: AtomicBool = AtomicBool::new(false);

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
        store::read_joint_record(self.out)
            .filter(|_| !self.is_displaced())
            .map_or(Vec::new(), |record| record.scenarios)
    }

    /// Holds the output folder, unless the joint files in it could not be replaced.
    pub fn hold(&self, with_index: bool) -> Result<ResultSet<'static>> {
        let folder = Folder::hold(self.out, &|text| self.console.note(text))?;
        let earlier = store::read_joint_record(self.out).map(|record| record.manifest);
        let results = ResultSet::new(folder, JointRecord::FILE, earlier, &NEVER);
        results.check()?;
        let mut names = [Listing::Summary.file()].into_iter().chain(with_index.then_some(html::INDEX));
        names.try_for_each(|name| results.check_file(name))?;
        Ok(results)
    }

    /// Joins the results that these scenarios have on the disk, and gives the number of rows.
    pub fn write(&self, names: &[String], dialect: Dialect) -> Result<u64> {
        let results = self.hold(false)?;
        let members: Vec<Member> = names.iter().filter_map(|name| self.member(name)).collect();
        let dialects: Vec<Dialect> = members.iter().map(|member| member.record.output.dialect).collect();
        let open =
            |at: usize| Ok(File::open(self.out.join(&members[at].name).join(Listing::Summary.file()))?);
        batch::join_summaries(&dialects, open, dialect, results.create(Listing::Summary.file())?)?;
        // An earlier index is renewed even if no page was asked for, since pages that it links to may be gone.
        let has_index = store::is_marked(&self.out.join(html::INDEX), html::is_ours);
        if has_index || members.iter().any(|member| member.has_page) {
            let entries = members.iter().map(|Member { name, record, has_page }| html::Entry {
                name,
                outline: &record.outline,
                has_page: *has_page,
            });
            html::write_index(&entries.collect::<Vec<_>>(), results.create(html::INDEX)?)?;
        }
        let record = |manifest| JointRecord { scenarios: names.to_vec(), manifest }.to_json();
        results.commit(record, &|text| self.console.note(text))?;
        Ok(members.iter().map(|member| member.record.outline.tally.outcomes).sum())
    }

    fn member(&self, name: &str) -> Option<Member> {
        let folder = self.out.join(name);
        let record = store::read_record(&folder.join(Record::FILE), self.limits).ok();
        let Some(mut record) =
            record.filter(|record| store::is_intact(&folder, &record.manifest, Listing::Summary.file()))
        else {
            self.console.warn(&format!(
                "the summary of {name} is missing or edited, so the joint files leave it out"
            ));
            return None;
        };
        record.inputs.clear();
        let has_page = record.manifest.results.iter().any(|file| file == html::FILE)
            && folder.join(html::FILE).is_file();
        Some(Member { name: name.to_owned(), record, has_page })
    }
}
