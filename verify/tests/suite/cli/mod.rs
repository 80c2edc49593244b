//! The program, run as a user runs it.

mod accuracy;
mod audit;
mod audit_search;

mod builds;
mod check;
mod contest;
mod equations;
mod export;
mod faults;
mod floats;
mod format_1;
mod fpcore;
mod given;
mod habits;
mod judges;
mod junit;
mod learning;
mod losses;
mod manual;
mod map;
mod nash;
mod near_misses;
mod own;
mod packages;
mod plain;
mod play;
mod power;
mod problem_files;
pub mod programs;
mod proofs;
mod readable;
mod replay;
mod report;
mod saved;
mod setters;
mod shards;
mod solve;
mod sources;
mod state;
mod statements;
mod verify;

use std::process::{Child, Stdio};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_counterplay");

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The budget of a check that names none. The program's own is a time, and so depends on the machine.
const USUAL_CASES: &str = "100000";

/// The words of a command line, with a budget of cases if it is a check that has no other.
fn words(arguments: &str) -> Vec<String> {
    let mut words = shell_words::split(arguments).unwrap();
    let budgets = ["--cases", "--exhaustive", "--time", "--case", "--stdin"];
    let has_budget = words.iter().any(|word| budgets.contains(&word.as_str()));
    if arguments.starts_with("check ") && !has_budget {
        words.splice(1..1, ["--cases".into(), USUAL_CASES.into()]);
    }
    words
}

fn run_command(command: &mut assert_cmd::Command) -> Ran {
    let output = command.timeout(std::time::Duration::from_secs(600)).output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

fn feed(arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    run_command(assert_cmd::Command::new(PROGRAM).args(words(arguments)).write_stdin(input))
}

pub fn run(arguments: &str) -> Ran {
    feed(arguments, "")
}

fn shell(command: &str) -> Ran {
    run_command(assert_cmd::Command::new("sh").args(["-c", command]))
}

fn spawn(arguments: &str) -> Child {
    let mut command = std::process::Command::new(PROGRAM);
    command.args(words(arguments));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn list_shows_the_problems() {
    let listed = run("list --json").json();
    let names: Vec<_> =
        listed["problems"].as_array().unwrap().iter().map(|problem| &problem["name"]).collect();
    assert_eq!(names, ["ruin", "hdu1204", "uva11500", "euclid", "poj2348", "power", "nash"]);
    assert!(run("list").out.contains("gamble-unsorted"));
}
