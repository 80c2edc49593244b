//! Equations as the oracle of a program: comparisons, aim, and cases that have no answer.

use super::programs::Folder;

/// Checks a program that prints `answer` whatever its input. Gives the status.
fn status(folder: &Folder, oracle: &str, rule: &str, answer: &str) -> i32 {
    folder
        .run(&format!("check --input n:1..1 --oracle '{oracle}' {rule} -- echo '{answer}'"))
        .status
}

#[test]
fn each_comparison_passes_what_it_should_and_no_more() {
    let folder = Folder::new();
    for (oracle, rule, right, wrong) in [
        (
            "2^64 + n",
            "",
            &["18446744073709551617"][..],
            &["18446744073709551616", "1.8446744073709552e19"][..],
        ),
        (
            "6/2, \"a b\", [n, 2]",
            "",
            &["3 a b 1 2", "3\na  b\n1 2"],
            &["3 a b 1", "3 A b 1 2", "3 a b 1 2 0", "3.0 a b 1 2"],
        ),
        ("2/3", "--digits 2", &["0.67"], &["0.66", "0.667", ".67", "nan", ""]),
        ("1/8", "--digits 2", &["0.12", "0.13"], &["0.11", "0.14"]),
        ("1/8 + 1e-10", "--digits 2 --tie-window 0", &["0.13"], &["0.12"]),
        (
            "sqrt(2)",
            "--digits 30",
            &["1.414213562373095048801688724210"],
            &["1.414213562373095145474621858739"],
        ),
        ("0*pi", "--digits 1", &["0.0"], &["-0.0"]),
        ("n + 1, 1/3", "--digits 2", &["2 0.33", "2.00 0.33"], &["3 0.33", "2 0"]),
        ("1/1000", "--tolerance 1e-6", &["0.001001", "9.99e-4"], &["0.0010011", "inf"]),
        ("1/1000", "--relative 1e-6", &["0.001000001"], &["0.0010000011", "0"]),
        ("exp(-1000)", "--relative 1e-3", &["5.076e-435"], &["0", "5.07e-435"]),
        ("10^9 + n", "--tolerance 1e-6", &["1000000001"], &["1000000000"]),
        ("10^9 + n/1", "--tolerance 1e-6", &["1e9"], &["1.1e9"]),
        ("1/3", "--mod 1e9+7", &["333333336"], &["333333335", "1333333343", "-666666671"]),
        ("-1", "--mod 7", &["6"], &["-1"]),
        ("0.1", "--ulps 1", &["0.1", "0.10000000000000002"], &["0.10000000000000003"]),
    ] {
        for (answers, due) in [(right, 0), (wrong, 1)] {
            for answer in answers {
                assert_eq!(status(&folder, oracle, rule, answer), due, "{oracle} {rule}: {answer}");
            }
        }
    }
}

#[test]
fn a_count_stays_exact_however_it_reaches_the_answer() {
    let folder = Folder::new();
    for oracle in [
        "f(k, p) = (k * 10^8, p/2); f(n, 1.0)",
        "\"none\" if n == 0 else (n * 10^8, 1/2)",
        "[(k * 10^8, k/2) for k in 1..n]",
        "[10^8] + [k/2 for k in 1..n]",
        "best = max((k * 10^8, k/2) for k in 1..n); best[0], best[1]",
        "f(k) = (0, 0) if k == 0 else (f(k-1)[0] + 10^8, f(k-1)[1] + 1/2); f(n)",
    ] {
        let rows = [
            ("--tolerance 1e-6", "100000007 0.5"),
            ("--tolerance 1e-6", "100000000 0.5000001"),
            ("--digits 2", "100000000 0.50"),
        ];
        assert_eq!(
            rows.map(|(rule, answer)| status(&folder, oracle, rule, answer)),
            [1, 0, 0],
            "{oracle}"
        );
    }
}

#[test]
fn an_unjudged_case_among_given_ones_is_no_pass() {
    let arguments = "--input n:1..9 --framing eof --oracle 'sqrt(2)*sqrt(2) if n == 3 else n' --case '1|3' -- cat";
    Folder::new().stopped(arguments);
}

#[test]
fn answers_may_be_numbered() {
    let options =
        r#"--input n:1..50 --framing count --oracle 'numbered("Case #1:"), 2*n' --exhaustive"#;
    let folder = Folder::new();
    folder
        .check(&format!(r#"{options} -- awk 'NR > 1 {{ print "Case #" NR - 1 ":", 2 * $1 }}'"#), 0);
    folder.check(&format!(r#"{options} -- awk 'NR > 1 {{ print "Case #1:", 2 * $1 }}'"#), 1);
}

#[test]
fn a_fault_of_the_equations_is_status_2_and_accuses_nobody() {
    let folder = Folder::new();
    for (oracle, words) in [
        ("n/3", "--digits, --tolerance, --relative, --ulps or --mod"),
        ("sqrt(n + 1)", "--digits"),
        ("m + 1", "no field, definition or function is named m\n  m + 1\n  ^"),
        ("[7][n]", "on the case `1`, this index is outside"),
        ("f(k) = not f(k); f(n)", "the cycle is f(1) → f(1)"),
    ] {
        let ran = folder.run(&format!("check --input n:1..2 --oracle '{oracle}' -- echo 0"));
        assert!(ran.status == 2 && ran.err.contains(words), "{oracle}: {ran:?}");
    }
}

#[test]
fn undefined_cases_are_counted_and_never_sent() {
    let folder = Folder::new().script("divide", "while read n; do echo $((6 / n)); done");
    for framing in ["single", "eof"] {
        let arguments = format!("--input n:-3..3 --oracle 6/n --framing {framing} -- sh divide");
        let check = folder.check(&format!("--exhaustive {arguments}"), 0);
        assert_eq!((&check["cases"], &check["undefined"]), (&7.into(), &1.into()));
        let report = folder.run(&format!("check {arguments}")).out;
        assert!(
            report.contains("1 undefined")
                && report.contains("`0` is undefined, as it divides by zero"),
            "{report}"
        );
    }
    folder.stopped("--input n:0..3 --oracle n/0 -- sh divide");
}

#[test]
fn a_case_past_the_budget_is_no_pass() {
    let folder = Folder::new();
    let arguments = "--input n:0..300 --oracle 'sum(1 for k in 1..n)' --framing eof --exhaustive";
    let check = folder.check(&format!("{arguments} --budget 200 -- cat"), 3);
    assert!((1..200).contains(&check["unjudged"].as_u64().unwrap()), "{check}");
    assert!(check["notes"].to_string().contains("more steps than the budget"));
    assert_eq!(folder.check(&format!("{arguments} -- cat"), 0)["exhaustive"], true);
    for oracle in ["2^2^99", "f(k) = f(k+1); f(n)"] {
        let check =
            folder.check(&format!("--input n:1..2 --oracle '{oracle}' --budget 1e6 -- cat"), 3);
        assert_eq!(check["unjudged"], 2);
    }
}

#[test]
fn the_search_goes_where_a_condition_of_the_equations_changes() {
    // Both branches are close there, so the answer has no jump that would give the place away.
    let folder = Folder::new();
    let oracle = "n + 1 if 7*n == 5308641975 else n";
    folder.assert_caught(
        &format!("--input n:1..1e12 --oracle '{oracle}' --framing eof --cases 2000 -- cat"),
        "wrong-answer",
        "758377425",
    );
}

#[test]
fn a_nan_at_the_closed_end_of_a_domain_fails() {
    let cosine = "(a*a + b*b) / (sqrt(a*a + b*b) * sqrt(a*a + b*b))";
    let options =
        format!("--input 'a:1..9 b:1..9' --oracle 'acos({cosine})' --tolerance 1e-6 --exhaustive");
    let folder = Folder::new();
    folder.assert_caught(&format!("{options} --candidate 'acos({cosine})'"), "not-a-number", "2 3");
    let clamped = folder.check(&format!("{options} --candidate 'acos(min(1, {cosine}))'"), 0);
    assert_eq!(clamped["exhaustive"], true);
}

#[test]
fn a_dead_end_drops_a_case_only_if_the_answer_is_infinite() {
    let fewest = "f(k) = 0 if k == 0 else 1 + min(f(k-c) for c in (3, 5) if c <= k); f(n)";
    let (folder, options) =
        (Folder::new(), format!("--input n:1..40 --oracle '{fewest}' --exhaustive"));
    folder.assert_caught(
        &format!("{options} --candidate 'n // 5 + n % 5 // 3'"),
        "wrong-answer",
        "6",
    );
    let right = folder.check(&format!("{options} --candidate '{fewest}'"), 0);
    assert_eq!(right["undefined"], 4);
    assert_eq!(right["notes"][0], "`1` is undefined, as the answer is infinite");

    let named = "--input 'inf:1..9' --oracle 'inf + 1' --candidate '1 + inf' --exhaustive";
    assert_eq!(folder.check(named, 0)["oracles"][0]["cases"], 9);
    let condition =
        "--input 'n:0..1; a[n]:1..3 where min(a) > 2' --oracle n --candidate n --exhaustive";
    assert_eq!(folder.check(condition, 0)["cases"], 2);
}

#[test]
fn solve_gives_the_true_reason_for_having_no_answer() {
    let long = "sum(k/(k + 1) for k in 1..50000)";
    for (rule, oracle, option, reason) in [
        ("relative = 1e-9", long, "--exact", "more steps than the budget"),
        ("digits = 30", long, "", "more steps than the budget"),
        ("relative = 1e-9", "sqrt(2)", "--exact", "not known to be a fraction"),
        ("mod = 7", "1/7", "", "no inverse"),
    ] {
        let file = format!("input = 'n:1..1'\nbudget = 5e5\n{rule}\noracle = '{oracle}'");
        let folder = Folder::new().script("own.toml", &file).script("input", "1");
        let ran = folder.run(&format!("solve own.toml input {option}"));
        assert!(ran.status == 3 && ran.err.contains(reason), "{file}: {ran:?}");
    }
}

#[test]
fn the_best_choice_is_shown_by_solve_and_beside_a_counterexample() {
    let problem =
        "--input 's:2..9 c:1..3' --relative 1e-9 --oracle 'V = max(s/2, s - c + V/4 - 1/2); V'";
    let folder = Folder::new().script("cases", "8 1");
    let solved = folder.run(&format!("solve {problem} cases --explain")).out;
    assert_eq!(solved, "8.666666666667\n  the best choice at V is `s - c + V/4 - 1/2`\n");
    for subject in ["--candidate 's/2'", "-- echo 1"] {
        let ran = folder.run(&format!("check {problem} {subject}"));
        assert!(ran.status == 1 && ran.out.contains("the best choice at V is `s"), "{ran:?}");
    }
}

#[test]
fn a_modulus_leaves_no_large_case_unjudged() {
    let script = "while read n; do python3 -c \"print(pow(3, $n % CUT, 1000003))\"; done";
    let folder = Folder::new()
        .script("right", &script.replace("CUT", "10**30"))
        .script("cut", &script.replace("CUT", "2**32"));
    let options = "--input n:1e17..1e18 --oracle '3^n' --mod 1000003 --framing eof --cases 12";
    assert_eq!(folder.check(&format!("{options} -- sh right"), 0)["unjudged"], 0);
    folder.check(&format!("{options} -- sh cut"), 1);
    let falls_back =
        "--input n:1..3 --oracle '7^(500*n)/7^(500*n - 1) + 3' --mod 7 --exhaustive -- echo 3";
    assert_eq!(folder.check(falls_back, 0)["exhaustive"], true);
}

#[test]
fn a_game_too_large_for_fractions_is_enclosed_and_its_counterexample_stands() {
    let game = "W(a, b, k) = 1 if a + k >= g else max(1 - W(b, a+k, 0), (1 - W(b, a, 0) + sum(W(a, b, k+r) for r in 2..6))/6); W(0, 0, 0)";
    let (folder, problem) = (
        Folder::new().script("goal", "30"),
        format!("--input g:30..30 --oracle '{game}' --relative 1e-9"),
    );
    let right: f64 =
        folder.run(&format!("solve {problem} goal --budget 1e10")).out.trim().parse().unwrap();
    assert_eq!(folder.run(&format!("solve {problem} goal --budget 2e6 --exact")).status, 3);
    for (factor, status) in [(1.0 + 9e-10, 0), (1.0 + 11e-10, 1)] {
        folder.check(&format!("{problem} --budget 2e6 -- echo {}", right * factor), status);
    }
}

#[test]
fn an_enclosure_ends_where_its_last_bits_swing() {
    let pig = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/pig.toml");
    let folder = Folder::new().script("start", "50 0 0 0");
    let ran = folder.run(&format!("solve {pig} start --input goal:50..50 --digits 9"));
    assert_eq!(ran.out.trim(), "0.546150844", "{}", ran.err);
}
