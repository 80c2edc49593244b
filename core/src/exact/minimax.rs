//! Memoized minimax for two-player games without draws.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The rules of a game in which two players move in turn, with the same moves open to both.
pub trait Game {
    type Position: Clone + Eq + Hash;

    /// Every position one move away. The order changes only how much work a search takes.
    fn moves(&self, from: Self::Position) -> impl Iterator<Item = Self::Position>;

    /// Whether a player who has no move has won. Under the usual rule they have lost.
    fn stuck_player_wins(&self, _position: &Self::Position) -> bool {
        false
    }
}

/// The search ran out of its budget, so it says nothing about the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search ran out of its budget")]
pub struct Unjudged;

/// A search that remembers every position it has settled.
#[derive(Debug)]
pub struct Minimax<G: Game> {
    game: G,
    settled: FxHashMap<G::Position, bool>,
}

impl<G: Game> Minimax<G> {
    pub fn new(game: G) -> Self {
        Self { game, settled: FxHashMap::default() }
    }

    /// How many positions it has settled.
    pub fn remembered(&self) -> usize {
        self.settled.len()
    }

    /// Forgets all settled positions.
    pub fn clear(&mut self) {
        self.settled.clear();
    }

    /// Whether the player to move wins with perfect play, looking at no more than `budget` moves.
    ///
    /// The stack is on the heap, so depth is limited by the budget alone. A game that can repeat
    /// a position exhausts the budget when the search meets the cycle.
    pub fn mover_wins(&mut self, start: G::Position, mut budget: u64) -> Result<bool, Unjudged> {
        let Self { game, settled } = self;
        if let Some(&wins) = settled.get(&start) {
            return Ok(wins);
        }
        let open = |position: G::Position| Frame {
            wins: game.stuck_player_wins(&position),
            moves: game.moves(position.clone()),
            position,
        };
        let mut frame = open(start);
        let mut parents = Vec::with_capacity(32);
        loop {
            if let Some(next) = frame.moves.next() {
                budget = budget.checked_sub(1).ok_or(Unjudged)?;
                let Some(&opponent_wins) = settled.get(&next) else {
                    parents.push(std::mem::replace(&mut frame, open(next)));
                    continue;
                };
                frame.wins = !opponent_wins;
                if opponent_wins {
                    continue;
                }
            }
            // The frame is settled. A loss settles its parent too, as a win.
            loop {
                let wins = frame.wins;
                settled.insert(frame.position, wins);
                let Some(parent) = parents.pop() else { return Ok(wins) };
                frame = parent;
                frame.wins = !wins;
                if wins {
                    break;
                }
            }
        }
    }
}

struct Frame<Position, Moves> {
    position: Position,
    moves: Moves,
    /// The outcome if `moves` has nothing more to give.
    wins: bool,
}
