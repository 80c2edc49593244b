//! A case as equations and Rust functions see it: one value for each name, which is a list outside
//! the name's group.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::shape::{BigBounds, Mode, Unvisited, Values, Walk};
use super::{Decimal, Domain, Field};

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// Alternatives of one choice may share a name.
    pub fields: Vec<usize>,
    pub extent: super::Range,
    /// Present if each value is an integer that a row of digits spells.
    pub big: Option<Arc<BigBounds>>,
    /// What lies around one value, from the outermost.
    pub levels: Vec<Level>,
    /// Those of its lists that always have one length, each with that length.
    pub lengths: Vec<(Level, usize)>,
    /// For a choice, the word that each alternative opens with, in quotes unless it is a number.
    pub words: Vec<String>,
    /// Whether a condition needs its value.
    pub(super) is_watched: bool,
}

/// Two variables with equal levels are in the same rows, or in the same alternatives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    List(usize),
    Optional(usize),
}

impl Variable {
    /// A variable whose values are like this field's. It has no field yet.
    pub(super) fn new(name: &str, like: &Field, levels: Vec<Level>) -> Self {
        let (name, extent, big) = (name.into(), like.extent, like.usage.big.clone());
        Self {
            name,
            fields: Vec::new(),
            extent,
            big,
            levels,
            lengths: Vec::new(),
            words: Vec::new(),
            is_watched: false,
        }
    }

    /// The word that a choice's alternative of this number opens with.
    pub fn word(&self, number: Decimal) -> &str {
        let word = &self.words[number.whole::<usize>()];
        word.strip_prefix('"').and_then(|word| word.strip_suffix('"')).unwrap_or(word)
    }

    /// Whether its values are letters, and not the digits of numbers.
    pub fn has_letters(&self) -> bool {
        self.extent.grid.is_letters() && self.big.is_none()
    }

    pub fn dimensions(&self) -> usize {
        self.levels.iter().filter(|level| matches!(level, Level::List(_))).count()
    }
}

/// Where in a case a variable's values lie.
#[derive(Clone, Debug)]
pub enum Item {
    /// Another alternative was chosen.
    Absent,
    Value(usize),
    Row(Range<usize>),
    List(Vec<Item>),
}

pub type CaseItems = SmallVec<[Item; 4]>;

impl Item {
    /// The elements of a list. Any other item has none.
    pub fn elements(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// Appends the positions of all its values.
    pub(super) fn positions(&self, all: &mut Vec<usize>) {
        match self {
            Self::Absent => {}
            Self::Value(position) => all.push(*position),
            Self::Row(positions) => all.extend(positions.clone()),
            Self::List(items) => items.iter().for_each(|item| item.positions(all)),
        }
    }
}

impl Domain {
    pub fn variables(&self) -> &[Variable] {
        &self.outline.variables
    }

    /// Returns the item of each variable in a case of the domain.
    #[inline(always)]
    pub fn items(&self, case: &[Decimal]) -> CaseItems {
        let mut items = CaseItems::new();
        let ending = if self.is_flat() {
            self.flat_items(case, &mut items)
        } else {
            self.walk_items(case, &mut items)
        };
        ending.expect("only cases of the domain are read");
        items
    }

    fn walk_items(&self, case: &[Decimal], items: &mut CaseItems) -> Option<()> {
        let mut visitor = Unvisited;
        let mut walk = Walk::new(self, Values::Given(case), Mode::Trust, &mut visitor);
        walk.items.watch(self, |_| true);
        walk.run()?;
        items.extend(walk.items.0.into_iter().flatten().flatten());
        Some(())
    }
}

/// For each variable, the lists that a walk has open. One that is not watched has none.
#[derive(Default)]
pub struct OpenItems(Vec<Vec<Vec<Item>>>);

pub type ListLengths = SmallVec<[[usize; 2]; 8]>;

impl OpenItems {
    pub fn watch(&mut self, domain: &Domain, is_wanted: fn(&Variable) -> bool) {
        let lists = |variable| Vec::from_iter(is_wanted(variable).then(Vec::new));
        self.0 = domain.variables().iter().map(lists).collect();
    }

    #[inline]
    pub fn push(&mut self, variable: usize, item: impl FnOnce() -> Item) {
        if let Some(list) = self.0.get_mut(variable).and_then(|lists| lists.last_mut()) {
            list.push(item());
        }
    }

    /// The value that a watched variable has here.
    pub fn current(&self, variable: usize) -> Option<&Item> {
        self.0.get(variable)?.last()?.last()
    }

    pub fn open(&mut self, variable: usize) {
        if let Some(lists) = self.0.get_mut(variable).filter(|lists| !lists.is_empty()) {
            lists.push(Vec::new());
        }
    }

    pub fn close(&mut self, variable: usize) {
        if let Some(list) = self.0.get_mut(variable).and_then(Vec::pop) {
            self.push(variable, || Item::List(list));
        }
    }

    /// For each variable, the number of its lists and the length of the last.
    #[inline]
    pub fn lengths(&self) -> ListLengths {
        self.0.iter().map(|lists| [lists.len(), lists.last().map_or(0, Vec::len)]).collect()
    }

    pub fn truncate(&mut self, lengths: &[[usize; 2]]) {
        for (lists, &[depth, length]) in self.0.iter_mut().zip(lengths) {
            lists.truncate(depth);
            lists.last_mut().into_iter().for_each(|list| list.truncate(length));
        }
    }
}
