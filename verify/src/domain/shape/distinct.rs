//! Rows that are all different. A repair gives a row that repeats another the next free key.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::group::RowCheck;
use super::{KeyColumns, RowKey, RowRule, Walk};
use crate::domain::bound::Expr;
use crate::domain::{Decimal, Range, Role};

/// The keys that a repair may look at for each row of the group. One pass over all keys takes one.
const LOOKS_FOR_A_ROW: usize = 8;

#[derive(Debug)]
pub struct Distinct(pub KeyColumns);

impl RowRule for Distinct {
    fn start<'a>(&'a self, _: &Walk, rows: usize) -> Option<Box<dyn RowCheck + 'a>> {
        let mut keys = FxHashMap::default();
        keys.reserve(rows.min(1 << 18));
        Some(Box::new(Seen {
            columns: &self.0,
            keys,
            admitted: Vec::new(),
            is_repeated: false,
            cursor: None,
            has_wrapped: false,
            looks: LOOKS_FOR_A_ROW * rows,
        }))
    }
}

/// The indices of each column's values: one for a number, and one for each letter of a word.
type Odometer = SmallVec<[SmallVec<[i128; 4]>; 2]>;

struct Seen<'a> {
    columns: &'a KeyColumns,
    /// Each key with the attempt that it came from.
    keys: FxHashMap<RowKey, usize>,
    /// For each row, the last attempt at it that this rule saw. A later rule may have turned others away.
    admitted: Vec<usize>,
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

impl Seen<'_> {
    fn is_taken(&self, key: &RowKey) -> bool {
        self.keys.get(key).is_some_and(|&attempt| self.admitted.binary_search(&attempt).is_ok())
    }

    fn is_free(&mut self, walk: &Walk, dials: &[Dial], odometer: &Odometer) -> bool {
        self.looks = self.looks.saturating_sub(1);
        let mut key = RowKey::new();
        for (dial, indices) in dials.iter().zip(odometer) {
            let own = dial.values(indices);
            let list = walk.domain.fields[dial.field]
                .usage
                .member
                .as_ref()
                .map(|own| &walk.lists[own.list].items);
            let values =
                list.map_or(&own[..], |list| &walk.values()[list[own[0].units() as usize].clone()]);
            self.columns.extend(&mut key, walk, dial.field, values);
        }
        !self.is_taken(&key)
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
        // The work so far tells one attempt from every other, and only grows.
        let attempt = walk.work as usize;
        self.admitted.truncate(walk.place.row().map_or(0, |[nth, _]| nth));
        self.is_repeated = false;
        if let Some(key) = self.columns.key(walk, row) {
            let owner = self.keys.entry(key).or_insert(attempt);
            self.is_repeated = *owner != attempt && self.admitted.binary_search(owner).is_ok();
            *owner = if self.is_repeated { *owner } else { attempt };
        }
        self.admitted.push(attempt);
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
            case.splice(positions, dial.values(indices));
        }
        Some(())
    }
}
