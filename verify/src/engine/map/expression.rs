//! Expressions on the fields, worked out as a condition after `where` is.

use std::sync::Arc;

use counterplay_core::exact::double_interval::DoubleInterval;

use crate::domain::{Decimal, Domain, binding};
use crate::lang::{self, Arithmetic, Code, Machine, Precision, USUAL_BUDGET, Value, near};

pub struct Expression<'a> {
    domain: &'a Domain,
    code: Arc<Code>,
    exact: Machine,
    rough: Machine,
}

impl Clone for Expression<'_> {
    fn clone(&self) -> Self {
        Self::of_code(self.domain, self.code.clone())
    }
}

impl<'a> Expression<'a> {
    pub fn new(domain: &'a Domain, text: &str) -> Option<Self> {
        Some(Self::of_code(domain, lang::compile(text, &binding::variables(domain)).ok()?.into()))
    }

    fn of_code(domain: &'a Domain, code: Arc<Code>) -> Self {
        let [exact, rough] = [Precision::FRACTIONS, Precision::DOUBLES]
            .map(|precision| Machine::new(code.clone(), precision));
        Self { domain, code, exact, rough }
    }

    /// Whether it is written so that it can only be an integer.
    pub fn is_whole(&self) -> bool {
        !self.code.answer.has_real()
    }

    /// The value, which may be an interval of doubles if that is near enough.
    pub fn at(&mut self, case: &[Decimal], is_near_enough: bool) -> Option<Value> {
        let load = |arithmetic: &mut Arithmetic, values: &mut [Value]| {
            binding::load(self.domain, case, values, |grid, value| {
                binding::exactly(arithmetic, grid, value)
            })
        };
        let run = |machine: &mut Machine| machine.run(USUAL_BUDGET, load, &|| false).ok();
        let is_good = |value: &Value| !matches!(value, Value::Near(near) if !near.is_finite());
        let rough = is_near_enough.then(|| run(&mut self.rough)).flatten().filter(is_good);
        rough
            .or_else(|| run(&mut self.exact))
            .or_else(|| run(&mut Machine::new(self.code.clone(), Precision::HIGHEST)))
    }

    /// The value at each case of single numbers that is like this one but for its last, which may be
    /// anything up to `last`. `None` unless intervals show that it is one integer.
    pub fn along(&mut self, case: &[Decimal], last: Decimal) -> Option<i64> {
        let load = |arithmetic: &mut Arithmetic, values: &mut [Value]| {
            binding::load(self.domain, case, values, |grid, value| {
                binding::exactly(arithmetic, grid, value)
            })?;
            let (at, fields) = (values.len() - 1, self.domain.fields());
            let high = near(&binding::exactly(arithmetic, fields[at].extent.grid, last)?)?.high;
            values[at] = Value::Near(DoubleInterval { low: near(&values[at])?.low, high });
            Ok(())
        };
        if let Ok(Value::Int(whole)) = self.rough.run(USUAL_BUDGET, load, &|| false) {
            Some(whole)
        } else {
            None
        }
    }
}
