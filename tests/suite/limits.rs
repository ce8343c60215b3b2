//! Runaway input ends in the right answer or a clear refusal, under a cap on memory and time.
#![cfg(unix)]

use std::process::Command;

use crate::workdir::{Ran, Workdir, number};

/// Runs `q.toml` with 1 GB of data and a minute of processor time. Past either, a signal ends it.
fn capped(work: &Workdir, scenario: &str, flags: &[&str]) -> Ran {
    work.write("q.toml", format!("seed = 1\ntrials = 1000\n{scenario}"));
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 1000000; ulimit -t 60; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_luckstone")]);
    Ran::of(shell.args(["run", "q.toml", "--threads", "2"]).args(flags).current_dir(work.path("")))
}

fn assert_over(ran: &Ran, limit: &str) {
    ran.assert_refused("over the limit of");
    ran.assert_refused(&format!("`--limit {limit}=N`"));
}

const OWN_EVENT: &str = "event = 'e'\nrules = 'r.rules'";

#[test]
fn each_limit_is_named_and_can_be_raised() {
    let work = Workdir::new();
    work.write("r.rules", "event e { var n = 0; while n < 50 { n += 1d2 }; outcome n }");
    for (limit, scenario) in [
        ("file_size", "expr = '1d6'"),
        ("nesting", "expr = '((((((1d6))))))'"),
        ("points", "expr = 'n'\nparams.n = '1..4'"),
        ("program_size", "expr = '1d6 * 1d6 * 1d6 * 1d6'"),
        ("passes", OWN_EVENT),
        ("values", "expr = '1d6'"),
        ("states", "expr = '1d6 * 1d6'\nmethod = 'exact'"),
        ("solver_steps", "expr = '10d6'\nmethod = 'exact'"),
    ] {
        assert_over(&capped(&work, scenario, &["--limit", &format!("{limit}=3")]), limit);
        let raised = capped(&work, scenario, &["--limit", &format!("{limit}=10000")]);
        assert_eq!(raised.code, Some(0), "{limit}: {}", raised.stderr);
    }
}

#[test]
fn the_default_limits_stop_absurd_jobs() {
    let work = Workdir::new();
    std::fs::File::create(work.path("huge.csv")).unwrap().set_len(1 << 31).unwrap();
    let doubling: String =
        (1..40).map(|n| format!("fn f{n}() {{ return f{0}() + f{0}() }}\n", n - 1)).collect();
    work.write("r.rules", format!("fn f0() {{ return 1d2 }}\n{doubling}event e {{ outcome n = f39() }}"));
    for (limit, scenario) in [
        ("file_size", "expr = 'n'\ncases = 'huge.csv'"),
        ("points", "expr = 'a + b + c'\nparams = { a = '*', b = '*', c = '*' }"),
        ("program_size", OWN_EVENT),
        ("passes", "expr = 'd(2000000000, 6)'"),
        ("passes", "expr = '1d2'\nrepeat = 2_000_000_000"),
        ("states", "expr = 'rn2(2000000000)'\nmethod = 'exact'"),
    ] {
        assert_over(&capped(&work, scenario, &[]), limit);
    }
}

#[test]
fn files_just_under_the_limit_end_properly() {
    let work = Workdir::new();
    work.write("long.csv", format!("value,note\n{}", "1,the least\n6,the highest\n".repeat(1_200_000)));
    assert_over(&capped(&work, "expr = 'value'\ncases = 'long.csv'", &[]), "points");
    assert_eq!(capped(&work, "expr = '1d6'\nobserved = 'long.csv'", &[]).code, Some(0));
    let row = &work.rows("out/q/summary.csv")[0];
    assert_eq!([&row["observed_events"], &row["observed_mean"]], ["2400000", "3.5"]);
}

#[test]
fn a_log_may_make_very_many_points() {
    let work = Workdir::new();
    let log = |points| format!("k,value\n{}", (0..points).map(|k| format!("{k},1\n")).collect::<String>());
    let scenario = "expr = 'k >= 0 ? rn2(2) : 0'\nobserved = 'o.csv'\nmethod = 'exact'";
    assert_eq!(capped(work.write("o.csv", log(30_000)), scenario, &[]).code, Some(0));
    assert_eq!(work.read("out/q/summary.csv").matches(",consistent").count(), 30_000);
    assert_over(&capped(work.write("o.csv", log(1_100_000)), scenario, &[]), "points");
}

#[test]
fn a_point_too_big_to_solve_is_simulated_and_says_so() {
    let work = Workdir::new();
    assert_eq!(capped(&work, "expr = 'rn2(2000000000)'", &[]).code, Some(0));
    let row = &work.rows("out/q/summary.csv")[0];
    assert_eq!([&row["verdict"], &row["exact_mean"], &row["trials"]], ["not compared", "", "1000"]);
    assert!(row["note"].contains("too big to solve") && row["note"].contains("--limit states=N"));
}

#[test]
fn wide_states_count_for_their_width() {
    let work = Workdir::new();
    let many: String = (0..300).map(|n| format!("var v{n} = x + {n}\n")).collect();
    let sum: Vec<String> = (0..300).map(|n| format!("v{n}")).collect();
    for body in [
        "var b = [0; 1000]; for i in 1..10 { b[rn2(1000)] += 1 }; outcome x = b[0]".to_owned(),
        "var b = [0; 1000]; while rn2(9) { b[rn2(1000)] = 1 }; outcome x = b[0]".to_owned(),
        format!("let x = rn2(1000000)\n{many}outcome y = {}", sum.join(" + ")),
    ] {
        let ran =
            capped(work.write("r.rules", format!("event e {{ {body} }}")), OWN_EVENT, &["--method", "exact"]);
        ran.assert_refused("too big to solve exactly");
    }
}

#[test]
fn deep_nesting_never_overflows_the_stack() {
    let work = Workdir::new();
    let deep = 100_000;
    let chain: String = (1..5000).map(|n| format!("fn f{n}() {{ return f{}() }}\n", n - 1)).collect();
    let bodies = [
        format!("outcome n = {}1{}", "(".repeat(deep), ")".repeat(deep)),
        format!("outcome n = {}1", "!".repeat(deep)),
        format!("outcome n = 1{}", " + 1d2".repeat(deep)),
        format!("outcome n = {}1", "1d2 == 1 ? 0 : ".repeat(deep)),
        format!("{}{}; outcome n = 1", "if 1d2 == 1 { ".repeat(deep), "}".repeat(deep)),
        format!("outcome n = f4999() }}\n{chain}fn f0() {{ return 1"),
    ];
    for body in bodies {
        assert_over(
            &capped(work.write("r.rules", format!("event e {{ {body} }}")), OWN_EVENT, &[]),
            "nesting",
        );
    }
    capped(&work, &format!("expr = {}", "[".repeat(deep)), &[]).assert_refused("single lists");
}

#[test]
fn nesting_just_inside_the_highest_limit_is_answered() {
    let work = Workdir::new();
    let scenario = format!("expr = '{}1d6{}'", "abs(".repeat(3000), ")".repeat(3000));
    work.write("q.toml", scenario).ok(&[
        "run",
        "q.toml",
        "--trials",
        "10",
        "--threads",
        "1",
        "--limit",
        "nesting=10000",
    ]);
    assert_eq!(work.rows("out/q/summary.csv")[0]["exact_mean"], "3.5");
    work.ok(&["run", "out/q/run.json", "--threads", "1"]);
}

#[test]
fn endless_loops_are_refused_by_every_method() {
    let work = Workdir::new();
    for endless in [
        "while 1 { n = 0 }",
        "while n >= 0 { n += rn2(2) }",
        "while 1 { while rn2(1000) { n = 1 } }",
        "for i in 1..90000 { for j in 1..90000 { n = rn2(2) } }",
    ] {
        work.write("r.rules", format!("event e {{ var n = 0; {endless}; outcome n }}"));
        for method in ["both", "simulate", "exact"] {
            assert_over(
                &capped(&work, OWN_EVENT, &["--method", method, "--limit", "passes=100000"]),
                "passes",
            );
        }
    }
    work.write("r.rules", "event e { var n = 0; while n >= 0 { n += rn2(2) }; outcome n }");
    assert_over(&capped(&work, OWN_EVENT, &["--trials", "1e6"]), "passes");
}

#[test]
fn a_million_passes_are_allowed() {
    let work = Workdir::new();
    work.write("r.rules", "event e { var n = 1d1; for i in 1..1000000 { n += 2 }; outcome n }");
    assert_eq!(capped(&work, OWN_EVENT, &["--trials", "1"]).code, Some(0));
    assert_eq!(work.rows("out/q/summary.csv")[0]["mean"], "2000001");
}

#[test]
fn numbers_are_never_wrapped_or_clamped() {
    let work = Workdir::new();
    for (scenario, cause) in [
        ("expr = '4294967297'", "too large"),
        ("expr = '99999999999999999999999999999999999999999d6'", "too large"),
        ("expr = 'n'\nparams.n = 4294967297", "out of range"),
        ("expr = 'n'\nparams.n = '1e400'", "too large"),
        ("expr = '2147483646 + 1d2'", "overflow"),
        ("expr = 'd(3, 2000000000)'", "overflow"),
        ("expr = '1000000000 + 1d2'\nrepeat = 3", "overflow"),
        ("expr = '1d0'", "no sides"),
        ("expr = 'rn2(1d2 - 1)'", "no sides"),
        ("expr = 'd(-1, 6)'", "negative number of dice"),
    ] {
        for method in ["both", "simulate"] {
            capped(&work, scenario, &["--method", method]).assert_refused(cause);
        }
    }
}

#[test]
fn a_tiny_chance_keeps_its_digits_or_is_said_to_be_cut() {
    let work = Workdir::new();
    assert_eq!(capped(&work, "expr = 'd(n, 2) == n'\nparams.n = [900, 2000]", &[]).code, Some(0));
    let found = work.rows("out/q/summary.csv");
    assert!((number(&found[0], "chance") / 0.5_f64.powi(900) - 1.0).abs() < 1e-9);
    assert!(found[1]["max"].is_empty() && found[1]["note"].contains("tail was cut"), "{found:?}");
}
