//! The sweep of a whole domain, or of one shard of it.

use super::scan::{Scan, Stretch};
use super::screen::Sifted;
use super::tally::{Strategy, Tally};
use super::{Phase, Plan, Until};
use crate::generate::Source;
use crate::generate::sweep::{Sweep, TooLarge};

/// For each shard.
pub const MOST_EXHAUSTIVE_CASES: u64 = 1_000_000_000_000;

/// Also tells whether every case that was its share has a verdict.
pub fn exhaust(scan: Scan, plan: &Plan) -> Result<(Tally, bool), TooLarge> {
    let (index, shards) = plan.shard.unwrap_or((1, 1));
    let sweep = Sweep::new(scan.domain, MOST_EXHAUSTIVE_CASES.saturating_mul(shards))?;
    let border = |index| (u128::from(sweep.size()) * u128::from(index) / u128::from(shards)) as u64;
    let share = Stretch {
        numbers: border(index - 1)..border(index),
        ..Stretch::all(Strategy::Sweep, &sweep)
    };
    let stretch = share.clone().take(plan.cases.unwrap_or(u64::MAX));

    let observer = scan.brief.observer;
    observer.begin(Phase::Searching { cases: Some(stretch.size()), time: plan.time });
    let scan = scan.for_up_to(plan.time);
    // Every shard decides by the whole sweep, so that the same oracle judges the same cases.
    let sieve = scan.trial.sieve(scan.domain, sweep.size());
    let sifted = sieve.map(|sieve| Sifted::new(&sweep, sieve, observer));
    let source = sifted.as_ref().map_or(stretch.source, |sifted| sifted);
    let mut tally = scan.run(&[Stretch { source, ..stretch }], Until::End);
    sifted.into_iter().for_each(|sifted| tally.absorb(sifted.tally()));
    let is_whole = tally.swept == share.size();
    Ok((tally, is_whole))
}
