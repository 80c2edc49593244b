//! Numbers as spreadsheets write them, with either decimal mark and with groups of thousands.

use rug::Rational;

use crate::domain::with_point;
use crate::lang::{parse_number, power_of_ten};

const UNITS: [char; 8] = ['%', '$', '€', '£', '¥', '₹', '₩', '₽'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    /// A unit's sign is dropped. The other mark may group thousands, and so may spaces and `'`.
    pub fn read(self, cell: &str) -> Option<Rational> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let cell = cell.trim_matches(UNITS).trim();
        // No weight is this long, and a longer number or exponent takes time to read.
        if cell.len() > 100 || cell.split(['e', 'E']).skip(1).any(|power| power.len() > 3) {
            return None;
        }
        let (whole, fraction) = cell.split_at(cell.find(mark).unwrap_or(cell.len()));
        let divides = |c: char| c == other || c.is_whitespace() || "'’".contains(c);
        let groups: Vec<&str> = whole.split(divides).collect();
        let is_group = |group: &&str| group.len() == 3 && group.chars().all(char::is_numeric);
        let opens_groups = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        let is_grouped = groups.len() == 1 || opens_groups && groups[1..].iter().all(is_group);
        let plain = groups.concat() + &fraction.replacen(mark, ".", 1);
        parse_number(&plain).ok().filter(|_| is_grouped)
    }
}

/// Words are turned away early, as a large sheet has a million cells.
pub fn is_number(cell: &str) -> bool {
    let mut readings = DecimalMark::BOTH.iter().filter_map(|mark| mark.read(cell));
    cell.bytes().take(12).any(|byte| byte.is_ascii_digit()) && readings.next().is_some()
}

/// Round numbers such as 2000 are far more often weights.
pub fn is_year(cell: &str) -> bool {
    cell.parse().is_ok_and(|year: u16| (1901..2100).contains(&year) && !year.is_multiple_of(50))
}

pub fn unit(cell: &str) -> Option<char> {
    cell.chars().find(|c| UNITS.contains(c))
}

/// Writes a number as a decimal if that ends within 40 places, and otherwise as a fraction.
pub fn decimal(number: &Rational) -> String {
    let places = (0..=40).find(|&places| power_of_ten(places).is_divisible(number.denom()));
    let Some(places @ 1..) = places.filter(|_| *number >= 0) else { return number.to_string() };
    let units = power_of_ten(places) * number.numer() / number.denom();
    with_point(&units.to_string(), places as usize)
}
