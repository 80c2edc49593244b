//! A set of characters, numbered in the order of their code points.

use std::sync::{PoisonError, RwLock};

const FIRST: u8 = b' ';
/// The bit of DEL, which no set of printable ASCII has.
const WIDE: u32 = 1 << 31;

/// The first and the last code point of a run.
type CodeRun = [u32; 2];
const EVERY_CHARACTER: [CodeRun; 2] = [[0, 0xd7ff], [0xe000, char::MAX as u32]];
/// Each other wide set that has been declared, once.
static DECLARED: RwLock<Vec<Vec<CodeRun>>> = RwLock::new(Vec::new());

/// A set of printable ASCII is its bits, and any other is a number. The bits are three words and not
/// one, so that a range of letters is no larger than one of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alphabet([u32; 3]);

impl Alphabet {
    /// Every value of a `char`.
    pub const ANY: Self = Self([0, 0, WIDE]);

    pub fn of(letters: impl IntoIterator<Item = impl Into<char>>) -> Self {
        let mut codes: Vec<u32> = letters.into_iter().map(|own| own.into().into()).collect();
        if codes.iter().all(|code| (0x20..0x7f).contains(code)) {
            let bits = codes.iter().fold(0u128, |bits, code| bits | 1 << (code - u32::from(FIRST)));
            return Self([0, 32, 64].map(|shift| (bits >> shift) as u32));
        }
        codes.sort_unstable();
        let runs = codes.chunk_by(|a, b| a + 1 >= *b).map(|run| [run[0], run[run.len() - 1]]);
        let runs: Vec<_> = runs.collect();
        let mut all = DECLARED.write().unwrap_or_else(PoisonError::into_inner);
        let place = all.iter().position(|own| *own == runs).unwrap_or(all.len());
        if place == all.len() {
            all.push(runs);
        }
        Self([place as u32 + 1, 0, WIDE])
    }

    /// Whether it has anything but printable ASCII.
    #[inline]
    pub fn is_wide(self) -> bool {
        self.0[2] & WIDE != 0
    }

    #[cold]
    fn runs<T>(self, read: impl FnOnce(&[CodeRun]) -> T) -> T {
        let Some(place) = self.0[0].checked_sub(1) else { return read(&EVERY_CHARACTER) };
        read(&DECLARED.read().unwrap_or_else(PoisonError::into_inner)[place as usize])
    }

    #[inline]
    fn bits(self) -> u128 {
        u128::from(self.0[0]) | u128::from(self.0[1]) << 32 | u128::from(self.0[2]) << 64
    }

    /// How many of its letters come before this code point.
    #[inline]
    fn count_below(self, code: i128) -> i128 {
        if self.is_wide() {
            let own = |&[first, last]: &CodeRun| {
                code.clamp(first.into(), (last + 1).into()) - i128::from(first)
            };
            return self.runs(|runs| runs.iter().map(own).sum());
        }
        let below = (1 << (code - i128::from(FIRST)).clamp(0, 96)) - 1;
        (self.bits() & below).count_ones().into()
    }

    #[inline]
    pub fn size(self) -> i128 {
        self.count_below(i128::MAX)
    }

    #[inline]
    pub fn contains(self, code: u32) -> bool {
        if self.is_wide() {
            return self
                .runs(|runs| runs.iter().any(|&[first, last]| (first..=last).contains(&code)));
        }
        (0x20..0x7f).contains(&code) && self.bits() >> (code - u32::from(FIRST)) & 1 == 1
    }

    pub fn overlaps(self, other: Self) -> bool {
        (0..self.size()).any(|index| other.contains(self.code(index)))
    }

    /// The letter with this number, or else the first or the last.
    #[inline]
    pub fn code(self, index: i128) -> u32 {
        // Most alphabets are one run of ASCII, or begin with one.
        let (mut bits, first) = (self.bits(), self.bits().trailing_zeros());
        if !self.is_wide() && (0..(bits >> first).trailing_ones().into()).contains(&index) {
            return u32::from(FIRST) + first + index as u32;
        }
        let index = index.clamp(0, self.size() - 1) as u32;
        if self.is_wide() {
            return self.runs(|runs| {
                let mut left = index;
                for &[first, last] in runs {
                    if left <= last - first {
                        return first + left;
                    }
                    left -= last - first + 1;
                }
                unreachable!("the index is below the size")
            });
        }
        (0..index).for_each(|_| bits &= bits - 1);
        u32::from(FIRST) + bits.trailing_zeros()
    }

    /// The number of the first letter from this code point on, or else of the last.
    #[inline]
    pub fn index(self, code: i128) -> i128 {
        self.count_below(code).min(self.size() - 1)
    }
}
