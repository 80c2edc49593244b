//! What a walk keeps of earlier rows, for `prev`, `before` and fields that are one of a list.
//!
//! It is brought up to date when a row has been admitted, so a row that is made again undoes nothing.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::order::{PackedKey, packed};
use super::{Span, Walk};
use crate::domain::bound::{Expr, rational};
use crate::domain::{self, Decimal, Grid, binding};
use crate::lang::{Arithmetic, Evaluated, Precision, Value};

const OUTGROWN: &str =
    "a number from earlier rows grew faster than its bounds foretold; limit it with min or max";

#[derive(Clone, Debug)]
pub struct Recall {
    /// The scope of the group, or `None` for the elements of an array.
    pub group: Option<usize>,
    /// The fields of one variable.
    pub fields: Vec<usize>,
    pub fold: Fold,
    /// The number before the first row.
    pub start: Expr,
    /// What the declaration was resolved on the assumption that the number stays in.
    pub extent: domain::Range,
}

/// How the values of earlier rows make one number.
#[derive(Clone, Debug, PartialEq)]
pub enum Fold {
    Last,
    Sum,
    Extreme(Ordering),
    /// How many are one of these, or else how many there are.
    Count(Option<Vec<Decimal>>),
    /// The values are listed, and the number is the list's length.
    List,
    /// The same, with each value only once. So no two places in it spell the same input.
    Set,
}

#[derive(Default)]
pub struct EarlierValues {
    /// Where each lies in the case.
    pub items: Vec<Range<usize>>,
    /// The places of the first of them, and those first ones as equations see them. Each is made when it is needed.
    places: FxHashMap<PackedKey, u32>,
    value: Option<(Value, usize)>,
}

impl Walk<'_, '_> {
    /// Starts the recalls of a group afresh, and returns their numbers.
    pub(super) fn start_recalls(&mut self, group: usize) -> Vec<usize> {
        let all = self.domain.outline.recalls.iter().enumerate();
        let start = |(number, recall): (usize, &Recall)| {
            let grid = recall.extent.grid;
            self.lists[number] = EarlierValues::default();
            self.known[number] =
                grid.value(grid.floor(&rational(&recall.start.evaluate(&self.known))));
            number
        };
        all.filter(|(_, recall)| recall.group == Some(group)).map(start).collect()
    }

    /// Whether this is the number of a recall whose rows all come after that field.
    pub(super) fn is_yet_to_recall(&self, number: usize, field: usize) -> bool {
        self.domain.outline.recalls.get(number).is_some_and(|recall| {
            let scopes = &self.domain.fields[field].usage.scopes;
            field < recall.fields[0] && scopes.iter().all(|scope| Some(scope.id) != recall.group)
        })
    }

    /// Takes in the row that begins at `start`.
    #[inline]
    pub(super) fn recall_row(&mut self, number: usize, start: usize) -> Option<()> {
        let Recall { fields, fold, extent, .. } = &self.domain.outline.recalls[number];
        let Some(field) = self.in_row(fields, start) else { return Some(()) };
        let (positions, Grid::Places(places)) = (self.spelling(field), extent.grid) else {
            return None;
        };
        let (old, value) =
            (self.known[number].units_at(places)?, self.values().get(positions.start));
        let own = || value?.units_at(places);
        let new = match fold {
            Fold::Last => own()?,
            Fold::Sum => old + own()?,
            Fold::Extreme(side) => Some(own()?).filter(|own| own.cmp(&old) == *side).unwrap_or(old),
            Fold::Count(None) => old + 1,
            Fold::Count(Some(wanted)) => old + i128::from(wanted.contains(value?)),
            Fold::List | Fold::Set => self.list(number, positions) as i128,
        };
        if !extent.contains(new) {
            self.domain.outline.doubt.get_or_init(|| OUTGROWN.into());
            return None;
        }
        self.known[number] = Decimal::new(new, places);
        Some(())
    }

    /// Lists the numbers or letters of an array, or the rows of a grid of letters.
    pub(super) fn list_array(&mut self, span: &Span) {
        let domain = self.domain;
        let (each, count) = if domain.fields[span.field].is_grid() {
            (span.columns, span.rows)
        } else {
            (1, span.columns)
        };
        for (number, recall) in domain.outline.recalls.iter().enumerate() {
            if recall.group.is_none() && recall.fields.contains(&span.field) {
                self.lists[number] = EarlierValues::default();
                let starts = (0..count).map(|nth| span.start + nth * each);
                let length = starts.fold(0, |_, start| self.list(number, start..start + each));
                self.known[number] = (length as i128).into();
            }
        }
    }

    /// Adds a value to a list, and returns the list's length.
    fn list(&mut self, number: usize, positions: Range<usize>) -> usize {
        let is_set = self.domain.outline.recalls[number].fold == Fold::Set;
        let key = is_set.then(|| packed(&self.values()[positions.clone()]));
        let EarlierValues { items, places, .. } = &mut self.lists[number];
        let next = items.len() as u32;
        if key.is_none_or(|key| *places.entry(key).or_insert(next) == next) {
            items.push(positions);
        }
        items.len()
    }

    /// The place of a value in a list that has none twice.
    pub(super) fn place_in(&mut self, number: usize, key: &PackedKey) -> Option<usize> {
        for place in self.lists[number].places.len()..self.lists[number].items.len() {
            let own = packed(&self.values()[self.lists[number].items[place].clone()]);
            self.lists[number].places.insert(own, place as u32);
        }
        self.lists[number].places.get(key).map(|&place| place as usize)
    }

    /// A list as equations see it. It grows in place once they have let go of it.
    pub(super) fn list_value(&mut self, number: usize) -> Evaluated {
        let field = &self.domain.fields[self.domain.outline.recalls[number].fields[0]];
        let variable = &self.domain.variables()[field.usage.variable.expect("it is written")];
        let (mut list, length) =
            self.lists[number].value.take().unwrap_or((Value::list(Vec::new())?, 0));
        let arithmetic = &mut Arithmetic::new(Precision::HIGHEST, u64::MAX);
        for positions in &self.lists[number].items[length..] {
            let item = field.like().item(positions.clone());
            let mut number = |grid, value| binding::exactly(arithmetic, grid, value);
            list.push(binding::value(variable, &item, self.values(), &mut number)?);
        }
        self.lists[number].value = Some((list.clone(), self.lists[number].items.len()));
        Ok(list)
    }
}
