//! A set of printable ASCII characters, numbered in the order of their codes.

const FIRST: u8 = b' ';

/// The bits are three words and not one, so that a range of letters is no larger than one of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alphabet([u32; 3]);

impl Alphabet {
    /// Each code must be that of a space or a visible character.
    pub fn of(codes: impl IntoIterator<Item = u8>) -> Self {
        let bits = codes.into_iter().fold(0u128, |bits, code| bits | 1 << (code - FIRST));
        Self([0, 32, 64].map(|shift| (bits >> shift) as u32))
    }

    #[inline]
    fn bits(self) -> u128 {
        u128::from(self.0[0]) | u128::from(self.0[1]) << 32 | u128::from(self.0[2]) << 64
    }

    pub fn size(self) -> i128 {
        self.bits().count_ones().into()
    }

    #[inline]
    pub fn contains(self, code: u8) -> bool {
        (FIRST..=b'~').contains(&code) && self.bits() >> (code - FIRST) & 1 == 1
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.bits() & other.bits() != 0
    }

    /// The letter with this number, or else the first or the last.
    #[inline]
    pub fn code(self, index: i128) -> u8 {
        let mut bits = self.bits();
        let (first, index) = (bits.trailing_zeros(), index.clamp(0, self.size() - 1) as u32);
        if (bits >> first).trailing_ones() > index {
            return FIRST + (first + index) as u8;
        }
        (0..index).for_each(|_| bits &= bits - 1);
        FIRST + bits.trailing_zeros() as u8
    }

    /// The number of the first letter from this code on, or else of the last.
    #[inline]
    pub fn index(self, code: i128) -> i128 {
        let below = (1 << (code - i128::from(FIRST)).clamp(0, 96)) - 1;
        i128::from((self.bits() & below).count_ones()).min(self.size() - 1)
    }
}
