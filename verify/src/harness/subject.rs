//! The ways to make a harness: what is tested, and what is right.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use counterplay_core::exact::minimax::{Game, Minimax};
use counterplay_core::exact::rounding::nearest_double;

use super::error::cause;
use super::output::Output;
use super::timing::{Timer, timer};
use super::typed::Typed;
use super::values::short_name;
use super::watchdog::{self, Caller, WatchedInputs};
use super::{Closeness, Harness, Input, Ready, SetupError, Testable, stack};
use crate::domain::{Decimal, Domain, Width};
use crate::games::ruin::{self, CaseLayout, RUIN, RuinGame};
use crate::judge::compare::{Compare, Equal, Property};
use crate::judge::{ByMinimax, Computed, Equations, Judge, catch};
use crate::problem::Problem;

/// The time that the plan allows for one case of a user's function and reference.
const COST: Duration = Duration::from_micros(1);

const MAY_PANIC: &str = "; if it is meant to panic there, call `unless_reference_panics` first";

/// A function and its inputs, from [`Harness::of`]. Say what is right to get a [`Harness`].
#[must_use = "nothing is tested until it is told what is right"]
pub struct FunctionUnderTest<F, Signature> {
    domain: Result<Arc<Domain>, SetupError>,
    function: F,
    origin: &'static Location<'static>,
    reference_may_panic: bool,
    signature: PhantomData<fn(Signature)>,
}

fn declare<I: Input + ?Sized>(declaration: &str) -> Result<Arc<Domain>, SetupError> {
    let domain: Domain =
        declaration.parse().map_err(|error| SetupError::Declaration(cause(error)))?;
    I::check(&domain).map(|()| domain.into())
}

/// Returns the function's name, or "the function" for a closure, which has none.
fn name_of<F>() -> String {
    let name = short_name::<F>();
    if name.contains(['{', '(', ' ']) { "the function".into() } else { name }
}

/// Makes a problem of the user's own.
fn problem<'a, O: 'a>(domain: &Domain, judge: impl Judge<O> + 'a) -> Problem<'a, O> {
    Problem::new(domain.clone(), Arc::new(judge))
}

/// Turns a function of typed inputs into one of cases, and also returns a timer for it.
fn of_cases<'a, I: Input + 'a, O: 'a>(
    domain: &Arc<Domain>,
    function: impl Fn(I) -> O + Send + Sync + 'a,
) -> (impl Fn(&[Decimal]) -> O + Send + Sync + 'a, Timer<'a>) {
    let (domain, function) = (domain.clone(), Arc::new(function));
    let read = move |case: &[Decimal]| I::read(&domain, case);
    let timed = function.clone();
    let timer = timer(read.clone(), move |input| timed(input));
    (move |case: &[Decimal]| function(read(case)), timer)
}

/// What [`close_to`](FunctionUnderTest::close_to) takes: equations, or a function of the same inputs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give the right answers",
    note = "give equations as a `&str`, or a function with the arguments and the answer of the one under test"
)]
pub trait RightAnswers<'a, Kind, I, O> {
    #[doc(hidden)]
    fn hold<F, S>(self, tested: FunctionUnderTest<F, S>, closeness: Closeness) -> Harness<'a>
    where
        F: Testable<S, Input = I, Output = O> + Send + Sync + 'a;
}

impl<'a, I: Input + 'a, O: Output + Debug + 'a> RightAnswers<'a, (), I, O> for &str {
    fn hold<F, S>(self, tested: FunctionUnderTest<F, S>, closeness: Closeness) -> Harness<'a>
    where
        F: Testable<S, Input = I, Output = O> + Send + Sync + 'a,
    {
        tested.by_equations(self, closeness)
    }
}

impl<'a, I: Input + 'a, O: Output + Debug + 'a, Signature, R> RightAnswers<'a, (Signature,), I, O>
    for R
where
    R: Testable<Signature, Input = I, Output = O> + Send + Sync + 'a,
{
    fn hold<F, S>(self, tested: FunctionUnderTest<F, S>, closeness: Closeness) -> Harness<'a>
    where
        F: Testable<S, Input = I, Output = O> + Send + Sync + 'a,
    {
        match closeness.rule(O::WIDTH.unwrap_or(Width::Double)) {
            Ok(_) => tested.by_reference(move |input| self.apply(input), closeness),
            Err(error) => Harness::new(Err(SetupError::Tolerance(cause(error)))),
        }
    }
}

impl<'a, I: Input + 'a, O: Debug + 'a, S, F> FunctionUnderTest<F, S>
where
    F: Testable<S, Input = I, Output = O> + Send + Sync + 'a,
{
    pub(super) fn equal_to(self, reference: impl Fn(I) -> O + Send + Sync + 'a) -> Harness<'a>
    where
        O: PartialEq,
    {
        self.by_reference(reference, Equal(|answer: &O| format!("{answer:?}")))
    }

    fn by_reference(
        self,
        reference: impl Fn(I) -> O + Send + Sync + 'a,
        compare: impl Compare<O, O> + 'a,
    ) -> Harness<'a> {
        Harness::new(self.domain.map(|domain| {
            let (function, own) = of_cases(&domain, move |input| self.function.apply(input));
            let (reference, other) = of_cases(&domain, reference);
            let may_panic = self.reference_may_panic;
            let answer = move |case: &[Decimal]| {
                let call = || watchdog::watched(Caller::Judge, case, || reference(case));
                if may_panic { catch(call).ok() } else { Some(call()) }
            };
            let oracle =
                Computed::new("the reference", COST, answer).with_undefined_cases(MAY_PANIC);
            Ready::new(
                problem(&domain, (oracle, compare)),
                &name_of::<F>(),
                self.origin,
                function,
                vec![own, other],
            )
        }))
    }

    /// Each float of the answer must lie so close to that of equations or of a reference, and all else
    /// must be equal.
    ///
    /// ```
    /// # use counterplay::{Harness, Tolerance};
    /// let square = |x: f64| x.powi(2);
    /// Harness::of("x:f64(0..9)", square).close_to("x^2", Tolerance::Absolute(1e-9)).test(1000).unwrap();
    /// Harness::of("x:f64(0..9)", square).close_to(|x: f64| x * x, Tolerance::Ulps(1)).test(1000).unwrap();
    /// ```
    pub fn close_to<Kind>(
        self,
        right: impl RightAnswers<'a, Kind, I, O>,
        tolerance: Closeness,
    ) -> Harness<'a> {
        right.hold(self, tolerance)
    }

    /// Leaves out the inputs on which the reference panics. They are counted as undefined, and the function does not get them.
    pub fn unless_reference_panics(self) -> Self {
        Self { reference_may_panic: true, ..self }
    }

    /// The function must give some answer, within its limits on time and stack.
    pub fn never_panics(self) -> Harness<'a> {
        self.satisfies(|_, _| true)
    }

    /// The function must give exactly what these equations do, whose variables are the declared
    /// fields. An `f64` or `f32` must be the nearest one. Cases on which they are undefined are counted,
    /// and the function does not get them.
    ///
    /// ```
    /// # use counterplay::Harness;
    /// let fibonacci = |n: u32| (0..n).fold((0u64, 1), |(a, b), _| (b, a + b)).0;
    /// Harness::of("n:0..80", fibonacci)
    ///     .exactly("F(k) = k if k < 2 else F(k-1) + F(k-2); F(n)")
    ///     .test(100)
    ///     .unwrap();
    /// ```
    pub fn exactly(self, equations: &str) -> Harness<'a>
    where
        O: Output,
    {
        self.within_ulps(0, equations)
    }

    /// The same, but each `f64` or `f32` may lie so many floats from the nearest one. The two zeros
    /// are equal, and a right value past the largest float is an infinity.
    ///
    /// ```
    /// # use counterplay::Harness;
    /// Harness::of("x:f64(0..1e300)", f64::sqrt).within_ulps(0, "sqrt(x)").test(10_000).unwrap();
    ///
    /// let rough = Harness::of("x:f64(-1..1)", |x: f64| x.exp() - 1.0).within_ulps(1000, "expm1(x)");
    /// assert!(rough.without_saved_cases().test(10_000).is_err());
    /// ```
    pub fn within_ulps(self, ulps: u64, equations: &str) -> Harness<'a>
    where
        O: Output,
    {
        self.by_equations(equations, Closeness::Ulps(ulps))
    }

    fn by_equations(self, equations: &str, closeness: Closeness) -> Harness<'a>
    where
        O: Output,
    {
        Harness::new(self.domain.and_then(|domain| {
            let oracle = Equations::new(equations, &domain)
                .map_err(|error| SetupError::Equations(cause(error)))?;
            let typed =
                Typed::new::<O>(closeness).map_err(|error| SetupError::Tolerance(cause(error)))?;
            let shared = Arc::new(self.function);
            let own = shared.clone();
            let (function, timer) = of_cases(&domain, move |input| own.apply(input));
            let problem = problem(&domain, (oracle.clone(), typed));
            let mut ready =
                Ready::new(problem, &name_of::<F>(), self.origin, function, vec![timer]);
            ready.check.hints = oracle.hints();
            if let (Some(Width::Single), Closeness::Ulps(ulps)) = (O::WIDTH, closeness) {
                let minder = ready.minder.clone();
                // A row that goes too deep is left to the plain way, which tells its case.
                let map = move |all: &mut [f64]| {
                    let one = |x: &mut f64| {
                        let input = I::of_float(*x)?;
                        watchdog::watched_single(*x as f32, || shared.apply(input))
                            .as_float()
                            .map(|y| *x = y)
                    };
                    let (mapped, overflow) =
                        watchdog::over(&minder, WatchedInputs::Singles, || {
                            stack::measured(|| all.iter_mut().try_for_each(one))
                        });
                    mapped.filter(|()| overflow.is_none())
                };
                ready.check.hints.row_filter = oracle.float_filter(ulps, Arc::new(map));
            }
            Ok(ready)
        }))
    }

    /// The function's answer must have a property, which gets the input and that answer. A property
    /// that panics does not hold, so it may be written with assertions.
    pub fn satisfies(self, property: impl Fn(&I, &O) -> bool + Send + Sync + 'a) -> Harness<'a> {
        Harness::new(self.domain.map(|domain| {
            let ((function, timer), own) =
                (of_cases(&domain, move |input| self.function.apply(input)), domain.clone());
            let holds = move |case: &[Decimal], got: &O| {
                watchdog::watched(Caller::Judge, case, || property(&I::read(&own, case), got))
            };
            let judge = (Computed::new("the property", COST, |_| Some(())), Property(holds));
            Ready::new(problem(&domain, judge), &name_of::<F>(), self.origin, function, vec![timer])
        }))
    }
}

impl<'a> Harness<'a> {
    /// Starts a harness for `function` on the inputs of `declaration`, such as `"a:1..1e9 b:1..a"`.
    ///
    /// The function takes a [`Value`](super::Value) for each field, as its [arguments](Testable) or in one tuple. A bad
    /// declaration, or a type too narrow for its field, is an error of the calls that run it.
    #[track_caller]
    pub fn of<Signature, F: Testable<Signature>>(
        declaration: &str,
        function: F,
    ) -> FunctionUnderTest<F, Signature> {
        let (domain, origin) = (declare::<F::Input>(declaration), Location::caller());
        FunctionUnderTest {
            domain,
            function,
            origin,
            reference_may_panic: false,
            signature: PhantomData,
        }
    }

    /// Holds a rule for whether the mover wins to minimax. `position` makes a position from the
    /// declared values, and is `|&values| values` if they are one already.
    ///
    /// Minimax remembers positions from case to case. A case on which it looks at more moves than
    /// the [budget](Self::budget) is unjudged.
    #[track_caller]
    pub fn game<G, I, F>(
        game: G,
        declaration: &str,
        position: impl Fn(&I) -> G::Position + Send + Sync + 'a,
        mover_wins: F,
    ) -> Result<Self, SetupError>
    where
        G: Game<Position: Send> + Clone + Send + Sync + 'a,
        I: Input + ?Sized + 'a,
        F: Fn(G::Position) -> bool + Send + Sync + 'a,
    {
        let domain = declare::<I>(declaration)?;
        let (own, position, rule) = (domain.clone(), Arc::new(position), Arc::new(mover_wins));
        let position = move |case: &[Decimal]| I::lend(&own, case, &*position);
        let (timed, rules) = (rule.clone(), game.clone());
        let afresh =
            move |from| Minimax::new(rules.clone()).mover_wins(from, crate::judge::USUAL_MOVES);
        let own_timer = timer(position.clone(), move |from| timed(from));
        let timers = vec![own_timer, timer(position.clone(), afresh)];
        let show = |&wins: &bool| if wins { "the mover wins" } else { "the mover loses" }.into();
        let problem = problem(&domain, (ByMinimax::new(game, position.clone()), Equal(show)));
        let function = move |case: &[Decimal]| rule(position(case));
        let ready = Ready::new(problem, &name_of::<F>(), Location::caller(), function, timers);
        Ok(Self::new(Ok(Ready { threads: 1, ..ready })))
    }

    /// Holds `chance(n, m, p, q)` to within 1 ulp of the exact chance in the gambler's ruin, for
    /// all stakes and all doubles in [0, 1].
    #[track_caller]
    pub fn ruin(chance: impl Fn(u64, u64, f64, f64) -> f64 + Send + Sync + 'a) -> Self {
        Self::ruin_within(ruin::USUAL_ULPS, chance).unwrap_or_else(|error| Self::new(Err(error)))
    }

    /// The same with another bound, which must be below 2^52 ulps.
    #[track_caller]
    pub fn ruin_within(
        ulps: u64,
        chance: impl Fn(u64, u64, f64, f64) -> f64 + Send + Sync + 'a,
    ) -> Result<Self, SetupError> {
        let function = Arc::new(move |RuinGame { n, m, p, q }| chance(n, m, p, q));
        let (timed, read) = (function.clone(), |case: &[Decimal]| CaseLayout::Skills.doubles(case));
        let own_timer = timer(read, move |game| timed(game));
        let timers = vec![own_timer, timer(read, |game| nearest_double(&game.chance()))];
        let problem = ruin::within_ulps(RUIN.limits(), ulps)
            .map_err(|error| SetupError::Tolerance(cause(error)))?;
        let function = move |case: &[Decimal]| function(read(case));
        let ready = Ready::new(problem, "the function", Location::caller(), function, timers);
        Ok(Self::new(Ok(ready)))
    }
}
