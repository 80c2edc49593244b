//! Many values of one field in one range: an array, a word or a grid.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::brackets::Brackets;
use super::{Mode, Shape, Span, Walk};
use crate::domain::field::Usage;
use crate::domain::{Decimal, Field, Item, Range};

/// The values of the field at this position.
#[derive(Debug)]
pub struct Array(pub usize);

impl Shape for Array {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        let field = &walk.domain.fields[self.0];
        let span = match &field.lengths[..] {
            [rows, columns] => walk.span(self.0, walk.length(rows)?, walk.length(columns)?)?,
            lengths => walk.span(self.0, 1, walk.length(&lengths[0])?)?,
        };
        walk.visitor.span(&span);
        match walk.mode {
            Mode::Trust => {
                walk.position = walk.values().get(span.positions()).map(|_| span.positions().end)?
            }
            Mode::Repair => repair(walk, &span)?,
            Mode::Prune | Mode::Check => check(walk, &span)?,
        }
        walk.items.push(field.usage.variable?, || array_item(field, &span));
        walk.arrays[self.0] = span.positions();
        if field.usage.is_listed {
            walk.list_array(&span);
        }
        Some(())
    }
}

#[inline]
pub fn array_item(field: &Field, span: &Span) -> Item {
    let row =
        |nth| Item::Row(span.start + nth * span.columns..span.start + (nth + 1) * span.columns);
    if field.is_grid() { Item::List((0..span.rows).map(row).collect()) } else { row(0) }
}

/// A reader would lose a space at an end of a line, or beside another.
fn is_stray_space(span: &Span, values: &[Decimal], at: usize) -> bool {
    let (space, column) = (Decimal::from(b' '), at % span.columns);
    values[at] == space && (column == 0 || column + 1 == span.columns || values[at - 1] == space)
}

/// The number 0 or the digit, if the range has it.
pub fn zero(range: Range) -> Option<Decimal> {
    let zero = Decimal::from(if range.grid.is_letters() { b'0' } else { 0 });
    let index = range.grid.index(zero)?;
    range.contains(index).then(|| range.grid.value(index))
}

/// The value that the rules of a square grid leave for this place, given those before it.
fn forced(usage: &Usage, span: &Span, values: &[Decimal], at: usize) -> Option<Decimal> {
    if !usage.is_symmetric && !usage.has_zero_diagonal {
        return None;
    }
    let (row, column) = (at / span.columns, at % span.columns);
    if row == column && usage.has_zero_diagonal {
        return zero(span.range);
    }
    (row > column && usage.is_symmetric).then(|| values[column * span.columns + row])
}

/// Each value is held to the rules as it comes, which spares a sweep all that would follow it.
fn check(walk: &mut Walk, span: &Span) -> Option<()> {
    let usage = &walk.domain.fields[span.field].usage;
    let has_spaces = walk.domain.fields[span.field].has_space();
    let (mut seen, mut last) = (FxHashSet::default(), None);
    let mut brackets = Brackets::new(span.columns);
    for at in 0..span.positions().len() {
        let value = walk.next(span)?;
        walk.ensure(!usage.is_balanced || brackets.admit(value.whole()), "balanced")?;
        let due = forced(usage, span, &walk.values()[span.start..], at);
        let rule = if at % (span.columns + 1) == 0 { "zero_diagonal" } else { "symmetric" };
        walk.ensure(due.is_none_or(|due| due == value), rule)?;
        walk.ensure(!usage.is_distinct || seen.insert(value), "distinct")?;
        let follows = !usage.is_sorted || last.replace(value).is_none_or(|last| last <= value);
        walk.ensure(follows, "sorted")?;
        let is_stray = has_spaces && is_stray_space(span, &walk.values()[span.start..], at);
        walk.ensure(!is_stray, "single spaces between words")?;
    }
    Some(())
}

fn repair(walk: &mut Walk, span: &Span) -> Option<()> {
    let (usage, range) = (&walk.domain.fields[span.field].usage, span.range);
    span.positions().try_for_each(|_| walk.next(span).map(drop))?;
    let has_spaces = walk.domain.fields[span.field].has_space();
    let values = &mut walk.case()?[span.positions()];
    if usage.is_sorted {
        values.sort_unstable();
    }
    if usage.is_distinct {
        spread(values, range)?;
    }
    let mut brackets = Brackets::new(span.columns);
    for at in 0..values.len() {
        if usage.is_balanced {
            values[at] = brackets.admit_nearest(values[at].whole(), range)?.into();
        }
        values[at] = forced(usage, span, values, at).unwrap_or(values[at]);
    }
    if has_spaces {
        for at in 0..values.len() {
            if is_stray_space(span, values, at) {
                values[at] = range.grid.value(range.high);
                if usage.is_symmetric {
                    values[at % span.columns * span.columns + at / span.columns] = values[at];
                }
            }
        }
        walk.is_patched |= usage.is_sorted || usage.is_distinct;
    }
    Some(())
}

/// Moves equal values apart, and keeps the order of all. So random values become a random
/// permutation, equal ones the identity, and falling ones its reverse.
fn spread(values: &mut [Decimal], range: Range) -> Option<()> {
    (values.len() as u128 <= range.size()).then_some(())?;
    let mut order = values.iter().map(|&value| range.snap(value)).zip(0..).collect_vec();
    order.sort_unstable();
    let (mut least, last) = (range.low, values.len() as i128 - 1);
    for (rank, (index, at)) in (0..).zip(order) {
        let index = index.max(least).min(range.high - (last - rank));
        (values[at], least) = (range.grid.value(index), index + 1);
    }
    Some(())
}
