//! `audit`, on packages whose problem is to print the largest of some numbers.

use std::fs;

use serde_json::{Value, json};

use super::programs::Folder;

const VALIDATOR: &str = "import re, sys
text, most = sys.stdin.read(), int((sys.argv + ['50'])[1])
assert re.fullmatch(r'[1-9]\\d*\\n(0|-?[1-9]\\d*)( (0|-?[1-9]\\d*))*\\n', text)
n, *x = map(int, text.split())
assert n == len(x) and all(abs(v) <= most for v in x)
sys.exit(42)";

/// A program in C that prints `answer`, where `best` is the largest number and `n` their count.
pub(super) fn program(answer: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int n, best = -1000, x; scanf(\"%d\", &n);
        for (int i = 0; i < n; i++) {{ scanf(\"%d\", &x); if (x > best) best = x; }} printf(\"%d\\n\", {answer}); }}"
    )
}

/// The files take the place of the usual ones, and an empty one is left out.
pub(super) fn package(files: &[(&str, &str)]) -> Folder {
    let (folder, right) = (Folder::new(), program("best"));
    let usual = [
        ("problem.yaml", "name: Largest"),
        ("input_validators/check/__main__.py", VALIDATOR),
        ("data/sample/1.in", "2\n3 4\n"),
        ("data/sample/1.ans", "4\n"),
        ("data/secret/1.in", "3\n9 5 -7\n"),
        ("data/secret/1.ans", "9\n"),
        ("submissions/accepted/right.c", &right),
    ];
    let is_kept = |(name, _): &&(&str, &str)| files.iter().all(|(own, _)| own != name);
    for (name, text) in
        usual.iter().filter(is_kept).chain(files).filter(|(_, text)| !text.is_empty())
    {
        let path = folder.path().join("p").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub(super) fn audit(folder: &Folder, options: &str, status: i32) -> Value {
    let ran = folder.run(&format!("audit p --json {options}"));
    assert_eq!(ran.status, status, "{ran:?}");
    ran.json()
}

pub(super) fn row<'a>(audit: &'a Value, path: &str) -> &'a Value {
    audit["submissions"].as_array().unwrap().iter().find(|row| row["path"] == path).unwrap()
}

pub(super) fn column(audit: &Value, key: &str) -> Value {
    audit["submissions"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn files(folder: &Folder) -> String {
    folder.shell("find p -type f | sort | xargs cksum").out
}

#[test]
fn each_folder_has_its_verdict_and_nothing_is_written() {
    let folder = package(&[
        ("submissions/accepted/two/a.c", "int same(int x) { return x; }"),
        ("submissions/accepted/two/b.c", &format!("int same(int);\n{}", program("same(best)"))),
        (
            "submissions/accepted/with_script/run",
            "#!/bin/sh\nread n; tr ' ' '\\n' | sort -n | tail -1",
        ),
        ("submissions/run_time_error/a.c", &program("(abort(), 0)")),
        ("submissions/time_limit_exceeded/a.c", "int main(void) { for (;;); }"),
        ("submissions/wrong_answer/a.c", &program("x")),
    ]);
    let (before, audit) = (files(&folder), audit(&folder, "--time 0s --junit out.xml", 0));
    assert_eq!(
        column(&audit, "on_tests"),
        json!(["pass", "pass", "pass", "crash", "timeout", "wrong-answer"])
    );
    assert_eq!(row(&audit, "wrong_answer/a.c")["test"], "data/secret/1.in");
    assert_eq!(files(&folder), before);
    assert!(folder.shell("cat out.xml").out.contains(r#"tests="6" failures="0" errors="0""#));
}

#[test]
fn a_verdict_of_another_kind_is_not_the_expected_one() {
    let folder = package(&[
        ("submissions/accepted/wrong.c", &program("x")),
        ("submissions/time_limit_exceeded/fast.c", &program("best")),
        ("submissions/wrong_answer/crashes.c", &program("(abort(), 0)")),
    ]);
    assert_eq!(
        column(&audit(&folder, "--time 0s", 1), "outcome"),
        json!(["pass", "fail", "fail", "fail"])
    );
}

#[test]
fn the_minority_is_blamed_and_one_added_test_catches_all() {
    let from_zero = program("best < 0 ? 0 : best");
    let folder = package(&[
        ("submissions/accepted/also_right.c", &program("+best")),
        ("submissions/accepted/a_zero.c", &from_zero),
        ("submissions/wrong_answer/zero.c", &from_zero),
        ("data/secret/zz-counterplay-001.in", "1\n5\n"),
        ("data/secret/zz-counterplay-001.ans", "5\n"),
    ]);
    let (before, found) = (files(&folder), audit(&folder, "--cases 600 --add", 1));
    assert_eq!(column(&found, "outcome"), json!(["fail", "pass", "pass", "fail"]));
    let wrong = row(&found, "accepted/a_zero.c");
    assert_eq!(wrong["counterexample"]["input"], "1\n-1\n");
    assert!(wrong["notes"][0].as_str().unwrap().contains("minority"));
    assert_eq!(found["added"], json!(["p/data/secret/zz-counterplay-002.in"]));
    assert_eq!(folder.shell("cat p/data/secret/*002.ans").out, "-1\n");
    assert!(before.lines().all(|line| files(&folder).contains(line)));
    assert_eq!(
        column(&audit(&folder, "--time 0s", 1), "on_tests"),
        json!(["wrong-answer", "pass", "pass", "wrong-answer"])
    );
}

#[test]
fn an_even_vote_adds_no_test_unless_a_slow_submission_breaks_the_tie() {
    let from_zero = program("best < 0 ? 0 : best");
    let (wrong, options) = (
        ("submissions/accepted/zero.c", &*from_zero),
        "--cases 40 --input 'n:1..2; x[n]:-3..3' --add",
    );
    let even = audit(&package(&[wrong]), options, 1);
    assert!(
        row(&even, "accepted/right.c")["notes"][0]
            .as_str()
            .unwrap()
            .contains("may be the right one")
    );
    assert_eq!(even["added"], json!([]));
    let small = program("n > 2 ? (abort(), 0) : best");
    let broken =
        audit(&package(&[wrong, ("submissions/run_time_error/small.c", &small)]), options, 1);
    assert!(row(&broken, "accepted/right.c")["counterexample"].is_null());
    assert_eq!(row(&broken, "accepted/zero.c")["counterexample"]["expected"], "-1");
}

#[test]
fn an_input_that_no_validator_vouches_for_is_not_held_against_a_program() {
    let bounded = program("best > 9 ? 9 : best");
    let (wrong, options) =
        (("submissions/accepted/bounded.c", &*bounded), "--cases 40 --input 'n:1..1; x[n]:0..40'");
    for (change, status) in [
        (("data/testdata.yaml", "input_validator_flags: 9"), 0),
        (("input_validators/check/__main__.py", ""), 3),
        (("input_validators/check/__main__.py", "exit(42)"), 3),
        (("input_validators/other.viva", "<n>"), 3),
    ] {
        let ran = package(&[wrong, change]).run(&format!("audit p --json {options}"));
        assert_eq!(ran.status, status, "{ran:?}");
        assert_eq!(column(&ran.json(), "counterexample"), json!([null, null]), "{change:?}");
    }
    assert_eq!(
        row(&audit(&package(&[wrong]), options, 1), "accepted/bounded.c")["counterexample"]["input"],
        "1\n10\n"
    );
}

#[test]
fn what_cannot_be_judged_is_named_and_is_no_pass() {
    for (change, reason) in [
        (("problem.yaml", "validation: custom interactive"), "interactive"),
        (("problem.yaml", "validator_flags: space_change_sensitive"), "space_change_sensitive"),
        (("submissions/partially_accepted/a.c", "int main(void) {}"), "partial score"),
        (("submissions/wrong_answer/a.hs", "main = print 1"), "not written in"),
        (
            ("submissions/wrong_answer/a.py", "#!/usr/bin/env python2\nraw_input()"),
            "not written in",
        ),
        (("submissions/wrong_answer/a.c", "int main("), "does not compile"),
    ] {
        let audit = audit(&package(&[change]), "--time 0s", 3);
        let last = audit["submissions"].as_array().unwrap().last().unwrap();
        assert_eq!(last["on_tests"], "unjudged");
        assert!(last["stopped"].as_str().unwrap().contains(reason), "{last}");
    }
}

#[test]
fn a_broken_package_gets_an_error_that_names_the_file() {
    for (change, file) in [
        (("problem.yaml", ""), "problem.yaml"),
        (("problem.yaml", "a: [1"), "problem.yaml"),
        (("problem.yaml", "limits: 3"), "problem.yaml"),
        (("problem.yaml", "validation: Custom"), "problem.yaml"),
        (("problem.yaml", "validator_flag: case_sensitive"), "problem.yaml"),
        (("problem.yaml", "limits: {timelimit: 3}"), "problem.yaml"),
        (("problem.yaml", "a: &a {type: scoring}\n<<: *a"), "problem.yaml"),
        (("data/secret/testdata.yaml", "input_validator_flags:9"), "testdata.yaml"),
        (("submissions/submissions.yaml", "- accepted"), "submissions.yaml"),
        (("data/invalid_input/1.in", "1\n1\n"), "invalid_input/1.in"),
        (("problem.yaml", "problem_format_version: 2099"), "problem.yaml"),
        (("problem.yaml", "limits: {memory: much}"), "problem.yaml"),
        (("problem.yaml", "validation: custom"), "output_validators"),
        (("data/secret/1.ans", ""), "secret/1.in"),
        (("data/secret/1.in", "2\n1\n"), "secret/1.in"),
        (("data/secret/testdata.yaml", "{"), "testdata.yaml"),
        (("input_validators/bad.c", "int main("), "bad.c"),
        (("submissions/submissions.yaml", "accepted: {permitted: [OK]}"), "submissions.yaml"),
        (("submissions/accepted/right.c", ""), "accepted"),
    ] {
        let ran = package(&[change]).run("audit p --time 0s");
        assert!(ran.status == 2 && ran.err.contains(file), "{change:?}: {ran:?}");
    }
}

#[test]
fn the_current_version_has_its_own_validator_and_rules() {
    let near = "import sys\nsys.exit(42 if abs(int(input()) - int(open(sys.argv[2]).read().split()[-1])) <= int(sys.argv[4]) else 43)";
    let (late_crash, one_more) = (program("n > 2 ? (abort(), 0) : 0"), program("best + 1"));
    let files = [
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2.5}"),
        ("output_validator/near.py", near),
        ("data/test_group.yaml", "output_validator_args: ['1']"),
        ("data/sample/1.ans", "about 4\n"),
        ("submissions/accepted/near.c", &one_more),
        ("submissions/wrong_answer/late_crash.c", &late_crash),
    ];
    let strict = audit(&package(&files), "--time 0s", 1);
    assert_eq!(column(&strict, "on_tests"), json!(["pass", "pass", "crash"]));
    assert_eq!(strict["time_limit"], 2.5);
    let rule = (
        "submissions/submissions.yaml",
        "wrong_answer: {permitted: [AC, WA, RTE]}\n'*/late_*.{c,py}': {required: [RTE]}",
    );
    audit(&package(&[&files[..], &[rule]].concat()), "--time 0s", 0);
}

#[test]
fn the_legacy_grader_makes_the_verdict() {
    // It prints a wrong answer on the sample, crashes on the first secret test and passes the second.
    let mixed = program("n == 2 ? 0 : n == 3 ? (abort(), 0) : best");
    for (at_root, in_secret, verdict) in [
        ("", "", Some("wrong-answer")),
        ("on_reject: continue", "", Some("crash")),
        ("on_reject: continue\ngrader_flags: first_error", "", Some("wrong-answer")),
        (
            "on_reject: continue\ngrader_flags: ignore_sample",
            "grader_flags: first_error",
            Some("crash"),
        ),
        (
            "on_reject: continue\ngrader_flags: ignore_sample",
            "grader_flags: accept_if_any_accepted",
            None,
        ),
        ("grader_flags: always_accept", "", None),
    ] {
        let folder = package(&[
            ("data/testdata.yaml", at_root),
            ("data/secret/testdata.yaml", in_secret),
            ("data/secret/2.in", "1\n1\n"),
            ("data/secret/2.ans", "1\n"),
            ("submissions/run_time_error/a.c", &mixed),
            ("submissions/wrong_answer/a.c", &mixed),
        ]);
        let expected = json!([true, verdict == Some("crash"), verdict == Some("wrong-answer")]);
        assert_eq!(
            column(&audit(&folder, "--time 0s", 1), "as_expected"),
            expected,
            "{at_root} {in_secret}"
        );
    }
}

#[test]
fn words_are_compared_as_by_the_default_validator() {
    for (flags, answer, printed, passes) in [
        ("", "Yes", "YES", true),
        ("", "É", "é", false),
        ("", "07", "7", false),
        ("case_sensitive", "Yes", "YES", false),
        ("float_tolerance 0.01", "07", "7.01", true),
        ("float_tolerance 0.01", "Nan 1000", "nan 1001", true),
        ("float_tolerance 0.01", "0a", "a", false),
        ("float_tolerance 0.01", "É 1", "é 1", false),
    ] {
        let folder = package(&[
            (
                "data/testdata.yaml",
                &format!("output_validator_flags: {{name: any, flags: '{flags}'}}"),
            ),
            ("data/sample/1.ans", answer),
            ("data/secret/1.ans", answer),
            ("submissions/accepted/right.c", ""),
            ("submissions/accepted/echo/run", &format!("#!/bin/sh\necho {printed}")),
        ]);
        audit(&folder, "--time 0s", i32::from(!passes));
        let checked = folder.run(&format!("check --tests p/data -- echo {printed}"));
        assert_eq!(checked.status, i32::from(!passes), "{answer}: {checked:?}");
    }
}

#[test]
fn a_program_runs_among_copies_of_its_own_files() {
    let folder = package(&[
        (
            "input_validators/words/__main__.py",
            "import helper, sys\nsys.exit(int(open('status').read()) * (sys.argv[1:] == ['a b']))",
        ),
        ("input_validators/words/helper.py", "pass"),
        ("input_validators/words/status", "42"),
        ("data/testdata.yaml", "input_validator_args: {words: ['a b']}"),
        ("submissions/accepted/writes.c", &program(r#"(fopen("problem.yaml", "w"), best)"#)),
    ]);
    let before = files(&folder);
    let ran = folder.shell(&format!(
        "cd p && env -u PYTHONDONTWRITEBYTECODE '{}' audit . --time 0s",
        super::PROGRAM
    ));
    assert_eq!((ran.status, files(&folder)), (0, before), "{ran:?}");
}

#[test]
fn every_test_under_secret_is_run_unless_its_name_sets_it_aside() {
    for (name, status) in [("invalid_inputs/1", 1), ("-old", 0), ("-old/1", 0), (".old", 0)] {
        let [input, answer] = ["in", "ans"].map(|end| format!("data/secret/{name}.{end}"));
        audit(&package(&[(&input, "1\n1\n"), (&answer, "2\n")]), "--time 0s", status);
    }
}

#[test]
fn in_the_current_version_a_wrong_answer_too_bounds_the_time_limit() {
    let slow = ("submissions/wrong_answer/slow/run", "#!/bin/sh\nsleep 1.1; echo 0");
    let audit = audit(
        &package(&[("problem.yaml", "problem_format_version: 2025-09"), slow]),
        "--time 0s",
        0,
    );
    assert!(audit["time_limit"].as_f64().unwrap() > 1.0);
}

#[test]
fn a_program_that_is_slow_to_fill_too_much_memory_has_a_run_time_error() {
    let hog = |reserved: u32| {
        format!(
            "#include <stdlib.h>\nint main(void) {{ volatile char *all = malloc({reserved} << 20); for (int i = 0;; i = (i + 4096) % (24 << 20)) all[i] = 1; }}"
        )
    };
    let folder = package(&[
        ("problem.yaml", "limits: {memory: 64, time_safety_margin: 1}"),
        ("submissions/run_time_error/hog.c", &hog(100)),
        ("submissions/time_limit_exceeded/slow.c", &hog(24)),
    ]);
    assert_eq!(
        column(&audit(&folder, "--time 0s", 0), "on_tests"),
        json!(["pass", "memory-limit", "timeout"])
    );
}

#[test]
fn every_output_validator_must_accept() {
    let bound = |sign| {
        format!(
            "import sys\nsys.exit(42 if int(input()) {sign} int(open(sys.argv[2]).read()) else 43)"
        )
    };
    let folder = package(&[
        ("problem.yaml", "validation: custom"),
        ("output_validators/at_least.py", &bound(">=")),
        ("output_validators/at_most.py", &bound("<=")),
        ("submissions/wrong_answer/high.c", &program("best + 1")),
        ("submissions/wrong_answer/low.c", &program("best - 1")),
    ]);
    assert_eq!(
        column(&audit(&folder, "--time 0s", 0), "on_tests"),
        json!(["pass", "wrong-answer", "wrong-answer"])
    );
}
