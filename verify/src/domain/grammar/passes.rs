//! `prev` and `before` may name a field that is declared later, or whose bounds they are in. So a
//! declaration with those is resolved again and again, each time with the extents of the pass before.

use itertools::izip;

use super::recalls::Described;
use super::resolve::{Resolved, Resolver};
use super::syntax::ItemSyntax;
use crate::domain::shape::Record;
use crate::lang::SourceError;

/// Values that double in each row have outgrown a field after so many.
const MAX_PASSES: i128 = 130;
const UNSETTLED: &str =
    "these values grow ever faster from row to row; limit them, as in `min(…, 1e9)`";

#[derive(Clone, Default)]
pub enum Pass {
    /// It ends at the first recall.
    #[default]
    Plain,
    /// It only finds out what the variables are, and leaves out the conditions.
    Survey,
    After(Vec<Described>),
}

type Settled<'s> = (Record, Resolver<'s>);

/// `reserved` is the number of fields that are set aside for recalls. It grows until it is enough.
fn run<'s>(
    spec: &'s str,
    items: &[ItemSyntax<'s>],
    pass: &Pass,
    reserved: &mut usize,
) -> Resolved<Settled<'s>> {
    loop {
        let mut resolver = Resolver::new(spec, pass.clone(), *reserved);
        let shape = resolver.record(items);
        if resolver.recalls.len() <= *reserved {
            let shape = shape?;
            return resolver.link_recalls().map(|()| (shape, resolver));
        }
        *reserved += 1;
    }
}

pub fn settle<'s>(spec: &'s str, items: &[ItemSyntax<'s>]) -> Resolved<Settled<'s>> {
    let mut plain = Resolver::new(spec, Pass::Plain, 0);
    let shape = plain.record(items);
    if plain.recalls.is_empty() {
        return Ok((shape?, plain));
    }

    let (mut reserved, mut last_growth) = (0, Vec::new());
    let mut before = run(spec, items, &Pass::Survey, &mut reserved)?.1.all_described();
    for passes in 1..=MAX_PASSES {
        let outcome = run(spec, items, &Pass::After(before.clone()), &mut reserved)?;
        let mut after = outcome.1.all_described();
        let rows = after.iter().map(|own| own.rows).max().unwrap_or(0);
        let growth: Vec<_> =
            izip!(&before, &after).map(|(old, new)| new.growth_since(old)).collect();
        // Each pass covers one more row, and a field that is one of a list may lag a pass behind it.
        if growth.iter().all(|own| *own == Some([0; 2])) || passes > rows + after.len() as i128 {
            return Ok(outcome);
        }
        // Steady growth is taken to go on. A walk checks that it does, and doubts the domain if not.
        if growth == last_growth && growth.iter().all(Option::is_some) {
            izip!(&mut after, growth.into_iter().flatten()).for_each(|(own, step)| own.grow(step));
            return run(spec, items, &Pass::After(after), &mut reserved);
        }
        (before, last_growth) = (after, growth);
    }
    Err(SourceError::at(spec, plain.recalls[0].name, UNSETTLED))
}
