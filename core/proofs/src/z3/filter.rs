//! The filter's bound. A positive number *has c roundings* if it is its exact value times a factor
//! between (1 - u)^c and (1 - u)^-c. By Bernoulli's inequality its error is then at most
//! cu / (1 - cu).

use anyhow::Result;

use super::perturbed::{Perturbed, near, small, trace};
use super::{declare, literal, refute};
use crate::bounds::U;
use crate::operators::operators;
use crate::polynomial::Polynomial;
use crate::ruin::fast::small::power_of_two;
use crate::ruin::filter::{MAX_SWEETS, Number, Series, ends};
use crate::theorem;

/// Two conversions and a division.
const ROUNDINGS_OF_K: &str = "3";
const ROUNDINGS_PER_SWEET: u32 = 10;
const ERROR_PER_SWEET: u32 = 11;

/// The absolute error that the filter puts down to underflow.
const UNDERFLOW_ERROR: f64 = power_of_two(-1075 + 70);

/// The loop of `Series::new` is unrolled for up to this many terms.
const UNROLLED_TERMS: u64 = 16;

pub fn prove() -> Result<()> {
    let (own, other) = (series("n"), series("m"));
    let premises = [
        declare("Real", &["k", "power_n", "power_m", "sum_n", "sum_m"]),
        declare("Int", &["n", "m", "in_power_n", "in_power_m", "in_sum_n", "in_sum_m"]),
        "(assert (and (>= n 1) (>= m 1) (> sum_n 0.0) (> sum_m 0.0) (>= power_n 0.0)))".into(),
        format!("(assert (and {} {}))", is_counted(own, "n", 0), is_counted(other, "m", 0)),
    ]
    .concat();
    let formulas =
        format!("{premises}(assert (and {} {}))", is_geometric(own), is_geometric(other));

    theorem("the filter's k^j has at most 4j - 1 roundings, and its S(j) 5(j - 1)", || {
        let whole = own.then(other);
        super::prove(&premises, &is_counted(whole, "(+ n m)", 0))?;
        refute(&premises, &is_counted(whole, "(+ n m)", 1))?;
        super::prove(&formulas, &format!("(= {} (* power_n power_m))", whole.power[0].exact))?;
        super::prove(&formulas, &is_geometric(whole))?;
        (1..=UNROLLED_TERMS).try_for_each(prove_unrolled)
    })?;
    theorem(
        &format!("the filter's chance has at most {ROUNDINGS_PER_SWEET}(n+m) roundings"),
        || {
            for (is_weaker, factor) in [(false, "1.0"), (true, "power_m")] {
                let [Counted { exact, roundings }] = own.chances(other, [is_weaker]);
                let is_at_most = |each| format!("(<= {roundings} (* {each} (+ n m)))");
                super::prove(&premises, &is_at_most(ROUNDINGS_PER_SWEET))?;
                refute(&premises, &is_at_most(ROUNDINGS_PER_SWEET - 1))?;
                let whole = own.then(other).sum[0].exact;
                super::prove(&premises, &format!("(= (* {exact} {whole}) (* {factor} sum_n))"))?;
            }
            Ok(())
        },
    )?;
    prove_enclosure()
}

fn prove_unrolled(terms: u64) -> Result<()> {
    let got = Series::new([Counted { exact: "k", roundings: ROUNDINGS_OF_K }], terms);
    let power = format!("(= {} (* 1.0{}))", got.power[0].exact, " k".repeat(terms as usize));
    let counts = is_counted(got, &terms.to_string(), 0);
    super::prove(&declare("Real", &["k"]), &format!("(and {power} {} {counts})", is_geometric(got)))
}

fn prove_enclosure() -> Result<()> {
    let premises = format!(
        "{}(assert (and (>= chance 0.0) (<= 2.0 sweets {MAX_SWEETS}.0)))",
        declare("Real", &["chance", "sweets"]),
    );
    let times_sweets_u = |factor: u32| format!("(* {factor}.0 sweets {})", literal(U));
    theorem(
        &format!("that is an error below {ERROR_PER_SWEET}(n+m)u, for n + m ≤ 2^32"),
        || {
            let first_order = times_sweets_u(ROUNDINGS_PER_SWEET);
            let is_below =
                |x| format!("(< {first_order} (* {} (- 1.0 {first_order})))", times_sweets_u(x));
            super::prove(&premises, &is_below(ERROR_PER_SWEET))?;
            refute(&premises, &is_below(ROUNDINGS_PER_SWEET))
        },
    )?;

    let encloses = |error_per_sweet| {
        let [exact, sweets] = ["chance", "sweets"].map(Polynomial::variable);
        let ((low, high), trace) = trace(U, U, || {
            let error = times_sweets_u(error_per_sweet);
            let got = near(exact.clone(), &error) + small(&literal(UNDERFLOW_ERROR));
            ends::<Perturbed>(got.into(), sweets.into())
        });
        let margins = [exact.clone() - low.value(), high.value() - exact];
        format!("(and {})", margins.map(|margin| trace.is_nonnegative(&margin)).join(" "))
    };
    theorem("the filter's interval encloses the exact chance", || {
        super::prove(&premises, &encloses(ERROR_PER_SWEET))?;
        refute(&premises, &encloses(2 * ERROR_PER_SWEET))
    })
}

/// k^j and S(j) as unknowns, with unknown numbers of roundings.
fn series(j: &str) -> Series<Counted, 1> {
    let unknown = |name| [Counted::new(format!("{name}_{j}"), format!("in_{name}_{j}"))];
    Series { power: unknown("power"), sum: unknown("sum") }
}

/// The bounds on the roundings for `j` terms hold, with `spare` left over.
fn is_counted(series: Series<Counted, 1>, j: &str, spare: u32) -> String {
    let [power, sum] = [series.power, series.sum].map(|[x]| format!("(+ {} {spare})", x.roundings));
    format!("(and (<= {power} (- (* 4 {j}) 1)) (<= {sum} (* 5 (- {j} 1))))")
}

/// S(j)(1 - k) = 1 - k^j.
fn is_geometric(series: Series<Counted, 1>) -> String {
    format!("(= (* {} (- 1.0 k)) (- 1.0 {}))", series.sum[0].exact, series.power[0].exact)
}

/// A stand-in for `f64`, with terms for its exact value and its number of roundings.
#[derive(Clone, Copy)]
struct Counted {
    exact: &'static str,
    roundings: &'static str,
}

impl Counted {
    fn new(exact: String, roundings: String) -> Self {
        Self { exact: exact.leak(), roundings: roundings.leak() }
    }

    fn apply(self, operator: char, other: Self) -> Self {
        let (a, b) = (self.roundings, other.roundings);
        let inherited = match operator {
            '+' => format!("(let ((a {a}) (b {b})) (ite (< a b) b a))"),
            '*' | '/' => format!("(+ {a} {b})"),
            _ => panic!("a difference can magnify an error without bound"),
        };
        Self::new(
            format!("({operator} {} {})", self.exact, other.exact),
            format!("(+ 1 {inherited})"),
        )
    }
}

impl From<f64> for Counted {
    fn from(x: f64) -> Self {
        Self::new(literal(x), "0".into())
    }
}

operators!(Counted, |a, b|
    Add add => a.apply('+', b),
    Sub sub => a.apply('-', b),
    Mul mul => a.apply('*', b),
    Div div => a.apply('/', b),
);

impl Number for Counted {}
impl Number for Perturbed {}
