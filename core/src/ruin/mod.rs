//! Gambler's ruin, as HDU 1204 puts it.
//!
//! One player has `n` sweets and solves a round with chance `p`; the other has `m` and `q`. The
//! first gains a sweet with chance P = p(1-q) and loses one with chance Q = q(1-p). Wanted is the
//! chance that the first ends with all: (1-K^n)/(1-K^(n+m)) for K = Q/P, and n/(n+m) at K = 1.
//!
//! In this order, n = 0 gives 0, m = 0 gives 1, and P = 0 gives 0, which covers the game that
//! never ends.

pub mod fast;
pub mod filter;
#[cfg(feature = "rug")]
pub mod oracle;
pub mod post;

/// A probability is nan or lies outside [0, 1].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidProbability {
    #[error("p is not between 0 and 1")]
    P,
    #[error("q is not between 0 and 1")]
    Q,
}
