//! A batch as a whole: `--set`, and the joint tables and workbook.

use calamine::{Data, Reader, Xlsx, open_workbook};

use crate::workdir::{Workdir, number};

pub fn batch() -> Workdir {
    let work = Workdir::new();
    work.write("s/die.toml", "title = '=A die'\nexpr = 'rnd(n)'\ntrials = 1000\nparams.n = [2, 4]");
    work.write("s/luck.toml", "expr = 'rnl(7) == 0'\ntrials = 1000\nquantiles = [90]");
    work
}

#[test]
fn set_changes_the_scenarios_that_have_the_name_and_is_repeated_from_the_record() {
    let work = batch();
    work.ok(&["run", "s", "--set", "n=6", "--set", "game=3.4.3"]);
    let rows = work.rows("out/summary.csv");
    let cells = |at: usize| [&*rows[at]["game"], &rows[at]["n"]];
    assert_eq!((rows.len(), cells(0), cells(1)), (2, ["nethack-3.4.3", "6"], ["nethack-3.4.3", ""]));
    assert!(
        work.read("out/die/run.json").contains("\"n=6\"") && !work.read("out/luck/run.json").contains("n=6")
    );

    work.ok(&["run", "out/die/run.json", "--out", "again"]);
    assert_eq!(work.read("again/die/summary.csv"), work.read("out/die/summary.csv"));
    work.ok(&["run", "out/die/run.json", "--out", "other", "--set", "n=8,10"]);
    let rows = work.rows("other/die/summary.csv");
    assert_eq!((number(&rows[1], "exact_mean"), &*rows[1]["game"]), (5.5, "nethack-3.4.3"));

    let resumed = work.ok(&["run", "s", "--resume", "--set", "n=12", "--set", "game=3.4.3"]);
    assert!(resumed.contains("luck: unchanged") && !resumed.contains("die: unchanged"), "{resumed}");
}

#[test]
fn set_does_away_with_a_baseline_among_the_values_that_it_replaces() {
    let work = Workdir::new();
    work.write(
        "g.toml",
        "expr = 'rnd(n)'\ngame = ['3.6', '5.0']\nbaseline.game = '3.6'\nparams.n = 2\nmethod = 'exact'",
    );
    for (set, has_baseline) in [("game=3.4.3", false), ("n=4", true)] {
        work.ok(&["run", "g.toml", "--set", set]);
        assert_eq!(work.rows("out/g/summary.csv")[0].contains_key("difference"), has_baseline);
    }
}

#[test]
fn a_name_that_no_scenario_has_is_refused_before_anything_runs() {
    for (set, reason) in [("lcuk=3", "did you mean \"luck\""), ("seed=3", "`--seed`"), ("luck", "NAME=VALUE")]
    {
        let work = batch();
        let ran = work.run(&["run", "s", "--set", set]);
        assert!(
            ran.code == Some(2) && ran.stderr.contains(reason) && !work.path("out").exists(),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn the_joint_distribution_has_every_scenarios_rows() {
    let work = batch();
    work.ok(&["run", "s"]);
    let joint = work.rows("out/distribution.csv");
    let own = [work.rows("out/die/distribution.csv"), work.rows("out/luck/distribution.csv")].concat();
    assert_eq!((joint.len(), own.len()), (2 + 4 + 2, 8));
    for (joint, own) in joint.iter().zip(&own) {
        assert!(
            joint.iter().all(|(heading, cell)| own.get(heading).map_or("", String::as_str) == cell),
            "{joint:?}"
        );
    }
}

#[test]
fn the_simulated_chance_of_a_count_is_the_last_column() {
    let work = batch();
    work.write("s/count.toml", "expr = 'rn2(4)'\ntrials = 1000").ok(&["run", "s"]);
    for file in ["out/summary.csv", "out/luck/summary.csv"] {
        assert!(work.read(file).lines().next().unwrap().ends_with(",simulated_chance"), "{file}");
    }
    let (summary, zeros) =
        (&work.rows("out/count/summary.csv")[0], &work.rows("out/count/distribution.csv")[0]);
    assert_eq!(number(summary, "chance"), 0.75);
    assert_eq!(number(summary, "simulated_chance"), (1000.0 - number(zeros, "count")) / 1000.0);
}

#[test]
fn the_joint_workbook_opens_on_an_index_and_goes_when_it_is_not_asked_for() {
    let work = batch();
    work.ok(&["run", "s", "--format", "xlsx", "--decimal-comma"]);
    check_joint_workbook(&work, "out/results.xlsx");
    work.ok(&["run", "s"]);
    assert!(!work.path("out/results.xlsx").exists());
}

pub fn check_joint_workbook(work: &Workdir, file: &str) {
    let mut book: Xlsx<_> = open_workbook(work.path(file)).unwrap();
    assert_eq!(book.sheet_names(), ["index", "summary", "distribution", "columns"]);
    let mut column = |sheet: &str, heading: &str| -> Vec<Data> {
        let sheet = book.worksheet_range(sheet).unwrap();
        let at = sheet.rows().next().unwrap().iter().position(|cell| cell == heading).unwrap();
        sheet.rows().skip(1).map(|row| row[at].clone()).collect()
    };
    assert_eq!(column("index", "title"), ["=A die", "luck"].map(|title| Data::String(title.into())));
    assert_eq!(column("index", "distribution")[1], "2 from row 8");
    assert_eq!(column("summary", "exact_mean")[..2], [1.5, 2.5].map(Data::Float));
    assert_eq!(column("distribution", "exact")[..6], [0.5, 0.5, 0.25, 0.25, 0.25, 0.25].map(Data::Float));
    assert_eq!(column("distribution", "scenario")[6], "luck");
}
