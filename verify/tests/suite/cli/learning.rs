//! What the search learns from stored tests and from the runs of a program.

use super::programs::Folder;

const SUM: &str = "print(sum(map(int, input().split())))";
/// Two numbers from 100 to 999.
const VALIDATOR: &str = "grep -qxE '[1-9][0-9]{2} [1-9][0-9]{2}'";

fn with_sample() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path().join("data")).unwrap();
    let near =
        "a, b = map(int, input().split())\nprint(a + b + (a == 417 and 0 < abs(b - 853) < 30))";
    let picky = "a, b = map(int, input().split())\nprint(a + b if 99 < min(a, b) <= max(a, b) < 1000 else 0)";
    let folder = folder.script("data/1.in", "417 853\n").script("data/1.ans", "1270\n");
    folder
        .script("sum.py", SUM)
        .script("near.py", near)
        .script("picky.py", picky)
        .script("valid", VALIDATOR)
}

#[test]
fn a_fault_near_a_stored_test_is_found_with_a_declaration_or_a_validator() {
    let folder = with_sample();
    for inputs in ["--input 'a:100..999 b:100..999'", "--validator 'sh valid'"] {
        let found = &folder
            .check(&format!("--tests data {inputs} --ref sum.py --cases 200 -- near.py"), 1)["counterexample"];
        assert_eq!(found["found_by"], "mutation");
        assert!(found["input"].as_str().unwrap().starts_with("417 8"), "{found}");
    }
}

#[test]
fn a_changed_test_that_the_validator_rejects_is_neither_judged_nor_counted() {
    let folder = with_sample().script(
        "log.py",
        "line = input()\nprint(line, file=open('log', 'a'))\nprint(sum(map(int, line.split())))",
    );
    let check =
        folder.check("--tests data --validator 'sh valid' --ref log.py --cases 150 -- picky.py", 0);
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    let different = std::collections::HashSet::<_>::from_iter(log.lines());
    assert_eq!((&check["cases"], &check["exhaustive"]), (&different.len().into(), &false.into()));
    assert!(different.len() > 30 && different.iter().all(|line| line.len() == 7));
}

#[test]
fn a_number_in_the_source_is_tried() {
    let folder = Folder::new().script("odd.py", "n = int(input())\nprint(n + (n == 86_413_579))");
    folder.assert_caught(
        "--input n:1..1e9 --oracle n --cases 300 -- odd.py",
        "wrong-answer",
        "86413579",
    );
}

#[test]
fn a_small_wrong_answer_comes_before_a_time_limit_which_is_named_beside_it() {
    let program = "import time\nn = int(input())\ntime.sleep(9 * (n > 5000))\nprint(n + (n == 3))";
    let folder = Folder::new().script("both.py", program);
    let check =
        folder.check("--input n:1..1e9 --oracle n --timeout 0.5s --cases 100 -- both.py", 1);
    assert_eq!(
        (&check["counterexample"]["kind"], &check["counterexample"]["case"]),
        (&"wrong-answer".into(), &"3".into())
    );
    assert!(check["notes"].to_string().contains("time limit once, with n = 1000000000"), "{check}");
}

#[test]
fn a_pass_by_time_gives_the_slowest_input_in_a_file() {
    let program = "import time\nn = int(input())\ntime.sleep(0.7 * (n > 2000))\nprint(n)";
    let folder = Folder::new().script("slow.py", program);
    let options = "--input 'n:1..3000; x[n]:0..9' --oracle n --timeout 2s";
    let slowest = &folder.check(&format!("{options} --time 1s -- slow.py"), 0)["slowest"];
    assert!(slowest["time_share"].as_f64().unwrap() >= 0.3, "{slowest}");
    let input = std::fs::read_to_string(slowest["input_file"].as_str().unwrap()).unwrap();
    assert_eq!(slowest["input"], format!("n = {}", input.lines().next().unwrap()));
    assert!(input.split_whitespace().count() > 2000);
    assert!(folder.check(&format!("{options} --cases 2 -- slow.py"), 0)["slowest"].is_null());
}

#[test]
fn a_large_failure_is_sought_again_among_few_vertices() {
    let program =
        "n, m, *ends = map(int, open(0).read().split())\nprint(n + (len(set(ends)) < 2 * m - 6))";
    let folder = Folder::new().script("dense.py", program);
    let check = folder.check(
        "--input 'n:2..1e5 m:1..2e4; (u:1..n v:1..n)[m]' --oracle n --cases 9 -- dense.py",
        1,
    );
    assert_eq!(check["counterexample"]["case"], "2 4; 1 1; 1 1; 1 1; 1 1");
}
