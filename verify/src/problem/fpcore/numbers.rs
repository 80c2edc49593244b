//! FPCore's numbers and constants, in the language of equations.

use rug::Integer;

use super::syntax::Sexp;
use super::translate::{NumberFormat, Translator};
use crate::domain::Width;
use crate::lang::{self, parse_decimal};

const CONSTANTS: [(&str, &str); 13] = [
    ("E", "e"),
    ("LOG2E", "(1/log(2))"),
    ("LOG10E", "(1/log(10))"),
    ("LN2", "log(2)"),
    ("LN10", "log(10)"),
    ("PI", "pi"),
    ("PI_2", "(pi/2)"),
    ("PI_4", "(pi/4)"),
    ("M_1_PI", "(1/pi)"),
    ("M_2_PI", "(2/pi)"),
    ("M_2_SQRTPI", "(2/sqrt(pi))"),
    ("SQRT2", "sqrt(2)"),
    ("SQRT1_2", "sqrt(1/2)"),
];

pub fn is_constant(name: &str) -> bool {
    CONSTANTS.iter().any(|(own, _)| *own == name)
}

/// The exact value of a decimal, a fraction, a hexadecimal number, `(digits m e b)` or a constant.
pub fn exact(item: &Sexp) -> Option<String> {
    let text = match (item, item.call()) {
        (Sexp::Atom(text), _) => *text,
        (_, Some(("digits", [Sexp::Atom(m), Sexp::Atom(e), Sexp::Atom(b)]))) => {
            let [m, e, b] = [m, e, b].map(|whole| whole.parse::<Integer>().ok());
            return Some(format!("({} * {}^{})", m?, b.filter(|base| *base >= 2)?, e?));
        }
        _ => return None,
    };
    if let Some((_, value)) = CONSTANTS.iter().find(|(name, _)| *name == text) {
        return Some((*value).into());
    }
    let size = text.strip_prefix(['-', '+']).unwrap_or(text).to_ascii_lowercase();
    let is_whole = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let size = match (size.strip_prefix("0x"), size.split_once('/')) {
        (Some(hex), _) => {
            let (digits, exponent) = hex.split_once('p').unwrap_or((hex, "0"));
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let units = Integer::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
            let exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
            format!("({units} * 2^{exponent})")
        }
        (_, Some((above, below))) if is_whole(above) && is_whole(below) => format!("({size})"),
        _ if size.starts_with(['-', '+']) || parse_decimal(&size).is_err() => return None,
        _ => size.replace(".e", "e").trim_end_matches('.').into(),
    };
    Some(if text.starts_with('-') { format!("(-{size})") } else { size })
}

pub fn round(text: &str, width: Width) -> Option<f64> {
    lang::constant(text, |arithmetic, value| arithmetic.nearest(width, value))
}

/// The float nearest to an expression that has no variables.
pub fn nearest(item: &Sexp, width: Width) -> Option<f64> {
    round(&Translator::new(&[], width, false, &[]).answer(item, NumberFormat::Real).ok()?, width)
}
