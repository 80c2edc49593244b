//! Pictures of the error of `post` and of `fast`.

use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::ruin::{fast, post};
use itertools::{Itertools, iproduct};

use super::RuinGame;
use crate::games::plot::{Axis, Drawing, Figure, Ink, Layer, Panel};

type ChanceFunction = fn(u8, f64, f64) -> f64;

const POST: ChanceFunction = |stake, p, q| post::chance(stake.into(), stake.into(), p, q);
const FAST: ChanceFunction =
    |stake, p, q| fast::chance(stake.into(), stake.into(), p, q).unwrap_or(f64::NAN);

const STAKE: u8 = 50;

/// The most ulps in each shade.
const SHADES: [(f64, &str); 5] = [
    (0.5, "nearest double"),
    (10.0, "to 10 ulps"),
    (100.0, "to 100"),
    (1e6, "to a million"),
    (f64::INFINITY, "more"),
];

/// The distance from the exact chance, in units of the gap between the doubles on its two sides.
fn ulps(solver: ChanceFunction, p: f64, q: f64) -> f64 {
    let chance = RuinGame { n: STAKE.into(), m: STAKE.into(), p, q }.chance();
    let (exact, nearest) = (chance.close_bounds().0, nearest_double(&chance));
    let other = if exact < nearest { nearest.next_down() } else { nearest.next_up() };
    ((exact - solver(STAKE, p, q)) / (other - nearest)).abs().to_f64()
}

pub fn error_map() -> Figure {
    const SIDE: f64 = 0.1;
    let places = || (-50..=50).map(|step| f64::from(step) * SIDE);
    let skill = |place: f64| 1.0 / (1.0 + 10f64.powf(-place));
    let panel = |id, title: &str, solver| {
        let shade = |&(x, y): &(f64, f64)| {
            let ulps = ulps(solver, skill(x), skill(y));
            SHADES.iter().position(|(most, _)| ulps <= *most)
        };
        let mut cells = iproduct!(places(), places()).into_group_map_by(shade);
        let mut layer = |shade, label, ink| {
            Layer::new(label, ink, Drawing::Cells(SIDE), cells.remove(&shade).unwrap_or_default())
        };
        let shaded = |(nth, (_, label))| layer(Some(usize::from(nth)), label, Ink::Shade(nth));
        let mut layers = (0..).zip(SHADES).map(shaded).collect_vec();
        layers.push(layer(None, "nan", Ink::Warm));
        let axis = |label| Axis::new(label, -5.05..5.05, true);
        let [x, y] = ["the odds p / (1 − p)", "the odds q / (1 − q)"].map(axis);
        Panel { id, title: title.into(), x, y, layers, legend: (254, 252) }
    };
    Figure {
        claim: "post-any-decimals",
        title: "The error over p and q",
        caption: format!(
            "With {STAKE} sweets each, against the exact chance. The post prints nan where its power of K overflows, and 0 where only the denominator does."
        ),
        panels: vec![
            panel("error-of-post", "the post", POST),
            panel("error-of-fast", "counterplay's fast", FAST),
        ],
    }
}

pub fn error_near_one() -> Figure {
    const P: f64 = 0.3;
    const FLOOR: f64 = -2.0;
    let dots = |label, ink, solver| {
        let point = |step: i32| {
            let q = P + 10f64.powf(f64::from(step) / -40.0) * P * (1.0 - P);
            (((q - P) / (P * (1.0 - q))).log10(), ulps(solver, P, q).log10().max(FLOOR))
        };
        Layer::new(label, ink, Drawing::Dots, (40..=600).map(point).collect())
    };
    let guard = [FLOOR, 9.0].map(|y| (post::GUARD.log10(), y));
    let guard = Layer::new("the post's guard", Ink::Guide, Drawing::Line, guard.into());
    Figure {
        claim: "post-outside-guard",
        title: "The error near K = 1",
        caption: format!(
            "With {STAKE} sweets each and p = {P}. Inside its guard the post calls the game fair, and outside it 1 − Kⁿ cancels. Errors below 0.01 ulp are drawn at that."
        ),
        panels: vec![Panel {
            id: "error-near-one",
            title: "gambler's ruin in a nearly fair game".into(),
            x: Axis::new("|K − 1|", -15.2..-0.8, true),
            y: Axis::new("error in ulps", FLOOR - 0.3..9.0, true),
            layers: vec![
                guard,
                dots("the post", Ink::Warm, POST),
                dots("counterplay's fast", Ink::Cool, FAST),
            ],
            legend: (240, 4),
        }],
    }
}
