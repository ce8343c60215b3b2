//! The catalogue explains itself, and what the docs show is what the program does.

use crate::workdir::Workdir;

fn project_file(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Splits a command as a shell would, for the quotes that the examples use.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for character in command.chars() {
        match (character, quote) {
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) if open == character => quote = None,
            (' ', None) => words.push(String::new()),
            _ => words.last_mut().unwrap().push(character),
        }
    }
    words
}

fn run_example(workdir: &Workdir, command: &str) {
    let words = words(command);
    let args: Vec<&str> = words[1..].iter().map(String::as_str).chain(["--trials", "200"]).collect();
    assert!(workdir.ok(&args).lines().count() > 3, "{command}");
}

#[test]
fn the_generated_docs_are_not_stale() {
    let workdir = Workdir::new();
    for (path, args) in
        [("docs/events.md", &["list", "reference"][..]), ("docs/scenario.schema.json", &["schema"])]
    {
        assert!(project_file(path) == workdir.ok(args), "run: cargo run -- {} > {path}", args.join(" "));
    }
}

#[test]
fn every_event_is_documented_and_its_example_runs() {
    let (workdir, reference) = (Workdir::new(), project_file("docs/events.md"));
    let sections: Vec<&str> = reference.split("\n## ").skip(1).collect();
    assert_eq!(sections.len(), workdir.ok(&["list"]).lines().count() - 1);
    for section in sections {
        assert!(
            section.contains('?') && !section.contains("|  |") && !section.contains("Held fixed: \n"),
            "{section}"
        );
        run_example(&workdir, section.lines().find_map(|line| line.strip_prefix("    ")).unwrap());
    }
}

#[test]
fn every_command_on_the_page_of_surprises_runs() {
    let (workdir, page) = (Workdir::new(), project_file("docs/surprises.md"));
    let commands: Vec<&str> = page.split('`').filter(|code| code.starts_with("luckstone ask")).collect();
    assert!(commands.len() > 20);
    commands.into_iter().for_each(|command| run_example(&workdir, command));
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
    trycmd::TestCases::new().case("README.md");
}
