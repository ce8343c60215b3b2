//! What people type that C would read otherwise, or not at all: each gives what was meant, or says what to write.

use luckstone::Point;

use crate::library::points;

/// The exact mean of the first outcome at each point.
fn means(scenario: &str, rules: &str) -> Result<Vec<f64>, String> {
    let text = format!("rules = 'own.rules'\nseed = 1\ntrials = 20_000\n{scenario}");
    let files = [("own.rules", rules), ("cases.csv", "d1,d2\n30,4\n")];
    let mean = |point: &Point| {
        assert_eq!(point.outcomes()[0].engines_agree(), Some(true), "{scenario}");
        point.outcomes()[0].exact_mean().unwrap()
    };
    Ok(points(&text, &files)?.iter().map(mean).collect())
}

#[track_caller]
fn assert_means(scenario: &str, rules: &str, expected: &[f64]) {
    let found = means(scenario, rules).unwrap_or_else(|error| panic!("{error}"));
    let are_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-9);
    assert!(are_near && found.len() == expected.len(), "{scenario}: {found:?}");
}

#[track_caller]
fn assert_expr(expr: &str, expected: f64) {
    assert_means(&format!("expr = '{expr}'"), "", &[expected]);
}

#[track_caller]
fn assert_refused(scenario: &str, rules: &str, phrase: &str) {
    let error = means(scenario, rules).expect_err(scenario);
    assert!(error.contains(phrase), "{error}");
}

#[test]
fn a_chain_of_comparisons_draws_each_part_once() {
    assert_expr("10 <= 3d6 <= 12", 79.0 / 216.0);
    assert_expr("12 >= 3d6 > 9", 79.0 / 216.0);
    assert_expr("1d6 == 1d6 == 1d6", 1.0 / 36.0);
    assert_expr("1d6 < 1d6 < 1d6 < 1d6", 15.0 / 1296.0);
    assert_expr("(10 <= 3d6) <= 12", 1.0);
    assert_means("expr = '1d6'\ngiven = '2 < value < 5'", "", &[3.5]);
    assert_means("expr = '1d6'\nuntil = '2 < value < 5'", "", &[3.0]);
    let rules = r#"event e { param skill; outcome x = "unskilled" < skill < "expert" }"#;
    assert_means("event = 'e'\nparams.skill = '*'", rules, &[0.0, 1.0, 1.0, 0.0]);
    for unclear in ["1 < 1d6 == 3", "1d6 != 1d6 != 1d6", "1d6 == 1d6 < 4"] {
        assert_refused(&format!("expr = '{unclear}'"), "", "two ways");
    }
}

#[test]
fn a_claim_has_chains_and_real_division() {
    let claim = "value=2 <= n <= 3 ? 1/2 : 0";
    let args = ["ask", "n in [2, 3] && one_in(2)", "n=1..4", "--claim", claim, "--strict"];
    crate::workdir::Workdir::new().ok(&args);
}

#[test]
fn a_fraction_is_exact_as_a_chance_and_refused_elsewhere() {
    assert_expr("one_in(128/3)", 3.0 / 128.0);
    assert_expr("percent(100 / 3)", 1.0 / 3.0);
    assert_expr("percent(100 * 3/128)", 3.0 / 128.0);
    assert_expr("12/4 + 1d2 * 3/2", 3.0 + 2.0);
    assert_means("expr = 'n / 2'\nparams.n = 7", "", &[3.0]);
    for (expr, advice) in [
        ("1/100", "`one_in(100)`"),
        ("3 / 128", "`one_in(128/3)`"),
        ("one_in(1/100)", "`one_in(100)`"),
        ("percent(3/128 * 100)", "`one_in(128/3)`"),
        ("rn2(100) < 1/2", "`x * 2 < 1`"),
        ("3/2 * 1d6", "`x * 3 / 2`"),
        ("rnd(25/(1+1))", "`12`"),
    ] {
        assert_refused(&format!("expr = '{expr}'"), "", advice);
    }
    assert_refused("event = 'e'", "event e { outcome x = 1/3 }", "`one_in(3)`");
    assert_means("event = 'e'", "event e { outcome x = 7 / 2 }", &[3.0]);
}

#[test]
fn a_word_that_a_value_can_never_be_is_refused() {
    for (test, meant) in [
        (r#"w == "wsih""#, "\"wish\""),
        (r#""tmae" != w"#, "\"tame\""),
        (r#"w in ["tame", "wsih"]"#, "\"wish\""),
        (r#"match w { "wsih" => 1, else => 0 }"#, "\"wish\""),
        ("is_wish(w)", "\"wish\""),
        (r#"0 && monsters.jackal.size == "hug""#, "\"huge\""),
    ] {
        let rules = format!(
            "fn is_wish(w) {{ return w == 'whish' }}\nevent e {{ let w = rn2(2) ? 'wish' : 'tame'; outcome x = {test} }}"
        );
        assert_refused("event = 'e'", &rules, meant);
    }
    let general = "fn worth(w) { return match w { 'gem' => 5, 'rock' => 1 } }";
    assert_means("expr = 'worth(\"gem\")'", general, &[5.0]);
}

#[test]
fn a_word_that_one_of_the_games_has_is_no_slip() {
    let rules = "event e { outcome x = monsters[rn2(2)] != 'displacer beast' }";
    let scenario = |games: &str| format!("event = 'e'\ngame = {games}");
    assert_means(&scenario("['3.6', '5.0']"), rules, &[1.0, 1.0]);
    assert_refused(&scenario("['3.4.3', '3.6']"), rules, "never \"displacer beast\"");
}

#[test]
fn a_definition_that_changes_nothing_in_its_game_is_refused() {
    let game = |body: &str| format!("game mine extends '3.6' {{\n{body}\n}}");
    let scenario = "expr = 'throne_wish_odds()'\ngame = 'mine'";
    for (body, advice) in [
        ("fn throne_wish_odds() { return 5 }", "`override fn throne_wish_odds`"),
        ("fn throne_wish_odd() { return 5 }", "\"throne_wish_odds\""),
        ("fn throne_wish_odds() { return base() + 1 }", "`override`"),
        ("param luck: -13..13 = 5\noverride fn throne_wish_odds() { return luck }", "`override param luck`"),
        ("table monsters {\n| name | mr |\n| Archon | 0 |\n}", "`amend table monsters`"),
        ("let odds = 5", "no rule uses it"),
        ("override fn swing() { return 1 }", "`swing_at_target`"),
        ("override fn attack_round(ac) { return 1 }", "`round_of_attacks`"),
    ] {
        assert_refused("event = 'throne'\ngame = 'mine'", &game(body), advice);
    }
    let helper = "fn scaled(x) { return 2 * x }";
    let user = "override fn throne_wish_odds() { return scaled(4) }";
    assert_means(scenario, &game(&format!("{helper}\n{user}")), &[8.0]);
    assert_means("expr = 'scaled(3)'\ngame = 'mine'", &game(helper), &[6.0]);
    let with_heir = format!("{}\ngame heir extends 'mine' {{ {user} }}", game(helper));
    assert_means("expr = '3'\ngame = 'mine'", &with_heir, &[3.0]);
}

#[test]
fn an_override_of_a_swing_or_a_round_holds_for_all_parameters() {
    let rules =
        "override fn swing_at_target() { return 7 }\noverride fn round_of_attacks(total) { return 3 }";
    let melee = "event = 'melee'\nonly = 'damage'\nparams.weapon = ['dagger', 'Excalibur']";
    assert_means(melee, rules, &[7.0, 7.0]);
    let round = "event = 'monster_attack'\nonly = 'damage'\nparams.monster = ['tiger', 'soldier ant']";
    assert_means(round, rules, &[3.0, 3.0]);
    let fight =
        "event = 'protection_fight'\nonly = 'damage'\nparams = { monster = 'tiger', hp = 50, turns = 4 }";
    assert_means(fight, rules, &[12.0]);
}

#[test]
fn the_book_of_protection_follows_the_shared_rules() {
    let rules = "override fn weight_at_depth(object, level) { return object == 'spellbook of protection' }
        override fn ink_needed(base_cost) { return 9 }";
    assert_means("event = 'protection_book_random'\nparams.source = 'book'", rules, &[1.0]);
    assert_means("event = 'protection_book_write'", rules, &[9.0]);
    let game = "game mine extends '3.6' { offers protection_book_write }";
    assert_means("event = 'protection_book_write'\ngame = 'mine'", game, &[7.0]);
}

#[test]
fn a_default_keeps_its_base_in_an_amended_event() {
    let rules = "param n: 1..9 = 3\nevent e { param n: 1..9 = base() + 1; outcome x = n }\namend event e { }";
    assert_means("event = 'e'", rules, &[4.0]);
}

#[test]
fn a_table_that_replaces_another_has_only_its_own_columns() {
    let rules = "override table monsters {\n| name | mr |\n| bandersnatch | 10 |\n}";
    assert_refused("event = 'monster_attack'\nparams.monster = 'bandersnatch'", rules, "has no column");
}

#[test]
fn dice_are_read_as_players_write_them() {
    let best_three_of_four = 15869.0 / 1296.0;
    for (expr, mean) in [
        ("d8 + D20 + 2D6", 4.5 + 10.5 + 7.0),
        ("d% <= 45", 0.45),
        ("2d% - d%-1", 49.5),
        ("4d6dl1", best_three_of_four),
        ("4d6d1", best_three_of_four),
        ("4d6k3", best_three_of_four),
        ("4D6DH", 21.0 - best_three_of_four),
        ("3d6!=10", 189.0 / 216.0),
        ("d6!=1", 5.0 / 6.0),
    ] {
        assert_expr(expr, mean);
    }
    assert_means("event = 'e'", "event e { give d4 'arrow' }", &[2.5]);
    assert_means("expr = 'roll(t.a.hit)'", "table t {\n| name | hit |\n| a | d8+1 |\n}", &[5.5]);
    for (word, mean) in [("d20", "10.5"), ("D20", "10.5"), ("d%", "50.5")] {
        let workdir = crate::workdir::Workdir::new();
        assert!(workdir.write("own.rules", "").ok(&["ask", word, "--rules", "own.rules"]).contains(mean));
    }
}

#[test]
fn a_users_own_name_is_no_die() {
    assert_means("event = 'e'", "event e { let d8 = 3; let d = 7; outcome x = d8 + d%4 }", &[6.0]);
    assert_means("expr = 'd8'", "let d8 = 3", &[3.0]);
    assert_means("expr = 'd1 + d2 + adv'\nparams = { d1 = 30, d2 = 4, adv = 1 }", "", &[35.0]);
    assert_means("expr = 'd1 + d2'\ncases = 'cases.csv'", "", &[34.0]);
}

#[test]
fn the_advice_on_other_dice_gives_what_was_meant() {
    for (expr, advice, mean) in [
        ("3d6!", "exploding(3, 6, 6)", 3.0 * 3.5 * 6.0 / 5.0),
        ("d10!9", "exploding(1, 10, 9)", 5.5 * 10.0 / 8.0),
        ("2d6r1", "rerolled(2, 6, 1)", 2.0 * (3.5 + 20.0) / 6.0),
        ("2d6r1", "(2d5 + 2)", 8.0),
        ("2d6ro2", "rerolled(2, 6, 2)", 2.0 * (7.0 + 18.0) / 6.0),
        ("2d4r2kh1", "highest(1, 2, (1d2 + 2))", 3.75),
        ("4dF", "(4d3 - 8)", 0.0),
        ("dF", "(1d3 - 2)", 0.0),
        ("1d20+5 adv", "2d20kh1", 13.825),
        ("d12 with disadvantage", "2d12kl1", 650.0 / 144.0),
        ("dis d20", "2d20kl1", 7.175),
        ("adv", "2d20kh1", 13.825),
        ("adv(1d4+1)", "highest(1, 2, 1d4+1)", 50.0 / 16.0 + 1.0),
        ("2d2 adv", "highest(1, 2, 2d2)", 54.0 / 16.0),
    ] {
        assert_refused(&format!("expr = '{expr}'"), "", &format!("`{advice}`"));
        assert_expr(advice, mean);
    }
}

#[test]
fn roles_races_and_alignments_go_by_their_codes() {
    for (scenario, code, word) in [
        ("event = 'level_up_hp'\nparams.role", "Wiz", "wizard"),
        ("event = 'level_up_hp'\nparams.race", "Dwa", "dwarf"),
        ("event = 'attribute_max'\ngame = 'brass'\nparams.role", "Med", "medium"),
        ("event = 'protection_book_start'\ngame = 'slashem'\nparams.role", "Mon", "monk"),
        ("event = 'pw_regen'\ngame = 'dnethack'\nparams.role", "Mad", "madman"),
        ("event = 'mysterious_force'\nparams.alignment", "Law", "lawful"),
    ] {
        let expected = means(&format!("{scenario} = '{word}'"), "").unwrap_or_else(|error| panic!("{error}"));
        assert_means(&format!("{scenario} = '{code}'"), "", &expected);
    }
    let rules = "event e { param w: ['male', 'female', 'neutral', 'neuter']; outcome x = w == 'female' }";
    assert_means("event = 'e'\nparams.w = ['Fem', 'Mal']", rules, &[1.0, 0.0]);
    assert_refused("event = 'e'\nparams.w = 'Neu'", rules, "cannot be \"Neu\"");
}

#[test]
fn another_release_is_told_which_one_the_rules_are() {
    for (game, release) in [
        ("3.6.0", "release 3.6.7"),
        ("NetHack 3.4.1", "release 3.4.3"),
        ("360", "release 3.6.7"),
        ("EvilHack 0.8.4", "release 0.9.3"),
        ("3.7.1", "NetHack 5.0"),
    ] {
        assert_refused(&format!("expr = '1'\ngame = '{game}'"), "", release);
    }
    assert_means("expr = '1'\ngame = 'EvilHack 0.9.3'", "", &[1.0]);
}
