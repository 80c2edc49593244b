//! `general::fair` and `general::biased`.
//!
//! The bounds depend on the skills only through the *crossing*: the first j on the way to a stake
//! at which 1 - k^j is found to be 1/2 or more. Each crossing is tried, for stakes of each length
//! with all bits set. That covers other stakes, as a clear bit only leaves out a multiplication by
//! k, which here adds to the error and is given no credit for making the power negligible sooner.

use std::cell::Cell;
use std::ops::Neg;

use anyhow::{Result, ensure};

use super::exact::{Base, Exact, Factor};
use crate::bounds::{
    COMPLEMENT_LIMIT, COMPLEMENT_STEP, GENERAL_ERROR, PRODUCT_ERROR, QUOTIENT_ERROR, SLACK,
    SUM_ERROR, Upper,
};
use crate::operators::operators;
use crate::ruin::fast::general::{biased, fair};
use crate::ruin::fast::power::{Scaled, Wide};
use crate::theorem;

/// At the crossing, k^j is at most 1/2 and a rounding error, so below 2^-this.
const HALVINGS_AT_CROSSING: f64 = 0.99;

/// From this many times the crossing, k^j is below 2^-1089. It then rounds to 0, and changes
/// 1 - k^j by less than the upward rounding of a bound, so all such j count as one.
const NEGLIGIBLE_MULTIPLE: i128 = 1100;

/// Later than any power.
const NO_CROSSING: i128 = 1 << 66;

thread_local!(static CROSSING: Cell<i128> = const { Cell::new(NO_CROSSING) });

pub fn prove() -> Result<()> {
    let mut worst = Upper(0.0);
    theorem(&format!("`general` is within 2^{}", GENERAL_ERROR.log2()), || {
        let share = Exact::from(Factor::Whole(2)) / Factor::Whole(5).into();
        worst = error(fair(2, 3), share)?;
        let all_ones = (0..64).map(|shift| u64::MAX >> shift);
        // The other stakes show that the formula is right for clear bits too.
        for m in all_ones.chain(2..64).chain([1 << 63, u64::MAX / 3]) {
            for crossing in powers_on_the_way(m).chain([NO_CROSSING]) {
                CROSSING.set(crossing);
                for (n, is_weaker) in [(m, true), (u64::MAX, true), (u64::MAX, false)] {
                    worst = worst.max(biased_error(n, m, is_weaker)?);
                }
            }
        }
        ensure!(worst.0 <= GENERAL_ERROR, "the bound is 2^{:.1}", worst.0.log2());
        Ok(())
    })?;
    println!("        (the largest bound is 2^{:.1})", worst.0.log2());
    Ok(())
}

/// Each leading part of the stake's bits, with and without its last bit.
fn powers_on_the_way(stake: u64) -> impl Iterator<Item = i128> {
    (0..stake.ilog2()).flat_map(move |shift| [stake >> shift & !1, stake >> shift]).map(i128::from)
}

fn biased_error(n: u64, m: u64, is_weaker: bool) -> Result<Upper> {
    let [weak, strong] = [Base::Weak, Base::Strong].map(|skill| Double::Plus(skill.into()));
    let chance = biased(n, m, weak, strong, is_weaker);
    let (n, m) = (i128::from(n), i128::from(m));
    let own = if n == 1 { Exact::one_minus_k() } else { complement(n) };
    error(chance, Exact::chance(own, complement(n + m), if is_weaker { capped(m) } else { 0 }))
}

fn error(chance: Scaled<Bounded>, exact: Exact) -> Result<Upper> {
    let got = chance.fraction.exact * two_to(chance.exponent);
    let j = got.exponent_of(Base::Weak);
    ensure!(got * Exact::k_to(capped(j) - j) == exact, "the formula is {got:?}, not {exact:?}");
    Ok(chance.fraction.error)
}

fn capped(j: i128) -> i128 {
    j.min(NEGLIGIBLE_MULTIPLE * CROSSING.get())
}

fn complement(j: i128) -> Exact {
    Factor::Complement(capped(j)).into()
}

fn two_to(exponent: i32) -> Exact {
    Exact::power(Base::Two, exponent.into())
}

/// A double, which has no error.
#[derive(Clone, Copy, Debug)]
enum Double {
    Plus(Exact),
    Minus(Exact),
}

impl From<f64> for Double {
    fn from(x: f64) -> Self {
        assert!(x == 1.0, "the chance has no constant {x}");
        Self::Plus(Exact::ONE)
    }
}

impl Neg for Double {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Plus(x) => Self::Minus(x),
            Self::Minus(x) => Self::Plus(x),
        }
    }
}

impl Double {
    fn positive(self) -> Exact {
        let Self::Plus(x) = self else { panic!("{self:?} is negative") };
        x
    }
}

#[derive(Clone, Copy)]
struct Bounded {
    exact: Exact,
    error: Upper,
    /// The power of k in this number is below 2^-this.
    halvings: f64,
}

impl Bounded {
    fn new(exact: Exact, error: Upper) -> Self {
        Self { exact, error, halvings: 0.0 }
    }

    /// The j for which this is 1 - k^j.
    fn complement_index(self) -> i128 {
        let Some(Factor::Complement(j)) = self.exact.as_factor() else {
            panic!("{:?} is not 1 - k^j", self.exact);
        };
        j
    }

    /// Positive terms cannot cancel.
    fn sum_of_stakes(self, other: Self) -> Self {
        let [Some(Factor::Whole(a)), Some(Factor::Whole(b))] =
            [self, other].map(|term| term.exact.as_factor())
        else {
            panic!("only stakes are added");
        };
        Self::new(
            Factor::Whole(a + b).into(),
            self.error.max(other.error).compound(Upper(SUM_ERROR)),
        )
    }

    /// Before the crossing, 1 - k^j is at most k^j but for its rounding errors. So the difference
    /// does not magnify the error, and is about half of the larger operand or more.
    fn power_from_complement(self, complement: Self) -> Self {
        let j = complement.complement_index();
        assert!(self.exact == Exact::ONE && self.error == Upper(0.0) && j < CROSSING.get());
        Self::new(Exact::k_to(j), (complement.error * Upper(SLACK)).compound(Upper(SUM_ERROR)))
    }
}

operators!(Bounded, |a, b|
    Add add => a.sum_of_stakes(b),
    Sub sub => a.power_from_complement(b),
    Mul mul => Self {
        exact: a.exact * b.exact,
        error: a.error.compound(b.error).compound(Upper(PRODUCT_ERROR)),
        halvings: a.halvings + b.halvings,
    },
    Div div => Self::new(
        a.exact / b.exact,
        a.error.compound(b.error.over_complement()).compound(Upper(QUOTIENT_ERROR)),
    ),
);

impl Wide for Bounded {
    type Double = Double;

    fn from_double(x: Double) -> Self {
        Self::new(x.positive(), Upper(0.0))
    }

    fn from_whole(whole: u64) -> Self {
        Self::new(Factor::Whole(whole.into()).into(), Upper(0.0))
    }

    fn exact_sum(a: Double, b: Double) -> Self {
        let (a, b) = (a.positive(), (-b).positive());
        let scale = Exact::power(Base::Two, a.exponent_of(Base::Two));
        let differences = [
            (Exact::ONE, Base::Weak, Base::OneMinusWeak),
            (Exact::ONE, Base::Strong, Base::OneMinusStrong),
            (Base::Strong.into(), Base::Weak, Base::StrongMinusWeak),
        ];
        let known =
            differences.into_iter().find(|&(x, y, _)| (a, b) == (scale * x, scale * y.into()));
        let (_, _, difference) = known.expect("the chance has no such difference");
        Self::new(scale * difference.into(), Upper(0.0))
    }

    /// The largest exponent that the number can have, so that powering stops as late as it can.
    fn frexp(self) -> (Self, i32) {
        let has_crossed = self.exact.exponent_of(Base::Weak) >= CROSSING.get();
        let halvings = self.halvings.max(if has_crossed { HALVINGS_AT_CROSSING } else { 0.0 });
        let exponent = self.exact.exponent_of(Base::Two) as i32 + 1 - halvings as i32;
        (Self { exact: self.exact / two_to(exponent), halvings, ..self }, exponent)
    }

    /// Scaling changes no relative error. Two unrelated exponents show that it is undone.
    fn frexp_double(x: Double) -> (Double, i32) {
        let exponent = if x.positive() == Base::Weak.into() { -101 } else { -37 };
        (Self::ldexp_double(x, -exponent), exponent)
    }

    fn ldexp_double(x: Double, exponent: i32) -> Double {
        Double::Plus(x.positive() * two_to(exponent))
    }

    fn is_below(self, limit: f64) -> bool {
        assert!(limit == 0.5, "the crossing is at 1/2");
        self.complement_index() < CROSSING.get()
    }

    /// What `z3::complement` proves of the shipped function.
    fn complement_of_product(self, other: Self) -> Self {
        let error = self.error.max(other.error);
        assert!(error.0 <= COMPLEMENT_LIMIT, "1 - k^j has lost too much");
        let j = self.complement_index() + other.complement_index();
        Self::new(complement(j), error + Upper(COMPLEMENT_STEP))
    }
}
