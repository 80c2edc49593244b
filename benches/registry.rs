//! For each regime of each game: every candidate alone, every oracle alone, and the whole check.

use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use counterplay::internals::domain::{Batch, Case};
use counterplay::internals::engine::RunOptions;
use counterplay::internals::games::bench::Regime;
use counterplay::internals::games::{REGISTRY, Topic};
use counterplay::internals::judge::compare::Tolerance;
use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};

/// Far more cases than a branch predictor can learn.
const CASES: usize = 1 << 16;

/// Cases in one iteration. Each iteration takes the next stretch.
const STRETCH: usize = 128;

fn registry(criterion: &mut Criterion) {
    for topic in REGISTRY {
        for regime in topic.regimes {
            let mut group =
                criterion.benchmark_group(format!("{}/{}", regime.problem.name, regime.name));
            group
                .throughput(Throughput::Elements(STRETCH as u64))
                .sampling_mode(SamplingMode::Flat);
            bench_regime(&mut group, topic, regime);
        }
    }
}

fn bench_regime(group: &mut BenchmarkGroup<WallTime>, topic: &Topic, regime: &Regime) {
    let cases = regime.cases(CASES);
    let batches: Vec<Batch> = cases.chunks(STRETCH).map(Batch::from_iter).collect();
    // A candidate for 32-bit integers sits out the regimes with larger numbers.
    let checks = regime.problem.candidates().into_iter();
    let checks = checks.filter_map(|candidate| {
        regime.problem.check(candidate.name, Some(regime.input), &Tolerance::default()).ok()
    });
    for check in checks.filter(|check| cases.iter().all(|case: &Case| check.domain.contains(case)))
    {
        if let Some(alone) = regime.problem.workload(&check.subject, &cases) {
            bench(group, format!("candidate/{}", check.subject), alone);
        }
        let whole = |numbers: Range<usize>| {
            black_box(
                check.runner.judge(&batches[numbers.start / STRETCH], &RunOptions::default()),
            );
        };
        bench(group, format!("check/{}", check.subject), whole);
    }
    for oracle in topic.oracles {
        if let Some(workload) = (oracle.prepare)(&cases) {
            bench(group, format!("oracle/{}", oracle.name), workload);
        }
    }
}

fn bench(group: &mut BenchmarkGroup<WallTime>, name: String, workload: impl Fn(Range<usize>)) {
    let mut first = 0;
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            first = (first + STRETCH) % CASES;
            workload(first..first + STRETCH);
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .sample_size(20);
    targets = registry
}
criterion_main!(benches);
