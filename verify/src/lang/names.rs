//! What each name means, and what follows from which definition uses which.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::{self, BuiltinFunction};
use super::syntax::{Definition, Node, NodeKind};
use super::{Operator, SourceError};

/// More would make finding the recursive ones slow.
const MAX_DEFINITIONS: usize = 1000;

/// An input of the equations.
pub struct InputVariable<'a> {
    pub name: &'a str,
    pub is_whole: bool,
    pub is_sequence: bool,
}

pub enum Meaning {
    Variable(usize),
    Definition(usize),
    Builtin(&'static BuiltinFunction),
}

#[derive(Default)]
pub struct Names<'a> {
    pub variables: &'a [InputVariable<'a>],
    definitions: FxHashMap<&'a str, usize>,
    /// For each definition: whether it can reach itself, and whether it can reach one that does.
    pub is_recursive: Vec<bool>,
    reaches_recursion: Vec<bool>,
    pub reads_variables: Vec<bool>,
}

/// The names in a tree that neither `bound` nor a comprehension gives a meaning.
fn free_names<'s>(node: &Node<'s>, bound: &mut Vec<&'s str>, found: &mut Vec<&'s str>) {
    let outer = bound.len();
    match &node.kind {
        NodeKind::Name(name) if !bound.contains(name) => found.push(name),
        NodeKind::Call(name) => found.push(name),
        _ => {}
    }
    let first = usize::from(matches!(node.kind, NodeKind::Comprehension));
    for part in node.parts[first..].iter().chain(&node.parts[..first]) {
        free_names(part, bound, found);
        if let NodeKind::For(names) = &part.kind {
            bound.extend(names);
        }
    }
    bound.truncate(outer);
}

/// An element of these values or lists that is a `^` with no written number as an operand.
fn power_among<'n, 's>(node: &'n Node<'s>) -> Option<&'n Node<'s>> {
    match node.kind {
        NodeKind::Call("mex") | NodeKind::List | NodeKind::Binary(Operator::Add) => {
            node.parts.iter().find_map(power_among)
        }
        NodeKind::Comprehension => power_among(&node.parts[0]),
        _ if node.parts.iter().any(|part| matches!(part.kind, NodeKind::Number(..))) => None,
        _ => (node.place == "^").then_some(node),
    }
}

impl<'a> Names<'a> {
    pub fn new(
        source: &str,
        all: &[Definition<'a>],
        variables: &'a [InputVariable<'a>],
    ) -> Result<Self, SourceError> {
        let mut definitions = FxHashMap::default();
        for (number, Definition { name, parameters, .. }) in all.iter().enumerate() {
            let is_repeated = |&at: &usize| parameters[..at].contains(&parameters[at]);
            let (place, cause) = if variables.iter().any(|variable| variable.name == *name) {
                (name, "a field has this name; call the definition something else")
            } else if definitions.insert(*name, number).is_some() {
                (name, "this is defined twice; write the cases as `a if condition else b`")
            } else if number == MAX_DEFINITIONS && !name.is_empty() {
                (name, "there are more than 1000 definitions")
            } else if let Some(at) = (0..parameters.len()).find(is_repeated) {
                (&parameters[at], "two parameters have this name")
            } else {
                continue;
            };
            return Err(SourceError::at(source, place, cause));
        }
        let mut names = Self { variables, definitions, ..Self::default() };
        names.follow_uses(all);
        names.power_for_xor(all).map_or(Ok(names), |place| {
            let cause = "`^` is a power; for the exclusive or of Grundy values write xor(a, b), and for a power here write **";
            Err(SourceError::at(source, place, cause))
        })
    }

    /// A `^` that joins Grundy values: its operand is a `mex` or calls a definition with one, or it
    /// gives `mex` an element and has no written number as an operand.
    fn power_for_xor(&self, all: &[Definition<'a>]) -> Option<&'a str> {
        let is_mex = |node: &Node| matches!(node.kind, NodeKind::Call("mex"));
        let has_mex: Vec<_> = all.iter().map(|own| own.body.contains(&is_mex)).collect();
        let is_grundy = |node: &Node| match node.kind {
            NodeKind::Call(name) => name == "mex" || self.is_among(name, &has_mex),
            _ => false,
        };
        let find =
            |test: &dyn Fn(&Node<'a>) -> bool| all.iter().find_map(|own| own.body.find(&test));
        find(&|node| node.place == "^" && node.parts.iter().any(is_grundy))
            .or_else(|| power_among(find(&|node| is_mex(node) && power_among(node).is_some())?))
            .map(|node| node.place)
    }

    fn follow_uses(&mut self, all: &[Definition<'a>]) {
        let (mut uses, mut reads) = (Vec::new(), Vec::new());
        for Definition { parameters, body, .. } in all {
            let mut found = Vec::new();
            free_names(body, &mut parameters.clone(), &mut found);
            let mut meanings = found.iter().filter_map(|name| self.meaning(name));
            reads.push(meanings.any(|meaning| matches!(meaning, Meaning::Variable(_))));
            let used = found.iter().filter_map(|name| self.definitions.get(name).copied());
            uses.push(FxHashSet::from_iter(used));
        }
        let reached = |from: usize| {
            let (mut seen, mut waiting) = (FxHashSet::default(), vec![from]);
            while let Some(next) = waiting.pop() {
                waiting.extend(uses[next].iter().filter(|&&used| seen.insert(used)));
            }
            seen
        };
        let reached: Vec<_> = (0..all.len()).map(reached).collect();
        let with_reached = |own: &[bool]| {
            (0..all.len()).map(|at| own[at] || reached[at].iter().any(|&used| own[used])).collect()
        };
        self.is_recursive = (0..all.len()).map(|at| reached[at].contains(&at)).collect();
        self.reaches_recursion = with_reached(&self.is_recursive);
        self.reads_variables = with_reached(&reads);
    }

    /// Fields and definitions hide the built-in names.
    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        let variable = self.variables.iter().position(|variable| variable.name == name);
        variable.map(Meaning::Variable).or_else(|| self.function(name))
    }

    /// The meaning of a name that is called, which a field cannot be.
    pub fn function(&self, name: &str) -> Option<Meaning> {
        let definition = self.definitions.get(name).copied().map(Meaning::Definition);
        definition.or_else(|| builtins::find(name).map(Meaning::Builtin))
    }

    pub fn calls_recursion(&self, node: &Node<'a>) -> bool {
        node.contains(&|node| {
            let (NodeKind::Call(name) | NodeKind::Name(name)) = node.kind else { return false };
            self.is_among(name, &self.reaches_recursion)
        })
    }

    /// Whether `name` is a definition whose place in `marked` is set.
    fn is_among(&self, name: &str, marked: &[bool]) -> bool {
        self.definitions.get(name).is_some_and(|&at| marked[at])
    }
}
