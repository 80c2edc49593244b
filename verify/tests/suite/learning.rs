//! What the search learns from the answers of a function.

use counterplay::Harness;

fn caught<T>(result: Result<T, counterplay::NotHeld>) -> String {
    result.err().expect("the fault is found").0.findings.counterexample.unwrap().case
}

#[test]
fn boundaries_follow_a_function_that_only_a_property_judges() {
    let tier = |amount: u64| u8::from(amount > 73_914_652_117);
    let harness = Harness::of("amount:0..1e15", tier)
        .satisfies(|&amount, &tier| (tier == 1) == (amount >= 73_914_652_117));
    assert_eq!(caught(harness.without_saved_cases().test(20_000)), "73914652117");
}

#[test]
fn the_end_of_what_is_valid_is_crossed_with_the_ends_of_other_fields() {
    let index = |(page, row, column): (u64, u64, u64)| {
        (page <= 271_828).then(|| (page * 977 + row) * 613 + column + 1)
    };
    let harness = Harness::of("page:0..1e7 row:0..976 column:0..612", index)
        .satisfies(|_, index| index.is_none_or(|index| index < 271_829 * 977 * 613));
    assert_eq!(caught(harness.without_saved_cases().test(100_000)), "271828 976 612");
}
