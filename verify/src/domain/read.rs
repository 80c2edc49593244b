//! Cases from text.

use counterplay_core::exact::rounding::nearest_float;
use itertools::Itertools;
use rug::Rational;
use winnow::stream::Offset;

use super::field::{EndOfRows, Opening};
use super::quoting::read_quoted;
use super::shape::{Mark, Mode, RowKey, Values, Visitor, Walk, Word};
use super::text::ESCAPED;
use super::{Case, Decimal, Domain, Field, Grid, MAX_VALUES, Range, Role, Span, words};
use crate::lang::{NumberError, parse_number};
use crate::text::quoted;

/// Why a text is not a case of a domain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CaseError {
    #[error("{0} is missing")]
    Missing(String),
    #[error("{name} = {} {cause}", quoted(word))]
    NotANumber { name: String, word: String, cause: NumberError },
    #[error("{name} = {} is not in {declaration}", quoted(word))]
    Outside { name: String, word: String, declaration: String },
    #[error("{} stands where {due} is due", quoted(word))]
    Unexpected { word: String, due: String },
    #[error("{} is one value too many", quoted(.0))]
    Extra(String),
    #[error("it breaks the rule `{0}`")]
    Breaks(String),
    #[error("it has more than {MAX_VALUES} values")]
    TooLong,
    #[error("it leaves a field of {0} without a value")]
    NoRoom(String),
    #[error("case {0}: {1}")]
    Numbered(usize, Box<Self>),
}

impl Domain {
    /// Whether a word of a case can have this character.
    pub fn has_character(&self, code: u8) -> bool {
        self.fields.iter().any(|field| field.extent.grid.has_letter(code))
            || self.outline.words.contains(char::from(code))
    }

    /// Reads the cases of one line, which have `|` between them. Where that can be in a word too,
    /// it must stand alone.
    pub fn read_sequence(&self, line: &str) -> Result<Vec<Case>, CaseError> {
        let (is_letter, mut texts) = (self.has_character(b'|'), vec![String::new()]);
        let mut characters = line.chars().peekable();
        while let (Some(c), Some(text)) = (characters.next(), texts.last_mut()) {
            let stands_alone = text.ends_with(' ') && characters.peek() == Some(&' ');
            match c {
                '\\' => text.push(characters.next_if(|next| ESCAPED.contains(next)).unwrap_or(c)),
                ';' => text.push('\n'),
                '|' if !is_letter || stands_alone => texts.push(String::new()),
                _ => text.push(c),
            }
        }
        texts.iter().map(|text| self.read_input(text)).collect()
    }

    /// Reads a case in the form of [`Self::line`]. A field of floats takes the nearest.
    pub fn read(&self, line: &str) -> Result<Case, CaseError> {
        let cases = self.read_sequence(line)?;
        cases.into_iter().exactly_one().map_err(|_| CaseError::Extra("|".into()))
    }

    /// Reads a case as a program gets it. Line breaks matter only where a length is not written.
    pub fn read_input(&self, text: &str) -> Result<Case, CaseError> {
        let words = words(text).collect_vec();
        let mut reader = Reader::new(self, text, &words);
        let case = reader.case()?;
        reader.words.first().map_or(Ok(case), |&extra| Err(CaseError::Extra(extra.into())))
    }

    /// Reads one case after another, until these words of the text run out. Also gives the first
    /// number that a program would misread, such as `1e3` for an integer, or `1/3`.
    pub fn read_all<'t>(
        &self,
        text: &'t str,
        words: &[&'t str],
    ) -> Result<(Vec<Case>, Option<&'t str>), CaseError> {
        let (mut reader, mut cases) = (Reader::new(self, text, words), Vec::new());
        let mut left = usize::MAX;
        while (1..left).contains(&reader.words.len()) {
            left = reader.words.len();
            let number = cases.len() + 1;
            cases.push(reader.case().map_err(|cause| CaseError::Numbered(number, cause.into()))?);
        }
        Ok((cases, reader.misspelt))
    }
}

struct Reader<'a, 't> {
    domain: &'a Domain,
    text: &'t str,
    /// The words that are left.
    words: &'a [&'t str],
    /// The bytes of the first word that have been read, where several values are joined in it.
    taken: usize,
    /// The row of letters that is being read.
    letters: Vec<char>,
    misspelt: Option<&'t str>,
    fault: Option<CaseError>,
}

impl<'a, 't> Reader<'a, 't> {
    fn new(domain: &'a Domain, text: &'t str, words: &'a [&'t str]) -> Self {
        Self { domain, text, words, taken: 0, letters: Vec::new(), misspelt: None, fault: None }
    }

    fn case(&mut self) -> Result<Case, CaseError> {
        let (domain, mut case) = (self.domain, Case::new());
        let mut walk = Walk::new(domain, Values::Made(&mut case), Mode::Check, self);
        let (ending, broken, is_too_long) = (walk.run(), walk.broken, walk.is_too_long);
        drop(walk);
        ending.map(|()| case).ok_or_else(|| match (self.fault.take(), broken) {
            (Some(fault), _) => fault,
            (_, Some(rule)) => CaseError::Breaks(rule.into()),
            _ if is_too_long => CaseError::TooLong,
            _ => CaseError::NoRoom(domain.to_string()),
        })
    }

    fn peek(&self, name: &str) -> Result<&'t str, CaseError> {
        let word = self.words.first().ok_or_else(|| CaseError::Missing(name.into()))?;
        Ok(&word[self.taken..])
    }

    /// The next word or, if a length is given, up to so many bytes of it.
    fn next(&mut self, name: &str, length: Option<usize>) -> Result<&'t str, CaseError> {
        let word = self.peek(name)?;
        let length = length.filter(|length| (1..word.len()).contains(length));
        let Some(part) = length.and_then(|length| word.get(..length)) else {
            (self.words, self.taken) = (&self.words[1..], 0);
            return Ok(word);
        };
        self.taken += part.len();
        Ok(part)
    }

    /// The bytes of a value of any width, if the next one is joined to it.
    fn width(&self, field: &Field) -> Option<usize> {
        let word = self.peek("").ok().filter(|_| field.usage.is_joined)?;
        let rest = word.bytes().skip(1).take_while(|&code| field.can_go_on_with(code));
        Some(field.usage.padded.filter(|&width| width > 0).unwrap_or(1 + rest.count()))
    }

    /// The line breaks between two words.
    fn breaks(&self, pair: &[&str]) -> usize {
        let between = &self.text[pair[0].offset_from(&self.text)..pair[1].offset_from(&self.text)];
        between.matches('\n').count().max(between.matches('\r').count())
    }

    /// The words up to the end of the next one's line.
    fn line(&self) -> &'a [&'t str] {
        let last = self.words.windows(2).position(|pair| self.breaks(pair) > 0);
        &self.words[..last.map_or(self.words.len(), |last| last + 1)]
    }

    fn rows_until(&self, ending: &EndOfRows) -> usize {
        if *ending == EndOfRows::Line {
            return self.line().len();
        }
        let first = self.words.first().map(|&word| (1, word));
        let later = self.words.windows(2).map(|pair| (self.breaks(pair), pair[1]));
        let lines = first.into_iter().chain(later).filter(|&(breaks, _)| breaks > 0);
        let is_row = |&(breaks, word): &(usize, &str)| match ending {
            EndOfRows::Blank | EndOfRows::Line => breaks == 1,
            EndOfRows::Word(end) => word != end,
        };
        lines.take_while(is_row).count()
    }

    fn index(&mut self, span: &Span, element: usize) -> Result<i128, CaseError> {
        let (field, range) = (&self.domain.fields[span.field], span.range);
        match &field.usage.role {
            Role::Choice(openings) => {
                let word = self.peek("an alternative")?;
                let due = || "one of the alternatives".into();
                let chosen = (0..).zip(openings).find(|(_, opening)| opening.allows(word));
                Ok(chosen.ok_or_else(|| CaseError::Unexpected { word: word.into(), due: due() })?.0)
            }
            Role::Length if field.usage.empty.is_some_and(|empty| self.peek("") == Ok(empty)) => {
                let word = self.next(&field.name, None)?;
                within(range, Some(0), field, word)
            }
            Role::Length if let Some(ending) = &field.usage.ending => {
                let rows = self.rows_until(ending) as i128;
                within(range, Some(rows), field, &rows.to_string())
            }
            Role::Length => {
                let array = &self.domain.fields[span.field + 1];
                let (word, grid) = (self.peek(&array.name)?, array.extent.grid);
                let length = match grid.is_letters() {
                    true if array.has_space() => self.line().join(" ").chars().count(),
                    true => letters(
                        array,
                        self.width(array).and_then(|width| word.get(..width)).unwrap_or(word),
                    )?
                    .len(),
                    false => self.line().len(),
                };
                within(range, Some(length as i128), array, word)
            }
            _ if range.grid.is_letters() => self.letter(field, span, element % span.columns),
            _ => {
                let word = self.next(&field.name, self.width(field))?;
                self.note_spelling(field, word);
                read_number(field, range, word)
            }
        }
    }

    fn note_spelling(&mut self, field: &Field, word: &'t str) {
        let is_integer = field.extent.whole().is_some() || field.usage.big.is_some();
        let is_misspelt = word.contains('/') || (is_integer && word.contains(['.', 'e', 'E']));
        self.misspelt = self.misspelt.or(is_misspelt.then_some(word));
    }

    fn letter(&mut self, field: &Field, span: &Span, column: usize) -> Result<i128, CaseError> {
        if column == 0 {
            let word = self.next(&field.name, field.usage.is_joined.then_some(span.columns))?;
            field.usage.big.iter().for_each(|_| self.note_spelling(field, word));
            self.letters = letters(field, word)?;
            while field.has_space() && self.letters.len() < span.columns {
                let word = self.next(&field.name, None)?;
                self.letters.extend([" ", word].concat().chars());
            }
        }
        let letter = self.letters.get(column).filter(|_| self.letters.len() == span.columns);
        let index = letter.and_then(|&letter| span.range.grid.index(u32::from(letter).into()));
        index.ok_or_else(|| outside(field, &String::from_iter(&self.letters)))
    }

    /// The values that the next word stands for, as an element of the list that this field is one of.
    fn element(&mut self, field: &Field) -> Result<RowKey, CaseError> {
        let (word, like) = (self.next(&field.name, None)?, field.like());
        let Range { grid, .. } = like.extent;
        if like.usage.big.is_some() || !grid.is_letters() {
            self.note_spelling(like, word);
        }
        let values = match grid.is_letters() {
            true => letters(like, word)
                .map(|all| all.into_iter().map(|own| u32::from(own).into()).collect()),
            false => {
                read_number(like, like.extent, word).map(|index| [grid.value(index)][..].into())
            }
        };
        values.map_err(|_| outside(field, word))
    }
}

impl Visitor for Reader<'_, '_> {
    fn choose(&mut self, span: &Span, so_far: &[Decimal]) -> Option<i128> {
        self.index(span, so_far.len() - span.start).map_err(|fault| self.fault = Some(fault)).ok()
    }

    fn member(&mut self, field: &Field) -> Option<RowKey> {
        Some(self.element(field).map_err(|fault| self.fault = Some(fault)).unwrap_or_default())
    }

    fn mark(&mut self, mark: Mark) -> Option<()> {
        let Mark::Word(Word { text: due, is_joined }) = mark else { return Some(()) };
        self.fault = match self.next(&quoted(due), is_joined.then_some(due.len())) {
            Ok(word) if word == due => return Some(()),
            Ok(word) => Some(CaseError::Unexpected { word: word.into(), due: quoted(due) }),
            Err(missing) => Some(missing),
        };
        None
    }
}

impl Opening {
    pub(super) fn allows(&self, word: &str) -> bool {
        match self {
            Self::Word(own) => own == word,
            Self::Value(range) if range.grid.is_letters() => {
                word.chars().all(|letter| range.grid.has_letter(letter))
            }
            Self::Big(hull) => {
                parse_number(word).is_ok_and(|number| hull.low <= number && number <= hull.high)
            }
            Self::Value(range) if let Some(index) = non_finite(range.grid, word) => {
                range.contains(index)
            }
            Self::Value(range) => parse_number(word).is_ok_and(|number| match range.grid {
                Grid::Floats(_) => range.contains(range.grid.nearest(&number)),
                grid => range.low <= grid.floor(&number) && grid.ceil(&number) <= range.high,
            }),
        }
    }
}

/// The letters that a word stands for. Those of a big integer are its digits, as they are written.
fn letters(field: &Field, word: &str) -> Result<Vec<char>, CaseError> {
    let is_spelt =
        |digits: &str| !digits.starts_with('0') && digits.bytes().all(|code| code.is_ascii_digit());
    if field.usage.is_quoted {
        return read_quoted(word).ok_or_else(|| CaseError::Unexpected {
            word: word.into(),
            due: "a text in quotes".into(),
        });
    } else if field.usage.big.is_none() || is_spelt(word.strip_prefix('-').unwrap_or(word)) {
        return Ok(word.chars().collect());
    }
    let number = number(field, word)?;
    number
        .is_integer()
        .then(|| number.to_string().chars().collect())
        .ok_or_else(|| outside(field, word))
}

/// The index of `inf`, `-inf` or `nan`, in any spelling that Rust reads.
fn non_finite(grid: Grid, word: &str) -> Option<i128> {
    let width = grid.width().filter(|_| !word.contains(|c: char| c.is_ascii_digit()))?;
    let x = width.parse(word)?;
    grid.index(Decimal::of_float(width, if x.is_nan() { f64::NAN } else { x }))
}

fn number(field: &Field, word: &str) -> Result<Rational, CaseError> {
    parse_number(word).map_err(|cause| CaseError::NotANumber {
        name: field.name.clone(),
        word: word.into(),
        cause,
    })
}

fn read_number(field: &Field, range: Range, word: &str) -> Result<i128, CaseError> {
    if let Some(index) = non_finite(range.grid, word) {
        return within(range, Some(index), field, word);
    }
    if let (Some(_), Ok(whole)) = (range.whole(), word.parse::<i64>()) {
        return within(range, Some(whole.into()), field, word);
    }
    let number = number(field, word)?;
    let grid = range.grid;
    let is_minus_zero = number == 0 && word.starts_with('-') && range.has_minus_zero();
    let index = if is_minus_zero { -1 } else { grid.nearest(&number) };
    let is_held = match grid {
        Grid::Floats(width) => nearest_float(width, &number).is_finite(),
        _ => grid.value(index).to_rational() == number,
    };
    within(range, is_held.then_some(index), field, word)
}

/// Returns the index if there is one and the range has it, and otherwise blames the word.
#[inline]
fn within(range: Range, index: Option<i128>, field: &Field, word: &str) -> Result<i128, CaseError> {
    index.filter(|&index| range.contains(index)).ok_or_else(|| outside(field, word))
}

fn outside(field: &Field, word: &str) -> CaseError {
    CaseError::Outside {
        name: field.name.clone(),
        word: word.into(),
        declaration: field.to_string(),
    }
}
