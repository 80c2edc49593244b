//! A component's equations in integers, and bounds on their solution.

use rug::{Integer, Rational};

use super::meter::{Meter, Metered, words};
use super::order::{Pattern, Steps};

/// The equations A x = b, where x is the component's values times `scale`, in order of rank.
///
/// A is I - Q with each row scaled by a positive number, where Q holds the chances of the steps
/// within the component. The chain can leave the component from each of its states, so A is a
/// nonsingular M-matrix. Its principal minors are therefore positive, which lets the elimination
/// take the diagonal for its pivots in any order.
pub struct System {
    pub equations: Vec<Equation>,
    pub scale: Integer,
    pub pattern: Pattern,
}

#[derive(Clone, Default)]
pub struct Equation {
    /// Pairs of a column and a coefficient that is not 0. The diagonal comes first.
    pub terms: Vec<(usize, Integer)>,
    pub constant: Integer,
}

impl System {
    pub fn new(
        steps: &[Steps],
        mut constants: Vec<Rational>,
        pattern: Pattern,
        meter: &mut Meter,
    ) -> Metered<Self> {
        let mut equations = vec![Equation::default(); steps.len()];
        let mut scale = Integer::from(1);
        for (state, constant) in constants.iter_mut().enumerate() {
            let (terms, factor) = integer_terms(state, &steps[state], &pattern.ranks, meter)?;
            equations[pattern.ranks[state]].terms = terms;
            if *constant != 0 {
                let factor = Rational::from(factor);
                meter.fractions(constant, &factor)?;
                *constant *= factor;
                include(&mut scale, constant.denom(), meter)?;
            }
        }
        for (state, constant) in constants.iter().enumerate() {
            equations[pattern.ranks[state]].constant = times(constant, &scale, meter)?;
        }
        Ok(Self { equations, scale, pattern })
    }

    /// Numbers of bits that bound |x\[i\]| det A, for every i, and det A.
    ///
    /// A principal minor of an M-matrix is at most the product of its diagonal (the inequality of
    /// Hadamard and Fischer), which bounds det A. No state expects more visits to j than j itself
    /// does, so each entry of column j of the adjugate lies between 0 and the diagonal one, which
    /// is a principal minor. So |x\[i\]| det A is at most that product times the sum of |b|.
    pub fn cramer_bits(&self) -> (u64, u64) {
        let (mut determinant, mut product) = (0, Integer::from(1));
        for equation in &self.equations {
            product *= equation.diagonal();
            // Rounding up to whole bits only now and then loses little, and keeps this linear.
            if words(&product) > 4 {
                determinant += bits(&std::mem::replace(&mut product, Integer::from(1)));
            }
        }
        determinant += bits(&product);
        let sum = self.constant_bits() + u64::from(self.equations.len().ilog2()) + 1;
        (determinant + sum, determinant)
    }

    /// The size of the largest entry of b.
    pub fn constant_bits(&self) -> u64 {
        self.equations.iter().map(|equation| bits(&equation.constant)).max().unwrap_or(0)
    }

    /// Whether these fractions are x, by putting them into every equation.
    pub fn is_solved_by(&self, x: &Fractions, meter: &mut Meter) -> Metered<bool> {
        for Equation { terms, constant } in &self.equations {
            let terms = terms.iter().map(|(column, coefficient)| (*column, coefficient));
            if x.residual(constant, terms, meter)? != 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Equation {
    /// The largest coefficient, since the chances of a row add up to at most 1.
    pub fn diagonal(&self) -> &Integer {
        &self.terms[0].1
    }
}

/// A vector of fractions with one positive denominator.
#[derive(Debug)]
pub struct Fractions {
    pub numerators: Vec<Integer>,
    pub denominator: Integer,
}

impl Fractions {
    /// What is left of `constant` after taking off the terms, times the denominator.
    pub fn residual<'a>(
        &self,
        constant: &Integer,
        terms: impl Iterator<Item = (usize, &'a Integer)>,
        meter: &mut Meter,
    ) -> Metered<Integer> {
        meter.product(constant, &self.denominator)?;
        let mut residual = Integer::from(constant * &self.denominator);
        for (column, coefficient) in terms {
            meter.product(coefficient, &self.numerators[column])?;
            residual -= coefficient * &self.numerators[column];
        }
        Ok(residual)
    }
}

pub fn bits(integer: &Integer) -> u64 {
    integer.significant_digits::<bool>() as u64
}

type Terms = Vec<(usize, Integer)>;

/// A row of I - Q as coprime integers, and the fraction that it was multiplied by.
fn integer_terms(
    state: usize,
    steps: &Steps,
    ranks: &[usize],
    meter: &mut Meter,
) -> Metered<(Terms, (Integer, Integer))> {
    let mut multiple = Integer::from(1);
    for (_, chance) in steps {
        include(&mut multiple, chance.denom(), meter)?;
    }
    let mut terms = Vec::with_capacity(steps.len() + 1);
    terms.push((ranks[state], multiple.clone()));
    for &(next, chance) in steps {
        let count = times(chance, &multiple, meter)?;
        if next == state {
            terms[0].1 -= count;
        } else {
            terms.push((ranks[next], -count));
        }
    }
    // A self-loop often leaves a common factor, which would lengthen the determinant.
    let mut common = terms[0].1.clone();
    for (_, coefficient) in &terms[1..] {
        meter.gcd(&common, coefficient)?;
        common.gcd_mut(coefficient);
    }
    if common != 1 {
        terms.iter_mut().for_each(|term| term.1.div_exact_mut(&common));
    }
    Ok((terms, (multiple, common)))
}

/// Makes `multiple` a multiple of `denominator` too.
fn include(multiple: &mut Integer, denominator: &Integer, meter: &mut Meter) -> Metered<()> {
    meter.quotient(multiple, denominator)?;
    if !multiple.is_divisible(denominator) {
        meter.gcd(multiple, denominator)?;
        multiple.lcm_mut(denominator);
    }
    Ok(())
}

/// A fraction times a multiple of its denominator.
fn times(fraction: &Rational, multiple: &Integer, meter: &mut Meter) -> Metered<Integer> {
    if *fraction == 0 {
        return Ok(Integer::new());
    }
    meter.quotient(multiple, fraction.denom())?;
    let quotient = Integer::from(multiple.div_exact_ref(fraction.denom()));
    meter.product(&quotient, fraction.numer())?;
    meter.hold(words(&quotient) + words(fraction.numer()))?;
    Ok(quotient * fraction.numer())
}

/// The bounds are far from tight on any chain that is lifted, so no value would show a slip in them.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cramers_bounds_are_close_where_no_state_is_left_early() {
        // Each of 7 states gains 255 and leads to the next, so the first is worth 7 · 255.
        let (one, mut work) = (Rational::from(1), u64::MAX);
        let steps =
            Vec::from_iter((1..=7).map(|next| Vec::from_iter((next < 7).then_some((next, &one)))));
        let meter = &mut Meter::new(&mut work);
        let pattern = Pattern::new(&steps, meter).unwrap();
        let system = System::new(&steps, vec![255.into(); 7], pattern, meter).unwrap();
        assert_eq!(system.cramer_bits(), (1 + bits(&(7 * 255).into()), 1));
    }
}
