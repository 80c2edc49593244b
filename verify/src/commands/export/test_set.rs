//! A small test set for a judge, in which every case has one right answer.

use std::cell::RefCell;

use itertools::Itertools;

use crate::domain::{Case, Decimal};
use crate::engine::RunOptions;
use crate::engine::generate::edges;
use crate::engine::generate::large::Large;
use crate::engine::generate::random::{Random, uniform};
use crate::judge::{BatchInput, InputFormat, NoAnswer};
use crate::problem::{Builtin, CommandError, Fallible, StatedProblem};

/// Few enough for a slow but right program, and enough to show state that is left over.
const CASES_IN_A_FILE: usize = 100;
const EDGES: usize = 600;
const RANDOM: usize = 100;

/// Each has a file of its own.
const LARGE: usize = 12;

/// A group ends after so many values, or so many cases that are beyond the oracle.
const MAX_GROUP_VALUES: usize = 1 << 22;
const MAX_UNKNOWN: usize = 10;

/// Where the cases of a test come from, in the order of the tests.
const GROUPS: [&str; 6] = ["sample", "recorded", "edges", "random", "uniform", "large"];

pub struct Test {
    pub is_sample: bool,
    pub name: String,
    pub cases: usize,
    pub input: String,
    pub answers: String,
}

/// The problem's recorded cases are among the tests.
pub fn test_set(
    stated: &StatedProblem,
    builtin: Option<&Builtin>,
    seed: u64,
) -> Fallible<Vec<Test>> {
    let StatedProblem { problem, protocol, .. } = stated;
    let (domain, per_file) = (&problem.domain, protocol.settings.max_cases().min(CASES_IN_A_FILE));
    let fault = RefCell::new(None);
    // A case that may not be sent, or that has several right answers, is undefined here.
    let only_answer = |case: &[Decimal]| {
        let is_ambiguous = builtin.is_some_and(|builtin| !builtin.solver().has_one_answer(case));
        if !protocol.admits(case) || is_ambiguous || fault.borrow().is_some() {
            return Err(NoAnswer::Undefined);
        }
        let answer = problem.answer(case).map_err(|halt| fault.replace(Some(halt)));
        let answer = answer.unwrap_or(Err(NoAnswer::Unknown))?;
        (!answer.is_tie).then_some(answer.text).ok_or(NoAnswer::Undefined)
    };
    // There are fewer than 100 files, however few cases each may have.
    let first = |most: usize, files: usize, cases: &mut dyn Iterator<Item = Case>| {
        let (most, mut values, mut unknown) = (most.min(files * per_file), 0, 0);
        let mut answered = Vec::new();
        for case in cases.take(20 * most).unique().filter(|case| domain.contains(case)) {
            if answered.len() == most || values >= MAX_GROUP_VALUES || unknown >= MAX_UNKNOWN {
                break;
            }
            let answer = only_answer(&case);
            values += case.len();
            unknown += usize::from(answer == Err(NoAnswer::Unknown));
            answered.extend(answer.map(|answer| (case, answer)));
        }
        answered
    };

    let (random, large) = (Random::new(domain, seed), Large::new(domain, seed));
    let has_large = builtin.is_none() && domain.has_arrays();
    let samples = builtin.iter().flat_map(|builtin| builtin.samples);
    let large_files = if has_large { LARGE } else { 0 };
    let short = if has_large { domain.with_short_arrays(100) } else { domain.clone() };
    let large_numbers = (0..4 * LARGE as u64).filter(|number| number % 4 != 3);
    let mut groups: [_; GROUPS.len()] = [
        first(usize::MAX, 3, &mut samples.filter_map(|(text, _)| domain.read(text).ok())),
        first(usize::MAX, 20, &mut problem.recorded.iter().cloned()),
        first(EDGES, 50 - large_files, &mut edges::of(domain, &*problem.hints.edges).into_iter()),
        first(RANDOM, 12, &mut (0..20_000).step_by(7).filter_map(|number| random.case(number))),
        first(RANDOM, 12, &mut uniform(&short, seed)),
        first(large_files, LARGE, &mut large_numbers.filter_map(|number| large.case(number))),
    ];
    fault.take().map_or(Ok(()), |halt| Err(stated.error(halt)))?;
    if groups[0].is_empty() {
        // Samples are published, so no saved counterexample may be one.
        let others =
            groups[2..].iter().flatten().filter(|(case, _)| !problem.recorded.contains(case));
        groups[0] = others.take(3).cloned().collect();
    }
    let files = GROUPS.into_iter().zip(&groups).flat_map(|(kind, cases)| {
        cases.chunks(if kind == "large" { 1 } else { per_file }).map(move |cases| (kind, cases))
    });
    let numbered = |(nth, (_, answer)): (usize, &(Case, String))| {
        String::from_utf8_lossy(&protocol.swap_number(answer.as_bytes(), nth)).into_owned() + "\n"
    };
    let tests = files.enumerate().map(|(number, (kind, cases))| Test {
        is_sample: kind == "sample",
        name: format!("{number:02}-{kind}"),
        cases: cases.len(),
        input: stdin(&problem.format, cases),
        answers: cases.iter().enumerate().map(numbered).collect(),
    });
    Some(tests.collect_vec())
        .filter(|tests| !tests.is_empty())
        .ok_or(CommandError::usage("no case of this domain has just one right answer"))
}

/// Whether [`test_set`] could give a test this name.
pub fn is_test_name(name: &str) -> bool {
    name.split_once('-').is_some_and(|(number, group)| {
        matches!(number.as_bytes(), [b'0'..=b'9', b'0'..=b'9']) && GROUPS.contains(&group)
    })
}

fn stdin(format: &InputFormat, cases: &[(Case, String)]) -> String {
    let batch = cases.iter().map(|(case, _)| case).collect();
    let options = RunOptions::default();
    let input = BatchInput::new(&batch, format, &options);
    let text = input.text().expect("only a generator can fail to write a case");
    String::from_utf8_lossy(&text.stdin(&(0..cases.len()).collect_vec())).into()
}
