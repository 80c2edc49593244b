//! Runs compiled equations. Its calls are kept on the heap, so only the budget limits their depth.

mod calls;
mod cycles;
mod dense;
mod memo;

use std::sync::Arc;

use calls::{Frame, State};
use counterplay_core::exact::stop::heeding;
use memo::Memo;

use super::arithmetic::bits;
use super::code::{Code, Instruction, Operand, Register};
use super::sequences::ELEMENT_STEPS;
use super::value::MAX_ELEMENTS;
use super::{
    Arithmetic, Evaluated, Limit, Operator, Precision, Relation, SourceError, Stop, Trace, Value,
};

const STEPS_FOR_A_STATE: u64 = 100;

/// A built-in function may copy an exact number, which costs one step for so many bits.
const BITS_A_STEP: u64 = 1024;

pub struct Machine {
    #[expect(
        clippy::redundant_allocation,
        reason = "each run clones the outer one, so threads share no counter"
    )]
    code: Arc<Arc<Code>>,
    pub arithmetic: Arithmetic,
    /// The variables, the constants, and then the registers of each call in turn.
    registers: Vec<Value>,
    /// Where the registers of the current call begin.
    base: usize,
    frames: Vec<Frame>,
    /// The calls that have no value yet, in the order that they began.
    open: Vec<State>,
    memos: Vec<Memo>,
    /// The elements of the lists that are being built, and the arguments of a built-in function.
    pushed: Vec<Value>,
    states_left: u64,
    /// The state that a mistake lies in, if that is not the current call's.
    suspect: Option<usize>,
    /// Roughly the memory of the memos that last, in steps, and whether this run has added to them.
    kept_steps: u64,
    has_kept: bool,
    /// The steps that the last run took.
    pub spent: u64,
    /// Whether a cycle has been met, for which doubles are of no use.
    pub has_met_cycle: bool,
    /// If it is set, runs are noted in it, and no memo lasts.
    pub trace: Option<Trace>,
}

impl Machine {
    pub fn new(code: Arc<Code>, precision: Precision) -> Self {
        let mut registers = vec![Value::Int(0); code.variables];
        registers.extend(code.constants.iter().map(|constant| precision.rounded(constant)));
        Self {
            memos: code.routines.iter().map(|_| Memo::default()).collect(),
            code: code.into(),
            arithmetic: Arithmetic { precision, steps: 0 },
            registers,
            base: 0,
            frames: Vec::new(),
            open: Vec::new(),
            pushed: Vec::new(),
            states_left: 0,
            suspect: None,
            kept_steps: 0,
            has_kept: false,
            spent: 0,
            has_met_cycle: false,
            trace: None,
        }
    }

    /// Computes the answer within `budget` steps. `load` sets the variables.
    #[inline]
    pub fn run(
        &mut self,
        budget: u64,
        load: impl FnOnce(&mut Arithmetic, &mut [Value]) -> Evaluated<()>,
        must_stop: &dyn Fn() -> bool,
    ) -> Evaluated {
        (self.arithmetic.steps, self.states_left) = (budget, budget / STEPS_FOR_A_STATE);
        load(&mut self.arithmetic, &mut self.registers[..self.code.variables])?;
        heeding(must_stop, || self.run_loaded(budget))
    }

    /// Lets go of the variables, so that their owner can change a list without copying it.
    pub fn unload(&mut self) {
        self.registers[..self.code.variables].fill(Value::Int(0));
    }

    fn run_loaded(&mut self, budget: u64) -> Evaluated {
        let code = self.code.clone();
        let mut at = self.enter_answer(&code);
        let answer = self.execute(&code, &mut at).map_err(|stop| match stop {
            Stop::Mistake(mistake) => {
                let cause = format!("{mistake}{}", self.context(&code, mistake));
                Stop::Refused(SourceError::new(&code.source, code.places[at - 1], cause).into())
            }
            other => other,
        });

        for state in self.open.drain(..) {
            self.memos[state.definition].remove(&state.key);
        }
        self.frames.clear();
        self.pushed.clear();
        self.registers.truncate(code.variables + code.constants.len());
        self.spent = budget - self.arithmetic.steps;
        // A chain's memory is not in its values, but the steps of solving it bound that.
        self.kept_steps += if self.has_met_cycle && self.has_kept { self.spent } else { 0 };
        self.has_kept = false;
        let forgets = self.kept_steps > budget.max(super::USUAL_BUDGET) || self.trace.is_some();
        self.kept_steps = if forgets { 0 } else { self.kept_steps };
        let memos = self.memos.iter_mut().zip(&code.routines);
        memos.filter(|(_, routine)| forgets || !routine.lasts).for_each(|(memo, _)| memo.clear());
        answer
    }

    #[inline(always)]
    fn get(&self, operand: Operand) -> &Value {
        &self.registers[place(self.base, operand)]
    }

    #[inline(always)]
    fn set(&mut self, to: Register, value: Value) {
        self.registers[self.base + to as usize] = value;
    }

    /// Sets a register to an integer with no copy of a whole `Value`, which would stall the processor.
    #[inline(always)]
    fn set_int(&mut self, to: Register, whole: i64) {
        match &mut self.registers[self.base + to as usize] {
            Value::Int(old) => *old = whole,
            other => *other = Value::Int(whole),
        }
    }

    /// Two operands, with the arithmetic to work on them.
    #[inline(always)]
    fn with(&mut self, a: Operand, b: Operand) -> (&mut Arithmetic, &Value, &Value) {
        let (a, b) = (place(self.base, a), place(self.base, b));
        (&mut self.arithmetic, &self.registers[a], &self.registers[b])
    }

    /// `at` is left just past the instruction that stopped it. Inlining keeps that in a register.
    #[inline(always)]
    fn execute(&mut self, code: &Code, at: &mut usize) -> Evaluated {
        let is_traced = self.trace.is_some();
        loop {
            let instruction = &code.instructions[*at];
            if is_traced && let Some(trace) = &mut self.trace {
                trace.note(code, *at, |operand| self.registers[place(self.base, operand)].clone());
            }
            *at += 1;
            let target = match *instruction {
                Instruction::Apply { operator, to, a, b } => {
                    if let (Value::Int(a), Value::Int(b)) = (self.get(a), self.get(b))
                        && let Some(result) = operator.on_ints(*a, *b)
                    {
                        self.set_int(to, result);
                    } else {
                        let (arithmetic, a, b) = self.with(a, b);
                        let result = arithmetic.apply(operator, a, b)?;
                        self.set(to, result);
                    }
                    continue;
                }
                Instruction::Call { definition, to, arguments } => {
                    let (definition, operands) = (definition as usize, code.operands(arguments));
                    if let Some(key) = memo::pack(operands.iter().map(|&operand| self.get(operand)))
                        && let Some(known) = self.memos[definition].get_int(key)
                    {
                        self.set_int(to, known);
                        continue;
                    }
                    *at = self.call(code, definition, operands, to, *at)?;
                    None
                }
                Instruction::Return(value) => {
                    let value = self.get(value).clone();
                    if self.frames.len() == 1 {
                        return Ok(value);
                    }
                    *at = self.finish_call(code, value)?;
                    continue;
                }
                Instruction::Count { counter, last, exit } => match self.with(counter, last) {
                    (_, &Value::Int(count), &Value::Int(last)) if count < last => {
                        self.set_int(counter, count + 1);
                        continue;
                    }
                    (_, Value::Int(_), Value::Int(_)) => Some(exit),
                    (arithmetic, count, last) => {
                        let is_over = !arithmetic.holds(Relation::Less, count, last)?;
                        let next = arithmetic.apply(Operator::Add, count, &Value::Int(1))?;
                        self.set(counter, next);
                        is_over.then_some(exit)
                    }
                },
                Instruction::JumpIf { value, when, target } => match self.with(value, value) {
                    (_, Value::Int(whole), _) => ((*whole != 0) == when).then_some(target),
                    (arithmetic, x, _) => (arithmetic.is_true(x)? == when).then_some(target),
                },
                Instruction::JumpIfRelated { relation, a, b, when, target } => {
                    let (arithmetic, a, b) = self.with(a, b);
                    let quick = match (a, b) {
                        (Value::Int(a), Value::Int(b)) => relation.allows(a.cmp(b)),
                        _ => None,
                    };
                    let holds = quick.map_or_else(|| arithmetic.holds(relation, a, b), Ok)?;
                    (holds == when).then_some(target)
                }
                Instruction::Jump(target) => Some(target),
                _ => self.execute_rarer(code, *instruction)?,
            };
            *at = target.map_or(*at, |label| code.labels[label as usize]);
            self.arithmetic.spend(1)?;
        }
    }

    /// Gives the label to jump to, if there is one.
    fn execute_rarer(&mut self, code: &Code, instruction: Instruction) -> Evaluated<Option<u32>> {
        match instruction {
            Instruction::Move { to, from } => self.set(to, self.get(from).clone()),
            Instruction::Builtin { function, to, arguments, width } => {
                let first = self.pushed.len();
                let value = |&operand: &Operand| self.registers[place(self.base, operand)].clone();
                self.pushed.extend(code.operands(arguments).iter().map(value));
                let mut result = function(&mut self.arithmetic, &self.pushed[first..])?;
                let copied = self.pushed[first..].iter().chain([&result]).map(copying_steps);
                self.arithmetic.spend(copied.sum())?;
                let is_unrounded = result.is_number() && !matches!(result, Value::Float(_));
                if is_unrounded && let Some(width) = width {
                    result = self.arithmetic.rounded(width, &result)?;
                }
                self.pushed.truncate(first);
                self.set(to, result);
            }
            Instruction::JumpIfZero { value, target } => {
                let (arithmetic, value, _) = self.with(value, value);
                return Ok((value.is_number() && !arithmetic.is_true(value)?).then_some(target));
            }
            Instruction::Next { sequence, index, to, exit } => {
                let nth = self.count_in(index);
                let Some(element) = self.get(sequence).get(nth)? else { return Ok(Some(exit)) };
                self.set(to, element);
                self.set_int(index, nth as i64 + 1);
            }
            Instruction::Mark(to) => self.set_int(to, self.pushed.len() as i64),
            Instruction::Push(_) if self.pushed.len() >= MAX_ELEMENTS => {
                return Err(Limit::Length.into());
            }
            Instruction::Push(element) => {
                self.arithmetic.spend(ELEMENT_STEPS / 2)?;
                self.pushed.push(self.get(element).clone());
            }
            Instruction::Collect(to) => {
                let list = Value::list(self.pushed.drain(self.count_in(to)..).collect())?;
                self.set(to, list);
            }
            _ => {}
        }
        Ok(None)
    }

    /// The value of a register that the compiler keeps a count in.
    fn count_in(&self, register: Register) -> usize {
        if let Value::Int(count) = self.get(register) { *count as usize } else { 0 }
    }
}

fn copying_steps(value: &Value) -> u64 {
    if let Value::Exact(number) = value { bits(number) / BITS_A_STEP } else { 0 }
}

#[inline(always)]
fn place(base: usize, operand: Operand) -> usize {
    if operand < 0 { !operand as usize } else { base + operand as usize }
}
