//! Problems whose answer is one word, which must be the oracle's.

use std::sync::Arc;
use std::time::Duration;

use super::bench::workload;
use crate::domain::{Case, Decimal, Domain};
use crate::engine::Check;
use crate::judge::compare::words::Words;
use crate::judge::compare::{AnswerForm, Equal, Tolerance, ToleranceError};
use crate::judge::{Computed, Crash, Judge, Oracle};
use crate::problem::line::Method;
use crate::problem::{
    Builtin, Candidate, CaseTraits, CommandError, Fallible, Parts, Solver, Workload,
};

pub struct OneWord {
    /// What `solve` reads, in the input grammar.
    pub limits: &'static str,
    pub oracle_name: &'static str,
    /// Returns `None` for a case beyond its reach.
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

    fn check(
        &self,
        problem: &Builtin,
        domain: Domain,
        _: usize,
        _: &Tolerance,
    ) -> Result<Check<'static>, ToleranceError> {
        let judge = Arc::new((self.oracle(), Equal(String::clone)));
        Ok(problem.problem(domain, judge).check_function("", self.fast))
    }

    fn judge(&self, _: &Tolerance) -> Result<Arc<dyn Judge<[u8]>>, ToleranceError> {
        Ok(Arc::new((self.oracle(), Words::exact(false, AnswerForm::Words(1)))))
    }

    fn workload(&self, _: usize, cases: &[Case]) -> Option<Workload> {
        let fast = self.fast;
        workload(cases.iter().cloned().map(Some), move |case| fast(case))
    }
}

impl Solver for OneWord {
    fn solve(&self, words: &[&str], _: Method) -> Fallible<String> {
        let limits: Domain = self.limits.parse().expect("a test parses every problem's limits");
        let case = limits.read(&words.join(" ")).map_err(CommandError::usage)?;
        (self.fast)(&case).map_err(|Crash(cause)| CommandError::usage(cause))
    }
}
