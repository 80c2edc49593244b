//! One number or letter.

use super::{Mode, Shape, Span, Walk};
use crate::domain::Item;

/// A value of the field at this position.
#[derive(Debug)]
pub struct Scalar(pub usize);

impl Walk<'_, '_> {
    /// Visits a span of one value.
    #[inline(always)]
    pub(super) fn single(&mut self, span: &Span) -> Option<()> {
        self.visitor.span(span);
        if self.mode == Mode::Trust {
            (self.known[span.field], self.position) =
                (*self.values().get(span.start)?, span.start + 1);
        } else {
            self.known[span.field] = self.next(span)?;
        }
        self.arrays[span.field] = span.start..span.start + 1;
        Some(())
    }
}

impl Shape for Scalar {
    #[inline]
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        let usage = &walk.domain.fields[self.0].usage;
        let span = walk.span(self.0, 1, 1)?;
        walk.single(&span)?;
        usage.variable.into_iter().for_each(|own| walk.items.push(own, || Item::Value(span.start)));
        if walk.mode != Mode::Trust {
            for (sum, term) in &usage.terms {
                walk.sums[*sum] += walk.whole(term)?;
            }
        }
        Some(())
    }
}
