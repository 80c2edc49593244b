//! The claims and the figures as one page that needs nothing else.

use std::io;

use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::claims::{coverage, oracles, summary};
use super::svg;
use crate::engine::{ClaimRecord, Run};
use crate::games::plot::Figure;

pub fn html(run: &Run, figures: &[Figure]) -> io::Result<String> {
    let figure = |figure: &Figure| {
        // The plotting crate has escaped the labels.
        let panels = figure.panels.iter().map(|panel| svg(panel).map(Value::from_safe_string));
        Ok(
            context! { title => figure.title, caption => &figure.caption, panels => panels.collect::<io::Result<Vec<_>>>()? },
        )
    };
    let claim = |claim: &ClaimRecord| {
        let figures = figures
            .iter()
            .filter(|figure| figure.claim == claim.id)
            .map(figure)
            .collect::<io::Result<Vec<_>>>()?;
        Ok(
            context! { claim => Serde(claim), outcome => Serde(claim.outcome()), coverage => coverage(&claim.findings), figures },
        )
    };
    let sources = run.claims.chunk_by(|a, b| a.source == b.source).map(|own| {
        let claims = own.iter().map(claim).collect::<io::Result<Vec<_>>>()?;
        Ok(context! { name => &own[0].source, about => own[0].about.join(" "), claims })
    });
    let page = context! {
        version => env!("CARGO_PKG_VERSION"),
        seed => run.seed,
        outcome => Serde(run.outcome),
        summary => summary(run),
        oracles => oracles(&run.claims),
        sources => sources.collect::<io::Result<Vec<_>>>()?,
        answers => Serde(&run.answers),
    };
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str("page.html", include_str!("page.html"), page)
        .map_err(io::Error::other)
}
