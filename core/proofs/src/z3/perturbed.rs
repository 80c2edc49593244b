//! A stand-in for a number, whose every operation multiplies the result by 1 + d for a small d.
//!
//! z3 cannot cope with so many variables in products. So they are taken out by the triangle
//! inequality, which leaves a claim about the inputs alone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::iter::repeat_n;

use super::literal;
use crate::operators::{leak, operators};
use crate::polynomial::{Monomial, Polynomial};

#[derive(Default)]
pub struct Trace {
    /// The relative errors of a sum or difference, and of a product or quotient.
    rounding: [f64; 2],
    /// The term that bounds each small variable.
    bounds: BTreeMap<String, String>,
    /// The operands and the unrounded result of each sum and difference.
    pub sums: Vec<([Polynomial; 2], Polynomial)>,
}

thread_local!(static TRACE: RefCell<Trace> = RefCell::default());

/// Runs `code` with the given relative errors for sums and for products.
pub fn trace<T>(sum: f64, product: f64, code: impl FnOnce() -> T) -> (T, Trace) {
    TRACE.set(Trace { rounding: [sum, product], ..Trace::default() });
    (code(), TRACE.take())
}

/// A new variable of either sign, whose size is at most the term `bound`.
pub fn small(bound: &str) -> Polynomial {
    TRACE.with_borrow_mut(|trace| {
        let name = format!("d{}", trace.bounds.len());
        trace.bounds.insert(name.clone(), bound.into());
        Polynomial::variable(&name)
    })
}

/// `x`, with a relative error of at most the term `bound`.
pub fn near(x: Polynomial, bound: &str) -> Polynomial {
    x * (Polynomial::constant(1) + small(bound))
}

impl Trace {
    /// A claim about the inputs which implies that `x` ≥ 0, whatever the small variables are.
    pub fn is_nonnegative(&self, x: &Polynomial) -> String {
        let groups = x.group_by(|name| self.bounds.contains_key(name));
        let terms = groups.iter().map(|(small, factor)| {
            let (size, factor) = (product(small, |name| &self.bounds[name]), term(factor));
            if small.is_empty() { factor } else { format!("(- (* {size} (abs {factor})))") }
        });
        format!("(>= (+ 0.0 {}) 0.0)", terms.collect::<Vec<_>>().join(" "))
    }
}

fn term(x: &Polynomial) -> String {
    let terms = x.terms().map(|(monomial, coefficient)| {
        let sign = if coefficient < 0 { '-' } else { '+' };
        format!("({sign} (* {}.0 {}))", coefficient.abs(), product(monomial, |name| name))
    });
    format!("(+ 0.0 {})", terms.collect::<Vec<_>>().join(" "))
}

fn product<'a>(monomial: &'a Monomial, text: impl Fn(&'a str) -> &'a str) -> String {
    let count = |power: i32| usize::try_from(power).expect("these proofs have no quotients");
    let factors = monomial.iter().flat_map(|(name, &power)| repeat_n(text(name), count(power)));
    format!("(* 1.0 {})", factors.collect::<Vec<_>>().join(" "))
}

#[derive(Clone, Copy)]
pub struct Perturbed(&'static Polynomial);

impl Perturbed {
    pub fn value(self) -> Polynomial {
        self.0.clone()
    }

    fn sum(self, other: Self, exact: Polynomial) -> Self {
        let error = TRACE.with_borrow_mut(|trace| {
            trace.sums.push(([self.value(), other.value()], exact.clone()));
            trace.rounding[0]
        });
        near(exact, &literal(error)).into()
    }

    fn product(exact: Polynomial) -> Self {
        near(exact, &literal(TRACE.with_borrow(|trace| trace.rounding[1]))).into()
    }
}

impl From<Polynomial> for Perturbed {
    fn from(value: Polynomial) -> Self {
        Self(leak(value))
    }
}

impl From<f64> for Perturbed {
    fn from(x: f64) -> Self {
        Polynomial::variable(&literal(x)).into()
    }
}

operators!(Perturbed, |a, b|
    Add add => a.sum(b, a.value() + b.value()),
    Sub sub => a.sum(b, a.value() - b.value()),
    Mul mul => Self::product(a.value() * b.value()),
    Div div => Self::product(a.value() / b.value()),
);
