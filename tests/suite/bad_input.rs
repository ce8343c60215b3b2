//! Bad input gets its place and a way out, and costs nothing else.

use std::path::Path;

use crate::workdir::Workdir;

const SOUND: &str = "expr = '1d6'\ntrials = 100\n";

/// Copies `tests/broken` to `broken`, and gives the names of its scenarios.
fn copy_broken(work: &Workdir) -> Vec<String> {
    let mut names = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/broken").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        work.write(&format!("broken/{name}"), std::fs::read(&path).unwrap());
        names.extend(name.strip_suffix(".toml").map(str::to_owned));
    }
    names.sort();
    names
}

#[test]
fn each_broken_scenario_is_explained() {
    let work = Workdir::new();
    let mut report = String::new();
    for name in copy_broken(&work) {
        let ran = work.run(&["check", &format!("broken/{name}.toml")]);
        let said = ran.stderr.replace('\\', "/");
        assert!(ran.code == Some(2) && said.contains(&format!("--> broken/{name}.")), "{name}: {said}");
        report += &said;
    }
    insta::assert_snapshot!(report);
}

#[test]
fn broken_scenarios_keep_their_earlier_results_and_stop_no_other() {
    let work = Workdir::new();
    let names = copy_broken(&work);
    for name in &names {
        work.write(&format!("sound/{name}.toml"), SOUND);
    }
    work.ok(&["run", "sound"]);
    let results = || {
        let files = |name| {
            ["run.json", "summary.csv", "distribution.csv"]
                .map(|file| work.read(&format!("out/{name}/{file}")))
        };
        names.iter().map(files).collect::<Vec<_>>()
    };
    let before = results();

    work.write("broken/z-last.toml", SOUND);
    assert_eq!(work.run(&["run", "broken"]).code, Some(2));
    assert_eq!(results(), before);
    assert_eq!(work.rows("out/z-last/summary.csv")[0]["exact_mean"], "3.5");
}

#[test]
fn a_failed_point_does_not_stop_its_sweep() {
    let work = Workdir::new();
    work.write("q.toml", "expr = '12 / (n - 1d2)'\ntrials = 1000\nparams.n = [0, 2, 3]");
    for method in ["both", "simulate", "exact"] {
        let ran = work.run(&["run", "q.toml", "--method", method]);
        assert!(
            ran.code == Some(2) && ran.stderr.contains("at point 2 (n = 2): division by zero"),
            "{}",
            ran.stderr
        );
        let found = work.rows("out/q/summary.csv");
        assert_eq!(found.iter().map(|row| row["min"].as_str()).collect::<Vec<_>>(), ["-12", "", "6"]);
        assert!(found[1]["verdict"] == "failed" && found[1]["note"].contains("division by zero (q.toml:1)"));
    }
}

#[test]
fn scenarios_that_would_share_a_result_folder_are_refused() {
    for [first, second] in
        [["a/x.toml", "b/x.toml"], ["a/x.toml", "b/X.toml"], ["a/x.toml", "b/x/inner.toml"]]
    {
        let work = Workdir::new();
        work.write(first, SOUND).write(second, SOUND).write("a/other.toml", SOUND);
        let ran = work.run(&["run", "a", "b"]);
        assert!(ran.code == Some(2) && ran.stderr.contains("would both write"), "{}", ran.stderr);
        assert!(!work.path("out/x").exists() && work.path("out/other/summary.csv").exists());
    }
}

#[test]
fn a_file_named_twice_is_run_once() {
    let work = Workdir::new();
    work.write("a/x.toml", SOUND);
    assert_eq!(work.ok(&["check", "a", "a/x.toml"]).lines().count(), 1);
}

#[test]
fn a_wrong_path_or_flag_is_named() {
    let work = Workdir::new();
    work.write("golems.toml", SOUND).write("empty/readme.txt", "").write("other.json", "{}");
    for (args, advice) in [
        (&["run", "golem.toml"][..], "did you mean \"golems.toml\"?"),
        (&["run", "empty"], "no scenario in empty"),
        (&["run", "other.json"], "not a run.json"),
        (&["run", "golems.toml", "--method", "exat"], "did you mean \"exact\"?"),
        (&["run", "golems.toml", "--limit", "pases=5"], "did you mean \"passes\"?"),
    ] {
        let ran = work.run(args);
        assert!(ran.code == Some(2) && ran.stderr.contains(advice), "{args:?}: {}", ran.stderr);
    }
    assert!(!work.path("out").exists());
}

#[test]
fn check_reports_the_errors_of_every_stage_at_once() {
    let work = Workdir::new();
    let scenario = "event = 'level_up_hp'\nprecision = -1\ntrials = 0\nclaims.hpp = 3\nparams = { from_xl = 5, to_xl = [9, 2] }";
    let said = work.write("q.toml", scenario).run(&["check", "q.toml"]).stderr;
    for error in
        ["must be a positive number", "trials cannot be 0", "no outcome \"hpp\"", "must be above `from_xl`"]
    {
        assert!(said.contains(error), "{error}:\n{said}");
    }
    assert_eq!(said.matches("error:").count(), 4, "{said}");
}
