//! The guide's commands do what it says that they do.

use crate::workdir::Workdir;

const GUIDE: &str = include_str!("../../docs/guide.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    GUIDE.split("```").filter_map(move |block| Some(block.strip_prefix(language)?.trim_start()))
}

#[test]
fn each_command_of_the_guide_gives_what_is_promised() {
    let work = Workdir::new();
    for (name, text) in ["table.csv", "log.csv", "mine.rules", "batch/archon.toml"]
        .into_iter()
        .zip(["csv", "rules", "toml"].into_iter().flat_map(blocks))
    {
        work.write(name, text);
    }
    let promised = [
        "scroll of remove curse (42.03%)",
        "scroll of remove curse (70.91%)",
        "wand of sleep",
        "The claim of 70% holds",
        "The claim fails in 2 of 4 cases",
        "The claim fails in 1 of 2 cases",
        "Experience level",
        "| 1/7 ||",
        "first 10 of",
        "The log's 4 events",
        "The log's 20 events",
        "fn attack_level",
        "Difference",
        "Results are in before",
        "Results are in after",
        "2 rows changed",
        "| archon ||",
    ];
    assert_eq!(blocks("sh").count(), promised.len());
    for (command, part) in blocks("sh").zip(promised) {
        let words = shlex::split(command).unwrap();
        let few_trials = (words[1] == "ask").then_some("--trials=200");
        let ran = work.run(&words[1..].iter().map(String::as_str).chain(few_trials).collect::<Vec<_>>());
        let (said, code) = (ran.stdout + &ran.stderr, i32::from(words[1] == "diff"));
        assert!(said.contains(part) && ran.code == Some(code), "{command}\n{said}");
    }
}
