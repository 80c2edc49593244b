//! The language of equations.

mod choices;
mod counts;
mod floats;
mod memos;
mod precisions;
mod residues;
mod sequences;
mod special;

mod syntax;
mod traces;

use std::process::Command;
use std::sync::Arc;

use counterplay::internals::domain::Width;
use counterplay::internals::lang::{
    Arithmetic, Evaluated, Limit, Machine, Precision, Relation, Stop, Value, compile,
};

const BUDGET: u64 = 20_000_000;

fn at(precision: Precision, text: &str) -> Evaluated<Value> {
    let code = compile(text, &[]).map_err(|error| Stop::Refused(error.into()))?;
    Machine::new(Arc::new(code), precision).run(BUDGET, |_, _| Ok(()), &|| false)
}

fn precisions() -> impl Iterator<Item = Precision> {
    std::iter::successors(Some(Precision::DOUBLES), |precision| precision.next())
}

/// The outcome at the first precision that makes it exact, or else at the last.
fn settled(text: &str) -> Evaluated<Value> {
    let is_open = |outcome: &Evaluated<Value>| match outcome {
        Ok(value) => value.contains(Value::is_inexact),
        Err(stop) => matches!(stop, Stop::Undecided | Stop::Limit(Limit::Size)),
    };
    let mut outcomes = precisions().map(|precision| at(precision, text));
    outcomes.find(|outcome| !is_open(outcome)).unwrap_or_else(|| at(Precision::HIGHEST, text))
}

fn assert_values(rows: &[(&str, &str)]) {
    for (text, value) in rows {
        assert_eq!(settled(text).map(|value| value.to_string()), Ok((*value).into()), "{text}");
    }
}

/// The message, and the text from the caret on.
fn refusal(text: &str) -> (String, &str) {
    match settled(text) {
        Err(Stop::Refused(error)) => (error.cause, &text[error.offset..]),
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn it_reads_as_python_does_but_for_powers_ranges_and_exact_numbers() {
    assert_values(&[
        ("0.1 + 0.2 == 0.3", "1"),
        ("-2^2, 2^3^2, 2**-1, -7 // 2, -7 % 3, 7 % -3, 7.5 % 2", "[-4, 512, 1/2, -4, 2, -2, 3/2]"),
        ("1 + 1..2 * 2, 3..2, 0.5..2.5", "[[2, 3, 4], [], [1, 2]]"),
        ("1 < 2 < 2, 1 < 2 <= 2, True + True, 0 or 5, 2 and 3", "[0, 1, 2, 5, 3]"),
        ("'ab' + \"c\", 'abc'[-1], 'abc'[::-1], 'bc' in 'abc'", r#"["abc", "c", "cba", 1]"#),
        (
            "[[x for x in 1..2]], [[x for x in 1..2],], [(x for x in 1..2)], [x for x in 1..2 ]",
            "[[[1, 2]], [[1, 2]], [[1, 2]], [1, 2]]",
        ),
        ("[a*b for a in 1..3 if a != 2 for b in a..3]", "[1, 2, 3, 9]"),
        ("x = 2 # two\r\n\r\nf(x) = x + 1; f(5) * x", "12"),
        ("f(k) = (1 +\n k)\nf(1)", "2"),
        ("e = 3; sum = 4; e + sum", "7"),
        ("gcd(12, 18), gcd([4, 6]), xor(1, 2, 4), mex([0, 1, 3]), mex([])", "[6, 2, 7, 2, 0]"),
        (
            "binom(5, 2), binom(5, 7), binom(5, -1), factorial(20)",
            "[10, 0, 0, 2432902008176640000]",
        ),
        ("2^(10^18) % 1000000007", "719476260"),
        ("any(1/k > 0 for k in [1, 0]), all(k for k in [0, 1/1]), 0 and 1/0", "[1, 0, 0]"),
    ]);
}

#[test]
fn rationals_settle_what_intervals_cannot() {
    assert_values(&[
        ("floor(7/3*3), floor(sqrt(49/9)*3), 8^(2/3), cbrt(-27)", "[7, 7, 4, -3]"),
        ("floor(sqrt(10^40 - 1)) + 1 == 10^20", "1"),
        ("floor(log10(0.001)), floor(log2(2^70)), floor(exp(0)), sin(0)", "[-3, 70, 1, 0]"),
        ("floor(exp(pi*sqrt(163)))", "262537412640768743"),
        ("(1 + 1/10^9)^(10^9) < e", "1"),
        ("floor((1/3)^5000 * 3^5000)", "1"),
    ]);
    // It is 2, and no interval can show that.
    assert_eq!(settled("floor(sqrt(2)*sqrt(2))"), Err(Stop::Undecided));
}

#[test]
fn recursion_is_memoized_and_not_limited_by_the_stack() {
    assert_values(&[
        ("F(k) = k if k < 2 else F(k-1) + F(k-2); F(100)", "354224848179261915075"),
        ("f(k) = 0 if k == 0 else 1 + f(k-1); f(150000)", "150000"),
        ("even(k) = k == 0 or odd(k-1); odd(k) = k > 0 and even(k-1); even(1001)", "0"),
        ("g(n) = mex(g(n-k) for k in 1..min(n, 3)); [g(n) for n in 0..5]", "[0, 1, 2, 3, 0, 1]"),
        ("f(k) = 'a' if k == 0 else (k % 2) * f(k-1) + 'x'; f(2), f(1)", r#"["x", "ax"]"#),
        ("f(k) = [1] if k == 0 else f(k-1) * (k-1); f(3)", "[]"),
        ("r(s) = s if len(s) < 2 else r(s[1:]) + s[0]; r('stop')", "\"pots\""),
    ]);
}

#[test]
fn cycles_are_solved_exactly() {
    assert_values(&[
        ("P(s) = 1 if s == 2 else (1 - 1e-14)*P(1) + 1e-14*P(2); P(1)", "1"),
        ("V(s) = -10 + 9/10*V(1-s); V(0)", "-100"),
        ("T(s) = 0 if s in (0, 10) else 1 + (T(s-1) + T(s+1))/2; T(5)", "25"),
        ("a = 1/2 + b/2; b = a/3; a, b", "[3/5, 1/5]"),
        ("x = sqrt(2) + y/2; y = pi + x/2; floor(x * 1e6)", "3980013"),
        // Nothing is gained where the walk can never leave.
        ("P(s) = P(1-s); P(0)", "0"),
        ("P(s) = 1 if s == 2 else P(s) if s == 1 else P(1)/4 + P(2)/4 + P(0)/2; P(0)", "1/2"),
        // A term with the factor 0 would lead to endless states.
        ("P(s) = 1 if s == 0 else 0*P(s+1) + P(s)/2 + P(s-1)/2; P(3)", "1"),
        ("P(s) = 1 if s == 0 else P(s+1)*0 + P(s-1); P(3)", "1"),
        // What is not on the cycle may use its values in any way.
        ("P(s) = 1/4 + P(1-s)/2; max(P(0), P(1))^2", "1/4"),
        ("A(k) = 1 if k == 0 else A(k)/2 + A(k-1)^2/4; A(2)", "1/8"),
    ]);
}

#[test]
fn a_cycle_that_is_no_chain_is_refused_and_shown() {
    for (text, cause) in [
        ("w(s) = not w(1-s); w(0)", "may only add its values"),
        ("w(s) = 1/4 + w(1-s)*w(1-s)/2; w(0)", "may only add its values"),
        ("w(s) = 1 + 2*w(1-s); w(0)", "add up to at most 1"),
        ("w(s) = 1 - max(w(1-s), 0)/2 + 2*w(1-s)/3; w(0)", "add up to at most 1"),
        ("w(s) = 1 - w(1-s); w(0)", "may never settle"),
    ] {
        let (message, _) = refusal(text);
        let is_shown =
            ["w(0) → w(1) → w(0)", "w(1) → w(0) → w(1)"].map(|cycle| message.contains(cycle));
        assert!(message.contains(cause) && is_shown.contains(&true), "{text}: {message}");
    }
}

#[test]
fn a_long_cycle_is_shown_by_its_ends() {
    let cycle = |text| refusal(text).0.split_once("the cycle is ").unwrap().1.to_owned();
    assert_eq!(
        cycle("w(s) = w((s+1) % 20) * (2 if s == 0 else 1); w(0)"),
        "w(0) → w(1) → w(2) → w(3) → … → w(17) → w(18) → w(19) → w(0)"
    );
    assert_eq!(cycle("a = 1 + b; b = c; c = max([a]) ^ 2; a"), "c → a → b → c");
    assert_eq!(cycle("a = 1 + len([0, [a]][0:1] * a); a"), "a → a");
    assert_eq!(cycle("f(k) = a if k else 0; a = b/2; b = c/2; c = 2*b; f(1)"), "c → b → c");
}

#[test]
fn a_value_on_a_cycle_may_be_subtracted_scaled_and_passed_on() {
    assert_values(&[
        ("x = 1 + x/2 - x/4; x", "4/3"),
        ("x = 3 - (0 - x)/2; x", "6"),
        ("x = 1 + half(x); half(y) = y/2; x", "2"),
        ("x = sum([1, x/2]); x", "2"),
        ("x = 1 + x/2; y = [x, 'a']; y", r#"[2, "a"]"#),
        ("x = 1 + y/2 + z/4; y = x/2; z = y; x, y, z", "[8/5, 4/5, 4/5]"),
        ("x = -sqrt(2) + x/2; floor(x * 1000)", "-2829"),
        ("x = 2^-3000 * pi + x/2; floor(x * 2^3000)", "6"),
    ]);
    for text in [
        "x = 1/x; x",
        "x = x + 'a'; x",
        "x = x == 'a'; x",
        "x = 'a' == x; x",
        "x = 1 < x; x",
        "f(x, k) = f(x, k - 1) if k else x/2; y = 1 + f(y, 1); y",
        "f(k) = f(f(k)/2) if k else f(0); x = f(x); x",
    ] {
        assert!(refusal(text).0.contains("may only add its values"), "{text}");
    }
    // No interval shows that the argument has come back, or that nothing is gained.
    assert_eq!(settled("f(x) = 1 + f(x)/2; f(pi)"), Err(Stop::Undecided));
    assert_eq!(settled("x = x + (pi - pi); x"), Err(Stop::Undecided));
}

#[test]
fn what_has_no_value_is_undefined() {
    for text in [
        "0/0",
        "1 % 0",
        "0^-1",
        "0^-pi",
        "log(0)",
        "sqrt(-1)",
        "(-8)^0.5",
        "gamma(0)",
        "factorial(-1)",
        "0/(1 - 1)",
        "1 // 0",
        "log1p(-1)",
        "asin(-1.5)",
        "acos(-1.5)",
        "atanh(-1)",
        "atan2(0, 0)",
        "undefined",
        "inf - inf",
        "0 * inf",
        "inf / inf",
        "inf / 0",
        "inf % 7",
        "1^inf",
        "inf^0",
        "sin(inf)",
        "sqrt(-inf)",
        "1/(0.3 - 0.1 - 0.2)",
        "T(s) = 1 - 2*s + T(1-s); T(0)",
        "T(s) = (inf if s else -inf) + T(1-s)/2; T(0)",
    ] {
        assert!(matches!(settled(text), Err(Stop::Undefined(_))), "{text}");
    }
}

#[test]
fn infinities_behave_as_in_a_textbook() {
    assert_values(&[
        ("min([]), max(k for k in 1..0), min(inf, 3), max(-inf, 'a')", r#"[inf, -inf, 3, "a"]"#),
        ("1 + inf, pi - inf, inf - -inf, -inf * -0.5, inf / -2", "[inf, -inf, inf, inf, -inf]"),
        ("7 / inf, 7 % inf, inf // 2, floor(-inf), abs(-inf)", "[0, 7, inf, -inf, inf]"),
        ("2^inf, 0.5^inf, 0^inf, inf^-1, (-inf)^3, (-inf)^2", "[inf, 0, 0, 0, -inf, inf]"),
        ("exp(-inf), log(inf), sqrt(inf), tanh(-inf), hypot(1, -inf)", "[0, inf, inf, -1, inf]"),
        ("inf == inf, 2^5000 < inf, -inf < -pi, inf in [1], atan(inf) < 2", "[1, 1, 1, 0, 1]"),
        ("sorted([inf, 1, -inf]), any(k*k > 50 for k in 1..inf)", "[[-inf, 1, inf], 1]"),
        ("inf = 10^9; inf + 1", "1000000001"),
        // A walk that never ends takes infinitely long, and another way may still be the best.
        ("T(s) = 1 + T(1-s); T(0), min(T(1), 5)", "[inf, 5]"),
        ("T(s) = -pi + T(1) if s else T(1)/2; T(0)", "-inf"),
        ("T(s) = min([]) if s == 2 else 1 + T(1-s)/2 + s*T(2)/2; T(0)", "inf"),
        ("x = 1 + x/2 + (y/2)*0; y = inf + x/2; z = y; z, x", "[inf, 2]"),
    ]);
    assert!(refusal("[1][inf]").0.contains("gets an infinity"));
    assert!(refusal("x = 1 + inf * x; x").0.contains("add up to at most 1"));
}

#[test]
fn what_is_too_large_names_its_limit() {
    for (text, limit) in [
        ("f(k) = 1 + f(k+1); f(0)", Limit::States),
        ("P(s) = 0 if s == 0 else 1 if s == 10^9 else (P(s+1) + P(s-1))/2; P(1)", Limit::States),
        ("x = 1 + y*exp(-1e-9); y = x; x", Limit::Irrational),
        ("2^2^99", Limit::Size),
        ("factorial(10^18)", Limit::Size),
        ("sum(k for k in 1..10^18)", Limit::Steps),
        ("len(1..10^18)", Limit::Length),
        ("'a' * 10^12", Limit::Length),
        ("f(x) = f([x]); f(0)", Limit::Length),
    ] {
        assert_eq!(settled(text), Err(Stop::Limit(limit)), "{text}");
    }
}

#[test]
fn it_agrees_with_python_at_every_precision() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/evaluator.py");
    let output = Command::new("python3").args([script, "1204", "4000"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    assert_eq!(lines.lines().count(), 4000);
    for (text, right) in lines.lines().map(|line| line.split_once('\t').unwrap()) {
        match (settled(text), right.strip_prefix('~')) {
            (Err(Stop::Undefined(_)), _) => assert_eq!(right, "undefined", "{text}"),
            (Ok(value), Some(rough)) => {
                let mut arithmetic = Arithmetic::new(Precision::HIGHEST, BUDGET);
                let (own, rough) = (
                    arithmetic.nearest(Width::Double, &value).unwrap(),
                    rough.parse::<f64>().unwrap(),
                );
                assert!(
                    (own - rough).abs() <= 1e-14 * rough.abs().max(1.0),
                    "{text}: {own} {rough}"
                );
            }
            (outcome, _) => {
                assert_eq!(outcome.map(|value| value.to_string()), Ok(right.into()), "{text}")
            }
        }
        if right != "undefined" && !right.starts_with(['~', '[']) {
            let right = Value::from(right.parse::<rug::Rational>().unwrap());
            for (precision, value) in
                precisions().filter_map(|precision| Some((precision, at(precision, text).ok()?)))
            {
                let holds =
                    Arithmetic::new(precision, BUDGET).holds(Relation::Unequal, &value, &right);
                assert_ne!(holds, Ok(true), "{text} at {precision:?}");
            }
        }
    }
}
