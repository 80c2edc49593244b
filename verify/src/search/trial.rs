//! A subject paired with a problem. Their types are erased here, once for each batch.

use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use super::Problem;
use crate::domain::{Batch, Case, Decimal, Domain};
use crate::judge::{Judgement, Kind, Verdict};
use crate::subject::{Crash, Framing, Subject};

/// All that the rest of the engine sees. The methods that [`Problem`] also has mean the same.
pub trait Trial: Send + Sync {
    /// One judgement for each case, in order.
    fn judge(&self, cases: &Batch) -> Vec<Judgement>;

    /// Prepares the inputs of `cases`, and returns a way to run the subject alone on some of them.
    fn rehearse(&self, cases: &[Case]) -> Box<dyn Fn(Range<usize>) + '_>;

    /// Runs one case and describes what happened.
    fn explain(&self, domain: &Domain, case: &[Decimal]) -> Explanation;

    fn oracles(&self) -> &[&'static str];

    fn rule(&self) -> String;

    fn edges(&self, domain: &Domain) -> Vec<Case>;

    fn cost(&self, domain: &Domain) -> Duration;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub verdict: Verdict,
    /// The whole standard input.
    pub input: String,
    pub expected: String,
    pub got: String,
    pub detail: Option<String>,
}

pub struct Pairing<P, S> {
    pub problem: P,
    pub subject: S,
    pub framing: Framing,
}

impl<P: Problem, S> Pairing<P, S> {
    #[inline]
    fn judge_reply(
        &self,
        scratch: &mut P::Scratch,
        case: &[Decimal],
        reply: &Result<P::Answer, Crash>,
    ) -> Judgement {
        match reply {
            Ok(answer) => self.problem.judge(scratch, case, answer),
            Err(_) => Verdict::Fail(Kind::Crash).into(),
        }
    }
}

impl<P: Problem + Send, S: Subject<P::Input, P::Answer> + Send> Trial for Pairing<P, S> {
    fn judge(&self, cases: &Batch) -> Vec<Judgement> {
        let inputs: Vec<_> = cases.iter().map(|case| self.problem.input(case)).collect();
        let replies = self.subject.answer(&inputs);
        let mut scratch = P::Scratch::default();
        let judge = |(case, reply)| self.judge_reply(&mut scratch, case, reply);
        itertools::zip_eq(cases.iter(), &replies).map(judge).collect()
    }

    fn rehearse(&self, cases: &[Case]) -> Box<dyn Fn(Range<usize>) + '_> {
        let inputs: Vec<_> = cases.iter().map(|case| self.problem.input(case)).collect();
        Box::new(move |numbers| drop(black_box(self.subject.answer(&inputs[numbers]))))
    }

    fn explain(&self, domain: &Domain, case: &[Decimal]) -> Explanation {
        let reply = self.subject.answer(&[self.problem.input(case)]).remove(0);
        let expected = self.problem.expected(case, reply.as_ref().ok());
        Explanation {
            verdict: self.judge_reply(&mut P::Scratch::default(), case, &reply).verdict,
            input: self.framing.frame(&(self.problem.write(domain, case) + "\n")),
            expected: expected.answer,
            got: reply.map_or_else(|crash| crash.0, |answer| self.problem.show(&answer)),
            detail: expected.detail,
        }
    }

    fn oracles(&self) -> &[&'static str] {
        self.problem.oracles()
    }

    fn rule(&self) -> String {
        self.problem.rule()
    }

    fn edges(&self, domain: &Domain) -> Vec<Case> {
        self.problem.edges(domain)
    }

    fn cost(&self, domain: &Domain) -> Duration {
        self.problem.cost(domain)
    }
}
