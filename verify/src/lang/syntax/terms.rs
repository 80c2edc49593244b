//! The parts of equations that have a value on every case, as text. A map may divide by those.

use itertools::Itertools;

use super::{Node, NodeKind, equations};
use crate::lang::InputVariable;
use crate::lang::Operator::{Add, Divide, FloorDivide, Modulo, Multiply, Power, Subtract};

const LONGEST: usize = 44;
const MAX_EXPONENT: u8 = 8;

/// How tightly a text binds.
const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const ATOM: u8 = 2;

/// The terms that name a field and do some arithmetic, and the differences of the sides of
/// comparisons, which have ` ~ ` between those sides.
pub fn total_terms(source: &str, variables: &[InputVariable]) -> Vec<String> {
    let (definitions, mut terms) = (equations(source).unwrap_or_default(), Vec::new());
    let mut waiting = definitions.iter().map(|definition| &definition.body).collect_vec();
    while let Some(node) = waiting.pop() {
        let text = |node: &Node| Some(written(node, variables)?.0);
        let names_field =
            |node: &Node| node.contains(&|node| matches!(node.kind, NodeKind::Name(_)));
        match node.kind {
            NodeKind::Compare(_) => {
                let sides = node
                    .parts
                    .iter()
                    .tuple_windows()
                    .filter(|(a, b)| names_field(a) && names_field(b));
                terms.extend(
                    sides.filter_map(|(a, b)| Some(format!("{} ~ {}", text(a)?, text(b)?))),
                );
            }
            NodeKind::Binary(_) | NodeKind::Call(_) if names_field(node) => {
                terms.extend(text(node))
            }
            _ => {}
        }
        waiting.extend(node.parts.iter().rev());
    }
    terms.into_iter().unique().collect()
}

/// `None` if the node is long, or may have no value.
fn written(node: &Node, variables: &[InputVariable]) -> Option<(String, u8)> {
    let part = |nth: usize, least: u8| {
        let (text, binding) = written(&node.parts[nth], variables)?;
        Some(if binding >= least { text } else { format!("({text})") })
    };
    let variable = |node: &Node| {
        variables.iter().find(|own| matches!(node.kind, NodeKind::Name(name) if name == own.name))
    };
    let literal = |node: &Node| {
        if let NodeKind::Number(number, _) = &node.kind { Some(number.clone()) } else { None }
    };
    let (text, binding) = match &node.kind {
        NodeKind::Number(..) => (node.place.into(), ATOM),
        NodeKind::Name(name) => {
            variable(node).filter(|own| !own.is_sequence).map(|_| (name.to_string(), ATOM))?
        }
        NodeKind::Negate => (format!("-{}", part(0, ATOM)?), SUM),
        NodeKind::Binary(Add | Subtract) => {
            (format!("{} {} {}", part(0, SUM)?, node.place, part(1, PRODUCT)?), SUM)
        }
        NodeKind::Binary(Power)
            if literal(&node.parts[1])
                .is_some_and(|times| times.is_integer() && times <= MAX_EXPONENT) =>
        {
            (format!("{}^{}", part(0, ATOM)?, part(1, ATOM)?), PRODUCT)
        }
        NodeKind::Binary(operator @ (Multiply | Divide | FloorDivide | Modulo)) => {
            (*operator == Multiply || literal(&node.parts[1])? != 0).then_some(())?;
            let sign = if matches!(operator, Multiply | Divide) {
                node.place.into()
            } else {
                format!(" {} ", node.place)
            };
            (format!("{}{sign}{}", part(0, PRODUCT)?, part(1, ATOM)?), PRODUCT)
        }
        NodeKind::Call(name @ ("xor" | "gcd")) => {
            let wholes: Option<Vec<_>> =
                node.parts.iter().map(|part| variable(part).filter(|own| own.is_whole)).collect();
            (format!("{name}({})", wholes?.iter().map(|own| own.name).join(", ")), ATOM)
        }
        NodeKind::Call(name @ ("abs" | "floor" | "ceil" | "min" | "max" | "hypot")) => {
            let arguments: Option<Vec<_>> =
                (0..node.parts.len()).map(|nth| part(nth, SUM)).collect();
            (format!("{name}({})", arguments?.join(", ")), ATOM)
        }
        _ => return None,
    };
    (text.len() <= LONGEST).then_some((text, binding))
}
