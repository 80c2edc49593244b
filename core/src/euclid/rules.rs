//! The rules, and nothing that follows from them.

use crate::exact::minimax::Game;

/// Two numbers, in no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    large: u64,
    small: u64,
}

impl Position {
    pub fn new(a: u64, b: u64) -> Self {
        Self { large: a.max(b), small: a.min(b) }
    }

    pub fn large(self) -> u64 {
        self.large
    }

    pub fn small(self) -> u64 {
        self.small
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Euclid;

impl Game for Euclid {
    type Position = Position;

    /// The largest multiple comes first: a search then finds a win early, where there is one.
    fn moves(&self, from: Position) -> impl Iterator<Item = Position> {
        let Position { large, small } = from;
        let multiples = large.checked_div(small).unwrap_or(0);
        (0..multiples)
            .rev()
            .map(move |less_one| Position::new(large - (less_one + 1) * small, small))
    }
}
