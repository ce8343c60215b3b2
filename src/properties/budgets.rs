//! What the solver gets done within so many steps.

use super::{NEVER, compile};
use crate::ir::Plays;
use crate::limits::{Limit, Limits};
use crate::solve::{Answer, Solver, Tuning};

/// Pólya's urn, in which every count from 0 to 600 is as likely as any other. No two passes are alike.
fn urn(name: &str) -> String {
    format!("var {name} = 0; for i in 1..600 {{ if rn2(i + 1) <= {name} {{ {name} += 1 }} }}\n")
}

fn answers(body: &str, steps: u64, may_overdraw: bool) -> Vec<Answer> {
    let (program, mut limits) = (compile(&format!("event test {{ {body} }}")), Limits::default());
    limits.set(Limit::SolverSteps, steps);
    let solver = Solver::tuned(&program, Plays::Once, &limits, &NEVER, Tuning::ALL);
    if may_overdraw { solver.with_overdraft() } else { solver }.solve().unwrap().outputs
}

fn is_solved(body: &str, steps: u64, may_overdraw: bool) -> bool {
    answers(body, steps, may_overdraw).iter().all(Result::is_ok)
}

/// The steps that a rule needs, to within a tenth.
fn steps_for(body: &str) -> u64 {
    let mut limits = std::iter::successors(Some(100_000), |steps| Some(steps + steps / 10));
    limits.find(|&steps| is_solved(body, steps, false)).unwrap()
}

#[test]
fn a_loop_overdraws_only_if_its_end_is_in_sight() {
    let body = urn("a") + "outcome x = a";
    let steps = steps_for(&body);
    let found = answers(&body, steps / 2, true).remove(0).unwrap();
    assert_eq!(found.chances.len(), 601);
    assert!(found.chances.iter().all(|entry| (entry.1 * 601.0 - 1.0).abs() < 1e-11));
    assert!(!is_solved(&body, steps / 4, true));

    let two = format!("{}{}outcome x = a + b", urn("a"), urn("b"));
    assert!(is_solved(&two, steps * 3 / 2, true));
    assert!(!is_solved(&two, steps * 4 / 5, true), "the first loop's end is not the job's");
}

#[test]
fn later_outcomes_overdraw_only_if_all_of_them_would_fit() {
    let urns = |count| (0..count).map(|at| format!("{}outcome x{at} = a{at}\n", urn(&format!("a{at}"))));
    let steps = 3 * steps_for(&urns(1).collect::<String>());
    let solved = |count, may_overdraw| {
        answers(&urns(count).collect::<String>(), steps, may_overdraw).iter().flatten().count()
    };
    assert!(solved(6, false) < 6);
    assert_eq!(solved(6, true), 6);
    assert_eq!(solved(30, true), solved(30, false));
}

#[test]
fn outcomes_of_one_loop_are_solved_together() {
    let duel =
        "var a = 0; var b = 0; for i in 1..60 { if rn2(i + 1) <= b { a += 1 } else { b += 1 + a % 2 } }\n";
    let steps = steps_for(&format!("{duel}outcome x = a + b"));
    let four = format!("{duel}outcome x = a + b; outcome y = a; outcome z = b; outcome w = a > b");
    assert!(is_solved(&four, steps * 3 / 2, false));
}
