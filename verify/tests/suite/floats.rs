//! Fields of floats, and Rust functions held to a number of ulps.

use counterplay::internals::domain::{Grid, Width};
use counterplay::internals::engine::generate::edges;
use counterplay::internals::engine::generate::random::Random;
use counterplay::{Harness, Kind};
use proptest::prelude::*;
use rug::Float;

use crate::common::{domain, seeded};

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_float_reads_back_and_has_its_place_in_the_order(bits: i64, shift in 0..64u32, is_single: bool) {
        let (width, spec) = if is_single { (Width::Single, "x:f32") } else { (Width::Double, "x:f64") };
        let (domain, grid) = (domain(spec), Grid::Floats(width));
        let range = domain.fields()[0].extent;
        let index = range.clamp((bits >> (shift * (shift % 3 / 2)) >> (32 * u32::from(is_single))).into()).min(range.high - 1);
        let (value, x) = (grid.value(index), width.at(index as i64));
        prop_assert!(value < grid.value(index + 1) && grid.index(value) == Some(index));
        let mut sent = String::new();
        domain.write_input(&[value], &mut sent);
        prop_assert_eq!([width.parse(&sent), sent.parse().ok()].map(|read| read.map(f64::to_bits)), [Some(x.to_bits()); 2]);
        prop_assert_eq!([domain.read(&sent), domain.read(&domain.line(&[value]))], [Ok(vec![value]), Ok(vec![value])]);
    }
}

#[test]
fn random_floats_cover_both_the_range_and_the_exponents() {
    let random = Random::new(&domain("x:f64(-1000..1000)"), 1);
    let values: Vec<f64> =
        (0..4000).map(|number| random.case(number).unwrap()[0].to_f64()).collect();
    for part in [-900.0..-800.0, 400.0..500.0, 1e-9..1e-7, -1e-100..-1e-200, 1e-300..1e-250] {
        assert!(values.iter().any(|x| part.contains(x)), "{part:?}");
    }
}

#[test]
fn the_edges_have_the_landmarks_of_the_format() {
    let edges = edges::of(&domain("x:f64"), |_| Vec::new());
    for x in [
        0.0,
        5e-324,
        f64::MIN_POSITIVE,
        f64::MIN_POSITIVE.next_down(),
        1f64.next_up(),
        2f64.powi(53),
        2f64.powi(512),
        f64::MAX,
    ] {
        for x in [x, -x] {
            assert!(edges.iter().any(|case| case[0].to_f64().to_bits() == x.to_bits()), "{x:e}");
        }
    }
}

#[test]
fn bounds_of_floats_are_any_finite_constants() {
    let ends = |spec| {
        let range = domain(spec).fields()[0].extent;
        [range.low, range.high].map(|end| range.grid.value(end).to_string())
    };
    assert_eq!(ends("x:f64(-pi..2^1023)"), ["-3.141592653589793", "8.98846567431158e307"]);
    assert_eq!(ends("x:f32; y:f64"), ["-3.4028235e38", "3.4028235e38"]);
    for (spec, cause) in
        [("x:f32(0..1e39)", "past the largest f32"), ("e:1..2 x:f64(0..e)", "must be numbers")]
    {
        assert!(
            spec.parse::<counterplay::internals::domain::Domain>()
                .unwrap_err()
                .cause
                .contains(cause)
        );
    }
}

#[test]
fn a_function_is_held_to_ulps_of_its_own_width() {
    let nudged = |x: f32| (-x).next_up().next_up();
    let held = |ulps| {
        Harness::of("x:f32(1..1e30)", nudged)
            .within_ulps(ulps, "-x")
            .without_saved_cases()
            .test(2000)
    };
    assert_eq!(held(2).unwrap().findings.largest_error.unwrap().error, "2");
    assert_eq!(held(1).unwrap_err().kind(), Some(Kind::WrongAnswer));
    assert!(held(1 << 23).unwrap_err().to_string().contains("2^23 ulps"));
    assert!(
        Harness::of("x:f32", f64::abs)
            .within_ulps(0, "abs(x)")
            .test(1)
            .unwrap_err()
            .to_string()
            .contains("x:f32")
    );
}

/// The filter must leave the counts and the largest error as a loop over MPFR has them.
#[test]
fn a_sweep_of_f32_agrees_with_mpfr() {
    let rough = |x: f32| {
        if x.to_bits() % 5000 == 7 { x.exp().next_up().next_up() } else { (x * 0.5).exp().powi(2) }
    };
    for (low, high) in
        [(88.6f32, 88.8f32), (0.01, 0.01003), (-104.1, -103.9), (-1e-42, 1e-42), (0.7, 0.701)]
    {
        let width = Width::Single;
        let errors: Vec<u64> = (width.rank(low.into())..=width.rank(high.into()))
            .map(|rank| {
                let x = width.at(rank) as f32;
                let (right, got) = (Float::with_val(200, x).exp().to_f32(), rough(x));
                if got.is_infinite() && got != right {
                    u64::MAX
                } else {
                    width.ulps_between(right.into(), got.into()).unwrap()
                }
            })
            .collect();
        let spec = format!("x:f32({low:e}..{high:e})");
        let held =
            |ulps| Harness::of(&spec, rough).within_ulps(ulps, "exp(x)").without_saved_cases();
        let findings = |ulps| held(ulps).exhaust().unwrap_or_else(|failure| *failure.0).findings;
        for most in [0, 1, 5] {
            let (found, largest) = (findings(most), errors.iter().max().unwrap());
            assert_eq!(
                (found.cases, found.failures),
                (errors.len() as u64, errors.iter().filter(|&&error| error > most).count() as u64),
                "{spec}"
            );
            assert_eq!(
                found.largest_error.unwrap().error,
                largest.to_string().replace(&u64::MAX.to_string(), "inf"),
                "{spec}"
            );
        }
    }
}

#[test]
fn a_sweep_gives_the_function_no_undefined_case_and_can_be_shared() {
    let root = |x: f32| if x < 0.0 { std::process::abort() } else { x.sqrt() };
    let harness =
        Harness::of("x:f32(-1e-42..1e-42)", root).within_ulps(0, "sqrt(x)").without_saved_cases();
    let whole = harness.exhaust().unwrap().findings;
    assert!(whole.exhaustive && whole.undefined == whole.cases / 2 - 1);
    let part = harness.exhaust_shard(2, 2).unwrap().findings;
    assert!(
        !part.exhaustive && part.cases == whole.cases / 2 && harness.exhaust_shard(3, 2).is_err()
    );
}
