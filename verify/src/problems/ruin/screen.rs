//! Sweeps of `hdu1204`, through the filter for several values of q at a time.

use std::array::from_fn;

use counterplay_core::ruin::filter::{Enclosure, enclose, enclose_several};
use counterplay_core::vector::with_best_instructions;

use super::printed::BY_FILTER;
use super::{Layout, Wager};
use crate::domain::{Domain, Grid};
use crate::generate::sweep::Row;
use crate::judge::digits::Digits;
use crate::search::Screen;

const LANES: usize = 8;

/// With no more decimals than this in p and q together, P and Q are exact in a double.
const MOST_PLACES: u32 = 15;

pub struct ByFilter<'a> {
    digits: &'a Digits,
    /// What 1 is in units of p, and of q.
    ones: [f64; 2],
}

impl<'a> ByFilter<'a> {
    pub fn new(domain: &Domain, digits: &'a Digits) -> Option<Self> {
        let [Grid::Places(p), Grid::Places(q)] = [2, 3].map(|at| domain.fields()[at].extent.grid)
        else {
            return None;
        };
        (p + q <= MOST_PLACES)
            .then(|| Self { digits, ones: [p, q].map(|places| 10u64.pow(places) as f64) })
    }
}

impl Screen<Wager, f64> for ByFilter<'_> {
    fn oracle(&self) -> u8 {
        BY_FILTER
    }

    fn inputs(&self, row: &Row, inputs: &mut Vec<Wager>) {
        let (wager, first) = (Layout::Skills.doubles(row.case), row.first as i64);
        inputs.extend(
            (first..first + row.length as i64)
                .map(|q| Wager { q: q as f64 / self.ones[1], ..wager }),
        );
    }

    fn doubts(&self, row: &Row, answers: &[f64], doubts: &mut Vec<usize>) {
        let Wager { n, m, p, q } = Layout::Skills.odds(row.case);
        let (hits, misses, first) = (p.hits as f64, p.misses as f64, q.hits as f64);
        // Without a sweet on one side, the chance is the same for every q.
        let constant = enclose(n, m, p, q).filter(|_| n.min(m) == 0);
        with_best_instructions(
            #[inline(always)]
            || {
                for (nth, answers) in answers.chunks(LANES).enumerate() {
                    let q: [f64; LANES] =
                        from_fn(|i| (first + (nth * LANES) as f64 + i as f64).min(self.ones[1]));
                    let (gain, loss) =
                        (from_fn(|i| hits * (self.ones[1] - q[i])), from_fn(|i| q[i] * misses));
                    let unknown = constant.unwrap_or(Enclosure { low: f64::NAN, high: f64::NAN });
                    let exact = enclose_several(n, m, gain, loss).unwrap_or([unknown; LANES]);
                    let padded = <[f64; LANES]>::try_from(answers)
                        .unwrap_or_else(|_| from_fn(|i| answers[i.min(answers.len() - 1)]));
                    let is_sure: [bool; LANES] =
                        from_fn(|i| self.digits.is_surely_right(exact[i], padded[i]));
                    if is_sure != [true; LANES] {
                        doubts.extend(
                            (0..answers.len()).filter(|&i| !is_sure[i]).map(|i| nth * LANES + i),
                        );
                    }
                }
            },
        );
    }
}
