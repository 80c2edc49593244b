//! Who wins a game, by a search that remembers positions from case to case.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use counterplay_core::exact::minimax::{Game, Minimax};

use super::{Answers, Computed, Oracle};
use crate::domain::{Decimal, Domain};
use crate::engine::{Halt, Summary};
use crate::judge::{BatchInput, locked};

/// The moves that it may look at for one case, unless the options say otherwise.
pub const USUAL_MOVES: u64 = 1_000_000;

/// Past this many positions the memo is cleared, which bounds the memory.
const MAX_REMEMBERED: usize = 1 << 24;

const COST: Duration = Duration::from_micros(20);

/// Which cases it can judge depends on the cases before, so runs repeat only on one thread.
pub struct ByMinimax<G: Game, F> {
    search: Mutex<Minimax<G>>,
    position: F,
    /// The budget of moves, once a case has exceeded it.
    exceeded: OnceLock<u64>,
}

impl<G: Game, F: Fn(&[Decimal]) -> G::Position> ByMinimax<G, F> {
    pub fn new(game: G, position: F) -> Self {
        Self { search: Mutex::new(Minimax::new(game)), position, exceeded: OnceLock::new() }
    }
}

impl<G, F> Oracle for ByMinimax<G, F>
where
    G: Game<Position: Send> + Send,
    F: Fn(&[Decimal]) -> G::Position + Send + Sync,
{
    type Right = bool;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<bool>) -> Result<(), Halt> {
        let budget = input.options.oracle_budget.unwrap_or(USUAL_MOVES);
        let mover_wins = |case: &[Decimal]| {
            // A panic in the game's rules leaves only settled positions in the memo.
            let mut search = locked(&self.search);
            if search.remembered() > MAX_REMEMBERED {
                search.clear();
            }
            let wins = search.mover_wins((self.position)(case), budget);
            wins.map_err(|_| self.exceeded.set(budget)).ok()
        };
        Computed::new("minimax", COST, mover_wins).answer(input, answers)
    }

    fn cost(&self, _: &Domain) -> Duration {
        COST
    }

    fn summary(&self) -> Summary {
        let reason =
            |moves| format!("a case is unjudged where minimax needs more than {moves} moves");
        let notes = self.exceeded.get().map(reason).into_iter().collect();
        Summary { oracles: vec!["minimax"], notes, ..Summary::default() }
    }
}
