//! `accuracy`: the largest error of each subject, on one problem or on each FPCore of a file.

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use super::{Trial, saved};
use crate::domain::Domain;
use crate::engine::{Accuracy, Distance, Observer, Unit};
use crate::judge::compare::Tolerance;
use crate::problem::fpcore::{self, Core, Translation};
use crate::problem::{CommandError, Fallible, Request, Status, refuse, text_file};
use crate::text::quoted;

/// Unless `--ulps` is given, errors above this are large.
const USUAL_LARGE: u64 = 16;
/// For each of several cores, unless a budget is given.
const TIME_FOR_A_CORE: Duration = Duration::from_secs(1);

pub struct Measurement {
    /// That of the subject.
    pub name: String,
    /// Or why it could not be.
    pub measured: Result<Measured, String>,
}

pub struct Measured {
    pub domain: Domain,
    pub accuracy: Accuracy,
    /// For the worst case and the worst finite one: the operation that loses the digits.
    pub blames: [Option<String>; 2],
    /// Errors above this are large.
    pub large: Distance,
}

/// `bound` is the largest error that is allowed, if there is one.
pub fn status(all: &[&Measurement], bound: Option<Distance>) -> Status {
    let measured = all.iter().flat_map(|one| &one.measured).map(|one| &one.accuracy).collect_vec();
    if measured
        .iter()
        .flat_map(|accuracy| &accuracy.worst)
        .any(|worst| bound.is_some_and(|most| worst.error > most))
    {
        Status::Counterexample
    } else if measured.is_empty()
        || measured.iter().any(|accuracy| accuracy.stopped.is_some())
        || (bound.is_some() && measured.len() < all.len())
    {
        Status::NoVerdict
    } else {
        Status::Held
    }
}

/// Measures each candidate and the program. With neither, the subject is the oracle's own formula.
pub fn of_problem(request: &Request, observer: &dyn Observer) -> Fallible<Vec<Measurement>> {
    let is_alone = request.candidates.is_empty() && request.command.is_empty();
    let own = request.statement.oracle.as_deref().filter(|_| is_alone);
    if is_alone && own.is_none() {
        refuse!("name the program to measure after --, or a formula with --candidate or --oracle");
    }
    measure_all(request, own, None, observer)
}

fn measure_all(
    request: &Request,
    own: Option<&str>,
    example: Option<&str>,
    observer: &dyn Observer,
) -> Fallible<Vec<Measurement>> {
    if request.statement.has_checker() || request.statement.generator.is_some() {
        refuse!("`accuracy` needs `input`, and `oracle` or `ref`, with no `checker`");
    }
    let (mut request, Tolerance { ulps, ignore_case, .. }) =
        (request.clone(), request.statement.tolerance.clone());
    request.statement.tolerance =
        Tolerance { only_measures: true, ignore_case, ..Tolerance::default() };
    request.statement.build.no_sanitize = true;
    let formulas = own.into_iter().chain(request.candidates.iter().map(String::as_str)).map(Some);
    let subjects = formulas.chain((!request.command.is_empty()).then_some(None));
    let large = Distance::ulps(ulps.unwrap_or(USUAL_LARGE));
    subjects
        .map(|subject| measure(Trial::new(&request, subject, observer)?, large, example))
        .collect()
}

fn measure(mut trial: Trial, large: Distance, example: Option<&str>) -> Fallible<Measurement> {
    if trial.check.runner.summary().unit != Some(Unit::Ulps) {
        refuse!(
            "the answers of this problem are no floats; state your own with --input and --oracle"
        );
    }
    let ((saved, _), check) = (saved::load(&mut trial)?, &mut trial.check);
    check.recorded.extend(example.and_then(|text| check.domain.read(text).ok()));
    check.recorded.extend(saved.into_iter().flat_map(|input| input.cases));
    trial.observer.label(&quoted(&check.subject));
    let accuracy = check.accuracy(&trial.request.plan(), large, trial.observer);
    let accuracy = accuracy.map_err(|too_large| {
        CommandError::usage(format!("{too_large}, which is too many for --exhaustive"))
    })?;
    trial.ensure_sound(false)?;
    let blames = [&accuracy.worst, &accuracy.worst_finite]
        .map(|worst| trial.formula.as_ref()?.blame(&worst.as_ref()?.case));
    Ok(Measurement {
        name: trial.check.subject,
        measured: Ok(Measured { domain: trial.check.domain, accuracy, blames, large }),
    })
}

/// The measurements for each core with one of these names, or with none for every core.
pub fn of_fpcores(
    mut request: Request,
    path: &Path,
    names: &[String],
    observer: &dyn Observer,
) -> Fallible<Vec<Vec<Measurement>>> {
    let mut cores = fpcore::read(&text_file::read(path)?)
        .map_err(|error| CommandError::in_file(path, error))?;
    if let Some(name) = names.iter().find(|name| !cores.iter().any(|core| core.name == **name)) {
        let known = cores.iter().map(|core| quoted(&core.name)).join(", ");
        return Err(CommandError::in_file(
            path,
            format!("no FPCore is named {}; it has {known}", quoted(name)),
        ));
    }
    cores.retain(|core| names.is_empty() || names.contains(&core.name));
    let has_own = request.first_among("input candidate").is_some() || !request.command.is_empty();
    if cores.is_empty() {
        return Err(CommandError::in_file(path, "it has no FPCore"));
    } else if request.first_among("oracle ref").is_some() || (has_own && cores.len() > 1) {
        refuse!(
            "an FPCore is its own oracle, and --input, --candidate or a program needs --name to pick one"
        );
    } else if cores.len() > 1 && request.time.is_none() {
        request.time = request.plan().time.map(|_| TIME_FOR_A_CORE);
    }
    let mut all = Vec::new();
    for Core { name, translation } in cores {
        let core = translation.map_err(CommandError::usage);
        all.push(match core.and_then(|core| of_core(request.clone(), core, observer)) {
            Err(error) if has_own => return Err(error),
            Err(error) => vec![Measurement { name, measured: Err(error.message) }],
            Ok(mut measured) => {
                measured[0].name = name;
                measured
            }
        });
    }
    Ok(all)
}

fn of_core(
    mut request: Request,
    core: Translation,
    observer: &dyn Observer,
) -> Fallible<Vec<Measurement>> {
    if observer.is_interrupted() {
        refuse!("interrupted");
    }
    let domain = core.input.parse::<Domain>().map_err(|error| CommandError::usage(error.cause))?;
    let narrowed =
        request.statement.input.as_ref().map(|spec| domain.replacing(spec, None)).transpose();
    let narrowed = narrowed.map_err(|error| CommandError::usage(error).at("--input"))?;
    request.statement.input = Some(narrowed.map_or(core.input, |domain| domain.to_string()));
    request.statement.oracle = Some(core.oracle);
    measure_all(&request, Some(&core.formula), core.example.as_deref(), observer)
}
