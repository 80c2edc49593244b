use counterplay::internals::engine::generate::bytes;
use counterplay::internals::games::ruin::HDU1204;
use serde_json::json;

use super::{Ran, run};

fn replay(arguments: &str, name: &str, content: impl AsRef<[u8]>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    run(&format!("replay {arguments} {path:?} --json"))
}

#[test]
fn an_artifact_becomes_a_shrunk_case_with_a_verdict_for_each_candidate() {
    let domain = HDU1204.domain(None).unwrap();
    let artifact =
        bytes::encode(&domain, &domain.read("47 13 0.00000000000123456 0.7").unwrap()).unwrap();
    let ran = replay("hdu1204 --bytes", "renamed.bin", artifact);
    let checks = &ran.json()["checks"];
    assert_eq!(ran.status, 1);
    assert_eq!(
        json!([checks[0]["subject"], checks[0]["counterexample"]["input"]]),
        json!(["post", "39 1 0.0001 0.9999\n"])
    );
    assert_eq!(checks[0]["notes"][0], "shrunk from 47 13 0.00000000000123456 0.7");
    assert_eq!([&checks[2]["subject"], &checks[2]["outcome"]], ["fast", "pass"]);
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let found = &replay("euclid --candidate gamble-unsorted", "case.txt", "200 500\n0 0\n").json()
        ["checks"][0]["counterexample"];
    assert_eq!([&found["kind"], &found["case"], &found["smallest"]], ["crash", "1 3", "found"]);
}

#[test]
fn libfuzzers_name_decides_for_bytes_that_look_like_text() {
    let scope =
        |name| replay("euclid --candidate fast", name, "1 2").json()["checks"][0]["scope"].take();
    assert_eq!(scope("cases.txt"), "the one case 1 2");
    assert_eq!(scope(&format!("crash-{}", "da39".repeat(10))), "the one case 51 1");
}

#[test]
fn text_is_never_taken_for_bytes() {
    for (text, status) in [
        ("34 12 # caf\u{e9}\r15 24", 0),
        ("34 l2\n", 2),
        ("34,12\n", 2),
        ("34 12\n\u{1a}", 2),
        ("3\x004\x00 \x001\x002\x00\n\0", 2),
        ("# nothing\n", 3),
        ("", 3),
    ] {
        assert_eq!(
            replay("euclid --candidate fast", "crash-notes.txt", text).status,
            status,
            "{text}"
        );
    }
    assert_eq!(replay("euclid --candidate fast", "latin-1.txt", b"34\xa012 # caf\xe9\n").status, 2);
}

#[test]
fn a_case_beyond_the_default_domain_is_judged_if_the_candidate_can_take_it() {
    assert_eq!(replay("hdu1204 --candidate post", "case.txt", "1750 1 0.4 0.5").status, 1);
    assert_eq!(replay("hdu1204 --candidate post", "case.txt", "3e9 1 0.4 0.5").status, 3);
    assert_eq!(replay("hdu1204", "case.txt", "3e9 1 0.4 0.5").status, 0);
}
