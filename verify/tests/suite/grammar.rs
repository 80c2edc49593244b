use counterplay::internals::domain::{Alphabet, Domain, Grid};
use counterplay::internals::engine::generate::random::Random;
use counterplay::internals::games::ruin::{HDU1204, RUIN};
use proptest::prelude::*;

use crate::common::{cases, domain, seeded};

const SPECS: [&str; 9] = [
    "a:1..1e9 b:1..a",
    "n:0..50 p:0.00..1.00",
    "n:1..100; x[n]:-1e9..1e9",
    "r:1..5 c:1..5; g[r][c]:0..9",
    "n:1..20; s[n]:a..c",
    "r:1..3 c:1..3; g[r][c]:A..B; k:0..r*c-1",
    "n:0..3; x[n]:1..n; y:-2.5..2.5",
    "n:0..2^64-1 p:f64(0..1)",
    "a:-9..9 b:max(a,0)..min(a+5,(9))",
];

#[test]
fn a_domain_prints_as_it_was_declared() {
    for spec in SPECS {
        assert_eq!(domain(spec).to_string(), spec);
    }
    assert_eq!(
        domain(" n : 1 .. 2 ^ 3 - 1 ;\n x[ n ]:0..9 ; ").to_string(),
        "n:1..2^3-1; x[n]:0..9"
    );
}

#[test]
fn a_domain_prints_on_one_line_that_declares_it_again() {
    for (spec, printed) in [
        ("\u{feff}n:1..\r\n 5\u{a0}m:1..n\u{feff}+\u{a0}1", "n:1..5 m:1..n+1"),
        ("x:f64(0..(1 if 1 < 2 else 2))", "x:f64(0..(1 if 1<2 else 2))"),
        ("x:f64(0..len('a  b'))", "x:f64(0..len('a  b'))"),
        ("a:1..9 b:1..9 where a <  b\n\tand a % 2", "a:1..9 b:1..9 where a < b and a % 2"),
        ("s[2]:'#a' where s != '\\\n'", "s[2]:'#a' where s != '\\n'"),
    ] {
        let (first, again) = (domain(spec), domain(printed));
        assert_eq!(first.to_string(), printed);
        assert_eq!(first.fields()[0].extent, again.fields()[0].extent, "{spec}");
    }
}

#[test]
fn bounds_give_the_grid_and_the_extent() {
    for (spec, grid, low, high) in [
        ("x:1..2^31-1", Grid::Places(0), 1, 2_147_483_647),
        ("x:-2^2..2+3*4", Grid::Places(0), -4, 14),
        ("x:0..2^3^2", Grid::Places(0), 0, 512),
        ("x:10-3-2..7/2*2", Grid::Places(0), 5, 7),
        ("x:1/2..7/2", Grid::Places(0), 1, 3),
        ("x:0.0..1.000", Grid::Places(3), 0, 1000),
        ("x:1e-4...5", Grid::Places(4), 1, 5000),
        ("p:0.00..1 q:0..1-p", Grid::Places(2), 0, 100),
        ("a:1..5; s[a]:a..z", Grid::Letters(Alphabet::of(b'a'..=b'z')), 0, 25),
        ("a:1..5 c:7..9; s[a]:a..c", Grid::Places(0), 1, 9),
        ("p:f64(0..5e-324)", Grid::Floats(counterplay::internals::domain::Width::Double), 0, 1),
    ] {
        let extent = domain(spec).fields().last().unwrap().extent;
        assert_eq!((extent.grid, extent.low, extent.high), (grid, low, high), "{spec}");
    }
}

#[test]
fn errors_point_at_the_place() {
    let deep = format!("x:0..{}1", "(".repeat(500));
    for (spec, offset, cause) in [
        ("", 0, "expected a field"),
        ("n 1..5", 2, "expected `:`"),
        ("a:1..9 ~ b:1..9", 7, "could not tell where a ends"),
        ("x[2]:1..9 ~ c:a..z", 10, "this joins literals"),
        ("a:-1..9 padded", 8, "integers of 0 or more"),
        ("s[4]:a..z balanced", 10, "both brackets"),
        ("g[2][3]:0..1 symmetric", 13, "square grid"),
        ("(a:1..9)[1..3]; b:1..9", 9, "must end with a literal"),
        ("(a:1..9; b:1..9)[1..3]", 17, "one line each"),
        (r#"(a:0..9)[1..3]; "0""#, 0, "taken for the end"),
        ("a:0..#\n3", 5, "no comments"),
        ("a:0..2#\n-1", 6, "no comments"),
        ("a:0..2\\\n-1", 6, "goes on over line breaks"),
        ("(s[2]:a..z)[1..5]; #", 19, "needs quotes"),
        ("a:0..9 where a > 1 # odd\n and a % 2", 19, "no comments"),
        ("n:1.5", 5, "expected `..`"),
        ("n:1..", 5, "expected a number"),
        ("n:1..5, m:1..5", 6, "expected a space"),
        ("n:1..(5", 7, "expected `)`"),
        ("n:5..1", 2, "no value"),
        ("a:1..9 b:1..cc", 12, "no earlier field is named cc"),
        ("a:1..9 b:a..n", 12, "no earlier field is named n"),
        ("a:1..9 a:1..9", 7, "twice"),
        ("a:0..9 b:1..9/a", 12, "divide by zero"),
        ("x[3]:1..9 y:1..x", 15, "not a single"),
        ("x[0.5]:1..9", 2, "whole number"),
        ("n:1..1e9; x[n]:0..1", 10, "more than 4000000 values"),
        ("x:0..1e-19", 2, "at most 18 decimals"),
        ("x:0.0..1e37", 2, "at most 37 digits"),
        ("x:0..1e999999999", 5, "exponent"),
        ("x:0..9^9^9", 5, "too large"),
        ("n:1..9 x:0..n^200", 12, "exponent"),
        ("x:0..4^(1/2)", 5, "whole number"),
        ("x:0..(9^9999)^9999", 5, "too large"),
        ("x:0..(0.9^128)^128", 5, "too large"),
        ("p:f64(0..2e308)", 9, "past the largest f64"),
        (&deep, 26, "nested too deeply"),
        ("n:1..9 distinct", 7, "needs an array or a group"),
        ("n:1..9; (w:a..z u:1..n v:1..n)[n] tree", 34, "two ends of an edge"),
        ("(x:1..9 y:1..9)[2] sorted(z)", 26, "one number or word of a row"),
        ("(x:1..9)[2] y:1..x", 17, "not a single"),
        ("(x:1..5 | y:5..9)", 10, "could not tell them apart"),
        ("(add x:1..5 | y:5..9)", 5, "needs quotes"),
        ("s[-1..5]:a..z", 2, "at least 0"),
        ("x:u7", 2, "a Rust type"),
        ("x:1..9 y:x", 9, "no list"),
        ("x:1..1e50; a[x]:0..1", 13, "cannot be a length"),
        ("a[3]:0..prev(a)", 8, "as in `prev(x, 0)`"),
        ("a[3]:0..prev(b, 0)", 13, "no field is named b"),
        ("x:0..9 y:0..prev(x, 0)", 12, "in a group around this"),
        ("(x:0..9 y:0..prev(y, x))[3]", 13, "from before the rows"),
        ("(x:0..9 y:0..before(x))[3]", 13, "`max(before(x), 0)`"),
        ("a[999]:1..2*prev(a, 1)", 12, "limit one that grows"),
        ("a[3]:1..9 y:a z:1..y", 19, "use `where`"),
        ("s[3][2]:a..z; (u:s v:s)[2] simple", 27, "must be `distinct`"),
        ("(a[2]:1..9 y:a)[3] distinct(y)", 28, "not one of a list in that row"),
        ("(1 x:1..9 | 2)[3] sorted(x)", 18, "every row must have them"),
        ("(x:0..9 where prev(x, 0) % 2 < m)[3]", 31, "m"),
        ("x[1..5]:0..9 k:1..9", 13, "end of its line"),
        ("s[5]:a..zA..Z", 10, "in quotes"),
        (r#"s[5]:"a-z""#, 5, "write a range as a..z"),
        ("n:1..9 where m % 2 == 0", 13, "m"),
        ("n:1..9 where len(n) > 0", 7, "needs a list"),
    ] {
        let error = spec.parse::<Domain>().unwrap_err();
        assert!(error.cause.contains(cause) && error.offset == offset, "{spec}: {error:?}");
    }
    let shown = "n:1..x\u{1b}".parse::<Domain>().unwrap_err().to_string();
    assert_eq!(shown, "expected a space or `;` after the field\n  n:1..x \n        ^");
}

#[test]
fn input_replaces_only_the_named_fields() {
    let replaced = HDU1204.domain(Some("q:0.0..1.0 p:0..1 m:0..n")).unwrap();
    assert_eq!(replaced.to_string(), "n:0..50 m:0..n p:0..1 q:0.0..1.0");
    for outside in [
        "x:0..1",
        "p:0..2",
        "n:-1..5",
        "n:0..5.0",
        "m:n-1..n",
        "n:0..2^64",
        "p:f64(0..1)",
        "n[2]:0..1",
        "n:a..c",
        "n:0..m",
    ] {
        assert!(HDU1204.domain(Some(outside)).is_err(), "{outside}");
    }
    assert!(RUIN.domain(Some("p:0.00..1.00 q:f64(0..1e-300)")).is_ok());
}

#[test]
fn cases_are_laid_out_in_lines() {
    for (spec, typed, text) in [
        (SPECS[1], "7 0.50", "7 0.5"),
        (SPECS[3], "2 3; 1 2 3 4 5 6", "2 3\n1 2 3\n4 5 6"),
        (SPECS[5], "2 2 AB BA 3", "2 2\nAB\nBA\n3"),
        (SPECS[6], "0 -.5", "0\n\n-0.5"),
        (SPECS[7], "1 0.1000000000000000055511", "1 0.1"),
        (SPECS[7], "1 3e-300", "1 3e-300"),
        ("k:1..9 s[2]:a..c t[2]:a..c", "1 ab ca", "1 ab ca"),
        ("n:0..9 q:1..9; a[n]:0..9; (l:0..n r:l..n)[q]", "0 1 0 0", "0 1\n\n0 0"),
        ("t:2..2; (n:0..1; a[n]:0..9)[t]", "2 0 0", "2\n0\n\n0\n"),
        ("n:1..9; p[i in 2..n]:1..i-1; k:0..1", "1 0", "1\n\n0"),
        ("m:0..9 (u:1..9 v:1..9)[m] k:0..1", "2 1 2 3 4 0", "2\n1 2\n3 4\n0"),
        ("m:0..9 (u:1..9 v:1..9)[m] k:0..1", "0 1", "0\n1"),
        ("r:0..2 c:0..2; g[r][c]:0..1; k:0..1", "0 2 1", "0 2\n1"),
        ("r:0..2 c:0..2; g[r][c]:0..1; k:0..1", "2 0 1", "2 0\n\n\n1"),
        ("m:0..9; (u:1..9 v:1..9)[m]; k:0..1", "0 1", "0\n1"),
        ("tree:1..2 where:1..2 sorted[1]:0..1", "1 2 0", "1 2 0"),
        ("x:-1e50..1e50 y:u128", "-1e40 007", "-10000000000000000000000000000000000000000 7"),
        ("x:f64(any) y:f32(-inf..0)", "NaN -Infinity", "nan -inf"),
        ("(s[1..3]:a..z)[2] distinct; u:s", "ab c; c", "ab\nc\nc"),
        ("s[0..3]:char t[0..1]:a..z; v[0..1]:0..1", r#""é\u{20}" ""; []"#, "\"é\\u{20}\" \"\"\n[]"),
        (r##"r:2..2; g[r][2]:".#|""##, r"2 \#\| #.", "2\n#|\n#."),
    ] {
        let domain = domain(spec);
        assert_eq!(domain.write(&domain.read(typed).unwrap()), text);
    }
}

#[test]
fn a_case_outside_the_domain_is_refused_with_the_cause() {
    for (spec, text, cause) in [
        (SPECS[0], "5", "b is missing"),
        (r#"s[4]:"()[]" balanced"#, "([)]", "it breaks the rule `balanced`"),
        ("g[2][2]:0..1 symmetric", "0 1; 0 0", "it breaks the rule `symmetric`"),
        (r#"h:0..23 ~ ":" ~ m:0..59"#, "7.5", "`.` stands where `:` is due"),
        (SPECS[0], "5 6", "b = `6` is not in b:1..a"),
        (SPECS[0], "5 4 3", "`3` is one value too many"),
        ("x[2]:1..9 distinct", "1 1", "it breaks the rule `distinct`"),
        ("x[2]:1..9 y:x", "1 2 3", "it breaks the rule `y:x`"),
        ("x:1..1e40", "2e40", "it breaks the rule `x:1..1e40`"),
        ("x:f64(0..inf)", "nan", "x = `nan` is not in x:f64(0..inf)"),
        ("(u:1..3 v:1..3)[2] tree", "1 2 2 1", "it breaks the rule `tree`"),
        ("(n:1..9)[2] where sum(n) < 5", "2 3", "it breaks the rule `sum(n) < 5`"),
        (r#"("+" x:1..9 | "?")"#, "- 1", "`-` stands where one of the alternatives is due"),
        (SPECS[1], "5 0.125", "p = `0.125` is not in p:0.00..1.00"),
        (SPECS[4], "2 abc", "s = `abc` is not in s[n]:a..c"),
        (SPECS[7], "1 1.000000000000001", "p = `1.000000000000001` is not in p:f64(0..1)"),
    ] {
        assert_eq!(domain(spec).read(text).unwrap_err().to_string(), cause);
    }
}

#[test]
fn simpler_means_what_the_manual_says() {
    let ascending = |spec, texts: &[&str]| {
        let domain = domain(spec);
        let keys = texts.iter().map(|text| domain.simplicity(&domain.read(text).unwrap()));
        assert!(keys.is_sorted_by(|a, b| a < b), "{texts:?}");
    };
    let numbers = ["1 0.01", "2 1 2", "2 1 -2", "2 -1 2", "2 2 1", "2 9 9", "2 0 0.50", "2 0 0.01"];
    ascending("n:1..2; x[n]:-9.00..9.00", &numbers);
    ascending("s[2]:a..z", &["az", "ba"]);
    ascending("p:f64(0..1) q:f64(0..1)", &["1 0.9", "0.1 1e-300", "1e-300 0.2", "0 1e-301"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_capped_domain_reads_back(spec in prop::sample::select(&SPECS[..]), cap in 1..50u32, seed: u64) {
        let whole = domain(spec);
        let capped = whole.capped(&cap.into()).unwrap();
        let again = domain(&capped.to_string());
        for case in cases(&Random::new(&whole, seed), 0..60) {
            prop_assert_eq!(again.contains(&case), capped.contains(&case));
        }
    }
}
