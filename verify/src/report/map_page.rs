//! A map as one page that needs nothing else, with the picture first.

use std::io;

use itertools::Itertools;
use minijinja::context;

use super::html::{pictures, render, ticked_axis};
use super::plain_check;
use crate::engine::map::MapPicture;
use crate::engine::map::label::{PROVABLE, RIGHT, UNDEFINED, UNJUDGED, UNREACHED, WRONG};
use crate::engine::{CheckRecord, NARROW, Scale};
use crate::games::plot::{Axis, Drawing, Ink, Layer, Panel};

/// From the bottom up, so that a lone failure is not hidden.
const LAYERS: [(usize, &str, Ink); 6] = [
    (UNREACHED, "not reached", Ink::Shade(1)),
    (PROVABLE, "proved", Ink::Shade(2)),
    (RIGHT, "right", Ink::Cool),
    (UNDEFINED, "undefined", Ink::Shade(4)),
    (UNJUDGED, "unjudged", Ink::Guide),
    (WRONG, "wrong", Ink::Warm),
];
/// Dots that share one of so many cells along each axis are drawn once.
const CELLS: f64 = 120.0;

type Plotted = (String, Vec<f64>);

pub fn map_page(record: &CheckRecord, seed: u64) -> io::Result<String> {
    let panels = pictures(&record.findings.picture.iter().flat_map(panels).collect_vec())?;
    let report = plain_check(record, seed);
    let (title, rows) = report.split_once('\n').unwrap_or((&report, ""));
    render(include_str!("map.html"), context! { title, rows, panels })
}

/// An axis goes by value, unless that would crowd nearly all the points into one place.
fn scale_of(values: impl Iterator<Item = f64> + Clone) -> Option<Scale> {
    let finite = values.filter(|x| x.is_finite()).sorted_by(f64::total_cmp).collect_vec();
    let ends = [*finite.first()?, *finite.last()?];
    let linear =
        Scale::linear(if ends[0] < ends[1] { ends } else { [ends[0] - 1.0, ends[1] + 1.0] });
    let (least, most) = finite
        .iter()
        .map(|x| x.abs())
        .filter(|&size| size > 0.0)
        .minmax()
        .into_option()
        .unwrap_or((1.0, 1.0));
    let is_crowded =
        finite[finite.len() / 4].abs().max(finite[finite.len() / 2].abs()) < most / 1000.0;
    Some(if is_crowded && most > 1000.0 * least { Scale::by_size(ends, least) } else { linear })
}

fn panels(picture: &MapPicture) -> Vec<Panel> {
    let whole = |(_, values): &Plotted| scale_of(values.iter().copied());
    let Some((x, scale)) = picture.axes.first().and_then(|x| Some((x, whole(x)?))) else {
        return Vec::new();
    };
    let y = picture.axes.get(1).and_then(|y| Some((y, whole(y)?)));
    let magnified = picture.divider.as_ref().and_then(|divider @ (name, values)| {
        let band = values
            .iter()
            .zip(&picture.is_in_band)
            .filter(|(_, is_in)| **is_in)
            .map(|(value, _)| *value);
        let (low, high) = band
            .minmax()
            .into_option()
            .filter(|(low, high)| low < high && (high - low).is_finite())?;
        let (all, margin) = (whole(divider)?, (high - low) / 2.0);
        let other = picture
            .axes
            .iter()
            .find(|(own, _)| own != name)
            .and_then(|other| Some((other, whole(other)?)));
        let is_narrow = all.position(high) - all.position(low) < NARROW;
        is_narrow.then(|| {
            panel(
                "the band, magnified",
                picture,
                (divider, Scale::linear([low - margin, high + margin])),
                other,
            )
        })
    });
    [panel("the cases tried", picture, (x, scale), y)].into_iter().chain(magnified).collect()
}

/// With no second axis, each kind of case has a row.
fn panel(
    title: &str,
    picture: &MapPicture,
    ((name, xs), x_scale): (&Plotted, Scale),
    y: Option<(&Plotted, Scale)>,
) -> Panel {
    let present =
        LAYERS.into_iter().filter(|(class, ..)| picture.classes.contains(class)).collect_vec();
    let x = ticked_axis(name, &x_scale.ticks());
    let side = (x.names.len() - 1) as f64;
    let layer = |(row, &(class, label, ink)): (usize, &(usize, &str, Ink))| {
        let place = |nth: usize| {
            (
                x_scale.position(xs[nth]),
                y.map_or(row as f64 / side, |((_, ys), scale)| scale.position(ys[nth])),
            )
        };
        let places = picture
            .classes
            .iter()
            .positions(|&own| own == class)
            .map(place)
            .filter(|(x, y)| (0.0..=1.0).contains(x) && y.is_finite());
        let points = places
            .unique_by(|(x, y)| ((x * CELLS) as i32, (y * CELLS) as i32))
            .map(|(x, y)| (x * side, y * side));
        Layer::new(label, ink, Drawing::Dots, points.collect())
    };
    let layers = present.iter().enumerate().map(layer).collect();
    let rows = || Axis {
        names: present.iter().map(|(_, label, _)| label.to_string()).collect(),
        ..Axis::new("", -0.5..present.len() as f64 - 0.5, false)
    };
    let mut y = y.map_or_else(rows, |((name, _), scale)| ticked_axis(name, &scale.ticks()));
    // The legend gets room above the points.
    y.range.end += (y.range.end - y.range.start) * (0.06 + 0.08 * present.len() as f64);
    Panel { id: "map", title: title.into(), x, y, layers, legend: (4, 4) }
}
