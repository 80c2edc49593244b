//! What all the programs of one check agree on: their inputs, and how answers are laid out.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::run::Program;
use super::{Generator, Settings, numbering};
use crate::domain::{Case, Decimal, Domain};
use crate::engine::generate::edges;
use crate::engine::generate::random::Random;
use crate::engine::{Halt, RunOptions};
use crate::judge::compare::output::{divide_by_lines, filled_lines};
use crate::judge::{BatchInput, InputFormat, Terminator};

/// A file that cannot be taken apart gets the time limit of up to this many cases.
const MAX_FILE_TIMEOUTS: usize = 100;

/// A sample has this many random cases and as many edges, with arrays about this long at most.
const SAMPLED: u64 = 128;
/// Only a condition that is almost never met takes so long, and that leaves no verdict anyway.
const SAMPLING_TIME: Duration = Duration::from_millis(500);
const SAMPLED_LENGTH: i128 = 70;

type CaseTest = fn(&[Decimal]) -> bool;

pub struct Protocol {
    pub settings: Settings,
    pub format: InputFormat,
    inputs: Inputs,
    /// Whether answers open with their place in the input, once a program has shown it.
    is_numbered: OnceLock<bool>,
    left_out: OnceLock<CaseTest>,
}

enum Inputs {
    Declared { domain: Domain, terminator: Option<Terminator>, is_specified: CaseTest },
    Generated(Arc<Generator>),
}

impl Protocol {
    /// `is_specified` tells whether the statement says what to print for a case.
    pub fn declared(
        domain: Domain,
        format: InputFormat,
        is_specified: CaseTest,
        settings: Settings,
    ) -> Arc<Self> {
        let terminator = settings.framing.terminator(&domain);
        Self::new(settings, format, Inputs::Declared { domain, terminator, is_specified })
    }

    pub fn generated(generator: Arc<Generator>, settings: Settings) -> Arc<Self> {
        let (own, limits) = (generator.clone(), settings.helper_limits());
        let write = move |case: &[Decimal], text: &mut String, options: &RunOptions| {
            let input = own.input(case, limits, options)?;
            text.push_str(input.strip_suffix('\n').unwrap_or(&input));
            Ok(())
        };
        let format = InputFormat { framing: settings.framing.clone(), write: Arc::new(write) };
        Self::new(settings, format, Inputs::Generated(generator))
    }

    fn new(settings: Settings, format: InputFormat, inputs: Inputs) -> Arc<Self> {
        let (is_numbered, left_out) = Default::default();
        Arc::new(Self { settings, format, inputs, is_numbered, left_out })
    }

    /// The domain of the cases, which for a generator are its seeds and sizes.
    pub fn cases(&self) -> Domain {
        match &self.inputs {
            Inputs::Declared { domain, .. } => domain.clone(),
            Inputs::Generated(generator) => generator.domain(),
        }
    }

    pub(super) fn domain(&self) -> Option<&Domain> {
        if let Inputs::Declared { domain, .. } = &self.inputs { Some(domain) } else { None }
    }

    pub(super) fn generator(&self) -> Option<&Generator> {
        if let Inputs::Generated(generator) = &self.inputs { Some(generator) } else { None }
    }

    /// The text that a case stands for, where there is no declaration.
    pub fn generated_text(&self, case: &[Decimal]) -> Option<Arc<str>> {
        self.generator()?.input(case, self.settings.helper_limits(), &Default::default()).ok()
    }

    pub fn shared_generator(&self) -> Arc<Generator> {
        if let Inputs::Generated(generator) = &self.inputs {
            generator.clone()
        } else {
            Arc::default()
        }
    }

    /// From now on, such cases are not sent.
    pub fn leave_out(&self, is_such: CaseTest) {
        self.left_out.get_or_init(|| is_such);
    }

    #[inline]
    pub fn admits(&self, case: &[Decimal]) -> bool {
        let Inputs::Declared { terminator, is_specified, .. } = &self.inputs else { return true };
        is_specified(case)
            && !self.left_out.get().is_some_and(|is_such| is_such(case))
            && !terminator.as_ref().is_some_and(|terminator| terminator.opens(case))
    }

    /// Cases from all over the domain, on which to try a reference out.
    pub(super) fn sample(&self) -> Vec<Case> {
        if self.generator().is_some_and(Generator::makes_nothing) {
            return Vec::new();
        }
        if let Some(generator) = self.generator() {
            let case = |nth| generator.case(nth + 1, nth, SAMPLED_LENGTH as u64);
            return (0..SAMPLED).map(case).collect();
        }
        let short = self
            .cases()
            .with_short_arrays(SAMPLED_LENGTH)
            .until(Some(Instant::now() + SAMPLING_TIME));
        let random = Random::new(&short, 0);
        let random = (0..SAMPLED).filter_map(|number| random.case(number * 4));
        let ends = edges::of(&short, |_| Vec::new()).into_iter().take(SAMPLED as usize);
        random.interleave(ends).filter(|case| self.admits(case)).unique().collect()
    }

    /// Cuts an output by its lines into the answers to so many cases.
    pub(super) fn divide<'o>(&self, output: &'o [u8], cases: usize) -> Option<Vec<&'o [u8]>> {
        divide_by_lines(output, cases, self.settings.answer_lines)
    }

    /// How many times the limit for one case a given file gets. If no declaration reads its cases,
    /// it has no more of them than lines.
    pub(super) fn cases_in_file(&self, file: &[u8], declared: usize) -> u32 {
        let is_unread = self.domain().is_none() && self.settings.max_cases() > 1;
        (if is_unread { filled_lines(file) } else { declared }).clamp(1, MAX_FILE_TIMEOUTS) as u32
    }

    /// Looks at a program's answers to the cases at `places`. One like `set 3` may just happen to
    /// come third. Only if the same case twice in one input gets 1 and 2 do numbers stand for places.
    /// A subject may get that wrong, so for a subject a label such as `Case #1:` is enough.
    pub(super) fn learn_numbering(
        &self,
        program: &Program,
        input: &BatchInput,
        places: &[usize],
        answers: &[&[u8]],
        is_subject: bool,
    ) -> Result<(), Halt> {
        let has_its_place =
            |(nth, answer): (usize, &&[u8])| numbering::renumbered(answer, nth + 1, 1).is_some();
        let is_whole_file = input.options.verbatim.is_some() && self.domain().is_none();
        if self.is_numbered.get().is_some() || self.settings.max_cases() <= 1 || is_whole_file {
            return Ok(());
        }
        let Some(nth) = answers.iter().enumerate().position(has_its_place) else { return Ok(()) };
        let twice = self.settings.framing.frame(2, input.text()?.case(places[nth]).repeat(2));
        let run =
            program.run(&[], twice.as_bytes(), self.settings.helper_limits(), input.options)?;
        let both = self.divide(&run.output, 2);
        let rises = both.is_some_and(|both| both.iter().enumerate().all(has_its_place));
        let is_labelled = is_subject && numbering::is_case_label(answers[nth]);
        self.is_numbered.get_or_init(|| rises || is_labelled);
        Ok(())
    }

    /// Says that answers open with their place, where no program is there to show it.
    pub fn expect_numbers(&self) {
        self.is_numbered.get_or_init(|| true);
    }

    /// The answer of the case that is `nth` in its input as if it were the first, or the reverse.
    #[inline]
    pub fn swap_number<'a>(&self, answer: &'a [u8], nth: usize) -> Cow<'a, [u8]> {
        let is_numbered = self.is_numbered.get() == Some(&true);
        if is_numbered { numbering::swapped(answer, nth + 1) } else { answer.into() }
    }
}
