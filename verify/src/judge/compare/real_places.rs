//! The places in a reference's answers at which it has printed real numbers.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::output::words;
use crate::lang::Numeral;

/// What a reference prints at one place of its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    Integers,
    /// Real numbers, which may lack a point where they are whole, as under `%g`.
    Reals,
    /// Real numbers, and it gives whole ones a point too, as in `1.000`.
    RealsWithPoints,
}

#[derive(Debug, Default)]
pub struct RealPlaces {
    /// A bit for each place, counted from the start of an answer and from its end.
    places: [AtomicU64; 2],
    has_whole_with_point: AtomicBool,
}

impl RealPlaces {
    /// Notes an answer's reals. It reads before it writes, which is much cheaper for shared bits.
    pub fn learn(&self, answer: &[u8]) {
        if !answer.iter().any(|byte| b".eE".contains(byte)) {
            return;
        }
        let count = words(answer).count();
        let is_real = |word: &[u8]| Numeral::scan(word).is_some_and(Numeral::is_real);
        for (nth, word) in words(answer).enumerate().filter(|(_, word)| is_real(word)) {
            if self.at(nth, count) == Numbers::Integers {
                for (reals, place) in self.places.iter().zip(places(nth, count)) {
                    reals.fetch_or(place, Ordering::Relaxed);
                }
            }
            let is_whole = word.iter().rfind(|&&digit| digit != b'0') == Some(&b'.');
            if is_whole && !self.has_whole_with_point.load(Ordering::Relaxed) {
                self.has_whole_with_point.store(true, Ordering::Relaxed);
            }
        }
    }

    /// What has stood where word number `word` of `count` does.
    pub fn at(&self, word: usize, count: usize) -> Numbers {
        self.among(places(word, count))
    }

    pub fn anywhere(&self) -> Numbers {
        self.among([u64::MAX; 2])
    }

    fn among(&self, places: [u64; 2]) -> Numbers {
        if (0..2).any(|end| self.places[end].load(Ordering::Relaxed) & places[end] == 0) {
            Numbers::Integers
        } else if self.has_whole_with_point.load(Ordering::Relaxed) {
            Numbers::RealsWithPoints
        } else {
            Numbers::Reals
        }
    }
}

/// Later places share bits with a period of 60, which keeps apart the columns of a table up to 6 wide.
fn places(word: usize, count: usize) -> [u64; 2] {
    [word, count - 1 - word].map(|place| 1 << if place < 4 { place } else { 4 + place % 60 })
}
