//! Games: their names, what each refuses, effects, and a user's own.

use luckstone::{Point, Scenario};

use crate::library::points;
use crate::workdir::Workdir;

fn run(keys: &str, params: &str, rules: &str) -> Result<Vec<Point>, String> {
    let text = format!("{keys}\nrules = 'own.rules'\nmethod = 'exact'\nparams = {{ {params} }}");
    points(&text, &[("own.rules", rules)])
}

#[track_caller]
fn assert_means(keys: &str, params: &str, rules: &str, outcome: &str, expected: &[f64]) {
    let points = run(keys, params, rules).unwrap_or_else(|error| panic!("{error}"));
    let means: Vec<f64> =
        points.iter().map(|point| point.outcome(outcome).unwrap().exact_mean().unwrap()).collect();
    assert!(
        means.len() == expected.len() && means.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-11),
        "{means:?}, not {expected:?}"
    );
}

#[track_caller]
fn assert_refused(keys: &str, params: &str, rules: &str, phrases: &[&str]) {
    let error = run(keys, params, rules).expect_err("it should be refused");
    assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{error}");
}

#[test]
fn games_go_by_the_names_that_players_write() {
    let names = r#"game = ["SLASH'EM", "Hack’EM", "dNetHack", "NetHack Fourk", "3.6.7", "5.0.0", "NetHack 3.4.3", "brass"]"#;
    let points = run(&format!("expr = '1'\n{names}"), "", "").unwrap();
    let found: Vec<_> = points.iter().map(Point::game).collect();
    assert_eq!(
        found,
        ["slashem", "hackem", "dnethack", "fourk", "nethack-3.6", "nethack-5.0", "nethack-3.4.3", "brass"]
    );
    assert_eq!(run("expr = '1'\ngame = 5", "", "").unwrap()[0].game(), "nethack-5.0");
    assert_refused("expr = '1'\ngame = 3.7", "", "", &["released as NetHack 5.0"]);
}

#[test]
fn a_monster_is_found_by_its_older_or_newer_name() {
    for name in ["gnome lord", "gnome leader"] {
        let points =
            run("event = 'resist'\ngame = ['3.6', '5.0', 'evilhack']", &format!("monster = '{name}'"), "")
                .unwrap();
        let found: Vec<_> = points.iter().map(|point| point.param("monster").unwrap()).collect();
        assert_eq!(found, ["gnome lord", "gnome leader", "gnome noble"]);
    }
}

#[test]
fn what_was_not_checked_is_refused_and_the_games_that_have_it_are_named() {
    let vanilla = "nethack-3.4.3, nethack-3.6 and nethack-5.0";
    for (keys, params) in [
        ("event = 'rnz'\ngame = 'slashem'", "x = 3"),
        ("event = 'death_drop'\ngame = 'brass'", "monster = 'jackal'"),
        ("event = 'resist'\ngame = 'fourk'", "monster = 'jackal', delivery = 'ray', damage = 3"),
        ("event = 'resist'\ngame = ['5.0', 'fourk']", "monster = 'jackal', effect = 'force bolt'"),
        ("event = 'attribute_effects'\ngame = 'hackem'\nonly = 'hp_bonus'", ""),
    ] {
        assert_refused(keys, params, "", &["not been checked", vanilla]);
    }
    assert_refused(
        "event = 'resist'\ngame = 'evilhack'",
        "monster = 'jackal', source = 'polytrap'",
        "",
        &["not been checked"],
    );
    assert_refused("expr = 'rnz(350)'\ngame = 'slashem'", "", "", &["`rnz` has not been checked"]);

    let ran = Workdir::new().run(&["ask", "protection_decay", "turns=5", "game=fiqhack"]);
    assert!(ran.code == Some(0) && !ran.stdout.contains("pw_spent"));
    assert!(ran.stderr.contains("pw_spent") && ran.stderr.contains("slashem"), "{}", ran.stderr);
}

#[test]
fn one_sweep_spans_games_whose_parameters_differ() {
    let params = "mr = 50, monster_level = 10, skill = ['unskilled', 'expert']";
    assert_means(
        "event = 'resist'\ngame = ['3.6', 'fiqhack']",
        params,
        "",
        "resisted",
        &[50.0 / 102.0, 50.0 / 95.0, 50.0 / 120.0],
    );
}

#[test]
fn events_without_measured_figures_follow_their_sheets() {
    let rod = "event = 'rod_protection'\ngame = 'notdnethack'";
    assert_means(rod, "xl = 8, turns = [99, 100, 119, 120, 500]", "", "spell_ac", &[4.0, 3.0, 3.0, 2.0, 0.0]);
    assert_means(rod, "xl = 8, skill = 'expert', turns = [149, 150]", "", "spell_ac", &[3.0, 2.0]);
    let start = "event = 'protection_book_start'\ngame = ['slashem', 'slashthem']";
    assert_means(start, "role = ['monk', 'wizard']", "", "has_book", &[1.0 / 3.0, 0.0, 1.0 / 3.0, 0.0]);
    assert_refused(start, "role = 'valkyrie'", "", &["slashthem", "not been checked"]);
}

#[test]
fn an_effect_picks_its_source_its_rounding_and_what_blocks_it() {
    let keys = "event = 'resist'\ngame = '3.6'";
    let with = |effect: &str| {
        format!(
            "mr = 50, monster_level = 10, xl = 20, damage = 7, magic_resistant = [false, true], effect = '{effect}'"
        )
    };
    let (wand, spell, scroll, potion, weapon) = (50.0 / 102.0, 50.0 / 110.0, 50.0 / 99.0, 50.0 / 96.0, 0.5);
    for (effect, unaffected, damage) in [
        ("wand of polymorph", [wand, 1.0], [7.0 * (1.0 - wand), 0.0]),
        ("scroll of taming", [scroll, scroll], [7.0 * (1.0 - scroll); 2]),
        ("force bolt", [0.0, 1.0], [7.0 - 3.0 * spell, 0.0]),
        ("wand of cold", [0.0, 0.0], [7.0 - 4.0 * wand; 2]),
        ("drain life", [0.0, 0.0], [14.0 - 10.0 * spell; 2]),
        ("potion of sickness", [potion * potion; 2], [7.0; 2]),
        ("Magicbane scare", [weapon / 2.0; 2], [7.0 * (1.0 - weapon / 2.0); 2]),
        ("wand of death", [0.0, 1.0], [7.0, 0.0]),
        ("level teleporter", [0.0, 0.0], [7.0; 2]),
    ] {
        assert_means(keys, &with(effect), "", "unaffected", &unaffected);
        assert_means(keys, &with(effect), "", "damage", &damage);
    }
    assert_means("event = 'resist'", &with("potion of sickness"), "", "resisted", &[0.0; 2]);
    assert_means(keys, "monster = 'gray dragon', effect = 'polymorph trap'", "", "unaffected", &[1.0]);
    assert_refused(
        keys,
        "monster = 'Archon', effect = 'force bolt', source = 'wand'",
        "",
        &["`effect` sets `source`"],
    );
}

#[test]
fn every_monster_and_word_can_be_asked_for() {
    for (event, params) in [
        ("resist", "monster = '*'"),
        ("conflict", "monster = '*'"),
        ("death_drop", "monster = '*'"),
        ("random_drop", "monster = '*'"),
        ("monster_attack", "monster = '*'"),
        ("starting_inventory", "monster = '*'"),
        ("player_monster_inventory", "monster = '*', astral = true"),
        ("melee", "weapon = '*', large = '*'"),
        ("melee", "monster = '*', weapon = 'Vorpal Blade', buc = 'blessed'"),
        ("monster_hp", "monster = '*'"),
        ("use_on", "monster = '*'"),
        ("use_on", "effect = '*'"),
    ] {
        let scenario =
            Scenario::parse(&format!("event = '{event}'\ngame = '*'\nparams = {{ {params} }}")).unwrap();
        assert_eq!(scenario.check().map_err(|error| error.to_string()), Ok(()), "{event}");
    }
    assert!(run("event = 'resist'\ngame = ['3.6', '5.0']", "monster = 'Archon', effect = '*'", "").is_ok());
}

const MINE: &str = r#"
game mine extends "5.0" {
    override fn attack_level() { return base() + 10 }
    amend table monsters {
        | name       | like | mr |
        | Archon     |      | 40 |
        | elder lich | lich | 60 |
    }
}
game yours extends "mine" {
    override event foocubus { outcome good = 1d4 == 1 }
}"#;

#[test]
fn a_users_game_stands_beside_its_base() {
    assert_means(
        "event = 'resist'\ngame = ['5.0', 'mine']",
        "monster = 'Archon'",
        MINE,
        "resisted",
        &[80.0 / 93.0, 40.0 / 103.0],
    );
    assert_means(
        "event = 'resist'\ngame = 'yours'",
        "monster = 'elder lich'",
        MINE,
        "resisted",
        &[60.0 / 111.0],
    );
    assert_means("event = 'foocubus'\ngame = ['mine', 'yours']", "", MINE, "good", &[21.0 / 35.0, 0.25]);
}

#[test]
fn only_an_explicit_override_changes_the_built_in_rules() {
    let always = "fn one_in(n) { return true }";
    assert_means("expr = 'one_in(9)'", "", always, "value", &[1.0]);
    assert_means("expr = 'rne(2) > 1'", "", always, "value", &[0.5]);
    assert_means("expr = 'rne(2) > 1'", "", &format!("override {always}"), "value", &[1.0]);
}

#[test]
fn overriding_what_does_not_exist_is_an_error() {
    let keys = "event = 'foocubus'\ngame = 'mine'";
    let game = |body: &str| format!("game mine extends \"5.0\" {{\n{body}\n}}");
    assert_refused(
        keys,
        "",
        &game("override fn atack_level() { return 1 }"),
        &["own.rules:2", "attack_level"],
    );
    assert_refused(keys, "", &game("override fn attack_level(n) { return n }"), &["fn attack_level()"]);
    assert_refused(keys, "", &game("amend table monsters {\n| name | base_levl |\n}"), &["base_level"]);
}

#[test]
fn what_the_rules_against_monsters_leave_out_is_refused_with_the_reason() {
    for (event, params, reason) in [
        ("use_on", "effect = 'broken wand of sleep'", "explodes"),
        ("monster_attack", "monster = 'lich'", "spellcasters"),
        ("monster_attack", "monster = 'soldier', monster_weapon = 'Excalibur'", "Artifacts"),
        ("monster_hp", "monster = 'red dragon', monster_level = 0", "at least 1"),
        ("melee", "monster = 'jackal', large = true", "`monster` sets `large`"),
        ("melee_kill", "monster = 'shade'", "cannot hurt"),
        ("melee_kill", "monster = 'shade', weapon = 'Frost Brand'", "cannot hurt"),
        (
            "melee_kill",
            "monster = 'blue dragon', weapon = 'Mjollnir', enchantment = -4, xl = 30",
            "cannot hurt",
        ),
        // Only a 1 hits, and a 1 strikes at a neck that is not there.
        ("melee_kill", "monster = 'acid blob', weapon = 'Vorpal Blade', ac = -6", "no swing can hit"),
    ] {
        assert_refused(&format!("event = '{event}'"), params, "", &[reason]);
    }
    assert_refused("event = 'random_drop'\nonly = 'diamond'", "monster = 'jackal'", "", &["diamond"]);
}

#[test]
fn a_users_monster_needs_only_the_columns_of_plain_attacks() {
    let rows =
        "{\n| name | base_level | fixed_level | plain_melee | melee |\n| bandersnatch | 1 | | true | 3 |\n}";
    let rules = format!("amend table monsters {rows}");
    // The blow lands if a d20 is below 10 + 1 + 0.
    assert_means("event = 'monster_attack'", "monster = 'bandersnatch', ac = 0", &rules, "damage", &[1.5]);
    // The swing hits if a d20 is below 1 + 5 + 1 + 1.
    assert_means("event = 'melee'", "", &rules, "hit", &[0.35]);
}

#[test]
fn an_override_of_the_shared_size_reaches_melee() {
    // A swing hits 7 times in 20. A long sword does 1d8 to a small target, and 1d12 to a large one.
    let rules = "override param large: bool = true";
    assert_means("event = 'melee'", "", "", "damage", &[0.35 * 4.5]);
    assert_means("event = 'melee'", "", rules, "damage", &[0.35 * 6.5]);
    assert_means("event = 'melee'", "monster = 'jackal', ac = 5", rules, "damage", &[0.35 * 4.5]);
}
