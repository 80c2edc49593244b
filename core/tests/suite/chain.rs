use counterplay_core::exact::chain::{Chain, InvalidRow};
use rug::Rational;

fn chain(rows: &[&[(usize, (i32, i32))]]) -> Result<Chain, InvalidRow> {
    Chain::new(
        rows.iter().map(|row| row.iter().map(|&(next, chance)| (next, Rational::from(chance)))),
    )
}

fn chances(chain: &Chain, target: usize) -> Vec<String> {
    let chances = chain.chances_of_reaching(target);
    chances.iter().map(Rational::to_string).collect()
}

#[test]
fn solves_a_chain_that_is_not_a_line() {
    // Tossing a coin until HHT (state 5) or THH (state 6) shows. The second is 3 to 1 favourite.
    let half = (1, 2);
    let tosses = chain(&[
        &[(1, half), (3, half)],
        &[(2, half), (3, half)],
        &[(2, half), (5, half)],
        &[(4, half), (3, half)],
        &[(6, half), (3, half)],
        &[(5, (1, 1))],
        &[(6, (1, 1))],
    ])
    .unwrap();
    assert_eq!(chances(&tosses, 5), ["1/4", "1/2", "1", "0", "0", "1", "0"]);
    assert_eq!(chances(&tosses, 6), ["3/4", "1/2", "0", "1", "1", "0", "1"]);
}

#[test]
fn a_closed_cycle_never_reaches_the_target() {
    let trap = chain(&[
        &[(0, (1, 1))],
        &[(2, (1, 1)), (0, (0, 1))],
        &[(1, (1, 2)), (1, (1, 2))],
        &[(0, (1, 3)), (1, (2, 3))],
    ])
    .unwrap();
    assert_eq!(chances(&trap, 0), ["1", "0", "0", "1/3"]);
    assert_eq!(chances(&trap, 2), ["0", "1", "1", "2/3"]);
}

#[test]
fn refuses_rows_that_are_not_distributions() {
    let bad_rows: [&[_]; 3] = [&[(0, (1, 2))], &[(2, (1, 1))], &[(0, (3, 2)), (1, (-1, 2))]];
    for bad in bad_rows {
        let error = chain(&[&[(0, (1, 1))], bad]).unwrap_err();
        assert_eq!(error, InvalidRow { state: 1 });
    }
}
