//! Inputs that a program makes from a seed, and perhaps a size.

use std::collections::HashMap;
use std::iter::zip;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::run::{Limits, Program};
use crate::domain::{Case, Decimal, Domain, mix};
use crate::engine::{Halt, RunOptions};
use crate::judge::locked;

/// The placeholders for the seed and the size in a command.
const SEED: &str = "{seed}";
const SIZE: &str = "{size}";

const USUAL_SIZES: RangeInclusive<u64> = 1..=1000;

/// The default one makes nothing, which suits a check of one given file.
#[derive(Default)]
pub struct Generator {
    program: Option<Arc<Program>>,
    /// Present if it takes a size. A case is then a seed and a size, and otherwise a seed.
    pub(super) sizes: Option<RangeInclusive<u64>>,
    /// The inputs that may be needed again. A generator need not make the same one twice.
    kept: Mutex<HashMap<Case, Arc<str>>>,
}

#[derive(Debug, thiserror::Error)]
#[error("the generator ({0}) printed no UTF-8 text for {1}")]
struct NoText(Arc<Program>, String);

impl Generator {
    pub fn new(program: Arc<Program>, sizes: Option<RangeInclusive<u64>>) -> Self {
        let sizes = sizes.or(program.mentions(SIZE).then_some(USUAL_SIZES));
        Self { program: Some(program), sizes, ..Self::default() }
    }

    pub fn domain(&self) -> Domain {
        let mut text = String::from("seed:0..2^64-1");
        if let Some(sizes) = &self.sizes {
            text += &format!(" size:{}..{}", sizes.start(), sizes.end());
        }
        text.parse().expect("this is in the grammar")
    }

    /// The case of a seed that is the `nth` to be tried. Half of all sizes are tiny. The others
    /// grow, up to `most`, which also comes up early.
    pub(super) fn case(&self, seed: u64, nth: u64, most: u64) -> Case {
        let Some(sizes) = &self.sizes else { return vec![seed.into()] };
        let (least, random) = (*sizes.start(), mix(seed));
        let room = most.clamp(least, *sizes.end()) - least;
        let bits = (nth / 4).min(room.max(1).ilog2().into()) + 1;
        let more = match nth {
            ..12 => nth / 4,
            _ if nth % 24 == 15 => room,
            _ if nth.is_multiple_of(2) => random % 5,
            _ => (random >> 8) % (1 << (1 + random % bits).min(56)),
        };
        vec![seed.into(), (least + room.min(more)).into()]
    }

    pub(super) fn makes_nothing(&self) -> bool {
        self.program.is_none()
    }

    pub(super) fn keep(&self, case: &[Decimal], input: &str) {
        locked(&self.kept).entry(case.into()).or_insert_with(|| input.into());
    }

    pub(super) fn forget(&self, case: &[Decimal]) {
        locked(&self.kept).remove(case);
    }

    pub(super) fn input(
        &self,
        case: &[Decimal],
        limits: Limits,
        options: &RunOptions,
    ) -> Result<Arc<str>, Halt> {
        let given = options.verbatim.map(|bytes| String::from_utf8_lossy(bytes).into());
        let known = given.or_else(|| locked(&self.kept).get(case).cloned());
        let (None, Some(program)) = (&known, &self.program) else {
            return Ok(known.unwrap_or_default());
        };
        let values = zip([SEED, SIZE], case.iter().map(Decimal::to_string)).collect_vec();
        let name = zip(["seed", "size"], case).map(|(name, value)| format!("{name} {value}"));
        let name = name.collect_vec().join(" and ");
        let run = program.run_with(&values, limits, options)?;
        if !run.ending.is_success() {
            return Err(program.failure("generator", &run, name).into());
        }
        let input = str::from_utf8(&run.output).ok().filter(|input| !input.trim().is_empty());
        Ok(input.ok_or_else(|| NoText(program.clone(), name))?.into())
    }
}
