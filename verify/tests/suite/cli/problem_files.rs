//! Problem files, and the examples under `problems`.

use super::programs::Folder;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/problems");

fn with_examples() -> Folder {
    let folder = Folder::new();
    for file in std::fs::read_dir(EXAMPLES).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn the_examples_give_known_answers() {
    let rows = [
        ("coupons", "6 6", "--exact", "147/10"),
        ("euclid", "34 12\n15 24\n0 0", "", "Stan wins\nOllie wins"),
        // The Grundy values of rows of 27 and 11 pins are 8 and 6, and those of 5 and 9 both 4.
        ("pig", "20 0 0 0", "--exact", "15116544/24557443"),
        ("kayles", "2\n27 11", "", "First"),
        ("kayles", "2\n5 9", "", "Second"),
        ("penney", "3\nbaa\naaa", "--exact", "7/8"),
        ("penney", "3\nbaa\naaa", "", "124780545"),
        ("ruin", "2 1 0.5 0.25", "--exact", "12/13"),
        ("ruin", "2 1 0.5 0.25\n3 3 0 0", "", "0.92\n0.00"),
        ("walk", "2 1 1", "", "1"),
        ("wythoff", "3 5\n4 7\n4 6", "", "0\n0\n1"),
    ];
    let folder = with_examples();
    for (name, input, option, answer) in rows {
        std::fs::write(folder.path().join("input"), input).unwrap();
        let ran = folder.run(&format!("solve {name}.toml input {option}"));
        assert_eq!((ran.status, ran.out.trim_end()), (0, answer), "{name}: {ran:?}");
    }
    for file in std::fs::read_dir(EXAMPLES).unwrap() {
        let path = file.unwrap().path();
        assert!(rows.iter().any(|(name, ..)| path.file_stem().unwrap() == *name), "{path:?}");
    }
}

#[test]
fn the_planted_faults_are_caught_from_equations_alone() {
    let folder = with_examples();
    for (fault, kind, case) in [
        ("power-overflows", "not-a-number", "39 1 0.0001 0.9999"),
        ("never-ends", "wrong-answer", "1 1 0 0"),
        ("no-guard", "not-a-number", "1 1 0 1"),
        ("fair-typo", "wrong-answer", "1 2 0.1 0.1"),
    ] {
        folder.assert_caught(&format!("ruin.toml --cases 5000 -- ./ruin {fault}"), kind, case);
    }
    folder.check("ruin.toml --cases 2000 -- ./ruin right", 0);
    for fault in ["golden-double", "golden-float"] {
        assert_eq!(
            folder.caught(&format!("euclid.toml --cases 20000 -- ./euclid {fault}")).0,
            "wrong-answer"
        );
    }
    folder.check("euclid.toml --input 'a:1..300 b:1..300' --exhaustive -- ./euclid right", 0);
}

#[test]
fn saved_cases_go_by_the_name_of_the_file() {
    let folder = with_examples();
    folder.check("ruin.toml --save -- ./ruin fair-typo", 1);
    let saved = "counterplay-cases/ruin.toml.txt";
    assert!(std::fs::read_to_string(folder.path().join(saved)).unwrap().contains("1 2 0.1 0.1"));

    let check = folder.check("./ruin.toml --input n:1..9 --cases 1 -- ./ruin fair-typo", 1);
    assert_eq!(check["saved"]["replayed"], 1);
    assert!(folder.check("hdu1204 --cases 1 -- ./ruin right", 0)["saved"].is_null());
    for (fault, status) in [("fair-typo", 1), ("right", 0)] {
        let ran = folder.run(&format!("replay ruin.toml {saved} -- ./ruin {fault}"));
        assert_eq!(ran.status, status, "{ran:?}");
    }
}

#[test]
fn paths_are_relative_to_the_file_and_options_replace_its_keys() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path().join("set")).unwrap();
    let folder = folder
        .script("set/third.sh", "read n; echo $n.333")
        .script("set/third.toml", "input = 'n:1..5'\nref = 'sh third.sh'\ntolerance = 0.01")
        .script("rough", "read n; echo $n.33")
        .script("input", "4");
    folder.check("set/third.toml -- sh rough", 0);
    folder.assert_caught("set/third.toml --relative 1e-6 -- sh rough", "wrong-answer", "1");
    folder.check("set/third.toml --oracle 'n + 1/3' --digits 2 -- sh rough", 0);
    assert_eq!(folder.run("solve set/third.toml input").out, "4.333\n");
}

#[test]
fn solve_rounds_an_irrational_tie_and_names_what_it_cannot_settle() {
    let folder = Folder::new()
        .script("p.toml", "input = 'n:0..6000'\ndigits = 2\noracle = 'exp(n) * cos(pi/3) / 100'");
    let ran = folder.script("input", "0 6000").run("solve p.toml input");
    assert!(ran.status == 3 && ran.out == "0.00\n" && ran.err.contains("8,192 bits"), "{ran:?}");
}

#[test]
fn a_bad_file_is_status_2_with_the_cause() {
    for (text, cause) in [
        ("input = n:1..5", "line 1"),
        ("input = 'n:1..5'\norcale = 'n'", "the key `orcale` is no option"),
        ("input = 'n:1..5'\noracle = 'n'\ndigits = -1", "digits"),
        ("input = 'n:1..5'\noracle = 'n'\ndigits = 2\nmod = 7", "cannot be used with"),
        (
            "input = 'n:1..5'\noracle = \"x = 1\\nx +* n\"",
            "oracle: expected a number, a name or a bracket\n  x +* n\n     ^",
        ),
        ("input = 'n:5..'\noracle = 'n'", "input: "),
        ("input = ['n:1..5']", "must be a text"),
    ] {
        let ran = Folder::new().script("p.toml", text).run("check p.toml -- cat");
        assert!(
            ran.status == 2 && ran.err.contains(cause) && ran.err.contains("p.toml"),
            "{text}: {ran:?}"
        );
    }
}

#[test]
fn exported_tests_pass_a_right_program_and_fail_a_wrong_one() {
    let folder = with_examples();
    let ran = folder.run("export ruin.toml tests --input 'n:1..9 m:1..9'");
    assert_eq!(ran.status, 0, "{ran:?}");
    for (fault, status) in [("right", 0), ("fair-typo", 1), ("never-ends", 1)] {
        let each = format!("./ruin {fault} < $test | cmp -s - ${{test%.in}}.ans || exit 1");
        assert_eq!(
            folder.shell(&format!("for test in tests/data/*/*.in; do {each}; done")).status,
            status
        );
    }
}
