//! A small test set for a judge, in which every case has one right answer.

use itertools::Itertools;

use super::{Builtin, BuiltinError};
use crate::domain::{Case, Decimal, Domain};
use crate::engine::RunOptions;
use crate::engine::generate::edges;
use crate::engine::generate::large::Large;
use crate::engine::generate::random::{Random, uniform};
use crate::judge::{BatchInput, InputFormat, NoAnswer};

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

type Answer<'a> = dyn Fn(&[Decimal]) -> Result<String, NoAnswer> + 'a;
type Edges<'a> = dyn Fn(&Domain) -> Vec<Case> + 'a;
type Numbering<'a> = dyn Fn(&str, usize) -> String + 'a;

/// What a test set is made from.
pub struct TestSource<'a> {
    pub domain: Domain,
    pub format: InputFormat,
    pub cases_per_input: usize,
    pub has_large: bool,
    pub samples: Vec<Case>,
    pub recorded: Vec<Case>,
    pub edges: Box<Edges<'a>>,
    /// A case that may not be sent, or that has several right answers, is undefined here.
    pub answer: Box<Answer<'a>>,
    /// Gives an answer the number of its place in a file, if answers have those.
    pub number: Box<Numbering<'a>>,
    /// The flags under which Kattis's default validator judges as a check does.
    pub validator_flags: String,
}

impl Builtin {
    /// `input` replaces fields of the domain, as for a check.
    pub fn test_source(&self, input: Option<&str>) -> Result<TestSource<'_>, BuiltinError> {
        let (domain, traits) = (self.domain(input)?, self.cases());
        let terminator = self.framing().terminator(&domain);
        let answer = move |case: &[Decimal]| {
            let is_sent = (traits.is_specified)(case)
                && terminator.as_ref().is_none_or(|terminator| !terminator.opens(case));
            is_sent.then(|| self.solver().only_answer(case)).flatten().ok_or(NoAnswer::Undefined)
        };
        Ok(TestSource {
            format: self.format(self.framing()),
            cases_per_input: usize::MAX,
            has_large: false,
            samples: self.samples.iter().filter_map(|(text, _)| domain.read(text).ok()).collect(),
            recorded: self.recorded(),
            edges: Box::new(traits.edges),
            answer: Box::new(answer),
            number: Box::new(|answer, _| answer.into()),
            validator_flags: if self.solver().answers_in_doubles() {
                flags_for_ulps(1)
            } else {
                CASE_SENSITIVE.into()
            },
            domain,
        })
    }
}

pub fn test_set(source: &TestSource, seed: u64) -> Result<Vec<Test>, BuiltinError> {
    let (domain, per_file) = (&source.domain, source.cases_per_input.min(CASES_IN_A_FILE));
    // There are fewer than 100 files, however few cases each may have.
    let first = |most: usize, files: usize, cases: &mut dyn Iterator<Item = Case>| {
        let (most, mut values, mut unknown) = (most.min(files * per_file), 0, 0);
        let answered = cases
            .take(most.saturating_mul(20))
            .unique()
            .filter(|case| domain.contains(case))
            .map_while(|case| {
                let answer = (values < MAX_GROUP_VALUES && unknown < MAX_UNKNOWN)
                    .then(|| (source.answer)(&case))?;
                (values, unknown) =
                    (values + case.len(), unknown + usize::from(answer == Err(NoAnswer::Unknown)));
                Some(answer.ok().map(|answer| (case, answer)))
            });
        answered.flatten().take(most).collect_vec()
    };

    let (random, large) = (Random::new(domain, seed), Large::new(domain, seed));
    let large_files = if source.has_large { LARGE } else { 0 };
    let short = if source.has_large { domain.with_short_arrays(100) } else { domain.clone() };
    let mut groups: [_; GROUPS.len()] = [
        first(usize::MAX, 3, &mut source.samples.iter().cloned()),
        first(usize::MAX, 20, &mut source.recorded.iter().cloned()),
        first(EDGES, 50 - large_files, &mut edges::of(domain, &source.edges).into_iter()),
        first(RANDOM, 12, &mut (0..20_000).step_by(7).filter_map(|number| random.case(number))),
        first(RANDOM, 12, &mut uniform(&short, seed)),
        first(
            large_files,
            LARGE,
            &mut (0..4 * LARGE as u64)
                .filter(|number| number % 4 != 3)
                .filter_map(|number| large.case(number)),
        ),
    ];
    if groups[0].is_empty() {
        // Samples are published, so no saved counterexample may be one.
        let others =
            groups[2..].iter().flatten().filter(|(case, _)| !source.recorded.contains(case));
        groups[0] = others.take(3).cloned().collect();
    }
    let files = GROUPS.into_iter().zip(&groups).flat_map(|(kind, cases)| {
        cases.chunks(if kind == "large" { 1 } else { per_file }).map(move |cases| (kind, cases))
    });
    let tests = files.enumerate().map(|(number, (kind, cases))| Test {
        is_sample: kind == "sample",
        name: format!("{number:02}-{kind}"),
        cases: cases.len(),
        input: stdin(&source.format, cases),
        answers: cases
            .iter()
            .enumerate()
            .map(|(nth, (_, answer))| (source.number)(answer, nth) + "\n")
            .collect(),
    });
    Some(tests.collect_vec()).filter(|tests| !tests.is_empty()).ok_or(BuiltinError::NoTests)
}

/// Whether [`test_set`] could give a test this name.
pub fn is_test_name(name: &str) -> bool {
    name.split_once('-').is_some_and(|(number, group)| {
        matches!(number.as_bytes(), [b'0'..=b'9', b'0'..=b'9']) && GROUPS.contains(&group)
    })
}

pub const CASE_SENSITIVE: &str = "case_sensitive";

/// The relative tolerance is for normal answers, and the absolute for subnormal ones. Any wider
/// absolute tolerance would pass 0 for a tiny number.
pub fn flags_for_ulps(ulps: u64) -> String {
    let (relative, absolute) = (f64::EPSILON * ulps as f64, 0f64.next_up() * ulps as f64);
    format!("float_relative_tolerance {relative:e} float_absolute_tolerance {absolute:e}")
}

fn stdin(format: &InputFormat, cases: &[(Case, String)]) -> String {
    let batch = cases.iter().map(|(case, _)| case).collect();
    let options = RunOptions::default();
    let input = BatchInput::new(&batch, format, &options);
    let text = input.text().expect("only a generator can fail to write a case");
    String::from_utf8_lossy(&text.stdin(&(0..cases.len()).collect_vec())).into()
}
