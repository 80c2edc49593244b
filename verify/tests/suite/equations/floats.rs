//! Formulas in floating point, held to Rust's own operations and to MPFR.

use std::sync::Arc;

use counterplay::internals::domain::Width::{self, Double, Single};
use counterplay::internals::lang::{Arithmetic, Machine, Precision, compile_in};
use rug::Float;
use rug::ops::Pow;

use super::{BUDGET, settled};

fn run(width: Width, text: &str) -> String {
    let code = Arc::new(compile_in(Some(width), text, &[]).unwrap());
    Machine::new(code, Precision::FRACTIONS)
        .run(BUDGET, |_, _| Ok(()), &|| false)
        .unwrap()
        .to_string()
}

#[test]
fn each_operation_is_rounded_once() {
    let exact = |x: f64| Float::with_val(200, x);
    let of_2 = |function: fn(Float) -> Float| function(exact(2.0)).to_f64();
    for (text, right) in [
        ("0.1 + 0.2", 0.1 + 0.2),
        ("0.3 - 0.1", 0.3 - 0.1),
        ("0.1 * 3 / 7", 0.1 * 3.0 / 7.0),
        ("0.9999999^3000000000", exact(0.9999999).pow(3e9f64).to_f64()),
        ("3^40 % 7", 3u64.pow(40) as f64 % 7.0),
        ("-pi + e", -std::f64::consts::PI + std::f64::consts::E),
        ("fma(0.1, 10, -1)", 0.1f64.mul_add(10.0, -1.0)),
        ("sqrt(2) + cbrt(2) + exp(2)", 2f64.sqrt() + of_2(Float::cbrt) + of_2(Float::exp)),
        ("sin(2) + tan(2) + erf(2)", of_2(Float::sin) + of_2(Float::tan) + of_2(Float::erf)),
        ("gamma(-2.745)", exact(-2.745).gamma().to_f64()),
        ("hypot(1, 2) + atan2(1, 2)", 5f64.sqrt() + exact(0.5).atan().to_f64()),
        ("log10(0.125) + abs(-2.5) + floor(2.5)", exact(0.125).log10().to_f64() + 2.5 + 2.0),
        ("sqrt(4)", 2.0),
        ("1 / abs(-0)", f64::INFINITY),
        ("True + 0.5", 1.5),
        ("1 % -3", -2.0),
        ("len('abc')^binom(8, 4) % len('abcdefghijk')", 3u128.pow(70) as f64 % 11.0),
        ("factorial(23) + 0", 2.585201673888498e22),
        ("f32(0.1) + 0", 0.1f32.into()),
        ("f64(f32(0.1 + 0))", 0.1f32.into()),
        ("f32(x) = x; f32(0.1)", 0.1),
    ] {
        assert_eq!(
            run(Double, text).parse::<f64>().map(f64::to_bits),
            Ok(right.to_bits()),
            "{text}"
        );
    }
    assert_eq!(run(Single, "0.1 + 0.6, f64(0.1) + 0, 2^24 + 1"), "[0.70000005, 0.1, 16777216.0]");
    // Rounding to a double first would land on a half-way point.
    assert_eq!(run(Single, "fma(1 + 2^-12, 1 + 2^-12, 2^-60)"), "1.0004884");
}

#[test]
fn floor_division_and_the_remainder_are_pythons() {
    let both = |a: &str, b: &str| run(Double, &format!("{a} // {b}, {a} % {b}"));
    assert_eq!(both("1", "0.1"), "[9.0, 0.09999999999999995]");
    assert_eq!([both("7", "2"), both("-7", "2")], ["[3.0, 1.0]", "[-4.0, 1.0]"]);
    assert_eq!([both("7", "-3"), both("-7", "-3")], ["[-3.0, -2.0]", "[2.0, -1.0]"]);
    assert_eq!([both("6", "-3"), both("0", "3")], ["[-2.0, 0.0]", "[0.0, 0.0]"]);
    assert_eq!(run(Double, "-1 // 0, 1 / 0"), "[-inf, inf]");
}

#[test]
fn a_nan_is_unordered_and_loses_to_any_number() {
    let text =
        "nan = 0/0; nan == nan, nan != 1, nan < 1, 1 >= nan, max(nan, 2), max(2, nan), min(2, nan)";
    assert_eq!(run(Double, text), "[0.0, 1.0, 0.0, 0.0, 2.0, 2.0, 2.0]");
    let text = "nan = 0/0; nan in [1], [nan] == [1], [nan, 1] < [2, 2], sum(1 for k in 1..nan)";
    assert_eq!(run(Double, text), "[0.0, 0.0, 0.0, 0.0]");
}

#[test]
fn a_count_is_exact_only_while_the_format_has_room() {
    let counts =
        "len('ab'), 'a', len([1]) / len('abc'), binom(26, 13), binom(27, 13), binom(30, 15)";
    assert_eq!(
        run(Single, counts),
        r#"[2.0, "a", 0.33333334, 10400600.0, 20058300.0, 155117520.0]"#
    );
}

#[test]
fn no_rule_of_the_real_numbers_applies_to_floats() {
    for (text, right) in [
        ("f(k) = 1 if k == 0 else 1e300 * f(k-1); 0 * f(2)", f64::NAN),
        ("f(k) = 1 if k == 0 else 1e300 * f(k-1); f(2) * (1 > 2)", f64::NAN),
        ("f(k) = -1 if k == 0 else f(k-1); 1 / (0 * f(1))", f64::NEG_INFINITY),
        ("sum(k for k in []) / len([])", f64::NAN),
        ("(1 < 2) / (2 < 1) + any(k for k in [1]) / any(k for k in [])", f64::INFINITY),
        ("log(len(''))", f64::NEG_INFINITY),
        ("min([]) - inf", f64::NAN),
        ("binom(40, 20) * binom(25, 12) + True - binom(40, 20) * binom(25, 12)", 0.0),
    ] {
        let got = run(Double, text).parse::<f64>().unwrap();
        assert!(got == right || (got.is_nan() && right.is_nan()), "{text}: {got}");
    }
}

#[test]
fn a_memo_tells_the_two_zeros_apart() {
    assert_eq!(run(Double, "f(x) = 1/x; f(0), f(-0)"), "[inf, -inf]");
}

#[test]
fn rounding_a_value_rounds_each_number_in_it() {
    let mut arithmetic = Arithmetic::new(Precision::FRACTIONS, BUDGET);
    let rounded = arithmetic.rounded(Single, &settled("1/3, ['a', 2]").unwrap()).unwrap();
    assert_eq!(rounded.to_string(), r#"[0.33333334, ["a", 2.0]]"#);
}
