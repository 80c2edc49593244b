//! A game in which both sides play perfectly.

use counterplay_core::euclid::oracle::golden_rule;
use rug::Integer;

use super::Winner;
use crate::problem::{Fallible, refuse};

/// The text grows with the square of the digits, and is then up to 20 MB.
const MAX_BITS: u32 = 3322;

/// The answer, and then a line for each move.
pub fn perfect_game(winner: Winner, a: Integer, b: Integer) -> Fallible<String> {
    let (mut small, mut large) = if a < b { (a, b) } else { (b, a) };
    if large.significant_bits() > MAX_BITS {
        refuse!("--explain takes numbers of up to 1,000 digits");
    }
    let (mut text, mut is_first) = (winner.show(golden_rule(&large, &small)), true);
    while small > 0 {
        let (mut times, mut left) = large.clone().div_rem(small.clone());
        // If the largest multiple leaves a won position, the next leaves only the move to it.
        if left > 0 && times > 1 && golden_rule(&small, &left) {
            times -= 1;
            left += &small;
        }
        text += &format!("\n  {} takes {times} × {small} from {large}", winner.name(is_first));
        (small, large) = if left < small { (left, small) } else { (small, left) };
        text += &format!(", leaving {large} {small}");
        is_first = !is_first;
    }
    Ok(text)
}
