//! A sweep of every `f32` against a loop over MPFR, and `accuracy` against uniform sampling.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use counterplay::Harness;
use counterplay::internals::domain::{Batch, Domain};
use counterplay::internals::engine::{Check, Distance, Plan, RunOptions, Unobserved};
use counterplay::internals::judge::compare::Tolerance;
use counterplay::internals::judge::{Equations, Formula};
use counterplay::internals::problem::Problem;
use counterplay::internals::problem::fpcore::{self, Translation};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use rug::{Assign, Float};

use crate::table::{Bench, timed};

/// The loop takes one input in so many, which is an odd number so that all low bits occur.
const STRIDE: usize = 127;

const TIME_EACH: Duration = Duration::from_secs(1);

pub fn measure(bench: &Bench) -> Result<()> {
    let harness = Harness::of("x:f32", f32::exp).within_ulps(1, "exp(x)").without_saved_cases();
    let ours = || {
        let started = Instant::now();
        let cases = harness.exhaust()?.findings.cases;
        Ok(started.elapsed().as_secs_f64() / cases as f64)
    };
    let inputs = || {
        (0..u32::MAX).into_par_iter().step_by(STRIDE).map(f32::from_bits).filter(|x| x.is_finite())
    };
    let is_wrong = |exact: &mut Float, x: f32| {
        exact.assign(x);
        let order = exact.exp_round(rug::float::Round::Nearest);
        exact.subnormalize_ieee_round(order, rug::float::Round::Nearest);
        u32::from(exact.to_f32().to_bits().abs_diff(x.exp().to_bits()) > 1)
    };
    let plain = || {
        let mut wrong = 0;
        let seconds = timed(inputs().count(), || {
            wrong = inputs().map_init(|| Float::new(24), is_wrong).sum()
        });
        ensure!(wrong == 0, "MPFR finds {wrong} faults");
        seconds
    };
    bench.compare(10.0, ("every `f32` of `exp`", &ours), ("a loop over MPFR", &plain))
}

/// Prints on how many of the FPCores in a folder each method finds the larger error.
pub fn against_sampling(bench: &Bench, folder: &Path) -> Result<()> {
    let mut files: Vec<_> =
        std::fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<Result<_>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "fpcore"));
    files.sort();
    let (mut all, mut tenfold, mut behind) = (0, 0, 0);
    for file in files {
        for core in fpcore::read(&std::fs::read_to_string(file)?)? {
            let Ok(problem) = core.translation else { continue };
            let check = check(&problem)?;
            let plan = Plan { exhaustive: false, time: Some(TIME_EACH), ..Plan::EXHAUSTIVE };
            let Some(worst) = check.accuracy(&plan, Distance::INFINITE, &Unobserved)?.worst else {
                continue;
            };
            let sampled = sample(&check);
            all += 1;
            tenfold += u32::from(
                worst.error.0 / 10 >= sampled.0.max(1)
                    || (worst.error == Distance::INFINITE && sampled < worst.error),
            );
            if worst.error < sampled {
                behind += 1;
                println!("{}: {} ulps, but sampling finds {}", core.name, worst.error.0, sampled.0);
            }
        }
    }
    println!(
        "\nOf {all} FPCores, `accuracy` finds 10 times the error of uniform sampling on {tenfold}, and less on {behind}."
    );
    bench.missed.update(|count| count + u32::from(behind > 0));
    Ok(())
}

fn check(core: &Translation) -> Result<Check<'static>> {
    let (domain, tolerance) =
        (core.input.parse::<Domain>()?, Tolerance { only_measures: true, ..Tolerance::default() });
    let (oracle, formula) =
        (Equations::new(&core.oracle, &domain)?, Formula::new(&core.formula, &domain, &tolerance)?);
    let (hints, judge) =
        (oracle.hints(), Arc::new((oracle, tolerance.comparison(domain.width(), None)?)));
    Ok(Problem { hints, ..Problem::<[u8]>::new(domain, judge) }
        .check_function("", Arc::new(formula)))
}

/// The largest error that all cores find with the same oracle. Half of the cases are uniform over
/// the values, and half over the floats.
fn sample(check: &Check) -> Distance {
    let options =
        RunOptions { deadline: Some(Instant::now() + TIME_EACH), ..RunOptions::default() };
    let each = rayon::broadcast(|thread| {
        let (mut rng, mut worst) = (Pcg64Mcg::seed_from_u64(thread.index() as u64), Distance(0));
        while !options.must_stop() {
            let mut case = |by_value: bool| {
                check.domain.build(|span, _| {
                    let (range, share) = (span.range, rng.random::<f64>());
                    let [low, high] = [range.low, range.high]
                        .map(|end| range.grid.width().map_or(0.0, |width| width.at(end as i64)));
                    let value =
                        range.clamp(range.grid.nearest_to(low * (1.0 - share) + high * share));
                    Some(if by_value { value } else { rng.random_range(range.low..=range.high) })
                })
            };
            let batch: Batch = (0..64).filter_map(|nth| case(nth % 2 == 0)).collect();
            worst = check
                .runner
                .judge(&batch, &options)
                .judgements
                .iter()
                .fold(worst, |worst, judged| worst.max(judged.error));
        }
        worst
    });
    each.into_iter().max().unwrap_or_default()
}
