//! Whom the search of `audit` blames, and the tests that it adds.

use serde_json::json;

use super::audit::{audit, column, package, program, row};

const FEW: &str = "--cases 40 --input 'n:1..2; x[n]:-3..3' --add";
const CUSTOM: (&str, &str) = ("problem.yaml", "validation: custom");

/// An output validator that accepts if `condition` holds of `got`, the `answer` and the numbers `x`.
fn output_validator(condition: &str) -> String {
    format!(
        "import sys\ngot, answer = input(), open(sys.argv[2]).read()\n\
         _, *x = map(int, open(sys.argv[1]).read().split())\nsys.exit(42 if {condition} else 43)"
    )
}

#[test]
fn every_group_that_may_be_the_widest_is_searched() {
    let bounded = program("best > 9 ? 9 : best");
    for bounds in [["40", "9"], ["9", "40"]] {
        let [a, b] = bounds.map(|bound| format!("input_validator_flags: {bound}"));
        let folder = package(&[
            ("submissions/wrong_answer/bounded.c", &bounded),
            ("data/secret/1.in", ""),
            ("data/secret/a/1.in", "1\n1\n"),
            ("data/secret/a/1.ans", "1\n"),
            ("data/secret/a/testdata.yaml", &a),
            ("data/secret/b/1.in", "1\n2\n"),
            ("data/secret/b/1.ans", "2\n"),
            ("data/secret/b/testdata.yaml", &b),
            // A new test does not get the flags of its neighbour.
            ("data/secret/b/1.yaml", "input_validator_flags: 99"),
        ]);
        let found = audit(&folder, "--cases 20 --input 'n:1..1; x[n]:0..19' --add", 1);
        let wide = if bounds[0] == "40" { "a" } else { "b" };
        assert_eq!(found["added"], json!([format!("p/data/secret/{wide}/zz-counterplay-001.in")]));
        audit(&folder, "--time 0s", 0);
    }
}

#[test]
fn an_answer_comes_from_no_submission_that_the_output_validator_finds_worse() {
    let low = program("best < 0 ? best - 1 : best");
    let breaks_on_better = "int(got) == int(answer) or (int(got) > int(answer) and 1/0)";
    for condition in ["int(got) >= int(answer)", "int(got) == max(x)", breaks_on_better] {
        let folder = package(&[
            CUSTOM,
            ("output_validators/v.py", &output_validator(condition)),
            ("submissions/accepted/low.c", &low),
            ("submissions/accepted/low_too.c", &low),
        ]);
        assert_eq!(column(&audit(&folder, FEW, 1), "outcome"), json!(["fail", "fail", "pass"]));
        assert_eq!(folder.shell("cat p/data/secret/zz*").out, "-1\n1\n-1\n", "{condition}");
    }
}

#[test]
fn answer_files_of_another_form_than_outputs_allow_no_search() {
    let folder = package(&[
        CUSTOM,
        ("output_validators/v.py", &output_validator("answer.split()[-1] == got")),
        ("data/secret/1.ans", "at most 9\n"),
        ("submissions/wrong_answer/zero.c", &program("best < 0 ? 0 : best")),
    ]);
    let found = audit(&folder, FEW, 1);
    assert!(row(&found, "accepted/right.c")["stopped"].as_str().unwrap().contains("not outputs"));
    assert_eq!(found["added"], json!([]));
}

#[test]
fn programs_on_either_side_of_an_exact_one_both_pass() {
    let [low, high] =
        ["-", "+"].map(|sign| program(&format!("best {sign} 0.06")).replace("%d\\n", "%f\\n"));
    let folder = package(&[
        ("problem.yaml", "validator_flags: float_absolute_tolerance 0.1"),
        ("submissions/accepted/high.c", &high),
        ("submissions/accepted/low.c", &low),
    ]);
    assert_eq!(audit(&folder, FEW, 0)["added"], json!([]));
}

#[test]
fn a_new_test_neither_adds_points_nor_upsets_a_submission_unseen() {
    let (zero, crash) = (program("best < 0 ? 0 : best"), program("best < 0 ? (abort(), 0) : 0"));
    let wrong =
        [("submissions/wrong_answer/zero.c", &*zero), ("submissions/wrong_answer/crash.c", &crash)];
    let added_and_notes = |settings| {
        let found = audit(&package(&[wrong[0], wrong[1], ("problem.yaml", settings)]), FEW, 1);
        (found["added"].as_array().unwrap().len(), found["notes"].to_string())
    };
    assert_eq!(added_and_notes("name: Largest"), (1, "[]".into()));
    let (added, notes) = added_and_notes("type: scoring");
    assert!(added == 0 && notes.contains("toward the score"), "{notes}");
    let (added, notes) = added_and_notes("problem_format_version: 2025-09");
    assert!(added == 1 && notes.contains("wrong_answer/crash.c fails"), "{notes}");
}

#[test]
fn the_sanitizers_see_long_tests_and_programs_of_several_files() {
    let long = format!("9000\n{}\n", ["1"; 9000].join(" "));
    let folder = package(&[
        ("data/secret/2.in", &long),
        ("data/secret/2.ans", "1\n"),
        ("submissions/accepted/two/a.c", &format!("int big(int);\n{}", program("(big(n), best)"))),
        ("submissions/accepted/two/b.c", "int big(int n) { return n * 240000; }"),
    ]);
    let found = &row(&audit(&folder, "--cases 2", 1), "accepted/two")["counterexample"].clone();
    assert_eq!(found["kind"], "undefined-behavior");
    assert_eq!(found["input_file"], "p/data/secret/2.in");
}

#[test]
fn a_validator_that_hangs_or_needs_no_answer_lets_the_search_go_on() {
    let folder = package(&[
        CUSTOM,
        ("output_validators/v.py", &output_validator("int(got) == max(x)")),
        (
            "input_validators/hangs.py",
            "input()\nif input() == '-3':\n    while True: pass\nexit(42)",
        ),
        ("data/secret/1.ans", "0\n"),
        ("submissions/wrong_answer/zero.c", &program("best < 0 ? 0 : best")),
    ]);
    let found = audit(&folder, FEW, 1);
    assert_eq!(row(&found, "wrong_answer/zero.c")["counterexample"]["input"], "1\n-1\n");
}

#[test]
fn a_program_that_the_sanitizers_cannot_build_has_a_note() {
    let shy = format!("#ifdef _GLIBCXX_ASSERTIONS\n#error\n#endif\n{}", program("best"));
    let found = audit(&package(&[("submissions/accepted/shy.c", &shy)]), "--cases 2", 0);
    assert!(row(&found, "accepted/shy.c")["notes"].to_string().contains("under the sanitizers"));
}
