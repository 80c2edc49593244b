//! Counts the losing coalitions of each weight, and of each size if pivots are wanted.
//!
//! All players go into one table. With F(w) the coalitions of weight up to w, those without a
//! player of weight x are F(w) - F(w - x) + F(w - 2x) - …, each term one size smaller. No count
//! reaches 2^players, so counts have a fixed width and may wrap on the way.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Cost, Reduced, Swings, Wanted};

/// Returns the number of rows in the table, and the number of words in a count.
fn shape(game: &Reduced, wanted: Wanted) -> (usize, usize) {
    let mut least = 0;
    let loses = |weight: &&u128| {
        least += **weight;
        least < game.quota
    };
    let sizes = game.weights.iter().take_while(loses).count() + 1;
    (if wanted == Wanted::Swings { 1 } else { sizes }, game.weights.len().div_ceil(64))
}

pub fn cost(game: &Reduced, wanted: Wanted) -> Cost {
    let (rows, width) = shape(game, wanted);
    let words = game.quota.saturating_mul((rows * width) as u128);
    let work = words.saturating_mul(game.weights.len() as u128) / 2;
    Cost { work, bytes: words.saturating_mul(8) }
}

pub fn swings(game: &Reduced, wanted: Wanted) -> Swings {
    let ((rows, width), quota) = (shape(game, wanted), game.quota as usize);
    let mut table: Vec<_> = (0..rows).map(|_| vec![0u64; quota * width]).collect();
    table[0][0] = 1;

    // With light players first, most of the table stays zero for long. `reach` is where each row is not.
    let mut reach = vec![(0, 1)];
    for weight in game.weights.iter().map(|&weight| weight as usize) {
        for size in (0..reach.len()).rev() {
            let (from, to) = (reach[size].0, reach[size].1.min(quota - weight));
            if from >= to {
                continue;
            }
            let (source, shift) = (from * width..to * width, weight * width);
            if wanted == Wanted::Swings {
                add_shifted(&mut table[0][..source.end + shift], shift, width);
                reach[0].1 = to + weight;
            } else {
                let (smaller, larger) = table.split_at_mut(size + 1);
                add(&mut larger[0][source.start + shift..], &smaller[size][source], width);
                reach.resize(reach.len().max(size + 2), (from + weight, 0));
                reach[size + 1].1 = to + weight;
            }
        }
    }
    for row in &mut table {
        for weight in 1..quota {
            let (lighter, rest) = row.split_at_mut(weight * width);
            add(rest, &lighter[(weight - 1) * width..], width);
        }
    }

    let of_weight = |&weight: &u128| {
        let step = usize::from(wanted == Wanted::SwingsAndPivots);
        let sizes = (0..rows.min(game.weights.len()))
            .map(|size| swung(&table, (size, step), weight as usize, width));
        (weight, sizes.collect())
    };
    game.weights.iter().dedup().map(of_weight).collect()
}

/// The coalitions without the player, in row `size`, that lack no more than `weight` of the quota.
/// `step` is how many rows down each term lies.
fn swung(table: &[Vec<u64>], (size, step): (usize, usize), weight: usize, width: usize) -> BigUint {
    let quota = table[0].len() / width;
    let mut sums = [vec![0; width], vec![0; width]];
    for (term, most) in (0..quota).rev().step_by(weight).enumerate() {
        let Some(row) = size.checked_sub(term * step) else { break };
        let up_to = |most: usize| &table[row][most * width..][..width];
        add(&mut sums[term % 2], up_to(most), width);
        if most >= weight {
            add(&mut sums[(term + 1) % 2], up_to(most - weight), width);
        }
    }
    let [plus, minus] =
        sums.map(|words| words.iter().rev().fold(BigUint::ZERO, |sum, &word| (sum << 64) + word));
    let modulus = BigUint::from(1u8) << (64 * width);
    (plus + &modulus - minus) % modulus
}

/// Adds to each count the old one `shift` words before it.
fn add_shifted(row: &mut [u64], shift: usize, width: usize) {
    let mut end = row.len();
    while end > shift {
        let start = (end - shift).max(shift);
        let (before, target) = row.split_at_mut(start);
        add(target, &before[start - shift..end - shift], width);
        end = start;
    }
}

/// Adds the counts of `source` to the first of `target`. The usual widths get loops of their own.
#[inline]
fn add(target: &mut [u64], source: &[u64], width: usize) {
    #[inline(always)]
    fn add_all(target: &mut [u64], source: &[u64], width: usize) {
        for (target, source) in target.chunks_exact_mut(width).zip(source.chunks_exact(width)) {
            let mut carry = false;
            for (word, &other) in target.iter_mut().zip(source) {
                (*word, carry) = word.carrying_add(other, carry);
            }
        }
    }
    match width {
        1 => add_all(target, source, 1),
        2 => add_all(target, source, 2),
        3 => add_all(target, source, 3),
        4 => add_all(target, source, 4),
        _ => add_all(target, source, width),
    }
}
