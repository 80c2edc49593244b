//! The steps that equations are charged decide which cases a budget can judge, on every machine
//! alike. So they are pinned, and a change to a charge has to be made on purpose.

use std::cell::Cell;

use counterplay::internals::lang::{Machine, Precision, Stop, compile};

use super::{BUDGET, precisions};

fn steps(precision: Precision, text: &str) -> u64 {
    let mut machine = Machine::new(compile(text, &[]).unwrap().into(), precision);
    machine.run(BUDGET, |_, _| Ok(()), &|| false).unwrap_or_else(|stop| panic!("{text}: {stop:?}"));
    machine.spent
}

fn exactly<const N: usize>(texts: [&str; N]) -> [u64; N] {
    texts.map(|text| steps(Precision::HIGHEST, text))
}

#[test]
fn exact_numbers_cost_by_their_length() {
    let whole = [
        "3^5000 + 7^900",
        "3^5000 * 7^900",
        "3^5000 // 7^900",
        "3^5000 < 7^900",
        "7 // 2 + 7 % 2 + 6/2 + 2^3",
    ];
    assert_eq!(exactly([&["1"; 321].join(" + ")]), [20]);
    assert_eq!(exactly(whole), [1418, 1658, 1658, 825, 0]);
    let fractions = [
        "3^5000 / 7^900",
        "(2/3)^5000 + (2/7)^900",
        "floor((3/2)^5000)",
        "sqrt(9^5000)",
        "3^9000 * pi",
    ];
    assert_eq!(exactly(fractions), [8015, 18_351, 2229, 2957, 3064]);
    let functions = [
        "gcd(3^5000, 7^900)",
        "gcd(12, 18)",
        "factorial(900)",
        "binom(10^9, 90)",
        "3^(5^400) % 7^900",
    ];
    assert_eq!(exactly(functions), [11_732, 3, 865, 781, 93_198]);
}

#[test]
fn intervals_cost_by_their_precision() {
    let each = |text| Vec::from_iter(precisions().take(4).map(|precision| steps(precision, text)));
    assert_eq!(each("pi + e"), [4, 426, 1050, 9306]);
    assert_eq!(each("erf(1/3) + gamma(1/3)"), [780, 2754, 34_578, 542_034]);
    assert_eq!(each("sqrt(pi) + sin(1) + pi^13"), [8, 1175, 2663, 20_135]);
    assert_eq!(each("(pi + 0) * 1 + 7^5000"), [13, 1005, 1239, 1623]);
}

#[test]
fn sequences_cost_by_their_elements() {
    let made = [
        "[1, 2, 3, 4, 5]",
        "'ab' * 50 + 'abc'",
        "(1..50) + (1..7)",
        "[k for k in 1..50]",
        "sorted((1..50)[::-1])",
    ];
    assert_eq!(exactly(made), [65, 1672, 986, 305, 2338]);
    let read = [
        "'a' * 99 < 'a' * 50",
        "'b' * 200 in 'a' * 500",
        "(1..50) == (1..50)",
        "count(1..50, 2)",
        "sum(1..50)",
    ];
    assert_eq!(exactly(read), [1248, 6350, 904, 477, 476]);
    let folded = [
        "sum(k for k in 1..50)",
        "prod(1 for k in 1..50)",
        "any(k > 3 for k in 1..50)",
        "max(k for k in 1..50)",
    ];
    assert_eq!(exactly(folded), [54, 54, 8, 356]);
}

#[test]
fn calls_cost_by_their_registers_and_arguments() {
    let calls = [
        "f(a) = a + (a + (a + a)); f(1) + f(1) + f(2)",
        "f(a, b, c) = a; f(1, 2, 3) + f(-1, 2^41 - 1, -2^41) + f(1, 2, 2^41)",
        "f(a, b) = 1; f(1..50, 'abc') + f(1..50, 'abc')",
        "f(k) = 0 if k == 0 else 1 + f(k-1)/4 + f(k)/4 + f(min(k + 1, 9))/4; f(5)",
    ];
    assert_eq!(exactly(calls), [26, 60, 975, 3379]);
}

#[test]
fn one_long_operation_can_be_stopped_and_run_again() {
    for text in [
        "prod(1..5000) % 1000003",
        "sorted((1..100000)[::-1])[0]",
        "3^(2^3000 + 1) % (7^5000 + 2) % 1000003",
        "T(x, y) = 0 if x in (0, 30) or y in (0, 30) else 1 + 0.3*T(x+1, y) + 0.2*T(x-1, y) + 0.4*T(x, y+1) + 0.1*T(x, y-1); T(9, 9)",
    ] {
        let new = || Machine::new(compile(text, &[]).unwrap().into(), Precision::HIGHEST);
        let run = |machine: &mut Machine, last: u32| {
            let asked = Cell::new(0);
            let must_stop = || asked.replace(asked.get() + 1) >= last;
            (machine.run(5 * BUDGET, |_, _| Ok(()), &must_stop), asked.get())
        };
        let (whole, asked) = run(&mut new(), u32::MAX);
        assert!(whole.is_ok() && asked > 50, "{text}: {asked}");
        let mut machine = new();
        assert_eq!(run(&mut machine, asked * 3 / 4).0, Err(Stop::Interrupted), "{text}");
        assert_eq!(run(&mut machine, u32::MAX).0, whole, "{text}");
    }
}
