//! From a failure to the smallest one that can be found.
//!
//! Local moves keep the kind of failure, or change it to a wrong answer. They stall on isolated faults, so the part of the domain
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
mod small_first;

use std::ops::ControlFlow::{self, Break, Continue};

use shrinker::Shrinker;
pub use small_first::small_first;

use super::scan::Scan;
use super::tally::{Failure, Witness};
use crate::engine::Smallest;

pub struct Shrunk {
    pub witness: Witness,
    pub smallest: Smallest,
}

impl Shrunk {
    pub fn found(witness: Witness) -> Self {
        Self { witness, smallest: Smallest::Found }
    }
}

/// The failure of a case in an input of its own, or else the shortest sequence found.
pub fn isolate(scan: Scan, failure: Failure) -> ControlFlow<Witness, Failure> {
    if let Some(alone) = scan.for_search().alone(&failure) {
        return Continue(alone);
    }
    match sequence::shorten(scan, failure.into_witness()) {
        witness if witness.cases.len() > 1 => Break(witness),
        witness => Continue(sequence::failure_at(scan, witness, 0)),
    }
}

/// `is_simplest` says that every simpler case has passed already, if only among others.
pub fn shrink(scan: Scan, failure: Failure, is_simplest: bool, seed: u64) -> Shrunk {
    let first = failure.case.clone();
    let failure = match isolate(scan, failure) {
        Continue(failure) => failure,
        Break(witness) => return Shrunk::found(sequence::simplify(scan, witness, seed)),
    };
    let is_simplest = is_simplest && failure.case == first;
    let (failure, smallest) = match (is_simplest, scan.costs().cases_per_input > 1) {
        (true, false) => (failure, Smallest::Proved),
        (true, true) => proof::alone_below(scan, failure, seed),
        (false, false) => proof::sweep_below(scan, Shrinker::run(scan, failure, seed)),
        (false, true) => {
            let mut failure = Shrinker::run(scan, failure, seed);
            if scan.shares_inputs() {
                (failure, _) = proof::sweep_below(scan, failure);
            }
            proof::alone_below(scan, failure, seed)
        }
    };
    if smallest == Smallest::Proved
        && scan.runner.is_forking()
        && let Some(simpler) = proof::plainly_below(scan, &failure)
    {
        scan.runner.stop_forking();
        return shrink(scan, simpler, false, seed);
    }
    let smallest = if scan.domain.is_simplest(&failure.case) { Smallest::Proved } else { smallest };
    let smallest = if scan.domain.doubt().is_some() { Smallest::Found } else { smallest };
    Shrunk { witness: failure.into_witness(), smallest }
}
