//! Exhaustive checks, from the start of the program to its exit, against bare loops over the
//! same cases on as many threads.

use std::hint::black_box;

use anyhow::Result;
use counterplay_core::euclid::thread::gamble;
use counterplay_core::ruin::post;
use rayon::prelude::*;

use crate::table::{Bench, timed};

const PAIRS_UP_TO: u64 = 16_384;

pub fn measure(bench: &Bench) -> Result<()> {
    let ruin = "hdu1204 --candidate post --exhaustive --input 'p:0.00..1.00 q:0.00..1.00'";
    let euclid = format!(
        "euclid --candidate gamble --exhaustive --input 'a:1..{PAIRS_UP_TO} b:1..{PAIRS_UP_TO}'"
    );
    let skills: Vec<f64> = (0..=100).map(|hundredths| f64::from(hundredths) / 100.0).collect();
    let bare_post = || {
        let for_stakes = |stakes: i32| {
            for &p in &skills {
                for &q in &skills {
                    black_box(post::chance(stakes / 51, stakes % 51, p, q));
                }
            }
        };
        timed(51 * 51 * 101 * 101, || (0..51 * 51).into_par_iter().for_each(for_stakes))
    };
    let bare_gamble = || {
        let for_first = |a: u64| {
            for b in 1..PAIRS_UP_TO + 1 {
                black_box(gamble(a.max(b), a.min(b)));
            }
        };
        timed(PAIRS_UP_TO.pow(2) as usize, || {
            (1..PAIRS_UP_TO + 1).into_par_iter().for_each(for_first)
        })
    };
    bench.compare(
        0.5,
        ("sweep of `post`, 2 decimals", &|| bench.check(ruin)),
        ("a bare loop over it", &bare_post),
    )?;
    bench.compare(
        0.5,
        ("sweep of `gamble` to 16,384", &|| bench.check(&euclid)),
        ("a bare loop over it", &bare_gamble),
    )?;
    for (name, check) in
        [("sweep of `post`, 2 threads", ruin), ("sweep of `gamble`, 2 threads", &euclid)]
    {
        let on = |jobs| bench.check(&format!("{check} --jobs {jobs}"));
        bench.compare(1.8, (name, &|| on(2)), ("1 thread", &|| on(1)))?;
    }
    Ok(())
}
