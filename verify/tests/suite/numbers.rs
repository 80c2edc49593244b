use counterplay::internals::domain::Decimal;
use counterplay::internals::lang::{MAX_DIGITS, NumberError, parse_decimal, parse_number};
use counterplay_core::exact::rounding::nearest_double;
use proptest::prelude::*;

use crate::common::seeded;

#[test]
fn reads_numbers_exactly() {
    for (text, value) in [
        ("12", "12"),
        ("+007", "7"),
        (".5", "1/2"),
        ("5.", "5"),
        ("-0.10", "-1/10"),
        ("-0", "0"),
        ("1e-4", "1/10000"),
        ("1.5E+3", "1500"),
        ("1/3", "1/3"),
        ("0.5/1.5", "1/3"),
    ] {
        assert_eq!(parse_number(text).unwrap().to_string(), value, "{text}");
    }
}

#[test]
fn counts_the_places_as_written() {
    for (text, places) in [("1.00", 2), ("1e-4", 4), ("1.5e3", 0), ("1.25e1", 1), ("7", 0)] {
        assert_eq!(parse_decimal(text).unwrap().1, places, "{text}");
    }
}

#[test]
fn names_what_is_wrong() {
    for text in [
        "", ".", "-", "e5", "1e", "1e1.5", "--1", "1.2.3", "1/2/3", "nan", "inf", "0x10", "1_0",
        "５", "5%",
    ] {
        assert_eq!(parse_number(text), Err(NumberError::Malformed), "{text}");
    }
    assert_eq!(parse_number("0,5"), Err(NumberError::Comma));
    assert_eq!(parse_number("1/0.0"), Err(NumberError::ZeroDenominator));
    for text in ["1e-999999999", "1e100001", "1e99999999999999999999999"] {
        assert_eq!(parse_number(text), Err(NumberError::ExponentTooLarge), "{text}");
    }
    assert!(parse_number(&"9".repeat(MAX_DIGITS)).is_ok());
    assert_eq!(parse_number(&"9".repeat(MAX_DIGITS + 1)), Err(NumberError::TooLong));
}

#[test]
fn a_decimal_shows_every_place_that_it_holds() {
    for (units, places, text) in [
        (0, 0, "0"),
        (0, 2, "0.00"),
        (-5, 3, "-0.005"),
        (50, 2, "0.50"),
        (1000, 1, "100.0"),
        (5, 324, "5e-324"),
        (-125, 20, "-1.25e-18"),
    ] {
        assert_eq!(Decimal::new(units, places).to_string(), text);
    }
}

fn decimal() -> impl Strategy<Value = Decimal> {
    let places = prop_oneof![0..20u32, 0..340u32];
    (any::<i128>(), 4..128u32, places)
        .prop_map(|(units, shift, places)| Decimal::new(units >> shift, places))
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_decimal_reads_back(value in decimal()) {
        prop_assert_eq!(parse_number(&value.to_string()), Ok(value.to_rational()));
        prop_assert_eq!(value.trimmed(), value);
    }

    #[test]
    fn decimals_are_ordered_by_value(a in decimal(), b in decimal()) {
        prop_assert_eq!(a.cmp(&b), a.to_rational().cmp(&b.to_rational()));
    }

    #[test]
    fn a_decimal_becomes_the_nearest_double(value in decimal()) {
        prop_assert_eq!(value.to_f64(), nearest_double(&value.to_rational()));
    }

    #[test]
    fn a_double_survives_its_shortest_form(bits in 0..=1f64.to_bits()) {
        prop_assert_eq!(Decimal::shortest(f64::from_bits(bits)).to_f64().to_bits(), bits);
    }
}
