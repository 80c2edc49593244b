//! Shapes in random combinations obey the laws that each obeys alone.

use std::collections::HashSet;

use counterplay::internals::domain::{Case, Domain};
use counterplay::internals::engine::generate::arrays::ArrayEdges;
use counterplay::internals::engine::generate::large::Large;
use counterplay::internals::engine::generate::random::Random;
use counterplay::internals::engine::generate::sweep::Sweep;
use counterplay::internals::engine::generate::{Source, edges};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::common::cases;
use crate::shapes::assert_valid;

const DECLARATIONS: u64 = 600;
const LONGEST_CASE: usize = 300;
const LARGEST_SWEEP: u64 = 2000;

/// Writes a declaration with `«` and `»` around its rules and conditions.
struct Composer {
    rng: Pcg64Mcg,
    names: usize,
    /// The single integers that a bound may name.
    integers: Vec<String>,
}

impl Composer {
    /// One of the choices between the bars, with a known integer for each `N`.
    fn pick(&mut self, choices: &str) -> String {
        let choices = choices.split('|').collect_vec();
        let chosen = choices[self.rng.random_range(0..choices.len())];
        let mut integer = || {
            let nth = self.rng.random_range(0..self.integers.len().max(1));
            self.integers.get(nth).map_or("2", String::as_str).to_owned()
        };
        chosen.chars().map(|c| if c == 'N' { integer() } else { c.into() }).collect()
    }

    /// Up to two of the choices, and often none.
    fn rules(&mut self, choices: &str) -> String {
        let count = [0, 1, 1, 2][self.rng.random_range(0..4)];
        (0..count).map(|_| format!("« {}»", self.pick(choices))).unique().collect()
    }

    fn condition(&mut self, choices: &str) -> String {
        if self.rng.random_bool(0.3) {
            format!("« where {}»", self.pick(choices))
        } else {
            String::new()
        }
    }

    fn items(&mut self, depth: u32) -> String {
        let mut text = self.item(depth);
        for _ in 0..self.rng.random_range(0..if depth == 0 { 3 } else { 2 }) {
            text += &self.pick(r#" | | |; |; |; |; | ~ | ~ ":" ~ |; blank; |; "0 0"; "#);
            text += &self.item(depth);
        }
        text
    }

    fn inner(&mut self, opening: String, depth: u32, more: f64) -> String {
        let known = self.integers.len();
        let mut text = opening;
        if text.is_empty() || self.rng.random_bool(more) {
            text = format!("{text} {}", self.items(depth + 1));
        }
        self.integers.truncate(known);
        text
    }

    fn item(&mut self, depth: u32) -> String {
        self.names += 1;
        let x = format!("x{}", self.names);
        let length = self.pick("N|N|N|N-1|N+1|2*N|N//2|N/2|2|3|0|1..2|0..2|1..N|i in 1..N");
        let length = length.replace("i in", &format!("i{x} in"));
        let wide = self.pick("1..1e9|0..2^63|-1e18..1e18|-1e29..1e29|0..1e36|0..1e5|1..N*N|0..60");
        let numbers = self.pick(&format!(
            "0..1|1..2|1..3|-1..1|1..N|0..N|N..3|-N..0|0.9..1.1|8..10 padded|{wide}"
        ));
        let letters = self.pick(r##"a..b|a..c|"a "|"ab "|"()"|"()a"|"0a"|"0 "|"#;"|"-a"|".a""##);
        match self.rng.random_range(0..if depth < 2 { 12 } else { 7 }) {
            0 | 1 => {
                let bounds = self
                    .pick(&format!("1..2|1..3|0..2|0..3|2..4|1..N|0..N|N..3|-1..2|0..N-1|{wide}"));
                self.integers.push(x.clone());
                let limits = "X <= N|X*N <= 4|X+N == 3|X != N|X-N >= 1|X % 2|N < X < 3|X//2 <= N-1";
                format!("{x}:{bounds}{}", self.condition(&limits.replace('X', &x)))
            }
            2 => format!("{x}:{}", self.pick(&format!("{numbers}|{letters}|f32(0..1e-45)"))),
            3 | 4 => {
                let limits = "sum(X) == N|sum(X) <= 3|sum(X) > N|all(v % 2 for v in X)|1 in X\
                    |all(v != N for v in X) and sum(X) >= 2|len(X) <= N";
                let rules = self.rules("distinct|sorted") + &self.condition(limits);
                format!("{x}[{length}]:{numbers}{}", rules.replace('X', &x))
            }
            5 => {
                let limits = r#"count(X, "a") == N|"a" in X|count(X, "a") <= 1|len(X) <= N|count(X, " ") >= 1"#;
                let rules = self.rules("distinct|sorted|balanced") + &self.condition(limits);
                format!("{x}[{length}]:{letters}{}", rules.replace('X', &x))
            }
            6 => {
                let rows = self.pick("N|N|2|3");
                let columns = self.pick(&format!("{rows}|{rows}|{length}"));
                let values = self.pick(&format!("{numbers}|{letters}"));
                let rules = self.rules("symmetric|symmetric|zero_diagonal|distinct|sorted")
                    + &self.condition(r#"count(X, "a") == 1|len(X) != N"#);
                format!("{x}[{rows}][{columns}]:{values}{}", rules.replace('X', &x))
            }
            7 | 8 => {
                let (last, rows) = (self.pick("N|N|3"), self.pick(&format!("N-1|N|{length}")));
                let ends = "U:1..L V:1..L|U:1..L V:1..L|U:0..L-1 V:0..L-1|U:1..L V:U..L\
                    |U:1..L V:U+1..L|U:1..L V:1..U|U:2..L V:1..U-1|U:1..L V:1..N";
                let ends = self.pick(ends) + &self.condition("U != V|U < V|U+V <= 4");
                let row = self.inner(ends, depth, 0.3);
                let rules = self.rules("tree|simple|connected|acyclic|distinct|sorted|distinct(U)")
                    + &self.rules("simple|directed|directed acyclic|sorted(V)");
                let text = format!("({row})[{rows}]{rules}").replace('L', &last);
                text.replace('U', &format!("u{x}")).replace('V', &format!("v{x}"))
            }
            9 | 10 => {
                let first = format!("{x}:{}", self.pick(&format!("1..2|0..2|1..N|-1..1|{wide}")));
                self.integers.push(x.clone());
                let row = self.inner(first, depth, 0.8);
                self.integers.pop();
                let limits = "sum(X) <= 3|sum(X) == N|sum(X) >= 2|sum(X*X) <= 4|sum(X-1) <= 0";
                let rules = self.pick("||| inline")
                    + &self.rules("distinct|sorted|distinct(X)|sorted(X)")
                    + &self.condition(limits);
                format!("({row})[{length}]{}", rules.replace('X', &x))
            }
            _ => {
                let [first, second] = [r#""a"|1||"a b""#, r#""?"|-1|2||"ab""#].map(|openings| {
                    let opening = self.pick(openings);
                    self.inner(opening, depth, 0.7)
                });
                let rows = format!("[{length}]{}", self.rules("distinct"));
                format!("({first} | {second}){}", self.pick(&format!("|{rows}|{rows}")))
            }
        }
    }
}

/// A declaration, and the same without its rules and conditions.
fn compose(seed: u64) -> [String; 2] {
    let rng = Pcg64Mcg::seed_from_u64(seed);
    let mut composer = Composer { rng, names: 0, integers: vec!["n".into()] };
    let text = composer.pick("n:1..2; |n:0..2 |n:1..3; |n:2..4; |n:1..9; ") + &composer.items(0);
    [text.replace(['«', '»'], ""), text.split(['«', '»']).step_by(2).collect()]
}

fn swept(domain: &Domain) -> Option<Vec<Case>> {
    Sweep::if_small(domain, LARGEST_SWEEP).map(|sweep| cases(&sweep, 0..sweep.size()))
}

/// Cases of each generator, and reductions of some.
fn generated(domain: &Domain, seed: u64) -> Vec<Case> {
    // The generators search long before they give up on a domain with few cases or none.
    if domain.build(|span, _| Some(span.range.high)).is_none() {
        return Vec::new();
    }
    let arrays = ArrayEdges::new(domain);
    let mut all = [
        edges::ladder(domain),
        cases(&arrays, 0..arrays.size().min(12)),
        cases(&Large::new(domain, seed), 0..8),
    ]
    .concat();
    for case in cases(&Random::new(domain, seed), 0..12).into_iter().unique() {
        all.extend(domain.lay_out(case.clone()).unwrap().reductions(1).take(8));
        all.push(case);
    }
    all
}

/// Tells whether the domain was small enough to compare its sweep with the filtered one of `unruled`.
fn assert_laws(domain: &Domain, unruled: Option<Domain>, seed: u64) -> bool {
    let printed = domain.to_string();
    assert_eq!(printed.parse::<Domain>().unwrap().to_string(), printed);
    let made = generated(&domain.shortened(LONGEST_CASE), seed);
    made.iter().for_each(|case| assert_valid(domain, case));

    let Some(all) = swept(domain) else { return false };
    all.iter().take(100).for_each(|case| assert_valid(domain, case));
    let set: HashSet<_> = all.iter().collect();
    assert_eq!(set.len(), all.len(), "a case is swept twice");
    made.iter().for_each(|case| assert!(set.contains(case), "{} is not swept", domain.line(case)));
    let Some(wider) = unruled.as_ref().and_then(swept) else { return false };
    let valid: HashSet<_> = wider.iter().filter(|case| domain.contains(case)).collect();
    let odd = set.symmetric_difference(&valid).next();
    assert_eq!(odd.map(|case| domain.line(case)), None, "only one of the sweeps has this");
    !all.is_empty()
}

#[test]
fn every_case_is_valid_and_a_sweep_leaves_none_out() {
    let mut compared = 0;
    for seed in 0..DECLARATIONS {
        let [spec, unruled] = compose(seed);
        let Ok(domain) = spec.parse() else { continue };
        let laws = || assert_laws(&domain, unruled.parse().ok(), seed);
        let is_compared = std::panic::catch_unwind(std::panic::AssertUnwindSafe(laws));
        compared += u64::from(is_compared.unwrap_or_else(|_| panic!("in {spec}")));
    }
    assert!(compared > DECLARATIONS / 10, "only {compared} sweeps were compared");
}
