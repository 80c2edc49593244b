//! Power in a weighted vote, where a coalition wins if its weight is at least the quota.
//!
//! A player *swings* a losing coalition that would win with them. In an ordering of all players,
//! the *pivot* is the one whose vote reaches the quota.

pub mod fast;
pub mod oracle;

use num_bigint::BigUint;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Power {
    /// For each player, the coalitions that they swing. Shares of the total are Banzhaf's index.
    pub swings: Vec<BigUint>,
    /// For each player, the orderings in which they are the pivot, if those were asked for. Shares
    /// of the total are the Shapley–Shubik values.
    pub pivots: Option<Vec<BigUint>>,
}
