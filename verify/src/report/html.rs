//! The claims and the figures as one page that needs nothing else.

use std::io;

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::claims::{coverage, oracles, summary};
use super::{regions, svg};
use crate::engine::{ClaimRecord, Run};
use crate::games::plot::{Axis, Figure, Panel};

pub fn html(run: &Run, figures: &[Figure]) -> io::Result<String> {
    let figure = |figure: &Figure| -> io::Result<_> {
        let panels = pictures(&figure.panels)?;
        Ok(context! { title => figure.title, caption => &figure.caption, panels })
    };
    let claim = |claim: &ClaimRecord| {
        let own = figures.iter().filter(|figure| figure.claim == claim.id);
        let figures: Vec<_> = own.map(figure).try_collect()?;
        let (outcome, coverage) = (Serde(claim.outcome()), coverage(&claim.findings));
        let regions = Serde(regions::map(&claim.findings.regions));
        Ok(context! { claim => Serde(claim), outcome, coverage, regions, figures })
    };
    let sources = run.claims.chunk_by(|a, b| a.source == b.source).map(|own| {
        let claims = own.iter().map(claim).collect::<io::Result<Vec<_>>>()?;
        Ok(context! { name => &own[0].source, about => own[0].about.join(" "), claims })
    });
    let page = context! {
        seed => run.seed,
        outcome => Serde(run.outcome),
        summary => summary(run),
        oracles => oracles(&run.claims),
        sources => sources.collect::<io::Result<Vec<_>>>()?,
        answers => Serde(&run.answers),
    };
    render(include_str!("page.html"), page)
}

/// Draws panels for a page. They count as safe, because the plotting crate escapes the labels.
pub(super) fn pictures(panels: &[Panel]) -> io::Result<Vec<Value>> {
    panels.iter().map(|panel| svg(panel).map(Value::from_safe_string)).collect()
}

pub(super) fn render(template: &str, page: Value) -> io::Result<String> {
    let mut environment = Environment::new();
    environment.add_global("version", env!("CARGO_PKG_VERSION"));
    // The name's ending turns escaping on.
    environment.render_named_str("page.html", template, page).map_err(io::Error::other)
}

/// An axis with these values at the coordinates 0, 1, 2 and so on.
pub(super) fn ticked_axis(label: &str, ticks: &[f64]) -> Axis {
    let names = ticks.iter().map(|&value| tick(value, ticks)).collect();
    Axis { names, ..Axis::new(label, -0.1..ticks.len() as f64 - 0.7, false) }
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
