//! Checks that pass as proved, and the bounds of `accuracy`.

use serde_json::Value;

use super::run;

fn check(input: &str, oracle: &str, candidate: &str, rule: &str) -> Value {
    let arguments =
        format!("--input '{input}' --oracle '{oracle}' --candidate '{candidate}' {rule}");
    run(&format!("check --json --cases 2000 {arguments}")).json()["checks"][0].take()
}

fn bound(input: &str, oracle: &str) -> Value {
    run(&format!("accuracy --json --cases 2000 --input '{input}' --oracle '{oracle}'")).json()["results"][0]["bound"].take()
}

#[test]
fn a_formula_that_meets_its_rule_everywhere_is_proved() {
    let same = |input, formula, rule| (input, formula, formula, rule);
    for (input, oracle, candidate, rule) in [
        same("x:f64(1..9) y:f64(1..9)", "x*y/(x + y)", "--relative 1e-15"),
        same("x:f64(1e-100..1e100) y:f64(1e-100..1e100)", "x*y/(x + y)", "--relative 4e-16"),
        same("x:f64(0..1e300)", "sqrt(x)", "--ulps 0"),
        same("x:f32(-80..80)", "exp(x)", "--ulps 1"),
        same("n:1..1e9 p:0.01..0.99", "(1 - p^n)/(1 - p)", "--tolerance 1e-9"),
        same("a:1..1e6 b:1..1e6", "a/b", "--digits 2"),
        same("a:f64(1..9) b:f64(1..9) where a - b > 0.001", "1/(a - b)", "--relative 1e-15"),
        same("x:f64(-1..1) y:f64(-1..1)", "x - y if x > y else y - x", "--ulps 0"),
        (
            "x:f64(-1..1)",
            "expm1(x)",
            "x + x*x/2 if abs(x) < 1e-5 else exp(x) - 1",
            "--relative 1e-10",
        ),
        ("x:f64(0..1e300)", "sqrt(x + 1) - sqrt(x)", "1/(sqrt(x + 1) + sqrt(x))", "--ulps 5"),
        (
            "x:f64(-1..1)",
            "sin(x)",
            "sum((-1)^k*x^(2*k + 1)/factorial(2*k + 1) for k in 0..6)",
            "--absolute 1e-12",
        ),
        ("n:1..9e7", "n*(n + 1)", "f64(n*n + n)", ""),
    ] {
        let found = check(input, oracle, candidate, rule);
        assert!(found["outcome"] == "pass" && found["proved"] == true, "{found}");
    }
}

/// Each is wrong on a few inputs at most, which a short search need not find.
#[test]
fn a_rare_fault_is_never_proved_away() {
    for (input, oracle, candidate, rule) in [
        ("x:f64(1..9)", "x", "x + (x == 3.141)", "--relative 1e-9"),
        ("x:f64(0..1)", "1 if x <= 0.1 else 2", "1 if x <= 0.1 else 2", "--relative 1e-9"),
        (
            "x:f64(1..9) y:f64(1..9)",
            "1 if x*y < 10 else 2",
            "1 if x*y < 10 else 2",
            "--relative 1e-9",
        ),
        ("x:f64(1..1.4e154)", "x", "sqrt(x*x)", "--relative 1e-9"),
        ("x:f64(1e-160..1)", "x", "sqrt(x*x)", "--relative 1e-9"),
        ("x:f64(0..1)", "x", "x + 1e-3*exp(-1e20*(x - 0.37)^2)", "--absolute 1e-9"),
        ("n:1..1e8", "n*(n + 1)/2", "n*(n + 1)/2*3/3", ""),
        ("n:1..2^53+1", "n", "f64(n)", ""),
        ("n:-1e9..1e9", "1", "1 + 0*(1 // (n - 123456))", ""),
        ("x:f64(-1..1)", "x*x", "-(0 - x*x)", "--digits 2"),
    ] {
        let found = check(input, oracle, candidate, rule);
        assert!(
            found["proved"].is_null()
                && (found["outcome"] == "fail" || found["unproved"].is_string()),
            "{found}"
        );
    }
}

#[test]
fn the_search_looks_where_the_proof_fails() {
    let found = check(
        "x:f64(0..1) y:f64(0..1)",
        "x",
        "x + max(0, 1e-7 - hypot(x - y*y - 0.11, y - 0.7123))",
        "--absolute 1e-9",
    );
    assert_eq!(found["counterexample"]["found_by"], "unproved");
}

#[test]
fn a_proof_says_what_it_assumes_and_where_there_is_no_answer() {
    let report =
        run("check --input 'x:f64(-9..9)' --oracle 'log(x)' --candidate 'log(x)' --ulps 1").out;
    assert!(
        report.contains("proved right wherever there is a right answer")
            && report.contains("`log` in doubles is within"),
        "{report}"
    );
}

#[test]
fn accuracy_brackets_the_error_or_says_why_not() {
    let size = |bound: &Value, unit: &str| bound[unit].as_str().unwrap().parse::<f64>().unwrap();
    let own = bound("x:f64(1..2) y:f64(1..2)", "x + y");
    assert!(
        (2.2204e-16..2.2206e-16).contains(&size(&own, "absolute"))
            && size(&own, "relative") < 1.111e-16,
        "{own}"
    );
    for (input, oracle, reason) in [
        ("n:1..99", "f(k) = 1/3 if k == 0 else f(k-1)/3; f(n)", "a recursion"),
        ("x:f64(1..9)", "gamma(x)", "`gamma`"),
        ("x:f64(0..1000)", "exp(x)/exp(x)", "nan on"),
        ("n:1..9; x[n]:f64(1..2)", "sum(x)", "single numbers"),
    ] {
        let own = bound(input, oracle);
        assert!(
            own["absolute"].is_null() && own["reason"].as_str().unwrap().contains(reason),
            "{own}"
        );
    }
    let own = bound("x:f64(1..2)", "x*x - 2");
    assert!(
        size(&own, "absolute") < 2.3e-16 && own["relative"].is_null() && own["reason"].is_string(),
        "{own}"
    );
}
