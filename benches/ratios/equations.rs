//! Equations against Storm, CPython and mpmath. The peers time their own work, and our side is
//! timed from the text of the equations until it has passed all of the peer's answers.

use anyhow::{Result, ensure};
use counterplay::internals::domain::{Batch, Domain};
use counterplay::internals::engine::generate::Source;
use counterplay::internals::engine::generate::random::uniform;
use counterplay::internals::engine::generate::sweep::Sweep;
use counterplay::internals::engine::{RunOptions, Verdict};
use counterplay::internals::judge::compare::{Exactly, Match, Tolerance};
use counterplay::internals::judge::{BatchInput, Equations, Framing, InputFormat, Judge};

use crate::table::{Bench, timed};

const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ratios/equations_peer.py");

const FORMULA_CASES: usize = 50_000;
const BATCH: usize = 1024;

/// Storm's answers are fractions, and a program would print them modulo a prime.
const PRIME: u64 = (1 << 61) - 1;

struct Row {
    name: &'static str,
    against: &'static str,
    target: f64,
    work: &'static str,
    input: &'static str,
    equations: &'static str,
}

const STORM: &str = "Storm's exact mode";
const CACHED: &str = "CPython with `functools.cache`";
const CONTEST_PRIME: u32 = 998_244_353;
const MPMATH: &str = "mpmath, 30 digits";

const ROWS: [Row; 7] = [
    Row {
        name: "equations: a walk on 40 × 40",
        against: STORM,
        target: 100.0,
        work: "walk",
        input: "n:41..41",
        equations: "T(x, y) = (0 if x in (0, n) or y in (0, n) else
            1 + 0.3*T(x+1, y) + 0.2*T(x-1, y) + 0.4*T(x, y+1) + 0.1*T(x, y-1)); T(20, 20)",
    },
    Row {
        name: "equations: ruin on 10,000 states",
        against: STORM,
        target: 10.0,
        work: "chain",
        input: "n:10000..10000",
        equations: "P(s) = 0 if s == 0 else 1 if s == n else 0.49*P(s+1) + 0.51*P(s-1); P(5000)",
    },
    Row {
name: "equations: the best way over ice, 25 × 25",
against: STORM,
target: 10.0,
work: "ice",
input: "n:24..24",
equations: "go(x, y) = T(max(0, min(n, x)), max(0, min(n, y)))
            T(x, y) = 0 if x == n and y == n else 1 + min(
                0.7*go(x+a, y+b) + 0.2*go(x+b, y-a) + 0.1*go(x-a, y-b) for a, b in ((1, 0), (0, 1), (-1, 0), (0, -1)))
            T(0, 0)",
},
Row {
name: "equations: a recurrence of 10^6 terms, modulo a prime",
against: CACHED,
target: 10.0,
work: "recurrence",
input: "n:1e6..1e6",
equations: "D(k) = 1 - k if k < 2 else (k - 1) * (D(k-1) + D(k-2)); D(n)",
},
Row { name: "equations: Wythoff's game to 200",
        against: CACHED,
        target: 10.0,
        work: "wythoff",
        input: "a:0..200 b:0..200",
        equations: "win(a, b) = (any(not win(x, b) for x in 0..a-1) or
            any(not win(a, y) for y in 0..b-1) or any(not win(a-k, b-k) for k in 1..min(a, b)))
            win(a, b)",
    },
    Row {
        name: "equations: ruin's closed form, to 1e-9",
        against: MPMATH,
        target: 20.0,
        work: "ruin",
        input: "n:1..50 m:1..50 p:0.0100..0.4999 q:0.5000..0.9000",
        equations: "K = q*(1-p) / (p*(1-q)); (1 - K^n) / (1 - K^(n+m))",
    },
    Row {
        name: "equations: the log-normal density, to 1e-9",
        against: MPMATH,
        target: 20.0,
        work: "density",
        input: "x:0.0100..100.0000 s:0.5000..3.0000",
        equations: "exp(-(log(x)/s)^2 / 2) / (x * s * sqrt(2*pi))",
    },
];

pub fn measure(bench: &Bench) -> Result<()> {
    ROWS.iter().filter(|row| bench.wants(row.name)).try_for_each(|row| compare(bench, row))
}

fn compare(bench: &Bench, row: &Row) -> Result<()> {
    let (domain, mut cases) = (row.input.parse::<Domain>()?, Batch::default());
    match Sweep::if_small(&domain, FORMULA_CASES as u64) {
        Some(sweep) => sweep.fill(0..sweep.size(), &mut cases),
        None => cases = uniform(&domain, 1).take(FORMULA_CASES).collect(),
    }
    let lines: String = cases.iter().map(|case| domain.write(case) + "\n").collect();
    std::fs::write(bench.file("cases"), lines)?;
    let ask = || -> Result<(Vec<String>, f64)> {
        let output = bench.shell(&format!("python3 '{PEER}' {} < cases", row.work))?.1;
        let mut lines: Vec<_> =
            output.lines().rev().take(cases.len() + 1).map(String::from).collect();
        lines.reverse();
        let seconds = lines.pop().unwrap_or_default().parse()?;
        Ok((lines, seconds))
    };
    let (mut answers, first_seconds) = ask()?;
    if row.against == STORM {
        let (above, below) = answers[0].parse::<rug::Rational>()?.into_numer_denom();
        let inverse = below.invert(&PRIME.into()).unwrap_or_default();
        answers[0] = (above * inverse % PRIME).to_string();
    }

    let cases: Vec<_> = cases.iter().collect();
    let batches: Vec<Batch> = cases.chunks(BATCH).map(|cases| cases.iter().collect()).collect();
    let (format, options) =
        (InputFormat::declared(domain.clone(), Framing::Eof), RunOptions::default());
    let judge_all = || -> Result<()> {
        let rule = match row.against {
            STORM => Match::modulo(PRIME.into())?,
            MPMATH => {
                let relative = Some((1, 1_000_000_000).into());
                Tolerance { relative, ..Tolerance::default() }.comparison(None, None)?.rule
            }
            _ if row.work == "recurrence" => Match::modulo(CONTEST_PRIME.into())?,
            _ => Match::Equal,
        };
        let equations = match &rule {
            Match::Modulo(modulus) if row.against != STORM => {
                Equations::modulo(row.equations, &domain, modulus)
            }
            _ => Equations::new(row.equations, &domain),
        };
        let judge = (equations?, Exactly { rule, ignore_case: false });
        for (batch, answers) in batches.iter().zip(answers.chunks(BATCH)) {
            let input = BatchInput::new(batch, &format, &options);
            let (expected, _) = Judge::<[u8]>::expect(&judge, &input);
            for (at, answer) in answers.iter().enumerate() {
                let judged = expected.judge(at, answer.as_bytes());
                ensure!(
                    judged.is_ok_and(|judged| judged.verdict == Verdict::Pass),
                    "{answer} does not pass"
                );
            }
        }
        Ok(())
    };
    let ours = || {
        let mut passed = Ok(());
        let seconds = timed(cases.len(), || passed = judge_all());
        passed.and(seconds)
    };
    // Storm takes so long that it runs only once.
    let peer = || if row.against == STORM { Ok(first_seconds) } else { Ok(ask()?.1) };
    bench.compare(row.target, (row.name, &ours), (row.against, &peer))
}
