//! What equations give for one case, worked out only as precisely as a comparison needs.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use counterplay_core::exact::stop::heeding;
use smallvec::SmallVec;

use super::equations::{Refusal, WorkedOut};
use super::patience::Budget;
use super::{Equations, NoAnswer};
use crate::domain::Decimal;
use crate::engine::{Halt, Judgement, RunOptions, Verdict};
use crate::lang::{Arithmetic, Evaluated, Form, Machine, Precision, Stop, Value};

pub struct Solution {
    /// One handle serves a whole batch, so that threads share no counter.
    equations: Rc<Equations>,
    case: SmallVec<[Decimal; 4]>,
    budget: Budget,
    known: RefCell<(Precision, Items)>,
    /// The answer as it was first found. More precision changes its numbers, and not its lists.
    pub first: Value,
    /// Whether more precision would take long, if it is within reach at all.
    pub is_costly: bool,
    /// The comparison keeps the answer's text here.
    pub text: OnceCell<String>,
}

/// A number or a text of the answer.
pub struct AnswerItem {
    pub value: Value,
    /// Whether the equations are written so that it can only be a whole number.
    pub is_count: bool,
}

type Items = SmallVec<[AnswerItem; 1]>;

impl AnswerItem {
    /// The item as a string, if it is a text.
    pub fn text(&self) -> Option<String> {
        if let Value::Text(text) = &self.value { Some(text.iter().collect()) } else { None }
    }
}

fn flatten(value: &Value, form: &Form, items: &mut Items) {
    let Value::List(list) = value else {
        let is_count = !form.is_real && (value.is_integer() || value.is_inexact());
        return items.push(AnswerItem { value: value.clone(), is_count });
    };
    for (nth, item) in list.items.iter().enumerate() {
        flatten(item, form.element(nth), items);
    }
}

/// Splits a value that was found at some precision into its items.
fn items(
    equations: &Equations,
    WorkedOut { precision, value, .. }: WorkedOut,
) -> (Precision, Items) {
    let mut items = Items::new();
    flatten(&value, &equations.code().answer, &mut items);
    (precision, items)
}

impl Solution {
    /// Works out a case, starting at the precision of `machine`.
    #[inline]
    pub(super) fn solve(
        equations: &Rc<Equations>,
        machine: &mut Machine,
        case: &[Decimal],
        options: &RunOptions,
    ) -> Evaluated<Self> {
        let (first, budget) = (machine.arithmetic.precision, Budget::of(options));
        let must_stop = || options.observer.is_interrupted() || budget.is_overdue();
        let found = equations.value_from(first, Some(machine), case, budget, &must_stop)?;
        let (first, is_costly) = (found.value.clone(), found.is_costly);
        let (equations, known) = (equations.clone(), items(equations, found).into());
        Ok(Self {
            equations,
            case: case.into(),
            budget,
            known,
            first,
            is_costly,
            text: OnceCell::new(),
        })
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
            let mut arithmetic = Arithmetic::new(Precision::HIGHEST.min(*precision), steps);
            let outcome = question(&mut arithmetic, known);
            let is_sharp = is_highest && known.iter().all(|item| item.value.is_sharp());
            match (outcome, precision.next().or(is_sharp.then_some(Precision::AT_ENDS))) {
                (Err(Stop::Undecided), Some(next)) => {
                    let Self { equations, case, budget, .. } = self;
                    let found =
                        equations.value_from(next, None, case, *budget, &|| budget.is_overdue())?;
                    (*precision, *known) = items(equations, found);
                }
                (outcome, _) => return outcome,
            }
        }
    }

    /// Why the case has no answer after this stop, which the report will say too.
    pub fn gap(&self, stop: Stop) -> Result<NoAnswer, Halt> {
        self.equations.account(stop, &self.case)
    }

    /// The verdict that `judge` comes to. If it stops, the case is unjudged or undefined.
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
