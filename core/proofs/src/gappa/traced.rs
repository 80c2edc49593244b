//! A stand-in for `f64` that measures each rounding error against the size of its operands.
//!
//! Variables with a capital initial are *scales*: positive numbers of any size. Every value is a
//! product of scales times a polynomial in bounded variables. So one script covers all magnitudes,
//! and needs no splitting into boxes.

use std::ops::Neg;

use super::expression::{Expression, literal};
use super::script;
use crate::operators::{leak, operators};
use crate::polynomial::Polynomial;
use crate::ruin::fast::double_double::Float;

#[derive(Clone, Copy)]
pub struct Traced {
    value: &'static Expression,
    unrounded: &'static Expression,
}

impl Traced {
    /// Any positive double.
    pub fn positive(name: &str) -> Self {
        script::edit(|script| script.definitions.push(format!("{name} = rnd(any_{name})")));
        scale(name).into()
    }

    /// A lower part for this upper one, with up to the given spread.
    pub fn lower_part(self, name: &str, spread: f64) -> Self {
        (self.value() * bounded(name, spread)).into()
    }

    pub fn value(self) -> Expression {
        self.value.clone()
    }

    /// The argument of the last rounding.
    pub fn unrounded(self) -> Expression {
        self.unrounded.clone()
    }

    fn round(exact: Expression) -> Self {
        if exact.expanded == Polynomial::default() {
            return 0.0.into();
        }
        let scale = scale_of(&exact);
        // Gappa derives the bound of the error below from the hint that this adds.
        ratio(exact.clone(), scale.clone());
        let value = script::edit(|script| {
            let text = script.round(&exact.text);
            let error = format!("error_{text}");
            script
                .definitions
                .push(format!("{error} = ({text} - {}) / {}", exact.text, scale.text));
            let expanded = exact.expanded.clone() + scale.expanded * Polynomial::variable(&error);
            Expression { text, expanded }
        });
        Self { value: leak(value), unrounded: leak(exact) }
    }

    /// What `error_free` proves the error-free transformations to return.
    fn with_error(self) -> (Self, Self) {
        (self, (self.unrounded() - self.value()).into())
    }

    /// Gappa finds a difference exact, by Sterbenz's lemma, once it knows the operands' ratio.
    fn difference(self, other: Self) -> Self {
        if self.value.text.starts_with(char::is_uppercase) {
            ratio(other.value() - self.value(), self.value());
        }
        Self::round(self.value() - other.value())
    }
}

/// A new scale. Its range takes in that of the doubles.
pub fn scale(name: &str) -> Expression {
    assume(format!("{name} in [1b-1100, 1b1100]"));
    Expression::variable(name)
}

/// A new variable of either sign.
pub fn bounded(name: &str, size: f64) -> Expression {
    assume(format!("|{name}| <= {}", literal(size)));
    Expression::variable(name)
}

pub fn assume(hypothesis: String) {
    script::edit(|script| script.hypotheses.push(hypothesis));
}

/// Adds the goal that |`above` / `below`| ≤ `bound`, and gives the text of that ratio.
pub fn bound_ratio(above: Expression, below: Expression, bound: f64) -> String {
    let ratio = ratio(above, below);
    script::edit(|script| script.goals.push(format!("|{ratio}| <= {}", literal(bound))));
    ratio
}

/// The text of `above / below`, for which it adds a hint with the scale cancelled.
pub fn ratio(above: Expression, below: Expression) -> String {
    let scale = scale_of(&below);
    let [top, bottom] =
        [&above, &below].map(|x| Expression::from(x.expanded.clone() / scale.expanded.clone()));
    let ratio = format!("({} / {})", above.text, below.text);
    script::edit(|script| {
        let scales = script.hypotheses.iter().filter(|line| line.starts_with(char::is_uppercase));
        let mut divisors: Vec<_> = scales.filter_map(|line| line.split(' ').next()).collect();
        divisors.extend([below.text.as_str(), bottom.text.as_str()]);
        let nonzero = format!("{{ {} <> 0 }}", divisors.join(" <> 0, "));
        let mut hints = vec![format!("{ratio} -> {} / {} {nonzero}", top.text, bottom.text)];
        if below.expanded != scale.expanded {
            let nonzero = format!("{{ {} <> 0 }}", divisors[..divisors.len() - 2].join(" <> 0, "));
            hints.push(format!("{} -> {} * {} {nonzero}", below.text, scale.text, bottom.text));
        }
        script.hints.extend(hints);
    });
    ratio
}

fn scale_of(x: &Expression) -> Expression {
    let groups = x.expanded.group_by(|name| name.starts_with(char::is_uppercase));
    assert!(groups.len() == 1, "{} has terms of unlike scales", x.text);
    groups.into_keys().map(|scale| (scale, 1)).collect::<Polynomial>().into()
}

impl From<Expression> for Traced {
    fn from(value: Expression) -> Self {
        let value = leak(value);
        Self { value, unrounded: value }
    }
}

impl From<f64> for Traced {
    fn from(x: f64) -> Self {
        Expression::constant(x).into()
    }
}

impl Neg for Traced {
    type Output = Self;

    fn neg(self) -> Self {
        (-self.value()).into()
    }
}

operators!(Traced, |a, b|
    Add add => Self::round(a.value() + b.value()),
    Sub sub => a.difference(b),
    Mul mul => Self::round(a.value() * b.value()),
    Div div => Self::round(a.value() / b.value()),
);

impl Float for Traced {
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self::round(self.value() * factor.value() + term.value())
    }

    fn choose(mask: u64, set: Self, clear: Self) -> Self {
        if mask == 0 { clear } else { set }
    }

    fn two_sum(a: Self, b: Self) -> (Self, Self) {
        (a + b).with_error()
    }

    fn fast_two_sum(large: Self, small: Self) -> (Self, Self) {
        bound_ratio(small.value(), large.value(), 1.0);
        (large + small).with_error()
    }

    fn fast_two_difference(large: Self, small: Self) -> (Self, Self) {
        bound_ratio(small.value(), large.value(), 1.0);
        (large - small).with_error()
    }

    fn two_product(a: Self, b: Self) -> (Self, Self) {
        (a * b).with_error()
    }
}
