//! Problems of the user's own: references, tolerances, checkers and generators.

use super::programs::Folder;

const ARRAYS: &str = "n:1..2e5; x[n]:-1e9..1e9";

fn own(problem: &str, input: &str, options: &str) -> String {
    format!("--input '{input}' --ref './own {problem} right' {options} -- ./own {problem} fast")
}

#[test]
fn rounding_faults_are_found_with_no_hints() {
    let folder = Folder::new();
    for (problem, input, case) in [
        ("sqrt", "n:1..1e18", "4503599761588224"),
        ("log7", "n:1..1e18", "678223072848"),
        ("beatty", "n:1..1e9", "109552575"),
        ("sqrt7", "a:1..1e9 b:1..1e9", "130576328 49353213"),
        ("percent", "a:1..1e9 b:1..1e9", "7 100"),
        ("ceiling", "a:1..1e18 b:1..1e18", "9007199254740993 1"),
    ] {
        folder.assert_caught(&own(problem, input, "--framing eof"), "wrong-answer", case);
    }
    for (problem, input) in
        [("shifted", "a:1..1e9 b:1..1e9"), ("cross", "a:1..1e9 b:1..1e9 c:1..1e9 d:1..1e9")]
    {
        assert_eq!(folder.caught(&own(problem, input, "--cases 10000")).0, "wrong-answer");
    }
}

#[test]
fn faults_on_arrays_are_shrunk() {
    let folder = Folder::new();
    for (problem, case) in
        [("stretch", "1; -1"), ("rises", "2; 0 0"), ("sum", "3; 147483648 1000000000 1000000000")]
    {
        folder.assert_caught(&own(problem, ARRAYS, ""), "wrong-answer", case);
    }
}

#[test]
fn a_long_counterexample_is_kept_in_a_file() {
    let (folder, case) = (Folder::new(), format!("182; {}", ["0"; 182].join(" ")));
    folder.assert_caught(&own("pairs", "n:1..500; x[n]:0..1", ""), "wrong-answer", &case);
    let files = std::fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path());
    let mut texts = files.filter_map(|path| std::fs::read_to_string(path).ok());
    assert!(texts.any(|text| text == case.replace("; ", "\n") + "\n"));
}

#[test]
fn a_brute_force_that_gives_out_leaves_cases_unjudged() {
    let folder = Folder::new();
    for framing in ["single", "eof"] {
        let check = folder.check(
            &own("subset", ARRAYS, &format!("--framing {framing} --timeout 200ms --cases 500")),
            0,
        );
        let (cases, unjudged) =
            (check["cases"].as_u64().unwrap(), check["unjudged"].as_u64().unwrap());
        assert!(0 < unjudged && unjudged < cases / 2, "{check}");
        assert!(check["notes"][1].as_str().unwrap().starts_with("the largest sizes compared: n "));
    }
    let exhaustive = own("subset", "n:50..50; x[n]:1..1", "--timeout 100ms --exhaustive");
    assert_eq!(folder.stopped(&exhaustive), "no case was judged");
}

#[test]
fn a_faulty_reference_is_never_the_subjects_fault() {
    let folder = Folder::new();
    for (reference, framing, reason) in [
        ("crashes", "single", "SIGABRT"),
        ("crashes", "eof", "last words"),
        ("reads-one", "eof", "printed 1 line,"),
        ("remembers", "eof", "with no other cases"),
        ("wavers", "single", "from run to run"),
    ] {
        let arguments = format!(
            "--input 'a:0..1000 b:0..1000' --framing {framing} --ref './habits {reference}' -- ./habits"
        );
        let stopped = folder.stopped(&arguments);
        assert!(stopped.contains(reason), "{stopped}");
    }
    let both_truncated =
        "--input 'a:0..9 b:0..9' --framing eof --ref './habits reads-one' -- ./habits reads-one";
    assert!(folder.stopped(both_truncated).contains("--answer-lines"));
}

#[test]
fn a_brute_force_is_taken_as_far_as_it_goes() {
    let check = Folder::new().check(
        "--input 'a:1..1e9 b:0..0' --ref './habits counts-up' --cases 60 -- ./habits errs",
        1,
    );
    // Only the largest case, which every search tries, is beyond it.
    assert_eq!(
        (&check["counterexample"]["case"], &check["unjudged"]),
        (&"700 0".into(), &1.into())
    );
}

#[test]
fn numbered_answers_follow_their_cases() {
    let folder = Folder::new()
        .script("numbered", r#"./habits $1 | awk '{ print "Case #" NR ": " $0 }'"#)
        .script("stuck", "./habits | sed 's/^/Case #1: /'");
    let problem = "--input 'a:0..1000 b:0..1000' --framing eof --ref 'sh numbered'";
    folder.check(&format!("{problem} --cases 2000 -- sh numbered"), 0);
    folder.assert_caught(&format!("{problem} -- sh numbered errs"), "wrong-answer", "700 0");
    let found = folder.check(&format!("{problem} -- sh stuck"), 1)["counterexample"].take();
    assert_eq!(
        [&found["case"], &found["expected"], &found["got"]],
        ["0 0 | 0 0", "Case #2: 0", "Case #1: 0"]
    );
}

#[test]
fn a_reference_may_waver_within_the_tolerance_but_no_further() {
    let folder =
        Folder::new().script("slightly", "echo 0.500000000$$").script("widely", "echo 5$$");
    folder.check("--input a:1..2 --tolerance 1e-8 --ref 'sh slightly' -- echo 0", 1);
    assert!(
        folder
            .stopped("--input a:1..2 --tolerance 1e-9 --ref 'sh widely' -- echo 0")
            .contains("asked again")
    );
}

#[test]
fn answers_may_have_several_lines() {
    let folder = Folder::new().script("twice", "./habits $1 | sed p");
    let arguments = "--input 'a:0..1000 b:0..1000' --framing eof --ref 'sh twice'";
    folder.assert_caught(
        &format!("{arguments} --answer-lines 2 -- sh twice errs"),
        "wrong-answer",
        "700 0",
    );
    assert!(folder.stopped(&format!("{arguments} -- sh twice")).contains("printed 2 lines"));
}

#[test]
fn the_terminator_and_what_opens_with_it_are_never_sent() {
    let folder = Folder::new().script("log", "tee -a seen | sed '$d'");
    let check = folder.check(
        "--input 'a:0..3 b:0..3' --framing end:0 --jobs 1 --exhaustive --ref 'sh log' -- sh log",
        0,
    );
    let seen = std::fs::read_to_string(folder.path().join("seen")).unwrap();
    assert!(check["cases"] == 12 && seen.contains("1 0\n") && !seen.contains("\n0 "));
}

#[test]
fn the_tolerance_is_exact_and_nan_never_passes() {
    let folder = Folder::new();
    let status = |tolerance: &str, right: &str, got: &str| {
        folder
            .run(&format!(
                "check --input a:1..2 --tolerance {tolerance} --ref 'echo {right}' -- echo {got}"
            ))
            .status
    };
    assert_eq!(status("0.1", "0.2", "0.3"), 0);
    assert_eq!(status("0.1", "0.2", "0.30000000000000000001"), 1);
    assert_eq!(status("0.1", "0.2", "nan"), 1);
    assert_eq!(status("0.1", "nan", "nan"), 3);
    assert_eq!([status("1", "1", "1"), status("1e6", "1", "1"), status("-1e-6", "1", "1")], [2; 3]);
}

/// Accepts any two numbers that add up to the input.
const CHECKER: &str = r#"read n < "$1"; read a b < "$2"; read c d < "$3"
[ -z "$c" ] || [ $((c + d)) = "$n" ] || exit 3
[ $((a + b)) = "$n" ] || { echo "wrong answer the sum is $((a + b))" >&2; exit 1; }"#;

#[test]
fn a_checker_gets_testlibs_arguments_and_is_read_by_its_exit_status() {
    let folder = Folder::new()
        .script("checker", CHECKER)
        .script("whole", "while read n; do echo $n 0; done")
        .script("halves", "while read n; do echo $((n / 2)) $((n - n / 2)); done")
        .script("floors", "while read n; do echo $((n / 2)) $((n / 2)); done")
        .script("broken", "cat $2; exit 1");
    let problem = "--input n:2..20 --checker 'sh checker'";
    for options in ["--ref 'sh whole'", "--ref 'sh whole' --framing eof", ""] {
        folder.check(&format!("{problem} {options} -- sh halves"), 0);
        folder.assert_caught(&format!("{problem} {options} -- sh floors"), "wrong-answer", "3");
    }
    assert!(folder.run(&format!("check {problem} -- sh floors")).out.contains("the sum is 2"));
    assert!(
        folder
            .stopped(&format!("{problem} --ref 'sh floors' -- sh halves"))
            .contains("exit status 3")
    );
    let broken = "--input n:2..20 --checker 'sh broken' --ref 'sh whole' -- sh halves";
    assert!(folder.stopped(broken).contains("the reference's own answer"));
}

#[test]
fn a_generator_is_called_with_seeds_and_its_shortest_failing_input_is_kept() {
    let folder = Folder::new()
        .script("gen", "case $1 in 3) echo 800 123456;; 5) echo 900 1;; *) echo 1 $1;; esac")
        .script("unseeded", "echo 700 $$");
    let check = folder.check("--gen 'sh gen' --ref ./habits -- ./habits errs", 1);
    assert_eq!(
        (&check["cases"], &check["counterexample"]["input"]),
        (&3.into(), &"900 1\n".into())
    );
    folder.check("--gen 'sh gen' --ref ./habits --seed 6 --cases 50 -- ./habits errs", 0);
    assert_eq!(
        folder.caught("--gen 'sh unseeded' --ref ./habits -- ./habits errs").0,
        "wrong-answer"
    );
    assert!(folder.stopped("--gen false --ref ./habits -- ./habits").contains("generator"));
}

#[test]
fn options_that_cannot_work_are_refused() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("--input 'a:1..9 b:1..c' --ref cat -- cat", "no earlier field is named c"),
        ("--input a:1..9 --tolerance 0.1 -- cat", "--ref"),
        ("--ref cat -- cat", "--input"),
        ("--input a:1..9 --ref ./absent -- cat", "--ref: cannot run"),
        ("--input a:1..9 --ref cat --framing lines -- cat", "single, eof"),
        ("--input a:1..9 --ref cat --memory 256 -- cat", "unit"),
        ("--input a:1..9 --ref cat --case '1 | 2' -- cat", "--framing"),
        ("hdu1204 --tolerance 0.1 -- cat", "problem of your own"),
        ("hdu1204 --case '0 0 1 1' -- cat", "never sent"),
        ("hdu1204 --candidate post -- cat", "or else one built-in solution"),
        ("hdu1204", "after --"),
    ] {
        let ran = folder.run(&format!("check {arguments}"));
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {ran:?}");
    }
}

#[test]
fn a_silent_reference_passes_nothing_however_few_the_cases() {
    let folder = Folder::new();
    for budget in ["--cases 1", "--case 4", "--cases 5"] {
        let reason = folder.stopped(&format!("--input a:1..9 --ref true {budget} -- true"));
        assert!(reason.contains("the reference printed nothing"), "{budget}: {reason}");
    }
}
