use serde_json::Value;

use super::programs::Folder;

const POST: &str =
    "hdu1204 --candidate post --exhaustive --input 'n:0..20 m:0..3 p:0.00..1.00 q:0.00..1.00'";

/// `check` may end in a command, so the shard's options go before it.
fn write_shards(folder: &Folder, check: &str, of: u32) -> String {
    let write = |index| {
        let name = format!("{index}-of-{of}.json");
        std::fs::write(
            folder.path().join(&name),
            folder.run(&format!("check --json --shard {index}/{of} {check}")).out,
        )
        .unwrap();
        name
    };
    (1..=of).rev().map(write).collect::<Vec<_>>().join(" ")
}

#[test]
fn merged_shards_give_the_single_runs_result() {
    let folder = Folder::new();
    for (check, status) in [
        (POST, 0),
        (&format!("{POST} --tie-window 0"), 1),
        ("euclid --candidate gamble-unsorted --exhaustive --input 'a:1..300 b:1..300'", 1),
        ("euclid --candidate fast --exhaustive --input 'a:1..2 b:1..a'", 0),
        ("poj2348 --exhaustive --input 'a:2500..2600 b:4100..4200' -- ./euclid golden-float", 1),
        ("--exhaustive --input 'a:690..710 b:0..2' --ref ./habits -- ./habits crashes", 1),
    ] {
        let single = folder.run(&format!("check --json {check}"));
        for of in [1, 2, 7] {
            let merged = folder.run(&format!("merge --json {}", write_shards(&folder, check, of)));
            assert_eq!((merged.status, merged.json()), (status, single.json()), "{check} in {of}");
        }
    }
}

#[test]
fn a_shard_claims_nothing_about_the_whole() {
    let shard = Folder::new().check(&format!("{POST} --tie-window 0 --shard 2/2"), 1);
    assert_eq!(
        (&shard["exhaustive"], &shard["counterexample"]["smallest"]),
        (&false.into(), &"found".into())
    );
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let folder = Folder::new().script("killed.json", "").script("other.json", "[1]");
    write_shards(&folder, POST, 3);
    let write = |name: &str, arguments: &str| {
        std::fs::write(
            folder.path().join(name),
            folder.run(&format!("check --json {arguments}")).out,
        )
        .unwrap();
    };
    write("window.json", &format!("{POST} --shard 3/3 --tie-window 0"));
    write("domain.json", &format!("{} --shard 3/3", POST.replace("..20", "..21")));
    write("subject.json", &format!("{} --shard 3/3", POST.replace("post", "fast")));
    write("quarter.json", &format!("{POST} --shard 3/4"));
    write("whole.json", POST);
    for (third, status, cause) in [
        ("", 3, "missing, so there is no verdict: 3 of 3"),
        ("killed.json", 3, "run it again"),
        ("3-of-3.json 2-of-3.json", 2, "both shard 2"),
        ("window.json", 2, "rule"),
        ("domain.json", 2, "domain"),
        ("subject.json", 2, "subject"),
        ("quarter.json", 2, "number of shards"),
        ("whole.json", 2, "not the result of a shard"),
        ("other.json", 2, "not what check --json prints"),
    ] {
        let ran = folder.run(&format!("merge 1-of-3.json 2-of-3.json {third}"));
        assert!(
            ran.status == status && ran.err.contains(cause) && ran.out.is_empty(),
            "{third}: {ran:?}"
        );
    }

    write("short.json", &format!("{POST} --shard 3/3 --cases 1000"));
    let ran = folder.run("merge --json 1-of-3.json 2-of-3.json short.json");
    assert_eq!((ran.status, &ran.json()["checks"][0]["exhaustive"]), (3, &Value::from(false)));
}

#[test]
fn a_shard_needs_an_exhaustive_check_and_a_place_in_it() {
    for arguments in [
        "--shard 1/2",
        "--exhaustive --shard 0/2",
        "--exhaustive --shard 3/2",
        "--exhaustive --shard 2",
    ] {
        assert_eq!(super::run(&format!("check uva11500 --candidate fast {arguments}")).status, 2);
    }
}

/// These files stand for what users have stored, and are never written again.
#[test]
fn shards_of_format_1_still_merge() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1");
    let merged =
        super::run(&format!("merge --json '{stored}/shard-1.json' '{stored}/shard-2.json'")).json();
    let (check, found) = (&merged["checks"][0], &merged["checks"][0]["counterexample"]);
    assert_eq!(check["cases"], 21 * 101 * 101);
    assert_eq!([&found["case"], &found["smallest"]], ["17 1 0.75 0.96", "proved"]);
}
