//! The small cases that a search has seen, by the class of their answers.

use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use super::Signal;
use crate::domain::{Case, fingerprint};

/// A case with more values than this is large.
pub const LONGEST_SMALL: usize = 64;
/// A case with up to so many values is kept, as stored tests are often a little longer.
const LONGEST_KEPT: usize = 4 * LONGEST_SMALL;
const MAX_CLASSES: usize = 64;
const CASES_OF_A_CLASS: usize = 16;

#[derive(Default)]
pub struct Corpus {
    pub classes: Vec<AnswerClass>,
}

#[derive(Default)]
pub struct AnswerClass {
    id: Option<u64>,
    /// How many small cases have had it, and how many of the largest.
    pub seen: [u64; 2],
    pub cases: Vec<Case>,
}

impl Corpus {
    /// A case is among the largest if it has more than `large` values.
    pub fn note(&mut self, signals: &[Signal], large: usize) {
        for Signal { case, answer, .. } in signals {
            let id = answer.map(|answer| answer.class);
            if self.classes.len() < MAX_CLASSES && self.classes.iter().all(|class| class.id != id) {
                self.classes.push(AnswerClass { id, ..AnswerClass::default() });
            }
            let Some(class) = self.classes.iter_mut().find(|class| class.id == id) else {
                continue;
            };
            class.seen[usize::from(case.len() > large)] += 1;
            if case.len() <= LONGEST_KEPT && !class.cases.contains(case) {
                match class.cases.len() {
                    CASES_OF_A_CLASS => {
                        class.cases[fingerprint(case) as usize % CASES_OF_A_CLASS].clone_from(case)
                    }
                    _ => class.cases.push(case.clone()),
                }
            }
        }
    }

    /// The less a class has been `seen`, the likelier its cases are.
    pub fn choose(&self, rng: &mut Pcg64Mcg, seen: impl Fn(&AnswerClass) -> f64) -> Option<&Case> {
        let weight = |class: &AnswerClass| {
            if class.cases.is_empty() { 0.0 } else { 1.0 / (1.0 + seen(class)) }
        };
        self.classes.choose_weighted(rng, weight).ok()?.cases.choose(rng)
    }
}
