//! What a released luckstone wrote must go on opening. Add a file for each format; never edit one.

use crate::workdir::{Workdir, number};

#[test]
fn a_run_in_format_1_is_repeated() {
    assert_repeated(include_str!("../stored/format-1.json"));
}

#[test]
fn a_run_in_format_2_is_repeated() {
    assert_repeated(include_str!("../stored/format-2.json"));
}

#[test]
fn a_run_in_format_3_is_repeated() {
    assert_repeated(include_str!("../stored/format-3.json"));
}

#[test]
fn a_long_seed_is_recorded_as_a_string() {
    let (workdir, seed) = (Workdir::new(), u64::MAX.to_string());
    workdir.write("q.toml", "expr = '1d6'\ntrials = 10").ok(&["run", "q.toml", "--seed", &seed]);
    workdir.ok(&["run", "out/q/run.json", "--out", "again"]);
    assert!(workdir.read("again/q/run.json").contains(&format!("\"seed\": \"{seed}\"")));
}

fn assert_repeated(record: &str) {
    let workdir = Workdir::new();
    workdir.write("run.json", record).ok(&["run", "run.json"]);
    let summary =
        crate::workdir::rows(workdir.read("out/stored/summary.csv").strip_prefix('\u{feff}').unwrap());
    assert_eq!(summary.len(), 2);
    // An Archon of level 19 with MR 90, against attack levels of 20 and 12.
    for (row, chance) in summary.iter().zip([90.0 / 101.0, 90.0 / 93.0]) {
        assert!((number(row, "exact_mean") - chance).abs() < 1e-11);
        assert_eq!(
            [&row["game"], &row["trials"], &row["seed"], &row["verdict"]],
            ["mine", "1000", "7", "agrees"]
        );
    }
    assert!(workdir.path("out/stored/results.json").exists());
}

#[test]
fn a_stored_run_that_is_now_too_big_names_the_limit_to_raise() {
    let workdir = Workdir::new();
    workdir.write("q.toml", "expr = '100d100'\ntrials = 10").ok(&["run", "q.toml"]);
    let ran = workdir.ok(&["run", "out/q/run.json", "--out", "again", "--limit", "solver_steps=1000"]);
    assert!(ran.contains("`--limit solver_steps=N`"), "{ran}");
    assert!(workdir.rows("again/q/summary.csv")[0]["note"].contains("`--limit solver_steps=N`"));
}
