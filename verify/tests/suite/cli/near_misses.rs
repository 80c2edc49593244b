//! Programs, references and checkers that each come close to getting a wrong verdict.

use super::programs::Folder;

const DOUBLES: &str = "exec awk '{ print 2 * $1 }'";
const SAME_WORDS: &str = r#"[ "$(cat $2)" = "$(cat $3)" ]"#;

fn folder() -> Folder {
    Folder::new().script("right", DOUBLES).script("same", SAME_WORDS)
}

#[test]
fn the_largest_and_the_smallest_case_meet_in_one_input() {
    let flag = "exec awk -v set=$1 -v hurt=$2 '{ print 2 * $1 + (flag && $1 == hurt); if ($1 == set) flag = 1 }'";
    let folder = folder().script("flag", flag);
    for (values, case) in
        [("3000 1", "3000 | 1"), ("3000 1234", "3000 | 1234"), ("1 2999", "1 | 2999")]
    {
        let check = format!(
            "--input n:1..3000 --exhaustive --framing eof --batch 50 --ref 'sh right' -- sh flag {values}"
        );
        folder.assert_caught(&check, "wrong-answer", case);
    }
}

#[test]
fn a_checker_makes_no_reference_sound() {
    let folder = folder().script("keeps", "exec awk '$1 > most { most = $1 } { print 2 * most }'");
    let problem = "--input n:1..9 --exhaustive --checker 'sh same'";
    for subject in ["true", "sh right"] {
        assert!(
            folder
                .stopped(&format!("{problem} --ref true -- {subject}"))
                .contains("printed nothing")
        );
    }
    let stopped = folder.stopped(&format!("{problem} --framing eof --ref 'sh keeps' -- sh right"));
    assert!(stopped.contains("no other cases"), "{stopped}");
    assert!(folder.stopped(&format!("{problem} -- sh right")).contains("give --ref"));
}

#[test]
fn a_checker_must_reject_a_wrong_value_and_not_only_a_wrong_shape() {
    let folder = folder()
        .script("shape", "[ $(wc -w < $2) = 1 ]")
        .script("verdict", "[ $(wc -w < $2) = 1 ] && echo Verdict: WA")
        .script("lost", "cat $2 > /dev/null; LC_ALL=C diff $2 answers.txt");
    for (checker, reason) in
        [("shape", "accepted every answer"), ("verdict", "exited with 0"), ("lost", "No such file")]
    {
        let stopped =
            folder.stopped(&format!("--input n:1..3 --checker 'sh {checker}' -- sh right"));
        assert!(stopped.contains(reason), "{stopped}");
    }
}

#[test]
fn answers_may_be_numbered_in_any_words_and_broken_anywhere() {
    let folder = folder()
        .script("games", r#"exec awk '{ print "Game " NR ": " 2 * $1 }'"#)
        .script("checker", r#"read n < $1; [ "$(cat $2)" = "Game 1: $((2 * n))" ]"#)
        .script("row", r#"exec awk '{ s = ""; for (i = 2; i < $1; i++) if ($1 % i == 0) s = s " " i; print s }'"#)
        .script("column", "exec awk '{ for (i = 2; i < $1; i++) if ($1 % i == 0) print i }'");
    for rest in [
        "--ref 'sh games' -- sh games",
        "--checker 'sh checker' -- sh games",
        "--ref 'sh row' -- sh column",
    ] {
        folder.check(&format!("--input n:2..12 --exhaustive --framing eof {rest}"), 0);
    }
}

#[test]
fn shards_of_two_builds_are_refused_behind_a_wrapper_too() {
    let folder = folder().script("beside", r#"exec sh "$(dirname "$0")/sol.sh""#);
    let absolute = format!("exec sh {}/sol.sh", folder.path().display());
    let folder = folder.script("absolute", &absolute);
    for command in ["sh beside", "sh absolute", "sh -c 'true; sh sol.sh'"] {
        for shard in [1, 2] {
            std::fs::write(folder.path().join("sol.sh"), format!("{DOUBLES} # build {shard}"))
                .unwrap();
            let check = format!(
                "check --json --input n:1..4 --exhaustive --shard {shard}/2 --ref 'sh right' -- {command}"
            );
            std::fs::write(folder.path().join(format!("{shard}.json")), folder.run(&check).out)
                .unwrap();
        }
        let merged = folder.run("merge 1.json 2.json");
        assert!(merged.status == 2 && merged.err.contains("build"), "{command}: {merged:?}");
    }
}

#[test]
fn saved_bytes_are_still_sent_after_the_reference_is_renamed() {
    let picky = r#"IFS= read -r n; case "$n" in " "*) exit 1;; esac; echo $((n * 2))"#;
    let folder = folder().script("renamed", DOUBLES).script("picky", picky).script("input", " 5\n");
    folder.check("--input n:1..9 --ref 'sh right' --stdin input --save -- sh picky", 1);
    let again = folder.check("--input n:1..9 --ref 'sh renamed' --exhaustive -- sh picky", 1);
    assert_eq!(again["counterexample"]["input"], " 5\n");
}

#[test]
fn a_case_file_of_format_1_is_replayed() {
    let folder = Folder::new()
        .script("right", "read n; echo $n")
        .script("wrong", "read n; read x; [ \"$x\" = '7 3' ] && n=0; echo $n");
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1");
    let check = format!(
        "--input 'n:1..9; x[n]:0..9' --cases 1 --case-dir '{cases}' --ref 'sh right' -- sh wrong"
    );
    assert_eq!(folder.check(&check, 1)["counterexample"]["case"], "2; 7 3");
}

#[test]
fn copies_that_share_a_scratch_file_are_not_accused() {
    // It is wrong exactly while another copy is running.
    let shares = "read n; mkdir scratch 2> /dev/null || { echo 0; exit; }; sleep 0.02; rmdir scratch; echo $((2 * n))";
    let folder = folder().script("shares", shares);
    let check =
        |jobs| format!("--input n:1..60 --exhaustive --jobs {jobs} --ref 'sh right' -- sh shares");
    assert!(folder.stopped(&check(4)).contains("--jobs 1"));
    folder.check(&check(1), 0);
}
