//! What a checker's messages show, beside its exit status.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::judge::compare::output::words;

/// What Python, Java, Go and the sanitizers print when a program breaks.
const CRASH_MARKS: [&str; 4] =
    ["Traceback (most recent call last)", "Exception in thread \"", "\ngoroutine ", "Sanitizer:"];

/// Whether the first words, as in `Verdict: WA`, call the answer wrong before any calls it right.
pub fn says_wrong(text: &[u8]) -> bool {
    let words = text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let verdict = words.take(3).find_map(|word| match &word.to_ascii_lowercase()[..] {
        b"wa" | b"wrong" | b"incorrect" | b"fail" | b"failed" | b"mismatch" | b"invalid"
        | b"rejected" => Some(true),
        b"ok" | b"ac" | b"accepted" | b"correct" | b"no" | b"not" | b"nothing" => Some(false),
        _ => None,
    });
    verdict == Some(true)
}

/// An interpreter names its script and a line. A message that only looks like that names no file.
/// A complaint of `test` makes its condition false, so it casts doubt only on an acceptance.
pub fn shows_crash(errors: &[u8], has_accepted: bool) -> bool {
    let is_script =
        |name: &[u8]| name.to_path_lossy().is_file() || name.ends_with(b"sh") || name == b"-e";
    let last = errors.trim_ascii_end().lines().next_back().unwrap_or_default();
    let from_shell = last.split_str(": ").next_tuple().is_some_and(|(script, place, command)| {
        let line = place.strip_prefix(b"line ").unwrap_or(place);

        let is_harmless = !has_accepted && (command == b"[" || command == b"test");
        is_script(script) && line.iter().all(u8::is_ascii_digit) && !is_harmless
    });
    let is_perl_place = |(at, script, line)| at == b"at" && is_script(script) && line == b"line";
    let is_ruby_frame = |line: &[u8]| {
        line.contains_str(":in ") && line.split_str(":").next().is_some_and(is_script)
    };
    let is_node_frame = |line: &[u8]| line.starts_with(b"    at ") && line.contains_str(".js:");
    from_shell
        || words(last).tuple_windows().any(is_perl_place)
        || errors.lines().any(|line| is_ruby_frame(line) || is_node_frame(line))
        || last.ends_with(b"No such file or directory")
        || CRASH_MARKS.iter().any(|mark| errors.contains_str(mark))
}
