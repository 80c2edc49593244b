//! The picture of won and lost positions.

use counterplay_core::euclid::table::Table;
use counterplay_core::euclid::thread::family_member;
use itertools::{Itertools, iproduct};

use crate::games::plot::{Axis, Drawing, Figure, Ink, Layer, Panel};

const MAX_NUMBER: u64 = 48;

pub fn positions() -> Figure {
    let table = Table::new(MAX_NUMBER).expect("it is not too large");
    let layer = |label, ink, shape, pairs: Vec<(u64, u64)>| {
        Layer::new(label, ink, shape, pairs.iter().map(|&(a, b)| (a as f64, b as f64)).collect())
    };
    let (won, lost) =
        iproduct!(1..=MAX_NUMBER, 1..=MAX_NUMBER).partition(|&(a, b)| table.mover_wins(a, b));
    let members = |parity: u32| {
        let steps = iproduct!(2..=MAX_NUMBER, (parity..12).step_by(2));
        let all = steps.filter_map(|(x, step)| family_member(x, step));
        let shown = all.filter(|&(a, b)| a.max(b) <= MAX_NUMBER);
        shown.flat_map(|(a, b)| [(a, b), (b, a)]).unique().collect()
    };
    let (end, golden) = (MAX_NUMBER as f64 + 0.5, 1f64.midpoint(5f64.sqrt()));
    let rays = vec![(end, end / golden), (0.0, 0.0), (end / golden, end)];
    let axis = |label| Axis::new(label, 0.0..end, false);
    Figure {
        claim: "families-complete",
        title: "Who wins Euclid's game",
        caption: "By minimax. The mover loses strictly between the two golden-ratio lines, except on the diagonal. \
            The third reply's families, for x ≥ 2, are right where they fall, but leave out most lost positions."
            .into(),
        panels: vec![Panel {
            id: "euclid-positions",
            title: "for the player to move".into(),
            x: axis("a"),
            y: axis("b"),
            layers: vec![
                layer("won", Ink::Shade(0), Drawing::Cells(1.0), won),
                layer("lost", Ink::Shade(2), Drawing::Cells(1.0), lost),
                Layer::new("golden ratio", Ink::Guide, Drawing::Line, rays),
                layer("family, won", Ink::Cool, Drawing::Dots, members(0)),
                layer("family, lost", Ink::Warm, Drawing::Dots, members(1)),
            ],
            legend: (276, 262),
        }],
    }
}
