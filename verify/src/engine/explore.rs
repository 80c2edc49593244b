//! The search for a first failure within a budget: recorded cases, then the other strategies in turns.

use std::time::{Duration, Instant};

use super::boundary::Boundaries;
use super::climb::Climber;
use super::large_turns::LargeTurns;
use super::rerun::Passed;
use super::scan::{CaseRange, Scan};
use super::tally::{Strategy, Tally};
use super::{Costs, Plan};
use crate::domain::Case;
use crate::engine::generate::arrays::ArrayEdges;
use crate::engine::generate::corners::Corners;
use crate::engine::generate::large::Large;
use crate::engine::generate::random::Random;
use crate::engine::generate::sweep::Sweep;
use crate::engine::generate::{Source, edges, rarity};
use crate::engine::{Distance, Phase, Until};

/// How long the sweep of a domain's simplest corner may take, where there is no clock.
const CORNER_TIME: Duration = Duration::from_millis(50);

/// Cases from each strategy in the first round. Every round has more.
const FIRST_ROUND: u64 = 16;

/// The same where large cases wait for their turn, and each case may be slow.
const FIRST_SHORT_ROUND: u64 = 2;

/// A domain with no longer cases than this has no large ones.
const LONGEST_SMALL: usize = 64;

/// The cases to look for where a condition is almost never met, as each takes long to find.
const RARE_CASES: u64 = 1000;

/// Each step of a climb takes launches, so where those are slow a turn has only so many steps.
const SLOW_CLIMBS: u64 = 4;

/// Rounds stop growing here if boundary search waits for its turn, and growth slows otherwise.
const LARGE_ROUND: u64 = 1 << 17;

/// Steering boundary search costs about a microsecond a case, on one thread. Where cases are no
/// slower than that, it gets its full share only for so many, and then this much less.
const STEERING_COST: Duration = Duration::from_micros(1);
const FULL_SHARE_CASES: u64 = 4096;
const LATER_SHARE: u64 = 512;

#[derive(Default)]
pub struct Explored {
    pub tally: Tally,
    /// Whether every case of the domain was tried.
    pub swept_all: bool,
    /// A part of the domain in which every case was tried.
    pub swept_corner: Option<String>,
    /// Why the cases that passed do not amount to a pass.
    pub doubt: Option<String>,
    pub notes: Vec<String>,
    /// What to run again, if cases shared their inputs.
    pub passed: Option<Passed>,
}

pub fn explore(scan: Scan, recorded: &Vec<Case>, plan: &Plan) -> Explored {
    let (max_cases, scan) = (plan.cases.unwrap_or(u64::MAX), scan.for_up_to(plan.time));
    // Lists of cases are made before the search, in at most half its time.
    let hurried =
        &scan.domain.until(scan.for_up_to(plan.time.map(|time| time / 2)).options.deadline);
    let in_part =
        |part| plan.time.map(|time| scan.planned(time / part).max(scan.planned(CORNER_TIME)));
    let whole = Sweep::if_small(hurried, in_part(2).unwrap_or(u64::MAX).min(max_cases));
    let corner_size = in_part(4).unwrap_or(scan.planned(CORNER_TIME)).min(max_cases / 4);
    let corners = Corners::up_to(hurried, if whole.is_some() { 0 } else { corner_size });
    let corners = if plan.time.is_some() { corners } else { corners.only_largest() };
    let sweep: &dyn Source = whole.as_ref().map_or(&corners, |whole| whole);

    // A sweep that is sure to finish needs no help. One that races the clock may not get far.
    let is_quick = scan.costs().measured.is_none() && sweep.size() <= scan.planned(CORNER_TIME);
    let is_sure = whole.is_some() && (plan.time.is_none() || is_quick);
    let is_rare = whole.is_none() && rarity::is_rare(&scan.domain.until(scan.options.deadline));
    let max_cases = if is_rare { max_cases.min(RARE_CASES) } else { max_cases };
    let cases = if is_sure { Some(sweep.size()) } else { plan.cases };
    let begin = || scan.options.observer.begin(Phase::Searching { cases, time: plan.time });
    let sweep = CaseRange::all(Strategy::Sweep, sweep);
    let (tally, sample) = if is_sure {
        begin();
        (scan.run(&[sweep], Until::Failure), None)
    } else {
        let edges = edges::of(hurried, &*scan.hints.edges);
        let [arrays, long_arrays] = ArrayEdges::new(scan.domain).split();
        let (random, large) =
            (Random::new(scan.domain, plan.seed), Large::new(scan.domain, plan.seed));
        let has_large =
            scan.domain.has_arrays() && scan.domain.longest_case() > LONGEST_SMALL && !is_rare;
        let graphs = hurried.canonical();
        let graphs = Corners::up_to(
            graphs.as_ref().unwrap_or(scan.domain),
            graphs.as_ref().map_or(0, |_| corner_size),
        );
        let ladder = edges::ladder(hurried);
        begin();
        let mut turns = Turns {
            ladder: CaseRange::all(Strategy::Edges, &ladder),
            sweep,
            is_whole: whole.is_some(),
            random: CaseRange::all(Strategy::Random, &random),
            edges: [&arrays as &dyn Source, &edges, &graphs]
                .map(|edges| CaseRange::all(Strategy::Edges, edges)),
            large: LargeTurns::new(
                CaseRange::all(Strategy::Large, &large).take(if has_large { u64::MAX } else { 0 }),
                CaseRange::all(Strategy::Edges, &long_arrays).take(if is_rare {
                    0
                } else {
                    u64::MAX
                }),
            ),
            boundaries: scan.hints.has_boundaries.then(|| Boundaries::new(scan, plan.seed)),
            climber: (scan.hints.climbs && scan.runner.summary().unit.is_some())
                .then(|| Climber::new(scan.domain, plan.seed, Distance::INFINITE)),
        };
        let mut recorded = CaseRange::all(Strategy::Recorded, recorded);
        let tally = turns.take(scan, &mut recorded, max_cases);
        let Turns { sweep, random, ladder, edges: [arrays, edges, graphs], large, .. } = turns;
        let tried = [recorded, sweep, random, ladder, arrays, edges, graphs, large.large]
            .map(|rest| CaseRange { numbers: 0..rest.numbers.start, ..rest });
        let is_wanted = (scan.shares_inputs() || scan.runner.is_forking()) && !tally.has_failed();
        (tally, is_wanted.then(|| Passed::sample(scan.domain, &tried, plan.seed)))
    };
    let whole = whole.filter(|whole| tally.swept == whole.size());
    Explored {
        swept_all: whole.is_some(),
        passed: whole
            .map(|whole| Passed { cases: Box::new(whole), is_whole_domain: true })
            .or(sample),
        notes: Vec::new(),
        doubt: is_rare.then(|| rarity::TOO_RARE.into()),
        swept_corner: corners
            .exhausted_by(tally.swept)
            .map(|corner| corner.summary_within(scan.domain)),
        tally,
    }
}

struct Turns<'a> {
    sweep: CaseRange<'a>,
    /// Whether the sweep is of the whole domain.
    is_whole: bool,
    random: CaseRange<'a>,
    ladder: CaseRange<'a>,
    /// Those of short arrays, those of single values, and small graphs in one spelling each.
    edges: [CaseRange<'a>; 3],
    large: LargeTurns<'a>,
    boundaries: Option<Boundaries>,
    climber: Option<Climber<'a>>,
}

impl<'a> Turns<'a> {
    fn take(&mut self, scan: Scan, recorded: &mut CaseRange, budget: u64) -> Tally {
        let mut tally = scan.run(&[recorded.take(budget)], Until::Failure);
        let mut left = budget - tally.cases();
        let is_short = self.large.large.size() > 0 && scan.costs().measured.is_some();
        let mut share = if is_short { FIRST_SHORT_ROUND } else { FIRST_ROUND };
        // A reference may be a brute force, so it starts with small cases and climbs from there.
        let mut is_warm = scan.costs().measured.is_none() || self.boundaries.is_none();
        while left > 0 && !tally.ends_search() && !(self.is_whole && self.sweep.size() == 0) {
            let can_finish = self.is_whole && is_warm && self.sweep_fits(scan);
            let mut round = vec![(&mut self.sweep, if can_finish { u64::MAX } else { share })];
            if !can_finish {
                round.extend(self.edges.iter_mut().filter(|_| is_warm).map(|edges| (edges, share)));
                round.push((&mut self.random, share));
                round.extend((!is_warm && !is_short).then_some((&mut self.ladder, u64::MAX)));
            }
            let turn = |(stream, most): (&mut CaseRange<'a>, u64)| {
                let turn = stream.take(most.min(left));
                left -= turn.size();
                turn
            };
            tally
                .absorb(scan.run(&round.into_iter().map(turn).collect::<Vec<_>>(), Until::Failure));

            if !can_finish {
                self.large.catch_up(scan, &mut tally, &mut left);
            }
            if !is_warm && !tally.ends_search() && self.ladder.size() > 0 {
                let ladder = self.ladder.take(left);
                left -= ladder.size();
                tally.absorb(scan.run(&[ladder], Until::Failure));
            }
            if let Some(climber) = &mut self.climber
                && !(can_finish || tally.ends_search())
                && is_warm
            {
                let most = if scan.starts_slowly() {
                    Climber::round_size(scan) * SLOW_CLIMBS
                } else {
                    share
                };
                let climbed = climber.advance(scan, share.min(most).min(left), Until::Failure);
                left -= climbed.cases();
                tally.absorb(climbed);
            }
            if let Some(boundaries) = &mut self.boundaries
                && !(can_finish || tally.ends_search())
                && is_warm
            {
                let so_far = tally.by_strategy.get(&Strategy::Boundaries).copied().unwrap_or(0);
                let cheap = FULL_SHARE_CASES.saturating_sub(so_far).max(share / LATER_SHARE);
                let most =
                    if scan.costs().estimate <= STEERING_COST { cheap.min(left) } else { left };
                let searched = boundaries.advance(scan, share.saturating_mul(3).min(most));
                left -= searched.cases();
                tally.absorb(searched);
                self.large.catch_up(scan, &mut tally, &mut left);
            }
            if tally.cases() == 0 && share >= FIRST_ROUND << 8 {
                // The fields leave no room for each other.
                break;
            }
            is_warm = true;
            share = match scan.costs().width {
                _ if share >= LARGE_ROUND && self.boundaries.is_some() => share,
                _ if share < LARGE_ROUND && scan.starts_slowly() => share * 16,
                Costs::WIDE if share < LARGE_ROUND => share * 4,
                _ => share.saturating_mul(2),
            };
        }
        tally
    }

    /// Whether the subject has shown itself fast enough to finish the sweep in good time.
    fn sweep_fits(&self, scan: Scan) -> bool {
        let left = scan.options.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let left = left.filter(|_| scan.costs().measured.is_some());
        left.is_some_and(|left| self.sweep.size() <= scan.affordable(left / 2))
    }
}
