//! How far a function's floats may lie from the right ones.

use std::borrow::Cow;

use rug::Rational;

use super::output::{AnswerTree, Output};
use crate::domain::Width;
use crate::engine::{Halt, Judgement, Remark, Verdict};
use crate::judge::compare::output::LONGEST_SHOWN;
use crate::judge::compare::{AnswerForm, CaseAt, Compare, Match, Rule, Tolerance, ToleranceError};
use crate::text::shortened;

/// How far each `f64` or `f32` of an answer may lie from the right one. All else must be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Closeness {
    /// This part of the right value, or of the least normal float if that is larger. It must be below 1.
    Relative(f64),
    /// This distance, which must be below 1.
    Absolute(f64),
    /// So many floats. The two zeros are equal.
    Ulps(u64),
    /// Not at all, so that 0 is not -0. Only nans may differ, as Rust does not fix their bits.
    /// Equations have no -0, so for them this is 0 ulps.
    Bits,
}

impl Closeness {
    /// The rule against equations, for answers of this width.
    pub(super) fn rule(self, width: Width) -> Result<Match, ToleranceError> {
        let exactly = |size| Rational::from_f64(size).map(Some).ok_or(ToleranceError::Distance);
        let tolerance = match self {
            Self::Relative(size) => Tolerance { relative: exactly(size)?, ..Tolerance::default() },
            Self::Absolute(size) => Tolerance { absolute: exactly(size)?, ..Tolerance::default() },
            Self::Ulps(most) => Tolerance { ulps: Some(most), ..Tolerance::default() },
            Self::Bits => Tolerance { ulps: Some(0), ..Tolerance::default() },
        };
        Ok(tolerance.comparison(Some(width), Some(width))?.rule)
    }

    fn allows(self, right: &AnswerTree, got: &AnswerTree) -> bool {
        match (right, got) {
            (AnswerTree::List(right), AnswerTree::List(got)) => {
                right.len() == got.len()
                    && right.iter().zip(got).all(|(right, got)| self.allows(right, got))
            }
            (&AnswerTree::Float(width, right), &AnswerTree::Float(_, got)) => match self {
                _ if right.is_nan() || got.is_nan() => right.is_nan() && got.is_nan(),
                _ if right.is_infinite() || got.is_infinite() => right == got,
                Self::Relative(size) => {
                    (got - right).abs() <= size * right.abs().max(width.least_normal())
                }
                Self::Absolute(size) => (got - right).abs() <= size,
                Self::Ulps(most) => width.ulps_between(right, got).is_some_and(|ulps| ulps <= most),
                Self::Bits => right.to_bits() == got.to_bits(),
            },
            _ => right == got,
        }
    }
}

impl<O: Output> Compare<O, O> for Closeness {
    fn judge(&self, _: CaseAt, right: &O, got: &O) -> Result<Judgement, Halt> {
        Ok(Verdict::of_equality(self.allows(&right.tree(), &got.tree())).into())
    }

    fn agree(&self, one: &O, other: &O) -> bool {
        self.allows(&one.tree(), &other.tree())
    }

    fn text<'r>(&self, right: &'r O) -> Cow<'r, [u8]> {
        right.tree().to_string().into_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &O, got: Option<&O>) -> Remark {
        let show = |answer: &O| shortened(&answer.tree().to_string(), LONGEST_SHOWN);
        Remark::plain(show(right), got.map(show))
    }

    fn rule(&self) -> Rule {
        let text = match self {
            Self::Relative(size) => format!("the reference's answer to within {size:e}, relative"),
            Self::Absolute(size) => format!("the reference's answer to within {size:e}, absolute"),
            Self::Ulps(most) => format!("the reference's answer to within {most} ulps"),
            Self::Bits => "the reference's answer, bit for bit".into(),
        };
        Rule::new(&text, AnswerForm::default())
    }
}
