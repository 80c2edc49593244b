//! The fuzz targets, what each should do, and what its corpus starts from.

use counterplay::internals::engine::generate::bytes;
use counterplay::internals::games;
use counterplay_fuzz as fuzz;

pub struct Target {
    pub name: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "libFuzzer calls it in a campaign"))]
    pub body: fn(&[u8]),
    pub should_crash: bool,
    pub input: Input,
}

pub enum Input {
    /// Bytes that stand for a case of a problem, and the options with which `replay` judges it.
    Case(&'static str, &'static [&'static str]),
    /// Bytes that stand for cases of the target's own.
    Bytes,
    Text(fn() -> Vec<String>),
}

const fn holds(name: &'static str, body: fn(&[u8]), input: Input) -> Target {
    Target { name, body, should_crash: false, input }
}

const fn crashes(name: &'static str, body: fn(&[u8]), input: Input) -> Target {
    Target { name, body, should_crash: true, input }
}

pub static TARGETS: [Target; 16] = [
    holds("ruin_fast", fuzz::ruin_fast, Input::Case("ruin", &["--candidate", "fast"])),
    holds(
        "euclid_shortcuts",
        fuzz::euclid_shortcuts,
        Input::Case("euclid", &["--candidate", "gamble", "--candidate", "fast"]),
    ),
    holds("power_fast", fuzz::power_fast, Input::Case("power", &[])),
    holds("nash_fast", fuzz::nash_fast, Input::Case("nash", &[])),
    holds("parse_games", fuzz::parse_games, Input::Text(games)),
    holds("oracles", fuzz::oracles, Input::Bytes),
    holds("parse_number", fuzz::parse_number, Input::Text(numbers)),
    holds("parse_case", fuzz::parse_case, Input::Text(case_lines)),
    holds("parse_grammar", fuzz::parse_grammar, Input::Text(declarations)),
    holds("equations", fuzz::equations, Input::Text(equations)),
    holds("proved_bounds", fuzz::proved_bounds, Input::Bytes),
    holds("parse_fpcore", fuzz::parse_fpcore, Input::Text(cores)),
    crashes("post_nan", fuzz::post_nan, Input::Case("hdu1204", &["--candidate", "post"])),
    crashes(
        "post_near_one",
        fuzz::post_near_one,
        Input::Case("ruin", &["--candidate", "post", "--ulps", "1e6"]),
    ),
    crashes(
        "gamble_unsorted",
        fuzz::gamble_unsorted,
        Input::Case("poj2348", &["--candidate", "gamble-unsorted"]),
    ),
    crashes("golden_f64", fuzz::golden_f64, Input::Case("euclid", &["--candidate", "golden-f64"])),
];

impl Target {
    pub fn seeds(&self) -> anyhow::Result<Vec<Vec<u8>>> {
        let encoded = |problem| -> anyhow::Result<_> {
            let problem = games::find(problem)?;
            let domain = problem.domain(None)?;
            Ok(problem.recorded().iter().filter_map(|case| bytes::encode(&domain, case)).collect())
        };
        match self.input {
            Input::Case(problem, _) => encoded(problem),
            Input::Bytes => encoded("hdu1204"),
            Input::Text(texts) => Ok(texts().into_iter().map(String::into_bytes).collect()),
        }
    }
}

fn case_lines() -> Vec<String> {
    let lines = games::all().flat_map(|problem| problem.recorded.lines());
    let bare = lines.clone().filter_map(|line| line.split_once("  #")).map(|(case, _)| case);
    lines.chain(bare).chain(["2 2; 1 -2.5; 0 1", "3; abc 2"]).map(Into::into).collect()
}

fn numbers() -> Vec<String> {
    let lines = case_lines();
    let words = lines.iter().filter(|line| !line.contains('#')).flat_map(|line| line.split(' '));
    words.chain(["1/3", "-.5E+3"]).map(Into::into).collect()
}

fn games() -> Vec<String> {
    let nfg = r#"NFG 1 R "t" { "a" "b" } { { "1" "2" } 1 } "" { { "" 1, 2/3 } } 1 0"#;
    ["Title\nname;weight\n\"a\";1.250,5\nb;2\nTotal;1252,5", ">2/3", "2 1 1 0.5 -3 4", nfg]
        .map(Into::into)
        .into()
}

fn declarations() -> Vec<String> {
    let own = [
        "a:1..1e9 b:1..min(a/2,9)",
        "r:1..5 c:1..5; g[r][c]:-9..9",
        "n:1..20; s[n]:a..c",
        "x:f32 y[2]:f64(-pi..1e300)",
        "n:2..9; (u:1..n v:1..n w:0..9)[n-1] tree",
        "n:1..6 m:0..9; (u:1..n v:1..n)[m] simple connected directed acyclic",
        r#"q:1..9; ("+" x:1..9 | 2 l:1..q r:l..q | -1)[q] distinct"#,
        "t:1..3; (blank; n:1..5; p[i in 2..n]:1..i-1 sorted)[t] where sum(n) <= 9",
        r##"r:1..3; g[r][r]:".#S" symmetric where count(g, "S") == 1 and "#" in g[0]"##,
        r#"h:0..23 padded ~ ":" ~ m:0..5.9; (u:1..9 v:1..9)[0..5]; "0 0""#,
        "k:1..9; a[k]:0..9 distinct where all(v % 2 for v in a) and sum(a) >= k",
        r#"s[2..6]:"()[]" balanced; w[1..9]:"a..c "; (x:0..9 y:0..9)[2] inline sorted(y)"#,
    ];
    games::all()
        .flat_map(|problem| [problem.domain, problem.limits])
        .chain(own)
        .map(Into::into)
        .collect()
}

fn equations() -> Vec<String> {
    [
        "F(k) = k if k < 2 else F(k-1) + F(k-2); F(n)",
        "P(s) = 0 if s == 0 else 1 if s == n else p*P(s+1) + (1-p)*P(s-1); P(2), P(3)",
        "g(k) = mex(xor(g(a), g(k-1-a)) for a in 0..k-1); 'win' if g(n) else \"lose\"[::-1]",
        "w(a) = any(not w(a-k) for k in 1..a if k % 3) and all([p < 1 <= n, a in (1, 2)]); w(n)",
        "sqrt(p) + cbrt(n) * exp(p) - expm1(p) / log(n) + log1p(p) // log2(n) % log10(n) + p^p**-n",
        "sin(n), cos(p), tan(pi/n), asin(p), acos(p), atan(e), atan2(-p, -n), hypot(n, p), erf(p)",
        "sinh(p), cosh(p), tanh(n), asinh(p), acosh(n), atanh(p), gamma(-p), floor(n/p), ceil(-p)",
        "sum(sorted([p, n, 1e-3])[1:]) + prod(1..n) + min(p, 2) * max([n]) - abs(-p) + len('ab'*n)",
        "[binom(a, b) + gcd(a, b) + factorial(b) for a, b in [(n, 2), (9, n)]] # a list",
    ]
    .map(Into::into)
    .into()
}

fn cores() -> Vec<String> {
    [
        r#"(FPCore f (x y) :name "a" :pre (and (<= -1/2 x 0x1p3) (!= x y 1)) (let* ([t (- x)]) (pow t PI)))"#,
        "(FPCore (e) :precision binary32 :spec (exp2 e) (cast (! :precision binary64 (if (< e 1.5) 1e-3 (fmax e (digits 1 2 3))))))",
    ]
    .map(Into::into)
    .into()
}

#[test]
fn every_target_of_the_fuzz_crate_is_listed_and_has_seeds() {
    let paths = include_str!("../../Cargo.toml")
        .lines()
        .filter_map(|line| line.strip_prefix("path = \"fuzz_targets/"));
    let declared: Vec<_> = paths.map(|path| path.trim_end_matches(".rs\"")).collect();
    assert_eq!(declared, TARGETS.iter().map(|target| target.name).collect::<Vec<_>>());
    assert!(TARGETS.iter().all(|target| !target.seeds().unwrap().is_empty()));
}

/// The seeds, the kept findings, and what plain `cargo fuzz run` has left in `fuzz/artifacts`.
#[cfg(test)]
fn corpus(target: &Target) -> Vec<Vec<u8>> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["findings", "artifacts"].map(|kind| root.join(kind).join(target.name));
    let files = folders.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let mut crashes: Vec<_> = files
        .filter(|file| !file.file_name().to_string_lossy().starts_with("slow-unit-"))
        .map(|file| std::fs::read(file.path()).unwrap())
        .collect();
    crashes.sort();
    [target.seeds().unwrap(), crashes].concat()
}

/// libFuzzer's choices depend on addresses and hash seeds even under `-seed`, so this makes its own:
/// each run splices a few stretches of the corpus, or random bytes, into one of its inputs.
#[test]
fn each_target_does_as_it_should_on_its_corpus_and_on_seeded_mutations() {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    const RUNS: usize = 3000;
    for target in &TARGETS {
        let (corpus, rng) = (corpus(target), &mut rand_pcg::Pcg64Mcg::seed_from_u64(1204));
        let mutations = std::iter::repeat_with(|| {
            let mut bytes = corpus.choose(rng).unwrap().clone();
            for _ in 0..rng.random_range(1..4) {
                let noise = rng.random::<[u8; 16]>();
                let other =
                    if rng.random_ratio(1, 3) { &noise[..] } else { corpus.choose(rng).unwrap() };
                let mut stretch = |all: &[u8]| {
                    let start = rng.random_range(0..=all.len());
                    start..all.len().min(start + rng.random_range(0..9))
                };
                bytes.splice(stretch(&bytes), other[stretch(other)].to_vec());
            }
            bytes
        });
        // A target that should crash must do so on an input that it was not given.
        let known = corpus.iter().filter(|_| !target.should_crash).cloned();
        let mut inputs = known.chain(mutations.filter(|bytes| !corpus.contains(bytes)).take(RUNS));
        let crash = inputs.find(|bytes| std::panic::catch_unwind(|| (target.body)(bytes)).is_err());
        let shown = crash.map(|bytes| bytes.escape_ascii().to_string());
        assert_eq!(shown.is_some(), target.should_crash, "{}: {shown:?}", target.name);
    }
}

/// Each domain has a few thousand floats: around 1, among the subnormals, below the overflow of a
/// square and of a sum, and at the ends of the functions' domains.
#[test]
fn bounds_hold_on_every_f32_of_random_formulas() {
    use counterplay::internals::domain::{Batch, Domain};
    use counterplay::internals::engine::generate::Source;
    use counterplay::internals::engine::generate::sweep::Sweep;
    use rand::{RngExt, SeedableRng};
    use rayon::prelude::*;

    let centres = [
        1.0f32,
        -1.0,
        0.0,
        0.1,
        2.0,
        1.17549e-38,
        1e-19,
        1e-5,
        1.8446e19,
        3.4e38,
        88.72,
        1.5707964,
        1000.3,
    ];
    let met = (0..600).into_par_iter().map(|seed| {
        let rng = &mut rand_pcg::Pcg64Mcg::seed_from_u64(seed);
        let has_two = seed % 3 == 0;
        let mut field = |name: &str| {
            let (centre, reach) =
                (centres[rng.random_range(0..centres.len())], if has_two { 20 } else { 1000 });
            let low = (0..rng.random_range(0..reach)).fold(centre, |x, _| x.next_down());
            format!("{name}:f32({low:e}..{:e})", (0..reach).fold(low, |x, _| x.next_up()))
        };
        let domain: Domain =
            if has_two { format!("{} {}", field("x"), field("y")) } else { field("x") }
                .parse()
                .unwrap();
        let sample =
            fuzz::bounds::Sample::new(&["x", "y"][..domain.fields().len()], 3, &mut || {
                rng.random()
            });
        let (sweep, mut all) = (Sweep::new(&domain, 1 << 20).unwrap(), Batch::default());
        sweep.fill(0..sweep.size(), &mut all);
        sample.hold_to(&domain, &all.iter().map(Vec::from).collect::<Vec<_>>())
    });
    let met = met.sum::<usize>();
    assert!(met > 1500, "{met}");
}
