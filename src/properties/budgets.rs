//! What the solver gets done within so many steps.

use super::{compile, solve, within_steps};
use crate::solve::Tuning;

/// Which outcomes are solved.
fn solved(body: &str, steps: u64, tuning: Tuning) -> Vec<bool> {
    let program = compile(&format!("event test {{ {body} }}"));
    solve(&program, &within_steps(steps), tuning).unwrap().outputs.iter().map(Result::is_ok).collect()
}

/// The steps that a rule with one outcome needs, to within a tenth.
fn steps_for(body: &str) -> u64 {
    let mut limits = std::iter::successors(Some(100_000), |steps| Some(steps + steps / 10));
    limits.find(|&steps| solved(body, steps, Tuning::ALL) == [true]).unwrap()
}

const DUEL: &str =
    "var a = 0; var b = 0; for i in 1..60 { if rn2(i + 1) <= b { a += 1 } else { b += 1 + a % 2 } }\n";

#[test]
fn outcomes_of_one_loop_are_solved_together() {
    let steps = steps_for(&format!("{DUEL}outcome x = a + b"));
    let four = format!("{DUEL}outcome x = a + b; outcome y = a; outcome z = b; outcome w = a > b");
    assert_eq!(solved(&four, steps * 3 / 2, Tuning::ALL), [true; 4]);
}

#[test]
fn outcomes_that_are_too_big_leave_steps_for_those_that_need_no_loop() {
    let body = format!("{DUEL}let late = 10d6; outcome x = a + b; outcome y = late");
    assert_eq!(solved(&body, steps_for(&format!("{DUEL}outcome x = a + b")) / 2, Tuning::ALL), [false, true]);
}

#[test]
fn looking_ahead_saves_steps_on_a_loop_with_a_timer() {
    let body = "var due = rnd(200); var tally = rn2(40)
        for turn in 1..200 { if turn == due { tally = tally / 2 + rn2(2); due += 300 } }; outcome tally";
    assert_eq!(solved(body, steps_for(body) * 5 / 4, Tuning { lookahead: false, ..Tuning::ALL }), [false]);
}
