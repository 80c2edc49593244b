//! The map of a domain that is too large to sweep. Its rules are attacked before they are shown.
//!
//! Each round bisects between cases of different classes, takes steps of every size from those beside
//! the thresholds, and learns the rules again. Once they stand, the whole usual search is made within
//! the regions that seem right.

use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Map;
use super::fit::{Example, FIRST_EXAMPLES, Fitter, WARY, census_of, spread};
use super::label::{Keeping, KeptCases, Label, PROVABLE, RIGHT};
use super::partition::{PartCensus, Partition, Sorter};
use super::picture::{MapPicture, POINTS};
use crate::domain::{Batch, Case, Decimal, Domain, fingerprint};
use crate::engine::generate::random::{Random, uniform};
use crate::engine::generate::rng_for;
use crate::engine::strategies::climb::Steps;
use crate::engine::strategies::explore;
use crate::engine::{
    Basis, CaseRange, Costs, Explanation, Extent, Judged, Ledger, Phase, Plan, RunOptions, Runner,
    Scan, Summary, Tally, Until, proof,
};

const MAPPING: &str = "mapping";
/// The rounds end once so many in a row have left the conditions as they were.
const STEADY_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 16;
/// The most new cases of one round, and the pairs that it bisects.
const ROUND_CASES: u64 = 4096;
const PAIRS: usize = 24;
/// All the cases of the rounds are kept, so they are short, and they end at so many values.
const LONGEST_LENGTH: i128 = 300;
const MAX_VALUES: usize = 1 << 22;
/// Each failed proof gives cases from which better rules are learnt, so many times.
const PROOF_TRIES: usize = 4;
/// The margins of the rules in those tries.
const PROOF_PADDINGS: [f64; PROOF_TRIES] = [0.01, 0.1, 0.25, 0.25];
/// Once the search has refuted the regions this often, the faults are taken to be scattered.
const MAX_REFUTATIONS: usize = 2;

pub struct Mapper<'a> {
    scan: Scan<'a>,
    plan: &'a Plan,
    fitter: Fitter<'a>,
    all: Vec<Example>,
    /// The fingerprints of those, each with its class, and the number of their values.
    known: FxHashSet<u64>,
    values: usize,
    /// Whether the subject is proved right wherever there is a right answer.
    is_proved: bool,
    /// The rules that have been proved.
    proved: Partition,
    /// What the mapping has judged.
    tally: Tally,
    rounds: u64,
}

impl<'a> Mapper<'a> {
    /// `plan` is the budget that is left, and `ledger` is that of the search so far.
    pub fn new(scan: Scan<'a>, plan: &'a Plan, ledger: &Ledger) -> Self {
        let (all, known, values, proved, tally, rounds) = Default::default();
        let fitter = Fitter::new(scan.domain, &scan.hints.terms, false, Vec::new());
        let mut mapper = Self {
            scan: scan.for_up_to(plan.time),
            plan,
            fitter,
            all,
            known,
            values,
            is_proved: ledger.proof.as_ref().is_some_and(Result::is_ok),
            proved,
            tally,
            rounds,
        };
        mapper.note(&ledger.tally.kept);
        mapper
    }

    /// Returns how many cases there were before.
    fn note(&mut self, seen: &KeptCases) -> usize {
        let (before, prover) = (self.all.len(), self.scan.hints.prover.as_deref());
        seen.iter().for_each(|(case, label, _)| self.add(Example::new(case.into(), label)));
        let is_proved = self.is_proved;
        self.all[before..].par_iter_mut().for_each(|example| {
            example.is_provable = example.label == Label::Right
                && (is_proved || prover.is_some_and(|prover| prover.is_provable(&example.case)));
        });
        self.values += self.all[before..].iter().map(|example| example.case.len()).sum::<usize>();
        before
    }

    fn cases_left(&self) -> u64 {
        self.plan.cases.map_or(u64::MAX, |cases| cases.saturating_sub(self.tally.cases()))
    }

    fn time_left(&self) -> Option<Duration> {
        self.scan.options.deadline.map(|end| end.saturating_duration_since(self.scan.now()))
    }

    fn is_over(&self) -> bool {
        self.cases_left() == 0
            || self.scan.must_stop()
            || self.values > MAX_VALUES
            || self.tally.oracle_failure.is_some()
    }

    fn absorb(&mut self, mut tally: Tally) -> usize {
        let before = self.note(&std::mem::take(&mut tally.kept));
        tally.cut_short &= self.scan.options.observer.is_interrupted();
        self.tally.absorb(tally);
        before
    }

    /// Judges the cases, within a part of the time that is left.
    fn judge(&mut self, cases: Vec<Case>) -> &[Example] {
        let mut scan = self.scan.for_up_to(self.time_left().map(|time| time / 4));
        (scan.options.keeping, scan.options.is_mapping) = (Keeping::All, true);
        let before = self
            .absorb(scan.run(CaseRange::all(MAPPING, &cases).take(self.cases_left()), Until::End));
        &self.all[before..]
    }

    /// Goes on from the search that made the ledger, and from the saved cases, and adds to the ledger what it judges.
    pub fn map(&mut self, ledger: &mut Ledger, saved: &Tally) {
        let failures = [&ledger.tally, saved].into_iter().flat_map(|tally| &tally.simplest);
        for failure in
            failures.map(|failure| Example::new(failure.case.clone(), Label::Wrong(failure.kind)))
        {
            self.add(failure);
        }
        if ledger.proof == Some(Ok(false)) && !ledger.tally.has_failed() {
            self.proved = Partition { rules: vec![(Vec::new(), PROVABLE)], rest: None };
        } else if ledger.tally.oracle_failure.is_none() && ledger.swept() != Some(&Extent::Domain) {
            self.run();
        }
        // The simplest failure is judged again as a search would, which looks for its cause.
        if let Some(failure) = &mut self.tally.simplest {
            let case = vec![failure.case.clone()];
            let again = self
                .scan
                .for_up_to(None)
                .run(CaseRange::all(failure.found_by, &case), Until::Failure);
            *failure = again.simplest.unwrap_or(failure.clone());
        }
        // Its sweeps leave out the cases of other regions, and so exhaust nothing.
        ledger.tally.absorb(Tally { swept: 0, ..std::mem::take(&mut self.tally) });
    }

    fn add(&mut self, example: Example) {
        self.all.extend(
            self.known
                .insert(fingerprint((&example.case, example.label.class())))
                .then_some(example),
        );
    }

    /// Maps until the rules stand, or the budget is spent.
    fn run(&mut self) {
        self.scan
            .options
            .observer
            .begin(Phase::Searching { cases: self.plan.cases, time: self.plan.time });
        for refutations in 0.. {
            if refutations == MAX_REFUTATIONS {
                self.fitter.caution = WARY;
            }
            self.attack(refutations == 0);
            if refutations == 0 && self.prove() {
                self.attack(false);
            }
            if self.is_over() || !self.search_right_regions() {
                break;
            }
        }
    }

    /// With `for_proof`, the edge of the provable cases is sought too.
    fn attack(&mut self, for_proof: bool) {
        let (mut last, mut steady, is_timed) = (Vec::new(), 0, self.time_left());
        for _ in 0..MAX_ROUNDS {
            let mut conditions = self.fit().0.conditions();
            if for_proof && self.scan.hints.prover.is_some() {
                conditions.extend(self.provable_rules().conditions());
            }
            steady = if conditions == last { steady + 1 } else { 0 };
            if steady == STEADY_ROUNDS
                || self.is_over()
                || self.time_left() < is_timed.map(|time| time / 2)
            {
                return;
            }
            last = conditions;
            self.round(for_proof);
        }
    }

    fn fit(&mut self) -> (Partition, Vec<PartCensus>) {
        let borders = std::mem::take(&mut self.fitter.borders).into_iter().flatten();
        self.fitter.examples = spread(&self.all, FIRST_EXAMPLES)
            .into_iter()
            .chain(borders.unique_by(|example| example.case.clone()))
            .collect();
        self.fitter.fit(&self.proved, |partition| census_of(self.scan.domain, partition, &self.all))
    }

    /// Rules that take none of the cases that are known not to be provable.
    fn provable_rules(&mut self) -> Partition {
        for _ in 0..PROOF_TRIES {
            let partition = self.fitter.provable_rules();
            let sorter = partition.sorter(self.scan.domain);
            let unprovable =
                self.all.par_iter().filter(|example| !example.is_provable && partition.has_proof());
            let strays: Vec<_> = unprovable
                .map_with(sorter, |sorter, example| {
                    (sorter.part(&example.case) == 0).then(|| example.clone())
                })
                .flatten()
                .collect();
            if strays.is_empty() {
                return partition;
            }
            self.fitter.examples.extend(spread(&strays, FIRST_EXAMPLES / 4));
        }
        Partition::default()
    }

    fn round(&mut self, for_proof: bool) {
        self.rounds += 1;
        let (domain, rng) = (self.scan.domain, &mut rng_for(self.plan.seed, self.rounds));
        let class = |example: &Example| (example.label.class(), example.is_provable && for_proof);
        let (borders, mut examples) = (self.fitter.borders.clone(), self.fitter.examples.clone());
        examples.shuffle(rng);
        let any_pair = |_| {
            let one = examples.choose(rng)?;
            let others = examples.iter().filter(|other| class(other) != class(one)).collect_vec();
            Some([one.clone(), (*others.choose(rng)?).clone()])
        };
        let pairs = borders
            .iter()
            .rev()
            .take(PAIRS / 2)
            .cloned()
            .chain((0..PAIRS / 2).filter_map(any_pair));
        let mut pairs = pairs.filter(|[a, b]| class(a) != class(b)).collect_vec();
        let share = self.cases_left() / 4;
        let (most, before, until) = (
            share.clamp(PAIRS as u64, ROUND_CASES),
            self.tally.cases(),
            self.time_left().map(|time| time - time / 8),
        );
        while !pairs.is_empty()
            && self.tally.cases() - before < most
            && self.time_left() >= until
            && !self.is_over()
        {
            let middles =
                pairs.iter().map(|[a, b]| between(domain, &a.case, &b.case)).collect_vec();
            let judged = self.judge(middles.iter().flatten().unique().cloned().collect());
            let mut middles = middles
                .iter()
                .map(|middle| judged.iter().find(|example| Some(&example.case) == middle.as_ref()));
            let mut ended = Vec::new();
            pairs.retain_mut(|pair| match middles.next().flatten() {
                Some(middle) => {
                    pair[usize::from(class(middle) != class(&pair[0]))] = middle.clone();
                    true
                }
                None => {
                    ended.push(pair.clone());
                    false
                }
            });
            self.fitter.borders.extend(ended);
        }
        let beside = borders
            .iter()
            .rev()
            .flatten()
            .chain(examples.iter().filter(|example| example.label != Label::Right));
        let peaks = beside
            .chain(&examples)
            .filter(|example| example.case.len() <= 4 * LONGEST_LENGTH as usize)
            .take(64)
            .map(|example| example.case.clone())
            .collect();
        let (short, seed) =
            (domain.with_lengths_up_to(LONGEST_LENGTH), self.plan.seed.wrapping_add(self.rounds));
        let (steps, random) = (Steps { domain, peaks, seed }, Random::new(&short, seed));
        let drawn = (0..most / 4)
            .filter_map(|nth| random.case(nth * nth))
            .interleave(uniform(&short, seed).take(most as usize / 8));
        let mut values = 0;
        let has_room = |case: &Case| {
            values += case.len();
            values < MAX_VALUES / MAX_ROUNDS
        };
        let powers = borders
            .iter()
            .rev()
            .take(4)
            .flat_map(|[example, _]| at_powers_of_two(domain, &example.case));
        self.judge(
            powers
                .chain((0..most / 2).filter_map(|nth| steps.case(nth)).interleave(drawn))
                .take_while(has_room)
                .collect(),
        );
    }

    /// Returns whether some rules were proved.
    fn prove(&mut self) -> bool {
        let Some(prover) = self.scan.hints.prover.as_deref() else { return false };
        for padding in PROOF_PADDINGS {
            self.fitter.proof_padding = padding;
            let (mut partition, mut suspects) = (self.provable_rules(), Vec::new());
            let mut holds = |rule: &(_, usize)| {
                let condition =
                    &Partition { rules: vec![Clone::clone(rule)], rest: None }.conditions()[0];
                let attempt = proof::attempt(
                    prover,
                    self.scan,
                    condition,
                    self.time_left().map(|time| time / 4),
                );
                suspects.extend(attempt.suspects);
                attempt.proved == Ok(false)
            };
            let before = partition.rules.len();
            partition.rules.retain(|rule| holds(rule));
            let is_whole = partition.rules.len() == before;
            if partition.rules.len() > self.proved.rules.len() || (is_whole && before > 0) {
                self.proved = partition;
            }
            if is_whole || self.is_over() {
                break;
            } else if !self.judge(suspects).iter().all(|example| example.is_provable) {
                self.round(true);
                self.fit();
            }
        }
        self.proved.has_proof()
    }

    /// Returns whether the search found a case that is not right.
    fn search_right_regions(&mut self) -> bool {
        let (partition, _) = self.fit();
        let is_open = partition
            .classes()
            .into_iter()
            .enumerate()
            .map(|(nth, class)| class == Some(RIGHT) && !(nth == 0 && partition.has_proof()));
        let is_open = is_open.collect_vec();
        if !is_open.contains(&true) {
            return false;
        }
        let sorter = partition.sorter(self.scan.domain);
        let runner = Confined { runner: self.scan.runner, sorter, idle: Mutex::default(), is_open };
        let mut scan = Scan { runner: &runner, ..self.scan };
        scan.options.keeping = Keeping::Sample;
        let plan = Plan {
            time: self.time_left().map(|time| time - time / 4),
            cases: self.plan.cases.map(|_| self.cases_left()),
            ..self.plan.clone()
        };
        let before = self.absorb(explore(scan, &[], &plan).tally);
        self.all[before..].iter().any(|example| example.label != Label::Right)
    }

    /// The map, which also accounts for the counterexample.
    pub fn finish(mut self, failure: Option<Example>, wants_picture: bool) -> Map {
        // Shrinking can lead into a region that seemed right, and no attack follows this.
        let is_news = |failure: &Example, this: &mut Self| {
            let (partition, _) = this.fit();
            partition.classes()[partition.sorter(this.scan.domain).part(&failure.case)]
                == Some(RIGHT)
        };
        if let Some(failure) = failure {
            if is_news(&failure, &mut self) {
                self.fitter.caution = WARY;
            }
            self.add(failure);
        }
        let (partition, census) = self.fit();
        let picture = wants_picture
            .then(|| MapPicture::new(self.scan.domain, &partition, &spread(&self.all, POINTS)));
        Map { regions: partition.regions(self.scan.domain, &census, Basis::Search), picture }
    }
}

/// A case half way between two, unless they are neighbours. Where their lengths differ, the first
/// values move, and the lists are cut from those of the longer case.
fn between(domain: &Domain, a: &Case, b: &Case) -> Option<Case> {
    let (longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let from = domain.lay_out(longer.clone())?;
    let is_shared =
        |&at: &usize| a.len() == b.len() || domain.fields()[from.span(at).field].is_single();
    let middle = |at: usize| {
        let range = domain.fields()[from.span(at).field].extent;
        (at, range.grid.value(range.snap(a[at]).midpoint(range.snap(b[at]))))
    };
    from.edited((0..shorter.len()).take_while(is_shared).map(middle))
        .filter(|case| case != a && case != b)
}

/// The case with its first integers moved to the powers of 2 around them. A threshold on a product is
/// mostly such a power, and steps hardly ever hit it, which would leave `<` and `<=` untold.
fn at_powers_of_two(domain: &Domain, case: &Case) -> Vec<Case> {
    let Some(from) = domain.lay_out(case.clone()) else { return Vec::new() };
    let around = (0..case.len())
        .filter(|&at| domain.fields()[from.span(at).field].is_data())
        .take(3)
        .filter_map(|at| {
            from.span(at).range.whole()?;
            let whole = case[at].units();
            let below = whole.signum() << whole.unsigned_abs().checked_ilog2()?;
            Some([below, below.saturating_mul(2)].map(|power| (at, Decimal::from(power))))
        });
    around.multi_cartesian_product().filter_map(|edits| from.edited(edits)).collect()
}

/// A runner that admits only the cases of some parts.
struct Confined<'a> {
    runner: &'a dyn Runner,
    sorter: Sorter<'a>,
    /// The copies of it that no thread is using.
    idle: Mutex<Vec<Sorter<'a>>>,
    is_open: Vec<bool>,
}

impl Runner for Confined<'_> {
    fn judge(&self, cases: &Batch, options: &RunOptions) -> Judged {
        self.runner.judge(cases, options)
    }

    fn explain(&self, cases: &[Case], focus: usize, options: &RunOptions) -> Explanation {
        self.runner.explain(cases, focus, options)
    }

    fn admits(&self, case: &[Decimal]) -> bool {
        let idle = || self.idle.lock().expect("a panic ends the scan");
        let own = idle().pop();
        let mut sorter = own.unwrap_or_else(|| self.sorter.clone());
        let is_open = self.is_open[sorter.part(case)];
        idle().push(sorter);
        is_open && self.runner.admits(case)
    }

    fn costs(&self, domain: &Domain) -> Costs {
        self.runner.costs(domain)
    }

    fn summary(&self) -> Summary {
        self.runner.summary()
    }
}
