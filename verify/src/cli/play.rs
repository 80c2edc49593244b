//! `counterplay play`

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use counterplay_core::euclid::fast::winning_moves;
use counterplay_core::euclid::rules::Position;

use super::{CommandError, Status, unless_pipe_closed};
use crate::commands::lines::{LineError, Lines};
use crate::domain::words;
use crate::text::quoted;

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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Side {
    First,
    Second,
}

pub fn run(arguments: &PlayArguments, json: bool) -> Result<Status, CommandError> {
    if json {
        return Err(CommandError::usage("play is for people, and has no --json"));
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
        writeln!(
            self.out,
            "Take a multiple of the smaller number from the larger. Whoever makes a 0 wins."
        )?;
        let start = match arguments.numbers[..] {
            [a, b] => Some(Position::new(a, b)),
            _ => self.ask("Two numbers to start from: ", read_start)?,
        };
        let Some(mut position) = start else { return Ok(()) };

        let (mut turn, mut last_slip) = (0, None);
        while position.small() > 0 {
            let (name, best) = (PLAYERS[turn % 2], winning_moves(position).next());
            let times = if arguments.computer.is_some_and(|side| side as usize == turn % 2) {
                best.map_or(1, |best| best.multiple)
            } else {
                let most = position.large() / position.small();
                let range = if most == 1 { "1".into() } else { format!("1 to {most}") };
                let prompt = format!(
                    "{}: {name} takes how many times {}? ({range}, hint or quit) ",
                    show(position),
                    position.small()
                );
                let Some(times) = self.ask(&prompt, |line| read_move(position, line))? else {
                    return Ok(());
                };
                times
            };
            let next = Position::new(position.large() - times * position.small(), position.small());
            writeln!(
                self.out,
                "{name} takes {times} × {}, leaving {}.",
                position.small(),
                show(next)
            )?;
            turn += 1;
            if let Some(best) = best.filter(|best| best.multiple != times) {
                last_slip = Some(format!(
                    "Move {turn} threw the game away: from {} {name} left {}, and {} would have won.",
                    show(position),
                    show(next),
                    show(best.leaves)
                ));
            }
            position = next;
        }
        // After the last slip the other side held the win, so that slip is the loser's.
        let flawless = || {
            format!(
                "No move threw the game away: it was lost for {} from the start.",
                PLAYERS[turn % 2]
            )
        };
        writeln!(
            self.out,
            "{} wins. {}",
            PLAYERS[(turn + 1) % 2],
            last_slip.unwrap_or_else(flawless)
        )
    }

    /// Asks until `read` takes the reply. `None` if the player leaves.
    fn ask<T>(
        &mut self,
        prompt: &str,
        read: impl Fn(&[&str]) -> Result<T, String>,
    ) -> io::Result<Option<T>> {
        loop {
            write!(self.out, "{prompt}")?;
            self.out.flush()?;
            let line = self
                .input
                .read(|| Ok(()))
                .map_err(|(LineError::Reading(error) | LineError::Waiting(error))| error)?;
            let line =
                line.map_or("quit".into(), |line| String::from_utf8_lossy(line).to_lowercase());
            match &words(&line).collect::<Vec<_>>()[..] {
                ["quit" | "q"] => {
                    return writeln!(self.out, "\nThe game is left unfinished.").map(|()| None);
                }
                reply => match read(reply) {
                    Ok(value) => return Ok(Some(value)),
                    Err(explanation) => writeln!(self.out, "{explanation}")?,
                },
            }
        }
    }
}

fn read_start(reply: &[&str]) -> Result<Position, String> {
    match reply.iter().map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>().as_deref() {
        Some(&[a, b]) if a.min(b) > 0 => Ok(Position::new(a, b)),
        _ => Err("Type two whole numbers from 1 to 2^64 - 1, such as 25 7.".into()),
    }
}

fn read_move(position: Position, reply: &[&str]) -> Result<u64, String> {
    let (large, small, text) = (position.large(), position.small(), reply.join(" "));
    if text == "hint" {
        let best = winning_moves(position).next();
        let advice = best.map(|best| {
            format!("The winning move is {}, leaving {}.", best.multiple, show(best.leaves))
        });
        return Err(advice.unwrap_or("No move wins against perfect play.".into()));
    }
    match text.parse::<rug::Integer>() {
        Ok(times) if reply.len() == 1 && times < 1 => {
            Err(format!("A move must take {small} at least once."))
        }
        Ok(times) if reply.len() == 1 => {
            let legal = times.to_u64().filter(|&times| times <= large / small);
            legal.ok_or_else(|| {
                format!("That would go below 0: the most is {} × {small}.", large / small)
            })
        }
        _ => Err(format!(
            "{} is not a whole number. Type how many times to take {small}.",
            quoted(&text)
        )),
    }
}
