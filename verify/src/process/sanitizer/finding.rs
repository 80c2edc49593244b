//! What a sanitizer or an assertion of the standard library found, from a run's standard error.

use std::path::Path;

use itertools::Itertools;

use crate::domain::fingerprint;
use crate::engine::Observed;
use crate::judge::compare::output::excerpt;
use crate::process::run::Finished;
use crate::text::{printable, shortened};

/// A sanitized build needs more stack and memory than the plain one, so these are no faults.
const OF_RESOURCES: [&str; 7] =
    ["stack-overflow", "allocation-size", "requested", "allocator", "out", "calloc", "failed"];

const ASSERTION: &str = "an assertion of the standard library failed";

#[derive(Clone, Debug)]
pub struct Finding {
    what: String,
    /// The file and the line, in the user's code.
    place: Option<(String, usize)>,
}

impl Finding {
    /// For a run whose result the poison in unset memory has changed.
    pub fn of_poison(run: &Finished) -> Self {
        let result = if run.ending.is_success() {
            format!("prints {}", shortened(&excerpt(&run.output, 0), 60))
        } else {
            "crashes".into()
        };
        let what = format!(
            "it reads a local variable or new memory before setting it: where that starts as garbage and not as 0, it {result}"
        );
        Self { what, place: None }
    }

    pub fn of(run: &Finished) -> Option<Self> {
        if run.ending.is_success() {
            return None;
        }
        let errors = String::from_utf8_lossy(&run.errors);
        let after = |mark: &str| {
            let at = errors.find(mark)?;
            Some((at, errors[at + mark.len()..].lines().next().unwrap_or_default()))
        };
        let (at, what) = if let Some((at, what)) = after(": runtime error: ") {
            (errors[..at].rfind('\n').map_or(0, |end| end + 1), without_addresses(what))
        } else {
            let (at, title) = after("ERROR: AddressSanitizer: ")?;
            (at, address_fault(title, &errors[..at], &errors[at..])?)
        };
        // The first stack is that of the fault. Later ones tell where its memory came from.
        let place = errors[at..].split("\n\n").next().and_then(own_place);
        (place.is_some() || !what.starts_with("SEGV")).then_some(Self { what, place })
    }

    pub fn observed(&self) -> Observed {
        let (got, output) = (self.describe(), self.signature());
        Observed { got, errors: Some("".into()), output, is_slow: false }
    }

    /// A fingerprint that is the same for one fault on any input.
    pub fn signature(&self) -> u64 {
        let kind = self.what.split([':', '(']).next().unwrap_or_default();
        let kind = kind.replace(|c: char| c.is_ascii_digit() || c == '-', "");
        fingerprint(self.place.as_ref().ok_or(kind))
    }

    /// The fault and its place, with the line of the source if that can be read.
    pub fn describe(&self) -> String {
        let Some((file, line)) = &self.place else { return printable(self.what.as_bytes()) };
        let source = std::fs::read(file).unwrap_or_default();
        let source = String::from_utf8_lossy(&source);
        let quoted = line.checked_sub(1).and_then(|nth| source.lines().nth(nth));
        let quoted = quoted.map(|text| format!("\n{line} | {}", shortened(text.trim(), 120)));
        let here = std::env::current_dir().unwrap_or_default();
        let file = Path::new(file).strip_prefix(here).unwrap_or(file.as_ref()).display();
        let what = shortened(&self.what, 200);
        printable(format!("{what}, at {file}:{line}{}", quoted.unwrap_or_default()).as_bytes())
    }
}

fn without_addresses(text: &str) -> String {
    text.split(' ').map(|word| if word.starts_with("0x") { "…" } else { word }).join(" ")
}

/// The fault in a report of ASan that has this title. `before` is what was printed before it.
fn address_fault(title: &str, before: &str, report: &str) -> Option<String> {
    let kind = match title.split([' ', ':']).next()? {
        kind if kind.starts_with("ABRT") => return library_assertion(before),
        kind if kind.starts_with("ILL") || kind.starts_with("TRAP") => return library_trap(report),
        kind if OF_RESOURCES.iter().any(|own| kind.starts_with(own)) => return None,
        "attempting" => title.split(" on ").next()?,
        kind => kind,
    };
    let mut heads = report.lines().take(4).filter_map(|line| Some(line.split_once(" at 0x")?.0));
    let access = heads.find(|head| head.contains(" of size "));
    Some(access.map_or(kind.into(), |access| format!("{kind} ({})", access.to_lowercase())))
}

/// The program's own `assert` fails in the plain build too, and is quoted with a backtick.
fn library_assertion(before: &str) -> Option<String> {
    // The debug mode of libstdc++ says what is wrong in a paragraph of its own.
    let paragraph = before.rsplit_once("\nError: ").filter(|(place, _)| place.contains("/c++/"));
    if let Some((_, rest)) = paragraph {
        let words = rest.split("\n\n").next()?.split_whitespace().join(" ");
        return Some(format!("{ASSERTION}: {}", words.trim_end_matches('.')));
    }
    let line = before.lines().rfind(|line| line.contains("/c++/"))?;
    let (_, rest) = line.rsplit_once("Assertion '").or_else(|| line.rsplit_once("assertion "))?;
    Some(format!("{ASSERTION}: {}", rest.trim_end_matches("' failed.")))
}

/// libc++ prints nothing, but the innermost frame is its own.
fn library_trap(report: &str) -> Option<String> {
    let frame = report.lines().find(|line| line.trim_start().starts_with("#0 "))?;
    (frame.contains("/c++/") || frame.contains("__clang_trap_msg")).then(|| ASSERTION.into())
}

/// The first `FILE:LINE` that names a file which is there, and is not the system's.
fn own_place(report: &str) -> Option<(String, usize)> {
    report.lines().find_map(|line| {
        let line = line.split(": runtime error").next()?;
        let (rest, last) = line.rsplit_once(':')?;
        let with_column = rest.rsplit_once(':').filter(|(_, row)| row.parse::<usize>().is_ok());
        let (rest, number) = with_column.unwrap_or((rest, last));
        // A path may have spaces, and so may the name of the function before it.
        let starts = [0].into_iter().chain(rest.match_indices(' ').map(|(at, _)| at + 1));
        let file = starts.map(|at| &rest[at..]).find(|file| Path::new(file).is_file())?;
        let is_in_usr = file.starts_with("/usr/include/") || file.starts_with("/usr/lib/");
        let is_system = is_in_usr || file.contains("/include/c++/");
        Some((file.to_owned(), number.parse().ok().filter(|_| !is_system)?))
    })
}
