//! A built-in problem as the referee of a program.

use std::iter::repeat_n;
use std::time::Duration;

use itertools::Itertools;

use super::papers::Papers;
use super::referee::{Referee, Remark};
use crate::domain::{Case, Decimal, Domain};
use crate::judge::output::{self, divide_by_words};
use crate::judge::{Judgement, Verdict};
use crate::search::{Brief, Printing};

pub struct ByOracle<P>(pub P);

/// The most words in an answer of any problem.
const MOST_WORDS: usize = 2;

/// The words of an answer, and then empty ones, if there are as many as the problem has.
#[inline]
fn words<P: Printing>(answer: &[u8]) -> Option<[&[u8]; MOST_WORDS]> {
    const { assert!(P::WORDS <= MOST_WORDS) };
    let (mut all, mut words) = (output::words(answer), [&answer[..0]; MOST_WORDS]);
    for word in &mut words[..P::WORDS] {
        *word = all.next()?;
    }
    all.next().is_none().then_some(words)
}

impl<P: Printing + Send> Referee for ByOracle<P> {
    fn write(&self, domain: &Domain, case: &[Decimal], text: &mut String) {
        self.0.write(domain, case, text);
    }

    fn divide<'o>(&self, _: &Papers, places: &[usize], output: &'o [u8]) -> Option<Vec<&'o [u8]>> {
        divide_by_words(output, repeat_n(P::WORDS, places.len()))
    }

    fn judge(
        &self,
        papers: &Papers,
        places: &[usize],
        answers: &[&[u8]],
        _: &Brief,
    ) -> Result<Vec<Judgement>, String> {
        let mut scratch = P::Scratch::default();
        let judge = |(&at, answer): (&usize, &&[u8])| match words::<P>(answer) {
            Some(words) => {
                self.0.judge_printed(&mut scratch, papers.cases.case(at), &words[..P::WORDS])
            }
            None => Verdict::Fail(output::kind_of_wrong(answer)).into(),
        };
        Ok(places.iter().zip(answers).map(judge).collect())
    }

    fn remark(&self, papers: &Papers, at: usize, answer: Option<&[u8]>) -> Remark {
        let read = answer.and_then(words::<P>).and_then(|words| self.0.read(&words[..P::WORDS]));
        let expected = self.0.expected(papers.cases.case(at), read.as_ref());
        let hint = answer.and_then(|answer| output::hint(expected.answer.as_bytes(), answer));
        let detail = expected.detail.as_deref().into_iter().chain(hint).join("; ");
        Remark {
            expected: expected.answer,
            word: 0,
            detail: Some(detail).filter(|d| !d.is_empty()),
        }
    }

    /// Room for a double written out in full.
    fn longest_answer(&self, _: &Papers, _: usize) -> usize {
        1200
    }

    fn words(&self, _: &Papers, _: usize) -> usize {
        P::WORDS
    }

    fn only_answer(&self, case: &[Decimal]) -> Option<String> {
        self.0.only_answer(case)
    }

    fn oracles(&self) -> &[&'static str] {
        self.0.oracles()
    }

    fn rule(&self) -> String {
        self.0.rule()
    }

    fn cost(&self, domain: &Domain) -> Duration {
        self.0.cost(domain)
    }

    fn edges(&self, domain: &Domain) -> Vec<Case> {
        self.0.edges(domain)
    }

    fn admits(&self, case: &[Decimal]) -> bool {
        self.0.is_fair(case)
    }
}
