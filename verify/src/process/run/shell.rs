//! Words quoted for a POSIX shell, on one line that is safe to show in a terminal.

use std::ffi::OsStr;

use itertools::Itertools;

use crate::text::printable;

pub fn join(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(|word| quote(word.as_ref().as_encoded_bytes())).join(" ")
}

fn quote(word: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./:,+@%".contains(byte);
    let shown = printable(word);
    if !word.is_empty() && word.iter().all(is_plain) {
        return shown;
    }
    if shown.as_bytes() == word && !word.contains(&b'\n') {
        return format!("'{}'", shown.replace('\'', r"'\''"));
    }
    // `$(...)` drops line breaks at the end. The third character of IFS is one.
    let breaks = word.iter().rev().take_while(|&&byte| byte == b'\n').count();
    format!("\"$({}){}\"", printf(&word[..word.len() - breaks]), "${IFS#??}".repeat(breaks))
}

/// A command that prints these bytes.
pub fn printf(bytes: &[u8]) -> String {
    let escaped = bytes.iter().map(|&byte| match byte {
        b'\n' => r"\n".into(),
        b'\t' => r"\t".into(),
        b'\r' => r"\r".into(),
        b' '..=b'~' if !br"\'!".contains(&byte) => char::from(byte).to_string(),
        _ => format!(r"\0{byte:03o}"),
    });
    format!("printf %b '{}'", escaped.format(""))
}
