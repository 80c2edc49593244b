//! Problems whose answer is one word, which must be the oracle's.

use std::time::Duration;

use super::bench::{Workload, workload};
use super::builtin::{CaseTraits, Parts, Solver};
use super::{Candidate, Method, Paired, SolveError};
use crate::domain::{Case, Decimal, Domain};
use crate::judge::compare::words::Words;
use crate::judge::compare::{AnswerForm, Equal, Tolerance, ToleranceError};
use crate::judge::{Computed, Crash, FunctionRunner, InputFormat, Judge, Oracle};

pub struct OneWord {
    /// What `solve` reads, in the input grammar.
    pub limits: &'static str,
    pub oracle_name: &'static str,
    /// `None` beyond its reach.
    pub oracle: fn(&[Decimal]) -> Option<String>,
    pub fast_about: &'static str,
    pub fast: fn(&[Decimal]) -> Result<String, Crash>,
    pub edges: fn(&Domain) -> Vec<Case>,
    pub cost: Duration,
}

impl OneWord {
    fn oracle(&self) -> impl Oracle<Right = String> + use<> {
        Computed::new(self.oracle_name, self.cost, self.oracle)
    }
}

impl Parts for OneWord {
    fn cases(&self) -> CaseTraits {
        CaseTraits::with_edges(self.edges)
    }

    fn candidates(&self) -> Vec<Candidate> {
        vec![Candidate { name: "fast", about: self.fast_about, largest: u64::MAX }]
    }

    fn pair(
        &self,
        _: usize,
        _: &Tolerance,
        format: InputFormat,
    ) -> Result<Paired<'static>, ToleranceError> {
        let runner =
            FunctionRunner::boxed(self.fast, (self.oracle(), Equal(String::clone)), format);
        Ok(Paired { runner, row_filter: None })
    }

    fn judge(&self, _: &Tolerance) -> Result<Box<dyn Judge<[u8]>>, ToleranceError> {
        Ok(Box::new((self.oracle(), Words::exact(false, AnswerForm::Words(1)))))
    }

    fn workload(&self, _: usize, cases: &[Case]) -> Option<Workload<'static>> {
        let fast = self.fast;
        workload(cases.iter().cloned().map(Some), move |case| fast(case))
    }
}

impl Solver for OneWord {
    fn solve(&self, words: &[&str], _: Method) -> Result<String, SolveError> {
        let limits: Domain = self.limits.parse().expect("a test parses every problem's limits");
        let case = limits
            .read(&words.join(" "))
            .map_err(|cause| SolveError::BadInput(cause.to_string()))?;
        (self.fast)(&case).map_err(|Crash(cause)| SolveError::BadInput(cause))
    }

    fn only_answer(&self, case: &[Decimal]) -> Option<String> {
        (self.oracle)(case)
    }
}
