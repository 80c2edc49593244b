//! A function's answer must equal the oracle's.

use std::borrow::Cow;

use super::output::LONGEST_SHOWN;
use super::{AnswerForm, CaseAt, Compare, Rule};
use crate::engine::{Halt, Judgement, Remark, Verdict};
use crate::text::shortened;

/// It holds the way to show an answer.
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
        let same =
            right.chars().zip(got.iter().flat_map(|got| got.chars())).take_while(|(a, b)| a == b);
        let skipped =
            Some(same.count()).filter(|&same| same > LONGEST_SHOWN - 40).map(|same| same - 40);
        let cut = |text: &str| {
            let rest: String = text.chars().skip(skipped.unwrap_or(0)).collect();
            format!("{}{}", skipped.map_or("", |_| "…"), shortened(&rest, LONGEST_SHOWN))
        };
        Remark {
            expected: cut(&right),
            got: got.as_deref().map(cut),
            details: Vec::new(),
            word: None,
        }
    }

    fn rule(&self) -> Rule {
        Rule::new("the same answer", AnswerForm::default())
    }
}
