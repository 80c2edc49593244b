//! Errors against inputs, on one page that needs nothing else.

use std::io;

use itertools::Itertools;
use minijinja::{Environment, Value, context};

use super::{Measured, Measurement};
use crate::engine::{Curve, Distance};
use crate::games::plot::{Axis, Ink, Layer, Mark, Panel};
use crate::report::svg;
use crate::text::{printable, shortened};

/// Where errors of 0 are drawn, and infinite ones, as powers of 10. No count of ulps reaches 1e20.
const FLOOR: f64 = -1.0;
const CEILING: f64 = 20.0;

const INKS: [Ink; 4] = [Ink::Warm, Ink::Cool, Ink::Guide, Ink::Shade(2)];

/// The subjects of one problem share their pictures.
pub fn html(problems: &[Vec<Measurement>]) -> io::Result<String> {
    let subject = |subject: &Measurement| {
        let rows = subject
            .measured
            .iter()
            .flat_map(Measured::rows)
            .map(|(label, text)| vec![label.into(), printable(text.as_bytes())]);
        context! { title => subject.title(), headline => subject.headline(), rows => rows.collect_vec() }
    };
    let problem = |subjects: &Vec<Measurement>| {
        // The plotting crate has escaped the labels.
        let panels: Vec<_> =
            panels(subjects).map(|panel| svg(&panel).map(Value::from_safe_string)).try_collect()?;
        Ok(context! { subjects => subjects.iter().map(subject).collect_vec(), panels })
    };
    let problems = problems.iter().map(problem).collect::<io::Result<Vec<_>>>()?;
    let page = context! { version => env!("CARGO_PKG_VERSION"), problems };
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("page.html", include_str!("page.html"), page)
        .map_err(io::Error::other)
}

fn panels(subjects: &[Measurement]) -> impl Iterator<Item = Panel> {
    let measured = subjects
        .iter()
        .filter_map(|subject| Some((subject, &subject.measured.as_ref().ok()?.accuracy.curves)))
        .collect_vec();
    let fields = measured.first().map_or(&[][..], |(_, curves)| curves);
    fields.iter().enumerate().map(move |(nth, Curve { field, ticks, .. })| {
        let width = (ticks.len() - 1) as f64;
        let height = |error: Distance| {
            if error == Distance::INFINITE { CEILING } else { (error.0 as f64).log10().max(FLOOR) }
        };
        let layers =
            measured.iter().zip(INKS.iter().cycle()).filter_map(|((subject, curves), &ink)| {
                let points = curves
                    .get(nth)?
                    .points
                    .iter()
                    .map(|&(position, error)| (position * width, height(error)))
                    .collect();
                Some(Layer {
                    label: shortened(&subject.title(), 44),
                    ink,
                    shape: Mark::Dots,
                    points,
                })
            });
        let layers = layers.collect_vec();
        let top = layers
            .iter()
            .flat_map(|layer| &layer.points)
            .fold(3.0, |top, &(_, height)| height.max(top));
        let (names, room) = (
            ticks.iter().map(|&value| tick(value, ticks)).collect(),
            1.05 + 0.08 * layers.len() as f64,
        );
        Panel {
            id: "accuracy",
            title: format!("the largest error found, by {field}"),
            x: Axis { names, ..Axis::new(field, -0.1..width + 0.3, false) },
            y: Axis::new("error in ulps", FLOOR - 0.3..(top + 1.0) * room, true),
            layers,
            legend: (4, 4),
        }
    })
}

/// With the fewest digits, from 2 on, that tell it from the others.
fn tick(value: f64, all: &[f64]) -> String {
    let rounded = |value: f64, digits: usize| format!("{value:.digits$e}").parse().unwrap_or(value);
    let is_enough = |&digits: &usize| {
        all.iter()
            .tuple_windows()
            .all(|(&a, &b)| a == b || rounded(a, digits) != rounded(b, digits))
    };
    match rounded(value, (1..17).find(is_enough).unwrap_or(17)) {
        short if short == 0.0 || (1e-3..1e6).contains(&f64::abs(short)) => {
            (short + 0.0).to_string()
        }
        short if short.is_finite() => format!("{short:e}"),
        _ => format!("{value:.1e}"),
    }
}
