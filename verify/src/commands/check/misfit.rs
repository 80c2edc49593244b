//! A program that fails at once may be right for another framing, or for a sibling problem.

use std::time::Duration;

use itertools::Itertools;

use super::Trial;
use crate::domain::{Case, words};
use crate::engine::generate::random::Random;
use crate::engine::{Findings, Kind, RunOptions, Verdict};
use crate::games;
use crate::judge::{BatchInput, Framing, InputFormat, Judge};
use crate::problem::Builtin;
use crate::process::run::{Limits, Program, shell};

/// A search that failed within so many cases has hardly begun, as several cores start at once.
const FIRST_CASES: u64 = 16;

/// Another reading must fit the counterexample and so many more cases.
const TRIED: usize = 8;

/// A wrong framing can leave a program waiting for its last line forever.
const TIME: Duration = Duration::from_secs(1);

struct Interpretation<'a> {
    judge: &'a dyn Judge<[u8]>,
    format: InputFormat,
    framing: &'a Framing,
}

pub fn hint(trial: &Trial, findings: &Findings) -> Option<String> {
    let found = findings.counterexample.as_ref().filter(|found| {
        findings.cases <= FIRST_CASES
            && found.verbatim.is_none()
            && ![Kind::Nondeterministic, Kind::UndefinedBehavior].contains(&found.kind)
    })?;
    let program = trial.program.as_ref().filter(|_| trial.is_declared())?;
    let (protocol, domain, statement) =
        (&trial.stated.protocol, &trial.check.domain, &trial.request.statement);
    let random = Random::new(&domain.with_short_arrays(4), 0);
    let others = (0..4 * TRIED as u64)
        .filter_map(|number| random.case(number))
        .filter(|case| protocol.admits(case))
        .unique();
    let mut cases = domain.read_sequence(&found.case).ok().filter(|cases| cases.len() == 1)?;
    cases.extend(others.take(TRIED));
    let zeros = words(domain.write(&cases[0]).lines().next()?).map(|_| "0").join(" ");
    let ends = [zeros, "0".into(), "-1".into()].map(Framing::End);
    let framings = [[trial.framing().clone(), Framing::Count, Framing::Eof], ends].concat();
    let mut judges =
        vec![(None, trial.stated.problem.judge.clone(), protocol.format.clone(), None)];
    for sibling in statement.builtin.into_iter().flat_map(siblings) {
        let (judge, limits) = (sibling.judge(&statement.tolerance).ok()?, sibling.limits());
        if cases.iter().any(|case| limits.contains(case)) {
            let format = sibling.format(sibling.framing());
            judges.push((Some(sibling.name), judge, format, Some(limits)));
        }
    }
    let options =
        RunOptions { observer: trial.observer, is_explaining: true, ..RunOptions::default() };
    let limits = Limits {
        time: TIME.min(protocol.settings.timeout),
        output: 1 << 20,
        memory: protocol.settings.memory,
    };
    for framing in framings.iter().dedup() {
        for (sibling, judge, format, own_limits) in
            judges.iter().filter(|(sibling, ..)| sibling.is_some() || framing != trial.framing())
        {
            let reading = Interpretation { judge: &**judge, format: format.clone(), framing };
            let is_inside = |case: &&Case| own_limits.iter().all(|own| own.contains(case));
            let mut inside = cases.iter().filter(is_inside);
            if inside.all(|case| reading.fits(program, case, limits, &options)) {
                let framing = (framing != trial.framing())
                    .then(|| shell::join(["--framing", &framing.to_string()]));
                let problem = sibling.map(|name| format!("the problem {name}"));
                let change = problem.into_iter().chain(framing).join(" with ");
                return Some(format!(
                    "it passes this case and the next few under {change}; try that"
                ));
            }
        }
    }
    None
}

/// The other problems of the same game.
fn siblings(own: &Builtin) -> impl Iterator<Item = &'static Builtin> {
    games::topic_of(own).problems.iter().filter(|other| other.name != own.name)
}

/// A note for a program that was written for a judge that names its files.
pub fn files(trial: &Trial, findings: &Findings) -> Option<String> {
    let kind = findings.counterexample.as_ref()?.kind;
    let is_likely = findings.cases <= FIRST_CASES && kind != Kind::UndefinedBehavior
        || findings.failures == findings.cases;
    (is_likely && trial.program.as_ref()?.opens_files()).then(|| {
        "it opens a file by name, as with `freopen`, but it must use standard input and output; \
         in C and C++, put such lines under `#ifndef ONLINE_JUDGE`"
            .into()
    })
}

impl Interpretation<'_> {
    fn fits(&self, program: &Program, case: &Case, limits: Limits, options: &RunOptions) -> bool {
        let batch = [case].into_iter().collect();
        let input = BatchInput::new(&batch, &self.format, options);
        let verdict = || {
            let stdin = self.framing.frame(1, input.text().ok()?.case(0).into());
            let run = program.run(&[], stdin.as_bytes(), limits, options).ok()?;
            let (expected, _) = self.judge.expect(&input);
            let can_judge = run.ending.is_success() && !expected.gaps().is_empty();
            Some(can_judge.then(|| expected.judge(0, &run.output))?.ok()?.verdict)
        };
        matches!(verdict(), Some(Verdict::Pass | Verdict::Tie | Verdict::Unjudged))
    }
}
