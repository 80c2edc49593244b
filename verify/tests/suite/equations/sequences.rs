//! Lists and texts.

use counterplay::internals::lang::{Limit, Stop, Value};

use super::{assert_values, settled};

#[test]
fn they_are_indexed_and_sliced_as_in_python() {
    assert_values(&[
        (
            "s = 'abcdef'; s[1:4], s[-2:], s[:-4], s[::2], s[4:1], s[0:0]",
            r#"["bcd", "ef", "ab", "ace", "", ""]"#,
        ),
        (
            "s = 'abcdef'; s[4:1:-1], s[::-4], s[99:-99:-1], s[-99:99], s[0::-1]",
            r#"["edc", "fb", "fedcba", "abcdef", "a"]"#,
        ),
        (
            "s = 1..4; s[-2^70:2^70], s[-2^62:2^62:3], s[0], s[-4], s[3]",
            "[[1, 2, 3, 4], [1, 4], 1, 1, 4]",
        ),
        (
            "[1] + [2, 3], 2 * [1, 2], 'ab' * 2, 'ab' * -1",
            r#"[[1, 2, 3], [1, 2, 1, 2], "abab", ""]"#,
        ),
        ("f(k) = 'ab' if k == 0 else f(k-1); 0 * f(1), f(1) * 0", r#"["", ""]"#),
        ("x = [[[[1]]]]; f(k) = x[0][0][0] if k == 0 else f(k-1); 0 * f(1)", "[]"),
    ]);
}

#[test]
fn they_are_compared_and_searched_element_by_element() {
    assert_values(&[
        (
            "[1, 2] == [1, 2], [1, 2] == [1, 3], [1] == [1, 2], [1] != [1, 2], [] == ''",
            "[1, 0, 0, 1, 0]",
        ),
        ("'a' == 'a', 'a' == 'b', 1 == 'a', 'a' != 1, [1/2] == [0.5]", "[1, 0, 0, 1, 1]"),
        ("[1, 2] < [1, 3], [1] < [1, 0], [2] < [1, 9], 'ab' < 'b', 'b' <= 'ab'", "[1, 1, 0, 1, 0]"),
        ("'' in 'a', 'ac' in 'abc', 'a' in ['ab'], [1] in [[1]], 3 in 1..2", "[1, 0, 0, 1, 0]"),
        ("not [], not [0], not '', not 'a', not 1/2", "[1, 0, 1, 0, 0]"),
        (
            "sorted([3, 1/2, 2, 1]), sorted('cab'), sorted([])",
            r#"[[1/2, 1, 2, 3], ["a", "b", "c"], []]"#,
        ),
        (
            "count('aaba', 'a'), count('abab', 'ab'), count(['ab', 'a'], 'a'), count(['abab', 'ab'], 'ab')",
            "[3, 2, 2, 1]",
        ),
        ("count([[1, 2], [1]], 1), count([[1, 2], [1]], [1]), count([1, 'a'], 2)", "[2, 1, 0]"),
        (
            "any([0, 2]), any(2, 0), any([0, 0]), all([1, 2]), all(0, 1), all(1, 0), all([])",
            "[1, 1, 0, 1, 0, 0, 1]",
        ),
        (
            "mex(2, 0, 1), mex([-1, 0, 2^70]), max('a', 'b'), min([[2], [1, 5]])",
            r#"[3, 1, "b", [1, 5]]"#,
        ),
        (
            "xor(3, 5), xor(-1, 5), xor(2^70 + 3, 2^70 + 5), gcd(-4, 6), gcd(2^70, 12)",
            "[6, -6, 6, 2, 4]",
        ),
    ]);
}

#[test]
fn their_limits_are_exact() {
    let nested = |levels| settled(&format!("{}1{}", "[".repeat(levels), "]".repeat(levels)));
    assert!(nested(32).is_ok());
    assert_eq!(nested(33), Err(Stop::Limit(Limit::Length)));
    let text = |letters| Value::Text(vec!['a'; letters].into());
    let holder =
        |letters| Value::list(vec![Value::list(vec![text(letters)])?, Value::Int(1)]).map(drop);
    assert_eq!([3_999_997, 3_999_998].map(holder), [Ok(()), Err(Stop::Limit(Limit::Length))]);
    // The first is within the limit on length, and so gets as far as that on steps.
    let repeated = |times| settled(&format!("'a' * {times}")).unwrap_err();
    assert_eq!(
        [4_000_000, 4_000_001].map(repeated),
        [Limit::Steps, Limit::Length].map(Stop::Limit)
    );
}

#[test]
fn a_value_counts_the_memory_of_its_digits_and_elements() {
    let extra = |text| settled(text).unwrap().bytes() - size_of::<Value>();
    assert_eq!(
        ["1", "2^798", "'abc'", "['abc']"].map(extra),
        [0, 80 + 100, 12, 12 + size_of::<Value>()]
    );
    assert_eq!(extra("pi"), 120 + 2 * 8192 / 8);
}
