//! The one reader of numbers, whether a person typed them or a program printed them: `12`, `.5`, `1e-4`.

use std::collections::BTreeSet;

use rug::{Integer, Rational};

/// The most digits in one number, and the largest exponent.
pub const MAX_DIGITS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("is not a number")]
    Malformed,
    #[error("has a comma; write decimals with a point, and separate numbers with spaces")]
    Comma,
    #[error("has more than {MAX_DIGITS} digits")]
    TooLong,
    #[error("has an exponent beyond ±{MAX_DIGITS}")]
    ExponentTooLarge,
    #[error("divides by zero")]
    ZeroDenominator,
}

/// Reads a decimal, or a fraction of two.
pub fn parse_number(text: &str) -> Result<Rational, NumberError> {
    let Some((above, below)) = text.split_once('/') else {
        return Ok(parse_decimal(text)?.0);
    };
    let (above, below) = (parse_decimal(above)?.0, parse_decimal(below)?.0);
    if below == 0 {
        return Err(NumberError::ZeroDenominator);
    }
    Ok(above / below)
}

/// Reads a decimal, and tells how many places it was written to: 2 for `1.00`, 4 for `1e-4`.
pub fn parse_decimal(text: &str) -> Result<(Rational, u32), NumberError> {
    if text.contains([',', '，']) {
        return Err(NumberError::Comma);
    }
    let numeral = Numeral::scan(text.as_bytes()).ok_or(NumberError::Malformed)?;
    if numeral.whole.len() + numeral.fraction.unwrap_or_default().len() > MAX_DIGITS {
        return Err(NumberError::TooLong);
    }
    if numeral.exponent.is_some_and(|exponent| exponent.unsigned_abs() > MAX_DIGITS as u64) {
        return Err(NumberError::ExponentTooLarge);
    }
    let scale = power_of_ten(numeral.last_place().unsigned_abs() as u32);
    Ok(match u32::try_from(-numeral.last_place()) {
        Ok(places) => ((numeral.digits(), scale).into(), places),
        Err(_) => ((numeral.digits() * scale).into(), 0),
    })
}

/// Reads a number of a declaration or of equations, which may also be `1_000` or `0xff`.
pub fn parse_literal(text: &str) -> Result<(Rational, u32), NumberError> {
    let text = text.replace('_', "");
    let Some(digits) = text.strip_prefix("0x") else { return parse_decimal(&text) };
    Ok((Integer::from_str_radix(digits, 16).map_err(|_| NumberError::Malformed)?.into(), 0))
}

/// A number in decimal notation, taken apart.
#[derive(Clone, Copy)]
pub struct Numeral<'a> {
    pub sign: Option<u8>,
    whole: &'a [u8],
    /// The digits after the point, if it has a point.
    fraction: Option<&'a [u8]>,
    /// It saturates, far beyond the size of any number that can be worked with.
    exponent: Option<i64>,
}

impl<'a> Numeral<'a> {
    #[inline]
    pub fn scan(mut word: &'a [u8]) -> Option<Self> {
        Self::take(&mut word).filter(|_| word.is_empty())
    }

    /// The one at the start of a text, which is left with what follows it.
    #[inline(always)]
    pub fn take(rest: &mut &'a [u8]) -> Option<Self> {
        let (sign, whole) = (take_one_of(rest, b"+-"), take_digits(rest));
        let fraction = take_one_of(rest, b".").map(|_| take_digits(rest));
        let mut exponent = None;
        if take_one_of(rest, b"eE").is_some() {
            let sign = take_one_of(rest, b"+-");
            let digits = Some(take_digits(rest)).filter(|all| !all.is_empty())?;
            let append = |size: i64, digit: &u8| (size * 10 + i64::from(digit - b'0')).min(1 << 56);
            let size = digits.iter().fold(0, append);
            exponent = Some(if sign == Some(b'-') { -size } else { size });
        }
        let has_digits = whole.len() + fraction.unwrap_or_default().len() > 0;
        has_digits.then_some(Self { sign, whole, fraction, exponent })
    }

    /// Whether it has a point or an exponent.
    pub fn is_real(self) -> bool {
        self.fraction.is_some() || self.exponent.is_some()
    }

    /// Whether `printf` could have written it, with so many decimals.
    #[inline]
    pub fn is_fixed(self, places: u32) -> bool {
        matches!(self.whole, [b'0'] | [b'1'..=b'9', ..])
            && self.fraction.map(<[_]>::len) == (places > 0).then_some(places as usize)
            && self.exponent.is_none()
            && self.sign != Some(b'+')
    }

    /// The power of 10 that its last digit stands for.
    #[inline]
    pub fn last_place(self) -> i64 {
        self.exponent.unwrap_or(0) - self.fraction.unwrap_or_default().len() as i64
    }

    /// Its digits as one integer, without the sign, if they fit.
    #[inline]
    pub fn units(self) -> Option<u64> {
        let digits = self.whole.iter().chain(self.fraction.unwrap_or_default());
        let mut digits = digits.map(|digit| u64::from(digit - b'0'));
        digits.try_fold(0u64, |units, digit| units.checked_mul(10)?.checked_add(digit))
    }

    /// Its digits as one integer, with the sign.
    pub fn digits(self) -> Integer {
        let digits = [self.whole, self.fraction.unwrap_or_default()].concat();
        let size = Integer::from(Integer::parse(digits).expect("these are digits"));
        if self.sign == Some(b'-') { -size } else { size }
    }
}

#[inline]
fn take_one_of(text: &mut &[u8], wanted: &[u8]) -> Option<u8> {
    text.first().filter(|byte| wanted.contains(byte))?;
    text.split_off_first().copied()
}

#[inline]
fn take_digits<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    text.split_off(..count).unwrap_or_default()
}

pub fn power_of_ten(exponent: u32) -> Integer {
    Integer::u_pow_u(10, exponent).into()
}

/// The different whole numbers in a program's text, as in `100_000`, `2e5` or `5000LL`. Those below 3
/// are left out, as every search tries them.
pub fn written_numbers(text: &str) -> Vec<i128> {
    let text = text.replace(['_', '\''], "");
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let numbers = words
        .filter(|word| word.len() < 40)
        .filter_map(|word| parse_number(word.trim_end_matches(['l', 'L', 'u', 'U'])).ok());
    let whole = numbers.filter(Rational::is_integer).filter_map(|number| number.numer().to_i128());
    BTreeSet::from_iter(whole.filter(|&whole| whole > 2)).into_iter().collect()
}
