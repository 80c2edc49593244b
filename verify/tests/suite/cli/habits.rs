//! Programs that misbehave in other ways than by their answers.

use std::process::Stdio;

use super::programs::Folder;

const SUMS: &str = "--input 'a:0..1000 b:0..1000' --ref ./habits --memory 100MiB";

#[test]
fn each_misbehaviour_has_its_own_verdict_and_its_guilty_case() {
    let folder = Folder::new();
    for (habit, kind) in [
        ("errs", "wrong-answer"),
        ("crashes", "crash"),
        ("exits-with-3", "crash"),
        ("skips", "missing-output"),
        ("floods", "output-limit"),
        ("binary", "binary-output"),
    ] {
        for framing in ["single", "eof"] {
            folder.assert_caught(
                &format!("{SUMS} --framing {framing} -- ./habits {habit}"),
                kind,
                "700 0",
            );
        }
    }
}

#[test]
fn a_hang_is_a_time_out() {
    Folder::new().assert_caught(
        &format!("{SUMS} --framing eof --timeout 400ms -- ./habits hangs"),
        "timeout",
        "700 0",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_counted_for_children_too() {
    let folder = Folder::new().script("wrapper", "./habits eats; exit 0");
    let arguments = format!("{SUMS} --framing eof --timeout 1m -- sh wrapper");
    folder.assert_caught(&arguments, "memory-limit", "700 0");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_counted_where_the_system_cuts_a_name_within_a_character() {
    let folder = Folder::new();
    assert_eq!(folder.shell("ln -s habits решениезадачи").status, 0);
    let arguments =
        "--input 'a:0..9 b:0..9' --ref ./habits --memory 20MiB --timeout 10s --case '1 2'";
    let check = folder.check(&format!("{arguments} -- ./решениезадачи holds-memory"), 1);
    assert_eq!(check["counterexample"]["kind"], "memory-limit");
}

#[test]
fn a_fault_that_needs_earlier_cases_is_shrunk_to_the_shortest_sequence() {
    let (folder, sums) = (Folder::new(), format!("{SUMS} --framing eof"));
    folder.assert_caught(&format!("{sums} -- ./habits remembers"), "wrong-answer", "700 0 | 0 50");
    folder.assert_caught(&format!("{sums} -- ./habits reads-one"), "missing-output", "0 0 | 0 0");
    folder.assert_caught(
        &format!("{sums} -- ./habits holds-1000"),
        "crash",
        &["0 0"; 1001].join(" | "),
    );
    folder.check(&format!("{sums} --batch 1000 --cases 20000 -- ./habits holds-1000"), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_that_only_a_second_case_passes_is_still_passed() {
    let (folder, pair) = (
        Folder::new(),
        "--input 'a:0..0 b:0..9' --ref ./habits --framing eof --memory 100MiB --exhaustive",
    );
    for (habit, kind) in
        [("starts-slowly-and-hangs", "timeout"), ("eats-on-the-second", "memory-limit")]
    {
        let found =
            folder.check(&format!("{pair} -- ./habits {habit}"), 1)["counterexample"].take();
        assert_eq!((&found["kind"], &found["case"]), (&kind.into(), &"0 0 | 0 0".into()));
    }
    folder.check(&format!("{pair} -- ./habits shares-memory"), 0);
}

#[test]
fn a_saved_sequence_is_replayed_as_one_input() {
    let (folder, sums) = (Folder::new(), format!("{SUMS} --framing eof"));
    folder.check(&format!("{sums} --save -- ./habits remembers"), 1);
    let check = folder.check(&format!("{sums} --cases 1 -- ./habits remembers"), 1);
    assert_eq!(check["counterexample"]["input"], "700 0\n0 50\n");
    folder.check(&format!("{sums} --cases 1 --no-recorded -- ./habits remembers"), 0);
}

#[test]
fn a_program_that_wavers_is_reported_as_that() {
    let check = Folder::new().check(&format!("{SUMS} --framing eof -- ./habits wavers"), 1);
    assert_eq!(check["counterexample"]["kind"], "nondeterministic");
}

#[test]
fn a_program_that_fails_once_is_not_shown_as_wrong() {
    let folder =
        Folder::new().script("once", "if mkdir mark 2>/dev/null; then echo -1; else ./habits; fi");
    let check = folder.check(&format!("{SUMS} --cases 50 -- sh once"), 1);
    let found = &check["counterexample"];
    assert_eq!((&found["kind"], &found["got"]), (&"nondeterministic".into(), &"-1".into()));
}

#[test]
fn a_case_at_the_edge_of_the_time_limit_is_a_time_out() {
    // Only the run that shows the fault, and the one that a first launch gets again, pass the limit.
    let script = "if mkdir one || mkdir two; then sleep 60; else sleep 0.5; fi; ./habits";
    let check = Folder::new()
        .script("edge", script)
        .check("--input 'a:0..9 b:0..9' --ref ./habits --timeout 1s --case '1 2' -- sh edge", 1);
    assert_eq!(check["counterexample"]["kind"], "timeout");
}

#[test]
fn a_slow_program_is_neither_timed_out_nor_left_unchecked() {
    let folder = Folder::new();
    let check = folder.check("--input 'a:0..7 b:0..7' --ref ./habits --framing eof --timeout 1s --exhaustive -- ./habits slow", 0);
    assert_eq!((&check["cases"], &check["exhaustive"]), (&64.into(), &true.into()));
}

#[test]
fn harmless_habits_pass() {
    let folder = Folder::new().script("count", "read count; ./habits");
    for arguments in [
        "--framing eof -- ./habits one-line",
        "-- ./habits reads-one",
        "--framing count --ref 'sh count' -- ./habits count-first",
        "--framing 'end:0 0' --ref './habits stops-at-zeros' -- ./habits stops-at-zeros",
    ] {
        let sums = if arguments.contains("--ref") {
            SUMS.replace("--ref ./habits", "")
        } else {
            SUMS.into()
        };
        folder.check(&format!("{sums} --cases 300 {arguments}"), 0);
    }
    let unread = "--input 'n:100000..100000; x[n]:0..1e9' --cases 5 --ref 'head -c 6' -- head -n 1";
    folder.check(unread, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn children_left_behind_change_no_verdict_and_do_not_outlive_the_run() {
    for habit in ["leaves-a-child", "leaves-a-daemon"] {
        let folder = Folder::new();
        folder.check(&format!("{SUMS} --cases 100 -- ./habits {habit}"), 0);
        assert_eq!(folder.processes(), 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_signal() {
    for signals in [&["INT"][..], &["INT", "INT"], &["TERM"], &["HUP"], &["QUIT"]] {
        let folder =
            Folder::new().script("hang", "setsid sleep 500 & sleep 500 & touch started; wait");
        let mut command = folder.command("check poj2348 --timeout 1h -- sh hang");
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        assert_eq!(folder.interrupt_once_started(child, signals).status.code(), Some(3));
        assert_eq!(folder.processes(), 0);
    }
}

#[test]
fn a_signal_that_comes_twice_loses_no_failure() {
    let folder =
        Folder::new().script("slow", "mkdir first || { touch started; sleep 0.1; }; echo 0");
    let mut command =
        folder.command("check --input n:1e8..1e9 --oracle n --jobs 1 --save -- sh slow");
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    let twice = format!("TERM {}", child.id());
    let ended =
        folder.interrupt_once_started(child, &[&format!("{twice}; sleep 0.02; kill -TERM")]);
    assert!(
        ended.status.code() == Some(1)
            && String::from_utf8(ended.stdout).unwrap().contains("saved to")
    );
}

#[test]
fn a_command_that_cannot_run_is_bad_usage() {
    let folder = Folder::new()
        .script("plain", "echo")
        .script("headless", "echo")
        .script("windows", "#!/bin/sh\r\n");
    ["headless", "windows"].iter().for_each(|name| folder.mark_executable(name));
    for (command, cause) in [
        ("./absent", "no such program"),
        ("./plain", "neither executable nor in C"),
        ("habits", "put ./ before"),
        ("./headless", "needs a #! line"),
        ("./windows", "carriage return"),
        ("'./euclid right'", "in quotes"),
        (".", "directory"),
    ] {
        let ran = folder.run(&format!("check poj2348 -- {command}"));
        assert!(
            ran.status == 2 && ran.err.contains(cause) && ran.out.is_empty(),
            "{command}: {ran:?}"
        );
    }
}

#[test]
fn nothing_goes_through_a_shell() {
    let folder = Folder::new();
    folder.check("--input 'a:1..2' --ref 'echo $(touch x);y' -- echo '$(touch' 'x);y'", 0);
    assert!(!folder.path().join("x").exists());
}

#[test]
fn a_failure_fits_one_screen_with_no_control_characters() {
    let folder = Folder::new();
    for (habit, shown) in
        [("crashes", "\\u{1b}[31mlast words"), ("binary", "\\xff\\0"), ("holds-1000", "more …")]
    {
        let ran = folder
            .run(&format!("check {SUMS} --framing eof --junit out/report.xml -- ./habits {habit}"));
        let xml = std::fs::read_to_string(folder.path().join("out/report.xml")).unwrap();
        assert!(ran.out.contains(shown) && ran.out.lines().count() <= 24, "{}", ran.out);
        assert!(xml.contains("<failure") && xml.contains(shown), "{xml}");
        assert!(!(ran.out + &xml).contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn no_case_means_no_pass() {
    let folder = Folder::new();
    folder.check("poj2348 --cases 0 --junit report.xml -- ./euclid right", 3);
    assert!(std::fs::read_to_string(folder.path().join("report.xml")).unwrap().contains("<error"));
    folder.check("--input 'a:0..0 b:0..0' --framing 'end:0 0' --ref ./habits -- ./habits", 3);
    folder.check("--input 'a:1..9' --ref true -- true", 3);
}
