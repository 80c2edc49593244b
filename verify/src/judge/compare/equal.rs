//! A function's answer must equal the oracle's.

use std::borrow::Cow;

use super::output::LONGEST_SHOWN;
use super::{AnswerForm, CaseAt, Compare, Rule};
use crate::engine::{Halt, Judgement, Remark, Verdict};
use crate::text::shortened;

/// The function shows an answer in a report.
pub struct Equal<T>(pub fn(&T) -> String);

impl<T: PartialEq> Equal<T> {
    /// A nan equals nothing, so answers that hold one are equal if they look the same.
    #[expect(clippy::eq_op, reason = "this is the test for a nan in any type")]
    #[inline]
    fn are_equal(&self, a: &T, b: &T) -> bool {
        a == b || (a != a && b != b && self.0(a) == self.0(b))
    }
}

impl<T: PartialEq> Compare<T, T> for Equal<T> {
    #[inline]
    fn judge(&self, _: CaseAt, right: &T, got: &T) -> Result<Judgement, Halt> {
        Ok(Verdict::of_equality(self.are_equal(right, got)).into())
    }

    fn agree(&self, one: &T, other: &T) -> bool {
        self.are_equal(one, other)
    }

    fn text<'r>(&self, right: &'r T) -> Cow<'r, [u8]> {
        self.0(right).into_bytes().into()
    }

    /// A long answer is shown from a little before the first difference.
    fn remark(&self, _: CaseAt, right: &T, got: Option<&T>) -> Remark {
        let (right, got) = (self.0(right), got.map(self.0));
        let pairs = right.chars().zip(got.as_deref().unwrap_or_default().chars());
        let same = pairs.take_while(|(a, b)| a == b).count();
        let (skipped, dots) = if same > LONGEST_SHOWN - 40 { (same - 40, "…") } else { (0, "") };
        let cut = |text: &str| {
            let rest: String = text.chars().skip(skipped).collect();
            format!("{dots}{}", shortened(&rest, LONGEST_SHOWN))
        };
        Remark::plain(cut(&right), got.as_deref().map(cut))
    }

    fn rule(&self) -> Rule {
        Rule::new("the same answer", AnswerForm::default())
    }
}
