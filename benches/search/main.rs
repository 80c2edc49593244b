//! What `make search` runs: how soon the search finds each planted fault, with all of its
//! strategies and without each in turn.

mod faults;
mod simulation;
mod structures;

use counterplay::internals::engine::STRATEGIES;
use faults::FAULTS;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use simulation::Fault;

const SEEDS: u64 = 5;
/// A strategy matters to a fault if that takes so many times as long without it.
const FACTOR: f64 = 2.0;

/// In seconds, and infinite if most seeds miss the fault.
fn median(fault: &Fault, without: Option<&'static str>) -> f64 {
    let time = |seed| fault.search(seed, without).unwrap_or(f64::INFINITY);
    let mut times: Vec<_> = (1..=SEEDS).into_par_iter().map(time).collect();
    *times.select_nth_unstable_by(SEEDS as usize / 2, f64::total_cmp).1
}

fn show(seconds: f64) -> String {
    if seconds.is_finite() { format!("{seconds:.3}") } else { "missed".into() }
}

/// The one argument, if any, chooses the faults whose names contain it.
fn main() {
    let only = std::env::args().nth(1).unwrap_or_default();
    println!("| fault | seconds | at least {FACTOR} times as long without |\n|---|---|---|");
    let mut idle: Vec<_> = STRATEGIES.iter().map(|(name, _)| *name).collect();
    // No planted fault has recorded cases, or a formula whose errors could be bounded.
    idle.retain(|&name| !["recorded", "unproved"].contains(&name) && only.is_empty());
    for fault in FAULTS.iter().filter(|fault| fault.name.contains(&only)) {
        let (all, mut slower) = (median(fault, None), Vec::new());
        for &(name, _) in STRATEGIES {
            let without = median(fault, Some(name));
            if all.is_finite() && without >= all * FACTOR {
                slower.push(format!("{name}: {}", show(without)));
                idle.retain(|&other| other != name);
            }
        }
        println!("| {} | {} | {} |", fault.name, show(all), slower.join(", "));
    }
    assert!(idle.is_empty(), "these strategies make no difference: {idle:?}");
}

#[test]
fn most_seeds_find_each_fault() {
    let is_missed =
        |fault: &&Fault| (1..=3).filter_map(|seed| fault.search(seed, None)).nth(1).is_none();
    let missed: Vec<_> = FAULTS.into_par_iter().filter(is_missed).map(|fault| fault.name).collect();
    assert!(missed.is_empty(), "{missed:?}");
}
