//! Equations as the oracle.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use counterplay_core::exact::stop::heeding;
use rug::Integer;

use super::patience::{Budget, Patience, QUICK_PART, STEP_COST};
use super::{AnswerItem, Answers, NoAnswer, Oracle, Solution};
use crate::domain::{Decimal, Domain, Grid, binding};
use crate::engine::generate::random::uniform;
use crate::engine::{Halt, RunOptions, Summary};
use crate::judge::{BatchInput, locked};
use crate::lang::{
    self, Arithmetic, Code, Evaluated, Limit, Machine, Precision, SourceError, Stop, Trace,
    USUAL_BUDGET, Value,
};
use crate::text::shortened;

const CASE_COST: Duration = Duration::from_micros(2);

/// A case is costly if it takes this part of the budget.
const COSTLY_PART: u64 = 32;

pub(super) struct WorkedOut {
    pub precision: Precision,
    pub value: Value,
    /// Whether it has a cycle so large that more precision would take long, if it is within reach at all.
    pub is_costly: bool,
}

/// It is cheap to clone, and the clones share their memos.
#[derive(Clone)]
pub struct Equations(Arc<Shared>);

struct Shared {
    code: Arc<Code>,
    domain: Domain,
    /// The machines that no thread is using, by their precision. Each keeps the memos that last.
    machines: Mutex<BTreeMap<Precision, Vec<Machine>>>,
    /// Set once doubles have failed on a cycle, as they then mostly will.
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

/// Runs equations that have a single variable, which `input` gives.
#[inline]
pub fn run_at(machine: &mut Machine, budget: u64, input: impl Fn() -> Value) -> Evaluated<Value> {
    let load = |_: &mut Arithmetic, variables: &mut [Value]| {
        variables[0] = input();
        Ok(())
    };
    machine.run(budget, load, &|| false)
}

impl Equations {
    pub fn new(text: &str, domain: &Domain) -> Result<Self, SourceError> {
        lang::compile(text, &binding::variables(domain)).map(|code| Self::of_code(code, domain))
    }

    /// The same, where only the answer's residue is asked for.
    pub fn modulo(text: &str, domain: &Domain, modulus: &Integer) -> Result<Self, SourceError> {
        let modulus = modulus.to_i64().filter(|&size| size >= 2).map(i64::unsigned_abs);
        lang::compile(text, &binding::variables(domain))
            .map(|code| Self::of_code(Code { modulus, ..code }, domain))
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

    pub fn domain(&self) -> &Domain {
        &self.0.domain
    }

    /// Records the first `each` runs of every instruction on a case. Any error is ignored.
    pub fn trace(&self, case: &[Decimal], each: u8) -> Trace {
        let mut machine = Machine::new(self.0.code.clone(), Precision::HIGHEST);
        machine.trace = Some(Trace::new(&self.0.code, each));
        let _ = self.run(&mut machine, case, USUAL_BUDGET, &|| false);
        machine.trace.unwrap_or_else(|| Trace::new(&self.0.code, 0))
    }

    pub(super) fn name(&self, case: &[Decimal]) -> String {
        format!("`{}`", shortened(&self.0.domain.line(case), 100))
    }

    /// Keeps the refusal with the shortest text, whichever thread comes first.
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

    /// Lends `work` an idle machine of this precision, or a new one.
    pub fn with_machine<T>(&self, precision: Precision, work: impl FnOnce(&mut Machine) -> T) -> T {
        let idle = locked(&self.0.machines).entry(precision).or_default().pop();
        let mut machine = idle.unwrap_or_else(|| Machine::new(self.0.code.clone(), precision));
        let outcome = work(&mut machine);

        locked(&self.0.machines).entry(machine.arithmetic.precision).or_default().push(machine);
        outcome
    }

    pub(super) fn run(
        &self,
        machine: &mut Machine,
        case: &[Decimal],
        budget: u64,
        must_stop: &dyn Fn() -> bool,
    ) -> Evaluated<Value> {
        let Shared { code, domain, .. } = &*self.0;
        if code.has_branch_cut && !code.is_formula && case.iter().any(|x| x.is_minus_zero()) {
            return Err(Stop::Undefined(
                "real numbers have no -0, by which atan2 or copysign would go",
            ));
        }
        let load = |arithmetic: &mut Arithmetic, variables: &mut [Value]| {
            let read = |grid: Grid, value: Decimal| match code
                .width
                .map(|width| grid.width().unwrap_or(width))
            {
                Some(width) => Ok(Value::float(width, value.to_float(width))),
                None => binding::exactly(arithmetic, grid, value),
            };
            binding::load(domain, case, variables, read)
        };
        let answer = machine.run(budget, load, must_stop)?;
        if !code.is_formula && answer.contains(Value::is_infinite) {
            return Err(Stop::Undefined("the answer is infinite"));
        }
        Ok(answer)
    }

    /// The value at the least precision from `first` on that gives one, as wide intervals can be
    /// undecided or overflow where tight ones do not. `machine` is one for `first` if this is the first try at the case.
    pub(super) fn value_from(
        &self,
        first: Precision,
        mut machine: Option<&mut Machine>,
        case: &[Decimal],
        budget: Budget,
        must_stop: &dyn Fn() -> bool,
    ) -> Evaluated<WorkedOut> {
        self.0.patience.within(budget, |steps| {
            let has_met_cycle = Cell::new(false);
            let run = |machine: &mut Machine| {
                let (outcome, precision) =
                    (self.run(machine, case, steps, must_stop), machine.arithmetic.precision);
                has_met_cycle.set(machine.has_met_cycle);
                if machine.has_met_cycle
                    && precision == Precision::DOUBLES
                    && outcome == Err(Stop::Undecided)
                {
                    self.0.skips_doubles.store(true, Ordering::Relaxed);
                }
                let is_costly = machine.has_met_cycle && machine.spent > budget.steps / COSTLY_PART;
                outcome.map(|value| WorkedOut { precision, value, is_costly })
            };
            let mut precision = first;
            let mut outcome =
                machine.as_deref_mut().map_or_else(|| self.with_machine(first, run), run);
            while let Err(Stop::Undecided | Stop::Limit(Limit::Size)) = outcome
                && let Some(next) = precision.next()
            {
                (precision, outcome) = (next, self.with_machine(next, run));
            }
            // A cycle that is beyond fractions may yet be enclosed in doubles.
            let has_skipped =
                machine.is_some() && first == Precision::FRACTIONS && has_met_cycle.get();
            match outcome {
                Err(limit @ Stop::Limit(_)) if has_skipped => self
                    .with_machine(Precision::DOUBLES, run)
                    .map_err(|stop| if stop == Stop::Interrupted { stop } else { limit }),
                outcome => outcome,
            }
        })
    }

    /// The least precision that does not rest on doubles.
    fn exact_precision(&self) -> Precision {
        if self.0.code.modulus.is_some() { Precision::RESIDUES } else { Precision::FRACTIONS }
    }

    /// A counterexample skips the quick pass in doubles, and so does a residue, which doubles cannot give.
    fn first_precision(&self, options: &RunOptions) -> Precision {
        let skips = options.is_explaining
            || self.0.code.modulus.is_some()
            || self.0.skips_doubles.load(Ordering::Relaxed);
        if skips { self.exact_precision() } else { Precision::DOUBLES }
    }

    /// A sentence for each best choice at the states that the answer asks for. There is none if no precision tells.
    pub fn best_choices(&self, case: &[Decimal], options: &RunOptions) -> Vec<String> {
        let choices = |precision| {
            let mut machine = Machine::new(self.0.code.clone(), precision);
            machine.note_choices();
            let steps = options.oracle_budget.unwrap_or(USUAL_BUDGET);
            self.run(&mut machine, case, steps, &|| options.observer.is_interrupted())
                .and_then(|_| machine.best_choices())
        };
        let first = self.0.code.has_choices().then_some(Precision::DOUBLES);
        let mut outcomes = std::iter::successors(first, |precision| precision.next()).map(choices);
        outcomes
            .find(|outcome| !matches!(outcome, Err(Stop::Undecided | Stop::Limit(Limit::Size))))
            .and_then(Result::ok)
            .unwrap_or_default()
    }

    pub fn solution(&self, case: &[Decimal], options: &RunOptions) -> Evaluated<Solution> {
        let shared = Rc::new(self.clone());
        let solve = |machine: &mut _| Solution::solve(&shared, machine, case, options);
        self.with_machine(self.first_precision(options), solve)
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
}

impl Oracle for Equations {
    type Right = Solution;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Solution>) -> Result<(), Halt> {
        let options = input.options;
        self.with_machine(self.first_precision(options), |machine| {
            let (shared, mut spent) = (Rc::new(self.clone()), 0);
            for case in input.cases.iter() {
                // The clock is read only once some work has been done.
                if spent > 1 << 14 && !options.is_explaining && options.must_stop() {
                    return Err(Halt::Interrupted);
                }
                spent %= 1 << 14;
                answers.push(match Solution::solve(&shared, machine, case, options) {
                    Ok(solution) => Ok(solution),
                    Err(stop) => Err(self.account(stop, case)?),
                });
                spent += 64 + machine.spent;
            }
            Ok(())
        })
    }

    fn detail(&self, case: &[Decimal], options: &RunOptions) -> Option<String> {
        Some(self.best_choices(case, options).join(", ")).filter(|text| !text.is_empty())
    }

    /// Estimates the cost from the steps that a few cases take.
    fn cost(&self, _: &Domain) -> Duration {
        *self.0.cost.get_or_init(|| {
            let mut machine = Machine::new(self.0.code.clone(), self.exact_precision());
            let short = self.0.domain.with_short_arrays(1000);
            let steps = uniform(&short, 0).take(8).map(|case| {
                let _ = self.run(&mut machine, &case, USUAL_BUDGET / QUICK_PART, &|| false);
                machine.spent
            });
            CASE_COST + STEP_COST * (steps.sum::<u64>() / 8) as u32
        })
    }

    fn summary(&self) -> Summary {
        let reasons = locked(&self.0.reasons);
        let notes = reasons.iter().map(|(reason, case)| format!("{case} is {reason}")).collect();
        Summary { oracles: vec!["the equations"], notes, ..Summary::default() }
    }
}
