//! What `cargo bench` measures for a game, besides its candidates.

use std::hint::black_box;

use crate::domain::Case;
use crate::engine::generate::random::uniform;
use crate::problem::{Builtin, Workload};

/// A kind of input on which speeds differ from those on other kinds.
pub struct Regime {
    pub name: &'static str,
    pub problem: &'static Builtin,
    /// The fields, as `--input` takes them.
    pub input: &'static str,
    /// Turns a uniform case of those fields into one of the regime.
    pub shape: fn(Case) -> Case,
}

impl Regime {
    pub const fn uniform(
        name: &'static str,
        problem: &'static Builtin,
        input: &'static str,
    ) -> Self {
        Self { name, problem, input, shape: |case| case }
    }

    pub fn cases(&self, count: usize) -> Vec<Case> {
        let domain = self.problem.domain(Some(self.input)).expect("a test makes every regime");
        uniform(&domain, 1).take(count).map(self.shape).collect()
    }
}

pub struct OracleBench {
    pub name: &'static str,
    /// Returns `None` if the cases are beyond this oracle.
    pub prepare: fn(&[Case]) -> Option<Workload>,
}

impl OracleBench {
    pub const fn new(name: &'static str, prepare: fn(&[Case]) -> Option<Workload>) -> Self {
        Self { name, prepare }
    }
}

/// A workload that calls `work` on each of `inputs`, or `None` if an input could not be prepared.
pub(super) fn workload<Input: 'static, Output>(
    inputs: impl Iterator<Item = Option<Input>>,
    work: impl Fn(&Input) -> Output + 'static,
) -> Option<Workload> {
    let inputs: Vec<Input> = inputs.collect::<Option<_>>()?;
    Some(Box::new(move |numbers| {
        for input in &inputs[numbers] {
            black_box(work(input));
        }
    }))
}
