//! `counterplay solve` for a problem file.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::own::OwnProblem;
use super::{Status, Stop, print, text_file};
use crate::domain::Decimal;
use crate::engine::{FORMAT, RunOptions};
use crate::judge::compare::Exactly;
use crate::judge::{BatchInput, Oracle, Solution};
use crate::lang::{self, Limit};
use crate::text::{printable, quoted};

const NO_FRACTION: &str = "its answer is not known to be a fraction of up to 4 million bits; without --exact it is rounded";

pub fn run(file: &str, input: &Path, is_exact: bool, json: bool) -> Result<Status, Stop> {
    let (problem, domain, arguments) = OwnProblem::of_file(file, None)?;
    if is_exact && problem.equations.is_none() {
        return Err(Stop::usage("--exact needs a problem with an `oracle`"));
    }
    let text = text_file::read(input)?;
    let (words, count) = problem.protocol.settings.framing.unframe(&text);
    let (cases, _) = domain.read_all(&text, &words).map_err(Stop::usage)?;
    if let Some(count) = count.filter(|count| count.parse() != Ok(cases.len())) {
        return Err(Stop::usage(format!(
            "it opens with the count {}, but has {} cases",
            quoted(count),
            cases.len()
        )));
    }

    let (mut answers, mut fault) = (Vec::new(), None);
    for (nth, case) in cases.iter().enumerate() {
        let answer = if is_exact {
            ask(&problem, case, arguments.budget, Exactly::fractions, NO_FRACTION)
        } else {
            problem.answer(case, arguments.budget).and_then(|answer| match answer {
                Ok((text, _)) => Ok(text),
                // No precision answers this question, so asking it shows what ends the search for digits.
                Err(_) => {
                    let endless =
                        |right: &Solution| right.settle(|_, _| Err(lang::Stop::Undecided));
                    let unknown = format!("its digits are unknown, as {}", Limit::Precision);
                    ask(&problem, case, arguments.budget, endless, &unknown)
                }
            })
        };
        match answer {
            Ok(answer) => {
                answers.push(printable(&problem.protocol.swap_number(answer.as_bytes(), nth)))
            }
            Err(stop) => {
                fault =
                    Some(Stop { message: format!("case {}: {}", nth + 1, stop.message), ..stop });
                break;
            }
        }
    }
    let numbered: Vec<_> =
        (1..).zip(&answers).map(|(line, answer)| json!({"line": line, "answer": answer})).collect();
    let error = fault.as_ref().map(|fault| &fault.message);
    let document =
        json!({"format": FORMAT, "problem": problem.name, "answers": numbered, "error": error});
    print(json, &document, |out| answers.iter().try_for_each(|answer| writeln!(out, "{answer}")))?;
    fault.map_or(Ok(Status::Held), Err)
}

/// What `question` makes of the equations' answer, or the reason that there is none. `undecided` is
/// the reason if no precision is enough.
fn ask(
    problem: &OwnProblem,
    case: &[Decimal],
    budget: Option<u64>,
    question: fn(&Solution) -> lang::Outcome<String>,
    undecided: &str,
) -> Result<String, Stop> {
    let (cases, options) = (
        [case].into_iter().collect(),
        RunOptions { oracle_budget: budget, ..RunOptions::default() },
    );
    let (input, mut solutions) =
        (BatchInput::new(&cases, &problem.protocol.format, &options), Vec::new());
    problem
        .equations
        .iter()
        .try_for_each(|equations| equations.answer(&input, &mut solutions))
        .map_err(|halt| problem.stop(halt))?;
    if let Some(Ok(solution)) = solutions.pop() {
        match question(&solution) {
            Ok(answer) => return Ok(answer),
            Err(lang::Stop::Undecided) => {}
            Err(stop) => drop(solution.gap(stop).map_err(|halt| problem.stop(halt))?),
        }
    }
    let notes = problem.judge.summary().notes.join("; ");
    Err(Stop {
        status: Status::NoVerdict,
        message: if notes.is_empty() { undecided.into() } else { notes },
    })
}
