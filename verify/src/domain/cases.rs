//! A domain, and how its cases are made.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use itertools::Itertools;
use rug::Rational;
use rustc_hash::FxBuildHasher;

use super::field::Role;
use super::shape::{Choosing, Listing, Mode, Recall, Record, Unvisited, Values, Walk};
use super::{Decimal, Field, Grid, Span, Style, Variable, Width};

/// A quick hash that is the same in every run, but not on every machine, so nothing may store it.
#[inline]
pub fn fingerprint(value: impl Hash) -> u64 {
    mix(FxBuildHasher.hash_one(value))
}

/// SplitMix64's last step: a one-to-one map in which each bit depends on all.
#[inline]
pub fn mix(x: u64) -> u64 {
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// Where stretches of `size` of so many elements begin, from the last to the first. There are
/// about 32 at most, and both ends are among them.
pub fn windows(elements: usize, size: usize) -> Vec<usize> {
    let last = elements - size;
    (0..=last).rev().step_by(size.max(last / 32)).chain([0]).dedup().collect()
}

/// The values of one input in the order they are written, arrays row by row.
pub type Case = Vec<Decimal>;

/// The most values in one case.
pub const MAX_VALUES: usize = 4_000_000;

/// A set of inputs, such as `a:1..1e9 b:1..a`.
#[derive(Clone, Debug)]
pub struct Domain {
    pub(super) outline: Arc<Outline>,
    /// What the scalars of the shape may be. A part of the domain differs only in these and the rest.
    pub(super) fields: Vec<Field>,
    pub(super) max_values: usize,
    /// Whether each graph has only one spelling, with its edges and their ends in order.
    pub(super) is_canonical: bool,
    /// When to give up on searching for cases that meet its conditions.
    pub(super) deadline: Option<Instant>,
}

/// What all the parts of a domain share.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub shape: Record,
    /// The declaration, with gaps for the fields.
    pub pieces: Vec<Piece>,
    pub variables: Vec<Variable>,
    /// All its literal words, joined.
    pub words: String,
    /// What is kept of earlier rows. The field at the same position holds the number of each.
    pub recalls: Vec<Recall>,
    /// A field that may be empty or hold any character, so that no program can be sent it.
    pub unsendable: Option<String>,
    /// How a condition that is met by search might be said better.
    pub advice: Option<String>,
    /// How many sums the conditions keep.
    pub sums: usize,
    pub has_arrays: bool,
    /// Whether it has a group, a choice, a word, a rule or a condition.
    pub has_rules: bool,
    /// Whether it has a length that is not written, or a text in quotes.
    pub has_hidden_parts: bool,
    pub has_conditions: bool,

    /// Why some condition could not be worked out, if that ever happened.
    pub doubt: OnceLock<String>,
}

#[derive(Debug)]
pub(super) enum Piece {
    Text(String),
    /// A field's range.
    Values(usize),
    /// The brackets of a length that is not written.
    Length(usize),
}

/// Returns the index of the next value, given its span and the values so far.
pub trait Choose: FnMut(&Span, &[Decimal]) -> Option<i128> {}

impl<F: FnMut(&Span, &[Decimal]) -> Option<i128>> Choose for F {}

/// What became of an attempt to make a case.
#[derive(Default)]
pub struct Attempt {
    pub is_made: bool,
    /// About the values made, and the steps of the guards and conditions.
    pub work: u64,
    pub is_too_long: bool,
    /// Whether it was given up, as its conditions took too many steps for so many values.
    pub is_too_costly: bool,
}

impl Domain {
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn has_conditions(&self) -> bool {
        self.outline.has_conditions
    }

    /// A rule or a bound that would say one of its conditions better, if there is one.
    pub fn advice(&self) -> Option<&str> {
        self.outline.advice.as_deref()
    }

    /// The name of a field that only a function or a formula can be given.
    pub fn unsendable(&self) -> Option<&str> {
        self.outline.unsendable.as_deref()
    }

    /// Whether values can break a rule or a condition, and not only leave their ranges.
    pub fn has_rules(&self) -> bool {
        self.outline.has_rules || self.outline.has_hidden_parts
    }

    /// The same domain, in which no case is searched for after the deadline. A sweep is still whole.
    pub fn until(&self, deadline: Option<Instant>) -> Self {
        Self { deadline: deadline.filter(|_| self.has_rules()), ..self.clone() }
    }

    #[inline]
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Why cases of the domain may have been left out.
    pub fn doubt(&self) -> Option<&String> {
        self.outline.doubt.get()
    }

    /// Makes a case value by value. Values that break a rule are repaired. Every case comes from
    /// here, so none can be invalid.
    ///
    /// `None` if `choose` gives up or leaves the range, or if the values chosen leave a later
    /// field without any, or cannot be repaired.
    pub fn build(&self, choose: impl Choose) -> Option<Case> {
        let mut case = Case::with_capacity(self.fields.len());
        self.build_in(&mut case, None, choose).is_made.then_some(case)
    }

    /// Builds in place of what `case` holds. With a style, the shapes choose the edges of graphs.
    #[inline]
    pub fn build_in(&self, case: &mut Case, style: Option<Style>, choose: impl Choose) -> Attempt {
        if self.is_late() {
            return Attempt::default();
        }
        self.make(case, Mode::Repair, style, choose)
    }

    /// Builds a case with no repairs, and stops at the first value that breaks a rule.
    #[inline]
    pub fn build_strictly(&self, case: &mut Case, choose: impl Choose) -> Attempt {
        self.make(case, Mode::Prune, None, choose)
    }

    #[inline]
    fn make(
        &self,
        case: &mut Case,
        mode: Mode,
        style: Option<Style>,
        choose: impl Choose,
    ) -> Attempt {
        if self.is_flat() {
            return self.make_flat(case, choose);
        }
        let mut visitor = Choosing(choose);
        let mut walk = Walk::new(self, Values::Made(case), mode, &mut visitor);
        walk.style = style;
        let is_made = walk.run().is_some();
        Attempt {
            is_made,
            work: walk.work,
            is_too_long: walk.is_too_long,
            is_too_costly: walk.is_too_costly(),
        }
    }

    pub fn contains(&self, case: &[Decimal]) -> bool {
        if self.is_flat() {
            return self.contains_flat(case);
        }
        Walk::new(self, Values::Given(case), Mode::Check, &mut Unvisited).run().is_some()
    }

    /// Calls `visit` for each span of a case of the domain. Its values are not checked.
    pub fn each_span(&self, case: &[Decimal], mut visit: impl FnMut(&Span)) -> Option<()> {
        let mut visitor = Listing(|span: &Span| {
            if span.positions().end <= case.len() {
                visit(span);
            }
        });
        Walk::new(self, Values::Given(case), Mode::Trust, &mut visitor).run()
    }

    pub fn spans(&self, case: &[Decimal]) -> Option<Vec<Span>> {
        let mut spans = Vec::with_capacity(self.fields.len());
        self.each_span(case, |span| spans.push(*span)).map(|()| spans)
    }

    /// The part of the domain with one spelling of each graph, if it has any graphs.
    pub fn canonical(&self) -> Option<Self> {
        let has_graphs = self.fields.iter().any(|field| field.usage.is_end);
        has_graphs.then(|| Self { is_canonical: true, ..self.clone() })
    }

    /// A part of the domain with all its cases of at most `places` decimals, if there can be any.
    pub fn coarsened(&self, places: u32) -> Option<Self> {
        self.map_fields(|field| field.coarsened(places))
    }

    /// The cases with no number further than `cap` from zero, if there can be any.
    pub fn capped(&self, cap: &Rational) -> Option<Self> {
        self.map_fields(|field| field.capped(cap))
    }

    /// The domain at 0 decimals, at 1 and so on, and last as it is.
    pub fn levels(&self) -> Vec<Self> {
        let finest = self.fields.iter().map(|field| match field.extent.grid {
            Grid::Places(places) => places,
            Grid::Floats(width) => width.digits() + 1,
            Grid::Letters(_) => 0,
        });
        let level = |places| self.map_fields(|field| field.level(places));
        (0..=finest.max().unwrap_or(0)).filter_map(level).collect()
    }

    /// The widest format of its floating-point fields, if it has any.
    pub fn width(&self) -> Option<Width> {
        self.fields.iter().filter_map(|field| field.extent.grid.width()).max()
    }

    /// An array that is left with no values stays as it is, since it may still be empty. The
    /// result is then larger than asked for, which every caller allows.
    pub(super) fn map_fields(&self, narrow: impl Fn(&Field) -> Option<Field>) -> Option<Self> {
        let fields = self.fields.iter().map(|field| {
            if field.usage.role == Role::Index {
                return Some(field.clone());
            }
            narrow(field).or_else(|| (!field.is_single()).then(|| field.clone()))
        });
        let (outline, fields) = (self.outline.clone(), fields.collect::<Option<_>>()?);
        Some(Self { outline, fields, ..*self })
    }
}
