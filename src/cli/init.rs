//! `init`: the example scenarios, for someone who has no clone.

use std::path::Path;

use crate::diagnostic::Result;
use crate::store::NewFile;

#[derive(rust_embed::Embed)]
#[folder = "scenarios"]
struct Examples;

pub fn init(folder: &Path) -> Result<String> {
    let (mut written, mut kept) = (0, 0);
    for (name, file) in Examples::iter().filter_map(|name| Some((name.clone(), Examples::get(&name)?))) {
        let path = folder.join(&*name);
        if path.symlink_metadata().is_ok() {
            kept += 1;
        } else {
            NewFile::start(&path)?.finish_with(&file.data)?;
            written += 1;
        }
    }
    let kept = if kept > 0 { format!(", and left {kept} that were there alone") } else { String::new() };
    Ok(format!(
        "Wrote {written} files in {0}{kept}.\nTry: luckstone run {0} --format html\n",
        folder.display()
    ))
}
