//! Identifying items, and what the language has for it: lists, short names and conditions.

use crate::workdir::{Workdir, number, rows};

/// The exact mean of an outcome at each point.
fn means(csv: &str, outcome: &str) -> Vec<f64> {
    rows(csv).iter().filter(|row| row["outcome"] == outcome).map(|row| number(row, "exact_mean")).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(is_near, "{found:?}, not {expected:?}");
}

const ASKED: &str = "ask identify kind=scroll price=80 cha=12 method=exact";
/// The weights are 65 for remove curse and 63 for enchant armor, unmarked 3 times in 4, and 80 for a marked-up enchant weapon.
const REMOVE_CURSE: [f64; 2] = [195.0 / 464.0, 195.0 / 275.0];

#[test]
fn the_answer_ranks_what_is_possible_and_names_the_charisma_that_it_assumed() {
    let workdir = Workdir::new();
    let answer = workdir.enter(&format!("{ASKED} 'known=enchant armor'")).ok();
    assert!(
        answer.contains("The likeliest item: scroll of remove curse (70.91%).\nIt is cursed: 12.5%"),
        "{answer}"
    );
    let listed: Vec<_> = answer.lines().filter(|line| line.starts_with(" scroll of")).collect();
    assert!(listed.len() == 2 && listed[1].contains("enchant weapon"), "{answer}");

    let answer = workdir.enter("ask identify kind=ring price=400 method=exact").ok();
    assert!(answer.contains("That is at the defaults cha = 10,"), "{answer}");
    let answer = workdir.enter("ask identify kind=wand engraved=gravel method=exact").ok();
    assert!(answer.contains("The only item that fits: wand of digging."), "{answer}");
}

#[test]
fn what_the_sheet_refuses_is_refused_with_its_cause() {
    let workdir = Workdir::new();
    for (question, said) in [
        ("kind=scroll price=81 cha=12", &["no item fits", "`cha`", "`dupe`", "whole stack", "bag"][..]),
        ("kind=amulet offer=100", &["no item fits"]),
        ("kind=amulet offer=100 method=simulate", &["no item fits"]),
        ("kind=wand 'engraved=bugs stop' 'known=sleep|death'", &["no item fits", "`known`"]),
        ("kind=sword", &["kind cannot be"]),
        ("'kind=wooden shield' game=3.6", &["kind cannot be", "nethack-5.0"]),
        ("'source=health food store' game=3.4.3", &["source cannot be"]),
        ("kind=wand known=stasis game=3.6", &["known cannot be \"stasis\""]),
        ("kind=wand source=delicatessen", &["no item of this `kind` is made at this `source`"]),
        ("kind=boots source=container", &["no item of this `kind` is made at this `source`"]),
        ("kind=lamp 'known=oil lamp|magic lamp'", &["`known` names every item"]),
        ("kind=ring enchantment=1", &["only to armor"]),
        ("kind=scroll engraved=silent", &["only to a wand"]),
        ("second_price=100", &["needs `price`"]),
        ("second_offer=50", &["needs `offer`"]),
        ("kind=bag price=133 second_price=133", &["look alike"]),
        ("kind=bag copies=2", &["look alike"]),
        ("kind=bag seen=2", &["look alike"]),
        ("copies=3 seen=2", &["cannot be less"]),
        ("kind=wand offer=150 quantity=2", &["do not stack"]),
    ] {
        let ran = workdir.enter(&format!("ask identify {question}"));
        let error = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(ran.code == Some(2) && said.iter().all(|part| error.contains(part)), "{question}: {error}");
    }
}

#[test]
fn a_short_name_and_its_suggestions_follow_the_kind() {
    let workdir = Workdir::new();
    let csv =
        workdir.enter("ask identify kind=scroll,wand known=light only=cursed method=exact --format csv").ok();
    let known: Vec<_> = rows(&csv).iter().map(|row| row["known"].clone()).collect();
    assert_eq!(known, ["scroll of light", "wand of light"]);

    let error = |kind| workdir.enter(&format!("ask identify kind={kind} known=identfy")).stderr;
    assert!(error("scroll").contains("did you mean \"identify\""), "{}", error("scroll"));
    assert!(
        !error("wand").contains("\"identify\"") && error("wand").contains("wishing"),
        "{}",
        error("wand")
    );
}

#[test]
fn a_list_means_the_same_in_every_form_and_a_comma_still_sweeps() {
    let workdir = Workdir::new();
    let list = "light | Enchant Armor|wand of sleep|light";
    let remove_curse =
        |line: &str| means(&workdir.enter(&format!("{line} --format csv")).ok(), "scroll of remove curse");
    let sweep = format!("{ASKED} 'known=none,{list}'");
    assert_near(&remove_curse(&sweep), &REMOVE_CURSE);

    let link = workdir.enter(&format!("{sweep} --link --save saved.toml")).ok();
    assert!(!link.contains('|'), "{link}");
    assert_near(&remove_curse(&format!("ask '{}'", link.trim())), &REMOVE_CURSE);
    workdir.enter("run saved.toml").ok();
    assert_near(&means(&workdir.read("out/saved/summary.csv"), "scroll of remove curse"), &REMOVE_CURSE);

    workdir.write("cases.csv", format!("known,dupe\n,false\n{list},false\n"));
    assert_near(&remove_curse(&format!("{ASKED} --cases cases.csv")), &REMOVE_CURSE);
    workdir.write("alone.csv", format!("known\nnone\n{list}\n"));
    assert_near(&remove_curse(&format!("{ASKED} --cases alone.csv")), &REMOVE_CURSE);

    for (format, bar) in [("wiki", "&#124;"), ("markdown", "\\|")] {
        let table = workdir.enter(&format!("{sweep} --format {format}")).ok();
        assert!(
            table.contains(&format!("scroll of enchant armor{bar}scroll of light{bar}wand of sleep")),
            "{table}"
        );
    }
}

const OWN: &str = r#"
event roll {
    param barred: list of ["one", "two", "three"] = none
    param at_least: 0..1000 = 0
    let face = 1d6
    given !(["one", "two", "three", "more"][min(face, 4) - 1] in barred), "every face is barred"
    given face >= at_least
    outcome face
    outcome share = 6 / (face - ("one" in barred))
}
event rare {
    param odds: 1.. = 10000
    given one_in(odds)
    outcome face = 1d6
}
"#;

#[test]
fn a_rules_condition_ends_the_plays_that_it_drops() {
    let workdir = Workdir::new();
    workdir.write("own.rules", OWN);
    let ask = |more: &str| format!("ask roll --rules own.rules --format csv trials=5000 {more}");
    assert_near(&means(&workdir.enter(&ask("'barred=one|three'")).ok(), "face"), &[17.0 / 4.0]);
    assert_near(&means(&workdir.enter(&ask("barred=one --given 'face < 4'")).ok(), "face"), &[2.5]);
    assert_near(&means(&workdir.enter(&ask("at_least=5 repeat=2")).ok(), "face"), &[11.0]);
    let never = workdir.enter(&ask("at_least=7"));
    assert!(never.code == Some(2) && never.stderr.contains("never"), "{}", never.stderr);
}

#[test]
fn trials_are_the_plays_that_are_kept_on_any_number_of_threads() {
    let workdir = Workdir::new();
    workdir.write("own.rules", OWN);
    let ask = |more: &str| {
        workdir
            .enter(&format!("ask rare odds=7 --rules own.rules trials=30001 seed=3 --format csv {more}"))
            .ok()
    };
    let summary = ask("--threads 1");
    assert_eq!((&*rows(&summary)[0]["trials"], &*rows(&summary)[0]["verdict"]), ("30001", "agrees"));
    assert_eq!(summary, ask("--threads 3"));
    let listed = rows(&ask("--raw"));
    let total: f64 = listed.iter().map(|row| number(row, "face")).sum();
    assert_near(&[listed.len() as f64, total / 30001.0], &[30001.0, number(&rows(&summary)[0], "mean")]);
}

#[test]
fn rare_evidence_bounds_the_simulation_and_leaves_the_exact_answer_whole() {
    let workdir = Workdir::new();
    workdir.write("own.rules", OWN);
    let found =
        rows(&workdir.enter("ask rare odds=100000,2000000000 --rules own.rules seed=1 --format csv").ok());
    for row in &found {
        assert_near(&[number(row, "exact_mean")], &[3.5]);
        assert!(row["note"].contains(&format!("kept only {} of the", row["trials"])), "{row:?}");
    }
    assert!((100.0..300.0).contains(&number(&found[0], "trials")) && found[1]["trials"] == "0", "{found:?}");
}
