//! The kinds of question that a scenario can put, against answers worked out by hand.

use crate::workdir::{Row, Workdir, number, rows};

/// The summary of a scenario, run with a fixed seed.
fn summary(work: &Workdir, scenario: &str, method: &str) -> Vec<Row> {
    work.write("q.toml", format!("seed = 1\n{scenario}"));
    work.ok(&["run", "q.toml", "--trials", "40000", "--method", method]);
    work.rows("out/q/summary.csv")
}

/// Holds each engine, run alone, to these means, in the order of the summary's rows.
fn assert_means(scenario: &str, expected: &[(&str, f64)]) {
    let work = Workdir::new();
    let [exact, simulated] = ["exact", "simulate"].map(|method| summary(&work, scenario, method));
    assert_eq!([exact.len(), simulated.len()], [expected.len(); 2], "{scenario}");
    for ((exact, simulated), (outcome, mean)) in exact.iter().zip(&simulated).zip(expected) {
        assert_eq!([&exact["outcome"], &simulated["outcome"]], [outcome; 2]);
        assert!((number(exact, "exact_mean") - mean).abs() < 1e-9, "{scenario}: {exact:?}");
        let error = number(exact, "sd") / number(simulated, "trials").sqrt();
        assert!((number(simulated, "mean") - mean).abs() <= 4.5 * error, "{scenario}: {simulated:?}");
    }
}

fn column<'r>(rows: &'r [Row], name: &str) -> Vec<&'r str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn outcomes_see_the_same_play_and_the_parameters() {
    let scenario = "expr = '2d6 + bonus'\nparams.bonus = 1\n[outcomes]\nhigh = 'value - bonus >= 10'";
    assert_means(scenario, &[("value", 8.0), ("high", 6.0 / 36.0)]);
}

#[test]
fn an_outcome_hides_a_parameter_of_its_name_except_in_claims() {
    // MR 55 at level 3 against a wand (12): 55 in 109 resist, and 10 is halved to 5.
    let scenario = "event = 'resist'\nonly = ['damage', 'saved']\n\
        params = { mr = 55, monster_level = 3, damage = 10 }\n\
        outcomes.saved = 'param.damage - damage'\nclaims.saved = 'damage / 2 * mr / 109'";
    assert_means(scenario, &[("damage", 10.0 - 275.0 / 109.0), ("saved", 275.0 / 109.0)]);
    assert_eq!(summary(&Workdir::new(), scenario, "exact")[1]["claim_verdict"], "holds");
}

#[test]
fn given_keeps_only_some_trials() {
    let scenario = "expr = '1d6'\ngiven = 'value > 4'";
    assert_means(scenario, &[("value", 5.5)]);
    let kept = number(&summary(&Workdir::new(), scenario, "both")[0], "trials");
    assert!((kept - 40_000.0 / 3.0).abs() < 450.0, "{kept}");
}

#[test]
fn repeat_adds_up_each_outcome() {
    assert_means(
        "expr = '1d6'\nrepeat = 10\noutcomes.six = 'value == 6'",
        &[("value", 35.0), ("six", 10.0 / 6.0)],
    );
}

#[test]
fn a_rejected_play_is_drawn_again_without_counting() {
    let repeated = "expr = '1d6'\ngiven = 'value > 4'\nrepeat = 4";
    assert_means(repeated, &[("value", 22.0)]);
    assert_eq!(summary(&Workdir::new(), repeated, "both")[0]["trials"], "40000");
    assert_means("expr = '1d6'\ngiven = 'value > 3'\nuntil = 'value == 6'", &[("tries", 3.0)]);
}

#[test]
fn until_counts_the_last_try_too() {
    let scenario = "expr = '1d6'\nuntil = 'value == 6'";
    assert_means(scenario, &[("tries", 6.0)]);
    // (5/6)^4 = 0.48 and (5/6)^17 = 0.045 are the first powers under 0.5 and 0.05.
    let row = &summary(&Workdir::new(), scenario, "exact")[0];
    assert_eq!(["min", "median", "p95", "max"].map(|name| row[name].as_str()), ["1", "4", "17", ""]);
    assert!(number(row, "unassigned") <= 1e-12);
}

#[test]
fn max_tries_gives_up() {
    assert_means(
        "expr = '1d2'\nuntil = 'value == 2'\nmax_tries = 3",
        &[("tries", 1.75), ("succeeded", 0.875)],
    );
    assert_means("expr = '1d2'\nuntil = 'value == 3'\nmax_tries = 3", &[("tries", 3.0), ("succeeded", 0.0)]);
}

#[test]
fn an_impossible_condition_says_never() {
    let work = Workdir::new();
    for method in ["both", "simulate", "exact"] {
        for condition in [
            &["--given", "value > 6"][..],
            &["--until", "value > 6"],
            &["--given", "value > 6", "--repeat", "2"],
            &["--given", "value < 3", "--until", "value == 6"],
        ] {
            let ran = work.run(&[&["ask", "1d6", "--method", method], condition].concat());
            assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""), "{method} {condition:?}");
            assert!(ran.stderr.contains("never:"), "{method} {condition:?}: {}", ran.stderr);
        }
    }
}

#[test]
fn a_formula_is_judged_at_each_point() {
    // The mean is (n + 1) / 2, which n * 3 / 4 meets at n = 2 alone.
    let (work, scenario) = (Workdir::new(), "expr = 'rnd(n)'\nparams.n = [2, 6]\nclaims.value = 'n * 3 / 4'");
    for method in ["simulate", "exact"] {
        let found = summary(&work, scenario, method);
        assert_eq!(column(&found, "claim"), ["1.5", "4.5"]);
        assert_eq!(column(&found, "claim_verdict"), ["holds", "fails"], "{method}");
        assert!((number(&found[1], "claim_error") - 1.0).abs() < 0.05);
    }
    assert_eq!(work.run(&["run", "q.toml", "--trials", "1000", "--strict"]).code, Some(1));
}

#[test]
fn a_bare_figure_is_judged_to_its_digits() {
    let work = Workdir::new();
    for (claim, verdict) in
        [("17%", "holds"), ("16.7%", "holds"), ("17.0%", "fails"), ("0.16", "fails"), ("1 in 6", "holds")]
    {
        let found = summary(&work, &format!("expr = '1d6 == 6'\nclaims.value = '{claim}'"), "exact");
        assert_eq!(found[0]["claim_verdict"], verdict, "{claim}");
    }
}

#[test]
fn a_log_gives_the_same_exact_p_value_in_either_layout() {
    // Six hits or more in ten, at 1 in 4: (210 * 81 + 120 * 27 + 45 * 9 + 10 * 3 + 1) / 4^10.
    // The test is two-sided, so that is doubled.
    let (work, scenario) = (Workdir::new(), "expr = '1d4 == 1'\nobserved = 'log.csv'");
    for log in ["value,count\n1,6\n0,4\n", "value\n1\n0\n1\n1\n0\n0\n1\n1\n0\n1\n"] {
        work.write("log.csv", log);
        for (method, within) in [("exact", 1e-9), ("simulate", 0.005)] {
            let row = &summary(&work, scenario, method)[0];
            assert_eq!([&row["observed_events"], &row["observed_mean"]], ["10", "0.6"]);
            assert!((number(row, "observed_p") - 2.0 * 20_686.0 / 1_048_576.0).abs() < within, "{row:?}");
            assert_eq!(row["observed_verdict"], "doubtful");
        }
    }
}

#[test]
fn a_log_rules_out_the_points_that_cannot_give_it() {
    let work = Workdir::new();
    work.write("log.csv", "value,count\n1,10\n2,10\n3,10\n4,10\n");
    let found = summary(&work, "expr = 'rnd(n)'\nobserved = 'log.csv'\nparams.n = [3, 4, 20]", "both");
    assert_eq!(column(&found, "observed_verdict"), ["impossible", "consistent", "inconsistent"]);
    assert_eq!(work.run(&["run", "q.toml", "--trials", "1000", "--strict"]).code, Some(1));
}

#[test]
fn a_logs_own_parameters_make_the_points() {
    let work = Workdir::new();
    work.write("log.csv", "sides,value\n6,2\n20,19\n6,5\n");
    let found = summary(&work, "expr = 'rnd(sides)'\nobserved = 'log.csv'", "exact");
    assert_eq!(column(&found, "sides"), ["6", "20"]);
    assert_eq!(column(&found, "observed_mean"), ["3.5", "19"]);
}

#[test]
fn each_point_is_compared_with_its_own_baseline() {
    let work = Workdir::new();
    let scenario =
        "expr = 'd(n, sides)'\nbaseline = { sides = 6 }\nparams = { n = [1, 2], sides = [4, 6, 10] }";
    assert_eq!(column(&summary(&work, scenario, "both"), "difference"), ["-1", "", "2", "-2", "", "4"]);

    let row = &summary(&work, scenario, "simulate")[2];
    let error = ((35.0 / 12.0 + 99.0 / 12.0) / 40_000.0_f64).sqrt();
    assert!((number(row, "difference") - 2.0).abs() < 4.5 * error);
    let width = number(row, "difference_high") - number(row, "difference_low");
    assert!((width / (2.0 * 1.96 * error) - 1.0).abs() < 0.02, "{row:?}");
}

#[test]
fn a_game_can_be_the_baseline() {
    let scenario = "expr = '1d6'\ngame = ['3.6', '5.0']\nbaseline = { game = '3.6' }";
    assert_eq!(column(&summary(&Workdir::new(), scenario, "exact"), "difference"), ["", "0"]);
}

#[test]
fn precision_stops_early_or_says_that_it_missed() {
    let work = Workdir::new();
    let ask = |question: &str, width: &str, trials: &str| {
        let args = ["ask", question, "seed=1", "--precision", width, "--trials", trials, "--format", "csv"];
        rows(&work.ok(&args)).remove(0)
    };
    // ±0.002 on a coin takes (1.96 * 0.5 / 0.002)² = 240,100 trials, and the looks are a quarter apart.
    for width in ["0.002", "value=0.4%"] {
        let met = ask("rn2(2)", width, "1e9");
        assert!((235_000.0..320_000.0).contains(&number(&met, "trials")), "{met:?}");
        assert!(number(&met, "mean_high") - number(&met, "mean") <= 0.00201);
    }
    let missed = ask("rn2(2)", "0.002", "1000");
    assert!(missed["trials"] == "1000" && missed["note"].contains("missed"), "{missed:?}");
    assert_eq!(ask("3", "0.002", "1000")["note"], "");
}

#[test]
fn raw_trials_are_the_ones_that_were_counted() {
    let work = Workdir::new();
    summary(&work, "expr = '1d6'\nraw = true\ngiven = 'value > 2'\noutcomes.six = 'value == 6'", "both");
    let trials = work.rows("out/q/trials.csv");
    assert!(trials.iter().all(|trial| (trial["value"] == "6") == (trial["six"] == "1")));
    let values = work.rows("out/q/distribution.csv");
    assert_eq!(values.len(), 4 + 2);
    for value in values {
        let listed = trials.iter().filter(|trial| trial[&value["outcome"]] == value["value"]).count();
        assert_eq!(
            [listed, trials.len()].map(|count| count.to_string()),
            ["count", "trials"].map(|name| value[name].clone())
        );
    }
}

#[test]
fn any_quantile_can_be_asked_for_and_tabled() {
    let work = Workdir::new();
    let scenario = "expr = 'rnd(n) * one_in(2)'\nparams.n = [1000]\nquantiles = [99.9, 90, '2.5%', 95]";
    let row = &summary(&work, &format!("{scenario}\npivot = {{ rows = 'n', figure = 'p75' }}"), "exact")[0];
    assert_eq!(["p02.5", "p75", "p90", "p99.9"].map(|name| row[name].as_str()), ["0", "500", "800", "998"]);
    // 2^-4 is the first power under 10%, and 2^-10 the first under 0.1%.
    assert_eq!(["tries_90", "tries_99.9"].map(|name| row[name].as_str()), ["4", "10"]);
    assert!(work.read("out/q/pivot.csv").contains("1000,500"));

    work.write("again.toml", "expr = 'rnd(n)'\ncases = 'out/q/summary.csv'").ok(&["check", "again.toml"]);
    for wrong in ["0.9", "100", "0", "high"] {
        assert_eq!(work.run(&["ask", "1d6", "--quantiles", wrong]).code, Some(2), "{wrong}");
    }
}

#[test]
fn the_tries_under_until_are_those_asked_about_whatever_the_cap() {
    // (5/6)^4, (5/6)^17 and (5/6)^26 are the first powers under 0.5, 0.05 and 0.01.
    for cap in ["", "max_tries = 17", "max_tries = 4", "max_tries = 2", "max_tries = 1"] {
        let scenario = format!("expr = '1d6'\nuntil = 'value == 6'\nquantiles = 99\n{cap}");
        let row = &summary(&Workdir::new(), &scenario, "exact")[0];
        assert_eq!(
            ["tries_50", "tries_95", "tries_99"].map(|name| row[name].as_str()),
            ["4", "17", "26"],
            "{cap}"
        );
    }
}

#[test]
fn a_claim_can_be_of_another_figure() {
    let work = Workdir::new();
    let once_in_six = "expr = '1d6 == 6'\n[claims]\n";
    let wait = "expr = '1d6'\nuntil = 'value == 6'\n[claims]\n";
    for (scenario, claim, verdict) in [
        ("expr = '1d6'\n[claims]\n", "value.p75 = 5", "holds"),
        ("expr = '1d6'\n[claims]\n", "p75 = 4", "fails"),
        ("expr = '1d6'\n[claims]\n", "value.p99.9 = '2 * 3'", "holds"),
        (once_in_six, "'value.tries_90' = 13", "holds"),
        (once_in_six, "tries_90 = 20", "fails"),
        (wait, "tries_90 = 13", "holds"),
        (wait, "tries.median = 6", "fails"),
    ] {
        for method in ["exact", "simulate"] {
            let row = &summary(&work, &format!("{scenario}{claim}"), method)[0];
            assert!(
                row["claim_verdict"] == verdict && claim.contains(&row["claim_figure"]),
                "{claim}: {row:?}"
            );
        }
    }
}

#[test]
fn never_and_always_are_not_what_a_chance_rounds_to() {
    for (expr, claim, verdict) in [
        ("one_in(3)", 0, "fails"),
        ("!one_in(3)", 1, "fails"),
        ("1d6 > 6", 0, "holds"),
        ("rn2(3) + one_in(3)", 1, "holds"),
    ] {
        let found = summary(&Workdir::new(), &format!("expr = '{expr}'\nclaims.value = {claim}"), "exact");
        assert_eq!(found[0]["claim_verdict"], verdict, "{expr}");
    }
}

#[test]
fn a_published_table_is_checked_row_by_row() {
    let work = Workdir::new();
    work.write("table.csv", "n;game;Claim\n4;;2,5\n6;3.6;3\n8;;\n10;5.0;(n + 1) / 2\n3;3.6;2,1\n");
    let found = summary(&work, "expr = 'rnd(n)'\ncases = 'table.csv'", "exact");
    assert_eq!(column(&found, "n"), ["4", "6", "8", "3", "4", "8", "10"]);
    assert_eq!(column(&found, "claim_verdict"), ["holds", "holds", "", "fails", "holds", "", "holds"]);

    let two_outcomes = "expr = 'rnd(n)'\ncases = 'table.csv'\noutcomes.one = 'value == 1'";
    let ran = work.write("q.toml", two_outcomes).run(&["check", "q.toml"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("claim_"), "{}", ran.stderr);
    work.write("table.csv", "n,claim_one,claim value\n4,25%,2\n5,1 in 6,3\n");
    assert_eq!(
        column(&summary(&work, two_outcomes, "exact"), "claim_verdict"),
        ["holds", "holds", "holds", "fails"]
    );
}

#[test]
fn a_tally_needs_no_file() {
    let work = Workdir::new();
    let ask = |expr: &str, tally: &str| {
        work.run(&["ask", expr, "--tally", tally, "method=exact", "--format", "csv"])
    };
    // As for the log of six hits in ten, above. An outcome comes if it is not 0.
    for (expr, tally) in [
        ("1d4 == 1", "6 of 10"),
        ("one_in(4) * 1d6", "value=6/10"),
        ("1d4 == 1", "1:6,0:4"),
        ("1d4 == 1", "value=yes, no, 1, 1, 0, 0, 1, 1, 0, 1"),
    ] {
        let row = &rows(&ask(expr, tally).stdout)[0];
        assert!((number(row, "observed_p") - 2.0 * 20_686.0 / 1_048_576.0).abs() < 1e-9, "{tally}: {row:?}");
    }
    for wrong in ["11 of 10", "1,000", "1:1,500", "1:0", "six", "valu=1"] {
        let ran = ask("1d4", wrong);
        assert!(ran.code == Some(2) && ran.stderr.contains(wrong), "{wrong}: {}", ran.stderr);
    }
}

#[test]
fn only_can_name_what_ended_it() {
    let scenario = "expr = '1d6'\nuntil = 'value >= 4'\nonly = ['tries', 'six']\noutcomes.six = 'value == 6'";
    assert_means(scenario, &[("tries", 2.0), ("six", 1.0 / 3.0)]);
    // A trial that gives up, as one in four does, ends on no six.
    assert_means(&format!("{scenario}\nmax_tries = 2"), &[("tries", 1.5), ("six", 0.25)]);
    let ran = Workdir::new().run(&["ask", "1d6", "--until", "value >= 4", "--claim", "value=5"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("set `only`"), "{}", ran.stderr);
}

#[test]
fn an_added_outcome_or_a_condition_can_bring_a_parameter() {
    let scenario = "expr = '1d10'\nonly = 'over'\noutcomes.over = 'value > bar'\nparams.bar = [5, 9]";
    assert_means(scenario, &[("over", 0.5), ("over", 0.1)]);
    assert_means(
        "expr = '1d10'\nuntil = 'value > bar'\nparams.bar = [5, 8]",
        &[("tries", 2.0), ("tries", 5.0)],
    );
}

#[test]
fn a_tally_can_count_words() {
    let work = Workdir::new();
    work.write("my.rules", "event rub { outcome result = one_in(4) ? \"wish\" : \"smoke\" }");
    let scenario = "event = 'rub'\nrules = 'my.rules'\nonly = 'result'\ntally.result = 'wish:6, smoke:4'";
    let found = summary(&work, scenario, "exact");
    assert_eq!(found.len(), 2);
    assert!(
        found.iter().all(|row| (number(row, "observed_p") - 2.0 * 20_686.0 / 1_048_576.0).abs() < 1e-9),
        "{found:?}"
    );
}

#[test]
fn trials_alone_give_the_tries_beyond_the_cap() {
    // At 1 in 6 the tries are 3.80 and 16.43 before rounding up, which 40,000 trials can tell.
    let scenario = "expr = '1d6'\nuntil = 'value == 6'\nmax_tries = 1\nonly = 'tries'\nclaims.tries_95 = 17";
    let row = &summary(&Workdir::new(), scenario, "simulate")[0];
    assert_eq!(
        ["tries_50", "tries_95", "claim_verdict"].map(|name| row[name].as_str()),
        ["4", "17", "holds"]
    );
    let never = &summary(&Workdir::new(), "expr = '1d6'\nuntil = 'value == 7'\nmax_tries = 3", "exact")[0];
    assert_eq!(never["tries_50"], "");
}

#[test]
fn a_wait_that_nearly_always_ends_at_once_keeps_its_spread() {
    // The variance is q / p², with q = 1e-18.
    let scenario = "expr = 'one_in(1000000000) && one_in(1000000000)'\nuntil = '!value'";
    assert_eq!(number(&summary(&Workdir::new(), scenario, "exact")[0], "sd"), 1e-9);
}

#[test]
fn a_given_too_rare_to_simulate_is_still_solved_under_repeat() {
    let question = ["ask", "one_in(100000000)", "--given", "value", "--repeat", "3", "--format", "csv"];
    let row = &rows(&Workdir::new().ok(&[&question[..], &["--limit", "passes=1000"]].concat()))[0];
    assert!(row["exact_mean"] == "3" && row["note"].contains("not simulated"), "{row:?}");
}

#[test]
fn a_true_claim_holds_at_every_point_of_a_simulated_sweep() {
    let work = Workdir::new();
    let strict = |expr: &str, claim: &str| {
        let flags = ["t=1..399", "method=simulate", "trials=20000", "seed=1", "--strict", "--claim", claim];
        work.run(&[&["ask", expr], &flags[..]].concat()).code
    };
    for (expr, right, wrong) in [
        ("rnd(400) <= t", "value=t/400", "value=t/420"),
        ("rnd(2000000) <= t", "value=t/2000000", "value=t/200000"),
        ("100 * (rnd(100000) <= t + 60)", "value=(t + 60)/1000", "value=t/2000"),
        ("rnd(t)", "value=(t + 1)/2", "value=t/2"),
        ("rnd(2 * t + 1)", "median=t + 1", "median=1.1 * t"),
    ] {
        assert_eq!([strict(expr, right), strict(expr, wrong)], [Some(0), Some(1)], "{expr}");
    }
}

#[test]
fn one_unusual_sample_among_many_does_not_reject_a_log() {
    // Twelve heads in a row have p = 2 / 4096: under 0.001, but not under a hundredth of that.
    let work = Workdir::new();
    for (samples, verdict, code) in [(1, "inconsistent", 1), (100, "doubtful", 0)] {
        let usual: String = (1..samples).map(|k| format!("{k},0,6\n{k},1,6\n")).collect();
        work.write("log.csv", format!("k,value,count\n0,1,12\n{usual}"));
        let found = summary(&work, "expr = 'k >= 0 ? rn2(2) : 0'\nobserved = 'log.csv'", "exact");
        assert_eq!(found[0]["observed_verdict"], verdict);
        assert_eq!(work.run(&["run", "q.toml", "--method", "exact", "--strict"]).code, Some(code));
    }
}
