//! What each fuzz target asserts. They are functions, so that `cargo test` can replay their findings.

pub mod bounds;
mod equations;
mod oracles;
mod parsers;

use std::sync::LazyLock;

use counterplay::Kind;
use counterplay::domain::Decimal;
use counterplay::internals::domain::{Case, Domain};
use counterplay::internals::engine::generate::bytes;
use counterplay::internals::engine::{Check, Unobserved, Verdict};
use counterplay::internals::games;
use counterplay::internals::judge::compare::Tolerance;

/// A built-in solution. Bytes mean what they do to `counterplay replay`, which shrinks and saves
/// a finding.
struct Candidate {
    check: Check<'static>,
    /// The problem's domain, of which the solution may take only a part.
    decoded: Domain,
}

impl Candidate {
    fn with(problem: &str, name: &str, tolerance: Tolerance) -> Self {
        let problem = games::find(problem).unwrap();
        let check = problem.check(name, None, &tolerance).unwrap();
        Self { check, decoded: problem.domain(None).unwrap() }
    }

    /// Panics if it fails on the case that the bytes stand for, and that is of interest.
    fn assert_unless(&self, bytes: &[u8], is_let_pass: impl Fn(&Case, Verdict) -> bool) {
        let Some(case) =
            bytes::decode(&self.decoded, bytes).filter(|case| self.check.domain.contains(case))
        else {
            return;
        };
        let verdict = self.check.judge(&case);
        if !matches!(verdict, Verdict::Pass | Verdict::Tie) && !is_let_pass(&case, verdict) {
            panic!("{:#?}", self.check.run_input(&vec![case].into(), &Unobserved));
        }
    }

    fn assert(&self, bytes: &[u8]) {
        self.assert_unless(bytes, |_, _| false);
    }
}

fn candidate(problem: &str, name: &str) -> Candidate {
    Candidate::with(problem, name, Tolerance::default())
}

/// Ruin `fast` gives the nearest double, alone and in a batch.
pub fn ruin_fast(bytes: &[u8]) {
    static CANDIDATE: LazyLock<Candidate> = LazyLock::new(|| candidate("ruin", "fast"));
    CANDIDATE.assert(bytes);
}

/// `gamble` and `fast` agree with minimax and, past its reach, with the exact rules.
pub fn euclid_shortcuts(bytes: &[u8]) {
    static CANDIDATES: LazyLock<[Candidate; 2]> =
        LazyLock::new(|| ["gamble", "fast"].map(|name| candidate("euclid", name)));
    CANDIDATES.iter().for_each(|candidate| candidate.assert(bytes));
}

/// Counting by weight agrees with all orderings and coalitions.
pub fn power_fast(bytes: &[u8]) {
    static CANDIDATE: LazyLock<Candidate> = LazyLock::new(|| candidate("power", "fast"));
    CANDIDATE.assert(bytes);
}

/// Integer pivoting agrees with enumeration in rationals.
pub fn nash_fast(bytes: &[u8]) {
    static CANDIDATE: LazyLock<Candidate> = LazyLock::new(|| candidate("nash", "fast"));
    CANDIDATE.assert(bytes);
}

/// Each oracle agrees with another.
pub fn oracles(bytes: &[u8]) {
    oracles::HARNESSES.iter().for_each(|harness| harness.fuzz(bytes).unwrap());
    // The printed answers go through the filter and the tie window, which `ruin` does not.
    static PRINTED: LazyLock<Candidate> = LazyLock::new(|| candidate("hdu1204", "fast"));
    PRINTED.assert(bytes);
}

/// Sheets of weights, quotas and game files are solved or refused.
pub fn parse_games(bytes: &[u8]) {
    parsers::games(&String::from_utf8_lossy(bytes));
}

/// Numbers are read as the standard library reads them, only exactly.
pub fn parse_number(bytes: &[u8]) {
    parsers::number(&String::from_utf8_lossy(bytes));
}

/// Cases, case files and lines for `solve` are read or refused, and what is read reads back.
pub fn parse_case(bytes: &[u8]) {
    parsers::case(&String::from_utf8_lossy(bytes));
}

/// A declaration is refused, or gives a domain whose cases are valid and read back.
pub fn parse_grammar(bytes: &[u8]) {
    parsers::grammar(&String::from_utf8_lossy(bytes));
}

/// Equations are refused, or give values that agree at every precision and with any memo.
pub fn equations(bytes: &[u8]) {
    equations::run(&String::from_utf8_lossy(bytes));
}

/// No input has an error beyond a proved bound, or fails where a formula is proved right.
pub fn proved_bounds(bytes: &[u8]) {
    bounds::run(bytes);
}

/// FPCore is refused, or becomes a declaration, equations and a formula that can all be read.
pub fn parse_fpcore(bytes: &[u8]) {
    parsers::fpcore(&String::from_utf8_lossy(bytes));
}

/// Expected to crash: the post prints nan. Its other faults are let pass.
pub fn post_nan(bytes: &[u8]) {
    static CANDIDATE: LazyLock<Candidate> = LazyLock::new(|| candidate("hdu1204", "post"));
    CANDIDATE.assert_unless(bytes, |_, verdict| verdict != Verdict::Fail(Kind::NotANumber));
}

/// Expected to crash: near K = 1 the post is more than a million ulps off.
pub fn post_near_one(bytes: &[u8]) {
    static CANDIDATE: LazyLock<Candidate> = LazyLock::new(|| {
        let tolerance = Tolerance { ulps: Some(1_000_000), ..Tolerance::default() };
        Candidate::with("ruin", "post", tolerance)
    });
    CANDIDATE.assert_unless(bytes, |case, _| !is_tame_and_nearly_fair(case));
}

/// Expected to crash: `gamble()` as posted needs the larger number first.
pub fn gamble_unsorted(bytes: &[u8]) {
    static CANDIDATE: LazyLock<Candidate> =
        LazyLock::new(|| candidate("poj2348", "gamble-unsorted"));
    CANDIDATE.assert(bytes);
}

/// Expected to crash: a double is too coarse for the golden ratio.
pub fn golden_f64(bytes: &[u8]) {
    static CANDIDATE: LazyLock<Candidate> = LazyLock::new(|| candidate("euclid", "golden-f64"));
    CANDIDATE.assert(bytes);
}

/// Whether a case of ruin has K within 1e-4 of 1, and stakes and skills at which nothing can
/// overflow or underflow. A large error there can come only from cancellation.
fn is_tame_and_nearly_fair(case: &[Decimal]) -> bool {
    let [n, m, p, q] = [0, 1, 2, 3].map(|field| case[field].to_f64());
    n + m <= 10_000.0 && (0.01..=0.99).contains(&p) && (p - q).abs() < 1e-4 * p * (1.0 - q)
}
