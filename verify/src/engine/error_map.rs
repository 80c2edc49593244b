//! The largest errors so far, along each field of a domain.

use itertools::Itertools;

use super::{Distance, Scale};
use crate::domain::{Case, Decimal, Domain, Range, Role};

const BINS: usize = 160;
const MAX_FIELDS: usize = 8;
/// A band that takes less than this part of an axis is also drawn magnified.
pub const NARROW: f64 = 0.15;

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
    pub scale: Scale,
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

impl FieldBins {
    fn new(field: usize, range: Range) -> Self {
        let value = |index| range.grid.value(index).to_f64();
        let scale = Scale::by_size([range.low, range.high].map(value), value(1));
        Self { field, range, scale, bins: vec![Bin::default(); BINS] }
    }

    /// Bins for a little more than the values with large errors, if those take up a small part of the axis.
    fn magnified(&self) -> Option<Self> {
        let ends = self.bins.iter().filter_map(|bin| bin.large).flatten().map(Decimal::to_f64);
        let (low, high) = ends.minmax().into_option().filter(|(low, high)| low < high)?;
        let margin = (high - low) / 4.0;
        let [low, high] = [low - margin, high + margin]
            .map(|end| self.range.clamp(self.range.grid.nearest_to(end)));
        let narrow = Self::new(self.field, Range { low, high, ..self.range });
        let [low, high] =
            [low, high].map(|end| self.scale.position(self.range.grid.value(end).to_f64()));
        (high - low < NARROW).then_some(narrow)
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

    /// An empty map of the narrow bands in which this one has large errors.
    pub fn magnified(&self) -> Self {
        Self {
            axes: self.axes.iter().filter_map(FieldBins::magnified).collect(),
            worst: None,
            ..*self
        }
    }

    pub fn is_large(&self, error: Distance) -> bool {
        error > self.large
    }

    pub fn note(&mut self, error: Distance, case: &Case) {
        let spans = self.domain.has_arrays().then(|| self.domain.spans(case)).flatten();
        for axis in &mut self.axes {
            let position = spans.as_ref().map_or(Some(axis.field), |spans| {
                spans.iter().find(|span| span.field == axis.field)?.positions().next()
            });
            let Some(value) = position.map(|position| case[position]) else { continue };
            let position = axis.scale.position(value.to_f64());
            if !(0.0..=1.0).contains(&position) {
                continue;
            }
            let bin = ((position * BINS as f64) as usize).min(BINS - 1);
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
