//! What equations give for one case, worked out only as precisely as a comparison needs.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use counterplay_core::exact::stop::heeding;
use smallvec::SmallVec;

use super::equations::Refusal;
use super::patience::Budget;
use super::{Equations, NoAnswer};
use crate::domain::Decimal;
use crate::engine::{Halt, Judgement, RunOptions, Verdict};
use crate::lang::{Arithmetic, Evaluated, Form, Precision, Stop, Value};

pub struct Solution {
    /// One handle serves a whole batch, so that threads share no counter.
    equations: Rc<Equations>,
    case: SmallVec<[Decimal; 4]>,
    budget: Budget,
    known: RefCell<(Precision, Items)>,
    /// For the comparison to keep the answer's text in.
    pub text: OnceCell<String>,
}

/// A number or a text of the answer.
pub struct AnswerItem {
    pub value: Value,
    /// Whether the equations are written so that it can only be a whole number.
    pub is_count: bool,
}

type Items = SmallVec<[AnswerItem; 1]>;

fn flatten(value: &Value, form: &Form, items: &mut Items) {
    match value {
        Value::List(list) => list
            .items
            .iter()
            .enumerate()
            .for_each(|(nth, item)| flatten(item, form.element(nth), items)),
        _ => items.push(AnswerItem {
            value: value.clone(),
            is_count: !form.is_real && (value.is_integer() || value.is_inexact()),
        }),
    }
}

fn items(equations: &Equations, value: &Value) -> Items {
    let mut items = Items::new();
    flatten(value, &equations.code().answer, &mut items);
    items
}

impl Solution {
    pub(super) fn new(
        equations: Rc<Equations>,
        case: &[Decimal],
        budget: Budget,
        precision: Precision,
        value: &Value,
    ) -> Self {
        let known = (precision, items(&equations, value)).into();
        Self { equations, case: case.into(), budget, known, text: OnceCell::new() }
    }

    /// Asks `question` at ever higher precisions, until it is decided. Last of all, an argument
    /// that none can tell from the closed end of a domain becomes that end. That moves the answer
    /// only within its interval, and is done only if that is narrower than the least double.
    pub fn settle<T>(
        &self,
        mut question: impl FnMut(&mut Arithmetic, &[AnswerItem]) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let (precision, known) = &mut *self.known.borrow_mut();
        loop {
            let (steps, is_highest) = (self.budget.steps, *precision == Precision::HIGHEST);
            let mut arithmetic =
                Arithmetic { precision: Precision::HIGHEST.min(*precision), steps };
            let outcome = question(&mut arithmetic, known);
            let is_sharp = is_highest && known.iter().all(|item| item.value.is_sharp());
            match (outcome, precision.next().or(is_sharp.then_some(Precision::AT_ENDS))) {
                (Err(Stop::Undecided), Some(next)) => {
                    let (next, value) = self.equations.refined(next, &self.case, self.budget)?;
                    (*precision, *known) = (next, items(&self.equations, &value));
                }
                (outcome, _) => return outcome,
            }
        }
    }

    /// Why the case has no answer after this stop, which the report will say too.
    pub fn gap(&self, stop: Stop) -> Result<NoAnswer, Halt> {
        self.equations.account(stop, &self.case)
    }

    /// The verdict that `judge` comes to. One that it cannot settle is none.
    pub fn verdict(
        &self,
        options: &RunOptions,
        judge: impl FnOnce() -> Result<Evaluated<Judgement>, Halt>,
    ) -> Result<Judgement, Halt> {
        heeding(&|| options.observer.is_interrupted(), judge)?.or_else(|stop| {
            let is_undefined = self.gap(stop)? == NoAnswer::Undefined;
            Ok(if is_undefined { Verdict::Undefined } else { Verdict::Unjudged }.into())
        })
    }

    /// The error for an answer that can be compared only under some rule.
    pub fn needs_rule(&self, value: String) -> Halt {
        self.equations.refuse(Refusal::NeedsRule { case: self.equations.name(&self.case), value })
    }
}
