//! The comparison where nothing says what is right. Only a crash or a limit can fail.

use std::borrow::Cow;

use super::{AnswerForm, CaseAt, Compare, Rule};
use crate::engine::{Halt, Judgement, Remark, Verdict};

pub struct Unread;

impl<Right> Compare<Right, [u8]> for Unread {
    fn judge(&self, _: CaseAt, _: &Right, _: &[u8]) -> Result<Judgement, Halt> {
        Ok(Verdict::Pass.into())
    }

    fn text<'r>(&self, _: &'r Right) -> Cow<'r, [u8]> {
        Cow::default()
    }

    fn remark(&self, _: CaseAt, _: &Right, _: Option<&[u8]>) -> Remark {
        Remark { expected: "an answer".into(), ..Remark::default() }
    }

    fn rule(&self) -> Rule {
        Rule::new(
            "any answer within the limits; --ref, --oracle or --checker would judge it",
            AnswerForm::Unread,
        )
    }
}
