//! Edges that equations point to: where a condition changes, and where a divisor, a sum, a
//! difference or a function's argument is 0, and where a step would overflow or underflow a float.
//!
//! Each such place in the code has a sign. Along each value of a few cases, a change of sign is
//! bisected down to two neighbours. Cancellation is worst a little way off, so steps of many sizes
//! from there are edges too.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Equations;
use crate::domain::{Case, Decimal, Domain, LaidOut, Range, Width};
use crate::engine::Hints;
use crate::engine::generate::edges::is_telling;
use crate::engine::generate::random::{Random, uniform};
use crate::engine::map::TermHints;
use crate::lang::{Machine, Precision, Trace};

/// The steps for all the bisections of one domain, and for one case. A recursion is cut short by
/// that, but it has met its conditions by then.
const STEPS: u64 = 2_000_000;
const CASE_STEPS: u64 = 6000;

const STARTS: usize = 12;
const MAX_POSITIONS: usize = 6;

/// How often one sign is followed along one value.
const MAX_ROOTS: u8 = 3;

const DISTANCE_BITS: [u32; 9] = [1, 3, 6, 10, 16, 22, 28, 34, 42];

/// An instruction has the sign of what matters to it, and two for the size of each of two operands.
const SIGNS_EACH: usize = 5;

type Signs = Vec<Option<Ordering>>;

struct Aim<'a> {
    equations: &'a Equations,
    machine: Machine,
    width: Width,
    steps: u64,
    /// How many roots were found, by the place in the code and the position in the case.
    roots: FxHashMap<(usize, usize), u8>,
    edges: Vec<Case>,
}

impl Equations {
    /// What equations tell a search.
    pub fn hints<'a>(&self) -> Hints<'a> {
        let equations = self.clone();
        let edges = move |level: &Domain| {
            if is_telling(level, equations.domain()) { equations.edges(level) } else { Vec::new() }
        };
        let mut terms = TermHints::default();
        terms.read(&self.code().source, self.domain());
        Hints { edges: Arc::new(edges), climbs: true, has_gaps: true, terms, ..Hints::default() }
    }

    pub fn edges(&self, domain: &Domain) -> Vec<Case> {
        let machine = Machine::new(self.code().clone(), Precision::FRACTIONS);
        let width = self.domain().width().unwrap_or(Width::Double);
        let roots = FxHashMap::default();
        let mut aim = Aim { equations: self, machine, width, steps: 0, roots, edges: Vec::new() };
        let random = Random::new(domain, 0);
        let starts =
            uniform(domain, 0).interleave((1..200).filter_map(|nth| random.case(nth * 13)));
        for start in starts.take(STARTS).unique().filter_map(|case| domain.lay_out(case)) {
            let positions =
                (0..start.case.len()).filter(|&at| domain.fields()[start.span(at).field].is_data());
            positions.take(MAX_POSITIONS).for_each(|position| aim.along(&start, position));
        }
        aim.edges
    }
}

impl Aim<'_> {
    /// The sign at each place in the code. No sign is known once the steps have run out.
    fn signs(&mut self, case: Option<&[Decimal]>) -> Signs {
        let code = self.equations.code();
        let mut signs = vec![None; SIGNS_EACH * code.instructions.len()];
        let Some(case) = case.filter(|_| self.steps < STEPS) else { return signs };
        self.machine.trace = Some(Trace::new(code, 1));
        let _ = self.equations.run(&mut self.machine, case, CASE_STEPS, &|| false);
        self.steps += self.machine.spent + 20 * code.instructions.len() as u64 + 100;
        self.machine.arithmetic.steps = CASE_STEPS;
        for step in self.machine.trace.take().into_iter().flat_map(|trace| trace.steps) {
            let own = [0, 1].into_iter().flat_map(|operand| step.sizes(operand, self.width));
            let own = own.chain([step.sign(code, &mut self.machine.arithmetic)]);
            signs[SIGNS_EACH * step.at..].iter_mut().zip(own).for_each(|(slot, sign)| *slot = sign);
        }
        signs
    }

    fn along(&mut self, start: &LaidOut, position: usize) {
        let range = start.span(position).range;
        let at = |index| start.edited([(position, range.grid.value(range.clamp(index)))]);
        let (own, Range { low, high, .. }) = (range.snap(start.case[position]), range);
        let quarter = (high - low) / 4;
        let indices =
            [low, low + 1, range.simplest(), low + quarter, own, high - quarter, high - 1, high];
        let indices = indices.into_iter().map(|index| range.clamp(index)).sorted().dedup();
        let points = indices.map(|index| (index, self.signs(at(index).as_deref()))).collect_vec();
        for ((low, before), (high, after)) in points.iter().tuple_windows() {
            let differs = |(a, b): (&Option<_>, &Option<_>)| a.is_some() && b.is_some() && a != b;
            let mut changes = before.iter().zip(after).positions(differs).collect_vec();
            while let Some(place) = changes.pop() {
                let found = self.roots.entry((place, position)).or_default();
                if *found >= MAX_ROOTS {
                    continue;
                }
                *found += 1;
                let (mut low, mut high) = ((*low, before.clone()), (*high, after.clone()));
                while high.0 - low.0 > 1 && self.steps < STEPS {
                    let middle = low.0.midpoint(high.0);
                    let middle = (middle, self.signs(at(middle).as_deref()));
                    let side = if middle.1[place] == before[place] { &mut low } else { &mut high };
                    *side = middle;
                }
                // Other signs that change at the same point need no bisection of their own.
                changes.retain(|&other| low.1[other] == high.1[other]);
                let steps = DISTANCE_BITS.map(|bits| [low.0 - (1 << bits), high.0 + (1 << bits)]);
                let near = [low.0, high.0, high.0 + 1, low.0 - 1].into_iter().chain(steps.concat());
                self.edges.extend(near.filter(|&index| range.contains(index)).filter_map(at));
            }
        }
    }
}
