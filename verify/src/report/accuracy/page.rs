//! Errors against inputs, on one page that needs nothing else.

use std::io;

use itertools::Itertools;
use minijinja::context;

use super::{Measured, Measurement};
use crate::engine::{Curve, Distance};
use crate::games::plot::{Axis, Drawing, Ink, Layer, Panel};
use crate::report::html::{pictures, render};
use crate::text::{printable, shortened};

/// Where errors of 0 are drawn, and infinite ones, as powers of 10. No count of ulps reaches 1e20.
const FLOOR: f64 = -1.0;
const CEILING: f64 = 20.0;

const INKS: [Ink; 4] = [Ink::Warm, Ink::Cool, Ink::Guide, Ink::Shade(2)];

/// The subjects of one problem share their pictures.
pub fn html(problems: &[Vec<Measurement>]) -> io::Result<String> {
    let subject = |subject: &Measurement| {
        let rows = subject.measured.iter().flat_map(Measured::rows);
        let rows = rows.map(|(label, text)| vec![label.into(), printable(text.as_bytes())]);
        context! { title => subject.title(), headline => subject.headline(), rows => rows.collect_vec() }
    };
    let problem = |subjects: &Vec<Measurement>| {
        let panels = pictures(&panels(subjects))?;
        Ok(context! { subjects => subjects.iter().map(subject).collect_vec(), panels })
    };
    let problems = problems.iter().map(problem).collect::<io::Result<Vec<_>>>()?;
    render(include_str!("page.html"), context! { problems })
}

/// Makes a panel for each field, with a layer for each subject that was measured.
fn panels(subjects: &[Measurement]) -> Vec<Panel> {
    let measured = subjects
        .iter()
        .filter_map(|subject| Some((subject, &subject.measured.as_ref().ok()?.accuracy.curves)))
        .collect_vec();
    let Some((_, fields)) = measured.first() else { return Vec::new() };
    let panel = |(nth, Curve { field, ticks, .. }): (usize, &Curve)| {
        let width = (ticks.len() - 1) as f64;
        let mut layers = Vec::new();
        for ((subject, curves), &ink) in measured.iter().zip(INKS.iter().cycle()) {
            let Some(curve) = curves.get(nth) else { continue };
            let points = curve.points.iter().map(|&(x, error)| (x * width, height(error)));
            let label = shortened(&subject.title(), 44);
            layers.push(Layer { label, ink, shape: Drawing::Dots, points: points.collect() });
        }
        let points = layers.iter().flat_map(|layer| &layer.points);
        let top = points.fold(3.0, |top, &(_, height)| height.max(top));
        let names = ticks.iter().map(|&value| tick(value, ticks)).collect();
        let room = 1.05 + 0.08 * layers.len() as f64;
        Panel {
            id: "accuracy",
            title: format!("the largest error found, by {field}"),
            x: Axis { names, ..Axis::new(field, -0.1..width + 0.3, false) },
            y: Axis::new("error in ulps", FLOOR - 0.3..(top + 1.0) * room, true),
            layers,
            legend: (4, 4),
        }
    };
    fields.iter().enumerate().map(panel).collect()
}

fn height(error: Distance) -> f64 {
    if error == Distance::INFINITE { CEILING } else { (error.0 as f64).log10().max(FLOOR) }
}

/// Writes a tick's value with the fewest digits, from 2 on, that tell it from the others.
fn tick(value: f64, all: &[f64]) -> String {
    let rounded = |value: f64, digits: usize| format!("{value:.digits$e}").parse().unwrap_or(value);
    let is_enough = |&digits: &usize| {
        all.array_windows().all(|&[a, b]| a == b || rounded(a, digits) != rounded(b, digits))
    };
    let short: f64 = rounded(value, (1..17).find(is_enough).unwrap_or(17));
    match short.abs() {
        0.0 | 1e-3..1e6 => (short + 0.0).to_string(),
        ..f64::INFINITY => format!("{short:e}"),
        _ => format!("{value:.1e}"),
    }
}
