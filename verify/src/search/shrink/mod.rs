//! From a failure to the smallest one that can be found.
//!
//! Local moves keep the kind of failure. They stall on isolated faults, so the part of the domain
//! below the best case is then searched afresh, and at last swept if it is small enough. Those two
//! steps are searches in their own right, and take a smaller failure of any kind that the scan
//! counts.

mod arrays;
mod fresh;
mod jumps;
mod lines;
mod proof;
mod sequence;
mod shrinker;

use super::scan::Scan;
use super::tally::{Failure, Witness};
use super::{Phase, seeds};
use crate::record::Smallest;
use shrinker::Shrinker;

pub struct Shrunk {
    pub witness: Witness,
    pub smallest: Smallest,
}

/// `is_simplest` says that every simpler case has passed already.
pub fn shrink(mut scan: Scan, failure: Failure, is_simplest: bool, seed: u64) -> Shrunk {
    let found = |witness| Shrunk { witness, smallest: Smallest::Found };
    let alone = scan.alone(&failure);
    scan.brief.observer.begin(Phase::Shrinking);
    scan.brief.is_shrinking = true;
    let failure = match alone {
        Some(alone) if is_simplest => {
            return Shrunk { witness: alone.into_witness(), smallest: Smallest::Proved };
        }
        Some(alone) => alone,
        None => match sequence::shorten(scan, failure.into_witness()) {
            witness if witness.cases.len() > 1 => {
                return found(sequence::simplify(scan, witness, seed));
            }
            witness => sequence::failure_at(scan, witness, 0),
        },
    };
    if scan.trial.is_seeded() {
        return found(seeds::shortest(scan, failure).into_witness());
    }
    let (failure, smallest) = proof::sweep_below(scan, Shrinker::run(scan, failure, seed));
    Shrunk { witness: failure.into_witness(), smallest }
}
