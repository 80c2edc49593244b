//! The input grammar: `n:1..100; x[n]:-1e9..1e9`.

mod advice;
mod big_integers;
mod bounds;
mod conditions;
mod groups;
mod layout;
mod members;
mod passes;
mod recalls;
mod resolve;
mod rooms;
mod rules;
mod searched;
mod syntax;

use std::str::FromStr;

use itertools::Itertools;
use syntax::{Declaration, ItemSyntax};

use super::{Case, Domain, Field, Grid};
use crate::lang::SourceError;

const ONLY_FIELDS: &str = "this can only replace fields, one by one, and add a `where`";

impl FromStr for Domain {
    type Err = SourceError;

    fn from_str(spec: &str) -> Result<Self, SourceError> {
        Self::declare(spec, &syntax::parse(spec)?)
    }
}

/// All the declarations among these items, with those in groups and alternatives.
fn declarations<'a, 's>(items: &'a mut [ItemSyntax<'s>]) -> Vec<&'a mut Declaration<'s>> {
    let own = |item: &'a mut ItemSyntax<'s>| match item {
        ItemSyntax::Field(declaration) => vec![declaration],
        ItemSyntax::Group(group) => {
            group.alternatives.iter_mut().flat_map(|items| declarations(items)).collect()
        }
        _ => Vec::new(),
    };
    items.iter_mut().flat_map(own).collect()
}

impl Domain {
    /// A condition that has no meaning mostly shows that on the first few small cases.
    fn declare(spec: &str, items: &[ItemSyntax]) -> Result<Self, SourceError> {
        let domain = resolve::domain(spec, items)?;
        let short = domain.shortened(1000);
        for step in (0..3).filter(|_| domain.has_conditions()) {
            short.build_in(&mut Case::new(), None, |span, _| {
                Some(span.range.clamp(span.range.simplest() + step))
            });
        }
        let place = spec.find("where").unwrap_or(0);
        domain.doubt().map_or(Ok(()), |doubt| Err(SourceError::new(spec, place, doubt)))?;
        Ok(domain)
    }

    /// This domain with the fields that `spec` names replaced. They keep their rules, and its conditions
    /// are added. If there are
    /// `limits`, each must keep its lengths, and to the values that its namesake there allows.
    pub fn replacing(&self, spec: &str, limits: Option<&Domain>) -> Result<Self, SourceError> {
        let new_items = syntax::parse(spec)?;
        let conditions = new_items.iter().filter_map(|item| {
            if let ItemSyntax::Where(condition) = item { Some(condition.line()) } else { None }
        });
        let own_spec = [self.to_string()].into_iter().chain(conditions).join(" where ");
        let (mut items, mut replaced) = (syntax::parse(&own_spec)?, Vec::new());
        for item in new_items {
            let mut new = match item {
                ItemSyntax::Field(new) => new,
                ItemSyntax::Line | ItemSyntax::Where(_) => continue,
                _ => return Err(SourceError::new(spec, 0, ONLY_FIELDS)),
            };
            let mut all = declarations(&mut items);
            let names = all.iter().map(|old| old.name).unique().join(", ");
            all.retain(|old| old.name == new.name);
            let old = match &mut all[..] {
                [_] if replaced.contains(&new.name) => {
                    return Err(new.error("this field is declared twice"));
                }
                [old] => old,
                [] => return Err(new.error(format!("the problem's fields are {names}"))),
                _ => return Err(new.error("several alternatives have this name")),
            };
            replaced.push(new.name);
            new.rules.retain(|rule| old.rules.iter().all(|own| own.name != rule.name));
            new.rules.splice(0..0, std::mem::take(&mut old.rules));
            **old = new;
        }

        let domain = Self::declare(&own_spec, &items)?;
        let layout = |field: &Field| (field.usage.scopes.len(), field.lengths.clone());
        for (name, limits) in replaced.into_iter().cartesian_product(limits) {
            let named = [&domain, limits].map(|all| all.fields.iter().find(|own| own.name == name));
            let [Some(field), Some(limit)] = named else { continue };
            let grid_fits = match (field.extent.grid, limit.extent.grid) {
                (Grid::Places(own), Grid::Places(most)) => own <= most,
                (Grid::Places(_), Grid::Floats(_)) => true,
                (Grid::Floats(own), Grid::Floats(most)) => own == most,
                _ => false,
            };
            let is_as_long = domain.fields.iter().map(layout).eq(limits.fields.iter().map(layout));
            let (own, most) = (field.hull(), limit.hull());
            if !(grid_fits && is_as_long && most.low <= own.low && own.high <= most.high) {
                return Err(SourceError::at(spec, name, format!("this must stay within {limit}")));
            }
        }
        Ok(domain)
    }
}
