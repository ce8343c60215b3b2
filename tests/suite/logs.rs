//! Logs of real play: every row is used or pointed out, and no verdict rests on a guess.

use crate::workdir::{Ran, Row, Workdir, number, rows};

const D6: &str = "expr = '1d6'";
const PULL: &str = "event = 'pull'\nrules = 'r.rules'";

fn run(scenario: &str, log: &str) -> (Ran, Vec<Row>) {
    let work = Workdir::new();
    work.write("r.rules", "event pull { give [1/10 \"sword\", 2/10 \"bow\", 6/10 \"sling\"] }");
    work.write("o.csv", log)
        .write("q.toml", format!("observed = 'o.csv'\nseed = 1\ntrials = 10_000\n{scenario}"));
    let ran = work.run(&["run", "q.toml"]);
    let rows = if ran.code == Some(0) { work.rows("out/q/summary.csv") } else { Vec::new() };
    (ran, rows)
}

/// Each row's events and their mean.
fn tested(scenario: &str, log: &str) -> Vec<(f64, f64)> {
    let (ran, rows) = run(scenario, log);
    assert_eq!(ran.code, Some(0), "{log}: {}", ran.stderr);
    rows.iter().map(|row| (number(row, "observed_events"), number(row, "observed_mean"))).collect()
}

fn assert_says(scenario: &str, log: &str, code: i32, words: &str) {
    let (ran, _) = run(scenario, log);
    assert!(ran.code == Some(code) && ran.stderr.contains(words), "{log}: {}", ran.stderr);
}

#[test]
fn a_log_may_be_kept_in_many_ways() {
    for log in [
        "value,count\n0,1\n1,3\n",
        "Tosses\n\nCount;Value\n3,0;yes\n1;no\n",
        "outcome,value,times\nvalue,1,2\nvalue,0,1\nvalue,1,1\n",
        "date\tvalue\nMon\tTRUE\nTue\t0\nWed\t1\nThu\t1\n",
        "\"\",\"value\",\"Freq\"\n\"1\",0,1\n\"2\",1,3\n",
        ",value\n0,1\n1,0\n2,1\n3,1\n",
        "value,n\n0,1\n1,3\n",
        "n,value\n1,1\n2,0\n3,1\n4,1\n",
        "depth,value,note\n7,1,\"two\nlines\"\n3,0,\n9,1,\n2,1,\n",
    ] {
        // The parameter's name must not capture the log's counts.
        assert_eq!(tested("expr = 'rn2(count)'\nparams.count = 2", log), [(4.0, 0.75)], "{log}");
    }
}

#[test]
fn a_column_that_may_be_the_count_is_asked_about() {
    for log in [
        "value,Anzahl\n1,20\n2,17\n",
        "value;Anzahl\n1;1.200\n2;900\n",
        "n,value\n1,4\n2,6\n",
        "n,value\n5,4\n9,4\n",
        "value,freq,times\n1,2,3\n",
    ] {
        assert_says(D6, log, 2, "head that column `count` if it does");
    }
}

#[test]
fn a_log_may_name_what_dropped() {
    for log in [
        "time,item\n9:00,Sling\n9:01,bow\n9:02,nothing\n9:03,sling\n",
        "when,what\nMon,sling\nMon,sling\nTue,bow\nTue,none\n",
        "what,Freq\nsling,2\nbow,1\n-,1\n",
        "outcome\nsling; bow\nsling\nnone\nnone\n",
    ] {
        assert_eq!(tested(PULL, log), [(4.0, 0.0), (4.0, 0.25), (4.0, 0.5)], "{log}");
    }
    assert_says(PULL, "item\nsling\nswrod\n", 2, "did you mean \"sword\"?");
    let (_, gold) = run(
        "event = 'death_drop'\nparams.monster = 'gold golem'\nonly = 'gold piece'",
        "item,count\ngold piece,9\n",
    );
    assert_eq!(gold[0]["observed_verdict"], "consistent");
}

#[test]
fn rows_that_are_not_used_as_they_stand_are_pointed_out() {
    assert_says(D6, "day,value\nMon,3\nTue,\n", 0, "not as 0; the first is at o.csv:3");
    assert_says(
        "expr = '1d6'\ngame = '3.6'",
        "game,value\n3.6,1\n5.0,2\n",
        0,
        "not used: 1 in all, the first at o.csv:3",
    );
    let (scenario, log) = ("expr = 'rnd(x)'\nparams.x = [4, 6]", "x,value\n4,1\n,3\n6,5\n");
    assert_says(scenario, log, 0, "counts at all its values; the first is at o.csv:3");
    assert_eq!(tested(scenario, log), [(2.0, 2.0), (2.0, 4.0)]);
    assert_says(scenario, "x,value\n4,1\n5,3\n", 2, "no point of the scenario has x = 5");
    assert_says(D6, "value,note\n1,lucky\n2,\"\n3,\"\n4,\n", 2, "o.csv:3");
}

#[test]
fn simulated_trials_are_taken_as_a_sample() {
    let verdict = |log| run("expr = '1d6'\nmethod = 'simulate'", log).1[0]["observed_verdict"].clone();
    assert_eq!(verdict("value,count\n999,100000\n"), "inconsistent");
    assert_eq!(verdict("value,count\n1,1e6\n2,1e6\n3,1e6\n4,1e6\n5,1e6\n6,1e6\n"), "consistent");
}

#[test]
fn a_jackpot_that_no_trial_met_is_named() {
    let note = |expr: &str| run(&format!("expr = '{expr}'"), "value\n1\n").1[0]["note"].clone();
    assert!(
        note("rn2(2) + 1000000000 * one_in(100000000)").contains("no trial met the rare value 100000000")
    );
    assert_eq!(note("rn2(100000)"), "");
}

#[test]
fn a_row_that_sums_up_the_others_is_no_event() {
    for log in [
        "day,value\nMon,1\nTue,2\nTotal,3\n",
        "day,value\nMon,1\nTue,2\nAverage:,1.5\nMax,2\n",
        "day;value\nMon;1\nTue;2\n\nSumme;3\nMittelwert;1,5\n",
        "value,count\n1,1\n2,1\nGrand total,2\n",
        "value,1,2,3,Total\ncount,1,1,,2\n",
    ] {
        assert_eq!(tested(D6, log), [(2.0, 1.5)], "{log}");
        assert_says(D6, log, 0, "that sum up others are left out");
    }
    for log in [
        "day,value\nMon,1\nTue,2\nTotal,4\n",
        "value,note\n1,\n2,\n3,total\n",
        "day,value\nMon,1\nTue,2\n,3\n",
    ] {
        assert_says(D6, log, 2, "delete it if it sums up others");
    }
}

#[test]
fn a_log_may_lie_across_or_have_no_heading() {
    for log in [
        "1,2,3\n2,1,1\n",
        "My die\nface;1;2;3\ntimes;2;1;1\n",
        "1\t2\t3\n2\t1\t1\n50%\t25%\t25%\n",
        "1\n2\n1\n3\n",
        "# the red die\n1\n2\n1\n3\n",
        "1,2,1,3\n",
    ] {
        assert_eq!(tested(D6, log), [(4.0, 1.75)], "{log}");
    }
    for log in ["sling\nbow\nnothing\nsling\n", "item,sling,bow,nothing\ncount,2,1,1\n"] {
        assert_eq!(tested(PULL, log), [(4.0, 0.0), (4.0, 0.25), (4.0, 0.5)], "{log}");
    }
}

#[test]
fn a_log_that_would_be_misread_is_refused() {
    for (log, cause) in [
        ("value\n1\n2\nvalue,note\n6,later\n", "second header"),
        ("value,note\n1,\n2,\nnote,value\nlater,6\n", "second header"),
        ("1\n2\nTotal\n3\n", "delete it if it sums up others"),
        ("1\nx\n3\n", "\"x\" is not a whole number"),
        ("value,share\n1,0.5\n2,0.5\n", "add a column `count`"),
        ("value,Anteil\n1,50%\n2,50%\n", "add a column `count`"),
        ("value,count\n1,0.5\n2,0.5\n", "cannot be a share"),
        ("1,2,3\n0.5,0.25,0.25\n", "cannot be a share"),
        ("version=3.6.7\tpoints=12\tdeathdnum=0\tdeathlev=3\tmaxlvl=3\n", "xlogfile"),
    ] {
        assert_says(D6, log, 2, cause);
    }
}

#[test]
fn a_comment_among_the_rows_is_pointed_out() {
    let log = "note,value\nfirst,1\n# 2,6\nthird,2\n";
    assert_eq!(tested(D6, log), [(2.0, 1.5)]);
    assert_says(D6, log, 0, "taken for comments: 1 in all, the first at o.csv:3");
}

#[test]
fn links_and_records_carry_only_the_columns_that_were_used() {
    let work = Workdir::new();
    work.write("c.csv", "n,note\n4,Alice\n,Alice\n6,Alice\n")
        .write("o.csv", "Alice's log\nwho;n;value\nAlice;4;3\n# Alice\nAlice;6;5\nAlice;6;2\nTotal;;10\n")
        .write("r.rules", "event e { param n: 1..9 = 2; outcome value = rnd(n) }");
    let question = ["ask", "e", "rules=r.rules", "cases=c.csv", "observed=o.csv", "trials=100"];
    let link = work.ok(&[&question[..], &["--link", "--save", "ask.toml"]].concat());
    work.ok(&["run", "ask.toml"]);
    let (record, summary) = (work.read("out/ask/run.json"), work.read("out/ask/summary.csv"));
    assert!(!link.contains("Alice") && !record.contains("Alice"), "{link}{record}");
    let events: Vec<_> = rows(&summary).iter().map(|row| row["observed_events"].clone()).collect();
    assert_eq!(events, ["1", "", "2"]);

    let elsewhere = Workdir::new();
    assert_eq!(elsewhere.ok(&["ask", link.trim(), "--format", "csv"]), summary);
    elsewhere.write("run.json", &record).ok(&["run", "run.json"]);
    assert_eq!(
        ["summary.csv", "run.json"].map(|name| elsewhere.read(&format!("out/ask/{name}"))),
        [summary, record]
    );
}
