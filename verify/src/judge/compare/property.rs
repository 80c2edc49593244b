//! A function's answer must have a property. That needs no oracle.

use std::fmt::Debug;

use super::output::LONGEST_SHOWN;
use super::{AnswerForm, CaseAt, Compare, Rule};
use crate::domain::Decimal;
use crate::engine::{Halt, Judgement, Remark, Verdict};
use crate::judge::catch;
use crate::text::shortened;

/// A property that panics does not hold, so it may be written with assertions.
pub struct Property<F>(pub F);

impl<Got: Debug, F: Fn(&[Decimal], &Got) -> bool + Send + Sync> Compare<(), Got> for Property<F> {
    #[inline]
    fn judge(&self, case: CaseAt, (): &(), got: &Got) -> Result<Judgement, Halt> {
        Ok(Verdict::of_equality(catch(|| self.0(case.values(), got)) == Ok(true)).into())
    }

    fn own_text(&self, got: &Got) -> Option<String> {
        catch(|| format!("{got:?}")).ok()
    }

    fn remark(&self, case: CaseAt, (): &(), got: Option<&Got>) -> Remark {
        let crash = got.and_then(|got| catch(|| self.0(case.values(), got)).err());
        let details =
            Vec::from_iter(crash.map(|crash| format!("the property ended in a {}", crash.0)));
        let got = got.map(|got| shortened(&format!("{got:?}"), LONGEST_SHOWN));
        Remark { details, ..Remark::plain("an answer with the property", got) }
    }

    fn rule(&self) -> Rule {
        Rule::new("any answer with the property", AnswerForm::default())
    }
}
