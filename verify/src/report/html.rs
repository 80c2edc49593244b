//! The claims and the figures as one page that needs nothing else.

use std::io;

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::claims::{coverage, oracles, summary};
use super::svg;
use crate::plot::Figure;
use crate::record::{ClaimRecord, Run};

pub fn html(run: &Run, figures: &[Figure]) -> io::Result<String> {
    let claim = |claim: &ClaimRecord| {
        context! { claim => Serde(claim), outcome => Serde(claim.outcome()), coverage => coverage(&claim.findings) }
    };
    let sources = run.claims.chunk_by(|a, b| a.source == b.source);
    let sources = sources.map(|claims| context! { name => &claims[0].source, claims => claims.iter().map(claim).collect_vec() });
    let figure = |figure: &Figure| {
        // The plotting crate has escaped the labels.
        let panels = figure.panels.iter().map(|panel| svg(panel).map(Value::from_safe_string));
        Ok(
            context! { title => figure.title, caption => &figure.caption, panels => panels.collect::<io::Result<Vec<_>>>()? },
        )
    };
    let page = context! {
        version => env!("CARGO_PKG_VERSION"),
        seed => run.seed,
        outcome => Serde(run.outcome),
        summary => summary(run),
        oracles => oracles(&run.claims),
        sources => sources.collect_vec(),
        figures => figures.iter().map(figure).collect::<io::Result<Vec<_>>>()?,
    };
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("page.html", include_str!("page.html"), page)
        .map_err(io::Error::other)
}
