//! Long numbers as residues, held to the fractions.

use counterplay::internals::lang::{Code, Machine, Precision, Stop, Value, compile};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rug::Integer;

use super::{BUDGET, settled};

const PRIME: u64 = 998_244_353;

fn reduced(value: &Value, modulus: u64) -> Option<Integer> {
    let fraction = if let Value::Residue(own) = value {
        own.congruent()
    } else {
        value.as_exact()?.into_owned()
    };
    Some(
        (fraction.denom().clone().invert(&modulus.into()).ok()? * fraction.numer())
            .modulo(&modulus.into()),
    )
}

fn in_residues(text: &str, modulus: u64) -> Result<Value, Stop> {
    let code = Code { modulus: Some(modulus), ..compile(text, &[]).unwrap() };
    Machine::new(code.into(), Precision::RESIDUES).run(BUDGET, |_, _| Ok(()), &|| false)
}

#[test]
fn what_fractions_cannot_reach_has_its_residue() {
    let power = |base: u64, exponent: u64| {
        Integer::from(base).pow_mod(&exponent.into(), &PRIME.into()).unwrap()
    };
    for (text, right) in [
        ("1 - (5/6)^(10^6)", 246_026_179.into()),
        ("3^(10^18)", power(3, 10u64.pow(18))),
        ("f(k) = 1 if k == 0 else 2*f(k-1) + f(k-1)/1; f(300_000)", power(3, 300_000)),
        ("sum(binom(200_000, k) for k in 0..200_000)", power(2, 200_000)),
        ("binom(10^18, 300)", Integer::from(10u64.pow(18)).binomial(300) % PRIME),
        (
            "T(s) = 0 if s in (0, 20_000) else 1 + (T(s-1) + T(s+1))/2; T(7) * 2^300",
            power(2, 300) * 7 * 19_993 % PRIME,
        ),
    ] {
        assert_eq!(reduced(&in_residues(text, PRIME).unwrap(), PRIME), Some(right), "{text}");
    }
    for text in [
        "2^300 * 7 / (7 * 2^300)",
        "floor(2^300 / 3)",
        "2^300 > 5",
        "[1, 2][2^300 - 2^300]",
        "2^(2^300 - 2^300)",
    ] {
        assert_eq!(in_residues(text, 7), Err(Stop::Undecided), "{text}");
    }
}

fn expression(rng: &mut Pcg64Mcg, depth: u32) -> String {
    let (small, large) = (rng.random_range(-3..9), rng.random_range(0..400));
    if depth == 0 {
        let leaves = [
            format!("({small})"),
            format!("({small}/7)^({large} - 99)"),
            format!("({small})^{large}"),
            format!("binom({} + {large}, {large})", large * small),
            format!("factorial({large})"),
            format!("x({})", large % 9),
            format!("y({})", large % 4),
        ];
        return leaves.choose(rng).unwrap().clone();
    }
    let [a, b] = [0, 1].map(|_| {
        let depth = rng.random_range(0..depth);
        expression(rng, depth)
    });
    format!("({a} {} {b})", ["+", "-", "*", "/", "+", "*", "==", "or", "//"].choose(rng).unwrap())
}

#[test]
fn a_residue_is_that_of_the_fraction() {
    let (rng, mut kept) = (&mut Pcg64Mcg::seed_from_u64(1204), 0);
    let cycles = "x(k) = k + x((k + 1) % 9)/3 - x(2*k % 9)/2; y(k) = 3^(200*k) + y(k)/8 + (y((k + 1) % 4)*7/8 if k else 0)";
    for _ in 0..3000 {
        let (text, modulus) = (
            format!("{cycles}; {}", expression(rng, 3)),
            *[2, 7, 12, 101, 1009, PRIME, (1 << 61) - 1].choose(rng).unwrap(),
        );
        match (in_residues(&text, modulus), settled(&text)) {
            (Ok(own), Ok(exact)) if !own.is_inexact() || matches!(own, Value::Residue(_)) => {
                assert_eq!(
                    reduced(&own, modulus),
                    reduced(&exact, modulus),
                    "{text} modulo {modulus}"
                );
                kept += u32::from(matches!(own, Value::Residue(_)));
            }
            (Ok(own), Err(stop)) => panic!("{text} modulo {modulus}: {own} for {stop:?}"),
            (Err(stop), exact) => assert!(
                stop == Stop::Undecided || exact.is_err(),
                "{text} modulo {modulus}: {stop:?}"
            ),
            _ => {}
        }
    }
    assert!(kept > 1000, "{kept}");
}
