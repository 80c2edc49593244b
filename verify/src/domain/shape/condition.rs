//! Any condition that equations can state. It is met by search.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::order::packed;
use super::{Mode, Shape, Walk};
use crate::domain::bound::Expr;
use crate::domain::{Item, binding};
use crate::lang::{Arithmetic, Code, Evaluated, Machine, Precision, Stop, USUAL_BUDGET, Value};

/// The steps that a condition may take while cases are sought: so many, and more for each value.
/// A case that needs more is passed over.
const SEARCH_STEPS: u64 = 5_000_000;
const STEPS_FOR_A_VALUE: u64 = 100;

/// The same for all the rows of a case together, each of which may go through all the others.
const CASE_STEPS: u64 = 30_000_000;
const CASE_STEPS_FOR_A_VALUE: u64 = 300;
/// What one evaluation costs beside its steps, in steps.
const OVERHEAD: u64 = 16;

/// The tries at one element, before it is replaced by an earlier one.
const ELEMENT_TRIES: u32 = 200;

pub struct Condition {
    text: String,
    code: Arc<Code>,
    operands: Vec<ConditionOperand>,
    /// The operand and the field of an array, if the condition holds just when it does for each element alone.
    each: Option<(usize, usize)>,
    /// Each thread of a pool keeps its machine in a place of its own, so that they do not wait for each other.
    machines: Box<[IdleMachine; 64]>,
}

#[derive(Default)]
#[repr(align(128))]
struct IdleMachine(Mutex<Option<Box<Machine>>>);

/// Where a variable of the code gets its value.
#[derive(Clone, Copy)]
pub enum ConditionOperand {
    Variable(usize),
    /// The field of a row's number, or of a recall's.
    Index(usize),
    /// A list from before the innermost group, which is made once for all its rows.
    Steady(usize),
    /// Whether the value of this field is in the list of this recall.
    IsIn(usize, usize),
    /// The list of a recall.
    List(usize),
}

impl Condition {
    pub fn new(
        text: String,
        code: Code,
        operands: Vec<ConditionOperand>,
        each: Option<(usize, usize)>,
    ) -> Self {
        Self {
            text,
            code: code.into(),
            operands,
            each,
            machines: std::array::from_fn(|_| IdleMachine::default()).into(),
        }
    }

    /// `only` is a position, which stands for the whole array of `each`.
    fn evaluate(
        &self,
        walk: &mut Walk,
        only: Option<usize>,
        machine: &mut Machine,
    ) -> Evaluated<bool> {
        let steps = if walk.mode == Mode::Repair { SEARCH_STEPS } else { USUAL_BUDGET };
        let budget = steps + STEPS_FOR_A_VALUE * walk.position as u64;
        let load = |arithmetic: &mut Arithmetic, values: &mut [Value]| {
            let mut number = |grid, value| binding::exactly(arithmetic, grid, value);
            for (nth, (operand, value)) in self.operands.iter().zip(values).enumerate() {
                *value = match *operand {
                    ConditionOperand::Index(field) => Expr::Field(field).evaluate(&walk.known),
                    ConditionOperand::List(number) => walk.list_value(number)?,
                    ConditionOperand::IsIn(field, number) => {
                        let own = packed(&walk.values()[walk.spelling(field)]);
                        walk.place_in(number, &own).is_some().into()
                    }
                    ConditionOperand::Steady(own)
                        if let Some(made) =
                            walk.steady_lists.get(&own).filter(|made| made.0 == walk.entry) =>
                    {
                        made.1.clone()
                    }
                    ConditionOperand::Variable(own) | ConditionOperand::Steady(own) => {
                        let one = only.filter(|_| self.each.is_some_and(|(each, _)| each == nth));
                        let one = one.map(|at| Item::Row(at..at + 1));
                        let item =
                            one.as_ref().or(walk.items.current(own)).unwrap_or(&Item::Absent);
                        let variable = &walk.domain.variables()[own];
                        let made = binding::value(variable, item, walk.values(), &mut number)?;
                        if let ConditionOperand::Steady(_) = operand {
                            walk.steady_lists.insert(own, (walk.entry, made.clone()));
                        }
                        made
                    }
                };
            }
            Ok(())
        };
        let truth = machine.run(budget, load, &|| false);
        machine.unload();
        machine.arithmetic.is_true(&truth?)
    }

    /// A condition with no value does not hold. One that cannot be worked out is noted in the domain.
    fn holds(&self, walk: &mut Walk, only: Option<usize>) -> bool {
        let place =
            &self.machines[rayon::current_thread_index().unwrap_or(0) % self.machines.len()];
        let idle = || place.0.lock().unwrap_or_else(PoisonError::into_inner);
        let new_machine = |precision| Machine::new(self.code.clone(), precision);
        let machine = idle().take();
        let mut machine = machine.unwrap_or_else(|| new_machine(Precision::FRACTIONS).into());
        let mut truth = self.evaluate(walk, only, &mut machine);
        walk.work += machine.spent + OVERHEAD;
        *idle() = Some(machine);
        if truth == Err(Stop::Undecided) {
            truth = self.evaluate(walk, only, &mut new_machine(Precision::HIGHEST));
        }
        let cause = match truth {
            Ok(truth) => return truth,
            Err(Stop::Refused(error)) => error.cause,
            Err(Stop::Mistake(mistake)) => mistake.to_string(),
            Err(Stop::Limit(limit)) if walk.mode != Mode::Repair => limit.to_string(),
            Err(Stop::Undecided) => "intervals do not settle it".into(),
            Err(_) => return false,
        };
        let doubt = || format!("the condition `{}` cannot be worked out: {cause}", self.text);
        walk.domain.outline.doubt.get_or_init(doubt);
        false
    }

    /// Replaces each element that fails by one near it or, once the steps run out, by an earlier one.
    fn mend(&self, walk: &mut Walk, field: usize) -> Option<()> {
        let (range, mut rng) = (walk.domain.fields[field].range(&walk.known)?, walk.rng());
        let (positions, end) = (walk.arrays[field].clone(), walk.work + SEARCH_STEPS / 4);
        walk.is_patched = true;
        for at in positions.clone() {
            let own = range.snap(walk.values()[at]);
            let tries = if walk.work < end { ELEMENT_TRIES } else { 0 };
            let is_mended = (0..tries).any(|attempt| {
                let reach = (1 << (attempt / 3)) - 1;
                let index = rng.random_range(range.clamp(own - reach)..=range.clamp(own + reach));
                walk.case().into_iter().for_each(|case| case[at] = range.grid.value(index));
                self.holds(walk, Some(at))
            });
            if !is_mended {
                let case = walk.case()?;
                case[at] = *case[positions.start..at].choose(&mut rng)?;
            }
        }
        if walk.domain.fields[field].usage.is_sorted {
            walk.case()?[positions].sort_unstable();
        }
        Some(())
    }
}

impl Walk<'_, '_> {
    pub fn is_too_costly(&self) -> bool {
        self.mode == Mode::Repair
            && self.work > CASE_STEPS + CASE_STEPS_FOR_A_VALUE * self.position as u64
    }
}

impl Shape for Condition {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        walk.is_abandoned |= walk.is_too_costly();
        (!walk.is_abandoned).then_some(())?;
        let holds = walk.mode == Mode::Trust
            || self.holds(walk, None)
            || (walk.mode == Mode::Repair
                && self.each.is_some_and(|(_, field)| self.mend(walk, field).is_some()));
        walk.ensure(holds, &self.text)
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
