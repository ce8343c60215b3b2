//! Both engines under criterion, beside a hand-written loop: `cargo bench --bench engines`.

mod workloads;

use criterion::{Criterion, Throughput};
use luckstone::Scenario;

/// The workloads that are too big to solve.
const UNSOLVED: [&str; 2] = ["uneven_bounds", "duel"];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for workload in workloads::ALL {
        workload.assert_same_rule();
        let (simulated, solved) = (workload.scenario("simulate"), workload.scenario("exact"));
        let mut group = criterion.benchmark_group(workload.name);
        if !UNSOLVED.contains(&workload.name) {
            group.bench_function("solver", |bench| bench.iter(|| workloads::on_one_thread(&solved)));
        }
        group.throughput(Throughput::Elements(workload.trials));
        group.bench_function("simulator", |bench| bench.iter(|| workloads::on_one_thread(&simulated)));
        group.bench_function("by hand", |bench| bench.iter(|| workload.by_hand()));
        group.finish();
    }
    lookahead(&mut criterion);
    criterion.final_summary();
}

/// One loop with a timer, spelt so that the solver sees the timer and looks ahead, and so that it does not.
fn lookahead(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("lookahead");
    for (name, is_due) in [("with", "turn == due"), ("without", "turn - due == 0")] {
        let rule = format!(
            "event e {{ var due = rnd(200); var tally = 0
                for turn in 1..1500 {{
                    if turn % 10 == 0 {{ tally = min(50, tally + rn2(2)) }}
                    if {is_due} {{ tally = tally / 2; due += 400 + rn2(200) }}
                }}
                outcome tally }}"
        );
        let keys = "event = 'e'\nrules = 'e.rules'\nmethod = 'exact'";
        let scenario = Scenario::parse_with_files(keys, &[("e.rules", &rule)]).unwrap();
        group.bench_function(name, |bench| bench.iter(|| workloads::on_one_thread(&scenario)));
    }
}
