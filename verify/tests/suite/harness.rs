//! The library, through its public names alone.

use std::sync::atomic::{AtomicU64, Ordering};

use counterplay::domain::Decimal;
use counterplay::{Counterexample, Game, Harness, Kind, SetupError, Smallest, Tolerance};
use counterplay_core::ruin::fast;

fn caught(harness: Harness) -> Counterexample {
    harness.without_saved_cases().test(100_000).unwrap_err().0.findings.counterexample.unwrap()
}

fn refusal(harness: Harness) -> String {
    let messages = [harness.test(9).err(), harness.exhaust().err(), harness.fuzz(b"any").err()]
        .map(|error| error.unwrap().setup_error().unwrap().to_string());
    assert!(messages.iter().all(|message| *message == messages[0]));
    messages[0].clone()
}

fn rough_root(n: u64) -> u64 {
    (n as f64).sqrt() as u64
}

#[test]
fn a_function_is_held_to_its_reference_and_named_in_the_report() {
    let harness =
        Harness::of("n:0..1e18", rough_root).equals(|n: u64| n.isqrt()).without_saved_cases();
    let report = format!("{:?}", harness.test(1000).unwrap_err());
    let start = "FAIL  rough_root on n:0..1e18: wrong answer\n  input      4503599761588224\n  expected   67108864\n  got        67108865\n";
    assert!(report.contains(start), "{report}");
    let right = Harness::of("n:0..1e15", rough_root).equals(|n| n.isqrt()).without_saved_cases();
    let findings = right.test(100_000).unwrap().findings;
    assert_eq!((findings.cases, findings.exhaustive), (100_000, false));
}

#[test]
fn a_property_sees_the_input_and_the_answer_and_may_assert() {
    let dedup = |(_, mut x): (usize, Vec<i64>)| {
        x.sort_unstable();
        x.dedup();
        x
    };
    let of = || Harness::of("n:0..50; x[n]:-9..9", dedup);
    let found = caught(of().satisfies(|(_, x), sorted| sorted.len() == x.len()));
    assert_eq!((&*found.case, &*found.got, found.smallest), ("2; 0 0", "[0]", Smallest::Proved));
    let found = caught(of().satisfies(|_, sorted| {
        assert!(sorted.len() < 3, "too long");
        true
    }));
    assert_eq!((found.kind, &*found.case), (Kind::WrongAnswer, "3; 0 1 -1"));
    assert!(found.detail.unwrap().ends_with("too long"));
    of().satisfies(|_, sorted| sorted.is_sorted()).without_saved_cases().test(10_000).unwrap();
}

#[test]
fn every_type_gets_the_declared_values() {
    type All = (
        i8,
        u128,
        bool,
        char,
        f64,
        Decimal,
        usize,
        String,
        Vec<u8>,
        Vec<Vec<i16>>,
        Vec<String>,
        Vec<Vec<u8>>,
    );
    let spec = "a:-128..-128 b:1e36..1e36 t:1..1 c:q..q p:0.1..0.1 d:0.25..0.25 n:2..2 s[n]:z..z u[1]:A..A g[n][1]:-5..-5 w[1][n]:k..k e[n][0]:1..1";
    let shown = |(a, b, t, c, p, d, n, s, u, g, w, e): All| {
        format!("{a} {b} {t} {c} {p} {d} {n} {s} {u:?} {g:?} {w:?} {e:?}")
    };
    let right = format!(
        r#"-128 {} true q 0.1 0.25 2 zz [65] [[-5], [-5]] ["kk"] [[], []]"#,
        10u128.pow(36)
    );
    let record = Harness::of(spec, shown).equals(|_| right.clone()).without_saved_cases().exhaust();
    assert_eq!(record.unwrap().findings.cases, 1);
}

#[test]
fn a_type_that_cannot_hold_its_field_is_an_error_that_names_it() {
    fn refused<I: counterplay::Input + 'static>(spec: &str) -> String {
        refusal(Harness::of(spec, |_: I| ()).equals(|_| ()))
    }
    assert_eq!(refused::<u8>("n:0..256"), "u8 cannot hold every value of the field n:0..256");
    for (message, part) in [
        (refused::<(i8, u64)>("a:0..9 b:a-1..9"), "u64 cannot hold every value of the field b:"),
        (refused::<i64>("p:0.0..1.0"), "field p:"),
        (refused::<f64>("n:0..2^53+1"), "field n:"),
        (refused::<bool>("t:0..2"), "field t:"),
        (
            refused::<(u8, Vec<u8>)>("n:0..9; x[n]:-1..1"),
            "Vec<u8> cannot hold every value of the field x[n]",
        ),
        (refused::<(u8, Vec<u8>)>("n:0..9; g[n][n]:0..1"), "field g[n][n]"),
        (refused::<(u8, u8)>("n:0..9; x[n]:0..1"), "field x[n]"),
        (refused::<String>("x[3]:0..1"), "String cannot"),
        (refused::<Vec<u8>>("n:0..9; x[n]:0..1"), "one value for each field: n, x"),
        (refused::<u8>("n:0.."), "expected a number"),
    ] {
        assert!(message.contains(part), "{message}");
    }
    let endless =
        Harness::of("n:0..1e18", |n: u64| n).equals(|n| n).without_saved_cases().exhaust();
    assert!(matches!(endless.unwrap_err().setup_error(), Some(SetupError::TooLarge(_))));
}

#[test]
fn a_panic_is_a_shrunk_counterexample() {
    let sum = |(a, b): (u32, u32)| u64::from(a.checked_add(b).expect("it overflows"));
    let found =
        caught(Harness::of("a:0..3e9 b:0..3e9", sum).equals(|(a, b)| u64::from(a) + u64::from(b)));
    assert_eq!((found.kind, &*found.case), (Kind::Crash, "1294967296 3000000000"));
    assert!(
        found.got.contains("harness.rs") && found.got.ends_with(": it overflows"),
        "{}",
        found.got
    );
}

#[test]
fn a_reference_that_panics_or_wavers_accuses_nobody() {
    let (calls, of) = (AtomicU64::new(0), || Harness::of("n:0..99", |n: u64| n));
    for (harness, reason) in [
        (of().equals(|n| n + [0; 50][n as usize]), "the reference failed on `50`"),
        (of().equals(|n| n + calls.fetch_add(1, Ordering::Relaxed)), "differently from run to run"),
    ] {
        let report = harness.without_saved_cases().test(1000).unwrap_err();
        assert!(report.kind().is_none() && report.to_string().contains(reason), "{report}");
    }
}

#[test]
fn a_nan_equals_only_a_nan() {
    let of = || Harness::of("x:-1.0..1.0", |x: f64| vec![x.sqrt()]);
    assert!(of().equals(|x| vec![x.sqrt()]).without_saved_cases().exhaust().is_ok());
    assert_eq!(caught(of().equals(|x| vec![x.abs().sqrt()])).case, "-1");
}

#[test]
fn a_failure_is_saved_and_met_first_from_then_on() {
    let folder = tempfile::tempdir().unwrap();
    let is_rare = |n: u64| n % 1_000_003 == 777_777;
    let harness = |spec| Harness::of(spec, is_rare).equals(|_| false).case_dir(folder.path());
    assert!(harness("n:0..1e18").test(10).is_ok());

    // The tag and the scale of a plain value, then its bytes.
    let artifact = [&[0, 0], &777_777u64.to_le_bytes()[..]].concat();
    assert_eq!(harness("n:0..1e18").fuzz(&artifact).unwrap_err().kind(), Some(Kind::WrongAnswer));
    for spec in ["n:0..1e18", "k:1..2^40"] {
        let found = harness(spec).test(10).unwrap_err().0.findings;
        assert_eq!(
            (found.counterexample.unwrap().case, found.saved.unwrap().replayed > 0),
            ("777777".into(), true)
        );
    }
    assert!(harness("n:0..9").test(10).is_ok());
}

#[test]
fn a_fuzzers_failure_is_shrunk() {
    let harness =
        Harness::of("n:0..1e18", |n: u64| n > 12_345).equals(|_| false).without_saved_cases();
    assert!(harness.fuzz(&[]).is_ok());
    let found = harness.fuzz(&[0, 0, 1, 2, 3, 4, 5]).unwrap_err().0.findings.counterexample;
    assert_eq!(found.unwrap().case, "12346");
}

#[test]
fn a_damaged_case_file_is_an_error_and_stays() {
    let folder = tempfile::tempdir().unwrap();
    let harness = Harness::of("n:0..9", |n: u8| n > 3).equals(|_| false).case_dir(folder.path());
    harness.test(10).unwrap_err();
    let file = std::fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&file, "4\nfour\n").unwrap();
    assert!(
        harness.test(10).unwrap_err().to_string().contains("line 2: n = `four` is not a number")
    );
    assert_eq!(std::fs::read_to_string(file).unwrap(), "4\nfour\n");
}

fn forgets_the_broke_player(n: u64, m: u64, p: f64, q: f64) -> f64 {
    if n == 0 { f64::NAN } else { fast::chance(n, m, p, q).unwrap() }
}

#[test]
fn a_failure_of_ruin_unwraps_to_its_report() {
    let harness = Harness::ruin(forgets_the_broke_player).without_saved_cases();
    let report = format!("{:?}", harness.test(1000).unwrap_err());
    assert!(
        report.contains("FAIL  the function on ruin: not a number\n  input      0 0 0 0\n"),
        "{report}"
    );
    assert_eq!(harness.fuzz(&[]).unwrap_err().kind(), Some(Kind::NotANumber));
    assert!(harness.fuzz(&[0, 0, 1]).is_ok());
    assert_eq!(harness.test(0).unwrap_err().kind(), None);
}

#[test]
fn a_domain_can_be_narrowed_but_not_widened() {
    let harness =
        Harness::ruin(forgets_the_broke_player).without_saved_cases().over("n:1..50").unwrap();
    assert!(harness.test(1000).is_ok() && harness.fuzz(&[]).is_ok());
    assert!(harness.over("n:0..50").is_err());
}

#[test]
fn the_bound_in_ulps_is_the_users() {
    let nudged = |n, m, p, q| fast::chance(n, m, p, q).unwrap().next_up().next_up().next_up();
    let passes =
        |ulps| Harness::ruin_within(ulps, nudged).unwrap().without_saved_cases().test(1000).is_ok();
    assert_eq!([2, 4].map(passes), [false, true]);
}

#[derive(Clone)]
struct TakeOne;

impl Game for TakeOne {
    type Position = u64;

    fn moves(&self, heap: u64) -> impl Iterator<Item = u64> {
        heap.checked_sub(1).into_iter()
    }
}

#[test]
fn a_game_keeps_its_memo_and_cases_beyond_its_budget_are_no_pass() {
    let game = |spec| {
        Harness::game(TakeOne, spec, |&heap| heap, |heap| heap % 2 == 1)
            .unwrap()
            .without_saved_cases()
    };
    assert!(game("n:0..9999").budget(1).exhaust().is_ok());
    assert!(game("n:100..102").budget(100).test(3).is_ok());
    let report = game("n:100..102").budget(99).test(3).unwrap_err();
    assert!(
        report.kind().is_none() && report.to_string().contains("no case was judged"),
        "{report}"
    );
    let report = game("n:0..1e9").budget(1000).test(300).unwrap_err();
    assert!(report.kind().is_none() && report.to_string().contains("could not judge"), "{report}");
}

#[test]
fn a_position_may_be_made_from_the_values_as_they_are_written() {
    let sum = |case: &[Decimal]| case.iter().map(|value| value.whole::<u64>()).sum();
    let found = caught(Harness::game(TakeOne, "a:0..9 b:0..9", sum, |heap| heap == 1).unwrap());
    assert_eq!((&*found.case, &*found.expected), ("0 3", "the mover wins"));
}

#[test]
fn equations_find_where_binets_formula_gives_out() {
    let binet = |n: u32| (((1.0 + 5f64.sqrt()) / 2.0).powf(n.into()) / 5f64.sqrt()).round() as u64;
    let held =
        |spec| Harness::of(spec, binet).exactly("F(k) = k if k < 2 else F(k-1) + F(k-2); F(n)");
    let found = caught(held("n:0..80"));
    assert_eq!((&*found.case, &*found.expected), ("71", "308061521170129"));
    assert!(held("n:0..70").without_saved_cases().test(100).unwrap().findings.exhaustive);
}

#[test]
fn equations_take_typed_answers_and_leave_undefined_cases_out() {
    let divide = |(a, b): (i32, i32)| (a.div_euclid(b), f64::from(a) / f64::from(b), "ok");
    let held =
        |equations| Harness::of("a:-9..9 b:0..9", divide).exactly(equations).without_saved_cases();
    assert_eq!(held("a // b, a / b, 'ok'").exhaust().unwrap().findings.undefined, 19);
    assert_eq!(caught(held("a // b, a / b + 1e-16, 'ok'")).case, "0 1");
    assert_eq!(caught(held("a // b, a / b")).kind, Kind::WrongAnswer);
    assert!(held("a // c").test(1).unwrap_err().to_string().contains("named c"));
    assert_eq!(held("[a][b]").test(100).unwrap_err().kind(), Some(Kind::Crash));
}

#[test]
fn groups_and_choices_are_typed_values() {
    let tree = "n:2..300; (u:1..n v:1..n w:1..9)[n-1] tree";
    let by_rows = Harness::of(tree, |(_, edges): (usize, Vec<(usize, usize, u8)>)| edges.len());
    by_rows.equals(|(n, _)| n - 1).without_saved_cases().test(500).unwrap();
    let by_fields =
        Harness::of(tree, |(_, u, v, _): (usize, Vec<u32>, Vec<u32>, Vec<u8>)| u[0] * v[0]);
    by_fields.exactly("u[0] * v[0]").without_saved_cases().test(500).unwrap();

    type Query = (String, Option<i64>, Option<(i64, i64)>);
    let total = |(_, queries): (u8, Vec<Query>)| -> i64 {
        let own =
            |(word, x, range): Query| x.or(range.map(|(l, r)| l - r)).unwrap_or(word.len() as i64);
        queries.into_iter().map(own).sum()
    };
    Harness::of(r#"q:1..9; ("+" x:1..9 | "?" l:1..9 r:l..9 | "stop")[q]"#, total)
        .exactly(r#"sum(x) + sum(l) - sum(r) + 4 * count(choice, "stop")"#)
        .without_saved_cases()
        .test(2000)
        .unwrap();

    let apart =
        Harness::of("n:1..9; a[n]:0..9; b[n]:0..9", |(_, rows): (u8, Vec<(u8, u8)>)| rows.len());
    assert!(apart.equals(|_| 0).test(9).unwrap_err().to_string().contains("a[n]:0..9"));
}

#[test]
fn a_function_meets_the_ends_of_its_types() {
    let input = |harness| caught(harness).case;
    let remainder = Harness::of("a:i128 b:i128 where b != 0", |(a, b): (i128, i128)| a % b);
    assert_eq!(input(remainder.satisfies(|_, _| true)), format!("{} -1", i128::MIN));
    let narrowed = Harness::of("n:u128", |n: u128| n.min(12_345 << 70)).exactly("n");
    assert_eq!(input(narrowed), ((12_345u128 << 70) + 1).to_string());
    let accepts = |declaration| {
        Harness::of(declaration, |rate: f64| rate > 0.0)
            .equals(|rate| rate.is_finite() && rate > 0.0)
    };
    assert_eq!(input(accepts("rate:f64(-inf..inf)")), "inf");
    assert_eq!(input(Harness::of("x:f32(any)", |x: f32| x.max(0.0) >= x).equals(|_| true)), "nan");
    assert_eq!(input(Harness::of("x[0..9]:0..9", |x: Vec<u8>| x[0]).satisfies(|_, _| true)), "[]");
    let first = Harness::of("s[1..9]:char", |s: String| s[..1].len());
    assert_eq!(input(first.satisfies(|_, _| true)), r#""\u{80}""#);
    let names = Harness::of("(s[1..3]:a..z)[3] distinct; u:s", |(s, u): (Vec<String>, String)| {
        s.contains(&u)
    });
    names.equals(|_| true).without_saved_cases().test(2000).unwrap();
    assert!(refusal(Harness::of("n:u128", |n: i128| n).equals(|n| n)).contains("cannot hold"));
}

fn holds(harness: Harness) -> bool {
    let result = harness.without_saved_cases().test(2000);
    assert!(result.as_ref().err().is_none_or(|error| error.kind().is_some()), "{result:?}");
    result.is_ok()
}

#[test]
fn equations_tell_one_shape_from_another() {
    let split = || Harness::of("n:0..9", |n: u32| vec![vec![n], vec![n + 1, n + 2]]);
    let found = caught(split().exactly("[[n, n+1], [n+2]]"));
    assert_eq!([found.expected, found.got], ["[[0, 1], [2]]", "[[0], [1, 2]]"]);
    assert!(holds(split().exactly("[[n], [n+1, n+2]]")) && holds(split().exactly("[n, n+1, n+2]")));
    let pair = || Harness::of("n:0..9", |n: u32| (vec![n], Vec::<u32>::new()));
    assert!(holds(pair().exactly("([n], [])")) && !holds(pair().exactly("([], [n])")));
    assert!(!holds(Harness::of("n:0..9", |_: u32| vec![Vec::<u32>::new()]).exactly("[]")));
    let words = || Harness::of("n:0..9", |_: u32| ["a b", "c"]);
    assert!(
        holds(words().exactly(r#"["a b", "c"]"#)) && !holds(words().exactly(r#"["a", "b c"]"#))
    );
    assert!(!holds(Harness::of("n:0..9", |_: u32| " a").exactly(r#""a""#)));
}

#[test]
fn ordinary_signatures_are_taken_as_they_are() {
    fn total(x: &[i64]) -> i64 {
        x.iter().sum()
    }
    assert!(holds(
        Harness::of("x:f64(1..9) y:f64(1..9)", f64::hypot).within_ulps(1, "hypot(x, y)")
    ));
    assert!(holds(Harness::of("x[0..9]:i32", total).equals(|x| x.iter().rev().sum())));
    assert!(holds(
        Harness::of("s[0..9]:char n:0..3", str::repeat).equals(|s, n| vec![s; n].concat())
    ));
    assert!(holds(Harness::of("x[3]:0..9", |x: [u8; 3]| x[2]).exactly("x[2]")));
    assert!(
        refusal(Harness::of("x[2..3]:0..9", |x: [u8; 3]| x[2]).never_panics())
            .contains("[u8; 3] cannot hold")
    );
    let sum = || Harness::of("a:u8 b:u8", u8::checked_add);
    assert!(holds(sum().exactly("a + b if a + b < 256 else none")));
    assert_eq!(caught(sum().exactly("a + b if a + b < 257 else none")).got, "none");
    assert_eq!(caught(sum().exactly("a + b if a + b < 255 else none")).expected, "none");
    assert!(holds(
        Harness::of("n:0..300", |n: u32| u8::try_from(n)).exactly("n if n < 256 else none")
    ));
    assert_eq!(
        caught(Harness::of("a:-9..9 b:-9..9", |a: i32, b: i32| a / b).never_panics()).case,
        "0 0"
    );
    assert!(
        sum()
            .never_panics()
            .without_saved_cases()
            .test_for(std::time::Duration::from_secs(60))
            .unwrap()
            .findings
            .exhaustive
    );
}

#[test]
fn a_tolerance_passes_what_lies_within_it_and_no_more() {
    let off = || Harness::of("x:f64(100..200)", |x: f64| Some((x * (1.0 + 1e-7), 1)));
    for (tolerance, is_met) in [
        (Tolerance::Relative(2e-7), true),
        (Tolerance::Relative(0.9e-7), false),
        (Tolerance::Absolute(2.1e-5), true),
        (Tolerance::Absolute(1.9e-5), false),
        (Tolerance::Ulps(1 << 30), true),
        (Tolerance::Ulps(1 << 29), false),
    ] {
        assert_eq!(holds(off().close_to("(x, 1)", tolerance)), is_met, "{tolerance:?}");
        assert_eq!(
            holds(off().close_to(|x: f64| Some((x, 1)), tolerance)),
            is_met,
            "{tolerance:?}"
        );
        assert!(!holds(off().close_to(|x: f64| Some((x, 2)), tolerance)));
    }
    let mixed = Harness::of("x:f64(1..2)", |x: f64| (x, (x as f32).next_up()));
    assert!(holds(mixed.within_ulps(1 << 30, "(x, x)")));
    let plus_zero =
        |tolerance| Harness::of("x:f64(any)", |x: f64| x + 0.0).close_to(|x: f64| x, tolerance);
    assert!(holds(plus_zero(Tolerance::Ulps(0))));
    assert_eq!(caught(plus_zero(Tolerance::Bits)).case, "-0");
    assert!(refusal(plus_zero(Tolerance::Relative(f64::NAN))).contains("below 1"));
}

#[test]
fn a_constant_in_a_fuzzers_bytes_is_that_value() {
    let uncalled = |_: i64, _: u32, _: f64, _: char| -> u8 { unreachable!() };
    let harness = Harness::of("a:i64 b:1000..1e9 x:f64(-9..9) c:m..z", uncalled)
        .never_panics()
        .without_saved_cases();
    let bytes = [
        &(-738_291i64).to_le_bytes()[..],
        &5000u32.to_le_bytes(),
        &(-2.5f64).to_le_bytes(),
        b"q",
        b"cp:plain",
    ]
    .concat();
    assert_eq!(harness.case_of(&bytes).unwrap().unwrap(), "-738291 5000 -2.5 q");
    let seeds = harness.fuzz_seeds().unwrap();
    let mut cases = seeds.iter().map(|bytes| harness.case_of(bytes).unwrap().unwrap());
    assert!(cases.any(|case| case.starts_with("-9223372036854775808 ")));
}

#[test]
fn inputs_on_which_the_reference_panics_can_be_left_out() {
    let divide = |a: i32, b: i32| a / b;
    let tested = || Harness::of("a:-9..9 b:-9..9", divide);
    let error = tested().equals(divide).without_saved_cases().exhaust().unwrap_err();
    assert!(
        error.kind().is_none() && error.to_string().contains("unless_reference_panics"),
        "{error}"
    );
    let record = tested().unless_reference_panics().equals(divide).without_saved_cases().exhaust();
    assert_eq!(record.unwrap().findings.undefined, 19);
    assert!(!holds(tested().unless_reference_panics().equals(i32::div_euclid)));
    let never = tested().unless_reference_panics().equals(|_, _| panic!()).without_saved_cases();
    assert_eq!(never.test(100).unwrap_err().kind(), None);
}

#[test]
fn a_fault_that_needs_a_long_run_of_bits_is_found() {
    let is_run =
        |n: u128| (n >> 28) as u32 == u32::MAX && n & (1 << 10 | 1 << 70 | 1 << 90) == 1 << 90;
    let harness = Harness::of("n:0..2^96-1", is_run).satisfies(|_, &is_run| !is_run);
    assert_eq!(
        harness.without_saved_cases().test(100_000).unwrap_err().kind(),
        Some(counterplay::Kind::WrongAnswer)
    );
}

#[test]
fn a_report_advises_no_option_of_the_command_line() {
    let shouting = Harness::of("n:0..9", |_: u8| "YES").exactly("\"yes\"");
    let halving = Harness::of("n:0..9", |n: u8| n / 2).exactly("n/2");
    let rare = Harness::of("n:0..1e18 where n*n % 1000000007 == 2", |n: u64| n).never_panics();
    for harness in [shouting, halving, rare] {
        let report = harness.without_saved_cases().test(100).unwrap_err().to_string();
        assert!(!report.contains("--"), "{report}");
    }
}
