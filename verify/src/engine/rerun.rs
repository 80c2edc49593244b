//! Gives a program the cases that it has passed again: in other orders, in pairs, and alone.
//!
//! A program that takes several cases in one input may keep state between them. Rising order hides
//! a maximum that is never reset, and any long input hides a fault of a program's first case.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use itertools::Itertools;

use super::generate::Source;
use super::generate::orders::{Permutation, Reordered};
use super::{CaseRange, Phase, Plan, RunOptions, Scan, Share, Tally, Until, origin};
use crate::domain::{Batch, Case, Domain};

/// With no time budget, a domain of up to this many cases is run alone in full.
pub const MAX_ALONE: u64 = 8192;

/// The cases that are run alone where not all can be, and the inputs of two cases.
pub const SAMPLED_LAUNCHES: u64 = 256;

/// The cases that passed under a fork server and are launched plainly too.
pub const PLAIN_LAUNCHES: u64 = 64;

/// What the launches of one pass may take on one core, going by the program's quickest run.
const LAUNCH_TIME: Duration = Duration::from_secs(12);

/// The most fields that get a leading case of their own.
const MAX_LEADERS: usize = 4;

/// The cases that passed.
#[derive(Clone)]
pub struct Passed {
    /// In rising order.
    pub cases: Arc<dyn Source>,
    pub is_whole_domain: bool,
}

#[derive(Default)]
pub struct Reruns {
    pub counts: Vec<Share>,
    /// That of the last pass, which has the failure if there is one.
    pub tally: Tally,
    /// Whether the failure showed only when the case was run alone.
    pub failed_alone: bool,
}

impl Passed {
    pub fn sample(domain: &Domain, mut cases: Vec<Case>) -> Self {
        cases.sort_by_cached_key(|case| domain.simplicity(case));
        cases.dedup();
        Self { cases: Arc::new(cases), is_whole_domain: false }
    }
}

/// A pass in which each input opens with the same cases. Batches cut any order into short
/// stretches, so a flag that the largest case leaves set would otherwise never meet the smallest.
struct Led<'a> {
    leaders: Vec<Case>,
    source: &'a dyn Source,
    cases_per_input: usize,
    added: AtomicU64,
}

impl Source for Led<'_> {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        let mut own = Batch::default();
        self.source.fill(numbers, &mut own);
        let leaders = &self.leaders[..self.leaders.len().min(self.cases_per_input - 1)];
        for case in own.iter() {
            if batch.len().is_multiple_of(self.cases_per_input) {
                leaders.iter().for_each(|case| batch.push(case));
                self.added.fetch_add(leaders.len() as u64, Ordering::Relaxed);
            }
            batch.push(case);
        }
    }
}

/// The smallest case that can be sent. Then the largest, with those in which one field is largest.
fn extremes(scan: Scan, passed: &Passed) -> [Vec<Case>; 2] {
    let sendable = |number: u64| {
        let mut batch = Batch::default();
        passed.cases.fill(number..number + 1, &mut batch);
        batch.iter().find(|case| scan.runner.admits(case)).map(<[_]>::to_vec)
    };
    let fields =
        if passed.is_whole_domain { scan.domain.fields().len().min(MAX_LEADERS) } else { 0 };
    let one_largest = (0..fields).filter_map(|field| {
        scan.domain.build(|span, _| {
            Some(if span.field == field { span.range.high } else { span.range.low })
        })
    });
    let numbers = 0..passed.cases.size();
    let largest = numbers.clone().rev().find_map(sendable).into_iter().chain(one_largest);
    [
        Vec::from_iter(numbers.into_iter().find_map(sendable)),
        largest.filter(|case| scan.runner.admits(case)).unique().collect(),
    ]
}

/// The part of a time budget that the search leaves for the reruns.
pub fn reserve(time: Duration) -> Duration {
    (time / 16).min(Duration::from_secs(2))
}

/// How many launches one pass may have. Rounding to a power of 2 makes it the same in most runs.
pub fn affordable_launches(scan: Scan) -> u64 {
    let launch = scan.costs().launch.max(Duration::from_micros(1));
    1 << (LAUNCH_TIME.as_micros() / launch.as_micros()).max(8).ilog2()
}

/// With `time`, the passes share that much. Each shard takes its part of every pass.
pub fn rerun(scan: Scan, passed: &Passed, plan: &Plan, time: Option<Duration>) -> Reruns {
    let (source, size) = (&*passed.cases, passed.cases.size());
    let shuffle = Permutation { size, seed: plan.seed };
    let launches = affordable_launches(scan);

    let falling = Reordered { source, size, numbers: |at| [size - 1 - at] };
    // Each case comes twice in a row, which shows a mark that is left on it.
    let shuffled = Reordered { source, size, numbers: |at| [shuffle.at(at); 2] };
    let all_pairs = Permutation { size: size.saturating_mul(size), seed: plan.seed };
    let pairs = Reordered {
        source,
        size: all_pairs.size.min(SAMPLED_LAUNCHES),
        numbers: |at| [all_pairs.at(at) / size, all_pairs.at(at) % size],
    };
    let is_all_alone = time.is_some() || (passed.is_whole_domain && size <= MAX_ALONE);
    let own = plan.share(size);
    let alone = Reordered {
        source,
        size: if is_all_alone { size } else { size.min(SAMPLED_LAUNCHES) },
        numbers: |at| Some(shuffle.at(at)).filter(|number| own.contains(number)),
    };
    let first = |numbers: Range<u64>, most: u64| {
        numbers.start..numbers.end.min(numbers.start.saturating_add(most))
    };
    let most_alone = if time.is_some() { u64::MAX } else { launches * plan.shards() };
    let [smallest, largest] = extremes(scan, passed);
    let cases_per_input = scan.costs().cases_per_input;
    let led = |leaders, source| Led { leaders, source, cases_per_input, added: 0.into() };
    let passes = [
        ("falling", led(largest, &falling), own.clone(), usize::MAX, 1),
        ("shuffled", led(smallest, &shuffled), own.clone(), usize::MAX, 2),
        ("pairs", led(Vec::new(), &pairs), first(plan.share(pairs.size), launches / 4), 2, 2),
        ("alone", led(Vec::new(), &alone), first(0..alone.size, most_alone), 1, 1),
    ];

    scan.options.observer.begin(Phase::Rerunning);
    let (started, mut reruns) = (scan.now(), Reruns::default());
    for ((name, source, numbers, input_size, copies), part) in
        passes.into_iter().zip_eq([3, 2, 4, 1])
    {
        let time = time.map(|time| time.saturating_sub(scan.now() - started).max(time / 8) / part);
        let stretch = CaseRange { strategy: origin::RERUN, source: &source, numbers };
        reruns.tally =
            scan.again().for_up_to(time).in_inputs_of(input_size).run(stretch, Until::Failure);
        let judged = (reruns.tally.cases() - reruns.tally.unjudged)
            .saturating_sub(source.added.into_inner());
        reruns.counts.push(Share { name: name.into(), cases: judged / copies });
        if reruns.tally.has_failed() || scan.options.observer.is_interrupted() {
            reruns.failed_alone = input_size == 1;
            break;
        }
    }
    reruns
}

/// Launches the largest case that passed plainly, and then a sample of the others. A fork server
/// that differs from a plain launch mostly does so on every case.
pub fn plainly(
    scan: Scan,
    passed: &Passed,
    largest: Option<Case>,
    plan: &Plan,
    time: Option<Duration>,
) -> Tally {
    let own = plan.share(passed.cases.size());
    let most = if scan.shares_inputs() { PLAIN_LAUNCHES * PLAIN_LAUNCHES } else { PLAIN_LAUNCHES };
    let shuffle = Permutation { size: own.end - own.start, seed: plan.seed };
    let shuffled = (0..shuffle.size).map(|at| own.start + shuffle.at(at));
    let numbers = own.clone().next_back().into_iter().chain(shuffled);
    let mut batch = Batch::default();
    numbers.unique().take(most as usize).for_each(|at| passed.cases.fill(at..at + 1, &mut batch));
    let cases = largest.into_iter().chain(batch.iter().map(<[_]>::to_vec)).unique().collect_vec();
    let mut rest = CaseRange::all(origin::RERUN, &cases);

    scan.options.observer.begin(Phase::Rerunning);
    let (scan, first) = (scan.again().plainly(), rest.take(1));
    let timed = scan.for_up_to(time);
    let mut tally = scan.run(first, Until::Failure);
    if !tally.has_failed() {
        tally.absorb(timed.run(rest, Until::Failure));
    }
    tally
}

/// Whether these cases, as one input, fail time after time under the subject's fork server.
pub fn fails_when_forked(scan: Scan, cases: &[Case]) -> bool {
    let options =
        RunOptions { until: Until::Failure, input_size: Some(cases.len()), ..scan.again().options };
    let fails = |_| {
        let judged = scan.runner.judge(&cases.iter().collect(), &options);
        judged.judgements.iter().any(|judgement| judgement.verdict.is_bad())
    };
    scan.runner.is_forking() && (0..3).all(fails)
}
