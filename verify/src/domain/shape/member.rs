//! One of the elements of an earlier list. The case holds its place in that list.

use super::order::packed;
use super::{Mark, Shape, Walk};

/// A value of the field at this position.
#[derive(Debug)]
pub struct Member(pub usize);

impl Shape for Member {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        let field = &walk.domain.fields[self.0];
        let member = field.usage.member.as_ref()?;
        if let Some(values) = walk.visitor.member(field) {
            let place = walk.place_in(member.list, &packed(&values));
            walk.ensure(place.is_some(), &member.rule)?;
            walk.proposed.push(place? as i128);
        }
        let span = walk.span(self.0, 1, 1)?;
        walk.single(&span)?;
        let list = &walk.lists[member.list].items;
        let positions = list.get(walk.known[self.0].units() as usize)?.clone();
        walk.items.push(field.usage.variable?, || member.like.item(positions.clone()));
        walk.visitor.mark(Mark::Member(&member.like, positions))
    }
}
