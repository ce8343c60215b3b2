//! A player's words lead to their own question, and whatever was lost on the way is said.

use std::collections::BTreeSet;

use crate::workdir::Workdir;

/// The commands that a text offers.
pub fn commands(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| line.starts_with("luckstone ask")).collect()
}

/// The first suggestion, on one line.
fn first(args: &[&str]) -> String {
    let found = Workdir::new().ok(&[&["search"], args].concat());
    found.split("\n\n").next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_search_leads_to_its_question() {
    let workdir = Workdir::new();
    let fault = |(words, wanted): (&str, &str)| {
        let ran = workdir.run(&["search", words]);
        let offered = match commands(&ran.stdout).first() {
            Some(command) => shlex::split(command).unwrap().split_off(2),
            None if ran.code == Some(2) && ran.stderr.contains("no event covers") => {
                vec!["nothing".to_owned()]
            }
            None => return Some(format!("{words}: {}", ran.stderr)),
        };
        let expected = shlex::split(wanted.trim_end_matches("...")).unwrap();
        let [has, needs] = [&offered, &expected].map(BTreeSet::from_iter);
        let fits = has == needs || (wanted.ends_with("...") && has.is_superset(&needs));
        (!fits).then(|| format!("{words}: {}", offered.join(" ")))
    };
    let lines =
        include_str!("../searches.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let faults: Vec<_> = lines.map(|line| line.split_once(" -> ").unwrap()).filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_command_that_is_offered_runs() {
    let workdir = Workdir::new();
    for words in
        ["tame medusa", "soldier carries wand of death", "conflict slash'em", "3d6 >= 15", "wish 3.6"]
    {
        for command in commands(&workdir.ok(&["search", words])) {
            workdir.enter(&format!("{command} --trials 200")).ok();
        }
    }
}

#[test]
fn what_is_not_as_the_words_said_gets_a_remark() {
    for (words, remark) in [
        ("tame medusa 7", "Not used: \"7\"."),
        ("pray luck 5 turns 300", "Not used: \"luck 5\"."),
        ("buy protection with 4k gold", "\"4k gold\" was not used"),
        ("tame archon xl 50", "\"xl 50\" was not used: xl cannot be 50"),
        ("tame a dragon", "\"dragon\" was not used"),
        ("2d6 fireball", "Not used: \"fireball\"."),
        ("survive a dwarf with a mattock", "is taken for weapon. If it is the monster_weapon, set that"),
        ("safe to pray", "Only an example, so put in your own: turns and trouble."),
        ("death drop luck 13", "Only an example, so put in your own: monster."),
        ("pray slashem", "for SLASH'EM, or does not exist there. The answer is for NetHack 5.0 instead."),
        ("pray 3.7", "3.7 was released as NetHack 5.0"),
    ] {
        let found = first(&[words]);
        assert!(found.contains(remark), "{words}: {found}");
    }
    assert!(first(&["pray", "--game", "slashem"]).contains("does not exist there"));
    assert!(first(&["I prayed 300 turns ago"]).ends_with("turns=300"));
    assert!(first(&["rothe", "hits", "me", "AC", "-10"]).ends_with("ac=-10"));
}

#[test]
fn a_search_that_is_too_long_is_refused() {
    let ran = Workdir::new().run(&["search", &"tame ".repeat(100)]);
    assert!(ran.code == Some(2) && ran.stderr.contains("at most 300 characters"), "{}", ran.stderr);
}

#[test]
fn a_name_that_is_no_event_ends_in_what_a_search_finds() {
    let workdir = Workdir::new();
    for args in [&["ask", "pray"][..], &["ask", "taming"], &["show", "Archon"], &["ask", "tame", "medusa"]] {
        let (ran, found) = (workdir.run(args), workdir.ok(&[&["search"], &args[1..]].concat()));
        let offered = commands(&ran.stderr);
        assert!(ran.code == Some(2) && ran.stderr.matches("error:").count() == 1, "{}", ran.stderr);
        assert!(!offered.is_empty() && commands(&found).starts_with(&offered), "{}", ran.stderr);
    }
    assert!(workdir.run(&["ask", "pray", "turns=300"]).stderr.contains("ask prayer_timeout turns=300\n"));
}

#[test]
fn a_users_events_games_phrases_and_nicknames_are_known() {
    let workdir = Workdir::new();
    let rules = r#"
        amend table nicknames {
            | name       | aliases |
            | portcullis | porty   |
        }
        game castlehack extends "5.0" {
            ## Does the gate rise?
            ##
            ## Keywords: portcullis
            event winch {
                param men "men at the winch" or "N guards": 1..9 = 1
                param rope: ["hemp", "silk"] = "hemp"
                param oiled: bool = true
                outcome rises = rn2(20) < men + oiled + (rope == "silk")
            }
        }"#;
    workdir.write("my.rules", rules);
    for (words, asked) in [
        (
            "porty 4 guards silk, not oiled",
            "winch game=castlehack --rules my.rules men=4 rope=silk oiled=false",
        ),
        ("throne luck 3 castlehack", "throne game=castlehack --rules my.rules luck=3"),
    ] {
        let found = workdir.ok(&["search", words, "--rules", "my.rules"]);
        let [offered, asked] = [&commands(&found)[0]["luckstone ask ".len()..], asked]
            .map(|line| BTreeSet::from_iter(line.split(' ')));
        assert_eq!(offered, asked);
    }
}
