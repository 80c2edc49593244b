//! Bareiss's fraction-free elimination, which suits small components, lines and huge entries.
//!
//! Once the columns up to k are eliminated, a row is kept as its true value times pivot k, the
//! leading minor that ends there. Each entry is then a minor too (Sylvester's identity), so every
//! division is exact. A row is rescaled only by the steps that change it. On a line of states,
//! that leaves only products of a long number and a short one.

use std::mem::take;

use rug::Integer;

use super::meter::{Meter, Metered, memory_cost, product_cost, words};
use super::system::{Fractions, System, bits};

pub fn solve(system: &System, meter: &mut Meter) -> Metered<Fractions> {
    let shortcuts = shortcuts(system);
    let mut reduced = eliminate(system, &shortcuts, meter)?;
    let size = reduced.len();
    // By Cramer's rule the determinant, which is the last pivot, is a common denominator.
    let denominator = reduced[size - 1][0].clone();
    let mut x = Fractions { numerators: vec![Integer::new(); size], denominator };
    for unknown in (0..size).rev() {
        let row = take(&mut reduced[unknown]);
        let (mut numerator, divisor) = if let Some((equation, term)) = shortcuts[unknown] {
            let equation = &system.equations[equation];
            let others = equation.terms.iter().filter(|term| term.0 != unknown);
            let others = others.map(|(column, coefficient)| (*column, coefficient));
            (x.residual(&equation.constant, others, meter)?, &equation.terms[term].1)
        } else {
            let others = system.pattern.upper(unknown).iter().copied().zip(&row[1..]);
            (x.residual(&row[row.len() - 1], others, meter)?, &row[0])
        };
        meter.quotient(&numerator, divisor)?;
        numerator.div_exact_mut(divisor);
        meter.release(room(&row));
        meter.hold(room(std::slice::from_ref(&numerator)))?;
        x.numerators[unknown] = numerator;
    }
    Ok(x)
}

/// For each unknown, an equation of the system in which it is the first, if there is one, and
/// its place among the terms. Back substitution prefers that to the long numbers of a reduced row.
fn shortcuts(system: &System) -> Vec<Option<(usize, usize)>> {
    let mut shortcuts = vec![None; system.equations.len()];
    for (row, equation) in system.equations.iter().enumerate() {
        let columns = equation.terms.iter().map(|term| term.0);
        let (first, term) = columns.zip(0..).min().expect("an equation has a diagonal");
        shortcuts[first] = Some((row, term));
    }
    shortcuts
}

/// The reduced rows: each has its pivot, its entries in the upper columns, and its constant.
/// A row that has a shortcut is emptied as soon as no later row needs it.
fn eliminate(
    system: &System,
    shortcuts: &[Option<(usize, usize)>],
    meter: &mut Meter,
) -> Metered<Vec<Vec<Integer>>> {
    let (pattern, size) = (&system.pattern, system.equations.len());
    let mut last_uses: Vec<usize> = (1..=size).collect();
    for row in 0..size {
        pattern.lower(row).iter().for_each(|&earlier| last_uses[earlier] = row);
    }
    let mut reduced: Vec<Vec<Integer>> = Vec::with_capacity(size);
    // The row in hand, by column, with its constant last.
    let mut entries = vec![Integer::new(); size + 1];
    for (row, equation) in system.equations.iter().enumerate() {
        equation.terms.iter().for_each(|term| entries[term.0].clone_from(&term.1));
        entries[size].clone_from(&equation.constant);
        let mut scaled_by = None;
        for (step, remaining) in steps(system, row) {
            let factor = take(&mut entries[step]);
            if factor == 0 && step + 1 < row {
                continue;
            }
            let (pivot, others) = reduced[step].split_first().expect("the row is still kept");
            let longest = 2 * words(pivot) + words(equation.diagonal());
            meter.reserve(longest * remaining.len() as u64)?;
            for &column in remaining.iter().chain([&size]) {
                meter.product(&entries[column], pivot)?;
                entries[column] *= pivot;
            }
            if factor != 0 {
                for (&column, other) in pattern.upper(step).iter().chain([&size]).zip(others) {
                    meter.product(&factor, other)?;
                    entries[column] -= &factor * other;
                }
            }
            if let Some(divisor) = scaled_by.replace(pivot) {
                for &column in remaining.iter().chain([&size]) {
                    meter.quotient(&entries[column], divisor)?;
                    entries[column].div_exact_mut(divisor);
                }
            }
        }
        let columns = [&row].into_iter().chain(pattern.upper(row)).chain([&size]);
        reduced.push(columns.map(|&column| take(&mut entries[column])).collect());
        meter.hold(room(&reduced[row]))?;
        for (step, _) in steps(system, row) {
            if last_uses[step] == row && shortcuts[step].is_some() {
                meter.release(room(&take(&mut reduced[step])));
            }
        }
    }
    Ok(reduced)
}

/// The earlier rows that a row is reduced by, each with the columns that remain after it. The
/// last is always the row just before, since its pivot is the scale of the finished row.
fn steps(system: &System, row: usize) -> impl Iterator<Item = (usize, &[usize])> {
    let (lower, columns) = (system.pattern.lower(row), system.pattern.columns(row));
    let last = row.checked_sub(1).filter(|before| lower.last() != Some(before));
    let steps = lower.iter().enumerate().map(|(place, &step)| (step, &columns[place + 1..]));
    steps.chain(last.map(|step| (step, &columns[lower.len()..])))
}

/// The words that some numbers take up, with their headers.
fn room(numbers: &[Integer]) -> u64 {
    numbers.iter().map(|number| 4 + number.capacity() as u64 / 64).sum()
}

/// The work of `solve`, if each pivot is as large as the product of the diagonal up to it.
pub fn estimate(system: &System) -> u64 {
    let mut total_bits = 0;
    let pivots = Vec::from_iter(system.equations.iter().map(|equation| {
        total_bits += bits(equation.diagonal());
        total_bits.div_ceil(64)
    }));
    let constant = system.constant_bits() / 64;
    let numerator = total_bits.div_ceil(64) + constant;
    let mut total = 0u128;
    let mut add = |count: usize, cost: u64| total += count as u128 * u128::from(cost);
    for (row, shortcut) in shortcuts(system).into_iter().enumerate() {
        let mut entry = words(system.equations[row].diagonal());
        for (step, remaining) in steps(system, row) {
            add(3 * remaining.len(), product_cost(pivots[step], entry));
            add(3, product_cost(pivots[step] + constant, entry));
            entry = pivots[step];
        }
        let (terms, coefficient) = match shortcut.map(|(at, _)| &system.equations[at]) {
            Some(equation) => (equation.terms.len(), words(equation.diagonal())),
            None => (system.pattern.upper(row).len() + 1, pivots[row]),
        };
        add(terms + 1, product_cost(numerator, coefficient));
        add(1, memory_cost(numerator));
    }
    total.try_into().unwrap_or(u64::MAX)
}
