//! Making and writing rows that depend on each other, against plain generators in C++.

use anyhow::{Result, ensure};
use counterplay::internals::domain::{Case, Domain, Style};
use counterplay::internals::engine::generate::random::between;
use counterplay::internals::engine::generate::rng_for;

use crate::table::{Bench, timed};

const EVEN: Style = Style { family: 2, is_shuffled: false, is_even: true, seed: 1 };

/// What a row is, its generator, the number of rows and their declaration.
const KINDS: [(&str, &str, usize, &str); 6] = [
    ("an interval after the last", "intervals", 200_000, "(s:prev(e, 0)..1e9 e:s+1..1e9)[n]"),
    (
        "a push or a pop",
        "stack",
        200_000,
        r#"("+" x:1..1e9 | "-" where count(before(choice), "+") > count(before(choice), "-"))[n]"#,
    ),
    (
        "an insertion or a deletion",
        "deletions",
        200_000,
        r#"("add" x:1..1e9 | "drop" y:before(x))[n] distinct(y)"#,
    ),
    ("a distinct name", "names", 100_000, "(s[1..10]:a..z)[n] distinct"),
    (
        "a named vertex of a tree",
        "tree",
        100_000,
        "(s[1..10]:a..z)[n] distinct; (u:s v:s)[n-1] tree",
    ),
    ("an integer of 100 digits", "digits", 10_000, "(x:1..10^100-1)[n]"),
];

pub fn measure(bench: &Bench) -> Result<()> {
    bench.compile("benches/ratios/rows.cpp")?;
    for (name, kind, rows, declaration) in KINDS {
        let domain: Domain = format!("n:1..{rows}; {declaration}").parse()?;
        let ours = || {
            let (mut case, mut text, mut rng) = (Case::new(), String::new(), rng_for(1, 0));
            let seconds = timed(rows, || {
                domain.build_in(&mut case, Some(EVEN), |span, _| {
                    let is_length = domain.gives_length(span.field);
                    Some(between(
                        &mut rng,
                        if is_length { span.range.high } else { span.range.low },
                        span.range.high,
                    ))
                });
                domain.write_input(&case, &mut text);
            })?;
            ensure!(text.lines().count() > rows);
            Ok(seconds)
        };
        let plain =
            || Ok(bench.shell(&format!("./rows {kind} {rows} > /dev/null"))?.0 / rows as f64);
        bench.compare(0.5, (&format!("a row: {name}"), &ours), ("a generator in C++", &plain))?;
    }
    Ok(())
}
