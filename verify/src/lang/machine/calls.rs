//! Memoized calls. Tarjan's algorithm runs along with them, and finds the sets that form cycles.

use smallvec::SmallVec;

use super::Machine;
use super::memo::{self, Entry, Memo, MemoKey, Packed};
use crate::lang::code::{Code, Instruction, Operand, Register};
use crate::lang::residues::Residue;
use crate::lang::{Evaluated, Limit, Mistake, Precision, Stop, Value, linear};

/// The steps for a call, beside one for each of so many of its registers.
const CALL_STEPS: u64 = 4;
const REGISTERS_A_STEP: u64 = 4;
/// A state whose value is a plain number brings so many steps with it, so that the memory limits a simple recursion.
const STATE_ALLOWANCE: u64 = 48;
/// There may be a state for so many steps of the budget, and together they may take so many bytes for each of those.
pub const STEPS_FOR_A_STATE: u64 = 8;
const BYTES_FOR_A_STATE: u64 = 76;
/// They are measured once in so many calls.
const MEASURED_EVERY: u64 = 64;
/// Hashing, comparing or measuring a value reads so many bytes in a step.
const BYTES_READ_A_STEP: u64 = 32;
const ENDLESS: Stop = Stop::Undefined("a recursion never ends");
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Frame {
    /// The caller's base and its next instruction.
    base: u32,
    next: u32,
    /// Its place among the open states, unless it is not memoized.
    state: u32,
    /// The earliest open state that it has been seen to depend on.
    earliest: u32,
}

impl Frame {
    pub fn state(self) -> Option<usize> {
        (self.state != NONE).then_some(self.state as usize)
    }

    /// The definition that it runs, and its caller's register for the result. The answer has neither.
    #[inline(always)]
    pub fn call(self, code: &Code) -> Option<(usize, Register)> {
        let Instruction::Call { definition, to, .. } =
            code.instructions[self.next.checked_sub(1)? as usize]
        else {
            return None;
        };
        Some((definition as usize, to))
    }
}

/// A definition and a key, laid out to take little room.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct State {
    words: Packed,
    is_packed: bool,
    pub definition: u16,
}

impl State {
    #[inline(always)]
    fn new(definition: u32, MemoKey { words, is_packed }: MemoKey) -> Self {
        Self { words, is_packed, definition: definition as u16 }
    }

    #[inline(always)]
    pub fn key(self) -> MemoKey {
        MemoKey { words: self.words, is_packed: self.is_packed }
    }
}

impl Machine {
    pub(super) fn enter_answer(&mut self, code: &Code) -> usize {
        let answer = &code.routines[code.routines.len() - 1];
        self.frames.push(Frame { base: 0, next: 0, state: NONE, earliest: NONE });
        self.base = self.registers.len();
        self.registers.resize(self.base + answer.registers, Value::Int(0));
        answer.entry
    }

    /// Makes the call that comes before `next`. Gives the next instruction: the callee's first, or `next` if its value is known.
    #[inline(never)]
    pub(super) fn call(&mut self, code: &Code, next: usize) -> Evaluated<usize> {
        let Instruction::Call { definition, to, arguments, .. } = code.instructions[next - 1]
        else {
            return Ok(next);
        };
        let (routine, operands) = (&code.routines[definition as usize], code.operands(arguments));
        let key = match memo::pack(operands.iter().map(|&operand| self.get(operand))) {
            Some(words) => Some(MemoKey { words, is_packed: true }),
            None => self.number(definition as usize, operands, routine.is_recursive)?,
        };
        let Some((key, entry)) =
            key.and_then(|key| Some((key, self.memos[definition as usize].get(key)?)))
        else {
            return self.enter_call(code, next, key);
        };
        let value = match entry {
            Entry::Done(value) => value,
            Entry::InChain(chain, nth) => self.ask(&chain, nth, State::new(definition, key))?,
            Entry::Open(_) if code.is_formula => return Err(ENDLESS),
            Entry::Open(open) => self.depend_on(open)?,
        };
        self.set(to, value);
        Ok(next)
    }

    /// The same for a call whose value is not known.
    #[inline(always)]
    pub(super) fn enter_call(
        &mut self,
        code: &Code,
        next: usize,
        key: Option<MemoKey>,
    ) -> Evaluated<usize> {
        let Instruction::Call { definition, arguments, window, .. } = code.instructions[next - 1]
        else {
            return Ok(next);
        };
        let (routine, state) =
            (&code.routines[definition as usize], key.map(|key| State::new(definition, key)));
        self.arithmetic.spend(CALL_STEPS + routine.registers as u64 / REGISTERS_A_STEP)?;
        self.calls += u64::from(state.is_some());
        if self.calls.is_multiple_of(MEASURED_EVERY) && self.is_full() {
            return Err(Limit::States.into());
        }
        let own = if state.is_some() { self.open.len() as u32 } else { NONE };
        if let Some(state) = state {
            self.memos[definition as usize].open(state.key(), self.open.len());
            self.open.push(state);
        }
        self.frames.push(Frame {
            base: self.base as u32,
            next: next as u32,
            state: own,
            earliest: NONE,
        });
        let base = self.base + window as usize;
        if self.registers.len() < base + routine.registers {
            self.registers.resize_with(base + routine.registers, || Value::Int(0));
        }
        match key {
            Some(MemoKey { words: (a, b), is_packed: true }) if routine.parameters <= 2 => {
                self.base = base;
                (0..routine.parameters as Register)
                    .zip([a, b])
                    .for_each(|(to, whole)| self.set_int(to, whole as i64));
            }
            _ => self.pass(code.operands(arguments), base),
        }
        Ok(routine.entry)
    }

    /// The arguments may lie in the callee's own registers, so all are read before any is written.
    #[inline(never)]
    fn pass(&mut self, operands: &[Operand], base: usize) {
        let values: SmallVec<[Value; 6]> =
            operands.iter().map(|&operand| self.get(operand).clone()).collect();
        self.base = base;
        (0..).zip(values).for_each(|(to, value)| self.set(to, value));
    }

    #[cold]
    fn is_full(&self) -> bool {
        self.calls > self.most_states
            || self.bytes().saturating_sub(self.kept_bytes) / BYTES_FOR_A_STATE > self.most_states
    }

    /// About the memory of the states, the calls and the cycles that are not solved yet.
    pub(super) fn bytes(&self) -> u64 {
        let stacks = size_of_val(&self.open[..])
            + size_of_val(&self.frames[..])
            + size_of_val(&self.registers[..]);
        (self.memos.iter().map(Memo::bytes).sum::<usize>() + stacks + self.unsolved.bytes()) as u64
    }

    /// The memo's key for arguments that cannot be packed, or `None` if the call is not to be memoized.
    fn number(
        &mut self,
        definition: usize,
        operands: &[Operand],
        is_recursive: bool,
    ) -> Evaluated<Option<MemoKey>> {
        let arguments = || operands.iter().map(|&operand| self.get(operand));
        let is_rough = self.arithmetic.precision == Precision::DOUBLES
            && arguments().any(|value| value.contains(Value::is_inexact));
        let is_linear = arguments().any(|value| value.contains(Value::is_linear));
        let size: usize = arguments().map(Value::bytes).sum();
        let kept = (!is_rough && !is_linear).then(|| arguments().cloned().collect());
        self.arithmetic.spend(8 * operands.len() as u64 + size as u64 / BYTES_READ_A_STEP)?;
        match (is_recursive, is_linear, is_rough) {
            (true, true, _) => Err(Mistake::NotLinear.into()),
            // Equal arguments would round differently, and not be found again.
            (true, _, true) => Err(Stop::Undecided),
            _ => Ok(kept.map(|arguments| self.memos[definition].number(arguments))),
        }
    }

    /// The value of an open state, for the current call.
    fn depend_on(&mut self, state: usize) -> Evaluated {
        self.has_met_cycle = true;
        // Equal intervals need not hold the same number, so they show no cycle.
        let own = self.open[state];
        if self.memos[own.definition as usize].has_inexact_argument(own.key()) {
            return Err(Stop::Undecided);
        }
        self.note_dependence(state as u32);
        Ok(linear::unknown(state))
    }

    #[inline(always)]
    fn note_dependence(&mut self, state: u32) {
        if let Some(frame) = self.frames.last_mut() {
            frame.earliest = frame.earliest.min(state);
        }
    }

    /// Adds to the steps that are left, as far as the allowances go.
    #[inline(always)]
    pub(super) fn grant(&mut self, steps: u64) {
        let steps = steps.min(self.allowance).min(u64::MAX - self.arithmetic.steps);
        (self.arithmetic.steps, self.allowance) =
            (self.arithmetic.steps + steps, self.allowance - steps);
    }

    /// Keeps the value of a state that is no longer open.
    #[inline(always)]
    pub(super) fn settle(&mut self, state: State, value: &Value) -> Evaluated<()> {
        self.memos[state.definition as usize].set(state.key(), value);
        if let Value::Int(_) | Value::Near(_) | Value::Residue(_) = value {
            self.grant(STATE_ALLOWANCE);
            return Ok(());
        }
        self.arithmetic.spend(value.bytes() as u64 / (8 * BYTES_READ_A_STEP))
    }

    /// Gives the caller the value in this operand, and tells where it goes on.
    #[inline(never)]
    pub(super) fn finish_call(&mut self, code: &Code, value: Operand) -> Evaluated<usize> {
        // A copy of a whole `Value` would stall the processor, so each plain kind has code of its own.
        match *self.get(value) {
            Value::Int(whole) if self.is_off_cycles() => {
                self.leave_call(code, &Value::Int(whole), |this, to| this.set_int(to, whole))
            }
            Value::Residue(Residue { above, below }) if self.is_off_cycles() => {
                self.leave_call(code, &Value::Residue(Residue { above, below }), |this, to| {
                    this.set_residue(to, Residue { above, below })
                })
            }
            _ => self.finish_any_call(code, self.get(value).clone()),
        }
    }

    #[inline(always)]
    fn is_off_cycles(&self) -> bool {
        self.frames[self.frames.len() - 1].earliest == NONE
    }

    #[inline(never)]
    fn finish_any_call(&mut self, code: &Code, value: Value) -> Evaluated<usize> {
        let top = self.frames.len() - 1;
        let Frame { state, earliest, .. } = self.frames[top];
        let is_on_cycle = state != NONE && earliest != NONE;
        let value = if is_on_cycle {
            self.close_state(state as usize, &value, earliest >= state)?
        } else {
            value
        };
        self.frames[top].state = if is_on_cycle { NONE } else { state };
        let next = self.leave_call(code, &value, |this, to| this.set(to, value.clone()))?;
        if earliest < state {
            self.note_dependence(earliest);
        }
        Ok(next)
    }

    /// Ends the current call, whose state has this value if it still has one. `give` sets the caller's register.
    #[inline(always)]
    fn leave_call(
        &mut self,
        code: &Code,
        value: &Value,
        give: impl FnOnce(&mut Self, Register),
    ) -> Evaluated<usize> {
        let frame = self.frames[self.frames.len() - 1];
        if frame.state != NONE
            && let Some(own) = self.open.pop()
        {
            self.settle(own, value)?;
        }
        self.frames.pop();
        self.base = frame.base as usize;
        if let Some((_, to)) = frame.call(code) {
            give(self, to);
        }
        Ok(frame.next as usize)
    }
}
