//! The error-free transformations give a rounded result and its exact error.
//!
//! Rounding commutes with negation and with powers of 2, so the operand with the larger exponent
//! is taken from [1, 2). Gappa follows the last set bit of each value, for which it needs the
//! other operand's range in a few pieces.

use std::ops::Neg;

use anyhow::{Result, ensure};

use super::expression::{Expression, literal};
use super::{prove_but_not_exact, script};
use crate::operators::{leak, operators};
use crate::polynomial::Polynomial;
use crate::ruin::fast::double_double::Float;
use crate::ruin::fast::small::power_of_two;
use crate::theorem;

/// The exponents at which the range of the smaller operand is cut. Below the last, it is too small
/// to change the larger one, and goes by the name `tiny`.
const CUTS: [i64; 7] = [1, 0, -1, -52, -53, -54, -55];

type Transformation = fn(Rounded, Rounded) -> (Rounded, Rounded);
type Operation = fn(Expression, Expression) -> Expression;

pub fn prove() -> Result<()> {
    theorem("two_sum is exact", || {
        prove_sum(Float::two_sum, |a, b| a + b)?;
        prove_sum(|a, b| Float::two_sum(b, a), |a, b| b + a)
    })?;
    theorem("fast_two_sum is exact for |large| ≥ |small|", || {
        prove_sum(Float::fast_two_sum, |a, b| a + b)
    })?;
    theorem("fast_two_difference is exact for |large| ≥ |small|", || {
        prove_sum(Float::fast_two_difference, |a, b| a - b)
    })?;
    theorem("two_product is exact", || {
        let error = trace(Float::two_product, |a, b| a * b, "b", &one_to_two())?;
        prove_but_not_exact(script::take(), &error)
    })
}

fn prove_sum(transformation: Transformation, exact: Operation) -> Result<()> {
    let trace = |name, range: String| trace(transformation, exact, name, &range);
    for (high, low) in CUTS.into_iter().zip(CUTS.into_iter().skip(1)) {
        let (least, most) = binades(low, high);
        for range in [format!("[{least}, {most}]"), format!("[-{most}, -{least}]")] {
            trace("b", range)?;
            script::take().prove()?;
        }
    }
    let most = literal(power_of_two(CUTS[CUTS.len() - 1]));
    trace("tiny", format!("[-{most}, {most}]"))?;
    script::take().prove()?;
    let error = trace("b", "[0.25, 0.375]".into())?;
    prove_but_not_exact(script::take(), &error)
}

/// The first and the last double from 2^`low` to below 2^`high`.
fn binades(low: i64, high: i64) -> (String, String) {
    (literal(power_of_two(low)), literal(power_of_two(high).next_down()))
}

fn one_to_two() -> String {
    let (least, most) = binades(0, 1);
    format!("[{least}, {most}]")
}

/// Writes the script for a second operand in `range`, and gives the error of the upper part alone.
fn trace(
    transformation: Transformation,
    exact: Operation,
    name: &str,
    range: &str,
) -> Result<String> {
    let (a, b) = (Rounded::input("a", &one_to_two()), Rounded::input(name, range));
    let (hi, lo) = transformation(a, b);
    let exact = exact(a.value(), b.value());
    ensure!(hi.unrounded.expanded == exact.expanded, "the upper part rounds something else");
    claim_zero(&(hi.value() + lo.value() - exact.clone()));
    Ok((hi.value() - exact).text)
}

fn claim_zero(x: &Expression) {
    hint(x);
    script::edit(|script| script.goals.push(format!("{} in [0, 0]", x.text)));
}

fn hint(x: &Expression) {
    let expanded = Expression::from(x.expanded.clone());
    script::edit(|script| script.hints.push(format!("{} -> {}", x.text, expanded.text)));
}

/// A stand-in for `f64` with an absolute error for each rounding.
#[derive(Clone, Copy)]
struct Rounded {
    value: &'static Expression,
    unrounded: &'static Expression,
}

impl Rounded {
    fn input(name: &str, range: &str) -> Self {
        script::edit(|script| {
            script.definitions.push(format!("{name} = rnd(any_{name})"));
            script.hypotheses.push(format!("{name} in {range}"));
        });
        Expression::variable(name).into()
    }

    fn value(self) -> Expression {
        self.value.clone()
    }

    fn round(exact: Expression) -> Self {
        let is_double = |x: &Polynomial| {
            let inputs = ["a", "tiny"].map(Polynomial::variable);
            let zero = Polynomial::default;
            *x == zero() || inputs.into_iter().any(|input| *x == input || *x == zero() - input)
        };
        if is_double(&exact.expanded) {
            return Expression::from(exact.expanded).into();
        }
        hint(&exact);
        let mut value = script::edit(|script| {
            let text = script.round(&exact.text);
            let error = format!("error_{text}");
            script.definitions.push(format!("{error} = {text} - {}", exact.text));
            Expression { text, expanded: exact.expanded.clone() + Polynomial::variable(&error) }
        });
        // Gappa can prove that `tiny` is absorbed, but cannot put that to use in later roundings.
        let mut by_tiny = exact.expanded.group_by(|name| name == "tiny");
        if by_tiny.len() > 1
            && let Some(rest) = by_tiny.remove(&Default::default())
        {
            claim_zero(&(value - rest.clone().into()));
            value = rest.into();
        }
        Self { value: leak(value), unrounded: leak(exact) }
    }
}

impl From<Expression> for Rounded {
    fn from(value: Expression) -> Self {
        let value = leak(value);
        Self { value, unrounded: value }
    }
}

impl From<f64> for Rounded {
    fn from(x: f64) -> Self {
        Expression::constant(x).into()
    }
}

impl Neg for Rounded {
    type Output = Self;

    fn neg(self) -> Self {
        (-self.value()).into()
    }
}

operators!(Rounded, |a, b|
    Add add => Self::round(a.value() + b.value()),
    Sub sub => Self::round(a.value() - b.value()),
    Mul mul => Self::round(a.value() * b.value()),
    Div div => Self::round(a.value() / b.value()),
);

impl Float for Rounded {
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self::round(self.value() * factor.value() + term.value())
    }

    fn choose(mask: u64, set: Self, clear: Self) -> Self {
        if mask == 0 { clear } else { set }
    }
}
