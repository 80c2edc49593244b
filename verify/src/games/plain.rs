//! Lines as judges write them, read without big numbers. Any other line goes the general way.

/// No number of this many digits overflows.
const MAX_DIGITS: usize = 19;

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
pub fn plain_values<const N: usize>(mut line: &[u8]) -> Option<[Plain; N]> {
    let mut values = [Plain { units: 0, one: 1 }; N];
    for value in &mut values {
        line = line.trim_ascii_start();
        let mut digits = take_digits(&mut line, &mut value.units);
        if let (1.., [b'.', rest @ ..]) = (digits, line) {
            line = rest;
            let places = take_digits(&mut line, &mut value.units);
            digits += places;
            value.one = *POWERS.get(places)?;
        }
        if !(1..=MAX_DIGITS).contains(&digits)
            || line.first().is_some_and(|byte| !byte.is_ascii_whitespace())
        {
            return None;
        }
    }
    line.trim_ascii_start().is_empty().then_some(values)
}

const POWERS: [u64; MAX_DIGITS] = {
    let (mut powers, mut places) = ([1; MAX_DIGITS], 1);
    while places < MAX_DIGITS {
        powers[places] = powers[places - 1] * 10;
        places += 1;
    }
    powers
};

/// Tells how many there were.
#[inline]
fn take_digits(line: &mut &[u8], units: &mut u64) -> usize {
    let before = line.len();
    while let [digit @ b'0'..=b'9', rest @ ..] = *line {
        *units = units.wrapping_mul(10).wrapping_add((digit - b'0').into());
        *line = rest;
    }
    before - line.len()
}
