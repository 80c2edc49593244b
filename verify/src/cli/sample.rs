//! `counterplay sample`

use std::ffi::OsString;
use std::io::Write;

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::options::{self, TypedOptions};
use super::{Status, print};
use crate::commands::sample;
use crate::engine::FORMAT;
use crate::problem::Fallible;
use crate::problem::request::options::count;

#[derive(Args)]
#[command(
    args = options::named(&["input seed"]),
    after_help = "Example: counterplay sample --input 'n:2..1e5; (u:1..n v:1..n)[n-1] tree'"
)]
pub struct SampleArguments {
    /// A problem that `list` shows, or a problem file
    problem: Option<OsString>,
    /// How many cases to print, with an empty line between them
    #[arg(long, value_name = "N", default_value = "5", value_parser = |text: &str| count(text.as_ref()))]
    count: u64,
    /// Print cases of the largest sizes, in place of small ones
    #[arg(long)]
    large: bool,
    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &SampleArguments, json: bool) -> Fallible<Status> {
    let request = arguments.options.request_of(arguments.problem.as_deref(), &[])?;
    let domain = request.statement.declared_domain()?;
    let mut texts = sample::cases(&domain, arguments.count, arguments.large, request.seed())?;
    let all = if json { texts.by_ref().collect_vec() } else { Vec::new() };
    print(json, &json!({"format": FORMAT, "domain": domain.to_string(), "cases": all}), |out| {
        texts
            .enumerate()
            .try_for_each(|(nth, text)| write!(out, "{}{text}", if nth > 0 { "\n" } else { "" }))
    })?;
    Ok(Status::Held)
}
