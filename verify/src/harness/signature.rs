//! The functions that a harness can call: those of one to six arguments, owned or borrowed.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::marker::PhantomData;

use super::{FunctionUnderTest, Harness, Input, Value};

/// Marks an argument that is taken by value.
pub struct Own<T>(PhantomData<T>);
/// Marks an argument that is borrowed.
pub struct Lent<T: ?Sized>(PhantomData<T>);

/// A function of one to six arguments, each a [`Value`] or a tuple of them. The first two may also be
/// borrowed, as `&[T]` and `&str` are, unless there are more than three. `Signature` is inferred.
#[diagnostic::on_unimplemented(
    message = "a harness cannot call `{Self}`",
    label = "its arguments must be made from the declared fields",
    note = "an argument can be a number, `bool`, `char`, `String` or `&str`, or a `Vec`, slice, array, `Option` or tuple of those",
    note = "for a type of your own, take its fields and build it: `|x: f64, y: f64| length(Point {{ x, y }})`",
    note = "a closure needs the types of its arguments, and can change what it captures only through a `Mutex` or an atomic"
)]
pub trait Testable<Signature> {
    /// The one argument, or a tuple of them all. A borrowed one is owned here.
    type Input: Input;
    /// What the function gives.
    type Output;

    /// Calls the function.
    fn apply(&self, input: Self::Input) -> Self::Output;
}

macro_rules! argument {
    (marker Own $name:ident) => { Own<$name> };
    (marker Lent $name:ident) => { Lent<$name> };
    (taken Own $name:ident) => { $name };
    (taken Lent $name:ident) => { &$name };
    (kept Own $name:ident) => { $name };
    (kept Lent $name:ident) => { <$name as ToOwned>::Owned };
    (passed Own $value:ident) => { $value };
    (passed Lent $value:ident) => { $value.borrow() };
}

macro_rules! signatures {
    ($([$($generics:tt)*] $($way:ident $name:ident $value:ident),+;)*) => {$(
        #[allow(unused_parens)]
        impl<Tested, O, $($generics)*> Testable<($(argument!(marker $way $name),)+)> for Tested
        where
            Tested: Fn($(argument!(taken $way $name)),+) -> O,
        {
            type Input = ($(argument!(kept $way $name)),+);
            type Output = O;

            #[inline]
            fn apply(&self, ($($value),+): Self::Input) -> O {
                self($(argument!(passed $way $value)),+)
            }
        }

        // A closure's arguments are inferred only from a bound that is `Fn` itself, so each signature has its own method.
        impl<'a, Tested, O, $($generics)*> FunctionUnderTest<Tested, ($(argument!(marker $way $name),)+)>
        where
            Tested: Fn($(argument!(taken $way $name)),+) -> O + Send + Sync + 'a,
            O: Debug + PartialEq + 'a,
            $($name: 'a,)+
        {
            /// The function must give what `reference` gives. Two answers that hold a nan are equal if
            /// they print alike. If the reference panics or is not deterministic, there is no verdict.
            pub fn equals(self, reference: impl Fn($(argument!(taken $way $name)),+) -> O + Send + Sync + 'a) -> Harness<'a> {
                self.equal_to(move |input| Testable::<($(argument!(marker $way $name),)+)>::apply(&reference, input))
            }
        }
    )*};
}

signatures! {
    [A: Input] Own A a;
    [A: ?Sized + ToOwned<Owned: Value>] Lent A a;
    [A: Value, B: Value] Own A a, Own B b;
    [A: ?Sized + ToOwned<Owned: Value>, B: Value] Lent A a, Own B b;
    [A: Value, B: ?Sized + ToOwned<Owned: Value>] Own A a, Lent B b;
    [A: ?Sized + ToOwned<Owned: Value>, B: ?Sized + ToOwned<Owned: Value>] Lent A a, Lent B b;
    [A: Value, B: Value, C: Value] Own A a, Own B b, Own C c;
    [A: ?Sized + ToOwned<Owned: Value>, B: Value, C: Value] Lent A a, Own B b, Own C c;
    [A: Value, B: ?Sized + ToOwned<Owned: Value>, C: Value] Own A a, Lent B b, Own C c;
    [A: ?Sized + ToOwned<Owned: Value>, B: ?Sized + ToOwned<Owned: Value>, C: Value] Lent A a, Lent B b, Own C c;
    [A: Value, B: Value, C: Value, D: Value] Own A a, Own B b, Own C c, Own D d;
    [A: Value, B: Value, C: Value, D: Value, E: Value] Own A a, Own B b, Own C c, Own D d, Own E e;
    [A: Value, B: Value, C: Value, D: Value, E: Value, F: Value] Own A a, Own B b, Own C c, Own D d, Own E e, Own F f;
}
