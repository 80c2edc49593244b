//! The parts of a condition that no shape meets by construction. They are compiled as equations.

use std::ops::Range;

use itertools::Itertools;
use winnow::stream::Offset;

use super::advice;
use super::resolve::{Resolved, Resolver};
use super::syntax::{Written, listed_before, name_of};
use crate::domain::shape::{Condition, ConditionOperand, Fold};
use crate::domain::{Field, Role, binding};
use crate::lang::syntax::{Node, NodeKind, spaced_tokens};
use crate::lang::{self, InputVariable, SourceError};

/// A part of a condition that is about earlier rows, with the recall that answers it and what is compiled in its place.
struct Replacement {
    part: Range<usize>,
    number: usize,
    text: String,
}

fn uses(node: &Node, name: &str) -> bool {
    node.contains(&|node| name_of(node) == Some(name))
}

/// The part of a text from the name of a call up to the first `sign` among its own arguments or after them.
fn call_up_to(text: &str, name: &str, sign: &str) -> Range<usize> {
    let (start, mut depth) = (name.offset_from(&text), 0);
    let last = spaced_tokens(&text[start..]).map(|(.., token)| token).find(|&token| {
        let is_last = depth == 1 && token == sign;
        depth += i32::from(token == "(") - i32::from(token == ")");
        is_last
    });
    start..last.map_or(text.len(), |last| last.offset_from(&text) + 1)
}

impl<'s> Resolver<'s> {
    /// Appends the replacements within a node.
    fn replacements(
        &mut self,
        text: &str,
        node: &Node<'s>,
        all: &mut Vec<Replacement>,
    ) -> Resolved {
        let is_previous = matches!(node.kind, NodeKind::Call("prev"));
        let listed = if is_previous { name_of(&node.parts[0]) } else { listed_before(node) };
        let number = match (self.recalled(node), listed) {
            (Some(number), _) => number,
            (None, Some(name)) => {
                self.recall_list(name, node.place, Fold::List, self.described(name)?.rows)?
            }
            (None, None) => {
                return node.parts.iter().try_for_each(|part| self.replacements(text, part, all));
            }
        };
        let name = self.fields[number].name.clone();
        if !is_previous || self.recalls[number].recall.fold == Fold::Last {
            all.push(Replacement { part: call_up_to(text, node.place, ")"), number, text: name });
            return Ok(());
        }
        let last = format!("({name}[len({name}) - 1] if len({name}) > 0 else ");
        all.push(Replacement { part: call_up_to(text, node.place, ","), number, text: last });
        self.replacements(text, &node.parts[1], all)
    }

    pub fn searched(
        &mut self,
        written @ Written { text, node }: &Written<'s>,
    ) -> Resolved<Condition> {
        let mut replacements = Vec::new();
        self.replacements(text, node, &mut replacements)?;
        replacements.sort_by_key(|own| own.part.start);
        let mut source = text.to_string();
        replacements.iter().rev().for_each(|own| source.replace_range(own.part.clone(), &own.text));

        let mut named = self.visible.clone();
        named.retain(|&own| uses(node, &self.variables[own].name));
        let (mut variables, mut operands) = (Vec::new(), Vec::new());
        for &own in &named {
            variables.push(binding::variable(&self.variables[own]));
            operands.push(ConditionOperand::Variable(own));
        }
        let indices =
            self.singles.iter().copied().filter(|&at| self.fields[at].usage.role == Role::Index);
        for at in indices.chain(replacements.iter().map(|own| own.number)) {
            let list = self.recalls.get(at).filter(|own| own.recall.fold == Fold::List);
            let extent = list.map_or(Ok(self.fields[at].extent), |own| {
                self.described(own.name).map(|of| of.like.extent)
            })?;
            let is_whole = extent.whole().is_some() || extent.grid.is_letters();
            variables.push(InputVariable {
                name: &self.fields[at].name,
                is_whole,
                is_sequence: list.is_some(),
            });
            operands.push(if list.is_some() {
                ConditionOperand::List(at)
            } else {
                ConditionOperand::Index(at)
            });
        }
        let code = lang::compile(&format!("({source})"), &variables).map_err(|error| {
            let unreplaced = |offset: usize, own: &Replacement| match offset
                .checked_sub(own.part.start + own.text.len())
            {
                Some(after) => own.part.end + after,
                None => offset.min(own.part.start),
            };
            let offset = replacements.iter().fold(error.offset.saturating_sub(1), unreplaced);
            SourceError::new(
                self.spec,
                text.offset_from(&self.spec) + offset.min(text.len()),
                error.cause,
            )
        })?;

        let each = self.array_of_all(node).and_then(|at| {
            let variable = self.fields[at].usage.variable?;
            Some((named.iter().position(|&own| own == variable)?, at))
        });
        self.hinder_rows();
        for &variable in &named {
            self.watch(variable);
            let Field { lengths, usage, .. } =
                self.fields[self.variables[variable].fields[0]].clone();
            let rows = usage.scopes.into_iter().flat_map(|scope| scope.rows);
            rows.chain(lengths).collect_vec().iter().for_each(|length| self.hinder(length));
        }
        self.outline.advice = self.outline.advice.take().or_else(|| advice::of(node));
        Ok(Condition::new(written.line(), code, operands, each))
    }

    /// Returns the field x of `all(… for v in x)`, if the condition names x nowhere else.
    fn array_of_all(&self, node: &Node) -> Option<usize> {
        let (NodeKind::Call("all"), [each]) = (&node.kind, &node.parts[..]) else { return None };
        let Node { kind: NodeKind::Comprehension, parts, .. } = each else { return None };
        let at = self.only_field(&parts[1].parts[0])?;
        let Field { name, lengths, usage, .. } = &self.fields[at];
        let is_row = lengths.len() == 1 && usage.scopes.len() == self.scopes.len();
        let is_alone = parts.iter().enumerate().all(|(nth, part)| nth == 1 || !uses(part, name));
        (matches!(parts[1].kind, NodeKind::For(_)) && is_row && is_alone).then_some(at)
    }
}
