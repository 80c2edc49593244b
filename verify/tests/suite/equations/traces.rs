//! What a traced run tells the search about where to look.

use std::cmp::Ordering::{Equal, Greater, Less};

use counterplay::internals::domain::Width;
use counterplay::internals::judge::Equations;
use counterplay::internals::lang::{Arithmetic, Precision, Step};

use super::BUDGET;
use crate::common::domain;

/// What `ask` says of each step that the trace keeps, with `each` runs of an instruction.
fn asked<T>(text: &str, each: u8, ask: impl Fn(&Step, &Equations, &mut Arithmetic) -> T) -> Vec<T> {
    let equations = Equations::new(text, &domain("n:1..9")).unwrap();
    let arithmetic = &mut Arithmetic::new(Precision::HIGHEST, BUDGET);
    let trace = equations.trace(&[3.into()], each);
    trace.steps.iter().map(|step| ask(step, &equations, arithmetic)).collect()
}

#[test]
fn a_step_has_the_sign_of_what_could_be_0_there() {
    let signs = |text| {
        asked(text, 1, |step, equations, arithmetic| step.sign(equations.code(), arithmetic))
    };
    // The last of each is that of the answer.
    for (text, expected) in [
        ("n + 5", [Some(Greater), Some(Greater)]),
        ("n - 5", [Some(Less), Some(Less)]),
        ("n * 5", [None, Some(Greater)]),
        ("n // 5", [Some(Greater), Some(Equal)]),
        ("n < 5", [Some(Less), Some(Greater)]),
        ("not n", [Some(Greater), Some(Equal)]),
        ("log(n)", [Some(Greater), Some(Greater)]),
    ] {
        assert_eq!(signs(text), expected, "{text}");
    }
    assert_eq!(signs("-5 + n")[1], Some(Less));
}

#[test]
fn only_the_first_runs_of_an_instruction_are_kept() {
    let kept = |each| asked("sum(k for k in 1..9)", each, |_, _, _| ()).len();
    assert_eq!([1, 4, 20].map(kept), [4, 7, 12]);
}

#[test]
fn a_step_can_be_made_again_and_pointed_at() {
    let again = asked("abs(n - 5)", 1, |step, equations, arithmetic| {
        let value = step.redo(equations.code(), arithmetic, &step.operands)?.unwrap();
        Some(step.remark(equations.code(), value.to_string()))
    });
    let shown = |value, column| Some(format!("{value}\n  abs(n - 5)\n  {:column$}^", ""));
    assert_eq!(again, [shown(-2, 6), shown(2, 0), None]);
}

#[test]
fn an_operand_is_sized_against_the_ends_of_the_format() {
    let sizes = |text| asked(text, 1, |step, _, _| step.sizes(0, Width::Single)).pop().unwrap();
    let expected =
        [[Less; 2], [Less; 2], [Less, Greater], [Greater; 2]].map(|sides| sides.map(Some));
    assert_eq!(["1e-40", "2^-126", "-1", "1e40"].map(sizes), expected);
    assert_eq!(sizes("'a'"), [None; 2]);
}
