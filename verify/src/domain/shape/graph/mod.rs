//! Rows whose first two values are the ends of an edge.

mod families;
mod like_graph;
mod reductions;

use std::cmp::Ordering;

pub use like_graph::LikeGraph;
use rustc_hash::FxHashSet;

use super::group::RowCheck;
use super::{Mode, Reductions, RowRule, Walk};
use crate::domain::bound::Expr;
use crate::domain::{Decimal, LaidOut};

/// A tree is simple, connected and, as an undirected graph, acyclic.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphKind {
    pub is_tree: bool,
    /// No edge joins a vertex to itself, and none comes twice.
    pub is_simple: bool,
    /// Directions do not count for this.
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
}

#[derive(Debug)]
pub struct Graph {
    pub kind: GraphKind,
    /// The scope of its group.
    pub group: usize,
    /// The field of the first end. That of the second is the next.
    pub first_end: usize,
    /// The first and the last vertex.
    pub vertices: [Expr; 2],
    pub edges: Expr,
    /// How the first end compares with the second, if their bounds say so.
    pub order: Option<Ordering>,
}

/// Vertices are numbered from 0.
type Edge = [u32; 2];

impl GraphKind {
    pub fn is_forest(self) -> bool {
        self.is_tree || (self.is_acyclic && !self.is_directed)
    }

    /// Whether an edge and its reverse are two edges that may both be there.
    pub fn has_two_ways(self) -> bool {
        self.is_directed && !self.is_acyclic
    }

    fn forbids_loop(self, [u, v]: Edge) -> bool {
        u == v && (self.is_simple || self.is_acyclic)
    }

    fn needs_components(self) -> bool {
        self.is_connected || self.is_forest()
    }

    /// In a forest, the components already rule out a repeated edge.
    fn needs_edge_set(self) -> bool {
        self.is_simple && !self.is_forest()
    }

    /// What two edges have in common if a simple graph may have only one of them.
    fn key(self, [u, v]: Edge) -> Edge {
        if self.has_two_ways() { [u, v] } else { [u.min(v), u.max(v)] }
    }
}

impl Graph {
    /// The edge with its ends in the order that their bounds allow.
    fn ordered(&self, [u, v]: Edge) -> Edge {
        if self.order == Some(v.cmp(&u)) { [v, u] } else { [u, v] }
    }
}

impl RowRule for Graph {
    fn start<'a>(&'a self, walk: &Walk, rows: usize) -> Option<Box<dyn RowCheck + 'a>> {
        let (kind, first) = (self.kind, walk.whole(&self.vertices[0])?);
        let vertices = usize::try_from(walk.whole(&self.vertices[1])? - first + 1).unwrap_or(0);
        let is_too_sparse = kind.is_connected && rows + 1 < vertices;
        if is_too_sparse || (kind.is_forest() && rows >= vertices.max(1)) {
            return None;
        }
        let style = walk.style.filter(|_| walk.mode == Mode::Repair && vertices > 0);
        let families::Drawn { edges: proposed, ranks, is_valid } = style
            .map(|style| families::draw(self, vertices as u32, rows, style, walk.rng()))
            .unwrap_or_default();
        Some(Box::new(Edges {
            graph: self,
            first,
            vertices,
            rows,
            count: 0,
            joined: None,
            arcs: Vec::new(),
            last: [0; 2],
            proposed,
            is_trusted: is_valid && !walk.domain.is_canonical,
            ranks,
        }))
    }

    fn width(&self) -> usize {
        2
    }

    fn reductions<'a>(&'a self, from: &'a LaidOut, size: usize) -> Reductions<'a> {
        reductions::of(self, from, size)
    }
}

/// The edges so far.
struct Edges<'a> {
    graph: &'a Graph,
    first: i128,
    vertices: usize,
    rows: usize,
    count: usize,
    /// Worked out when the first edge needs a check.
    joined: Option<Joined>,
    /// Kept only where they must have no directed cycle.
    arcs: Vec<Edge>,
    last: Edge,
    proposed: Vec<Edge>,
    /// Whether the proposed edges are known to be valid, and each edge so far is the one proposed.
    is_trusted: bool,
    /// An order of the vertices that the proposed edges follow, if not that of their numbers.
    ranks: Vec<u32>,
}

/// Which vertices some edges join, as far as the kind of graph asks.
struct Joined {
    components: Option<Components>,
    pairs: FxHashSet<Edge>,
}

impl Joined {
    #[cold]
    fn by(edges: &[Edge], kind: GraphKind, vertices: usize, rows: usize) -> Self {
        let components = kind.needs_components().then(|| Components::new(vertices));
        let mut joined = Self { components, pairs: FxHashSet::default() };
        joined.pairs.reserve(if kind.needs_edge_set() { rows } else { 0 });
        // These edges are known to be valid, so none is asked to leave room for the rest.
        for &edge in edges {
            joined.add(edge, kind, usize::MAX);
        }
        joined
    }

    /// Adds an edge, unless the kind of graph rules it out with this many rows left.
    #[inline]
    fn add(&mut self, edge: Edge, kind: GraphKind, rows_left: usize) -> bool {
        let mut is_new = || !kind.needs_edge_set() || self.pairs.insert(kind.key(edge));
        let Some(components) = &mut self.components else { return is_new() };
        let [a, b] = edge.map(|end| components.root(end));
        let must_join = kind.is_forest() || rows_left < components.count;
        let is_allowed = !(must_join && a == b) && is_new();
        if is_allowed {
            components.join(a, b);
        }
        is_allowed
    }
}

impl RowCheck for Edges<'_> {
    #[inline]
    fn propose(&mut self, walk: &mut Walk, nth: usize) {
        if let Some(&[u, v]) = self.proposed.get(nth) {
            walk.proposed.clear();
            walk.proposed.push(self.first + i128::from(v));
            walk.proposed.push(self.first + i128::from(u));
        }
    }

    #[inline]
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool {
        let is_at = |end: u32, at: usize| row[at].units() == self.first + i128::from(end);
        let is_proposed = |&[u, v]: &Edge| is_at(u, 0) && is_at(v, 1);
        if self.is_trusted && self.proposed.get(self.count).is_some_and(is_proposed) {
            self.count += 1;
            return true;
        }
        self.is_trusted = false;
        let kind = self.graph.kind;
        let ends = [row[0].units() - self.first, row[1].units() - self.first];
        if ends.iter().any(|&end| !(0..self.vertices as i128).contains(&end)) {
            return false;
        }
        let edge @ [u, v] = ends.map(|end| end as u32);
        let is_turned = !kind.is_directed && self.graph.order.is_none() && u > v;
        if kind.forbids_loop(edge) || (walk.domain.is_canonical && (is_turned || edge < self.last))
        {
            return false;
        }
        let joined = self.joined.get_or_insert_with(|| {
            Joined::by(&self.proposed[..self.count], kind, self.vertices, self.rows)
        });
        if !joined.add(edge, kind, self.rows - self.count) {
            return false;
        }
        if self.may_need_mending() {
            self.arcs.push(edge);
        }
        (self.last, self.count) = (edge, self.count + 1);
        true
    }

    fn may_need_mending(&self) -> bool {
        self.graph.kind.is_acyclic && !self.graph.kind.is_forest()
    }

    /// Kahn's method: there is no cycle if taking away vertices that nothing leads to takes all edges.
    fn holds(&self) -> bool {
        if self.arcs.is_empty() {
            return true;
        }
        let (mut arcs, mut incoming) = (self.arcs.clone(), vec![0u32; self.vertices]);
        arcs.sort_unstable();
        arcs.iter().for_each(|&[_, to]| incoming[to as usize] += 1);
        let mut free: Vec<u32> =
            (0..self.vertices as u32).filter(|&own| incoming[own as usize] == 0).collect();
        while let Some(from) = free.pop() {
            let outgoing = &arcs[arcs.partition_point(|arc| arc[0] < from)..];
            for &[_, to] in outgoing.iter().take_while(|arc| arc[0] == from) {
                incoming[to as usize] -= 1;
                free.extend((incoming[to as usize] == 0).then_some(to));
            }
        }
        incoming.iter().all(|&left| left == 0)
    }

    fn mend(&self, case: &mut [Decimal], starts: &[usize]) {
        let rank = |end: Decimal| {
            let vertex = (end.units() - self.first) as u32;
            self.ranks.get(vertex as usize).copied().unwrap_or(vertex)
        };
        for &start in &starts[..starts.len() - 1] {
            if rank(case[start]) > rank(case[start + 1]) {
                case.swap(start, start + 1);
            }
        }
    }
}

/// Disjoint sets of vertices.
struct Components {
    parents: Vec<u32>,
    count: usize,
}

impl Components {
    fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), count }
    }

    #[inline]
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let grandparent = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    /// Both must be roots.
    fn join(&mut self, a: u32, b: u32) {
        self.join_into(a.max(b), a.min(b));
    }

    fn join_into(&mut self, kept: u32, gone: u32) {
        self.parents[gone as usize] = kept;
        self.count -= usize::from(kept != gone);
    }
}
