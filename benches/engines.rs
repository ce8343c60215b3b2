//! Both engines under criterion, beside a hand-written loop: `cargo bench --bench engines`.

mod workloads;

use criterion::{Criterion, Throughput};

/// The one workload that is too big to solve.
const UNSOLVED: &str = "uneven_bounds";

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for workload in workloads::ALL {
        workload.assert_same_rule();
        let (simulated, solved) = (workload.scenario("simulate"), workload.scenario("exact"));
        let mut group = criterion.benchmark_group(workload.name);
        if workload.name != UNSOLVED {
            group.bench_function("solver", |bench| bench.iter(|| workloads::on_one_thread(&solved)));
        }
        group.throughput(Throughput::Elements(workload.trials));
        group.bench_function("simulator", |bench| bench.iter(|| workloads::on_one_thread(&simulated)));
        group.bench_function("by hand", |bench| bench.iter(|| workload.by_hand()));
        group.finish();
    }
    criterion.final_summary();
}
