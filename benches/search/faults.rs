//! Planted faults, one or two of each kind that real programs have.

use std::collections::HashSet;
use std::time::Duration;

use crate::simulation::{Fault, Run};
use crate::structures::{chained_table, open_table, quicksort, versions};

/// What a case takes among many in one input, in a launch of its own, and in Python.
const BATCHED: Duration = Duration::from_micros(50);
const COMPILED: Duration = Duration::from_millis(1);
const SCRIPT: Duration = Duration::from_millis(20);

const fn fault(
    name: &'static str,
    input: &'static str,
    launch: Duration,
    run: fn(&[i128]) -> Run,
) -> Fault {
    Fault { name, input, launch, run, sample: &[], numbers: &[] }
}

fn wrong(is_wrong: bool, answer: impl Into<i128>) -> Run {
    Run { is_wrong, answer: answer.into(), ..Run::default() }
}

fn slow(time: Duration) -> Run {
    Run { time, ..Run::default() }
}

fn sorted(values: &[i128]) -> Vec<i128> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values
}

fn different(values: &[i128]) -> usize {
    HashSet::<_>::from_iter(values).len()
}

const LIST: &str = "n:1..5e4; a[n]:1..1e9";

pub const FAULTS: &[Fault] = &[
    fault("one small case", "a:1..1e9 b:1..1e9 c:1..1e9", COMPILED, |x| wrong(x == [6, 4, 7], 1)),
    fault("one middling list in 100", LIST, COMPILED, |x| {
        let is_spread = (12..40).contains(&x[0]) && different(&x[1..]) as i128 == x[0];
        wrong(
            is_spread
                && x[1..].iter().all(|&value| value > 1 << 20)
                && x.iter().sum::<i128>() % 23 == 5,
            1,
        )
    }),
    fault("two numbers at the end of `int`", "a:1..1e12 b:1..1e12", COMPILED, |x| {
        wrong(x == [(1 << 31) - 1, (1 << 31) - 1], 1)
    }),
    fault("`>` for `>=`", "a:1..1e12", COMPILED, |x| {
        wrong(x[0] == 73_914_652_117, x[0] >= 73_914_652_117)
    }),
    fault("a ratio in doubles", "a:1..2^32 b:1..2^32", BATCHED, |x| {
        let is_above = x[0] * x[0] > x[0] * x[1] + x[1] * x[1];
        wrong(is_above != (x[0] as f64 / x[1] as f64 > 1f64.midpoint(5f64.sqrt())), is_above)
    }),
    fault(
        "a crash at the end of what is valid",
        "y:0..999999 d:1..366 h:0..23 z:-12..14",
        COMPILED,
        |x| wrong(x == [314_159, 366, 23, -12], x[0] <= 314_159),
    ),
    fault("a narrow peak of the error", "a:0..1e12 b:0..1e12", BATCHED, |x| {
        let distance = ((x[0] - 371_234_567_891) as f64).hypot((x[1] - 829_876_543_211) as f64);
        Run { error: Some(1e7 / (1.0 + distance)), ..Run::default() }
    }),
    fault("a falling list, one longer than a power of 2", LIST, COMPILED, |x| {
        wrong(x[0] == 129 && x[1..].is_sorted_by(|a, b| a > b), 1)
    }),
    fault("one tree on five vertices", "n:2..1e4; (u:1..n v:1..n)[n-1] tree", COMPILED, |x| {
        let edges = x[1..].chunks(2).map(|edge| edge[0] * edge[1] * 10 + edge[0] + edge[1]);
        wrong(sorted(&Vec::from_iter(edges)) == [45, 56, 107, 127], 1)
    }),
    fault(
        "a large tree with no degree above 3",
        "n:2..5e4; (u:1..n v:1..n)[n-1] tree",
        SCRIPT,
        |x| {
            let ends = sorted(&x[1..]);
            wrong(x[0] > 30_000 && ends.chunk_by(i128::eq).map(<[_]>::len).max() == Some(3), 1)
        },
    ),
    fault("a middle size, with a slow reference", "n:1..1e9 k:1..1e9", SCRIPT, |x| Run {
        is_unjudged: x[0].max(x[1]) > 3000,
        ..wrong(x[0].min(x[1]) > 200, 1)
    }),
    fault("quadratic on a sorted list", LIST, COMPILED, |x| {
        slow(quicksort(&x[1..], |part| part[0]))
    }),
    fault("only the largest, of a slow program", "n:2..140", Duration::from_millis(900), |x| {
        wrong(x[0] > 135, 1)
    }),
    Fault {
        sample: &[23, 310, 47, 620, 85, 402],
        ..fault(
            "near the sample",
            "k:1..50 a:1..1000 b:1..1000 c:1..1000 d:1..1000 e:0..1000",
            COMPILED,
            |x| {
                let is_near =
                    x[0] > 15 && (x[1] * 2 - x[3]).abs() < 9 && (x[2] + x[4] - 132).abs() < 12;
                wrong(is_near && x[1] > 200 && (420..520).contains(&x[5]), 1)
            },
        )
    },
    fault(
        "one list is the other in another order",
        "n:1..2e4; a[n]:1..2e4; b[n]:1..2e4",
        SCRIPT,
        |x| {
            let (a, b) = x[1..].split_at(x[0] as usize);
            let (is_same, moved) =
                (sorted(a) == sorted(b), a.iter().zip(b).filter(|(a, b)| a != b).count());
            wrong(is_same && different(a) > 4 && (2..=3).contains(&moved), is_same)
        },
    ),
    fault("a round number and a few units", "m:0..1e24 s:0..24", BATCHED, |x| {
        let (whole, part) = (x[0] / 10i128.pow(x[1] as u32), x[0] % 10i128.pow(x[1] as u32));
        wrong(x[1] > 16 && (2..9).contains(&whole) && (1..5).contains(&part), 1)
    }),
    Fault {
        numbers: &[3, 64, 4000, 86_413_579, 998_244_353],
        ..fault("a number in the source", "a:1..1e9 b:1..1e9", COMPILED, |x| {
            wrong(x[1] == 86_413_579, 1)
        })
    },
    fault("a large case with a rare answer", LIST, SCRIPT, |x| {
        let is_even = x[1..].iter().sum::<i128>() % x[0] == 0;
        wrong(is_even && x[0] > 20_000 && (3..200).contains(&different(&x[1..])), is_even)
    }),
    fault(
        "a deep chain, then far jumps",
        "q:1..1e5; (t:1..2 p:0..i-1 x:1..1e9)[i in 1..q]",
        COMPILED,
        |x| slow(versions(&x[1..])),
    ),
    fault("keys that collide in GCC's tables", "n:1..1e5; a[n]:1..1e18", COMPILED, |x| {
        slow(chained_table(&x[1..]))
    }),
    fault("keys that collide in a `dict`", "n:1..1e5; a[n]:1..1e9", SCRIPT, |x| {
        slow(open_table(&x[1..], 1))
    }),
    fault("keys that collide in a `set`", "n:1..1e5; a[n]:1..1e9", SCRIPT, |x| {
        slow(open_table(&x[1..], 10))
    }),
    fault("quicksort around the middle", LIST, COMPILED, |x| {
        slow(quicksort(&x[1..], |part| part[(part.len() - 1) / 2]))
    }),
    fault("quicksort around the median of three", LIST, COMPILED, |x| {
        slow(quicksort(&x[1..], |part| {
            sorted(&[part[0], part[part.len() / 2], part[part.len() - 1]])[1]
        }))
    }),
    fault("most memory in the middle of the ranges", "a:1..1e9 b:1..1e9", COMPILED, |x| {
        let distance = ((x[0] - 412_345_678) as f64).hypot((x[1] - 687_654_321) as f64);
        Run { memory: (1e6 / (1.0 + distance)).sqrt() as f32, ..Run::default() }
    }),
];
