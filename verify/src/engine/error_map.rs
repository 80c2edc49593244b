//! The largest errors so far, along each field of a domain.

use super::Distance;
use crate::domain::{Case, Decimal, Domain, Range, Role};

const BINS: usize = 160;
const MAX_FIELDS: usize = 8;

/// Up to this size, half of an axis goes by value and half by magnitude.
const MAX_LINEAR: f64 = 1e4;

/// Magnitudes further than about 2 to this power from 1 get ever less room.
const ROOMY_EXPONENT: f64 = 16.0;

pub struct ErrorMap<'a> {
    domain: &'a Domain,
    /// Errors above this are large.
    large: Distance,
    pub axes: Vec<FieldBins>,
    /// The simplest case with the largest error.
    pub worst: Option<(Distance, Case)>,
}

/// The values of one field, or the first of an array, in bins.
pub struct FieldBins {
    pub field: usize,
    range: Range,
    ends: [f64; 2],
    /// The magnitude of the least value above 0.
    floor: f64,
    pub bins: Vec<Bin>,
}

#[derive(Clone, Default)]
pub struct Bin {
    /// The latest case with the largest finite error. Taking the latest lets a search cross a plateau.
    pub peak: Option<(Distance, Case)>,
    pub has_infinite: bool,
    /// The least and the greatest value with a large error.
    pub large: Option<[Decimal; 2]>,
}

fn magnitude(size: f64) -> f64 {
    (size.log2() / ROOMY_EXPONENT).asinh()
}

impl FieldBins {
    fn new(field: usize, range: Range) -> Self {
        let value = |index| range.grid.value(index).to_f64();
        let (ends, floor) = ([range.low, range.high].map(value), magnitude(value(1)) - 0.1);
        Self { field, range, ends, floor, bins: vec![Bin::default(); BINS] }
    }

    /// From 0 to 1.
    fn position(&self, x: f64) -> f64 {
        let [low, high] = self.ends;
        let signed =
            |x: f64| if x == 0.0 { 0.0 } else { (magnitude(x.abs()) - self.floor).copysign(x) };
        let (by_size, by_value) =
            ((signed(x) - signed(low)) / (signed(high) - signed(low)), (x - low) / (high - low));
        match (by_size.is_finite(), low.abs().max(high.abs()) <= MAX_LINEAR) {
            (true, true) => by_size.midpoint(by_value),
            (true, false) => by_size,
            (false, _) => by_value,
        }
    }

    /// The first value at or past a position.
    pub fn value_at(&self, position: f64) -> f64 {
        let (value, Range { mut low, mut high, .. }) =
            (|index| self.range.grid.value(index).to_f64(), self.range);
        while low < high {
            let middle = low + (high - low) / 2;
            let is_below = self.position(value(middle)) < position;
            (low, high) = if is_below { (middle + 1, high) } else { (low, middle) };
        }
        value(low)
    }
}

impl<'a> ErrorMap<'a> {
    pub fn new(domain: &'a Domain, large: Distance) -> Self {
        let fields =
            domain.fields().iter().enumerate().filter(|(_, field)| field.usage.role != Role::Index);
        let fields = fields.map(|(at, field)| (at, field.extent));
        let varying = fields.filter(|(_, range)| !range.grid.is_letters() && range.size() > 1);
        let axes =
            varying.take(MAX_FIELDS).map(|(field, range)| FieldBins::new(field, range)).collect();
        Self { domain, large, axes, worst: None }
    }

    pub fn note(&mut self, error: Distance, case: &Case) {
        let spans = self.domain.has_arrays().then(|| self.domain.spans(case)).flatten();
        for axis in &mut self.axes {
            let position = spans.as_ref().map_or(Some(axis.field), |spans| {
                spans.iter().find(|span| span.field == axis.field)?.positions().next()
            });
            let Some(value) = position.map(|position| case[position]) else { continue };
            let bin = ((axis.position(value.to_f64()) * BINS as f64) as usize).min(BINS - 1);
            let bin = &mut axis.bins[bin];
            if error > self.large {
                bin.large = Some(
                    bin.large.map_or([value; 2], |[low, high]| [low.min(value), high.max(value)]),
                );
            }
            match &mut bin.peak {
                _ if error == Distance::INFINITE => bin.has_infinite = true,
                Some((most, _)) if error < *most => {}
                Some((most, old)) => {
                    *most = error;
                    old.clone_from(case);
                }
                None => bin.peak = Some((error, case.clone())),
            }
        }
        let is_simpler = |old: &Case| {
            error > self.large && self.domain.simplicity(case) < self.domain.simplicity(old)
        };
        if self
            .worst
            .as_ref()
            .is_none_or(|(most, old)| error > *most || (error == *most && is_simpler(old)))
        {
            self.worst = Some((error, case.clone()));
        }
    }

    /// Those of all bins, the highest first.
    pub fn peaks(&self) -> Vec<&(Distance, Case)> {
        let mut peaks: Vec<_> =
            self.axes.iter().flat_map(|axis| &axis.bins).flat_map(|bin| &bin.peak).collect();
        peaks.sort_by_key(|(error, _)| std::cmp::Reverse(*error));
        peaks.dedup();
        peaks
    }
}
