//! A tableau of integers over one common denominator, in 128 bits for as long as they fit.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

#[derive(Clone)]
pub struct Tableau {
    width: usize,
    /// Row after row, and last the denominator, which is positive.
    cells: Cells,
}

#[derive(Clone)]
enum Cells {
    Small(Vec<i128>),
    Large(Vec<BigInt>),
}

impl Cells {
    fn of(large: Vec<BigInt>) -> Self {
        let small =
            large.iter().map(|cell| i128::try_from(cell).ok().filter(|_| cell.bits() < 126));
        small.collect::<Option<_>>().map_or(Self::Large(large), Self::Small)
    }
}

impl Tableau {
    pub fn new(rows: Vec<Vec<BigInt>>) -> Self {
        let width = rows[0].len();
        Self { width, cells: Cells::of(rows.into_iter().flatten().chain([1.into()]).collect()) }
    }

    pub fn get(&self, row: usize, column: usize) -> BigInt {
        match &self.cells {
            Cells::Small(cells) => cells[row * self.width + column].into(),
            Cells::Large(cells) => cells[row * self.width + column].clone(),
        }
    }

    pub fn denominator(&self) -> BigInt {
        match &self.cells {
            Cells::Small(cells) => cells[cells.len() - 1].into(),
            Cells::Large(cells) => cells[cells.len() - 1].clone(),
        }
    }

    #[inline]
    pub fn sign(&self, row: usize, column: usize) -> Ordering {
        match &self.cells {
            Cells::Small(cells) => cells[row * self.width + column].cmp(&0),
            Cells::Large(cells) => cells[row * self.width + column].sign().cmp(&Sign::NoSign),
        }
    }

    /// The order of two rows by one column over another, which is positive in both.
    #[inline]
    pub fn compare_ratios(&self, [a, b]: [usize; 2], above: usize, below: usize) -> Ordering {
        if let Cells::Small(cells) = &self.cells {
            let product = |over: usize, under: usize| {
                let top = cells[over * self.width + above];
                let bottom = cells[under * self.width + below];
                let (low, high) = top.unsigned_abs().carrying_mul(bottom.unsigned_abs(), 0);
                if top < 0 { (false, !high, !low) } else { (true, high, low) }
            };
            return product(a, b).cmp(&product(b, a));
        }
        (self.get(a, above) * self.get(b, below)).cmp(&(self.get(b, above) * self.get(a, below)))
    }

    /// Swaps the row's variable with the column's. Their cell must be positive.
    pub fn pivot(&mut self, row: usize, column: usize) {
        let place = [row, column, self.width];
        let mut large = match &mut self.cells {
            Cells::Small(cells) => match exact_division(cells) {
                Some(divide) => {
                    let cross = |[a, b, c, d]: [&i128; 4]| {
                        divide(a.wrapping_mul(*b).wrapping_sub(c.wrapping_mul(*d)))
                    };
                    return pivot(cells, place, cross);
                }
                None => cells.iter().map(|&cell| cell.into()).collect(),
            },
            Cells::Large(cells) => std::mem::take(cells),
        };
        let denominator = large[large.len() - 1].clone();
        pivot(&mut large, place, |[a, b, c, d]| (a * b - c * d) / &denominator);
        self.cells = Cells::of(large);
    }
}

/// `cross` is (ab - cd) over the old denominator, which always divides it.
#[inline]
fn pivot<T>(cells: &mut [T], [row, column, width]: [usize; 3], cross: impl Fn([&T; 4]) -> T)
where
    for<'t> &'t T: std::ops::Neg<Output = T>,
{
    let (lead, denominator) = (row * width, cells.len() - 1);
    for start in (0..denominator).step_by(width).filter(|&start| start != lead) {
        for other in (0..width).filter(|&other| other != column) {
            let terms = [start + other, lead + column, start + column, lead + other];
            cells[start + other] = cross(terms.map(|at| &cells[at]));
        }
        cells[start + column] = -&cells[start + column];
    }
    cells.swap(lead + column, denominator);
}

/// Division by the denominator of a multiple that is known only modulo 2^128, if every quotient of
/// the next pivot is sure to fit in what is left. So the products may overflow, and the cells not.
fn exact_division(cells: &[i128]) -> Option<impl Fn(i128) -> i128 + use<>> {
    let denominator = *cells.last()?;
    let bits = cells.iter().fold(1, |all, cell| all | cell.unsigned_abs()).ilog2() + 1;
    let twos = denominator.trailing_zeros();
    let odd = denominator >> twos;
    // Newton's method doubles the good bits, and an odd number is its own inverse to 3 of them.
    let inverse = (0..6).fold(odd, |x, _| x.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(x))));
    (2 * bits + 1 - denominator.ilog2() + twos < 126)
        .then_some(move |multiple: i128| multiple.wrapping_mul(inverse) >> twos)
}

/// Both kinds of cell give the same answers, so only these tests see where one gives way to the other.
#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn small_cells_are_used_for_as_long_as_they_have_room() {
        let is_small =
            |bits: u32| matches!(Cells::of(vec![BigInt::from(1) << (bits - 1)]), Cells::Small(_));
        assert_eq!([1, 125, 126].map(is_small), [true, true, false]);
        // A quotient has up to 2b + 1 - ⌊log d⌋ bits, and the division loses those of d's factor 2^t.
        let divides = |(bits, denominator): (u32, i128)| {
            exact_division(&[1 << (bits - 1), denominator]).is_some()
        };
        let limits = [(62, 1), (63, 5), (63, 4), (63, 3), (64, 20), (64, 37)];
        assert_eq!(limits.map(divides), [true, true, false, false, false, true]);
    }

    #[test]
    fn ratios_of_either_sign_are_ordered_even_where_their_products_pass_128_bits() {
        let tops = [-(1i128 << 100), -(1 << 90), -2, -1, 0, 1, 1 << 90, 1 << 100];
        for (a, b, c, d) in iproduct!(tops, [1, 1i128 << 80], tops, [3, 1i128 << 70]) {
            let tableau = Tableau::new(vec![vec![a.into(), b.into()], vec![c.into(), d.into()]]);
            let right = (BigInt::from(a) * d).cmp(&(BigInt::from(c) * b));
            assert_eq!(tableau.compare_ratios([0, 1], 0, 1), right, "{a}/{b} and {c}/{d}");
        }
    }
}
