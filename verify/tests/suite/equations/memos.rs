//! What a machine remembers, within a case and from one to the next.

use std::cell::Cell;

use counterplay::internals::domain::{Domain, binding};
use counterplay::internals::lang::{
    Evaluated, Limit, Machine, Precision, Stop, USUAL_BUDGET, Value, compile,
};
use itertools::Itertools;

use super::{BUDGET, assert_values};
use crate::common::domain;

struct Runs(Domain, Machine);

impl Runs {
    fn new(spec: &str, text: &str) -> Self {
        let domain = domain(spec);
        let code = compile(text, &binding::variables(&domain)).unwrap();
        Self(domain, Machine::new(code.into(), Precision::FRACTIONS))
    }

    fn within(&mut self, budget: u64, case: &str) -> Evaluated<Value> {
        let Self(domain, machine) = self;
        let case = domain.read(case).unwrap();
        machine.run(
            budget,
            |arithmetic, values| {
                binding::load(domain, &case, values, |grid, value| {
                    binding::exactly(arithmetic, grid, value)
                })
            },
            &|| false,
        )
    }

    fn value(&mut self, case: &str) -> String {
        self.within(USUAL_BUDGET, case).unwrap().to_string()
    }

    fn steps(&mut self, case: &str) -> u64 {
        self.value(case);
        self.1.spent
    }
}

#[test]
fn each_kind_of_field_is_loaded_as_its_own_kind_of_value() {
    let value = |spec, text, case| Runs::new(spec, text).value(case);
    assert_eq!(
        value("p:0.00..1.00 c:a..z x:f64", "p, c, x", "0.25 k 0.1"),
        r#"[1/4, "k", 3602879701896397/36028797018963968]"#
    );
    assert_eq!(
        value("n:1..9; g[n][2]:0..9; s[n]:a..z", "g, s", "2; 1 2; 3 4; ab"),
        r#"[[[1, 2], [3, 4]], "ab"]"#
    );
    assert_eq!(
        value(r#"("+" k:1..9 a[k]:1..9 | 7 s[2]:a..z)[2]"#, "choice, k, a, s", "+ 1 5; 7 ab"),
        r#"[["+", 7], [1, 0], [[5], []], ["", "ab"]]"#
    );
}

#[test]
fn a_field_that_is_a_sequence_is_repeated_and_not_multiplied() {
    let mut runs = Runs::new("a[2]:1..9", "f(k) = a if k == 0 else f(k - 1); 0 * f(1)");
    assert_eq!(runs.value("1 2"), "[]");
}

#[test]
fn a_definition_that_reads_a_field_starts_each_case_afresh() {
    for text in [
        "f(k) = n + k; sum(f(k) for k in 1..400) - 80200",
        "f(k) = g(k); g(k) = n; sum(f([k]) for k in 1..400)",
        "f(k) = sum(0 for n in 1..2) + n; 400 * f(0)",
        "f(k) = sum(n for n in n..n); 400 * f(0)",
        "f(k) = n; sum(f(k) for k in 1..(400 if n != 2 else 1)) * (1 if n != 2 else 400)",
    ] {
        let mut runs = Runs::new("n:1..9", text);
        assert_eq!(
            ["1", "2", "3", "1"].map(|case| runs.value(case)),
            ["400", "800", "1200", "400"],
            "{text}"
        );
    }
}

#[test]
fn a_definition_that_reads_none_keeps_its_memo() {
    for text in [
        "f(n) = n and f(n - 1); f(n)",
        "f(k) = sum(f(n) for n in k-1..k-1 if k); f(n)",
        "f(s) = s and f(s[1:]); f('a' * n)",
    ] {
        let mut runs = Runs::new("n:1..999", text);
        let [first, again] = ["500"; 2].map(|case| runs.steps(case));
        assert!(again * 20 < first, "{text}: {first} {again}");
    }
}

#[test]
fn memos_are_dropped_once_they_hold_more_than_a_budget_could_pay_for() {
    // Each case keeps a text of 10^6 letters in a list, at 4 bytes each, and 300 MiB are kept.
    let mut runs = Runs::new("n:1..999", "text = 'a' * 10^6; f(k) = [text, 2^7000, pi]; len(f(n))");
    let is_remade = |n: &u32| runs.steps(&n.to_string()) > 1_000_000;
    assert_eq!(Vec::from_iter((1..160).filter(is_remade)), [1, 79, 157]);

    let mut runs = Runs::new("n:1..999", "f(k) = f(k)/2 + len('a' * 3000000); f(n) + f(0)");
    assert_eq!(
        ["1", "1", "2", "3", "3"].map(|case| runs.steps(case) / 24_000_000),
        [2, 0, 1, 1, 0]
    );
}

#[test]
fn a_run_that_is_cut_short_leaves_no_open_call_behind() {
    for argument in ["k", "[k]"] {
        let text = format!("f(x, k) = 0 if k == 0 else 1 + f({argument}, k - 1); f(0, n)");
        let mut runs = Runs::new("n:1..999", &text);
        assert_eq!(
            runs.within(2000, "500").map_err(|stop| matches!(stop, Stop::Limit(_))),
            Err(true)
        );
        assert_eq!(runs.within(50_000, "500"), Ok(Value::Int(500)));
    }
}

#[test]
fn a_chain_past_the_budget_is_unjudged_and_never_undefined() {
    let text = "P(s) = s/n if s in (0, n) else P(s+1)/3 + 2*P(s-1)/3; P(1)";
    let outcome = |budget| Runs::new("n:1..999", text).within(budget, "300").map(drop);
    let outcomes = (40_000..400_000).step_by(20_000).map(outcome).dedup().collect_vec();
    assert_eq!(outcomes, [Err(Stop::Limit(Limit::Steps)), Ok(())]);
}

#[test]
fn a_list_stops_growing_at_its_limit() {
    let mut runs = Runs::new("n:1..1", "[0 for k in 1..10^9]");
    assert_eq!(runs.within(25_000_000, "1"), Err(Stop::Limit(Limit::Length)));
}

#[test]
fn a_long_run_asks_now_and_then_whether_to_stop() {
    let mut machine =
        Machine::new(compile("sum(1 for k in 1..10^5)", &[]).unwrap().into(), Precision::DOUBLES);
    let asked = Cell::new(0);
    let mut run = |most| {
        asked.set(0);
        machine.run(USUAL_BUDGET, |_, _| Ok(()), &|| asked.replace(asked.get() + 1) == most)
    };
    assert_eq!((run(9), asked.get()), (Ok(Value::Int(100_000)), 6));
    assert_eq!(run(2), Err(Stop::Interrupted));
}

#[test]
fn arguments_that_differ_in_any_bit_are_told_apart() {
    let values = "(0, 1, -1, 2^15, -2^15, 2^31, -2^31, 2^32, 2^41, -2^41, 2^42, 2^62)";
    let all = |names: &str| {
        let loops =
            String::from_iter(names.split(',').map(|name| format!(" for {name} in {values}")));
        format!("f({names}) = [{names}]; all(f({names}) == [{names}]{loops})")
    };
    let many = Vec::from_iter((0..40).map(|nth| format!("a{nth}"))).join(",");
    let many = format!("f({many}) = a39; [f({}k) for k in -9..9] == -9..9", "0,".repeat(39));
    assert_values(&[
        (&all("a,b"), "1"),
        (&all("a,b,c"), "1"),
        (&all("a,b,c,d"), "1"),
        (&many, "1"),
    ]);
}

#[test]
fn a_large_memo_keeps_values_and_arguments_of_any_size_and_sign() {
    let text = "f(a, b) = a * 1000 + b - 32768; all(f(a, b) == a * 1000 + b - 32768 for pass in 1..2 for a in -3..70 for b in -3..70)";
    assert_values(&[(text, "1")]);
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

/// `*1` keeps a loop from being one whose known rounds are passed over.
#[test]
fn passing_over_known_positions_changes_no_value() {
    for text in [
        "w(a, b) = any(not w(x ONE, b) for x in 0..a-1) or any(not w(a-k ONE, b-k-k) for k in 1..min(a, b//2)); [w(a, b) for a in 0..60 for b in 0..60]",
        "f(k) = k % 50; [all(f(j+j-n ONE) for j in 1..n) for n in 1..200], [j for j in -60..160 if not f(j ONE)]",
        "f(k) = k/2 if k % 31 == 0 else k < 2^63; [all(f(2^63 - n + j ONE) for j in 1..40) for n in 1..80]",
        "f(k) = 0 < k; top = 2^63 - 30; [all(f(top + j ONE) for j in 1..n) for n in 1..40], all(f(7 ONE) for j in 1..9000)",
    ] {
        let [quick, plain] =
            ["", "* 1"].map(|factor| super::settled(&text.replace("ONE", factor)).unwrap());
        assert_eq!(quick, plain, "{text}");
    }
}

#[test]
fn a_memo_keeps_its_entries_as_its_table_grows_in_any_number_of_arguments() {
    super::assert_values(&[
        (
            "f(a, b, c) = 1 if a*b*c == 0 else f(a-1, b, c) + f(a, b-1, c) - f(a, b, c-1); sum(f(k, k, k) for k in 1..30)",
            "30",
        ),
        (
            "f(a, b) = a*b; all(f(a, b) == a*b for k in 1..2 for a in -9..90 for b in (a, 2^32 + a, 2^40, 7))",
            "1",
        ),
        (
            "f(a, b, c, d) = a + 9*b + 81*c + 729*d; sum(f(k % 9, k//9 % 9, k//81 % 9, k//729) == k for j in 1..2 for k in 0..9999)",
            "20000",
        ),
    ]);
}
