//! `check --map`, and what a report says without it of where failures and gaps lie.

use itertools::Itertools;
use serde_json::Value;

use super::programs::Folder;

/// The verdict, condition and basis of each region.
fn outline(regions: &Value) -> Vec<String> {
    let text = |region: &Value| {
        ["verdict", "where", "basis"].map(|field| region[field].as_str().unwrap()).join(": ")
    };
    regions.as_array().unwrap().iter().map(text).collect()
}

fn record(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("check --json {arguments}")).json()["checks"][0].take()
}

/// The map of a formula that is wrong just where the condition holds.
fn planted(input: &str, condition: &str, budget: &str) -> Vec<String> {
    // A recursion keeps a proof out of it, and the condition from being a hint.
    let candidate = format!("f(k) = 0 if k == 0 else f(k-1); f(1) + any([{condition}])");
    outline(
        &record(
            &Folder::new(),
            &format!("--map --input '{input}' --oracle 0 --candidate '{candidate}' {budget}"),
        )["regions"],
    )
}

#[test]
fn a_sweep_is_divided_by_short_conditions() {
    for (input, condition, right) in [
        ("n:1..1e5", "n > 46340", "n <= 46340"),
        ("n:1..2000", "n % 7 == 2", "n % 7 != 2"),
        ("n:-500..500", "n == 77", "n != 77"),
        ("n:-500..500", "-20 < n <= 300", "n <= -20 or n > 300"),
        ("a:1..99 b:1..99", "a == b", "a != b"),
        ("a:1..300 b:1..300", "a*b >= 2^15", "a*b < 2^15"),
        ("a:1..99 b:1..99", "a > 70 and b <= 5", "a <= 70 or b > 5"),
        ("n:1..9 p:0.00..1.00", "p == 0.37", "p != 0.37"),
        ("n:1..4; x[n]:1..5", "sum(x) > 12", "sum(x) <= 12"),
        ("x:f32(1..1.01)", "x > 1.004", "x <= 1.004"),
    ] {
        let due =
            [format!("right: {right}: exhaustive"), format!("wrong: {condition}: exhaustive")];
        assert_eq!(planted(input, condition, "--exhaustive"), due);
    }
}

#[test]
fn failures_that_follow_no_short_rule_are_mixed() {
    assert_eq!(
        planted("n:1..9999", "3^n % 10007 < 3000", "--exhaustive"),
        ["mixed: 1: exhaustive"]
    );
    let regions =
        planted("n:1..9999", "n == 5000 or n > 5000 and 3^n % 10007 < 3000", "--exhaustive");
    assert_eq!(regions, ["right: n < 5000: exhaustive", "mixed: n >= 5000: exhaustive"]);
}

#[test]
fn a_search_bisects_its_thresholds_and_finds_a_second_fault() {
    let regions = planted("a:1..1e9 b:1..1e9", "a*b >= 2^31", "--cases 60000");
    assert_eq!(regions, ["right: a*b < 2^31: search", "wrong: a*b >= 2^31: search"]);
    let regions = planted("n:1..1e15", "n == 3 or n > 123456789012", "--cases 60000");
    assert_eq!(regions[1], "wrong: n == 3 or n > 123456789012: search", "{regions:?}");
}

#[test]
fn a_condition_can_be_pasted_and_shards_give_the_same_map() {
    let (folder, check) = (
        Folder::new(),
        "poj2348 --candidate gamble-unsorted --exhaustive --input 'a:1..200 b:1..200",
    );
    let whole = record(&folder, &format!("{check}' --map"));
    assert_eq!(
        outline(&whole["regions"]),
        ["right: a >= b: exhaustive", "mixed: a < b: exhaustive"]
    );
    let right = record(&folder, &format!("{check} where a >= b'"));
    assert!(
        right["outcome"] == "pass"
            && right["cases"] == 20_100
            && whole["regions"][0]["cases"] == 20_100
    );
    for index in 1..=3 {
        let shard = folder.run(&format!("check --json {check}' --map --shard {index}/3"));
        std::fs::write(folder.path().join(format!("{index}.json")), shard.out).unwrap();
    }
    assert_eq!(
        folder.run("merge --json 1.json 2.json 3.json --report map.html").json()["checks"][0]["regions"],
        whole["regions"]
    );
    assert!(
        std::fs::read_to_string(folder.path().join("map.html")).unwrap().matches("<circle").count()
            > 1000
    );
}

#[test]
fn a_band_is_proved_around_and_is_drawn_magnified() {
    let (folder, formula) = (Folder::new(), "'7/19 if k == 1 else (1-k^7)/(1-k^19) # <b>'");
    let arguments = format!(
        "--input 'k:f64(0.5..2)' --relative 1e-12 --oracle {formula} --candidate {formula}"
    );
    let regions =
        record(&folder, &format!("{arguments} --map --report band.html"))["regions"].take();
    assert!(
        regions[0]["basis"] == "proof" && regions[1]["verdict"] == "mixed" && regions[2].is_null(),
        "{regions}"
    );
    let ends = regions[1]["where"]
        .as_str()
        .unwrap()
        .split(' ')
        .filter_map(|word| word.parse::<f64>().ok());
    let (low, high) = ends.collect_tuple().unwrap();
    // Failures are known beyond these two, which span more than half of the band.
    assert!(low < 0.999992 && high > 1.000016 && high - low < 2.0 * 0.000024, "{regions}");
    for part in ["0.9999..0.999992", "1.000016..1.0001"] {
        assert_eq!(record(&folder, &arguments.replace("0.5..2", part))["outcome"], "fail");
    }
    let page = std::fs::read_to_string(folder.path().join("band.html")).unwrap();
    assert!(
        page.matches("<svg").count() == 2
            && page.find("<svg") < page.find("<pre")
            && !page.contains("<b>")
    );
}

#[test]
fn what_a_sweep_did_not_reach_is_not_called_right() {
    let regions = planted("n:1..9999", "n > 9000", "--exhaustive --cases 5000");
    assert_eq!(regions, ["right: n <= 5000: exhaustive", "unknown: n > 5000: search"]);
}

#[test]
fn a_program_that_keeps_state_gets_no_map() {
    let keeps_most = "awk '{ if ($1 > most) most = $1; print most + (NR > 1 && $1 > 50) }'";
    let folder = Folder::new().script("most", keeps_most);
    for input in ["n:1..40", "n:1..99"] {
        let found = record(
            &folder,
            &format!("--map --exhaustive --input {input} --oracle n --framing eof -- sh most"),
        );
        assert_eq!(outline(&found["regions"]), ["unknown: 1: search"], "{found}");
    }
}

#[test]
fn undefined_behaviour_with_right_answers_is_never_in_a_right_region() {
    let source = "#include <stdio.h>\nint main() { int n; while (scanf(\"%d\", &n) == 1) { volatile int x = n * 21474836; printf(\"%d\\n\", n); } }";
    let found = record(
        &Folder::new().script("sol.c", source),
        "--map --exhaustive --input n:1..400 --oracle n --framing eof -- sol.c",
    );
    let right =
        found["regions"].as_array().unwrap().iter().filter(|region| region["verdict"] == "right");
    assert_eq!(right.map(|region| &region["where"]).collect_vec(), ["n <= 100"], "{found}");
}

#[test]
fn without_a_map_a_report_has_few_failures_and_the_place_of_gaps() {
    let folder = Folder::new();
    let few =
        record(&folder, "--exhaustive --input n:1..999 --oracle 0 --candidate 'n % 300 == 7'");
    assert!(
        few["failing"] == serde_json::json!(["7", "307", "607", "907"]) && few["regions"].is_null()
    );
    let arguments = "--input 'a:1..1e9 b:1..1e9' --oracle 'undefined if a < b else 1' --candidate 1 --cases 5000";
    assert_eq!(outline(&record(&folder, arguments)["gaps"]), ["undefined: a < b: search"]);
    assert!(
        folder
            .run(&format!("check {arguments}"))
            .out
            .contains("undefined  where a < b: each of the ")
    );
}

#[test]
fn a_map_needs_fields_and_a_page_needs_a_map() {
    let folder =
        Folder::new().script("own.toml", "input = 'n:1..9'\noracle = 'n'\ncandidate = 'n'");
    for arguments in [
        "own.toml --report a.html",
        "own.toml --map --report own.toml",
        "own.toml --map --case 1",
        "--map --gen echo -- cat",
    ] {
        assert_eq!(folder.run(&format!("check {arguments}")).status, 2, "{arguments}");
    }
}
