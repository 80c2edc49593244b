//! Memoized calls. Tarjan's algorithm runs along with them, and finds the sets that form cycles.

use super::memo::{self, Entry, MemoKey};
use super::{Machine, place};
use crate::lang::code::{Code, Operand, Register};
use crate::lang::{Evaluated, Limit, Mistake, Precision, Stop, Value, linear};

/// The steps for a call, beyond those for its registers.
const CALL_STEPS: u64 = 4;

/// The bytes of a memo's entry beyond its values, and the bytes that one step may keep.
const ENTRY_BYTES: usize = 100;
const BYTES_A_STEP: u64 = 3;

/// Hashing, comparing or measuring a value reads so many bytes in a step.
const BYTES_READ_A_STEP: u64 = 32;

const ENDLESS: Stop = Stop::Undefined("a recursion never ends");

pub struct Frame {
    /// The caller's base, next instruction and register for the result.
    caller: (usize, usize, Register),
    /// Its place among the open states, unless it is not memoized.
    pub state: Option<usize>,
    /// The earliest open state that it has been seen to depend on.
    earliest: usize,
}

pub struct State {
    pub definition: usize,
    pub key: MemoKey,
    /// What the call came to, if it has ended and waits on an earlier one.
    pub equation: Option<Box<linear::Linear>>,
}

impl Machine {
    pub(super) fn enter_answer(&mut self, code: &Code) -> usize {
        let answer = &code.routines[code.routines.len() - 1];
        self.frames.push(Frame { caller: (0, 0, 0), state: None, earliest: usize::MAX });
        self.base = self.registers.len();
        self.registers.resize(self.base + answer.registers, Value::Int(0));
        answer.entry
    }

    /// Gives the next instruction: the callee's first, or `next` if its value is known.
    pub(super) fn call(
        &mut self,
        code: &Code,
        definition: usize,
        operands: &[Operand],
        to: Register,
        next: usize,
    ) -> Evaluated<usize> {
        let routine = &code.routines[definition];
        let key = self.key(operands, routine.is_recursive)?;
        if let Some(key) = &key
            && let Some(entry) = self.memos[definition].get(key).cloned()
        {
            let value = match entry {
                Entry::Done(value) => value,
                Entry::InChain(chain, nth) => self.ask(&chain, nth, (definition, key.clone()))?,
                Entry::Open(_) if code.is_formula => return Err(ENDLESS),
                Entry::Open(state) => self.depend_on(state, key)?,
            };
            self.set(to, value);
            return Ok(next);
        }
        self.arithmetic.spend(CALL_STEPS + 2 * routine.registers as u64)?;
        self.states_left =
            self.states_left.checked_sub(key.is_some().into()).ok_or(Limit::States)?;
        let state = key.map(|key| {
            self.memos[definition].set(key.clone(), Entry::Open(self.open.len()));
            self.open.push(State { definition, key, equation: None });
            self.open.len() - 1
        });
        self.frames.push(Frame { caller: (self.base, next, to), state, earliest: usize::MAX });
        let base = self.registers.len();
        for &operand in operands {
            self.registers.push(self.registers[place(self.base, operand)].clone());
        }
        self.registers.resize(base + routine.registers, Value::Int(0));
        self.base = base;
        Ok(routine.entry)
    }

    /// The memo's key for these arguments, or `None` if the call is not to be memoized.
    fn key(&mut self, operands: &[Operand], is_recursive: bool) -> Evaluated<Option<MemoKey>> {
        let arguments = || operands.iter().map(|&operand| self.get(operand));
        if let Some(packed) = memo::pack(arguments()) {
            return Ok(Some(MemoKey::Packed(packed)));
        }
        let is_rough = self.arithmetic.precision == Precision::DOUBLES
            && arguments().any(|value| value.contains(Value::is_inexact));
        let is_linear = arguments().any(|value| value.contains(Value::is_linear));
        let size: usize = arguments().map(Value::bytes).sum();
        let key = (!is_rough && !is_linear).then(|| MemoKey::Any(arguments().cloned().collect()));
        self.arithmetic.spend(8 * operands.len() as u64 + size as u64 / BYTES_READ_A_STEP)?;
        match (is_recursive, is_linear, is_rough) {
            (true, true, _) => Err(Mistake::NotLinear.into()),
            // Equal arguments would round differently, and not be found again.
            (true, _, true) => Err(Stop::Undecided),
            _ => Ok(key),
        }
    }

    /// The value of an open state, for the current call.
    fn depend_on(&mut self, state: usize, key: &MemoKey) -> Evaluated {
        self.has_met_cycle = true;
        // Equal intervals need not hold the same number, so they show no cycle.
        if key.unpacked().iter().any(|value| value.contains(Value::is_inexact)) {
            return Err(Stop::Undecided);
        }
        self.note_dependence(state);
        Ok(linear::unknown(state))
    }

    fn note_dependence(&mut self, state: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.earliest = frame.earliest.min(state);
        }
    }

    /// Gives the caller its value, and tells where it goes on.
    pub(super) fn finish_call(&mut self, code: &Code, value: Value) -> Evaluated<usize> {
        let Frame { caller: (base, next, to), state, earliest } =
            self.frames[self.frames.len() - 1];
        let open = state.map(|state| &self.open[state]);
        if let Some(open) = open.filter(|open| code.routines[open.definition].lasts) {
            let bytes: usize = open.key.unpacked().iter().chain([&value]).map(Value::bytes).sum();
            self.kept_steps += (ENTRY_BYTES + bytes) as u64 / BYTES_A_STEP;
            self.has_kept = true;
            self.arithmetic.spend(bytes as u64 / (8 * BYTES_READ_A_STEP))?;
        }
        let value = match state {
            None => value,
            Some(state) if earliest == usize::MAX => {
                let State { definition, key, .. } = self.open.swap_remove(state);
                self.memos[definition].set(key, Entry::Done(value.clone()));
                value
            }
            Some(state) => {
                self.open[state].equation = Some(linear::of(&value)?.into());
                if earliest < state { linear::unknown(state) } else { self.solve_from(state)? }
            }
        };
        self.frames.pop();
        if state.is_none_or(|state| earliest < state) {
            self.note_dependence(earliest);
        }
        self.registers.truncate(self.base);
        self.base = base;
        self.set(to, value);
        Ok(next)
    }
}
