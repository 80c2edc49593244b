//! One of several alternatives.

use super::{Record, Reductions, Scalar, Shape, Walk};
use crate::domain::{Item, LaidOut};

#[derive(Debug)]
pub struct Choice {
    /// The number of the alternative, which is a value of the case but is not written.
    pub number: Scalar,
    /// Each alternative, with the variables that only the others have.
    pub alternatives: Vec<(Record, Vec<usize>)>,
}

impl Shape for Choice {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        self.number.walk(walk)?;
        let (record, absent) = self.alternatives.get(walk.known[self.number.0].units() as usize)?;
        absent.iter().for_each(|&variable| walk.items.push(variable, || Item::Absent));
        record.walk(walk)
    }

    fn reductions<'a>(&'a self, from: &'a LaidOut, size: usize) -> Reductions<'a> {
        let records = self.alternatives.iter().map(|(record, _)| record);
        Box::new(records.flat_map(move |record| record.reductions(from, size)))
    }
}
