//! The best choices at the state that an answer asks for, in the words of the equations.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;

use super::code::{Code, Instruction, Operand, Register};
use super::linear::{self, OpenChoice};
use super::{Arithmetic, Evaluated, Stop, Value};
use crate::text::shortened;

/// Later choices of one answer are not shown.
const MAX_CHOICES: usize = 12;
const LONGEST_PART: usize = 80;

/// An instruction that has to do with a choice, and the loop variables around it.
#[derive(Debug)]
pub struct ChoiceSite {
    pub role: SiteRole,
    pub variables: Vec<(String, Register)>,
}

#[derive(Debug)]
pub enum SiteRole {
    /// `any` has found an element that is true.
    Found,
    /// An element of a comprehension, which may become an option.
    Element,
    /// The end of a comprehension.
    Collected,
    /// `min` or `max`, with the text of each option if they are written out.
    Extreme(Ordering, Vec<String>),
}

/// Watches the calls that an answer makes, down to the first recursive ones.
#[derive(Default)]
pub struct ChoiceNotes {
    /// The loop variables of each element of the lists that are being built, by its place among all those.
    elements: Vec<String>,
    /// The same for the list that was last collected, after the place of that instruction.
    collected: (usize, Vec<String>),
    /// Where each choice was made, the names of its options, and which is best.
    choices: Vec<(String, Vec<String>, BestOption)>,
}

enum BestOption {
    Known(Evaluated<usize>),
    OnCycle(Arc<OpenChoice>),
}

/// What the machine shows of itself, just after an instruction.
pub struct SiteView<'a> {
    pub at: usize,
    /// The current call, or nothing in the answer itself.
    pub call: String,
    /// The elements of the lists that are being built.
    pub pushed: usize,
    pub get: &'a dyn Fn(Operand) -> Value,
}

impl ChoiceNotes {
    pub fn is_full(&self) -> bool {
        self.choices.len() >= MAX_CHOICES
    }

    pub fn note(&mut self, code: &Code, arithmetic: &mut Arithmetic, view: SiteView) {
        let ChoiceSite { role, variables } = &code.choices[&view.at];
        let shown = |(name, register): &(String, Register)| {
            format!("{name} = {}", shortened(&(view.get)(*register).to_string(), LONGEST_PART))
        };
        let variables = variables.iter().map(shown).join(", ");
        match (role, code.instructions[view.at]) {
            (SiteRole::Found, _) => {
                self.choices.push((view.call, vec![variables], BestOption::Known(Ok(0))))
            }
            (SiteRole::Element, _) => {
                self.elements.resize(view.pushed - 1, String::new());
                self.elements.push(variables);
            }
            (SiteRole::Collected, _) => {
                self.collected =
                    (view.at, self.elements.split_off(view.pushed.min(self.elements.len())))
            }
            (SiteRole::Extreme(side, texts), Instruction::Builtin { to, arguments, .. }) => {
                let operands = code
                    .operands(arguments)
                    .iter()
                    .map(|&operand| (view.get)(operand))
                    .collect_vec();
                let options = if let [list] = &operands[..] {
                    list.elements().unwrap_or_default().into()
                } else {
                    operands
                };
                let names = match &texts[..] {
                    [] if self.collected.0 + 1 == view.at => {
                        let own = |all: &String| {
                            all.strip_prefix(&variables)
                                .unwrap_or(all)
                                .trim_start_matches(", ")
                                .into()
                        };
                        self.collected.1.iter().map(own).collect()
                    }
                    [] => (0..options.len()).map(|nth| format!("element {nth}")).collect(),
                    _ => texts
                        .iter()
                        .map(|text| {
                            format!(
                                "`{}`",
                                shortened(&text.split_whitespace().join(" "), LONGEST_PART)
                            )
                        })
                        .collect_vec(),
                };
                let best = match linear::as_choice(&(view.get)(to)) {
                    Some(choice) => BestOption::OnCycle(choice.clone()),
                    None if options.len() > 1
                        && options.iter().all(|option| !option.is_linear()) =>
                    {
                        BestOption::Known(best_of(arithmetic, *side, &options))
                    }
                    None => return,
                };
                let place = [view.call, variables]
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .join(" with ");
                self.choices.push((place, names, best));
            }
            (SiteRole::Extreme(..), _) => {}
        }
    }

    /// A sentence for each choice.
    pub fn sentences(&self) -> Evaluated<Vec<String>> {
        let sentence = |(place, names, best): &(String, Vec<String>, BestOption)| {
            let best = match best {
                BestOption::Known(best) => best.clone()?,
                BestOption::OnCycle(choice) => *choice.best.get().ok_or(Stop::Undecided)?,
            };
            let place = if place.is_empty() { String::new() } else { format!(" at {place}") };
            Ok(format!("the best choice{place} is {}", names[best]))
        };
        self.choices.iter().map(sentence).collect()
    }
}

fn best_of(arithmetic: &mut Arithmetic, side: Ordering, options: &[Value]) -> Evaluated<usize> {
    (1..options.len()).try_fold(0, |best, next| {
        Ok(
            if options[next] != options[best]
                && arithmetic.compare(&options[next], &options[best])? == side
            {
                next
            } else {
                best
            },
        )
    })
}
