//! Look-ups, arrays, pools and roots, written straight in the IR and run by every engine.

use std::collections::BTreeMap;

use super::{assert_agrees, assert_same, enumerate_program, mean, simulate, solve, solved};
use crate::ir::{Expr, FaultKind, Op, Output, Pool, Program, SiteId, Stmt, flow};
use crate::limits::Limits;
use crate::simulate::Tuning;

const SITE: SiteId = SiteId::NOWHERE;

fn die(sides: i32, lowest: i32) -> Expr {
    Expr::Dice { count: Expr::Const(1).into(), sides: Expr::Const(sides).into(), lowest, site: SITE }
}

fn apply(op: Op, left: Expr, right: i32) -> Expr {
    Expr::binary(op, left, Expr::Const(right), SITE)
}

/// A program whose output is variable 0.
fn program(mut body: Vec<Stmt>) -> Program {
    flow::prune(&mut body, [0]);
    Program { body, vars: 8, outputs: vec![Output { name: "x".into(), var: 0 }], ..Program::default() }
}

/// Brute force, the solver and the simulator must also agree on every chance.
fn assert_mean(body: Vec<Stmt>, expected: f64) {
    let program = program(body);
    let truth = enumerate_program(&program).unwrap().unwrap().remove(0);
    assert_same(&solved(&program).chances, &truth, "");
    for tuning in [
        Tuning::ALL,
        Tuning { shuffles: false, ..Tuning::ALL },
        Tuning { masking: false, ..Tuning::ALL },
        Tuning { gathering: false, ..Tuning::ALL },
    ] {
        assert_agrees(&simulate(&program, 1, 20_000, tuning).unwrap()[0], &truth, "");
    }
    let found = mean(&Vec::from_iter(truth));
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

fn assert_fault(body: Vec<Stmt>, kind: FaultKind) {
    let program = program(body);
    assert_eq!(solve(&program, &Limits::default(), solve::Tuning::ALL).err(), Some(kind.at(SITE)));
    assert_eq!(simulate(&program, 1, 1000, Tuning::ALL), Err(kind.at(SITE)));
}

fn pool(draws: Expr, kept: Expr, highest: bool, draw: Expr) -> Vec<Stmt> {
    let pool = Pool { total: 0, value: 1, draws: 2, kept: 3, highest, site: SITE };
    vec![Stmt::Set(2, draws), Stmt::Set(3, kept), Stmt::Pool(pool, vec![Stmt::Set(1, draw)])]
}

#[test]
fn a_look_up_clamps_its_index() {
    let index = apply(Op::Sub, die(5, 0), 1).into();
    assert_mean(vec![Stmt::Set(0, Expr::Lookup { table: [5, 10, 100_000].into(), index })], 40_004.0);
}

#[test]
fn an_array_is_set_and_read_at_drawn_places() {
    let mut body: Vec<_> = (1..4).map(|var| Stmt::Set(var, Expr::Const(var as i32))).collect();
    body.push(Stmt::Set(4, apply(Op::Sub, die(5, 0), 1)));
    body.push(Stmt::SetElement { vars: 1..4, index: 4, value: die(2, 0) });
    body.push(Stmt::Set(0, Expr::Element { vars: 1..4, index: die(3, 0).into() }));
    // The three places are overwritten 2, 1 and 2 times in 5, by a value that averages a half.
    assert_mean(body, (6.0 - (2.0 * 0.5 + 1.5 + 2.0 * 2.5) / 5.0) / 3.0);
}

#[test]
fn a_pool_keeps_the_best_or_the_worst() {
    assert_mean(pool(Expr::Const(4), Expr::Const(3), true, die(6, 1)), 15_869.0 / 1296.0);
    assert_mean(pool(Expr::Const(2), Expr::Const(1), false, die(20, 1)), 7.175);
}

#[test]
fn a_pool_may_be_of_a_drawn_size_and_inside_a_branch() {
    // No die, one die, or the better of two, and then only half the time.
    let inner = pool(die(3, 0), apply(Op::Min, Expr::Var(2), 1), true, die(6, 1));
    let body = vec![Stmt::If(die(2, 0), inner, vec![Stmt::Set(0, Expr::Const(0))])];
    assert_mean(body, (3.5 + 161.0 / 36.0) / 6.0);
}

#[test]
fn a_large_pool_is_counted_and_not_sorted() {
    // Of 600 coins at least 300 show heads about half the time, and the best 300 are then all heads.
    let program = program(pool(Expr::Const(600), Expr::Const(300), true, die(2, 0)));
    let exact: BTreeMap<i32, f64> = solved(&program).chances.into_iter().collect();
    let even: f64 = (1..=300).map(|k| f64::from(2 * k - 1) / f64::from(2 * k)).product();
    assert!((exact[&300] - (1.0 + even) / 2.0).abs() < 1e-12);
    assert_agrees(&simulate(&program, 1, 2000, Tuning::ALL).unwrap()[0], &exact, "");
}

#[test]
fn a_pool_can_overflow_or_be_too_long() {
    let huge = apply(Op::Mul, die(2, 0), i32::MAX);
    assert_fault(pool(Expr::Const(3), Expr::Const(2), true, huge), FaultKind::Overflow);
    assert_fault(pool(Expr::Const(i32::MAX), Expr::Const(1), true, die(2, 0)), FaultKind::TooManyPasses);
}

#[test]
fn a_root_rounds_down_and_needs_no_negative_number() {
    assert_mean(vec![Stmt::Set(0, apply(Op::Root, die(10, 0), 0))], 1.6);
    assert_fault(
        vec![Stmt::Set(0, apply(Op::Root, apply(Op::Sub, die(10, 0), 1), 0))],
        FaultKind::NegativeRoot,
    );
}
