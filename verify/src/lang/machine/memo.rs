//! What a definition has been worth, by its arguments.

use std::sync::{Arc, Mutex};

use counterplay_core::exact::chain::Chain;
use rustc_hash::FxHashMap;

use super::dense::Dense;
use crate::lang::Value;

/// The dense copy is made anew whenever a memo of this size or more has grown by half.
const LEAST_DENSE: usize = 256;

#[derive(Clone, Debug)]
pub enum MemoKey {
    /// Small integers side by side, which is quick to hash.
    Packed(Packed),
    Any(Arc<[Value]>),
}

pub type Packed = (u64, u64);

#[derive(Clone)]
pub enum Entry {
    Done(Value),
    /// The call is being worked out, or waits on a cycle, as this state.
    Open(usize),
    /// The call is this state of a chain, which works it out when it is asked for.
    InChain(Arc<Chains>, usize),
}

/// The Markov chain of a cycle. Gains that are intervals make two chains, one for each end.
pub type Chains = Mutex<Vec<Chain>>;

#[derive(Default)]
pub struct Memo {
    packed: FxHashMap<Packed, Entry>,
    any: FxHashMap<Arc<[Value]>, Entry>,
    dense: Dense,
    /// The size of `packed` when `dense` was made.
    copied: usize,
}

/// The bits that each of so many arguments gets.
fn width(count: usize) -> u32 {
    128 / count.max(2) as u32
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

impl Entry {
    #[inline(always)]
    fn int(&self) -> Option<i64> {
        if let Self::Done(Value::Int(known)) = self { Some(*known) } else { None }
    }
}

impl MemoKey {
    /// The arguments that are kept as values. A packed key has none.
    pub fn unpacked(&self) -> &[Value] {
        if let Self::Any(arguments) = self { arguments } else { &[] }
    }

    /// All `count` arguments of the call.
    pub fn arguments(&self, count: usize) -> Vec<Value> {
        let (low, high) = match self {
            Self::Any(arguments) => return arguments.to_vec(),
            Self::Packed(halves) => *halves,
        };
        let (all, width) = (u128::from(high) << 64 | u128::from(low), width(count));
        let argument = |nth| (all << (128 - width * nth)) as i128 >> (128 - width);
        (1..=count as u32).map(|nth| Value::Int(argument(nth) as i64)).collect()
    }
}

impl Memo {
    #[inline(always)]
    pub fn get_int(&self, key: Packed) -> Option<i64> {
        self.dense.get(key).or_else(|| self.packed.get(&key)?.int())
    }

    pub fn get(&self, key: &MemoKey) -> Option<&Entry> {
        match key {
            MemoKey::Packed(key) => self.packed.get(key),
            MemoKey::Any(key) => self.any.get(key),
        }
    }

    pub fn set(&mut self, key: MemoKey, entry: Entry) {
        if let (MemoKey::Packed(key), Some(value)) = (&key, entry.int()) {
            self.dense.set(*key, value);
        }
        match key {
            MemoKey::Packed(key) => self.packed.insert(key, entry),
            MemoKey::Any(key) => self.any.insert(key, entry),
        };
        if self.packed.len() >= LEAST_DENSE.max(self.copied + self.copied / 2) {
            let ints = self.packed.iter().filter_map(|(key, entry)| Some((*key, entry.int()?)));
            self.dense = Dense::of(ints);
            self.copied = self.packed.len();
        }
    }

    pub fn remove(&mut self, key: &MemoKey) {
        match key {
            MemoKey::Packed(key) => self.packed.remove(key),
            MemoKey::Any(key) => self.any.remove(key),
        };
    }

    /// Clearing a table takes as long as it is large, so one that has been large is given up.
    pub fn clear(&mut self) {
        let size = self.packed.len() + self.any.len();
        let room = self.packed.capacity() + self.any.capacity();
        if room > 1024 + 8 * size {
            *self = Self::default();
        } else if self.copied > 0 {
            (self.dense, self.copied) = Default::default();
        }
        self.packed.clear();
        self.any.clear();
    }
}

/// These choices change only the speed, so no value would show them.
#[cfg(test)]
mod tests {
    use super::*;

    fn fill(memo: &mut Memo, count: u64) {
        (0..count).for_each(|nth| memo.set(MemoKey::Packed((nth, 0)), Entry::Done(Value::Int(1))));
    }

    #[test]
    fn the_dense_copy_is_renewed_each_time_the_memo_grows_by_half() {
        let copied = |count| {
            let mut memo = Memo::default();
            fill(&mut memo, count);
            memo.copied
        };
        assert_eq!([255, 256, 383, 384, 600].map(copied), [0, 256, 256, 384, 576]);
    }

    #[test]
    fn a_large_table_is_given_up_once_it_is_little_used() {
        let keeps_room = |count| {
            let mut memo = Memo {
                packed: FxHashMap::with_capacity_and_hasher(3000, Default::default()),
                ..Memo::default()
            };
            fill(&mut memo, count);
            memo.clear();
            memo.packed.capacity() > 0
        };
        assert_eq!([0, 200, 500].map(keeps_room), [false, false, true]);
    }
}
