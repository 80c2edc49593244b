//! Notices if many texts are all the same, which usually means that a program ignores its input.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub struct Repeats {
    first: OnceLock<Vec<u8>>,
    is_repeated: AtomicBool,
    is_varied: AtomicBool,
}

impl Repeats {
    pub fn note(&self, text: &[u8]) {
        if !self.is_varied.load(Ordering::Relaxed) && self.first.set(text.to_vec()).is_err() {
            let is_same = self.first.get().is_some_and(|first| first == text);
            let flag = if is_same { &self.is_repeated } else { &self.is_varied };
            flag.store(true, Ordering::Relaxed);
        }
    }

    /// The text, if there was no other. It may have come just once.
    pub fn sole(&self) -> Option<&[u8]> {
        self.first.get().filter(|_| !self.is_varied.load(Ordering::Relaxed)).map(Vec::as_slice)
    }

    /// The text, if there was no other and it came more than once.
    pub fn only(&self) -> Option<&[u8]> {
        self.sole().filter(|_| self.is_repeated.load(Ordering::Relaxed))
    }
}
