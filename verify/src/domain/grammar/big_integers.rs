//! Integers of more digits than one value holds.

use std::sync::Arc;

use super::bounds::{Bounded, MAX_FIELD_DIGITS, NO_VALUE, called, field_over, letters_field};
use super::resolve::{ResolvedShape, Resolver};
use super::syntax::{Declaration, ValuesSyntax, type_bounds};
use crate::domain::bound::{Expr, Hull};
use crate::domain::field::Bound;
use crate::domain::shape::{BigBounds, BigInteger};
use crate::domain::{Alphabet, Grid, Range, Role};

impl<'s> Resolver<'s> {
    pub fn names_big(&self, expr: &Expr) -> bool {
        expr.fields().iter().any(|&named| self.fields[named].usage.big.is_some())
    }

    /// The bounds of a declaration and their hull, if they make it a big integer.
    pub fn big_bounds(&self, declaration: &Declaration) -> Option<([Bound; 2], Hull)> {
        let of_type;
        let written = match &declaration.values {
            ValuesSyntax::Between(bounds) => bounds,
            ValuesSyntax::Named(name) if !self.is_declared(name.text) => {
                of_type = type_bounds(name.text)?;
                &of_type
            }
            _ => return None,
        };
        let ends @ [low, high] =
            &[self.bounded(&written[0]).ok()?, self.bounded(&written[1]).ok()?];
        let is_big =
            |end: &Bounded| !end.hull.fits(0, MAX_FIELD_DIGITS) || self.names_big(&end.expr);
        let hull = Hull { low: low.hull.low.clone().ceil(), high: high.hull.high.clone().floor() };
        let bounds = [0, 1]
            .map(|side| Bound { text: written[side].compact(), expr: ends[side].expr.clone() });
        (ends.iter().any(is_big) && low.places + high.places == 0).then_some((bounds, hull))
    }

    pub fn big_integer(
        &mut self,
        declaration: &Declaration<'s>,
        (bounds, hull): ([Bound; 2], Hull),
    ) -> ResolvedShape {
        let name = declaration.name;
        self.ensure(hull.low <= hull.high, name, NO_VALUE)?;
        let shorthand = match &declaration.values {
            ValuesSyntax::Named(name) => name.text.to_string(),
            _ => format!("{}..{}", bounds[0].text, bounds[1].text),
        };
        let ends = [&hull.low, &hull.high].map(ToString::to_string);
        let [low, high] = BigInteger::lengths([&ends[0], &ends[1]]);
        let mut length =
            field_over(&format!("digits({name})"), Range { grid: Grid::Places(0), low, high });
        length.usage.role = Role::Length;
        let length = Expr::Field(self.add(length));
        self.count_values(name, high as usize);

        self.drive(bounds.iter().flat_map(|bound| bound.expr.fields()).collect::<Vec<_>>());
        let letters = Alphabet::of(('0'..='9').chain((hull.low < 0).then_some('-')));
        let rule = format!("{name}:{shorthand}");
        let mut field = called(shorthand, letters_field(name, letters));
        field.lengths = vec![length.clone()];
        field.usage.big = Some(Arc::new(BigBounds { bounds, hull, ends, rule }));
        let at = self.add(field);
        self.name(name, name, at)?;
        self.count_by(&length);
        self.drive([at]);
        self.singles.push(at);
        self.outline.has_rules = true;
        Ok(Box::new(BigInteger(at)))
    }
}
