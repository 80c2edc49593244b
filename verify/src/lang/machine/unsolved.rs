//! The equations of the states that wait on a cycle, written down as a process.

use std::cmp::Ordering;
use std::sync::Arc;

use counterplay_core::exact::process::Process;
use smallvec::SmallVec;

use crate::lang::linear::{self, OpenChoice, Unknown};
use crate::lang::{Arithmetic, Evaluated, Operator, Value};

/// The bytes of a row or a step, with those of the copies that solving it in doubles or small integers makes.
const TERM_BYTES: usize = 128;

/// Until a cycle is solved, a step goes to twice the number of an open state, or to twice that of a node plus 1.
#[derive(Default)]
pub struct UnsolvedStates {
    process: Process<Value>,
    /// The open states that have an equation, each with its node, in the order in which they got it.
    states: Vec<(u32, u32)>,
    /// The choices whose best options are asked for, each with its node.
    choices: Vec<(usize, Arc<OpenChoice>)>,
}

/// The states of one cycle, whose steps go to its own nodes.
pub struct Cycle {
    pub process: Process<Value>,
    /// The node of each state, from the first.
    pub nodes: Vec<usize>,
    pub choices: Vec<(usize, Arc<OpenChoice>)>,
}

impl UnsolvedStates {
    pub fn bytes(&self) -> usize {
        TERM_BYTES * self.process.size()
    }

    pub fn clear(&mut self) {
        if self.process.size() > 0 {
            *self = Self::default();
        }
    }

    pub fn write(
        &mut self,
        arithmetic: &mut Arithmetic,
        state: usize,
        value: &Value,
        keeps_choices: bool,
    ) -> Evaluated<()> {
        let node = match linear::as_choice(value) {
            Some(choice) => self.choice(arithmetic, choice, true, keeps_choices)?,
            None => self.node(
                arithmetic,
                [value].into_iter(),
                (Ordering::Greater, true),
                keeps_choices,
            )?,
        };
        self.states.push((state as u32, node as u32));
        Ok(())
    }

    fn choice(
        &mut self,
        arithmetic: &mut Arithmetic,
        choice: &Arc<OpenChoice>,
        is_state: bool,
        keeps_choices: bool,
    ) -> Evaluated<usize> {
        let options = choice.options.iter().map(|(_, option)| option);
        let node = self.node(arithmetic, options, (choice.side, is_state), keeps_choices)?;
        self.choices.extend(keeps_choices.then(|| (node, choice.clone())));
        Ok(node)
    }

    /// Writes the choices within the rows, and then the node itself.
    fn node<'v>(
        &mut self,
        arithmetic: &mut Arithmetic,
        rows: impl Iterator<Item = &'v Value> + Clone,
        (side, is_state): (Ordering, bool),
        keeps_choices: bool,
    ) -> Evaluated<usize> {
        let mut steps: SmallVec<[(usize, &Value); 16]> = SmallVec::new();
        for row in rows.clone() {
            for (unknown, factor) in linear::parts(row)?.1 {
                steps.push(match unknown {
                    Unknown::State(state) => (2 * state, factor),
                    Unknown::Choice(choice) => {
                        (2 * self.choice(arithmetic, choice, false, keeps_choices)? + 1, factor)
                    }
                });
            }
        }
        let mut rest = &mut steps[..];
        for row in rows {
            let (constant, terms) = linear::parts(row)?;
            arithmetic.spend(2 + terms.len() as u64)?;
            let own = rest.split_off_mut(..terms.len()).unwrap_or_default();
            own.sort_unstable_by_key(|(next, _)| *next);
            for same in own.chunk_by(|a, b| a.0 == b.0) {
                let factor = same[1..].iter().try_fold(same[0].1.clone(), |sum, (_, factor)| {
                    arithmetic.apply(Operator::Add, &sum, factor)
                })?;
                if factor != Value::Int(0) {
                    self.process.step(same[0].0, factor);
                }
            }
            self.process.end_row(constant.clone());
        }
        self.process.end_node(side, is_state);
        Ok(self.process.len() - 1)
    }

    /// The first node of the last so many states.
    fn first_node(&self, count: usize) -> usize {
        self.states[..self.states.len() - count].last().map_or(0, |&(_, node)| node as usize + 1)
    }

    /// Takes off the last `count` states, which are the open ones from `first` on.
    pub fn take(&mut self, first: usize, count: usize) -> Cycle {
        let (start, mut nodes) = (self.first_node(count), vec![0; count]);
        for (state, node) in self.states.drain(self.states.len() - count..) {
            nodes[state as usize - first] = node as usize - start;
        }
        let process = self.process.split_off(start, |next| {
            if next % 2 == 0 { nodes[next / 2 - first] } else { next / 2 - start }
        });
        let choices = self.choices.drain(self.choices.partition_point(|(node, _)| *node < start)..);
        Cycle {
            process,
            nodes,
            choices: choices.map(|(node, choice)| (node - start, choice)).collect(),
        }
    }

    /// Each state that has an equation, with the open states that this names.
    pub fn successors(&self) -> impl Iterator<Item = (usize, Vec<usize>)> {
        let starts = [0].into_iter().chain(self.states.iter().map(|&(_, node)| node as usize + 1));
        self.states.iter().zip(starts).map(|(&(state, node), start)| {
            let steps = (start..=node as usize)
                .flat_map(|node| self.process.rows(node))
                .flat_map(|row| self.process.steps(row));
            (
                state as usize,
                steps.filter(|(next, _)| next % 2 == 0).map(|(next, _)| next / 2).collect(),
            )
        })
    }
}

impl Cycle {
    /// As [`UnsolvedStates::successors`], where the first state has this number.
    pub fn successors(&self, first: usize) -> impl Iterator<Item = (usize, Vec<usize>)> {
        let mut states = vec![None; self.process.len()];
        self.nodes.iter().enumerate().for_each(|(nth, &node)| states[node] = Some(first + nth));
        let mut nexts = Vec::new();
        (0..self.process.len()).filter_map(move |node| {
            nexts.extend(
                self.process
                    .rows(node)
                    .flat_map(|row| self.process.steps(row))
                    .filter_map(|(next, _)| states[next]),
            );
            Some((states[node]?, std::mem::take(&mut nexts)))
        })
    }
}
