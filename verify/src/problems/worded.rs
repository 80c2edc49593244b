//! Problems whose answer is one word, which must be the oracle's.

use std::time::Duration;

use super::builtin::Kit;
use super::{Candidate, Method, SolveError};
use crate::domain::{Case, Decimal, Domain};
use crate::judge::{BadLeeway, Judgement, Leeway, Verdict, output};
use crate::search::programs::{ByOracle, Referee};
use crate::search::{Expected, Pairing, Printing, Problem, Trial};
use crate::subject::{Crash, Framing, Function};

#[derive(Clone, Copy)]
pub struct Worded {
    /// What `solve` reads, in the input grammar.
    pub limits: &'static str,
    pub oracle_name: &'static [&'static str; 1],
    /// `None` beyond its reach.
    pub oracle: fn(&[Decimal]) -> Option<String>,
    pub fast_about: &'static str,
    pub fast: fn(&[Decimal]) -> Result<String, Crash>,
    pub edges: fn(&Domain) -> Vec<Case>,
    pub cost: Duration,
}

impl Problem for Worded {
    type Input = Case;
    type Answer = String;
    type Scratch = ();

    fn input(&self, case: &[Decimal]) -> Case {
        case.to_vec()
    }

    fn judge(&self, (): &mut (), case: &[Decimal], answer: &String) -> Judgement {
        self.judge_printed(&mut (), case, &[answer.as_bytes()])
    }

    fn expected(&self, case: &[Decimal], _: Option<&String>) -> Expected {
        Expected { answer: (self.oracle)(case).unwrap_or("an answer".into()), detail: None }
    }

    fn show(&self, answer: &String) -> String {
        answer.clone()
    }

    fn oracles(&self) -> &[&'static str] {
        self.oracle_name
    }

    fn edges(&self, domain: &Domain) -> Vec<Case> {
        (self.edges)(domain)
    }

    fn cost(&self, _: &Domain) -> Duration {
        self.cost
    }
}

impl Printing for Worded {
    const WORDS: usize = 1;

    fn judge_printed(&self, (): &mut (), case: &[Decimal], words: &[&[u8]]) -> Judgement {
        match (self.oracle)(case) {
            Some(right) if right.as_bytes() == words[0] => Verdict::Pass.by(0),
            Some(_) => Verdict::Fail(output::kind_of_wrong(words[0])).by(0),
            None => Verdict::Unjudged.into(),
        }
    }

    fn only_answer(&self, case: &[Decimal]) -> Option<String> {
        (self.oracle)(case)
    }
}

impl Kit for Worded {
    fn candidates(&self) -> Vec<Candidate> {
        vec![Candidate { name: "fast", about: self.fast_about, largest: u64::MAX }]
    }

    fn trial(&self, _: usize, _: &Leeway, framing: Framing) -> Result<Box<dyn Trial>, BadLeeway> {
        let fast = self.fast;
        Ok(Box::new(Pairing {
            problem: *self,
            subject: Function(move |case: &Case| fast(case)),
            framing,
        }))
    }

    fn referee(&self, _: &Leeway) -> Result<Box<dyn Referee>, BadLeeway> {
        Ok(Box::new(ByOracle(*self)))
    }

    fn solve(&self, words: &[&str], _: Method) -> Result<String, SolveError> {
        let limits: Domain = self.limits.parse().expect("a test parses every problem's limits");
        let case = limits
            .read(&words.join(" "))
            .map_err(|cause| SolveError::BadInput(cause.to_string()))?;
        (self.fast)(&case).map_err(|Crash(cause)| SolveError::BadInput(cause))
    }
}
