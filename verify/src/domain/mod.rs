//! Sets of inputs: typed fields, the grammar that declares them, the text form of a case, and
//! the order in which one case is simpler than another.

mod arrays;
mod batch;
mod decimal;
mod expr;
mod field;
mod grammar;
mod grid;
pub mod number;
mod simplicity;
mod text;

use rug::Rational;
use smallvec::SmallVec;

pub use batch::Batch;
pub use decimal::{Decimal, MOST_PLACES, power_of_ten};
pub use field::Field;
pub use grammar::GrammarError;
pub use grid::{Grid, PLACES_A_DOUBLE_KEEPS, Range};
pub use simplicity::Simplicity;
pub use text::{CaseError, quoted, words};

/// A hash that is the same in every run.
pub fn fingerprint(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// The values of one input in the order they are written, arrays row by row.
pub type Case = Vec<Decimal>;

/// The most values in one case.
pub const MOST_VALUES: usize = 4_000_000;

/// A set of inputs, such as `a:1..1e9 b:1..a`.
#[derive(Clone, Debug)]
pub struct Domain {
    fields: Vec<Field>,
    most_values: usize,
}

/// Where one field's values lie in a case, and what they may be.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub field: usize,
    pub start: usize,
    pub rows: usize,
    pub columns: usize,
    pub range: Range,
}

impl Span {
    pub fn positions(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.rows * self.columns
    }
}

impl Domain {
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn most_values(&self) -> usize {
        self.most_values
    }

    /// Makes a case value by value. `choose` sees the field's span and the values so far, and
    /// returns an index. Every case comes from here, so none can be invalid.
    ///
    /// `None` if `choose` gives up or leaves the range, or if the values chosen leave a later
    /// field without any.
    pub fn build(&self, choose: impl FnMut(&Span, &[Decimal]) -> Option<i128>) -> Option<Case> {
        let mut case = Case::with_capacity(self.fields.len());
        self.build_in(&mut case, choose).map(|()| case)
    }

    /// The same in place of what `case` holds, which saves an allocation.
    #[inline]
    pub fn build_in(
        &self,
        case: &mut Case,
        mut choose: impl FnMut(&Span, &[Decimal]) -> Option<i128>,
    ) -> Option<()> {
        case.clear();
        if self.has_arrays() || self.fields.len() > self.most_values {
            return self.walk(case, |_| {}, choose);
        }
        for (position, field) in self.fields.iter().enumerate() {
            let range = field.range(case)?;
            let span = Span { field: position, start: position, rows: 1, columns: 1, range };
            let index = choose(&span, case).filter(|&index| range.contains(index))?;
            case.push(range.grid.value(index));
        }
        Some(())
    }

    /// The span of each field of `case`, or `None` if the case is not in the domain.
    pub fn layout(&self, case: &[Decimal]) -> Option<Vec<Span>> {
        let (mut spans, mut copy) = (Vec::new(), Case::with_capacity(case.len()));
        self.walk(
            &mut copy,
            |span| spans.push(span),
            |span, so_far| span.range.grid.index(*case.get(so_far.len())?),
        )?;
        (copy.len() == case.len()).then_some(spans)
    }

    pub fn contains(&self, case: &[Decimal]) -> bool {
        self.layout(case).is_some()
    }

    /// The case of the domain nearest to `values`, which are laid out as in `layout`. An array
    /// that is now shorter loses its end, and one that is longer gains simplest values.
    pub fn repair(&self, layout: &[Span], values: &[Decimal]) -> Option<Case> {
        self.build(|span, so_far| {
            let (old, element) = (&layout[span.field], so_far.len() - span.start);
            let (row, column) = (element / span.columns, element % span.columns);
            Some(if row < old.rows && column < old.columns {
                span.range.snap(values[old.start + row * old.columns + column])
            } else {
                span.range.simplest()
            })
        })
    }

    #[inline]
    fn walk(
        &self,
        case: &mut Case,
        mut enter: impl FnMut(Span),
        mut choose: impl FnMut(&Span, &[Decimal]) -> Option<i128>,
    ) -> Option<()> {
        let mut earlier = SmallVec::<[Decimal; 8]>::new();
        for (position, field) in self.fields.iter().enumerate() {
            let (rows, columns) = field.shape(&earlier)?;
            let count = rows * columns;
            if case.len() + count > self.most_values {
                return None;
            }
            // An empty array needs no value, so its bounds do not have to allow one.
            let range = if count == 0 { field.extent } else { field.range(&earlier)? };
            let span = Span { field: position, start: case.len(), rows, columns, range };
            enter(span);
            for _ in 0..count {
                let index = choose(&span, case).filter(|&index| range.contains(index))?;
                case.push(range.grid.value(index));
            }
            earlier.push(case.get(span.start).copied().unwrap_or_default());
        }
        Some(())
    }

    /// A part of the domain with all its cases of at most `places` decimals, if there can be any.
    pub fn coarsened(&self, places: u32) -> Option<Self> {
        self.map_fields(|field| field.coarsened(places))
    }

    /// The cases with no number further than `cap` from zero, if there can be any.
    pub fn capped(&self, cap: &Rational) -> Option<Self> {
        self.map_fields(|field| field.capped(cap))
    }

    /// The cases of at most `values` values.
    pub fn shortened(&self, values: usize) -> Self {
        let cap = |(position, field): (usize, &Field)| {
            let capped = self.counts_values(position).then(|| field.capped(&values.into()));
            capped.flatten().unwrap_or_else(|| field.clone())
        };
        let fields = self.fields.iter().enumerate().map(cap).collect();
        Self { fields, most_values: self.most_values.min(values) }
    }

    /// The domain at 0 decimals, at 1 and so on, and last as it is.
    pub fn levels(&self) -> Vec<Self> {
        let finest = self.fields.iter().map(|field| match field.extent.grid {
            Grid::Places(places) => places,
            Grid::Doubles => PLACES_A_DOUBLE_KEEPS + 1,
            Grid::Letters => 0,
        });
        (0..=finest.max().unwrap_or(0)).filter_map(|places| self.coarsened(places)).collect()
    }

    /// An array that is left with no values stays as it is, since it may still be empty. The
    /// result is then larger than asked for, which every caller allows.
    fn map_fields(&self, narrow: impl Fn(&Field) -> Option<Field>) -> Option<Self> {
        let fields = self
            .fields
            .iter()
            .map(|field| narrow(field).or_else(|| (!field.is_single()).then(|| field.clone())));
        Some(Self { fields: fields.collect::<Option<_>>()?, most_values: self.most_values })
    }
}
