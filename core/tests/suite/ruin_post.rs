use counterplay_core::ruin::post::chance;

#[test]
fn prints_the_official_samples() {
    assert_eq!(format!("{:.2}", chance(50, 50, 0.5, 0.5)), "0.50");
    assert_eq!(format!("{:.2}", chance(10, 10, 0.51, 0.5)), "0.60");
    assert_eq!(format!("{:.2}", chance(50, 50, 0.51, 0.5)), "0.88");
}

#[test]
fn keeps_the_order_of_its_guards() {
    assert_eq!(chance(0, 0, 0.5, 0.5), 0.0);
    assert_eq!(chance(1, 0, 0.0, 0.5), 1.0);
    assert_eq!(chance(1, 1, 0.0, 0.5), 0.0);
    assert_eq!(chance(1, 1, 0.5, 1.0), 0.0);
}

#[test]
fn keeps_its_faults() {
    assert!(chance(39, 1, 0.0001, 0.9999).is_nan());
    assert_eq!(chance(1750, 1, 0.4, 0.5), 0.0);
    assert_eq!(format!("{:.2}", chance(17, 1, 0.75, 0.96)), "0.13");
    assert_eq!(chance(125_030_000, 874_970_000, 0.5, 0.5000000000002), 0.12503);
    assert_eq!(chance(1, 1, 0.5, 0.500000002), 0.5);
    assert_eq!(chance(1 << 30, 1 << 30, 0.5, 0.5), -0.5);
}
