//! Which numbers of an answer can only be whole. A tolerance must not loosen those.

use counterplay::internals::domain::binding;
use counterplay::internals::lang::{Code, Form, Machine, Precision, Value, compile};

use super::BUDGET;
use crate::common::domain;

fn code(text: &str) -> Code {
    compile(text, &binding::variables(&domain("n:1..9 p:0.0..1.0; a[n]:1..9; s[n]:a..z"))).unwrap()
}

/// `c` for each count of the value, and `r` for each real number.
fn kinds(value: &Value, form: &Form) -> String {
    match value {
        Value::List(list) => list
            .items
            .iter()
            .enumerate()
            .map(|(nth, item)| kinds(item, form.element(nth)))
            .collect(),
        _ => if form.is_real { "r" } else { "c" }.into(),
    }
}

#[test]
fn a_number_is_a_count_unless_something_could_make_it_a_fraction() {
    for (text, expected) in [
        ("1, 1.0, n, p, 4/2, 4.5//2, -1, -1.0", "crcrrccr"),
        ("1 + 2*3 % 2, 1 + 2.0, 2.0 * 1, 2^2, 2^-1, 2 - -1", "crrcrc"),
        ("1 if 1.5 else 2, 1 if 1 else 2.0, 1 or 2.0, 1.0 and 2, 1.0 < 2", "crrrc"),
        ("floor(p), sqrt(4), abs(-1), abs(1.0), sum([1, 2]), sum([1, 2.0]), len([1.0])", "crcrcrc"),
        (
            "max(1, 2), max(1.0, 2), min([1, 2]), min([1, 2.0]), numbered(1), numbered(1.0)",
            "crcrcr",
        ),
        ("max([(1, 2.0), (3, 4.0)]), min((1.0, 2), (3.0, 4))", "crrc"),
        ("sorted([1, 2.0]), sorted([2, 1]), [1, 2.0][::-1], [1, 2][:]", "rrccrrcc"),
        ("x = (1, 2.0); x[0], x[1], x[n], x[-1]", "crrr"),
        ("[1, 2.0] + [3], [1] + [2.0 for k in 1..2]", "crccrr"),
        ("x = [1, 2.0]; x + [3], x * 1, 2 * [1]", "rrrrrcc"),
        ("[k for k in 1..2], [k for k in [1, 2.0]], [(b, a) for a, b in [(1, 2.0)]]", "ccrrrc"),
        ("f(k) = k; g(k) = k; f(1), f(1.0), g(1)", "rrc"),
        ("f(k) = (1, 1) if k else g(k); g(k) = (h(k), 1); h(k) = k/1; f(1)", "rc"),
        ("f(k, x) = x if k == 0 else f(k - 1, x/1); f(0, 1)", "r"),
        ("(1 if 1 else [2.0]), ([1] if 1 else 2.0), ([1, 1] if 1 else [2.0])", "ccrc"),
        ("1, 1, 1, 1, 1, 1, 1, 1, 1, 1.0", "ccccccccrr"),
        ("[[[1, 1.0]], [[1]]]", "crc"),
        ("[[[[1, 1.0]], [[1]]]]", "rrc"),
        ("[[[[1, 1.0]]] for k in 1..1]", "rr"),
        ("(1.0 if 1 else [1]) + 1", "r"),
    ] {
        let code = code(text);
        let form = code.answer.clone();
        let value =
            Machine::new(code.into(), Precision::FRACTIONS).run(BUDGET, |_, _| Ok(()), &|| false);
        assert_eq!(kinds(&value.unwrap(), &form), expected, "{text}");
    }
}

#[test]
fn a_field_is_whole_or_a_sequence_as_it_is_declared() {
    let domain = domain(r#"n:1..9 p:0.0..1.0 c:a..z; x[n]:0.0..1.0; (1 | 2); ("a" | "b")"#);
    let all = binding::variables(&domain);
    let kinds = Vec::from_iter(all.iter().map(|field| (field.is_whole, field.is_sequence)));
    assert_eq!(
        kinds,
        [(true, false), (false, false), (true, true), (false, true), (true, false), (true, true)]
    );
}

#[test]
fn the_code_knows_whether_it_numbers_its_answer_or_has_a_branch_cut() {
    let flags = |text| (code(text).is_numbered, code(text).has_branch_cut);
    assert_eq!(flags("abs(n), abs(n)"), (false, false));
    assert_eq!(flags("numbered(1), numbered(1), abs(n)"), (true, false));
    assert_eq!(flags("atan2(n, p), atan2(n, p), abs(n)"), (false, true));
}
