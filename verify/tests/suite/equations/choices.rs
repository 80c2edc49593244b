//! `min`, `max` and negative factors on a cycle, held to all strategies and to the rounds from 0.

use counterplay::internals::lang::{Limit, Machine, Precision, Stop, Value, compile, near};
use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rug::Rational;

use super::{BUDGET, assert_values, at, refusal, settled};

#[test]
fn best_play_has_its_value() {
    assert_values(&[
        ("V = sum(max(f, V - 1) for f in 1..6)/6; V", "4"),
        ("V = sum(max(f, V - 1) for f in 1..100)/100; V", "1223/14"),
        ("W(a, b) = a + (1-a)*(1 - W(b, a)); W(0.3, 0.6)", "5/12"),
        (
            "V(x) = -1 if x == 0 else max(-V(y) for y in (x-1, 2*x % 6)); [V(x) for x in 0..5]",
            "[-1, 1, 0, 1, 0, 0]",
        ),
        // Bold play is best in an unfair game, and a stake of 0 gains nothing.
        (
            "P(s) = s // 8 if s in (0, 8) else max(0.4*P(s+b) + 0.6*P(s-b) for b in 0..min(s, 8-s)); P(3)",
            "32/125",
        ),
        (
            "P(s) = s // 8 if s in (0, 8) else min(0.4*P(s+b) + 0.6*P(s-b) for b in 0..min(s, 8-s)); P(3)",
            "0",
        ),
        (
            "D(u) = 0 if u == 0 else min(1 + D((u+1) % 7), 5/2 + D(2*u % 7), inf + D(u)); D(3), D(1)",
            "[7/2, 11/2]",
        ),
        ("D(u) = min(1 + D(1-u), 2 + D(u)); D(0)", "inf"),
        ("D(u) = min(0, (3*10^9 if u else -3*10^9 - 1) + D(1-u)); D(0)", "-inf"),
        ("T(s) = 0 if s == 2 else 1 + max(T(1-s), T(2)/2); T(0)", "inf"),
        ("x = 1 + max(x + y, 3*y - x)/8; y = x; x", "4/3"),
        ("x = 1 - abs(x)/2; x", "2/3"),
        ("x = max(pi, x - 1)/2 + y/4; y = min(-x, 0); floor(x * 1e6)", "1256637"),
        // With no choice left, gains and losses are held against each other.
        ("D(u) = min([(4 if u else -1) + D(1-u)]); D(0)", "inf"),
        ("x = 1 + (x + y)/2; y = x - 3; x, gamma(inf)", "[-inf, inf]"),
        // Irrational factors on a cycle that settles slowly.
        ("V = max(3, 1 + exp(-0.001)*V); floor(V * 1e4)", "10005000"),
        (
            "p = 1/sqrt(2); E(s) = 0 if s == 12 else 1 + p*E(s+1) + (1-p)*E(0); floor(E(0) * 1e6)",
            "215095454",
        ),
        // Either side may wait for ever, and both signs are at stake.
        ("x = max(x, -y); y = max(y, -x/2 + z/2); z = min(-1, x); x, y, z", "[0, 0, -1]"),
    ]);
    // Whoever can wait until the last round takes the gain and never meets the loss.
    assert!(refusal("x = max(x, 1 + y); y = min(-2, x); x").0.contains("cut off"));
    assert!(matches!(settled("x = 1 + y; y = x - 1; x"), Err(Stop::Undefined(_))));
    assert!(refusal("x = min(5, 1 + y/inf); y = 1 + y + x - x; x").0.contains("add up"));
    assert_eq!(settled("f(k) = max(f(k+1), f(0))/2; f(0)"), Err(Stop::Limit(Limit::States)));
}

fn best_choices(text: &str) -> Vec<String> {
    let mut machine = Machine::new(compile(text, &[]).unwrap().into(), Precision::FRACTIONS);
    machine.note_choices();
    machine.run(BUDGET, |_, _| Ok(()), &|| false).unwrap();
    machine
        .best_choices()
        .unwrap()
        .iter()
        .map(|line| line.replace("the best choice ", ""))
        .collect()
}

#[test]
fn the_best_choice_is_one_that_makes_progress() {
    for (text, choices) in [
        (
            "V(s) = 1 if s == 0 else max(V(s), V((s + 1) % 5), V(s - 1)/2); V(3)",
            &["at V(3) is `V((s + 1) % 5)`"][..],
        ),
        (
            "P(s) = s // 8 if s in (0, 8) else max(0.4*P(s+b) + 0.6*P(s-b) for b in 0..min(s, 8-s)); P(4)",
            &["at P(4) is b = 4"],
        ),
        (
            "V = sum(max(f, (V - 1)) for f in (1, 9))/2; V",
            &["at V with f = 1 is `V - 1`", "at V with f = 9 is `f`"],
        ),
        (
            "win(k) = any(not win(k - t) for t in (1, 3, 4) if t <= k); win(5)",
            &["at win(5) is t = 3"],
        ),
        ("win(k) = any(not win(k - t) for t in (1, 3, 4) if t <= k); win(7)", &[]),
        (
            "f(k) = k < 1 or min([1 + f(k-1), f(0)]); max(f(a) + b for a in 2..2 for b in 1..2)",
            &["at f(2) is `f(0)`", "is a = 2, b = 2"],
        ),
    ] {
        assert_eq!(best_choices(text), choices, "{text}");
    }
}

/// A gain, and the factor of each state.
type Row = (Rational, Vec<Rational>);

/// Whether a state takes the largest of its rows, and those.
type Equation = (bool, Vec<Row>);

fn random_process(rng: &mut Pcg64Mcg) -> Vec<Equation> {
    let (has_negatives, has_chance) = (rng.random_ratio(1, 3), rng.random_ratio(2, 3));
    let size = rng.random_range(1..=if has_negatives { 3 } else { 4 });
    let gains = [&[0, 0, 1, 3][..], &[0], &[-1, -2], &[0, 0, 0, 1, -1, -3]];
    let (on_the_way, at_ends) =
        (*gains.choose(rng).unwrap(), *[&[0, 1, 2][..], &[-2, -1, 0, 1, 3]].choose(rng).unwrap());
    let row = |rng: &mut Pcg64Mcg| {
        let (parts, mut factors, mut ends) = (
            if has_chance { rng.random_range(1..=3) } else { 1 },
            vec![Rational::new(); size],
            false,
        );
        let signs =
            (0..size).map(|_| if has_negatives && rng.random() { -1 } else { 1 }).collect_vec();
        for next in (0..parts).map(|_| rng.random_range(0..=size)) {
            match factors.get_mut(next) {
                Some(factor) => *factor += Rational::from((signs[next], parts)),
                None => ends = true,
            }
        }
        (Rational::from(*if ends { at_ends } else { on_the_way }.choose(rng).unwrap()), factors)
    };
    let most = if has_negatives { 2 } else { 3 };
    (0..size)
        .map(|_| (rng.random(), (0..rng.random_range(1..=most)).map(|_| row(rng)).collect()))
        .collect()
}

fn written(process: &[Equation]) -> String {
    let row = |(gain, factors): &Row| {
        format!(
            "{gain} + {}",
            factors
                .iter()
                .enumerate()
                .map(|(next, factor)| format!("({factor})*x{next}"))
                .join(" + ")
        )
    };
    let equation = |(nth, (is_max, rows)): (usize, &Equation)| {
        format!(
            "x{nth} = {}([{}]); ",
            if *is_max { "max" } else { "min" },
            rows.iter().map(row).join(", ")
        )
    };
    process.iter().enumerate().map(equation).join("") + "x0"
}

/// The first state after so many rounds from 0.
fn after_rounds(process: &[Equation], rounds: usize) -> f64 {
    let rough =
        |(gain, factors): &Row| (gain.to_f64(), factors.iter().map(Rational::to_f64).collect_vec());
    let process = process
        .iter()
        .map(|(is_max, rows)| {
            (if *is_max { f64::max } else { f64::min }, rows.iter().map(rough).collect_vec())
        })
        .collect_vec();
    let round = |x: Vec<f64>, _| {
        let value = |(gain, factors): &(f64, Vec<f64>)| {
            gain + factors.iter().zip(&x).map(|(a, b)| a * b).sum::<f64>()
        };
        process.iter().map(|(best, rows)| rows.iter().map(value).reduce(best).unwrap()).collect()
    };
    (0..rounds).fold(vec![0.0; process.len()], round)[0]
}

/// The first state's value over all pairs of strategies, by Gauss's elimination, with a discount of 1 - 2^-100.
fn over_all_strategies(process: &[Equation]) -> Rational {
    let size = process.len();
    let has_negatives = process
        .iter()
        .flat_map(|(_, rows)| rows)
        .flat_map(|(_, factors)| factors)
        .any(|factor| *factor < 0);
    let count = if has_negatives { 2 * size } else { size };
    let discount: Rational = 1 - (Rational::from(1) >> 100u32);
    let value = |taken: Vec<usize>| {
        let mut matrix = vec![vec![Rational::new(); count + 1]; count];
        for (node, line) in matrix.iter_mut().enumerate() {
            let ((gain, factors), is_negated) =
                (&process[node % size].1[taken[node]], node >= size);
            (line[node], line[count]) = (1.into(), gain.clone() * if is_negated { -1 } else { 1 });
            for (next, factor) in factors.iter().enumerate().filter(|(_, factor)| **factor != 0) {
                line[next + size * usize::from((*factor < 0) != is_negated)] -=
                    factor.clone().abs() * &discount;
            }
        }
        for (pivot, other) in
            (0..count).rev().flat_map(|pivot| (0..pivot).map(move |other| (pivot, other)))
        {
            let times = matrix[other][pivot].clone() / &matrix[pivot][pivot];
            matrix[other] = matrix[other]
                .iter()
                .zip(&matrix[pivot])
                .map(|(own, taken)| own - times.clone() * taken)
                .collect();
        }
        matrix[0][count].clone() / &matrix[0][0]
    };
    let strategies = |is_max: bool| {
        let options = |node: usize| {
            0..if (process[node % size].0 == (node < size)) == is_max {
                process[node % size].1.len()
            } else {
                1
            }
        };
        (0..count).map(options).multi_cartesian_product()
    };
    let worst = |own: Vec<usize>| {
        strategies(false)
            .map(|other| value(own.iter().zip(other).map(|(a, b)| a + b).collect()))
            .min()
            .unwrap()
    };
    strategies(true).map(worst).max().unwrap()
}

#[test]
fn a_value_is_the_best_of_all_strategies_and_the_limit_of_the_rounds() {
    let (rng, mut missed, mut enclosed) = (&mut Pcg64Mcg::seed_from_u64(1204), 0, 0);
    let cases = std::env::var("COUNTERPLAY_PROCESSES").map_or(1500, |count| count.parse().unwrap());
    for process in (0..cases).map(|_| random_process(rng)) {
        let (text, best) = (written(&process), over_all_strategies(&process));
        let rounds = [3000, 3001, 3002].map(|rounds| after_rounds(&process, rounds));
        let is_limit = rounds.iter().all(|late| (late - best.to_f64()).abs() < 1e-6);
        match at(Precision::FRACTIONS, &text) {
            Ok(Value::Infinite(sign)) => assert!(
                best.to_f64() * f64::from(sign as i8) > 1e20
                    && rounds[0] * f64::from(sign as i8) > 3.0,
                "{text}"
            ),
            Ok(value) => {
                let exact = value.as_exact().unwrap().into_owned();
                assert!((exact.clone() - best).abs() < 1e-20, "{text}: {value}");
                if let Ok(bounds) = at(Precision::DOUBLES, &text).and_then(|value| near(&value)) {
                    assert!(bounds.low <= exact && exact <= bounds.high, "{text}: {bounds:?}");
                    enclosed += 1;
                }
                // A cycle is worked out with the values of those after it, and not along with them.
                assert!(is_limit || is_of_several_cycles(&process), "{text}: {value} {rounds:?}");
            }
            Err(Stop::Refused(_) | Stop::Undefined(_)) => {
                let numbers = || {
                    process
                        .iter()
                        .flat_map(|(_, rows)| rows)
                        .flat_map(|(gain, factors)| factors.iter().chain([gain]))
                };
                assert!(numbers().any(|number| *number < 0), "{text}");
                missed += u32::from(is_limit);
            }
            Err(stop) => panic!("{text}: {stop:?}"),
        }
    }

    assert!(missed * 20 < cases && enclosed * 2 > cases, "{missed} {enclosed}");
}

fn is_of_several_cycles(process: &[Equation]) -> bool {
    let leads =
        |from: usize, to: usize| process[from].1.iter().any(|(_, factors)| factors[to] != 0);
    let mut reach = (0..process.len())
        .map(|from| (0..process.len()).map(|to| from == to || leads(from, to)).collect_vec())
        .collect_vec();
    for (via, from, to) in
        itertools::iproduct!(0..process.len(), 0..process.len(), 0..process.len())
    {
        reach[from][to] |= reach[from][via] && reach[via][to];
    }
    (0..process.len()).any(|other| reach[0][other] && !reach[other][0])
}
