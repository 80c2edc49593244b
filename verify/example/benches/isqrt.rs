#[path = "../harness.rs"]
mod harness;

use criterion::{Criterion, criterion_group, criterion_main};

fn isqrt(criterion: &mut Criterion) {
    harness::ISQRT.bench(criterion).unwrap();
}

criterion_group!(benches, isqrt);
criterion_main!(benches);
