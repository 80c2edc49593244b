//! Users' text and counts, made fit for a message.

use itertools::Itertools;
/// The text with an escape for each byte that is not text and each character that would steer a
/// terminal or not be seen. Line breaks stay.
pub fn printable(text: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            let is_unseen = matches!(c, '\u{200b}' | '\u{200e}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
            if is_unseen || ((c.is_control() || c.is_whitespace()) && c != ' ' && c != '\n') {
                shown.extend(c.escape_debug());
            } else {
                shown.push(c);
            }
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    shown
}

/// A count with its thousands separated.
pub fn grouped(count: u64) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", grouped(count / 1000), count % 1000)
    }
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Someone's text made fit for a message: shortened, with control characters escaped.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).collect();
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{more}`", shown.escape_debug())
}

pub const INPUT_LINES: usize = 8;

pub const INPUT_COLUMNS: usize = 120;

/// Whether a report shows all of an input.
pub fn fits_a_screen(input: &str) -> bool {
    input.lines().count() <= INPUT_LINES && input.lines().all(|line| line.len() <= INPUT_COLUMNS)
}

pub fn within_a_screen(input: &str) -> String {
    let mut lines = input.lines().map(|line| shortened(line, INPUT_COLUMNS)).collect_vec();
    if lines.len() > INPUT_LINES {
        let left_out = INPUT_LINES - 3..lines.len() - 2;
        let words = format!("… {} more …", counted(left_out.len() as u64, "line"));
        lines.splice(left_out, [words]);
    }
    lines.join("\n")
}
