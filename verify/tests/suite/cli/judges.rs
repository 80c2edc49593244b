//! References and checkers are tried out before they are believed.

use super::programs::Folder;

#[test]
fn a_count_is_exact_under_a_tolerance_and_a_real_without_a_point_is_not() {
    let folder = Folder::new()
        .script("count", "read n; echo $((n * n + $1))")
        .script("real", r#"awk -v d=$1 '{ printf "%.12g\n", $1 * $1 / 2 + d }'"#);
    let problem = "--input n:4097..5000 --tolerance 1e-6";
    folder.assert_caught(
        &format!("{problem} --ref 'sh count 0' -- sh count -1"),
        "wrong-answer",
        "4097",
    );
    for budget in ["--case 4098", "--cases 20"] {
        folder.check(&format!("{problem} {budget} --ref 'sh real 0' -- sh real 1"), 0);
    }
}

#[test]
fn an_answer_that_looks_like_a_label_is_an_answer() {
    for label in ["offset ", "set ", "Case #", "#"] {
        let folder = Folder::new().script("sol", &format!("sed 's/^/{label}/'"));
        folder.check("--input n:1..40 --framing eof --ref 'sh sol' -- sh sol", 0);
    }
}

#[test]
fn a_reference_may_print_nothing_on_some_cases_but_not_on_all() {
    let folder = Folder::new().script("below", "read n; seq 2 $n");
    for subject in ["cat", "false"] {
        let reason = folder.stopped(&format!("--input n:1..9 --ref true -- {subject}"));
        assert!(reason.contains("printed nothing"), "{reason}");
    }
    folder.check("--input n:1..9 --ref 'sh below' --case 1 -- sh below", 0);
    folder.assert_caught("--input n:1..9 --ref 'sh below' -- cat", "wrong-answer", "1");
}

const CHECKER: &str = "import sys
n, got = (int(open(path).read()) for path in sys.argv[1:3])
1 // (n - 7)
sys.exit(n != got)";

#[test]
fn a_checker_that_breaks_accuses_nobody() {
    let folder = Folder::new()
        .script("checker.py", CHECKER)
        .script("typo.py", "if if")
        .script(
            "typo.sh",
            r#"read n < "$1"; read m < "$2"; echo $((m / (n - 7))) > /dev/null; [ $n = $m ]"#,
        )
        .script("deaf", "exit 1");
    for checker in [
        "./python checker.py",
        "./python absent.py",
        "./python typo.py",
        "sh typo.sh",
        "sh absent",
        "sh deaf",
    ] {
        for reference in ["", "--ref cat"] {
            let reason =
                folder.stopped(&format!("--input n:1..9 {reference} --checker '{checker}' -- cat"));
            assert!(reason.contains("the checker"), "{reason}");
        }
    }
    let sound = "--input n:1..6 --checker './python checker.py'";
    folder.check(&format!("{sound} -- cat"), 0);
    folder.assert_caught(&format!("{sound} -- echo 0"), "wrong-answer", "1");
}

#[test]
fn a_checker_that_rejects_nothing_passes_nothing() {
    let folder = Folder::new()
        .script("says", r#"cmp -s "$1" "$2" && echo OK || echo WA"#)
        .script("whispers", r#"cmp -s "$1" "$2" && echo 1 || echo 0"#);
    for (checker, subject) in
        itertools::iproduct!(["sh says", "sh whispers", "true"], ["cat", "echo 5"])
    {
        let reason = folder.stopped(&format!("--input n:1..9 --checker '{checker}' -- {subject}"));
        assert!(reason.contains("must exit with 1"), "{reason}");
    }
}

#[test]
fn our_own_complaint_is_not_the_checkers_and_line_breaks_show() {
    let folder = Folder::new()
        .script("words", r#"[ "$(xargs < "$2")" = "$(xargs < "$3")" ]"#)
        .script("wide", "sed 's/.*/& &/'");
    let arguments = "--input n:1..9 --framing eof --ref 'sh wide' --checker 'sh words' -- sed p";
    let found = folder.check(arguments, 1)["counterexample"].take();
    assert_eq!([&found["expected"], &found["got"]], ["1 1", r"1\n1"]);
    assert_eq!(found["detail"], "2 lines, where --answer-lines is 1; the checker was not asked");
}

#[test]
fn a_checker_that_rejects_only_what_it_cannot_read_passes_nothing() {
    let folder = Folder::new()
        .script("numbers", r#"grep -qx -- '-\?[0-9]*' "$2""#)
        .script("words", r#"grep -qx 'First\|Second' "$2""#)
        .script("parity", "read n; [ $((n % 2)) = 0 ] && echo First || echo Second");
    for arguments in ["--checker 'sh numbers' -- cat", "--checker 'sh words' -- sh parity"] {
        assert!(
            folder.stopped(&format!("--input n:1..9 {arguments}")).contains("must exit with 1")
        );
    }
    let folder = folder.script("same", r#"cmp -s "$2" "$3""#);
    folder.check("--input n:1..9 --ref 'sh parity' --checker 'sh same' -- sh parity", 0);
}

#[test]
fn a_part_of_the_score_and_a_message_like_a_crash_are_rejections() {
    for (message, status) in [
        ("partially correct (0) too small", 0),
        ("partially correct (50) too small", 50),
        ("Numbers differ at output line 1.", 1),
        ("token: 1: expected another", 1),
    ] {
        let checker = format!(r#"cmp -s "$2" "$3" && exit; echo '{message}' >&2; exit {status}"#);
        let folder = Folder::new().script("checker", &checker);
        folder.assert_caught(
            "--input n:1..9 --ref cat --checker 'sh checker' -- tr 4 0",
            "wrong-answer",
            "4",
        );
    }
}

#[test]
fn only_different_inputs_of_a_generator_count() {
    let folder = Folder::new().script("gen", "echo $(($2 % $1))");
    assert!(
        folder
            .stopped("--gen 'sh gen 4' --ref cat --cases 99 -- cat")
            .contains("4 different inputs for 99 seeds")
    );
    assert_eq!(folder.check("--gen 'sh gen 40' --ref cat --cases 99 -- cat", 0)["cases"], 40);
}

#[test]
fn a_reference_that_is_slow_but_in_time_gets_every_case() {
    let folder = Folder::new().script("slow", "read n; [ $n -gt 3 ] && sleep 0.15; echo $n");
    let check = folder.check("--input n:1..1e9 --ref 'sh slow' --timeout 9s --cases 40 -- cat", 0);
    assert_eq!([&check["cases"], &check["unjudged"]], [40, 0]);
}

#[test]
fn no_part_is_exhausted_by_a_checker_that_rejects_nothing() {
    let check = Folder::new().check("--input n:1..1e9 --checker true --cases 300 -- cat", 3);
    assert!(check["exhausted"].is_null(), "{check}");
}

#[test]
fn a_reference_whose_thread_crashed_accuses_nobody() {
    let text = "import threading\ndef main():\n    n = int(input())\n    print(n)\n    print(n + 0 * (1 // (n - 3)))\nthreading.Thread(target=main).start()";
    let folder = Folder::new().script("ref.py", text).script("twice", "read n; echo $n; echo $n");
    assert!(
        folder.stopped("--input n:1..5 --ref ref.py -- sh twice").contains("ZeroDivisionError")
    );
}

#[test]
fn a_checker_that_accepts_by_accident_gives_no_pass() {
    let folder = Folder::new()
        .script("by-test", "read a <$2; read b <$3; if [ $a -ne $b ]; then exit 1; fi")
        .script("by-distance.py", "import sys\na, b = (float(open(name).read()) for name in sys.argv[2:])\nsys.exit(int(abs(a - b) > 1e-6))")
        .script("sol", "read n; [ $n = 4 ] && echo nan || echo $n");
    for checker in ["sh by-test", "by-distance.py"] {
        folder.check(&format!("--input n:1..5 --oracle n --checker '{checker}' -- cat"), 0);
        folder.check(&format!("--input n:1..5 --oracle n --checker '{checker}' -- sh sol"), 3);
    }
}

#[test]
fn case_labels_must_rise_where_only_a_checker_judges() {
    let folder =
        Folder::new().script("checker", "[ \"$(cat $2)\" = \"Case #1: $(tail -n 1 $1)\" ]");
    for (label, status) in [("NR - 1", 0), ("1", 1)] {
        let program = format!(r#"awk 'NR > 1 {{ print "Case #" {label} ":", $1 }}'"#);
        folder.check(
            &format!("--input n:1..9 --framing count --checker 'sh checker' -- {program}"),
            status,
        );
    }
}

#[test]
fn a_checker_with_undefined_behaviour_accuses_nobody() {
    let text = "#include <stdio.h>\nint main(int c, char **v) { int n; long long got; \
        fscanf(fopen(v[1], \"r\"), \"%d\", &n); fscanf(fopen(v[2], \"r\"), \"%lld\", &got); \
        volatile int square = n * n; return square != got; }";
    let folder = Folder::new().script("check.c", text).script("sol", "read n; echo $((n * n))");
    assert!(
        folder
            .stopped("--input n:46339..46342 --checker check.c -- sh sol")
            .contains("undefined behaviour")
    );
}
