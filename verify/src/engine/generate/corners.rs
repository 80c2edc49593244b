//! Sweeps of ever larger corners of a domain, so that whatever the speed, some part is exhausted.

use std::ops::Range;

use itertools::Itertools;
use rug::Rational;

use super::Source;
use super::sweep::Sweep;
use crate::domain::{Batch, Domain};

/// Each corner has this many times the cases of the one before, which bounds the repetition.
const GROWTH: u64 = 8;

pub struct Corners(Vec<(Sweep, Domain)>);

impl Corners {
    /// Parts of small numbers with at most one decimal, of up to `most` cases.
    pub fn up_to(domain: &Domain, most: u64) -> Self {
        let coarse = domain.coarsened(1).filter(|_| most > 0);
        // Under rules, each step of a size multiplies the cases.
        let steps = if domain.has_rules() { 1..16u64 } else { 0..0 };
        let caps = steps.merge((0..40).map(|bits| 1 << bits)).dedup();
        let parts = caps.filter_map(|cap| coarse.as_ref()?.capped(&Rational::from(cap)));
        let all: Vec<_> =
            parts.map_while(|part| Some((Sweep::if_small(&part, most)?, part))).collect();
        let mut corners: Vec<(Sweep, Domain)> = Vec::new();
        for (sweep, part) in all.into_iter().rev().filter(|(sweep, _)| sweep.size() > 0) {
            if corners.first().is_none_or(|(larger, _)| sweep.size() <= larger.size() / GROWTH) {
                corners.insert(0, (sweep, part));
            }
        }
        Self(corners)
    }

    pub fn only_largest(mut self) -> Self {
        Self(self.0.pop().into_iter().collect())
    }

    /// Each corner, with the number at which its cases end.
    pub fn ends(&self) -> impl Iterator<Item = (u64, &Domain)> {
        self.0.iter().scan(0, |end, (sweep, part)| {
            *end += sweep.size();
            Some((*end, part))
        })
    }
}

impl Source for Corners {
    fn size(&self) -> u64 {
        self.0.iter().map(|(sweep, _)| sweep.size()).sum()
    }

    fn fill(&self, mut numbers: Range<u64>, batch: &mut Batch) {
        for (sweep, _) in &self.0 {
            let size = sweep.size();
            sweep.fill(numbers.start.min(size)..numbers.end.min(size), batch);
            numbers = numbers.start.saturating_sub(size)..numbers.end.saturating_sub(size);
        }
    }
}
