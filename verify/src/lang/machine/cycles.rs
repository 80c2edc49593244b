//! Solves states that depend on each other, in the cheapest way that their numbers allow.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use counterplay_core::exact::chain::{Chain, Row, Unsolved};
use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::interval::Interval;
use counterplay_core::exact::process::{Best, Process, Unsettled};
use rug::Rational;

use super::Machine;
use super::calls::State;
use super::memo::Entry;
use super::unsolved::Cycle;
use crate::lang::Operator::{Add, Divide, Subtract};
use crate::lang::linear::{self, Unknown};
use crate::lang::residues::Residue;
use crate::lang::{Arithmetic, Evaluated, Limit, Mistake, Precision, Relation, Stop, Value, near};

/// Under a modulus, a chain of up to so many states is still solved in fractions if its gains are such.
const SMALL_CHAIN: usize = 6;
/// A state that doubles have enclosed brings so many more steps, as it has kept none of the memory that it paid for.
const ENCLOSED_ALLOWANCE: u64 = 256;

/// A cycle with no choices. Lowest terms can cost more than the solving, so a state is worked out when it is asked for.
pub struct LazyChain {
    chain: Mutex<Chain>,
    is_mirrored: bool,
}

/// What a solver has made of a cycle. In a mirrored one, each node has an upper bound, and after it one on its negative.
struct SolvedNodes<N> {
    all: Vec<Best<N>>,
    is_mirrored: bool,
}

impl From<Unsolved> for Stop {
    fn from(unsolved: Unsolved) -> Self {
        match unsolved {
            Unsolved::Stopped => Self::Interrupted,
            Unsolved::TooLarge => Limit::Steps.into(),
            Unsolved::Infinite(_) => Self::Undefined("a chain can both gain and lose for ever"),
        }
    }
}

impl Machine {
    /// The value of a state that has come to this one, which is on a cycle. The first state of a cycle solves it.
    #[inline(never)]
    pub(super) fn close_state(&mut self, state: usize, value: &Value, is_first: bool) -> Evaluated {
        if is_first
            && state + 1 == self.open.len()
            && let Some(value) = self.without_own_loop(value)?
        {
            let own = self.open.swap_remove(state);
            return self.settle(own, &value).map(|()| value);
        }
        self.unsolved.write(&mut self.arithmetic, state, value, self.choices.is_some())?;
        if !is_first {
            return Ok(linear::unknown(state));
        }
        let cycle = self.unsolved.take(state, self.open.len() - state);
        self.solve(state, &cycle).inspect_err(|stop| {
            if let Stop::Mistake(_) = stop {
                self.refused = cycle.successors(state).collect();
            }
        })
    }

    /// Solves x = c + f*x where f lies between -1 and 1, in any kind of number.
    fn without_own_loop(&mut self, value: &Value) -> Evaluated<Option<Value>> {
        let ((constant, terms), arithmetic) = (linear::parts(value)?, &mut self.arithmetic);
        if terms.iter().any(|(unknown, _)| matches!(unknown, Unknown::Choice(_))) {
            return Ok(None);
        }
        let factor = terms
            .iter()
            .try_fold(Value::Int(0), |sum, (_, factor)| arithmetic.apply(Add, &sum, factor))?;
        let size = arithmetic.abs(&factor)?;
        if constant.is_infinite() || !arithmetic.holds(Relation::Less, &size, &Value::Int(1))? {
            return Ok(None);
        }
        let rest = arithmetic.apply(Subtract, &Value::Int(1), &factor)?;
        arithmetic.apply(Divide, constant, &rest).map(Some)
    }

    /// Solves the open states from `first` on. Gives the value of the first.
    fn solve(&mut self, first: usize, cycle: &Cycle) -> Evaluated {
        let process = &cycle.process;
        self.arithmetic.spend(16 + process.size() as u64)?;
        let is_unit = |factor: &Value| matches!(factor, Value::Int(1 | -1));
        let has_no_chance = process.factors().all(is_unit)
            && (0..process.len())
                .flat_map(|node| process.rows(node))
                .all(|row| process.steps(row).len() <= 1);
        if has_no_chance && let Some(solved) = in_small_integers(process) {
            return self.enter(first, cycle, &solved, |_, &high, _| Ok(Value::Int(high)));
        }
        if self.arithmetic.precision == Precision::DOUBLES {
            let all = in_doubles(process)?
                .by_enclosure(false, &mut self.arithmetic.steps)?
                .ok_or(Stop::Undecided)?;
            self.grant(ENCLOSED_ALLOWANCE * cycle.nodes.len() as u64);
            let value = |_: &mut _, &high: &f64, low: Option<&f64>| {
                Ok(Value::Near(DoubleInterval { low: -low.unwrap_or(&f64::INFINITY), high }))
            };
            return self.enter(first, cycle, &SolvedNodes { all, is_mirrored: true }, value);
        }
        // No fractions can hold irrational factors, so doubles get another try, for as long as they make progress.
        if self.arithmetic.precision >= Precision::HIGHEST
            && process.factors().any(Value::is_inexact)
            && let Ok(doubles) = in_doubles(process)
            && let Some(all) = doubles.by_enclosure(true, &mut self.arithmetic.steps)?
        {
            let value = |arithmetic: &mut _, &high: &f64, low: Option<&f64>| {
                let exact = |end| Rational::from_f64(end).ok_or(Stop::Undecided);
                between(arithmetic, &exact(high)?, low.copied().map(exact).transpose()?.as_ref())
            };
            return self.enter(first, cycle, &SolvedNodes { all, is_mirrored: true }, value);
        }
        let has_residues = process.gains().any(|gain| matches!(gain, Value::Residue(_)));
        if (has_residues || process.len() > SMALL_CHAIN)
            && let Some(solved) = self.in_residues(process)?
        {
            return self.enter(first, cycle, &solved, |_, &residue, _| {
                Ok(Value::Residue(Residue::whole(residue)))
            });
        }
        let has_negatives =
            process.factors().any(|factor| factor.as_exact().is_some_and(|exact| *exact < 0));
        let is_mirrored = has_negatives || process.gains().any(Value::is_inexact);
        let exact = in_fractions(process, is_mirrored, self.arithmetic.precision)?;
        let node_size = 1 + usize::from(is_mirrored);
        let suspect = |node: usize| {
            Some(
                first
                    + (0..cycle.nodes.len())
                        .filter(|&nth| cycle.nodes[nth] >= node / node_size)
                        .min_by_key(|&nth| cycle.nodes[nth])?,
            )
        };
        let is_chain =
            !process.has_choices() && !has_negatives && process.len() == cycle.nodes.len();
        if is_chain {
            let row = |row| Row {
                gain: exact.gain(row).clone(),
                steps: exact.steps(row).map(|(next, factor)| (next, factor.clone())).collect(),
            };
            let mut chain = Chain::new((0..exact.len()).map(row).collect()).map_err(|invalid| {
                self.suspect = suspect(invalid.state);
                Mistake::NotChances
            })?;
            // Where it both gains and loses for ever, only the solver of strategies can tell which prevails.
            if chain.value(0, &mut 0) != Err(Unsolved::Infinite(Ordering::Equal)) {
                return self.enter_chain(
                    first,
                    cycle,
                    LazyChain { chain: chain.into(), is_mirrored },
                );
            }
        }
        let is_finite = exact.len() == node_size * process.len();
        let by_paths = (has_no_chance && is_finite)
            .then(|| self.arithmetic.spend(40 * exact.size() as u64).map(|()| exact.by_paths()));
        let all = by_paths
            .transpose()?
            .flatten()
            .map_or_else(|| exact.by_strategies(&mut self.arithmetic.steps), Ok);
        let all = all.map_err(|unsettled| match unsettled {
            Unsettled::Factors(node) => {
                self.suspect = suspect(node);
                Mistake::NotChances.into()
            }
            // The ends of the gains may have done what the gains themselves would not.
            Unsettled::NoProof if process.gains().any(Value::is_inexact) => Stop::Undecided,
            Unsettled::NoProof if is_chain => Unsolved::Infinite(Ordering::Equal).into(),
            Unsettled::NoProof => Mistake::NoLimit.into(),
            Unsettled::Unsolved(unsolved) => unsolved.into(),
        })?;
        self.enter(first, cycle, &SolvedNodes { all, is_mirrored }, between)
    }

    /// `None` where there is no modulus, or the fractions must tell.
    fn in_residues(&mut self, process: &Process<Value>) -> Evaluated<Option<SolvedNodes<u64>>> {
        let Arithmetic { modulus: Some(modulus), steps, .. } = &mut self.arithmetic else {
            return Ok(None);
        };
        let gain = |gain: &Value, _| modulus.of(gain).map(Residue::congruent).ok_or(());
        let signed = (!process.has_choices()).then(|| {
            process.convert(false, gain, |factor| {
                Ok((factor.as_exact().ok_or(())?.into_owned(), false))
            })
        });
        let all =
            match signed.and_then(Result::ok).map(|signed| signed.by_residues(modulus.size, steps))
            {
                Some(Err(Unsettled::Unsolved(unsolved))) => return Err(unsolved.into()),
                Some(Ok(Some(all))) => all,
                _ => return Ok(None),
            };
        Ok(Some(SolvedNodes {
            all: all.into_iter().map(|residue| Best { value: Ok(residue), row: 0 }).collect(),
            is_mirrored: false,
        }))
    }

    /// Keeps the values of a cycle's states. `value` makes one of its upper bound, and of that on its negative.
    fn enter<N>(
        &mut self,
        first: usize,
        cycle: &Cycle,
        solved: &SolvedNodes<N>,
        value: impl Fn(&mut Arithmetic, &N, Option<&N>) -> Evaluated,
    ) -> Evaluated {
        let ends = |node: usize| match solved.is_mirrored {
            true => (&solved.all[2 * node], Some(&solved.all[2 * node + 1])),
            false => (&solved.all[node], None),
        };
        let is_exact = !cycle.process.gains().chain(cycle.process.factors()).any(Value::is_inexact);
        for (node, choice) in &cycle.choices {
            let (high, low) = ends(*node);
            if is_exact || low.is_none_or(|low| low.row == high.row) {
                choice.best.get_or_init(|| choice.options[high.row].0);
            }
        }
        let mut last = Value::Int(0);
        // A state stays open until it has its value, so that a stop forgets it.
        while self.open.len() > first {
            let (high, low) = ends(cycle.nodes[self.open.len() - 1 - first]);
            last = of_ends(
                &mut self.arithmetic,
                high.value.as_ref().map_err(|sign| *sign),
                low.map(|low| low.value.as_ref().map_err(|sign| *sign)),
                &value,
            )?;
            self.settle(self.open[self.open.len() - 1], &last)?;
            self.open.pop();
        }
        Ok(last)
    }

    fn enter_chain(&mut self, first: usize, cycle: &Cycle, chain: LazyChain) -> Evaluated {
        let (chain, own) = (Arc::new(chain), self.open[first]);
        for (state, &node) in self.open.drain(first..).zip(&cycle.nodes) {
            self.memos[state.definition as usize]
                .set_entry(state.key(), Entry::InChain(chain.clone(), node));
        }
        self.ask(&chain, cycle.nodes[0], own)
    }

    /// Works out a node of a chain, and keeps it as the value of a state.
    pub(super) fn ask(
        &mut self,
        LazyChain { chain, is_mirrored }: &LazyChain,
        node: usize,
        state: State,
    ) -> Evaluated {
        let mut chain = chain.lock().unwrap_or_else(PoisonError::into_inner);
        self.has_used_chain = true;
        let mut end = |node| match chain.value(node, &mut self.arithmetic.steps) {
            Err(Unsolved::Infinite(sign)) if sign.is_ne() => Ok(Err(sign)),
            // The gain of a closed set may yet be 0.
            Err(Unsolved::Infinite(_)) if *is_mirrored => Err(Stop::Undecided),
            outcome => Ok(Ok(outcome?)),
        };
        let (high, low) = if *is_mirrored {
            (end(2 * node)?, Some(end(2 * node + 1)?))
        } else {
            (end(node)?, None)
        };
        let value = of_ends(
            &mut self.arithmetic,
            high.as_ref().map_err(|sign| *sign),
            low.as_ref().map(|low| low.as_ref().map_err(|sign| *sign)),
            between,
        )?;
        self.settle(state, &value).map(|()| value)
    }
}

/// A value from its upper bound and from that on its negative, either of which may be the sign of an infinity.
fn of_ends<N>(
    arithmetic: &mut Arithmetic,
    high: Result<&N, Ordering>,
    low: Option<Result<&N, Ordering>>,
    value: impl Fn(&mut Arithmetic, &N, Option<&N>) -> Evaluated,
) -> Evaluated {
    match (high, low.transpose()) {
        (Ok(high), Ok(low)) => value(arithmetic, high, low),
        (Err(sign), Ok(None)) => Ok(Value::Infinite(sign)),
        (Err(sign), Err(other)) if other != sign => Ok(Value::Infinite(sign)),
        _ => Err(Stop::Undecided),
    }
}

fn between(arithmetic: &mut Arithmetic, high: &Rational, negated: Option<&Rational>) -> Evaluated {
    match negated.map(Rational::as_neg).filter(|low| **low != *high) {
        Some(low) => {
            arithmetic.real(Interval::new(arithmetic.precision.interval_bits(), &*low, high))
        }
        None => Ok(high.clone().into()),
    }
}

/// Solves a process with no chance whose gains are so small that no sum of them overflows.
fn in_small_integers(process: &Process<Value>) -> Option<SolvedNodes<i64>> {
    let is_mirrored = process.factors().any(|factor| *factor == Value::Int(-1));
    let mut total: i64 = 0;
    let gain = |gain: &Value, is_negated: bool| {
        let &Value::Int(gain) = gain else { return Err(()) };
        total = gain.checked_abs().and_then(|size| total.checked_add(size)).ok_or(())?;
        Ok(if is_negated { -gain } else { gain })
    };
    let small =
        process.convert(is_mirrored, gain, |factor| Ok((1, *factor == Value::Int(-1)))).ok()?;
    Some(SolvedNodes { all: small.by_paths()?, is_mirrored })
}

fn in_doubles(process: &Process<Value>) -> Evaluated<Process<DoubleInterval>> {
    let signed = |number: &Value, is_negated: bool| {
        let own @ DoubleInterval { low, high } = near(number).map_err(|_| Stop::Undecided)?;
        Ok(if is_negated { DoubleInterval { low: -high, high: -low } } else { own })
    };
    let factor = |factor: &Value| {
        let own = signed(factor, false)?;
        (own.low >= 0.0 || own.high <= 0.0)
            .then_some((own.abs(), own.low < 0.0))
            .ok_or(Stop::Undecided)
    };
    process.convert(true, signed, factor)
}

/// Each value rises with each gain, so the upper ends of the gains give those of the values. An infinite gain
/// becomes a step to a node that gains for ever, which is added at the end with its negative.
fn in_fractions(
    process: &Process<Value>,
    is_mirrored: bool,
    precision: Precision,
) -> Evaluated<Process<Rational>> {
    let inexact =
        || if precision >= Precision::HIGHEST { Limit::Irrational.into() } else { Stop::Undecided };
    let gain = |gain: &Value, is_negated: bool| {
        let own = match gain {
            Value::Real(real) => {
                let end = if is_negated { &real.low } else { &real.high };
                let is_short = u64::from(end.get_exp().unwrap_or(0).unsigned_abs())
                    <= precision.fraction_bits();
                is_short.then(|| end.to_rational()).flatten()
            }
            _ => gain.as_exact().map(|exact| exact.into_owned()),
        };
        own.map(|own| if is_negated { -own } else { own }).ok_or_else(inexact)
    };
    let factor = |factor: &Value| {
        factor
            .as_exact()
            .map(|exact| (exact.clone().into_owned().abs(), *exact < 0))
            .ok_or_else(inexact)
    };
    if !process.gains().any(Value::is_infinite) {
        return process.convert(is_mirrored, gain, factor);
    }
    with_endless_nodes(process)?.convert(is_mirrored, gain, factor)
}

fn with_endless_nodes(process: &Process<Value>) -> Evaluated<Process<Value>> {
    let mut new = Process::default();
    for node in 0..process.len() {
        for row in process.rows(node) {
            let Value::Infinite(sign) = *process.gain(row) else {
                process.steps(row).for_each(|(next, factor)| new.step(next, factor.clone()));
                new.end_row(process.gain(row).clone());
                continue;
            };
            for (next, factor) in process.steps(row) {
                new.step(next, (factor.exact()?.into_owned() / 2u8).into());
            }
            new.step(process.len() + usize::from(sign.is_lt()), Rational::from((1, 2)).into());
            new.end_row(Value::Int(0));
        }
        new.end_node(process.side(node), process.is_state(node));
    }
    for gain in [1, -1] {
        new.step(new.len(), Value::Int(1));
        new.end_row(Value::Int(gain));
        new.end_node(Ordering::Greater, true);
    }
    Ok(new)
}
