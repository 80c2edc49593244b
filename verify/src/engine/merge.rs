//! Shards of an exhaustive check, put together into what the single run gives.

use itertools::Itertools;

use super::generate::sweep::Sweep;
use super::map::Mapping;
use super::map::label::{SweepLabels, label_room};
use super::{CheckRecord, Counterexample, Findings, Kind, Outcome, Shard, Share, Smallest};
use crate::domain::Domain;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MergeError {
    #[error("{0}")]
    Mismatched(String),
    #[error("shards are missing, so there is no verdict: {0}")]
    Missing(String),
}

/// A shard's record, and what to call it in a message.
pub struct ShardRecord {
    pub name: String,
    pub record: CheckRecord,
}

/// `wants_picture` says whether a map, if the shards were made for one, is to be drawn.
pub fn merge(mut parts: Vec<ShardRecord>, wants_picture: bool) -> Result<CheckRecord, MergeError> {
    parts.sort_by_key(|part| part.record.findings.shard.as_ref().map(|shard| shard.index));
    let shards = validate(&parts)?;
    let first = &parts[0].record;
    let all = || parts.iter().map(|part| &part.record.findings);
    let sum = |count: fn(&Findings) -> u64| all().map(count).fold(0, u64::saturating_add);
    let cases = sum(|findings| findings.cases);
    // A shard with no case of its own has no verdict, and lacks none.
    let stopped = all().zip(&shards).find_map(|(findings, shard)| {
        findings.stopped.clone().filter(|_| findings.cases > 0 || !shard.is_whole || cases == 0)
    });
    let exhaustive = stopped.is_none() && shards.iter().all(|shard| shard.is_whole);
    let counterexample = simplest(&parts, exhaustive)?;
    let reruns = all().flat_map(|findings| &findings.reruns);
    let errors = all().flat_map(|findings| findings.largest_error.clone());
    let mut findings = Findings {
        cases,
        ties: sum(|findings| findings.ties),
        unjudged: sum(|findings| findings.unjudged),
        undefined: sum(|findings| findings.undefined),
        unsent: sum(|findings| findings.unsent),
        failures: sum(|findings| findings.failures).max(counterexample.is_some().into()),
        strategies: add_up(all().flat_map(|findings| &findings.strategies)),
        oracles: add_up(all().flat_map(|findings| &findings.oracles)),
        reruns: add_up(reruns.filter(|_| counterexample.is_none())),
        largest_error: errors.rev().max_by(|a, b| a.size().total_cmp(&b.size())),
        counterexample,

        notes: all().flat_map(|findings| findings.notes.clone()).unique().collect(),
        shard: None,
        ..first.findings.clone()
    };
    let unfinished = || (!exhaustive).then(|| "a shard was not swept to its end".into());
    findings.claim(exhaustive.then_some(super::Extent::Domain), stopped.or_else(unfinished));
    enter_labels(&parts, &shards, wants_picture, &mut findings)?;
    Ok(CheckRecord::new(&first.problem, &first.subject, findings))
}

/// Does with the labels of all the shards what a single run does with its own.
fn enter_labels(
    parts: &[ShardRecord],
    shards: &[&Shard],
    wants_picture: bool,
    findings: &mut Findings,
) -> Result<(), MergeError> {
    let is_for_map = |shard: &&Shard| shard.labels.as_ref().is_some_and(|labels| labels.is_for_map);
    let Ok(is_for_map) = shards.iter().map(is_for_map).all_equal_value() else {
        return Err(MergeError::Mismatched("only some of the shards were made with --map".into()));
    };
    // A shard without labels is all right, unless it has many failures or an older release made it.
    let is_known = |(ShardRecord { record, .. }, shard): (&ShardRecord, &&Shard)| {
        let Findings { failures, unjudged, undefined, unsent, .. } = record.findings;
        shard.labels.is_some() || (shard.is_whole && failures + unjudged + undefined + unsent == 0)
    };
    let all = shards.iter().flat_map(|shard| &shard.labels).collect_vec();
    let Some(first) = all.first().filter(|_| parts.iter().zip(shards).all(is_known)) else {
        return Ok(());
    };
    let unreadable =
        || MergeError::Mismatched("the labels of the shards do not fit their domain".into());
    let domain: Domain = findings.domain.parse().map_err(|_| unreadable())?;
    let sweep = Sweep::new(&domain, u64::MAX).map_err(|_| unreadable())?;
    let mut labels = SweepLabels::with_room(label_room(is_for_map));
    for own in &all {
        labels.is_overfull |= own.stretches.is_none();
        labels.read(own.stretches.as_deref().unwrap_or_default()).ok_or_else(unreadable)?;
    }
    let mapping = match (is_for_map, wants_picture) {
        (false, _) => Mapping::None,
        (true, false) => Mapping::Regions,
        (true, true) => Mapping::WithPicture,
    };
    if is_for_map && all.iter().any(|own| own.is_unsteady) {
        findings.enter_map(&domain, None);
    } else {
        findings.enter_sweep(&domain, &sweep, &labels, &first.hints, mapping);
    }
    Ok(())
}

/// The shards of parts that are in order, if they are all those of one check.
fn validate(parts: &[ShardRecord]) -> Result<Vec<&Shard>, MergeError> {
    let mismatch = |cause: String| MergeError::Mismatched(cause);
    let mut shards = Vec::new();
    for ShardRecord { name, record: CheckRecord { outcome, findings, .. } } in parts {
        let is_sound =
            *outcome == findings.outcome() && (findings.failures == 0 || *outcome != Outcome::Pass);
        let shard =
            findings.shard.as_ref().filter(|own| is_sound && (1..=own.of).contains(&own.index));
        shards.push(shard.ok_or_else(|| mismatch(format!("{name} is not the result of a shard")))?);
    }
    let identity = |ShardRecord { record, .. }: &ShardRecord, shard: &Shard| {
        let CheckRecord { problem, subject, findings: Findings { domain, rule, .. }, .. } =
            record.clone();
        [
            ("problem", problem),
            ("subject", subject),
            ("domain", domain),
            ("rule", rule),
            ("number of shards", shard.of.to_string()),
            ("set-up", shard.setup.clone()),
            ("build of the programs", shard.build.clone().unwrap_or("not recorded".into())),
        ]
    };
    for ((a, a_shard), (b, b_shard)) in parts.iter().zip(&shards).tuple_windows() {
        let both = format!("{} and {}", a.name, b.name);
        let pairs = identity(a, a_shard).into_iter().zip(identity(b, b_shard));
        if let Some(((what, one), (_, other))) = pairs.into_iter().find(|(one, other)| one != other)
        {
            return Err(mismatch(format!("{both} differ in their {what}: {one:?} and {other:?}")));
        }
        if a_shard.index == b_shard.index {
            return Err(mismatch(format!("{both} are both shard {}", a_shard.index)));
        }
    }

    let of = shards.first().map_or(1, |shard| shard.of);
    let absent =
        (1..=of).filter(|index| shards.binary_search_by_key(index, |shard| shard.index).is_err());
    match absent.take(21).collect_vec().as_slice() {
        [] => Ok(shards),
        absent => {
            let more = if absent.len() > 20 { ", …" } else { "" };
            Err(MergeError::Missing(format!("{}{more} of {of}", absent.iter().take(20).join(", "))))
        }
    }
}

fn add_up<'a>(shares: impl Iterator<Item = &'a Share> + Clone) -> Vec<Share> {
    let total = |name: &String| {
        let own = shares.clone().filter(|share| share.name == *name).map(|share| share.cases);
        Share { name: name.clone(), cases: own.fold(0, u64::saturating_add) }
    };
    let names = shares.clone().map(|share| &share.name).unique();
    names.map(total).filter(|share| share.cases > 0).collect()
}

fn simplest(
    parts: &[ShardRecord],
    is_exhaustive: bool,
) -> Result<Option<Counterexample>, MergeError> {
    let mut found = Vec::new();
    for ShardRecord { name, record: CheckRecord { findings, .. } } in parts {
        let Some(shard) = &findings.shard else { continue };
        if let Some(counterexample) = findings.counterexample.as_ref().or(shard.elsewhere.as_ref())
        {
            let unreadable = || {
                MergeError::Mismatched(format!("the counterexample of {name} is not in its domain"))
            };
            let domain: Domain = findings.domain.parse().map_err(|_| unreadable())?;
            let cases = domain.read_sequence(&counterexample.case).map_err(|_| unreadable())?;
            let order = cases.iter().map(|case| domain.simplicity(case)).collect_vec();
            // A program's shard that records no build did not judge the smaller cases alone.
            let is_proved = shard.is_proved
                && counterexample.kind != Kind::Nondeterministic
                && (counterexample.stderr.is_none() || shard.build.is_some());
            let is_elsewhere = findings.counterexample.is_none();
            found.push(((cases.len(), order, is_elsewhere, !is_proved), counterexample));
        }
    }
    let simplest = found.into_iter().min_by(|a, b| a.0.cmp(&b.0));
    Ok(simplest.map(|((.., is_unproved), found)| Counterexample {
        smallest: if is_exhaustive && !is_unproved { Smallest::Proved } else { Smallest::Found },
        ..found.clone()
    }))
}
