//! One panel as SVG, with its legend.

use std::io;

use itertools::Itertools;
use plotters::prelude::*;

use crate::plot::{Axis, Ink, Layer, Panel, Shape};

const WIDTH: u32 = 480;
const CHART_HEIGHT: u32 = 470;
const LEGEND_ROW: u32 = 22;
const LEGEND_COLUMNS: usize = 3;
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
    draw(panel, &mut svg).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(svg)
}

fn draw(panel: &Panel, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
    let legend_height = panel.layers.len().div_ceil(LEGEND_COLUMNS) as u32 * LEGEND_ROW + 8;
    let page =
        SVGBackend::with_string(svg, (WIDTH, CHART_HEIGHT + legend_height)).into_drawing_area();
    page.fill(&WHITE)?;
    let (top, legend) = page.split_vertically(CHART_HEIGHT);
    let mut chart = ChartBuilder::on(&top)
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
        .x_desc(panel.x.label)
        .y_desc(panel.y.label)
        .label_style(FONT)
        .draw()?;

    for (place, Layer { label, ink, shape, points }) in panel.layers.iter().enumerate() {
        let style = colour(*ink).filled();
        let x = 24 + (place % LEGEND_COLUMNS) as i32 * 150;
        let y = 10 + (place / LEGEND_COLUMNS) as i32 * LEGEND_ROW as i32;
        match *shape {
            Shape::Cells(side) => {
                chart.draw_series(
                    strips(points, side).map(|corners| Rectangle::new(corners, style)),
                )?;
                legend.draw(&Rectangle::new([(x, y - 7), (x + 14, y + 7)], style))?;
            }
            Shape::Dots => {
                chart.draw_series(points.iter().map(|&point| Circle::new(point, 2, style)))?;
                legend.draw(&Circle::new((x + 7, y), 4, style))?;
            }
            Shape::Line => {
                chart.draw_series([PathElement::new(points.clone(), style.stroke_width(2))])?;
                legend.draw(&PathElement::new([(x, y), (x + 14, y)], style.stroke_width(2)))?;
            }
        }
        legend.draw(&Text::new(*label, (x + 20, y - 6), FONT))?;
    }
    Ok(page.present()?)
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
    if !axis.is_logarithmic {
        return whole.to_string();
    }
    let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().collect_vec();
    let exponent = whole
        .to_string()
        .chars()
        .map(|c| c.to_digit(10).map_or('⁻', |digit| raised[digit as usize]))
        .join("");
    if whole == 0 { "1".into() } else { format!("10{exponent}") }
}
