//! Seeded random cases. Case number i depends on the seed and on i, and on nothing else.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use smallvec::{SmallVec, smallvec};

use super::{Source, characters, floats, retry};
use crate::domain::{self, Alphabet, Attempt, Batch, Case, Decimal, Domain, Span, Style, mix};

/// Values may grow by one bit after this many cases, so that small cases come first.
const CASES_PER_BIT: u64 = 8;

/// More than any field has.
const MAX_BITS: u32 = 126;

/// How often a case is started again because its first values left no room for the rest.
const ATTEMPTS: u32 = 100;

/// Nor is it started again after so much work.
const MAX_WORK: u64 = 200_000;

/// The rows around a length and that length multiply to about this at most.
const NESTED_VALUES: u64 = 1 << 14;

/// Later cases share their level in blocks, so that the processor can predict the branches that depend on it.
const FIRST_IN_BLOCKS: u64 = 1 << 14;
const BLOCK: u64 = 64;

pub struct Random {
    levels: Vec<Domain>,
    seed: u64,
    /// Whether lengths lie in the upper half of their ranges.
    is_long: bool,
}

impl Random {
    pub fn new(domain: &Domain, seed: u64) -> Self {
        Self { levels: domain.levels(), seed, is_long: false }
    }

    pub fn long(self) -> Self {
        Self { is_long: true, ..self }
    }

    pub fn case(&self, number: u64) -> Option<Case> {
        let mut case = Case::new();
        self.make(number, &mut case).then_some(case)
    }

    #[inline]
    fn make(&self, number: u64, case: &mut Case) -> bool {
        let stream = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut rng = Pcg64Mcg::new(u128::from(mix(stream.wrapping_add(number))) * (1 << 64 | 1));
        retry(ATTEMPTS, MAX_WORK, |attempt| {
            let bits = 2 + number / CASES_PER_BIT + u64::from(attempt) * 2;
            let bits = bits.min(MAX_BITS.into()) as u32;
            // The last level is the whole domain, and gets a third of the cases.
            let last = self.levels.len() - 1;
            let nth = match last {
                0 => 0,
                _ if attempt == 0 && number >= FIRST_IN_BLOCKS => {
                    mix(stream ^ (number / BLOCK)) as usize % (last + last / 2 + 1)
                }
                _ => rng.random_range(0..=last + last / 2),
            };
            let level = &self.levels[nth.min(last)];
            if level.has_arrays() || level.unsendable().is_some() {
                return self.make_arrays(level, bits, &mut rng, case);
            }
            level.build_in(case, None, |span, so_far| {
                Some(match span.range.grid.width() {
                    Some(width) => {
                        floats::draw(&mut rng, span.range, width, so_far.last().copied())
                    }
                    None => draw(&mut rng, span, so_far, bits),
                })
            })
        })
    }

    fn make_arrays(
        &self,
        level: &Domain,
        bits: u32,
        rng: &mut Pcg64Mcg,
        case: &mut Case,
    ) -> Attempt {
        let style = level.has_rules().then(|| draw_style(rng));
        let mut windows: SmallVec<[_; 8]> = smallvec![None; level.fields().len()];
        // Nearly all values are of an array that has a window, so that case is kept short.
        let (mut array, mut window) = (0..0, (0, 0));
        level.build_in(case, style, |span, so_far| {
            let range = span.range;
            if array.contains(&so_far.len()) && array.start == span.start + 1 {
                return Some(range.clamp(between(rng, window.0, window.1)));
            }
            let index = self.draw_in(level, bits, rng, span, so_far, &mut windows);
            array = match windows[span.field] {
                Some(own)
                    if level.fields()[span.field].is_array()
                        && range.grid != domain::Grid::Letters(Alphabet::ANY) =>
                {
                    window = own;
                    span.start + 1..span.positions().end
                }
                _ => 0..0,
            };
            Some(index)
        })
    }

    /// One value of a case that has arrays.
    #[inline(never)]
    fn draw_in(
        &self,
        level: &Domain,
        bits: u32,
        rng: &mut Pcg64Mcg,
        span: &Span,
        so_far: &[Decimal],
        windows: &mut [Option<(i128, i128)>],
    ) -> i128 {
        let (field, range) = (&level.fields()[span.field], span.range);
        let window = &mut windows[span.field];
        if field.usage.gives_length && self.is_long {
            return between(rng, range.low.midpoint(range.high + 1), range.high);
        } else if field.usage.gives_length {
            let most = range.simplest() + (NESTED_VALUES / span.place.copies()).max(3) as i128;
            let length = draw_length(rng, range, bits);
            return if span.place.depth > 0 { length.min(most) } else { length };
        }
        let [nth, count] = match span.place.row() {
            Some(row) if !field.is_array() => row,
            _ => [so_far.len() - span.start, span.positions().len()],
        };
        let is_steady = field.is_array() || field.is_fixed() || field.usage.is_steady;
        let opens = nth == 0 && count > 1 && is_steady;
        window.take_if(|_| nth == 0);
        if range.grid == domain::Grid::Letters(Alphabet::ANY) {
            let (mix, _) = *window.get_or_insert_with(|| (rng.random_range(0..16), 0));
            return characters::draw(rng, range, mix);
        } else if let Some((low, high)) = *window {
            return range.clamp(between(rng, low, high));
        }
        if let Some(width) = range.grid.width() {
            // Half of all arrays lie close around their first value, where differences cancel.
            let index = floats::draw(rng, range, width, so_far.last().copied());
            if opens {
                let reach = 1 << rng.random_range(0..=width.fraction_bits() + 3);
                let around = (range.clamp(index - reach), range.clamp(index + reach));
                *window = rng.random::<bool>().then_some(around);
            }
            return index;
        }
        let has_window = opens && field.is_data() && rng.random_ratio(2, 3);
        *window = has_window.then(|| draw_window(rng, range, bits));
        let is_number = field.is_data() && !range.grid.is_letters();
        match *window {
            Some((low, high)) => between(rng, low, high),
            None if is_number => draw(rng, span, so_far, bits),
            None => between(rng, range.low, range.high),
        }
    }
}

impl Source for Random {
    fn size(&self) -> u64 {
        u64::MAX
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        let mut case = Case::new();
        for number in numbers {
            if self.make(number, &mut case) {
                batch.push(&case);
            }
        }
    }
}

fn draw_style(rng: &mut Pcg64Mcg) -> Style {
    // Half of all trees are random ones.
    let family =
        if rng.random() { 2 + 7 * rng.random_range(0..90) } else { rng.random_range(0..630) };
    Style { family, is_shuffled: rng.random_ratio(2, 3), is_even: rng.random(), seed: rng.random() }
}

/// Each doubling of a length is rarer by about √2, so long arrays come up without taking all the
/// time. Lengths grow more slowly than values, as a brute force gives out sooner on them.
fn draw_length(rng: &mut Pcg64Mcg, range: domain::Range, bits: u32) -> i128 {
    let mut length_bits = rng.random_range(1..=4);
    while length_bits < bits && rng.random_ratio(7, 10) {
        length_bits += 1;
    }
    let least = range.simplest();
    range.clamp(between(rng, least, least + (1 << length_bits.min(1 + bits / 2)) - 1))
}

/// Where all the elements of one array lie. A narrow window gives repeats.
fn draw_window(rng: &mut Pcg64Mcg, range: domain::Range, bits: u32) -> (i128, i128) {
    let widest = bits.min(range.size().ilog2() + 1);
    let width = [rng.random_range(0..=2), rng.random_range(0..=widest), widest];
    let reach = 1 << width[rng.random_range(0..3)];
    let is_grown = widest > range.size().ilog2();
    let centre = match rng.random_range(0..6) {
        0 if is_grown => range.high,
        1 if is_grown => range.low,
        _ => range.simplest(),
    };
    (range.clamp(centre - reach), range.clamp(centre + reach))
}

/// A uniform value, or one near the simplest, an end or an earlier value. One random word makes all
/// the choices, with no branches, which would be mispredicted.
#[inline]
fn draw(rng: &mut Pcg64Mcg, span: &Span, so_far: &[Decimal], bits: u32) -> i128 {
    let (mut range, simplest) = (span.range, span.range.simplest());
    if bits < MAX_BITS && range.grid == domain::Grid::Places(0) {
        (range.low, range.high) =
            (range.clamp(simplest - (1 << bits)), range.clamp(simplest + (1 << bits)));
    }
    let word: u64 = rng.random();
    let part = |shift: u32, of: u64| ((word >> shift & 0xff_ffff) * of) >> 24;
    // Mostly the value just before, as fields that belong together stand together.
    let earlier = so_far.len().checked_sub(1).and_then(|last| {
        let back = part(8, so_far.len() as u64) * (word >> 4 & 1);
        range.grid.index(so_far[last - back as usize])
    });
    let earlier = earlier.filter(|&index| range.contains(index));
    // Around an anchor, every order of magnitude of the distance is as likely as any other.
    let widest = u64::from(range.size().ilog2()) + 1;
    let near = part(32, widest + 1);
    let mode = word & 7;
    let end = select(word >> 3 & 1 == 1, range.high, range.low);
    let is_beside = earlier.is_some() & (3..=4).contains(&mode);
    let anchor = select(is_beside, earlier.unwrap_or(simplest), select(mode == 2, end, simplest));
    let reach = select(is_beside | (mode <= 2), near, widest);
    let reach = (1 << reach) - 1;
    between(rng, range.low.max(anchor - reach), range.high.min(anchor + reach))
}

/// Below 2^64 values this scales one word, which reaches each, and none more than twice as often
/// as another.
#[inline]
pub fn between(rng: &mut Pcg64Mcg, low: i128, high: i128) -> i128 {
    match u64::try_from(high - low) {
        Ok(width) => {
            let word = u128::from(rng.random::<u64>());
            low + ((word * u128::from(width) + word) >> 64) as i128
        }
        Err(_) => rng.random_range(low..=high),
    }
}

/// Cases in which each value is uniform over the points of its range, which for floats are mostly tiny.
pub fn uniform(domain: &Domain, seed: u64) -> impl Iterator<Item = Case> {
    drawn(domain, seed, |rng, range| rng.random_range(range.low..=range.high))
}

/// The same, but a float is uniform by its value, between the finite ends of its range.
pub fn spread(domain: &Domain, seed: u64) -> impl Iterator<Item = Case> {
    drawn(domain, seed, |rng, range| {
        let Some(width) = range.grid.width() else {
            return rng.random_range(range.low..=range.high);
        };
        let ([low, high], share) =
            ([range.low, range.high].map(|end| width.at(end as i64)), rng.random::<f64>());
        range.clamp(range.grid.nearest_to(low * (1.0 - share) + high * share))
    })
}

/// The cases end only if the fields leave each other no room.
fn drawn(
    domain: &Domain,
    seed: u64,
    draw: fn(&mut Pcg64Mcg, domain::Range) -> i128,
) -> impl Iterator<Item = Case> {
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    std::iter::from_fn(move || {
        let mut case = Case::new();
        let mut pick = |span: &Span, _: &[Decimal]| Some(draw(&mut rng, span.range));
        let make = |_| domain.build_in(&mut case, None, &mut pick);
        retry(ATTEMPTS * 100, 10 * MAX_WORK, make).then_some(case)
    })
}
