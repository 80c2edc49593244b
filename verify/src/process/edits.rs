//! Other forms of an input whose structure is unknown. Most are invalid, and a validator sorts them out.

use std::ops::Range;

use itertools::{Itertools, chain, iproduct};
use rand::RngExt;
use rand::seq::{IndexedMutRandom, IndexedRandom, IteratorRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

use crate::domain::{self, Grid, windows};
use crate::engine::generate::mutations::nudged;

/// Of the integers that may count what follows them, only so many are tried.
const MAX_COUNTS: usize = 6;

/// Only so many numbers of a long input are lowered one by one.
const MAX_LOWERED: usize = 200;

/// The words of each line.
#[derive(Clone)]
pub struct InputWords(Vec<Vec<String>>);

/// A line and a word in it.
type WordPlace = (usize, usize);

/// An integer that may count what follows it, with its place.
type WordCount = (WordPlace, usize);

impl InputWords {
    pub fn of(text: &str) -> Self {
        Self(text.lines().map(|line| line.split_whitespace().map(Into::into).collect()).collect())
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|line| line.join(" ") + "\n").collect()
    }

    /// The most lines, words or letters that could be cut at once.
    pub fn longest(&self) -> usize {
        let words = self.0.iter().flat_map(|line| line.iter().map(String::len).chain([line.len()]));
        words.fold(self.0.len(), usize::max)
    }

    fn integers(&self) -> impl Iterator<Item = (WordPlace, i128)> {
        self.0.iter().enumerate().flat_map(|(line, words)| {
            let numbered = words.iter().enumerate();
            numbered.filter_map(move |(word, text)| Some(((line, word), text.parse().ok()?)))
        })
    }

    /// Integers that may count something from this line on: the first ones, and the nearest.
    fn counts_before(&self, line: usize, least: usize) -> Vec<WordCount> {
        let before = self.integers().take_while(|((own, _), _)| *own < line);
        let counts = before.filter_map(|(place, value)| Some((place, value.try_into().ok()?)));
        let is_likely =
            |&((own, _), count): &WordCount| count >= least && self.0[own].len() <= MAX_COUNTS;
        let all = counts.filter(is_likely).collect_vec();
        let is_alone = |((own, _), _): &&WordCount| {
            self.0.get(own + 1).is_none_or(|next| next.len() != self.0[*own].len())
        };
        let nearest = all.iter().rev().filter(is_alone).take(MAX_COUNTS / 2);
        all.iter().take(MAX_COUNTS / 2).chain(nearest).copied().unique().collect()
    }

    fn with(mut self, (line, word): WordPlace, value: impl ToString) -> Self {
        // A cut may have taken the word.
        if let Some(own) = self.0[line].get_mut(word) {
            *own = value.to_string();
        }
        self
    }

    /// Cuts this stretch from each later line of `count` words, and each word of `count` letters.
    fn without_elements(mut self, (place, count): WordCount, cut: Range<usize>) -> Self {
        let (own, after) = (place.0, place.1 + 1);
        if self.0[own].len() == after + count {
            self.0[own].drain(after + cut.start..after + cut.end);
        }
        for (nth, line) in self.0[own + 1..].iter_mut().enumerate() {
            if line.len() == count && (nth == 0 || count > 3) {
                line.drain(cut.clone());
            } else if line.len() == 1 && line[0].len() == count && line[0].is_ascii() {
                line[0].replace_range(cut.clone(), "");
            }
        }
        self.with(place, count - cut.len())
    }

    /// Changes the integers from 1 to `most` that stand in short lines after this one.
    fn renumbered(self, after: usize, most: usize, new: impl Fn(i128) -> i128) -> Self {
        let is_place = |&((line, word), value): &(WordPlace, i128)| {
            let is_in_range = (1..=most as i128).contains(&value);
            is_in_range && line > after && self.0[line].len() <= 4 && word < 3
        };
        let places = self.integers().filter(is_place).collect_vec();
        places.into_iter().fold(self, |words, (place, value)| words.with(place, new(value)))
    }

    /// Forms with `size` fewer lines, or elements of an array, and the count lowered that may go with them.
    pub fn cuts(&self, size: usize) -> impl Iterator<Item = Self> {
        let lines = starts(self.0.len(), size).flat_map(move |first| self.line_cuts(first, size));
        let heads = 1..=self.0.len().min(MAX_LOWERED);
        let counts = heads.flat_map(move |line| self.counts_before(line, size)).unique();
        let counts = counts.take(4 * MAX_COUNTS);
        lines.chain(counts.flat_map(move |count| self.element_cuts(count, size)))
    }

    /// Forms without the `size` lines from `first` on.
    fn line_cuts(&self, first: usize, size: usize) -> Vec<Self> {
        let mut shorter = self.clone();
        shorter.0.drain(first..first + size);
        let counts = self.counts_before(first, size);
        let lower = |&(place, count): &WordCount| shorter.clone().with(place, count - size);
        let mut forms = counts.iter().map(lower).collect_vec();
        for &count @ (place, _) in counts.iter().filter(|_| size == 1) {
            let Some(tree) = shorter.contracted(&self.0[first], count) else { continue };
            let edges = counts.iter().filter(|(other, _)| other.0 == place.0 && *other != place);
            forms.extend(edges.map(|&(other, edges)| tree.clone().with(other, edges - 1)));
            forms.push(tree);
        }
        forms.push(shorter);
        forms
    }

    /// Forms without `size` of the elements that `count` may count.
    fn element_cuts(&self, count: WordCount, size: usize) -> impl Iterator<Item = Self> {
        let ((own, _), all) = count;
        let fits =
            |line: &Vec<String>| line.len() >= all || line.iter().any(|word| word.len() == all);
        let length = if self.0[own..].iter().any(fits) { all } else { 0 };
        iproduct!(starts(length, size), [false, true]).map(move |(first, renumbers)| {
            let shorter = self.clone().without_elements(count, first..first + size);
            let moved = |old: i128| (old - (old - first as i128).clamp(0, size as i128)).max(1);
            if renumbers { shorter.renumbered(own, all, moved) } else { shorter }
        })
    }

    /// If `edge`, a line that was cut, joins two of `count` vertices, the form in which they are one.
    fn contracted(&self, edge: &[String], count @ (place, all): WordCount) -> Option<Self> {
        let ends = edge.iter().take(2).filter_map(|word| word.parse::<usize>().ok());
        let (a, b) = ends.filter(|end| (1..=all).contains(end)).collect_tuple()?;
        let (kept, gone) = (a.min(b) as i128, a.max(b) as i128);
        let merged = |old| if old == gone { kept } else { old - i128::from(old > gone) };
        let cut = gone as usize - 1..gone as usize;
        (a != b).then(|| self.clone().without_elements(count, cut).renumbered(place.0, all, merged))
    }

    /// The input with one to three small changes, mostly to its numbers.
    pub fn mutant(mut self, rng: &mut Pcg64Mcg) -> Option<Self> {
        let any =
            domain::Range { grid: Grid::Places(0), low: i64::MIN.into(), high: i64::MAX.into() };
        for _ in 0..*[1, 1, 2, 3].choose(rng)? {
            let [line, other] = [(); 2].map(|()| rng.random_range(0..self.0.len().max(1)));
            let is_alike = self.0.get(line)?.len() == self.0[other].len();
            match (rng.random_range(0..13), self.integers().choose(rng)) {
                (0, _) if is_alike => self.0.swap(line, other),
                (1, _) if is_alike => self.0[line] = self.0[other].clone(),
                (1 | 2, _) => self.0[line].shuffle(rng),
                (3, _) => self = self.cuts(1).take(MAX_LOWERED).choose(rng)?,
                (5, _) => {
                    let size = self.longest() >> rng.random_range(1..=3);
                    self = self.cuts(size.max(1)).take(MAX_LOWERED).choose(rng)?;
                }
                (6, Some((place, _))) => self = self.with(place, rng.random_range(-1..=2)),
                (7, Some((place, value))) => self = self.with(place, value.saturating_neg()),
                (8.., Some((place, value))) => {
                    self = self.with(place, nudged(any.clamp(value), any, rng))
                }
                _ => {
                    let word = self.0[line].choose_mut(rng)?;
                    let mut letters = word.chars().collect_vec();
                    let letter = *letters.choose(rng)?;
                    *letters.choose_mut(rng)? = letter;
                    *word = letters.into_iter().collect();
                }
            }
        }
        Some(self)
    }

    /// Forms with lower numbers: whole lines of 0 or 1, and then one number at a time.
    pub fn lowered(&self) -> impl Iterator<Item = Self> {
        let long = self.0.iter().positions(|line| line.len() > 2).take(MAX_LOWERED);
        let levelled = iproduct!(long.collect_vec(), [0, 1]).map(|(line, value)| {
            let places = self.integers().filter(|(place, _)| place.0 == line);
            places.fold(self.clone(), |words, (place, _)| words.with(place, value))
        });
        let single = self.integers().take(MAX_LOWERED).flat_map(move |(place, value)| {
            let bits = value.unsigned_abs().max(1).ilog2();
            let steps = (1..=bits).map(move |bits| value - value / (1 << bits));
            let lower =
                chain!([0, 1, value / 10], steps).filter(move |new| new.abs() < value.abs());
            lower.unique().map(move |lower| self.clone().with(place, lower))
        });
        levelled.chain(single)
    }
}

/// Where a cut of `size` out of `all` things may start.
fn starts(all: usize, size: usize) -> std::vec::IntoIter<usize> {
    if size <= all { windows(all, size) } else { Vec::new() }.into_iter()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::RngExt;

    use super::InputWords;
    use crate::engine::generate::rng_for;

    #[test]
    fn small_numbers_in_any_layout_can_be_cut_and_changed() {
        for nth in 0..3000 {
            let rng = &mut rng_for(1, nth);
            let lengths = (0..rng.random_range(0..5)).map(|_| rng.random_range(0..5)).collect_vec();
            let line = |length| (0..length).map(|_| rng.random_range(0..5).to_string()).collect();
            let words = InputWords(lengths.into_iter().map(line).collect());
            for form in (1..4).flat_map(|size| words.cuts(size)).chain(words.lowered()) {
                assert!(form.text().len() <= words.text().len(), "{}", words.text());
            }
            assert!(words.clone().mutant(rng).is_none_or(|new| new.0.len() <= words.0.len()));
        }
    }
}
