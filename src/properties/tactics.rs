//! Random rules with a choice, held against a brute force over all their tactics.

use std::fmt;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{mean, rules, settle, solve, within_steps};
use crate::tactic::Tuning;

/// How many values `a` and `b` have. A choice with `seeing` sees only `a`.
const SIZES: [i32; 2] = [3, 2];
const STATES: usize = 6;
const NAMES: [&str; 2] = ["a", "b"];

enum Stmt {
    /// Adds a number and a die to a variable, which wraps round.
    Turn(usize, i32, i32),
    Gain(i32),
    GainVar(usize),
    /// A loop that gains 1 on average.
    Streak,
    IfVar(usize, Vec<Stmt>, Vec<Stmt>),
    IfDraw(i32, Vec<Stmt>, Vec<Stmt>),
    Break,
    Trap,
}

struct Rule {
    before: Vec<Stmt>,
    /// Each with the value of `a` at which it is shut. The first is always open.
    arms: Vec<(i32, Vec<Stmt>)>,
    after: Vec<Stmt>,
    is_seeing: bool,
    sign: f64,
}

fn block(random: &mut Pcg64Mcg, depth: u32) -> Vec<Stmt> {
    let stmt = |random: &mut Pcg64Mcg| match random.random_range(0..if depth > 0 { 40 } else { 26 }) {
        0..10 => Stmt::Turn(random.random_range(0..2), random.random_range(0..3), random.random_range(1..3)),
        10..16 => Stmt::Gain(random.random_range(-2..3)),
        16..18 => Stmt::GainVar(random.random_range(0..2)),
        18 => Stmt::Streak,
        19 => Stmt::Trap,
        20..26 => Stmt::Break,
        26..33 => Stmt::IfVar(random.random_range(0..2), block(random, depth - 1), block(random, depth - 1)),
        _ => Stmt::IfDraw(random.random_range(2..5), block(random, depth - 1), block(random, depth - 1)),
    };
    (0..random.random_range(0..3)).map(|_| stmt(random)).collect()
}

fn rule(random: &mut Pcg64Mcg) -> Rule {
    let shut_at = |random: &mut Pcg64Mcg, at| if at == 0 { -1 } else { random.random_range(-3..3) };
    let arms = (0..random.random_range(2..4)).map(|at| (shut_at(random, at), block(random, 2))).collect();
    let mut rarely = || vec![Stmt::IfDraw(3, block(random, 1), Vec::new())];
    let (before, after) = (rarely(), rarely());
    Rule { before, arms, after, is_seeing: random.random(), sign: if random.random() { 1.0 } else { -1.0 } }
}

fn text(block: &[Stmt]) -> String {
    let line = |stmt: &Stmt| match stmt {
        Stmt::Turn(var, by, sides) => {
            format!("{0} = ({0} + {by} + rn2({sides})) % {1}", NAMES[*var], SIZES[*var])
        }
        Stmt::Gain(gain) => format!("sum += {gain}"),
        Stmt::GainVar(var) => format!("sum -= {}", NAMES[*var]),
        Stmt::Streak => "while one_in(2) { sum += 1 }".into(),
        Stmt::IfVar(var, then, otherwise) => {
            format!("if {} {} else {}", NAMES[*var], text(then), text(otherwise))
        }
        Stmt::IfDraw(odds, then, otherwise) => {
            format!("if one_in({odds}) {} else {}", text(then), text(otherwise))
        }
        Stmt::Break => "break".into(),
        Stmt::Trap => "while true { }".into(),
    };
    format!("{{ {} }}", block.iter().map(line).join("; "))
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "event test {{\nvar a = 0; var b = rn2(2); var sum = 0\nwhile true {{")?;
        writeln!(
            f,
            "if true {}\nchoose {} {{",
            text(&self.before),
            if self.is_seeing { "seeing a" } else { "" }
        )?;
        for (at, (shut_at, body)) in self.arms.iter().enumerate() {
            writeln!(f, "\"arm {at}\" if a != {shut_at} => {}", text(body))?;
        }
        writeln!(f, "}}\nif true {}\n}}\noutcome x = 2 * sum + a - 1", text(&self.after))?;
        writeln!(f, "aim {} x\n}}", if self.sign > 0.0 { "highest" } else { "lowest" })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    GoesOn,
    Ends,
    IsTrapped,
}

/// One way in which some code can go.
#[derive(Clone, Copy)]
struct Path {
    vars: [i32; 2],
    sum: f64,
    chance: f64,
    fate: Fate,
}

fn run(block: &[Stmt], paths: Vec<Path>) -> Vec<Path> {
    block.iter().fold(paths, |paths, stmt| paths.into_iter().flat_map(|path| step(stmt, path)).collect())
}

fn step(stmt: &Stmt, path: Path) -> Vec<Path> {
    let with = |chance: f64| Path { chance: path.chance * chance, ..path };
    match *stmt {
        _ if path.fate != Fate::GoesOn => vec![path],
        Stmt::Turn(var, by, sides) => Vec::from_iter((0..sides).map(|face| {
            let mut turned = with(1.0 / f64::from(sides));
            turned.vars[var] = (path.vars[var] + by + face) % SIZES[var];
            turned
        })),
        Stmt::Gain(gain) => vec![Path { sum: path.sum + f64::from(gain), ..path }],
        Stmt::GainVar(var) => step(&Stmt::Gain(-path.vars[var]), path),
        Stmt::Streak => step(&Stmt::Gain(1), path),
        Stmt::IfVar(var, ref then, ref otherwise) => {
            run(if path.vars[var] != 0 { then } else { otherwise }, vec![path])
        }
        Stmt::IfDraw(odds, ref then, ref otherwise) => {
            let chance = 1.0 / f64::from(odds);
            [run(then, vec![with(chance)]), run(otherwise, vec![with(1.0 - chance)])].concat()
        }
        Stmt::Break => vec![Path { fate: Fate::Ends, ..path }],
        Stmt::Trap => vec![Path { fate: Fate::IsTrapped, ..path }],
    }
}

/// The mean gain to come from each state at the choice; none where the play might never end.
type Values = [Option<f64>; STATES];

/// A column for each state, and then these.
type Row = [f64; GAIN + 1];
const END: usize = STATES;
const TRAP: usize = STATES + 1;
const GAIN: usize = STATES + 2;

/// Takes the states out of a tactic's matrix one by one, as Gauss and Jordan would.
fn values(mut matrix: [Row; STATES]) -> Values {
    for state in 0..STATES {
        let mut own = matrix[state];
        own[state] = 0.0;
        own[TRAP] += f64::from(own[..GAIN].iter().all(|&chance| chance == 0.0));
        let leaving: f64 = own[..GAIN].iter().sum();
        matrix[state] = [0.0; GAIN + 1];
        matrix[state][state] = 1.0;
        for row in matrix.iter_mut().filter(|row| row[state] > 0.0) {
            let share = std::mem::take(&mut row[state]) / leaving;
            row.iter_mut().zip(own).for_each(|(cell, own)| *cell += share * own);
        }
    }
    matrix.map(|row| (row[TRAP] == 0.0).then_some(row[GAIN]))
}

impl Rule {
    /// The ways from an arm to the next choice, unless it is shut.
    fn paths(&self, state: usize, arm: usize) -> Option<Vec<Path>> {
        let start =
            Path { vars: [state as i32 / 2, state as i32 % 2], sum: 0.0, chance: 1.0, fate: Fate::GoesOn };
        let (shut_at, body) = &self.arms[arm];
        (*shut_at != start.vars[0]).then(|| run(&self.before, run(&self.after, run(body, vec![start]))))
    }

    fn worth(&self, paths: &[Path], values: &Values) -> Option<f64> {
        let of_path = |path: &Path| {
            let rest = match path.fate {
                Fate::GoesOn => values[(2 * path.vars[0] + path.vars[1]) as usize]?,
                Fate::Ends => self.sign * f64::from(path.vars[0] - 1),
                Fate::IsTrapped => return None,
            };
            Some(path.chance * (self.sign * 2.0 * path.sum + rest))
        };
        paths.iter().map(of_path).sum()
    }

    /// The row of a state in the matrix of a tactic: where the paths lead, and what they gain on the way.
    fn row(&self, paths: &[Path]) -> Row {
        let mut row = [0.0; GAIN + 1];
        row[GAIN] = self.worth(paths, &[Some(0.0); STATES]).unwrap_or(0.0);
        for path in paths {
            let state = (2 * path.vars[0] + path.vars[1]) as usize;
            row[[state, END, TRAP][path.fate as usize]] += path.chance;
        }
        row
    }

    /// The best gain and its bound, or a word of the error.
    fn brute_force(&self) -> Result<[f64; 2], &str> {
        let start = |b| Path { vars: [0, b], sum: 0.0, chance: 0.5, fate: Fate::GoesOn };
        let (count, first) = (self.arms.len(), run(&self.before, vec![start(0), start(1)]));
        let paths: Vec<Vec<_>> =
            (0..STATES).map(|state| (0..count).map(|arm| self.paths(state, arm)).collect()).collect();
        let higher = |a: Option<f64>, b: Option<f64>| if a > b { a } else { b };
        let (mut best, mut highest) = (None, [None; STATES]);
        let rows: Vec<Vec<_>> = paths
            .iter()
            .map(|arms| arms.iter().map(|paths| Some(self.row(paths.as_ref()?))).collect())
            .collect();
        for number in 0..count.pow(STATES as u32) {
            let arm = |state: usize| number / count.pow(state as u32) % count;
            let matrix: [_; STATES] = std::array::from_fn(|state| rows[state][arm(state)]);
            if matrix.contains(&None) {
                continue;
            }
            let values = values(matrix.map(Option::unwrap));
            highest = std::array::from_fn(|state| higher(highest[state], values[state]));
            if !self.is_seeing || (0..STATES).all(|state| arm(state) == arm(state ^ 1)) {
                best = higher(best, self.worth(&first, &values));
            }
        }
        let bound = self.worth(&first, &highest).ok_or("end")?;
        // If the bound can be bettered by a player who counts the passes, there is none.
        for _ in 0..50 {
            let worths =
                |state: usize| paths[state].iter().flatten().map(|paths| self.worth(paths, &highest));
            highest = std::array::from_fn(|state| worths(state).fold(None, higher));
        }
        match self.worth(&first, &highest) > Some(bound + 1e-7) {
            true => Err("bound"),
            false => Ok([best.ok_or("end")?, bound]),
        }
    }
}

#[test]
fn the_tactic_is_the_best_of_all_with_any_optimisation_off_and_the_solver_finds_its_mean() {
    let all = Tuning::ALL;
    let tunings = [
        all,
        Tuning { draw_locations: false, skips: false, ..all },
        Tuning { whole_loops: false, arranging: false, sweeps: false, local_search: false, ..all },
        Tuning { eager: true, ..all },
    ];
    let [mut refused, mut blinded, mut solved] = [0; 3];
    for seed in 0..rules() {
        let rule = rule(&mut Pcg64Mcg::seed_from_u64(seed));
        let (text, truth) = (rule.to_string(), rule.brute_force());
        for tuning in tunings {
            let ((program, tactic), [best, bound]) = match (settle(&text, 20_000_000, tuning), truth) {
                (Ok(settled), Ok(truth)) => (settled, truth.map(|gain| rule.sign * gain)),
                (Err(error), Err(word)) if error.message().contains(word) => {
                    refused += 1;
                    continue;
                }
                (found, _) => panic!("{found:?}\n{truth:?}\n{tuning:?}\n{text}"),
            };
            let is_near = |a: f64, b: f64| (a - b).abs() < 1e-9 * b.abs().max(1.0);
            let is_right = is_near(tactic.mean, best) && is_near(tactic.bound, bound) && tactic.is_proved;
            assert!(is_right, "{tactic:?}\n{truth:?}\n{tuning:?}\n{text}");
            blinded += u64::from(!is_near(best, bound));

            let solution = solve(&program, &within_steps(1_000_000), solve::Tuning::ALL);
            if let Ok(exact) = &solution.unwrap_or_else(|halt| panic!("{halt:?}\n{text}")).outputs[0] {
                let mean = mean(&exact.chances);
                assert!(is_near(mean, best), "{mean} {best}\n{tuning:?}\n{text}");
                solved += 1;
            }
        }
    }
    let runs = rules() * tunings.len() as u64;
    assert!(refused * 10 > runs && blinded * 100 > runs && solved * 3 > runs, "{refused} {blinded} {solved}");
}
