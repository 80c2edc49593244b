//! What a function gives, as words that can be held to equations.

use std::borrow::Cow;

use itertools::Itertools;

use crate::domain::Width;
use crate::engine::{Halt, Judgement, Kind, Remark, Verdict};
use crate::judge::Solution;
use crate::judge::compare::output::words;
use crate::judge::compare::ulps::WithinUlps;
use crate::judge::compare::{CaseAt, Compare, Exactly, Match, Rule, ToleranceError};
use crate::lang::{Evaluated, show_float};

/// What can be held to equations: integers, `bool` as 0 or 1, `f64`, `f32`, `char`, `String`, `&str`, and
/// `Vec`s, arrays and tuples of those.
pub trait Output: ToWords {}

impl<T: ToWords> Output for T {}

type TypedWord = (String, Option<Width>);

pub trait ToWords {
    /// The width of the type's first float, if it has any.
    const WIDTH: Option<Width> = None;

    /// Appends each word, with its width if it is a float.
    fn write(&self, all: &mut Vec<TypedWord>);

    /// Returns the value if it is a single float.
    fn as_float(&self) -> Option<f64> {
        None
    }
}

macro_rules! words {
    ($($name:ty),*) => {$(
        impl ToWords for $name {
            fn write(&self, all: &mut Vec<TypedWord>) {
                all.extend(words(self.to_string().as_bytes()).map(|word| (String::from_utf8_lossy(word).into(), None)));
            }
        }
    )*};
}

words!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, char, String, &str);

impl ToWords for bool {
    fn write(&self, all: &mut Vec<TypedWord>) {
        u8::from(*self).write(all);
    }
}

macro_rules! floats {
    ($($name:ty: $width:expr),*) => {$(
        impl ToWords for $name {
            const WIDTH: Option<Width> = Some($width);

            fn write(&self, all: &mut Vec<TypedWord>) {
                all.push((show_float($width, f64::from(*self)), Self::WIDTH));
            }

            #[inline]
            fn as_float(&self) -> Option<f64> {
                Some(f64::from(*self))
            }
        }
    )*};
}

floats!(f32: Width::Single, f64: Width::Double);

impl<T: ToWords> ToWords for Vec<T> {
    const WIDTH: Option<Width> = T::WIDTH;

    fn write(&self, all: &mut Vec<TypedWord>) {
        self.iter().for_each(|item| item.write(all));
    }
}

impl<T: ToWords, const N: usize> ToWords for [T; N] {
    const WIDTH: Option<Width> = T::WIDTH;

    fn write(&self, all: &mut Vec<TypedWord>) {
        self.iter().for_each(|item| item.write(all));
    }
}

const fn first_of(widths: &[Option<Width>]) -> Option<Width> {
    match widths {
        [None, rest @ ..] => first_of(rest),
        [first, ..] => *first,
        [] => None,
    }
}

macro_rules! tuples {
    ($(($($at:tt $name:ident)*))*) => {$(
        impl<$($name: ToWords),*> ToWords for ($($name,)*) {
            const WIDTH: Option<Width> = first_of(&[$($name::WIDTH),*]);

            fn write(&self, all: &mut Vec<TypedWord>) {
                $(self.$at.write(all);)*
            }
        }
    )*};
}

tuples!((0 A 1 B) (0 A 1 B 2 C) (0 A 1 B 2 C 3 D) (0 A 1 B 2 C 3 D 4 E) (0 A 1 B 2 C 3 D 4 E 5 F));

/// A float must lie within so many ulps of the exact value, and all else must equal it.
pub struct Typed {
    /// This comparison holds the rule by which the right answer is shown.
    exactly: Exactly,
    /// The rule for an `f32`, and the rule for an `f64`.
    floats: [Match; 2],
}

impl Typed {
    pub fn new<O: Output>(most: u64) -> Result<Self, ToleranceError> {
        let rule = O::WIDTH.map(|width| WithinUlps::of(width, most)).transpose()?;
        let exactly = Exactly { rule: rule.map_or(Match::Equal, Match::Ulps), ignore_case: false };
        let within = |width| Match::Ulps(WithinUlps { width, most });
        Ok(Self { exactly, floats: [Width::Single, Width::Double].map(within) })
    }

    fn judge_words(&self, right: &Solution, got: &[TypedWord]) -> Evaluated<(Judgement, usize)> {
        let got = got.iter().map(|(word, width)| {
            (word.as_bytes(), width.map_or(&Match::Equal, |width| &self.floats[width as usize]))
        });
        self.exactly.judge_words(right, got)
    }
}

fn written(output: &impl Output) -> Vec<TypedWord> {
    let mut all = Vec::new();
    output.write(&mut all);
    all
}

impl<O: Output> Compare<Solution, O> for Typed {
    fn judge(&self, case: CaseAt, right: &Solution, got: &O) -> Result<Judgement, Halt> {
        // A function that gives too few values has not failed to print them.
        let judged = |(judgement, _): (Judgement, _)| match judgement.verdict {
            Verdict::Fail(Kind::MissingOutput) => Verdict::of_equality(false).into(),
            _ => judgement,
        };
        right.verdict(case.input.options, || Ok(self.judge_words(right, &written(got)).map(judged)))
    }

    fn text<'r>(&self, right: &'r Solution) -> Cow<'r, [u8]> {
        self.exactly.print(right).as_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &Solution, got: Option<&O>) -> Remark {
        let got = got.map(written);
        let judged = got.as_ref().and_then(|got| self.judge_words(right, got).ok());
        let word = judged.map_or(0, |(_, word)| word);
        let text = got.map(|got| got.iter().map(|(word, _)| word).join(" "));
        self.exactly.remark_on(right, text.as_ref().map(String::as_bytes), word)
    }

    fn rule(&self) -> Rule {
        Compare::<_, [u8]>::rule(&self.exactly)
    }
}
