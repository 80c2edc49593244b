//! An integer too long for one value. The case holds the word that spells it, and before that its length.

use std::borrow::Cow;
use std::iter::successors;

use itertools::chain;
use rug::Integer;

use super::{Mode, Reductions, Shape, Span, Walk};
use crate::domain::bound::{Expr, Hull, rational};
use crate::domain::field::Bound;
use crate::domain::{Case, Decimal, Item, LaidOut};

/// Only so many of the first integers of a case are lowered, at so many of their first digits.
const MAX_INSTANCES: usize = 8;
const MAX_LOWERED_DIGITS: usize = 200;

#[derive(Debug)]
pub struct BigBounds {
    pub(in crate::domain) bounds: [Bound; 2],
    pub(in crate::domain) hull: Hull,
    /// The least and the greatest that it can be, as they are written.
    pub ends: [String; 2],
    /// What an integer outside them breaks.
    pub(in crate::domain) rule: String,
}

/// A value of the field of digits at this position.
#[derive(Debug)]
pub struct BigInteger(pub usize);

pub fn spelt_integer(digits: &[Decimal]) -> Integer {
    String::from_iter(digits.iter().map(|digit| digit.letter()))
        .parse()
        .expect("the walk has checked its spelling")
}

impl BigBounds {
    /// The bounds as a declaration has them, if this many characters leave some of the integers out.
    pub(in crate::domain) fn within(&self, length: i128) -> Option<String> {
        let [low, high] = [0, 1].map(|side| &self.bounds[side].text);
        let [is_low_cut, is_high_cut] = self.ends.each_ref().map(|end| end.len() as i128 > length);
        let low = if is_low_cut { format!("max({low},1-10^{})", length - 1) } else { low.clone() };
        let high = if is_high_cut { format!("min({high},10^{length}-1)") } else { high.clone() };
        (is_low_cut || is_high_cut).then(|| format!("{low}..{high}"))
    }

    /// The ends, given the earlier fields. `None` if no integer lies between them.
    fn ends(&self, walk: &Walk) -> Option<[Cow<'_, str>; 2]> {
        if self.bounds.iter().all(|bound| bound.expr.fields().is_empty()) {
            return Some(self.ends.each_ref().map(|end| end.as_str().into()));
        }
        let value = |field: usize| match walk.domain.fields[field].usage.big {
            Some(_) => spelt_integer(&walk.values()[walk.arrays[field].clone()]).into(),
            None => Expr::Field(field).evaluate(&walk.known),
        };
        let [low, high] = [0, 1].map(|side| rational(&self.bounds[side].expr.value(&value)));
        let (low, high) = (low.ceil(), high.floor());
        (low <= high).then(|| [low, high].map(|end| end.to_string().into()))
    }
}

/// The sizes of the negative integers between two ends, and of the others. Each is a least and a greatest.
fn sizes([low, high]: [&str; 2]) -> [Option<[&str; 2]>; 2] {
    let (low_size, high_size) = (low.strip_prefix('-'), high.strip_prefix('-'));
    let negative = low_size.map(|most| [high_size.unwrap_or("1"), most]);
    [negative, high_size.is_none().then_some([if low_size.is_some() { "0" } else { low }, high])]
}

impl BigInteger {
    /// The fewest and the most characters of an integer between two ends. Each length between them occurs.
    pub fn lengths(ends: [&str; 2]) -> [i128; 2] {
        let longest = ends[0].len().max(ends[1].len());
        let has_zero = ends[0].starts_with('-') != ends[1].starts_with('-');
        [if has_zero { 1 } else { ends[0].len().min(ends[1].len()) }, longest]
            .map(|own| own as i128)
    }

    /// Holds each character, as it comes, to those that some integer between the ends has there.
    fn spell<'a>(
        walk: &mut Walk<'a, '_>,
        span: &Span,
        ends: [&str; 2],
        rule: &'a str,
    ) -> Option<()> {
        let [negative, positive] = sizes(ends);
        let fits = |digits: usize| {
            move |[least, most]: &[&str; 2]| (least.len()..=most.len()).contains(&digits)
        };
        let (negative, positive) =
            (negative.filter(fits(span.columns - 1)), positive.filter(fits(span.columns)));
        let mut next = Some(walk.next(span)?);
        let is_negative = negative.is_some() && (positive.is_none() || next == Some(b'-'.into()));
        let sizes = if is_negative { negative } else { positive };
        walk.ensure(sizes.is_some(), rule)?;
        let mut place = |walk: &mut Walk<'a, '_>, [least, most]: [u8; 2]| {
            let chosen =
                if let Some(first) = next.take() { first } else { walk.next(span)? }.letter() as u8;
            let (kept, at) = (chosen.clamp(least, most), walk.position - 1);
            if kept != chosen {
                walk.ensure(walk.mode == Mode::Repair, rule)?;
                walk.case()?[at] = kept.into();
            }
            Some(kept)
        };
        if is_negative {
            place(walk, [b'-'; 2])?;
        }
        // An end limits a digit only while all the digits before it are the end's own.
        let digits = span.columns - usize::from(is_negative);
        let mut tight = sizes?.map(|end| Some(end.as_bytes()).filter(|end| end.len() == digits));
        for nth in 0..digits {
            let least = tight[0].map_or(if nth == 0 { b'1' } else { b'0' }, |end| end[nth]);
            let digit = place(walk, [least, tight[1].map_or(b'9', |end| end[nth])])?;
            tight = tight.map(|end| end.filter(|end| end[nth] == digit));
        }
        Some(())
    }
}

impl Shape for BigInteger {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        let field = &walk.domain.fields[self.0];
        let ends = if walk.mode == Mode::Trust {
            None
        } else {
            Some(field.usage.big.as_ref()?.ends(walk)?)
        };
        let ends = ends.as_ref().map(|[low, high]| [&**low, &**high]);

        let mut length = walk.span(self.0 - 1, 1, 1)?;
        if let Some(ends) = ends.filter(|_| walk.mode != Mode::Check) {
            let [least, mut most] = Self::lengths(ends);
            // A bound such as 1e100 is the only integer of its length, which most styles would waste on it.
            let is_alone = ends[1].trim_end_matches('0') == "1" && ends[0].len() < ends[1].len();
            most -= i128::from(is_alone && walk.style.is_some_and(|style| style.family % 8 != 0));
            (length.range.low, length.range.high) =
                (length.range.low.max(least), length.range.high.min(most));
            (length.range.low <= length.range.high).then_some(())?;
        }
        walk.single(&length)?;

        let span = walk.span(self.0, 1, walk.known[self.0 - 1].whole())?;
        walk.visitor.span(&span);
        match ends {
            Some(ends) => Self::spell(walk, &span, ends, &field.usage.big.as_ref()?.rule)?,
            None => {
                walk.position = walk.values().get(span.positions()).map(|_| span.positions().end)?
            }
        }
        walk.items.push(field.usage.variable?, || Item::Row(span.positions()));
        walk.arrays[self.0] = span.positions();
        Some(())
    }

    /// Shifts keep a power of 2 one. A digit less, with nines after it, finds a threshold in ten tries a digit.
    fn reductions<'a>(&'a self, from: &'a LaidOut, size: usize) -> Reductions<'a> {
        let spans = from.spans_of(self.0).take(if size == 1 { MAX_INSTANCES } else { 0 });
        Box::new(spans.flat_map(move |span| {
            let own = spelt_integer(&from.case[span.positions()]);
            let (size, sign) = (own.clone().abs(), own.signum());
            let shifts = successors(Some(size.significant_bits() / 2), |&bits| {
                (bits > 1).then_some(bits / 2)
            });
            let shifted: Vec<Integer> = shifts.map(|bits| size.clone() >> bits).collect();
            let places = (0..span.columns as u32)
                .rev()
                .take(MAX_LOWERED_DIGITS)
                .map(crate::lang::power_of_ten);
            let unsigned = size.clone();
            let lowered = places
                .map(move |place| size.clone() / &place * place - 1u8)
                .filter(|own| *own >= 0);
            chain!([unsigned], chain!(shifted, lowered).map(move |size| size * &sign)).filter_map(
                move |new| {
                    let text = new.to_string();
                    let spelt =
                        chain!([(text.len() as i128).into()], text.bytes().map(Decimal::from));
                    let mut case: Case = from.case.clone();
                    case.splice(span.start - 1..span.positions().end, spelt);
                    (case != from.case && from.domain.contains(&case)).then_some(case)
                },
            )
        }))
    }
}
