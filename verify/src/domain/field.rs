//! One named number, array or word of an input.

use std::cmp::Ordering;
use std::sync::Arc;

use rug::Rational;

use super::Item;
use super::bound::{Expr, Hull, rational};
use super::decimal::Decimal;
use super::grid::{Grid, Range};
use super::shape::{BigBounds, Guard, Room};
use crate::lang::{Operator, power_of_ten};

/// An expression, with the text that it was read from.
#[derive(Clone, Debug)]
pub struct Bound {
    pub text: String,
    pub expr: Expr,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// No lengths for one value, one for a row, two for rows and columns.
    pub(super) lengths: Vec<Expr>,
    pub(super) low: Bound,
    pub(super) high: Bound,
    /// Every value that the field can take, whatever the earlier fields are.
    pub extent: Range,
    /// Whether the bounds name no field, so that `extent` is always the field's range.
    pub(super) fixed: bool,
    pub usage: Usage,
}

/// Where a field stands in its declaration, and what depends on it.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub role: Role,
    pub(super) starts_line: bool,
    /// The field's brackets as they were written.
    pub(super) brackets: String,
    /// The variable that its values belong to. Only a field that is written or chosen has one.
    pub(super) variable: Option<usize>,
    /// The groups and alternatives around it, from the outermost.
    pub(super) scopes: Vec<Scope>,
    /// Whether its range is the same in every row of the group around it.
    pub is_steady: bool,
    /// Whether it is a length, a number of rows or a number of vertices.
    pub gives_length: bool,
    /// Whether it counts rows that have lengths of their own, as a number of tests does.
    pub counts_tests: bool,
    pub counts_vertices: bool,
    /// Whether a bound, a rule or a condition depends on its value.
    pub is_driver: bool,
    /// Whether it is an end of an edge.
    pub is_end: bool,
    pub(super) is_distinct: bool,
    pub(super) is_sorted: bool,
    pub(super) is_balanced: bool,
    pub(super) is_symmetric: bool,
    pub(super) has_zero_diagonal: bool,
    /// Present if a value is written with all its decimals, and with zeros in front up to this width.
    pub(super) padded: Option<usize>,
    /// Whether no space follows it.
    pub(super) is_joined: bool,
    /// Present if the field is a number of rows that is not written.
    pub(super) ending: Option<EndOfRows>,
    /// The letters whose number a condition limits.
    pub counted: Vec<u32>,
    /// Present if it is the digits of an integer. The field before it is their number.
    pub big: Option<Arc<BigBounds>>,
    /// Present if its value is a place in an earlier list.
    pub(super) member: Option<Arc<Membership>>,
    /// Whether it is an array, of whose elements a later field is one.
    pub(super) is_listed: bool,
    /// Whether its letters are written in quotes.
    pub(super) is_quoted: bool,
    /// What stands for the list or text that this length counts, if that is empty.
    pub(super) empty: Option<&'static str>,
    /// What it was declared as, such as `u64`, and the extent that this stands for.
    pub(super) shorthand: Option<(String, Range)>,
    /// Whether it is a length that a condition or earlier rows may keep small.
    pub is_hindered: bool,
    pub(super) room: Option<Box<Room>>,
    pub(super) guards: Vec<Guard>,
    /// The sums that gain a term once this field has its value.
    pub(super) terms: Vec<(usize, Expr)>,
}

#[derive(Debug)]
pub struct Membership {
    /// The recall that holds the list.
    pub list: usize,
    /// A field whose values are written as the list's elements are.
    pub like: Field,
    /// The field as it is declared.
    pub rule: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Written,
    /// The length of the next field or group, which is not written.
    Length,
    /// Which alternative follows, given how each of them opens.
    Choice(Vec<Opening>),
    /// The number of a row, or one that is recalled from earlier rows. It is no value of a case.
    Index,
}

/// What follows rows that nothing counts, unless the input ends.
#[derive(Clone, Debug, PartialEq)]
pub enum EndOfRows {
    Blank,
    /// The end of the line that they share.
    Line,
    /// A line that opens with this.
    Word(String),
}

/// What the first word of an alternative can be.
#[derive(Clone, Debug, PartialEq)]
pub enum Opening {
    Word(String),
    Value(Range),
    Big(Hull),
}

/// A group or an alternative.
#[derive(Clone, Debug)]
pub struct Scope {
    pub id: usize,
    /// The number of rows, if it is a group.
    pub rows: Option<Expr>,
}

impl Scope {
    pub fn innermost(scopes: &[Self]) -> Option<usize> {
        scopes.last().map(|scope| scope.id)
    }
}

impl Field {
    /// Whether every case has just one value of it.
    pub fn is_single(&self) -> bool {
        self.lengths.is_empty() && self.usage.scopes.is_empty()
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed
    }

    pub fn is_array(&self) -> bool {
        !self.lengths.is_empty()
    }

    /// Whether it has rows and columns.
    pub fn is_grid(&self) -> bool {
        self.lengths.len() == 2
    }

    /// Whether its values can change with no change in the layout of a case.
    pub fn is_data(&self) -> bool {
        self.usage.role == Role::Written && !self.usage.gives_length
    }

    pub(super) fn has_space(&self) -> bool {
        self.extent.grid.has_letter(b' ') && !self.usage.is_quoted
    }

    /// The field as equations, readers and writers see its values.
    pub(super) fn like(&self) -> &Self {
        self.usage.member.as_ref().map_or(self, |member| &member.like)
    }

    /// Whether it is one text or big integer, and no list of them.
    pub(super) fn is_word(&self) -> bool {
        self.extent.grid.is_letters() && self.lengths.len() == 1
    }

    /// One number, letter or word of it, which lies at these positions.
    pub(super) fn item(&self, positions: std::ops::Range<usize>) -> Item {
        if self.is_word() { Item::Row(positions) } else { Item::Value(positions.start) }
    }

    /// Bounds the number that its name stands for.
    pub(super) fn number_hull(&self) -> Hull {
        self.usage.big.as_ref().map_or_else(|| self.hull(), |big| big.hull.clone())
    }

    /// The product of its lengths, if it is an array.
    pub(super) fn size(&self) -> Option<Expr> {
        self.lengths.iter().cloned().reduce(|a, b| a.with(Operator::Multiply, b))
    }

    /// Whether this character can be part of a value, after its first.
    pub(super) fn can_go_on_with(&self, code: u8) -> bool {
        match self.extent.grid {
            letters @ Grid::Letters(_) => letters.has_letter(code),
            grid => code.is_ascii_digit() || (code == b'.' && grid != Grid::Places(0)),
        }
    }

    pub(super) fn is_every_float(&self) -> bool {
        self.extent.grid.width().is_some_and(|width| self.extent == Range::every_float(width))
    }

    /// The field's range, given the earlier fields, or `None` if it has no value.
    #[inline]
    pub(crate) fn range(&self, earlier: &[Decimal]) -> Option<Range> {
        if self.fixed { Some(self.extent) } else { self.dependent_range(earlier) }
    }

    fn dependent_range(&self, earlier: &[Decimal]) -> Option<Range> {
        let grid = self.extent.grid;
        let ends = [&self.low.expr, &self.high.expr];
        if let (Grid::Places(0), [Some(low), Some(high)]) =
            (grid, ends.map(|end| end.integer(earlier)))
        {
            return (low <= high).then_some(Range { grid, low, high });
        }
        let [low, high] = ends.map(|end| rational(&end.evaluate(earlier)));
        Range::between(grid, &low, &high)
    }

    /// The earlier fields that its bounds and lengths name.
    pub(crate) fn depends_on(&self) -> impl Iterator<Item = usize> {
        self.lengths.iter().chain([&self.low.expr, &self.high.expr]).flat_map(Expr::fields)
    }

    pub(super) fn hull(&self) -> Hull {
        let Range { grid, low, high } = self.extent;
        Hull { low: grid.value(low).to_rational(), high: grid.value(high).to_rational() }
    }

    /// The field without the values of more than `places` decimals, as far as its grid allows.
    pub(super) fn coarsened(&self, places: u32) -> Option<Self> {
        let Hull { low, high } = self.hull();
        let extent = Range::between(self.extent.coarsened_grid(places), &low, &high)?;
        Some(Self { extent, ..self.clone() })
    }

    /// Coarsens the field, and if it can, drops floats too large to tell apart at so many decimals.
    pub(super) fn level(&self, places: u32) -> Option<Self> {
        let whole_digits =
            self.extent.grid.width().and_then(|width| width.digits().checked_sub(places));
        let capped = whole_digits.and_then(|digits| self.capped(&power_of_ten(digits).into()));
        capped.as_ref().unwrap_or(self).coarsened(places)
    }

    /// The field without the numbers further than `cap` from zero.
    pub(super) fn capped(&self, cap: &Rational) -> Option<Self> {
        let mut field = self.clone();
        let grid = self.extent.grid;
        if grid.is_letters()
            || self.usage.member.is_some()
            || matches!(self.usage.role, Role::Choice(_))
        {
            return Some(field);
        }
        let Hull { low, high } = self.hull();
        field.extent = Range::between(grid, &low.max(-cap.clone()), &high.min(cap.clone()))?;
        if field.extent.low != self.extent.low {
            field.low = self.low.limited(Ordering::Greater, grid.value(field.extent.low));
        }
        if field.extent.high != self.extent.high {
            field.high = self.high.limited(Ordering::Less, grid.value(field.extent.high));
        }
        Some(field)
    }

    /// The field's range in the input grammar, with the colon.
    pub(super) fn values(&self) -> String {
        let (low, high) = (&self.low.text, &self.high.text);
        match self.extent.grid {
            _ if let Some((name, extent)) = &self.usage.shorthand
                && *extent == self.extent =>
            {
                format!(":{name}")
            }
            Grid::Floats(width) if self.is_every_float() => format!(":{width}"),
            Grid::Floats(width) => format!(":{width}({low}..{high})"),
            // Quoted letters are one text.
            _ if high.is_empty() => format!(":{low}"),
            _ => format!(":{low}..{high}"),
        }
    }
}

impl Bound {
    fn limited(&self, side: Ordering, limit: Decimal) -> Self {
        let number = Expr::Number(limit.to_rational().into());
        if self.expr.fields().is_empty() {
            return Self { text: limit.to_string(), expr: number };
        }
        let name = if side.is_lt() { "min" } else { "max" };
        let text = format!("{name}({},{limit})", self.text);
        Self { text, expr: self.expr.clone().extreme(side, number) }
    }
}

/// The field as it was declared.
impl std::fmt::Display for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}{}", self.name, self.usage.brackets, self.values())
    }
}
