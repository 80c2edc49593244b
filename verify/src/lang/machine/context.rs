//! Where in its calls the machine is, for a message or for the best choices.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Machine, place};
use crate::lang::choices::SiteView;
use crate::lang::code::Code;
use crate::lang::linear::Unknown;
use crate::lang::{Mistake, Value};

/// A longer cycle is shown by its ends.
const MAX_SHOWN: usize = 8;

impl Machine {
    fn name(&self, code: &Code, state: usize) -> String {
        let own = self.open[state];
        let routine = &code.routines[own.definition as usize];
        let all = self.memos[own.definition as usize]
            .arguments(own.key(), routine.parameters)
            .iter()
            .join(", ");
        let (name, cut) = (&routine.name, if all.chars().count() > 40 { "…" } else { "" });
        if routine.parameters == 0 { name.clone() } else { format!("{name}({all:.40}{cut})") }
    }

    /// Shows the instruction that has just run to the notes on choices, unless a recursive call lies below the current one.
    pub(super) fn note_choice(&mut self, code: &Code, at: usize) {
        let callers = &self.frames[..self.frames.len() - 1];
        let is_recursive = |frame: &super::Frame| {
            frame.call(code).is_some_and(|(own, _)| code.routines[own].is_recursive)
        };
        if self.choices.as_ref().is_none_or(|notes| notes.is_full())
            || callers.iter().any(is_recursive)
            || !code.choices.contains_key(&at)
        {
            return;
        }
        let call = self
            .frames
            .iter()
            .rev()
            .find_map(|frame| frame.state())
            .map_or(String::new(), |state| self.name(code, state));
        let get = |operand| self.registers[place(self.base, operand)].clone();
        if let Some(notes) = &mut self.choices {
            notes.note(
                code,
                &mut self.arithmetic,
                SiteView { at, call, pushed: self.pushed.len(), get: &get },
            );
        }
    }

    /// The cycle that a mistake is on, or else the call that it is in.
    pub(super) fn context(&mut self, code: &Code, mistake: Mistake) -> String {
        let innermost = self.frames.iter().rev().find_map(|frame| frame.state());
        let (suspect, refused) = (self.suspect.take(), std::mem::take(&mut self.refused));
        let Some(current) = suspect.or(innermost) else { return String::new() };
        let is_on_cycle =
            matches!(mistake, Mistake::NotLinear | Mistake::NotChances | Mistake::NoLimit);
        let Some(cycle) = is_on_cycle.then(|| self.cycle_through(current, refused)).flatten()
        else {
            return format!(", in {}", self.name(code, current));
        };
        let path =
            |states: &[usize]| states.iter().map(|&state| self.name(code, state)).join(" → ");
        if cycle.len() <= MAX_SHOWN {
            return format!("; the cycle is {}", path(&cycle));
        }
        let (start, end) = (&cycle[..MAX_SHOWN / 2], &cycle[cycle.len() - MAX_SHOWN / 2..]);
        format!("; the cycle is {} → … → {}", path(start), path(end))
    }

    /// A shortest way from a state back to itself, by breadth-first search. `successors` has those of a cycle that was refused.
    fn cycle_through(
        &self,
        start: usize,
        mut successors: FxHashMap<usize, Vec<usize>>,
    ) -> Option<Vec<usize>> {
        successors.extend(self.unsolved.successors());
        let calling = self.frames.iter().filter_map(|frame| frame.state());
        calling
            .tuple_windows()
            .for_each(|(caller, callee)| _ = successors.entry(caller).or_insert(vec![callee]));
        let mut held = Vec::new();
        self.registers[self.base..]
            .iter()
            .chain(&self.pushed)
            .for_each(|value| unknowns(value, &mut held));
        let (mut came_from, mut waiting) = (FxHashMap::default(), VecDeque::from([start]));
        while let Some(state) = waiting.pop_front().filter(|_| !came_from.contains_key(&start)) {
            for &next in successors
                .get(&state)
                .unwrap_or(&held)
                .iter()
                .filter(|&&next| next < self.open.len())
            {
                came_from.entry(next).or_insert_with(|| {
                    waiting.push_back(next);
                    state
                });
            }
        }
        let before = |state: &usize| (*state != start).then(|| came_from[state]);
        let back = std::iter::successors(Some(*came_from.get(&start)?), before);
        Some([start].into_iter().chain(back).collect_vec().into_iter().rev().collect())
    }
}

/// Adds the states that a value names, until there are enough to find a cycle by.
fn unknowns(value: &Value, found: &mut Vec<usize>) {
    const ENOUGH: usize = 1 << 16;
    match value {
        Value::Linear(linear) if found.len() < ENOUGH => {
            for (unknown, _) in &linear.terms {
                match unknown {
                    Unknown::State(state) => found.push(*state),
                    Unknown::Choice(choice) => {
                        choice.options.iter().for_each(|(_, option)| unknowns(option, found))
                    }
                }
            }
        }
        Value::List(list) => list.items.iter().for_each(|item| unknowns(item, found)),
        _ => {}
    }
}
