//! Edges for many values of one field: those of an array, a word, a grid or a column.

use itertools::Itertools;

use crate::domain::{Decimal, Field, Range, Span, fingerprint};

/// Which of a field's values is being chosen.
#[derive(Clone, Copy)]
pub struct Element {
    pub nth: i128,
    pub count: i128,
    /// The columns of a grid. Anything else is one row.
    pub columns: i128,
    /// Two neighbouring values, for patterns that need only two. No condition counts such letters.
    pub two: [i128; 2],
}

/// The index of an element. It is clamped afterwards, and made distinct or sorted if it must be.
pub type Pattern = fn(Range, Element) -> i128;

impl Element {
    /// `None` for a field that has only one value.
    pub fn of(field: &Field, span: &Span, so_far: &[Decimal]) -> Option<Self> {
        let [nth, count, columns] = if field.is_array() {
            [so_far.len() - span.start, span.positions().len(), span.columns]
        } else {
            span.place.row().map(|[row, rows]| [row, rows, rows])?
        };
        let (range, counted) = (span.range, &field.usage.counted);
        let is_free = |index: &i128| {
            counted.is_empty() || !counted.contains(&range.grid.value(*index).whole())
        };
        let least = range.simplest();
        let two = (least..=range.high).filter(is_free).next_array().unwrap_or([least, least + 1]);
        Some(Self { nth: nth as i128, count: count as i128, columns: columns as i128, two })
    }

    fn either(self, is_second: bool) -> i128 {
        self.two[usize::from(is_second)]
    }

    /// Its row and column, and the last of each.
    fn cell(self) -> [i128; 4] {
        let Self { nth, count, columns, .. } = self;
        [nth / columns, nth % columns, count / columns - 1, columns - 1]
    }

    fn scatter(self, below: u128) -> i128 {
        (u128::from(fingerprint(self.nth)) % below) as i128
    }

    fn mirrored(self) -> Self {
        Self { nth: self.nth.min(self.count - 1 - self.nth), ..self }
    }

    fn thue_morse(self) -> bool {
        self.nth.count_ones() % 2 == 1
    }

    /// Every other row is a wall, with a gap at each end in turn.
    fn is_snake_wall(self) -> bool {
        let [row, column, _, last] = self.cell();
        row % 2 == 1 && column != if row % 4 == 1 { last } else { 0 }
    }

    /// Every other ring is a wall, with a gap near each of two corners in turn.
    fn is_ring_wall(self) -> bool {
        let [row, column, bottom, right] = self.cell();
        let ring = row.min(column).min(bottom - row).min(right - column);
        let gap = if ring % 4 == 1 { [bottom - ring, right - ring - 1] } else { [ring, ring + 1] };
        ring % 2 == 1 && [row, column] != gap
    }
}

fn step(range: Range, at: Element) -> i128 {
    (range.high - range.low) / (at.count - 1).max(1) * at.nth
}

const NUMBERS: [Pattern; 18] = [
    |range, _| range.high,
    |range, _| range.low,
    |range, _| range.simplest(),
    |range, at| range.simplest() + at.nth,
    |range, at| range.simplest() + at.count - 1 - at.nth,
    |range, at| range.simplest() - 1 - at.scatter(9),
    |range, at| if at.nth % 2 == 0 { range.high } else { range.low },
    |range, at| range.low + step(range, at),
    |range, at| range.high - step(range, at),
    |range, _| range.simplest() + 1,
    |range, at| if at.nth == at.count - 1 { range.high } else { range.low },
    |range, at| if at.nth == 0 { range.high } else { range.low },
    |range, at| if at.scatter(2) == 0 { range.high } else { range.low },
    |range, at| range.simplest() + at.mirrored().nth,
    // One long cycle.
    |range, at| range.simplest() + (at.nth + 1) % at.count,
    // Nearly sorted.
    |range, at| range.simplest() + if at.scatter(16) == 0 { at.nth + 2 } else { at.nth },
    // A saw, and halves that are each sorted.
    |range, at| range.simplest() + at.nth % (at.count.isqrt() + 1),
    |range, at| range.simplest() + 2 * at.nth % (at.count | 1),
];

const WORDS: [Pattern; 12] = [
    |_, at| at.two[0],
    |_, at| at.either(at.thue_morse()),
    |_, at| at.either(!at.thue_morse()),
    |_, at| at.either(at.nth % 2 == 1),
    |range, at| range.low + at.mirrored().scatter(range.size()),
    |_, at| at.either(at.nth == at.count - 1),
    |range, _| range.high,
    |range, at| range.low + at.nth % range.size() as i128,
    |_, at| at.either(2 * at.nth >= at.count),
    |_, at| at.either(at.nth % 3 == 2),
    |_, at| at.either(at.nth == at.count / 2),
    |range, at| range.high - at.nth * range.size() as i128 / at.count,
];

/// Either value may be the wall.
const GRIDS: [Pattern; 8] = [
    |_, at| at.either(at.is_snake_wall()),
    |_, at| at.either(!at.is_snake_wall()),
    |_, at| at.either(at.is_ring_wall()),
    |_, at| at.either(!at.is_ring_wall()),
    |_, at| at.either((at.cell()[0] + at.cell()[1]) % 2 == 1),
    |_, at| at.either(at.scatter(8) == 0),
    |_, at| at.either(at.scatter(8) != 0),
    |_, at| at.two[1],
];

/// The patterns that suit a field, the most telling first.
pub fn of(field: &Field) -> Vec<Pattern> {
    let grids = if field.is_grid() { &GRIDS[..] } else { &[] };
    if field.extent.grid.is_letters() { [grids, &WORDS] } else { [&NUMBERS, grids] }.concat()
}
