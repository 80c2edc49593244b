use std::fs;
use std::path::PathBuf;

use super::programs::Folder;

fn inputs(folder: &Folder) -> Vec<PathBuf> {
    let files = ["sample", "secret"]
        .map(|part| fs::read_dir(folder.path().join("set/data").join(part)).unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == "in").collect()
}

/// As a judge would run it.
fn passes(folder: &Folder, program: &str) -> bool {
    inputs(folder).iter().all(|input| {
        let ran = folder
            .shell(&format!("ulimit -t 2; ulimit -c 0; {program} < '{}'; exit", input.display()));
        ran.status == 0 && ran.out == fs::read_to_string(input.with_extension("ans")).unwrap()
    })
}

#[test]
fn every_planted_fault_fails_the_set_and_right_programs_pass() {
    let ruin = "power-overflows tests-p-equals-q never-ends no-guard fair-typo negative-zero pivot-threshold fixed-rounds leftover-state";
    let euclid =
        "doubling golden-double golden-float larger-first equal-numbers skips-a-line plain-search";
    for (problem, name, faults) in [("hdu1204", "ruin", ruin), ("poj2348", "euclid", euclid)] {
        let folder = Folder::new();
        assert_eq!(folder.run(&format!("export {problem} set")).status, 0);
        for program in [format!("./{name}"), format!("./python -S {name}.py")] {
            assert!(passes(&folder, &format!("{program} right")), "{program}");
            for fault in faults.split(' ') {
                assert!(!passes(&folder, &format!("{program} {fault}")), "{program} {fault}");
            }
        }
    }
}

#[test]
fn the_answers_are_solves_and_no_case_is_a_tie() {
    for problem in ["ruin", "hdu1204", "uva11500", "euclid"] {
        let folder = Folder::new();
        folder.run(&format!("export {problem} set"));
        assert!(passes(&folder, &format!("{} solve {problem}", super::PROGRAM)), "{problem}");
        for input in inputs(&folder) {
            let replayed = folder
                .run(&format!("replay {problem} '{}' --candidate fast --json", input.display()));
            assert_eq!((replayed.status, &replayed.json()["checks"][0]["ties"]), (0, &0.into()));
        }
    }
}

#[test]
fn nothing_is_overwritten_unasked() {
    let folder = Folder::new();
    let (secret, sample) =
        (folder.path().join("set/data/secret"), folder.path().join("set/data/sample"));
    fs::create_dir_all(&secret).unwrap();
    fs::write(secret.join("02-edges.out"), "mine").unwrap();
    let refused = folder.run("export poj2348 set --oj");
    assert!(refused.status == 2 && refused.err.contains("--force") && !sample.exists());
    assert_eq!(fs::read_to_string(secret.join("02-edges.out")).unwrap(), "mine");

    assert_eq!(folder.run("export poj2348 set --oj --force").status, 0);
    assert_eq!(fs::read_to_string(sample.join("00-sample.in")).unwrap(), "34 12\n15 24\n0 0\n");
    assert_eq!(
        fs::read_to_string(sample.join("00-sample.out")).unwrap(),
        "Stan wins\nOllie wins\n"
    );
}
