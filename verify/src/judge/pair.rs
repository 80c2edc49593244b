//! An oracle with a comparison. Their types are erased here, once for each batch.

use std::borrow::Cow;
use std::time::Duration;

use crate::domain::Domain;
use crate::engine::{Halt, Judgement, Kind, Remark, RunOptions, Summary, Verdict};
use crate::judge::compare::output::{excerpt, is_nan, words};
use crate::judge::compare::{AnswerForm, CaseAt, Compare, Rule};
use crate::judge::{Answers, BatchInput, NoAnswer, Oracle};

/// Judges answers of the type `Got`. Any oracle makes one with any comparison that takes its answers.
pub trait Judge<Got: ?Sized>: Send + Sync {
    /// Asks the oracle. Where that halts, the answers before it stand.
    fn expect<'a>(&'a self, input: &'a BatchInput<'a>) -> (Expectation<'a, Got>, Option<Halt>);

    fn rule(&self) -> Rule;

    fn cost(&self, domain: &Domain) -> Duration;

    fn summary(&self) -> Summary;
}

type Expectation<'a, Got> = Box<dyn Expected<Got> + 'a>;

/// The right answers to the first cases of a batch.
pub trait Expected<Got: ?Sized> {
    /// For each case that the oracle reached, why it has no answer, if it has none.
    fn gaps(&self) -> Vec<Option<NoAnswer>>;

    /// The right answer as a subject would print it.
    fn text(&self, at: usize) -> Option<Cow<'_, [u8]>>;

    /// As in [`Compare`].
    fn own_text(&self, got: &Got) -> Option<String>;

    fn judge(&self, at: usize, got: &Got) -> Result<Judgement, Halt>;

    /// Before a subject is accused, the oracle must stand by its answer when it is asked again with
    /// no other cases, as the fault could as well be its own.
    fn recheck(&self, at: usize, got: Option<&Got>) -> Result<(), Halt>;

    /// The words for a report. `got` is `None` if the subject gave no answer.
    fn remark(&self, at: usize, got: Option<&Got>) -> Remark;
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the reference answers differently from run to run: on {case} it gave {first}, but {again} when asked again with no other cases"
)]
struct Unsteady {
    case: String,
    first: String,
    again: String,
}

impl<Got: ?Sized, O: Oracle, C: Compare<O::Right, Got>> Judge<Got> for (O, C) {
    fn expect<'a>(&'a self, input: &'a BatchInput<'a>) -> (Expectation<'a, Got>, Option<Halt>) {
        let mut rights = Vec::with_capacity(input.cases.len());
        let halt = self.0.answer(input, &mut rights).err();
        (Box::new(Answered { oracle: &self.0, compare: &self.1, input, rights }), halt)
    }

    fn rule(&self) -> Rule {
        self.1.rule()
    }

    fn cost(&self, domain: &Domain) -> Duration {
        self.0.cost(domain)
    }

    fn summary(&self) -> Summary {
        let Rule { text: rule, unit, decider, doubt, form, .. } = self.1.rule();
        let own = self.0.summary();
        let oracles = decider.map_or(own.oracles, |name| vec![name]);
        let ignores_answers = form == AnswerForm::Unread;
        Summary { rule, ignores_answers, unit, oracles, doubt: own.doubt.or(doubt), ..own }
    }
}

struct Answered<'a, O: Oracle, C> {
    oracle: &'a O,
    compare: &'a C,
    input: &'a BatchInput<'a>,
    rights: Answers<O::Right>,
}

impl<O: Oracle, C> Answered<'_, O, C> {
    /// Where the rule is not one for numbers, `nan` may be a word made of the input's letters.
    #[cold]
    fn unjudged<Got: ?Sized>(&self, at: usize, got: &Got) -> Result<Judgement, Halt>
    where
        C: Compare<O::Right, Got>,
    {
        let is_no_number = words(self.compare.printed(got)).any(is_nan)
            && (self.compare.rule().unit.is_some() || !self.input.text()?.case(at).contains('n'));
        Ok(if is_no_number { Judgement::UNJUDGED_NAN } else { Verdict::Unjudged.into() })
    }
}

impl<Got: ?Sized, O: Oracle, C: Compare<O::Right, Got>> Expected<Got> for Answered<'_, O, C> {
    fn gaps(&self) -> Vec<Option<NoAnswer>> {
        self.rights.iter().map(|right| right.as_ref().err().copied()).collect()
    }

    fn text(&self, at: usize) -> Option<Cow<'_, [u8]>> {
        self.rights[at].as_ref().ok().map(|right| self.compare.text(right))
    }

    fn own_text(&self, got: &Got) -> Option<String> {
        self.compare.own_text(got)
    }

    fn judge(&self, at: usize, got: &Got) -> Result<Judgement, Halt> {
        let Ok(right) = &self.rights[at] else { return self.unjudged(at, got) };
        let judgement = self.compare.judge(CaseAt { input: self.input, at }, right, got)?;
        if judgement.verdict == Verdict::Unjudged {
            return self.unjudged(at, got);
        }
        let needs_oracle = judgement.verdict != Verdict::Fail(Kind::NotANumber);
        Ok(Judgement { oracle: needs_oracle.then(|| self.oracle.source(right)), ..judgement })
    }

    fn recheck(&self, at: usize, got: Option<&Got>) -> Result<(), Halt> {
        let Self { oracle, compare, input, rights } = self;
        let Ok(first) = &rights[at] else { return Ok(()) };
        let (case, mut again) = (CaseAt { input, at }, Vec::new());
        let verbatim = input.options.verbatim.filter(|_| input.cases.len() == 1);
        let alone = [case.values()].into_iter().collect();
        let options = RunOptions { verbatim, is_rechecking: got.is_some(), ..*input.options };
        oracle.answer(&BatchInput::new(&alone, input.format, &options), &mut again)?;
        let Some(Ok(again)) = again.first() else { return Ok(()) };
        let texts = [first, again].map(|right| compare.text(right));
        let acquits =
            |got| compare.judge(case, again, got).is_ok_and(|judged| !judged.verdict.is_bad());
        if compare.agree(again, first) && (texts[0] == texts[1] || !got.is_some_and(acquits)) {
            return Ok(());
        }
        let [first, again] = texts.map(|text| excerpt(&text, 0));
        Err(Unsteady { case: input.text()?.name(&[at]), first, again }.into())
    }

    fn remark(&self, at: usize, got: Option<&Got>) -> Remark {
        let Ok(right) = &self.rights[at] else { return Remark::plain("an answer", None) };
        let case = CaseAt { input: self.input, at };
        let mut remark = self.compare.remark(case, right, got);
        remark.details.splice(0..0, self.oracle.detail(case.values(), self.input.options));
        remark
    }
}
