//! `counterplay list`

use std::io::{self, Write};

use anstyle::Style;
use serde_json::{Value, json};

use super::{Status, print};
use crate::engine::FORMAT;
use crate::games;
use crate::problem::{Builtin, Fallible};

pub fn run(json: bool) -> Fallible<Status> {
    let problems: Vec<Value> = games::all().map(as_json).collect();
    let document = json!({"format": FORMAT, "problems": problems});
    print(json, &document, |out| games::all().try_for_each(|problem| as_text(out, problem)))?;
    Ok(Status::Held)
}

fn as_json(problem: &Builtin) -> Value {
    let candidates = problem.candidates().into_iter().map(|candidate| {
        json!({"name": candidate.name, "about": candidate.about, "largest": candidate.largest.to_string()})
    });
    json!({
        "name": problem.name,
        "aliases": problem.aliases,
        "about": problem.about,
        "domain": problem.domain,
        "limits": problem.limits,
        "framing": problem.framing().to_string(),
        "candidates": candidates.collect::<Vec<_>>(),
    })
}

fn as_text(out: &mut impl Write, problem: &Builtin) -> io::Result<()> {
    let bold = Style::new().bold();
    writeln!(out, "{bold}{}{bold:#}: {}", problem.name, problem.about)?;
    if !problem.aliases.is_empty() {
        writeln!(out, "  also named  {}", problem.aliases.join(", "))?;
    }
    writeln!(out, "  domain      {}", problem.domain)?;
    writeln!(out, "  framing     {}", problem.framing())?;
    for candidate in problem.candidates() {
        writeln!(out, "  candidate   {:<16} {}", candidate.name, candidate.about)?;
    }
    writeln!(out)
}
