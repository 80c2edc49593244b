//! A small test set for a judge, in which every case has one right answer.

use itertools::Itertools;

use super::{Builtin, SetupError};
use crate::domain::{Case, Domain};
use crate::generate::edges;
use crate::generate::random::{Random, uniform};
use crate::judge::Leeway;
use crate::search::programs::Referee;

/// Few enough for a slow but right program, and enough to show state that is left over.
const CASES_IN_A_FILE: usize = 100;
const EDGES: usize = 600;
const RANDOM: usize = 100;

pub struct Test {
    pub is_sample: bool,
    pub name: String,
    pub cases: usize,
    pub input: String,
    pub answers: String,
}

/// `input` replaces fields of the domain, as for a check.
pub fn test_set(
    problem: &Builtin,
    input: Option<&str>,
    seed: u64,
) -> Result<Vec<Test>, SetupError> {
    let (domain, referee) = (problem.domain(input)?, problem.referee(&Leeway::default())?);
    let terminator = problem.framing().terminator(&domain);
    let answered = |case: Case| {
        let is_fit = domain.contains(&case)
            && referee.admits(&case)
            && terminator.as_ref().is_none_or(|terminator| !terminator.opens(&case));
        let answer = is_fit.then(|| referee.only_answer(&case)).flatten()?;
        Some((case, answer))
    };
    let first = |most: usize, cases: &mut dyn Iterator<Item = Case>| {
        cases.take(20 * most).unique().filter_map(answered).take(most).collect_vec()
    };

    let samples = problem.samples.iter().filter_map(|(text, _)| domain.read(text).ok());
    let random = Random::new(&domain, seed);
    let mut groups = [
        ("sample", samples.filter_map(answered).collect()),
        ("recorded", problem.recorded().into_iter().filter_map(answered).collect()),
        ("edges", first(EDGES, &mut edges::of(&domain, |level| referee.edges(level)).into_iter())),
        (
            "random",
            first(RANDOM, &mut (0..20_000).step_by(7).filter_map(|number| random.case(number))),
        ),
        ("uniform", first(RANDOM, &mut uniform(&domain, seed))),
    ];
    if groups[0].1.is_empty() {
        groups[0].1 = groups.iter().flat_map(|(_, cases)| cases).take(3).cloned().collect();
    }
    let files = groups
        .iter()
        .flat_map(|(kind, cases)| cases.chunks(CASES_IN_A_FILE).map(move |cases| (*kind, cases)));
    let tests = files.enumerate().map(|(number, (kind, cases))| Test {
        is_sample: kind == "sample",
        name: format!("{number:02}-{kind}"),
        cases: cases.len(),
        input: problem.framing().frame(cases.len(), lines(&*referee, &domain, cases)),
        answers: cases.iter().map(|(_, answer)| format!("{answer}\n")).collect(),
    });
    let tests = tests.collect_vec();
    if tests.is_empty() {
        return Err(SetupError("no case of this domain has just one right answer".into()));
    }
    Ok(tests)
}

fn lines(referee: &dyn Referee, domain: &Domain, cases: &[(Case, String)]) -> String {
    let mut text = String::new();
    for (case, _) in cases {
        referee.write(domain, case, &mut text);
        text.push('\n');
    }
    text
}
