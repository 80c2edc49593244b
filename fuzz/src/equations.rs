//! What must be true of the parser and the evaluator of equations, on any text.

use std::sync::Arc;

use counterplay::internals::domain::Width;
use counterplay::internals::lang::{
    Arithmetic, Evaluated, InputVariable, Machine, Precision, Relation, Stop, Value, compile,
    compile_in,
};

const BUDGET: u64 = 100_000;

/// A higher precision takes much longer, and runs the same code.
const PRECISIONS: usize = 3;

pub fn run(text: &str) {
    let variables = [
        InputVariable { name: "n", is_whole: true, is_sequence: false },
        InputVariable { name: "p", is_whole: false, is_sequence: false },
    ];
    let code = match compile(text, &variables) {
        Ok(code) => Arc::new(code),
        Err(error) => return assert_eq!(error.to_string().lines().count(), 3),
    };
    let rounded = compile_in(Some(Width::Single), text, &variables).expect("it is the same text");
    let load = |_: &mut Arithmetic, values: &mut [Value]| {
        values.fill(Value::float(Width::Single, 0.3));
        Ok(())
    };
    // In floating point there is nothing to agree with, but it must end without a panic.
    let _ = Machine::new(rounded.into(), Precision::FRACTIONS).run(BUDGET, load, &|| false);

    let precisions = std::iter::successors(Some(Precision::DOUBLES), |precision| precision.next());
    let mut outcomes = Vec::new();
    for precision in precisions.take(PRECISIONS) {
        let mut machine = Machine::new(code.clone(), precision);
        // The last case meets what the others have left in the memos.
        for n in [5, 4, 5] {
            let load = |arithmetic: &mut Arithmetic, values: &mut [Value]| {
                (values[0], values[1]) = (Value::Int(n), arithmetic.decimal(3, 1)?);
                Ok(())
            };
            let outcome = machine.run(BUDGET, load, &|| false);
            outcomes.extend((n == 5).then_some(outcome));
        }
    }
    for (nth, one) in outcomes.iter().enumerate() {
        for other in &outcomes[..nth] {
            assert!(!contradict(one, other), "{one:?} and {other:?}");
        }
    }
}

fn contradict(one: &Evaluated<Value>, other: &Evaluated<Value>) -> bool {
    let mut arithmetic = Arithmetic::new(Precision::HIGHEST, u64::MAX);
    match (one, other) {
        (Ok(one), Ok(other)) => arithmetic.holds(Relation::Equal, one, other) == Ok(false),
        (Ok(_), Err(stop)) | (Err(stop), Ok(_)) => matches!(stop, Stop::Undefined(_)),
        _ => false,
    }
}
