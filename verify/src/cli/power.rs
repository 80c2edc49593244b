//! `counterplay power`

use std::io::{self, Write};
use std::path::Path;

use clap::{Args, ValueEnum};
use comfy_table::{Table, presets};
use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::voting::fast::Wanted;
use rug::Rational;
use serde_json::json;

use super::{CommandError, Status, print};
use crate::engine::FORMAT;
use crate::games::voting::{DecimalMark, Indices, Quota, Sheet, SheetOptions, Voter, indices};
use crate::lang::{NumberError, parse_number};
use crate::problem::request::options::memory;
use crate::problem::{Fallible, text_file};
use crate::text::{printable, quoted};

#[derive(Args)]
#[command(after_help = "Examples:
  counterplay power --quota '>50' 50 40 10
  counterplay power --quota 2/3 council.csv")]
pub struct PowerArguments {
    /// What a coalition needs: 51 (at least), '>50', or of the total weight '>50%' or 2/3
    #[arg(long, allow_hyphen_values = true)]
    quota: Quota,

    /// The weights, or one file of names and weights
    #[arg(required = true, value_name = "WEIGHT... | FILE", allow_negative_numbers = true)]
    weights: Vec<String>,

    /// Show only this index; Banzhaf's takes far less memory [default: both]
    #[arg(long)]
    index: Option<Index>,

    /// The file's column of weights, by heading or counted from 1, where several hold numbers
    #[arg(long, value_name = "COLUMN")]
    column: Option<String>,

    /// The file's decimal mark, where a weight like 1.250 leaves it in doubt
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,

    /// What separates the file's cells, where that is in doubt
    #[arg(long, value_parser = [",", ";", "|", ":", "=", "tab", "space"])]
    separator: Option<String>,

    /// Lines of the file that are voters, though they could be totals, headings or footnotes
    #[arg(long, value_name = "LINE,...", value_delimiter = ',')]
    keep: Vec<usize>,

    /// Lines of the file to leave out
    #[arg(long, value_name = "LINE,...", value_delimiter = ',')]
    skip: Vec<usize>,

    /// Refuse a game that would take more memory than this
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| memory(text.as_ref()), default_value = "4GiB")]
    memory: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Index {
    Shapley,
    Banzhaf,
}

pub fn run(arguments: &PowerArguments, json: bool) -> Fallible<Status> {
    let sheet = read(arguments)?;
    let needs_pivots = arguments.index != Some(Index::Banzhaf);
    let wanted = if needs_pivots { Wanted::SwingsAndPivots } else { Wanted::Swings };
    let found = indices(&sheet.voters, &arguments.quota, wanted, arguments.memory)
        .map_err(CommandError::usage)?;
    let players = sheet.voters.iter().enumerate().map(|(at, voter)| {
        json!({
            "name": voter.name,
            "weight": found.weights[at],
            "shapley": found.shapley.as_ref().map(|values| values[at].to_string()),
            "swings": found.swings[at],
            "banzhaf": found.banzhaf[at].to_string(),
        })
    });
    let players: Vec<_> = players.collect();
    let document =
        json!({"format": FORMAT, "rule": found.rule, "players": players, "notes": sheet.notes});
    print(json, &document, |out| as_text(out, &sheet, &found, arguments.index))?;
    Ok(Status::Held)
}

fn read(arguments: &PowerArguments) -> Fallible<Sheet> {
    if let [name] = &arguments.weights[..]
        && parse_number(name)
            .is_err_and(|cause| cause == NumberError::Malformed || Path::new(name).exists())
    {
        let mark = |name| if name == "point" { DecimalMark::Point } else { DecimalMark::Comma };
        let byte = |name: &str| name.replace("tab", "\t").replace("space", " ").as_bytes()[0];
        let options = SheetOptions {
            separator: arguments.separator.as_deref().map(byte),
            column: arguments.column.clone(),
            mark: arguments.decimal.as_deref().map(mark),
            keep: arguments.keep.clone(),
            skip: arguments.skip.clone(),
        };
        let sheet = Sheet::read(&text_file::read_lossy(name.as_ref(), Sheet::MAX_BYTES)?, &options);
        return sheet.map_err(|cause| CommandError::usage(format!("{name:?}: {cause}")));
    }
    let mut voters = Vec::new();
    for (number, word) in (1usize..).zip(&arguments.weights) {
        let refuse =
            |cause| CommandError::usage(format!("weight {number}, {}, {cause}", quoted(word)));
        let weight = parse_number(word).map_err(|cause| refuse(cause.to_string()))?;
        if weight < 0 {
            return Err(refuse("is negative".into()));
        }
        voters.push(Voter { name: number.to_string(), weight });
    }
    Ok(Sheet { voters, notes: Vec::new() })
}

/// The decimals come first, as a fraction can be hundreds of digits long.
fn as_text(
    out: &mut impl Write,
    sheet: &Sheet,
    found: &Indices,
    index: Option<Index>,
) -> io::Result<()> {
    let decimals = |values: &[Rational]| {
        values.iter().map(|value| format!("{:.6}", nearest_double(value))).collect()
    };
    let exact = |values: &[Rational]| values.iter().map(ToString::to_string).collect();
    let names =
        sheet.voters.iter().map(|voter| printable(voter.name.as_bytes()).replace('\n', " "));
    let banzhaf = Some(&found.banzhaf[..]).filter(|_| index != Some(Index::Shapley));
    let columns: [(&str, Option<Vec<String>>); 7] = [
        ("player", Some(names.collect())),
        ("weight", Some(found.weights.clone())),
        ("Shapley", found.shapley.as_deref().map(decimals)),
        ("Banzhaf", banzhaf.map(decimals)),
        ("swings", banzhaf.map(|_| found.swings.clone())),
        ("Shapley exactly", found.shapley.as_deref().map(exact)),
        ("Banzhaf exactly", banzhaf.map(exact)),
    ];
    let (headings, columns): (Vec<_>, Vec<_>) =
        columns.into_iter().filter_map(|(heading, cells)| Some((heading, cells?))).unzip();
    let rows = (0..sheet.voters.len()).map(|at| columns.iter().map(move |cells| &cells[at]));
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings).add_rows(rows);
    writeln!(out, "A coalition wins with {}.\n{}", found.rule, table.trim_fmt())?;
    sheet.notes.iter().try_for_each(|note| writeln!(out, "Note: {note}."))
}
