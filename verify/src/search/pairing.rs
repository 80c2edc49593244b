//! A function paired with a problem. Their types are erased here, once for each batch.

use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use itertools::Itertools;

use super::{Answer, Brief, Explanation, Judged, Problem, Seen, Sieve, Trial};
use crate::domain::{Batch, Case, Decimal, Domain};
use crate::judge::{Judgement, Kind, Verdict};
use crate::subject::{Crash, Framing, Subject};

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
    fn judge(&self, cases: &Batch, brief: &Brief) -> Judged {
        let inputs: Vec<_> = cases.iter().map(|case| self.problem.input(case)).collect();
        let replies = self.subject.answer(&inputs);
        let mut scratch = P::Scratch::default();
        let judge = |(case, reply)| self.judge_reply(&mut scratch, case, reply);
        let answer = |case| Some(Answer::of(self.problem.right_answer(case)?.as_bytes()));
        Judged {
            judgements: itertools::zip_eq(cases.iter(), &replies).map(judge).collect(),
            answers: if brief.wants_answers {
                cases.iter().map(answer).collect()
            } else {
                Vec::new()
            },
            ..Judged::default()
        }
    }

    fn explain(&self, domain: &Domain, cases: &[Case], focus: usize, _: &Brief) -> Explanation {
        let inputs = cases.iter().map(|case| self.problem.input(case)).collect_vec();
        let mut replies = self.subject.answer(&inputs);
        let verdict = |at: usize| {
            self.judge_reply(&mut P::Scratch::default(), &cases[at], &replies[at]).verdict
        };
        let mut order = [focus].into_iter().chain(0..cases.len());
        let focus = order.find(|&at| verdict(at).is_bad()).unwrap_or(focus);
        let verdict = verdict(focus);

        let mut text = String::new();
        for case in cases {
            self.problem.write(domain, case, &mut text);
            text.push('\n');
        }
        let reply = replies.swap_remove(focus);
        let expected = self.problem.expected(&cases[focus], reply.as_ref().ok());
        let got = reply.map_or_else(|crash| crash.0, |answer| self.problem.show(&answer));
        Explanation {
            verdict,
            focus,
            input: self.framing.frame(cases.len(), text),
            expected: expected.answer,
            detail: expected.detail,
            seen: Seen { got, ..Seen::default() },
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

    fn sieve(&self, domain: &Domain, cases: u64) -> Option<Box<dyn Sieve + '_>> {
        Some(Box::new((self.problem.screen(domain, cases)?, &self.subject)))
    }

    fn shows_answers(&self) -> bool {
        P::SHOWS_ANSWERS
    }

    fn rehearse(&self, cases: &[Case]) -> Box<dyn Fn(Range<usize>) + '_> {
        let inputs: Vec<_> = cases.iter().map(|case| self.problem.input(case)).collect();
        Box::new(move |numbers| drop(black_box(self.subject.answer(&inputs[numbers]))))
    }
}
