//! Real expressions, both as Gappa reads them and expanded.

use std::iter::repeat_n;
use std::ops::Neg;

use crate::operators::{dyadic, operators};
use crate::polynomial::Polynomial;

#[derive(Clone, Debug)]
pub struct Expression {
    pub text: String,
    pub expanded: Polynomial,
}

impl Expression {
    pub fn variable(name: &str) -> Self {
        Self { text: name.into(), expanded: Polynomial::variable(name) }
    }

    /// A constant other than 0 and 1 is expanded as a variable, with its literal for a name.
    pub fn constant(x: f64) -> Self {
        if x < 0.0 {
            -Self::constant(-x)
        } else if x == 0.0 || x == 1.0 {
            Polynomial::constant(x as i64).into()
        } else {
            Self::variable(&literal(x))
        }
    }

    fn join(&self, operator: char, other: &Self) -> String {
        format!("({} {operator} {})", self.text, other.text)
    }
}

/// A positive double, exactly.
pub fn literal(x: f64) -> String {
    let (whole, exponent) = dyadic(x);
    format!("{whole}b{exponent}")
}

impl From<Polynomial> for Expression {
    fn from(expanded: Polynomial) -> Self {
        let mut sum = String::new();
        for (monomial, coefficient) in expanded.terms() {
            let with_sign = |sign: i32| {
                let count = move |power: i32| usize::try_from(sign * power).unwrap_or(0);
                monomial.iter().flat_map(move |(name, &power)| repeat_n(name.clone(), count(power)))
            };
            let mut above: Vec<_> = with_sign(1).collect();
            if coefficient.abs() != 1 || above.is_empty() {
                above.push(coefficient.abs().to_string());
            }
            let quotient: Vec<_> = [above.join(" * ")].into_iter().chain(with_sign(-1)).collect();
            let sign = if coefficient < 0 { " - " } else { " + " };
            sum = format!("{sum}{sign}({})", quotient.join(" / "));
        }
        let text = if sum.is_empty() { "0" } else { sum.trim_start_matches(" + ") };
        Self { text: format!("({text})"), expanded }
    }
}

impl Neg for Expression {
    type Output = Self;

    fn neg(self) -> Self {
        Self { text: format!("(-{})", self.text), expanded: Polynomial::default() - self.expanded }
    }
}

operators!(Expression, |a, b|
    Add add => Self { text: a.join('+', &b), expanded: a.expanded + b.expanded },
    Sub sub => Self { text: a.join('-', &b), expanded: a.expanded - b.expanded },
    Mul mul => Self { text: a.join('*', &b), expanded: a.expanded * b.expanded },
    Div div => Self { text: a.join('/', &b), expanded: a.expanded / b.expanded },
);
