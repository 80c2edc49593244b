//! Runs compiled equations. Its calls are kept on the heap, so only the budget limits their depth.

mod calls;
mod context;
mod cycles;
mod lookups;
mod memo;
mod unsolved;

use std::sync::Arc;

use calls::{Frame, STEPS_FOR_A_STATE, State};
use counterplay_core::exact::stop::heeding;
pub(super) use lookups::is_lookup;
use memo::{Glance, Memo, MemoKey};
use rustc_hash::FxHashMap;
use unsolved::UnsolvedStates;

use super::arithmetic::bits;
use super::choices::ChoiceNotes;
use super::code::{Code, Instruction, Operand, Register};
use super::residues::{Modulus, Residue};
use super::sequences::ELEMENT_STEPS;
use super::value::MAX_ELEMENTS;
use super::{
    Arithmetic, Evaluated, Limit, Operator, Precision, Relation, SourceError, Stop, Trace, Value,
    linear,
};

/// The allowances of the states add up to at most so many times the budget.
const ALLOWANCES: u64 = 5;
/// The memos that last are forgotten once they take so many bytes, or so many for each step of a larger budget.
const MAX_KEPT_BYTES: u64 = 300 << 20;
const BYTES_A_STEP: u64 = 3;
/// The stacks of a run that went deeper give their memory back.
const MAX_KEPT_DEPTH: usize = 1 << 20;

/// A built-in function may copy an exact number, which costs one step for so many bits.
const BITS_A_STEP: u64 = 1024;

pub struct Machine {
    #[expect(
        clippy::redundant_allocation,
        reason = "each run clones the outer one, so threads share no counter"
    )]
    code: Arc<Arc<Code>>,
    pub arithmetic: Arithmetic,
    /// The variables, the constants, and then the registers of each call in turn. Those of a call that has ended stay.
    registers: Vec<Value>,
    /// Where the registers of the current call begin.
    base: usize,
    frames: Vec<Frame>,
    /// The calls that have no value yet, in the order that they began.
    open: Vec<State>,
    memos: Vec<Memo>,
    /// The elements of the lists that are being built, and the arguments of a built-in function.
    pushed: Vec<Value>,
    unsolved: UnsolvedStates,
    /// The states that this run has opened, the most that it may, and what is left for their allowances.
    calls: u64,
    most_states: u64,
    allowance: u64,
    /// The state that a mistake lies in, if that is not the current call's, and where the states of its cycle lead.
    suspect: Option<usize>,
    refused: FxHashMap<usize, Vec<usize>>,
    /// A chain's memory is not in its values, but the steps of the runs that have used it bound that.
    chain_steps: u64,
    has_used_chain: bool,
    /// What the memos took when the last run had ended.
    kept_bytes: u64,
    /// The steps that the last run took.
    pub spent: u64,
    /// Whether the last run has met a cycle.
    pub has_met_cycle: bool,
    /// If it is set, runs are noted in it, and no memo lasts.
    pub trace: Option<Trace>,
    choices: Option<Box<ChoiceNotes>>,
}

impl Machine {
    pub fn new(code: Arc<Code>, precision: Precision) -> Self {
        let mut registers = vec![Value::Int(0); code.variables];
        registers.extend(code.constants.iter().map(|constant| precision.rounded(constant)));
        let modulus =
            code.modulus.filter(|_| precision.has_residues()).map(|size| Modulus::new(size).into());
        Self {
            memos: code.routines.iter().map(|_| Memo::default()).collect(),
            code: code.into(),
            arithmetic: Arithmetic { precision, steps: 0, modulus },
            registers,
            base: 0,
            frames: Vec::new(),
            open: Vec::new(),
            pushed: Vec::new(),
            unsolved: UnsolvedStates::default(),
            calls: 0,
            most_states: 0,
            allowance: 0,
            suspect: None,
            refused: FxHashMap::default(),
            chain_steps: 0,
            has_used_chain: false,
            kept_bytes: 0,
            choices: None,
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
        self.arithmetic.steps = budget;
        load(&mut self.arithmetic, &mut self.registers[..self.code.variables])?;
        heeding(must_stop, || self.run_loaded(budget))
    }

    /// Has the next runs note the best choices at the states that they ask for. A state in a memo is not worked out again.
    pub fn note_choices(&mut self) {
        self.choices = Some(Box::default());
    }

    /// A sentence for each of those choices.
    pub fn best_choices(&self) -> Evaluated<Vec<String>> {
        self.choices.as_ref().map_or(Ok(Vec::new()), |notes| notes.sentences())
    }

    /// Lets go of the variables, so that their owner can change a list without copying it.
    pub fn unload(&mut self) {
        self.registers[..self.code.variables].fill(Value::Int(0));
    }

    fn run_loaded(&mut self, budget: u64) -> Evaluated {
        let code = self.code.clone();
        let allowance = budget.saturating_mul(ALLOWANCES);
        (self.calls, self.allowance, self.has_met_cycle) = (0, allowance, false);
        self.most_states = budget / STEPS_FOR_A_STATE;
        let mut at = self.enter_answer(&code);
        let is_watched = self.trace.is_some() || self.choices.is_some();
        let answer = if is_watched {
            self.execute::<true>(&code, &mut at)
        } else {
            self.execute::<false>(&code, &mut at)
        };
        let answer = answer.map_err(|stop| match stop {
            Stop::Mistake(mistake) => {
                let cause = format!("{mistake}{}", self.context(&code, mistake));
                Stop::Refused(SourceError::new(&code.source, code.places[at - 1], cause).into())
            }
            other => other,
        });

        self.spent = budget.saturating_add(allowance - self.allowance) - self.arithmetic.steps;
        self.frames.clear();
        self.pushed.clear();
        self.registers.truncate(code.variables + code.constants.len());
        if self.calls > 0 || self.has_used_chain {
            self.tidy(&code, budget);
        }
        answer
    }

    /// Forgets the calls that did not end, the memos that do not last, and all memos if they have grown too large.
    fn tidy(&mut self, code: &Code, budget: u64) {
        for state in self.open.drain(..) {
            self.memos[state.definition as usize].remove(state.key());
        }
        self.unsolved.clear();
        if self.frames.capacity() > MAX_KEPT_DEPTH {
            (self.frames, self.open) = Default::default();
            self.registers.shrink_to_fit();
        }
        self.memos
            .iter_mut()
            .zip(&code.routines)
            .filter(|(_, routine)| !routine.lasts)
            .for_each(|(memo, _)| memo.clear());
        self.chain_steps += if std::mem::take(&mut self.has_used_chain) { self.spent } else { 0 };
        let kept = self.bytes().saturating_add(self.chain_steps.saturating_mul(BYTES_A_STEP));
        if kept > MAX_KEPT_BYTES.max(budget.saturating_mul(BYTES_A_STEP)) || self.trace.is_some() {
            self.memos.iter_mut().for_each(Memo::clear);
            self.chain_steps = 0;
        }
        self.kept_bytes = self.bytes();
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

    #[inline(always)]
    fn set_residue(&mut self, to: Register, Residue { above, below }: Residue) {
        match &mut self.registers[self.base + to as usize] {
            Value::Residue(old) => (old.above, old.below) = (above, below),
            other => *other = Value::Residue(Residue { above, below }),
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
    fn execute<const IS_WATCHED: bool>(&mut self, code: &Code, at: &mut usize) -> Evaluated {
        loop {
            let instruction = &code.instructions[*at];
            if IS_WATCHED && let Some(trace) = &mut self.trace {
                trace.note(code, *at, |operand| self.registers[place(self.base, operand)].clone());
            }
            *at += 1;
            let target = match *instruction {
                Instruction::Apply { operator, to, a, b } => {
                    if let (Value::Int(a), Value::Int(b)) = (self.get(a), self.get(b))
                        && let Some(result) = operator.on_ints(*a, *b)
                    {
                        self.set_int(to, result);
                    } else if let Some(modulus) = &self.arithmetic.modulus
                        && let Some(residue) = modulus.on_values(operator, self.get(a), self.get(b))
                    {
                        self.set_residue(to, residue);
                    } else if a == to && b != to && self.get(a).is_linear() {
                        let own = std::mem::replace(
                            &mut self.registers[self.base + to as usize],
                            Value::Int(0),
                        );
                        let (arithmetic, b, _) = self.with(b, b);
                        let result = linear::apply(arithmetic, operator, own, b)?;
                        self.set(to, result);
                    } else {
                        let (arithmetic, a, b) = self.with(a, b);
                        let result = arithmetic.apply(operator, a, b)?;
                        self.set(to, result);
                    }
                    continue;
                }
                Instruction::Call { definition, to, arguments, pair, .. } => {
                    let key = match pair.map(|pair| pair.map(|operand| self.get(operand))) {
                        Some([&Value::Int(a), &Value::Int(b)]) => Some((a as u64, b as u64)),
                        Some(_) => None,
                        None => memo::pack(
                            code.operands(arguments).iter().map(|&operand| self.get(operand)),
                        ),
                    };
                    let known = match key.map(|key| self.memos[definition as usize].glance(key)) {
                        Some(Glance::Int(known)) => known,
                        Some(Glance::Residue(above)) => {
                            self.set_residue(to, Residue::whole(above));
                            continue;
                        }
                        glance => {
                            *at = match key.filter(|_| matches!(glance, Some(Glance::Absent))) {
                                Some(words) => self.enter_call(
                                    code,
                                    *at,
                                    Some(MemoKey { words, is_packed: true }),
                                )?,
                                None => self.call(code, *at)?,
                            };
                            self.arithmetic.spend(1)?;
                            continue;
                        }
                    };
                    self.set_int(to, known);
                    // Minimax tests nearly every value that it looks up.
                    match code.instructions[*at] {
                        Instruction::JumpIf { value, when, target }
                            if value == to && !IS_WATCHED =>
                        {
                            *at += 1;
                            ((known != 0) == when).then_some(target)
                        }
                        _ => continue,
                    }
                }
                Instruction::Return(value) => {
                    if self.frames.len() == 1 {
                        return Ok(self.get(value).clone());
                    }
                    *at = self.finish_call(code, value)?;
                    continue;
                }
                Instruction::Count { counter, last, exit, is_lookup } => {
                    match self.with(counter, last) {
                        (_, &Value::Int(count), &Value::Int(last))
                            if is_lookup
                                && !IS_WATCHED
                                && last.saturating_sub(count) > lookups::LEAST_ROUNDS =>
                        {
                            let rounds =
                                self.known_rounds(code, *at, counter, [count, last]).unwrap_or(0);
                            self.set_int(counter, count + 1 + rounds);
                            self.arithmetic.spend(rounds as u64)?;
                            continue;
                        }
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
                    }
                }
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
                Instruction::Move { to, from }
                    if !IS_WATCHED && let Value::Int(whole) = *self.get(from) =>
                {
                    self.set_int(to, whole);
                    None
                }
                _ => {
                    let target = self.execute_rarer(code, *instruction)?;
                    if IS_WATCHED {
                        self.note_choice(code, *at - 1);
                    }
                    target
                }
            };
            // This must be a branch that the processor predicts. A conditional move would wait for each value.
            match target {
                Some(target) => *at = target as usize,
                None => std::hint::cold_path(),
            }
            self.arithmetic.spend(1)?;
        }
    }

    /// Gives the place to jump to, if there is one.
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
