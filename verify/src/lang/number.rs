//! Numbers as people type them, read exactly: `12`, `.5`, `1e-4`, `1/3`.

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
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (negative, mantissa) = split_sign(mantissa);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let (exponent_is_negative, exponent) = split_sign(exponent);
    if !is_digits(&digits) || !is_digits(exponent) {
        return Err(NumberError::Malformed);
    }
    if digits.len() > MAX_DIGITS {
        return Err(NumberError::TooLong);
    }
    let exponent = match exponent.parse::<usize>() {
        Ok(size @ ..=MAX_DIGITS) if exponent_is_negative => -(size as i32),
        Ok(size @ ..=MAX_DIGITS) => size as i32,
        _ => return Err(NumberError::ExponentTooLarge),
    };

    let digits: Integer = digits.parse().map_err(|_| NumberError::Malformed)?;
    let digits = if negative { -digits } else { digits };
    let places = fraction.len() as i32 - exponent;
    let scale = power_of_ten(places.unsigned_abs());
    Ok(match u32::try_from(places) {
        Ok(places) => ((digits, scale).into(), places),
        Err(_) => ((digits * scale).into(), 0),
    })
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn power_of_ten(exponent: u32) -> Integer {
    Integer::u_pow_u(10, exponent).into()
}
