//! What a definition has been worth, by its arguments.
//!
//! Ten million states must fit in the memory, and minimax looks each up many times. So an entry is one word where
//! it can be, and arguments that fill a box from 0 have a plain table in place of a hash table.

use std::sync::Arc;

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::cycles::LazyChain;
use crate::lang::Value;
use crate::lang::residues::Residue;

/// The table is made anew whenever the hash table has so many entries, and half as many as were there before.
const LEAST_HASHED: usize = 256;
/// The table has at most this many cells for each entry. One that is small may have more, as
/// the system gives memory only to the parts of it that are used.
const SPARSEST: [u64; 2] = [8, 256];
const SMALL_TABLE: u64 = 1 << 22;
/// The bytes of an entry of a hash table, whose old copy is still there while it grows.
const HASHED_BYTES: usize = 38;

pub type Packed = (u64, u64);

#[derive(Clone, Copy, Debug)]
pub struct MemoKey {
    /// Small integers side by side, or else the number that the memo has given to the arguments.
    pub words: Packed,
    pub is_packed: bool,
}

#[derive(Clone)]
pub enum Entry {
    Done(Value),
    /// The call is being worked out, or waits on a cycle, as this state.
    Open(usize),
    /// The call is this state of a chain, which works it out when it is asked for.
    InChain(Arc<LazyChain>, usize),
}

/// What one word tells of an entry.
pub enum Glance {
    Int(i64),
    Residue(u64),
    Absent,
    Other,
}

/// An entry in one word, whose last two bits tell its kind. It is 0 if there is none.
type MemoCell = u64;
const INT: u64 = 1;
const OPEN: u64 = 2;
/// A residue of a whole number, or the place of any other entry. The next bit tells which.
const RESIDUE: u64 = 3;
const ELSEWHERE: u64 = 7;

#[derive(Default)]
pub struct Memo {
    table: Vec<MemoCell>,
    /// The size of the table along each half of each word of a key.
    extents: [u64; 4],
    /// Its rows and columns if it has only two sides, which are then quicker to find a cell by.
    size: (u64, u64),
    hashed: FxHashMap<Packed, MemoCell>,
    /// The size of `hashed` at which the table is next looked at, beside the least.
    due: usize,
    numbers: FxHashMap<Arc<[Value]>, u32>,
    numbered: Vec<(Arc<[Value]>, MemoCell)>,
    elsewhere: Vec<Entry>,
    /// The bytes of the values that the keys and entries hold.
    held: usize,
}

/// The bits that each of so many arguments gets.
fn width(count: usize) -> u32 {
    128 / count.next_power_of_two().clamp(2, 4).max(count) as u32
}

/// `None` unless all are integers that fit.
#[inline(always)]
pub fn pack<'v>(arguments: impl ExactSizeIterator<Item = &'v Value>) -> Option<Packed> {
    let count = arguments.len();
    let int = |value: &Value| if let Value::Int(whole) = value { Some(*whole) } else { None };
    let mut wholes = arguments.map(int);
    if count <= 2 {
        let first = wholes.next().unwrap_or(Some(0))? as u64;
        return Some((first, wholes.next().unwrap_or(Some(0))? as u64));
    }
    let width = Some(width(count)).filter(|&width| width >= 4)?;
    let all = wholes.zip(0..).try_fold(0u128, |all, (whole, nth)| {
        let whole = whole.filter(|whole| matches!(whole >> (width - 1), 0 | -1))?;
        Some(all | (whole as u128 & ((1 << width) - 1)) << (width * nth))
    })?;
    Some((all as u64, (all >> 64) as u64))
}

/// Three or four arguments are these, and one or two are the even ones.
#[inline(always)]
fn halves((a, b): Packed) -> [u64; 4] {
    [a as u32 as u64, a >> 32, b as u32 as u64, b >> 32]
}

#[inline]
fn place_in(extents: [u64; 4], key: Packed) -> Option<usize> {
    let mut sides = halves(key).into_iter().zip(extents);
    sides
        .try_fold(0, |at, (own, extent)| (own < extent).then(|| at * extent + own))
        .map(|at| at as usize)
}

impl Memo {
    #[inline(always)]
    fn place(&self, key @ (a, b): Packed) -> Option<usize> {
        if a < self.size.0 && b < self.size.1 {
            Some((a * self.size.1 + b) as usize)
        } else {
            place_in(self.extents, key)
        }
    }

    #[inline(always)]
    fn packed_cell(&self, key: Packed) -> MemoCell {
        match self.place(key) {
            Some(at) => self.table[at],
            None => self.hashed.get(&key).copied().unwrap_or(0),
        }
    }

    #[inline(always)]
    pub fn glance(&self, key: Packed) -> Glance {
        match self.packed_cell(key) {
            cell if cell & 3 == INT => Glance::Int(cell as i64 >> 2),
            cell if cell & 7 == RESIDUE => Glance::Residue(cell >> 3),
            0 => Glance::Absent,
            _ => Glance::Other,
        }
    }

    /// The key for arguments that cannot be packed.
    pub fn number(&mut self, arguments: Arc<[Value]>) -> MemoKey {
        let number = *self.numbers.entry(arguments).or_insert_with_key(|arguments| {
            self.held += 24 + arguments.iter().map(Value::bytes).sum::<usize>();
            self.numbered.push((arguments.clone(), 0));
            self.numbered.len() as u32 - 1
        });
        MemoKey { words: (number.into(), 0), is_packed: false }
    }

    /// All `count` arguments of a call.
    pub fn arguments(
        &self,
        MemoKey { words: (low, high), is_packed }: MemoKey,
        count: usize,
    ) -> Vec<Value> {
        if !is_packed {
            return self.numbered[low as usize].0.to_vec();
        }
        let (all, width) = (u128::from(high) << 64 | u128::from(low), width(count));
        let argument = |nth| (all << (128 - width * nth)) as i128 >> (128 - width);
        (1..=count as u32).map(|nth| Value::Int(argument(nth) as i64)).collect()
    }

    pub fn has_inexact_argument(&self, key: MemoKey) -> bool {
        !key.is_packed
            && self.numbered[key.words.0 as usize]
                .0
                .iter()
                .any(|value| value.contains(Value::is_inexact))
    }

    #[inline(always)]
    pub fn get(&self, key: MemoKey) -> Option<Entry> {
        let cell = if key.is_packed {
            self.packed_cell(key.words)
        } else {
            self.numbered[key.words.0 as usize].1
        };
        Some(match cell & 3 {
            0 => return None,
            INT => Entry::Done(Value::Int(cell as i64 >> 2)),
            OPEN => Entry::Open((cell >> 2) as usize),
            _ if cell & 7 == RESIDUE => Entry::Done(Value::Residue(Residue::whole(cell >> 3))),
            _ => self.elsewhere[(cell >> 3) as usize].clone(),
        })
    }

    #[inline(always)]
    pub fn open(&mut self, key: MemoKey, state: usize) {
        self.set_cell(key, (state as u64) << 2 | OPEN);
    }

    #[inline(always)]
    pub fn set(&mut self, key: MemoKey, value: &Value) {
        match *value {
            Value::Int(whole) if whole << 2 >> 2 == whole => {
                self.set_cell(key, (whole << 2) as u64 | INT)
            }
            Value::Residue(Residue { above, below: 1 }) if above >> 61 == 0 => {
                self.set_cell(key, above << 3 | RESIDUE)
            }
            _ => {
                self.held += value.bytes() - size_of::<Value>();
                self.set_entry(key, Entry::Done(value.clone()));
            }
        }
    }

    pub fn set_entry(&mut self, key: MemoKey, entry: Entry) {
        self.set_cell(key, (self.elsewhere.len() as u64) << 3 | ELSEWHERE);
        self.elsewhere.push(entry);
    }

    pub fn remove(&mut self, key: MemoKey) {
        self.set_cell(key, 0);
    }

    #[inline(always)]
    fn set_cell(&mut self, key: MemoKey, cell: MemoCell) {
        match self.place(key.words) {
            _ if !key.is_packed => self.numbered[key.words.0 as usize].1 = cell,
            Some(at) => self.table[at] = cell,
            None => self.set_hashed(key.words, cell),
        }
    }

    fn set_hashed(&mut self, key: Packed, cell: MemoCell) {
        self.hashed.insert(key, cell);
        if self.hashed.len() >= LEAST_HASHED.max(self.due) {
            self.grow_table();
            self.due = 1 + self.hashed.len() + (self.hashed.len() / 2).max(self.table.len() / 256);
        }
    }

    /// Moves the entries into a table with room for larger arguments, unless they lie too far apart.
    #[cold]
    fn grow_table(&mut self) {
        let near = self
            .hashed
            .keys()
            .map(|&key| halves(key))
            .filter(|key| key.iter().all(|&own| own < 1 << 28));
        let count =
            (near.clone().count() + self.table.iter().filter(|&&cell| cell != 0).count()) as u64;
        let largest =
            near.fold([0; 4], |most, key| std::array::from_fn(|nth| key[nth].max(most[nth])));
        let extents: [u64; 4] = std::array::from_fn(|nth| {
            if largest[nth] < self.extents[nth] {
                self.extents[nth]
            } else {
                largest[nth] + largest[nth] / 4 + 1
            }
        });
        let cells = extents.iter().fold(1, |cells: u64, &extent| cells.saturating_mul(extent));
        if extents == self.extents
            || cells > (SPARSEST[0] * count).max(SMALL_TABLE.min(SPARSEST[1] * count))
        {
            return;
        }
        let ([a, b, c, d], mut table) = (self.extents, vec![0; cells as usize]);
        for (&cell, (a, b, c, d)) in
            self.table.iter().zip(iproduct!(0..a, 0..b, 0..c, 0..d)).filter(|(cell, _)| **cell != 0)
        {
            place_in(extents, (a | b << 32, c | d << 32))
                .into_iter()
                .for_each(|at| table[at] = cell);
        }
        (self.table, self.extents) = (table, extents);
        self.size = if extents[1] * extents[3] == 1 { (extents[0], extents[2]) } else { (0, 0) };
        for (key, cell) in std::mem::take(&mut self.hashed) {
            match self.place(key) {
                Some(at) => self.table[at] = cell,
                None => drop(self.hashed.insert(key, cell)),
            }
        }
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.table[..])
            + HASHED_BYTES * (self.hashed.capacity() + self.numbers.capacity())
            + size_of_val(&self.numbered[..])
            + size_of_val(&self.elsewhere[..])
            + self.held
    }

    /// Clearing a table takes as long as it is large, so one that has been large is given up.
    pub fn clear(&mut self) {
        if self.due > 0 || self.numbers.capacity() > 1024 + 8 * self.numbers.len() {
            *self = Self::default();
        }
        self.hashed.clear();
        self.numbers.clear();
        self.numbered.clear();
        self.elsewhere.clear();
        self.held = 0;
    }
}
