//! `diff`, on the folders that real runs leave.

use crate::workdir::{Row, Workdir, number, rows};

const RULES: &str = "event charm { param power: 0..9 = 1; outcome takes = rn2(10) < power }";

/// Exact and simulated scenarios, with chances, rare events, wide counts, tails and items.
fn batch() -> Workdir {
    let work = Workdir::new();
    work.write("s/charm.rules", RULES);
    for (name, text) in [
        ("charm", "rules = 'charm.rules'\nevent = 'charm'\nparams.power = [1, 5]"),
        ("dice/many", "expr = 'rnd(n) <= 3'\nmethod = 'simulate'\nparams.n = '2..80'"),
        ("dice/rare", "expr = '(rn2(900) == 0) * 1000 + 3d20'\nmethod = 'simulate'"),
        ("wait", "expr = 'rn2(9) == 0'\nuntil = 'value'\nmethod = 'simulate'"),
        ("loot", "event = 'death_drop'\nparams.monster = ['gold golem', 'wood golem']\nmethod = 'simulate'"),
    ] {
        work.write(&format!("s/{name}.toml"), format!("trials = 2000\n{text}"));
    }
    work
}

fn run(work: &Workdir, out: &str, flags: &[&str]) {
    work.ok(&[&["run", "s", "--quiet", "--out", out], flags].concat());
}

#[track_caller]
fn changes(work: &Workdir, old: &str, new: &str) -> Vec<Row> {
    let ran = work.run(&["diff", old, new, "--format", "csv"]);
    let rows = rows(&ran.stdout);
    assert_eq!(ran.code, Some(i32::from(!rows.is_empty())), "{}{}", ran.stdout, ran.stderr);
    rows
}

fn named(rows: &[Row]) -> Vec<String> {
    let name = |row: &Row| {
        ["change", "scenario", "point", "outcome", "figure"].map(|column| &*row[column]).join("|")
    };
    rows.iter().map(name).collect()
}

/// The changes from one scenario to another.
#[track_caller]
fn between(old: &str, new: &str) -> Vec<Row> {
    let work = Workdir::new();
    work.write("a.toml", old).write("b.toml", new);
    work.run(&["run", "a.toml", "b.toml", "--seed", "1", "--trials", "20000"]);
    changes(&work, "out/a", "out/b")
}

#[test]
fn a_batch_is_quiet_beside_itself_under_twenty_other_seeds() {
    let work = batch();
    run(&work, "old", &["--seed", "0"]);
    for seed in 1..=20 {
        run(&work, "new", &["--seed", &seed.to_string()]);
        assert_eq!(changes(&work, "old", "new"), [], "{seed}");
    }
    run(&work, "exact", &["--method", "exact", "--decimal-comma", "--bom"]);
    assert_eq!(changes(&work, "old", "exact"), []);
    assert!(work.ok(&["diff", "exact", "new"]).starts_with("Nothing changed."));
}

#[test]
fn one_changed_rule_is_found_and_named_with_its_largest_change_first() {
    let work = batch();
    run(&work, "old", &["--seed", "1"]);
    work.write("s/charm.rules", RULES.replace("rn2(10)", "rn2(20)"));
    run(&work, "new", &["--seed", "2"]);
    let found = changes(&work, "old", "new");
    assert_eq!(
        named(&found),
        ["changed|charm|power = 5|takes|chance", "changed|charm|power = 1|takes|chance"]
    );
    assert_eq!(["old", "new", "size"].map(|column| number(&found[0], column)), [0.5, 0.25, 0.25]);
    for (format, part) in
        [("text", "50%  25%"), ("wiki", "| charm || power = 5 ||"), ("markdown", "| 50% | 25% |")]
    {
        let ran = work.run(&["diff", "old", "new", "--format", format]);
        assert!(
            ran.code == Some(1) && ran.stdout.contains(part) && ran.stdout.contains("2 rows changed"),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn a_new_distribution_with_the_old_mean_is_a_change() {
    for [old, new] in [["exact", "exact"], ["simulate", "exact"], ["simulate", "simulate"]] {
        let found = between(
            &format!("expr = '2d6'\nmethod = '{old}'"),
            &format!("expr = '1d11 + 1'\nmethod = '{new}'"),
        );
        assert!(found.len() == 1 && found[0]["figure"].starts_with("chance of"), "{found:?}");
    }
}

#[test]
fn exact_figures_are_compared_as_exact_and_simulated_ones_beyond_their_noise() {
    let pair = |method: &str, sides: [u32; 2]| {
        let [old, new] = sides.map(|sides| format!("expr = 'rn2({sides}) == 0'\nmethod = '{method}'"));
        between(&old, &new).len()
    };
    assert_eq!(
        [pair("exact", [1_000_000, 1_000_001]), pair("simulate", [1000, 1001]), pair("simulate", [10, 7])],
        [1, 0, 1]
    );
}

#[test]
fn rows_are_matched_by_their_parameters_and_not_by_their_places() {
    let of = |sides: &str| format!("expr = 'rnd(n)'\nmethod = 'exact'\nparams.n = {sides}");
    assert_eq!(between(&of("[2, 4, 6]"), &of("[6, 2, 4]")), []);
    assert_eq!(
        named(&between(&of("[2, 4]"), &of("[8, 4]"))),
        ["only old|a|n = 2|value|mean", "only new|a|n = 8|value|mean"]
    );
    assert_eq!(named(&between(&of("4"), &of("[8, 4]"))), ["only new|a|n = 8|value|mean"]);
    let failing = between(&of("[1, 2]"), &of("[1, 2]").replace("rnd(n)", "rnd(n) / (n - 1)"));
    assert_eq!([&failing[0]["change"], &failing[0]["new_method"]], ["changed", "failed"]);
}

#[test]
fn runs_match_up_across_games_and_across_the_defaults_that_a_rule_works_out() {
    let scenario = "event = 'resist'\nonly = 'resisted'\nparams.monster = ['Archon', 'Medusa']";
    let work = Workdir::new();
    work.write("s/r.toml", scenario)
        .write("s/mine.rules", "amend table monsters {\n| name | mr |\n| Archon | 90 |\n}");
    run(&work, "old", &["--method", "exact"]);
    run(&work, "then", &["--method", "exact", "--set", "game=3.4.3"]);
    assert_eq!(changes(&work, "old", "then"), []);
    work.write("s/r.toml", format!("rules = 'mine.rules'\n{scenario}"));
    run(&work, "new", &["--method", "exact"]);
    assert_eq!(
        named(&changes(&work, "old", "new")),
        ["changed|r|monster = Archon, mr = 80 → 90|resisted|chance"]
    );
}

#[test]
fn a_scenario_that_one_side_lacks_is_listed() {
    let work = Workdir::new();
    work.write("s/a.toml", "expr = '1d6'\nmethod = 'exact'");
    run(&work, "old", &[]);
    work.write("s/b.toml", "expr = '1d8'\nmethod = 'exact'");
    run(&work, "new", &[]);
    assert_eq!(named(&changes(&work, "old", "new")), ["only new|b||value|mean"]);
    assert_eq!(named(&changes(&work, "new", "old/a")), ["only old|b||value|mean"]);
}

#[test]
fn a_damaged_or_foreign_folder_gets_a_clear_error() {
    let ran = || {
        let work = Workdir::new();
        work.write("s/a.toml", "expr = '1d6'\ntrials = 100");
        run(&work, "old", &[]);
        run(&work, "new", &[]);
        work
    };
    let refused = |work: &Workdir, folder: &str, reason: &str| {
        let ran = work.run(&["diff", "old", folder]);
        assert!(
            ran.code == Some(2) && ran.stderr.contains(reason) && ran.stdout.is_empty(),
            "{reason}: {}",
            ran.stderr
        );
    };
    let work = ran();
    work.write("other/run.json", "{\"name\": 1}");
    for (folder, reason) in
        [("s", "no results in s"), ("nwe", "nwe"), ("s/a.toml", "not a folder"), ("other", "not a run.json")]
    {
        refused(&work, folder, reason);
    }
    for (file, reason) in [("run.json", "lost its run.json"), ("summary.csv", "cannot read")] {
        let work = ran();
        std::fs::remove_file(work.path("new/a").join(file)).unwrap();
        refused(&work, "new", reason);
    }
    let table = work.read("new/a/distribution.csv");
    work.write("new/a/distribution.csv", &table[..table.trim_end().rfind('\n').unwrap() + 1]);
    refused(&work, "new", "distribution.csv was edited or damaged");
    // The first format has no checksums to tell by.
    work.write("new/a/run.json", work.read("new/a/run.json").replace("\"checksums\"", "\"unknown\""));
    refused(&work, "new", "do not add up");
}

#[test]
fn the_results_of_every_release_open() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");
    for format in 1..=2 {
        let (work, folder) = (Workdir::new(), format!("{stored}/results-{format}"));
        work.ok(&["run", &format!("{folder}/run.json"), "--seed", "99"]);
        assert_eq!(changes(&work, &folder, "out/stored"), [], "{format}");
        work.ok(&["run", &format!("{folder}/run.json"), "--set", "mr=45", "--out", "changed"]);
        assert_eq!(changes(&work, &folder, "changed/stored").len(), 2, "{format}");
    }
}
