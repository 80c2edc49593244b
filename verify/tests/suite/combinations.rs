//! Any subject goes with any oracle and any comparison.

use std::sync::Arc;

use counterplay::internals::domain::Decimal;
use counterplay::internals::engine::{Check, Plan, Runner, Unobserved};
use counterplay::internals::judge::compare::AnswerForm;
use counterplay::internals::judge::compare::real_places::Numbers;
use counterplay::internals::judge::compare::words::Words;
use counterplay::internals::judge::{
    Computed, Framing, FunctionRunner, InputFormat, Judge, Oracle,
};
use counterplay::internals::process::run::Program;
use counterplay::internals::process::{
    Checker, Convention, ProgramRunner, Protocol, Reference, Settings,
};

use crate::common::{COST, domain};

const DOMAIN: &str = "n:1..12";

fn shell(script: &str) -> Arc<Program> {
    Program::new(["sh", "-c", script, "sh"].map(Into::into).into()).unwrap().into()
}

fn format() -> InputFormat {
    InputFormat::declared(domain(DOMAIN), Framing::Single)
}

fn protocol() -> Arc<Protocol> {
    Protocol::declared(domain(DOMAIN), format(), |_| true, Settings::new(Framing::Single))
}

/// The failing case of a function and of a program that give `n * n` below 7, and 0 from there on.
fn failures<J: Judge<[u8]> + Judge<String> + 'static>(judge: impl Fn() -> J) -> [String; 2] {
    let function = |case: &[Decimal]| {
        Ok(if case[0].units() < 7 { case[0].units().pow(2) } else { 0 }.to_string())
    };
    let program = shell("read n; echo $((n < 7 ? n * n : 0))");
    let runners: [Box<dyn Runner>; 2] = [
        Box::new(FunctionRunner::<_, String>::new(function, Arc::new(judge()), format())),
        Box::new(ProgramRunner::new(program, protocol(), Arc::new(judge()), false)),
    ];
    runners.map(|runner| {
        let record = Check::new("squares", "subject", runner, domain(DOMAIN))
            .run(&Plan::EXHAUSTIVE, &Unobserved);
        let found = record.unwrap().findings.counterexample.unwrap();
        format!("{} gives {}, not {}", found.case, found.got, found.expected)
    })
}

fn assert_every_comparison_finds_it<O: Oracle<Right: AsRef<[u8]>> + 'static>(
    oracle: impl Fn() -> O,
) {
    let exact = || Words::exact(false, AnswerForm::LikeExpected);
    let checker = || {
        Checker::new(
            shell(r#"[ "$(cat $2)" = "$(cat $3)" ]"#),
            (Convention::Testlib, Vec::new()),
            Settings::new(Framing::Single),
            true,
        )
    };
    let found = [
        failures(|| (oracle(), exact())),
        failures(|| (oracle(), Words::new(crate::common::near((1, 2)), |_, _| Numbers::Reals))),
        failures(|| (oracle(), checker())),
    ];
    assert_eq!(found.concat(), ["7 gives 0, not 49"; 6]);
}

#[test]
fn a_closure_as_the_oracle() {
    assert_every_comparison_finds_it(|| {
        Computed::new("squares", COST, |case| Some(case[0].units().pow(2).to_string()))
    });
}

#[test]
fn a_program_as_the_oracle() {
    assert_every_comparison_finds_it(|| {
        Reference::new(shell("read n; echo $((n * n))"), protocol())
    });
}
