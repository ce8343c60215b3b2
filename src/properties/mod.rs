//! Seeded random rules, held against brute force.
//!
//! A rule is made as a tree, which [`reference`] interprets directly and which is also printed as
//! rule text. So the parser and the lowering are under test as well as both engines.

mod budgets;
mod forms;
mod generate;
mod lanes;
mod loops;
mod reference;
mod tactics;
mod text;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::diagnostic::Source;
use crate::distribution::{Counts, Distribution};
use crate::ir::{Halt, Plays, Program};
use crate::lang::{self, Extras, Rulebook, Setting, Space, Table};
use crate::limits::{Limit, Limits};
use crate::simulate::single::{self, Roller};
use crate::simulate::{self, Randomness, Simulator};
use crate::solve::{self, Solution, Solver};
use crate::stats::interval::{self, Estimate};
use crate::stats::verdict::compare;
use crate::tactic::{self, Tactic};
use crate::text::Load;
use crate::text::names::Name;

static NEVER: AtomicBool = AtomicBool::new(false);

/// Rules to try. Set `LUCKSTONE_RULES` for a longer hunt.
fn rules() -> u64 {
    std::env::var("LUCKSTONE_RULES").map_or(400, |count| count.parse().unwrap())
}

fn within_steps(steps: u64) -> Limits {
    let mut limits = Limits::default();
    limits.set(Limit::SolverSteps, steps);
    limits
}

struct NoFiles;

impl Load for NoFiles {
    fn load(&self, path: &str, _: &Source) -> crate::diagnostic::Result<std::sync::Arc<Source>> {
        panic!("a random rule names no file, and this one names {path}")
    }
}

fn compile(text: &str) -> Program {
    try_to_compile(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn try_to_compile(text: &str) -> crate::diagnostic::Result<Program> {
    lower(text).map(|lowered| lowered.1.program)
}

fn lower(text: &str) -> crate::diagnostic::Result<(lang::Question, lang::Lowered)> {
    let (limits, mut book) = (Limits::default(), Rulebook::new(&NoFiles, None));
    let file = lang::parse::file(&Source::new("test.rules", text), &limits)
        .unwrap_or_else(|error| panic!("{error}"));
    let chances = Source::built_in(
        "dice.rules",
        "fn one_in(n) { return rn2(n) == 0 }\nfn percent(p) { return rn2(100) < p }",
    );
    book.apply(&lang::parse::file(&chances, &limits).unwrap().entries, "", &NoFiles, &limits).unwrap();
    book.built_in_game = Some(Setting::Row(Table::of_names("games", [["this"], ["other"]].into_iter()), 0));
    book.apply(&file.entries, "", &NoFiles, &limits).unwrap();
    let book = book.into();
    let name = Name::new("test", Source::new("test", "").span(0..0));
    let question = lang::of_event(
        &book,
        Rulebook::find(&book, Space::Event, &name).unwrap(),
        Extras::default(),
        &limits,
    );
    let question = question.unwrap_or_else(|error| panic!("{error}\n{text}"));
    lang::lower(&question, &[], &limits).map(|lowered| (question, lowered))
}

/// Goes through every way in which the dice can fall, like an odometer.
#[derive(Default)]
struct Odometer {
    faces: Vec<(u32, u32)>,
    used: usize,
}

impl Roller for Odometer {
    fn roll(&mut self, sides: u32) -> u32 {
        if self.used == self.faces.len() {
            self.faces.push((0, sides));
        }
        self.used += 1;
        self.faces[self.used - 1].0
    }
}

/// Each outcome's chances among the plays that have outcomes, or `Err` if any path fails; `None` if there are too many paths.
type Enumerated = Option<Result<Vec<BTreeMap<i32, f64>>, ()>>;

fn enumerate(mut play: impl FnMut(&mut Odometer) -> Option<Vec<i32>>) -> Enumerated {
    let (mut dice, mut chances) = (Odometer::default(), Vec::<BTreeMap<i32, f64>>::new());
    for _ in 0..20_000 {
        dice.used = 0;
        let Some(values) = play(&mut dice) else { return Some(Err(())) };
        let chance: f64 = dice.faces.iter().map(|die| 1.0 / f64::from(die.1)).product();
        chances.resize(values.len().max(chances.len()), BTreeMap::new());
        chances
            .iter_mut()
            .zip(values)
            .for_each(|(chances, value)| *chances.entry(value).or_default() += chance);
        while dice.faces.pop_if(|die| die.0 + 1 == die.1).is_some() {}
        match dice.faces.last_mut() {
            Some(die) => die.0 += 1,
            None => {
                let kept: f64 = chances.iter().take(1).flat_map(BTreeMap::values).sum();
                chances.iter_mut().flat_map(BTreeMap::values_mut).for_each(|chance| *chance /= kept);
                return Some(Ok(chances));
            }
        }
    }
    None
}

/// Brute force over a program as it was lowered.
fn enumerate_program(program: &Program) -> Enumerated {
    enumerate(|dice| {
        let vars = single::play(program, dice, &Limits::default()).ok()?;
        let is_kept = program.keep.is_none_or(|keep| vars[keep] == 1);
        Some(program.outputs.iter().filter(|_| is_kept).map(|output| vars[output.var]).collect())
    })
}

struct Case {
    text: String,
    program: Program,
    truth: Result<Vec<BTreeMap<i32, f64>>, ()>,
}

/// The random rules that brute force can get through.
fn cases() -> impl Iterator<Item = Case> {
    (0..rules()).filter_map(|seed| {
        let rule = generate::rule(&mut Pcg64Mcg::seed_from_u64(seed));
        let (truth, text) = (enumerate(|dice| reference::play(&rule, dice))?, rule.to_string());
        // Lowering itself reports a bad index or a missing arm that every trial would meet.
        let may_be_refused = truth.as_ref().map_or(true, Vec::is_empty);
        let program = if may_be_refused { try_to_compile(&text).ok()? } else { compile(&text) };
        Some(Case { program, text, truth })
    })
}

fn assert_same(found: &[(i32, f64)], truth: &BTreeMap<i32, f64>, text: &str) {
    let alike = |(a, b): (&(i32, f64), (&i32, &f64))| a.0 == *b.0 && (a.1 - b.1).abs() < 1e-11;
    assert!(found.len() == truth.len() && found.iter().zip(truth).all(alike), "{found:?}\n{truth:?}\n{text}");
}

fn distribution(truth: &BTreeMap<i32, f64>) -> Distribution {
    Distribution { chances: truth.clone().into_iter().collect(), ..Distribution::default() }
}

#[track_caller]
fn assert_agrees(counts: &Counts, truth: &BTreeMap<i32, f64>, text: &str) {
    assert_eq!(compare(counts, &distribution(truth), 1).disagreement, None, "{text}");
}

fn mean(chances: &[(i32, f64)]) -> f64 {
    chances.iter().map(|&(value, chance)| f64::from(value) * chance).sum()
}

fn solve(program: &Program, limits: &Limits, tuning: solve::Tuning) -> Result<Solution, Halt> {
    Solver::tuned(program, Plays::Once, limits, &NEVER, tuning).solve()
}

/// The distribution of the first outcome.
fn solved(program: &Program) -> Distribution {
    solve(program, &Limits::default(), solve::Tuning::ALL).unwrap().outputs.remove(0).unwrap()
}

/// A rule's best tactic, and the program that follows it.
fn settle(text: &str, steps: u64, tuning: tactic::Tuning) -> crate::diagnostic::Result<(Program, Tactic)> {
    let (question, mut lowered) = lower(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (problem, limits) = ((&lowered.choices, question.aim().unwrap()), within_steps(steps));
    let tactic = tactic::settle_tuned(&mut lowered.program, problem, [], &limits, &NEVER, tuning)?;
    Ok((lowered.program, tactic))
}

fn simulate(
    program: &Program,
    seed: u64,
    trials: u64,
    tuning: simulate::Tuning,
) -> Result<Vec<Counts>, Halt> {
    let limits = Limits::default();
    Simulator::tuned(program, Randomness::new(seed, "test"), &limits, &NEVER, tuning)
        .count(0..trials, &|_| {})
}

#[test]
fn the_random_rules_are_worth_testing_with() {
    let cases: Vec<Case> = cases().collect();
    let failing = cases.iter().filter(|case| case.truth.is_err()).count();
    let rich = cases
        .iter()
        .filter(|case| case.truth.as_ref().is_ok_and(|truth| truth.iter().any(|one| one.len() > 3)))
        .count();
    let is_thinned = |case: &&Case| {
        case.program.keep.is_some() && case.truth.as_ref().is_ok_and(|truth| !truth.is_empty())
    };
    assert!(cases.iter().filter(is_thinned).count() * 25 > rules() as usize);
    assert!(
        failing * 20 > rules() as usize && rich * 6 > rules() as usize,
        "{failing} fail and {rich} are rich, of {}",
        cases.len()
    );
}

#[test]
fn lowering_keeps_a_rules_meaning() {
    for Case { text, program, truth } in cases() {
        match (enumerate_program(&program), truth) {
            (Some(Ok(found)), Ok(truth)) => {
                assert_eq!(found.len(), truth.len(), "{text}");
                found
                    .iter()
                    .zip(&truth)
                    .for_each(|(found, truth)| assert_same(&distribution(found).chances, truth, &text));
            }
            (Some(found), truth) => assert_eq!(found.is_err(), truth.is_err(), "{text}"),
            (None, truth) => assert!(truth.is_err(), "the lowered rule draws more than the rule\n{text}"),
        }
    }
}

#[test]
fn the_solver_finds_every_chance_and_every_error_with_any_optimisation_off() {
    let all = solve::Tuning::ALL;
    let tunings = [
        all,
        solve::Tuning { slices: false, ..all },
        solve::Tuning { regions: false, ..all },
        solve::Tuning { dense: false, factors: false, ..all },
        solve::Tuning { graphs: false, acceleration: false, lookahead: false, early_exit: false, ..all },
        solve::Tuning { eager: true, ..all },
        solve::Tuning { eager: true, regions: false, ..all },
    ];
    let limits = Limits::default();
    for Case { text, program, truth } in cases() {
        for tuning in tunings {
            match (solve(&program, &limits, tuning), &truth) {
                (Err(Halt::NeverKept), Ok(truth)) => assert!(truth.is_empty(), "{tuning:?}\n{text}"),
                (Ok(found), Ok(truth)) => {
                    assert!(!truth.is_empty(), "no play is kept: {tuning:?}\n{text}");
                    found.outputs.iter().zip(truth).for_each(|(found, truth)| {
                        assert_same(&found.as_ref().unwrap().chances, truth, &text)
                    });
                }
                // Brute force can meet an error early in a rule that is far too big to finish.
                (Ok(found), Err(())) => assert!(
                    found.unsearched.is_some() || found.outputs.iter().any(Result::is_err),
                    "{tuning:?}\n{text}"
                ),
                (Err(halt), truth) => assert!(truth.is_err(), "{halt:?} {tuning:?}\n{text}"),
            }
        }
    }
}

#[test]
fn the_simulator_agrees_with_any_optimisation_off() {
    use simulate::Tuning;
    let all = Tuning::ALL;
    let tunings = [
        all,
        Tuning { narrow_lanes: false, ..all },
        Tuning { packed_draws: false, bit_chances: false, ..all },
        Tuning { reciprocals: false, quick_tallies: false, ..all },
        Tuning { counters: false, masking: false, ..all },
        Tuning { gathering: false, ..all },
        Tuning { shuffles: false, ..all },
        Tuning { shuffles: false, masking: false, ..all },
    ];
    for (Case { text, program, truth }, seed) in cases().zip(0..) {
        let Ok(truth) = truth else { continue };
        for tuning in tunings {
            let counts = simulate(&program, seed, 9001, tuning)
                .unwrap_or_else(|halt| panic!("{halt:?} {tuning:?}\n{text}"));
            for (counts, truth) in counts.iter().zip(&truth) {
                assert!(counts.trials() == 9001 || program.keep.is_some(), "{tuning:?}\n{text}");
                assert_agrees(counts, truth, &format!("{tuning:?}\n{text}"));
            }
        }
    }
}

#[test]
fn the_simulator_meets_a_common_error_and_only_where_a_trial_goes() {
    for fault in [
        "6 / n",
        "6 % n",
        "rn2(n)",
        "d(n - 1, 6)",
        "d(2, n)",
        "2147483647 + !n",
        "(100000 - 99999 * min(n, 1)) * 100000",
    ] {
        let rule = |guard| {
            compile(&format!(
                "event test {{ let n = rn2(40); var x = 0; if {guard} {{ x = {fault} }}; outcome x }}"
            ))
        };
        assert!(
            matches!(simulate(&rule("n < 39"), 1, 5000, simulate::Tuning::ALL), Err(Halt::Fault(_))),
            "{fault}"
        );
        assert!(simulate(&rule("n > 0"), 1, 5000, simulate::Tuning::ALL).is_ok(), "{fault}");
    }
}

#[test]
fn counts_depend_on_neither_threads_nor_vectors() {
    let pools = [1, 2, 7].map(|threads| crate::host::pool(threads, &Limits::default()).unwrap());
    for Case { text, program, .. } in cases().take(60) {
        let portable =
            simulate(&program, 5, 50_000, simulate::Tuning { vectors: false, ..simulate::Tuning::ALL });
        for pool in &pools {
            assert_eq!(
                pool.install(|| simulate(&program, 5, 50_000, simulate::Tuning::ALL)),
                portable,
                "{text}"
            );
        }
    }
}

fn one_outcome(value: &str) -> Program {
    compile(&format!("event test {{ outcome x = {value} }}"))
}

#[test]
fn a_skewed_simulation_disagrees() {
    for (honest, skewed) in
        [("rn2(100) < 30", "rn2(100) < 31"), ("1d100", "1d99"), ("10d10", "min(10d10 + 1, 100)")]
    {
        let exact = solved(&one_outcome(honest));
        let verdict = |value| {
            compare(&simulate(&one_outcome(value), 1, 300_000, simulate::Tuning::ALL).unwrap()[0], &exact, 1)
        };
        assert!(verdict(skewed).disagreement.is_some() && verdict(honest).disagreement.is_none(), "{skewed}");
    }
}

/// With 12,000 intervals of each kind, 95% coverage is measured to within about 0.2%.
#[test]
fn correct_runs_raise_no_alarm_and_intervals_cover_95_percent() {
    let (mut means_covered, mut shares_covered, mut runs) = (0, 0, 0);
    for value in ["rn2(2)", "rn2(107) < 30", "3d6", "1d100", "rnd(rnd(20))", "rn2(20) ? 0 : 2d4"] {
        let program = one_outcome(value);
        let exact = solved(&program);
        let mean = mean(&exact.chances);
        let (middle, chance) = exact.chances[exact.chances.len() / 2];
        for seed in 0..2000 {
            let counts = simulate(&program, seed, 5000, simulate::Tuning::ALL).unwrap().remove(0);
            assert_eq!(compare(&counts, &exact, 1).disagreement, None, "{value}, seed {seed}");
            let contains =
                |bounds: interval::Interval, truth| u32::from((bounds.low..=bounds.high).contains(&truth));
            means_covered += contains(Estimate::of(&counts).unwrap().interval().unwrap(), mean);
            shares_covered += contains(interval::of_share(counts.count_of(middle), 5000), chance);
            runs += 1;
        }
    }
    let [means, shares] = [means_covered, shares_covered].map(|covered| f64::from(covered) / f64::from(runs));
    println!("{runs} runs: means covered {means}, shares covered {shares}");
    assert!((0.942..0.958).contains(&means) && (0.944..0.966).contains(&shares), "{means} {shares}");
}

/// Changing these changes what users' seeds mean, which only a new version may do.
#[test]
fn a_seed_is_pinned() {
    let rule = "event test { var n = 0; while rn2(107) < 30 { n += rnd(1d4) }; outcome x = min(n + 2d2, 6) }";
    let counts = simulate(&compile(rule), 42, 100_000, simulate::Tuning::ALL).unwrap();
    let mut alone = single::Recorder {
        generator: Randomness::new(42, "test").generator(0, 0),
        rolls: Vec::new(),
        most_rolls: 0,
    };
    insta::assert_snapshot!(format!("{:?} {:?}", counts[0].0, [6, 100, 1000].map(|sides| alone.roll(sides))), @"[(2, 18130), (3, 38234), (4, 25246), (5, 7322), (6, 11068)] [5, 30, 788]");
}
