//! Writes the index of the built-in rules: a line for each file, with its path and the names that
//! it defines. A test holds the index against the parser.

use std::path::Path;

const RULES: &str = "src/games/rules";
const MODIFIERS: [&str; 3] = ["override", "amend", "private"];
/// The words that stand before the name of a definition.
const KEYWORDS: [&str; 8] = ["event", "fn", "param", "let", "var", "table", "kits", "renamed"];

/// None if the file has more than definitions in it, and so must be read at once.
fn names(text: &str) -> Option<Vec<&str>> {
    let headings = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let names = headings.map(|line| {
        let mut words = line.split([' ', '(', ':']).skip_while(|word| MODIFIERS.contains(word));
        words.next().filter(|word| KEYWORDS.contains(word)).and(words.next())
    });
    names.collect()
}

fn index(folder: &Path, lines: &mut Vec<String>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(Path::new(RULES).join(folder))? {
        let (entry, path) = entry.map(|entry| (entry.path(), folder.join(entry.file_name())))?;
        if entry.is_dir() {
            index(&path, lines)?;
        } else if path.extension().is_some_and(|extension| extension == "rules")
            && let Some(names) = names(&std::fs::read_to_string(entry)?)
        {
            lines.push(format!("{} {}\n", path.to_string_lossy().replace('\\', "/"), names.join(" ")));
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Embedding a folder does not notice a new file in it.
    println!("cargo::rerun-if-changed={RULES}");
    println!("cargo::rerun-if-changed=scenarios");
    let mut lines = Vec::new();
    index(Path::new(""), &mut lines)?;
    lines.sort();
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("rules.index"), lines.concat())?)
}
