//! A record so many times, with rules among its rows.

use std::fmt;

use itertools::Itertools;

use super::{Mark, Mode, Record, Reductions, Shape, Walk};
use crate::domain::bound::Expr;
use crate::domain::{Decimal, LaidOut};

#[derive(Debug)]
pub struct Group {
    /// Its scope.
    pub id: usize,
    pub rows: Expr,
    /// The field that numbers the rows, with its first value.
    pub index: Option<(usize, Expr)>,
    /// Earlier arrays, of which a bound in each row names the element at the same place.
    pub beside: Vec<usize>,
    pub row: Record,
    pub rules: Vec<NamedRule>,
    /// Whether the rows share one line, as the elements of an array do.
    pub is_inline: bool,
    pub variables: Vec<usize>,
}

/// A rule with its name as it is declared.
pub type NamedRule = (String, Box<dyn RowRule>);

/// Something that must hold among the rows of a group.
pub trait RowRule: fmt::Debug + Send + Sync {
    /// Starts to check a group. Returns `None` if so many rows cannot keep the rule.
    fn start<'a>(&'a self, walk: &Walk, rows: usize) -> Option<Box<dyn RowCheck + 'a>>;

    /// How many of a row's first values it depends on.
    fn width(&self) -> usize {
        usize::MAX
    }

    fn reductions<'a>(&'a self, _from: &'a LaidOut, _size: usize) -> Reductions<'a> {
        Box::new(std::iter::empty())
    }
}

/// A rule as it goes through the rows of one group.
pub trait RowCheck {
    /// Lets the rule choose the first values of this row.
    fn propose(&mut self, _walk: &mut Walk, _nth: usize) {}

    /// Whether the row that has just been walked may follow those before it. If so, it is noted.
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool;

    fn may_amend(&self) -> bool {
        false
    }

    /// Changes the row from `start`, if this rule has just turned it away and knows a better one.
    fn amend(&mut self, _walk: &mut Walk, _start: usize) -> Option<()> {
        None
    }

    /// Whether rows that were all admitted can still break the rule.
    fn may_need_mending(&self) -> bool {
        false
    }

    /// Whether the rows keep the rule as a whole.
    fn holds(&self) -> bool {
        true
    }

    /// Changes rows that break it. `starts` says where each begins, and last where they end.
    fn mend(&self, _case: &mut [Decimal], _starts: &[usize]) {}
}

impl Shape for Group {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        let (rows, before) = (walk.length(&self.rows)?, walk.snapshot());
        let mut checks = Vec::new();
        for (name, rule) in if walk.mode == Mode::Trust { &[] } else { &self.rules[..] } {
            let check = rule.start(walk, rows);
            walk.ensure(check.is_some(), name)?;
            checks.push((name.as_str(), check?));
        }
        let starts = self.walk_rows(walk, rows, &mut checks)?;
        let broken = checks.iter().filter(|(_, check)| !check.holds()).collect_vec();
        let Some(&&(name, _)) = broken.first() else { return Some(()) };
        walk.ensure(walk.mode == Mode::Repair, name)?;
        for (_, check) in broken {
            check.mend(walk.case()?, &starts);
        }
        walk.rewind(&before);
        walk.mode = Mode::Check;
        let ending = self.walk(walk);
        walk.mode = Mode::Repair;
        ending
    }

    fn reductions<'a>(&'a self, from: &'a LaidOut, size: usize) -> Reductions<'a> {
        let own = self.rules.iter().flat_map(move |(_, rule)| rule.reductions(from, size));
        Box::new(own.chain(self.row.reductions(from, size)))
    }
}

type Checks<'a> = [(&'a str, Box<dyn RowCheck + 'a>)];

impl Group {
    #[inline(always)]
    fn checked_row<'a>(&'a self, walk: &mut Walk<'a, '_>, checks: &mut Checks<'a>) -> Option<()> {
        let start = walk.position;
        self.row.walk(walk)?;
        checks.iter_mut().try_for_each(|(name, check)| {
            let is_admitted = check.admit(walk, &walk.values()[start..walk.position]);
            walk.ensure(is_admitted, name)
        })
    }

    /// The same, but each rule may change the row once, after which it is walked again.
    fn amended_row<'a>(&'a self, walk: &mut Walk<'a, '_>, checks: &mut Checks<'a>) -> Option<()> {
        let (start, before) = (walk.position, walk.snapshot());
        for _ in 0..checks.len() {
            if self.checked_row(walk, checks).is_some() {
                return Some(());
            }
            checks.iter_mut().find_map(|(_, check)| check.amend(walk, start))?;
            walk.rewind(&before);
        }
        self.checked_row(walk, checks)
    }

    /// Walks each row. Returns the starts of the rows, if a rule may need them.
    fn walk_rows<'a>(
        &'a self,
        walk: &mut Walk<'a, '_>,
        rows: usize,
        checks: &mut Checks<'a>,
    ) -> Option<Vec<usize>> {
        let first = self.index.as_ref().map_or(Some(0), |(_, first)| walk.whole(first))?;
        let width = self.rules.iter().map(|(_, rule)| rule.width()).max().unwrap_or(usize::MAX);
        let (outer, level) = ((walk.place, walk.entry), usize::from(walk.place.depth));
        walk.work += 1;
        walk.place.depth += 1;
        (walk.place.counts[level], walk.entry) = (rows as u32, walk.work);
        self.variables.iter().for_each(|&variable| walk.items.open(variable));
        if self.is_inline {
            walk.visitor.mark(Mark::Array)?;
        }
        let may_mend = checks.iter().any(|(_, check)| check.may_need_mending());
        let keeps_starts = walk.mode == Mode::Repair && may_mend;
        let (mut starts, recalls) = (Vec::new(), walk.start_recalls(self.id));
        let may_amend =
            walk.mode == Mode::Repair && checks.iter().any(|(_, check)| check.may_amend());
        // Growing a long case step by step would cost a tenth of the time to make it.
        let least = rows.saturating_mul(self.row.0.len()).min(walk.domain.max_values);
        walk.case().into_iter().for_each(|case| case.reserve(least));
        for nth in 0..rows {
            (walk.place.rows[level], walk.work) = (nth as u32, walk.work + 1);
            if let Some((index, _)) = self.index {
                walk.known[index] = (first + nth as i128).into();
            }
            for &array in &self.beside {
                walk.known[array] = walk.values()[walk.arrays[array].clone().nth(nth)?];
            }
            if !self.is_inline {
                walk.visitor.mark(Mark::Line)?;
            }
            let start = walk.position;
            if walk.mode == Mode::Trust {
                self.row.walk(walk)?;
            } else {
                starts.extend(keeps_starts.then_some(start));
                checks.iter_mut().for_each(|(_, check)| check.propose(walk, nth));
                walk.retrying(width, |walk| match may_amend {
                    true => self.amended_row(walk, checks),
                    false => self.checked_row(walk, checks),
                })?;
            }
            recalls.iter().try_for_each(|&number| walk.recall_row(number, start))?;
        }
        starts.extend(keeps_starts.then_some(walk.position));
        (walk.place, walk.entry) = outer;
        self.variables.iter().for_each(|&variable| walk.items.close(variable));
        if !self.is_inline {
            walk.visitor.mark(Mark::Line)?;
        }
        Some(starts)
    }
}
