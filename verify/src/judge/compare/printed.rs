//! Equations whose answers are printed at once. Printing may take long, and here it can be stopped.

use std::time::Duration;

use counterplay_core::exact::stop::heeding;

use super::Exactly;
use crate::domain::{Decimal, Domain};
use crate::engine::{Halt, RunOptions, Summary};
use crate::judge::{Answers, BatchInput, Equations, Oracle, Solution};
use crate::lang::{Evaluated, Stop};

/// An oracle that gives texts, as a checker needs. A case whose digits are unknown has no answer.
pub struct Printed(pub Equations, pub Exactly);

/// An oracle that gives values, each with the text by which a program's output is cut up.
pub struct Prepared(pub Printed);

impl Printed {
    fn each<Right>(
        &self,
        input: &BatchInput,
        answers: &mut Answers<Right>,
        print: impl Fn(&Solution) -> Evaluated<String>,
        keep: impl Fn(Solution, String) -> Right,
    ) -> Result<(), Halt> {
        let mut solutions = Vec::with_capacity(input.cases.len());
        let ending = self.0.answer(input, &mut solutions);
        heeding(&|| input.options.observer.is_interrupted(), || {
            for solution in solutions {
                answers.push(match solution.map(|right| (print(&right), right)) {
                    Ok((Ok(text), right)) => Ok(keep(right, text)),
                    Ok((Err(stop), right)) => Err(right.gap(stop)?),
                    Err(gap) => Err(gap),
                });
            }
            ending
        })
    }
}

impl Oracle for Printed {
    type Right = Vec<u8>;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Vec<u8>>) -> Result<(), Halt> {
        self.each(input, answers, |right| self.1.digits(right), |_, text| (text + "\n").into())
    }

    fn detail(&self, case: &[Decimal], options: &RunOptions) -> Option<String> {
        self.0.detail(case, options)
    }

    fn cost(&self, domain: &Domain) -> Duration {
        self.0.cost(domain)
    }

    fn summary(&self) -> Summary {
        self.0.summary()
    }
}

impl Oracle for Prepared {
    type Right = Solution;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Solution>) -> Result<(), Halt> {
        let print = |right: &Solution| match self.0.1.digits(right) {
            Err(Stop::Undecided | Stop::Limit(_)) => Ok(Exactly::roughly(right)),
            text => text,
        };
        let keep = |mut right: Solution, text: String| {
            right.text = text.into();
            right
        };
        self.0.each(input, answers, print, keep)
    }

    fn detail(&self, case: &[Decimal], options: &RunOptions) -> Option<String> {
        self.0.detail(case, options)
    }

    fn cost(&self, domain: &Domain) -> Duration {
        self.0.cost(domain)
    }

    fn summary(&self) -> Summary {
        self.0.summary()
    }
}
