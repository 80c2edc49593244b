//! Changes to a case. They go through the shapes, so the result is always valid.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

use super::columns::Columns;
use crate::domain::{self, Case, Decimal, Domain, Role};

/// `None` if it has nothing to work on. The second columns are those of another case.
pub type Mutation = fn(&mut Columns, &Columns, &mut Pcg64Mcg) -> Option<()>;

/// For small cases, each as often as it should come up.
pub const OF_SMALL: &[Mutation] =
    &[nudge, nudge, nudge, nudge, push_to_ends, relate, rearrange, repaint, resize, splice];
/// Most other changes would undo the likeness of two lists.
pub const OF_PAIRS: &[Mutation] = &[relate];
/// One value more or less does not make a long case slower, but a single number may.
pub const OF_LARGE: &[Mutation] =
    &[nudge_single, nudge_single, rearrange, repaint, repaint, repaint, splice];

/// A mutation with nothing to work on is drawn again, up to so often.
const DRAWS: usize = 16;
/// The most that a length grows in one step.
const LONGEST_STEP: i128 = 12;

/// The first parent after one to three mutations, unless those leave it as it was.
pub fn mutant(
    domain: &Domain,
    parents: [&[Decimal]; 2],
    mutations: &[Mutation],
    rng: &mut Pcg64Mcg,
) -> Option<Case> {
    let (mut own, other) = (Columns::of(domain, parents[0])?, Columns::of(domain, parents[1])?);
    let wanted = *[1, 1, 2, 3].choose(rng)?;
    let applied = (0..DRAWS).filter_map(|_| mutations.choose(rng)?(&mut own, &other, rng));
    (applied.take(wanted).count() > 0).then(|| own.build())?.filter(|case| case != parents[0])
}

/// An index near `index`: by a few units, by a part of itself, or by a power of 2.
pub fn nudged(index: i128, range: domain::Range, rng: &mut Pcg64Mcg) -> i128 {
    let step = match rng.random_range(0..8) {
        0..3 => rng.random_range(1..=3),
        3..5 => rng.random_range(0..=index.abs() / 4) + 1,
        5 => rng.random_range(0..=index.abs()) + 1,
        6 => index.abs() / rng.random_range(1..=2) + i128::from(index == 0),
        _ => 1 << rng.random_range(0..=range.size().ilog2().min(120)),
    };
    range.clamp(if rng.random() { index.saturating_add(step) } else { index.saturating_sub(step) })
}

/// Moves one value a little, or next to another one of the case.
fn nudge(own: &mut Columns, _: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let free = own.free();
    let (field, other) = (*free.choose(rng)?, *free.choose(rng)?);
    let (range, at) = (own.extent(field), rng.random_range(0..own.values[field].len()));
    let is_copy = range.grid == own.extent(other).grid && rng.random_ratio(1, 4);
    let from = if is_copy { *own.values[other].choose(rng)? } else { own.values[field][at] };
    own.values[field][at] = if is_copy && rng.random() { from } else { nudged(from, range, rng) };
    Some(())
}

/// Gives a field that has one value, which may be a length, any other.
fn nudge_single(own: &mut Columns, _: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let mut singles = [own.free(), own.lengths()].concat();
    singles.retain(|&field| own.values[field].len() == 1);
    let field = *singles.choose(rng)?;
    let range = own.extent(field);
    let choices = [range.high, any_size(range, rng), nudged(own.values[field][0], range, rng)];
    own.values[field][0] = *choices.choose(rng)?;
    Some(())
}

/// Puts some fields at their ends, and leaves the others.
fn push_to_ends(own: &mut Columns, _: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let free = Some(own.free()).filter(|free| free.len() > 1)?;
    let kept = *free.choose(rng)?;
    for field in free.into_iter().filter(|&field| field != kept) {
        let domain::Range { low, high, .. } = own.extent(field);
        if let Some(end) = [None, Some(low), Some(high)].choose(rng)? {
            own.values[field].fill(*end);
        }
    }
    Some(())
}

/// Makes one array or word a copy of another, and mostly rearranges it.
fn relate(own: &mut Columns, _: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let mut arrays = own.free();
    arrays.retain(|&field| !own.field(field).is_single());
    let [from, to] = arrays.sample_array(rng)?;
    (own.extent(from).grid == own.extent(to).grid).then_some(())?;
    let length_of = |field: usize| {
        let is_unwritten = field > 0 && own.field(field - 1).usage.role == Role::Length;
        let named = own.field(field).depends_on().find(|&named| own.domain.gives_length(named));
        named.or(is_unwritten.then(|| field - 1))
    };
    let lengths = length_of(from).zip(length_of(to));
    // Most known cases are too short, or too even, for an order to matter.
    if let Some((length, _)) = lengths.filter(|_| rng.random_ratio(2, 3)) {
        let count = rng.random_range(2..=2 * LONGEST_STEP);
        own.values[length] = vec![count];
        own.values[from] = drawn(own.extent(from), count as usize, rng);
    }
    lengths.iter().for_each(|&(from, to)| own.values[to] = own.values[from].clone());
    own.values[to] = own.values[from].clone();
    (0..rng.random_range(0..=2)).for_each(|_| reorder(&mut own.values[to], rng));
    Some(())
}

fn rearrange(own: &mut Columns, _: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let field = *own.lists().choose(rng)?;
    reorder(&mut own.values[field], rng);
    Some(())
}

fn reorder(values: &mut [i128], rng: &mut Pcg64Mcg) {
    let part = stretch(values.len(), rng);
    let (part, first) = (&mut values[part.clone()], rng.random_range(0..part.len()));
    match rng.random_range(0..7) {
        0 | 1 => part.swap(first, rng.random_range(0..part.len())),
        2 => part.swap(first, (first + 1) % part.len()),
        3 => part.reverse(),
        4 => part.rotate_left(first),
        5 => part.sort_unstable(),
        _ => part.shuffle(rng),
    }
}

/// Gives a stretch of one list new values: all equal, or drawn afresh.
fn repaint(own: &mut Columns, _: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let field = *own.lists().choose(rng)?;
    let (range, values) = (own.extent(field), &mut own.values[field]);
    let (part, present) = (stretch(values.len(), rng), *values.choose(rng)?);
    match [None, None, Some(present), Some(range.low), Some(range.high)].choose(rng)? {
        Some(index) => values[part].fill(*index),
        None => values[part.clone()].copy_from_slice(&drawn(range, part.len(), rng)),
    }
    Some(())
}

/// Changes a length. What a list gains repeats its start.
fn resize(own: &mut Columns, _: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let field = *own.lengths().choose(rng)?;
    let at = rng.random_range(0..own.values[field].len());
    own.values[field][at] += *[-1, 1, rng.random_range(1..=LONGEST_STEP)].choose(rng)?;
    Some(())
}

/// Takes one field from the other case, or the second half of every list.
fn splice(own: &mut Columns, other: &Columns, rng: &mut Pcg64Mcg) -> Option<()> {
    let (field, lists) = (*other.free().choose(rng)?, other.lists());
    if lists.is_empty() || rng.random() {
        own.values[field].clone_from(&other.values[field]);
        return Some(());
    }
    for field in lists {
        let (values, others) = (&mut own.values[field], &other.values[field]);
        values.truncate(values.len() / 2);
        values.extend(&others[others.len() / 2..]);
    }
    Some(())
}

/// All of so many places, a start, an end, or a part between. It is never empty.
fn stretch(length: usize, rng: &mut Pcg64Mcg) -> Range<usize> {
    let first = if rng.random() { 0 } else { rng.random_range(0..length) };
    first..if rng.random() { length } else { rng.random_range(first..length) + 1 }
}

/// Each order of magnitude above the simplest value is as likely.
fn any_size(range: domain::Range, rng: &mut Pcg64Mcg) -> i128 {
    let reach = 1i128 << rng.random_range(0..=range.size().ilog2().min(120) + 1);
    range.clamp(range.simplest() + rng.random_range(0..=reach))
}

/// Values from a window of any width, which for letters and small numbers gives repeats.
fn drawn(range: domain::Range, count: usize, rng: &mut Pcg64Mcg) -> Vec<i128> {
    let high = any_size(range, rng).max(range.clamp(range.simplest() + 1));
    let low = if rng.random() { range.simplest() } else { range.clamp(-high) };
    (0..count).map(|_| rng.random_range(low.min(high)..=high)).collect()
}
