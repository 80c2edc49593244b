//! The cases behind a map, as points to draw.

use itertools::Itertools;

use super::fit::Example;
use super::label::{PROVABLE, RIGHT};
use super::partition::Partition;
use super::terms::{doubles, plain_terms};
use crate::domain::Domain;

/// About the most points of one class.
pub const POINTS: usize = 4000;

#[derive(Clone, Debug, PartialEq)]
pub struct MapPicture {
    /// One or two fields, with their values at each point. Those that the conditions name come first.
    pub axes: Vec<(String, Vec<f64>)>,
    /// The same for the term that the first rule goes by.
    pub divider: Option<(String, Vec<f64>)>,
    pub classes: Vec<usize>,
    /// Whether each point lies in a region that is not right.
    pub is_in_band: Vec<bool>,
}

impl MapPicture {
    pub fn new(domain: &Domain, partition: &Partition, examples: &[Example]) -> Self {
        let cases = examples.iter().map(|example| &example.case).collect_vec();
        let column = |text: String| doubles(domain, &text, &cases).map(|values| (text, values));
        let named = partition
            .rules
            .iter()
            .flat_map(|(clause, _)| clause)
            .map(|literal| &literal.term.text)
            .collect_vec();
        let is_named = |text: &String| {
            named.iter().any(|own| {
                *own == text
                    || own
                        .split(|c: char| !c.is_alphanumeric() && c != '_')
                        .contains(&text.as_str())
            })
        };
        let plain = plain_terms(domain).into_iter().map(|term| term.text);
        let shown = plain
            .enumerate()
            .sorted_by_key(|(_, text)| !is_named(text))
            .take(2)
            .sorted()
            .map(|(_, text)| text);
        let (mut sorter, dues) = (partition.sorter(domain), partition.classes());
        let parts = cases.iter().map(|case| sorter.part(case)).collect_vec();
        let class = |(example, &part): (&Example, &usize)| match example.label.class() {
            RIGHT if part == 0 && partition.has_proof() => PROVABLE,
            class => class,
        };
        Self {
            axes: shown.filter_map(column).collect(),
            divider: named.first().and_then(|text| column(text.to_string())),
            classes: examples.iter().zip(&parts).map(class).collect(),
            is_in_band: parts.iter().map(|&part| dues[part] != Some(RIGHT)).collect(),
        }
    }
}
