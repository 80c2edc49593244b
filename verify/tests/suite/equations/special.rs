//! The special functions, held to MPFR and to identities.

use counterplay::internals::lang::{Arithmetic, Precision, Stop, Value};
use rug::Float;
use rug::float::Round;

use super::{BUDGET, assert_values, at, precisions, settled};

const BITS: u32 = 2400;

/// Each precision below that of `right` must enclose it, and the first with fractions must be tight.
fn assert_encloses(text: &str, right: &Float) {
    for precision in precisions().take(4) {
        let value = match at(precision, text) {
            Err(Stop::Undecided) if precision == Precision::DOUBLES => continue,
            outcome => outcome.expect(text),
        };
        let bounds =
            Arithmetic::new(Precision::HIGHEST, BUDGET).interval(&value).unwrap().into_owned();
        let slack = right.clone().abs() >> (BITS - 100);
        assert!(
            bounds.low <= right.clone() + &slack && right.clone() - slack <= bounds.high,
            "{text} at {precision:?}"
        );
        let is_tight = bounds.high - bounds.low <= right.clone().abs() >> 60;
        assert!(is_tight || precision == Precision::DOUBLES, "{text} at {precision:?}");
    }
}

#[test]
fn each_precision_encloses_the_value() {
    for tenths in [-273, -95, -71, -25, -1, 3, 14, 15, 68, 97, 139, 401] {
        let x = Float::with_val(BITS, tenths) / 10u8;
        let functions: [(_, fn(_) -> Float); 4] = [
            ("erf", Float::erf),
            ("erfc", Float::erfc),
            ("digamma", Float::digamma),
            ("lgamma", |x| x.ln_abs_gamma().0),
        ];
        functions.iter().for_each(|(name, function)| {
            assert_encloses(&format!("{name}({tenths}/10)"), &function(x.clone()))
        });
    }
    for (a, x) in
        [(0.5, 0.25), (3.0, 2.0), (2.5, 30.0), (40.5, 3.0), (0.125, 200.0), (100.0, 101.0)]
    {
        let (mut upper, x_exactly) = (Float::with_val(BITS + 400, a), Float::with_val(BITS, x));
        upper.gamma_inc_round(&x_exactly, Round::Nearest);
        upper /= Float::with_val(BITS + 400, a).gamma();
        assert_encloses(&format!("gammaincc({a}, {x})"), &upper);
        assert_encloses(&format!("gammainc({a}, {x})"), &(1 - upper));
    }
    for (a, b, x) in
        [(1, 1, "1/3"), (5, 40, "1/2"), (40, 5, "1/2"), (300, 7, "99/100"), (2, 3, "1e-30")]
    {
        let sum = settled(&format!(
            "n = {a} + {b} - 1; sum(binom(n, k) * ({x})^k * (1 - {x})^(n-k) for k in {a}..n)"
        ))
        .unwrap();
        assert_encloses(
            &format!("betainc({a}, {b}, {x})"),
            &Float::with_val(BITS, &*sum.as_exact().unwrap()),
        );
    }
    assert_encloses("betainc(1/2, 1/2, 3/4)", &(Float::with_val(BITS, 2) / 3u8));
    assert_encloses("beta(1/2, 1/2) / pi", &Float::with_val(BITS, 1));
    assert_encloses("beta(10^9, 2)", &(Float::with_val(BITS, 1e9).recip() / 1_000_000_001u32));
}

#[test]
fn what_is_rational_is_exact() {
    assert_values(&[
        (
            "round(2.5), round(-2.5), round(0.49999999999999994), round(-pi), round(pi - pi), round(-inf)",
            "[3, -3, 0, -3, 0, -inf]",
        ),
        (
            "trunc(-2.7), trunc(2.7), fmod(-7, 3), fmod(7.5, -2), fmod(1, inf)",
            "[-2, 2, -1, 3/2, 1]",
        ),
        (
            "copysign(-3, 0), copysign(3, -pi), beta(2, 3), lgamma(2), erfc(0), erfc(inf)",
            "[3, -3, 1/12, 0, 1, 0]",
        ),
        ("gammainc(2, 0), gammaincc(2, inf), betainc(2, 3, 1)", "[0, 0, 1]"),
        ("[floor(log(n)/log(10)) for n in (1, 999, 1000, 10^40, 0.001)]", "[0, 2, 3, 40, -3]"),
        ("log(8)/log(4), log2(4/9)/log2(27/8), log10(2^60)/log10(2^35)", "[3/2, -2/3, 12/7]"),
    ]);
    for text in ["log(12)/log(6)", "log(9/2)/log(3/2)", "log(4)/log(4/3)", "log(4/3)/log(2)"] {
        assert!(matches!(settled(text), Ok(Value::Real(_))), "{text}");
    }
    for text in [
        "lgamma(0)",
        "digamma(-2)",
        "gammainc(0, 1)",
        "gammainc(1, -1)",
        "betainc(1, 1, 2)",
        "fmod(1, 0)",
        "log(2)/log(1)",
    ] {
        assert!(matches!(settled(text), Err(Stop::Undefined(_))), "{text}");
    }
}
