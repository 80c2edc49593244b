//! Checks of floating-point programs and formulas.

use super::programs::Folder;

/// Faults from public bug reports: the program, its inputs, what is right, and how nearly.
const REPORTS: [(&str, &str, &str, &str); 6] = [
    ("acosh", "x:f64(2..1.7976931348623157e308)", "acosh(x)", "--ulps 4"),
    ("asinh", "x:f64(-1..1)", "asinh(x)", "--ulps 4"),
    ("any", "p:f64(0..1) k:1..1e6", "1 - (1-p)^k", "--relative 1e-9"),
    (
        "payment",
        "r:f64(1e-15..0.5) n:1..480 P:1..1e7",
        "i = r/12; g = (1+i)^n; P*i*g/(g-1)",
        "--relative 1e-9",
    ),
    ("logistic", "x:f64(-1000..1000)", "exp(x)/(1+exp(x))", "--relative 1e-12"),
    (
        "ruin",
        "N:2..100 i:1..N-1 x:f64(0.1..0.9)",
        "r = (1-x)/x; i/N if r == 1 else (1-r^i)/(1-r^N)",
        "--tolerance 1e-9",
    ),
];

#[test]
fn each_reported_fault_is_caught_and_its_repair_passes() {
    let folder = Folder::new();
    for (name, input, oracle, rule) in REPORTS {
        let options = format!("--input '{input}' {rule} --framing eof --cases 20000");
        folder.caught(&format!("{options} --oracle '{oracle}' -- ./floats {name}"));
        let patient = options.replace("20000", "200000");
        folder.caught(&format!("{patient} --ref './floats {name} careful' -- ./floats {name}"));
        let passed =
            folder.check(&format!("{options} --oracle '{oracle}' -- ./floats {name} careful"), 0);
        assert!(passed["unjudged"] == 0 && passed["largest_error"]["case"].is_string(), "{passed}");
    }
}

#[test]
fn a_formula_needs_no_program_and_shrinks_to_short_decimals() {
    let folder = Folder::new();
    for (input, oracle, formula, kind, case, blame) in [
        (
            "x:f64(2..1.7976931348623157e308)",
            "acosh(x)",
            "log(x + sqrt(x-1)*sqrt(x+1))",
            "not-a-number",
            "9e307",
            "overflows",
        ),
        ("x:f64", "1/(1+exp(-x))", "exp(x)/(1+exp(x))", "not-a-number", "710", "overflows"),
        ("x:f32", "1/(1+exp(-x))", "exp(x)/(1+exp(x))", "not-a-number", "89", "overflows"),
        ("x:f64(0..1)", "expm1(x)", "exp(x) - 1", "wrong-answer", "0.0001", "loses"),
        ("n:1..4; x[n]:f64(-1..1)", "sum(x)", "sum(x)", "wrong-answer", "3; 0.1 0.2 -0.3", "loses"),
    ] {
        let arguments =
            format!("--input '{input}' --oracle '{oracle}' --ulps 1000 --candidate '{formula}'");
        folder.assert_caught(&arguments, kind, case);
        assert!(folder.check(&arguments, 1)["notes"].to_string().contains(blame), "{formula}");
    }
}

#[test]
fn a_formula_rounds_each_operation_to_the_width_of_its_fields() {
    let folder = Folder::new();
    for (input, formula, value) in [
        ("x:f64(0.1..0.1)", "x + 0.2", "0.30000000000000004"),
        ("x:f32(0.1..0.1)", "x * 3 - 0.3", "0"),
        ("x:f32(0.1..0.1)", "f64(x) - f64(0.1)", "1.4901161e-09"),
        ("x:f64(0.1..0.1)", "fma(x, 10, -1)", "5.551115123125783e-17"),
        ("x:1..1", "2^53 + x - 2^53", "1"),
        ("x:1..1", "f64(2^53 + x - 2^53)", "0"),
        ("x:1..1", "f32(2^24 + x - 2^24)", "0"),
        (
            "x:1..1",
            "1/(x - 1), 0/0 == 0/0, max(0/0, 3), -7 % 3, log(0), 1/-0",
            "inf 0 3 2 -inf -inf",
        ),
        ("x:1..1", "u(k) = 1/3 if k == 0 else 4*u(k-1) - 1; u(30)", "-21"),
        ("x:1..1", "P(s) = P(s)/2 + 1; P(x)", "no value, as a recursion never ends"),
    ] {
        let check = folder.check(
            &format!("--input '{input}' --oracle 12345 --ulps 0 --candidate '{formula}'"),
            1,
        );
        assert_eq!(check["counterexample"]["got"], value, "{formula}");
    }
}

#[test]
fn the_ends_of_the_format_are_judged_as_floats_can_be_right_there() {
    let folder = Folder::new();
    for (input, oracle, rule, formula) in [
        ("x:f64", "exp(x)", "--ulps 1", "exp(x)"),
        ("x:f64", "exp(x)", "--relative 1e-15", "exp(x)"),
        ("x:f64 y:f64", "x*y", "--ulps 0", "x*y"),
        ("x:f32 y:f32", "x/y", "--ulps 0", "x/y"),
        ("y:f64(-1..1) x:f64(-1..1)", "atan2(y, x)", "--ulps 2", "atan2(y, x)"),
        ("x:f64(-2..0)", "x", "--ulps 0", "x + 0"),
    ] {
        let check = folder.check(
            &format!(
                "--input '{input}' --oracle '{oracle}' {rule} --cases 20000 --candidate '{formula}'"
            ),
            0,
        );
        assert_eq!(check["unjudged"], 0, "{check}");
    }
}

#[test]
fn programs_get_minus_zero_and_every_bit_of_an_f32() {
    let folder = Folder::new();
    let options = "--ulps 0 --framing eof --cases 20000";
    folder.assert_caught(
        &format!("--input x:f64 --oracle x {options} -- ./floats sign"),
        "wrong-answer",
        "-0",
    );
    folder.check(&format!("--input 'x:f64(0..1e308)' --oracle x {options} -- ./floats sign"), 0);
    folder.check(&format!("--input x:f32 --oracle x/3 {options} -- ./floats third"), 0);
    let found =
        folder.check("--input x:f32 --oracle 0 --case 0.1 -- cat", 1)["counterexample"].take();
    assert_eq!([&found["case"], &found["input"]], ["0.1", "0.10000000149011612\n"]);
}

#[test]
fn shards_of_f32_merge_to_the_whole_sweep() {
    let folder = Folder::new();
    let check = "check --json --input 'x:f32(0.5..0.52)' --oracle 'expm1(x)' --ulps 1 --candidate 'exp(x) - 1' --exhaustive";
    for shard in 1..=3 {
        let out = folder.run(&format!("{check} --shard {shard}/3")).out;
        std::fs::write(folder.path().join(shard.to_string()), out).unwrap();
    }
    let [whole, merged] =
        [check, "merge --json 1 2 3"].map(|line| folder.run(line).json()["checks"][0].take());
    assert_eq!((&whole["cases"], &whole["exhaustive"]), (&335_545.into(), &true.into()));
    for field in ["cases", "failures", "exhaustive", "largest_error", "notes"] {
        assert_eq!(whole[field], merged[field], "{field}");
    }
}

#[test]
fn a_formula_is_judged_by_its_floats_alone() {
    let folder = Folder::new();
    for (input, oracle, rule, formula, status) in [
        ("x:f64(0.1..9)", "x", "--relative 1e-20", "x", 0),
        ("x:f32(0.1..9)", "x", "--relative 1e-9", "x", 0),
        ("n:0..150", "factorial(n)", "--relative 1e-12", "f64(factorial(n))", 0),
        ("n:0..1023", "2^n", "", "f64(2^n)", 0),
        ("x:f64(0.9999..1) y:1e9..1e10", "x^y", "--ulps 0", "x^y", 0),
        ("n:1..30", "1", "--relative 1e-9", "factorial(n) + 1.0 - factorial(n)", 1),
        ("n:1..200", "n", "--relative 1e-9", "factorial(n) / factorial(n-1)", 1),
        ("n:1..1e7", "n^2", "--relative 1e-9", "n^2 + (n > 1e6)", 1),
        ("n:1..1", "9", "", "n // 0.1", 0),
        ("x:f64(0..1000)", "exp(x)", "--ulps 4", "min(exp(x), 1.7976931348623157e308)", 1),
        ("x:f64(1..1)", "2^1024", "--ulps 1", "1.7976931348623157e308", 0),
    ] {
        let options =
            format!("--input '{input}' --oracle '{oracle}' {rule} --candidate '{formula}'");
        folder.check(&format!("{options} --cases 3000"), status);
    }
}

#[test]
fn a_formula_with_no_real_number_is_exact_under_every_rule() {
    let folder = Folder::new();
    for rule in ["", "--digits 2", "--tolerance 1e-6", "--relative 1e-30", "--ulps 0"] {
        let options = format!("--input n:1..1e18 {rule} --cases 2000 --oracle 'n % 7, n^3'");
        folder.check(&format!("{options} --candidate 'n % 7, n*n*n'"), 0);
        folder.check(&format!("{options} --candidate 'f64(n % 7), n*n*n'"), 1);
    }
    let options = "--input n:1..3000 --oracle 'factorial(n)' --relative 1e-6 --case 2999";
    folder.check(&format!("{options} --candidate 'prod(1..n)'"), 0);
    folder.check(&format!("{options} --candidate 'prod(1..n) + 1'"), 1);
}

#[test]
fn our_own_limits_leave_a_formula_unjudged() {
    let folder = Folder::new();
    for (formula, reason) in [
        ("sum(1.0 for k in 1..n)", "in the formula it takes more steps"),
        ("f(k) = k and 1 + f(k-1); 10 * f(n // 10)", "in the formula it has more states"),
        ("len([0] * (n * 1000)) * 0 + n", "in the formula a sequence would"),
    ] {
        let options =
            format!("--input n:1..9000 --candidate '{formula}' --case 9000 --budget 5000");
        for judge in ["--oracle n", "--ref cat"] {
            let notes = folder.check(&format!("{options} {judge}"), 3)["notes"].to_string();
            assert!(notes.contains(reason), "{formula}: {notes}");
        }
    }
    folder
        .check("--input n:1..9000 --oracle n --candidate 'sum(1.0 for k in 1..n)' --case 9000", 0);
}
