//! Sweeps of `hdu1204`, through the filter for several values of q at a time.

use std::array::from_fn;

use counterplay_core::ruin::filter::{Enclosure, enclose, enclose_several};
use counterplay_core::vector::with_best_instructions;

use super::digits::Digits;
use super::oracle::BY_ENCLOSURE;
use super::{CaseLayout, RuinGame};
use crate::domain::{Domain, Grid};
use crate::engine::RowFilter;
use crate::engine::generate::sweep::Row;
use crate::judge::SharedSubject;

const LANES: usize = 8;

/// With no more decimals than this in p and q together, P and Q are exact in a double.
const MAX_PLACES: u32 = 15;

pub struct ByEnclosure {
    digits: Digits,
    subject: SharedSubject<RuinGame, f64>,
    /// What 1 is in units of q.
    one: f64,
}

impl ByEnclosure {
    pub fn boxed(
        domain: &Domain,
        digits: &Digits,
        subject: &SharedSubject<RuinGame, f64>,
    ) -> Option<Box<dyn RowFilter>> {
        let [Grid::Places(p), Grid::Places(q)] = [2, 3].map(|at| domain.fields()[at].extent.grid)
        else {
            return None;
        };
        let (digits, subject) = (digits.clone(), subject.clone());
        (p + q <= MAX_PLACES)
            .then(|| Box::new(Self { digits, subject, one: 10u64.pow(q) as f64 }) as _)
    }
}

impl RowFilter for ByEnclosure {
    fn oracle(&self) -> u8 {
        BY_ENCLOSURE
    }

    fn doubts(&self, row: &Row, doubts: &mut Vec<usize>) -> Option<()> {
        let (game, first) = (CaseLayout::Skills.doubles(row.case), row.first as i64);
        let games =
            (first..first + row.length as i64).map(|q| RuinGame { q: q as f64 / self.one, ..game });
        let answers = self.subject.answer_all(&games.collect::<Vec<_>>())?;

        let RuinGame { n, m, p, q } = CaseLayout::Skills.odds(row.case);
        let (hits, misses, first) = (p.hits as f64, p.misses as f64, q.hits as f64);
        // Without a sweet on one side, the chance is the same for every q.
        let constant = enclose(n, m, p, q).filter(|_| n.min(m) == 0);
        with_best_instructions(
            #[inline(always)]
            || {
                for (nth, answers) in answers.chunks(LANES).enumerate() {
                    let q: [f64; LANES] =
                        from_fn(|i| (first + (nth * LANES) as f64 + i as f64).min(self.one));
                    let gain = from_fn(|i| hits * (self.one - q[i]));
                    let loss = from_fn(|i| q[i] * misses);
                    let unknown = constant.unwrap_or(Enclosure { low: f64::NAN, high: f64::NAN });
                    let exact = enclose_several(n, m, gain, loss).unwrap_or([unknown; LANES]);
                    let padded = <[f64; LANES]>::try_from(answers)
                        .unwrap_or_else(|_| from_fn(|i| answers[i.min(answers.len() - 1)]));
                    let is_sure: [bool; LANES] =
                        from_fn(|i| self.digits.is_surely_right(exact[i], padded[i]));
                    if is_sure != [true; LANES] {
                        let unsure = (0..answers.len()).filter(|&i| !is_sure[i]);
                        doubts.extend(unsure.map(|i| nth * LANES + i));
                    }
                }
            },
        );
        Some(())
    }
}
