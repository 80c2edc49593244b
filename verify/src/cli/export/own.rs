//! The tests of a problem file.

use std::cell::RefCell;

use counterplay_core::exact::rounding::nearest_double;

use super::Heading;
use crate::cli::Stop;
use crate::cli::own::OwnProblem;
use crate::domain::Decimal;
use crate::engine::Verdict;
use crate::games::test_set::{CASE_SENSITIVE, Test, TestSource, flags_for_ulps, test_set};
use crate::judge::NoAnswer;
use crate::lang::USUAL_BUDGET;

/// Hundreds of cases are needed, so unless the file sets a budget each gets this part of the usual.
const BUDGET_PART: u64 = 16;

pub fn tests(path: &str, input: Option<&str>, seed: u64) -> Result<(Vec<Test>, Heading), Stop> {
    let (problem, domain, arguments) = OwnProblem::of_file(path, input)?;
    if arguments.has_checker() {
        return Err(Stop::usage(
            "export writes tests that have one right answer, so it takes no `checker`",
        ));
    }
    let tolerances = [
        ("", &arguments.tolerance),
        ("_relative", &arguments.relative),
        ("_absolute", &arguments.absolute),
    ];
    let numbers = tolerances.into_iter().filter_map(|(kind, tolerance)| {
        Some(format!("float{kind}_tolerance {:e}", nearest_double(tolerance.as_ref()?)))
    });
    let numbers = numbers.chain(arguments.builtin.ulps.map(flags_for_ulps));
    let flags =
        (!arguments.ignore_case).then(|| CASE_SENSITIVE.to_owned()).into_iter().chain(numbers);
    let saved = problem
        .case_file
        .iter()
        .map(|file| arguments.saved.folder().load(file).map_err(Stop::usage));

    let fault = RefCell::new(None);
    let answer = |case: &[Decimal]| {
        if !problem.protocol.admits(case) || fault.borrow().is_some() {
            return Err(NoAnswer::Undefined);
        }
        let answer = problem.answer(case, arguments.budget.or(Some(USUAL_BUDGET / BUDGET_PART)));
        let (text, verdict) =
            answer.map_err(|stop| fault.replace(Some(stop))).unwrap_or(Err(NoAnswer::Unknown))?;
        (verdict == Verdict::Pass).then_some(text).ok_or(NoAnswer::Undefined)
    };
    let source = TestSource {
        has_large: domain.has_arrays(),
        domain,
        format: problem.protocol.format.clone(),
        cases_per_input: problem.protocol.settings.max_cases(),
        samples: Vec::new(),
        recorded: saved
            .collect::<Result<Vec<_>, _>>()?
            .concat()
            .into_iter()
            .flatten()
            .flatten()
            .collect(),
        edges: Box::new(&*problem.hints.edges),
        answer: Box::new(answer),
        number: Box::new(|answer, nth| {
            String::from_utf8_lossy(&problem.protocol.swap_number(answer.as_bytes(), nth)).into()
        }),
        validator_flags: flags.collect::<Vec<_>>().join(" "),
    };
    let tests = test_set(&source, seed);
    fault.take().map_or(Ok(()), Err)?;
    let heading = Heading {
        name: problem.name.clone(),
        about: "a problem file",
        validator_flags: source.validator_flags.clone(),
    };
    Ok((tests?, heading))
}
