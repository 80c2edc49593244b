//! Each fault here is too rare for a fresh search to hit, so only the named move can shrink it.

use counterplay::internals::domain::Decimal;
use counterplay::internals::engine::{Counterexample, Plan, Smallest, Unobserved};

use crate::common::planted;

fn shrunk(
    spec: &str,
    start: &str,
    is_wrong: impl Fn(&[Decimal]) -> bool + Send + Sync,
) -> Counterexample {
    let mut check = planted(spec, is_wrong);
    check.recorded.push(check.domain.read(start).unwrap());
    let findings = check.run(&Plan::cases(1), &Unobserved).unwrap().findings;
    findings.counterexample.expect("the starting case fails")
}

fn pair(start: &str, is_wrong: impl Fn(i128, i128) -> bool + Send + Sync) -> String {
    shrunk("a:-1e18..1e18 b:-1e18..1e18", start, |case| is_wrong(case[0].units(), case[1].units()))
        .case
}

#[test]
fn one_field_at_a_time() {
    assert_eq!(
        pair("987654321987654321 -555", |a, b| a > 123_456_789_012 && b < -70),
        "123456789013 -71"
    );
}

#[test]
fn a_common_offset() {
    assert_eq!(
        pair("900000012345 900000000000", |a, b| a - b == 12_345 && b > 777_777_777),
        "777790123 777777778"
    );
}

#[test]
fn a_common_scale() {
    assert_eq!(
        pair("1237000000 7919000000", |a, b| a * 7919 == b * 1237 && a > 100_000),
        "100197 641439"
    );
}

#[test]
fn a_fixed_sum() {
    assert_eq!(
        pair("999999999 123456790", |a, b| a + b == 1_123_456_789 && a > 54_321),
        "54322 1123402467"
    );
}

#[test]
fn signs_and_order() {
    assert_eq!(
        pair("-987654321 123456789", |a, b| (a * b).abs() == 987_654_321 * 123_456_789
            && a.abs().max(b.abs()) == 987_654_321),
        "123456789 987654321"
    );
}

#[test]
fn simpler_ratios() {
    // Solutions of Pell's equation are the convergents of √2.
    assert_eq!(
        pair("1023286908188737 723573111879672", |a, b| a * a - 2 * b * b == 1 && b > 100_000),
        "665857 470832"
    );
}

#[test]
fn dropped_decimals() {
    let spec = "p:0..1.00000000000000000 q:0..1.00000000000000000";
    let close = |case: &[Decimal]| {
        let (p, q) = (case[0].to_f64(), case[1].to_f64());
        (0.73105..0.73115).contains(&p) && p < q && q - p < 3e-9
    };
    assert_eq!(
        shrunk(spec, "0.73112345678901234 0.73112345678911234", close).case,
        "0.73105 0.731050001"
    );
}

#[test]
fn tiny_doubles() {
    let tiny = |case: &[Decimal]| {
        case[0].to_f64() * case[1].to_f64() == 0.0 && case.iter().all(|x| x.units() > 0)
    };
    assert_eq!(
        shrunk("p:f64(0..1) q:f64(0..1)", "1.234e-300 5.678e-299", tiny).case,
        "1e-162 1e-162"
    );
}

#[test]
fn proved_means_that_every_smaller_input_was_judged() {
    let isolated =
        |case: &[Decimal]| [[900, 900], [37, 61]].contains(&[case[0].units(), case[1].units()]);
    let near =
        shrunk("a:1..500 b:1..500", "400 400", |case| isolated(case) || case[0].units() == 400);
    assert_eq!((near.case.as_str(), near.smallest), ("37 61", Smallest::Proved));
    let far = shrunk("a:1..1e9 b:1..1e9", "400000 1", |case| case[0].units() >= 400_000);
    assert_eq!((far.case.as_str(), far.smallest), ("400000 1", Smallest::Found));
    // Every input without decimals is smaller, however large, and there are too many of those.
    let decimal = shrunk("n:0..1e9 p:0.0..1.0", "5 0.5", |case| case[1].trimmed().places() == 1);
    assert_eq!((decimal.case.as_str(), decimal.smallest), ("0 0.1", Smallest::Found));
}

#[test]
fn arrays_get_shorter() {
    let descends = |case: &[Decimal]| !case[1..].is_sorted();
    let found = shrunk("n:1..100; x[n]:0..9", "5; 3 9 7 8 9", descends);
    assert_eq!((found.input.as_str(), found.smallest), ("2\n1 0\n", Smallest::Proved));
}
