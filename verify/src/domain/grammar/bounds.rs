//! Bounds and lengths: names are looked up, and every expression is shown to be defined.

use std::cmp::Ordering;

use itertools::Itertools;

use super::resolve::{Resolved, Resolver};
use super::syntax::{Declaration, ValuesSyntax, Written};
use crate::domain::bound::{Expr, Hull, Operation};
use crate::domain::field::Bound;
use crate::domain::{Alphabet, Decimal, Field, Grid, MAX_PLACES, MAX_VALUES, Range, Width};
use crate::lang::syntax::{Node, NodeKind, unquoted};
use crate::lang::{self, Operator, Value};

/// Digits of a value, decimals included. It leaves room in an `i128` for sums and differences.
const MAX_FIELD_DIGITS: u32 = 37;

/// A bound, its hull, and the most decimals of any number or field in it.
struct Bounded {
    expr: Expr,
    hull: Hull,
    places: u32,
}

/// What a name, an element or a call stands for, if it is no ordinary one.
pub type Special<'a> = dyn Fn(&Node) -> Option<Expr> + 'a;

impl Resolver<'_> {
    /// A field with no lengths and no usage yet.
    pub fn field(&self, declaration: &Declaration) -> Resolved<Field> {
        let is_array = !declaration.dimensions.is_empty();
        let (low, high, extent) = match &declaration.values {
            ValuesSyntax::Floats(width, None) => every_float(*width),
            ValuesSyntax::Floats(width, Some(bounds @ [first, last])) => self.between(
                bounds,
                [self.float(first, *width)?, self.float(last, *width)?],
                Grid::Floats(*width),
            )?,
            ValuesSyntax::Characters(text) => {
                let letters = self.characters(text)?;
                let ends =
                    [0, letters.size() - 1].map(|index| Expr::whole(letters.code(index).into()));
                let [low, high] = ends.map(|expr| Bound { text: String::new(), expr });
                let extent =
                    Range { grid: Grid::Letters(letters), low: 0, high: letters.size() - 1 };
                (Bound { text: (*text).into(), ..low }, high, extent)
            }
            ValuesSyntax::Between(bounds) => match self.letters(bounds, is_array) {
                Some([low, high]) if low <= high => {
                    let ends = [low, high].map(|end| constant(end.into()));
                    self.between(bounds, ends, Grid::Letters(Alphabet::of(low..=high)))?
                }
                Some(_) => {
                    return Err(self.error(bounds[0].text, "no value lies between these bounds"));
                }
                None => self.numbers(bounds)?,
            },
        };
        Ok(new_field(declaration.name, (low, high, extent)))
    }

    /// A field of the integers between two bounds.
    pub fn whole_field(&self, name: &str, bounds: &[Written; 2]) -> Resolved<Field> {
        let (low, high, extent) = self.numbers(bounds)?;
        if extent.whole().is_none() || low.expr.divides() {
            return Err(self.error(bounds[0].text, "these bounds must be whole numbers"));
        }
        Ok(new_field(name, (low, high, extent)))
    }

    /// With the most that it can be.
    pub fn length(&self, written: &Written) -> Resolved<(Expr, usize)> {
        let Bounded { expr, hull, places } = self.bounded(written)?;
        if places > 0 || hull.high < 0 {
            return Err(self.error(written.text, "a length must be a whole number, 0 or more"));
        }
        Ok((expr, hull.high.floor().numer().to_usize().unwrap_or(usize::MAX)))
    }

    pub fn too_long(&self, place: &str) -> lang::SourceError {
        self.error(place, format!("a case could have more than {MAX_VALUES} values"))
    }

    fn numbers(&self, bounds @ [first, last]: &[Written; 2]) -> Resolved<(Bound, Bound, Range)> {
        let ends = [self.bounded(first)?, self.bounded(last)?];
        let places = ends[0].places.max(ends[1].places);
        if places > MAX_PLACES {
            return Err(
                self.error(first.text, format!("a field can have at most {MAX_PLACES} decimals"))
            );
        }
        if ends.iter().any(|end| !end.hull.fits(places, MAX_FIELD_DIGITS)) {
            return Err(self
                .error(first.text, format!("a value can have at most {MAX_FIELD_DIGITS} digits")));
        }
        self.between(bounds, ends, Grid::Places(places))
    }

    fn between(
        &self,
        [first, last]: &[Written; 2],
        [low, high]: [Bounded; 2],
        grid: Grid,
    ) -> Resolved<(Bound, Bound, Range)> {
        let extent = Range::between(grid, &low.hull.low, &high.hull.high)
            .ok_or_else(|| self.error(first.text, "no value lies between these bounds"))?;
        Ok((
            Bound { text: first.compact(), expr: low.expr },
            Bound { text: last.compact(), expr: high.expr },
            extent,
        ))
    }

    /// Two letters of the same case are a range of letters, unless they name fields. In an array,
    /// `a..z` still is one where `a` alone is a field.
    fn letters(&self, [low, high]: &[Written; 2], is_array: bool) -> Option<[u8; 2]> {
        let (&[first], &[last]) = (low.text.as_bytes(), high.text.as_bytes()) else {
            return None;
        };
        let same_case = [u8::is_ascii_lowercase, u8::is_ascii_uppercase]
            .iter()
            .any(|is_case| is_case(&first) && is_case(&last));
        let opens_alphabet = is_array && first.eq_ignore_ascii_case(&b'a');
        let names_field =
            self.is_declared(high.text) || (self.is_declared(low.text) && !opens_alphabet);
        (same_case && !names_field).then_some([first, last])
    }

    /// In quotes, `a..z` is a range and any other character is itself.
    fn characters(&self, written: &str) -> Resolved<Alphabet> {
        let (text, mut codes) = (unquoted(written), Vec::new());
        let mut rest = text.as_bytes();
        while let Some(&first) = rest.first() {
            let (last, length) = match *rest {
                [_, b'.', b'.', last, ..] if first < last => (last, 4),
                [_, b'-', last, ..]
                    if first + 1 < last
                        && first.is_ascii_alphanumeric()
                        && last.is_ascii_alphanumeric() =>
                {
                    return Err(self.error(
                        written,
                        "write a range as a..z, and a `-` that stands for itself first",
                    ));
                }
                _ => (first, 1),
            };
            codes.extend(first..=last);
            rest = &rest[length..];
        }
        let cause = if !codes.iter().all(|code| (b' '..=b'~').contains(code)) {
            "the characters must be printable ASCII"
        } else if !codes.iter().any(u8::is_ascii_graphic) {
            "this needs a visible character"
        } else if !codes.iter().all_unique() {
            "a character comes twice; list them with nothing between, as in \"RGB\""
        } else {
            return Ok(Alphabet::of(codes));
        };
        Err(self.error(written, cause))
    }

    fn float(&self, written: &Written, width: Width) -> Resolved<Bounded> {
        let names_field =
            |node: &Node| matches!(node.kind, NodeKind::Name(name) if self.is_declared(name));
        let nearest =
            lang::constant(written.text, |arithmetic, value| arithmetic.nearest(width, value));
        let cause = match nearest.filter(|_| !written.node.contains(&names_field)) {
            Some(x) if x.is_finite() => return Ok(constant(Decimal::of_float(width, x))),
            Some(_) => {
                format!("this is past the largest {width}, {}", width.scientific(width.largest()))
            }
            None => format!("the bounds of {width}(..) must be numbers"),
        };
        Err(self.error(written.text, cause))
    }

    fn bounded(&self, written: &Written) -> Resolved<Bounded> {
        let (expr, places) =
            self.expression(&written.node, written.text, &|node| self.element(node))?;
        let hull = expr.hull(&|position| self.fields[position].hull());
        Ok(Bounded { hull: hull.map_err(|cause| self.error(written.text, cause))?, expr, places })
    }

    /// `a[i]`, where `i` numbers the rows, is the element of `a` at the same place.
    fn element(&self, node: &Node) -> Option<Expr> {
        let (
            NodeKind::Index,
            [Node { kind: NodeKind::Name(array), .. }, Node { kind: NodeKind::Name(index), .. }],
        ) = (&node.kind, &node.parts[..])
        else {
            return None;
        };
        let own = self.fields.iter().rposition(|field| field.name == *array)?;
        let (field, scopes) = (&self.fields[own], self.scopes.split_last()?.1);
        let is_beside = field.lengths.len() == 1
            && field.usage.scopes.len() == scopes.len()
            && self.variable(array).is_some();
        (is_beside && self.index.is_some() && self.single(index) == self.index)
            .then_some(Expr::Field(own))
    }

    /// With the most decimals of any number or field in it.
    pub fn expression(&self, node: &Node, whole: &str, special: &Special) -> Resolved<(Expr, u32)> {
        let error = |part, cause: String| Err(self.error(part, cause));
        let named = if let NodeKind::Name(name) = node.kind {
            self.single(name).map(Expr::Field)
        } else {
            None
        };
        if let Some(expr) = named.or_else(|| special(node)) {
            let mut places =
                expr.fields().into_iter().map(|field| match self.fields[field].extent.grid {
                    Grid::Places(places) => Ok(places),
                    _ => Err(self.error(
                        node.place,
                        format!("{} is not a single decimal number", self.fields[field].name),
                    )),
                });
            return places.fold_ok(0, u32::max).map(|places| (expr, places));
        }
        if let NodeKind::Index = node.kind {
            return error(
                node.place,
                "a bound can name only the element at its own place, as in `b[i in 1..n]:1..a[i]`"
                    .into(),
            );
        }
        let parts = node.parts.iter().map(|part| self.expression(part, whole, special));
        let (mut parts, places): (Vec<_>, Vec<_>) = parts.collect::<Result<_, _>>()?;
        let operation =
            match (&node.kind, parts.len()) {
                (NodeKind::Number(number, places), _) => {
                    return Ok((Expr::Number(number.clone().into()), *places));
                }
                (NodeKind::Name(name), _) if self.is_declared(name) => {
                    return error(name, format!("{name} is not a single decimal number"));
                }
                (NodeKind::Name(name), _) => {
                    return error(name, format!("no earlier field is named {name}"));
                }
                (NodeKind::Binary(Operator::Power), _) if places[1] > 0 || parts[1].divides() => {
                    return error(whole, "an exponent must be a whole number".into());
                }
                (NodeKind::Negate, _) => {
                    parts.insert(0, Expr::Number(Value::Int(0)));
                    Operation::Arithmetic(Operator::Subtract)
                }
                (NodeKind::Binary(operator), _) if *operator != Operator::Modulo => {
                    Operation::Arithmetic(*operator)
                }
                (NodeKind::Call("min"), 2..) => Operation::Extreme(Ordering::Less),
                (NodeKind::Call("max"), 2..) => Operation::Extreme(Ordering::Greater),
                _ => return error(
                    node.place,
                    "a bound takes only numbers, fields, + - * / // ^, and min or max of several"
                        .into(),
                ),
            };
        let is_whole = operation == Operation::Arithmetic(Operator::FloorDivide);
        let first = parts.remove(0);
        let expr =
            parts.into_iter().fold(first, |a, b| Expr::Binary(operation, a.into(), b.into()));
        Ok((expr, places.into_iter().max().filter(|_| !is_whole).unwrap_or(0)))
    }
}

pub fn new_field(name: &str, (low, high, extent): (Bound, Bound, Range)) -> Field {
    let fixed = low.expr.fields().is_empty() && high.expr.fields().is_empty();
    Field {
        name: name.into(),
        lengths: Vec::new(),
        fixed,
        low,
        high,
        extent,
        usage: Default::default(),
    }
}

/// The bounds and the extent of all the values of a range.
pub fn all_of(range @ Range { grid, low, high }: Range) -> (Bound, Bound, Range) {
    let bound =
        |end| Bound { text: grid.value(end).to_string(), expr: constant(grid.value(end)).expr };
    (bound(low), bound(high), range)
}

fn every_float(width: Width) -> (Bound, Bound, Range) {
    let grid = Grid::Floats(width);
    let [low, high] = [f64::MIN, f64::MAX].map(|end| grid.nearest_to(end));
    all_of(Range { grid, low, high })
}

fn constant(value: Decimal) -> Bounded {
    let number = value.to_rational();
    Bounded {
        hull: Hull { low: number.clone(), high: number.clone() },
        expr: Expr::Number(number.into()),
        places: value.places(),
    }
}
