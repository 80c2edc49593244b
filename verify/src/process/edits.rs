//! Smaller forms of an input whose structure is unknown. Most are invalid, and a validator sorts them out.

use std::ops::Range;

use itertools::{Itertools, iproduct};

use crate::domain::windows;

/// Of the integers that may count what follows them, only so many are tried.
const MAX_COUNTS: usize = 6;

/// Only so many numbers of a long input are lowered one by one.
const MAX_LOWERED: usize = 200;

/// The words of each line.
#[derive(Clone)]
pub struct InputWords(Vec<Vec<String>>);

/// A line and a word in it.
type WordPlace = (usize, usize);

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
            words
                .iter()
                .enumerate()
                .filter_map(move |(word, text)| Some(((line, word), text.parse().ok()?)))
        })
    }

    /// Integers that may count something from this line on: the first ones, and the nearest.
    fn counts_before(&self, line: usize, least: usize) -> Vec<(WordPlace, usize)> {
        let before = self
            .integers()
            .take_while(|((own, _), _)| *own < line)
            .filter(|((own, _), _)| self.0[*own].len() <= MAX_COUNTS);
        let all = before.filter_map(|(place, value)| {
            Some((place, usize::try_from(value).ok().filter(|&value| value >= least)?))
        });
        let all = all.collect_vec();
        let is_alone = |((own, _), _): &&(WordPlace, usize)| {
            self.0.get(own + 1).is_none_or(|next| next.len() != self.0[*own].len())
        };
        all.iter()
            .take(MAX_COUNTS / 2)
            .chain(all.iter().rev().filter(is_alone).take(MAX_COUNTS / 2))
            .copied()
            .unique()
            .collect()
    }

    fn with(mut self, (line, word): WordPlace, value: impl ToString) -> Self {
        self.0[line][word] = value.to_string();
        self
    }

    /// Cuts this stretch from each later line of `count` words, and each word of `count` letters.
    fn without_elements(mut self, (place, count): (WordPlace, usize), cut: Range<usize>) -> Self {
        for (nth, line) in self.0.iter_mut().enumerate().skip(place.0) {
            if nth == place.0 && line.len() == place.1 + 1 + count {
                line.drain(place.1 + 1 + cut.start..place.1 + 1 + cut.end);
            } else if nth > place.0 && line.len() == count && (nth == place.0 + 1 || count > 3) {
                line.drain(cut.clone());
            } else if let ([word], true) = (&mut line[..], nth > place.0)
                && word.len() == count
                && word.is_ascii()
            {
                word.replace_range(cut.clone(), "");
            }
        }
        self.with(place, count - cut.len())
    }

    /// Changes the integers from 1 to `most` that stand in short lines after this one.
    fn renumbered(self, after: usize, most: usize, new: impl Fn(i128) -> i128) -> Self {
        let is_place = |&((line, word), value): &(WordPlace, i128)| {
            line > after
                && self.0[line].len() <= 4
                && word < 3
                && (1..=most as i128).contains(&value)
        };
        let places = self.integers().filter(is_place).collect_vec();
        places.into_iter().fold(self, |words, (place, value)| words.with(place, new(value)))
    }

    /// Forms with `size` fewer lines, or elements of an array, and the count lowered that may go with them.
    pub fn cuts(&self, size: usize) -> impl Iterator<Item = Self> {
        let starts = move |all: usize| if size <= all { windows(all, size) } else { Vec::new() };
        let lines = starts(self.0.len()).into_iter().flat_map(move |first| {
            let mut shorter = self.clone();
            shorter.0.drain(first..first + size);
            let counts = self.counts_before(first, size);
            let lowered =
                counts.iter().map(|&(place, count)| shorter.clone().with(place, count - size));
            let contracted = counts
                .iter()
                .filter(|_| size == 1)
                .flat_map(|&count| self.contractions(&shorter, first, count, &counts));
            lowered.chain(contracted).chain([shorter.clone()]).collect_vec()
        });
        let arrays = (0..self.0.len().min(MAX_LOWERED))
            .flat_map(move |line| self.counts_before(line + 1, size))
            .unique();
        let elements = arrays.take(4 * MAX_COUNTS).flat_map(move |count @ (place, all)| {
            let is_length = self.0[place.0..]
                .iter()
                .any(|line| line.len() >= all || line.iter().any(|word| word.len() == all));
            iproduct!(starts(if is_length { all } else { 0 }), [false, true]).map(
                move |(first, renumbers)| {
                    let shorter = self.clone().without_elements(count, first..first + size);
                    let moved =
                        |old: i128| (old - (old - first as i128).clamp(0, size as i128)).max(1);
                    if renumbers { shorter.renumbered(place.0, all, moved) } else { shorter }
                },
            )
        });
        lines.chain(elements)
    }

    /// If the line that was cut is an edge among `count` vertices, forms in which its ends are one.
    fn contractions(
        &self,
        shorter: &Self,
        line: usize,
        count @ (place, all): (WordPlace, usize),
        others: &[(WordPlace, usize)],
    ) -> Vec<Self> {
        let ends = self.0[line]
            .iter()
            .take(2)
            .filter_map(|word| word.parse::<usize>().ok())
            .filter(|end| (1..=all).contains(end));
        let Some((a, b)) = ends.collect_tuple().filter(|(a, b)| a != b) else { return Vec::new() };
        let (kept, gone) = (a.min(b) as i128, a.max(b));
        let merged = |old: i128| {
            if old == gone as i128 { kept } else { old - i128::from(old > gone as i128) }
        };
        let tree = shorter
            .clone()
            .without_elements(count, gone - 1..gone)
            .renumbered(place.0, all, merged);
        let edges = others.iter().filter(|(other, _)| other.0 == place.0 && *other != place);
        edges
            .map(|&(other, edges)| tree.clone().with(other, edges - 1))
            .chain([tree.clone()])
            .collect()
    }

    /// Forms with lower numbers: whole lines of 0 or 1, and then one number at a time.
    pub fn lowered(&self) -> impl Iterator<Item = Self> {
        let long = self.0.iter().positions(|line| line.len() > 2).take(MAX_LOWERED);
        let levelled = iproduct!(long.collect_vec(), [0, 1]).map(|(line, value)| {
            let places = self.integers().filter(|(place, _)| place.0 == line);
            places.fold(self.clone(), |words, (place, _)| words.with(place, value))
        });
        let single = self.integers().take(MAX_LOWERED).flat_map(move |(place, value)| {
            let steps = (1..=value.unsigned_abs().max(1).ilog2())
                .map(move |bits| value - value / (1 << bits));
            let lower = [0, 1, value / 10]
                .into_iter()
                .chain(steps)
                .filter(move |lower| lower.abs() < value.abs());
            lower.unique().map(move |lower| self.clone().with(place, lower))
        });
        levelled.chain(single)
    }
}
