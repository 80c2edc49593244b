//! Pairs each way through a formula with each way through the equations that it is held to.

use counterplay_core::bounds::{
    Analysis, DoubleInterval, Fact, Graph, Id, InputKind, Op, Rounding,
};
use itertools::{Itertools, iproduct};
use rug::Rational;

use crate::domain::{Domain, Grid, Range, Width, binding};
use crate::engine::{InputBox, RunOptions};
use crate::lang::symbolic::{DeadEnd, SymbolicItem, Symbols, Way};
use crate::lang::{self, Code};

/// The most pairs of ways that are looked at, and the most boxes that those may start with.
const MAX_PAIRS: usize = 20_000;
const MAX_ROOTS: usize = 1000;

/// What a pair of ways comes to.
#[derive(Clone, PartialEq)]
pub enum Meeting {
    /// Two numbers, of which the right one may be a count and may be known to be whole.
    Numbers { is_count: bool, is_whole: bool },
    /// The case has no right answer.
    Undefined,
    /// Nothing can be proved, for this reason.
    Hopeless(String),
}

pub struct WayPair {
    pub analysis: Analysis,
    pub meeting: Meeting,
    /// Between them, they hold every case that takes both ways.
    pub roots: Vec<InputBox>,
}

/// A formula and its equations, as ways through one graph.
pub struct Ways {
    symbols: Symbols,
    domain: Domain,
    inputs: Vec<(Id, Option<Width>)>,
    rights: Vec<Way>,
    gots: Vec<Way>,
}

impl Ways {
    /// The formula's answers are rounded to `answers`, if they are floats. An error is why there is no proof.
    pub fn new(
        domain: &Domain,
        equations: &Code,
        formula: &Code,
        answers: Option<Width>,
    ) -> Result<Self, String> {
        let fields = domain.fields();
        if domain.has_arrays()
            || fields.len() > Graph::MAX_INPUTS
            || fields.iter().any(|field| field.extent.grid.is_letters())
        {
            return Err("the inputs are not a few single numbers".into());
        }
        if !fields.iter().all(|field| field.extent.is_finite()) {
            return Err("an input may be infinite or nan".into());
        }
        let mut symbols = Symbols::default();
        let (mut inputs, mut rounded) = (Vec::new(), Vec::new());
        for (nth, grid) in fields.iter().map(|field| field.extent.grid).enumerate() {
            let kind = grid.width().map_or(
                if grid == Grid::Places(0) { InputKind::Whole } else { InputKind::Real },
                InputKind::Float,
            );
            let input = symbols.graph.leaf(Op::Input(nth, kind));
            inputs.push((input, None));
            rounded.push(match (formula.width, grid.width()) {
                (Some(width), None) => (
                    symbols.graph.rounded(Op::Same, [input; 2], Rounding::Nearest(width)),
                    Some(width),
                ),
                (width, own) => (input, width.and(own)),
            });
        }
        let rights = symbols
            .ways(equations, &inputs)
            .map_err(|what| format!("the equations have {what}"))?;
        let mut gots =
            symbols.ways(formula, &rounded).map_err(|what| format!("the formula has {what}"))?;
        for item in gots.iter_mut().flat_map(|way| way.ending.iter_mut().flatten()) {
            if let (SymbolicItem::Number { node, .. }, Some(width)) = (item, answers)
                && symbols.graph[*node].rounding != Rounding::Nearest(width)
            {
                *node = symbols.graph.rounded(Op::Same, [*node; 2], Rounding::Nearest(width));
            }
        }
        Ok(Self { symbols, domain: domain.clone(), inputs, rights, gots })
    }

    /// The functions of the library on which the proofs rely, by name.
    pub fn functions(&self) -> Vec<&'static str> {
        let ways = || self.rights.iter().chain(&self.gots);
        let items = ways().flat_map(|way| way.ending.iter().flatten());
        let answers = items.filter_map(|item| {
            if let SymbolicItem::Number { node, .. } = item { Some(*node) } else { None }
        });
        let nodes =
            answers.chain(ways().flat_map(|way| &way.facts).flat_map(|fact| fact.sides)).unique();
        nodes
            .flat_map(|node| self.symbols.graph.library_calls(node))
            .map(name_of)
            .sorted()
            .dedup()
            .collect()
    }

    /// The pairs that a case of the domain may take if it meets the condition. A condition that
    /// cannot be followed is left out, which only adds cases.
    pub fn pairs(
        &self,
        condition: &str,
        wants_undefined: bool,
        options: &RunOptions,
    ) -> Result<(Graph, Vec<WayPair>), String> {
        let mut symbols = self.symbols.clone();
        let all = self
            .domain
            .conditions()
            .chain([condition.into()])
            .map(|part| format!("({part})"))
            .join(" and ");
        let code =
            lang::compile(&format!("1 if {all} else undefined"), &binding::variables(&self.domain));
        let guards = code.ok().and_then(|code| symbols.ways(&code, &self.inputs).ok());
        let mut guards =
            guards.unwrap_or_else(|| vec![Way { facts: Vec::new(), ending: Ok(Vec::new()) }]);
        guards.retain(|way| way.ending != Err(DeadEnd::Undefined));
        let (mut graph, mut pairs, mut work) = (symbols.graph, Vec::new(), 0);
        let whole = vec![self.domain.fields().iter().map(|field| field.extent).collect()];
        let anyhow = [Way { facts: Vec::new(), ending: Err(DeadEnd::Undefined) }];
        for (guard, right) in iproduct!(&guards, &self.rights) {
            let is_undefined = right.ending == Err(DeadEnd::Undefined);
            if is_undefined && !wants_undefined {
                continue;
            }
            let (roots, facts) =
                restricted(&graph, whole.clone(), guard.facts.iter().chain(&right.facts));
            for got in if is_undefined { &anyhow[..] } else { &self.gots }
                .iter()
                .filter(|_| !roots.is_empty())
            {
                let (roots, own) = restricted(&graph, roots.clone(), got.facts.iter());
                work += 1 + roots.len() * (MAX_PAIRS / MAX_ROOTS);
                if options.must_stop() {
                    return Err("the time ran out".into());
                } else if work > MAX_PAIRS {
                    return Err("there are too many branches".into());
                }
                for (meeting, sides) in
                    meetings(&graph, right, got).into_iter().filter(|_| !roots.is_empty())
                {
                    let analysis = Analysis::new(&mut graph, &[&facts[..], &own].concat(), sides);
                    pairs.push(WayPair { analysis, meeting, roots: roots.clone() });
                }
            }
        }
        Ok((graph, pairs))
    }
}

pub fn name_of(op: Op) -> &'static str {
    match op {
        Op::Function(function) => function.name(),
        Op::Hypot => "hypot",
        Op::Atan2 => "atan2",
        Op::Divide => "/",
        Op::Modulo => "%",
        _ => "^",
    }
}

/// One for each number of the answer, with the computed node and the right one.
fn meetings(graph: &Graph, right: &Way, got: &Way) -> Vec<(Meeting, Option<[Id; 2]>)> {
    const UNLIKE: &str = "the formula may give another text or another count of numbers";
    let hopeless = |reason: String| (Meeting::Hopeless(reason), None);
    let (rights, gots) = match (&right.ending, &got.ending) {
        (Err(DeadEnd::Undefined), _) => return vec![(Meeting::Undefined, None)],
        (Err(DeadEnd::Unsupported(what)), _) => {
            return vec![hopeless(format!("the equations have {what}"))];
        }
        (_, Err(DeadEnd::Unsupported(what))) => {
            return vec![hopeless(format!("the formula has {what}"))];
        }
        (_, Err(DeadEnd::Undefined)) => {
            return vec![hopeless("the formula may have no value".into())];
        }
        (Ok(rights), Ok(gots)) if rights.len() == gots.len() => (rights, gots),
        _ => return vec![hopeless(UNLIKE.into())],
    };
    let meeting = |items: (&SymbolicItem, &SymbolicItem)| match items {
        (
            &SymbolicItem::Number { node: right, is_count },
            &SymbolicItem::Number { node: got, .. },
        ) => Some((
            Meeting::Numbers { is_count, is_whole: graph[right].is_whole },
            Some([got, right]),
        )),
        (right, got) => (right != got).then(|| hopeless(UNLIKE.into())),
    };
    rights.iter().zip(gots).filter_map(meeting).collect()
}

/// Cuts the boxes by each fact that compares one input with a constant, which is done exactly.
/// Returns the other facts.
fn restricted<'f>(
    graph: &Graph,
    mut boxes: Vec<InputBox>,
    facts: impl Iterator<Item = &'f Fact>,
) -> (Vec<InputBox>, Vec<Fact>) {
    let mut others = Vec::new();
    for fact in facts {
        match boxes.iter().map(|own| cut(graph, own, *fact)).collect::<Option<Vec<_>>>() {
            Some(parts) if boxes.len() <= MAX_ROOTS => boxes = parts.concat(),
            _ => others.push(*fact),
        }
    }
    (boxes, others)
}

/// `None` if the fact is not of that kind.
fn cut(graph: &Graph, whole: &InputBox, mut fact: Fact) -> Option<Vec<InputBox>> {
    if graph[fact.sides[0]].inputs == 0 {
        fact.sides.reverse();
        fact.orders.reverse();
    }
    let [varying, constant] = fact.sides;
    (graph.follows_input(varying) && graph[constant].inputs == 0).then_some(())?;
    let field = graph[varying].inputs.trailing_zeros() as usize;
    let range = whole[field];
    let order = |index| graph.compare_at(varying, &exact(range.grid, index), constant);
    let mut kept: Vec<Range> = Vec::new();
    for (mut low, last) in [(range.low, range.high.min(-1)), (range.low.max(0), range.high)] {
        while low <= last {
            // The order changes at most twice on each side of 0, and never changes back.
            let own = order(low)?;
            let (mut high, mut beyond) = (if order(last)? == own { last } else { low }, last);
            if high < last && order(low + 1)? != own {
                beyond = low + 1;
            } else if high < last && order(last - 1)? == own {
                high = last - 1;
            }
            while beyond - high > 1 {
                let middle = high.midpoint(beyond);
                *(if order(middle)? == own { &mut high } else { &mut beyond }) = middle;
            }
            match kept.last_mut() {
                _ if !fact.allows(own) => {}
                Some(before) if before.high + 1 == low => before.high = high,
                _ => kept.push(Range { low, high, ..range }),
            }
            low = high + 1;
        }
    }
    Some(
        kept.into_iter()
            .map(|part| [&whole[..field], &[part], &whole[field + 1..]].concat())
            .collect(),
    )
}

/// The value that equations get.
fn exact(grid: Grid, index: i128) -> Rational {
    let float = grid.width().and_then(|width| Rational::from_f64(width.at(index as i64)));
    float.unwrap_or_else(|| grid.value(index).to_rational())
}

/// Bounds on the values that equations get.
#[inline]
pub fn interval(Range { grid, low, high }: Range) -> DoubleInterval {
    let whole = |units: i128| match units.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS {
        true => DoubleInterval::point(units as i64 as f64),
        false => DoubleInterval { low: (units as f64).next_down(), high: (units as f64).next_up() },
    };
    match grid {
        Grid::Floats(width) => {
            DoubleInterval { low: width.at(low as i64), high: width.at(high as i64) }
        }
        Grid::Places(places @ 1..) => whole(low).hull(whole(high)) / whole(10i128.pow(places)),
        _ => whole(low).hull(whole(high)),
    }
}
