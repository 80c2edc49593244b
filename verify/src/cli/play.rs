//! `counterplay play`

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use counterplay_core::euclid::fast::winning_moves;
use counterplay_core::euclid::rules::Position;

use super::{Status, unless_pipe_closed};
use crate::commands::lines::{LineError, Lines};
use crate::domain::words;
use crate::problem::{Fallible, refuse};
use crate::text::quoted;

const RULES: &str =
    "Take a multiple of the smaller number from the larger. Whoever makes a 0 wins.";
const PLAYERS: [&str; 2] = ["l", "y"];

#[derive(Args)]
#[command(after_help = "Example: counterplay play 25 7 --computer second")]
pub struct PlayArguments {
    /// The two numbers to start from [default: ask for them]
    #[arg(num_args = 2, value_names = ["A", "B"], value_parser = clap::value_parser!(u64).range(1..))]
    numbers: Vec<u64>,

    /// Let perfect play take this side [default: two people play]
    #[arg(long, value_name = "SIDE")]
    computer: Option<Side>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    First,
    Second,
}

pub fn run(arguments: &PlayArguments, json: bool) -> Fallible<Status> {
    if json {
        refuse!("play is for people, and has no --json");
    }
    let mut table = Table { input: Lines::new(io::stdin()), out: io::stdout() };
    unless_pipe_closed(table.play(arguments))?;
    Ok(Status::Held)
}

struct Table {
    input: Lines<io::Stdin>,
    out: io::Stdout,
}

fn show(position: Position) -> String {
    format!("{} {}", position.large(), position.small())
}

impl Table {
    fn play(&mut self, arguments: &PlayArguments) -> io::Result<()> {
        writeln!(self.out, "{RULES}")?;
        let start = match arguments.numbers[..] {
            [a, b] => Some(Position::new(a, b)),
            _ => self.ask("Two numbers to start from: ", read_start)?,
        };
        let Some(mut position) = start else { return Ok(()) };

        let (mut turn, mut last_slip) = (0, None);
        while position.small() > 0 {
            let (name, best) = (PLAYERS[turn % 2], winning_moves(position).next());
            let (large, small) = (position.large(), position.small());
            let times = if arguments.computer.is_some_and(|side| side as usize == turn % 2) {
                Some(best.map_or(1, |best| best.multiple))
            } else {
                self.ask(&prompt(name, position), |reply| read_move(position, reply))?
            };
            let Some(times) = times else { return Ok(()) };
            position = Position::new(large - times * small, small);
            let left = show(position);
            writeln!(self.out, "{name} takes {times} × {small}, leaving {left}.")?;
            turn += 1;
            if let Some(best) = best.filter(|best| best.multiple != times) {
                last_slip = Some(format!(
                    "Move {turn} threw the game away: from {large} {small} {name} left {left}, and {} would have won.",
                    show(best.leaves)
                ));
            }
        }
        let (loser, winner) = (PLAYERS[turn % 2], PLAYERS[(turn + 1) % 2]);
        // After the last slip the other side held the win, so that slip is the loser's.
        let flawless =
            format!("No move threw the game away: it was lost for {loser} from the start.");
        writeln!(self.out, "{winner} wins. {}", last_slip.unwrap_or(flawless))
    }

    /// Asks until `read` accepts the reply. Returns `None` if the player leaves.
    fn ask<T>(
        &mut self,
        prompt: &str,
        read: impl Fn(&[&str]) -> Result<T, String>,
    ) -> io::Result<Option<T>> {
        loop {
            write!(self.out, "{prompt}")?;
            self.out.flush()?;
            let line = match self.input.read(|| Ok(())) {
                Ok(Some(line)) => String::from_utf8_lossy(line).to_lowercase(),
                Ok(None) => "quit".into(),
                Err(LineError::Reading(error) | LineError::Waiting(error)) => return Err(error),
            };
            let reply: Vec<_> = words(&line).collect();
            if let ["quit" | "q"] = reply[..] {
                return writeln!(self.out, "\nThe game is left unfinished.").map(|()| None);
            }
            match read(&reply) {
                Ok(value) => return Ok(Some(value)),
                Err(explanation) => writeln!(self.out, "{explanation}")?,
            }
        }
    }
}

fn prompt(name: &str, position: Position) -> String {
    let (large, small) = (position.large(), position.small());
    let range = if large / small == 1 { "1".into() } else { format!("1 to {}", large / small) };
    format!("{large} {small}: {name} takes how many times {small}? ({range}, hint or quit) ")
}

fn read_start(reply: &[&str]) -> Result<Position, String> {
    match reply.iter().map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>().as_deref() {
        Some(&[a, b]) if a.min(b) > 0 => Ok(Position::new(a, b)),
        _ => Err("Type two whole numbers from 1 to 2^64 - 1, such as 25 7.".into()),
    }
}

fn read_move(position: Position, reply: &[&str]) -> Result<u64, String> {
    let (small, most) = (position.small(), position.large() / position.small());
    let text = reply.join(" ");
    if text == "hint" {
        let best = winning_moves(position).next().ok_or("No move wins against perfect play.")?;
        let (times, left) = (best.multiple, show(best.leaves));
        return Err(format!("The winning move is {times}, leaving {left}."));
    }
    let Some(times) = text.parse::<rug::Integer>().ok().filter(|_| reply.len() == 1) else {
        let text = quoted(&text);
        return Err(format!("{text} is not a whole number. Type how many times to take {small}."));
    };
    if times < 1 {
        return Err(format!("A move must take {small} at least once."));
    }
    let legal = times.to_u64().filter(|&times| times <= most);
    legal.ok_or_else(|| format!("That would go below 0: the most is {most} × {small}."))
}
