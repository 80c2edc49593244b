//! How equations are read, and what is said about those that cannot be.

use counterplay::internals::domain::Domain;
use counterplay::internals::lang::{InputVariable, SourceError, compile, constant, is_reserved};

use super::{assert_values, refusal};
use crate::common::domain;

#[test]
fn texts_comments_and_brackets_are_read_as_python_reads_them() {
    assert_values(&[
        (r"'a\tb\nc\'d'", r#""a\tb\nc'd""#),
        (r#"len("a\x41\t"), '\101\u00e9\U0001F600\\' == 'Aé😀\x5c'"#, "[3, 1]"),
        (r"'\a\b\f\r\v\0' == '\7\10\14\15\13\x00'", "1"),
        ("'a\\\nb'", r#""ab""#),
        ("g(k) = mex(2^j for j in 0..k); g(2)**2, 3^2", "[0, 9]"),
        ("\u{feff}_a_1 = 2; +_a_1 + \\\n 1", "3"),
        ("f(k) =\n\n k + 1\nf(1)", "2"),
        ("(1,), (1), [1], [], (), [1, 2,]", "[[1], 1, [1], [], [], [1, 2]]"),
        ("[(k for k in 1..2)], [k for k in 1..2]", "[[[1, 2]], [1, 2]]"),
        ("[a - b for (a, b) in [(3, 1)]], [b for a, b, c in ['xyz']]", r#"[[2], ["y"]]"#),
        ("1 not in [2], not 1 in [1], not not 5", "[1, 0, 1]"),
        ("[k for k in 0..3 if 0 < k < 3], [k for k in 0..3 if not 0 < k < 3]", "[[1, 2], [0, 3]]"),
        (
            "[k for k in 0..3 if k < 1 or k > 2], [k for k in 0..3 if not (k < 1 or k > 2)]",
            "[[0, 3], [1, 2]]",
        ),
        (
            "sum(k for k in 1..4), prod(k for k in 1..4), min(k for k in 2..4), len(k for k in 2..4)",
            "[10, 24, 2, 3]",
        ),
        (
            "any(k > 3 for k in 1..3), all(k > 0 for k in 1..3), [k for k in 2^63-1..2^63]",
            "[0, 1, [9223372036854775807, 9223372036854775808]]",
        ),
    ]);
}

#[test]
fn an_error_points_at_its_place_and_says_what_to_change() {
    for (text, advice, rest) in [
        ("f(n) = n", "end with an expression", ""),
        (r"1 + 'a\d'", "unknown escape", r"'a\d'"),
        (r"'\x4'", "unknown escape", r"'\x4'"),
        (
            "g(k) = mex(g(a) ^ g(k-1-a) for a in 0..k-1); g(3)",
            "xor(a, b)",
            "^ g(k-1-a) for a in 0..k-1); g(3)",
        ),
        ("g(k) = mex([k]); g(1) ^ 1 != 0", "xor(a, b)", "^ 1 != 0"),
        ("mex([a ^ b for a, b in [(1, 2)]])", "xor(a, b)", "^ b for a, b in [(1, 2)]])"),
        ("2 x", "write * to multiply", "x"),
        ("1 if 2 = 2 else 3", "write ==", "= 2 else 3"),
        ("1 && 2", "write `and`", "&& 2"),
        ("ln(2)", "write log", "ln(2)"),
        ("sum(k for k in range(3))", "a..b", "range(3))"),
        ("f(0) = 1; f(n) = n; f(1)", "a if condition else b", "0) = 1; f(n) = n; f(1)"),
        ("f(a, b) = a; f(1)", "takes 2 arguments, not 1", "f(1)"),
        ("f(p) = p(1 - p); f(1)", "write p*(…)", "p(1 - p); f(1)"),
        ("1 − 2", "ASCII", "− 2"),
        ("1 || 2", "write `or`", "|| 2"),
        ("1 & 2", "for bit k of x", "& 2"),
        ("!1", "write `not x`", "!1"),
        ("1 ? 2 : 3", "a if condition else b", "? 2 : 3"),
        ("1 else 2", "or the end of the line", "else 2"),
        ("(1)(2)", "write * to multiply", "(2)"),
        ("'abc", "no closing quote", "'abc"),
        ("1; 2", "only the last expression", "2"),
        ("1 = 2; 3", "a definition starts with", "= 2; 3"),
        ("1 + for", "expected a number", "for"),
        ("1 +", "expected a number", ""),
        ("[1][]", "expected a number", "]"),
        ("[1][::1:1]", "expected `]`", ":1]"),
        ("[1, k for k in 1..2]", "expected `]`", "for k in 1..2]"),
        ("[1 for in in 1..2]", "expected a name", "in in 1..2]"),
        ("pow(2, 3)", "write a^b", "pow(2, 3)"),
        ("fabs(2)", "write abs", "fabs(2)"),
        ("comb(2, 1)", "write binom", "comb(2, 1)"),
        ("int(2)", "trunc", "int(2)"),
        ("true", "True or False", "true"),
        ("f(p) = g(p); f(1)", "is named g", "g(p); f(1)"),
        ("abs(1, 2)", "takes 1 argument, not 2", "abs(1, 2)"),
        ("max()", "several values, or one sequence", "max()"),
        ("a = 1; a = 2; a", "defined twice", "a = 2; a"),
        ("f(a, b, a) = 1; 1", "two parameters", "a) = 1; 1"),
        ("[a for a, b in [(1, 2, 3)]]", "names 2 values", "[(1, 2, 3)]]"),
        ("[1][::0]", "step 0", "[::0]"),
        ("'a' + 1", "needs another sequence of the same kind, but gets a number", "+ 1"),
        ("1 + 'a'", "needs a number, but gets a text", "+ 'a'"),
        ("[1] * [1]", "needs a number, but gets a list", "* [1]"),
        ("1 < 'a'", "two values of one kind, but gets a text", "< 'a'"),
        ("[1] < 'a'", "two values of one kind, but gets a list", "< 'a'"),
        ("'a' < 1", "two values of one kind, but gets a text", "< 1"),
        ("len(2^70)", "but gets a number", "len(2^70)"),
        ("f(a, b, c) = a + 'x'; f(-1, 2, -3)", "in f(-1, 2, -3)", "+ 'x'; f(-1, 2, -3)"),
        ("f(a, b) = b + 'x'; f([1], -2)", "in f([1], -2)", "+ 'x'; f([1], -2)"),
        ("f(a, b) = b + 'x'; f(1, -2)", "in f(1, -2)", "+ 'x'; f(1, -2)"),
        ("[1, 2][2]", "the first is 0", "[2]"),
        ("f(k) = k + 'a'; f(3)", "in f(3)", "+ 'a'; f(3)"),
        ("gcd(1/2, 2)", "needs a whole number, but gets a fraction", "gcd(1/2, 2)"),
    ] {
        let (message, found) = refusal(text);
        assert!(message.contains(advice), "{text}: {message}");
        assert_eq!(found, rest, "{text}");
    }
    assert!(refusal(&"(".repeat(10_000)).0.contains("nested too deeply"));
    assert!(refusal(&"1+".repeat(10_000)).0.contains("too long"));
}

#[test]
fn a_field_is_no_function_and_no_name_for_a_definition() {
    let fields = [InputVariable { name: "n", is_whole: true, is_sequence: false }];
    let cause = |text| compile(text, &fields).unwrap_err().cause;
    assert!(
        cause("n(2)").contains("n is no function")
            && cause("n = 1; n").contains("a field has this name")
    );
}

#[test]
fn in_a_declaration_a_bracket_after_a_space_opens_a_group_unless_it_follows_a_function() {
    for (spec, fields) in [
        ("m:1..3 n:1..m (u:1..n)[m]", 3),
        ("e:1..3 n:1..e (u:1..n)[e]", 3),
        ("m:1..3 n:1..min (m, 2)", 2),
        ("n:1..2 +\n 1", 1),
    ] {
        assert_eq!(domain(spec).fields().len(), fields, "{spec}");
    }
    assert!("m:1..3 n:1..m(u:1..n)[m]".parse::<Domain>().is_err());
    assert_values(&[("f(k) = k; f (1)", "1")]);
}

#[test]
fn each_limit_on_the_text_is_exact() {
    let is_read = |text: String| compile(&text, &[]).is_ok();
    let padded = |bytes: usize| format!("1{}", " ".repeat(bytes - 1));
    let defined = |count| (0..count).map(|nth| format!("a{nth} = 1;")).collect::<String>() + "1";
    let added = |terms: usize| "1+".repeat(terms - 1) + "1";
    let looped = |clauses| format!("[1 {}]", "for k in 'a' ".repeat(clauses));
    assert_eq!([100_000, 100_001].map(padded).map(is_read), [true, false]);
    assert_eq!([1000, 1001].map(defined).map(is_read), [true, false]);
    assert_eq!([400, 401].map(added).map(is_read), [true, false]);
    assert_eq!([397, 398].map(looped).map(is_read), [true, false]);
}

#[test]
fn the_caret_stays_under_its_place_in_a_long_line() {
    let shown = |text: &str| SourceError::new(text, text.find('!').unwrap(), "why").to_string();
    assert_eq!(shown("one\né\t!x\nthree"), "why\n  é !x\n    ^");
    let (side, kept) = ("a".repeat(100), "a".repeat(69));
    assert_eq!(shown(&format!("{side}!{side}")), format!("why\n  a{kept}!{kept}\n  {:70}^", ""));
}

#[test]
fn a_constant_is_a_small_expression_and_some_words_are_reserved() {
    let value = |text| constant(text, |_, value| Ok(value.to_string()));
    assert_eq!(
        ["2^10 # a comment", "n", "sum(1 for k in 1..10^7)"].map(value),
        [Some("1024".into()), None, None]
    );
    assert_eq!(["else", "sum", "n"].map(is_reserved), [true, true, false]);
}
