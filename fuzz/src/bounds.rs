//! Formulas made from bytes, and inputs at which their errors must lie within their proved bounds.

use std::sync::Arc;

use counterplay::internals::domain::{Case, Domain};
use counterplay::internals::engine::generate::bytes;
use counterplay::internals::engine::{Prover, RunOptions, Verdict};
use counterplay::internals::judge::compare::Tolerance;
use counterplay::internals::judge::{Equations, Formula, FormulaProver};
use counterplay::internals::problem::Problem;
use rug::Rational;

const WORK: u64 = 3000;
const FUNCTIONS: [&str; 26] = [
    "sqrt", "abs", "exp", "log", "sin", "cos", "-", "sqrt", "expm1", "log1p", "atan", "tanh",
    "cbrt", "tan", "asin", "acos", "sinh", "cosh", "asinh", "acosh", "atanh", "log2", "erf",
    "floor", "f32", "f64",
];
const CONSTANTS: [&str; 14] = [
    "1", "2", "0.5", "3", "0.1", "pi", "7/3", "1e-5", "1e-30", "1e30", "0", "1e-40", "1e300",
    "1e-310",
];
const EXPONENTS: [&str; 7] = ["2", "3", "-1", "7", "-2", "0.5", "0.3"];
const RELATIONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
/// Pairs of forms that are equal or nearly so, with `A` and `B` for their parts.
const REWRITES: [[&str; 2]; 13] = [
    ["tanh(A)", "((exp(2*A) - 1)/(exp(2*A) + 1))"],
    ["exp(A - B)", "(exp(A)/exp(B))"],
    ["(cos(A)^2)", "(1 - sin(A)^2)"],
    ["(A*A - B*B)", "((A - B)*(A + B))"],
    ["expm1(A)", "(exp(A) - 1)"],
    ["hypot(A, B)", "sqrt(A*A + B*B)"],
    ["(sqrt(A + 1) - sqrt(A))", "(1/(sqrt(A + 1) + sqrt(A)))"],
    ["sin(A)", "(A - A*A*A/6)"],
    ["log1p(A)", "(A if abs(A) < 1e-5 else log(1 + A))"],
    ["(A/B)", "(A*(1/B))"],
    ["max(A, B)", "(A if A > B else B)"],
    ["(A*B + 1)", "fma(A, B, 1)"],
    ["(A + B)", "real(A + B)"],
];

/// A formula, and the equations that it is held to.
#[derive(Debug)]
pub struct Sample {
    pub oracle: String,
    pub formula: String,
}

impl Sample {
    /// `next` gives the bytes.
    pub fn new(fields: &[&str], depth: u8, next: &mut impl FnMut() -> u8) -> Self {
        let mut pick = |count: usize| usize::from(next()) % count;
        let kind = if depth == 0 { pick(3) } else { pick(20) };
        let same = |text: String| [text.clone(), text];
        let forms = match kind {
            0 | 1 => same(fields[pick(fields.len())].into()),
            2 => same(format!("({})", CONSTANTS[pick(CONSTANTS.len())])),
            3..=10 => same(format!("(A {} B)", ["+", "-", "*", "/"][kind % 4])),
            11..=13 => same(format!("({}(A))", FUNCTIONS[pick(FUNCTIONS.len())])),
            14 => same(format!("(A^{})", EXPONENTS[pick(EXPONENTS.len())])),
            15 => same(
                [
                    "min(A, B)",
                    "atan2(A, B)",
                    "hypot(A, B)",
                    "(A^B)",
                    "(A % B)",
                    "(A // B)",
                    "(A*A)",
                ][pick(7)]
                .into(),
            ),
            16 | 17 => same(format!("(A if C {} D else B)", RELATIONS[pick(RELATIONS.len())])),
            _ => REWRITES[pick(REWRITES.len())].map(Into::into),
        };
        let [mut oracle, mut formula] = forms;
        for (name, depth) in ["A", "B", "C", "D"].into_iter().zip([depth, depth, depth.min(2), 1]) {
            if oracle.contains(name) {
                let part = Self::new(fields, depth - 1, next);
                (oracle, formula) =
                    (oracle.replace(name, &part.oracle), formula.replace(name, &part.formula));
            }
        }
        Self { oracle, formula }
    }

    fn with(&self, domain: &Domain, tolerance: &Tolerance) -> (Arc<Formula>, Equations) {
        (
            Formula::new(&self.formula, domain, tolerance).unwrap().into(),
            Equations::new(&self.oracle, domain).unwrap(),
        )
    }

    /// Panics if one of the cases fails under a tolerance that a bound or a proof says is met.
    /// Returns how many such tolerances there were.
    pub fn hold_to(&self, domain: &Domain, cases: &[Case]) -> usize {
        let options = RunOptions::default();
        let (formula, equations) = self.with(domain, &Tolerance::default());
        let is_exact = formula.floats().is_none();
        let bound = FormulaProver::new(formula, equations).bound(WORK, &options);
        let below_one = |bound: Result<f64, _>| {
            bound.ok().filter(|&size| size < 1.0 && !is_exact).and_then(Rational::from_f64)
        };
        let any = Tolerance::default();
        let bounded = [
            below_one(bound.absolute).map(|size| Tolerance { absolute: Some(size), ..any.clone() }),
            below_one(bound.relative).map(|size| Tolerance { relative: Some(size), ..any.clone() }),
            bound
                .ulps
                .filter(|&ulps| ulps < 1 << 20 && !is_exact)
                .map(|ulps| Tolerance { ulps: Some(ulps), ..any.clone() }),
        ];
        let tried = [0, 1, 3]
            .map(|ulps| Tolerance { ulps: Some(ulps), ..any.clone() })
            .into_iter()
            .chain([
                Tolerance { digits: Some(2), ..any.clone() },
                Tolerance {
                    relative: Some((1, 1000).into()),
                    absolute: Some((1, 1_000_000).into()),
                    ..any.clone()
                },
                any.clone(),
            ]);
        let all = bounded
            .into_iter()
            .flatten()
            .map(|tolerance| (tolerance, true))
            .chain(tried.map(|tolerance| (tolerance, false)));
        all.filter(|(tolerance, is_bound)| {
            let (formula, equations) = self.with(domain, tolerance);
            let proof = FormulaProver::new(formula.clone(), equations.clone()).prove(
                "1",
                10 * WORK,
                &options,
            );
            // A count must be exact under a tolerance, which a bound does not claim.
            let is_count = !equations.code().answer.is_real && tolerance.ulps.is_none();
            let is_proved = proof.reason.is_none() && proof.open.is_empty();
            if !(is_proved || (*is_bound && !is_count)) {
                return false;
            }
            let comparison = tolerance.comparison(domain.width(), formula.floats()).unwrap();
            let check = Problem::<[u8]>::new(domain.clone(), Arc::new((equations, comparison)))
                .check_function("", formula);
            let judged = check.runner.judge(
                &cases.iter().collect(),
                &RunOptions { oracle_budget: Some(100_000), ..options },
            );
            for (case, judgement) in cases.iter().zip(judged.judgements) {
                let is_false = judgement.verdict.is_bad()
                    || (judgement.verdict == Verdict::Undefined
                        && is_proved
                        && !proof.may_be_undefined);
                assert!(
                    !is_false,
                    "{self:?} on {domain}: {judgement:?} at {} under {tolerance:?}",
                    domain.line(case)
                );
            }
            true
        })
        .count()
    }
}

/// The bytes give a formula, a case, and how far the domain reaches to each side of that.
pub fn run(bytes: &[u8]) {
    let mut bytes = bytes.iter().copied();
    let mut next = || bytes.next().unwrap_or(0);
    let spec =
        ["x:f64 y:f64", "x:f32 y:f32", "x:f64(-4..4) y:-999..999", "x:f32(0..9) y:0.000..2.000"]
            [usize::from(next() % 4)];
    let (sample, reaches) =
        (Sample::new(&["x", "y"], 3, &mut next), [(); 4].map(|()| (1i128 << (next() % 64)) - 1));
    let whole: Domain = spec.parse().unwrap();
    let Some(case) = bytes::decode(&whole, &bytes.collect::<Vec<_>>()) else { return };
    let fields =
        whole.fields().iter().zip(&case).zip(reaches.chunks(2)).map(|((field, value), reach)| {
            let (range, own) = (field.extent, field.extent.snap(*value));
            let [low, high] =
                [own - reach[0], own + reach[1]].map(|end| range.grid.value(range.clamp(end)));
            range.grid.width().map_or(format!("{}:{low}..{high}", field.name), |width| {
                format!("{}:{width}({low}..{high})", field.name)
            })
        });
    let domain: Domain = fields.collect::<Vec<_>>().join(" ").parse().unwrap();
    let corners = (0..4).filter_map(|corner| {
        domain.build(|span, _| Some([span.range.low, span.range.high][corner >> span.field & 1]))
    });
    sample.hold_to(
        &domain,
        &corners.chain([case]).filter(|case| domain.contains(case)).collect::<Vec<_>>(),
    );
}
