//! Intervals of doubles against MPFR.

use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::functions;
use counterplay_core::exact::interval::Interval;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use rug::ops::Pow;
use rug::{Float, Integer};

use crate::strategies::seeded;

/// Of every exponent, of ordinary size, and close to 1, to where a function overflows, to a pole,
/// and to roots of the sine and the cosine.
fn double() -> impl Strategy<Value = f64> {
    let anchors = prop::sample::select(vec![
        1.0,
        17.0,
        171.6243769563027,
        709.782712893384,
        710.4758600739439,
        745.0,
        1e6 * std::f64::consts::PI,
        5.319372648326541e255,
    ]);
    let near = (anchors, any::<i64>(), 12..64u32).prop_map(|(anchor, steps, bits): (f64, _, _)| {
        f64::from_bits(anchor.to_bits().wrapping_add_signed(steps >> bits))
    });
    let size = prop_oneof![(0..=f64::MAX.to_bits()).prop_map(f64::from_bits), 0.0..30.0, near];
    (size, any::<bool>()).prop_map(|(size, is_negative)| if is_negative { -size } else { size })
}

fn is_nearest(own: f64, exact: &Float) -> bool {
    own == exact.to_f64() || (own.is_nan() && exact.is_nan())
}

fn exactly(x: f64) -> Interval {
    Interval::new(200, x, x)
}

fn holds(bounds: Option<DoubleInterval>, exact: &Interval) -> bool {
    bounds.is_none_or(|bounds| bounds.low <= exact.low && exact.high <= bounds.high)
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn each_function_gives_the_nearest_double(x in double()) {
        for (name, function) in functions::ALL {
            let (exact, own) = (exactly(x).monotonic(function.rounded), (function.double)(x));
            let bounds = DoubleInterval::point(x).monotonic(function.double);
            prop_assert!(is_nearest(own, &exact.low) && holds(bounds, &exact), "{name}: {own:e}");
        }
    }

    #[test]
    fn so_does_each_function_of_two_numbers(x in double(), y in double(), size in -750.0..750f64) {
        let exact = || Float::with_val(200, x);
        // This exponent keeps the power of a base near 1 within the range of doubles.
        for y in [y, (size / x.abs().ln()).round()] {
            let other = Float::with_val(200, y);
            prop_assert!(is_nearest(functions::pow(x, y), &exact().pow(&other)));
            prop_assert!(is_nearest(functions::atan2(x, y), &exact().atan2(&other)));
            prop_assert!(is_nearest(functions::hypot(x, y), &exact().hypot(&other)));
        }
    }

    #[test]
    fn arithmetic_encloses_the_exact_result(a in double(), b in double(), c in double(), times in 1..70u64) {
        // The product may have no bound on one side, or reach across 0.
        let (x, y) = (DoubleInterval::point(a).times(DoubleInterval::point(b)).unwrap(), DoubleInterval::point(c));
        let (exact, other) = (exactly(a).times(&exactly(b)), exactly(c));
        prop_assert!(holds(x.plus(y), &exact.plus(&other)) && holds(y.minus(x), &other.minus(&exact)));
        prop_assert!(holds(x.times(y), &exact.times(&other)) && holds(x.times(x), &exact.times(&exact)));
        prop_assert!(holds(y.over(x), &other.over(&exact)) && holds(x.over(x), &exactly(1.0)));
        prop_assert!(holds(x.wave(functions::SIN.double), &exact.wave(functions::SIN.rounded)));
        let power = (1..times).fold(exact.clone(), |power, _| power.times(&exact));
        prop_assert!(holds(x.power(times), &power));
    }
}

type Ends = (f64, f64);

/// Intervals of every arrangement of signs. Arithmetic on these ends is exact.
fn all_ends() -> impl Iterator<Item = Ends> + Clone {
    [-4.0, -0.5, 0.0, 0.25, 8.0]
        .into_iter()
        .combinations_with_replacement(2)
        .map(|ends| (ends[0], ends[1]))
}

fn both((low, high): Ends) -> (Interval, DoubleInterval) {
    (Interval::new(200, low, high), DoubleInterval { low, high })
}

fn span(values: impl IntoIterator<Item = f64>) -> Ends {
    values.into_iter().minmax().into_option().unwrap()
}

fn ends(interval: &Interval) -> Ends {
    (interval.low.to_f64(), interval.high.to_f64())
}

#[track_caller]
fn assert_tight(bounds: Option<DoubleInterval>, (low, high): Ends) {
    let (bounds, slack) = (bounds.unwrap(), 1e-13 * low.abs().max(high.abs()) + 1e-300);
    assert!(
        (low - slack..=low).contains(&bounds.low) && (high..=high + slack).contains(&bounds.high),
        "{bounds:?} for {low} to {high}"
    );
}

#[test]
fn arithmetic_spans_its_corners_whatever_their_signs() {
    for (a, b) in all_ends().cartesian_product(all_ends()) {
        let ((x, near_x), (y, near_y)) = (both(a), both(b));
        let check = |exact: Interval, near, operation: fn(f64, f64) -> f64| {
            let right = span(iproduct!([a.0, a.1], [b.0, b.1]).map(|(a, b)| operation(a, b)));
            assert_eq!(ends(&exact), right, "{a:?} {b:?}");
            assert_tight(near, right);
        };
        check(x.plus(&y), near_x.plus(near_y), |a, b| a + b);
        check(x.minus(&y), near_x.minus(near_y), |a, b| a - b);
        check(x.times(&y), near_x.times(near_y), |a, b| a * b);
        if (b.0..=b.1).contains(&0.0) {
            assert_eq!(near_x.over(near_y), None);
        } else {
            check(x.over(&y), near_x.over(near_y), |a, b| a / b);
        }
    }
}

#[test]
fn a_function_spans_its_values_at_the_ends_and_at_0() {
    for (low, high) in all_ends() {
        let (exact, near) = both((low, high));
        let image =
            |function: fn(f64) -> f64| span([low, high, 0f64.clamp(low, high)].map(function));
        assert_eq!(ends(&exact.abs()), image(f64::abs));
        assert_tight(Some(near.abs()), image(f64::abs));
        assert_tight(near.power(1), (low, high));
        assert_tight(near.power(6), image(|x| x.powi(6)));
        assert_tight(near.monotonic(f64::exp), image(f64::exp));
        assert_tight(near.monotonic(|x| (-x).exp()), image(|x| (-x).exp()));
        if low >= 0.0 {
            assert_tight(near.sqrt(), image(f64::sqrt));
            assert_tight(near.power(5), image(|x| x.powi(5)));
        } else {
            assert_eq!((near.sqrt(), near.monotonic(f64::sqrt)), (None, None));
            assert!(exact.monotonic(functions::SQRT.rounded).low.is_nan());
        }
        assert!(holds(near.power(3), &Interval::new(200, low.powi(3), high.powi(3))));
    }
}

#[test]
fn a_wave_moves_no_further_than_its_argument() {
    let sine = |interval: Interval| ends(&interval.wave(functions::SIN.rounded));
    let (exact, near) = both((3.0, 3.25));
    let (low, high) = sine(exact);
    assert!((low + 0.25 - 3f64.sin()).abs() < 1e-15 && (high - 0.25 - 3f64.sin()).abs() < 1e-15);
    assert_tight(near.wave(functions::SIN.double), (low, high));
    assert_eq!([sine(both((1.5, 3.25)).0).1, sine(both((-1.5, 0.25)).0).0], [1.0, -1.0]);
    for wide in [(0.0, 2.0), (0.0, f64::INFINITY), (f64::INFINITY, f64::INFINITY)] {
        assert_eq!(sine(both(wide).0), (-1.0, 1.0));
    }
    let far =
        |bits: u32| sine(Interval::new(200, Integer::from(1) << bits, Integer::from(1) << bits));
    assert!(far(65_535).1 - far(65_535).0 < 1e-15);
    assert_eq!([far(65_536), far(70_000)], [(-1.0, 1.0); 2]);
}

#[test]
fn an_interval_is_finite_only_if_both_ends_are() {
    let all = [(0.0, 1.0), (f64::NEG_INFINITY, 1.0), (0.0, f64::INFINITY)];
    assert_eq!(all.map(|ends| both(ends).0.is_finite()), [true, false, false]);
}

#[test]
fn gamma_has_a_value_only_clear_of_its_poles_and_turning_points() {
    let gamma = |low: f64, high: f64| Interval::new(200, low, high).gamma().as_ref().map(ends);
    assert_eq!(gamma(4.0, 5.0), Some((6.0, 24.0)));
    assert_eq!(gamma(0.5, 1.0), Some((1.0, 1.772453850905516)));
    assert!(gamma(-0.25, -0.125).is_some());
    // The slope has one sign at both ends of the last, with a pole between them.
    assert_eq!([gamma(-1.1, -0.9), gamma(1.0, 2.0), gamma(-1.1, -0.1)], [None; 3]);
}
