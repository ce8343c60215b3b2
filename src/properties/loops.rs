//! Long loops, large sums and cut tails, held against closed forms and against the plainest method.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{NEVER, compile, one_outcome, rules, within_steps};
use crate::distribution::{Distribution, Outline};
use crate::ir::{Fault, FaultKind, Halt, Plays, SiteId};
use crate::limits::{Limit, Limits};
use crate::solve::{Solution, Solver, Tuning};
use crate::stats::figures::{Moments, Odds};

const WAIT: &str = "fn wait(n) { var tries = 1; while rn2(n) != 0 { tries += 1 }; return tries }";

fn solution(body: &str, limits: &Limits, tuning: Tuning) -> Result<Solution, Halt> {
    super::solve(&compile(&format!("{WAIT}\nevent test {{ {body} }}")), limits, tuning)
}

fn solve(body: &str) -> Distribution {
    let mut found = solution(body, &Limits::default(), Tuning::ALL).unwrap();
    assert_eq!(found.unsearched, None, "{body}");
    found.outputs.remove(0).unwrap()
}

fn fault(body: &str) -> FaultKind {
    match solution(body, &Limits::default(), Tuning::ALL) {
        Err(Halt::Fault(Fault { kind, .. })) => kind,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_close(found: f64, truth: f64) {
    assert!((found / truth - 1.0).abs() < 2e-12, "{found} is not {truth}");
}

#[track_caller]
fn assert_moments(found: &Distribution, mean: f64, variance: f64) {
    assert_close(Moments::of(&found.chances).mean, mean);
    assert_close(Moments::of(&found.chances).variance, variance);
}

fn walk(start: i32, wall: i32, step: &str, outcome: &str) -> Distribution {
    solve(&format!(
        "var x = {start}; var n = 0; while x > 0 && x < {wall} {{ x += {step}; n += 1 }}; outcome y = {outcome}"
    ))
}

#[test]
fn a_gambler_is_ruined_as_the_formula_says() {
    let fair = walk(3, 1000, "rn2(2) ? 1 : -1", "x == 1000");
    assert_close(fair.chances[1].1, 0.003);
    assert!(fair.is_exhaustive());
    // At odds of 2 to 1 against, the chance of winning is (2^start - 1) / (2^wall - 1).
    assert_close(walk(3, 500, "rn2(3) ? -1 : 1", "x > 0").chances[1].1, 7.0 / 2_f64.powi(500));
}

#[test]
fn a_fair_walk_takes_as_long_as_the_formula_says() {
    let steps = walk(10, 30, "rn2(2) ? 1 : -1", "n");
    assert_moments(&steps, 200.0, 200.0 * (100.0 + 400.0 - 2.0) / 3.0);
    assert_eq!((steps.chances[0].0, steps.cut_below, steps.cut_above), (10, false, true));
}

#[test]
fn a_walk_with_no_far_wall_is_cut_where_it_no_longer_matters() {
    // Each step down takes 3 moves on average, with a variance of 24.
    let steps = solve("var x = 5; var n = 0; while x > 0 { x += rn2(3) ? -1 : 1; n += 1 }; outcome n");
    assert_moments(&steps, 15.0, 120.0);
    assert_eq!((steps.chances[0].0, steps.cut_below, steps.cut_above), (5, false, true));
}

#[test]
fn a_walk_on_a_square_leaves_by_each_side_alike() {
    let sides = solve(
        "var x = 0; var y = 0
        while abs(x) < 25 && abs(y) < 25 { if rn2(2) { x += 2 * rn2(2) - 1 } else { y += 2 * rn2(2) - 1 } }
        outcome east = x == 25",
    );
    assert_close(sides.chances[1].1, 0.25);
}

#[test]
fn a_collector_needs_a_sum_of_waits() {
    let tries =
        solve("var have = 0; var n = 0; while have < 30 { n += 1; have += rn2(30) >= have }; outcome n");
    let waits = || (1..=30).map(|left| 30.0 / f64::from(left));
    assert_moments(&tries, waits().sum(), waits().map(|mean| mean * (mean - 1.0)).sum());
    assert_eq!((tries.chances[0].0, tries.cut_below), (30, false));
}

#[test]
fn independent_loops_are_added_without_being_joined() {
    let sum = solve("outcome x = wait(121) + wait(121)");
    assert_close(sum.chance_of(100).unwrap(), 99.0 / 121.0 / 121.0 * (120.0_f64 / 121.0).powi(98));
    assert_eq!((sum.chances[0].0, sum.cut_below, sum.cut_above), (2, false, true));
    let gap = solve("outcome x = wait(100) - wait(50)");
    assert_moments(&gap, 50.0, 9900.0 + 2450.0);
    assert!(gap.cut_below && gap.cut_above);
}

#[test]
fn a_loop_that_only_adds_is_raised_to_a_power() {
    assert_moments(
        &solve("var t = 1d2; for i in 1..10000 { t += 1d6 }; outcome t"),
        35_001.5,
        350_000.0 / 12.0 + 0.25,
    );
    let phases = solve(
        "var t = 0; for i in 1..3000 { if i > 1000 { t -= rn2(2) } else { t += 5 * rn2(2) } }; outcome t",
    );
    assert_moments(&phases, 1500.0, 500.0 + 6250.0);
    assert_eq!(
        fault("var t = 0; for i in 1..3000 { t += 1000000 * rn2(2) }; outcome t"),
        FaultKind::Overflow
    );
}

#[test]
fn a_long_counted_loop_is_stepped_on_its_graph() {
    // Ehrenfest's urn: the mean closes in on half by a factor of 1 - 2/n at each pass.
    let urn = solve("var x = 0; for i in 1..2000 { x += rn2(500) < x ? -1 : 1 }; outcome x");
    assert_close(Moments::of(&urn.chances).mean, 250.0 * (1.0 - 0.996_f64.powi(2000)));
}

#[test]
fn large_sums_keep_their_tails() {
    let dice = solve("outcome x = 90d1000");
    assert_moments(&dice, 45_045.0, 90.0 * 999_999.0 / 12.0);
    assert_close(dice.chance_of(92).unwrap(), 4095.0 * 1e-270);
    assert_close(Moments::of(&solve("outcome x = d(rnd(40), rnd(40))").chances).mean, 20.5 * 10.75);
    assert_moments(&solve("outcome x = d(20000, 2)"), 30_000.0, 5000.0);
}

#[test]
fn what_was_cut_is_never_called_impossible() {
    let rare = solve("outcome x = wait(1000) > 40000");
    assert!(
        (rare.chance_of(1).unwrap() / 0.999_f64.powi(40_000) - 1.0).abs() < 1e-10 && rare.is_exhaustive()
    );
    let rarer = solve("outcome x = wait(10) > 40000");
    assert!(rarer.chances.len() == 1 && rarer.cut_above && !rarer.cut_below && rarer.unassigned > 0.0);
    let capped = solve("outcome x = min(wait(6), 3)");
    assert!(capped.is_exhaustive() && (capped.chances[2].1 - 25.0 / 36.0).abs() < 1e-15);
}

#[test]
fn errors_are_found_in_a_tail_and_behind_an_early_exit() {
    assert_eq!(fault("outcome x = 6 / (wait(2) - 500)"), FaultKind::ZeroDivisor);
    assert_eq!(fault("var x = rn2(1000000) == 0; while x { x = 1d2 }; outcome x"), FaultKind::TooManyPasses);
    let late = "var seen = 0; var x = 0; var y = 0
        for i in 1..100 { x += 1d60; y = 1 / (6000 - x); if x > 100 && y < 2 { seen = 1 } }; outcome seen";
    assert_eq!(fault(late), FaultKind::ZeroDivisor);
}

#[test]
fn a_total_that_is_too_big_to_list_keeps_its_outline() {
    let plays = Plays::Repeat { times: 1000, site: SiteId::NOWHERE };
    let found = Solver::new(&one_outcome("rnd(1000) * rnd(1000)"), plays, &Limits::default(), &NEVER)
        .solve()
        .unwrap();
    let Some(Outline::Total { one, times: 1000 }) = found.outputs[0].clone().unwrap_err().outline else {
        panic!()
    };
    assert_close(Moments::of(&one.chances).mean, 500.5 * 500.5);
}

#[test]
fn a_figure_that_lies_in_the_tail_has_all_its_digits() {
    // Once n > 45, which has a chance of 2^-45, the excess is a wait again: a mean of 2 and a mean square of 6.
    let tail = 0.5_f64.powi(45);
    let excess = solve("outcome x = max(0, wait(2) - 45)");
    assert_moments(&excess, 2.0 * tail, 6.0 * tail);
    assert_close(Odds::of(&excess.chances).hit, tail);
    assert_moments(&solve("outcome x = 1 + max(0, wait(2) - 45)"), 1.0, 6.0 * tail);
    let far = 0.5_f64.powi(400);
    assert_moments(&solve("outcome x = max(0, wait(2) - 400)"), 2.0 * far, 6.0 * far);
    // A jackpot that lies wholly beyond the first cut, beside a count of mean 2 and variance 2.
    let (prize, chance) = (1e9, 0.5_f64.powi(60));
    let jackpot = solve("let n = wait(2); outcome x = n + 1000000000 * (n > 60)");
    assert_moments(&jackpot, 2.0 + prize * chance, 2.0 + prize * chance * (prize + 2.0 * 60.0));
    assert_eq!(Moments::of(&solve("outcome x = wait(50) - wait(50)").chances).mean, 0.0);
}

#[test]
fn a_figure_whose_tail_is_out_of_reach_is_not_called_exact() {
    let limits = within_steps(20_000_000);
    let outputs = |body| solution(body, &limits, Tuning::ALL).unwrap().outputs;
    let alone = outputs("outcome late = wait(1000) > 500000");
    assert_eq!(alone[0].as_ref().unwrap_err().obstacle.limit, Limit::SolverSteps);
    // Beside an outcome that varies, it is told with a bound, which must hold the true chance.
    let both = outputs("let n = wait(1000); outcome n; outcome late = n > 500000");
    assert_close(Moments::of(&both[0].as_ref().unwrap().chances).mean, 1000.0);
    let late = both[1].as_ref().unwrap();
    assert!(!late.is_exhaustive() && (0.999_f64.powi(500_000)..1e-12).contains(&late.unassigned));
}

/// A loop over a few small variables. It may have no bound on its passes, start late, break early or nest.
fn random_loop(random: &mut Pcg64Mcg, depth: u32) -> String {
    let statements = [
        "a = (a + 1d3) % 5",
        "a = min(4, max(0, a + rn2(3) - 1))",
        "b = (a + b + rn2(2)) % 3",
        "if rn2(4) < a { b = 0 }",
        "if a == 2 { t += 1 }",
        "t += rn2(3)",
        "t += b",
        "t -= rn2(2)",
        "if a == 3 && seen == 0 { seen = 1 + b }",
        "if a == 4 && b == 1 && rn2(3) == 0 { break }",
        "if b == 2 { t += min(wait(2), 4) }",
        "while b > 0 && rn2(2) { b -= 1 }",
        "if COUNTER > 9 { a = rn2(2) }",
        "if a > 2 { b = rn2(3) }; if rn2(2) { a = 1d4 }",
        "if COUNTER == due { b = rn2(3); due += 3 + rn2(4) }",
        "if COUNTER >= due { seen = min(seen + 1, 3); due = COUNTER + rnd(9) }",
        "if COUNTER >= 5 { break }",
        "if COUNTER >= 13 + a { break }",
        "if COUNTER > 20 && rn2(2) { break }",
    ];
    let heads = [
        ("i", "while rn2(4) + a > 2 || b == 1 && rn2(2) { if rn2(3) == 0 { break }"),
        ("i", "while rn2(3) == 0 { a = a"),
        ("i", "while i < 25 && rn2(9) { i += 1"),
        ("COUNTER", "for COUNTER in 1..LAST { a = a"),
        ("COUNTER", "for COUNTER in 12..11 + LAST { a = a"),
        ("COUNTER", "for COUNTER in 4 * a..LAST { a = a"),
    ];
    let is_nest = depth == 0 && random.random_ratio(1, 3);
    let (counter, head) = heads[if is_nest { 1 } else { 0 }..].choose(random).unwrap();
    let mut body: Vec<String> = (0..random.random_range(1..5 - depth))
        .map(|_| (*statements.choose(random).unwrap()).into())
        .collect();
    if is_nest {
        body.insert(random.random_range(0..=body.len()), random_loop(random, 1));
    }
    let last = if is_nest {
        "3"
    } else if depth > 0 {
        "9"
    } else {
        "30"
    };
    let text = format!("{head}; {} }}", body.join("; ")).replace("COUNTER", counter);
    text.replace("COUNTER", &format!("pass{depth}")).replace("LAST", last)
}

fn random_rule(random: &mut Pcg64Mcg) -> String {
    let start = ["0", "rn2(3)"].choose(random).unwrap();
    format!(
        "var a = {start}; var b = 1; var t = {start}; var i = 0; var seen = 0; var due = 2; let other = 1d3
        {}
        outcome a; outcome t; outcome seen; outcome i; outcome mixed = b * other + (t > 2)",
        random_loop(random, 0)
    )
}

#[test]
fn every_method_agrees_with_plain_passes_on_random_loops() {
    let plain = Tuning {
        graphs: false,
        acceleration: false,
        lookahead: false,
        early_exit: false,
        factors: false,
        regions: false,
        ..Tuning::ALL
    };
    let limits = within_steps(3_000_000);
    let mut compared = 0;
    for seed in 0..rules() {
        let text = random_rule(&mut Pcg64Mcg::seed_from_u64(seed));
        let answers = |tuning| {
            solution(&text, &limits, tuning).unwrap_or_else(|halt| panic!("{halt:?}\n{text}")).outputs
        };
        let truths = answers(plain);
        for tuning in [Tuning::ALL, Tuning { eager: true, ..Tuning::ALL }] {
            for pair in answers(tuning).iter().zip(&truths) {
                let (Ok(found), Ok(truth)) = pair else { continue };
                for (ours, theirs) in [(found, truth), (truth, found)] {
                    for &(value, chance) in &ours.chances {
                        let (first, last) = (theirs.chances[0].0, theirs.chances[theirs.chances.len() - 1].0);
                        let may_be_cut = theirs.unassigned > 0.0
                            && (value > first || theirs.cut_below)
                            && (value < last || theirs.cut_above);
                        let other = theirs.chance_of(value).or(may_be_cut.then_some(0.0));
                        let slack = 1e-11 * chance + 2.0 * (ours.unassigned + theirs.unassigned);
                        assert!(
                            other.is_some_and(|other| (other - chance).abs() <= slack),
                            "{value}: {chance} or {other:?}\n{tuning:?}\n{text}"
                        );
                    }
                }
                compared += 1;
            }
        }
    }
    // Each rule has five outcomes, and is solved in two ways.
    assert!(compared > 8 * rules(), "{compared}");
}

/// Each blow overwrites one side's hit points, whatever the other has, so the solver moves whole rows.
#[test]
fn fights_end_alike_with_rows_and_kernels_and_without() {
    for seed in 0..rules() / 40 {
        let mut generator = Pcg64Mcg::seed_from_u64(seed);
        let [ours, theirs, blow, turns] =
            [30..60, 30..60, 8..20, 8..14].map(|range| generator.random_range(range));
        let body = format!(
            "var a = {ours}; var b = {theirs}
            for turn in 1..{turns} {{
                if rn2(4) {{ b -= rnd({blow}); b = max(b, 0) }}
                if b > 0 && rn2(3) {{ a -= d(2, {blow}) - 2; a = clamp(a, 0, {ours}) }}
                if a == 0 || b == 0 {{ break }}
            }}
            outcome lead = a - b"
        );
        let outputs = |tuning| solution(&body, &Limits::default(), tuning).unwrap().outputs;
        let chances = |tuning| outputs(tuning).remove(0).unwrap().chances;
        let [quick, plain] =
            [Tuning::ALL, Tuning { dense: false, regions: false, ..Tuning::ALL }].map(chances);
        assert!(quick.iter().map(|entry| entry.0).eq(plain.iter().map(|entry| entry.0)), "{body}");
        quick.iter().zip(&plain).for_each(|(quick, plain)| assert_close(quick.1, plain.1));
    }
}
