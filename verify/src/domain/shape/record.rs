//! Shapes one after another, and the line breaks and literal words between them.

use super::{Mark, Reductions, Shape, Walk};
use crate::domain::LaidOut;

#[derive(Debug, Default)]
pub struct Record(pub Vec<Box<dyn Shape>>);

#[derive(Debug)]
pub enum Break {
    Line,
    /// An empty line, which is written as an array of no values.
    Blank,
}

#[derive(Debug)]
pub struct Word {
    pub text: String,
    /// Whether no space follows it.
    pub is_joined: bool,
}

impl Shape for Record {
    #[inline]
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        self.0.iter().try_for_each(|item| item.walk(walk))
    }

    fn reductions<'a>(&'a self, from: &'a LaidOut, size: usize) -> Reductions<'a> {
        Box::new(self.0.iter().flat_map(move |item| item.reductions(from, size)))
    }
}

impl Shape for Break {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        if let Self::Blank = self {
            walk.visitor.mark(Mark::Line)?;
            walk.visitor.mark(Mark::Array)?;
        }
        walk.visitor.mark(Mark::Line)
    }
}

impl Shape for Word {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        walk.visitor.mark(Mark::Word(self))
    }
}
