//! A domain divided by rules, of which the first that holds counts, and what is known of each part.

use itertools::Itertools;

use super::condition::{self, Clause};
use super::expression::Expression;
use super::label::{CLASSES, Label, PROVABLE, RIGHT, UNDEFINED, UNJUDGED, UNREACHED, WRONG};
use crate::domain::{Case, Decimal, Domain, Grid, Simplicity};
use crate::engine::{Basis, Kind, Region, RegionVerdict};
use crate::lang::Value;

/// The cases that a census keeps of those that refute the rule of a part.
const MAX_STRAYS: usize = 48;

#[derive(Clone, Debug, Default)]
pub struct Partition {
    /// Each with the class that it was chosen for. Neighbours of one class make one part, and the cases
    /// that none takes make the last.
    pub rules: Vec<(Clause, usize)>,
    /// The class of those, if they all seemed to have one.
    pub rest: Option<usize>,
}

/// Tells which part a case is in.
#[derive(Clone)]
pub struct Sorter<'a> {
    /// `None` if there is only one.
    expression: Option<Expression<'a>>,
    last: usize,
}

/// What a part holds.
#[derive(Clone, Default)]
pub struct PartCensus {
    pub counts: [u64; CLASSES],
    kinds: Vec<Kind>,
    /// The simplest failure, and the simplest case.
    simplest: [Option<(Simplicity, u128, Case)>; 2],
    /// Some cases of another class than the part's, by a random rank.
    pub strays: Vec<(u64, Case, Label)>,
}

impl Partition {
    fn groups(&self) -> impl Iterator<Item = &[(Clause, usize)]> {
        self.rules.chunk_by(|a, b| a.1 == b.1)
    }

    /// The class that each part should have, where a provable case is a right one.
    pub fn classes(&self) -> Vec<Option<usize>> {
        let classes = self.groups().map(|group| Some(group[0].1)).chain([self.rest]);
        classes
            .map(|class| class.map(|class| if class == PROVABLE { RIGHT } else { class }))
            .collect()
    }

    /// Whether the first part rests on a proof.
    pub fn has_proof(&self) -> bool {
        self.rules.first().is_some_and(|(_, class)| *class == PROVABLE)
    }

    pub fn conditions(&self) -> Vec<String> {
        let mut earlier = Vec::new();
        let groups =
            self.groups().map(|group| group.iter().map(|(clause, _)| clause).collect_vec());
        groups
            .chain([Vec::new()])
            .map(|own| {
                let text = condition::text(&own, &earlier);
                earlier.extend(own);
                text
            })
            .collect()
    }

    /// It goes by the texts that a report shows, so the counts are true of those.
    pub fn sorter<'a>(&self, domain: &'a Domain) -> Sorter<'a> {
        let conditions = self.conditions();
        let last = conditions.len() - 1;
        let choices = conditions[..last]
            .iter()
            .enumerate()
            .map(|(nth, condition)| format!("{nth} if {condition} else "));
        let text = format!("{}{last}", choices.format(""));
        Sorter {
            expression: (last > 0)
                .then(|| Expression::new(domain, &text).expect("each term has been compiled")),
            last,
        }
    }

    pub fn regions(&self, domain: &Domain, census: &[PartCensus], basis: Basis) -> Vec<Region> {
        let region = |(nth, (condition, part)): (usize, (String, &PartCensus))| {
            let counts = part.counts;
            let is_proved = nth == 0 && self.has_proof() && counts[WRONG] + counts[UNDEFINED] == 0;
            let verdict = match counts.iter().positions(|&count| count > 0).collect_vec()[..] {
                _ if is_proved => RegionVerdict::Right,
                [RIGHT] => RegionVerdict::Right,
                [WRONG] => RegionVerdict::Wrong,
                [UNJUDGED] => RegionVerdict::Unjudged,
                [UNDEFINED] => RegionVerdict::Undefined,
                _ if counts[WRONG] == 0
                    && (counts[UNREACHED] > 0 || counts.iter().sum::<u64>() == 0) =>
                {
                    RegionVerdict::Unknown
                }
                _ => RegionVerdict::Mixed,
            };
            Region {
                condition,
                verdict,
                basis: if is_proved {
                    Basis::Proof
                } else if counts[UNREACHED] > 0 {
                    Basis::Search
                } else {
                    basis
                },
                cases: counts[..UNREACHED].iter().sum(),
                failures: counts[WRONG],
                unjudged: counts[UNJUDGED],
                undefined: counts[UNDEFINED],
                kind: part.kinds.iter().copied().exactly_one().ok(),
                example: part.simplest.iter().flatten().next().map(|(.., case)| domain.line(case)),
            }
        };
        let parts = self.conditions().into_iter().zip(census).enumerate();
        parts
            .filter(|(_, (condition, _))| condition != "0")
            .map(region)
            .sorted_by_key(|region| region.verdict)
            .collect()
    }
}

impl Sorter<'_> {
    pub fn part(&mut self, case: &[Decimal]) -> usize {
        match self.expression.as_mut().and_then(|expression| expression.at(case, true)) {
            Some(Value::Int(part)) => part as usize,
            _ => self.last,
        }
    }

    /// As in [`Expression::along`].
    pub fn part_along(&mut self, case: &[Decimal], last: Decimal) -> Option<usize> {
        self.expression
            .as_mut()
            .map_or(Some(0), |expression| expression.along(case, last).map(|part| part as usize))
    }
}

impl PartCensus {
    pub fn count(&mut self, label: Label, cases: u64) {
        self.counts[label.class()] += cases;
        if let Label::Wrong(kind) = label
            && !self.kinds.contains(&kind)
        {
            self.kinds.push(kind);
        }
    }

    /// Notes a case that may be the simplest.
    pub fn offer(&mut self, domain: &Domain, case: &[Decimal], label: Label) {
        // Among integers the sum settles nearly every comparison, and much more quickly.
        let is_whole = domain.fields().iter().all(|field| field.extent.grid == Grid::Places(0));
        let sum = if is_whole {
            case.iter().fold(0u128, |sum, value| sum.saturating_add(value.units().unsigned_abs()))
        } else {
            0
        };
        let (has_failure, is_failure) = (self.simplest[0].is_some(), label.class() == WRONG);
        let best = &mut self.simplest[usize::from(!is_failure)];
        if (has_failure && !is_failure)
            || best.as_ref().is_some_and(|(_, least, own)| (case.len(), sum) > (own.len(), *least))
        {
            return;
        }
        let simplicity = domain.simplicity(case);
        if best.as_ref().is_none_or(|(least, ..)| simplicity < *least) {
            *best = Some((simplicity, sum, case.into()));
        }
    }

    pub fn stray(&mut self, rank: u64, case: &[Decimal], label: Label) {
        if self.strays.len() < MAX_STRAYS
            || self.strays.last().is_some_and(|(last, ..)| rank < *last)
        {
            self.strays.insert(
                self.strays.partition_point(|(own, ..)| *own < rank),
                (rank, case.into(), label),
            );
            self.strays.truncate(MAX_STRAYS);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.counts = std::array::from_fn(|class| self.counts[class] + other.counts[class]);
        self.kinds.extend(
            other.kinds.into_iter().filter(|kind| !self.kinds.contains(kind)).collect_vec(),
        );
        for (own, other) in self.simplest.iter_mut().zip(other.simplest) {
            *own = own.take().into_iter().chain(other).min_by(|a, b| a.0.cmp(&b.0));
        }
        other.strays.into_iter().for_each(|(rank, case, label)| self.stray(rank, &case, label));
    }
}

/// Adds up two censuses of one partition.
pub fn together(mut all: Vec<PartCensus>, others: Vec<PartCensus>) -> Vec<PartCensus> {
    all.resize_with(all.len().max(others.len()), PartCensus::default);
    all.iter_mut().zip(others).for_each(|(own, other)| own.absorb(other));
    all
}
