//! The regions of a map, and those in which gaps or large errors lie, as lines.

use itertools::Itertools;

use crate::engine::{Basis, Kind, Region, RegionVerdict};
use crate::text::{counted, grouped, shortened};

/// Conditions up to this long share a column.
const CONDITION_COLUMNS: usize = 48;
const EXAMPLE_COLUMNS: usize = 60;

pub fn word(verdict: RegionVerdict) -> &'static str {
    match verdict {
        RegionVerdict::Right => "right",
        RegionVerdict::Wrong => "wrong",
        RegionVerdict::Mixed => "mixed",
        RegionVerdict::Unjudged => "unjudged",
        RegionVerdict::Undefined => "undefined",
        RegionVerdict::Unknown => "unknown",
    }
}

/// What the verdict on a region rests on.
fn evidence(region: &Region) -> String {
    let Region { verdict, basis, cases, failures, unjudged, undefined, kind, example, .. } = region;
    let (all, tried) =
        (counted(*cases, "case"), if *basis == Basis::Exhaustive { "" } else { " tried" });
    let such_as = example.as_ref().filter(|_| *failures > 0).map_or(String::new(), |case| {
        let kind = kind
            .filter(|kind| *kind != Kind::WrongAnswer)
            .map_or(String::new(), |kind| format!(" ({kind})"));
        format!("{kind}, such as {}", shortened(case, EXAMPLE_COLUMNS))
    });
    let parts = [(failures, "fail"), (unjudged, "are unjudged"), (undefined, "are undefined")];
    let mut parts = parts.into_iter().filter(|(count, _)| **count > 0);
    match verdict {
        _ if *basis == Basis::Proof => "proved".into(),
        RegionVerdict::Unknown => format!("{all} tried{such_as}"),
        RegionVerdict::Mixed if let Some((count, what)) = parts.next() => {
            let others =
                parts.map(|(count, what)| format!("; {} {what}", grouped(*count))).join("");
            format!("{} of {}{tried} {what}{such_as}{others}", grouped(*count), grouped(*cases))
        }
        _ if *basis == Basis::Search => format!("by search: the {all} tried{such_as}"),
        _ if *cases == 1 => format!("its one case{such_as}"),
        _ => format!("all {all}{such_as}"),
    }
}

/// A row for each region.
pub fn map(regions: &[Region]) -> Vec<(&'static str, String)> {
    let shown = |region: &Region| {
        if region.condition == "1" { "everywhere".into() } else { region.condition.clone() }
    };
    let width = regions
        .iter()
        .map(|region| shown(region).len())
        .filter(|&length| length <= CONDITION_COLUMNS)
        .max()
        .unwrap_or(0);
    regions
        .iter()
        .map(|region| {
            (word(region.verdict), format!("{:width$}    {}", shown(region), evidence(region)))
        })
        .collect()
}

/// Says how many of a region's cases are of some kind.
pub fn share(region: &Region, count: u64) -> String {
    let (all, sampled) = (
        counted(region.cases, "case"),
        if region.basis == Basis::Exhaustive { "" } else { " sampled" },
    );
    let part = if count == region.cases { "each".into() } else { grouped(count) };
    format!("where {}: {part} of the {all}{sampled} there", region.condition)
}

pub fn gaps(regions: &[Region]) -> impl Iterator<Item = (&'static str, String)> {
    let counts = regions.iter().flat_map(|region| {
        [("unjudged", region, region.unjudged), ("undefined", region, region.undefined)]
    });
    counts
        .filter(|(.., count)| *count > 0)
        .map(|(label, region, count)| (label, share(region, count)))
}
