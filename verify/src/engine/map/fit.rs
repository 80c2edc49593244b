//! Finds a partition for many labelled cases. Rules are learnt from some of them and held to all,
//! and cases that refute a rule join those that the next are learnt from.

use itertools::Itertools;
use rayon::prelude::*;

use super::cover::{Caution, Cover, Cut, Learner};
use super::label::{Label, PROVABLE, RIGHT};
use super::partition::{PartCensus, Partition, together};
use super::terms::{Readings, TermHints};
use super::threshold::clauses;
use crate::domain::{Case, Domain, mix};

const MAX_ROUNDS: usize = 8;
/// The cases of one class that rules are first learnt from.
pub const FIRST_EXAMPLES: usize = 600;
/// How far a threshold is moved from the last case that refutes it, as a part of the width of the
/// band. A search sees few of the failures at a band's edge, where they are rare.
const SEARCH_PADDING: f64 = 0.15;

/// For all the cases that there are, for a search, and for a search whose rules have often been refuted.
const SURE: Caution = Caution {
    tests: [7, 5],
    least_parts: [0.1, 0.75],
    wrong_cost: f64::INFINITY,
    allows_patterns: true,
};
const CAREFUL: Caution =
    Caution { tests: [5, 3], least_parts: [0.15, 0.25], wrong_cost: 1.2, allows_patterns: false };
pub const WARY: Caution =
    Caution { tests: [2, 1], least_parts: [0.0, 1.0], wrong_cost: 0.0, allows_patterns: false };

#[derive(Clone)]
pub struct Example {
    pub case: Case,
    pub label: Label,
    pub is_provable: bool,
}

pub struct Fitter<'a> {
    pub domain: &'a Domain,
    pub hints: &'a TermHints,
    /// Whether the cases are all that there are, so that thresholds need no margin.
    is_exhaustive: bool,
    pub caution: Caution,
    /// The same margin for a rule that is to be proved, which needs fewer boxes with a wider one.
    pub proof_padding: f64,
    pub examples: Vec<Example>,
    /// The examples on the two sides of each threshold of the last rules.
    pub borders: Vec<[Example; 2]>,
}

impl Example {
    pub fn new(case: Case, label: Label) -> Self {
        Self { case, label, is_provable: false }
    }
}

/// Up to so many of each class, evenly spread.
pub fn spread(all: &[Example], most: usize) -> Vec<Example> {
    let classes =
        all.iter().into_group_map_by(|example| (example.label.class(), example.is_provable));
    let classes = classes.into_iter().sorted_by_key(|(class, _)| *class);
    let some = classes.flat_map(|(_, own)| {
        (0..most.min(own.len())).map(move |nth| own[nth * own.len() / most.min(own.len())])
    });
    some.cloned().collect()
}

/// The census of cases that are all at hand.
pub fn census_of(domain: &Domain, partition: &Partition, all: &[Example]) -> Vec<PartCensus> {
    let (sorter, classes) = (partition.sorter(domain), partition.classes());
    let of_chunk = |(chunk, examples): (usize, &[Example])| {
        let (mut sorter, mut census) = (sorter.clone(), vec![PartCensus::default(); classes.len()]);
        for (nth, Example { case, label, .. }) in examples.iter().enumerate() {
            let part = sorter.part(case);
            census[part].count(*label, 1);
            census[part].offer(domain, case, *label);
            if classes[part].is_some_and(|class| class != label.class()) {
                census[part].stray(mix((chunk << 32 | nth) as u64), case, *label);
            }
        }
        census
    };
    together(
        vec![PartCensus::default(); classes.len()],
        all.par_chunks(2048).enumerate().map(of_chunk).reduce(Vec::new, together),
    )
}

impl<'a> Fitter<'a> {
    pub fn new(
        domain: &'a Domain,
        hints: &'a TermHints,
        is_exhaustive: bool,
        examples: Vec<Example>,
    ) -> Self {
        let caution = if is_exhaustive { SURE } else { CAREFUL };
        Self {
            domain,
            hints,
            is_exhaustive,
            caution,
            proof_padding: 0.01,
            examples,
            borders: Vec::new(),
        }
    }

    /// The rules after those of `proved`, with the census that `count` makes of them.
    pub fn fit(
        &mut self,
        proved: &Partition,
        count: impl Fn(&Partition) -> Vec<PartCensus>,
    ) -> (Partition, Vec<PartCensus>) {
        let mut round = 1;
        let (mut partition, mut census) = loop {
            let partition = self.rules_after(proved);
            let (census, before) = (count(&partition), self.examples.len());
            let strays =
                census.iter().skip(usize::from(proved.has_proof())).flat_map(|part| &part.strays);
            self.examples.extend(strays.map(|(_, case, label)| Example::new(case.clone(), *label)));
            if self.examples.len() == before || round == MAX_ROUNDS {
                break (partition, census);
            }
            round += 1;
        };
        // Rules that are still refuted are chance, and so may be those that came after them.
        let refuted = (usize::from(proved.has_proof())..census.len() - 1)
            .find(|&part| !census[part].strays.is_empty());
        if let Some(part) = refuted {
            let kept = partition.rules.chunk_by(|a, b| a.1 == b.1).take(part).map(<[_]>::len).sum();
            partition.rules.truncate(kept);
            partition.rest = None;
            census = count(&partition);
        }
        (partition, census)
    }

    fn rules_after(&mut self, proved: &Partition) -> Partition {
        let (mut sorter, last) = (proved.sorter(self.domain), usize::from(proved.has_proof()));
        let left = self
            .examples
            .iter()
            .filter(|example| sorter.part(&example.case) == last)
            .cloned()
            .collect_vec();
        let mut own =
            self.learn(&left, proved.has_proof(), |example| example.label.class(), |_| true);
        own.rules.splice(0..0, proved.rules.clone());
        own
    }

    /// Rules that take only provable cases.
    pub fn provable_rules(&mut self) -> Partition {
        let class = |example: &Example| if example.is_provable { PROVABLE } else { RIGHT };
        Partition {
            rest: None,
            ..self.learn(&self.examples.clone(), false, class, |class| class == PROVABLE)
        }
    }

    fn learn(
        &mut self,
        examples: &[Example],
        follows_proof: bool,
        class_of: impl Fn(&Example) -> usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Partition {
        let classes = examples.iter().map(class_of).collect_vec();
        if classes.iter().all_equal() {
            return Partition { rules: Vec::new(), rest: classes.first().copied() };
        }
        let cases = examples.iter().map(|example| &example.case).collect_vec();
        let table = Readings::new(self.domain, self.hints, &cases);
        let learner = Learner::new(&table, &classes);
        // Where right and wrong floats alternate, a search finds stretches of either that are only chance.
        let has_floats = !self.is_exhaustive && self.domain.width().is_some();
        let caution = if classes.contains(&PROVABLE) { CAREFUL } else { self.caution };
        let (mut rules, mut is_complete) = learner.rules(is_wanted, caution);
        if has_floats && !is_complete && follows_proof {
            let span = |term, is_in: &dyn Fn(usize) -> bool| {
                let values = (0..cases.len())
                    .filter(|&case| is_in(case))
                    .map(|case| table.rough(term, case));
                values.minmax().into_option().map_or(0.0, |(low, high)| high - low)
            };
            let is_sliver = |rule: &Cover| {
                let is_narrow = |term| {
                    span(term, &|case| learner.takes(rule, case))
                        < span(term, &|case| classes[case] != RIGHT)
                };
                rule.class == RIGHT && rule.splits.iter().any(|split| is_narrow(split.term))
            };
            rules.truncate(rules.iter().position(is_sliver).unwrap_or(rules.len()));
        }
        let padding = |rule: &Cover| match rule.class {
            PROVABLE => self.proof_padding,
            RIGHT if !self.is_exhaustive && !is_complete => SEARCH_PADDING,
            _ => 0.0,
        };
        let clauses = clauses(&table, &cases, &classes, &rules, padding);
        is_complete &= clauses.len() == rules.len();
        let cuts = rules.iter().flat_map(|rule| &rule.splits).filter_map(|split| {
            if let Cut::Between(sides) = split.cut { Some(sides) } else { None }
        });
        self.borders.extend(cuts.map(|sides| sides.map(|case| examples[case].clone())));
        let rest =
            (0..cases.len()).find(|&case| !rules.iter().any(|rule| learner.takes(rule, case)));
        let rest = rest.map(|case| classes[case]).filter(|_| is_complete);
        Partition {
            rules: clauses.into_iter().zip(rules.iter().map(|rule| rule.class)).collect(),
            rest,
        }
    }
}
