//! Numbers as spreadsheets write them, with either decimal mark and with groups of thousands.

use rug::Rational;

use crate::domain::number::parse_number;
use crate::domain::power_of_ten;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    /// A percent sign is dropped. The other mark may group thousands, and so may spaces and `'`.
    pub fn read(self, cell: &str) -> Option<Rational> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let cell = cell.trim_end_matches('%').trim();
        let (whole, fraction) =
            cell.split_once(mark).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
        let groups: Vec<&str> =
            whole.split(|c: char| c == other || c.is_whitespace() || "'’".contains(c)).collect();
        let is_group =
            |group: &&str| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit());
        let opens_groups = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        if groups.len() > 1 && !(opens_groups && groups[1..].iter().all(is_group)) {
            return None;
        }
        parse_number(
            &(groups.concat() + &fraction.map_or(String::new(), |fraction| format!(".{fraction}"))),
        )
        .ok()
    }
}

/// As a decimal if it has an end within 40 places, and otherwise as a fraction.
pub fn decimal(number: &Rational) -> String {
    let Some(places) = (1..=40).find(|&places| power_of_ten(places).is_divisible(number.denom()))
    else {
        return number.to_string();
    };
    if number.is_integer() || *number < 0 {
        return number.to_string();
    }
    let units = power_of_ten(places) * number.numer() / number.denom();
    let digits = format!("{units:0>width$}", width = places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    format!("{whole}.{fraction}")
}
