//! What "smaller" means.

use rug::{Integer, Rational};
use smallvec::SmallVec;

use super::{Decimal, Domain};
use crate::lang::power_of_ten;

/// The key by which cases are ordered, simplest first. The fields count in the order written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Simplicity {
    pub values: usize,
    /// Decimals in the longest number, without trailing zeros. 1.5e300 has one.
    pub places: u32,
    /// The sum of the numbers' absolute values, in units of 10^-`places`.
    sum: Integer,
    /// Each value's size, and whether it is negative.
    each: SmallVec<[(Decimal, bool); 4]>,
}

impl Simplicity {
    /// No number of a simpler case with as many values and decimals is further from zero.
    pub fn sum(&self) -> Rational {
        Rational::from((self.sum.clone(), power_of_ten(self.places)))
    }
}

impl Domain {
    pub fn simplicity(&self, case: &[Decimal]) -> Simplicity {
        let each: SmallVec<[_; 4]> =
            case.iter().map(|value| (value.trimmed().abs(), value.is_negative())).collect();
        let places = each.iter().map(|(size, _)| size.decimals()).max().unwrap_or(0);
        let mut sum = Integer::new();
        for (size, _) in &each {
            match size.units_at(places) {
                Some(units) => sum += units,
                None => sum += size.scaled_to(places),
            }
        }
        if self.fields.iter().any(|field| field.extent.grid.is_letters()) {
            let mut codes = 0;
            self.each_span(case, |span| {
                let letters =
                    case[span.positions()].iter().filter(|_| span.range.grid.is_letters());
                codes += letters.map(|letter| letter.units()).sum::<i128>();
            });
            sum -= power_of_ten(places) * codes;
        }
        Simplicity { values: case.len(), places, sum, each }
    }
}
