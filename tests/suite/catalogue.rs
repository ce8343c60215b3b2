//! The catalogue explains itself, and what the docs show is what the program does.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use serde_json::Value;

use crate::search::commands;
use crate::workdir::Workdir;

pub fn project_file(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn run_example(workdir: &Workdir, command: &str) {
    assert!(workdir.enter(&format!("{command} --trials 200")).ok().lines().count() > 3, "{command}");
}

/// The pages of the reference in a folder of docs, by name.
fn reference_pages(docs: &Path) -> BTreeMap<OsString, String> {
    let pages = docs.join("events").read_dir().unwrap().map(Result::unwrap);
    pages.map(|page| (page.file_name(), std::fs::read_to_string(page.path()).unwrap())).collect()
}

#[test]
fn the_generated_docs_are_not_stale() {
    let (workdir, docs) = (Workdir::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"));
    workdir.ok(&["manual", "docs"]);
    let is_fresh = |file| project_file(file) == workdir.read(file);
    assert!(
        reference_pages(&docs) == reference_pages(&workdir.path("docs"))
            && ["docs/scenario.schema.json", "docs/columns.md"].into_iter().all(is_fresh),
        "run: cargo run -- manual docs"
    );
}

#[test]
fn every_event_is_documented_and_its_example_runs() {
    let workdir = Workdir::new();
    let (reference, list) = (workdir.ok(&["list", "reference"]), workdir.ok(&["list"]));
    let sections: Vec<&str> =
        reference.split("\n## ").skip(1).filter(|part| !part.starts_with('[')).collect();
    assert_eq!(
        sections.len(),
        list.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   ")).count()
    );
    for section in sections {
        assert!(
            section.contains('?') && !section.contains("|  |") && !section.contains("Held fixed:\n"),
            "{section}"
        );
        run_example(&workdir, section.lines().find_map(|line| line.strip_prefix("    ")).unwrap());
    }
}

#[test]
fn show_says_how_a_variant_differs_and_what_was_only_read() {
    let shown = Workdir::new().ok(&["show", "conflict", "--game", "FIQHack"]);
    for phrase in [
        "monster_level",
        "resisted",
        "Held fixed",
        "From nethack-3.4.3: The Wizard of Yendor",
        "† was read",
        "game=fiqhack",
    ] {
        assert!(shown.contains(phrase), "{phrase}\n{shown}");
    }
}

#[test]
fn a_rules_text_is_that_of_the_game_asked_for() {
    let rule = |game| Workdir::new().ok(&["show", "rnl", "--rule", "--game", game]);
    assert!(
        rule("3.4.3").contains("50 - luck")
            && rule("3.6").contains("37 + abs(shift)")
            && !rule("3.6").contains("50 - luck")
    );
}

#[test]
fn tables_of_facts_can_be_listed() {
    let workdir = Workdir::new();
    for (what, entry) in [
        ("monsters", "gnome leader"),
        ("effects", "force bolt"),
        ("weapons", "silver mace"),
        ("activities", "pushing a boulder"),
    ] {
        assert!(workdir.ok(&["list", what]).contains(entry), "{what}");
    }
}

#[test]
fn the_example_scenarios_run_and_the_engines_agree() {
    let workdir = Workdir::new();
    workdir.ok(&["init"]);
    workdir.ok(&["run", "scenarios", "--trials", "2000"]);
    let summary = workdir.rows("out/summary.csv");
    assert!(
        summary.len() > 1000
            && summary.iter().all(|row| row["verdict"] == "agrees" || row["trials"].is_empty())
    );
}

#[test]
fn the_readmes_questions_give_its_answers() {
    assert!(project_file("README.md").contains(&project_file("scenarios/paste.txt")));
    trycmd::TestCases::new().case("README.md");
}

#[test]
fn a_users_events_are_listed_shown_and_found() {
    let workdir = Workdir::new();
    let rules = "## Does the lever \x1b[2J open the gate?\n##\n## Rust is left out.\n##\n## Topic: My castle\n##\n\
        ## Keywords: portcullis\nevent lever { outcome opens = one_in(3) }";
    workdir.write("my.rules", rules);
    let with_rules = |args: &[&str]| workdir.ok(&[args, &["--rules", "my.rules"]].concat());
    let (list, shown) = (with_rules(&["list"]), with_rules(&["show", "lever"]));
    assert!(list.contains("\nMy castle\n  lever ") && !list.contains("Rust is left"), "{list}");
    assert!(shown.contains("gate?\n\nRust is left out.") && !shown.contains('\x1b'), "{shown}");
    assert_eq!(commands(&with_rules(&["search", "portcullis"])), ["luckstone ask lever --rules my.rules"]);
}

#[test]
fn show_and_list_wrap_to_the_terminal() {
    for args in [&["show", "resist"][..], &["list"]] {
        let output = Workdir::new().command(args).env("COLUMNS", "60").output().unwrap().stdout;
        let text = String::from_utf8(output).unwrap();
        let widest = text
            .lines()
            .filter(|line| !line.contains("luckstone ask"))
            .map(|line| line.chars().count())
            .max();
        assert!((55..=60).contains(&widest.unwrap()), "{text}");
    }
}

/// Holds a value to the rules that the schema has for it: its type, and the names of its keys.
fn fits(value: &Value, schema: &Value) -> bool {
    let kind = match value {
        Value::Object(_) => "object",
        Value::Array(_) => "array",
        Value::String(_) => "string",
        Value::Bool(_) => "boolean",
        _ => "number",
    };
    let names = regex::Regex::new(schema["propertyNames"]["pattern"].as_str().unwrap_or("")).unwrap();
    let mut entries = value.as_object().into_iter().flatten();
    schema["type"].as_array().is_none_or(|types| types.contains(&kind.into()))
        && entries.all(|(key, value)| names.is_match(key) && fits(value, &schema["properties"][key]))
}

#[test]
fn the_schema_takes_what_is_typed_loosely_and_no_unknown_key() {
    let workdir = Workdir::new();
    let schema: Value = serde_json::from_str(&workdir.ok(&["schema"])).unwrap();
    for (scenario, is_sound) in [
        ("expr = 3\ntitle = 1999\nraw = 'yes'\ngame = [3.6, '5.0']\ngiven = true", true),
        ("EXPR = '1d6'\nUntil = 'value > 2'\nmax-tries = 3.0\nquantiles = 90", true),
        ("expr = 'rnd(n)'\nparams.n = [2.0, '3..4']\npivot = { Rows = 'n', digits = '2' }", true),
        ("expr = '1d6'\ntrails = 5", false),
        ("expr = '1d6'\nparams = 5", false),
    ] {
        let is_taken = workdir.write("q.toml", scenario).run(&["check", "q.toml"]).code == Some(0);
        assert_eq!(
            [is_taken, fits(&toml::from_str(scenario).unwrap(), &schema)],
            [is_sound; 2],
            "{scenario}"
        );
    }
}
