//! The inner loop of minimax, as in `any(not win(n - k) for k in 1..n)`. Nearly all its rounds only look
//! up a known position and go on, and those are passed over here without running their instructions.

use super::Machine;
use super::memo::Glance;
use crate::lang::code::{Code, Instruction, Register};
use crate::lang::{Operator, Value};

/// Finding out how the arguments move takes as long as a few rounds.
pub const LEAST_ROUNDS: i64 = 8;
const MAX_ROUNDS: i64 = 1 << 12;

/// Whether the loop that starts at `top` only adds and subtracts, makes one call, and goes on if that is true or false.
pub fn is_lookup(instructions: &[Instruction], top: usize) -> bool {
    let is_sum = |own: &&Instruction| {
        matches!(own, Instruction::Apply { operator: Operator::Add | Operator::Subtract, .. })
    };
    let sums = instructions[top + 1..].iter().take_while(is_sum).count();
    matches!(instructions[top + 1 + sums..], [Instruction::Call { to, pair: Some(_), .. }, Instruction::JumpIf { value, target, .. }, ..] if value == to && target as usize == top)
}

impl Machine {
    /// How many rounds of such a loop would only go on, from the one after `count`. `body` is the place of its
    /// first sum. The counter is left with any value.
    #[inline(never)]
    pub(super) fn known_rounds(
        &mut self,
        code: &Code,
        body: usize,
        counter: Register,
        [count, last]: [i64; 2],
    ) -> Option<i64> {
        let call = body
            + code.instructions[body..]
                .iter()
                .position(|own| matches!(own, Instruction::Call { .. }))?;
        let [
            Instruction::Call { definition, pair: Some(pair), .. },
            Instruction::JumpIf { when, .. },
            ..,
        ] = code.instructions[call..]
        else {
            return None;
        };
        let int = |value: &Value| if let Value::Int(whole) = value { Some(*whole) } else { None };
        let mut arguments = |count| {
            self.set_int(counter, count);
            for own in &code.instructions[body..call] {
                let &Instruction::Apply { operator, to, a, b } = own else { return None };
                self.set_int(to, operator.on_ints(int(self.get(a))?, int(self.get(b))?)?);
            }
            int(self.get(pair[0])).zip(int(self.get(pair[1])))
        };
        // Each sum is linear in the counter, so none overflows between the two ends.
        let (first, second, _) = (arguments(count + 1)?, arguments(count + 2)?, arguments(last)?);
        let step = (second.0.wrapping_sub(first.0) as u64, second.1.wrapping_sub(first.1) as u64);
        let (memo, mut key, mut rounds) =
            (&self.memos[definition as usize], (first.0 as u64, first.1 as u64), 0);
        let most = MAX_ROUNDS.min(last.saturating_sub(count) - 1);
        while rounds < most
            && matches!(memo.glance(key), Glance::Int(known) if (known != 0) == when)
        {
            (key, rounds) = ((key.0.wrapping_add(step.0), key.1.wrapping_add(step.1)), rounds + 1);
        }
        Some(rounds)
    }
}
