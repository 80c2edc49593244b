use std::time::Duration;

use counterplay::internals::domain::{Batch, Case, Decimal, Domain};
use counterplay::internals::engine::Check;
use counterplay::internals::engine::generate::Source;
use counterplay::internals::games::claims::equality;
use counterplay::internals::judge::Computed;
use counterplay::internals::judge::compare::{Exactly, Tolerance};
use proptest::test_runner::{Config, RngSeed};

pub const COST: Duration = Duration::from_micros(10);

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1204), failure_persistence: None, ..Config::default() }
}

pub fn domain(spec: &str) -> Domain {
    spec.parse().unwrap_or_else(|error| panic!("{error}"))
}

pub fn cases(source: &dyn Source, numbers: std::ops::Range<u64>) -> Vec<Case> {
    let mut batch = Batch::default();
    source.fill(numbers, &mut batch);
    batch.iter().map(<[_]>::to_vec).collect()
}

/// A check in which the right answer is `false`, and the subject says `is_wrong`.
pub fn planted<'a>(
    spec: &str,
    is_wrong: impl Fn(&[Decimal]) -> bool + Send + Sync + 'a,
) -> Check<'a> {
    judged_by(spec, |_| Some(false), is_wrong)
}

pub fn judged_by<'a>(
    spec: &str,
    oracle: impl Fn(&[Decimal]) -> Option<bool> + Send + Sync + 'a,
    subject: impl Fn(&[Decimal]) -> bool + Send + Sync + 'a,
) -> Check<'a> {
    equality(spec, Computed::new("oracle", COST, oracle), move |case| Ok(subject(case)))
}

/// A relative tolerance, which may also be an absolute one.
pub fn within(size: rug::Rational, is_absolute: bool) -> Tolerance {
    Tolerance {
        absolute: is_absolute.then(|| size.clone()),
        relative: Some(size),
        ..Tolerance::default()
    }
}

/// The same as a comparison of decimals.
pub fn near(size: (i32, i32)) -> Exactly {
    within(size.into(), true).comparison(None, None).unwrap()
}
