//! Bounds and lengths: names are looked up, and every expression is shown to be defined.

use std::cmp::Ordering;

use itertools::Itertools;

use super::resolve::{Resolved, Resolver};
use super::syntax::{Declaration, ValuesSyntax, Written, name_of, type_bounds};
use crate::domain::bound::{Expr, Hull, Operation};
use crate::domain::field::Bound;
use crate::domain::quoting::is_visible;
use crate::domain::{Alphabet, Decimal, Field, Grid, MAX_PLACES, MAX_VALUES, Range, Width};
use crate::lang::syntax::{Node, NodeKind, unquoted};
use crate::lang::{self, Operator, Value};

/// Digits of a value, decimals included. It leaves room in an `i128` for sums and differences.
pub const MAX_FIELD_DIGITS: u32 = 37;

pub const NO_VALUE: &str = "no value lies between these bounds";
const UNKNOWN_OPERATION: &str =
    "a bound takes only numbers, fields, + - * / // ^, and min or max of several";

const RECALLS: &str = "a bound takes `prev(x, 0)` of a number of at most 37 digits, so limit one that grows, and the `len`, `count`, `sum`, `min` or `max` of `before(x)`, as in `max(before(x), 0)`";

/// A bound, its hull, and the most decimals of any number or field in it.
pub struct Bounded {
    pub expr: Expr,
    pub hull: Hull,
    pub places: u32,
}

/// A length, with the most that it can be.
pub type ResolvedLength = Resolved<(Expr, usize)>;

/// What a name, an element or a call stands for, if it is no ordinary one.
pub type Special<'a> = dyn Fn(&Node) -> Option<Expr> + 'a;

impl Resolver<'_> {
    /// Makes the declared field, with no lengths and no usage yet.
    pub fn field(&self, declaration: &Declaration) -> Resolved<Field> {
        let Declaration { name, dimensions, values, .. } = declaration;
        match values {
            ValuesSyntax::Floats(width, None) => Ok(field_over(name, Range::every_float(*width))),
            ValuesSyntax::AnyFloat(width) => {
                Ok(called(format!("{width}(any)"), field_over(name, Range::any_float(*width))))
            }
            ValuesSyntax::Named(Written { text: "char", .. }) => {
                Ok(called("char".into(), letters_field(name, Alphabet::ANY)))
            }
            ValuesSyntax::Named(Written { text, .. }) => {
                let cause = "expected bounds such as 1..9, a Rust type such as u32, or the name of an earlier list";
                let bounds = type_bounds(text).ok_or_else(|| self.error(text, cause))?;
                Ok(called(text.to_string(), self.numbers(name, &bounds)?))
            }
            ValuesSyntax::Floats(width, Some(bounds)) => {
                let ends = [self.float(&bounds[0], *width)?, self.float(&bounds[1], *width)?];
                self.between(name, bounds, ends, Grid::Floats(*width))
            }
            ValuesSyntax::Characters(text) => {
                let mut field = letters_field(name, self.characters(text)?);
                (field.low.text, field.high.text) = (text.to_string(), String::new());
                Ok(field)
            }
            ValuesSyntax::Between(bounds) => {
                let Some([low, high]) = self.letters(bounds, !dimensions.is_empty()) else {
                    return self.numbers(name, bounds);
                };
                self.ensure(low <= high, bounds[0].text, NO_VALUE)?;
                let ends = [low, high].map(|end| constant(end.into()));
                self.between(name, bounds, ends, Grid::Letters(Alphabet::of(low..=high)))
            }
        }
    }

    /// A field of the integers between two bounds.
    pub fn whole_field(&self, name: &str, bounds: &[Written; 2]) -> Resolved<Field> {
        let field = self.numbers(name, bounds)?;
        let is_whole = field.extent.whole().is_some() && !field.low.expr.divides();
        self.ensure(is_whole, bounds[0].text, "these bounds must be whole numbers")?;
        Ok(field)
    }

    pub fn length(&self, written: &Written) -> ResolvedLength {
        let Bounded { expr, hull, places } = self.bounded(written)?;
        self.ensure(!self.names_big(&expr), written.text, "a big integer cannot be a length")?;
        let cause = "a length must be a whole number, 0 or more";
        self.ensure(places == 0 && hull.high >= 0, written.text, cause)?;
        Ok((expr, hull.high.floor().numer().to_usize().unwrap_or(usize::MAX)))
    }

    pub fn too_long(&self, place: &str) -> lang::SourceError {
        self.error(place, format!("a case could have more than {MAX_VALUES} values"))
    }

    fn numbers(&self, name: &str, bounds @ [first, last]: &[Written; 2]) -> Resolved<Field> {
        let ends = [self.bounded(first)?, self.bounded(last)?];
        let places = ends[0].places.max(ends[1].places);
        let cause = format!("a field can have at most {MAX_PLACES} decimals");
        self.ensure(places <= MAX_PLACES, first.text, cause)?;
        let cause = format!(
            "this can have at most {MAX_FIELD_DIGITS} digits; longer integers go one to a row, as in `(x:1..1e99)[n]`"
        );
        let fits = ends
            .iter()
            .all(|end| end.hull.fits(places, MAX_FIELD_DIGITS) && !self.names_big(&end.expr));
        self.ensure(fits, first.text, cause)?;
        self.between(name, bounds, ends, Grid::Places(places))
    }

    fn between(
        &self,
        name: &str,
        [first, last]: &[Written; 2],
        [low, high]: [Bounded; 2],
        grid: Grid,
    ) -> Resolved<Field> {
        // What earlier rows leave may be known only in a later pass.
        let recalls = [&low, &high]
            .iter()
            .flat_map(|end| end.expr.fields())
            .any(|at| at < self.recalls.len());
        let least = grid.ceil(&low.hull.low);
        let extent = Range::between(grid, &low.hull.low, &high.hull.high)
            .or(recalls.then_some(Range { grid, low: least, high: least }))
            .ok_or_else(|| self.error(first.text, NO_VALUE))?;
        let low = Bound { text: first.compact(), expr: low.expr };
        let high = Bound { text: last.compact(), expr: high.expr };
        Ok(new_field(name, low, high, extent))
    }

    /// Two letters of the same case are a range of letters, unless they name fields. In an array,
    /// `a..z` still is one where `a` alone is a field.
    fn letters(&self, [low, high]: &[Written; 2], is_array: bool) -> Option<[u8; 2]> {
        let ends = [low.text.bytes().exactly_one().ok()?, high.text.bytes().exactly_one().ok()?];
        let same_case =
            ends.iter().all(u8::is_ascii_lowercase) || ends.iter().all(u8::is_ascii_uppercase);
        let opens_alphabet = is_array && ends[0].eq_ignore_ascii_case(&b'a');
        let names_field =
            self.is_declared(high.text) || (self.is_declared(low.text) && !opens_alphabet);
        (same_case && !names_field).then_some(ends)
    }

    /// In quotes, `a..z` is a range and any other character is itself.
    fn characters(&self, written: &str) -> Resolved<Alphabet> {
        let (text, mut codes) = (unquoted(written).chars().collect_vec(), Vec::new());
        let mut rest = &text[..];
        while let Some(&first) = rest.first() {
            let is_range = |last: char| {
                (first..last).nth(1).is_some() && first.is_alphanumeric() && last.is_alphanumeric()
            };
            let (last, length) = match *rest {
                [_, '.', '.', last, ..] if first < last => (last, 4),
                [_, '-', last, ..] if is_range(last) => {
                    let cause = "write a range as a..z, and a `-` that stands for itself first";
                    return Err(self.error(written, cause));
                }
                _ => (first, 1),
            };
            codes.extend(first..=last);
            rest = &rest[length..];
        }
        self.ensure(
            codes.iter().copied().any(is_visible),
            written,
            "this needs a visible character",
        )?;
        let cause = "a character comes twice; list them with nothing between, as in \"RGB\"";
        self.ensure(codes.iter().all_unique(), written, cause)?;
        Ok(Alphabet::of(codes))
    }

    fn float(&self, written: &Written, width: Width) -> Resolved<Bounded> {
        let names_field = |node: &Node| name_of(node).is_some_and(|name| self.is_declared(name));
        let nearest = lang::constant(written.text, |arithmetic, value| match value {
            Value::Infinite(sign) => Ok((f64::INFINITY * f64::from(*sign as i8), true)),
            _ => Ok((arithmetic.nearest(width, value)?, false)),
        });
        let cause = match nearest.filter(|_| !written.node.contains(&names_field)) {
            Some((x, is_infinite)) if x.is_finite() || is_infinite => {
                return Ok(constant(Decimal::of_float(width, x)));
            }
            Some(_) => {
                format!("this is past the largest {width}, {}", width.scientific(width.largest()))
            }
            None => {
                format!("the bounds of {width}(..) must be numbers; `{width}(any)` has nan too")
            }
        };
        Err(self.error(written.text, cause))
    }

    pub fn bounded(&self, written: &Written) -> Resolved<Bounded> {
        let (expr, places) =
            self.expression(&written.node, written.text, &|node| self.element(node))?;
        let hull = expr.hull(&|position| self.fields[position].number_hull());
        Ok(Bounded { hull: hull.map_err(|cause| self.error(written.text, cause))?, expr, places })
    }

    /// `a[i]`, where `i` numbers the rows, is the element of `a` at the same place.
    fn element(&self, node: &Node) -> Option<Expr> {
        let (NodeKind::Index, [array, index]) = (&node.kind, &node.parts[..]) else { return None };
        let (array, index) = (name_of(array)?, name_of(index)?);
        let own = self.fields.iter().rposition(|field| field.name == array)?;
        let is_beside = self.fields[own].lengths.len() == 1
            && self.fields[own].usage.scopes.len() + 1 == self.scopes.len()
            && self.variable(array).is_some();
        (is_beside && self.single(index)? == self.index?).then_some(Expr::Field(own))
    }

    /// Resolves an expression, and also returns the most decimals of any number or field in it.
    pub fn expression(&self, node: &Node, whole: &str, special: &Special) -> Resolved<(Expr, u32)> {
        let error = |part, cause: &str| Err(self.error(part, cause));
        let not_single =
            |part, name| error(part, &format!("{name} is not a single decimal number"));
        let named = name_of(node).and_then(|name| self.single(name)).map(Expr::Field);
        if let Some(expr) =
            named.or_else(|| self.recalled(node).map(Expr::Field)).or_else(|| special(node))
        {
            let mut most = 0;
            for field in expr.fields().into_iter().map(|at| &self.fields[at]) {
                match field.extent.grid {
                    Grid::Places(places) => most = most.max(places),
                    _ if field.usage.big.is_some() => {}
                    _ => return not_single(node.place, field.name.as_str()),
                }
            }
            return Ok((expr, most));
        }
        self.ensure(!matches!(node.kind, NodeKind::Call("prev" | "before")), node.place, RECALLS)?;
        let cause = "a bound can name only the element at its own place, as in `b[i in 1..n]:1..a[i]`, or the one before, as in `prev(a, 0)`";
        self.ensure(!matches!(node.kind, NodeKind::Index), node.place, cause)?;
        let parts = node.parts.iter().map(|part| self.expression(part, whole, special));
        let (mut parts, places): (Vec<_>, Vec<_>) = parts.collect::<Result<_, _>>()?;
        let operation = match node.kind {
            NodeKind::Number(ref number, places) => {
                return Ok((Expr::Number(number.clone().into()), places));
            }
            NodeKind::Name(name) if self.is_member(name) => {
                return error(
                    name,
                    &format!("{name} is one of a list, which a bound cannot name; use `where`"),
                );
            }
            NodeKind::Name(name) if self.is_declared(name) => return not_single(name, name),
            NodeKind::Name(name) => {
                return error(name, &format!("no earlier field is named {name}"));
            }
            NodeKind::Binary(Operator::Power) if places[1] > 0 || parts[1].divides() => {
                return error(whole, "an exponent must be a whole number");
            }
            NodeKind::Negate => {
                parts.insert(0, Expr::Number(Value::Int(0)));
                Operation::Arithmetic(Operator::Subtract)
            }
            NodeKind::Binary(sign) if sign != Operator::Modulo => Operation::Arithmetic(sign),
            NodeKind::Call("min") if parts.len() > 1 => Operation::Extreme(Ordering::Less),
            NodeKind::Call("max") if parts.len() > 1 => Operation::Extreme(Ordering::Greater),
            _ => return error(node.place, UNKNOWN_OPERATION),
        };
        let is_whole = operation == Operation::Arithmetic(Operator::FloorDivide);
        let first = parts.remove(0);
        let expr =
            parts.into_iter().fold(first, |a, b| Expr::Binary(operation, a.into(), b.into()));
        Ok((expr, places.into_iter().max().filter(|_| !is_whole).unwrap_or(0)))
    }
}

pub fn new_field(name: &str, low: Bound, high: Bound, extent: Range) -> Field {
    let fixed = low.expr.fields().is_empty() && high.expr.fields().is_empty();
    let (lengths, usage) = Default::default();
    Field { name: name.into(), lengths, fixed, low, high, extent, usage }
}

pub fn called(shorthand: String, mut field: Field) -> Field {
    field.usage.shorthand = Some((shorthand, field.extent));
    field
}

pub fn letters_field(name: &str, letters: Alphabet) -> Field {
    let mut field =
        field_over(name, Range { grid: Grid::Letters(letters), low: 0, high: letters.size() - 1 });
    let all = (0..letters.size()).map(|index| field.extent.grid.value(index).letter());
    field.usage.is_quoted = all.into_iter().any(|letter| letter != ' ' && !is_visible(letter));
    field
}

/// Makes a field that takes all the values of a range.
pub fn field_over(name: &str, extent @ Range { grid, low, high }: Range) -> Field {
    let bound = |end: Decimal| Bound { text: end.to_string(), expr: constant(end).expr };
    new_field(name, bound(grid.value(low)), bound(grid.value(high)), extent)
}

fn constant(value: Decimal) -> Bounded {
    let number = value.to_rational();
    let hull = Hull { low: number.clone(), high: number.clone() };
    Bounded { hull, expr: Expr::Number(number.into()), places: value.places() }
}
