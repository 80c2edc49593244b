//! `solve`: a judge's input in, the right answers out.

use std::io::{self, Read};
use std::path::Path;

use super::lines::{LineError, Lines};
use crate::domain::{Decimal, words};
use crate::engine::RunOptions;
use crate::judge::compare::Exactly;
use crate::judge::{Equations, Solution};
use crate::lang::{Evaluated, Limit, Stop};
use crate::problem::line::Method;
use crate::problem::{Builtin, CommandError, Fallible, Request, StatedProblem, refuse, text_file};
use crate::text::printable;

const NO_FRACTION: &str = "its answer is not known to be a fraction of up to 4 million bits; without --exact it is rounded";

/// Where answers go as soon as they are known.
pub trait AnswerSink {
    /// Comes first, once the problem and the input are known to be usable.
    fn begin(&mut self, problem: &str) -> io::Result<()>;

    /// `place` is the number of the line, or of the case if one may have several lines.
    fn answer(&mut self, place: u64, text: &[u8]) -> io::Result<()>;

    /// Comes before each wait for input, as whoever sends that may be waiting for an answer.
    fn flush(&mut self) -> io::Result<()>;
}

/// The outer error is one of the sink. Answers before the inner one stand.
type Solved = io::Result<Fallible>;

/// `method` is not that of a candidate, as the request names those.
pub fn run(
    request: &Request,
    path: &Path,
    method: Method,
    sink: &mut impl AnswerSink,
) -> Fallible<Solved> {
    let Some(builtin) = request.statement.builtin else {
        if !request.candidates.is_empty() {
            refuse!("--candidate is for built-in problems");
        }
        return own_cases(request, path, method, sink);
    };
    if let Some(setting) = request.settings.iter().find(|setting| setting.key.states_problem) {
        refuse!("`solve` takes no --{} for a built-in problem", setting.key.name);
    }
    let method = match (&request.candidates[..], method) {
        ([], Method::Explained) if !builtin.solver().explains() => {
            refuse!("--explain is for Euclid's game, and for equations")
        }
        ([], method) => method,
        ([name], Method::Rounded) => Method::Candidate(builtin.candidate(name)?.0),
        _ => refuse!("--candidate cannot be used with another, or with --exact or --explain"),
    };
    let input = text_file::open(path)
        .map_err(|error| CommandError::usage(format!("cannot open {path:?}: {error}")))?;
    Ok(builtin_lines(builtin, Lines::new(text_file::decoded(input)), method, sink))
}

/// A built-in problem has one case on each line, and answers beyond any domain that can be declared.
fn builtin_lines(
    builtin: &Builtin,
    mut input: Lines<impl Read>,
    method: Method,
    sink: &mut impl AnswerSink,
) -> Solved {
    let (framing, solver, mut plain) = (builtin.framing(), builtin.solver(), Vec::new());
    sink.begin(builtin.name)?;
    for line in 1.. {
        let refuse = |error: CommandError| Ok(Err(error.at(format!("line {line}"))));
        let bytes = match input.read(|| sink.flush()) {
            Ok(Some(bytes)) => bytes,
            Ok(None) => break,
            Err(LineError::Reading(error)) => return refuse(CommandError::usage(error)),
            Err(LineError::Waiting(error)) => return Err(error),
        };
        plain.clear();
        if method == Method::Rounded && solver.solve_plain(bytes, &mut plain).is_some() {
            sink.answer(line, &plain)?;
            continue;
        }
        let text = String::from_utf8_lossy(bytes);
        let words: Vec<&str> = words(&text).collect();
        if framing.is_terminator(&words) {
            break;
        }
        match (!words.is_empty()).then(|| solver.solve(&words, method)) {
            Some(Ok(answer)) => sink.answer(line, answer.as_bytes())?,
            Some(Err(error)) => return refuse(error),
            None => {}
        }
    }
    Ok(Ok(()))
}

fn own_cases(
    request: &Request,
    path: &Path,
    method: Method,
    sink: &mut impl AnswerSink,
) -> Fallible<Solved> {
    let stated = StatedProblem::with_answers(&request.statement)?;
    if method != Method::Rounded && stated.equations.is_none() {
        refuse!(
            "{} needs a problem with an `oracle`",
            if method == Method::Fraction { "--exact" } else { "--explain" }
        );
    }
    let (text, framing) = (text_file::read(path)?, &stated.protocol.settings.framing);
    let (cases, _) = framing.read(&stated.problem.domain, &text).map_err(CommandError::usage)?;
    let numbered = |text: &str, nth| printable(&stated.protocol.swap_number(text.as_bytes(), nth));
    let mut answer_all = || {
        sink.begin(&stated.problem.name)?;
        for (nth, case) in cases.iter().enumerate() {
            match answer(&stated, case, method) {
                Ok(text) => {
                    let choices = stated
                        .equations
                        .iter()
                        .filter(|_| method == Method::Explained)
                        .flat_map(|own| own.best_choices(case, &options(&stated)));
                    let text = choices.fold(numbered(&text, nth), |text, choice| {
                        format!("{text}\n  {}", printable(choice.as_bytes()))
                    });
                    sink.answer(nth as u64 + 1, text.as_bytes())?
                }
                Err(error) => return Ok(Err(error.at(format!("case {}", nth + 1)))),
            }
        }
        Ok(Ok(()))
    };
    Ok(answer_all())
}

fn options(stated: &StatedProblem) -> RunOptions<'static> {
    RunOptions { oracle_budget: stated.problem.oracle_budget, ..RunOptions::default() }
}

fn answer(stated: &StatedProblem, case: &[Decimal], method: Method) -> Fallible<String> {
    if method == Method::Fraction {
        return ask(stated, case, Exactly::fractions, NO_FRACTION);
    }
    if let Ok(answer) = stated.problem.answer(case).map_err(|halt| stated.error(halt))? {
        return Ok(answer.text);
    }
    // No precision answers this question, so asking it shows what ends the search for digits.
    let endless = |right: &Solution| right.settle(|_, _| Err(Stop::Undecided));
    ask(stated, case, endless, &format!("its digits are unknown, as {}", Limit::Precision))
}

/// What `question` makes of the equations' answer, or the reason that there is none. `undecided` is
/// the reason if no precision is enough.
fn ask(
    stated: &StatedProblem,
    case: &[Decimal],
    question: fn(&Solution) -> Evaluated<String>,
    undecided: &str,
) -> Fallible<String> {
    let options = options(stated);
    let ask = |equations: &Equations| {
        equations.solution(case, &options).and_then(|right| question(&right))
    };
    match stated.equations.as_ref().map(|equations| (ask(equations), equations)) {
        Some((Ok(answer), _)) => return Ok(answer),
        None | Some((Err(Stop::Undecided), _)) => {}
        Some((Err(stop), equations)) => {
            _ = equations.account(stop, case).map_err(|halt| stated.error(halt))?
        }
    }
    let notes = stated.problem.judge.summary().notes.join("; ");
    Err(CommandError::no_verdict(if notes.is_empty() { undecided } else { &notes }))
}
