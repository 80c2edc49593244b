//! Markov chains with rewards, solved in rationals.
//!
//! The chain is cut into strongly connected components, and each is solved after those it leads
//! to. A component of several states is a sparse linear system in integers. Its states are put in
//! an order that keeps it sparse, and it goes to Bareiss's elimination or to Dixon's lifting,
//! whichever is estimated to cost less.

mod bareiss;
mod components;
mod dixon;
mod expansion;
pub(super) mod meter;
pub(super) mod modular;
pub(super) mod order;
mod radix;
mod solution;
pub(super) mod system;

use std::cmp::Ordering;

use components::Components;
use meter::{Meter, Metered, fraction_words};
use order::Pattern;
use rug::Rational;
use solution::Solution;
use system::System;

/// One state's equation: x = gain + the sum of chance * x\[next\].
#[derive(Clone, Debug)]
pub struct Row {
    pub gain: Rational,
    /// Pairs of a next state and its chance. With the chance that is left over, the chain stops.
    pub steps: Vec<(usize, Rational)>,
}

/// A finite Markov chain, with what has been solved of it so far.
///
/// ```
/// use counterplay_core::exact::chain::{Chain, Row};
///
/// // The expected number of tosses until two heads in a row.
/// let toss = |next: &[usize]| Row {
///     gain: 1.into(),
///     steps: next.iter().map(|&next| (next, (1, 2).into())).collect(),
/// };
/// let mut chain = Chain::new(vec![toss(&[0, 1]), toss(&[0])]).unwrap();
/// let mut work = 100_000_000;
/// assert_eq!(chain.value(0, &mut work).unwrap(), 6);
/// ```
#[derive(Debug)]
pub struct Chain {
    /// Each row's steps are sorted, go to different states, and have positive chances.
    rows: Vec<Row>,
    components: Components,
    /// How far each component has been solved.
    progress: Vec<Progress>,
    /// Each state's value, once it has been put in lowest terms.
    values: Vec<Option<Rational>>,
}

#[derive(Debug)]
enum Progress {
    Waiting,
    Infinite(Ordering),
    /// All the component's values are in `values`.
    Known,
    /// Lowest terms can cost more than the solving, so a value is read only when it is needed.
    Solved(Box<Solution>),
}

/// A row has a next state out of range, a negative chance, or chances that add up to more than 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the steps from state {state} are not chances of the chain's states")]
pub struct InvalidRow {
    pub state: usize,
}

/// Why a state was given no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    /// The state can reach a closed set of states in which some gain is not 0. This is the sign
    /// of those gains, or `Equal` if they have both signs.
    #[error("the chain can go on gaining or losing for ever")]
    Infinite(Ordering),
    #[error("the chain is too large for the work allowed")]
    TooLarge,
    /// The caller has asked for that, through [`heeding`](super::stop::heeding).
    #[error("the work was stopped")]
    Stopped,
}

impl Chain {
    /// Builds a chain from each state's row. The chances of a repeated next state are added up,
    /// and a step with chance 0 is not followed.
    pub fn new(mut rows: Vec<Row>) -> Result<Self, InvalidRow> {
        let states = rows.len();
        let mut stops = Vec::with_capacity(states);
        for (state, row) in rows.iter_mut().enumerate() {
            stops.push(row.normalize(states).ok_or(InvalidRow { state })? < 1);
        }
        let components = Components::new(&rows);
        let mut progress = Vec::with_capacity(components.count());
        for component in 0..components.count() {
            let members = components.members(component);
            let mut exits = components.exits(component, &rows).peekable();
            let closed = members.iter().all(|&state| !stops[state]) && exits.peek().is_none();
            let gains = members.iter().map(|&state| rows[state].gain.cmp0());
            let onward = exits.filter_map(|next| match progress[next] {
                Progress::Infinite(sign) => Some(sign),
                _ => None,
            });
            let signs = gains.filter(|sign| closed && sign.is_ne()).chain(onward);
            let sign = signs.reduce(|a, b| if a == b { a } else { Ordering::Equal });
            progress.push(sign.map_or(Progress::Waiting, Progress::Infinite));
        }
        Ok(Self { rows, components, progress, values: vec![None; states] })
    }

    /// The expected total gain from `state`. A closed set of states with no gains has the value 0.
    ///
    /// What this spends is taken off `work`. A unit stands for about 20 ns or about 3 bytes, and
    /// is counted, never timed. Solved components are kept for later calls, even after an error.
    ///
    /// # Panics
    ///
    /// If the chain has no such state.
    pub fn value(&mut self, state: usize, work: &mut u64) -> Result<Rational, Unsolved> {
        let meter = &mut Meter::new(work);
        let mut stack = vec![self.components.of(state)];
        while let Some(&component) = stack.last() {
            match self.progress[component] {
                Progress::Infinite(sign) => return Err(Unsolved::Infinite(sign)),
                Progress::Known | Progress::Solved(_) => drop(stack.pop()),
                Progress::Waiting => {
                    let members = self.components.members(component).iter();
                    meter.spend(members.map(|&at| 1 + self.rows[at].steps.len() as u64).sum())?;
                    let is_waiting = |&to: &usize| matches!(self.progress[to], Progress::Waiting);
                    stack.extend(self.components.exits(component, &self.rows).filter(is_waiting));
                    if stack.last() == Some(&component) {
                        self.progress[component] = self.solve(component, meter)?;
                    }
                }
            }
        }
        self.read(state, meter)?;
        let value = self.known(state);
        meter.spend(1 + fraction_words(value) / 16)?;
        Ok(value.clone())
    }

    /// Solves a finite component whose exits all lead to solved ones.
    fn solve(&mut self, component: usize, meter: &mut Meter) -> Metered<Progress> {
        let size = self.components.members(component).len();
        let constants = (0..size)
            .map(|place| self.constant(self.components.members(component)[place], meter))
            .collect::<Result<Vec<_>, _>>()?;
        let members = self.components.members(component);
        // Every closed set ends here, so the systems below have one solution each.
        if constants.iter().all(|constant| *constant == 0) {
            members.iter().for_each(|&state| self.values[state] = Some(Rational::new()));
            return Ok(Progress::Known);
        }
        if let [state] = *members {
            let mut value = constants.into_iter().next().expect("each state has a constant");
            if let Some((_, stay)) = self.rows[state].steps.iter().find(|step| step.0 == state) {
                meter.fractions(&value, stay)?;
                value /= Rational::from(1 - stay);
                meter.hold(fraction_words(stay))?;
            }
            self.values[state] = Some(value);
            return Ok(Progress::Known);
        }
        let mut steps = Vec::with_capacity(size);
        for &state in members {
            let row = &self.rows[state].steps;
            // This pays for the lists that every method keeps for each state and each step.
            meter.spend(60 + 25 * row.len() as u64)?;
            let inside = row.iter().filter(|step| self.components.of(step.0) == component);
            steps.push(inside.map(|(to, chance)| (self.components.place(*to), chance)).collect());
        }
        let pattern = Pattern::new(&steps, meter)?;
        let system = System::new(&steps, constants, pattern, meter)?;
        Ok(Progress::Solved(Box::new(Solution::new(system, meter)?)))
    }

    /// A state's gain, plus what it expects from the steps that leave its component.
    fn constant(&mut self, state: usize, meter: &mut Meter) -> Metered<Rational> {
        let mut constant = self.rows[state].gain.clone();
        for step in 0..self.rows[state].steps.len() {
            let next = self.rows[state].steps[step].0;
            if self.components.of(next) != self.components.of(state) {
                self.read(next, meter)?;
                let (chance, value) = (&self.rows[state].steps[step].1, self.known(next));
                meter.fractions(chance, value)?;
                let term = Rational::from(chance * value);
                meter.sum(&constant, &term)?;
                constant += term;
            }
        }
        meter.hold(4 + fraction_words(&constant))?;
        Ok(constant)
    }

    /// Puts the value of a state of a solved component into `values`.
    fn read(&mut self, state: usize, meter: &mut Meter) -> Metered<()> {
        if self.values[state].is_none()
            && let Progress::Solved(solution) = &mut self.progress[self.components.of(state)]
        {
            self.values[state] = Some(solution.value(self.components.place(state), meter)?);
        }
        Ok(())
    }

    fn known(&self, state: usize) -> &Rational {
        self.values[state].as_ref().expect("the value has been read")
    }
}

impl Row {
    /// Sorts and merges the steps, drops those of chance 0, and returns their total chance.
    /// `None` if the row is invalid.
    fn normalize(&mut self, states: usize) -> Option<Rational> {
        self.steps.sort_unstable_by_key(|step| step.0);
        self.steps.dedup_by(|later, earlier| {
            let repeated = later.0 == earlier.0;
            if repeated {
                earlier.1 += &later.1;
            }
            repeated
        });
        if self.steps.iter().any(|(next, chance)| *next >= states || *chance < 0) {
            return None;
        }
        self.steps.retain(|step| step.1 != 0);
        Some(self.steps.iter().map(|step| &step.1).sum()).filter(|total| *total <= 1)
    }
}
