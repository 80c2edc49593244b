//! One pass through the tree of shapes, which makes a case or follows one.

use std::ops::Range;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::recall::EarlierValues;
use super::retry::Retry;
use super::{Place, RowKey, Shape, Span, Word};
use crate::domain::bound::Expr;
use crate::domain::variable::OpenItems;
use crate::domain::{self, Case, Decimal, Domain, Field, fingerprint};
use crate::lang::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Values that break a rule are changed until they keep it. Valid ones stay as they are.
    Repair,
    /// Ranges are narrowed to what the rules may allow, and the first broken rule ends the walk.
    Prune,
    /// Ranges are as declared, and the first broken rule ends the walk.
    Check,
    /// The case is known to be valid.
    Trust,
}

/// What a visitor leaves to the shapes.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Which family each graph is of. The numbers wrap around.
    pub family: u64,
    /// Whether its vertices and edges are shuffled.
    pub is_shuffled: bool,
    /// Whether the rows of a group get equal parts of a sum that they share.
    pub is_even: bool,
    pub seed: u64,
}

/// What stands between the values.
pub enum Mark<'a> {
    /// What follows is on a new line.
    Line,
    /// An array begins, which takes its line even if it is empty.
    Array,
    Word(&'a Word),
    /// The element of an earlier list at these positions, which is written as a value of this field.
    Member(&'a Field, Range<usize>),
}

pub trait Visitor {
    /// The index of the next value of the span, if a case is being made.
    fn choose(&mut self, _span: &Span, _so_far: &[Decimal]) -> Option<i128> {
        None
    }

    /// The values of the element that this field is, if the visitor goes by those and not by its place.
    fn member(&mut self, _field: &Field) -> Option<RowKey> {
        None
    }

    /// The walk calls this before the span's values are chosen.
    fn span(&mut self, _span: &Span) {}

    fn mark(&mut self, _mark: Mark) -> Option<()> {
        Some(())
    }
}

pub struct Unvisited;
pub struct Choosing<F>(pub F);
pub struct Listing<F>(pub F);

impl Visitor for Unvisited {}

impl<F: FnMut(&Span, &[Decimal]) -> Option<i128>> Visitor for Choosing<F> {
    fn choose(&mut self, span: &Span, so_far: &[Decimal]) -> Option<i128> {
        self.0(span, so_far)
    }
}

impl<F: FnMut(&Span)> Visitor for Listing<F> {
    fn span(&mut self, span: &Span) {
        self.0(span);
    }
}

pub enum Values<'v> {
    /// The walk follows this case.
    Given(&'v [Decimal]),
    /// The walk makes a case, in place of what this holds.
    Made(&'v mut Case),
}

pub struct Walk<'a, 'v> {
    pub domain: &'a Domain,
    pub mode: Mode,
    pub style: Option<Style>,
    values: Values<'v>,
    pub(super) visitor: &'v mut dyn Visitor,
    pub position: usize,
    pub(super) place: Place,
    /// The latest value of each field, for the bounds and lengths that name it.
    pub(super) known: SmallVec<[Decimal; 8]>,
    /// Where the latest values of each field lie.
    pub(super) arrays: SmallVec<[Range<usize>; 8]>,
    /// For each recall, the list that it keeps.
    pub(super) lists: Vec<EarlierValues>,
    /// The ranges of steady fields, each with the `entry` that it holds for.
    steady: Vec<(u64, [i128; 2])>,
    /// The same for the lists that conditions name, by their variables.
    pub(super) steady_lists: FxHashMap<usize, (u64, Value)>,
    /// Tells this pass through the innermost group from every other.
    pub(super) entry: u64,
    pub(super) sums: SmallVec<[i128; 2]>,
    pub items: OpenItems,
    /// The indices of the next values, last first, which a shape has chosen in the visitor's place.
    pub(super) proposed: SmallVec<[i128; 2]>,
    pub(super) retry: Option<Retry>,
    /// Values made and steps of guards and conditions, and those of them that went into retries.
    pub work: u64,
    pub(super) wasted: u64,
    /// The part of the work that is not held against retries.
    pub(super) excused: u64,
    /// The last rule that did not hold.
    pub broken: Option<&'a str>,
    pub(super) is_abandoned: bool,
    pub is_too_long: bool,
    /// Whether values were changed after the walk had passed them.
    pub(super) is_patched: bool,
}

impl<'a, 'v> Walk<'a, 'v> {
    #[inline]
    pub fn new(
        domain: &'a Domain,
        mut values: Values<'v>,
        mode: Mode,
        visitor: &'v mut dyn Visitor,
    ) -> Self {
        if let Values::Made(case) = &mut values {
            case.clear();
        }
        let mut items = OpenItems::default();
        if mode != Mode::Trust
            && domain.has_conditions()
            && domain.variables().iter().any(|variable| variable.is_watched)
        {
            items.watch(domain, |variable| variable.is_watched);
        }
        Self {
            domain,
            mode,
            style: None,
            values,
            visitor,
            position: 0,
            place: Place::default(),
            known: smallvec![Decimal::default(); domain.fields.len()],
            arrays: smallvec![0..0; domain.fields.len()],
            lists: domain.outline.recalls.iter().map(|_| EarlierValues::default()).collect(),
            steady: Vec::new(),
            steady_lists: FxHashMap::default(),
            entry: 0,
            sums: smallvec![0; domain.outline.sums],
            items,
            proposed: SmallVec::new(),
            retry: None,
            work: 0,
            wasted: 0,
            excused: 0,
            broken: None,
            is_abandoned: false,
            is_too_long: false,
            is_patched: false,
        }
    }

    /// Goes through the whole tree.
    pub fn run(&mut self) -> Option<()> {
        let domain = self.domain;
        if domain.has_conditions() {
            self.retrying(usize::MAX, |walk| domain.outline.shape.walk(walk))?;
        } else {
            domain.outline.shape.walk(self)?;
        }
        let is_valid = !self.is_patched || domain.contains(self.values());
        (is_valid && self.position == self.values().len()).then_some(())
    }

    #[inline]
    pub(super) fn values(&self) -> &[Decimal] {
        match &self.values {
            Values::Given(case) => case,
            Values::Made(case) => case,
        }
    }

    /// The case that is being made, if one is.
    #[inline]
    pub(super) fn case(&mut self) -> Option<&mut Case> {
        if let Values::Made(case) = &mut self.values { Some(case) } else { None }
    }

    /// Ends the walk, unless the rule holds.
    #[inline]
    pub(super) fn ensure(&mut self, holds: bool, rule: &'a str) -> Option<()> {
        if !holds {
            self.broken = Some(rule);
        }
        holds.then_some(())
    }

    #[inline]
    pub(super) fn whole(&self, expr: &Expr) -> Option<i128> {
        expr.floor_at(&self.known)
    }

    #[inline]
    pub(super) fn length(&self, expr: &Expr) -> Option<usize> {
        self.whole(expr)?.try_into().ok()
    }

    /// The span of the next values, which the caller must show to the visitor. Copies of it or of its
    /// range would double the time for each edge of a graph.
    #[inline(always)]
    pub(super) fn span(&mut self, field: usize, rows: usize, columns: usize) -> Option<Span> {
        let (own, count) = (&self.domain.fields[field], rows.saturating_mul(columns));
        self.is_too_long = count > self.domain.max_values.saturating_sub(self.position);
        if self.is_too_long {
            return None;
        }
        let domain::Range { grid, mut low, mut high } = own.extent;
        // An empty array needs no value, so its bounds do not have to allow one.
        if count > 0 && !own.fixed {
            [low, high] = match self.steady.get(field) {
                Some(&(entry, ends)) if entry == self.entry && entry > 0 => ends,
                _ => self.ends(field)?,
            };
        }
        if (!own.usage.guards.is_empty() || own.usage.room.is_some())
            && matches!(self.mode, Mode::Repair | Mode::Prune)
        {
            domain::Range { low, high, .. } =
                self.narrowed(field, domain::Range { grid, low, high })?;
        }
        let range = domain::Range { grid, low, high };
        Some(Span { field, start: self.position, rows, columns, range, place: self.place })
    }

    #[inline(never)]
    fn ends(&mut self, field: usize) -> Option<[i128; 2]> {
        let own = &self.domain.fields[field];
        let domain::Range { low, high, .. } = own.range(&self.known)?;
        if own.usage.is_steady {
            self.steady.resize(self.domain.fields.len(), Default::default());
            self.steady[field] = (self.entry, [low, high]);
        }
        Some([low, high])
    }

    /// The next value of a span: the one that is there already, or else a new one.
    #[inline(always)]
    pub(super) fn next(&mut self, span: &Span) -> Option<Decimal> {
        let (position, range) = (self.position, &span.range);
        (self.position, self.work) = (position + 1, self.work + 1);
        if let Some(&value) = self.values().get(position) {
            let fits = || range.grid.index(value).is_some_and(|index| range.contains(index));
            return (self.mode == Mode::Trust || fits()).then_some(value);
        }
        let Values::Made(case) = &mut self.values else { return None };
        let proposed = self.proposed.pop().map(|index| range.clamp(index));
        let varied = self.retry.as_mut().and_then(|retry| retry.vary(self.domain, span, position));
        let index = varied.or(proposed).or_else(|| self.visitor.choose(span, case));
        let Some(index) = index.filter(|&index| range.contains(index)) else {
            self.is_abandoned = true;
            return None;
        };
        let value = range.grid.value(index);
        case.push(value);
        Some(value)
    }

    /// Where the latest value of a field is spelt out. That of a member is in its list.
    #[inline]
    pub(super) fn spelling(&self, field: usize) -> Range<usize> {
        match &self.domain.fields[field].usage.member {
            Some(member) => {
                self.lists[member.list].items[self.known[field].units() as usize].clone()
            }
            None => self.arrays[field].clone(),
        }
    }

    /// The one of these fields that the row from `start` has. A field of an alternative never
    /// stands first, as the number of the alternative does.
    #[inline]
    pub(super) fn in_row(&self, fields: &[usize], start: usize) -> Option<usize> {
        fields.iter().copied().find(|&field| {
            let scope = self.domain.fields[field].usage.scopes.last();
            scope.is_some_and(|scope| scope.rows.is_some()) || self.arrays[field].start > start
        })
    }

    /// Random numbers for a repair. They depend only on the style and on the case so far.
    pub(super) fn rng(&self) -> Pcg64Mcg {
        let last = &self.values()[self.values().len().saturating_sub(16)..];
        Pcg64Mcg::seed_from_u64(fingerprint((self.style.map(|style| style.seed), self.work, last)))
    }
}
