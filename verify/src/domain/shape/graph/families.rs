//! The graphs that setters write by hand. An edge that breaks a rule is repaired like any other.

use std::iter::{once, repeat_with};

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

use super::{Edge, Graph};
use crate::domain::Style;

/// The parent of vertex `v` of `n`, which comes before it.
type Tree = fn(v: u32, n: u32, rng: &mut Pcg64Mcg) -> u32;

/// A path, a star, a random tree, a caterpillar, a binary tree, a deep random tree and a broom.
const TREES: [Tree; 7] = [
    |v, _, _| v - 1,
    |_, _, _| 0,
    |v, _, rng| rng.random_range(0..v),
    |v, n, _| if v < n.div_ceil(2) { v - 1 } else { v - n.div_ceil(2) },
    |v, _, _| (v - 1) / 2,
    |v, _, rng| rng.random_range(v.saturating_sub(4)..v),
    |v, n, _| (v - 1).min(n / 2),
];

/// The draws for each missing edge of a simple graph. A dense one needs more, and is left to the repair.
const DRAWS: usize = 4;

#[derive(Default)]
pub struct Drawn {
    pub edges: Vec<Edge>,
    /// The place of each vertex in an order that they follow, if not that of their numbers.
    pub ranks: Vec<u32>,
    /// Whether they are known to keep the rules.
    pub is_valid: bool,
}

pub fn draw(graph: &Graph, n: u32, edges: usize, style: Style, mut rng: Pcg64Mcg) -> Drawn {
    let kind = graph.kind;
    let (tree, mut all) = (TREES[style.family as usize % TREES.len()], Vec::with_capacity(edges));
    // The counts of the families have no common factor, so every tree meets every other part.
    let has_tree = kind.is_connected || kind.is_forest() || style.family % 5 < 2;
    if has_tree {
        all.extend((1..n).take(edges).map(|v| [tree(v, n, &mut rng), v]));
    }
    let mut random = |low: u32, high: u32| rng.random_range(low..high);
    let (small, side) = (2 + (style.family / 6 % 3) as u32, n.isqrt().max(2));
    let rest: Box<dyn Iterator<Item = Edge>> = match style.family % 6 {
        _ if n < 3 || all.len() == edges => Box::new(std::iter::empty()),
        // One long cycle.
        0 => Box::new(once([n - 1, 0]).chain((1..n).filter(|_| !has_tree).map(|v| [v - 1, v]))),
        // A complete graph on the first vertices.
        2 => Box::new((1..n).flat_map(|v| (0..v).map(move |u| [u, v]))),
        // Many small components.
        3 => Box::new((1..n).flat_map(|v| (v - v % small..v).map(move |u| [u, v]))),
        // A bipartite graph.
        4 => Box::new(repeat_with(|| [random(0, n / 2), random(n / 2, n)]).take(n as usize)),
        // A grid.
        5 => Box::new((1..n).flat_map(|v| {
            let before = [(v % side > 0).then(|| v - 1), v.checked_sub(side)];
            before.into_iter().flatten().map(move |u| [u, v])
        })),
        _ => Box::new(std::iter::empty()),
    };
    let parents = if all.len() < edges { all.clone() } else { Vec::new() };
    let mut seen = FxHashSet::default();
    let mut is_new = |&[a, b]: &Edge| {
        let [u, v] = [a.min(b), a.max(b)];
        u != v
            && parents.get(v as usize - 1).is_none_or(|edge| edge[0] != u)
            && (!kind.is_simple || seen.insert([u, v]))
    };
    all.extend(rest.filter(&mut is_new).take(edges - all.len()));
    let missing = if kind.is_simple { edges - all.len() } else { 0 };
    let any = repeat_with(|| [rng.random_range(0..n), rng.random_range(0..n)]);
    all.extend(any.take(DRAWS * missing).filter(is_new).take(missing));
    let is_valid = (all.len() == edges || !(kind.is_simple || kind.is_acyclic))
        && (kind.is_forest() || !kind.is_acyclic);
    all.resize_with(edges, || [rng.random_range(0..n), rng.random_range(0..n)]);
    if kind.is_directed && kind.is_acyclic {
        all.iter_mut().for_each(|edge| edge.sort_unstable());
    }

    let mut ranks = Vec::new();
    if style.is_shuffled {
        let mut labels = (0..n).collect_vec();
        labels.shuffle(&mut rng);
        all.shuffle(&mut rng);
        for edge in &mut all {
            let is_turned = !kind.is_directed && rng.random();
            *edge = [is_turned, !is_turned].map(|end| labels[edge[usize::from(end)] as usize]);
        }
        if kind.is_directed && kind.is_acyclic {
            ranks = (0..n).sorted_unstable_by_key(|&vertex| labels[vertex as usize]).collect();
        }
    }
    if graph.order.is_some() {
        all.iter_mut().for_each(|edge| *edge = graph.ordered(*edge));
    }
    Drawn { edges: all, ranks, is_valid }
}
