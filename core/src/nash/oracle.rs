//! Equilibria from their definition, in rationals.

use itertools::{Itertools, iproduct};
use rug::Rational;

use super::transposed;

pub type Strategy = Vec<Rational>;

/// The most strategies that both players may have together.
pub const MAX_STRATEGIES: usize = 12;

/// Lists the extreme equilibria in order, each once. Returns `None` if the game is larger than
/// [`MAX_STRATEGIES`].
pub fn equilibria(a: &[Vec<Rational>], b: &[Vec<Rational>]) -> Option<Vec<[Strategy; 2]>> {
    let b_by_column = transposed(b);
    (a.len() + b_by_column.len() <= MAX_STRATEGIES).then(|| {
        let pairs = iproduct!(corners(&b_by_column), corners(a));
        pairs.map(<[_; 2]>::from).filter(|pair| payoffs(a, b, pair).is_some()).collect()
    })
}

/// What each player expects, if each plays only best responses to the other.
pub fn payoffs(
    a: &[Vec<Rational>],
    b: &[Vec<Rational>],
    [x, y]: &[Strategy; 2],
) -> Option<[Rational; 2]> {
    let best = |own: &Strategy, replies: &[Vec<Rational>], other: &Strategy| {
        let values = replies.iter().map(|reply| dot(reply, other)).collect_vec();
        let best = values.iter().max()?;
        let is_mixture = own.iter().sum::<Rational>() == 1 && own.len() == values.len();
        let is_best = |(chance, value): (&Rational, &Rational)| {
            *chance == 0 || (*chance > 0 && value == best)
        };
        (is_mixture && own.iter().zip(&values).all(is_best)).then(|| best.clone())
    };
    Some([best(x, a, y)?, best(y, &transposed(b), x)?])
}

fn dot(a: &[Rational], b: &[Rational]) -> Rational {
    a.iter().zip(b).map(|(a, b)| Rational::from(a * b)).sum()
}

/// The strategies that are pinned down by which chances are 0 and which of the opponent's replies
/// are best. `replies` has the opponent's payoffs, a row for each reply.
fn corners(replies: &[Vec<Rational>]) -> Vec<Strategy> {
    // An equation has a factor for each chance, one for the best reply's value, and a constant.
    let size = replies.first().map_or(0, Vec::len);
    let equation = |chances: Vec<Rational>, value: i8, constant: u8| {
        [chances, vec![value.into(), constant.into()]].concat()
    };
    let is_zero = (0..size)
        .map(|at| equation((0..size).map(|other| u8::from(other == at).into()).collect(), 0, 0));
    let is_best = replies.iter().map(|reply| equation(reply.clone(), -1, 0));
    let corner = |mut equations: Vec<Vec<Rational>>| {
        equations.push(equation(vec![1.into(); size], 0, 1));
        let mut chances = solve(equations)?;
        let value = chances.pop()?;
        let is_feasible = chances.iter().all(|chance| *chance >= 0)
            && replies.iter().all(|reply| dot(reply, &chances) <= value);
        is_feasible.then_some(chances)
    };
    is_zero.chain(is_best).combinations(size).filter_map(corner).sorted().dedup().collect()
}

/// The solution of a square system, if it has just one.
fn solve(mut equations: Vec<Vec<Rational>>) -> Option<Vec<Rational>> {
    for unknown in 0..equations.len() {
        let found = (unknown..equations.len()).find(|&row| equations[row][unknown] != 0)?;
        equations.swap(unknown, found);
        let lead = equations[unknown][unknown].clone();
        let scaled =
            equations[unknown].iter().map(|term| Rational::from(term / &lead)).collect_vec();
        for equation in equations.iter_mut().filter(|equation| equation[unknown] != 0) {
            let factor = equation[unknown].clone();
            for (term, other) in equation.iter_mut().zip(&scaled) {
                *term -= Rational::from(other * &factor);
            }
        }
        equations[unknown] = scaled;
    }
    equations.into_iter().map(|mut equation| equation.pop()).collect()
}
