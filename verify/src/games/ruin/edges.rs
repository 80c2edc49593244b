//! Where solutions of ruin go wrong: K near 1, K^n near the ends of the floats, and rounding ties.

use counterplay_core::ruin::post::GUARD;
use itertools::{Itertools, iproduct};

use crate::domain::{Case, Decimal, Domain, Grid, Range};

/// Half-way points between hundredths, as n : m in a fair game.
const FAIR_TIES: [(i128, i128); 6] = [(1, 7), (3, 5), (7, 1), (1, 39), (99, 101), (101, 99)];

/// Two stakes, or the indices of two skills.
type IndexPair = (i128, i128);

/// Edges for the fields `n m p q`.
pub fn of(domain: &Domain) -> Vec<Case> {
    let [n, m, p, q] = [0, 1, 2, 3].map(|field| domain.fields()[field].extent);
    let ranges = Ranges { n, m, p, q };
    let groups = [ranges.near_one(), ranges.overflows(), ranges.fair_ties(), ranges.limit_ties()];
    let on_grid =
        groups.into_iter().flatten().filter(|&(_, (i, j))| p.contains(i) && q.contains(j));
    let case = |((own, other), (i, j))| {
        vec![n.clamp(own).into(), m.clamp(other).into(), p.grid.value(i), q.grid.value(j)]
    };
    on_grid.map(case).collect()
}

struct Ranges {
    n: Range,
    m: Range,
    p: Range,
    q: Range,
}

impl Ranges {
    /// Skills from equal outward, with stakes that are small, large, or about 1 / |K - 1|.
    fn near_one(&self) -> Vec<(IndexPair, IndexPair)> {
        let (most_n, most_m) = (self.n.high, self.m.high);
        let with_stakes = |skills| {
            let critical = (1.0 / self.log_k(skills).abs()) as i128;
            let stakes =
                [(1, 1), (1, 2), (most_n, most_m), (1, most_m), (most_n, 1), (critical, critical)];
            stakes.map(|stakes| (stakes, skills))
        };
        self.close_skills(&anchors).into_iter().flat_map(with_stakes).collect()
    }

    /// Each anchor of one skill with the nearest values of the other, and with those on both
    /// sides of the post's guard. Coarser grids supply the wider gaps between decimals.
    fn close_skills(&self, anchors: &dyn Fn(Range) -> Vec<i128>) -> Vec<IndexPair> {
        let around = |own: Range, other: Range| {
            let widest = if other.grid.width().is_some() { 48 } else { 1 };
            let gaps = (0..=widest).filter(|bit| bit % 4 == 0 || *bit < 4).map(|bit| 1i128 << bit);
            let gaps = gaps.flat_map(|gap| [gap, -gap]).chain([0]).collect_vec();
            let mut pairs = Vec::new();
            for anchor in anchors(own) {
                let skill = value(own, anchor);
                pairs.extend(gaps.iter().map(|gap| (anchor, nearest(other, skill) + gap)));
                let guard = GUARD * skill * (1.0 - skill);
                let guarded = iproduct!([skill - guard, skill + guard], -1..=1);
                pairs.extend(guarded.map(|(edge, step)| (anchor, nearest(other, edge) + step)));
            }
            pairs.retain(|&(_, index)| other.contains(index));
            pairs
        };
        let swapped = around(self.q, self.p).into_iter().map(|(q, p)| (p, q));
        around(self.p, self.q).into_iter().chain(swapped).unique().collect()
    }

    /// Stakes at which K^n crosses a threshold of the floats, and K that crosses it at the
    /// largest stake.
    fn overflows(&self) -> Vec<(IndexPair, IndexPair)> {
        let least = f64::from_bits(1);
        let thresholds = [f64::MAX, f64::MIN_POSITIVE, least, f32::MAX.into(), f64::EPSILON];
        let thresholds = thresholds.map(|threshold| threshold.ln().abs());
        let mut skills = iproduct!(anchors(self.p), anchors(self.q)).collect_vec();
        for (threshold, step) in iproduct!(thresholds, -1..=1) {
            // With q = 1 - p, K is the square of q / p.
            let weak = 1.0 / (1.0 + (threshold / 2.0 / self.n.high.max(1) as f64).exp());
            skills.push((nearest(self.p, weak) + step, nearest(self.q, 1.0 - weak) - step));
        }
        skills.retain(|&(p, q)| self.p.contains(p) && self.q.contains(q));

        let mut cases = Vec::new();
        for (skills, threshold) in iproduct!(skills, thresholds) {
            let last = (threshold / self.log_k(skills).abs()) as i128;
            if (1..=self.n.high.max(self.m.high)).contains(&last) {
                let next = last + 1;
                let stakes =
                    [(last, 1), (next, 1), (1, last), (1, next), (last, last), (next, next)];
                cases.extend(stakes.map(|stakes| (stakes, skills)));
            }
        }
        cases
    }

    /// Stakes whose fair share is half-way between two hundredths or two doubles, at every
    /// magnitude, with skills that are equal or nearly so.
    fn fair_ties(&self) -> Vec<(IndexPair, IndexPair)> {
        let mut stakes =
            vec![((1 << 53) + 1, (1 << 53) - 1), ((1 << 53) + 3, (1 << 60) - (1 << 53) - 3)];
        for (n, m) in FAIR_TIES {
            let most = (self.n.high / n).min(self.m.high / m);
            let scales = (0..6).map(|power| 1000i128.pow(power)).filter(|&scale| scale < most);
            stakes.extend(scales.chain([most]).map(|scale| (n * scale, m * scale)));
        }
        let half = |range: Range| vec![range.clamp(nearest(range, 0.5))];
        iproduct!(stakes, self.close_skills(&half)).collect()
    }

    /// Games whose chance tends to a half-way point between hundredths as one stake grows:
    /// k^j is such a point for the other stake j.
    fn limit_ties(&self) -> Vec<(IndexPair, IndexPair)> {
        let mut cases = Vec::new();
        // Finer grids would only repeat these cases.
        if ![self.p, self.q].iter().all(|range| matches!(range.grid, Grid::Places(..=2))) {
            return cases;
        }
        for ((weak, strong), j) in iproduct!((1..100i128).tuple_combinations(), [1, 3]) {
            let (above, below) = ((weak * (100 - strong)).pow(j), (strong * (100 - weak)).pow(j));
            if above * 200 % below != 0 || above * 100 % below == 0 {
                continue;
            }
            let index = |range: Range, hundredths| range.grid.index(Decimal::new(hundredths, 2));
            let weaker_first = index(self.p, weak).zip(index(self.q, strong));
            cases.extend(weaker_first.map(|skills| ((self.n.high, j.into()), skills)));
            let stronger_first = index(self.p, strong).zip(index(self.q, weak));
            cases.extend(stronger_first.map(|skills| ((j.into(), self.m.high), skills)));
        }
        cases
    }

    fn log_k(&self, (p, q): IndexPair) -> f64 {
        let (p, q) = (value(self.p, p), value(self.q, q));
        if (p - q).abs() < p.min(1.0 - q) / 2.0 {
            ((q - p) / (p * (1.0 - q))).ln_1p()
        } else {
            q.ln() + (-p).ln_1p() - p.ln() - (-q).ln_1p()
        }
    }
}

/// Round skills, and those next to the ends.
fn anchors(range: Range) -> Vec<i128> {
    let round = [0.5, 0.1, 0.15, 0.3, 0.4, 0.9].map(|skill| nearest(range, skill));
    let all = round.into_iter().chain([range.low + 1, range.high - 1]);
    all.map(|index| range.clamp(index)).unique().collect()
}

fn value(range: Range, index: i128) -> f64 {
    range.grid.value(index).to_f64()
}

/// The point nearest to `skill` as it would be typed, so that 0.1 means one tenth.
fn nearest(range: Range, skill: f64) -> i128 {
    range.grid.nearest(&Decimal::shortest(skill.clamp(0.0, 1.0)).to_rational())
}
