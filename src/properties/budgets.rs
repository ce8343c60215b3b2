//! What the solver, and the search for a tactic, get done within so many steps.

use super::{compile, settle, solve, within_steps};
use crate::solve::Tuning;
use crate::tactic;

/// Which outcomes are solved.
fn solved(body: &str, steps: u64, tuning: Tuning) -> Vec<bool> {
    let program = compile(&format!("event test {{ {body} }}"));
    solve(&program, &within_steps(steps), tuning).unwrap().outputs.iter().map(Result::is_ok).collect()
}

/// The steps that a job needs, to within a tenth.
fn fewest_steps(is_enough: impl Fn(u64) -> bool) -> u64 {
    let mut limits = std::iter::successors(Some(100_000), |steps| Some(steps + steps / 10));
    limits.find(|&steps| is_enough(steps)).unwrap()
}

/// For a rule with one outcome.
fn steps_for(body: &str) -> u64 {
    fewest_steps(|steps| solved(body, steps, Tuning::ALL) == [true])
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

const FIGHT: &str = r#"var hp = 24; var foe = 24
    while hp > 0 && foe > 0 {
        choose {
            "strike" => { foe = min(24, foe + (percent(70) ? -1d6 : 1)) }
            "lunge" => { foe = min(24, foe + (percent(25) ? -8 - 1d4 : 1)) }
        }
        if foe > 0 { if percent(50) { hp -= 1d8 } else { hp = min(24, hp + 1) } }
    }
    outcome x = hp > 0"#;

const FLURRY: &str = r#"var hp = 60
    for turn in 1..20 {
        choose {
            "wait" => { hp = max(0, hp - 1d4) }
            "run" => { var left = 10; while left > 0 { left -= 1d3; hp = max(0, hp - rn2(2)) } }
        }
    }
    outcome x = hp > 10"#;

const UNSEEN_FOE: &str = r#"var hp = 30; var foe = 10 + 1d30
    while hp > 0 && foe > 0 {
        choose seeing hp {
            "strike" => { foe -= 1d4; hp -= 1d3 }
            "lunge" => { foe -= 9 * (rn2(4) == 0); hp -= 1d3 }
        }
    }
    outcome x = foe <= 0"#;

const STALEMATE: &str = r#"var hp = 14; var foe = 14
    while hp > 0 && foe > 0 {
        choose {
            "strike" => { foe = min(14, foe + 2 - 1d3) }
            "lunge" => { foe = min(14, foe + 1 - 2 * rn2(2)) }
        }
        hp = min(14, hp + 2 - 1d3)
    }
    outcome x = hp > 0"#;

#[test]
fn each_optimisation_saves_steps_in_finding_a_tactic() {
    use tactic::Tuning;
    let all = Tuning::ALL;
    for (body, without) in [
        (FIGHT, Tuning { draw_locations: false, ..all }),
        (FIGHT, Tuning { arranging: false, ..all }),
        (FIGHT, Tuning { sweeps: false, ..all }),
        (FLURRY, Tuning { whole_loops: false, ..all }),
        (STALEMATE, Tuning { skips: false, ..all }),
        (UNSEEN_FOE, Tuning { local_search: false, ..all }),
    ] {
        let text = format!("event test {{ {body}\n aim highest x }}");
        let steps = fewest_steps(|steps| settle(&text, steps, all).is_ok());
        assert!(settle(&text, steps + steps / 10, without).is_err(), "{without:?}");
    }
}
