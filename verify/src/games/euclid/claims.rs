//! What the thread says about Euclid's game.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use counterplay_core::euclid::oracle::{Oracle, continued_fraction_rule};
use counterplay_core::euclid::rules::{Euclid, Position};
use counterplay_core::euclid::thread::family_member;
use counterplay_core::exact::minimax::Game;
use itertools::Itertools;
use rug::Integer;

use super::candidates::Pair;
use super::{EUCLID, Winner, candidates};
use crate::domain::Decimal;
use crate::engine::{Check, Plan, RegionVerdict};
use crate::games::claims::Evidence::{Facts, Map, Passes, Property, Recorded};
use crate::games::claims::{
    Claim, Conclusion, Fact, SEARCH, equality, equations_against, samples, search, sweep,
};
use crate::judge::compare::Match;
use crate::judge::{Computed, Crash};

const SMALL_PAIRS: &str = "a:1..4096 b:1..4096";
const TABLE_PAIRS: &str = "a:1..131072 b:1..131072";

const EQUATIONS: &str = "
    win(a, b) = win(b, a) if a < b else b > 0 and any(not win(a%b + k*b, b) for k in 0..a//b - 1)
    'l wins' if win(a, b) else 'y wins'";

const UNLISTED: &str =
    "The reply's lost positions leave out {case}, so it implies that {got}, but in fact {expected}";

pub const ANSWER: Conclusion = Conclusion {
    text: "Is gamble() right? Yes, if it gets the larger number first: this run judged every pair up to \
        4,096, and `make proofs` proves it for all. \
        With the smaller one first it can name the wrong winner, and a 0 makes it divide by zero. \
        The second reply's objection rests on a bad move.",
    rests_on: &["gamble", "gamble-unsorted", "gamble-zero", "second-reply"],
};

pub static CLAIMS: [Claim; 17] = [
    Claim::holds(
        "euclid-recorded",
        "counterplay's own solver is right on every recorded case of Euclid's game.",
        Recorded,
    ),
    Claim::holds(
        "euclid-samples",
        "The two samples of the opening post are right.",
        Facts("34 12 and 15 24", || samples(&EUCLID)),
    ),
    Claim::holds(
        "euclid-equations",
        "Euclid's game, written in counterplay's equations, agrees with the built-in oracle.",
        Property(
            || equations_against(&EUCLID, "a:1..300 b:1..300", EQUATIONS, Match::Equal),
            Plan::EXHAUSTIVE,
        ),
    ),
    Claim::refuted(
        "opening-game",
        "Every move of the opening post's example game is legal.",
        Facts("the moves of 25 7, 11 7, 4 3, 1 3, 1 0", || {
            legal_moves(&[(25, 7), (11, 7), (4, 3), (1, 3), (1, 0)])
        }),
        "From {case}, the post shows {got}, but the rules allow only {expected}",
    ),
    Claim::holds(
        "opening-game-mended",
        "The opening post's game, mended to 25 7, 11 7, 7 4, 4 3, 3 1, 1 0, is legal and l plays it perfectly.",
        Facts("the 5 moves of that game, and l's 3 choices", || {
            perfect_play(&[(25, 7), (11, 7), (4, 7), (4, 3), (1, 3), (1, 0)])
        }),
    ),
    Claim::holds(
        "gamble",
        "gamble() names the winner if it gets the larger number first.",
        Passes(sweep(&EUCLID, "gamble", SMALL_PAIRS)),
    ),
    Claim::refuted(
        "gamble-unsorted",
        "gamble() names the winner with the numbers in either order.",
        Passes(search(&EUCLID, "gamble-unsorted")),
        "For {case}, gamble() says that {got}, but {expected}",
    ),
    Claim::holds(
        "gamble-map",
        "A map of gamble() as posted, made with no hint, shows where it is right.",
        Map(
            || against_oracle("a:1..200 b:1..200", candidates::as_posted),
            Plan::EXHAUSTIVE,
            |regions| {
                regions.iter().any(|region| {
                    region.verdict == RegionVerdict::Right && region.condition == "a >= b"
                })
            },
        ),
    ),
    Claim::refuted(
        "gamble-zero",
        "gamble() names the winner if one number is 0.",
        Property(|| against_oracle("a:1..4096 b:0..a", candidates::as_posted), SEARCH),
        "For {case}, gamble() ends in a {got}. The right answer is that {expected}",
    ),
    Claim::refuted(
        "second-reply",
        "The second reply's game, which y wins from 25 7, shows that gamble() is wrong.",
        Facts("the moves of 25 7, 18 7, 11 7, 4 7, 4 3, 1 3, 1 0, and l's choice", || {
            perfect_play(&[(25, 7), (18, 7), (11, 7), (4, 7), (4, 3), (1, 3), (1, 0)])
        }),
        "From {case}, the reply has l make {got}, but l wins only with {expected}",
    ),
    Claim::holds(
        "families",
        "The third reply's positions (1,x), (1+x,x), (1+x,1+2x), … are won and lost in turn, for x ≥ 2.",
        Property(|| alternation("x:2..4096 step:0..50"), Plan::EXHAUSTIVE),
    ),
    Claim::refuted(
        "families-from-1",
        "The third reply's positions (1,x), (1+x,x), (1+x,1+2x), … are won and lost in turn, for x = 1.",
        Property(|| alternation("x:1..4096 step:0..50"), SEARCH),
        "For {case}, the reply calls {got} for the player to move, but minimax finds {expected}",
    ),
    Claim::refuted(
        "families-complete",
        "The third reply's positions include every lost position.",
        Property(|| completeness(|pair| pair), SEARCH),
        UNLISTED,
    ),
    Claim::refuted(
        "families-coprime",
        "The third reply's positions include every lost position in lowest terms.",
        Property(|| completeness(lowest_terms), SEARCH),
        UNLISTED,
    ),
    Claim::holds(
        "golden-integers",
        "l wins exactly when the numbers are equal or their ratio is above the golden ratio.",
        Passes(sweep(&EUCLID, "fast", SMALL_PAIRS)),
    ),
    Claim::refuted(
        "golden-f64",
        "The golden-ratio rule names the winner if the ratio is computed in doubles.",
        Passes(search(&EUCLID, "golden-f64").over("b:1..a")),
        "For {case}, the doubles say that {got}, but {expected}",
    ),
    Claim::holds(
        "continued-fraction",
        "l wins exactly when an even number of forced moves comes before the first choice.",
        Property(
            || against_oracle("a:1..4096 b:1..a", |&(a, b)| Ok(continued_fraction_rule(&a, &b))),
            Plan::EXHAUSTIVE,
        ),
    ),
];

pub static LONG_CLAIMS: [Claim; 2] = [
    Claim::holds(
        "gamble-full",
        "gamble() names the winner for all numbers up to 131,072, the larger one first.",
        Passes(sweep(&EUCLID, "gamble", TABLE_PAIRS)),
    ),
    Claim::holds(
        "golden-integers-full",
        "The golden-ratio rule names the winner for all numbers up to 131,072.",
        Passes(sweep(&EUCLID, "fast", TABLE_PAIRS)),
    ),
];

fn mover_wins((a, b): Pair) -> Option<bool> {
    Oracle::default().rule(a, b).ok().map(|ruling| ruling.mover_wins)
}

fn show(position: Position) -> String {
    format!("{} {}", position.large(), position.small())
}

/// The fact that a move is one of those that `allowed` keeps.
fn move_among(from: Pair, to: Pair, allowed: impl Fn(&Position) -> bool) -> Fact {
    let [from, to] = [from, to].map(|(a, b)| Position::new(a, b));
    let moves = Euclid.moves(from).filter(allowed).collect_vec();
    let right = if moves.contains(&to) { vec![to] } else { moves };
    let actual = format!("a move to {}", right.into_iter().map(show).join(" or "));
    Fact { input: show(from), claimed: format!("a move to {}", show(to)), actual }
}

fn legal_moves(game: &[Pair]) -> Vec<Fact> {
    game.windows(2).map(|step| move_among(step[0], step[1], |_| true)).collect()
}

/// Every move is legal, and each move of the first player from a won position keeps the win.
fn perfect_play(game: &[Pair]) -> Vec<Fact> {
    let is_lost = |to: &Position| mover_wins((to.large(), to.small())) == Some(false);
    let first_players =
        game.windows(2).step_by(2).filter(|step| mover_wins(step[0]) != Some(false));
    let mut facts = legal_moves(game);
    facts.extend(first_players.map(|step| move_among(step[0], step[1], is_lost)));
    facts
}

fn against_oracle(
    domain: &str,
    rule: impl Fn(&Pair) -> Result<bool, Crash> + Send + Sync + 'static,
) -> Check<'static> {
    let domain = domain.parse().expect("a test runs every claim");
    let check = Winner::THREAD.check_of(&EUCLID, domain, Arc::new(rule));
    Check { recorded: Vec::new(), ..check }
}

/// The rule that the members of a family are won and lost in turn.
fn alternation(domain: &str) -> Check<'static> {
    fn member(case: &[Decimal]) -> Pair {
        family_member(case[0].whole(), case[1].whole()).expect("50 steps stay within 64 bits")
    }
    let show = |(a, b): Pair, won| format!("({a},{b}) {}", if won { "won" } else { "lost" });
    let right = move |case: &[Decimal]| Some(show(member(case), mover_wins(member(case))?));
    let oracle = Computed::new("minimax", Duration::from_micros(2), right);
    equality(domain, oracle, move |case| Ok(show(member(case), case[1].units() % 2 == 0)))
}

/// The rule that a pair is lost only if `reduce` makes it a lost member of a family with x ≥ 2.
fn completeness(reduce: fn(Pair) -> Pair) -> Check<'static> {
    const MOST: u64 = 4096;
    let lost_members = |x| {
        let members = (1..).step_by(2).map_while(move |step| family_member(x, step));
        members.take_while(|&(large, _)| large <= MOST)
    };
    let lost: HashSet<Pair> = (2..MOST).flat_map(lost_members).collect();
    against_oracle(&format!("a:1..{MOST} b:1..a"), move |&pair| Ok(!lost.contains(&reduce(pair))))
}

fn lowest_terms((a, b): Pair) -> Pair {
    let divisor = Integer::from(a).gcd(&b.into()).to_u64_wrapping();
    (a / divisor, b / divisor)
}
