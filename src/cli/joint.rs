//! A batch's joint tables, workbook and index, kept in step with its scenarios' own results.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::console;
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::report::batch::{Joined, Member};
use crate::report::csv::Dialect;
use crate::report::record::{JointRecord, Record};
use crate::report::rows::Listing;
use crate::report::{Destination, Document, Format, SHEET_ROWS, html};
use crate::store::{self, Folder, ResultSet};

/// The joint files are renewed even after Ctrl-C, for the scenarios that finished.
static NEVER: AtomicBool = AtomicBool::new(false);

pub struct Joint<'j> {
    pub out: &'j Path,
    pub limits: &'j Limits,
}

impl Joint<'_> {
    /// Whether the output folder is some scenario's own, and so has no room for joint files.
    pub fn is_displaced(&self) -> bool {
        store::is_marked(&self.out.join(Record::FILE), Record::is_ours)
    }

    /// The scenarios of the batch that was last written here.
    pub fn earlier_members(&self) -> Vec<String> {
        let record = store::read_joint_record(self.out).filter(|_| !self.is_displaced());
        record.map_or(Vec::new(), |record| record.scenarios)
    }

    /// Holds the output folder, unless the joint files in it could not be replaced.
    pub fn hold(&self, formats: &[Format]) -> Result<ResultSet<'static>> {
        let folder = Folder::hold(self.out, &console::note)?;
        let earlier = store::read_joint_record(self.out).map(|record| record.manifest);
        let results = ResultSet::new(folder, JointRecord::FILE, earlier, &NEVER);
        results.check()?;
        Listing::BOTH.iter().try_for_each(|listing| results.check_file(listing.file()))?;
        if formats.contains(&Format::Html) {
            results.check_file(html::INDEX)?;
        }
        if formats.contains(&Format::Xlsx) {
            results.check_file(&Document::Workbook.file())?;
        }
        Ok(results)
    }

    /// Joins the results that these scenarios have on the disk.
    pub fn write(&self, names: &[String], dialect: Dialect) -> Result<()> {
        let results = self.hold(&[])?;
        let members: Vec<Member> = names.iter().filter_map(|name| self.member(name)).collect();
        let open = |member: &Member, listing| {
            store::read_listing(&self.out.join(&member.name), listing, member.dialect)
        };
        let tables = [
            Joined::new(&members, Listing::Summary, &open)?,
            Joined::new(&members, Listing::Distribution, &open)?,
        ];
        for table in &tables {
            table.write_csv(dialect, results.create(table.listing.file())?)?;
            let path = self.out.join(table.listing.file());
            warn_of_rows(&path.display().to_string(), table.lengths().sum());
        }
        #[cfg(feature = "workbook")]
        if let file = Document::Workbook.file()
            && members.iter().any(|member| member.has(&file))
        {
            for omission in
                crate::report::xlsx::joint::write(&members, &tables, self.out, results.create(&file)?)?
            {
                console::warn(&format!("{}: {omission}", self.out.join(&file).display()));
            }
        }
        // An earlier index is renewed even if no page was asked for, since pages that it links to may be gone.
        let has_index = store::is_marked(&self.out.join(html::INDEX), html::is_ours);
        if has_index || members.iter().any(|member| member.has(html::FILE)) {
            html::write_index(&members, results.create(html::INDEX)?)?;
        }
        let record = |manifest| JointRecord { scenarios: names.to_vec(), manifest }.to_json();
        results.commit(record, &console::note)
    }

    fn member(&self, name: &str) -> Option<Member> {
        let folder = self.out.join(name);
        let is_whole = |record: &Record| {
            Listing::BOTH.iter().all(|listing| store::is_intact(&folder, &record.manifest, listing.file()))
        };
        let Some(record) = store::read_record(&folder.join(Record::FILE), self.limits).ok().filter(is_whole)
        else {
            console::warn(&format!(
                "a table of {name} is missing or edited, so the joint files leave it out"
            ));
            return None;
        };
        let files = record.manifest.results.into_iter().filter(|file| folder.join(file).is_file()).collect();
        Some(Member { name: name.to_owned(), outline: record.outline, dialect: record.output.dialect, files })
    }
}

pub fn warn_of_rows(file: &str, rows: u64) {
    if rows > SHEET_ROWS {
        console::warn(&format!(
            "{file} has {rows} rows; a spreadsheet keeps only the first {SHEET_ROWS}, and may not say so"
        ));
    }
}
