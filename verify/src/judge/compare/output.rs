//! What a program printed, which may be any bytes: its words, its lines, and how to show it.

use itertools::Itertools;

use crate::domain::fingerprint;
use crate::engine::{Answer, Kind};
use crate::lang::parse_decimal;
use crate::text::{printable, shortened};

/// The most characters of an answer in a report.
pub const LONGEST_SHOWN: usize = 200;

#[inline]
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

#[inline]
pub fn words(output: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    output.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

/// The lines of the output, with their line breaks.
fn lines(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split_inclusive(|&byte| byte == b'\n')
}

/// The words of an answer, if it has just `N`.
#[inline]
pub fn exactly<const N: usize>(answer: &[u8]) -> Result<[&[u8]; N], Kind> {
    words(answer).collect_array().ok_or_else(|| kind_of_wrong(answer))
}

pub fn is_blank(output: &[u8]) -> bool {
    output.iter().all(|&byte| is_space(byte))
}

/// Cuts the output into answers of so many words each, if it has just that many in all.
pub fn divide_by_words(output: &[u8], counts: impl Iterator<Item = usize>) -> Option<Vec<&[u8]>> {
    let mut answers = Vec::with_capacity(counts.size_hint().0);
    let mut rest = output;
    for count in counts {
        let mut end = 0;
        for _ in 0..count {
            end += rest[end..].iter().position(|&byte| !is_space(byte))?;
            end += rest[end..].iter().take_while(|&&byte| !is_space(byte)).count();
        }
        answers.push(&rest[..end]);
        rest = &rest[end..];
    }
    is_blank(rest).then_some(answers)
}

/// Cuts the output into `answers` answers of `each` lines, if it has just that many. Blank lines
/// count only if the number would otherwise fall short, as an answer may be an empty list.
pub fn divide_by_lines(output: &[u8], answers: usize, each: usize) -> Option<Vec<&[u8]>> {
    let blanks_count = filled_lines(output) < answers.checked_mul(each)?;
    let mut lines = lines(output);
    let mut rest = output;
    let answer = |_| {
        let (mut counted, mut length) = (0, 0);
        while counted < each {
            let line = lines.next()?;
            length += line.len();
            counted += usize::from(blanks_count || !is_blank(line));
        }
        rest.split_off(..length)
    };
    let answers = (0..answers).map(answer).collect::<Option<_>>()?;
    is_blank(rest).then_some(answers)
}

pub fn filled_lines(output: &[u8]) -> usize {
    lines(output).filter(|line| !is_blank(line)).count()
}

/// Whether a word is how some language prints nan.
pub fn is_nan(word: &[u8]) -> bool {
    let word = unsigned_lowercase(word);
    word == b"nan"
        || ["nan(", "1.#ind", "1.#qnan", "1.#j"].iter().any(|s| word.starts_with(s.as_bytes()))
}

pub fn is_nan_or_infinite(word: &[u8]) -> bool {
    let spellings = ["inf", "infinity", "∞", "1.#inf"];
    is_nan(word) || spellings.iter().any(|spelling| unsigned_lowercase(word) == spelling.as_bytes())
}

fn unsigned_lowercase(word: &[u8]) -> Vec<u8> {
    word.iter().skip_while(|byte| b"+-".contains(byte)).map(u8::to_ascii_lowercase).collect()
}

/// The kind of failure of an answer that is known to be wrong.
pub fn kind_of_wrong(answer: &[u8]) -> Kind {
    if is_blank(answer) {
        Kind::MissingOutput
    } else if answer.contains(&0) || str::from_utf8(answer).is_err() {
        Kind::BinaryOutput
    } else {
        Kind::WrongAnswer
    }
}

/// An answer on one short line, with `\n` for its line breaks. If it is long, that shows the part
/// around word number `focus`.
pub fn excerpt(answer: &[u8], focus: usize) -> String {
    if is_blank(answer) {
        return "nothing".into();
    }
    let skipped = if answer.len() > LONGEST_SHOWN { focus.saturating_sub(3) } else { 0 };
    let lines = lines(answer).enumerate();
    let placed = lines.flat_map(|(line, text)| words(text).map(move |word| (line, word)));
    let (mut shown, mut last_line) = (String::new(), None);
    for (line, word) in placed.skip(skipped).take(LONGEST_SHOWN) {
        shown += last_line.replace(line).map_or("", |last| if last == line { " " } else { "\\n" });
        shown += &printable(&word[..word.len().min(4 * LONGEST_SHOWN + 4)]);
    }
    let before = if skipped > 0 { "… " } else { "" };
    format!("{before}{}", shortened(&shown, LONGEST_SHOWN))
}

pub const OTHER_CASE: &str = "only upper and lower case differ; --ignore-case allows that";

/// What to tell the author of a wrong answer that is wrong only in how it is spelt.
pub fn hint(expected: &[u8], got: &[u8]) -> Option<&'static str> {
    let number = |word: &[u8]| Some(parse_decimal(str::from_utf8(word).ok()?).ok()?.0);
    let (right, wrong) = words(expected).zip(words(got)).find(|(right, wrong)| right != wrong)?;
    let with_point = String::from_utf8_lossy(wrong).replace(',', ".");
    Some(if wrong.contains(&b',') && number(right).and(number(with_point.as_bytes())).is_some() {
        "it prints a decimal comma, as under a German or French locale; format in the C or root locale"
    } else if number(right).is_some_and(|right| number(wrong) == Some(right)) {
        "the value is right, but it is not written as expected"
    } else if right.eq_ignore_ascii_case(wrong) {
        OTHER_CASE
    } else {
        return None;
    })
}

/// What a search needs of an answer.
pub fn digest(text: &[u8]) -> Answer {
    let first = words(text).next().and_then(|word| str::from_utf8(word).ok());
    Answer {
        fingerprint: words(text).fold(0, |hash, word| fingerprint((hash, word))),
        class: fingerprint(words(text).take(3).map(class_of).collect_vec()),
        rough: first.and_then(|word| word.parse().ok()).filter(|x: &f64| x.is_finite()),
        whole: first.and_then(|word| word.parse().ok()),
    }
}

/// A word's first letters, and whether it has a minus sign, and a digit other than 0.
fn class_of(word: &[u8]) -> u64 {
    let letters = word.iter().filter(|byte| byte.is_ascii_alphabetic()).take(12).collect_vec();
    fingerprint((
        letters,
        word.contains(&b'-'),
        word.iter().any(|byte| (b'1'..=b'9').contains(byte)),
    ))
}
