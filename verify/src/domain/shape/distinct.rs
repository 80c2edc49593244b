//! Rows that are all different. A repair gives a row that repeats another the next free key.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::group::RowCheck;
use super::order::PackedKey;
use super::{KeyColumns, RowKey, RowRule, Walk};
use crate::domain::bound::Expr;
use crate::domain::{Decimal, Field, Range, Role};

/// The keys that a repair may look at for each row of the group. One pass over all keys takes one.
const LOOKS_FOR_A_ROW: usize = 8;

/// A table by value is used if it has at most so many places for each row.
const DENSITY: usize = 8;

#[derive(Debug)]
pub struct Distinct(pub KeyColumns);

impl RowRule for Distinct {
    fn start<'a>(&'a self, walk: &Walk, rows: usize) -> Option<Box<dyn RowCheck + 'a>> {
        let is_small = |field: &Field| {
            !field.is_array()
                && field
                    .extent
                    .whole()
                    .is_some_and(|[low, high]| low >= 0 && high <= (DENSITY * rows) as i128)
        };
        let only = self.0.0.iter().flatten().exactly_one().ok().copied();
        let only = only.filter(|&field| is_small(&walk.domain.fields[field]));
        let mut owners = Owners { only, ..Owners::default() };
        match only {
            Some(field) => {
                owners.dense.resize(walk.domain.fields[field].extent.high as usize + 1, NOBODY)
            }
            None => owners.sparse.reserve(rows.min(1 << 18)),
        }
        Some(Box::new(Seen {
            columns: &self.0,
            owners,
            admitted: Vec::new(),
            attempts: 0,
            is_repeated: false,
            cursor: None,
            has_wrapped: false,
            looks: LOOKS_FOR_A_ROW * rows,
        }))
    }
}

/// The row that has a key, and the attempt at that row.
type Owner = [u32; 2];
const NOBODY: Owner = [u32::MAX; 2];

#[derive(Default)]
struct Owners {
    /// The field, if keys are small numbers or places in a list. Those index `dense`.
    only: Option<usize>,
    dense: Vec<Owner>,
    sparse: FxHashMap<PackedKey, Owner>,
}

/// The indices of each column's values: one for a number, and one for each letter of a word.
type Odometer = SmallVec<[SmallVec<[i128; 4]>; 2]>;

struct Seen<'a> {
    columns: &'a KeyColumns,
    owners: Owners,
    /// For each row, the last attempt at it that this rule saw. A later rule may have turned others away.
    admitted: Vec<u32>,
    attempts: u32,
    is_repeated: bool,
    /// The last key that was handed out. It only moves forward, but for once, so all repairs take linear time.
    cursor: Option<Odometer>,
    has_wrapped: bool,
    looks: usize,
}

/// What one column of the present row can be.
struct Dial {
    field: usize,
    range: Range,
    lengths: [usize; 2],
    /// Whether its length stands before it in the case.
    has_length: bool,
}

impl Dial {
    fn of(walk: &Walk, field: usize) -> Option<Self> {
        let fields = &walk.domain.fields;
        let has_length = matches!(fields[field].lengths[..], [Expr::Field(length)] if fields[length].usage.role == Role::Length && length + 1 == field);
        let lengths = match has_length {
            true => fields[field - 1].range(&walk.known)?.whole()?.map(|end| end as usize),
            false => [walk.arrays[field].len(); 2],
        };
        Some(Self { field, range: fields[field].range(&walk.known)?, lengths, has_length })
    }

    fn first(&self) -> SmallVec<[i128; 4]> {
        smallvec![self.range.low; self.lengths[0]]
    }

    /// Moves to the next value, with shorter words first. Past the last it goes to the first, and says no.
    fn turn(&self, indices: &mut SmallVec<[i128; 4]>) -> bool {
        if let Some(at) = indices.iter().rposition(|&index| index < self.range.high) {
            indices[at] += 1;
            indices[at + 1..].fill(self.range.low);
            return true;
        }
        let is_longest = indices.len() >= self.lengths[1];
        *indices =
            if is_longest { self.first() } else { smallvec![self.range.low; indices.len() + 1] };
        !is_longest
    }

    fn values(&self, indices: &[i128]) -> RowKey {
        indices.iter().map(|&index| self.range.grid.value(self.range.clamp(index))).collect()
    }
}

/// Moves to the next key, and tells whether there is one.
fn advance(dials: &[Dial], odometer: &mut Odometer) -> bool {
    dials.iter().zip(odometer).rev().any(|(dial, indices)| dial.turn(indices))
}

fn is_standing(admitted: &[u32], [row, attempt]: Owner) -> bool {
    admitted.get(row as usize) == Some(&attempt)
}

impl Seen<'_> {
    fn is_free(&mut self, walk: &Walk, dials: &[Dial], odometer: &Odometer) -> bool {
        self.looks = self.looks.saturating_sub(1);
        if self.owners.only.is_some() {
            return !is_standing(
                &self.admitted,
                self.owners.dense[dials[0].range.clamp(odometer[0][0]) as usize],
            );
        }
        let mut key = PackedKey::new();
        for (dial, indices) in dials.iter().zip(odometer) {
            let own = dial.values(indices);
            let list = walk.domain.fields[dial.field]
                .usage
                .member
                .as_ref()
                .map(|own| &walk.lists[own.list].items);
            let values =
                list.map_or(&own[..], |list| &walk.values()[list[own[0].units() as usize].clone()]);
            self.columns.column(walk, dial.field, values, |value| value.pack(&mut key));
        }
        self.owners.sparse.get(&key).is_none_or(|&owner| !is_standing(&self.admitted, owner))
    }

    /// The key after the row's own if that is free, and otherwise the next free one from the cursor on.
    fn free_key(&mut self, walk: &Walk, dials: &[Dial]) -> Option<Odometer> {
        let indices = |dial: &Dial| {
            walk.values()[walk.arrays[dial.field].clone()]
                .iter()
                .map(|&value| dial.range.snap(value))
                .collect()
        };
        let mut own: Odometer = dials.iter().map(indices).collect();
        if advance(dials, &mut own) && self.is_free(walk, dials, &own) {
            return Some(own);
        }
        while self.looks > 0 {
            let mut next = self.cursor.clone().unwrap_or(own.clone());
            if !advance(dials, &mut next) && std::mem::replace(&mut self.has_wrapped, true) {
                return None;
            }
            self.cursor = Some(next.clone());
            if self.is_free(walk, dials, &next) {
                return Some(next);
            }
        }
        None
    }
}

impl RowCheck for Seen<'_> {
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool {
        let nth = walk.place.row().map_or(0, |[nth, _]| nth);
        self.admitted.truncate(nth);
        self.attempts += 1;
        let mut key = PackedKey::new();
        let owner = match self.owners.only {
            Some(field) => walk
                .in_row(&[field], walk.position - row.len())
                .map(|_| &mut self.owners.dense[walk.known[field].units() as usize]),
            None => self
                .columns
                .each(walk, row, |value| value.pack(&mut key))
                .map(|()| self.owners.sparse.entry(key).or_insert(NOBODY)),
        };
        self.is_repeated = owner.as_ref().is_some_and(|owner| is_standing(&self.admitted, **owner));
        if let Some(owner) = owner.filter(|_| !self.is_repeated) {
            *owner = [nth as u32, self.attempts];
        }
        self.admitted.push(self.attempts);
        !self.is_repeated
    }

    fn may_amend(&self) -> bool {
        !self.columns.0.is_empty()
    }

    fn amend(&mut self, walk: &mut Walk, start: usize) -> Option<()> {
        std::mem::take(&mut self.is_repeated).then_some(())?;
        let dial = |fields: &Vec<usize>| Dial::of(walk, walk.in_row(fields, start)?);
        let dials: SmallVec<[Dial; 2]> = self.columns.0.iter().map(dial).collect::<Option<_>>()?;
        let free = self.free_key(walk, &dials)?;
        let mut columns: SmallVec<[_; 2]> = dials.iter().zip(&free).collect();
        columns.sort_by_key(|(dial, _)| Reverse(dial.field));
        for (dial, indices) in columns {
            let positions = walk.arrays[dial.field].clone();
            let case = walk.case()?;
            if dial.has_length {
                case[positions.start - 1] = (indices.len() as i128).into();
            }
            let values = dial.values(indices);
            match &mut case[positions.clone()] {
                old if old.len() == values.len() => old.copy_from_slice(&values),
                _ => _ = case.splice(positions, values),
            }
        }
        Some(())
    }
}
