//! What became of single cases, kept for a map: all those of a sweep, or a sample.

use std::ops::Range;

use itertools::Itertools;

use crate::domain::{Batch, Decimal};
use crate::engine::{Distance, Judgement, Kind, Verdict};

/// The most cases of one class in a sample. The first few stay, as they are the smallest and the edges.
const MAX_KEPT: usize = 1 << 14;
const FIRST_KEPT: usize = 1 << 10;
/// A case of more values than this is kept only while those of its class are fewer than the second.
const LONGEST_KEPT: usize = 64;
const MAX_KEPT_VALUES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Right,
    Wrong(Kind),
    Unjudged,
    Undefined,
    /// A sweep ended before it came to the case.
    Unreached,
    /// A program cannot be sent the case, so it counts nowhere.
    Unsent,
}

/// The labels, in the order of the letters from `a` on that stand for them in a shard.
const LETTERED: [Label; 15] = [
    Label::Unjudged,
    Label::Undefined,
    Label::Unreached,
    Label::Unsent,
    Label::Wrong(Kind::WrongAnswer),
    Label::Wrong(Kind::NotANumber),
    Label::Wrong(Kind::NegativeZero),
    Label::Wrong(Kind::Crash),
    Label::Wrong(Kind::MissingOutput),
    Label::Wrong(Kind::BinaryOutput),
    Label::Wrong(Kind::Timeout),
    Label::Wrong(Kind::OutputLimit),
    Label::Wrong(Kind::MemoryLimit),
    Label::Wrong(Kind::Nondeterministic),
    Label::Wrong(Kind::UndefinedBehavior),
];

/// The classes that a map tells apart. All kinds of failure are one.
pub const RIGHT: usize = 0;
pub const WRONG: usize = 1;
pub const UNJUDGED: usize = 2;
pub const UNDEFINED: usize = 3;
pub const UNREACHED: usize = 4;
/// A right case near which a proof would hold.
pub const PROVABLE: usize = 5;
pub const CLASSES: usize = 6;

impl Label {
    #[inline]
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass | Verdict::Tie => Self::Right,
            Verdict::Fail(kind) => Self::Wrong(kind),
            Verdict::Unjudged | Verdict::OracleFailed => Self::Unjudged,
            Verdict::Undefined => Self::Undefined,
        }
    }

    #[inline]
    pub fn class(self) -> usize {
        match self {
            Self::Right => RIGHT,
            Self::Wrong(_) => WRONG,
            Self::Unjudged => UNJUDGED,
            Self::Undefined => UNDEFINED,
            Self::Unreached | Self::Unsent => UNREACHED,
        }
    }
}

/// The most stretches of a sweep that are kept: many for a map, and otherwise enough to say where gaps lie.
pub fn label_room(is_for_map: bool) -> usize {
    if is_for_map { 1 << 23 } else { 1 << 16 }
}

/// The stretches of a sweep's numbers whose cases are not right, in order.
#[derive(Clone, Debug, Default)]
pub struct SweepLabels {
    pub stretches: Vec<(Range<u64>, Label)>,
    /// The most that are kept. If there would be more, none are.
    room: usize,
    pub is_overfull: bool,
    /// No number from here on has been reached.
    pub end: u64,
}

impl SweepLabels {
    pub fn with_room(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    /// Those of the cases with these numbers, of which some places were not sent. The sweep has come up to `end`.
    pub fn of_batch(
        room: usize,
        numbers: &[u64],
        unsent: &[usize],
        judgements: &[Judgement],
        end: u64,
    ) -> Self {
        let (mut labels, mut unsent, mut judgements) =
            (Self::with_room(room), unsent.iter().peekable(), judgements.iter());
        for (place, &number) in numbers.iter().enumerate() {
            let judged = || {
                judgements.next().map_or(Label::Unreached, |judgement| Label::of(judgement.verdict))
            };
            labels.push(
                number..number + 1,
                unsent.next_if_eq(&&place).map_or_else(judged, |_| Label::Unsent),
            );
        }
        Self { end, ..labels }
    }

    #[inline]
    pub fn push(&mut self, numbers: Range<u64>, label: Label) {
        self.end = numbers.end;
        match self.stretches.last_mut() {
            _ if label == Label::Right || numbers.is_empty() || self.is_overfull => {}
            Some((last, own)) if last.end == numbers.start && *own == label => {
                last.end = numbers.end
            }
            _ => self.stretches.push((numbers, label)),
        }
    }

    pub fn absorb(&mut self, later: Self) {
        let end = self.end.max(later.end);
        later.stretches.into_iter().for_each(|(numbers, label)| self.push(numbers, label));
        (self.room, self.end) = (self.room.max(later.room), end);
        if later.is_overfull || self.stretches.len() > self.room {
            (self.stretches, self.is_overfull) = (Vec::new(), true);
        }
    }

    /// The labels of these numbers, in stretches.
    pub fn within(&self, numbers: Range<u64>) -> impl Iterator<Item = (Range<u64>, Label)> {
        let mut rest =
            &self.stretches[self.stretches.partition_point(|(own, _)| own.end <= numbers.start)..];
        let mut at = numbers.start;
        std::iter::from_fn(move || {
            let (end, label) = match rest.first() {
                Some((own, _)) if own.start > at => (own.start, Label::Right),
                Some(_) => rest.split_off_first().map(|(own, label)| (own.end, *label))?,
                None => (numbers.end, Label::Right),
            };
            Some((std::mem::replace(&mut at, end)..end.min(numbers.end), label))
                .filter(|(own, _)| own.start < numbers.end)
        })
    }

    /// For each stretch: how many numbers lie between it and the last, its letter, and its length.
    pub fn to_text(&self) -> String {
        let ends = [0].into_iter().chain(self.stretches.iter().map(|(numbers, _)| numbers.end));
        let letter = |label| {
            LETTERED
                .iter()
                .zip('a'..)
                .find(|(own, _)| *own == label)
                .map_or('a', |(_, letter)| letter)
        };
        let each = self.stretches.iter().zip(ends);
        each.map(|((numbers, label), end)| {
            format!("{}{}{}", numbers.start - end, letter(label), numbers.end - numbers.start)
        })
        .join(" ")
    }

    /// Appends the stretches of a text, which must lie after its own.
    pub fn read(&mut self, text: &str) -> Option<()> {
        let (mut later, mut end) = (Self::default(), 0u64);
        for word in text.split_whitespace() {
            let at = word.find(|c: char| c.is_ascii_lowercase())?;
            let start =
                end.checked_add(word[..at].parse().ok()?).filter(|&start| start >= self.end)?;
            end = start.checked_add(word[at + 1..].parse().ok()?)?;
            later.push(start..end, *LETTERED.get(usize::from(word.as_bytes()[at] - b'a'))?);
        }
        self.absorb(later);
        Some(())
    }
}

/// Which cases a scan keeps, with their labels.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Keeping {
    #[default]
    None,
    Sample,
    All,
}

#[derive(Clone, Debug, Default)]
pub struct KeptCases {
    classes: Vec<KeptClass>,
    is_thinned: bool,
}

#[derive(Clone, Debug, Default)]
struct KeptClass {
    cases: Batch,
    judgements: Vec<Judgement>,
    /// One case in 2 to this power is kept.
    thinning: u32,
    offered: u64,
}

impl KeptCases {
    pub fn new(keeping: Keeping) -> Self {
        Self { classes: Vec::new(), is_thinned: keeping == Keeping::Sample }
    }

    #[inline]
    pub fn push(&mut self, case: &[Decimal], judgement: Judgement) {
        self.classes.resize_with(UNREACHED, KeptClass::default);
        let own = &mut self.classes[Label::of(judgement.verdict).class()];
        own.offered += 1;
        let has_room = case.len() <= LONGEST_KEPT || own.cases.values() < MAX_KEPT_VALUES;
        if !self.is_thinned || (has_room && own.offered.trailing_zeros() >= own.thinning) {
            own.cases.push(case);
            own.judgements.push(judgement);
        }
        if self.is_thinned && own.cases.len() > MAX_KEPT {
            let stays = |nth: &usize| *nth < FIRST_KEPT || nth.is_multiple_of(2);
            let places = (0..own.cases.len()).filter(stays);
            own.judgements = places.clone().map(|nth| own.judgements[nth]).collect();
            own.cases = places.map(|nth| own.cases.case(nth)).collect();
            own.thinning += 1;
        }
    }

    pub fn absorb(&mut self, later: Self) {
        if self.classes.is_empty() {
            *self = later;
        } else {
            later
                .classes
                .iter()
                .flat_map(KeptClass::iter)
                .for_each(|(case, judgement)| self.push(case, judgement));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Decimal], Label, Distance)> {
        self.classes
            .iter()
            .flat_map(KeptClass::iter)
            .map(|(case, judgement)| (case, Label::of(judgement.verdict), judgement.error))
    }
}

impl KeptClass {
    fn iter(&self) -> impl Iterator<Item = (&[Decimal], Judgement)> {
        self.cases.iter().zip(self.judgements.iter().copied())
    }
}
