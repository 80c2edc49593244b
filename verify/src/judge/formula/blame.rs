//! Which operation of a formula loses the digits.
//!
//! Each operation is given its exact operands, rounded, and its result is held to the exact one. So
//! an operation is blamed only for what it adds, and not for what it inherits.

use itertools::Itertools;

use super::Formula;
use crate::domain::{Decimal, Width};
use crate::engine::{Distance, Unit};
use crate::judge::compare::ulps::distance;
use crate::lang::{Arithmetic, Precision, Step, USUAL_BUDGET, Value, show_float};
use crate::text::shortened;

/// In a loop or a recursion, an operation is looked at this often.
const RUNS: u8 = 200;

/// Any operation may be off by so many ulps.
const HARMLESS: Distance = Distance::ulps(2);

struct Local<'a> {
    step: &'a Step,
    operands: Vec<Value>,
    got: f64,
    right: f64,
    error: Distance,
}

impl Formula {
    /// Names the operation in a sentence and marks it in the formula, unless each is sound by itself.
    pub fn blame(&self, case: &[Decimal]) -> Option<String> {
        // Inside `real(…)` nothing is rounded, which the trace does not show.
        let width = self.own.code().width.filter(|_| !self.own.code().source.contains("real("))?;
        let (trace, code) = (self.exact.trace(case, RUNS), self.exact.code());
        let all = trace.steps.iter().filter_map(|step| self.local(width, step)).collect_vec();
        let worst = all.iter().rev().max_by_key(|local| local.error)?;
        if worst.error <= HARMLESS {
            return None;
        }
        let is_infinite =
            |value: &Value| matches!(value, Value::Float(x) if x.value().is_infinite());
        let overflow = all.iter().find(|local| local.right.is_infinite());
        let operands = |local: &Local| shortened(&local.operands.iter().join(" and "), 100);
        if let Some(first) = overflow.filter(|_| worst.operands.iter().any(is_infinite)) {
            return Some(first.step.remark(code, format!("this overflows on {}", operands(first))));
        }
        let [got, right] = [worst.got, worst.right].map(|x| show_float(width, x));
        let (operands, error) = (operands(worst), Unit::Ulps.show(worst.error));
        let loss = format!("from {operands} it gives {got}, where {right} is due");
        Some(worst.step.remark(code, format!("this loses {error} ulps: {loss}")))
    }

    fn local<'a>(&self, width: Width, step: &'a Step) -> Option<Local<'a>> {
        let arithmetic = &mut Arithmetic::new(Precision::HIGHEST, USUAL_BUDGET / 100);
        let rounded = step.operands.iter().map(|value| arithmetic.rounded(width, value));
        let operands: Vec<_> = rounded.try_collect().ok()?;
        let mut result = |operands| {
            let value = step.redo(self.exact.code(), arithmetic, operands)?.ok()?;
            arithmetic.nearest(width, &value).ok()
        };
        let (right, got) = (result(&step.operands)?, result(&operands)?);
        Some(Local { step, got, right, error: distance(width, right, got), operands })
    }
}
