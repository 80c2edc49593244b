//! What `accuracy` found, as text, JSON and a page.

mod page;

use std::io::{self, Write};

use itertools::Itertools;
pub use page::html;
use serde_json::{Value, json};

use super::check::{left_unjudged, rows};
use super::colours::{BOLD, DIM};
use crate::commands::accuracy::{Measured, Measurement};
use crate::engine::{Distance, Stretch, Unit, Worst};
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

const MAX_STRETCHES: usize = 4;
const COLUMNS: usize = 200;

fn ulps(error: Distance) -> String {
    if error == Distance::INFINITE { "an infinite error".into() } else { counted(error.0, "ulp") }
}

impl Measured {
    fn distribution(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let up_to = |bits: usize| self.accuracy.random_errors[..=bits].iter().sum::<u64>();
        let totals = [0].into_iter().chain(CLASSES.map(|(bits, _)| up_to(bits)));
        let counts = totals.tuple_windows().map(|(before, total)| total - before);
        CLASSES.into_iter().map(|(_, name)| name).zip(counts).filter(|(_, count)| *count > 0)
    }

    /// Describes each field's stretches with the largest errors, in order.
    fn stretches(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for all in self.accuracy.stretches.chunk_by(|a, b| a.field == b.field) {
            for at in (0..all.len()).k_largest_by_key(MAX_STRETCHES, |&at| all[at].error).sorted() {
                let Stretch { field, ends: [low, high], error } = &all[at];
                let values =
                    if low == high { format!("= {low}") } else { format!("from {low} to {high}") };
                lines.push(format!("{field} {values}: up to {}", ulps(*error)));
            }
            if all.len() > MAX_STRETCHES {
                lines.push(format!("and {} more of {}", all.len() - MAX_STRETCHES, all[0].field));
            }
        }
        lines
    }

    fn rows(&self) -> Vec<(&'static str, String)> {
        let Self { domain, accuracy, blames, large } = self;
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
        if !accuracy.stretches.is_empty() {
            let (large, lines) = (ulps(*large), self.stretches().join("\n"));
            rows.push(("large", format!("errors above {large} were found with\n{lines}")));
        }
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
                format!("worst found {}{}", ulps(worst.error), left_unjudged(accuracy.unjudged))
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
