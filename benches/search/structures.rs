//! The time that common data structures take on given values, counted in their steps.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use crate::simulation::LIMIT;

/// One step of a search through memory, in a compiled program and in CPython.
const STEP: Duration = Duration::from_nanos(10);
const SLOW_STEP: Duration = Duration::from_nanos(100);

/// A table with chains, whose hash of an integer is the integer, and whose sizes are GCC's.
pub fn chained_table(keys: &[i128]) -> Duration {
    let mut sizes =
        [13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933]
            .into_iter();
    let (mut chains, mut present, mut steps) = (vec![0u32], HashSet::new(), 0u32);
    for &key in keys {
        let size = chains.len() as i128;
        steps = steps.saturating_add(chains[(key % size) as usize] / 2);
        if present.insert(key) {
            chains[(key % size) as usize] += 1;
            if present.len() > chains.len()
                && let Some(size) = sizes.next()
            {
                chains = vec![0; size];
                present.iter().for_each(|key| chains[(key % size as i128) as usize] += 1);
            }
        }
    }
    STEP * steps
}

/// A table with open addressing, which probes `run` slots in each place as CPython's do.
pub fn open_table(keys: &[i128], run: usize) -> Duration {
    let (mut slots, mut order, mut time) = (vec![None; 8], Vec::new(), Duration::ZERO);
    let find = |slots: &[Option<i128>], key: i128, time: &mut Duration| {
        let (mask, mut place, mut rest) = (slots.len() - 1, key as usize, key as usize);
        loop {
            place &= mask;
            let end = if place + run <= slots.len() { place + run } else { place + 1 };
            *time += SLOW_STEP;
            if let Some(slot) =
                (place..end).find(|&slot| slots[slot].is_none_or(|other| other == key))
            {
                return slot;
            }
            rest >>= 5;
            place = 5 * place + 1 + rest;
        }
    };
    for &key in keys {
        let slot = find(&slots, key, &mut time);
        order.extend(slots[slot].replace(key).is_none().then_some(key));
        if 3 * order.len() >= 2 * slots.len() {
            slots = vec![None; 2 * slots.len()];
            for &key in &order {
                let slot = find(&slots, key, &mut time);
                slots[slot] = Some(key);
            }
        }
        if time > LIMIT {
            break;
        }
    }
    time
}

/// Hoare's quicksort around the value that `pivot` chooses.
pub fn quicksort(values: &[i128], pivot: fn(&[i128]) -> i128) -> Duration {
    let (mut values, mut time) = (values.to_vec(), Duration::ZERO);
    let mut parts = vec![(0, values.len())];
    while time <= LIMIT
        && let Some((start, end)) = parts.pop()
    {
        let part = &mut values[start..end];
        if part.len() < 2 {
            continue;
        }
        time += SLOW_STEP * part.len() as u32;
        let (pivot, mut left, mut right) = (pivot(part), 0, part.len());
        while left < right {
            left += part[left..].iter().take_while(|&&value| value < pivot).count();
            right -= part[..right].iter().rev().take_while(|&&value| value > pivot).count();
            if left < right {
                part.swap(left, right - 1);
                (left, right) = (left + 1, right - 1);
            }
        }
        parts.extend([(start, start + right), (start + left, end)]);
    }
    time
}

/// Rows of a kind, an earlier row and a value. Kind 1 makes a version from that row's, and kind 2 moves
/// to it, with a step for each level of difference.
pub fn versions(rows: &[i128]) -> Duration {
    let (mut depths, mut current, mut steps) = (HashMap::from([(0, 0u32)]), 0u32, 0u32);
    for (nth, row) in (1..).zip(rows.chunks(3)) {
        let depth = depths[&row[1]];
        if row[0] == 2 {
            steps = steps.saturating_add(std::mem::replace(&mut current, depth).abs_diff(depth));
        }
        depths.insert(nth, depth + u32::from(row[0] == 1));
    }
    STEP * steps
}
