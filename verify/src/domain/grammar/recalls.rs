//! `prev` and `before`: each use gets one of the first fields, whose number the walk keeps up to date.

use std::cmp::Ordering;

use itertools::Itertools;
use rug::Rational;

use super::bounds::{MAX_FIELD_DIGITS, field_over};
use super::passes::Pass;
use super::resolve::{Resolved, Resolver};
use super::syntax::{listed_before, name_of};
use crate::domain::bound::{Expr, Hull};
use crate::domain::field::Scope;
use crate::domain::shape::{Fold, Recall};
use crate::domain::{Decimal, Field, Grid, Level, MAX_VALUES, Range, Role, Variable};
use crate::lang::syntax::{Node, NodeKind};

/// A variable as a pass has found it.
#[derive(Clone)]
pub struct Described {
    pub variable: Variable,
    /// A field with all its values, and written as they are.
    pub like: Field,
    /// The most rows of the innermost group around it.
    pub rows: i128,
}

/// A recall whose variable is known only by its name so far.
pub struct PendingRecall<'s> {
    pub name: &'s str,
    /// What asks for it. Only the address counts.
    pub place: &'s str,
    pub recall: Recall,
    /// Whether the list is complete where it is used. Then `recall` says where it comes from already.
    pub is_complete: bool,
}

/// The field of a recall that is not worked out yet.
pub fn blank_field() -> Field {
    let mut field = field_over("", Range { grid: Grid::Places(0), low: 0, high: 0 });
    field.usage.role = Role::Index;
    field
}

pub fn innermost_group(scopes: &[Scope]) -> Option<&Scope> {
    scopes.iter().rfind(|scope| scope.rows.is_some())
}

impl Described {
    /// How far each end has moved out. `None` if it has become another kind of value.
    pub fn growth_since(&self, old: &Self) -> Option<[i128; 2]> {
        let (old, new) = (old.like.extent, self.like.extent);
        (old.grid == new.grid).then(|| [(old.low - new.low).max(0), (new.high - old.high).max(0)])
    }

    pub fn grow(&mut self, step: [i128; 2]) {
        let [down, up] = step.map(|step| step.saturating_mul(self.rows).min(i128::MAX / 4));
        (self.like.extent.low, self.like.extent.high) =
            (self.like.extent.low - down, self.like.extent.high + up);
    }

    fn is_number(&self) -> bool {
        matches!(self.like.extent.grid, Grid::Places(_)) && self.variable.words.is_empty()
    }

    /// The values that equations take to equal this constant.
    fn equal_to(&self, constant: &Node) -> Option<Vec<Decimal>> {
        let (text, number) = match (&constant.kind, &constant.parts[..]) {
            (NodeKind::Text(text), _) => (Some(text.as_str()), None),
            (NodeKind::Number(number, _), _) => (None, Some(number.clone())),
            (NodeKind::Negate, [Node { kind: NodeKind::Number(number, _), .. }]) => {
                (None, Some(-number.clone()))
            }
            _ => return None,
        };
        let (Variable { words, .. }, grid) = (&self.variable, self.like.extent.grid);
        let opens = |&nth: &Decimal| match words[nth.whole::<usize>()].parse::<i64>() {
            Ok(whole) => number.as_ref().is_some_and(|number| *number == whole),
            Err(_) => text == Some(self.variable.word(nth)),
        };
        Some(match grid {
            _ if self.like.is_array() => return None,
            _ if !words.is_empty() => {
                (0..words.len() as i128).map(Decimal::from).filter(opens).collect()
            }
            Grid::Letters(_) => vec![u32::from(text?.chars().exactly_one().ok()?).into()],
            Grid::Places(_) => {
                let nearest = grid.value(grid.nearest(number.as_ref()?));
                Vec::from_iter((Some(nearest.to_rational()) == number).then_some(nearest))
            }
            Grid::Floats(_) => return None,
        })
    }
}

impl<'s> Resolver<'s> {
    /// The most that a count can be.
    pub fn most(&self, count: &Expr) -> i128 {
        count.ends(&self.fields).map_or(MAX_VALUES as i128, |[_, most]| most.max(0))
    }

    pub fn describe(&self, variable: &Variable) -> Described {
        let field = &self.fields[variable.fields[0]];
        let rows = innermost_group(&field.usage.scopes).and_then(|group| group.rows.as_ref());

        let like = Field { extent: variable.extent, ..field.like().clone() };
        Described { variable: variable.clone(), like, rows: rows.map_or(0, |rows| self.most(rows)) }
    }

    pub fn all_described(&self) -> Vec<Described> {
        self.variables.iter().map(|variable| self.describe(variable)).collect()
    }

    /// A variable that may be declared later. A survey takes such a one for the number 0.
    pub fn described(&self, name: &'s str) -> Resolved<Described> {
        let Pass::After(all) = &self.pass else {
            let own =
                self.variables.iter().find(|own| own.name == name).map(|own| self.describe(own));
            let like = blank_field();
            return Ok(own.unwrap_or(Described {
                variable: Variable::new(name, &like, Vec::new()),
                like,
                rows: 1,
            }));
        };
        let found = all.iter().find(|own| own.variable.name == name);
        found.cloned().ok_or_else(|| self.error(name, format!("no field is named {name}")))
    }

    /// The field of the number that this part of an expression recalls, if it does.
    pub fn recalled(&self, node: &Node) -> Option<usize> {
        let is_it = |own: &PendingRecall| {
            own.place.as_ptr() == node.place.as_ptr() && own.recall.fold != Fold::List
        };
        self.recalls.iter().position(is_it).filter(|_| matches!(node.kind, NodeKind::Call(_)))
    }

    /// Sets up each number that an expression recalls.
    pub fn recall_numbers(&mut self, node: &Node<'s>) -> Resolved {
        let NodeKind::Call(call) = node.kind else {
            return node.parts.iter().try_for_each(|part| self.recall_numbers(part));
        };
        let cause = "say what the first row takes in its place, as in `prev(x, 0)`";
        let name =
            node.parts.first().and_then(if call == "prev" { name_of } else { listed_before });
        self.ensure(
            call != "prev" || (name.is_some() && node.parts.len() == 2),
            node.place,
            cause,
        )?;
        let cause = "this takes the name of one field, as in `before(x)`";
        self.ensure(call != "before" || listed_before(node).is_some(), node.place, cause)?;
        let Some(name) = name.filter(|_| self.recalled(node).is_none()) else {
            return node.parts.iter().try_for_each(|part| self.recall_numbers(part));
        };

        let (of, second) = (self.described(name)?, node.parts.get(1));
        let fold = match (call, node.parts.len()) {
            ("len", 1) => Fold::Count(None),
            ("count", 2) if let Some(wanted) = of.equal_to(&node.parts[1]) => {
                Fold::Count(Some(wanted))
            }
            ("prev", 2) if of.is_number() => Fold::Last,
            ("sum", 1) if of.is_number() => Fold::Sum,
            ("min", 2) if of.is_number() => Fold::Extreme(Ordering::Less),
            ("max", 2) if of.is_number() => Fold::Extreme(Ordering::Greater),
            _ => return node.parts.iter().try_for_each(|part| self.recall_numbers(part)),
        };
        let (start, places) = match second.filter(|_| matches!(fold, Fold::Last | Fold::Extreme(_)))
        {
            Some(start) => self.expression(start, start.place, &|_| None)?,
            None => (Expr::whole(0), 0),
        };
        let cause = "the value for the first row must be a whole or decimal number";
        self.ensure(!start.divides() && !self.names_big(&start), node.place, cause)?;
        let first = start
            .hull(&|at| self.fields[at].hull())
            .map_err(|cause| self.error(node.place, cause))?;
        let own = of.like.hull();
        let (hull, own_places) = match (&fold, of.like.extent.grid) {
            (Fold::Sum, Grid::Places(places)) => {
                (Hull { low: own.low * of.rows, high: own.high * of.rows }, places)
            }
            (Fold::Last | Fold::Extreme(_), Grid::Places(places)) => (own, places),
            _ => (Hull { low: Rational::new(), high: of.rows.into() }, 0),
        };
        let (hull, places) = (
            Hull { low: hull.low.min(first.low), high: hull.high.max(first.high) },
            places.max(own_places),
        );
        let cause = format!(
            "this could have more than {MAX_FIELD_DIGITS} digits; limit {name}, as in `min(…, 1e18)`"
        );
        self.ensure(
            places < MAX_FIELD_DIGITS && hull.fits(places, MAX_FIELD_DIGITS),
            node.place,
            &cause,
        )?;
        let extent = Range::between(Grid::Places(places), &hull.low, &hull.high)
            .ok_or_else(|| self.error(name, cause))?;
        let number = self.add_recall(name, node.place, fold, start, extent)?;
        // After its group, a name recalls all the rows.
        let variable = self.variable(name).map(|own| &self.variables[own]);
        if let Some((first, group)) =
            variable.and_then(|own| Some((own.fields[0], self.closed_group(own)?)))
        {
            let is_outside = |&at: &usize| at < first && self.fields[at].is_single();
            let cause = "the value for no rows can name only fields from before the rows";
            self.ensure(
                self.recalls[number].recall.start.fields().iter().all(is_outside),
                node.place,
                cause,
            )?;
            self.complete_recall(number, first, Some(group));
        }
        Ok(())
    }

    /// The group that has one number or word of this variable in each row, if all its rows lie behind.
    pub fn closed_group(&self, variable: &Variable) -> Option<usize> {
        let field = &self.fields[variable.fields[0]];
        let id = innermost_group(&field.usage.scopes)?.id;
        (variable.levels.first() == Some(&Level::List(id))
            && (field.is_word() || !field.is_array()))
        .then_some(id)
    }

    /// Notes that a recall is of this field's closed group, or else of its array, so that it changes no more.
    pub fn complete_recall(&mut self, number: usize, field: usize, group: Option<usize>) {
        let scopes =
            self.fields[field].usage.scopes.iter().take_while(|scope| Some(scope.id) != group);
        self.fields[number].usage.scopes = scopes.cloned().collect();
        (self.recalls[number].is_complete, self.recalls[number].recall.group) = (true, group);
    }

    /// Whether this field is a recall whose number is the same all through the open scopes.
    pub fn is_settled(&self, field: usize) -> bool {
        let is_complete = self.recalls.get(field).is_some_and(|own| own.is_complete);
        let is_open = |scope: &Scope| self.scopes.iter().any(|open| open.id == scope.id);
        is_complete && self.fields[field].usage.scopes.iter().all(is_open)
    }

    /// Sets up a recall of the values of a name, of which there are at most so many.
    pub fn recall_list(
        &mut self,
        name: &'s str,
        place: &'s str,
        fold: Fold,
        most: i128,
    ) -> Resolved<usize> {
        self.add_recall(
            name,
            place,
            fold,
            Expr::whole(0),
            Range { grid: Grid::Places(0), low: 0, high: most },
        )
    }

    fn add_recall(
        &mut self,
        name: &'s str,
        place: &'s str,
        fold: Fold,
        start: Expr,
        extent: Range,
    ) -> Resolved<usize> {
        let number = self.recalls.len();
        let recall = Recall { group: None, fields: Vec::new(), fold, start, extent };
        self.recalls.push(PendingRecall { name, place, recall, is_complete: false });
        self.ensure(
            number < self.reserved,
            place,
            "the pass is run again with another field for this",
        )?;
        self.fields[number] = field_over(&format!("_earlier{number}"), extent);
        (self.fields[number].usage.role, self.fields[number].usage.scopes) =
            (Role::Index, self.scopes.clone());
        self.outline.has_rules = true;
        self.hinder_rows();
        Ok(number)
    }

    /// Finds the fields and the group of each recall, now that all are declared.
    pub fn link_recalls(&mut self) -> Resolved {
        for (number, pending) in std::mem::take(&mut self.recalls).into_iter().enumerate() {
            let PendingRecall { name, place, mut recall, is_complete } = pending;
            let variable = self.variables.iter().find(|own| own.name == name);
            recall.fields = variable
                .ok_or_else(|| self.error(name, format!("no field is named {name}")))?
                .fields
                .clone();
            if !is_complete {
                let field = &self.fields[recall.fields[0]];
                let group_of = |&at: &usize| {
                    innermost_group(&self.fields[at].usage.scopes).map(|group| group.id)
                };
                recall.group = recall.fields.iter().map(group_of).all_equal_value().ok().flatten();
                let is_inside = |at: usize| {
                    self.fields[at].usage.scopes.iter().any(|own| Some(own.id) == recall.group)
                };
                let cause = format!(
                    "{name} must be one number or word of each row, in a group around this or before it"
                );
                self.ensure(
                    is_inside(number) && (field.is_word() || !field.is_array()),
                    place,
                    cause,
                )?;
                let cause = "the value for the first row can name only fields from before the rows";
                self.ensure(!recall.start.fields().into_iter().any(is_inside), place, cause)?;
            }
            self.drive([recall.fields.clone(), recall.start.fields()].concat());
            self.outline.recalls.push(recall);
        }
        Ok(())
    }
}
