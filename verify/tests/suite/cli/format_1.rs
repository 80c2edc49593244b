//! What users stored with release 0.2.0. The files are never written again.

use counterplay::internals::engine::generate::bytes;
use itertools::Itertools;

use super::programs::Folder;
use crate::common::domain;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1/0.2.0");

fn copy() -> Folder {
    let folder = Folder::new().script("logs", "tee -a seen | sh sum.sh");
    assert_eq!(folder.shell(&format!("cp -R '{STORED}'/. .")).status, 0);
    folder
}

#[test]
fn each_saved_input_reaches_the_program_as_it_was() {
    for (problem, inputs) in [
        (
            "shapes.toml",
            &[
                "2\n+ 7\n? a#;\n-1.5e299 1.401298464324817e-45 0.37\n",
                "2\n+  3\n? abba\n-0 0.1 1\n",
            ][..],
        ),
        (
            "--input 'w[2..5]:a..z; (u:1..99 v:1..99)[1..4]' --ref 'sh sum.sh'",
            &["pin\n71 5\n8 93\n"],
        ),
        ("--gen 'sh gen.sh' --ref 'sh ./sum.sh'", &["4711  7\n"]),
    ] {
        let folder = copy();
        folder.check(&format!("{problem} --cases 1 -- sh logs"), 0);
        let seen = std::fs::read_to_string(folder.path().join("seen")).unwrap();
        assert!(inputs.iter().all(|input| seen.contains(input)), "{problem}: {seen}");
    }
}

#[test]
fn a_problem_file_is_solved_and_its_export_is_known_again() {
    let folder = copy().script("input", "1\n2\n0\n");
    assert_eq!(folder.run("solve chance.toml input").out, "0.833\n0.694\n");
    let again = folder.run("export chance.toml exported --force --json");
    assert!(again.status == 0 && again.json()["backup"].is_null(), "{again:?}");
}

#[test]
fn shards_merge_with_all_their_counts() {
    let merged = |name| {
        copy().run(&format!("merge --json {name}-1.json {name}-2.json")).json()["checks"][0].take()
    };
    let (pass, fail) = (merged("pass"), merged("fail"));
    assert_eq!(
        serde_json::json!([pass["exhaustive"], pass["cases"], pass["reruns"][3]["cases"]])
            .to_string(),
        "[true,30,30]"
    );
    assert_eq!([&fail["failures"], &fail["undefined"]], [15, 1]);
    let found = &fail["counterexample"];
    assert_eq!(
        [&found["case"], &found["smallest"], &fail["largest_error"]["case"]],
        ["5", "proved", "12"]
    );
}

#[test]
fn a_fuzz_artifact_stands_for_the_same_case() {
    for line in std::fs::read_to_string(format!("{STORED}/artifacts.tsv")).unwrap().lines() {
        let (spec, hex, case) = line.split('\t').collect_tuple().unwrap();
        let artifact =
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
        let domain = domain(spec);
        assert_eq!(domain.line(&bytes::decode(&domain, &artifact.collect_vec()).unwrap()), case);
    }
}
