//! What each precision makes of a number. A verdict may rest on any of them, so each must be sound.

use counterplay::internals::domain::Width::{Double, Single};
use counterplay::internals::lang::{Arithmetic, Limit, Precision, Stop, Value, near};
use rug::Rational;

use super::{BUDGET, assert_values, at, precisions};

#[test]
fn every_precision_encloses_each_function_tightly() {
    let third = 1.0f64 / 3.0;
    for (text, right) in [
        ("1/3 + 1/7 - 2/5 * (1/3)", 12.0 / 35.0),
        ("-(1/3) * 1 + 0 + 0/pi + pi/1", std::f64::consts::PI - third),
        ("(2^60 + 1) / 3", 2f64.powi(60) / 3.0),
        ("abs(1/3 - pi) // 0.7 + (-pi) % 0.7", 7.5 - std::f64::consts::PI),
        ("ceil(pi) + floor(-pi) / 8", 3.5),
        ("sqrt(1/3) + sqrt(2) + cbrt(-1/3)", third.sqrt() + 2f64.sqrt() - third.cbrt()),
        (
            "pi^3 - (-e)^-3 + 3^(1/3) + pi^0.5",
            31.00627668029982 + 0.049787068367863944 + 1.4422495703074083 + 1.772453850905516,
        ),
        ("(-pi)^5 + (-pi)^6", 655.369508790023),
        ("exp(1/3) + expm1(1/3) + log(1/3)", third.exp() + third.exp_m1() + third.ln()),
        (
            "log1p(-1/3) + log2(1/3) + log10(2/3) + log10(1/3)",
            (-third).ln_1p() + third.log2() + (2.0f64 / 9.0).log10(),
        ),
        ("sin(1/3) + cos(1/3) + tan(1/3)", third.sin() + third.cos() + third.tan()),
        (
            "asin(-1/3) + 2*acos(-1/3) + atan(1/3)",
            (-third).asin() + 2.0 * (-third).acos() + third.atan(),
        ),
        ("sinh(1/3) + cosh(-1/3) + tanh(1/3)", third.sinh() + third.cosh() + third.tanh()),
        ("asinh(1/3) + acosh(3) + atanh(-1/3)", third.asinh() + 3f64.acosh() - third.atanh()),
        ("hypot(1/3, 2) + fma(1/3, 2, 5) + f32(1/3)", third.hypot(2.0) + 6.0),
        ("erf(1/2) + gamma(1/2) + gamma(5)", 0.5204998778130465 + 1.772453850905516 + 24.0),
        ("atan2(1, 3)", 1f64.atan2(3.0)),
        ("atan2(1, -3)", 1f64.atan2(-3.0)),
        ("atan2(-1, -3)", (-1f64).atan2(-3.0)),
        ("atan2(0, -3) + atan2(-1, 0)", std::f64::consts::FRAC_PI_2),
        ("max(pi, 3, 1/3) - min(e, 3)", 0.423310825130748),
        ("max(pi, pi) + 2*min(e, e)", 8.578156310507884),
        ("max(1, 1 + sin(pi)) + min(3, 3 + sin(pi))", 4.0),
    ] {
        for precision in precisions() {
            let bounds =
                near(&at(precision, text).unwrap_or_else(|stop| panic!("{text}: {stop:?}")))
                    .unwrap();
            let slack = right.abs() * if precision == Precision::DOUBLES { 1e-12 } else { 1e-14 };
            let is_near = |end: f64| (end - right).abs() <= slack;
            assert!(
                is_near(bounds.low) && is_near(bounds.high),
                "{text} at {precision:?}: {bounds:?}"
            );
        }
    }
}

#[test]
fn min_and_max_of_overlapping_intervals_are_tight() {
    for precision in precisions() {
        let bounds = |text| near(&at(precision, text).unwrap()).unwrap();
        let (most, least) = (bounds("max(pi - pi, 0)"), bounds("min(1, pi/pi)"));
        assert!(most.low == 0.0 && most.high > 0.0 && least.low < 1.0 && least.high == 1.0);
        for text in ["sqrt(max(0, pi - pi))", "acos(min(1, pi/pi))", "max(0, pi - pi)^0.5"] {
            assert!(bounds(text).low <= 0.0 && bounds(text).high < 1e-7, "{text} at {precision:?}");
        }
    }
}

#[test]
fn only_the_highest_precision_takes_an_argument_for_the_end_of_a_domain() {
    for text in ["sqrt(pi - pi)", "asin(-pi/pi)", "acos(pi/pi)", "acosh(pi/pi)", "(pi - pi)^e"] {
        assert_eq!(outcomes(text), "????~", "{text}");
    }
    // An open end has no value, and a wide interval may lie far outside.
    for text in ["log(pi - pi)", "atanh(pi/pi)", "(pi - pi)^-0.5", "sqrt((pi - pi) * 2^8000)"] {
        assert_eq!(outcomes(text), "?????", "{text}");
    }
    let outside = at(Precision::HIGHEST, "sqrt(pi - pi - 2^-8000)");
    assert!(matches!(outside, Err(Stop::Undefined(_))));
}

/// For each precision: `=` for an exact value, `~` for an interval, `?` if it is undecided, and
/// `!` past the limit on size.
fn outcomes(text: &str) -> String {
    let sign = |precision| match at(precision, text) {
        Ok(value) if value.contains(Value::is_inexact) => '~',
        Ok(_) => '=',
        Err(Stop::Undecided) => '?',
        Err(Stop::Limit(Limit::Size)) => '!',
        Err(other) => panic!("{text}: {other:?}"),
    };
    precisions().map(sign).collect()
}

#[test]
fn a_number_is_exact_from_the_first_precision_that_has_room_for_it() {
    let rows = [
        ("1/3", "~===="),
        ("0.5", "~===="),
        ("6/3 + 2^70 * 3 - 3^2000", "====="),
        ("0 * pi + pi * 0 + 0/pi + 1^pi + pi^0 + 0^pi", "====="),
        ("2^70 / 1", "====="),
        ("1/3 + 0 == 1/3 * 1", "?===="),
        ("(1/3)^2000", "~===="),
        ("(1/3)^2049", "~~==="),
        ("(1/3)^20000", "~~~=="),
        ("(1/3)^300000", "~~~~="),
        ("7^2048", "====="),
        ("7^2049", "~~==="),
        ("1/3^1288 + 1/5", "~===="),
        ("1/3^1289 + 1/5", "~~==="),
        ("factorial(455)", "====="),
        ("factorial(456)", "~~==="),
        ("binom(4096, 2048)", "====="),
        ("binom(4097, 2048)", "~~==="),
        ("binom(10^6, 204) + binom(10^6, 10^6 - 204)", "====="),
        ("binom(10^6, 205)", "~~==="),
        ("binom(-5000, 5000)", "====="),
        ("binom(-1, 10^6)", "!!!!!"),
        ("(-1)^(10^30) + (-1)^(10^9 + 1)", "====="),
        ("2^5000", "~~==="),
        ("3 * 2^2000 / 2^2002", "~===="),
        ("-abs(pi - pi) <= 0", "====="),
        ("exp(0)", "~===="),
        ("exp(10^10)", "~~~~!"),
        ("sqrt(1/4) + sqrt(4)", "~===="),
        ("sqrt(1/3 - 1/3)", "?===="),
        ("0 / (1/3 - 1/3 + 2^-80)", "?===="),
        ("1 / (pi - pi + 2^-200)", "??~~~"),
        ("floor(1 - 2^-80 * pi)", "?===="),
        ("floor(1 - 2^-1000 * pi)", "???=="),
        ("floor(2^70 * pi)", "?===="),
        ("pi < pi + 2^-300", "??==="),
        ("pi >= pi", "?????"),
        ("abs(pi - pi) >= 0", "====="),
        ("abs(pi - pi) > 0", "?????"),
        ("(pi - pi)^2 >= 0", "?===="),
        ("[pi] == [pi]", "?????"),
        ("(-2)^pi", "?????"),
        ("f(x) = x if x < 1 else f(x - 1); f(2.5)", "?===="),
        ("g(x) = 2*x; g(2.5)", "~===="),
    ];
    let found = rows.map(|(text, expected)| (text, expected, outcomes(text)));
    let wrong = Vec::from_iter(found.iter().filter(|(_, expected, own)| expected != own));
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn whole_numbers_stay_exact_at_any_size() {
    assert_values(&[
        (
            "2^63 - 1 + 1, -2^63 / -1, 2^62 * 4 // -3",
            "[9223372036854775808, 9223372036854775808, -6148914691236517206]",
        ),
        ("7 // -2, 7 / 2, -7 % -3, (7/2) // (2/3), (7/2) % (2/3)", "[-4, 7/2, -1, 5, 1/6]"),
        ("3^4 % 7, 3^4 % -7, 2^-2 % 7, (1/2)^2 % 7, 0^0 % 7", "[4, -3, 1/4, 1/4, 1]"),
        ("(-1)^(10^30), (-1)^(10^30 + 1), (-1)^(10^9), (-1)^(10^9 + 1)", "[1, -1, 1, -1]"),
        ("(-2)^5001 == -2 * 4^2500, floor((1 + 2^-70)^(2^70) * 1000)", "[1, 2718]"),
        ("binom(-3, 2), binom(0, 0), binom(0, 1), factorial(0), gamma(1)", "[6, 1, 0, 1, 1]"),
        ("floor(log2(binom(10^6, 500000))), floor(log2(factorial(10^6)))", "[999989, 18488884]"),
        (
            "(9/4)^(-3/2), cbrt(-8/27), abs(-2^70) == 2^70, abs(-1/2), ceil(-1/2)",
            "[8/27, -2/3, 1, 1/2, 0]",
        ),
        ("log10(1), log10(1000), log10(1/100), asin(1) < 2, acos(-1) < 4", "[0, 3, -2, 1, 1]"),
    ]);
}

#[test]
fn the_nearest_float_is_given_only_where_the_whole_interval_has_it() {
    let nearest = |precision, width, text| {
        Arithmetic::new(precision, BUDGET).nearest(width, &at(precision, text).unwrap())
    };
    let [doubles, fractions] = [Precision::DOUBLES, Precision::FRACTIONS];
    assert_eq!(nearest(doubles, Double, "pi"), Err(Stop::Undecided));
    assert_eq!(nearest(fractions, Double, "pi"), Ok(std::f64::consts::PI));
    for precision in [doubles, fractions] {
        assert_eq!(nearest(precision, Single, "pi"), Ok(std::f32::consts::PI.into()));
        assert_eq!(nearest(precision, Single, "2^24 + 1"), Ok(16_777_216.0));
        assert_eq!(nearest(precision, Double, "2^24 + 1"), Ok(16_777_217.0));
        assert_eq!(nearest(precision, Single, "-pi / 10^60").map(f64::to_bits), Ok(0));
    }
}

#[test]
fn a_double_and_a_decimal_get_their_exact_values() {
    let mut exact = Arithmetic::new(Precision::FRACTIONS, BUDGET);
    for x in [3.0, -0.1, 1e18, 1e19, -1e300] {
        assert_eq!(exact.double(x), Rational::from_f64(x).unwrap().into());
    }
    let decimals = [(7, 0), (25, 2), (5, 20)]
        .map(|(units, places)| exact.decimal(units, places).unwrap().to_string());
    assert_eq!(decimals, ["7", "1/4", "1/20000000000000000000"]);
    let rough = Arithmetic::new(Precision::DOUBLES, BUDGET);
    assert_eq!([3.0, 0.5].map(|x| rough.double(x).is_inexact()), [false, true]);
    let is_point = |whole| near(&Value::Int(whole)).is_ok_and(|bounds| bounds.low == bounds.high);
    assert_eq!([1 << 53, (1 << 53) + 1].map(is_point), [true, false]);
}
