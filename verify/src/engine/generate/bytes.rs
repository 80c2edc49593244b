//! Cases from a fuzzer's bytes.
//!
//! Each value has a record of fixed length, so a mutation changes one value and shifts nothing:
//! a byte for the mode and the sign, a byte for the scale, then a little-endian payload as wide
//! as the field. Missing bytes read as 0, and every record means some value of the field.
//!
//! Bytes that end with [`PLAIN`] hold each value as a program's memory would, so a constant that the
//! fuzzer copies from a comparison decodes to itself. The fuzzer finds that ending in the same way. It is
//! no beginning because libFuzzer replaces a compared value in its place only if more bytes follow.

use rug::{Integer, Rational};

use crate::domain::{Case, Decimal, Domain, Grid, MAX_PLACES, Range, Span, Width};

const MODES: u8 = 8;
const PLAIN: [u8; 8] = *b"cp:plain";

/// `None` only if the first values leave a later field without any, or if plain bytes end too soon.
pub fn decode(domain: &Domain, bytes: &[u8]) -> Option<Case> {
    if let Some((rest, end)) = bytes.split_last_chunk()
        && u64::from_le_bytes(*end) == u64::from_le_bytes(PLAIN)
    {
        return decode_plain(domain, rest);
    }
    let mut bytes = bytes.iter().copied();
    let mut next = || bytes.next().unwrap_or(0);
    domain.build(|span, so_far| {
        let (tag, scale) = (next(), next());
        let payload =
            (0..width(domain, span)).fold(0, |sum, i| sum | u128::from(next()) << (8 * i));
        let record = ValueBytes { tag, scale: scale.into(), payload };
        Some(span.range.clamp(record.index(span.range, so_far.last().copied())))
    })
}

/// Bytes that decode to `case`, if it is in the domain.
pub fn encode(domain: &Domain, case: &[Decimal]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let again = domain.build(|span, so_far| {
        let index = span.range.grid.index(*case.get(so_far.len())?)?;
        bytes.extend([0, 0]);
        bytes.extend(&index.abs_diff(span.range.low).to_le_bytes()[..width(domain, span)]);
        Some(index)
    });
    (again? == case).then_some(bytes)
}

/// The bytes of the narrowest type that holds a field's values, or the units of its decimals.
fn plain_width(extent: Range) -> usize {
    let [low, high] = match extent.grid {
        Grid::Floats(width) => return if width == Width::Single { 4 } else { 8 },
        Grid::Letters(_) => [0, extent.grid.value(extent.high).units()],
        Grid::Places(_) => [extent.low, extent.high],
    };
    let bits = |end: i128| 128 - end.max(!end).leading_zeros() + u32::from(low < 0);
    (bits(low).max(bits(high)).div_ceil(8) as usize).next_power_of_two()
}

/// A value outside its range wraps around into it. A single value must be there in full, or the fuzzer
/// would trim its inputs until they had no place to put a constant in.
fn decode_plain(domain: &Domain, mut bytes: &[u8]) -> Option<Case> {
    domain.build(|&Span { field, range, .. }, _| {
        let extent = domain.fields()[field].extent;
        let (width, mut word) = (plain_width(extent), [0; 16]);
        let own = bytes.split_off(..width.min(bytes.len()))?;
        (own.len() == width || !domain.fields()[field].is_single()).then_some(())?;
        word[..own.len()].copy_from_slice(own);
        let (bits, spare) = (i128::from_le_bytes(word), 128 - 8 * width);
        show_magnitude(bits as u64);
        let of_float = |width, x| range.grid.index(Decimal::of_float(width, x));
        let index = match range.grid {
            Grid::Floats(Width::Single) => {
                of_float(Width::Single, f32::from_bits(bits as u32).into())
            }
            Grid::Floats(Width::Double) => of_float(Width::Double, f64::from_bits(bits as u64)),
            Grid::Letters(_) => range.grid.index(bits.into()),
            Grid::Places(_) => Some(if extent.low < 0 { bits << spare >> spare } else { bits }),
        };
        Some(
            index
                .filter(|&index| range.contains(index))
                .unwrap_or_else(|| range.low + (bits as u128 % range.size()) as i128),
        )
    })
}

/// A fuzzer keeps an input for each path that it takes, and shares its time among those. Records have dozens
/// of paths, so plain bytes get one for each length in bits, or they would hardly ever have a turn.
fn show_magnitude(bits: u64) {
    #[inline(never)]
    fn path<const NTH: u8>() {
        std::hint::black_box(NTH);
    }
    const PATHS: [fn(); 16] = [
        path::<0>, path::<1>, path::<2>, path::<3>, path::<4>, path::<5>, path::<6>, path::<7>,
        path::<8>, path::<9>, path::<10>, path::<11>, path::<12>, path::<13>, path::<14>,
        path::<15>,
    ];

    let length = (bits | 1).ilog2() as u8;
    (0..=length % 4).for_each(|_| PATHS[usize::from(length / 4)]());
}

/// Bytes that end with [`PLAIN`] and decode to `case`, if it is in the domain.
pub fn encode_plain(domain: &Domain, case: &[Decimal]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    domain.each_span(case, |span| {
        let extent = domain.fields()[span.field].extent;
        for &value in &case[span.positions()] {
            let bits = match extent.grid {
                Grid::Floats(Width::Single) => value.to_f32().to_bits().into(),
                Grid::Floats(Width::Double) => value.to_f64().to_bits().into(),
                Grid::Letters(_) => value.units(),
                Grid::Places(_) => extent.snap(value),
            };
            bytes.extend(&bits.to_le_bytes()[..plain_width(extent)]);
        }
    })?;
    bytes.extend(PLAIN);
    (decode(domain, &bytes)? == case).then_some(bytes)
}

fn width(domain: &Domain, span: &Span) -> usize {
    let largest = domain.fields()[span.field].extent.size() - 1;
    largest.max(1).ilog2() as usize / 8 + 1
}

struct ValueBytes {
    tag: u8,
    scale: u32,
    payload: u128,
}

impl ValueBytes {
    /// The result may lie outside the range, which makes its ends likelier still.
    fn index(&self, range: Range, previous: Option<Decimal>) -> i128 {
        let bits = range.size().ilog2() + 1;
        let downward = self.tag & MODES != 0;
        let signed = |size: i128| if downward { -size } else { size };
        // As many bits of the payload as the scale says, so every magnitude is as likely.
        let distance = (self.payload % (1 << (self.scale % (bits + 1)))) as i128;
        let nudge = [0, 1, -1, 0][self.payload as usize % 4];
        match (self.tag % MODES, previous) {
            (1, _) => range.simplest() + if range.low < 0 { signed(distance) } else { distance },
            (2, _) => range.high - distance,
            (3, Some(previous)) => range.snap(previous) + signed(distance),
            (4, _) => self.short_decimal(range),
            (5, _) => (1 << (self.scale % bits)) + nudge,
            (6, Some(previous)) => range.grid.nearest(&golden_multiple(previous, downward)) + nudge,
            (7, _) => fibonacci(self.scale % (bits * 3 / 2 + 1)).to_i128().unwrap_or(range.high),
            _ => range.low + (self.payload % range.size()) as i128,
        }
    }

    /// A value with few decimals, counted from either end of the range.
    fn short_decimal(&self, range: Range) -> i128 {
        let grid = match range.coarsened_grid(self.scale % MAX_PLACES) {
            Grid::Floats(_) => Grid::Places(2),
            grid => grid,
        };
        let end = |index| range.grid.value(index).to_rational();
        // Floats reach too far for that, and their short decimals lie around zero.
        let far = Rational::from(if range.grid.width().is_some() { 10_000 } else { i128::MAX });
        let (low, high) = (end(range.low).max(-far.clone()), end(range.high).min(far));
        let Some(coarse) = Range::between(grid, &low, &high) else { return range.low };
        let offset = (self.payload % coarse.size()) as i128;
        let index = if self.tag & MODES != 0 { coarse.high - offset } else { coarse.low + offset };
        range.snap(grid.value(index))
    }
}

/// `value` times or over the golden ratio, which fractions approximate worst of all numbers.
fn golden_multiple(value: Decimal, divide: bool) -> Rational {
    let (above, below) = if divide { (200, 201) } else { (201, 200) };
    value.to_rational() * fibonacci(above) / fibonacci(below)
}

fn fibonacci(index: u32) -> Integer {
    Integer::fibonacci(index).into()
}
