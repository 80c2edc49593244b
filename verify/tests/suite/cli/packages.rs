//! Stored tests are judged as their package says.

use super::programs::Folder;

/// Tests under `p/data`, with these answers to the inputs 1, 2 and so on.
fn with_tests(answers: &[&str]) -> Folder {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path().join("p/data")).unwrap();
    (1..).zip(answers).fold(folder, |folder, (n, answer)| {
        folder
            .script(&format!("p/data/{n}.in"), &format!("{n}\n"))
            .script(&format!("p/data/{n}.ans"), answer)
    })
}

#[test]
fn a_checker_is_tried_out_over_all_the_tests_and_not_on_each() {
    let folder =
        with_tests(&["0", "2"]).script("checker", "[ $(cat $1) = 1 ] || [ $(cat $2) = $(cat $3) ]");
    assert_eq!(folder.check("--tests p/data --checker 'sh checker' -- cat", 0)["cases"], 2);
    folder.check("--tests p/data --checker 'sh checker' -- echo 1", 1);
    folder.check("--tests p/data --checker true -- cat", 3);
    folder.check("--tests p/data --checker true --input n:1..2 -- cat", 3);
}

#[test]
fn an_output_validator_gets_the_flags_of_its_package() {
    let validator =
        "read got; [ $got = $(cat $2) ] || [ $got = 9 -a \"$4\" != strict ] && exit 42; exit 43";
    let folder = with_tests(&["1"])
        .script("validator", validator)
        .script("p/problem.yaml", "validation: custom");
    let options = "--tests p --output-validator 'sh validator'";
    folder.check(&format!("{options} -- echo 9"), 0);
    let folder = folder.script("p/problem.yaml", "validation: custom\nvalidator_flags: strict");
    folder.caught(&format!("{options} -- echo 9"));
    folder.check(&format!("{options} -- cat"), 0);
}

#[test]
fn a_stored_integer_is_real_if_another_answer_or_the_package_says_so() {
    let near = "read n; [ $n = 1 ] && echo 3000001 || echo 0.5";
    with_tests(&["3000000", "0.5"])
        .script("near", near)
        .check("--tests p/data --tolerance 1e-6 -- sh near", 0);
    let counts = with_tests(&["3000000"]).script("near", near);
    counts.check("--tests p/data --tolerance 1e-6 -- sh near", 1);
    counts
        .script("p/problem.yaml", "validator_flags: float_tolerance 1e-6")
        .check("--tests p -- sh near", 0);
}

#[test]
fn another_answer_is_not_called_wrong_where_the_package_has_a_checker() {
    for [settings, checker] in [["p/problem.xml", "p/check.cpp"], ["p/info.toml", "p/checker.cpp"]]
    {
        let folder = with_tests(&["1"]).script(settings, "").script(checker, "");
        folder.check("--tests p/data -- cat", 0);
        folder.check("--tests p/data -- false", 1);
        let ran = folder.run("check --tests p/data -- echo 2");
        assert!(ran.status == 3 && ran.err.contains(checker), "{ran:?}");
    }
}

#[test]
fn the_validator_must_accept_each_stored_test() {
    let ran = with_tests(&["1", "2"])
        .script("validator", "[ $(cat) = 1 ]")
        .run("check --tests p/data --validator 'sh validator' -- cat");
    assert!(ran.status == 2 && ran.err.contains("2.in"), "{ran:?}");
}
