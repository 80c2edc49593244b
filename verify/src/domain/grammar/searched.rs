//! The parts of a condition that no shape meets by construction. They are compiled as equations.

use std::ops::Range;

use itertools::Itertools;
use winnow::stream::Offset;

use super::advice;
use super::recalls::{Described, innermost_group};
use super::resolve::{Resolved, Resolver};
use super::syntax::{Written, listed_before, name_of};
use crate::domain::shape::{Condition, ConditionOperand, Fold};
use crate::domain::{Field, Level, Role, binding};
use crate::lang::syntax::{Node, NodeKind, spaced_tokens};
use crate::lang::{self, InputVariable, SourceError};

/// A part of a condition that is about earlier rows, with the recall that answers it and what is compiled in its place.
struct Replacement {
    part: Range<usize>,
    number: usize,
    operand: ConditionOperand,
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
    /// `u in s` or `u not in before(x)`, in a row, is looked up in a table. That takes a field of one
    /// value, and a list of the same kind of value.
    fn membership(&mut self, text: &str, node: &Node<'s>) -> Option<Replacement> {
        let (NodeKind::Compare(relations), [own, list]) = (&node.kind, &node.parts[..]) else {
            return None;
        };
        let (name, earlier) = (name_of(own)?, listed_before(list));
        let (start, list_start) = (name.offset_from(&text), list.place.offset_from(&text));
        let between = text.get(start + name.len()..list_start)?.split_whitespace().join(" ");
        (relations.len() == 1 && ["in", "not in"].contains(&&*between) && !self.scopes.is_empty())
            .then_some(())?;

        let kind = |of: &Described| {
            let Field { extent, usage, .. } = &of.like;
            let is_plain = of.variable.words.is_empty() && extent.grid.width().is_none();
            is_plain.then_some((extent.grid.is_letters(), of.like.is_word(), usage.big.is_some()))
        };
        let is_always_there =
            |of: &Described| of.variable.levels.iter().all(|level| matches!(level, Level::List(_)));
        let of = self.describe(&self.variables[self.variable(name)?]);
        let (field, own_kind @ (_, is_word, is_big)) =
            (*of.variable.fields.iter().exactly_one().ok()?, kind(&of)?);
        (is_always_there(&of) && of.variable.levels.len() == usize::from(is_word && !is_big))
            .then_some(())?;

        let source = earlier.or(name_of(list))?;
        let mut listed = self.described(source).ok()?;
        let (number, end) = if earlier.is_some() {
            (kind(&listed) == Some(own_kind)).then_some(())?;
            (
                self.recall_list(source, source, Fold::Set, listed.rows).ok()?,
                call_up_to(text, list.place, ")").end,
            )
        } else {
            let number;
            (number, _, listed.like) = self.complete_list(source).ok()?;
            (kind(&listed) == Some(own_kind) && is_always_there(&listed)).then_some(())?;
            (number, list_start + source.len())
        };
        let text = format!("({} == {})", self.fields[number].name, u8::from(between == "in"));
        Some(Replacement {
            part: start..end,
            number,
            operand: ConditionOperand::IsIn(field, number),
            text,
        })
    }

    /// Appends the replacements within a node. In a comprehension, a name may be no field.
    fn replacements(
        &mut self,
        text: &str,
        node: &Node<'s>,
        mut names_fields: bool,
        all: &mut Vec<Replacement>,
    ) -> Resolved {
        names_fields &= !matches!(node.kind, NodeKind::Comprehension);
        if let Some(replacement) = names_fields.then(|| self.membership(text, node)).flatten() {
            all.push(replacement);
            return Ok(());
        }
        let is_previous = matches!(node.kind, NodeKind::Call("prev"));
        let listed = if is_previous { name_of(&node.parts[0]) } else { listed_before(node) };
        let number = match (self.recalled(node), listed) {
            (Some(number), _) => number,
            (None, Some(name)) => {
                self.recall_list(name, node.place, Fold::List, self.described(name)?.rows)?
            }
            (None, None) => {
                return node
                    .parts
                    .iter()
                    .try_for_each(|part| self.replacements(text, part, names_fields, all));
            }
        };
        let name = self.fields[number].name.clone();
        let is_list = self.recalls[number].recall.fold == Fold::List;
        let operand =
            if is_list { ConditionOperand::List(number) } else { ConditionOperand::Index(number) };
        if !is_previous || !is_list {
            all.push(Replacement {
                part: call_up_to(text, node.place, ")"),
                number,
                operand,
                text: name,
            });
            return Ok(());
        }
        let last = format!("({name}[len({name}) - 1] if len({name}) > 0 else ");
        all.push(Replacement {
            part: call_up_to(text, node.place, ","),
            number,
            operand,
            text: last,
        });
        self.replacements(text, &node.parts[1], names_fields, all)
    }

    pub fn searched(
        &mut self,
        written @ Written { text, node }: &Written<'s>,
    ) -> Resolved<Condition> {
        let mut replacements = Vec::new();
        self.replacements(text, node, true, &mut replacements)?;
        replacements.sort_by_key(|own| own.part.start);
        let mut source = text.to_string();
        replacements.iter().rev().for_each(|own| source.replace_range(own.part.clone(), &own.text));

        let mut named = self.visible.clone();
        named.retain(|&own| uses(node, &self.variables[own].name));
        let (mut variables, mut operands) = (Vec::new(), Vec::new());
        for &own in &named {
            variables.push(binding::variable(&self.variables[own]));
            let group = innermost_group(&self.scopes).map(|group| group.id);
            let is_inside = |&at: &usize| {
                self.fields[at].usage.scopes.iter().any(|scope| Some(scope.id) == group)
            };
            let is_steady = group.is_some()
                && self.variables[own].dimensions() > 0
                && !self.variables[own].fields.iter().any(is_inside);
            operands.push(if is_steady {
                ConditionOperand::Steady(own)
            } else {
                ConditionOperand::Variable(own)
            });
        }
        let indices =
            self.singles.iter().copied().filter(|&at| self.fields[at].usage.role == Role::Index);
        let indices = indices.map(|at| (at, ConditionOperand::Index(at)));
        for (at, operand) in indices.chain(replacements.iter().map(|own| (own.number, own.operand)))
        {
            let is_sequence = matches!(operand, ConditionOperand::List(_));
            let extent = if is_sequence {
                self.described(self.recalls[at].name)?.like.extent
            } else {
                self.fields[at].extent
            };
            let is_whole = extent.whole().is_some() || extent.grid.is_letters();
            variables.push(InputVariable { name: &self.fields[at].name, is_whole, is_sequence });
            operands.push(operand);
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
