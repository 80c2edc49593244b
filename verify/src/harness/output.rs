//! What a function gives, as a tree of numbers and texts that can be held to equations or to a reference.

use std::fmt;

use itertools::Itertools;

use crate::domain::Width;
use crate::lang::show_float;

/// What can be held to equations: integers, `bool` as 0 or 1, `f64`, `f32`, `char`, `String`, `&str`, and
/// `Vec`s, arrays and tuples of those. `None` and any `Err` are the equations' `none`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be compared number by number",
    label = "this answer",
    note = "give a number, `bool`, `char` or `String`, or a `Vec`, array, tuple, `Option` or `Result` of those",
    note = "for a type of your own, give its fields as a tuple, or use `equals` or `satisfies`"
)]
pub trait Output: ToTree {}

#[diagnostic::do_not_recommend]
impl<T: ToTree> Output for T {}

#[derive(PartialEq)]
pub enum AnswerTree {
    Whole(String),
    Float(Width, f64),
    Text(String),
    Nothing,
    List(Vec<AnswerTree>),
}

pub trait ToTree {
    /// The width of the type's first float, if it has any.
    const WIDTH: Option<Width> = None;

    fn tree(&self) -> AnswerTree;

    /// Returns the value if it is a single float.
    fn as_float(&self) -> Option<f64> {
        None
    }
}

/// As equations would write it.
impl fmt::Display for AnswerTree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(digits) => f.write_str(digits),
            Self::Float(width, x) => f.write_str(&show_float(*width, *x)),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Nothing => f.write_str("none"),
            Self::List(items) => write!(f, "[{}]", items.iter().format(", ")),
        }
    }
}

macro_rules! leaves {
    ($kind:ident: $($name:ty),*) => {$(
        impl ToTree for $name {
            fn tree(&self) -> AnswerTree {
                AnswerTree::$kind(self.to_string())
            }
        }
    )*};
}

leaves!(Whole: u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
leaves!(Text: char, String, &str);

impl ToTree for bool {
    fn tree(&self) -> AnswerTree {
        u8::from(*self).tree()
    }
}

macro_rules! floats {
    ($($name:ty: $width:expr),*) => {$(
        impl ToTree for $name {
            const WIDTH: Option<Width> = Some($width);

            fn tree(&self) -> AnswerTree {
                AnswerTree::Float($width, f64::from(*self))
            }

            #[inline]
            fn as_float(&self) -> Option<f64> {
                Some(f64::from(*self))
            }
        }
    )*};
}

floats!(f32: Width::Single, f64: Width::Double);

impl<T: ToTree> ToTree for Vec<T> {
    const WIDTH: Option<Width> = T::WIDTH;

    fn tree(&self) -> AnswerTree {
        AnswerTree::List(self.iter().map(T::tree).collect())
    }
}

impl<T: ToTree, const N: usize> ToTree for [T; N] {
    const WIDTH: Option<Width> = T::WIDTH;

    fn tree(&self) -> AnswerTree {
        AnswerTree::List(self.iter().map(T::tree).collect())
    }
}

impl<T: ToTree> ToTree for Option<T> {
    const WIDTH: Option<Width> = T::WIDTH;

    fn tree(&self) -> AnswerTree {
        self.as_ref().map_or(AnswerTree::Nothing, T::tree)
    }
}

impl<T: ToTree, E> ToTree for Result<T, E> {
    const WIDTH: Option<Width> = T::WIDTH;

    fn tree(&self) -> AnswerTree {
        self.as_ref().map_or(AnswerTree::Nothing, T::tree)
    }
}

const fn first_of(widths: &[Option<Width>]) -> Option<Width> {
    match widths {
        [None, rest @ ..] => first_of(rest),
        [first, ..] => *first,
        [] => None,
    }
}

macro_rules! tuples {
    ($(($($at:tt $name:ident)*))*) => {$(
        impl<$($name: ToTree),*> ToTree for ($($name,)*) {
            const WIDTH: Option<Width> = first_of(&[$($name::WIDTH),*]);

            fn tree(&self) -> AnswerTree {
                AnswerTree::List(vec![$(self.$at.tree()),*])
            }
        }
    )*};
}

tuples!((0 A 1 B) (0 A 1 B 2 C) (0 A 1 B 2 C 3 D) (0 A 1 B 2 C 3 D 4 E) (0 A 1 B 2 C 3 D 4 E 5 F));
