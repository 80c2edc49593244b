//! Saved failures, reports and replay lines survive what users do.

use serde_json::json;

use super::programs::Folder;

const WRONG_ONCE: &str = "sed s/^123456789$/0/";

#[test]
fn a_saved_case_follows_an_edited_declaration() {
    let folder = Folder::new();
    let check = |options: &str, status| {
        folder.check(&format!("--ref cat {options} -- {WRONG_ONCE}"), status)
    };
    check("--input n:1..1e9 --case 123456789 --save", 1);
    for input in ["n:1..1000000000", "n:0..2e9", "count:1..1e9"] {
        let check = check(&format!("--input {input} --cases 1"), 1);
        assert_eq!(check["saved"], json!({"replayed": 1, "left_out": 0}));
    }
    assert_eq!(check("--input n:1..9", 0)["saved"], json!({"replayed": 0, "left_out": 1}));
    let ran = folder.run("check --input n:1..9 --ref cat --case-dir conterplay-cases -- cat");
    assert!(ran.status == 2 && ran.err.contains("conterplay-cases"), "{ran:?}");
}

#[test]
fn saved_cases_run_whatever_the_budget() {
    let folder = Folder::new()
        .script("sol", "awk '{ print $1 + (a == 5 && b == 2 && $1 == 7); a = b; b = $1 }'");
    let problem = "--input n:1..30 --framing eof --ref cat";
    folder.check(&format!("{problem} --case '5 | 2 | 7' --save -- sh sol"), 1);
    for (budget, cases) in [("--exhaustive", 30), ("--cases 1", 3), ("--cases 30", 3)] {
        let check = folder.check(&format!("{problem} {budget} -- sh sol"), 1);
        assert_eq!(
            json!([check["cases"], check["counterexample"]["case"]]),
            json!([cases, "5 | 2 | 7"])
        );
    }
}

#[test]
fn inputs_with_no_declaration_are_saved_whole() {
    let generated = "--gen echo --ref cat";
    let (piped, made) = (Folder::new(), Folder::new());
    let line = format!(
        "echo 123456789 | '{}' check --stdin - --ref cat --save -- {WRONG_ONCE}",
        super::PROGRAM
    );
    assert_eq!(piped.shell(&line).status, 1);
    made.check(&format!("{generated} --seed 123456789 --save -- {WRONG_ONCE}"), 1);
    for folder in [piped, made] {
        for inputs in [generated, "--input n:1..1e9 --ref cat"] {
            let check = folder.check(&format!("{inputs} --cases 3 -- {WRONG_ONCE}"), 1);
            assert_eq!(check["counterexample"]["input"], "123456789\n");
        }
        let other = folder.check(&format!("--gen echo --ref tac --cases 3 -- {WRONG_ONCE}"), 0);
        assert_eq!(other["saved"], json!({"replayed": 0, "left_out": 1}));
    }
}

#[test]
fn an_input_that_fails_by_its_spacing_is_saved_with_it() {
    let folder = Folder::new()
        .script("in", "34  12\n0 0\n")
        .script("sol", "tee $$ | ./euclid right; ! grep -q '  ' $$");
    folder.check("poj2348 --stdin in --save -- sh sol", 1);
    let check = folder.check("poj2348 --cases 5 -- sh sol", 1);
    assert_eq!(check["counterexample"]["input"], "34  12\n0 0\n");
}

#[test]
fn no_green_report_outlives_a_run_without_a_verdict() {
    let folder = Folder::new().script("precious", "notes");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let shard = folder.run("check uva11500 --candidate fast --exhaustive --shard 1/2 --json").out;
    std::fs::write(folder.path().join("shard"), shard).unwrap();
    for arguments in [
        "check euclid --junit out.xml -- ./absent",
        "check --typo --junit=out.xml",
        "merge shard --junit out.xml",
    ] {
        folder.check("euclid --candidate fast --cases 9 --junit out.xml", 0);
        assert!(!read("out.xml").contains("<error"));
        assert!(folder.run(arguments).status > 1 && read("out.xml").contains("<error"));
    }
    assert_eq!(
        (folder.run("merge --junit precious shard").status, &*read("precious")),
        (3, "notes")
    );
}

#[test]
fn a_file_that_cannot_be_written_hides_no_failure() {
    let folder = Folder::new().script("file", "");
    for options in ["--junit file/out.xml", "--no-recorded --save --case-dir file/cases"] {
        let ran = folder.run(&format!("check euclid --candidate gamble-unsorted {options}"));
        assert!(ran.status == 1 && ran.err.contains("file/"), "{ran:?}");
    }
    assert_eq!(
        folder.run("check euclid --candidate fast --cases 9 --junit file/out.xml").status,
        2
    );
}

#[test]
fn a_replay_line_runs_the_same_command() {
    let folder = Folder::new().script("a\tb", r#"printf '[%s]' "$@" >> "seen"; echo 0"#);
    let words = ["sh", "a\tb", "two\nlines\n\n", "{a,b}", "~", "it's", "é\u{202e}\\n!", ""];
    let ran =
        folder.run(&format!("check --input n:1..1 --ref cat -- {}", shell_words::join(words)));
    let line = ran.out.lines().find_map(|line| line.strip_prefix("  replay     ")).unwrap();
    let expected: String = words[2..].iter().map(|word| format!("[{word}]")).collect();
    for shell in ["sh", "bash"] {
        std::fs::remove_file(folder.path().join("seen")).unwrap();
        assert_eq!(folder.shell(&shell_words::join([shell, "-c", line])).status, 1, "{line}");
        let seen = std::fs::read_to_string(folder.path().join("seen")).unwrap();
        assert!(!seen.is_empty() && seen.replace(&expected, "").is_empty(), "{seen:?}");
    }
}

#[test]
fn fast_is_replayed_as_strictly_as_it_is_fuzzed() {
    let folder = Folder::new().script("cases", "1 1 0.5 0.3");
    let check = folder.run("replay ruin cases --candidate fast --json").json()["checks"][0].take();
    assert_eq!([&check["outcome"], &check["rule"]], ["pass", "the nearest double"]);
}

#[test]
fn a_saved_input_is_replayed_however_the_reference_is_spelt() {
    let folder = Folder::new()
        .script("gen", "echo $1")
        .script("ref", "#!/bin/sh\ncat")
        .script("wrong", "read n; [ $n = 2 ] || echo $n");
    folder.mark_executable("ref");
    folder.check("--gen 'sh gen' --ref 'sh ref' --save --cases 9 -- sh wrong", 1);
    for reference in ["sh ./ref", "./ref", &folder.path().join("ref").to_string_lossy()] {
        let options =
            format!("--gen 'sh gen' --ref '{reference}' --seed 100 --cases 3 -- sh wrong");
        assert_eq!(folder.check(&options, 1)["saved"]["replayed"], 1);
    }
}

#[test]
fn no_pass_hides_a_nan_on_a_case_that_the_oracle_cannot_judge() {
    let folder =
        Folder::new().script("sol", "while read n; do [ $n = 5 ] && echo -nan || echo $n; done");
    let oracle =
        "--input n:1..9 --tolerance 1e-6 --oracle 'n if n != 5 else floor(sqrt(2)*sqrt(2))'";
    for subject in ["-- sh sol", "--framing eof -- sh sol", "--candidate 'n*(n-5)/(n-5)'"] {
        let stopped = folder.stopped(&format!("{oracle} --cases 50 {subject}"));
        assert!(stopped.contains("nan on") && stopped.contains('5'), "{stopped}");
    }
}

#[test]
fn a_saved_counterexample_is_exported_among_the_secret_tests() {
    let folder = Folder::new().script("same.toml", "input = 'n:1..1e9'\noracle = 'n'");
    folder.check(&format!("same.toml --case 123456789 --save -- {WRONG_ONCE}"), 1);
    assert_eq!(folder.run("export same.toml set").status, 0);
    let files = folder.shell("grep -lx 123456789 set/data/*/*.in").out;
    assert!(files.contains("/secret/") && !files.contains("/sample/"), "{files}");
}
