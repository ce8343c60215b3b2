//! `ask`, typed the way people type it.

use crate::workdir::{Workdir, rows};

/// Runs `ask` on a few trials. The arguments have `|` between them.
fn ask(work: &Workdir, args: &str) -> String {
    work.ok(&["ask", "--trials", "1000"].into_iter().chain(args.split('|')).collect::<Vec<_>>())
}

fn assert_says(args: &str, parts: &[&str]) {
    let answer = ask(&Workdir::new(), args);
    assert!(parts.iter().all(|part| answer.contains(part)), "{args}:\n{answer}");
}

#[test]
fn a_chance_is_a_sentence_that_names_its_assumptions() {
    // An Archon has MR 80 and level 19, and a scroll attacks at 9: 80 / (100 + 9 - 19).
    assert_says(
        "resist|monster=archon|source=scroll",
        &["NetHack 5.0", "monster_level = 19, the default", "By default: mr = 80", "11.11% (1/9)"],
    );
    assert_says(
        "1d6 == 6",
        &["16.67% (1/6), or 1 in 6.\nIt takes 4 tries for a 50% chance, and 17 for 95%."],
    );
}

#[test]
fn a_number_is_a_histogram() {
    assert_says("-1d6", &["-3.5 on average", "-6   16.7% #"]);
    assert_says("rn2(100)", &["49.5 on average", " 0..4    5.0% #", "95..99    5.0% #"]);
}

#[test]
fn a_sweep_is_a_table() {
    assert_says("rn2(n) == 0|n=2..4", &["50.00%       1/2", "33.33%       1/3", "25.00%       1/4"]);
}

#[test]
fn the_trials_that_counted_are_shown() {
    let work = Workdir::new();
    let kept = &rows(&ask(&work, "1d6|given=value > 3|seed=1|--format|csv"))[0]["trials"];
    assert!(ask(&work, "1d6|given=value > 3|seed=1").contains(&format!("({kept} trials kept")));
}

#[test]
fn only_certainty_reads_as_certain() {
    assert_says("rn2(1000000000) == 0|method=simulate|seed=1", &["none in 1,000 trials; under 0.48%"]);
    assert_says("rn2(1000000000) != 0|method=simulate|seed=1", &["all of 1,000 trials; over 99.5"]);
    assert_says("rn2(1000000) == 0", &[": 0.0001%"]);
    assert_says("rn2(1000000) != 0", &[": 99.9999%"]);
    assert_says("rn2(1000000) != 0|--claim|value=0.999999", &["claim of 99.9999% holds"]);
    // 2^-2000 is too small for the solver to hold, but it is not 0.
    assert_says("d(2000, 2) == 2000", &[": under 1e-298%"]);
    assert_says("d(2000, 2) != 2000", &[": >99.99999999%"]);
    assert_says("d(n, 2) == n|n=1,2000", &["1/2", "under 1e-298%"]);
    assert_says("1d6 == 7", &[": never."]);
}

#[test]
fn lists_and_flags_go_any_way_round() {
    let work = Workdir::new();
    for args in [
        "resist|monster=Archon,master lich|game=3.6,5.0",
        "--game|3.6|resist|monster=Archon, master lich|--game|5.0",
        "resist|monster=[Archon, 'master lich']|--game|3.6, 5.0",
        "Resist|monster=archon|--only|resisted,damage|game=3.6|monster=master_lich|GAME=nethack-5.0",
    ] {
        let found = rows(&ask(&work, &format!("{args}|--format|csv")));
        let points: Vec<_> =
            found.iter().step_by(2).map(|row| format!("{} {}", &row["game"][8..], row["monster"])).collect();
        assert_eq!(points, ["3.6 Archon", "3.6 master lich", "5.0 Archon", "5.0 master lich"], "{args}");
    }
    assert_says("rnd(n)|n=1,000", &["500.5 on average"]);
    assert_says("xl-luck|xl=5|luck=2", &[": 3."]);
    assert_says("rnd(seed)|param.seed=3", &[": 2 on average"]);
    assert_says("resist|--help", &["Usage:"]);
}

#[test]
fn a_users_event_may_have_a_digit_in_its_name() {
    let work = Workdir::new();
    work.write("my.rules", "event roll2 { outcome total = 2d6 }");
    assert!(ask(&work, "roll2|--rules|my.rules").contains("Total: 7 on average"));
}

#[test]
fn a_slip_gets_advice() {
    let work = Workdir::new();
    for (args, advice) in [
        (&["--trails", "5", "1d6"][..], "did you mean \"--trials\"?"),
        (&["2d6", ">=", "9"], "in quotes"),
        (&["resist", "monster=gold", "golem"], "in quotes"),
        (&["resist", "monster=Archon, gold golum"], "did you mean \"gold golem\"?"),
        (&["1d6", "format=csv"], "`--format`"),
        (&["1d6", "--claim", "3.5"], "name the outcome"),
        (&["1d6", "seed=1", "seed=2"], "`seed` is given twice"),
        (&["rnd(n)", "n=1,2", "--trace"], "one point"),
    ] {
        let ran = work.run(&[&["ask"], args].concat());
        assert!(ran.code == Some(2) && ran.stderr.contains(advice), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn data_comes_as_csv_or_json() {
    let work = Workdir::new();
    let chances: Vec<_> =
        rows(&ask(&work, "2d2|--distribution")).iter().map(|row| row["exact"].clone()).collect();
    assert_eq!(chances, ["0.25", "0.5", "0.25"]);
    assert!(ask(&work, "1d6|--decimal-comma").contains(";\"3,5\";"));
    assert_eq!(rows(&ask(&work, "1d6|--raw")).len(), 1000);
    let json: serde_json::Value = serde_json::from_str(&ask(&work, "1d6|--format|json")).unwrap();
    assert_eq!(json["points"][0]["outcomes"][0]["exact_mean"], 3.5);
}

#[test]
fn a_saved_question_gives_the_same_answer_and_overwrites_nothing() {
    let work = Workdir::new();
    work.write("sides.csv", "n\n4\n6\n");
    let question =
        "rnd(n)|--cases|sides.csv|--outcome|top=value == n|repeat=2|--format|csv|--save|kept/ask.toml";
    let answer = ask(&work, question);
    work.ok(&["run", "kept/ask.toml"]);
    assert_eq!(work.read("out/ask/summary.csv"), answer);

    let saved = work.read("kept/ask.toml");
    assert!(saved.contains("cases = \"../sides.csv\""), "{saved}");
    assert_eq!(work.run(&["ask", "1d6", "--save", "kept/ask.toml"]).code, Some(2));
    assert_eq!(work.read("kept/ask.toml"), saved);
}

#[test]
fn a_trace_shows_the_draws_that_make_the_outcome() {
    let trace = ask(&Workdir::new(), "1d6 * 100 + 1d20|--trace");
    let last = |mark: &str| -> i32 {
        let line = trace.lines().find(|line| line.contains(mark)).unwrap();
        line.split_whitespace().last().unwrap().parse().unwrap()
    };
    assert_eq!(last("1..6") * 100 + last("1..20"), last("value ="), "{trace}");
}

#[test]
fn an_error_quotes_what_was_typed() {
    let ran = Workdir::new().run(&["ask", "resist", "monster=gold golum", "--claim", "resistd=5%"]);
    assert!(
        ran.stderr.contains("| monster=gold golum\n") && ran.stderr.contains("| --claim resistd=5%\n"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_keys_name_means_the_key() {
    let work = Workdir::new();
    let first_row = |args: &str| rows(&ask(&work, &format!("{args}|--format|csv"))).remove(0);
    let row = first_row("rnd(quantiles)|param.quantiles=90|quantiles=10");
    assert_eq!([&row["max"], &row["p10"]], ["90", "9"]);

    work.write("my.rules", "event e { param top: 1..9 = 4; outcome face = rnd(top) }");
    for (args, code) in [(&["rnd(top)"][..], 2), (&["e", "rules=my.rules"], 0)] {
        let ran = work.run(&[&["ask"], args, &["top=6", "method=exact"]].concat());
        assert!(ran.code == Some(code) && ran.stderr.contains("write `param.top=`"), "{}", ran.stderr);
    }
}

#[test]
fn a_comma_that_may_mark_thousands_is_asked_about() {
    let work = Workdir::new();
    for (typed, advice) in [
        ("n=1,200", "write 1200"),
        ("n=500,1,200", "write [500, 1200]"),
        ("n=[1,200, 1,500]", "write [1200, 1500]"),
        ("n=[1,000, 2,000]", "write [1000, 2000]"),
        ("n=20,100", "write [20, 100]"),
    ] {
        let ran = work.run(&["ask", "n + 0", typed]);
        assert!(ran.code == Some(2) && ran.stderr.contains(advice), "{typed}: {}", ran.stderr);
    }
    let means = |args: &str| -> Vec<String> {
        let found = rows(&ask(&work, &format!("{args}|--format|csv")));
        found.iter().map(|row| row["exact_mean"].clone()).collect()
    };
    assert_eq!(means("n + 0|n=[1,200]"), ["1", "200"]);
    assert_eq!(means("n + 0|n=0,100"), ["0", "100"]);
    assert_eq!(means("n + 0|n=50,100,200"), ["50", "100", "200"]);
    assert_eq!(means(ask(&work, "n + 0|n=[1,200]|--link").trim()), ["1", "200"]);
    assert_eq!(means("#expr=n&n=1,200&seed=1"), ["1", "200"]);
    work.write("my.rules", "event e { param n: 1..100; outcome same = n }");
    assert_eq!(means("e|rules=my.rules|n=50,100"), ["50", "100"]);
}

#[test]
fn an_answer_goes_to_a_new_file_in_the_format_of_its_name() {
    use calamine::Reader;
    let work = Workdir::new();
    assert_eq!(ask(&work, "1d6|--output|kept/odds.xlsx"), "");
    let book: calamine::Xlsx<_> = calamine::open_workbook(work.path("kept/odds.xlsx")).unwrap();
    assert!(book.sheet_names().contains(&"summary".to_owned()));
    ask(&work, "1d6|-o|kept/odds.csv");
    for args in [&["1d8", "-o", "kept/odds.csv"][..], &["1 / (1d2 - 1)", "-o", "kept/failed.csv"]] {
        assert_eq!(work.run(&[&["ask"], args].concat()).code, Some(2));
    }
    assert_eq!(work.rows("kept/odds.csv")[0]["exact_mean"], "3.5");
    assert_eq!(work.path("kept").read_dir().unwrap().count(), 2);
}

#[test]
fn no_cell_of_a_csv_holds_a_tab() {
    let csv = ask(&Workdir::new(), "1d6\t+\t1|--format|csv");
    assert!(!csv.contains('\t') && rows(&csv)[0]["event"] == "1d6 + 1", "{csv}");
}

#[test]
fn a_link_gives_the_same_answer() {
    let work = Workdir::new();
    let question = "rnd(n) + 1|n=4,6|--outcome|top=value > n|--claim|top=25%|seed=3";
    let link = ask(&work, &format!("{question}|--link"));
    let address = format!("https://example.org/odds/{}", link.trim());
    assert_eq!(
        work.ok(&["ask", &address, "--format", "csv"]),
        ask(&work, &format!("{question}|--format|csv"))
    );
}
