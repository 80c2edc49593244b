#[path = "../harness.rs"]
mod harness;

#[test]
fn it_agrees_with_the_standard_library() {
    harness::ISQRT.test(100_000).unwrap();
}
