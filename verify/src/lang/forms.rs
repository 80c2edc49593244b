//! What can be told of a value from how it is written: which of its numbers are counts.

use counterplay_core::exact::ulps::Width;
use rustc_hash::{FxHashMap, FxHashSet};
use winnow::stream::Offset;

use super::Operator::{Add, Divide, FloorDivide, Multiply, Power};
use super::builtins::Gives;
use super::names::{InputVariable, Meaning, Names};
use super::syntax::{Definition, Node, NodeKind};

/// Further elements of a list, and deeper levels, are not told apart.
const MAX_FIRST: usize = 8;
const MAX_LEVELS: u8 = 3;

/// All that a value may be. The default is a whole number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    /// Whether it may be a number that is not whole. If not, it is a count.
    pub is_real: bool,
    is_sequence: bool,
    /// The forms of a list's first elements, and of all the others. Without them, an element is like the list itself.
    first: Vec<Form>,
    rest: Option<Box<Form>>,
}

impl Form {
    fn number(is_real: bool) -> Self {
        Self { is_real, ..Self::default() }
    }

    fn list(mut first: Vec<Self>, rest: Self) -> Self {
        let rest = first.drain(MAX_FIRST.min(first.len())..).fold(rest, |all, next| all.or(&next));
        Self { is_real: false, is_sequence: true, first, rest: Some(rest.into()) }.cut(MAX_LEVELS)
    }

    fn cut(self, levels: u8) -> Self {
        let Some(inner) = levels.checked_sub(1) else {
            return Self { is_sequence: self.is_sequence, ..Self::number(self.has_real()) };
        };
        let first = self.first.into_iter().map(|form| form.cut(inner)).collect();
        Self { first, rest: self.rest.map(|form| form.cut(inner).into()), ..self }
    }

    pub fn element(&self, index: usize) -> &Self {
        self.first.get(index).or(self.rest.as_deref()).unwrap_or(self)
    }

    fn any_element(&self) -> Self {
        self.first.iter().fold(self.element(usize::MAX).clone(), |all, next| all.or(next))
    }

    /// Whether it or anything in it may be other than a whole number.
    pub fn has_real(&self) -> bool {
        self.is_real || self.first.iter().chain(self.rest.as_deref()).any(Self::has_real)
    }

    fn or(&self, other: &Self) -> Self {
        let whole = Self::default();
        let at = |index| {
            let [a, b] = [self, other].map(|form| form.is_sequence.then(|| form.element(index)));
            a.unwrap_or(&whole).or(b.unwrap_or(&whole))
        };
        Self {
            is_real: self.is_real || other.is_real,
            is_sequence: self.is_sequence || other.is_sequence,
            first: (0..self.first.len().max(other.first.len())).map(at).collect(),
            rest: (self.rest.is_some() || other.rest.is_some()).then(|| at(usize::MAX).into()),
        }
    }

    /// This form, with the elements in any order.
    fn shuffled(self) -> Self {
        if self.rest.is_none() {
            return self;
        }
        Self { is_real: self.is_real, ..Self::list(Vec::new(), self.any_element()) }
    }
}

#[derive(Default)]
pub struct Forms {
    pub answer: Form,
    /// Where a `*` stands that may repeat a sequence, as bytes into the source.
    pub repeats: FxHashSet<usize>,
    pub widest_real: Option<Width>,
}

struct Inference<'a> {
    source: &'a str,
    names: &'a Names<'a>,
    /// For each definition, the forms of its parameters and last of its value.
    known: Vec<Vec<Form>>,
    has_changed: bool,
    found: Forms,
}

type Locals<'a> = FxHashMap<&'a str, Form>;

impl Forms {
    /// Forms only grow and are bounded, so going over the definitions until nothing changes comes to an end.
    pub fn infer<'a>(source: &'a str, all: &[Definition<'a>], names: &'a Names<'a>) -> Self {
        let known = all.iter().map(|own| vec![Form::default(); own.parameters.len() + 1]).collect();
        let found = Self::default();
        let mut inference = Inference { source, names, known, has_changed: true, found };
        while std::mem::take(&mut inference.has_changed) {
            for at in (0..all.len()).chain((0..all.len()).rev()) {
                let Definition { parameters, body, .. } = &all[at];
                let locals = parameters.iter().copied().zip(inference.known[at].clone()).collect();
                let form = inference.of(body, &locals);
                inference.widen(at, parameters.len(), &form);
            }
        }
        Self { answer: inference.known.concat().pop().unwrap_or_default(), ..inference.found }
    }
}

impl<'a> Inference<'a> {
    /// The form of a number that does not get its kind from an operand.
    fn number(&mut self, is_real: bool) -> Form {
        self.found.widest_real = self.found.widest_real.max(is_real.then_some(Width::Double));
        Form::number(is_real)
    }

    fn widen(&mut self, definition: usize, slot: usize, form: &Form) {
        if let Some(old) = self.known[definition].get_mut(slot) {
            let new = old.or(form);
            self.has_changed |= new != std::mem::replace(old, new.clone());
        }
    }

    fn of(&mut self, node: &Node<'a>, locals: &Locals<'a>) -> Form {
        if matches!(node.kind, NodeKind::Comprehension) {
            return self.comprehension(node, locals.clone());
        }
        let parts: Vec<Form> = node.parts.iter().map(|part| self.of(part, locals)).collect();
        let written = |nth: usize| &node.parts[nth].kind;
        match (&node.kind, &parts[..]) {
            (NodeKind::Number(_, places), _) => self.number(*places > 0),
            (NodeKind::Text(_) | NodeKind::Range, _) => {
                Form { is_sequence: true, ..Form::default() }
            }
            (NodeKind::Name(name), _) if let Some(form) = locals.get(name) => form.clone(),
            (NodeKind::Name(name), _) => self.named(self.names.meaning(name), name, &parts),
            (NodeKind::Call(name), _) => self.named(self.names.function(name), name, &parts),
            (NodeKind::Binary(Divide), _) => self.number(true),
            (NodeKind::Binary(FloorDivide), _) => Form::default(),
            (NodeKind::Binary(Add), [a, b]) if matches!(written(0), NodeKind::List) => {
                Form::list(a.first.clone(), a.element(usize::MAX).or(&b.any_element()))
            }
            (NodeKind::Binary(operator), [a, b]) => {
                let repeats = *operator == Multiply && (a.is_sequence || b.is_sequence);
                self.found.repeats.extend(repeats.then(|| node.place.offset_from(&self.source)));
                let is_inverse = *operator == Power && matches!(written(1), NodeKind::Negate);
                a.or(b).or(&self.number(is_inverse)).shuffled()
            }
            (NodeKind::If, [_, a, b]) | (NodeKind::And | NodeKind::Or, [a, b]) => a.or(b),
            (NodeKind::Negate, [a]) => a.clone(),
            (NodeKind::List, _) => Form::list(parts, Form::default()),
            (NodeKind::Index, [list, _]) if let NodeKind::Number(index, _) = written(1) => {
                list.element(index.numer().to_usize().unwrap_or(usize::MAX)).clone()
            }
            (NodeKind::Index, [list, _]) => list.any_element(),
            (NodeKind::Slice, [list, ..]) => list.clone().shuffled(),
            _ => Form::default(),
        }
    }

    fn comprehension(&mut self, node: &Node<'a>, mut locals: Locals<'a>) -> Form {
        for clause in &node.parts[1..] {
            let element = self.of(&clause.parts[0], &locals).any_element();
            let NodeKind::For(names) = &clause.kind else { continue };
            let form = |nth| if names.len() == 1 { &element } else { element.element(nth) };
            locals.extend(names.iter().enumerate().map(|(nth, &name)| (name, form(nth).clone())));
        }
        Form::list(Vec::new(), self.of(&node.parts[0], &locals))
    }

    fn named(&mut self, meaning: Option<Meaning>, name: &str, arguments: &[Form]) -> Form {
        let all = || arguments.iter().fold(Form::default(), |all, next| all.or(next));
        match meaning {
            Some(Meaning::Variable(at)) => {
                let InputVariable { is_whole, is_sequence, .. } = self.names.variables[at];
                Form { is_sequence, ..self.number(!is_whole) }
            }
            Some(Meaning::Definition(at)) => {
                arguments.iter().enumerate().for_each(|(slot, form)| self.widen(at, slot, form));
                self.known[at].last().cloned().unwrap_or_default()
            }
            Some(Meaning::Builtin(builtin)) => match (name, arguments) {
                ("min" | "max", [sequence]) => sequence.any_element(),
                ("min" | "max" | "numbered", _) => all(),
                ("sorted", _) => all().shuffled(),
                ("f32", _) => {
                    self.found.widest_real.get_or_insert(Width::Single);
                    Form::number(true)
                }
                _ if builtin.gives == Gives::Same => {
                    Form::number(arguments.iter().any(Form::has_real))
                }
                _ => self.number(builtin.gives == Gives::Real),
            },
            None => Form::default(),
        }
    }
}
