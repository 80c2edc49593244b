//! Equations as the oracle.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use counterplay_core::exact::stop::heeding;

use super::patience::{Budget, Patience, QUICK_PART, STEP_COST};
use super::{AnswerItem, Answers, NoAnswer, Oracle, Solution};
use crate::domain::{Decimal, Domain, Grid, binding};
use crate::engine::generate::random::uniform;
use crate::engine::{Halt, RunOptions, Summary};
use crate::judge::BatchInput;
use crate::lang::{
    self, Arithmetic, Code, Evaluated, Limit, Machine, Precision, SourceError, Stop, Trace,
    USUAL_BUDGET, Value,
};
use crate::text::shortened;

const CASE_COST: Duration = Duration::from_micros(2);

/// It is cheap to clone, and the clones share their memos.
#[derive(Clone)]
pub struct Equations(Arc<Shared>);

struct Shared {
    code: Arc<Code>,
    domain: Domain,
    /// Those that no thread is using, by their precision. Each keeps the memos that last.
    machines: Mutex<BTreeMap<Precision, Vec<Machine>>>,
    skips_doubles: AtomicBool,
    cost: OnceLock<Duration>,
    patience: Patience,
    /// Each reason for a case to have no verdict, with the shortest such case.
    reasons: Mutex<BTreeMap<String, String>>,
    refusal: Mutex<Option<Refusal>>,
}

/// The equations have no meaning on some case, which is a fault of theirs.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("on the case {case}, {cause}")]
    Mistake { case: String, cause: SourceError },
    #[error(
        "on the case {case} the answer is {value}, which is no integer; say what counts as right with --digits, --tolerance, --relative, --ulps or --mod"
    )]
    NeedsRule { case: String, value: String },
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Equations {
    pub fn new(text: &str, domain: &Domain) -> Result<Self, SourceError> {
        lang::compile(text, &binding::variables(domain)).map(|code| Self::of_code(code, domain))
    }

    /// The code may be that of a formula, which then runs under the same limits as an oracle.
    pub fn of_code(code: Code, domain: &Domain) -> Self {
        let (machines, cost, patience, reasons, refusal) = Default::default();
        Self(Arc::new(Shared {
            skips_doubles: code.width.is_some().into(),
            code: code.into(),
            domain: domain.clone(),
            machines,
            cost,
            patience,
            reasons,
            refusal,
        }))
    }

    /// A fault that a case has shown in the equations.
    pub fn refusal(&self) -> Option<Refusal> {
        locked(&self.0.refusal).clone()
    }

    pub fn code(&self) -> &Arc<Code> {
        &self.0.code
    }

    pub(super) fn domain(&self) -> &Domain {
        &self.0.domain
    }

    /// What a case, whose mistakes are of no account, gives each instruction the first few times.
    pub fn trace(&self, case: &[Decimal], each: u8) -> Trace {
        let mut machine = Machine::new(self.0.code.clone(), Precision::HIGHEST);
        machine.trace = Some(Trace::new(&self.0.code, each));
        let _ = self.run(&mut machine, case, USUAL_BUDGET, &|| false);
        machine.trace.unwrap_or_else(|| Trace::new(&self.0.code, 0))
    }

    pub(super) fn name(&self, case: &[Decimal]) -> String {
        format!("`{}`", shortened(&self.0.domain.line(case), 100))
    }

    /// The one with the shortest text is kept, whichever thread comes first.
    pub(super) fn refuse(&self, refusal: Refusal) -> Halt {
        let mut kept = locked(&self.0.refusal);
        let length = |refusal: &Refusal| (refusal.to_string().len(), refusal.to_string());
        *kept = kept.take().into_iter().chain([refusal.clone()]).min_by_key(length);
        refusal.into()
    }

    /// Notes why a case has no verdict.
    pub(super) fn note(&self, reason: String, case: &[Decimal]) {
        let (name, mut reasons) = (self.name(case), locked(&self.0.reasons));
        let least = reasons.entry(reason).or_insert_with(|| name.clone());
        if (name.len(), &name) < (least.len(), least) {
            *least = name;
        }
    }

    /// Says what a stop means for the case.
    pub fn account(&self, stop: Stop, case: &[Decimal]) -> Result<NoAnswer, Halt> {
        let place = if self.0.code.is_formula { "in the formula " } else { "" };
        let unjudged = |limit| (NoAnswer::Unknown, format!("unjudged, as {place}{limit}"));
        let (gap, reason) = match stop {
            Stop::Interrupted => return Err(Halt::Interrupted),
            Stop::Refused(cause) => {
                return Err(self.refuse(Refusal::Mistake { case: self.name(case), cause: *cause }));
            }
            Stop::Mistake(mistake) => return Err(mistake.into()),
            Stop::Undefined(reason) => (NoAnswer::Undefined, format!("undefined, as {reason}")),
            Stop::Limit(limit) => unjudged(limit),
            Stop::Undecided => unjudged(Limit::Precision),
        };
        self.note(reason, case);
        Ok(gap)
    }

    pub fn machine(&self, precision: Precision) -> Machine {
        let idle = locked(&self.0.machines).entry(precision).or_default().pop();
        idle.unwrap_or_else(|| Machine::new(self.0.code.clone(), precision))
    }

    pub fn put_back(&self, machine: Machine) {
        self.0.skips_doubles.fetch_or(machine.has_met_cycle, Ordering::Relaxed);
        locked(&self.0.machines).entry(machine.arithmetic.precision).or_default().push(machine);
    }

    pub(super) fn run(
        &self,
        machine: &mut Machine,
        case: &[Decimal],
        budget: u64,
        must_stop: &dyn Fn() -> bool,
    ) -> Evaluated<Value> {
        let Shared { code, domain, .. } = &*self.0;
        if code.has_branch_cut && !code.is_formula && case.iter().any(|value| value.is_minus_zero())
        {
            return Err(Stop::Undefined("real numbers have no -0, by which atan2 would go"));
        }
        let load = |arithmetic: &mut Arithmetic, variables: &mut [Value]| {
            binding::load(domain, case, variables, |grid: Grid, value| {
                match code.width.map(|width| grid.width().unwrap_or(width)) {
                    Some(width) => Ok(Value::float(width, value.to_float(width))),
                    None => binding::exactly(arithmetic, grid, value),
                }
            })
        };
        let answer = machine.run(budget, load, must_stop)?;
        if !code.is_formula && answer.contains(Value::is_infinite) {
            return Err(Stop::Undefined("the answer is infinite"));
        }
        Ok(answer)
    }

    fn value_from(
        &self,
        precision: Precision,
        case: &[Decimal],
        budget: u64,
        must_stop: &dyn Fn() -> bool,
    ) -> Evaluated<(Precision, Value)> {
        let mut machine = self.machine(precision);
        let outcome = self.run(&mut machine, case, budget, must_stop);
        self.put_back(machine);
        self.or_higher(precision, outcome, case, budget, must_stop)
    }

    /// Wide intervals can also overflow where tight ones do not.
    fn or_higher(
        &self,
        precision: Precision,
        outcome: Evaluated<Value>,
        case: &[Decimal],
        budget: u64,
        must_stop: &dyn Fn() -> bool,
    ) -> Evaluated<(Precision, Value)> {
        match (outcome, precision.next()) {
            (Err(Stop::Undecided | Stop::Limit(Limit::Size)), Some(next)) => {
                self.value_from(next, case, budget, must_stop)
            }
            (outcome, _) => outcome.map(|value| (precision, value)),
        }
    }

    /// What is shown to the user does not rest on doubles.
    fn first_precision(&self, options: &RunOptions) -> Precision {
        if options.is_explaining || self.0.skips_doubles.load(Ordering::Relaxed) {
            Precision::FRACTIONS
        } else {
            Precision::DOUBLES
        }
    }

    fn solve(
        self: &Rc<Self>,
        machine: &mut Machine,
        case: &[Decimal],
        options: &RunOptions,
    ) -> Evaluated<Solution> {
        let (precision, budget) = (machine.arithmetic.precision, Budget::of(options));
        let must_stop = || options.observer.is_interrupted() || budget.is_overdue();
        let (precision, value) = self.0.patience.within(budget, |steps| {
            let outcome = self.run(machine, case, steps, &must_stop);
            self.or_higher(precision, outcome, case, steps, &must_stop)
        })?;
        Ok(Solution::new(self.clone(), case, budget, precision, &value))
    }

    pub fn solution(&self, case: &[Decimal], options: &RunOptions) -> Evaluated<Solution> {
        let mut machine = self.machine(self.first_precision(options));
        let solution = Rc::new(self.clone()).solve(&mut machine, case, options);
        self.put_back(machine);
        solution
    }

    /// Works out one case, at the least precision that decides `question`.
    pub fn ask<T>(
        &self,
        case: &[Decimal],
        options: &RunOptions,
        mut question: impl FnMut(&mut Arithmetic, &[AnswerItem]) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let solution = self.solution(case, options)?;
        heeding(&|| options.observer.is_interrupted(), || solution.settle(&mut question))
    }

    /// The value again, at the least precision from this one on that gives one.
    pub(super) fn refined(
        &self,
        precision: Precision,
        case: &[Decimal],
        budget: Budget,
    ) -> Evaluated<(Precision, Value)> {
        self.0.patience.within(budget, |steps| {
            self.value_from(precision, case, steps, &|| budget.is_overdue())
        })
    }
}

impl Oracle for Equations {
    type Right = Solution;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Solution>) -> Result<(), Halt> {
        let (mut machine, options) =
            (self.machine(self.first_precision(input.options)), input.options);
        let (handle, mut spent) = (Rc::new(self.clone()), 0);
        let ending = input.cases.iter().try_for_each(|case| {
            // The clock is read only once some work has been done.
            if spent > 1 << 14 && !options.is_explaining && options.must_stop() {
                return Err(Halt::Interrupted);
            }
            spent %= 1 << 14;
            answers.push(match handle.solve(&mut machine, case, options) {
                Ok(solution) => Ok(solution),
                Err(stop) => Err(self.account(stop, case)?),
            });
            spent += 64 + machine.spent;
            Ok(())
        });
        self.put_back(machine);
        ending
    }

    /// Goes by the steps that a few cases take.
    fn cost(&self, _: &Domain) -> Duration {
        *self.0.cost.get_or_init(|| {
            let mut machine = Machine::new(self.0.code.clone(), Precision::FRACTIONS);
            let short = self.0.domain.with_short_arrays(1000);
            let steps = uniform(&short, 0).take(8).map(|case| {
                let _ = self.run(&mut machine, &case, USUAL_BUDGET / QUICK_PART, &|| false);
                machine.spent
            });
            CASE_COST + STEP_COST * (steps.sum::<u64>() / 8) as u32
        })
    }

    fn summary(&self) -> Summary {
        let notes = locked(&self.0.reasons)
            .iter()
            .map(|(reason, case)| format!("{case} is {reason}"))
            .collect();
        Summary { oracles: vec!["the equations"], notes, ..Summary::default() }
    }
}
