//! Workloads, each as a scenario and as the loop that a competent Rust user would write for it.

mod events;
mod shapes;

use std::num::NonZeroUsize;

use luckstone::{Point, Scenario};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A count for each value of each outcome.
pub type Histograms = Vec<Vec<u64>>;

/// Where a hand-written loop gets its draws.
pub trait Dice {
    fn rn2(&mut self, sides: i32) -> i32;

    fn rnd(&mut self, sides: i32) -> i32 {
        1 + self.rn2(sides)
    }

    fn d(&mut self, count: i32, sides: i32) -> i32 {
        (0..count).map(|_| self.rnd(sides)).sum()
    }
}

impl Dice for Pcg64Mcg {
    #[inline]
    fn rn2(&mut self, sides: i32) -> i32 {
        self.random_range(0..sides)
    }
}

/// Dice that add up the bits of information in their draws.
pub struct Metered {
    generator: Pcg64Mcg,
    pub bits: f64,
}

impl Dice for Metered {
    fn rn2(&mut self, sides: i32) -> i32 {
        self.bits += f64::from(sides).log2();
        self.generator.rn2(sides)
    }
}

pub struct Workload {
    pub name: &'static str,
    scenario: &'static str,
    /// The outcome that the loop's first histogram counts.
    outcome: &'static str,
    pub trials: u64,
    plain: fn(&mut Pcg64Mcg, u64) -> Histograms,
    metered: fn(&mut Metered, u64) -> Histograms,
}

macro_rules! workload {
    ($module:ident :: $name:ident, $outcome:literal, $trials:literal, $scenario:expr) => {
        Workload {
            name: stringify!($name),
            scenario: $scenario,
            outcome: $outcome,
            trials: $trials,
            plain: $module::$name,
            metered: $module::$name,
        }
    };
    ($name:ident, $outcome:literal, $trials:literal) => {
        workload!(shapes::$name, $outcome, $trials, concat!("event = '", stringify!($name), "'"))
    };
}

pub const ALL: [Workload; 11] = [
    workload!(check, "resisted", 40_000_000),
    workload!(long_tail, "attempts", 2_000_000),
    workload!(rare_branches, "total", 2_000_000),
    workload!(nested_loops, "shots", 1_000_000),
    workload!(uneven_bounds, "total", 400_000),
    workload!(look_ups, "total", 1_000_000),
    workload!(many_outcomes, "i36", 1_000_000),
    workload!(events::rnz, "value", 10_000_000, "event = 'rnz'\nparams = { x = 350 }"),
    workload!(
        events::protection_fight,
        "damage",
        400_000,
        "event = 'protection_fight'\n[params]\nmonster = 'tiger'\nhp = 150\nxl = 10\nac = 2\nturns = 30\n\
         recast_every = 5\nfail_percent = 20"
    ),
    workload!(
        events::starting_inventory,
        "armor_ac",
        1_000_000,
        "event = 'starting_inventory'\nparams = { monster = 'Woodland-elf', depth = 12, xl = 12 }"
    ),
    workload!(
        events::exercise,
        "value",
        32_768,
        "event = 'exercise'\nparams = { start = 12, exercise_every = 10, abuse_every = 50, turns = 2500 }"
    ),
];

impl Workload {
    pub fn scenario(&self, method: &str) -> Scenario {
        let keys = format!("rules = 'shapes.rules'\nseed = 1\ntrials = {}\nmethod = '{method}'", self.trials);
        let files = [("shapes.rules", include_str!("shapes.rules"))];
        Scenario::parse_with_files(&format!("{keys}\n{}", self.scenario), &files).unwrap()
    }

    pub fn by_hand(&self) -> Histograms {
        (self.plain)(&mut Pcg64Mcg::seed_from_u64(1), self.trials)
    }

    /// The bits of information that a trial draws, on average.
    #[allow(dead_code, reason = "only one of the two benchmarks asks")]
    pub fn bits(&self) -> f64 {
        let mut dice = Metered { generator: Pcg64Mcg::seed_from_u64(1), bits: 0.0 };
        (self.metered)(&mut dice, 10_000);
        dice.bits / 10_000.0
    }

    /// A race means nothing unless both sides play the same rule.
    pub fn assert_same_rule(&self) {
        let points = on_one_thread(&self.scenario("simulate"));
        let ours = points[0].outcome(self.outcome).unwrap().mean().unwrap();
        let histogram = &self.by_hand()[0];
        let moment = |power| {
            let terms =
                (-OFFSET..).zip(histogram).map(|(value, &count)| f64::from(value).powi(power) * count as f64);
            terms.sum::<f64>() / self.trials as f64
        };
        let error = (2.0 * (moment(2) - moment(1).powi(2)) / self.trials as f64).sqrt();
        assert!((ours - moment(1)).abs() < 5.0 * error, "{}: {ours} against {}", self.name, moment(1));
    }
}

pub fn on_one_thread(scenario: &Scenario) -> Vec<Point> {
    scenario.run_on(NonZeroUsize::MIN).unwrap()
}

/// Histograms begin this far below 0.
const OFFSET: i32 = 32;

/// Plays trials, and counts each of their outcomes, which must be below `most`.
fn tally<const N: usize>(trials: u64, most: usize, mut trial: impl FnMut() -> [i32; N]) -> Histograms {
    let mut histograms = vec![vec![0; most + OFFSET as usize]; N];
    for _ in 0..trials {
        for (histogram, value) in histograms.iter_mut().zip(trial()) {
            histogram[(value + OFFSET) as usize] += 1;
        }
    }
    histograms
}
