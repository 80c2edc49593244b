//! Errors against inputs, on one page that needs nothing else.

use std::io;

use itertools::Itertools;
use minijinja::context;

use super::{Measured, Measurement};
use crate::engine::{Curve, Distance};
use crate::games::plot::{Axis, Drawing, Ink, Layer, Panel};
use crate::report::html::{pictures, render, ticked_axis};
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

/// Makes a panel for each field, with a layer for each subject that was measured, and one for each narrow band.
fn panels(subjects: &[Measurement]) -> Vec<Panel> {
    let measured = subjects
        .iter()
        .filter_map(|subject| Some((subject, &subject.measured.as_ref().ok()?.accuracy)));
    let measured = measured.zip(INKS.into_iter().cycle()).collect_vec();
    let fields = measured.first().map_or(0, |((_, accuracy), _)| accuracy.curves.len());
    let whole = (0..fields).map(|nth| {
        let curves = measured.iter().filter_map(|&((subject, accuracy), ink)| {
            Some((subject, accuracy.curves.get(nth)?, ink))
        });
        panel("the largest error found", &curves.collect_vec())
    });
    let magnified = measured.iter().flat_map(|&((subject, accuracy), ink)| {
        accuracy
            .magnified
            .iter()
            .map(move |curve| panel("the large errors, magnified", &[(subject, curve, ink)]))
    });
    whole.chain(magnified).collect()
}

fn panel(title: &str, curves: &[(&Measurement, &Curve, Ink)]) -> Panel {
    let (_, Curve { field, ticks, .. }, _) = curves[0];
    let layer = |&(subject, curve, ink): &(&Measurement, &Curve, Ink)| {
        let points =
            curve.points.iter().map(|&(x, error)| (x * (ticks.len() - 1) as f64, height(error)));
        Layer::new(&shortened(&subject.title(), 44), ink, Drawing::Dots, points.collect())
    };
    let layers = curves.iter().map(layer).collect_vec();
    let top = layers
        .iter()
        .flat_map(|layer| &layer.points)
        .fold(3.0, |top, &(_, height)| height.max(top));
    let room = 1.05 + 0.08 * layers.len() as f64;
    Panel {
        id: "accuracy",
        title: format!("{title}, by {field}"),
        x: ticked_axis(field, ticks),
        y: Axis::new("error in ulps", FLOOR - 0.3..(top + 1.0) * room, true),
        layers,
        legend: (4, 4),
    }
}

fn height(error: Distance) -> f64 {
    if error == Distance::INFINITE { CEILING } else { (error.0 as f64).log10().max(FLOOR) }
}
