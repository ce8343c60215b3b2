//! Workloads, each as a scenario and as the loop that a competent Rust user would write for it.

mod duel;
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
    #[allow(dead_code, reason = "only one of the two benchmarks asks")]
    pub shape: &'static str,
    scenario: &'static str,
    /// The outcome that the loop's first histogram counts.
    outcome: &'static str,
    pub trials: u64,
    plain: fn(&mut Pcg64Mcg, u64) -> Histograms,
    metered: fn(&mut Metered, u64) -> Histograms,
}

macro_rules! workload {
    ($module:ident :: $name:ident, $outcome:literal, $trials:literal, $shape:literal, $scenario:expr) => {
        Workload {
            name: stringify!($name),
            shape: $shape,
            scenario: $scenario,
            outcome: $outcome,
            trials: $trials,
            plain: $module::$name,
            metered: $module::$name,
        }
    };
    ($name:ident, $outcome:literal, $trials:literal, $shape:literal) => {
        workload!(shapes::$name, $outcome, $trials, $shape, concat!("event = '", stringify!($name), "'"))
    };
}

const FIGHT: &str = "event = 'protection_fight'\n[params]\nmonster = 'tiger'\nhp = 150\nxl = 10\nac = 2\n\
                     turns = 30\nrecast_every = 5\nfail_percent = 20";
const INVENTORY: &str =
    "event = 'starting_inventory'\nparams = { monster = 'Woodland-elf', depth = 12, xl = 12 }";
const EXERCISE: &str =
    "event = 'exercise'\nparams = { start = 12, exercise_every = 10, abuse_every = 50, turns = 2500 }";

pub const ALL: &[Workload] = &[
    workload!(check, "resisted", 100_000_000, "one compared die"),
    workload!(golem, "gold", 40_000_000, "two dice and a clamp"),
    workload!(fight, "turns", 400_000, "a melee of up to 200 turns"),
    workload!(long_tail, "attempts", 4_000_000, "a loop that a few trials stay in"),
    workload!(rare_branches, "total", 4_000_000, "dice behind gates of 1 in 20"),
    workload!(nested_loops, "shots", 2_000_000, "three loops of random length"),
    workload!(uneven_bounds, "total", 800_000, "dice that differ between trials"),
    workload!(walk, "won", 400_000, "a fair walk between two walls"),
    workload!(look_ups, "total", 2_000_000, "a `match` on a roll"),
    workload!(many_outcomes, "i36", 2_000_000, "36 kinds of item"),
    workload!(table_reads, "damage", 2_000_000, "a drawn row of a table"),
    workload!(moods, "damage", 1_000_000, "a word carried round a loop"),
    workload!(pools, "total", 2_000_000, "the best three of four dice"),
    workload!(boxes, "fullest", 2_000_000, "counts in an array of 8"),
    workload!(shuffle, "unmoved", 2_000_000, "swaps in an array of 10"),
    workload!(collector, "draws", 100_000, "marks in an array of 50"),
    workload!(long_array, "people", 200_000, "marks in an array of 365"),
    workload!(big_dice, "thousands", 2_000_000, "large dice and 32-bit division"),
    workload!(events::rnz, "value", 10_000_000, "built in", "event = 'rnz'\nparams = { x = 350 }"),
    workload!(events::protection_fight, "damage", 400_000, "built in", FIGHT),
    workload!(duel::duel, "hp_left", 1_000_000, "built in", duel::SCENARIO),
    workload!(events::starting_inventory, "armor_ac", 2_000_000, "built in", INVENTORY),
    workload!(events::exercise, "value", 65_536, "built in", EXERCISE),
    workload!(events::exercise_skipping, "value", 65_536, "the loop skips idle turns", EXERCISE),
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
