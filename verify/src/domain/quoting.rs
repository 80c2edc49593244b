//! Texts that a program could not be sent as words: empty ones, and those with any character.
//! A case has each in quotes, with no space in it and nothing that a terminal would act on.

use std::fmt::Write;

/// Whether a reader of words would keep this character in its word.
pub fn is_visible(letter: char) -> bool {
    !letter.is_control() && super::words(letter.encode_utf8(&mut [0; 4])).next().is_some()
}

pub fn write_quoted(letters: impl Iterator<Item = char>, text: &mut String) {
    text.push('"');
    for letter in letters {
        let is_sign = letter.is_ascii_graphic() && !"\"\\;|#".contains(letter);
        if is_sign || letter.is_alphanumeric() {
            text.push(letter);
        } else {
            _ = write!(text, "{}", letter.escape_unicode());
        }
    }
    text.push('"');
}

pub fn read_quoted(word: &str) -> Option<Vec<char>> {
    let mut parts = word.strip_prefix('"')?.strip_suffix('"')?.split("\\u{");
    let mut letters: Vec<char> = parts.next()?.chars().collect();
    for part in parts {
        let (code, plain) = part.split_once('}')?;
        letters.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        letters.extend(plain.chars());
    }
    Some(letters)
}
