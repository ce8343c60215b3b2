//! The rule language beyond its kernel, which the property tests cover.

use luckstone::{Point, Scenario};

use crate::library::points;

pub fn run(rules: &str, keys: &str) -> Result<Point, String> {
    let text = format!("rules = 'own.rules'\nevent = 'e'\nseed = 1\ntrials = 20_000\n{keys}");
    let files = [("own.rules", rules), ("facts.csv", "name;sides\nsmall;4\nbig;12\n")];
    Ok(points(&text, &files)?.remove(0))
}

#[track_caller]
pub fn assert_mean(rules: &str, keys: &str, outcome: &str, expected: f64) {
    let point = run(rules, keys).unwrap_or_else(|error| panic!("{error}"));
    let outcome = point.outcome(outcome).unwrap();
    assert!((outcome.exact_mean().unwrap() - expected).abs() < 1e-10, "{:?}", outcome.exact_mean());
    assert_eq!(outcome.engines_agree(), Some(true));
}

#[test]
fn operators_bind_as_in_c() {
    for (value, expected) in [
        ("2 + 3 * 4 - 10 - 1", 3.0),
        ("(1 < 2) == 1", 1.0),
        ("0 && 1 || 1", 1.0),
        ("0 ? 1 : 0 ? 2 : 3", 3.0),
        ("-7 / 2 + -7 % 2", -4.0),
        ("!0 + 1", 2.0),
    ] {
        assert_mean(&format!("event e {{ outcome x = {value} }}"), "", "x", expected);
    }
}

#[test]
fn words_that_are_not_reserved_are_free_for_users() {
    let rules = "fn give(match) { return match + 1 }
        event e {
            param table: 1..9 = 2
            var draw = give(table); var items = 1; let play = 4; let game = 1; var require = 0
            for match in 1..play { if match { draw += match } }
            items += game; require = items
            outcome x = draw + require
        }";
    assert_mean(rules, "", "x", 15.0);
}

#[test]
fn a_counter_can_run_up_to_the_largest_number() {
    assert_mean(
        "event e { var n = 0; for i in 2147483638..2147483647 { n += 1 }; outcome n }",
        "",
        "n",
        10.0,
    );
}

#[test]
fn match_takes_the_first_arm_that_fits() {
    assert_mean(
        "event e { outcome x = match 1d10 { ..2, 10 => 100, 2..5 => 10, else => 1 } }",
        "",
        "x",
        33.4,
    );
}

#[test]
fn tables_give_parameters_and_facts() {
    let rules = "table dice from \"facts.csv\"\nevent e { param die: dice; outcome x = rnd(die.sides) + (die > \"small\") }";
    assert_mean(rules, "params = { die = 'BIG' }", "x", 7.5);
}

#[test]
fn kits_give_items() {
    let rules = r#"kits k { quiver = 3..5 "arrow" + 1/4 "bow" }
        event e { give [1/2 k.quiver, 1/3 2 "dart"] + ["a", "b", "c", "d", "arrow"] }"#;
    assert_mean(rules, "", "arrow", 2.2);
    assert_mean(rules, "outcomes = { armed = 'bow > 0 && dart == 0' }", "armed", 0.125);
}

#[test]
fn an_event_can_play_another() {
    let rules =
        "event e { outcome x = play resist(source: \"scroll\").resisted + play rnl(x: 1d2 + 1).value }";
    assert_mean(rules, "params = { monster = 'Archon' }", "x", 8.0 / 9.0 + 0.75);
}

#[test]
fn each_play_starts_its_shared_state_afresh() {
    let rules =
        "var n = 0\nevent once { n += 1; outcome n }\nevent e { outcome x = play once().n + play once().n }";
    assert_mean(rules, "repeat = 3", "x", 6.0);
}

#[test]
fn the_tails_of_loops_are_accounted_for() {
    let bounded = run("event e { var n = 1; while n < 500 && rn2(2) { n += 1 }; outcome n }", "").unwrap();
    assert_eq!(bounded.outcome("n").unwrap().exact().unwrap().last(), Some(&(500, 0.5_f64.powi(499))));
    let nested = "event e { var n = 0; for i in 1..300 { while rn2(3) == 0 { n += 1 } }; outcome n }";
    assert_mean(nested, "", "n", 150.0);
}

#[test]
fn mistakes_are_named_with_their_place_and_a_way_out() {
    for (body, phrases) in [
        ("let total = 1d6; outcome x = totl", ["own.rules:1", "total"]),
        ("outcome x = rnn(6)", ["no function", "did you mean"]),
        ("outcome x = rn1(6)", ["takes 2 arguments", "not 1"]),
        ("let n = 1; n += 1; outcome n", ["cannot be assigned", "`var`"]),
        ("if rn2(2) { outcome x = 1 }", ["cannot depend on a draw", "after the block"]),
        ("param w: [\"wand\"] = \"wand\"; outcome x = w == \"wnad\"", ["wnad", "did you mean \"wand\""]),
        ("outcome x = 0.5", ["whole numbers", "rn2(100)"]),
        ("give [2/3 \"a\", 2/3 \"b\"]", ["more than 1", "fractions"]),
        ("outcome x = rnl(1d2 - 1)", ["no sides", "own.rules:1"]),
        ("outcome x = match 1d3 { 1 => 1, 2 => 2 }", ["no arm", "else"]),
        // Errors too rare for any simulation, and errors that bear on no outcome.
        ("outcome x = 1 / (200d100 != 20000)", ["division by zero", "own.rules:1"]),
        ("var n = 1; while rn2(10) == 0 { n = n * 2 }; outcome x = n > 1", ["overflow", "own.rules:1"]),
        ("let unused = 1 / rn2(2000000); outcome x = 1", ["division by zero", "own.rules:1"]),
    ] {
        let error = run(&format!("event e {{ {body} }}"), "").expect_err(body);
        assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{error}");
    }
}

#[test]
fn checking_finds_a_fault_that_needs_no_trial() {
    let check =
        |expr: &str| Scenario::parse(&format!("expr = '{expr}'\nparams = {{ n = '0..3' }}")).unwrap().check();
    assert!(check("rn2(n)").unwrap_err().to_string().contains("no sides"));
    assert!(check("1d6 + 6 / n").unwrap_err().to_string().contains("division by zero"));
    assert!(check("1d2 == 3 ? 6 / n : 0").is_ok());
}
