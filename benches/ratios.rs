//! The simulator's speed as a ratio to hand-written loops: `cargo bench --bench ratios [NAME]`.
//!
//! The two sides take turns on one thread and the best round of each counts, in processor time, so
//! that other load on the machine matters little.

mod workloads;

use std::hint::black_box;

use cpu_time::ProcessTime;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const ROUNDS: usize = 5;

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = ProcessTime::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// The seconds that one random bit takes, from four generators in turn.
fn seconds_per_bit() -> f64 {
    const ROUNDS_OF_FOUR: u32 = 5_000_000;
    let mut generators = [1, 2, 3, 4].map(Pcg64Mcg::seed_from_u64);
    let mut draw = || {
        (0..ROUNDS_OF_FOUR).fold(0, |all, _| generators.iter_mut().fold(all, |all, one| all ^ one.next_u64()))
    };
    (0..ROUNDS).map(|_| seconds(&mut draw)).fold(f64::MAX, f64::min) / f64::from(ROUNDS_OF_FOUR * 4 * 64)
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let per_bit = seconds_per_bit();
    println!(
        "| Workload | Shape | By hand, ns | luckstone, ns | Times as fast | Bits drawn | Times the bits alone |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|");
    for workload in workloads::ALL.iter().filter(|workload| workload.name.contains(&filter)) {
        workload.assert_same_rule();
        let scenario = workload.scenario("simulate");
        let rounds = (0..ROUNDS)
            .map(|_| [seconds(|| workload.by_hand()), seconds(|| workloads::on_one_thread(&scenario))]);
        let best = rounds.fold([f64::MAX; 2], |best, round| [best[0].min(round[0]), best[1].min(round[1])]);
        let ([theirs, ours], bits) = (best.map(|seconds| seconds / workload.trials as f64), workload.bits());
        println!(
            "| `{}` | {} | {:.1} | {:.1} | {:.1} | {bits:.0} | {:.1} |",
            workload.name,
            workload.shape,
            theirs * 1e9,
            ours * 1e9,
            theirs / ours,
            ours / (bits * per_bit),
        );
    }
}
