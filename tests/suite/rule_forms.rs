//! Words, lists, pools and the other forms of real play. Every expected value is worked by hand.

use crate::language::{assert_mean, run};

#[track_caller]
fn assert_event(body: &str, outcome: &str, expected: f64) {
    assert_mean(&format!("{BLADES}\nevent e {{\n{body}\n}}"), "", outcome, expected);
}

const BLADES: &str = "table blades {
    | name   | aliases | damage | price | chance | edge  | parts |
    | dagger | dirk    | 1d4    | 4     | 12.5   | short | 1;2   |
    | katana |         | 1d10+1 | 80    | 50     | long  | 3     |
    | stick  |         | 2      |       | 0.5    | none  |       |
}";

#[test]
fn a_word_can_be_carried_round_a_loop() {
    // Two steps down a chain, each taken half of the time.
    let body = r#"var state = "fresh"; var before = "fresh"
        for turn in 1..20 {
            before = state
            if turn <= 2 && one_in(2) { state = match state { "fresh" => "stale", else => "rotten" } }
        }
        outcome before"#;
    for (word, chance) in [("fresh", 0.25), ("stale", 0.5), ("rotten", 0.25)] {
        assert_event(body, &format!("before_{word}"), chance);
    }
}

#[test]
fn a_function_can_return_a_drawn_word_or_a_number() {
    let rules = r#"fn either(a, b) { if one_in(4) { return a }; return b }
        event e { outcome x = either(0, 8); outcome y = either("Big wish", "no") }"#;
    assert_mean(rules, "", "x", 6.0);
    assert_mean(rules, "", "y_big_wish", 0.25);
    assert_mean(rules, r#"outcomes = { both = 'y == "no" && y_no && x' }"#, "both", 9.0 / 16.0);
    assert_mean(rules, r#"until = "y == 'big wish'""#, "tries", 4.0);
    assert_mean(rules, r#"outcomes = { size = 'x > 0 ? "big" : "small"' }"#, "size_small", 0.25);
    let only = run(rules, "only = 'y'").unwrap();
    assert!(only.outcome("y_no").is_some() && only.outcome("x").is_none());
}

#[test]
fn a_drawn_row_has_its_facts() {
    assert_event("outcome x = roll(blades[rn2(3)].damage)", "x", (2.5 + 6.5 + 2.0) / 3.0);
    assert_event("let b = blades[rn2(3)]; outcome x = given(b.price) ? b.price : 0", "x", 28.0);
    assert_event("outcome edge = blades[one_in(4) ? \"dirk\" : \"katana\"].edge", "edge_short", 0.25);
    assert_event("outcome x = blades[rn2(3)] > \"dagger\"", "x", 2.0 / 3.0);
    assert_event("outcome x = blades[rn2(3)] == blades[rn2(2)]", "x", 1.0 / 3.0);
    assert_event("outcome x = percent(blades[rn2(3)].chance)", "x", 0.21);
    assert_event("var n = 0; for part in blades[rn2(3)].parts { n += part }; outcome n", "n", 2.0);
    assert_event(
        "let parts = blades.katana.parts; var n = parts[0]; for part in parts { n += part }; outcome n",
        "n",
        6.0,
    );
    assert_event("let b = blades[rn2(3)]; give 2 b", "stick", 2.0 / 3.0);
    let weighted = "var b = none; draw row from any r in blades where given(r.price) by r.price { b = row }";
    assert_event(&format!("{weighted}; outcome b"), "b_dagger", 4.0 / 84.0);
}

#[test]
fn rows_named_by_numbers_are_found_by_those() {
    let table = "table t {\n| name | v |\n| -1 | 10 |\n| 1 | 20 |\n| 0 | 60 |\n}\n";
    assert_mean(&format!("{table}event e {{ outcome x = t[rn1(2, -1)].v + t[1].v }}"), "", "x", 55.0);
    let error = run(&format!("{table}event e {{ outcome x = t[rn2(3)].v }}"), "").unwrap_err();
    assert!(error.contains("-1..1"), "{error}");
}

#[test]
fn arrays_hold_numbers_words_and_other_arrays() {
    let shuffle = "var card = [0, 1, 2]
        for i in 0..1 { let j = rn1(3 - i, i); let held = card[i]; card[i] = card[j]; card[j] = held }
        outcome deranged = card[0] != 0 && card[1] != 1 && card[2] != 2";
    assert_event(shuffle, "deranged", 1.0 / 3.0);
    assert_event("var w = [\"a\"; 3]; w[rn2(3)] = \"b\"; outcome w0 = w[0]", "w0_b", 1.0 / 3.0);
    assert_event("var g = [[0; 3]; 2]; g[rn2(2)][rn2(3)] += 6; outcome x = g[1][2]", "x", 1.0);
    assert_event("var a = [1, 2]; let b = a; a[0] = 9; a = [a[1], a[0]]; outcome x = b[0] + a[1]", "x", 10.0);
    assert_event("let dice = [1d6; 2]; outcome same = dice[0] == dice[1]", "same", 1.0 / 6.0);
    assert_event("outcome x = [1d4, 10, 1d8][rn2(3)]", "x", 17.0 / 3.0);
    assert_mean(
        "var n = [0; 2]\nfn f() { n[rn2(2)] += 1 }\nevent e { f(); f(); outcome x = n[0] }",
        "",
        "x",
        1.0,
    );
}

#[test]
fn pools_keep_the_best_or_the_worst() {
    assert_event("outcome x = 2d6kh1", "x", 161.0 / 36.0);
    assert_event("outcome x = 2D6KL", "x", 91.0 / 36.0);
    assert_event("outcome x = highest(1, rnd(2), rn2(2))", "x", 5.0 / 8.0);
    assert_event("let bonus = rn2(2); outcome x = lowest(2, 2, 1d4 + bonus)", "x", 6.0);
}

#[test]
fn a_decimal_is_an_exact_chance() {
    assert_event("let p = 0.125; outcome x = percent(p)", "x", 0.00125);
    assert_event("outcome x = one_in(one_in(2) ? 2.5 : 1.25)", "x", 0.6);
    assert_event("outcome x = percent(100.5) + one_in(1.0)", "x", 2.0);
}

#[test]
fn continue_and_break_end_what_they_should() {
    let body = "if i == 2 { continue }; if i == 5 { break }; if one_in(2) { continue }; n += i";
    for range in ["1..6", "1..60", "[1, 2, 3, 4, 5, 6]"] {
        assert_event(&format!("var n = 0; for i in {range} {{ {body} }}; outcome n"), "n", 4.0);
    }
    assert_event("outcome x = sqrt(rnd(9))", "x", 16.0 / 9.0);
}

#[test]
fn the_value_is_worked_out_before_the_old_one_is_read() {
    assert_mean("var g = 1\nfn f() { g = 10; return 2 }\nevent e { g += f(); outcome g }", "", "g", 12.0);
}

#[test]
fn a_rule_can_change_a_parameter_for_all_that_it_calls() {
    let rules = "fn twice() { return 2 * luck }
        event inner { outcome y = twice() }
        event e { let before = twice(); luck += 1d2; param.luck *= 2; outcome x = twice() + play inner().y - before }";
    assert_mean(rules, "params = { luck = 1 }", "x", 18.0);
    assert_eq!(run(rules, "params = { luck = 1 }").unwrap().param("luck").unwrap(), "1");
    let words = r#"event e { param buc; if one_in(4) { buc = "cursed" }; outcome x = buc < "uncursed" }"#;
    assert_mean(words, "", "x", 0.25);
}

#[test]
fn a_played_event_takes_a_drawn_word_and_gives_one() {
    let rules = r#"event inner {
            param blade: blades
            param price: 0.. = blade.price
            outcome worth = price > 10 ? "dear" : "cheap"
        }
        event e { outcome x = play inner(blade: blades[rn2(2)]).worth }"#;
    assert_mean(&format!("{BLADES}\n{rules}"), "", "x_dear", 0.5);
}

#[test]
fn a_rule_can_ask_for_its_game() {
    let rules = r#"game mine extends "3.6" {}
        event e { outcome x = match game { "NetHack 3.6" => 1, "mine" => 2, else => 3 } }"#;
    for (game, expected) in [("3.6.7", 1.0), ("mine", 2.0), ("slashem", 3.0)] {
        assert_mean(rules, &format!("game = '{game}'"), "x", expected);
    }
}

#[test]
fn where_takes_any_condition_on_the_row() {
    let rules = format!(
        "{BLADES}\nfn is_dear(blade) {{ return blade.price > 3 }}
        event e {{ ## Only a dear one.\nparam b: blades where price && is_dear(b) && edge != \"long\"; outcome x = b.price }}"
    );
    assert_mean(&rules, "params = { b = '*' }", "x", 4.0);
    let error = run(&rules, "params = { b = 'katana' }").unwrap_err();
    assert!(error.contains("takes dagger"), "{error}");
}

#[test]
fn a_scenario_brings_parameters_of_its_own() {
    let rules = "event e { outcome x = 1d6 }";
    let keys =
        "outcomes = { high = 'strict ? x > least : x >= least' }\nparams = { least = 5, strict = true }";
    assert_mean(rules, keys, "high", 1.0 / 6.0);
    let error = run("event e { outcome total = 1d6 }", "given = 'totl > 1'").unwrap_err();
    assert!(error.contains("did you mean \"total\""), "{error}");
}
