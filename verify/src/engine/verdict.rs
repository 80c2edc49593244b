//! What judging a case can come to.

use std::error::Error;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    /// Right, in a case where two answers are.
    Tie,
    Fail(Kind),
    /// The oracle could not settle the case.
    Unjudged,
    /// The case has no right answer, so the subject did not get it.
    Undefined,
    /// The oracle is at fault, so nothing that it said can be trusted.
    OracleFailed,
}

/// How a subject failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "cli",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Kind {
    /// Another answer than the right one.
    #[default]
    WrongAnswer,
    /// A nan or an infinity where a number is right.
    NotANumber,
    /// A chance of zero with a minus sign.
    NegativeZero,
    /// A panic, a signal, or an exit status other than 0.
    Crash,
    /// A program printed too little.
    MissingOutput,
    /// A program printed a NUL, or bytes that are not UTF-8.
    BinaryOutput,
    /// A program passed the time limit on one case.
    Timeout,
    /// A program printed far more than its answers need.
    OutputLimit,
    /// A program passed the memory limit.
    MemoryLimit,
    /// It answers the same input differently from run to run.
    Nondeterministic,
    /// A sanitizer, or an assertion of the standard library, stopped a C or C++ program.
    UndefinedBehavior,
}

impl Kind {
    /// Whether a program was stopped, so that each run to show it again takes long.
    pub(crate) fn is_limit(self) -> bool {
        matches!(self, Self::Timeout | Self::MemoryLimit | Self::OutputLimit)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WrongAnswer => "wrong answer",
            Self::NotANumber => "not a number",
            Self::NegativeZero => "zero with a minus sign",
            Self::Crash => "crash",
            Self::UndefinedBehavior => "undefined behaviour",
            Self::MissingOutput => "missing output",
            Self::BinaryOutput => "output that is not text",
            Self::Timeout => "time limit",
            Self::OutputLimit => "output limit",
            Self::MemoryLimit => "memory limit",
            Self::Nondeterministic => "different results from run to run",
        })
    }
}

/// How far an answer lies from the right one, in the unit of its comparison. It is a count of ulps,
/// or the bits of a double that is not negative, and either has the order of its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance(pub u64);

impl Distance {
    /// That of a nan, or of an infinity where a finite number is right.
    pub const INFINITE: Self = Self(u64::MAX);

    pub const fn ulps(ulps: u64) -> Self {
        Self(ulps)
    }

    pub fn real(size: f64) -> Self {
        if size.is_finite() { Self(size.abs().to_bits()) } else { Self::INFINITE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Ulps,
    Absolute,
    Relative,
    /// Absolute up to 1, and relative from there.
    Mixed,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ulps => "ulps",
            Self::Absolute => "absolute",
            Self::Relative => "relative",
            Self::Mixed => "absolute or relative",
        }
    }

    /// A count is exact. Any other distance is rounded up to 3 digits.
    pub fn show(self, distance: Distance) -> String {
        match (self, distance) {
            (_, Distance::INFINITE) => "inf".into(),
            (Self::Ulps, Distance(count)) | (_, Distance(count @ 0)) => count.to_string(),
            (_, Distance(bits)) => rounded_up(f64::from_bits(bits), 3),
        }
    }
}

/// A positive number with so many digits, and an exponent.
pub fn rounded_up(size: f64, digits: usize) -> String {
    let size = rug::Float::with_val(53, size);
    let (_, digits, exponent) =
        size.to_sign_string_exp_round(10, Some(digits), rug::float::Round::Up);
    format!("{}.{}e{}", &digits[..1], &digits[1..], exponent.unwrap_or(1) - 1)
}

/// A verdict, and which of the problem's oracles gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// `None` if no oracle was needed, as after a crash.
    pub oracle: Option<u8>,
    /// 0 unless the comparison has a unit.
    pub error: Distance,
}

impl Judgement {
    /// The oracle could not settle the case, and the subject's answer is no number.
    pub const UNJUDGED_NAN: Self =
        Self { verdict: Verdict::Unjudged, oracle: None, error: Distance::INFINITE };
}

impl Verdict {
    pub fn of_equality(equal: bool) -> Self {
        if equal { Self::Pass } else { Self::Fail(Kind::WrongAnswer) }
    }

    #[inline]
    pub fn with_error(self, error: Distance) -> Judgement {
        Judgement { verdict: self, oracle: None, error }
    }

    /// Whether the subject or the oracle failed.
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Fail(_) | Self::OracleFailed)
    }
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        verdict.with_error(Distance(0))
    }
}

/// Why judging stopped without a verdict. It is never the subject's fault.
#[derive(Debug)]
pub enum Halt {
    Interrupted,
    /// An oracle, a checker or a generator failed. Each has its own type of error.
    Failed(Box<dyn Error + Send + Sync>),
}

impl<E: Error + Send + Sync + 'static> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// What a report says about how a search was judged.
#[derive(Debug, Default)]
pub struct Summary {
    /// What counted as right.
    pub rule: String,
    /// Whether only crashes and limits were looked for.
    pub ignores_answers: bool,
    /// That of the errors, if they are measured.
    pub unit: Option<Unit>,
    /// The names of the oracles, in the order that judgements number them.
    pub oracles: Vec<&'static str>,
    pub notes: Vec<String>,
    /// Why the cases that passed do not amount to a pass.
    pub doubt: Option<String>,
}
