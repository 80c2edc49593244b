//! A setter's files: stored tests and output validators.

use super::programs::Folder;

fn with_tests() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path().join("data/secret")).unwrap();
    folder
        .script("data/1.in", "2\n1 2\n")
        .script("data/1.ans", "3\r\n")
        .script("data/secret/2.in", "3\n4 777777 6\n")
        .script("data/secret/2.out", "777787")
        .script("right.py", "input()\nprint(sum(map(int, input().split())))")
        .script(
            "wrong.py",
            "input()\nprint(sum(x + (x == 777777) for x in map(int, input().split())))",
        )
}

#[test]
fn stored_tests_run_first_and_a_failure_on_one_is_shrunk() {
    let (folder, declared) = (with_tests(), "--tests data --input 'n:1..9; x[n]:1..1e9' --cases 9");
    assert_eq!(folder.check("--tests data -- right.py", 0)["cases"], 2);
    assert_eq!(folder.caught("--tests data -- wrong.py").0, "wrong-answer");
    assert!(
        folder.check(&format!("{declared} --ref right.py -- right.py"), 0)["notes"]
            .to_string()
            .contains("2 stored tests")
    );
    folder.assert_caught(
        &format!("{declared} --ref right.py -- wrong.py"),
        "wrong-answer",
        "1; 777777",
    );

    let ran = folder.run(&format!("check {declared} --ref wrong.py -- right.py"));
    assert!(ran.status == 3 && ran.err.contains("the reference fails"), "{ran:?}");
}

#[test]
fn a_wrong_declaration_is_caught_before_it_accuses_anyone() {
    let folder = with_tests();
    for (input, cause) in [
        ("n:1..9; x[n]:1..9", "2.in"),
        ("n:1..9 x[n]:1..1e9", "lines"),
        ("n:1..9; k:1..9", "declaration"),
    ] {
        let ran =
            folder.run(&format!("check --tests data --input '{input}' --oracle 0 -- right.py"));
        assert!(ran.status == 2 && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn an_output_validator_judges_as_kattis_calls_it() {
    let folder = Folder::new()
        .script("validate", "read n < $1; read a b; [ \"$((a + b))\" = $n ] && exit 42; echo \"$a + $b is not $n\" > $3/judgemessage.txt; exit 43")
        .script("right", "read n; echo 1 $((n - 1))")
        .script("wrong", "read n; echo $((n / 2)) $((n / 2))");
    let options = "--input n:2..20 --output-validator 'sh validate'";
    folder.check(&format!("{options} -- sh right"), 0);
    folder.assert_caught(&format!("{options} -- sh wrong"), "wrong-answer", "3");
    assert!(folder.run(&format!("check {options} -- sh wrong")).out.contains("1 + 1 is not 3"));
    assert!(
        folder.stopped("--input n:2..20 --output-validator true -- sh right").contains("42 or 43")
    );
}

#[test]
fn tests_are_found_as_each_judge_lays_them_out() {
    for [input, answer, others] in [
        [
            "data/secret/g/2.IN",
            "data/secret/g/2.ANS",
            "data/invalid_input/bad.in problem.yaml attachments/a.in",
        ],
        ["in/a.txt", "out/a.txt", "notes.txt"],
        ["in/example_00.in", "out/example_00.out", "info.toml gen/example_00.in"],
        ["tests/01", "tests/01.a", "problem.xml"],
        ["input/input00.txt", "output/output00.txt", ".hidden.in"],
    ] {
        let folder = Folder::new();
        folder.shell(&format!(
            "mkdir all; cd all; for file in {input} {answer} {others}; do mkdir -p $(dirname $file); touch $file; done
             echo 7 | tee {input} {answer}"
        ));
        assert_eq!(folder.check("--tests all -- cat", 0)["cases"], 1, "{input}");
        folder.check("--tests all -- echo 8", 1);
    }
}

#[test]
fn equations_that_contradict_a_stored_answer_accuse_nobody() {
    let (folder, declared) =
        (with_tests(), "check --tests data --input 'n:1..9; x[n]:1..1e9' --cases 9");
    let ran = folder.run(&format!("{declared} --oracle 'max(x)' -- right.py"));
    assert!(ran.status == 3 && ran.err.contains("the equations fail \"data/1.in\""), "{ran:?}");
    assert_eq!(folder.run(&format!("{declared} --oracle 'sum(x)' -- right.py")).status, 0);
}

#[test]
fn the_time_limit_is_for_a_whole_stored_file() {
    let folder = Folder::new().script("slow", "while read n; do sleep 0.1; echo $n; done");
    folder.shell("mkdir data; seq 20 | tee data/1.in data/1.ans");
    let check = folder
        .check("--tests data --timeout 1s --input n:1..20 --framing eof --oracle n -- sh slow", 1);
    assert_eq!(check["counterexample"]["kind"], "timeout");
}

#[test]
fn a_package_says_how_its_answers_are_compared() {
    let absolute = "output_validator_args: [float_absolute_tolerance, 1e-3]";
    for (problem, group, output, status) in [
        ("", "", "yes 1000.5", 0),
        ("", "", "Yes 1000.50", 1),
        ("validator_flags: case_sensitive", "", "yes 1000.5", 1),
        ("validator_flags: float_tolerance 1e-6", "", "Yes 1000.5005", 0),
        ("validator_flags: float_tolerance 1e-6", "", "Yes 1000.502", 1),
        ("", absolute, "Yes 1000.501", 0),
        ("", absolute, "Yes 1000.502", 1),
        ("validator_flags: float_relative_tolerance 1e-5", absolute, "Yes 1000.51", 0),
        ("validator_flags: float_relative_tolerance 1e-9", absolute, "Yes 1000.501", 0),
        ("validator_flags: space_change_sensitive", "", "Yes 1000.5", 2),
        ("validation: custom", "", "Yes 1000.5", 2),
        ("type: [pass-fail, interactive]", "", "Yes 1000.5", 2),
        ("name: [", "", "Yes 1000.5", 2),
    ] {
        let folder = Folder::new();
        folder.shell("mkdir -p p/data/secret; echo 1 > p/data/secret/1.in; echo Yes 1000.5 > p/data/secret/1.ans");
        let folder = folder.script("p/problem.yaml", problem).script("p/data/testdata.yaml", group);
        for tests in ["p", "p/data/secret"] {
            let ran = folder.run(&format!("check --tests {tests} -- echo {output}"));
            assert_eq!(ran.status, status, "{problem} {group} {output}: {ran:?}");
        }
    }
}

#[test]
fn an_absolute_tolerance_is_the_same_for_a_reference_and_for_equations() {
    for right in ["--ref 'echo 1e9'", "--oracle 1e9/1"] {
        for (output, status) in [("1000000000.001", 0), ("1000000000.0011", 1), ("1e99999", 1)] {
            let options = format!("--input n:1..2 {right} --absolute 1e-3 -- echo {output}");
            Folder::new().check(&options, status);
        }
    }
}
