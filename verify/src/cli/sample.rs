//! `counterplay sample`

use std::io::Write;

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::options::count;
use super::{Status, Stop, own, print, problem_file};
use crate::domain::{Case, Domain};
use crate::engine::FORMAT;
use crate::engine::generate::large::Large;
use crate::engine::generate::random::Random;
use crate::engine::generate::rarity;
use crate::games;

/// Small cases have lengths of up to this much above their least, if there are such cases.
const SHORT: [i128; 3] = [5, 100, 4_000_000];

/// The draws that may go to repeats, or make no case, beside those that are asked for.
const SPARE_DRAWS: u64 = 20;

const MAX_CASES: u64 = 10_000;

#[derive(Args)]
#[command(after_help = "Example: counterplay sample --input 'n:2..1e5; (u:1..n v:1..n)[n-1] tree'")]
pub struct Arguments {
    /// A problem that `list` shows, or a problem file
    #[arg(required_unless_present = "input")]
    problem: Option<String>,

    /// The inputs, as for `check`
    #[arg(long, value_name = "SPEC")]
    input: Option<String>,

    /// How many cases to print, with an empty line between them
    #[arg(long, value_name = "N", default_value = "5", value_parser = count)]
    count: u64,

    /// Print cases of the largest sizes, in place of small ones
    #[arg(long)]
    large: bool,

    /// The seed of the random cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let (domain, count, seed) = (&domain(arguments)?, arguments.count, arguments.seed);
    if !(1..=MAX_CASES).contains(&count) {
        return Err(Stop::usage(format!("--count must be from 1 to {MAX_CASES}")));
    }
    let draws = || 0..2 * count + SPARE_DRAWS;
    let small = SHORT.iter().flat_map(|&more| {
        let random = Random::new(&domain.with_short_arrays(more), seed).long();
        draws().filter_map(move |nth| random.case(40 + 50 * nth))
    });
    let large = Large::new(domain, seed);
    let large = draws().map_while(|nth| large.case(2 * nth));
    let cases: &mut dyn Iterator<Item = Case> =
        if arguments.large { &mut large.into_iter() } else { &mut small.unique() };
    let mut texts = cases
        .take(count as usize)
        .map(|case| {
            let mut text = String::new();
            domain.write_input(&case, &mut text);
            text + "\n"
        })
        .peekable();
    if texts.peek().is_none() {
        let cause = if domain.has_conditions() {
            rarity::TOO_RARE
        } else {
            "the fields leave each other no room, so no case was made"
        };
        return Err(Stop {
            status: Status::NoVerdict,
            message: domain.doubt().map_or(cause, String::as_str).into(),
        });
    }
    let all = if json { texts.by_ref().collect_vec() } else { Vec::new() };
    print(json, &json!({"format": FORMAT, "domain": domain.to_string(), "cases": all}), |out| {
        texts
            .enumerate()
            .try_for_each(|(nth, text)| write!(out, "{}{text}", if nth > 0 { "\n" } else { "" }))
    })?;
    Ok(Status::Held)
}

fn domain(Arguments { problem, input, .. }: &Arguments) -> Result<Domain, Stop> {
    match problem.as_deref() {
        None => input
            .as_deref()
            .unwrap_or_default()
            .parse()
            .map_err(|error| Stop::usage(format!("--input: {error}"))),
        Some(path) if problem_file::is_named(path) => {
            let arguments = problem_file::read_alone(path, input.as_deref())?;
            own::domain(&arguments)?
                .ok_or(Stop::usage(format!("{path:?}: this needs the key `input`")))
        }
        Some(name) => Ok(games::find(name)?.domain(input.as_deref())?),
    }
}
