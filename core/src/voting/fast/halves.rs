//! For few players with large weights: the coalitions of each half of the others, matched up.

use itertools::Itertools;

use super::{Cost, Reduced, Swings, Wanted};

/// With no more players than this, the counts fit in a word.
const MAX_PLAYERS: usize = 60;

pub fn cost(game: &Reduced) -> Cost {
    let players = game.weights.len();
    if players > MAX_PLAYERS {
        return Cost { work: u128::MAX, bytes: u128::MAX };
    }
    let coalitions = 1u128 << (players / 2);
    Cost { work: coalitions * (2 * players * players) as u128, bytes: coalitions * 128 }
}

pub fn swings(game: &Reduced, _: Wanted) -> Swings {
    let of_weight = |(player, &weight): (usize, &u128)| {
        let mut others = game.weights.clone();
        others.remove(player);
        let (first, second) = others.split_at(others.len() / 2);
        let mut counts = vec![0u64; game.weights.len()];
        let mut in_window = vec![0; second.len() + 1];
        let partners = coalitions(second);
        let (mut entering, mut leaving) = (partners.iter().peekable(), partners.iter().peekable());
        // As the first part gets lighter, the partners with which it is swung get heavier.
        for (own, size) in coalitions(first).into_iter().rev() {
            let loses = |more: u128| own + more < game.quota;
            while let Some((_, size)) = entering.next_if(|(other, _)| loses(*other)) {
                in_window[*size] += 1;
            }
            while let Some((_, size)) = leaving.next_if(|(other, _)| loses(other + weight)) {
                in_window[*size] -= 1;
            }
            counts[size..].iter_mut().zip(&in_window).for_each(|(count, more)| *count += more);
        }
        (weight, counts.into_iter().map(Into::into).collect())
    };
    game.weights.iter().enumerate().dedup_by(|a, b| a.1 == b.1).map(of_weight).collect()
}

/// The weight and size of every coalition, lightest first.
fn coalitions(weights: &[u128]) -> Vec<(u128, usize)> {
    weights.iter().fold(vec![(0, 0)], |without, player| {
        let with = without.iter().map(|&(weight, size)| (weight + player, size + 1));
        without.iter().copied().merge_by(with, |a, b| a.0 <= b.0).collect()
    })
}
