//! One panel as SVG, with its legend.

use std::io;

use plotters::prelude::*;

use crate::games::plot::{Axis, Drawing, Ink, Layer, Panel};

const SIZE: (u32, u32) = (480, 470);
const FONT: (&str, u32) = ("sans-serif", 17);

fn colour(ink: Ink) -> RGBColor {
    const SHADES: [(u8, u8, u8); 5] =
        [(236, 242, 248), (186, 212, 234), (122, 170, 212), (56, 116, 176), (14, 48, 98)];
    let (red, green, blue) = match ink {
        Ink::Shade(shade) => SHADES[usize::from(shade).min(SHADES.len() - 1)],
        Ink::Warm => (206, 66, 16),
        Ink::Cool => (0, 100, 170),
        Ink::Guide => (30, 30, 30),
    };
    RGBColor(red, green, blue)
}

pub fn svg(panel: &Panel) -> io::Result<String> {
    let mut svg = String::new();
    draw(panel, &mut svg).map_err(io::Error::other)?;
    Ok(svg)
}

fn draw(panel: &Panel, svg: &mut String) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let page = SVGBackend::with_string(svg, SIZE).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption(&panel.title, (FONT.0, 20))
        .margin(10)
        .x_label_area_size(46)
        .y_label_area_size(62)
        .build_cartesian_2d(panel.x.range.clone(), panel.y.range.clone())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .x_labels(8)
        .y_labels(8)
        .x_label_formatter(&|x| tick(&panel.x, *x))
        .y_label_formatter(&|y| tick(&panel.y, *y))
        .x_desc(&panel.x.label)
        .y_desc(&panel.y.label)
        .label_style(FONT)
        .draw()?;

    for Layer { label, ink, shape, points } in &panel.layers {
        let style = colour(*ink).filled().stroke_width(2);
        match *shape {
            Drawing::Cells(side) => chart
                .draw_series(strips(points, side).map(|corners| Rectangle::new(corners, style)))?
                .legend(move |(x, y)| Rectangle::new([(x, y - 6), (x + 14, y + 6)], style)),
            Drawing::Dots => chart
                .draw_series(points.iter().map(|&point| Circle::new(point, 2, style)))?
                .legend(move |(x, y)| Circle::new((x + 7, y), 4, style)),
            Drawing::Line => chart
                .draw_series([PathElement::new(points.clone(), style)])?
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 14, y)], style)),
        }
        .label(label);
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::Coordinate(panel.legend.0, panel.legend.1))
        .legend_area_size(20)
        .margin(6)
        .label_font((FONT.0, 15))
        .border_style(BLACK.mix(0.3))
        .background_style(WHITE)
        .draw()?;
    page.present()
}

/// Cells that follow each other upward make one rectangle, which keeps the file small.
fn strips(cells: &[(f64, f64)], side: f64) -> impl Iterator<Item = [(f64, f64); 2]> {
    let runs =
        cells.chunk_by(move |below, above| below.0 == above.0 && above.1 - below.1 < 1.5 * side);
    runs.map(move |run| {
        let ((x, bottom), (_, top), half) = (run[0], run[run.len() - 1], side / 2.0);
        [(x - half, top + half), (x + half, bottom - half)]
    })
}

fn tick(axis: &Axis, place: f64) -> String {
    let whole = place.round() as i32;
    if (place - f64::from(whole)).abs() > 0.01 {
        return String::new();
    }
    if !axis.names.is_empty() {
        return axis.names.get(whole as usize).cloned().unwrap_or_default();
    }
    if !axis.is_logarithmic {
        return whole.to_string();
    }
    let raise = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    let exponent: String = whole.to_string().chars().map(|c| raise(c).unwrap_or('⁻')).collect();
    if whole == 0 { "1".into() } else { format!("10{exponent}") }
}
