use counterplay::domain::{Batch, Case, Decimal, Domain};
use counterplay::generate::Source;
use counterplay::search::{Check, Equal, Pairing};
use counterplay::subject::{Framing, Function};
use proptest::test_runner::{Config, RngSeed};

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
    let trial = Pairing {
        problem: Equal::new("oracle", oracle),
        subject: Function(move |case: &Case| Ok(subject(case))),
        framing: Framing::Eof,
    };
    Check::new("test", "planted", Box::new(trial), domain(spec))
}
