//! What the command line promises whatever the question: repeatable bytes, and good manners.

use std::process::Stdio;

use crate::workdir::Workdir;

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let work = Workdir::new();
    let scenario = "expr = 'rnz(20) + rnl(9)'\nseed = 7\ntrials = 100_001\nmethod = 'simulate'\ngiven = 'value > 5'\n\
        precision = '0.5%'\nbaseline = { luck = 0 }\nparams.luck = '-6..6 step 3'";
    work.write("q.toml", scenario);
    let [one, two, seven] = ["1", "2", "7"].map(|threads| {
        work.ok(&["run", "q.toml", "--threads", threads]);
        ["summary.csv", "distribution.csv", "run.json"].map(|file| work.read(&format!("out/q/{file}")))
    });
    assert!(one == two && one == seven);
}

#[test]
fn a_point_keeps_its_counts_when_the_sweep_changes() {
    let work = Workdir::new();
    let counts = |seed: &str, settings: &[&str]| -> Vec<String> {
        let table =
            work.ok(&[&["ask", "d(n, sides)", "trials=5000", "--distribution", seed], settings].concat());
        let is_ours =
            |row: &crate::workdir::Row| [&row["game"], &row["n"], &row["sides"]] == ["nethack-5.0", "2", "6"];
        crate::workdir::rows(&table).into_iter().filter(is_ours).map(|row| row["count"].clone()).collect()
    };
    let alone = counts("seed=1", &["n=2", "sides=6"]);
    assert_eq!(alone.len(), 11);
    assert_eq!(counts("seed=1", &["sides=8,6,4", "n=1..3", "game=3.6,5.0"]), alone);
    assert_ne!(counts("seed=2", &["n=2", "sides=6"]), alone);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let work = Workdir::new();
    work.write("all/a.toml", "expr = '1d6'\ntrials = 10").write("all/b.toml", "expr = '1d8'\ntrials = 10");
    for args in [
        &["ask", "1d6", "--raw"][..],
        &["ask", "1d6"],
        &["list", "monsters"],
        &["check", "all"],
        &["run", "all"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = work.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8(output.stderr).unwrap()),
            (Some(0), String::new()),
            "{args:?}"
        );
    }
    assert_eq!(work.rows("out/summary.csv").len(), 2);
}

#[test]
fn init_writes_sound_examples_and_overwrites_nothing() {
    let work = Workdir::new();
    let mine = "scenarios/loot/mummy.toml";
    work.write(mine, "expr = '1d6'").ok(&["init"]);
    assert_eq!(work.read(mine), "expr = '1d6'");
    assert!(work.ok(&["check", "scenarios"]).lines().count() > 10);
}

#[test]
fn it_describes_itself() {
    let work = Workdir::new();
    assert_eq!(work.ok(&["--version"]), format!("luckstone {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(work.ok(&["completions", shell]).contains("resume"), "{shell}");
    }
    let page = work.ok(&["man"]);
    assert!(
        [".TH luckstone 1", "LUCKSTONE ASK", "\\-\\-resume"].iter().all(|part| page.contains(part)),
        "{page}"
    );
}

#[test]
fn no_color_turns_colour_off() {
    let work = Workdir::new();
    let is_coloured = |no_color: &str| {
        let mut command = work.command(&["ask", "resits"]);
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap().stderr.contains(&0x1b)
    };
    assert_eq!([is_coloured(""), is_coloured("1")], [true, false]);
}

#[test]
fn a_huge_table_is_announced_before_it_is_written() {
    let work = Workdir::new();
    for args in
        [["ask", "rnd(1100000)", "method=exact", "--distribution"], ["ask", "1d6", "trials=1100000", "--raw"]]
    {
        // With nobody to read the table, the command ends at its first write.
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let said = work.command(&args).stdout(writer).stderr(Stdio::piped()).output().unwrap().stderr;
        assert!(String::from_utf8(said).unwrap().contains("1100000 rows"), "{args:?}");
    }
    assert_eq!(work.run(&["ask", "1d6", "trials=100", "--raw"]).stderr, "");
}
