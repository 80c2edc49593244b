//! The laws that every shape obeys. A new shape adds its declarations here.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

use counterplay::internals::domain::{Case, Decimal, Domain, fingerprint};
use counterplay::internals::engine::generate::arrays::ArrayEdges;
use counterplay::internals::engine::generate::large::Large;
use counterplay::internals::engine::generate::mutations::{OF_LARGE, OF_SMALL, mutant};
use counterplay::internals::engine::generate::random::{Random, spread, uniform};
use counterplay::internals::engine::generate::sweep::Sweep;
use counterplay::internals::engine::generate::{Source, bytes, edges, rng_for};
use counterplay::internals::engine::{Plan, Unobserved};
use proptest::prelude::*;
use rand::RngExt;

use crate::common::{cases, domain, planted, seeded};

/// Each with its number of cases, counted by hand.
const SMALL: &[(&str, u64)] = &[
    ("n:-2..2", 5),
    ("(a:0..1 b:0..2)[0..2]", 1 + 6 + 36),
    ("k:0..1; (a:0..1 b:0..1)[0..1]; blank; c:0..1", 2 * 5 * 2),
    ("c:a..e", 5),
    ("p:f64(0.5..0.5000000000000009)", 9),
    ("x:f32(-3e-45..3e-45) y:f64(1e300..1.0000000000000003e300)", 18),
    ("n:0..5 p:0.00..1.00", 6 * 101),
    ("a:1..40 b:1..a", 40 * 41 / 2),
    ("a:1..9 k:0..1 b:1..a-1 c:b..a", 2 * 156),
    ("a:1..6 b:a/2..a/2", 3),
    ("n:0..3; x[n]:-1..1", 1 + 3 + 9 + 27),
    ("n:0..3; x[n-1]:1..n", 1 + 2 + 9),
    ("n:0..2; x[2*n]:0..1; s[n]:a..b", 1 + 4 * 2 + 16 * 4),
    ("r:1..2 c:1..2; g[r][c]:a..b", 2 + 4 + 4 + 16),
    ("r:0..2 c:0..2; g[r][c]:0..1 k:0..1", 2 * (5 + 2 + 4 + 4 + 16)),
    ("n:1..3 q:1..2; (l:1..n r:l..n)[q]", 1 + 1 + 3 + 9 + 6 + 36),
    ("n:0..1 q:1..1; a[n]:0..1; (l:0..n)[q]", 1 + 2 * 2),
    ("n:0..5; x[n]:1..5 distinct sorted", 1 << 5),
    ("n:0..3; x[n]:1..3 sorted", 1 + 3 + 6 + 10),
    ("n:1..6; p[n]:1..n distinct", 1 + 2 + 6 + 24 + 120 + 720),
    ("n:0..2 k:0..3; x[n]:2..k distinct", 4 + (1 + 2) + 2),
    ("n:1..9; (x:0..1 y:0..1)[n] distinct", 4 + 12 + 24 + 24),
    ("n:2..2; (t:1..3 x:0..1)[n] distinct(t) sorted(t)", 3 * 4),
    ("n:2..2; (s[1..2]:a..b)[n] distinct", 6 * 5),
    ("n:1..5; p[i in 2..n]:1..i-1", 1 + 1 + 2 + 6 + 24),
    ("n:1..2; a[n]:1..2; b[i in 1..n]:1..a[i]", 3 + 9),
    ("n:1..3; g[i in 1..n][i]:0..1", 2 + 8 + 64),
    (r##"r:1..2 c:1..2; g[r][c]:".#" where count(g, "#") >= 1"##, 1 + 3 + 3 + 15),
    (r#"s[3..4]:"CP|;" where sum(c == "|" for c in s) == 2"#, 3 * 3 + 6 * 9),
    (r#"s[1..4]:"a ""#, 1 + 1 + 2 + 3),
    ("x[1..2]:0..2; k:0..1", 2 * (3 + 9)),
    (r#"n:1..2 q:1..2; ("+" x:1..2 | "?" l:1..n)[q]"#, 3 + 9 + 4 + 16),
    (r#"q:1..1; (1 x:0..1 | 2 x:0..2 y:0..1 | -1)[q]; "end""#, 2 + 6 + 1),
    ("(x:-1..-1 | x:1..3) k:0..1", 4 * 2),
    ("x:1.0..1.9 padded", 10),
    (r#"h:9..10 padded ~ m:0..11 padded ~ ":" ~ x[1..2]:a..b ~ y:-1..1"#, 2 * 12 * 6 * 3),
    (r#"a:-1..10 ~ op:"+-" ~ b:-0.1..0.1 ~ "%""#, 12 * 2 * 3),
    ("n:0..2; (x:0..1 s[1..2]:a..a)[n] inline; k:0..0", 1 + 4 + 16),
    (r#"(u:1..2 v:1..1)[0..2]; "0 0"; k:0..1"#, 2 * (1 + 2 + 4)),
    ("t:1..2; (blank; (s[1..2]:a..a)[1..2])[t]", 6 + 36),
    (r#"("+" x:0..1 | "?")[1..2]; blank; (k:0..1)[1..1]"#, 2 * (3 + 9)),
    ("n:1..2 m:0..2; (u:1..n v:1..n)[m]", 3 + (1 + 4 + 16)),
    // Catalan's and Motzkin's numbers.
    (r#"s[1..8]:"()" balanced"#, 1 + 2 + 5 + 14),
    (r#"n:2..2; s[2*n]:"()[]" balanced; t[4]:"<>x" balanced"#, 2 * 4 * 9),
    ("n:0..3; g[n][n]:0..1 symmetric", 1 + 2 + 8 + 64),
    (r#"n:1..3; g[n][n]:"01" symmetric zero_diagonal"#, 1 + 2 + 8),
    (r#"g[4][4]:"a " symmetric"#, 4 + 1),
    // Cayley's formula, times the orders and directions of the edges.
    ("n:4..4; (u:1..n v:1..n)[n-1] tree", 16 * 6 * 8),
    ("n:1..6; (u:1..n v:u..n)[n-1] sorted tree", 1 + 1 + 3 + 16 + 125 + 1296),
    ("n:1..2; (u:0..n-1 v:0..n-1 w:1..3)[n-1] tree", 1 + 2 * 3),
    // All graphs, the connected ones, forests, and directed acyclic ones.
    ("n:1..4 m:0..6; (u:1..n v:u+1..n)[m] sorted simple", 1 + 2 + 8 + 64),
    ("n:1..5 m:0..10; (u:1..n v:u+1..n)[m] sorted simple connected", 1 + 1 + 4 + 38 + 728),
    ("n:1..4 m:0..6; (u:1..n v:u..n)[m] sorted acyclic", 1 + 2 + 7 + 38),
    ("n:1..4 m:0..6; (u:1..n v:1..n)[m] sorted simple directed acyclic", 1 + 3 + 25 + 543),
    ("n:1..3 m:0..6; (u:1..n v:1..n)[m] sorted simple directed", 1 + 4 + 64),
    ("t:1..3; (n:1..3; a[n]:0..1)[t] where sum(n) <= 3", (2 + 4 + 8) + (4 + 8 + 8) + 8),
    ("t:1..2; (r:1..2 c:1..2)[t] where sum(r*c) == 4", 1 + 4),
    ("t:1..2; (s[1..3]:a..a)[t] where 3 <= sum(len(s)) < 5", 1 + 2 + 3),
    ("n:1..3 k:3..4; a[n]:1..9 where sum(a) == k", 4 + 7),
    ("n:2..100 where all(n % d > 0 for d in 2..floor(sqrt(n)))", 25),
    (
        "n:1..2; (u:1..3 v:1..3 where u != v)[n]; x[n]:1..4 where all(v % 2 == 0 for v in x)",
        6 * 2 + 36 * 4,
    ),
    // Earlier rows. Intervals are choices of their ends, and steps of at most 1 give Catalan's and Bell's numbers.
    ("n:1..4; (s:prev(e,-1)+1..5 e:s+1..5)[n]", 15 + 15 + 1),
    ("n:0..9 k:3..3; a[n]:0..prev(a,k+1)-1", 1 << 4),
    ("n:2..2; (p:prev(p,0)+0.1..0.4)[n]", 6),
    ("h[1..5]:0..prev(h,-1)+1", 1 + 2 + 5 + 14 + 42),
    ("n:1..5; a[n]:0..max(before(a),-1)+1", 1 + 2 + 5 + 15 + 52),
    ("n:1..3; a[n]:1..2*prev(a,1)", 2 + 6 + 26),
    ("n:1..9; a[n]:1..4-sum(before(a))", 1 + 2 + 4 + 8),
    ("t:2..2; (n:2..2; a[n]:prev(a,0)..1)[t]", 3 * 3),
    ("n:2..2; (k:0..1; (x:0..prev(k,0))[2])[n]", 2 * (1 + 4)),
    ("n:3..3; (x:0..2 where x != prev(x, 0))[n]", 8),
    (
        r#"q:1..6; ("+" | "-" where count(before(choice), "+") > count(before(choice), "-"))[q]"#,
        1 + 2 + 3 + 6 + 10 + 20,
    ),
    (r#"q:4..4; ("on" | "off" where prev(choice, "off") == "on")[q]"#, 5),
    (r#"n:3..3; (w[2]:a..b where prev(w, "aa")[1] == w[0])[n]"#, 8),
    (
        "(t:0..1 k:-1..i-1 where k == -1 or before(t)[k] == 0)[i in 0..2]",
        2 * (2 * 3 + 2 * 2 + 2 + 1),
    ),
    ("n:1..3; (x:1..3 where x not in before(x))[n]", 3 + 6 + 6),
    ("n:0..2 m:0..3; (x:0..2)[n]; y[m]:prev(y,0)+1..prev(x,1)", 2 + 4 * (1 + 2 + 4)),
    ("k:0..3; (x:0..1)[2] where k <= sum(before(x))", 1 + 2 * 2 + 3),
    ("t:2..2; (a[2]:0..1; (x:0..2 where x not in a and a[0] < 2)[1])[t]", 6 * 6),
    ("(s[1..2]:a..a)[2]; (u[1..3]:a..a where u in s)[1]", 1 + 2 + 2 + 1),
    (r#"(1 x:1..1 | 2)[1]; (y:0..1 where y in x)[1]"#, 2),
    // One of a list, in which a value may come twice.
    ("a[2]:5..7 k:a", 3 + 6 * 2),
    ("s[2]:a..b; (c:s)[2]", 2 + 2 * 4),
    ("g[2][2]:a..b; q[1..2]:g", 4 * 2 + 12 * 6),
    ("n:1..3; (s[1..2]:a..a)[n] distinct; (u:s v:s where u < v)[n-1]", 2 + 2),
    ("n:3..3 m:0..3; (s[1]:a..c)[n] distinct; (u:s v:s)[m] simple", 6 * (1 + 6 + 24 + 48)),
    (r#"q:1..3; ("drop" y:before(x) | "add" x:1..2)[q] distinct(y)"#, 2 + 6 + (8 + 6 + 4)),
    (r#"q:2..2; ("new" s[1..2]:a..a | "get" s:before(s))[q]"#, 2 * 3),
    ("(s[1]:a..c t:s)[3] distinct", 6),
    // Words, and fields of alternatives, as keys.
    ("n:1..9; (s[1..2]:a..b p:0..0)[n] distinct(s) sorted(s)", (1 << 6) - 1),
    ("n:2..2; (s[1..2]:a..a t[1..2]:a..a)[n] distinct", 4 * 3),
    ("q:1..3; (1 x:1..2 | 2)[q] distinct(x)", 3 + 7 + 13),
    ("q:2..2; (1 x:1..2 | 2 x:2..3)[q] distinct(x)", 16 - 6),
    ("n:0..3; (l:1..3 r:l..3)[n] disjoint(l,r)", 1 + 6 + 2 * 5 + 6),
    ("(l:1..2 r:1..2 s[1]:a..b)[2] disjoint(l,r,s) distinct(l)", 2 * (4 * 2 + 2)),
    // Big integers, types, the infinities and any character.
    ("x:1e40-12..1e40+3", 16),
    ("x:-10^40-1..2-10^40 y:x..1-10^40", 3 + 2 + 1),
    ("x:1e40..1e40 y:-12..min(x,11)", 24),
    ("a[1..2]:1e40-1..1e40+1 distinct sorted; k:a", 3 + 3 * 2),
    (r#"(x:1e40..1e40+1 ~ "!")[0..2]; "0""#, 1 + 2 + 4),
    ("a:u8 b:bool c:0xf_e..0xff d:1_000..1_000", 256 * 2 * 2),
    ("x:f64(1.7976931348623155e308..inf) y:f32(-inf..-3.4028235e38)", 3 * 2),
    (r#"s[1..2]:"aé😀" t[1..3]:"ä ""#, 12 * 4),
    (r#"s[0..2]:"a \"" c:"\\\n;"; v[0..2]:0..1; k:0..1"#, 13 * 3 * 7 * 2),
];

const LARGE: &[&str] = &[
    "a:1..1e9 b:1..a",
    "n:0..2^64-1 p:f64(0..1)",
    "x:f64 y:f32",
    "n:0..5; x[n]:f32(-1e20..-1e-20) y:f64(1e200..1e300)",
    "a:-9..9 b:max(a,0)..min(a+5,(9))",
    "n:1..100; x[n]:-1e9..1e9",
    "n:1..20 k:1..n; s[n]:a..z; p[k]:1..n",
    "r:1..9 c:1..9; g[r][c]:-9.99..9.99; k:0..r*c-1",
    "n:0..3; x[n]:1..n; y:-2.5..2.5",
    "n:1..40; x[n]:1..1e9 distinct sorted; p[n]:1..n distinct",
    "n:2..40 q:1..9; a[n]:0..9; (u:1..n v:1..n w:1..1e9)[n-1] tree; (x:1..n y:1..n)[q]",
    "n:1..30 m:0..99; (u:1..n v:1..n)[m] simple connected",
    "n:1..30 m:0..99; (u:1..n v:1..n)[m] simple directed acyclic",
    "t:1..9; (n:1..20 m:0..20; (u:1..n v:1..n)[m] simple)[t] where sum(n) <= 40 and sum(m) <= 30",
    "n:2..36 s:2..6; (x:1..s y:1..s)[n] distinct",
    r##"r:1..9 c:1..9; g[r][c]:".#ST" where count(g, "S") == 1 and count(g, "T") == 1"##,
    r#"n:1..9 q:1..30; (t:1..1e9 ("add" s[1..9]:"a..zA..Z\\" | "ask" l:1..n r:l..n))[q] sorted(t)"#,
    r#"s[1..60]:"()[]{}a..z" balanced"#,
    "n:1..9; d[n][n]:0..1e9 symmetric zero_diagonal",
    r#"t:1..9; (a[1..30]:"0..9" ~ op:"+-*" ~ b:-1e9..1e9 x[2]:-9.99..9.99 padded)[t]"#,
    "t:1..5; (blank; n:1..20; (u:1..n v:1..n w:0..9)[1..30] simple)[t]",
    "n:1..30 m:0..50; a[n]:0..9; (u:0..n-1 v:0..n-1 where u != v)[m] distinct",
    "n:1..20; a[n]:-9..1e9 where 5 <= sum(a) <= 1e6",
    "n:1..40; (s:prev(e,0)..1e9 e:s+1..1e9)[n]; h[n]:0..prev(h,0)+1",
    r#"q:1..40; ("add" x:1..1e9 | "drop" y:before(x) | "ask" k:1..len(before(x)))[q] distinct(y)"#,
    "n:2..20 m:0..40; (s[1..4]:a..c p:0..9)[n] distinct(s); (u:s v:s w:1..9)[m] simple connected",
    "l:1..1e100 r:l..1e100 k:i128; x[0..5]:u128",
    "x:f64(any) y:f32(-inf..inf); z[0..9]:f32(any)",
    "s[0..20]:char c:char n:0..3; g[n][n]:char; v[0..9]:i64",
];

const FLAT: &[&str] = &[
    "a:1..9 k:0..1 b:1..a-1 c:b..a",
    "n:0..3; x[n-1]:1..n",
    "n:0..3; x[n]:1..n; m:0..n; y[m/2]:0.0..1.0",
    "r:0..3 c:0..3; g[r][c]:x..z; p:f32(-1..1)",
    "x[0..4]:-2..2; s[1..3]:a..z; g[2][1..2]:0..1",
    "s[0..3]:char c:char; v[3]:f64(any)",
];

fn any_domain() -> impl Strategy<Value = Domain> {
    let specs: Vec<_> = SMALL.iter().map(|(spec, _)| *spec).chain(LARGE.iter().copied()).collect();
    prop::sample::select(specs).prop_map(domain)
}

pub fn assert_valid(domain: &Domain, case: &Case) {
    assert!(domain.contains(case), "{case:?} is not in {domain}");
    assert_eq!(domain.read_input(&domain.write(case)).as_ref(), Ok(case), "{domain}");
    assert_eq!(domain.read(&domain.line(case)).as_ref(), Ok(case), "{domain}");
    for encode in [bytes::encode, bytes::encode_plain] {
        assert_eq!(bytes::decode(domain, &encode(domain, case).unwrap()).as_ref(), Some(case));
    }
}

#[test]
fn a_sweep_has_every_case_once_however_it_is_cut() {
    for (spec, size) in SMALL.iter().copied() {
        let domain = domain(spec);
        let sweep = Sweep::new(&domain, size).expect(spec);
        let all = cases(&sweep, 0..sweep.size());
        all.iter().for_each(|case| assert_valid(&domain, case));
        assert_eq!(
            (sweep.size(), all.iter().collect::<HashSet<_>>().len() as u64),
            (size, size),
            "{spec}"
        );
        let pieces =
            (0..size).step_by(7).flat_map(|first| cases(&sweep, first..size.min(first + 7)));
        assert_eq!(pieces.collect::<Vec<_>>(), all, "{spec}");
        assert!(Sweep::new(&domain, size - 1).is_err(), "{spec}");
    }
}

#[test]
fn a_declaration_prints_as_it_was_written_and_its_edges_are_valid() {
    for spec in SMALL.iter().map(|(spec, _)| *spec).chain(LARGE.iter().copied()) {
        let domain = domain(spec);
        assert_eq!(domain.to_string(), spec);
        let arrays = ArrayEdges::new(&domain);
        let all = [
            edges::of(&domain, |_| Vec::new()),
            edges::ladder(&domain),
            cases(&arrays, 0..arrays.size()),
            cases(&Large::new(&domain, 0), 0..60),
        ]
        .concat();
        assert!(!all.is_empty(), "{spec}");
        all.iter().for_each(|case| assert_valid(&domain, case));
    }
}

#[test]
fn floats_that_are_timed_are_spread_by_their_value() {
    let domain = domain("x:f64(-10..10)");
    let above_five = spread(&domain, 1).take(1000).filter(|case| case[0].to_f64() > 5.0).count();
    assert!((200..300).contains(&above_five), "{above_five}");
}

#[test]
fn the_largest_sizes_are_reached_under_any_rule() {
    for (spec, lengths) in [
        ("n:2..90000 s:2..300; (x:1..s y:1..s)[n] distinct", "n up to 90000, s up to 300"),
        ("n:1..400 m:0..1e5; (u:1..n v:1..n)[m] simple connected", "n up to 400, m up to 79800"),
        (
            "n:1..1e5 m:0..1e5; (u:1..n v:1..n)[m] simple directed acyclic",
            "n up to 100000, m up to 100000",
        ),
        ("t:1..1e4; (n:1..2e5; a[n]:1..1e9)[t] where sum(n) <= 2e5", "t up to 1, n up to 200000"),
        ("r:1..1e5 c:1..1e5; g[r][c]:0..1 where r*c <= 1e6", "r up to 100000, c up to 10"),
        ("n:1..1e5; x[n]:2..1e6 where all(v % 7 > 0 for v in x)", "n = 100000"),
        ("n:1..1e5; (s:prev(e, 0)..1e5 e:s+1..1e5)[n]", "n = 100000"),
        ("n:1..1e5; (t[1..3]:a..z p:0..9)[n] distinct(t)", "n up to 18278, len(t) up to 3"),
        (r#"q:1..1e5; ("add" x:1..1e9 | "drop" y:before(x))[q] distinct(y)"#, "q = 100000"),
        (
            "q:1..1e5; (t:0..1 k:-1..i-1 where k == -1 or before(t)[k] == 0)[i in 0..q-1]",
            "q = 100000",
        ),
        ("m:0..1e5; (l:1..1e5 r:l..1e5 y:1..1e5)[m] disjoint(l, r, y)", "m = 100000"),
        ("x:1..10^100000-1", "digits(x) = 100000"),
    ] {
        let domain = domain(spec);
        let largest = domain.largest_values(&Large::new(&domain, 1).case(0).unwrap());
        assert_eq!(domain.show_lengths(&largest).unwrap(), lengths);
    }
}

#[test]
fn every_strategy_makes_valid_cases_and_the_same_on_any_number_of_cores() {
    for &spec in LARGE {
        let domain = domain(spec);
        let [one, two] = [1, 2].map(|cores| {
            let sum = AtomicU64::new(0);
            let check = planted(spec, |case| {
                sum.fetch_add(fingerprint(case), Ordering::Relaxed);
                !domain.contains(case)
            });
            let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
            let record = pool.install(|| check.run(&Plan::cases(1500), &Unobserved).unwrap());
            assert_eq!(record.findings.counterexample, None, "{spec}");
            (sum.load(Ordering::Relaxed), record.findings.strategies)
        });
        assert_eq!(one, two, "{spec}");
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn what_is_drawn_or_decoded_is_valid(domain in any_domain(), seed: u64, first in 0..2000u64, fuzzed in prop::collection::vec(any::<u8>(), 0..99)) {
        let drawn = cases(&Random::new(&domain, seed), first..first + 8).into_iter().chain(uniform(&domain, seed).take(2));
        let plain = bytes::decode(&domain, &[&fuzzed[..], b"cp:plain"].concat());
        drawn.chain(bytes::decode(&domain, &fuzzed)).chain(plain).for_each(|case| assert_valid(&domain, &case));
    }

    /// A word at its end adds no value to a case, but sends every case through the walk of the shapes.
#[test]
fn a_flat_domain_acts_as_its_shapes_do(spec in prop::sample::select(FLAT), seed: u64, at: prop::sample::Index, value in -3..4i128) {
    let made = [spec.to_string(), format!("{spec}; \"end\"")].map(|spec| domain(&spec)).map(|domain| {
        let (rng, mut spans) = (&mut rng_for(seed, 0), Vec::new());
        let case = domain.build(|span, _| {
            spans.push(format!("{span:?}"));
            Some(rng.random_range(span.range.low..=span.range.high))
        });
        let facts = case.clone().filter(|case| !case.is_empty()).map(|mut case| {
            let (items, at) = (format!("{:?}", domain.items(&case)), at.index(case.len()));
            let of_part = domain.contains(&case[..at]);
            case[at] = value.into();
            (items, of_part, domain.contains(&case))
        });
        (case, spans, facts)
    });
    assert_eq!(made[0], made[1]);
}

#[test] fn a_reduction_is_valid_and_simpler(domain in any_domain(), seed: u64, size in 1..9usize) {
        let from = domain.lay_out(uniform(&domain, seed).next().unwrap()).unwrap();
        for reduced in from.reductions(size).take(40) {
            assert_valid(&domain, &reduced);
            let is_shorter = reduced.len() < from.case.len();
            prop_assert!(is_shorter || domain.has_rules() || from.spans.iter().any(|span| span.positions().is_empty()));
            prop_assert!(!is_shorter || domain.simplicity(&reduced) < domain.simplicity(&from.case));
        }
    }

        #[test]
    fn a_mutant_is_valid(domain in any_domain(), seed: u64) {
        let parents: Vec<_> = uniform(&domain, seed).take(2).collect();
        let made = [OF_SMALL, OF_LARGE].map(|kinds| mutant(&domain, [&parents[0], &parents[1]], kinds, &mut rng_for(seed, 0)));
        made.iter().flatten().for_each(|case| assert_valid(&domain, case));
    }

    #[test]
    fn any_edit_gives_a_valid_case_or_none(domain in any_domain(), seed: u64, at: prop::sample::Index, value in -120..120i128) {
        let from = domain.lay_out(uniform(&domain, seed).next().unwrap()).unwrap();
        prop_assert_eq!(from.edited([]), Some(from.case.clone()));
        from.edited([(at.index(from.case.len()), Decimal::new(value, 1))]).iter().for_each(|case| assert_valid(&domain, case));
    }
}
