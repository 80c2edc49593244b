//! `small::estimate`, for each pair of stakes and all skills that pass its guards.

use anyhow::{Result, ensure};

use super::exact::{Base, Exact, Factor};
use crate::bounds::{
    self, CHANCE_SPREAD, COMPLEMENT, COMPLEMENT_SPREAD_LIMIT, ODDS, OVER, SMALL_ERROR, Upper,
};
use crate::ruin::fast::small::{MAX_K, PairArithmetic, STAKE_BITS, estimate, mask};
use crate::theorem;

/// The guard is on the upper part of the computed k. The exact k is at most this factor above it.
const K_MARGIN: Upper = Upper(1.0 + 16.0 * bounds::U);

pub fn prove() -> Result<()> {
    let mut worst = Upper(0.0);
    let stakes = 1 << STAKE_BITS;
    let statement = format!("`small` is within 2^{} for stakes below {stakes}", SMALL_ERROR.log2());
    theorem(&statement, || {
        for (n, m) in (1..stakes).flat_map(|n| (0..stakes).map(move |m| (n, m))) {
            worst = worst.max(error(n, m, false)?).max(error(n, m, true)?);
        }
        ensure!(worst.0 <= SMALL_ERROR, "the bound is 2^{:.1}", worst.0.log2());
        Ok(())
    })?;
    println!("        (the largest bound is 2^{:.1})", worst.0.log2());
    Ok(())
}

fn error(n: u64, m: u64, is_weaker: bool) -> Result<Upper> {
    let (k, chance) = estimate::<Bounded>(n, m, Skill::Weak, Skill::Strong, mask(is_weaker));
    ensure!(k.exact == Exact::k_to(1), "the guard is not on k");
    ensure!(Upper(1.0) + k.spread.compound(k.error.over_complement()) <= K_MARGIN);
    let [own, whole] = [n, n + m].map(|j| Factor::Complement(j.into()).into());
    let exact = Exact::chance(own, whole, if is_weaker { m.into() } else { 0 });
    ensure!(chance.exact == exact, "for stakes {n} and {m}, the formula is {:?}", chance.exact);
    ensure!(chance.spread.0 <= CHANCE_SPREAD);
    Ok(chance.error)
}

#[derive(Clone, Copy)]
enum Skill {
    Weak,
    Strong,
}

#[derive(Clone, Copy)]
struct Bounded {
    exact: Exact,
    spread: Upper,
    error: Upper,
}

impl PairArithmetic for Bounded {
    type Skill = Skill;

    fn odds(own: Skill, other: Skill) -> Self {
        let own = Exact::from([Base::Weak, Base::Strong][own as usize]);
        let rest = Exact::from([Base::OneMinusWeak, Base::OneMinusStrong][other as usize]);
        Self { exact: own * rest, spread: Upper(ODDS.spread), error: Upper(ODDS.error) }
    }

    fn or_one(self, mask: u64) -> Self {
        match mask {
            u64::MAX => self,
            0 => Self { exact: Exact::ONE, spread: Upper(0.0), error: Upper(0.0) },
            _ => panic!("{mask:#x} is not a mask"),
        }
    }

    fn times(self, other: Self) -> Self {
        let spread = bounds::times_spreads().find(|&s| self.spread.max(other.spread).0 <= s);
        let outcome = bounds::times(spread.expect("no product is proved for such spreads"));
        // Each lower part is at most s / (1 - s) of its number.
        let dropped = self.spread.over_complement() * other.spread.over_complement();
        Self {
            exact: self.exact * other.exact,
            spread: self.spread + other.spread + Upper(outcome.spread),
            error: self.error.compound(other.error).compound(dropped + Upper(outcome.error)),
        }
    }

    fn over(self, other: Self) -> Self {
        let fits = |[above, below]: [f64; 2]| self.spread.0 <= above && other.spread.0 <= below;
        let proved = OVER.into_iter().find(|&(spreads, _)| fits(spreads));
        let (_, outcome) = proved.expect("no quotient is proved for such spreads");
        Self {
            exact: self.exact / other.exact,
            spread: Upper(outcome.spread),
            error: self
                .error
                .compound(other.error.over_complement())
                .compound(Upper(outcome.error)),
        }
    }

    /// The subtraction magnifies the error by k^j / (1 - k^j), which is largest at the largest k.
    fn complement(self) -> Self {
        let j = self.exact.as_power_of_k().expect("only a power of k has a complement");
        let power = (0..j).fold(Upper(1.0), |power, _| power * Upper(MAX_K) * K_MARGIN);
        let hi = power * (Upper(1.0) + self.error.compound(self.spread.over_complement()));
        assert!((self.spread * hi.over_complement()).0 <= COMPLEMENT_SPREAD_LIMIT);
        Self {
            exact: Factor::Complement(j).into(),
            spread: Upper(COMPLEMENT.spread),
            error: (self.error * power.over_complement()).compound(Upper(COMPLEMENT.error)),
        }
    }
}
