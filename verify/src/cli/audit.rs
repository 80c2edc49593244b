//! `counterplay audit`

use std::path::PathBuf;

use clap::Args;

use super::options::{self, TypedOptions};
use super::progress::Progress;
use super::{Status, conclude_with, print, write_report};
use crate::commands::audit;
use crate::problem::Fallible;
use crate::report;

const OWN_HELP: [(&str, &str); 5] = [
    (
        "input",
        "Also search these inputs, as in 'n:1..100; x[n]:-1e9..1e9', as far as the validators accept them",
    ),
    ("time", "The time for all searches together; 0s runs only the stored tests [default: 30s]"),
    ("cases", "Stop each search after this many inputs"),
    ("timeout", "The time limit for one test [default: the package's]"),
    ("memory", "The limit on resident memory [default: the package's]"),
];

#[derive(Args)]
#[command(
    args = options::named(&["input time cases seed jobs timeout memory junit cflags cxxflags rustflags javacflags no-sanitize"])
        .into_iter()
        .map(|argument| match OWN_HELP.iter().find(|(name, _)| argument.get_id() == name) {
            Some((_, help)) => argument.help(help),
            None => argument,
        }),
    after_help = "Example: counterplay audit problems/hello --time 1m --add"
)]
pub struct AuditArguments {
    /// The folder of a problem in Kattis's format, which has problem.yaml
    package: PathBuf,
    /// Put the fewest tests that catch what was found under data/secret
    #[arg(long)]
    add: bool,
    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &AuditArguments, json: bool) -> Fallible<Status> {
    let request = arguments.options.request()?;
    let (audit, added) =
        audit::run(&arguments.package, &request, arguments.add, &Progress::start()?)?;
    let junit =
        request.junit.iter().try_for_each(|path| write_report(path, report::audit_junit(&audit)));
    conclude_with(
        audit.outcome.into(),
        print(json, &audit, |out| report::audit(out, &audit)).and(added).and(junit),
    )
}
