//! Chooses rules that each take cases of one class only, one after another, until the rest are alike
//! or no rule is more than chance.

use itertools::Itertools;
use rayon::prelude::*;

use super::label::{CLASSES, PROVABLE, RIGHT, WRONG};
use super::terms::Readings;

/// The best of its kind, if there is any, with its score.
type Scored<T> = Option<(f64, T)>;

const MAX_TESTS_IN_A_RULE: usize = 3;
/// A rule must tell so many bits about the classes for each unit of its cost.
const BITS_FOR_A_COST: f64 = 9.0;
/// Each unit of cost takes this factor off a rule's worth, so that a plain rule beats a lucky one.
const DISCOUNT: f64 = 0.93;
/// The first tests of longer rules that are tried.
const OPENINGS: usize = 5;

/// A test of one term. The keys are those of cases, which are named by their places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub term: usize,
    pub cut: Cut,
    /// Whether it takes the cases at or below the cut, or with that key, and not the others.
    pub takes_first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    /// Between the keys of two cases.
    Between([usize; 2]),
    At(usize),
}

#[derive(Clone, Debug)]
pub struct Cover {
    pub splits: Vec<Split>,
    pub class: usize,
}

/// How much the rules may say. The less the cases show, the likelier a long rule is to be chance.
#[derive(Clone, Copy)]
pub struct Caution {
    /// The most tests of rules that leave nothing mixed, and of those that do.
    pub tests: [usize; 2],
    /// Where cases stay mixed: the parts of the right and of the wrong ones that a rule must take, the most
    /// that one for wrong cases may cost, and whether a rule may go by a residue or leave out one value.
    pub least_parts: [f64; 2],
    pub wrong_cost: f64,
    pub allows_patterns: bool,
}

type Counts = [usize; CLASSES];

pub struct Learner<'a> {
    table: &'a Readings<'a>,
    classes: &'a [usize],
    /// For each term, the cases in the order of their keys.
    orders: Vec<Vec<u32>>,
    /// n log2(n), for each count.
    logs: Vec<f64>,
}

/// What one choice of a rule goes by.
struct Selection<'a> {
    /// How many cases of each class no rule has taken yet.
    left: Counts,
    /// How many a rule must take.
    least: &'a Counts,
    /// Present if cases may stay mixed.
    caution: Option<Caution>,
}

fn add(a: Counts, b: Counts) -> Counts {
    std::array::from_fn(|class| a[class] + b[class])
}

fn less(a: Counts, b: Counts) -> Counts {
    std::array::from_fn(|class| a[class] - b[class])
}

/// The one class among them, if there is just one.
fn only_class(counts: Counts) -> Option<usize> {
    counts.iter().positions(|&count| count > 0).exactly_one().ok()
}

impl<'a> Learner<'a> {
    pub fn new(table: &'a Readings<'a>, classes: &'a [usize]) -> Self {
        let order = |keys: &Vec<i128>| {
            (0..keys.len() as u32).sorted_by_key(|&case| keys[case as usize]).collect()
        };
        let logs =
            (0..=classes.len()).map(|count| count as f64 * (count.max(1) as f64).log2()).collect();
        Self { table, classes, orders: table.keys.par_iter().map(order).collect(), logs }
    }

    fn holds(&self, Split { term, cut, takes_first }: Split, case: usize) -> bool {
        let keys = &self.table.keys[term];
        takes_first
            == match cut {
                Cut::Between([last, _]) => keys[case] <= keys[last],
                Cut::At(own) => keys[case] == keys[own],
            }
    }

    pub fn takes(&self, cover: &Cover, case: usize) -> bool {
        cover.splits.iter().all(|&split| self.holds(split, case))
    }

    fn counts(&self, among: &[bool]) -> Counts {
        let mut counts = Counts::default();
        among
            .iter()
            .zip(self.classes)
            .for_each(|(&is_in, &class)| counts[class] += usize::from(is_in));
        counts
    }

    /// The bits that it takes to say the class of each of so many cases.
    fn bits(&self, counts: Counts) -> f64 {
        self.logs[counts.iter().sum::<usize>()]
            - counts.iter().map(|&count| self.logs[count]).sum::<f64>()
    }

    fn cost(&self, splits: &[Split]) -> f64 {
        let each = splits.iter().map(|&Split { term, cut, .. }| {
            let [low, high] = match cut {
                Cut::Between(cases) => cases,
                Cut::At(case) => [case; 2],
            }
            .map(|case| self.table.rough(term, case));
            let compares_sides =
                self.table.terms[term].sides.is_some() && low <= 0.0 && high >= 0.0;
            self.table.terms[term].cost - if compares_sides { 0.8 } else { 0.0 }
        });
        each.sum()
    }

    /// Rules for the classes that are wanted, and whether they leave only one class.
    pub fn rules(&self, is_wanted: impl Fn(usize) -> bool, caution: Caution) -> (Vec<Cover>, bool) {
        let among = &vec![true; self.classes.len()];
        let (all, never) = (self.counts(among), usize::MAX);
        let least = |part: &dyn Fn(usize) -> f64| {
            std::array::from_fn(|class| {
                if is_wanted(class) { (part(class) * all[class] as f64) as usize } else { never }
            })
        };
        let (mut rules, is_complete) = self.greedy(among, &least(&|_| 0.0), caution.tests[0], None);
        if is_complete {
            // A rule that was the best at its turn may not be needed once the later ones are there.
            for nth in (0..rules.len()).rev() {
                let fewer = [&rules[..nth], &rules[nth + 1..]].concat();
                rules = if self.explains(&fewer, among) { fewer } else { rules };
            }
            return (rules, true);
        }
        let least = least(&|class| caution.least_parts[usize::from(class == WRONG)]);
        self.greedy(among, &least, caution.tests[1], Some(caution))
    }

    fn explains(&self, rules: &[Cover], among: &[bool]) -> bool {
        let rule_of = |case| rules.iter().position(|rule| self.takes(rule, case));
        let mut rest = None;
        among.iter().positions(|&is_in| is_in).all(|case| {
            self.classes[case]
                == rule_of(case)
                    .map_or_else(|| *rest.get_or_insert(self.classes[case]), |nth| rules[nth].class)
        })
    }

    fn greedy(
        &self,
        among: &[bool],
        least: &Counts,
        tests: usize,
        caution: Option<Caution>,
    ) -> (Vec<Cover>, bool) {
        let (mut rules, mut among) = (Vec::<Cover>::new(), among.to_vec());
        loop {
            let selection = Selection { left: self.counts(&among), least, caution };
            let room = (tests - rules.iter().map(|rule| rule.splits.len()).sum::<usize>())
                .min(MAX_TESTS_IN_A_RULE);
            if selection.left.iter().filter(|&&count| count > 0).count() <= 1 {
                return (rules, true);
            }
            let best = (room > 0).then(|| self.best(&selection, &among, &[], room)).flatten();
            let Some((_, rule)) = best else { return (rules, false) };
            among
                .iter_mut()
                .enumerate()
                .for_each(|(case, is_in)| *is_in &= !self.takes(&rule, case));
            rules.push(rule);
        }
    }

    /// What a rule that takes these cases is worth, if it is allowed.
    fn worth(
        &self,
        Selection { left, least, caution }: &Selection,
        splits: &[Split],
        taken: Counts,
    ) -> Option<(f64, usize)> {
        let class = only_class(taken).filter(|&class| taken[class] >= least[class])?;
        // One provable point inside a band would only lengthen its condition.
        let is_point = |split: &Split| {
            matches!(split.cut, Cut::At(_)) && split.takes_first && !self.table.is_whole[split.term]
        };
        (class != PROVABLE || !splits.iter().any(is_point)).then_some(())?;
        let (rest, cost) = (less(*left, taken), self.cost(splits));
        let told = self.bits(*left) - self.bits(rest);
        if let Some(Caution { wrong_cost, allows_patterns, .. }) = *caution {
            let is_pattern = |split: &Split| {
                self.table.terms[split.term].is_residue
                    || (matches!(split.cut, Cut::At(_)) && !split.takes_first)
            };
            ((class != WRONG || cost <= wrong_cost)
                && (allows_patterns || !splits.iter().any(is_pattern)))
            .then_some(())?;
        }
        // One value of a field is worth naming for any gap or failure, and so is a short rule that leaves nothing mixed.
        let is_named = class != RIGHT
            && cost <= 1.0
            && matches!(splits, [Split { cut: Cut::At(_), takes_first: true, .. }]);
        let is_free = (is_named || (cost <= 2.0 && only_class(rest).is_some()))
            && caution.is_none()
            && class != PROVABLE;
        (told >= BITS_FOR_A_COST * cost || is_free).then(|| (told * DISCOUNT.powf(cost), class))
    }

    /// The best rule that opens with these splits, which leave the cases `among`, and has up to `room` more.
    fn best(
        &self,
        selection: &Selection,
        among: &[bool],
        opening: &[Split],
        room: usize,
    ) -> Option<(f64, Cover)> {
        let all = self.counts(among);
        let scans: Vec<_> = (0..self.orders.len())
            .into_par_iter()
            .map(|term| self.scan(selection, among, all, opening, room, term))
            .collect();
        let better = |a: (f64, Cover), b: (f64, Cover)| if b.0 > a.0 { b } else { a };
        let direct = scans.iter().filter_map(|(rule, _)| rule.clone()).reduce(better);
        let is_enough =
            direct.as_ref().is_some_and(|(worth, _)| *worth > 0.7 * self.bits(selection.left));
        if room < 2 || is_enough {
            return direct;
        }
        let openings =
            scans.iter().filter_map(|(_, split)| *split).sorted_by(|a, b| b.0.total_cmp(&a.0));
        let openings = openings.take(if opening.is_empty() { OPENINGS } else { 1 });
        let sides = openings
            .cartesian_product([true, false])
            .map(|((_, split), takes_first)| Split { takes_first, ..split });
        let longer = sides.filter_map(|split| {
            let inside = among
                .iter()
                .enumerate()
                .map(|(case, &is_in)| is_in && self.holds(split, case))
                .collect_vec();
            self.best(selection, &inside, &[opening, &[split]].concat(), room - 1)
        });
        direct.into_iter().chain(longer).reduce(better)
    }

    /// The best rule that ends with tests of this term, and the split by it that tells the most.
    fn scan(
        &self,
        selection: &Selection,
        among: &[bool],
        all: Counts,
        opening: &[Split],
        room: usize,
        term: usize,
    ) -> (Scored<Cover>, Scored<Split>) {
        let (keys, own) = (&self.table.keys[term], &self.table.terms[term]);
        // The cases with each key, by one of them and their counts.
        let mut groups: Vec<(usize, Counts)> = Vec::new();
        for case in self.orders[term].iter().map(|&case| case as usize).filter(|&case| among[case])
        {
            if groups.last().is_none_or(|(last, _)| keys[*last] != keys[case]) {
                groups.push((case, Counts::default()));
            }
            groups.last_mut().into_iter().for_each(|(_, counts)| counts[self.classes[case]] += 1);
        }
        let (mut rule, mut telling) = (None::<(f64, Cover)>, None::<(f64, Split)>);
        let mut offer = |own: &[Split], taken: Counts| {
            let splits = [opening, own].concat();
            if let Some((worth, class)) = self
                .worth(selection, &splits, taken)
                .filter(|(worth, _)| rule.as_ref().is_none_or(|(best, _)| worth > best))
            {
                rule = Some((worth, Cover { splits, class }));
            }
        };
        let mut tell = |cut, first: Counts| {
            let told = (self.bits(all) - self.bits(first) - self.bits(less(all, first)))
                * (1.0 - own.cost / 16.0);
            telling = telling
                .filter(|(best, _)| *best >= told)
                .or(Some((told, Split { term, cut, takes_first: true })));
        };
        let (is_ordered, mut below, mut start) =
            (!own.is_residue && !own.is_only_for_zero, Counts::default(), 0);
        let after = |nth: usize, takes_first| Split {
            term,
            cut: Cut::Between([groups[nth].0, groups[nth + 1].0]),
            takes_first,
        };
        for run in groups
            .chunk_by(|(_, a), (_, b)| only_class(*a).is_some() && only_class(*a) == only_class(*b))
            .filter(|_| groups.len() > 1)
        {
            let (end, taken) = (
                start + run.len(),
                run.iter().map(|(_, counts)| *counts).fold(Counts::default(), add),
            );
            below = add(below, taken);
            if is_ordered && end < groups.len() {
                tell(after(end - 1, true).cut, below);
            }
            match (start.checked_sub(1), end < groups.len()) {
                _ if !is_ordered || only_class(taken).is_none() => {}
                (None, true) => offer(&[after(end - 1, true)], taken),
                (Some(before), false) => offer(&[after(before, false)], taken),
                (Some(before), true) if room > 1 && run.len() > 1 => {
                    offer(&[after(before, false), after(end - 1, true)], taken)
                }
                _ => {}
            }
            for &(case, counts) in run.iter().filter(|_| !is_ordered || run.len() == 1) {
                if (own.is_only_for_zero && keys[case] != 0) || !self.table.is_short(term, case) {
                    continue;
                }
                tell(Cut::At(case), counts);
                for (takes_first, taken) in [(true, counts), (false, less(all, counts))]
                    .into_iter()
                    .filter(|(_, taken)| only_class(*taken).is_some())
                {
                    offer(&[Split { term, cut: Cut::At(case), takes_first }], taken);
                }
            }
            start = end;
        }
        (rule, telling)
    }
}
