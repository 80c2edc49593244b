//! Lines as judges write them, read without big numbers. Any other line goes the general way.

use crate::lang::Numeral;

/// The number `units` / `one`.
#[derive(Clone, Copy)]
pub struct Plain {
    pub units: u64,
    pub one: u64,
}

impl Plain {
    pub fn whole(self) -> Option<u64> {
        (self.one == 1).then_some(self.units)
    }
}

/// Exactly `N` numbers like `12` or `0.5`, with spaces between them.
#[inline]
pub fn plain_values<const N: usize>(line: &[u8]) -> Option<[Plain; N]> {
    let mut rest = line.trim_ascii_start();
    let mut values = [Plain { units: 0, one: 1 }; N];
    for value in &mut values {
        let numeral = Numeral::take(&mut rest).filter(|numeral| numeral.sign.is_none())?;
        rest = rest.first().is_none_or(u8::is_ascii_whitespace).then(|| rest.trim_ascii_start())?;
        value.units = numeral.units()?;
        value.one = 10u64.checked_pow((-numeral.last_place()).try_into().ok()?)?;
    }
    rest.is_empty().then_some(values)
}
