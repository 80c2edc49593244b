//! The comparison where nothing says what is right. Only a crash or a limit can fail.

use super::{AnswerForm, CaseAt, Compare, Rule};
use crate::engine::{Halt, Judgement, Remark, Verdict};

pub struct Unread;

impl<Right> Compare<Right, [u8]> for Unread {
    fn judge(&self, _: CaseAt, _: &Right, _: &[u8]) -> Result<Judgement, Halt> {
        Ok(Verdict::Pass.into())
    }

    fn remark(&self, _: CaseAt, _: &Right, _: Option<&[u8]>) -> Remark {
        Remark::plain("an answer", None)
    }

    fn rule(&self) -> Rule {
        let text = "any answer within the limits; --ref, --oracle or --checker would judge it";
        Rule::new(text, AnswerForm::Unread)
    }
}
