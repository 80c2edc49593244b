//! Nodes as quotients of polynomials, by which two can be seen to be equal however they are written.
//!
//! The variables are *atoms*: inputs, and the values of functions. What this shows of two nodes holds
//! wherever both have values.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use rug::Rational;
use rustc_hash::FxHashMap;

use super::{Function, Graph, Id, Op};

/// A node whose form would pass these limits is an atom.
const MAX_TERMS: usize = 2000;
const MAX_DEGREE: usize = 80;
const MAX_BITS: u32 = 1 << 14;
const MAX_EXPONENT: i32 = 8;

/// The factor of each product of atoms. No factor is 0, and a product lists its atoms in order.
type Polynomial = BTreeMap<Vec<usize>, Rational>;

/// A denominator that is a number is 1.
#[derive(Clone, PartialEq)]
struct Quotient([Polynomial; 2]);

pub(super) struct Algebra<'g> {
    graph: &'g Graph,
    forms: FxHashMap<Id, Quotient>,
    atoms: Vec<Atom>,
}

enum Atom {
    Opaque(Id),
    Applied(Op, Vec<Quotient>),
}

fn constant(number: impl Into<Rational>) -> Polynomial {
    [(Vec::new(), number.into())].into_iter().filter(|(_, number)| *number != 0).collect()
}

fn add_term(sum: &mut Polynomial, atoms: Vec<usize>, factor: Rational) {
    let factor = sum.remove(&atoms).unwrap_or_default() + factor;
    sum.extend((factor != 0).then_some((atoms, factor)));
}

/// `a + scale * b`
fn combined(a: &Polynomial, scale: &Rational, b: &Polynomial) -> Polynomial {
    let mut sum = a.clone();
    b.iter().for_each(|(atoms, factor)| add_term(&mut sum, atoms.clone(), (factor * scale).into()));
    sum
}

impl Quotient {
    fn of(above: Polynomial) -> Self {
        Self([above, constant(1)])
    }

    fn new(above: Polynomial, below: Polynomial) -> Option<Self> {
        Some(match below.iter().exactly_one() {
            _ if below.is_empty() => return None,
            Ok((atoms, number)) if atoms.is_empty() => {
                Self::of(combined(&constant(0), &number.clone().recip(), &above))
            }
            _ => Self([above, below]),
        })
    }
}

impl<'g> Algebra<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, forms: FxHashMap::default(), atoms: Vec::new() }
    }

    pub fn are_equal(&mut self, a: Id, b: Id) -> bool {
        a == b || {
            let [a, b] = [a, b].map(|id| self.form(id));
            self.is_multiple(&a, 1, &b)
        }
    }

    /// A scale and a shift with `node = scale * other + shift`, where the scale is not 0.
    pub fn line(&mut self, node: Id, other: Id) -> Option<[Rational; 2]> {
        let [Quotient([own, below]), Quotient([others, also_below])] =
            [node, other].map(|id| self.form(id));
        let (atoms, factor) = others.iter().find(|(atoms, _)| !below.contains_key(*atoms))?;
        let scale = Rational::from(own.get(atoms).filter(|_| below == also_below)? / factor);
        let (rest, (first, size)) =
            (combined(&own, &-scale.clone(), &others), below.first_key_value()?);
        let shift = rest.get(first).cloned().unwrap_or_default() / size;
        combined(&rest, &-shift.clone(), &below).is_empty().then_some([scale, shift])
    }

    fn is_multiple(&self, a: &Quotient, scale: i32, b: &Quotient) -> bool {
        self.sum(a, -scale, b).is_some_and(|Quotient([above, _])| above.is_empty())
    }

    fn form(&mut self, id: Id) -> Quotient {
        if !self.forms.contains_key(&id) {
            let form = self.new_form(id).unwrap_or_else(|| self.atom(Atom::Opaque(id)));
            self.forms.insert(id, form);
        }
        self.forms[&id].clone()
    }

    fn atom(&mut self, new: Atom) -> Quotient {
        let is_same = |old: &Atom| match (old, &new) {
            (Atom::Opaque(old), Atom::Opaque(new)) => old == new,
            (Atom::Applied(op, old), Atom::Applied(own, new)) => {
                op == own && old.iter().zip(new).all(|(old, new)| self.is_multiple(old, 1, new))
            }
            _ => false,
        };
        let number = self.atoms.iter().position(is_same).unwrap_or(self.atoms.len());
        self.atoms.extend((number == self.atoms.len()).then_some(new));
        Quotient::of([(vec![number], 1.into())].into())
    }

    fn call(&mut self, function: Function, argument: Quotient) -> Option<Quotient> {
        use Function::*;
        let one = &Quotient::of(constant(1));
        match function {
            // Each term of an exponent is a factor, and a small integer in it is a power of that.
            Exp => argument.0[0].iter().try_fold(one.clone(), |product, (atoms, factor)| {
                let times = factor.numer().to_i32().filter(|times| {
                    factor.is_integer() && (-MAX_EXPONENT..=MAX_EXPONENT).contains(times)
                });
                let unit = if times.is_some() { 1.into() } else { factor.clone().abs() };
                let exponent = Quotient([[(atoms.clone(), unit)].into(), argument.0[1].clone()]);
                let base = self.atom(Atom::Applied(Op::Function(Exp), vec![exponent]));
                self.product(&product, &self.power(&base, times.unwrap_or(factor.cmp0() as i32))?)
            }),
            Expm1 => self.call(Exp, argument).and_then(|power| self.sum(&power, -1, one)),
            Log1p => self.call(Log, self.sum(&argument, 1, one)?),
            Log2 | Log10 => {
                let base = Quotient::of(constant(if function == Log2 { 2 } else { 10 }));
                let [above, below] = [argument, base].map(|own| self.call(Log, own));
                self.quotient(&above?, &below?)
            }
            Tan | Tanh => {
                let parts = if function == Tan { [Sin, Cos] } else { [Sinh, Cosh] };
                let [above, below] = parts.map(|own| self.call(own, argument.clone()));
                self.quotient(&above?, &below?)
            }
            Sinh | Cosh => {
                let power = self.call(Exp, argument)?;
                let twice = self.sum(
                    &power,
                    if function == Sinh { -1 } else { 1 },
                    &self.quotient(one, &power)?,
                )?;
                self.quotient(&twice, &Quotient::of(constant(2)))
            }
            Cos => self
                .call(Sin, argument.clone())
                .map(|_| self.atom(Atom::Applied(Op::Function(Cos), vec![argument]))),
            _ => Some(self.atom(Atom::Applied(Op::Function(function), vec![argument]))),
        }
    }

    fn new_form(&mut self, id: Id) -> Option<Quotient> {
        let node = self.graph[id];
        if node.op.is_leaf() {
            return self.graph.as_number(id).map(|number| Quotient::of(constant(number)));
        }
        let [a, b] = node.operands.map(|operand| self.form(operand));

        match node.op {
            Op::Add => self.sum(&a, 1, &b),
            Op::Subtract => self.sum(&a, -1, &b),
            Op::Negate => self.sum(&Quotient::of(constant(0)), -1, &a),
            Op::Multiply => self.product(&a, &b),
            Op::Divide => self.quotient(&a, &b),
            Op::Power(times) if times.unsigned_abs() as usize <= MAX_DEGREE => {
                self.power(&a, times)
            }
            Op::Hypot => self
                .call(Function::Sqrt, self.sum(&self.product(&a, &a)?, 1, &self.product(&b, &b)?)?),
            Op::Function(function) => self.call(function, a),
            op => Some(self.atom(Atom::Applied(op, vec![a, b]))),
        }
    }

    fn sum(
        &self,
        Quotient([a, below_a]): &Quotient,
        scale: i32,
        Quotient([b, below_b]): &Quotient,
    ) -> Option<Quotient> {
        if below_a == below_b {
            return Some(Quotient([combined(a, &scale.into(), b), below_a.clone()]));
        }
        let above = combined(&self.times(a, below_b)?, &scale.into(), &self.times(b, below_a)?);
        Quotient::new(above, self.times(below_a, below_b)?)
    }

    fn product(
        &self,
        Quotient([a, below_a]): &Quotient,
        Quotient([b, below_b]): &Quotient,
    ) -> Option<Quotient> {
        Quotient::new(self.times(a, b)?, self.times(below_a, below_b)?)
    }

    fn quotient(&self, a: &Quotient, Quotient([b, below_b]): &Quotient) -> Option<Quotient> {
        self.product(a, &Quotient([below_b.clone(), b.clone()]))
    }

    fn power(&self, base: &Quotient, times: i32) -> Option<Quotient> {
        let one = Quotient::of(constant(1));
        let power =
            (0..times.abs()).try_fold(one.clone(), |power, _| self.product(&power, base))?;
        if times < 0 { self.quotient(&one, &power) } else { Some(power) }
    }

    fn times(&self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::new();
        (a.len() * b.len() <= MAX_TERMS).then_some(())?;
        for ((first, a), (second, b)) in iproduct!(a, b) {
            let (mut atoms, factor) =
                (first.iter().merge(second).copied().collect_vec(), Rational::from(a * b));
            let bits = factor.numer().significant_bits() + factor.denom().significant_bits();
            (atoms.len() <= MAX_DEGREE && bits <= MAX_BITS).then_some(())?;
            let mut pairs = atoms.windows(2).enumerate().filter(|(_, pair)| pair[0] == pair[1]);
            let Some((at, square)) = pairs.find_map(|(at, pair)| Some((at, self.square(pair[0])?)))
            else {
                add_term(&mut product, atoms, factor);
                continue;
            };
            atoms.drain(at..at + 2);
            let terms = self.times(&[(atoms, factor)].into(), &square)?;
            terms.into_iter().for_each(|(atoms, factor)| add_term(&mut product, atoms, factor));
        }
        Some(product).filter(|product| product.len() <= MAX_TERMS)
    }

    /// The square of an atom in earlier ones: that of a root, or of a cosine.
    fn square(&self, atom: usize) -> Option<Polynomial> {
        let Atom::Applied(Op::Function(function), arguments) = &self.atoms[atom] else {
            return None;
        };
        let is_sine = |other: &Atom| matches!(other, Atom::Applied(Op::Function(Function::Sin), own) if self.is_multiple(&own[0], 1, &arguments[0]));
        match (function, &arguments[0]) {
            (Function::Sqrt, Quotient([above, below])) if *below == constant(1) => {
                Some(above.clone())
            }
            (Function::Cos, _) => {
                let sine = self.atoms[..atom].iter().position(is_sine)?;
                Some([(Vec::new(), 1.into()), (vec![sine; 2], (-1).into())].into())
            }
            _ => None,
        }
    }
}
