//! What `accuracy` found, as text, JSON and a page.

mod page;

use std::io::{self, Write};

use itertools::Itertools;
pub use page::html;
use serde_json::{Value, json};

use super::check::{left_unjudged, rows};
use super::colours::{BOLD, DIM};
use super::regions;
use crate::commands::accuracy::{Measured, Measurement};
use crate::engine::{Distance, ErrorBound, Stretch, Unit, Worst};
use crate::text::{counted, grouped, printable, shortened};

/// The most bits of an error in each class of the distribution.
const CLASSES: [(usize, &str); 8] = [
    (0, "0 ulps"),
    (1, "1"),
    (2, "2 or 3"),
    (4, "4 to 15"),
    (10, "16 to 1,023"),
    (30, "2^10 to 2^30"),
    (64, "more"),
    (65, "no finite error"),
];

const BOUND_DIGITS: usize = 5;
const COLUMNS: usize = 200;

fn ulps(error: Distance) -> String {
    if error == Distance::INFINITE { "an infinite error".into() } else { counted(error.0, "ulp") }
}

fn rounded_up(size: f64) -> String {
    if size == 0.0 { "0".into() } else { crate::engine::rounded_up(size, BOUND_DIGITS) }
}

fn bound_json((bound, assumption): &(ErrorBound, Option<String>)) -> Value {
    let [absolute, relative] = [&bound.absolute, &bound.relative];
    json!({
    "absolute": absolute.as_ref().ok().copied().map(rounded_up),
    "relative": relative.as_ref().ok().copied().map(rounded_up),
    "ulps": bound.ulps.map(|ulps| ulps.to_string()),
    "reason": absolute.as_ref().err().or(relative.as_ref().err()),
    "assumes": assumption,
    })
}

impl Measured {
    fn distribution(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let up_to = |bits: usize| self.accuracy.random_errors[..=bits].iter().sum::<u64>();
        let totals = [0].into_iter().chain(CLASSES.map(|(bits, _)| up_to(bits)));
        let counts = totals.tuple_windows().map(|(before, total)| total - before);
        CLASSES.into_iter().map(|(_, name)| name).zip(counts).filter(|(_, count)| *count > 0)
    }

    /// Says where the large errors lie.
    fn large_errors(&self) -> Option<String> {
        let (with, without): (Vec<_>, Vec<_>) =
            self.accuracy.regions.iter().partition(|region| region.failures > 0);
        let (large, others) = (ulps(self.large), without.iter().map(|region| region.cases).sum());
        match with[..] {
            [] => None,
            [only] if only.condition == "1" => {
                Some(format!("no short condition holds the errors above {large}"))
            }
            _ => {
                let shares =
                    with.iter().map(|region| regions::share(region, region.failures)).join("\n");
                Some(format!(
                    "errors above {large} lie {shares}\nnone of the {} sampled elsewhere has one",
                    counted(others, "case")
                ))
            }
        }
    }

    /// The proved bounds, each as a number or as the reason why there is none.
    fn bound_rows(&self) -> Vec<(&'static str, String)> {
        let Some((ErrorBound { absolute, relative, .. }, assumption)) = &self.accuracy.bound else {
            return Vec::new();
        };
        let line = |unit, bound: &Result<f64, String>| match bound {
            Ok(size) => format!("{unit} error at most {}, proved", rounded_up(*size)),
            Err(reason) => format!("no {unit} bound, as {reason}"),
        };
        let lines = match absolute {
            Err(reason) if relative == absolute => format!("none, as {reason}"),
            _ => format!("{}\n{}", line("absolute", absolute), line("relative", relative)),
        };
        let assumption = assumption.clone().filter(|_| absolute.is_ok() || relative.is_ok());
        [("bound", lines)].into_iter().chain(assumption.map(|text| ("assumes", text))).collect()
    }

    fn rows(&self) -> Vec<(&'static str, String)> {
        let Self { domain, accuracy, blames, .. } = self;
        let mut rows = Vec::new();
        for (nth, worst) in [&accuracy.worst, &accuracy.worst_finite].into_iter().enumerate() {
            let Some(Worst { case, expected, got, error }) = worst else { continue };
            if nth > 0 {
                rows.push(("finite", format!("the worst finite error found is {}", ulps(*error))));
            }
            rows.push(("input", shortened(&domain.line(case), COLUMNS)));
            rows.extend([("expected", expected.clone()), ("got", got.clone())]);
            rows.extend(blames[nth].clone().map(|blame| ("cause", blame)));
        }
        rows.extend(self.bound_rows());
        rows.push(("domain", shortened(&domain.summary(), COLUMNS)));
        let gaps = [(accuracy.undefined, "undefined"), (accuracy.unjudged, "unjudged")];
        let gaps = gaps.into_iter().filter(|(count, _)| *count > 0);
        let gaps = gaps.map(|(count, kind)| format!(", {} {kind}", grouped(count))).join("");
        rows.push(("measured", counted(accuracy.cases, "case") + &gaps));
        let total: u64 = accuracy.random_errors.iter().sum();
        if total > 0 {
            let share = |(name, count): (&str, u64)| match 100.0 * count as f64 / total as f64 {
                ..0.1 => format!("{name}: <0.1%"),
                percent => format!("{name}: {percent:.1}%"),
            };
            let shares = self.distribution().map(share).join(", ");
            rows.push(("errors", format!("of {}, {shares}", counted(total, "random case"))));
        }
        rows.extend(self.large_errors().map(|text| ("large", text)));
        let stopped = accuracy.stopped.clone().filter(|_| accuracy.worst.is_some());
        rows.extend(stopped.map(|reason| ("stopped", reason)));
        rows.extend(accuracy.notes.iter().map(|note| ("note", note.clone())));
        rows
    }
}

impl Measurement {
    fn worst(&self) -> Result<(&Measured, &Worst), &str> {
        let measured = self.measured.as_ref().map_err(String::as_str)?;
        let reason = measured.accuracy.stopped.as_deref().unwrap_or_default();
        measured.accuracy.worst.as_ref().map(|worst| (measured, worst)).ok_or(reason)
    }

    fn headline(&self) -> String {
        match self.worst() {
            Ok((Measured { accuracy, .. }, worst)) if accuracy.is_exhaustive => {
                format!("worst {}, on the whole domain", ulps(worst.error))
            }
            Ok((Measured { accuracy, .. }, worst)) => {
                let most = accuracy.bound.as_ref().and_then(|(bound, _)| bound.ulps);
                let proved = most
                    .map_or(String::new(), |most| format!(", proved at most {}", grouped(most)));
                format!(
                    "worst found {}{proved}{}",
                    ulps(worst.error),
                    left_unjudged(accuracy.unjudged)
                )
            }
            Err(reason) => format!("not measured, as {reason}"),
        }
    }

    fn title(&self) -> String {
        printable(shortened(&self.name.lines().map(str::trim).join("; "), COLUMNS / 2).as_bytes())
    }

    pub fn json(&self) -> Value {
        let Ok(measured @ Measured { domain, accuracy, blames, .. }) = &self.measured else {
            return json!({"name": self.name, "cases": 0, "worst": null, "reason": self.worst().err()});
        };
        let worst = |worst: &Option<Worst>, blame| {
            worst.as_ref().map(|Worst { case, expected, got, error }| {
                json!({"case": domain.line(case), "expected": expected, "got": got, "ulps": Unit::Ulps.show(*error), "cause": blame})
            })
        };
        let stretch = |Stretch { field, ends: [from, to], error }: &Stretch| json!({"field": field, "from": from, "to": to, "ulps": Unit::Ulps.show(*error)});
        json!({
            "name": self.name,
            "domain": domain.to_string(),
            "cases": accuracy.cases,
            "undefined": accuracy.undefined,
            "unjudged": accuracy.unjudged,
            "exhaustive": accuracy.is_exhaustive,
            "worst": worst(&accuracy.worst, &blames[0]),
            "worst_finite": worst(&accuracy.worst_finite, &blames[1]),
            "distribution": measured.distribution().map(|(name, cases)| json!({"name": name, "cases": cases})).collect_vec(),
            "large": accuracy.stretches.iter().map(stretch).collect_vec(),
            "regions": accuracy.regions,
            "bound": accuracy.bound.as_ref().map(bound_json),
            "reason": accuracy.stopped,
            "notes": accuracy.notes,
        })
    }
}

/// `bound` is the largest error that is allowed.
pub fn text(
    out: &mut impl Write,
    subject: &Measurement,
    bound: Option<Distance>,
) -> io::Result<()> {
    let passed = subject.worst().ok().zip(bound).filter(|((_, worst), most)| worst.error > *most);
    let verdict =
        passed.map_or(String::new(), |(_, most)| format!(", which is more than {}", ulps(most)));
    let headline = printable(subject.headline().as_bytes());
    writeln!(out, "{BOLD}{}{BOLD:#}: {headline}{verdict}", subject.title())?;
    out.write_all(rows(subject.measured.iter().flat_map(Measured::rows), DIM).as_bytes())
}
