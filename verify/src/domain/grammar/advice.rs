//! The rule or bound that would say a condition better, going by how the condition is written.

use super::syntax::{listed_before, name_of};
use crate::lang::syntax::{Node, NodeKind};
use crate::lang::{Operator, Relation};

/// The x of `x[…]`, with the index.
fn element<'n, 's>(node: &'n Node<'s>) -> Option<(&'s str, &'n Node<'s>)> {
    let (NodeKind::Index, [list, index]) = (&node.kind, &node.parts[..]) else { return None };
    Some((name_of(list)?, index))
}

fn of_part(node: &Node) -> Option<String> {
    let is_neighbour = |index: &Node| {
        let is_one = |part: &Node| matches!(&part.kind, NodeKind::Number(one, _) if *one == 1);
        let is_step = matches!(index.kind, NodeKind::Binary(Operator::Add | Operator::Subtract));
        is_step && is_one(&index.parts[1])
    };
    let distinct =
        |name| format!("the rule `distinct` after an array, or `distinct({name})` after a group,");
    let (NodeKind::Compare(relations), [a, b, ..]) = (&node.kind, &node.parts[..]) else {
        return None;
    };
    let neighbour = node.find(&|part| element(part).is_some_and(|(_, index)| is_neighbour(index)));
    match (relations[0], &a.kind) {
        _ if let Some((name, _)) = neighbour.and_then(element) => {
            Some(format!("`prev({name}, 0)`, in a bound or in a condition on each row,"))
        }
        (Relation::Unequal, _) if element(a)?.0 == element(b)?.0 => Some(distinct(element(a)?.0)),
        (Relation::Equal | Relation::AtMost, NodeKind::Call("count")) if b.place == "1" => {
            name_of(a.parts.first()?).map(distinct)
        }
        (Relation::NotIn, _) => listed_before(b).map(distinct),
        (Relation::In, NodeKind::Name(name)) => {
            let list = listed_before(b).map(|list| format!("before({list})"));
            Some(format!("`{name}:{}`", list.as_deref().or(name_of(b))?))
        }
        _ => None,
    }
}

fn first_within(node: &Node) -> Option<String> {
    // One interval ends before the other begins, or the other way round.
    let is_apart = |part: &Node| match (&part.kind, &part.parts[..]) {
        (NodeKind::Compare(relations), [a, b]) => {
            matches!(relations[0], Relation::Less | Relation::Greater)
                && [a, b].iter().any(|side| matches!(side.kind, NodeKind::Index))
        }
        _ => false,
    };
    if matches!(node.kind, NodeKind::Or)
        && node.parts.iter().all(|part| part.contains(&is_apart))
        && is_apart(&node.parts[1])
    {
        return Some("the rule `disjoint(l, r)`, after a group of intervals,".into());
    }
    node.parts.iter().rev().find_map(first_within).or_else(|| of_part(node))
}

/// No rule is about the cells of a grid.
pub fn of(condition: &Node) -> Option<String> {
    let is_cell = |node: &Node| {
        matches!(node.kind, NodeKind::Index | NodeKind::Slice)
            && matches!(node.parts[0].kind, NodeKind::Index)
    };
    first_within(condition).filter(|_| !condition.contains(&is_cell))
}
