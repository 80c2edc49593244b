//! Cases and domains written as text.

use std::fmt;

use itertools::Itertools;

use super::cases::Piece;
use super::quoting::write_quoted;
use super::shape::{Mark, Mode, Values, Visitor, Walk};
use super::{Case, Decimal, Domain, Field, Grid, Role, Span, Width};
use crate::text::counted;

/// In a case on one line, these stand for themselves only after a backslash.
pub(super) const ESCAPED: [char; 4] = ['#', ';', '|', '\\'];

/// The words of a line. A byte-order mark or a zero-width space separates like any other space.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
        .filter(|word| !word.is_empty())
}

impl Domain {
    /// The case as the lines of an input, without the last line break.
    ///
    /// # Panics
    ///
    /// It may, if the case is not in the domain.
    pub fn write(&self, case: &[Decimal]) -> String {
        let mut text = String::new();
        self.append::<false>(case, &mut text);
        text
    }

    /// Appends the case as a program gets it. An `f32` gets the digits of a double, so that a reader
    /// of either width gets the same number.
    #[inline]
    pub fn write_input(&self, case: &[Decimal], text: &mut String) {
        self.append::<true>(case, text);
    }

    #[inline]
    fn append<const WIDENS: bool>(&self, case: &[Decimal], text: &mut String) {
        let (line, fields) = (text.len(), &self.fields[..]);
        text.reserve(8 * case.len());
        let mut writer: Writer<WIDENS> =
            Writer { fields, case, text, line, is_begun: false, breaks: false, joins: false };
        if self.has_arrays() || self.has_rules() {
            let ending = Walk::new(self, Values::Given(case), Mode::Trust, &mut writer).run();
            return ending.expect("only cases of the domain are written");
        }
        // Single numbers are sent by the million, so their walk is written out.
        for (field, value) in fields.iter().zip(case) {
            writer.breaks = field.usage.starts_line;
            writer.word(field, &[*value]);
        }
    }

    /// The case on one line, with `;` for each line break.
    pub fn line(&self, case: &[Decimal]) -> String {
        let mut line = String::new();
        let text = self.write(case);
        for (at, c) in text.char_indices() {
            match c {
                '\n' => line.push_str("; "),
                '\\' if text[at + 1..].starts_with("u{") => line.push(c),
                _ if ESCAPED.contains(&c) => line.extend(['\\', c]),
                _ => line.push(c),
            }
        }
        line
    }

    /// The case with the names of its fields: `n = 2, x = 5 7`. One with words is its line.
    pub fn named(&self, case: &[Decimal]) -> String {
        if self
            .fields
            .iter()
            .any(|field| field.like().extent.grid.is_letters() || field.usage.member.is_some())
        {
            return self.line(case);
        }
        let named = |span: &Span| {
            let mut text = format!("{} =", self.fields[span.field].name);
            for value in &case[span.positions()] {
                text.push(' ');
                value.write_trimmed(&mut text);
            }
            text
        };
        self.spans(case).iter().flatten().map(named).join(", ")
    }

    /// Cases that belong in one input, on one line, with `|` between them.
    pub fn sequence_line(&self, cases: &[Case]) -> String {
        cases.iter().map(|case| self.line(case)).join(" | ")
    }

    /// The domain in few words, for a table: `n,m 0..50, p,q 0..1 (2 decimals)`.
    pub fn summary(&self) -> String {
        if self.has_rules() {
            return self.to_string();
        }
        let alike = self.fields.iter().chunk_by(|field| summarize_values(field));
        let name = |field: &Field| format!("{}{}", field.name, field.usage.brackets);
        let parts = alike.into_iter().map(|(values, fields)| (fields.map(name).join(","), values));
        parts.map(|(names, values)| format!("{names} {values}")).join(", ")
    }

    /// Conditions that every case of a domain of single numbers meets, besides the extents of its fields.
    pub fn conditions(&self) -> impl Iterator<Item = String> {
        let dependent = self.fields.iter().filter(|field| !field.fixed);
        let bounds = dependent.map(|Field { name, low, high, .. }| {
            format!("{} <= {name} <= {}", low.text, high.text)
        });
        bounds.chain(self.outline.pieces.iter().filter_map(|piece| match piece {
            Piece::Text(text) => text.strip_prefix("where ").map(Into::into),
            _ => None,
        }))
    }

    /// The summary of a part of `whole`. The grammar does not show that decimals were dropped.
    pub fn summary_within(&self, whole: &Self) -> String {
        let pairs = self.fields.iter().zip(&whole.fields);
        let coarser = pairs.filter_map(|(own, all)| match own.extent.grid {
            grid @ Grid::Places(places) if grid != all.extent.grid => Some(places),
            _ => None,
        });
        match coarser.max().filter(|_| self.has_rules()) {
            Some(places) => {
                format!("{self}, with numbers of at most {}", counted(places.into(), "decimal"))
            }
            None => self.summary(),
        }
    }
}

/// With `WIDENS`, it writes an `f32` with the digits of a double.
struct Writer<'a, const WIDENS: bool> {
    fields: &'a [Field],
    case: &'a [Decimal],
    text: &'a mut String,
    /// Where the current line starts.
    line: usize,
    /// Whether anything has taken a line yet, and whether what comes next takes a new one.
    is_begun: bool,
    breaks: bool,
    /// Whether the next word follows with no space.
    joins: bool,
}

impl<const WIDENS: bool> Writer<'_, WIDENS> {
    #[inline]
    fn take_line(&mut self) {
        if std::mem::take(&mut self.breaks) && self.is_begun {
            self.text.push('\n');
            self.line = self.text.len();
        }
        self.is_begun = true;
    }

    #[inline]
    fn begin_word(&mut self) {
        self.take_line();
        if !std::mem::take(&mut self.joins) && self.text.len() > self.line {
            self.text.push(' ');
        }
    }

    #[inline(always)]
    fn number(&mut self, field: &Field, value: Decimal) {
        let grid = field.extent.grid;
        if let Some(width) = field.usage.padded {
            let digits = grid.value(field.extent.snap(value)).to_string();
            self.text.push_str(&format!("{digits:0>width$}"));
        } else {
            let widens = WIDENS && grid == Grid::Floats(Width::Single);
            let value =
                if widens { Decimal::of_float(Width::Double, grid.to_f64(value)) } else { value };
            value.write_trimmed(self.text);
        }
    }

    /// Writes one number, or the letters of one word.
    #[inline(always)]
    fn word(&mut self, field: &Field, values: &[Decimal]) {
        self.begin_word();
        if field.usage.is_quoted {
            return write_quoted(values.iter().map(|value| value.letter()), self.text);
        }
        match field.extent.grid.is_letters() {
            true => self.text.extend(values.iter().map(|value| value.letter())),
            false => self.number(field, values[0]),
        }
    }
}

impl<const WIDENS: bool> Visitor for Writer<'_, WIDENS> {
    fn span(&mut self, span: &Span) {
        let field = &self.fields[span.field];
        if !matches!(field.usage.role, Role::Written) || field.usage.member.is_some() {
            if let Some(empty) = field.usage.empty.filter(|_| self.case[span.start].units() == 0) {
                self.begin_word();
                self.text.push_str(empty);
            }
            return;
        }
        let (grid, values) = (field.extent.grid, &self.case[span.positions()]);
        if values.len() == 1 {
            self.word(field, values);
        } else {
            // Each row takes a line, even an empty one, and a grid of no rows takes none.
            for nth in 0..span.rows {
                self.breaks |= nth > 0;
                self.take_line();
                let each = if grid.is_letters() { span.columns.max(1) } else { 1 };
                let row = &values[nth * span.columns..][..span.columns];
                row.chunks(each).for_each(|word| self.word(field, word));
            }
        }
        self.joins = field.usage.is_joined;
    }

    fn mark(&mut self, mark: Mark) -> Option<()> {
        match mark {
            Mark::Line => self.breaks = true,
            Mark::Array => self.take_line(),
            Mark::Member(like, positions) => self.word(like, &self.case[positions]),
            Mark::Word(word) => {
                self.begin_word();
                self.text.push_str(&word.text);
                self.joins = word.is_joined;
            }
        }
        Some(())
    }
}

fn summarize_values(field: &Field) -> String {
    let end = |index| field.extent.grid.value(index).trimmed();
    let (low, high) = (end(field.extent.low), end(field.extent.high));
    let written = format!("{}..{}", field.low.text, field.high.text);
    let bounds = if field.fixed { format!("{low}..{high}") } else { written.clone() };
    match field.extent.grid {
        _ if let Some((name, extent)) = &field.usage.shorthand
            && *extent == field.extent =>
        {
            name.clone()
        }
        Grid::Places(_) | Grid::Floats(_) if low == high => low.to_string(),
        Grid::Places(_) if field.fixed && field.extent.size() == 2 => format!("{low} or {high}"),
        Grid::Letters(_) if field.high.text.is_empty() => field.low.text.clone(),
        Grid::Places(0) | Grid::Letters(_) => written,
        Grid::Places(1) => format!("{bounds} (1 decimal)"),
        Grid::Places(places) => format!("{bounds} ({places} decimals)"),
        Grid::Floats(width) if field.is_every_float() => format!("any finite {width}"),
        Grid::Floats(Width::Double) => format!("{bounds} (doubles)"),
        Grid::Floats(width) => format!("{bounds} ({width})"),
    }
}

/// The domain in the input grammar.
impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outline.pieces.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Length(length) => {
                let Field { low, high, .. } = &self.fields[*length];
                write!(f, "[{}..{}]", low.text, high.text)
            }
            Piece::Values(field)
                if let Some(big) = &self.fields[*field].usage.big
                    && let Some(bounds) = big.within(self.fields[field - 1].extent.high) =>
            {
                write!(f, ":{bounds}")
            }
            Piece::Values(field) => f.write_str(&self.fields[*field].values()),
        })
    }
}
