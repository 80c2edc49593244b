//! The parts of a check that say where a subject is right: the proof before the search, and the map after it.

use std::time::Duration;

use itertools::Itertools;

use super::exhaust::{exhaust, sweep_of};
use super::generate::Source;
use super::generate::sweep::Sweep;
use super::map::label::{KeptCases, Label, SweepLabels};
use super::map::{Example, LabelledSweep, MAX_LISTED_FAILURES, Map, Mapper, Mapping, regions_of};
use super::{
    Basis, CaseRange, Extent, Findings, Kind, Ledger, Plan, RegionVerdict, Scan, ShardLabels,
    Until, origin,
};

/// A subject that is proved right is still given so many cases, which would show a fault of the proof.
const CASES_AFTER_PROOF: u64 = 10_000;
/// Where cases shared their inputs, so many are run again alone before their labels make a map.
const SPOT_CHECKS: usize = 12;

/// The budget of the search for a first failure. It is small after a proof, unless it can sweep the
/// domain, and otherwise it leaves a quarter to a map.
pub fn first_search(scan: Scan, plan: &Plan, is_proved: bool) -> Plan {
    if is_proved && plan.cases.is_none() {
        let whole = plan.time.and_then(|time| Sweep::if_small(scan.domain, scan.planned(time / 2)));
        return Plan { cases: whole.is_none().then_some(CASES_AFTER_PROOF), ..plan.clone() };
    }
    let is_shared = plan.mapping != Mapping::None && !plan.exhaustive;
    let time = plan.time.map(|time| if is_shared { time - time / 4 } else { time });
    Plan {
        time,
        cases: plan.cases.map(|cases| if is_shared { cases - cases / 4 } else { cases }),
        ..plan.clone()
    }
}

/// The ledger of a whole sweep, if a map needs one after this search, and the budget turns out to allow it.
pub fn sweep_for_map(
    scan: Scan,
    plan: &Plan,
    searched: &Ledger,
    time: Option<Duration>,
) -> Option<Ledger> {
    let is_all_right = searched.swept() == Some(&Extent::Domain)
        && searched.tally.failures + searched.tally.undefined == 0;
    (plan.mapping != Mapping::None && !plan.exhaustive && !is_all_right).then_some(())?;
    let affordable =
        time.map_or(u64::MAX, |time| scan.affordable(time / 2)).min(plan.cases.unwrap_or(u64::MAX));
    let sweep = Sweep::if_small(scan.domain, affordable)?;
    let ledger = exhaust(
        scan,
        sweep,
        &Plan { exhaustive: true, time: time.map(|time| time - time / 4), ..plan.clone() },
    );
    (!ledger.tally.cut_short).then_some(ledger)
}

/// Whether some of the labels of a failing sweep are not what the cases get alone.
fn is_unsteady(scan: Scan, labelled: &LabelledSweep, plan: &Plan) -> bool {
    let is_quick = |example: &Example| match example.label {
        Label::Wrong(kind) => !kind.is_limit() && kind != Kind::UndefinedBehavior,
        label => label == Label::Right,
    };
    let examples = labelled
        .examples(plan.share(labelled.sweep.size()), SPOT_CHECKS)
        .into_iter()
        .filter(is_quick);
    let (right, wrong): (Vec<_>, Vec<_>) =
        examples.partition_map(|Example { case, label, .. }| match label {
            Label::Right => itertools::Either::Left(case),
            _ => itertools::Either::Right(case),
        });
    let alone = |cases| {
        scan.again().plainly().in_inputs_of(1).run(CaseRange::all(origin::RERUN, cases), Until::End)
    };
    alone(&right).failures > 0 || {
        let tally = alone(&wrong);
        tally.judged() > tally.failures
    }
}

/// Enters what the labels of an exhaustive check show. A shard passes them on to the merge.
pub fn enter_sweep(scan: Scan, plan: &Plan, labels: &SweepLabels, findings: &mut Findings) {
    let (is_for_map, hints) = (plan.mapping != Mapping::None, &scan.hints.terms);
    let is_part = plan.shard.is_some() && findings.failures == 0 && !labels.stretches.is_empty();
    let is_wanted = is_for_map
        || is_part
        || findings.has_gaps()
        || (1..=MAX_LISTED_FAILURES).contains(&findings.failures);
    let Some(sweep) = is_wanted.then(|| sweep_of(scan.domain, plan).ok()).flatten() else { return };
    let labelled = LabelledSweep { domain: scan.domain, sweep: &sweep, labels };
    let is_unsteady = is_for_map
        && findings.failures > 0
        && scan.shares_inputs()
        && !labels.is_overfull
        && is_unsteady(scan, &labelled, plan);
    if let Some(shard) = &mut findings.shard {
        let stretches = (!labels.is_overfull).then(|| labels.to_text());
        shard.labels = Some(ShardLabels {
            stretches,
            is_for_map,
            is_unsteady: is_unsteady || findings.is_disputed || findings.is_doubted,
            hints: hints.clone(),
        });
    } else if is_unsteady {
        findings.enter_map(scan.domain, None);
    } else {
        findings.enter_sweep(scan.domain, &sweep, labels, hints, plan.mapping);
    }
}

/// Enters the map of a search or, without one, where its gaps lie.
pub fn enter_search(
    scan: Scan,
    plan: &Plan,
    mapper: Option<Mapper>,
    kept: &KeptCases,
    findings: &mut Findings,
) {
    if let Some(mapper) = mapper {
        let map: Map = mapper
            .finish(findings.steady_failure(scan.domain), plan.mapping == Mapping::WithPicture);
        findings.enter_map(scan.domain, Some(map));
        if let [only] = &mut findings.regions[..]
            && only.verdict == RegionVerdict::Right
        {
            // Other strategies may have had their turn before the sweep, with cases that it has too.
            let sweep = findings.strategies.iter().find(|share| share.name == origin::SWEEP);
            only.cases =
                sweep.filter(|_| findings.exhaustive).map_or(findings.cases, |sweep| sweep.cases);
            only.basis = if findings.exhaustive { Basis::Exhaustive } else { only.basis };
        }
    } else if findings.has_gaps() {
        let examples =
            kept.iter().map(|(case, label, _)| Example::new(case.into(), label)).collect_vec();
        findings.enter_gaps(regions_of(scan.domain, &scan.hints.terms, &examples));
    }
    let rests_on_proof =
        findings.proved || findings.regions.iter().any(|region| region.basis == Basis::Proof);
    findings.assumes = scan
        .hints
        .prover
        .as_ref()
        .filter(|_| rests_on_proof)
        .and_then(|prover| prover.assumption());
}
