//! The two floating-point formats.

use counterplay_core::exact::rounding::nearest_float;
use counterplay_core::exact::ulps::Width::{self, Double, Single};
use proptest::prelude::*;
use rug::Rational;

use crate::strategies::seeded;

#[test]
fn each_has_the_constants_of_its_type() {
    let facts = |width: Width| {
        (
            width.to_string(),
            width.largest(),
            width.least_normal(),
            width.digits(),
            width.fraction_bits(),
        )
    };
    assert_eq!(facts(Single), ("f32".into(), f32::MAX.into(), f32::MIN_POSITIVE.into(), 6, 23));
    assert_eq!(facts(Double), ("f64".into(), f64::MAX, f64::MIN_POSITIVE, 15, 52));
}

#[test]
fn a_number_is_rounded_read_and_written_in_its_own_width() {
    let tenth = f64::from(0.1f32);
    assert_eq!(
        [Single.round(0.1), Double.round(0.1), Single.round(1e39)],
        [tenth, 0.1, f64::INFINITY]
    );
    assert_eq!(
        [Single.parse("0.1"), Double.parse("0.1"), Double.parse("x")],
        [Some(tenth), Some(0.1), None]
    );
    assert_eq!(
        [Single.scientific(tenth), Double.scientific(tenth)],
        ["1e-1", "1.0000000149011612e-1"]
    );
}

#[test]
fn ranks_count_the_numbers_outward_from_the_two_zeros() {
    for (width, least) in [(Single, f32::from_bits(1).into()), (Double, 5e-324)] {
        for (rank, x) in (-2..).zip([-least, -0.0, 0.0, least]) {
            assert_eq!((width.rank(x), width.at(rank).to_bits()), (rank, f64::to_bits(x)));
        }
        assert_eq!([width.at(i64::MIN), width.at(i64::MAX)], [-width.largest(), width.largest()]);
        assert_eq!(width.ulps_between(1.0, 2.0), Some(1 << width.fraction_bits()));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_number_beside_a_midpoint_rounds_once(bits: u64, is_single: bool) {
        let width = if is_single { Width::Single } else { Width::Double };
        let rank = (bits % width.rank(width.largest()) as u64) as i64 >> (bits % 2 * (bits % 40));
        let [below, above] = [rank, rank + 1].map(|rank| width.at(rank));
        let exact = |x| Rational::from_f64(x).unwrap();
        let (midpoint, hair): (Rational, Rational) = ((exact(below) + exact(above)) / 2, Rational::from(1) >> 1200);
        let even = if rank % 2 == 0 { below } else { above };
        let rounded = [midpoint.clone() - &hair, midpoint.clone(), -midpoint - hair].map(|x| nearest_float(width, &x));
        prop_assert_eq!(rounded, [below, even, -above]);
    }
}
