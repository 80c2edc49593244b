//! Smaller graphs: edges contracted, vertices dropped, and the rest renumbered.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::{Itertools, iproduct, izip};
use rustc_hash::FxHashSet;

use super::{Components, Edge, Graph};
use crate::domain::bound::Expr;
use crate::domain::edit::{Counted, Kept, in_old_order};
use crate::domain::shape::Reductions;
use crate::domain::{Case, LaidOut, Span, windows};

/// Of a graph in each of many tests, only so many are reduced.
const MAX_INSTANCES: usize = 8;

/// In a graph of up to so many vertices, each two labels are also swapped.
const MAX_SWAPPED: u32 = 10;

/// One graph of a case.
struct Instance<'a> {
    graph: &'a Graph,
    from: &'a LaidOut<'a>,
    /// The spans of the first ends.
    rows: Vec<&'a Span>,
    edges: Vec<Edge>,
    first: i128,
    vertices: u32,
    /// The spans of the fields that count the vertices and, if it is another, the edges.
    counters: [Option<&'a Span>; 2],
}

pub fn of<'a>(graph: &'a Graph, from: &'a LaidOut, size: usize) -> Reductions<'a> {
    let ends = from.spans_of(graph.first_end).collect_vec();
    let outer = |span: &Span| span.place.path()[..usize::from(span.place.depth) - 1].to_vec();
    let all = ends.chunk_by(|a, b| outer(a) == outer(b)).map(<[_]>::to_vec);
    let largest = all.sorted_by_key(|rows| Reverse(rows.len())).take(MAX_INSTANCES);
    Box::new(largest.flat_map(move |rows| {
        let instance = Instance::new(graph, from, rows).map(Rc::new);
        instance.into_iter().flat_map(move |instance| instance.reductions(size))
    }))
}

impl<'a> Instance<'a> {
    fn new(graph: &'a Graph, from: &'a LaidOut<'a>, rows: Vec<&'a Span>) -> Option<Self> {
        let around = |field: usize| from.spans_of(field).find(|span| rows[0].is_within(span));
        let known = |field| from.case[around(field)?.start].units_at(0).map(|value| [value; 2]);
        let [first, _] = graph.vertices[0].interval(&known)?;
        let [_, last] = graph.vertices[1].interval(&known)?;
        let counter = |expr: &Expr| expr.fields().into_iter().max();
        let of_vertices = counter(&graph.vertices[1]);
        let of_edges = counter(&graph.edges).filter(|&field| Some(field) != of_vertices);
        let counters = [of_vertices, of_edges].map(|field| around(field?));
        let vertex = |at: usize| (from.case[at].units() - first) as u32;
        let edges = rows.iter().map(|span| [vertex(span.start), vertex(span.start + 1)]).collect();
        let vertices = (last - first + 1) as u32;
        Some(Self { graph, from, rows, edges, first, vertices, counters })
    }

    fn reductions(self: Rc<Self>, size: usize) -> Reductions<'a> {
        let [a, b, c] = [(); 3].map(|()| self.clone());
        let spare = self.counters[0]
            .map_or(0, |span| self.from.case[span.start].units() - span.range.simplest());
        let [edges, vertices] = [self.edges.len(), self.vertices as usize].map(|all| {
            let size = size.min(spare.try_into().unwrap_or(0)).min(all);
            let firsts = if size > 0 { windows(all, size) } else { Vec::new() };
            firsts.into_iter().map(move |first| first..first + size)
        });
        let contracted = iproduct!(edges, [false, true])
            .filter_map(move |(rows, keeps_first)| a.contracted(rows, keeps_first));
        let dropped = vertices.filter_map(move |gone| b.without(gone));
        let orders = if size == 1 { self.orders() } else { Vec::new() };
        let relabelled = orders.into_iter().filter_map(move |order| c.relabelled(&order));
        Box::new(contracted.chain(dropped).chain(relabelled))
    }

    fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.vertices as usize];
        self.edges.iter().flatten().for_each(|&end| degrees[end as usize] += 1);
        degrees
    }

    /// Each edge's ends become one vertex: the first, or that of the larger degree, so a leaf goes.
    fn contracted(&self, rows: std::ops::Range<usize>, keeps_first: bool) -> Option<Case> {
        let (mut merged, degrees) = (Components::new(self.vertices as usize), self.degrees());
        for edge in &self.edges[rows.clone()] {
            let mut roots = edge.map(|end| merged.root(end));
            roots.sort_by_key(|&root| {
                (Reverse(if keeps_first { 0 } else { degrees[root as usize] }), root)
            });
            merged.join_into(roots[0], roots[1]);
        }
        let roots = (0..self.vertices).map(|vertex| merged.root(vertex)).collect_vec();
        let kept =
            (0..self.vertices).filter(|&vertex| roots[vertex as usize] == vertex).collect_vec();
        let labels =
            roots.iter().map(|root| kept.partition_point(|own| own < root) as u32).collect_vec();
        self.rebuilt(&kept, &labels, (0..self.edges.len()).filter(|nth| !rows.contains(nth)))
    }

    /// Drops these vertices with their edges.
    fn without(&self, gone: std::ops::Range<usize>) -> Option<Case> {
        let stays = |vertex: &u32| !gone.contains(&(*vertex as usize));
        let kept = (0..self.vertices).filter(stays).collect_vec();
        let last = kept.len().checked_sub(1)?;
        let labels =
            (0..self.vertices).map(|old| kept.partition_point(|&own| own < old).min(last) as u32);
        let rows = self.edges.iter().positions(|edge| edge.iter().all(stays));
        self.rebuilt(&kept, &labels.collect_vec(), rows)
    }

    /// Orders of the vertices that may make their numbers smaller. The first is often a root.
    fn orders(&self) -> Vec<Vec<u32>> {
        let (degrees, all) = (self.degrees(), || 0..self.vertices);
        let by_degree = |root| {
            let key = |&own: &u32| (Some(own) != root, Reverse(degrees[own as usize]));
            all().sorted_by_key(key).collect()
        };
        let by_use = self.edges.iter().flatten().copied().chain(all()).unique().collect();
        let mut orders = vec![by_degree(None), by_degree(Some(0)), by_use, all().collect()];
        if self.vertices <= MAX_SWAPPED {
            for (a, b) in (0..self.vertices as usize).tuple_combinations() {
                let mut order = all().collect_vec();
                order.swap(a, b);
                orders.push(order);
            }
        }
        orders
    }

    /// Puts the vertices in this order, and sorts the edges.
    fn relabelled(&self, order: &[u32]) -> Option<Case> {
        let labels =
            (0..self.vertices).sorted_unstable_by_key(|&new| order[new as usize]).collect_vec();
        let key =
            |&nth: &usize| self.graph.kind.key(self.edges[nth].map(|end| labels[end as usize]));
        self.rebuilt(order, &labels, (0..self.edges.len()).sorted_by_key(key))
    }

    /// `kept` has the old number of each new vertex, and `labels` the new number of each old one.
    fn rebuilt(
        &self,
        kept: &[u32],
        labels: &[u32],
        rows: impl Iterator<Item = usize>,
    ) -> Option<Case> {
        let (kind, mut values) = (self.graph.kind, self.from.case.clone());
        let label = |old: i128| {
            let new = labels.get(usize::try_from(old - self.first).ok()?)?;
            Some(self.first + i128::from(*new))
        };
        if let Some(counter) = self.counters[0] {
            self.from.renumber(&mut values, counter, |_, old| label(old).unwrap_or(old));
        }
        let mut seen = FxHashSet::default();
        let rows = rows.filter(|&nth| {
            let mut edge = self.edges[nth].map(|end| labels[end as usize]);
            if !kind.is_directed && kept.len() == labels.len() {
                edge.sort_unstable();
            }
            let ends = self.graph.ordered(edge).map(|end| (self.first + i128::from(end)).into());
            values[self.rows[nth].start..][..2].copy_from_slice(&ends);
            !kind.forbids_loop(edge) && (!kind.is_simple || seen.insert(kind.key(edge)))
        });
        let rows = rows.collect_vec();

        let old_row = |nth: usize, _| rows.get(nth).copied().unwrap_or(usize::MAX);
        let old_vertex = in_old_order(kept.len(), |nth| {
            kept.get(nth).map_or(nth + labels.len() - kept.len(), |&old| old as usize)
        });
        let (counted, path) = (Counted::Group(self.graph.group), self.rows[0].place.path());
        let mut all = vec![Kept { counted, within: &path[..path.len() - 1], old_place: &old_row }];
        let lost = [labels.len() - kept.len(), self.edges.len() - rows.len()];
        let old_places: [&dyn Fn(usize, usize) -> usize; 2] = [&old_vertex, &old_row];
        for (counter, lost, old_place) in izip!(self.counters, lost, old_places) {
            let Some(span) = counter else { continue };
            values[span.start] = (self.from.case[span.start].units() - lost as i128).into();
            all.push(Kept::by(span, old_place));
        }
        self.from.rebuilt(&values, &all)
    }
}
