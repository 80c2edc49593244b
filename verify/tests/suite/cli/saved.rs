use std::fs;

use counterplay::internals::games::euclid::EUCLID;
use counterplay::internals::problem::case_dir::CaseDir;
use serde_json::json;

use super::{PROGRAM, Ran, shell};

struct Project(tempfile::TempDir);

impl Project {
    fn with_cases(text: impl AsRef<[u8]>) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.0.path().join("counterplay-cases")).unwrap();
        fs::write(project.file(), text).unwrap();
        project
    }

    fn file(&self) -> std::path::PathBuf {
        self.0.path().join("counterplay-cases/euclid.txt")
    }

    fn run(&self, before: &str, arguments: &str) -> Ran {
        shell(&format!("cd {:?} && {before} {PROGRAM:?} {arguments}", self.0.path()))
    }
}

const FINDS_1_2: &str = "check euclid --candidate gamble-unsorted --cases 1000 --save";

#[test]
fn a_counterexample_is_saved_once_with_its_origin() {
    let project = Project(tempfile::tempdir().unwrap());
    assert_eq!(project.run("", "check euclid --candidate fast --cases 9 --save").status, 0);
    assert!(!project.file().exists());
    assert!(project.run("", FINDS_1_2).out.contains("saved to"));
    let again = project.run(
        "echo 10 20 >found.txt;",
        "replay euclid found.txt --candidate gamble-unsorted --save",
    );
    assert!(again.status == 1 && again.out.contains("already in"), "{again:?}");
    let text = fs::read_to_string(project.file()).unwrap();
    assert_eq!(
        text.lines().skip(1).collect::<Vec<_>>(),
        ["1 2  # gamble-unsorted gave y wins, not l wins; found by check"]
    );
}

#[test]
fn what_the_file_held_is_kept() {
    let project = Project::with_cases(b"# caf\xe9\r\n5 3");
    project.run("", FINDS_1_2);
    assert!(fs::read(project.file()).unwrap().starts_with(b"# caf\xe9\r\n5 3\n1 2  #"));
}

#[test]
fn saved_cases_are_replayed_first() {
    let project = Project::with_cases("433494437 267914296\n18446744073709551615 7\n");
    let check = &project.run("", "check euclid --candidate golden-f64 --cases 1 --json").json()["checks"]
        [0];
    assert_eq!(json!([check["outcome"], check["cases"]]), json!(["fail", 1]));
    assert_eq!(check["saved"], json!({"replayed": 1, "left_out": 1}));
    let cases = |option| {
        project.run("", &format!("verify --claim euclid-recorded --json {option}")).json()["claims"]
            [0]["cases"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(cases(""), cases("--case-dir .") + 2);
}

#[test]
fn a_bad_line_is_named_and_the_file_is_left_alone() {
    let project = Project::with_cases("5 3\n5 x\n");
    for (arguments, status) in [
        (FINDS_1_2, 2),
        ("verify", 2),
        ("check euclid --candidate gamble-unsorted --cases 1000 --no-recorded --save", 1),
    ] {
        let ran = project.run("", arguments);
        assert!(
            ran.status == status && ran.err.contains("euclid.txt\": line 2: b = `x`"),
            "{ran:?}"
        );
    }
    assert_eq!(fs::read(project.file()).unwrap(), b"5 3\n5 x\n");
}

#[test]
fn a_failed_write_leaves_the_file_whole_and_still_reports() {
    let old = "5 3\n".repeat(1000);
    let project = Project::with_cases(&old);
    let ran = project.run("trap '' XFSZ; ulimit -f 1;", FINDS_1_2);
    assert!(
        ran.status == 1 && ran.err.contains("not saved") && ran.out.contains("FAIL"),
        "{ran:?}"
    );
    assert_eq!(fs::read_to_string(project.file()).unwrap(), old);
    assert_eq!(fs::read_dir(project.file().parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn saves_at_the_same_time_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (cases, case_file) = (&CaseDir(folder.path().into()), &EUCLID.case_file());
    std::thread::scope(|scope| {
        for a in 1..=8 {
            scope.spawn(move || {
                cases.save(case_file, &[vec![a.into(), 1.into()]], "one\n2 2").unwrap()
            });
        }
    });
    assert_eq!(cases.load(case_file).unwrap().len(), 8);
}
