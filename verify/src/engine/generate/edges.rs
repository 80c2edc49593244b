//! Cases at the edges that any domain has, whatever the problem.

use itertools::{Itertools, iproduct};

use super::{big_integers, floats};
use crate::domain::{Case, Domain, Field, Grid, Range, Role, Span, fingerprint};

/// The most combinations of ends for one domain. More would starve the other strategies.
const MAX_COMBINATIONS: usize = 4096;

/// The most fields that are tried, each in turn, at round numbers.
const MAX_ROUND_FIELDS: usize = 6;

/// Thousands of longer cases would fill the memory. The edges for arrays cover those.
const LONGEST_CASE: usize = 256;

/// The most that a length grows on the ladder.
const LONGEST_RUNG: i128 = 100;

/// The work that failed searches for edges of one kind may take: this much, and more for each success.
const WASTED_WORK: u64 = 1_000_000;
const WASTE_FOR_A_CASE: u64 = 100_000;

/// Ways to pick an index from a range, the most telling first.
const ENDS: [fn(Range) -> i128; 8] = [
    |range| range.low,
    |range| range.high,
    |range| range.low + 1,
    |range| range.high - 1,
    middle,
    |range| range.simplest(),
    |range| range.simplest() + 1,
    |range| range.low + 2,
];

/// The edges of the domain at each number of decimals, with those that `own` adds, each once.
/// Arrays are short here, and all of one value.
///
/// The kinds of edge take turns, and each is shuffled, so that a slow program meets all kinds.
pub fn of(domain: &Domain, own: impl Fn(&Domain) -> Vec<Case>) -> Vec<Case> {
    let short = domain.with_short_arrays(2);
    if short.longest_case() > LONGEST_CASE {
        return Vec::new();
    }
    let mut kinds = Vec::new();
    for (step, level) in short.levels().iter().enumerate() {
        kinds.push(own(level).into_iter().filter(|case| level.contains(case)).collect());
        kinds.extend((short.width().is_none() || is_telling(level, &short)).then(|| ends(level)));
        // Round numbers are for whole fields, which one more decimal does not change.
        kinds.extend((step < 2).then(|| round_numbers(level)));
    }
    kinds.extend(short.width().map(|_| of_floats(&short)).into_iter().flatten());
    kinds.extend(big_integers::edges(domain));
    let turns = kinds.into_iter().flat_map(|mut kind: Vec<Case>| {
        kind.sort_by_cached_key(|case| fingerprint(case));
        kind.into_iter().dedup().enumerate()
    });
    turns.sorted_by_key(|(turn, _)| *turn).map(|(_, case)| case).unique().collect()
}

/// Whether a level of a domain is one of the few that are worth a costly look. Neighbouring
/// levels of many decimals differ little.
pub fn is_telling(level: &Domain, domain: &Domain) -> bool {
    let grid = |field: &Field| field.extent.grid;
    let grids = || level.fields().iter().map(grid);
    let places = grids().map(|grid| if let Grid::Places(places) = grid { places } else { 0 });
    let is_finest = grids().eq(domain.fields().iter().map(grid));
    is_finest || [0, 1, 2, 4, 8].contains(&places.max().unwrap_or(0))
}

/// A case of each magnitude, from the least up, which shows where a brute force gives out.
/// Numbers grow fourfold at each step, and lengths twofold.
pub fn ladder(domain: &Domain) -> Vec<Case> {
    let short = domain.with_short_arrays(LONGEST_RUNG).with_lengths_up_to(i128::MAX / 2);
    let bits = short.fields().iter().map(|field| field.extent.size().ilog2()).max().unwrap_or(0);
    let rung = |step: u32| {
        short.build(|span, so_far| {
            let half = 1i128 << if short.gives_length(span.field) { step } else { 2 * step };
            let jitter = i128::from(fingerprint((step, so_far.len()))) % half;
            Some(span.range.clamp(span.range.simplest() + half + jitter))
        })
    };
    let rungs = (1..=bits / 2 + 1).filter(|_| short.longest_case() <= 1 << 16);
    rungs.filter_map(rung).dedup().collect()
}

/// Makes cases until it is plain that the domain's conditions turn nearly all of them away.
struct Builder<'a> {
    domain: &'a Domain,
    work_left: u64,
}

impl<'a> Builder<'a> {
    fn new(domain: &'a Domain) -> Self {
        Self { domain, work_left: WASTED_WORK }
    }

    fn build(&mut self, pick: impl Fn(&Span) -> i128) -> Option<Case> {
        let left = Some(self.work_left).filter(|&left| left > 0)?;
        let mut case = Case::new();
        let attempt = self.domain.build_in(&mut case, None, |span, _| Some(pick(span)));
        self.work_left = if attempt.is_made {
            left + WASTE_FOR_A_CASE
        } else {
            left.saturating_sub(attempt.work)
        };
        attempt.is_made.then_some(case)
    }

    /// The case with some fields at these indices, and the rest picked so.
    fn pinned(&mut self, pins: &[(usize, i128)], rest: fn(Range) -> i128) -> Option<Case> {
        self.build(|span| {
            let pin = pins.iter().find(|(field, _)| *field == span.field);
            pin.map_or_else(|| rest(span.range), |(_, index)| *index)
        })
    }
}

/// The product of every field's ends and their neighbours. With many fields, each has fewer.
fn ends(domain: &Domain) -> Vec<Case> {
    let fields = domain.fields().len();
    // A search for a case that meets a condition takes a while.
    let most = if domain.has_conditions() { MAX_COMBINATIONS / 8 } else { MAX_COMBINATIONS };
    let fits = |each: &usize| each.saturating_pow(fields as u32) <= most;
    let each = (2..=ENDS.len()).take_while(fits).last().unwrap_or(2);
    let choices = domain.fields().iter().map(|field| {
        let picks = ENDS[..each].iter();
        if field.depends_on().next().is_some() {
            return picks.collect_vec();
        }
        picks.unique_by(|pick| field.extent.clamp(pick(field.extent))).collect()
    });
    let mut builder = Builder::new(domain);
    let all = choices.multi_cartesian_product().take(most);
    all.filter_map(|ends| builder.build(|at| at.range.clamp(ends[at.field](at.range)))).collect()
}

fn middle(range: Range) -> i128 {
    let end = |index| range.grid.value(index).to_rational();
    range.grid.nearest(&((end(range.low) + end(range.high)) / 2))
}

/// The landmarks of the floating-point fields in combination, and the powers of each in turn while
/// the rest are at 1 or at their largest.
fn of_floats(domain: &Domain) -> [Vec<Case>; 2] {
    let extents = domain.fields().iter().map(|field| field.extent).enumerate();
    let fields = extents.filter_map(|(at, range)| Some((at, range, range.grid.width()?)));
    let fields = fields.take(MAX_ROUND_FIELDS).collect_vec();
    let one: fn(Range) -> i128 = |range| range.clamp(range.grid.nearest_to(1.0));
    let each = (MAX_COMBINATIONS as f64).powf(1.0 / fields.len() as f64) as usize;
    let landmarks = fields.iter().map(|&(at, range, width)| {
        floats::landmarks(range, width).into_iter().take(each).map(move |index| (at, index))
    });
    let powers = fields.iter().flat_map(|&(at, range, width)| {
        iproduct!([at], floats::powers(range, width), [one, ENDS[1]])
    });
    let mut builder = Builder::new(domain);
    let landmarks = landmarks.multi_cartesian_product();
    let landmarks = landmarks.filter_map(|pins| builder.pinned(&pins, one)).collect();
    let powers = powers.filter_map(|(at, index, rest)| builder.pinned(&[(at, index)], rest));
    [landmarks, powers.collect()]
}

/// Powers of 2 and 10 and their neighbours: in one whole field while the rest are at an end or
/// the middle, and in two at once, which gives equal and consecutive numbers.
fn round_numbers(domain: &Domain) -> Vec<Case> {
    let whole = (0..).zip(domain.fields()).filter(|(_, field)| {
        field.extent.grid == Grid::Places(0) && field.usage.role != Role::Index
    });
    let whole = whole.take(MAX_ROUND_FIELDS).collect_vec();
    let powers = [2i128, 10].map(|base| (1..).map_while(move |k| base.checked_pow(k)));
    let powers = powers.into_iter().flatten().sorted().flat_map(|power| [power, -power]);

    let (mut builder, mut cases) = (Builder::new(domain), Vec::new());
    for power in powers {
        let near = whole.iter().filter(|(_, field)| field.extent.clamp(power).abs_diff(power) <= 1);
        let near = near.map(|(position, _)| *position).collect_vec();
        for (&field, offset, rest) in iproduct!(&near, -1..=1, [ENDS[0], ENDS[1], middle]) {
            cases.extend(builder.pinned(&[(field, power + offset)], rest));
        }
        for ((&a, &b), i, j) in iproduct!(near.iter().tuple_combinations(), -1..=1, -1..=1) {
            cases.extend(builder.pinned(&[(a, power + i), (b, power + j)], middle));
        }
    }
    cases
}
