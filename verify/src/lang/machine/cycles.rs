//! States that depend on each other: solving them as a Markov chain, or showing why that cannot be.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use counterplay_core::exact::chain::{Chain, Row, Unsolved};
use counterplay_core::exact::interval::Interval;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Machine;
use super::calls::State;
use super::memo::{Chains, Entry, MemoKey};
use crate::lang::code::Code;
use crate::lang::{Arithmetic, Evaluated, Limit, Mistake, Precision, Stop, Value};

/// A longer cycle is shown by its ends.
const MAX_SHOWN: usize = 8;

impl Machine {
    /// Solves the open states from `first` on, which depend on no earlier one. Gives the value of `first`.
    pub(super) fn solve_from(&mut self, first: usize) -> Evaluated {
        let gain = |state: &State| Some(state.equation.as_ref()?.constant.clone());
        let gains: Option<Vec<_>> = self.open[first..].iter().map(gain).collect();
        let gains = gains.ok_or(Mistake::NotLinear)?;
        // Each value rises with each gain, so the ends of the gains give the ends of the values.
        let ends = if gains.iter().any(Value::is_inexact) { &[false, true][..] } else { &[false] };
        let chains = ends.iter().map(|&is_high| self.chain_from(first, &gains, is_high));
        let chain = Arc::new(Mutex::new(chains.collect::<Evaluated<Vec<_>>>()?));
        let call = (self.open[first].definition, self.open[first].key.clone());
        for (nth, state) in self.open.drain(first..).enumerate() {
            self.memos[state.definition].set(state.key, Entry::InChain(chain.clone(), nth));
        }
        self.ask(&chain, 0, call)
    }

    fn chain_from(&mut self, first: usize, gains: &[Value], is_high: bool) -> Evaluated<Chain> {
        let precision = self.arithmetic.precision;
        let is_highest = precision >= Precision::HIGHEST;
        let inexact = if is_highest { Limit::Irrational.into() } else { Stop::Undecided };
        let row = |(state, gain): (&State, &Value)| {
            let mut steps = Vec::new();
            for (next, factor) in &state.equation.as_ref()?.terms {
                steps.push((next - first, factor.as_exact()?.into_owned()));
            }
            let gain = match gain {
                Value::Real(real) => {
                    let end = if is_high { &real.high } else { &real.low };
                    let size = u64::from(end.get_exp().unwrap_or(0).unsigned_abs());
                    if size <= precision.fraction_bits() { end.to_rational() } else { None }
                }
                Value::Infinite(sign) => {
                    steps.iter_mut().for_each(|(_, factor)| *factor /= 2);
                    steps.push((gains.len() + usize::from(sign.is_lt()), (1, 2).into()));
                    Some(0.into())
                }
                _ => gain.as_exact().map(Cow::into_owned),
            };
            Some(Row { gain: gain?, steps })
        };
        // An infinite gain is a step to one of two more states, which gain or lose for ever.
        let endless = [(gains.len(), 1), (gains.len() + 1, -1)]
            .map(|(state, gain)| Some(Row { gain: gain.into(), steps: vec![(state, 1.into())] }));
        let rows = self.open[first..].iter().zip(gains).map(row).chain(endless);
        Chain::new(rows.collect::<Option<_>>().ok_or(inexact)?).map_err(|invalid| {
            self.suspect = Some(first + invalid.state);
            Mistake::NotChances.into()
        })
    }

    /// Works out a state of a chain, and stores it as the value of `call`: a definition and its key.
    pub(super) fn ask(&mut self, chain: &Chains, nth: usize, call: (usize, MemoKey)) -> Evaluated {
        let mut chains = chain.lock().unwrap_or_else(PoisonError::into_inner);
        let Arithmetic { steps, precision } = &mut self.arithmetic;
        let bits = precision.interval_bits();
        let ends = chains.iter_mut().map(|chain| chain.value(nth, steps)).collect_vec();
        let value = match &ends[..] {
            _ if ends.contains(&Err(Unsolved::Stopped)) => return Err(Stop::Interrupted),
            _ if ends.contains(&Err(Unsolved::TooLarge)) => return Err(Limit::Steps.into()),
            [Ok(exact)] => Value::from(exact.clone()),
            [Ok(low), Ok(high)] => self.arithmetic.real(Interval::new(bits, low, high))?,
            [Err(Unsolved::Infinite(sign)), ..] if sign.is_ne() && ends.iter().all_equal() => {
                Value::Infinite(*sign)
            }
            [_] => return Err(Stop::Undefined("a chain can both gain and lose for ever")),
            // The gain of a closed set may yet be 0.
            _ => return Err(Stop::Undecided),
        };
        self.memos[call.0].set(call.1, Entry::Done(value.clone()));
        Ok(value)
    }

    /// The cycle that a mistake is on, or else the call that it is in.
    pub(super) fn context(&mut self, code: &Code, mistake: Mistake) -> String {
        let innermost = self.frames.iter().rev().find_map(|frame| frame.state);
        let Some(current) = self.suspect.take().or(innermost) else { return String::new() };
        let name = |state: usize| {
            let State { definition, key, .. } = &self.open[state];
            let routine = &code.routines[*definition];
            let all = key.arguments(routine.parameters).iter().join(", ");
            let cut = if all.chars().count() > 40 { "…" } else { "" };
            let name = &routine.name;
            if routine.parameters == 0 { name.clone() } else { format!("{name}({all:.40}{cut})") }
        };
        let is_on_cycle = matches!(mistake, Mistake::NotLinear | Mistake::NotChances);
        let Some(cycle) = self.cycle_through(current).filter(|_| is_on_cycle) else {
            return format!(", in {}", name(current));
        };
        let path = |states: &[usize]| states.iter().map(|&state| name(state)).join(" → ");
        if cycle.len() <= MAX_SHOWN {
            return format!("; the cycle is {}", path(&cycle));
        }
        let (start, end) = (&cycle[..MAX_SHOWN / 2], &cycle[cycle.len() - MAX_SHOWN / 2..]);
        format!("; the cycle is {} → … → {}", path(start), path(end))
    }

    /// A shortest way from a state back to itself, by breadth-first search.
    fn cycle_through(&self, start: usize) -> Option<Vec<usize>> {
        let calling = self.frames.iter().filter_map(|frame| frame.state);
        let callees: FxHashMap<usize, usize> = calling.tuple_windows().collect();
        let mut held = Vec::new();
        let values = self.registers[self.base..].iter().chain(&self.pushed);
        values.for_each(|value| unknowns(value, &mut held));
        let (mut came_from, mut waiting) = (FxHashMap::default(), VecDeque::from([start]));
        while let Some(state) = waiting.pop_front().filter(|_| !came_from.contains_key(&start)) {
            let nexts = match (&self.open[state].equation, callees.get(&state)) {
                (Some(equation), _) => equation.terms.iter().map(|(next, _)| *next).collect(),
                (None, Some(&callee)) => vec![callee],
                (None, None) => held.clone(),
            };
            for next in nexts.into_iter().filter(|&next| next < self.open.len()) {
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

fn unknowns(value: &Value, found: &mut Vec<usize>) {
    match value {
        Value::Linear(linear) => found.extend(linear.terms.iter().map(|(state, _)| state)),
        Value::List(list) => list.items.iter().for_each(|item| unknowns(item, found)),
        _ => {}
    }
}
