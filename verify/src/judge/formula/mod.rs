//! A formula as the subject. It is run in floating point, operation for operation, unless it has no
//! real number in it.

mod blame;
mod proof;

use std::sync::Arc;
use std::time::Duration;

pub use proof::FormulaProver;

use crate::domain::{Decimal, Domain, Width, binding};
use crate::engine::RunOptions;
use crate::judge::compare::{Tolerance, print};
use crate::judge::{Crash, Equations, Function, Oracle, Reply, run_at};
use crate::lang::{
    self, Arithmetic, Code, Evaluated, Operator, Precision, SourceError, Stop, Value, power_of_ten,
    show_float,
};

/// The steps for one input of a sweep's quick pass. A longer formula goes the usual way.
const QUICK_BUDGET: u64 = 200;

/// An exact formula can give a fraction, through a negative exponent. It is printed to these digits.
const FRACTION_DIGITS: u32 = 1000;

pub struct Formula {
    /// The text as a program would run it.
    own: Equations,
    /// The same text in real numbers.
    exact: Equations,
    /// The width of its answers: `f32` if all floating-point fields are.
    width: Width,
    /// It prints its answers as a program that is held to this would.
    tolerance: Tolerance,
}

impl Formula {
    pub fn new(text: &str, domain: &Domain, tolerance: &Tolerance) -> Result<Self, SourceError> {
        let exact = Equations::new(text, domain)?;
        let width = domain.width().unwrap_or(Width::Double);
        let floats = exact.code().widest_real.map(|widest| widest.min(width));
        let code = lang::compile_in(floats, text, &binding::variables(domain))?;
        let own = Equations::of_code(Code { is_formula: true, ..code }, domain);
        Ok(Self { own, exact, width, tolerance: tolerance.clone() })
    }

    /// The width of its answers, unless they are exact.
    pub fn floats(&self) -> Option<Width> {
        self.own.code().width.and(Some(self.width))
    }

    /// Replaces each float by the formula's value there, if it has one field and one answer.
    pub fn map(&self, values: &mut [f64]) -> Option<()> {
        self.own.with_machine(Precision::FRACTIONS, |machine| {
            for x in values {
                let value = run_at(machine, QUICK_BUDGET, || Value::float(self.width, *x));
                *x = machine.arithmetic.nearest(self.width, &value.ok()?).ok()?;
            }
            Some(())
        })
    }

    fn print_float(&self, x: f64) -> String {
        // Under a tolerance, a float too large to be a count must not be spelt as one.
        let is_count = !self.tolerance.is_approximate()
            || x.abs() <= (2u64 << self.width.fraction_bits()) as f64;
        let Tolerance { digits, relative, absolute, .. } = &self.tolerance;
        match *digits {
            Some(places) if x.is_finite() => format!("{x:.*}", places as usize),
            _ if x.fract() == 0.0 && is_count => format!("{:.0}", x + 0.0),
            // A tolerance goes by the decimal, and that of an `f32` is too far from its value.
            _ if relative.is_some() || absolute.is_some() => show_float(Width::Double, x),
            _ => show_float(self.width, x),
        }
    }

    fn print(&self, arithmetic: &mut Arithmetic, value: &Value) -> Evaluated<String> {
        if self.floats().is_some() || value.is_infinite() {
            return arithmetic.nearest(self.width, value).map(|x| self.print_float(x));
        }
        match (value.exact()?.is_integer(), self.tolerance.digits) {
            (_, Some(places)) => {
                let scaled =
                    arithmetic.apply(Operator::Multiply, value, &power_of_ten(places).into())?;
                Ok(print::fixed(&print::nearest_integer(arithmetic, &scaled)?, places))
            }
            (true, _) => Ok(value.to_string()),
            _ => print::significant(arithmetic, value, FRACTION_DIGITS, false),
        }
    }
}

impl Function for Arc<Formula> {
    type Own = Vec<u8>;

    /// What a program with this formula would print.
    fn call(&self, case: &[Decimal], options: &RunOptions) -> Reply<Vec<u8>> {
        let text = self.own.ask(case, options, |arithmetic, items| {
            print::all(items, |item| self.print(arithmetic, &item.value))
        });
        match text {
            Ok(text) => Reply::Answer(text.into_bytes()),
            Err(Stop::Refused(error)) => Reply::Crash(Crash(error.cause)),
            Err(Stop::Mistake(mistake)) => Reply::Crash(mistake.into()),
            Err(Stop::Undefined(reason)) => Reply::Crash(Crash(format!("no value, as {reason}"))),
            Err(stop) => {
                self.own.account(stop, case).map_or(Reply::Interrupted, |_| Reply::Unjudged)
            }
        }
    }

    fn cost(&self, domain: &Domain) -> Duration {
        self.own.cost(domain)
    }

    fn notes(&self) -> Vec<String> {
        self.own.summary().notes
    }
}
