//! The operations of `Pair`: the error of each, and the spread of its result.

use anyhow::{Result, ensure};

use super::expression::Expression;
use super::traced::{Traced, assume, bound_ratio, bounded, scale};
use super::{prove_error, script};
use crate::bounds::{self, COMPLEMENT, COMPLEMENT_SPREAD_LIMIT, ODDS, OVER, Outcome, U, U2};
use crate::ruin::fast::small::{Pair, PairArithmetic, mask};
use crate::theorem;

type Number = Pair<Traced>;

pub fn prove() -> Result<()> {
    theorem(&format!("Pair::odds {}", describe(ODDS)), || {
        let (own, other) = (Traced::positive("A"), below_one());
        let exact = own.value() * (one() - other.value());
        prove_result(Pair::odds(own, other), exact, one(), ODDS)
    })?;
    for ([above, below], outcome) in OVER {
        let spreads = format!("spreads of {:.0}u and {:.0}u", above / U, below / U);
        theorem(&format!("Pair::over, for {spreads}, {}", describe(outcome)), || {
            let (a, b) = (positive("A", above), positive("B", below));
            prove_result(a.over(b), value(a), value(b), outcome)
        })?;
    }
    theorem(
        "Pair::times, for spreads a, b ≤ s = 8u, 16u, .., 512u, is within 1.01ab + 3u(s + u), \
         with a spread of a + b + 1.01u",
        || bounds::times_spreads().try_for_each(prove_times),
    )?;
    let limit = format!("|lo| ≤ 2^{}u(1 - hi)", (COMPLEMENT_SPREAD_LIMIT / U).log2());
    theorem(&format!("Pair::complement, for {limit}, {}", describe(COMPLEMENT)), || {
        let hi = below_one();
        let lo = Expression::variable("S") * bounded("spread", COMPLEMENT_SPREAD_LIMIT);
        let x = Pair { hi, lo: lo.into() };
        prove_result(x.complement(), one() - value(x), one(), COMPLEMENT)
    })?;
    theorem("Pair::or_one gives its operand or 1", || {
        let x = positive("A", U);
        let parts = |x: Number| [x.hi, x.lo].map(|part| part.value().expanded);
        ensure!(parts(x.or_one(mask(true))) == parts(x));
        ensure!(parts(x.or_one(mask(false))) == parts(Pair { hi: 1.0.into(), lo: 0.0.into() }));
        script::take();
        Ok(())
    })
}

/// The lower parts' product and spreads are taken out, as they are known for each use.
fn prove_times(spread: f64) -> Result<()> {
    let (a, b) = (positive("A", spread), positive("B", spread));
    let (got, outcome) = (a.times(b), bounds::times(spread));
    let spreads = a.lo.value() / a.hi.value() + b.lo.value() / b.hi.value();
    bound_ratio(got.lo.value() - got.hi.value() * spreads, got.hi.value(), outcome.spread);
    prove_error(value(got) + a.lo.value() * b.lo.value(), value(a) * value(b), one(), outcome.error)
}

fn prove_result(got: Number, above: Expression, below: Expression, outcome: Outcome) -> Result<()> {
    bound_ratio(got.lo.value(), got.hi.value(), outcome.spread);
    prove_error(value(got), above, below, outcome.error)
}

fn describe(Outcome { spread, error }: Outcome) -> String {
    // The slack for terms of higher order must not round away.
    let up = |x: f64| (x * 100.0).ceil() / 100.0;
    format!("is within {}u², with a spread of {}u", up(error / U2), up(spread / U))
}

pub fn positive(name: &str, spread: f64) -> Number {
    let hi = Traced::positive(name);
    Pair { hi, lo: hi.lower_part(&format!("spread_{name}"), spread) }
}

pub fn value(x: Number) -> Expression {
    x.hi.value() + x.lo.value()
}

/// A number in [0, 1), as 1 - S.
fn below_one() -> Traced {
    let rest = scale("S");
    assume("1 - S >= 0".into());
    (one() - rest).into()
}

fn one() -> Expression {
    Expression::constant(1.0)
}
