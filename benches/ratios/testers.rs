//! The library beside proptest and bolero, each with its plainest strategy.

use std::fmt::Debug;
use std::hint::black_box;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, catch_unwind};
use std::sync::Mutex;

use anyhow::Result;
use bolero::generator::{ValueGenerator, produce};
use counterplay::{Harness, Input};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::faults::*;
use crate::table::{Bench, timed};

const BUDGET: u32 = 100_000;
const RUNS: u64 = 5;
const TIMED_CASES: u32 = 1_000_000;

/// How large an input is: its values, the decimals of the longest, and the sum of their sizes.
trait Size: Clone + Debug + Send + Sync + RefUnwindSafe + 'static {
    fn size(&self) -> (usize, usize, u128);
}

macro_rules! sizes {
    ($($name:ty: |$x:ident| $size:expr;)*) => {
        $(impl Size for $name {
            fn size(&self) -> (usize, usize, u128) {
                let $x = self;
                $size
            }
        })*
    };
}

sizes! {
    u32: |n| (1, 0, (*n).into());
    u64: |n| (1, 0, (*n).into());
    i32: |n| (1, 0, n.unsigned_abs().into());
    (u32, u32): |pair| (2, 0, pair.0.size().2 + pair.1.size().2);
    (i32, i32): |pair| (2, 0, pair.0.size().2 + pair.1.size().2);
    f64: |x| (1, x.to_string().len(), x.to_bits().into());
    Vec<i64>: |x| (x.len(), 0, x.iter().map(|value| u128::from(value.unsigned_abs())).sum());
    String: |word| (word.len(), 0, word.bytes().map(u128::from).sum());
}

/// A function beside the right one, which notes when it first fails and the least that it fails on.
struct Watched<T, O> {
    functions: [fn(T) -> O; 2],
    seen: Mutex<(u64, Option<T>)>,
}

impl<T: Size, O: PartialEq> Watched<T, O> {
    fn holds(&self, input: &T) -> bool {
        let [got, right] = self.functions.map(|function| function(input.clone()));
        let (cases, least) = &mut *self.seen.lock().expect("these functions do not panic");
        *cases += u64::from(least.is_none());
        if got != right && least.as_ref().is_none_or(|least| input.size() < least.size()) {
            *least = Some(input.clone());
        }
        got == right
    }
}

/// The cases until the fault and the least failing input, for each run that found it.
fn runs<T: Size, O>(
    functions: [fn(T) -> O; 2],
    run: impl Fn(&Watched<T, O>, u64),
) -> Vec<(u64, T)> {
    let one = |seed| {
        let watched = Watched { functions, seen: Mutex::default() };
        run(&watched, seed);
        let (cases, least) = watched.seen.into_inner().ok()?;
        Some((cases, least?))
    };
    (1..=RUNS).filter_map(one).collect()
}

fn config(cases: u32, seed: u64) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(seed), ..Config::default() }
}

/// Prints a row. It is a miss unless every run of ours finds the fault, and none of theirs a smaller input.
fn compare<
    I: Input + 'static,
    T: Size,
    O: PartialEq + Debug + 'static,
    G: ValueGenerator<Output = T> + RefUnwindSafe + 'static,
>(
    (bench, fault): (&Bench, &str),
    functions: [fn(T) -> O; 2],
    (declaration, value): (&str, fn(I) -> T),
    strategy: impl Strategy<Value = T>,
    generator: impl Fn() -> G,
) -> Result<()> {
    let ours = (1..=RUNS).filter_map(|seed| {
        let harness = Harness::of(declaration, move |input| functions[0](value(input)))
            .equals(move |input| functions[1](value(input)));
        let findings =
            harness.without_saved_cases().seed(seed).test(BUDGET.into()).err()?.0.findings;
        Some((findings.cases, reported(declaration, &findings.counterexample?.case, value)?))
    });
    let ours: Vec<_> = ours.collect();
    let proptest = runs(functions, |watched, seed| {
        let _ = TestRunner::new(config(BUDGET, seed)).run(&strategy, |input| {
            prop_assert!(watched.holds(&input));
            Ok(())
        });
    });
    let quiet = gag::Gag::stderr()?;
    let bolero = runs(functions, |watched, _| {
        let check = bolero::check!().with_generator(generator()).with_iterations(BUDGET as usize);
        let _ = catch_unwind(AssertUnwindSafe(|| check.for_each(|input| watched.holds(input))));
    });
    drop(quiet);

    let largest = ours.iter().map(|(_, input)| input.size()).max();
    let is_met = ours.len() as u64 == RUNS
        && proptest.iter().chain(&bolero).all(|(_, input)| Some(input.size()) >= largest);
    bench.missed.update(|count| count + u32::from(!is_met));
    let missed = if is_met { "" } else { ", missed" };
    println!("| {fault}{missed} | {} |", [ours, proptest, bolero].map(cell).join(" | "));
    Ok(())
}

/// The input that a report's case stands for.
fn reported<I: Input + 'static, T: Size>(
    declaration: &str,
    case: &str,
    value: fn(I) -> T,
) -> Option<T> {
    use counterplay::internals::domain::Domain;
    use counterplay::internals::engine::generate::bytes;

    let (domain, seen): (Domain, _) = (declaration.parse().ok()?, Mutex::new(None));
    let note = |input| drop(seen.lock().map(|mut seen| *seen = Some(value(input))));
    Harness::of(declaration, note)
        .satisfies(|_, ()| true)
        .fuzz(&bytes::encode(&domain, &domain.read(case).ok()?)?)
        .ok()?;
    seen.into_inner().ok()?
}

/// The median number of cases, and the least input of all runs.
fn cell<T: Size>(mut runs: Vec<(u64, T)>) -> String {
    runs.sort_by_key(|(cases, _)| *cases);
    let Some((_, least)) = runs.iter().min_by_key(|(_, input)| input.size()) else {
        return "not found".into();
    };
    let some =
        if runs.len() as u64 == RUNS { String::new() } else { format!(" in {} runs", runs.len()) };
    format!("{}{some}: `{least:?}`", runs[runs.len() / 2].0)
}

/// Both sides have one core.
fn speed<I: Input + 'static, T: Clone + Debug + 'static, O: PartialEq + Debug + 'static>(
    (bench, name): (&Bench, &str),
    function: impl Fn(T) -> O + Copy + Send + Sync + 'static,
    (declaration, value): (&str, fn(I) -> T),
    strategy: impl Strategy<Value = T>,
) -> Result<()> {
    let typed = move |input| function(black_box(value(input)));
    let harness = Harness::of(declaration, typed).equals(typed).without_saved_cases().threads(1);
    let ours =
        || timed(TIMED_CASES as usize, || harness.test(TIMED_CASES.into()).expect("it is right"));
    let is_same = |input: T| {
        prop_assert_eq!(function(black_box(input.clone())), function(black_box(input)));
        Ok(())
    };
    let theirs = || {
        timed(TIMED_CASES as usize, || {
            TestRunner::new(config(TIMED_CASES, 1)).run(&strategy, is_same).expect("it is right")
        })
    };
    bench.compare(3.0, (name, &ours), ("proptest", &theirs))
}

pub fn measure(bench: &Bench) -> Result<()> {
    const BILLION: i64 = 1_000_000_000;
    let (wide, pair, list) = (0..=10u64.pow(18), 1..=u32::MAX, |(_, x): (usize, Vec<i64>)| x);
    let lists = |least| vec(-BILLION..=BILLION, least..=50);
    speed((bench, "`Harness`, one integer"), rough_root, ("n:0..1e18", |n| n), wide.clone())?;
    speed(
        (bench, "`Harness`, two integers"),
        golden,
        ("a:1..2^32-1 b:1..2^32-1", |ab| ab),
        (pair.clone(), pair.clone()),
    )?;
    speed((bench, "`Harness`, a double"), f64::floor, ("x:f64(-1e9..1e9)", |x| x), -1e9..1e9)?;
    speed((bench, "`Harness`, a list"), largest, ("n:1..50; x[n]:-1e9..1e9", list), lists(1))?;
    if !bench.wants("`Harness`, planted faults") {
        return Ok(());
    }

    println!("\n| fault | counterplay | proptest | bolero |\n|---|---|---|---|");
    let produced =
        |least| produce::<Vec<i64>>().with().len(least..=50usize).values(-BILLION..=BILLION);
    let (halves, ints, years, amounts) =
        (0..=i32::MAX, i32::MIN..=i32::MAX, 1..=9999u32, 0..=BILLION as u64);
    let (halves, pairs) = ((halves.clone(), halves), (pair.clone(), pair));
    compare(
        (bench, "a square root in doubles"),
        [rough_root, u64::isqrt],
        ("n:0..1e18", |n| n),
        wide.clone(),
        || wide.clone(),
    )?;
    compare(
        (bench, "a sum overflows"),
        [rough_midpoint, |(a, b)| a.midpoint(b)],
        ("a:0..2^31-1 b:0..2^31-1", |ab| ab),
        halves.clone(),
        || halves.clone(),
    )?;
    compare(
        (bench, "the least integer"),
        [rough_size, |n| i64::from(n).abs()],
        ("n:-2^31..2^31-1", |n| n),
        ints.clone(),
        || ints.clone(),
    )?;
    compare(
        (bench, "leap years"),
        [rough_leap, leap],
        ("y:1..9999", |y| y),
        years.clone(),
        || years.clone(),
    )?;
    compare(
        (bench, "`>` for `>=`"),
        [rough_tier, tier],
        ("n:0..1e9", |n| n),
        amounts.clone(),
        || amounts.clone(),
    )?;
    compare(
        (bench, "the golden ratio"),
        [rough_golden, golden],
        ("a:1..2^32-1 b:1..2^32-1", |ab| ab),
        pairs.clone(),
        || pairs.clone(),
    )?;
    compare(
        (bench, "`floor(x + 0.5)`"),
        [rough_round, f64::round],
        ("x:f64(0..1)", |x| x),
        0.0..=1.0,
        || 0.0..=1.0,
    )?;
    compare(
        (bench, "all negative"),
        [rough_largest, largest],
        ("n:1..50; x[n]:-1e9..1e9", list),
        lists(1),
        || produced(1),
    )?;
    compare(
        (bench, "equal elements"),
        [rough_sort, sort],
        ("n:0..50; x[n]:-1e9..1e9", list),
        lists(0),
        || produced(0),
    )?;
    let letters = || produce::<Vec<u8>>().with().len(0..=40usize).values(b'a'..=b'z');
    let words =
        || letters().map_gen(|letters| letters.into_iter().map(char::from).collect::<String>());
    compare(
        (bench, "a long run"),
        [rough_longest_run, longest_run],
        ("n:0..40; s[n]:a..z", |(_, word): (usize, String)| word),
        "[a-z]{0,40}",
        words,
    )
}
