//! The extreme equilibria of a game for two players.
//!
//! The row player's payoffs are A and the column player's B, each as a list of rows.

pub mod fast;
#[cfg(feature = "rug")]
pub mod oracle;

fn transposed<T: Clone>(matrix: &[Vec<T>]) -> Vec<Vec<T>> {
    let column = |column: usize| matrix.iter().map(|row| row[column].clone()).collect();
    (0..matrix.first().map_or(0, Vec::len)).map(column).collect()
}
