//! Shapes that the simulator treats apart, and that random rules are too small to have.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::{assert_agrees, compile, enumerate_program, simulate};
use crate::simulate::Tuning;

/// Counting draws no dice, so every way of doing it gives the very same counts.
#[test]
fn counters_come_to_what_plain_branches_give() {
    let pick =
        "let n = rn2(5)\n if n < 2 { if n < 1 { a += 1 } else { b += 3 } } else { if n > 3 { c += -2 } }";
    for body in [
        format!("for i in 1..2 {{ {pick} }}"),
        format!("for i in 1..21 {{ {pick} }}"),
        format!("for i in 1..400 {{ {pick} }}"),
        format!("if rn2(3) {{ for i in 1..9 {{ {pick} }} }}"),
        format!("for i in 1..9 + rn2(2) * 20 {{ {pick} }}"),
        format!("for i in 1..30 {{ {pick}\n if i % 7 == 0 {{ c = a }} }}"),
        format!("while a < 6 {{ {pick} }}"),
        format!("for i in 1..9 {{ var a = 0\n {pick} }}"),
        format!("for i in 1..9 {{ {pick}\n if rn2(2) {{ {pick} }} }}"),
    ] {
        let outcomes = "outcome x = a\n outcome y = b\n outcome z = c";
        let program =
            compile(&format!("event test {{ var a = 0; var b = 0; var c = 0\n {body}\n {outcomes} }}"));
        let [together, plainly] =
            [true, false].map(|counters| simulate(&program, 1, 20_000, Tuning { counters, ..Tuning::ALL }));
        assert_eq!(together.unwrap(), plainly.unwrap(), "{body}");
    }
}

/// The chance that the first k of some people have different birthdays is a falling product.
#[test]
fn a_long_array_keeps_each_trial_apart() {
    for (days, mark) in [(17, 1), (65, 2), (365, 1), (365, -200), (3000, 1), (3000, 70_000)] {
        let program = compile(&format!(
            "event test {{ var taken = [0; {days}]; var people = 1; var day = rn2({days})
                while !taken[day] {{ taken[day] = {mark}; people += 1; day = rn2({days}) }}
                outcome x = people\n outcome found = taken[day] }}"
        ));
        let (mut truth, mut apart) = (BTreeMap::new(), 1.0);
        for earlier in 1..=days.min(600) {
            let meets = f64::from(earlier) / f64::from(days);
            truth.insert(earlier + 1, apart * meets);
            apart *= 1.0 - meets;
        }
        let counts = simulate(&program, 1, 20_000, Tuning::ALL).unwrap();
        assert_agrees(&counts[0], &truth, &days.to_string());
        assert_eq!(counts[1], [(mark, 20_000)].into_iter().collect(), "{days}");
    }
}

/// Arrays that are small enough to enumerate, put in memory by switching off their columns.
#[test]
fn arrays_in_memory_give_the_chances_that_brute_force_does() {
    let starts = ["[0; 3]", "[1, 0, 1]", "[rn2(2) == 0, 1, 0]", "[5, -200, 7]"];
    let changes = [
        "a[rn2(3)] = 1",
        "a[rn2(3)] = 0",
        "let at = rn2(3); a[at] = !a[at]",
        "a[1] = rn2(2) == 1; a[2] = 0",
        "a[rn2(3)] += 30000",
        "let at = rn2(3); let held = a[0]; a[0] = a[at]; a[at] = held",
        "a = [0, 1, 1]",
    ];
    let settings =
        ["CHANGE", "if rn2(2) { CHANGE }", "if rn2(9) == 0 { CHANGE }", "for i in 1..rn2(3) { CHANGE }"];
    for (start, change, setting) in iproduct!(starts, changes, settings) {
        let body = setting.replace("CHANGE", change);
        let text = format!(
            "event test {{ var a = {start}\n {body}\n outcome x = a[0] + 2 * a[1] + 4 * a[2]\n outcome y = a[rn2(3)] }}"
        );
        let program = compile(&text);
        let truth = enumerate_program(&program).unwrap().unwrap();
        for (masking, narrow_lanes) in [(true, true), (false, true), (true, false)] {
            let tuning = Tuning { shuffles: false, masking, narrow_lanes, ..Tuning::ALL };
            for (counts, truth) in simulate(&program, 1, 3001, tuning).unwrap().iter().zip(&truth) {
                assert_agrees(counts, truth, &format!("{tuning:?}\n{text}"));
            }
        }
    }
}

/// Eight flags share a cell, so each change here crosses from one cell to the next.
#[test]
fn a_flag_changes_without_its_neighbours() {
    let changes = [
        "a[rn2(19)] = 1",
        "a[rn2(19)] = 0",
        "a[rn2(19)] = rn2(2) == 0",
        "a[8] = rn2(2) == 0; a[15] = !a[16]",
        "a[6] = 0; a[7] = 1; a[8] = 1; a[9] = 0",
    ];
    let settings = ["CHANGE", "if rn2(2) { CHANGE }", "if rn2(9) == 0 { CHANGE }"];
    let start = (0..19).map(|place| u8::from(place % 3 == 0)).join(", ");
    for (change, setting, masking) in iproduct!(changes, settings, [true, false]) {
        let body = setting.replace("CHANGE", change);
        let text = format!(
            "event test {{ var a = [{start}]\n a[rn2(2)] = 1\n {body}
                var all = 0\n for flag in a {{ all = 2 * all + flag }}
                outcome x = all\n outcome y = a[rn2(19)] }}"
        );
        let program = compile(&text);
        let counts = simulate(&program, 1, 3001, Tuning { masking, ..Tuning::ALL }).unwrap();
        for (counts, truth) in counts.iter().zip(&enumerate_program(&program).unwrap().unwrap()) {
            assert_agrees(counts, truth, &text);
        }
    }
}
