//! A stand-in for an unsigned integer, and symbolic execution of code that uses it.
//!
//! A comparison must give a `bool`, so the code is run once for each way in which its comparisons
//! can come out.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::operators::operators;

/// A term over the unbounded integers.
#[derive(Clone, Copy)]
pub struct Integer(pub &'static str);

#[derive(Default)]
struct Run {
    /// The outcome of each comparison. Those past the end come out false, and are appended.
    outcomes: Vec<bool>,
    conditions: Vec<String>,
    /// Each value that is computed, and each divisor, with the condition under which it is.
    values: Vec<(String, String)>,
    divisors: Vec<(String, String)>,
    declarations: BTreeSet<String>,
}

thread_local!(static RUN: RefCell<Run> = RefCell::default());

/// All paths through some code.
pub struct Paths<T> {
    results: Vec<(String, T)>,
    runs: Run,
}

pub fn explore<T>(code: impl Fn() -> T) -> Paths<T> {
    let mut results = Vec::new();
    loop {
        let result = code();
        let is_last = RUN.with_borrow_mut(|run| {
            results.push((run.condition(), result));
            run.conditions.clear();
            while run.outcomes.pop_if(|outcome| *outcome).is_some() {}
            run.outcomes.last_mut().map(|outcome| *outcome = true).is_none()
        });
        if is_last {
            return Paths { results, runs: RUN.take() };
        }
    }
}

impl<T> Paths<T> {
    /// The term that says that `claim` holds of the result.
    pub fn satisfy(&self, claim: impl Fn(&T) -> String) -> String {
        all(self.results.iter().map(|(condition, result)| (condition, claim(result))))
    }

    /// The term that says that nothing is divided by 0, and all values fit in so many bits.
    pub fn fit_in(&self, bits: u32) -> String {
        let max = u128::MAX >> (128 - bits);
        let values = self.runs.values.iter().map(|(when, x)| (when, format!("(<= 0 {x} {max})")));
        let divisors = self.runs.divisors.iter().map(|(when, x)| (when, format!("(> {x} 0)")));
        all(values.chain(divisors))
    }

    /// The commands that introduce quotients and remainders.
    pub fn declarations(&self) -> String {
        self.runs.declarations.iter().map(String::as_str).collect()
    }
}

fn all<'a>(cases: impl Iterator<Item = (&'a String, String)>) -> String {
    let cases: Vec<_> = cases.map(|(when, claim)| format!("(=> {when} {claim})")).collect();
    format!("(and true {})", cases.join("\n"))
}

impl Run {
    fn condition(&self) -> String {
        format!("(and true {})", self.conditions.join(" "))
    }
}

impl Integer {
    fn decide(self, relation: char, other: Self) -> bool {
        RUN.with_borrow_mut(|run| {
            if run.outcomes.len() == run.conditions.len() {
                run.outcomes.push(false);
            }
            let outcome = run.outcomes[run.conditions.len()];
            let term = format!("({relation} {} {})", self.0, other.0);
            run.conditions.push(if outcome { term } else { format!("(not {term})") });
            outcome
        })
    }

    fn apply(self, operator: char, other: Self) -> Self {
        let term = format!("({operator} {} {})", self.0, other.0);
        RUN.with_borrow_mut(|run| run.values.push((run.condition(), term.clone())));
        Self(term.leak())
    }

    /// As two unknowns and their equation, which z3 handles better than `div` and `mod`.
    fn divide(self, divisor: Self) -> [Self; 2] {
        let (a, b) = (self.0, divisor.0);
        let [q, r] = ["quotient", "remainder"].map(|name| format!("|{name} {a} {b}|"));
        RUN.with_borrow_mut(|run| {
            run.divisors.push((run.condition(), b.into()));
            run.declarations.insert(format!(
                "{}(assert (=> (> {b} 0) (and (= {a} (+ (* {q} {b}) {r})) (<= 0 {r}) (< {r} {b}))))",
                super::declare("Int", &[&q, &r]),
            ));
        });
        [q, r].map(|name| Self(name.leak()))
    }
}

impl From<u8> for Integer {
    fn from(x: u8) -> Self {
        Self(x.to_string().leak())
    }
}

impl PartialEq for Integer {
    fn eq(&self, other: &Self) -> bool {
        self.decide('=', *other)
    }
}

impl Eq for Integer {}

impl PartialOrd for Integer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Integer {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.decide('<', *other) {
            Ordering::Less
        } else if self == other {
            Ordering::Equal
        } else {
            Ordering::Greater
        }
    }
}

operators!(Integer, |a, b|
    Add add => a.apply('+', b),
    Sub sub => a.apply('-', b),
    Mul mul => a.apply('*', b),
    Div div => a.divide(b)[0],
    Rem rem => a.divide(b)[1],
);
