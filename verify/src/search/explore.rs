//! The search for a first failure within a budget: recorded cases, then the other strategies in turns.

use std::time::Duration;

use rug::Rational;

use super::scan::{Scan, Stretch, Until};
use super::tally::{Strategy, Tally};
use super::{Phase, Plan};
use crate::domain::{Case, Domain};
use crate::generate::random::Random;
use crate::generate::sweep::Sweep;
use crate::generate::{Source, edges};

/// How long the sweep of a domain's simplest corner may take.
const CORNER_TIME: Duration = Duration::from_millis(50);

/// Cases from each strategy in the first round. Every round doubles it.
const FIRST_ROUND: u64 = 16;

pub struct Explored {
    pub tally: Tally,
    /// Whether every case of the domain was tried.
    pub swept_all: bool,
    /// A part of the domain in which every case was tried.
    pub swept_corner: Option<String>,
}

pub fn explore(scan: Scan, recorded: &Vec<Case>, plan: &Plan) -> Explored {
    let in_time = plan.time.map_or(u64::MAX, |time| scan.affordable(time / 2));
    let most_cases = plan.cases.unwrap_or(u64::MAX);
    let corner_size = scan.affordable(CORNER_TIME);
    let whole = Sweep::if_small(scan.domain, in_time.max(corner_size).min(most_cases));

    let edges;
    let random = Random::new(scan.domain, plan.seed);
    let corner =
        whole.is_none().then(|| corner(scan.domain, corner_size.min(most_cases / 4))).flatten();
    let sweep = whole.as_ref().or(corner.as_ref().map(|(sweep, _)| sweep));
    let mut streams = Vec::new();
    // A sweep that is sure to finish needs no help. One that races the clock may not get far.
    if whole.as_ref().is_none_or(|all| plan.time.is_some() && all.size() > corner_size) {
        edges = edges::of_levels(&scan.domain.levels(), |level| scan.trial.edges(level));
        streams.push(Stretch::all(Strategy::Recorded, recorded));
        streams.push(Stretch::all(Strategy::Edges, &edges));
    }
    streams.extend(sweep.map(|sweep| Stretch::all(Strategy::Sweep, sweep)));
    if whole.is_none() {
        streams.push(Stretch::all(Strategy::Random, &random));
    }

    let size = streams.iter().fold(0u64, |sum, stream| sum.saturating_add(stream.numbers.end));
    let cases = Some(size.min(most_cases)).filter(|&cases| cases < u64::MAX);
    scan.observer.begin(Phase::Searching { cases, time: plan.time });
    let tally = take_turns(scan.for_up_to(plan.time), streams, most_cases);
    let swept =
        sweep.is_some_and(|sweep| tally.by_strategy.get(&Strategy::Sweep) == Some(&sweep.size()));
    Explored {
        swept_all: swept && whole.is_some(),
        swept_corner: corner.filter(|_| swept).map(|(_, words)| words),
        tally,
    }
}

fn take_turns(scan: Scan, mut streams: Vec<Stretch>, mut budget: u64) -> Tally {
    let mut tally = Tally::default();
    let mut share = FIRST_ROUND;
    while tally.simplest.is_none() && tally.oracle_failure.is_none() && !tally.cut_short {
        let turns = streams.iter_mut().map(|stream| {
            let first = stream.numbers.start;
            let most = if stream.strategy == Strategy::Recorded { u64::MAX } else { share };
            let taken = (stream.numbers.end - first).min(most).min(budget);
            budget -= taken;
            stream.numbers.start += taken;
            Stretch { numbers: first..first + taken, ..stream.clone() }
        });
        let round: Vec<_> = turns.filter(|turn| !turn.numbers.is_empty()).collect();
        if round.is_empty() {
            break;
        }
        tally.absorb(scan.run(&round, Until::Failure));
        share = share.saturating_mul(2);
    }
    tally
}

/// The largest part of the domain, of small numbers with at most one decimal, that has at most
/// `most` cases, and what to call it.
fn corner(domain: &Domain, most: u64) -> Option<(Sweep, String)> {
    let coarse = domain.coarsened(1)?;
    let parts = (0..24).filter_map(|bits| coarse.capped(&Rational::from(1 << bits)));
    let sweeps = parts.map_while(|part| Some((Sweep::if_small(&part, most)?, part.summary())));
    sweeps.filter(|(sweep, _)| sweep.size() > 0).last()
}
