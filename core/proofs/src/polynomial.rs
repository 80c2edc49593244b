//! Polynomials with whole coefficients, in named variables whose powers may be negative.

use std::collections::BTreeMap;

use crate::operators::operators;

/// The power of each variable. None is 0.
pub type Monomial = BTreeMap<String, i32>;

/// The coefficient of each monomial. None is 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polynomial(BTreeMap<Monomial, i64>);

impl Polynomial {
    pub fn constant(value: i64) -> Self {
        Self::from_iter([(Monomial::new(), value)])
    }

    pub fn variable(name: &str) -> Self {
        Self::from_iter([(Monomial::from([(name.to_owned(), 1)]), 1)])
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&Monomial, i64)> {
        self.0.iter().map(|(monomial, &coefficient)| (monomial, coefficient))
    }

    /// As a polynomial in the chosen variables, with coefficients in the others.
    pub fn group_by(&self, is_chosen: impl Fn(&str) -> bool) -> BTreeMap<Monomial, Self> {
        let mut groups = BTreeMap::<Monomial, Self>::new();
        for (monomial, coefficient) in self.terms() {
            let (chosen, others) =
                monomial.clone().into_iter().partition(|(name, _)| is_chosen(name));
            groups.entry(chosen).or_default().0.insert(others, coefficient);
        }
        groups
    }

    fn reciprocal(&self) -> Self {
        let [(monomial, 1)] = self.terms().collect::<Vec<_>>()[..] else {
            panic!("the divisor {self:?} is not a monomial");
        };
        let inverse = monomial.iter().map(|(name, power)| (name.clone(), -power)).collect();
        Self::from_iter([(inverse, 1)])
    }

    fn times(&self, other: &Self) -> Self {
        let pairs = self.terms().flat_map(|a| other.terms().map(move |b| (a, b)));
        pairs
            .map(|((a, a_coefficient), (b, b_coefficient))| {
                let mut product = a.clone();
                for (name, power) in b {
                    *product.entry(name.clone()).or_default() += power;
                }
                product.retain(|_, power| *power != 0);
                (product, a_coefficient.strict_mul(b_coefficient))
            })
            .collect()
    }
}

impl FromIterator<(Monomial, i64)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, i64)>>(terms: I) -> Self {
        let mut sum = BTreeMap::<Monomial, i64>::new();
        for (monomial, coefficient) in terms {
            let total = sum.entry(monomial).or_default();
            *total = total.strict_add(coefficient);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Self(sum)
    }
}

operators!(Polynomial, |a, b|
    Add add => a.0.into_iter().chain(b.0).collect(),
    Sub sub => a + Self::constant(-1) * b,
    Mul mul => a.times(&b),
    Div div => a.times(&b.reciprocal()),
);
